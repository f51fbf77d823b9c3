"""A measured page as the items of one slide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.browser.generated import Generated
from anypage.core.document import Page
from anypage.core.layout import Box, Layout, Picture
from anypage.dialect.placeholders import stand_in
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.scene import (
    Color,
    Fill,
    Geometry,
    Item,
    NoNativeFormError,
    Shape,
    TextBox,
)
from anypage.exporters.painted.tree import build_tree, painting_order
from anypage.exporters.pptx.bands import in_bands
from anypage.exporters.pptx.boxes import CLEAR, box_shapes, fills_of, is_opaque, is_painted
from anypage.exporters.pptx.lines import pieces_by_block
from anypage.exporters.pptx.paragraphs import text_boxes
from anypage.exporters.pptx.pictures import photo_of
from anypage.exporters.pptx.rasters import Raster

_WHITE = Color(255, 255, 255)
_NO_BACKGROUND = {"background-color": CLEAR, "background-image": "none"}
_CONTROLS = ("input", "textarea", "select", "progress", "meter")
_LINK = re.compile("https?://|mailto:|tel:", re.IGNORECASE)
_KEPT_IN_LINKS = ":/?#[]@!$&'()*+,;=%"  # PowerPoint rejects a file with, say, a space in a link
_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z\d]{2,8})*")


@dataclass
class Slide:
    """Items from back to front. `losses` names what could be neither native nor drawn."""

    page: Page
    background: Fill
    items: list[Item | Raster]
    losses: set[str]


def plan_slide(page: Page, layout: Layout, generated: Sequence[Generated]) -> Slide:
    """What goes on a page's slide. The layout has `css.properties_for` and line texts."""
    tree = LexborHTMLParser(page.html)
    nodes = tree.css("body, body *")
    hrefs = {
        i: node.attributes.get("href") or "" for i, node in enumerate(nodes) if node.tag == "a"
    }
    links = {
        index: quote(href, _KEPT_IN_LINKS) for index, href in hrefs.items() if _LINK.match(href)
    }
    elements, pseudo = build_tree(layout, generated, links)
    declared = (tree.root.attributes.get("lang") if tree.root else None) or ""
    blocks = pieces_by_block(layout, elements, pseudo)
    texts = text_boxes(blocks, declared if _LANGUAGE.fullmatch(declared) else "")
    pictures = {elements[picture.node]: picture for picture in layout.pictures}
    background, items = _ground(elements[0], generated, page)
    order = [e for e in painting_order(elements[0]) if not _in_drawing(e) or e in texts]
    # A paragraph's text lies over the highlights inside it.
    last_inside = {_paragraph_of(element, texts): element for element in order}
    after = {element: block for block, element in last_inside.items() if block}
    for element in order:
        if element.shown and not _in_drawing(element):
            source = nodes[element.node]
            items += _paint(element, source)
            if picture := pictures.get(element):
                items += _picture(element, picture, page, source)
        if element in after:
            items += texts[after[element]]
    set_in = {piece.element for pieces in blocks.values() for piece in pieces}
    return Slide(page, background, items, {*_losses(order, set_in)})


def _in_drawing(element: PaintedBox) -> bool:
    return any(e.tag == "svg" for e in element.lineage() if e is not element)


def _paragraph_of(element: PaintedBox, texts: dict[PaintedBox, list[TextBox]]) -> PaintedBox | None:
    inline = (e for e in element.lineage() if e in texts or e.style["display"] != "inline")
    block = next(inline, None)
    return block if block in texts else None


def _ground(
    body: PaintedBox, generated: Sequence[Generated], document: Page
) -> tuple[Fill, list[Item | Raster]]:
    """The canvas shows the root's background or, failing that, takes the body's."""
    page = Box(0, 0, document.canvas.width, document.canvas.height)
    root = next((css.USUAL | box.style for box in generated if box.kind == "root"), None)
    if root and any(root[name] != usual for name, usual in _NO_BACKGROUND.items()):
        tag, style = "html", root
    else:
        tag, style, body.style = "body", body.style, body.style | _NO_BACKGROUND
    ground = PaintedBox(0, tag, "background", page, style | {"border-radius": "0px"})
    try:
        fills = fills_of(ground)
        shapes = in_bands(Shape(ground.name, Geometry(ground.frame(page)), fill) for fill in fills)
    except NoNativeFormError as error:
        return _WHITE, [Raster(ground, "ground", str(error))]
    if shapes and shapes[0].fill == fills[0] and is_opaque(fills[0]):
        return fills[0], [*shapes[1:]]
    return _WHITE, [*shapes]


def _paint(element: PaintedBox, source: LexborNode) -> Sequence[Item | Raster]:
    try:
        return in_bands(box_shapes(element)) if is_painted(element) else []
    except NoNativeFormError as error:
        return [Raster(element, "box", str(error), content=source.attributes.get("style") or "")]


def _picture(
    element: PaintedBox, picture: Picture, page: Page, source: LexborNode
) -> list[Item | Raster]:
    if element.tag == "svg":
        return [Raster(element, "content", "inline drawings", picture.alt, source.html or "")]
    asset = page.assets.get(picture.src) or stand_in(picture.src)
    if asset is None or not picture.natural_width:
        return []
    try:
        photo = photo_of(element, picture, asset)
    except NoNativeFormError as error:
        return [Raster(element, "content", str(error), picture.alt, asset.digest)]
    return [photo] if photo else []


def _losses(elements: Sequence[PaintedBox], set_in: set[PaintedBox]) -> Iterator[str]:
    for element in elements:
        if element.style["backdrop-filter"] != "none":
            yield "backdrop filters"
        if element.style["mix-blend-mode"] != "normal":
            yield "blending"
        if element.tag in _CONTROLS and element.shown:
            yield "the contents of form controls"
    for element in set_in:
        if element.effect:
            yield f"{element.effect} on text"
        if not element.rigid:
            yield "skew or stretch of text"
        if element.tag == "textPath":
            yield "the curve of text on a path"
        if len(css.split(element.style["text-shadow"], ",")) > 1:
            yield "text shadows after the first"
