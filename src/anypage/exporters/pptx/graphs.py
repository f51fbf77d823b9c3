"""The element that draws a chart block as a native chart, in the same place and colours."""

from collections import Counter
from contextlib import suppress

from anypage.core.addresses import texts_in
from anypage.core.colors import mix
from anypage.core.content import Block, plain
from anypage.core.layout import RGB
from anypage.exporters.office.charts import points_of
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import IDENTITY, PaintedBox
from anypage.exporters.painted.scene import Color, Frame, Graph, NoNativeFormError
from anypage.exporters.pptx.text_boxes import Stacks

_CHARTED = ("label", "value")
_LEAST_ALPHA = 0.3  # anything fainter is a track or a wash, and no mark


def graph_of(plot: PaintedBox, block: Block, stacks: Stacks) -> Graph | None:
    """None if the element shows more than labels and values, which a chart could not hold.

    The block may go on over several pages, so only the items in the element are charted.
    """
    inside = list(plot.descendants())
    marks = {box.attribute("data-id"): box for box in inside}
    items = tuple(item for item in block.items if item.id in marks)
    fields = {address.partition(".")[2] for item in items for address, _ in texts_in(item)}
    lines = [stacks[box][0].lines[0] for box in inside if box in stacks]
    has_more = fields - set(_CHARTED) or any(item.items or item.image for item in items)
    if has_more or plot.matrix != IDENTITY or not (lines and points_of(items)):
        return None
    kind = plot.attribute("data-chart")
    if kind not in ("line", "donut"):
        first, last = marks[items[0].id].bounds, marks[items[-1].id].bounds
        kind = "column" if abs(last.x - first.x) > abs(last.y - first.y) else "bar"
    colors = [_color(marks[item.id]) for item in items]
    found = tuple(color for color in colors if color) if all(colors) else ()
    fills = Counter(run.fill for line in lines for run in line.runs if isinstance(run.fill, Color))
    ink = fills.most_common(1)[0][0] if fills else Color(0, 0, 0)
    for box in inside:
        stacks.pop(box, None)
    bounds = plot.bounds
    return Graph(
        Frame(bounds.x, bounds.y, bounds.w, bounds.h),
        kind,
        plain(block.heading),
        items,
        ink,
        min(line.size for line in lines),
        found if len(set(found)) > 1 else found[:1],
    )


def _color(mark: PaintedBox) -> RGB | None:
    """The colour of an item's bar, dot or swatch: the last solid fill in it, as it is seen."""
    with suppress(NoNativeFormError):
        for box in reversed(list(mark.descendants())):
            fill = css.color(box.style["background-color"]).faded(box.opacity)
            if fill.alpha > _LEAST_ALPHA:
                grounds = (css.color(own.style["background-color"]) for own in mark.lineage())
                ground = next((own for own in grounds if own.alpha == 1), Color(255, 255, 255))
                return mix(ground[:3], fill[:3], fill.alpha)
    return None
