"""Turning arranged regions into elements that normal flow puts back where they were.

Every position comes from the region before, so when one text grows, what follows it moves and what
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
from anypage.derendering.markup.tags import Tag
from anypage.derendering.structure.paragraphs import NUMBER, Paragraph
from anypage.derendering.structure.regions import Region

Laid = tuple[Tag, float]  # an element, and where its bottom will be


class Flow:
    """Lays out one page. `images` gives the `src` and `alt` of each cutout."""

    def __init__(self, images: Mapping[Cutout, dict[str, str]], roles: Roles) -> None:
        self._images, self._roles = images, roles

    def body(self, content: list[Region], ground: Fill, canvas: Canvas) -> Tag:
        """The page's body; `content` is one arranged region, or none."""
        page = Box(0, 0, canvas.width, canvas.height)
        body = self._inside(content, page, 0, merge=False)[0]
        body.name, body.role = "body", "page"
        body.look = {"width": f"{page.w}px", "height": f"{page.h}px", "background": ground.css}
        body.place.pop("padding-bottom", None)
        last = _sections(content[0], page)[-1] if content else None
        if last and last.panel and last.box.bottom >= page.h:
            body.elements[-1].place["flex-grow"] = "1"  # a footer keeps to the edge
        return body

    def _placed(self, region: Region, slot: Span, cursor: float, offer: Span | None = None) -> Laid:
        """A region with the margins that put it in its place, below `cursor` and within `slot`."""
        offer, above = offer or slot, round(top_of(region) - cursor)
        left, right = span = span_of(region, offer)
        element, bottom = self._laid(region, span, cursor + above)
        element.space("margin-top", above)
        element.space("margin-left", left - slot[0])
        wraps = region.paragraph and len(region.paragraph.lines) > 1
        rigid = region.kind in ("panel", "picture") or wraps
        if _is_button(region) and right < slot[1]:
            element.place |= {"width": "fit-content", "min-width": f"{right - left}px"}
            if abs(left + right - sum(slot)) <= 2 and left > slot[0]:
                del element.place["margin-left"]
                element.place["margin-inline"] = "auto"
        elif element.name == "img" or (rigid and right != slot[1]):
            element.place.setdefault("width", f"{right - left}px")
        elif "width" not in element.place:
            element.space("margin-right", slot[1] - right)
        return element, bottom

    def _laid(self, region: Region, span: Span, top: float) -> Laid:
        if region.paragraph:
            return self._text(region.paragraph, top)
        if region.panel:
            return self._panel(region, region.panel, top)
        if region.cutout:
            return self._picture(region, region.cutout, top)
        if region.kind == "row":
            return self._row(region, span, top)
        if region.kind == "layers":
            layers = Tag("div", classes=["layers"], place={"align-content": "start"})
            return self._side_by_side(region, layers, [span], top)
        element, bottom = self._stack(region.children, span, top)
        if region.kind == "list":
            marker = region.paragraphs[0].marker
            element.name = "ol" if marker and NUMBER.fullmatch(marker.text) else "ul"
        return (_as_table(element) if region.kind == "table" else element), bottom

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
        return Tag("div", "", ["layers"], {}, place, {}, [element]), top + round(outer.h)

    def _panel(self, region: Region, panel: Panel, top: float) -> Laid:
        above, _, below, _ = panel.widths
        element, bottom = self._inside(region.children, panel.inner, top + above)
        element.role, element.look = panel_look(panel)
        if region.children and bottom + below >= top + panel.box.h - 0.5:
            return element, bottom + below
        element.place["min-height"] = f"{panel.box.h:g}px"
        return element, top + panel.box.h

    def _picture(self, region: Region, cutout: Cutout, top: float) -> Laid:
        height = cutout.box.h
        image = Tag("img", "picture", [], rounding(cutout.radii), {}, self._images[cutout])
        if not region.children:
            image.place["height"] = f"{height:g}px"
            return image, top + height
        image.classes.append("backdrop")
        content, bottom = self._inside(region.children, cutout.box, top)
        place = {"min-height": f"{height:g}px"}
        return Tag("div", "", ["layers"], {}, place, {}, [image, content]), max(
            bottom, top + height
        )

    def _inside(self, content: list[Region], inner: Box, top: float, merge: bool = True) -> Laid:
        """An element whose padding holds its content in place. Spare height is left out of it."""
        if not content:
            return Tag("div"), top
        (region,) = content
        walls, margin = (round(inner.x), round(inner.right)), margin_within(region, inner)
        offer = walls[0] + margin, walls[1] - margin
        left, right = span_of(region, offer)
        span = max(left, walls[0]), min(right, walls[1])
        padding = max(0, min(round(top_of(region) - top), int(inner.h)))
        if merge and region.kind == "row":
            element, bottom = self._row(region, span, top + padding)
        else:
            element, bottom = self._stack(_sections(region, inner), span, top + padding, offer)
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
        self, regions: list[Region], span: Span, top: float, offer: Span | None = None
    ) -> Laid:
        children, cursor = [], top
        for region in regions:
            child, cursor = self._placed(region, span, cursor, offer)
            children.append(child)
        stack = Tag("div", classes=["stack"], children=[*children])
        margins = [int(child.place.get("margin-top", "0px")[:-2]) for child in children[1:]]
        if margins and (gap := min(margins)) > 0 and Counter(margins)[gap] * 3 >= len(margins):
            stack.space("gap", gap)
            for child in children[1:]:
                child.space("margin-top", -gap)
        return stack, cursor

    def _row(self, region: Region, span: Span, top: float) -> Laid:
        tracks, gap = tracks_of(region, span)
        widths = [max(0, right - left) for left, right in tracks]
        row = Tag("div", classes=["row"])
        if _holds_labels(region):
            # A label that is lengthened takes its neighbours' spare room before it wraps.
            sizes = [f"minmax({width}px, max-content)" for width in widths]
            sizes[widths.index(max(widths)) if _is_uneven(widths) else -1] = (
                "minmax(min-content, 1fr)"
            )
            row.place["grid-template-columns"] = " ".join(sizes)
        elif _is_uneven(widths):
            columns = ["1fr" if width >= max(widths) - 1 else f"{width}px" for width in widths]
            row.place["grid-template-columns"] = " ".join(columns)
        else:
            row.place["grid-template-columns"] = f"repeat({len(widths)}, 1fr)"
        row.space("column-gap", gap)
        laid = self._side_by_side(region, row, tracks, top)
        if _has_leader(region) and "width" not in row.elements[1].place:
            after = [f"{width}px" for width in widths[2:]]
            row.place["grid-template-columns"] = " ".join(["auto", "1fr", *after])
        return laid

    def _side_by_side(self, region: Region, grid: Tag, slots: list[Span], top: float) -> Laid:
        """The children of a row, or of layers in one slot. Panels that end level stay level."""
        laid = [
            self._placed(child, slots[n % len(slots)], top)
            for n, child in enumerate(region.children)
        ]
        bottom = max(bottom for _, bottom in laid)
        for child, (element, own) in zip(region.children, laid, strict=True):
            if child.kind in ("panel", "picture") and element.name != "img":
                if bottom - own < 0.2 * child.box.h and (
                    child.children or child.box.h > child.box.w
                ):
                    element.space("margin-bottom", int(bottom - own))
                else:
                    element.place["align-self"] = "start"
            grid.children.append(element)
        return grid, bottom


def _sections(region: Region, inner: Box) -> list[Region]:
    """A stack's regions, with those between full-width bands grouped, to share their margins."""
    regions = region.children if region.kind == "stack" else [region]
    runs = [list(run) for _, run in groupby(regions, lambda b: clearance(b, inner) > 1)]
    return [Region.group("stack", run) for run in runs] if len(runs) > 1 else regions


def _is_button(region: Region) -> bool:
    """Whether a panel is drawn around one line, and so should widen with it."""
    text = region.children[0].paragraph if region.panel and region.children else None
    if not text or text.angle or len(text.lines) > 1:
        return False
    return region.box.w - text.core.w < 5 * text.style.size and region.box.w > region.box.h


def _is_uneven(widths: list[int]) -> bool:
    return max(widths) - min(widths) > 1


def _holds_labels(row: Region) -> bool:
    """Whether each cell of a row has only single lines, and no other row must keep its columns."""
    cells = [cell.paragraphs for cell in row.children]
    lone = all(len(text.lines) == 1 and not text.angle for texts in cells for text in texts)
    return lone and all(cells) and not row.peers


def _has_leader(row: Region) -> bool:
    """Whether a row starts with one line and a rule, which should give way as the line grows."""
    text, rule = row.children[0].paragraph, row.children[1]
    if not text or text.angle or len(text.lines) > 1 or text.align != "left":
        return False
    return rule.is_rule and rule.box.w > rule.box.h and rule.box.x - text.right < text.style.size


def _as_table(stack: Tag) -> Tag:
    """A stack of rows with the tags of a table."""
    for row in stack.elements:
        row.name = "tr"
        for n, cell in enumerate(row.elements):
            if cell.name in ("div", "p", "h2"):
                cell.name = "td"
            else:
                row.children[n] = Tag("td", classes=["stack"], children=[cell])
    stack.name, stack.children = "table", [Tag("tbody", children=stack.children)]
    return stack
