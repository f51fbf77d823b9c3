"""A measured page as the items of one slide."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from anypage.browser.generated import Generated
from anypage.core.content import Block
from anypage.core.css_values import split
from anypage.core.document import Page
from anypage.core.layout import Box, Layout, Picture
from anypage.dialect.placeholders import stand_in
from anypage.exporters.markup import language_of
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.scene import (
    Color,
    Fill,
    Frame,
    Geometry,
    Item,
    NoNativeFormError,
    Shape,
    TextBox,
)
from anypage.exporters.painted.tree import build_tree, painting_order
from anypage.exporters.pptx.bands import in_bands
from anypage.exporters.pptx.graphs import graph_of
from anypage.exporters.pptx.lines import pieces_by_block
from anypage.exporters.pptx.pictures import photo_of
from anypage.exporters.pptx.rasters import Raster
from anypage.exporters.pptx.shapes import NO_BACKGROUND, box_shapes, fills_of, is_opaque, is_painted
from anypage.exporters.pptx.tables import table_of
from anypage.exporters.pptx.text_boxes import Stacks, stacks_by_block, text_boxes

_WHITE = Color(255, 255, 255)
_CONTROLS = ("input", "textarea", "select", "progress", "meter")


@dataclass
class Slide:
    """Items from back to front. `losses` names what could be neither native nor drawn."""

    page: Page
    background: Fill
    items: list[Item | Raster]
    losses: set[str]


def plan_slide(
    page: Page, layout: Layout, generated: Sequence[Generated], blocks: Mapping[str, Block]
) -> Slide:
    """What goes on a page's slide. The layout has `css.properties_for` and line texts.

    `blocks` are the content's by their ids; they give charts their data.
    """
    tree = LexborHTMLParser(page.html)
    elements, pseudo = build_tree(layout, generated, tree.css("body, body *"))
    pieces = pieces_by_block(layout, elements, pseudo)
    stacks, replaced = stacks_by_block(pieces, language_of(tree))
    wholes = _tables_and_charts(elements, stacks, blocks, replaced)
    pictures = {elements[picture.node]: picture for picture in layout.pictures}
    background, items = _ground(elements[0], generated, page)
    order = [e for e in painting_order(elements[0]) if not _in_drawing(e) or e in stacks]
    drawn = {
        element
        for element in order
        if element.shown and element not in replaced and not _in_drawing(element)
        if is_painted(element) or element in pictures
    }
    texts = text_boxes(stacks, drawn, page.canvas.width)
    # Text lies over the highlights inside its paragraph, and a table over the shapes in its cells.
    last_inside = {_paragraph_of(element, texts): element for element in order}
    if wholes:
        last_inside |= {box: e for e in order for box in e.lineage() if box in wholes}
    after: dict[PaintedBox, list[Item]] = defaultdict(list)
    for holder, element in last_inside.items():
        if holder:
            after[element] += [wholes[holder]] if holder in wholes else texts[holder]
    for element in order:
        if element in drawn:
            items += _paint(element)
            if picture := pictures.get(element):
                items += _picture(element, picture, page)
        items += after.get(element, ())
    set_in = {piece.element for own in pieces.values() for piece in own}
    background, items = _lifted_ground(background, items, page)
    return Slide(page, background, items, {*_losses(order, set_in)})


def _tables_and_charts(
    elements: Sequence[PaintedBox],
    stacks: Stacks,
    blocks: Mapping[str, Block],
    replaced: set[PaintedBox],
) -> dict[PaintedBox, Item]:
    """Their text is taken out of `stacks`, and the boxes that they paint are put in `replaced`."""
    wholes: dict[PaintedBox, Item] = {}
    for element in elements:
        if element.tag == "table" and (found := table_of(element, stacks)):
            wholes[element] = found[0]
            replaced |= found[1]
        elif blocks and element.attribute("data-chart"):
            block = blocks.get(element.attribute("data-id"))
            if block and (graph := graph_of(element, block, stacks)):
                wholes[element] = graph
                replaced.update(element.descendants())
    return wholes


def _lifted_ground(
    background: Fill, items: list[Item | Raster], page: Page
) -> tuple[Fill, list[Item | Raster]]:
    """A plain shape that covers the whole slide is its background, where no one will drag it."""
    whole = Geometry(Frame(0, 0, page.canvas.width, page.canvas.height))
    while items and isinstance(first := items[0], Shape) and first.geometry == whole:
        if first.stroke or not (first.fill and is_opaque(first.fill)):
            break
        background, items = first.fill, items[1:]
    return background, items


def _in_drawing(element: PaintedBox) -> bool:
    return any(e.tag == "svg" for e in element.lineage() if e is not element)


def _paragraph_of(element: PaintedBox, texts: dict[PaintedBox, list[TextBox]]) -> PaintedBox | None:
    inline = (e for e in element.lineage() if e in texts or e.style["display"] != "inline")
    block = next(inline, None)
    return block if block in texts else None


def _ground(
    body: PaintedBox, generated: Sequence[Generated], page: Page
) -> tuple[Fill, list[Item | Raster]]:
    """The canvas shows the root's background or, failing that, takes the body's."""
    whole = Box(0, 0, page.canvas.width, page.canvas.height)
    root = next((css.USUAL | box.style for box in generated if box.kind == "root"), None)
    if root and any(root[name] != usual for name, usual in NO_BACKGROUND.items()):
        tag, style = "html", root
    else:
        tag, style, body.style = "body", body.style, body.style | NO_BACKGROUND
    ground = PaintedBox(0, tag, "background", whole, style | {"border-radius": "0px"})
    try:
        fills = fills_of(ground)
        shapes = in_bands(Shape(ground.name, Geometry(ground.frame(whole)), fill) for fill in fills)
    except NoNativeFormError as error:
        return _WHITE, [Raster(ground, "ground", str(error))]
    if shapes and shapes[0].fill == fills[0] and is_opaque(fills[0]):
        return fills[0], [*shapes[1:]]
    return _WHITE, [*shapes]


def _paint(element: PaintedBox) -> Sequence[Item | Raster]:
    try:
        return in_bands(box_shapes(element)) if is_painted(element) else []
    except NoNativeFormError as error:
        return [Raster(element, "box", str(error), content=element.attribute("style"))]


def _picture(element: PaintedBox, picture: Picture, page: Page) -> list[Item | Raster]:
    if element.tag == "svg":
        markup = (element.source.html if element.source else None) or ""
        return [Raster(element, "content", "inline drawings", picture.alt, markup)]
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
        if len(split(element.style["text-shadow"], ",")) > 1:
            yield "text shadows after the first"
