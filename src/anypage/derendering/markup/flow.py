"""Turning arranged blocks into elements that normal flow puts back where they were.

Every position comes from the block before, so when one text grows, what follows it moves and what
holds it stretches.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby

from anypage.core.canvas import Canvas
from anypage.core.layout import Box
from anypage.derendering.frames import turned
from anypage.derendering.graphics.cutouts import Cutout
from anypage.derendering.graphics.fills import Fill
from anypage.derendering.graphics.shapes import Panel
from anypage.derendering.markup.elements import Element
from anypage.derendering.markup.spans import (
    Span,
    clearance,
    line_boxes,
    margin_within,
    span_of,
    top_of,
    tracks_of,
)
from anypage.derendering.markup.styling import Roles, panel_look, rounding, text_element
from anypage.derendering.structure.blocks import Block
from anypage.derendering.structure.paragraphs import NUMBER, Paragraph

Laid = tuple[Element, float]  # an element, and where its bottom will be


class Flow:
    """Lays out one page. `images` gives the `src` and `alt` of each cutout."""

    def __init__(self, images: Mapping[Cutout, dict[str, str]], roles: Roles) -> None:
        self._images, self._roles = images, roles

    def body(self, content: list[Block], ground: Fill, canvas: Canvas) -> Element:
        """The page's body; `content` is one arranged block, or none."""
        page = Box(0, 0, canvas.width, canvas.height)
        body = self._inside(content, page, 0, merge=False)[0]
        body.tag, body.role = "body", "page"
        body.look = {"width": f"{page.w}px", "height": f"{page.h}px", "background": ground.css}
        body.place.pop("padding-bottom", None)
        last = _sections(content[0], page)[-1] if content else None
        if last and last.panel and last.box.bottom >= page.h:
            body.elements[-1].place["flex-grow"] = "1"  # a footer keeps to the edge
        return body

    def _placed(self, block: Block, slot: Span, cursor: float, offer: Span | None = None) -> Laid:
        """A block with the margins that put it in its place, below `cursor` and within `slot`."""
        offer, above = offer or slot, round(top_of(block) - cursor)
        left, right = span = span_of(block, offer)
        element, bottom = self._laid(block, span, cursor + above)
        element.space("margin-top", above)
        element.space("margin-left", left - slot[0])
        wraps = block.paragraph and len(block.paragraph.lines) > 1
        rigid = block.kind in ("panel", "picture") or wraps
        if _is_button(block) and right < slot[1]:
            element.place |= {"width": "fit-content", "min-width": f"{right - left}px"}
            if abs(left + right - sum(slot)) <= 2 and left > slot[0]:
                del element.place["margin-left"]
                element.place["margin-inline"] = "auto"
        elif element.tag == "img" or (rigid and right != slot[1]):
            element.place.setdefault("width", f"{right - left}px")
        elif "width" not in element.place:
            element.space("margin-right", slot[1] - right)
        return element, bottom

    def _laid(self, block: Block, span: Span, top: float) -> Laid:
        if block.paragraph:
            return self._text(block.paragraph, top)
        if block.panel:
            return self._panel(block, block.panel, top)
        if block.cutout:
            return self._picture(block, block.cutout, top)
        if block.kind == "row":
            return self._row(block, span, top)
        if block.kind == "layers":
            layers = Element("div", classes=["layers"], place={"align-content": "start"})
            return self._side_by_side(block, layers, [span], top)
        element, bottom = self._stack(block.children, span, top)
        if block.kind == "list":
            marker = block.paragraphs[0].marker
            element.tag = "ol" if marker and NUMBER.fullmatch(marker.text) else "ul"
        return (_as_table(element) if block.kind == "table" else element), bottom

    def _text(self, paragraph: Paragraph, top: float) -> Laid:
        element, box = text_element(paragraph, self._roles), line_boxes(paragraph)
        angle, outer = paragraph.angle, turned(box, paragraph.angle)
        if not angle:
            return element, top + box.h
        if abs(angle) == 90:
            element.look["writing-mode"] = "vertical-rl"
            element.look |= {"transform": "rotate(180deg)"} if angle < 0 else {}
            element.place |= {"width": f"{round(outer.w)}px", "height": f"{round(outer.h) + 1}px"}
            return element, top + round(outer.h) + 1
        element.look["transform"] = f"rotate({angle:g}deg)"
        element.place["width"] = f"{round(box.w) + 1}px"
        place = {"height": f"{round(outer.h)}px", "place-content": "center"}
        return Element("div", "", ["layers"], {}, place, {}, [element]), top + round(outer.h)

    def _panel(self, block: Block, panel: Panel, top: float) -> Laid:
        above, _, below, _ = panel.widths
        element, bottom = self._inside(block.children, panel.inner, top + above)
        element.role, element.look = panel_look(panel)
        if block.children and bottom + below >= top + panel.box.h - 0.5:
            return element, bottom + below
        element.place["min-height"] = f"{panel.box.h:g}px"
        return element, top + panel.box.h

    def _picture(self, block: Block, cutout: Cutout, top: float) -> Laid:
        height = cutout.box.h
        image = Element("img", "picture", [], rounding(cutout.radii), {}, self._images[cutout])
        if not block.children:
            image.place["height"] = f"{height:g}px"
            return image, top + height
        image.classes.append("backdrop")
        content, bottom = self._inside(block.children, cutout.box, top)
        place = {"min-height": f"{height:g}px"}
        return Element("div", "", ["layers"], {}, place, {}, [image, content]), max(
            bottom, top + height
        )

    def _inside(self, content: list[Block], inner: Box, top: float, merge: bool = True) -> Laid:
        """An element whose padding holds its content in place. Spare height is left out of it."""
        if not content:
            return Element("div"), top
        (block,) = content
        walls, margin = (round(inner.x), round(inner.right)), margin_within(block, inner)
        offer = walls[0] + margin, walls[1] - margin
        left, right = span_of(block, offer)
        span = max(left, walls[0]), min(right, walls[1])
        padding = max(0, min(round(top_of(block) - top), int(inner.h)))
        if merge and block.kind == "row":
            element, bottom = self._row(block, span, top + padding)
        else:
            element, bottom = self._stack(_sections(block, inner), span, top + padding, offer)
        spare = round(inner.bottom - bottom)
        below = spare if spare < 1.5 * max(padding, margin) + 4 else min(padding, margin)
        element.space("padding-top", padding)
        element.space("padding-right", walls[1] - span[1])
        element.space("padding-bottom", max(0, below))
        element.space("padding-left", span[0] - walls[0])
        for last in element.elements if "row" in element.classes else element.elements[-1:]:
            last.space("margin-bottom", min(0, spare))
        return element, bottom + below

    def _stack(
        self, blocks: list[Block], span: Span, top: float, offer: Span | None = None
    ) -> Laid:
        children, cursor = [], top
        for block in blocks:
            child, cursor = self._placed(block, span, cursor, offer)
            children.append(child)
        stack = Element("div", classes=["stack"], children=[*children])
        margins = [int(child.place.get("margin-top", "0px")[:-2]) for child in children[1:]]
        if margins and (gap := min(margins)) > 0 and Counter(margins)[gap] * 3 >= len(margins):
            stack.space("gap", gap)
            for child in children[1:]:
                child.space("margin-top", -gap)
        return stack, cursor

    def _row(self, block: Block, span: Span, top: float) -> Laid:
        tracks, gap = tracks_of(block, span)
        widths = [max(0, right - left) for left, right in tracks]
        row = Element("div", classes=["row"])
        if max(widths) - min(widths) <= 1:
            row.place["grid-template-columns"] = f"repeat({len(widths)}, 1fr)"
        else:
            columns = ["1fr" if width >= max(widths) - 1 else f"{width}px" for width in widths]
            row.place["grid-template-columns"] = " ".join(columns)
        row.space("column-gap", gap)
        laid = self._side_by_side(block, row, tracks, top)
        if _has_leader(block) and "width" not in row.elements[1].place:
            after = [f"{width}px" for width in widths[2:]]
            row.place["grid-template-columns"] = " ".join(["auto", "1fr", *after])
        return laid

    def _side_by_side(self, block: Block, grid: Element, slots: list[Span], top: float) -> Laid:
        """The children of a row, or of layers in one slot. Panels that end level stay level."""
        laid = [
            self._placed(child, slots[n % len(slots)], top)
            for n, child in enumerate(block.children)
        ]
        bottom = max(bottom for _, bottom in laid)
        for child, (element, own) in zip(block.children, laid, strict=True):
            if child.kind in ("panel", "picture") and element.tag != "img":
                if bottom - own < 0.2 * child.box.h and (
                    child.children or child.box.h > child.box.w
                ):
                    element.space("margin-bottom", int(bottom - own))
                else:
                    element.place["align-self"] = "start"
            grid.children.append(element)
        return grid, bottom


def _sections(block: Block, inner: Box) -> list[Block]:
    """A stack's blocks, with those between full-width bands grouped, to share their margins."""
    blocks = block.children if block.kind == "stack" else [block]
    runs = [list(run) for _, run in groupby(blocks, lambda b: clearance(b, inner) > 1)]
    return [Block.group("stack", run) for run in runs] if len(runs) > 1 else blocks


def _is_button(block: Block) -> bool:
    """Whether a panel is drawn around one line, and so should widen with it."""
    text = block.children[0].paragraph if block.panel and block.children else None
    if not text or text.angle or len(text.lines) > 1:
        return False
    return block.box.w - text.core.w < 5 * text.style.size and block.box.w > block.box.h


def _has_leader(row: Block) -> bool:
    """Whether a row starts with one line and a rule, which should give way as the line grows."""
    text, rule = row.children[0].paragraph, row.children[1]
    if not text or text.angle or len(text.lines) > 1 or text.align != "left":
        return False
    return rule.is_rule and rule.box.w > rule.box.h and rule.box.x - text.right < text.style.size


def _as_table(stack: Element) -> Element:
    """A stack of rows with the tags of a table."""
    for row in stack.elements:
        row.tag = "tr"
        for n, cell in enumerate(row.elements):
            if cell.tag in ("div", "p", "h2"):
                cell.tag = "td"
            else:
                row.children[n] = Element("td", classes=["stack"], children=[cell])
    stack.tag, stack.children = "table", [Element("tbody", children=stack.children)]
    return stack
