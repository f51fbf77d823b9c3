"""Marks for what was removed from a page and would have shown.

A mark is part of the markup, so it lasts through saving and editing. The browser reports those on
elements that are displayed, as `Layout.missing`.
"""

from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.layout import MissingKind

_ATTRIBUTE = "data-missing"
_LONGEST_NAME = 120
# A picture that cannot load, and that names the one which it stands for.
PICTURE_PREFIX = "data:,missing="
_EMBEDS = "canvas, iframe, video, object, embed"
_DEFAULT_EMBED_SIZE = {"width": "300", "height": "150"}


def mark(element: LexborNode, kind: MissingKind, name: str) -> None:
    """Record that `element` lacks something, unless it is already known to."""
    if _ATTRIBUTE not in element.attributes:
        element.attrs[_ATTRIBUTE] = f"{kind} {name[:_LONGEST_NAME]}"


def mark_page(tree: LexborHTMLParser, kind: MissingKind, name: str) -> None:
    """Record that the whole page lacks something."""
    meta = tree.create_node("meta")
    mark(meta, kind, name)
    if tree.head:
        tree.head.insert_child(meta)


def missing_picture(reference: str) -> str:
    """The CSS image that stands for one which cannot be read."""
    name = "an embedded picture" if reference.lower().startswith("data:") else reference
    return f"url({PICTURE_PREFIX}{quote(name[:_LONGEST_NAME], safe='/:', errors='replace')})"


def mark_embeds(tree: LexborHTMLParser) -> None:
    """Put a marked, empty box in the place of each canvas, frame and video."""
    for embed in reversed(tree.css(_EMBEDS)):
        attributes = embed.attributes
        box = tree.create_node("span")
        for name in ("id", "class", "hidden"):
            if name in attributes:
                box.attrs[name] = attributes[name] or ""
        sides = (
            f"{side}:{value}{'px' if value.isdigit() else ''};"
            for side, default in _DEFAULT_EMBED_SIZE.items()
            if (value := attributes.get(side) or default)
        )
        own = attributes.get("style") or ""
        box.attrs["style"] = f"display:inline-block;max-width:100%;{''.join(sides)}{own}"
        source = attributes.get("src") or attributes.get("data") or attributes.get("id") or ""
        mark(box, "embed", f"<{embed.tag}> {source}".strip())
        embed.replace_with(box)
    for drawing in tree.css("svg"):
        for part in drawing.css("foreignObject, image, use"):
            source = part.attributes.get("href") or part.attributes.get("xlink:href") or ""
            if part.tag == "foreignObject":
                mark(drawing, "embed", "<foreignObject>")
            elif source and not source.startswith(("#", "data:image/png", "data:image/jpeg")):
                mark(drawing, "picture", source)
