"""The rules of the paper's dialect (appendix A.2) that a page can break outright."""

from collections.abc import Iterator

from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.dialect.placeholders import placeholder_size

#: `dialect_faults` needs a Layout measured with these computed styles.
STRICT_STYLES = ("display", "position", "flex-direction", "flex-wrap", "order", "background-image")
_TAGS = ("body", "div", "p", "img")


def dialect_faults(layout: Layout) -> list[Fault]:
    """Each departure from the strict dialect. Local picture files stand for placeholders."""
    return [
        Fault(
            f"dialect-{rule}",
            message,
            "error",
            node,
            layout.describe(node),
            1,
            "",
            layout.nodes[node].box,
        )
        for rule, node, message in _departures(layout)
    ]


def _departures(layout: Layout) -> Iterator[tuple[str, int, str]]:
    body = layout.nodes[0].box
    if (round(body.w), round(body.h)) != (layout.canvas.width, layout.canvas.height):
        yield "body-size", 0, f"the body is {body.w:.0f}x{body.h:.0f}, not {layout.canvas}"
    for index, node in enumerate(layout.nodes):
        style = node.style
        if node.tag not in _TAGS:
            yield "tag", index, "only div, p and img are allowed"
        if node.tag in ("body", "div") and style["display"] not in ("flex", "grid"):
            yield "display", index, f"display is {style['display']}; use flex or grid"
        if style["position"] in ("absolute", "fixed"):
            yield "position", index, f"position is {style['position']}; keep it in the flow"
        if style["flex-wrap"] != "nowrap":
            yield "flex", index, "flex containers may not wrap"
        if style["flex-direction"].endswith("reverse") or style["order"] != "0":
            yield "flex", index, "flex items may not be reversed or reordered"
        if "url(" in style["background-image"]:
            yield "background-image", index, "a picture must be an img, not a background"
    for block in dict.fromkeys(text.block for text in layout.texts):
        if layout.nodes[block].tag != "p":
            yield "text", block, "text must be in a p"
    for picture in layout.pictures:
        if layout.nodes[picture.node].tag != "img":
            continue
        if not picture.alt.strip():
            yield "alt", picture.node, "an img needs alt text that describes it"
        if not picture.natural_width and not placeholder_size(picture.src):
            yield "src", picture.node, "an img needs a placeholder or a local picture as its src"
