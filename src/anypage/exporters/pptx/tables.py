"""A `table` as a native table, whose grid is read from where its cells lie."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import IDENTITY, PaintedBox
from anypage.exporters.painted.scene import Cell, Color, Frame, NoNativeFormError, Stroke, Table
from anypage.exporters.pptx.paragraphs import set_text
from anypage.exporters.pptx.shapes import fills_of, is_painted, strokes_of
from anypage.exporters.pptx.text_boxes import Stacks

_PARTS = ("thead", "tbody", "tfoot", "tr", "td", "th")
_SAME_LINE_PX = 2
_Span = tuple[int, int, int, int]  # the grid lines at its top, right, bottom and left
# A rule along one cell: whether it is level, and the row and column of the corner it starts at.
_Rules = dict[tuple[bool, int, int], Stroke]


def table_of(table: PaintedBox, stacks: Stacks) -> tuple[Table, set[PaintedBox]] | None:
    """The table, and the boxes whose text and paint it holds; None if its cells make no grid.

    Where a cell has more than a plain fill and rules, all the paint stays behind it as shapes.
    """
    inside = list(table.descendants())
    cells = [box for box in inside if box.tag in ("td", "th") and box.bounds.area and box.shown]
    if not cells or any(box.tag == "table" for box in inside) or table.matrix != IDENTITY:
        return None
    xs = _grid_lines([(cell.bounds.x, cell.bounds.right) for cell in cells])
    ys = _grid_lines([(cell.bounds.y, cell.bounds.bottom) for cell in cells])
    parts = [box for box in inside if box.tag in _PARTS and box.bounds.area and box.shown]
    spans = {part: _span(part, xs, ys) for part in parts}
    places = [
        (row, column)
        for top, right, bottom, left in (spans[cell] for cell in cells)
        for row in range(top, bottom)
        for column in range(left, right)
    ]
    if len(places) != len(set(places)) or any(_is_flat(spans[cell]) for cell in cells):
        return None
    is_plain = table.style["border-collapse"] == "collapse" and all(map(_is_plain, inside))
    try:
        fills = {cell: _fill(cell) for cell in cells} if is_plain else {}
        rules = _rules(spans) if is_plain else {}
    except NoNativeFormError:
        is_plain, fills, rules = False, {}, {}
    written: dict[tuple[int, int], Cell] = {}
    held = set(parts) if is_plain else set()
    blocks: set[PaintedBox] = set()
    for cell in cells:
        top, right, bottom, left = spans[cell]
        own = [box for box in (cell, *cell.descendants()) if box in stacks]
        texts = [stack for block in own for stack in stacks[block]]
        setting = set_text(texts, (xs[left], xs[right]), in_cell=True) if texts else None
        if texts and (setting is None or texts[0].lines[0].angle):
            return None
        blocks.update(own)
        sides = (True, top, left), (False, top, right), (True, bottom, left), (False, top, left)
        margins = (0.0,) * 3
        if setting:
            margins = setting.top - ys[top], xs[right] - setting.right, setting.left - xs[left]
        written[top, left] = Cell(
            setting.paragraphs if setting else (),
            bottom - top,
            right - left,
            tuple(max(0.0, margin) for margin in margins),
            fills.get(cell),
            tuple(map(rules.get, sides)),
        )
    for block in blocks:
        del stacks[block]
    frame = Frame(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0])
    has_header = all(cell.tag == "th" for cell in cells if not spans[cell][0])
    return Table(frame, _steps(xs), _steps(ys), written, has_header), held


def _grid_lines(extents: Sequence[tuple[float, float]]) -> list[float]:
    """Each cell reaches to where the next starts, so that spacing between them is no column."""
    lines: list[float] = []
    for place in sorted({start for start, _ in extents} | {max(end for _, end in extents)}):
        if not lines or place - lines[-1] > _SAME_LINE_PX:
            lines.append(place)
    return lines


def _span(part: PaintedBox, xs: list[float], ys: list[float]) -> _Span:
    def line_at(lines: list[float], place: float) -> int:
        return min(len(lines) - 1, sum(line < place - _SAME_LINE_PX for line in lines))

    box = part.bounds
    return line_at(ys, box.y), line_at(xs, box.right), line_at(ys, box.bottom), line_at(xs, box.x)


def _is_flat(span: _Span) -> bool:
    return span[0] == span[2] or span[1] == span[3]


def _steps(lines: Iterable[float]) -> tuple[float, ...]:
    return tuple(end - start for start, end in pairwise(lines))


def _is_plain(box: PaintedBox) -> bool:
    if box.tag not in _PARTS:
        return not (is_painted(box) or box.tag in ("img", "svg"))
    effects = ("background-image", "box-shadow", "outline-style", "border-radius")
    if box.effect or any(box.style[name] != css.USUAL[name] for name in effects):
        return False
    return not is_painted(box) or box.preset(box.outline) is not None


def _fill(cell: PaintedBox) -> Color | None:
    """The cell's own fill, over its row's."""
    fills = [fill for box in cell.lineage() if box.tag in _PARTS for fill in fills_of(box)]
    colors = [fill for fill in fills if isinstance(fill, Color)]
    if len(colors) > 1 and colors[0].alpha < 1:
        raise NoNativeFormError("layered fills")
    return colors[0] if colors else None


def _rules(spans: dict[PaintedBox, _Span]) -> _Rules:
    """Where two borders meet the wider wins, as it does when they collapse."""
    rules: _Rules = {}
    for part, (top, right, bottom, left) in spans.items():
        above, after, below, before = strokes_of(part)
        across, down = range(left, right), range(top, bottom)
        edges = [((True, y, x), s) for y, s in ((top, above), (bottom, below)) for x in across]
        edges += [((False, y, x), s) for x, s in ((left, before), (right, after)) for y in down]
        for edge, stroke in edges:
            if stroke and (edge not in rules or stroke.width > rules[edge].width):
                rules[edge] = stroke
    return rules
