"""Mends at the edges of a page: the size of its body, and its margins."""

from collections.abc import Iterator

from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import SIDES, is_scalable, length
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import AXES, ENDS, SIZE, Axis, X, Y, extent, ink_of, span
from anypage.fitting.mends import Mend, croppable, mend


def body_of_size(page: Editable, width: int, height: int) -> Mend:
    """Makes the body a box of just this size in the top left corner."""
    values = {"width": f"{width}px", "height": f"{height}px"}
    bounds = (f"{bound}-{side}" for bound in ("min", "max") for side in SIZE)
    values |= {name: "initial" for name in bounds if is_scalable(page.source.value(0, name))}
    if page.style(0, "box-sizing") != "border-box":
        values["box-sizing"] = "border-box"
    if page.source.setting(0, "margin-top") and page.style(0, "margin") != "0px":
        values |= {f"margin-{side}": "0" for side in SIDES}
    elif page.style(0, "margin") != "0px":
        values["margin"] = "0"
    if page.style(0, "display") == "block":
        values["display"] = "flow-root"  # or the margin of a first heading would move the body
    return mend(f"sized the body to {width}x{height}", 0, **values)


def match_canvas(page: Editable) -> Iterator[Mend]:
    """The body, and a wrapper that stands in for it, must be the size of the canvas."""
    body = page.nodes[0].box
    if max(abs(body.x), abs(body.y), abs(body.w - page.size[X]), abs(body.h - page.size[Y])) > 1:
        yield body_of_size(page, *page.size)
        return
    node = 0
    while len(page.flow[node]) == 1 and (node := page.flow[node][0]) in page.worded:
        parent, top = page.nodes[node].parent, page.margins(node, Y)[0]
        start = page.nodes[parent].box.y + page.insets(parent, Y)[0] + top
        is_pushed = (
            page.nodes[node].box.y > start + 1 and page.nodes[node].box.bottom > page.size[Y]
        )
        if is_pushed and page.style(node, "display") == "block":
            yield mend("", node, display="flow-root")  # a first heading's margin stays inside it
        for axis in AXES:
            room = page.room(parent, axis) - sum(page.margins(node, axis))
            for name in (SIZE[axis], f"min-{SIZE[axis]}"):
                stated = page.stated_px(node, name) > room or "%" in page.source.value(node, name)
                size = extent(page.nodes[node].box, axis)
                if stated and size > room + 1 > 1 and page.source.value(node, name) != length(room):
                    values = {name: length(room), "box-sizing": "border-box"}
                    yield mend(f"sized {page.layout.describe(node)} to the canvas", node, **values)


def size_by_borders(page: Editable) -> Iterator[Mend]:
    """Restate sizes to include padding, or a box would shrink along with its padding."""
    for node in sorted(page.worded - page.turned[X] - page.turned[Y]):
        if page.style(node, "box-sizing") == "content-box":
            sizes = {
                name: length(px + sum(page.insets(node, axis)))
                for axis in AXES
                for name in (SIZE[axis], f"min-{SIZE[axis]}", f"max-{SIZE[axis]}")
                if sum(page.insets(node, axis)) and (px := page.stated_px(node, name))
            }
            relative = any("%" in page.source.value(node, name) for name in SIZE)
            if sizes and not relative:
                yield mend("", node, box_sizing="border-box", **sizes)


def crop_to_canvas(page: Editable) -> Iterator[Mend]:
    """A picture or panel that runs the whole length of the page is cut to just that length."""
    for axis in AXES:
        rooms = {0: float(page.size[axis])}
        for node in (node for node in range(len(page.nodes)) if node in rooms):
            name, room = page.size_property(node, axis), rooms[node]
            too_long = node and name and page.stated_px(node, name) > room + 1 > 1
            if name and too_long and not page.is_compared(node, name):
                edits = [Edit([node], name, length(room)), *croppable(page, node)]
                yield Mend(f"cut {page.layout.describe(node)} to the canvas", edits)
            if len(page.bands(node, axis)) == 1:
                room -= sum(page.insets(node, axis))
                rooms |= {child: room - sum(page.margins(child, axis)) for child in page.flow[node]}


def edge_distances(page: Editable, axis: Axis, end: int) -> dict[int, float]:
    """The elements along one edge of the canvas, each with the space outside its margin."""
    distances = {0: 0.0}
    for node in range(len(page.nodes)):
        if node in distances and (bands := page.bands(node, axis)):
            inside = distances[node] + page.margins(node, axis)[end] + page.insets(node, axis)[end]
            distances.update(dict.fromkeys(bands[-end], inside))
    return distances


def add_margins(page: Editable) -> Iterator[Mend]:
    """Text with nothing between it and the canvas's edge gets padding."""
    for axis in AXES:
        for end in (0, 1):
            for holder in sorted(_without_margin(page, axis, end)):
                yield mend("added a margin", holder, **_margin(page, holder, axis, end))
    for node in filter(page.is_positioned, sorted(page.worded)):
        left = page.nodes[node].box.x
        bounded = any(page.source.value(node, name) for name in ("width", "right", "transform"))
        near = ink_of(page.texts_in(node)).right > page.size[X] - page.margin / 2
        if near and not bounded and page.margin / 2 < left < page.size[X] / 2:
            yield mend("added a margin", node, right=length(min(left, 2 * page.margin)))


def _without_margin(page: Editable, axis: Axis, end: int) -> set[int]:
    """The outermost elements that can be padded to keep text off an edge; paint stays on it."""
    slight = page.margin * (0.25 if axis == X else 0.6)
    along = edge_distances(page, axis, end).items()
    bare = {n for n, outside in along if outside + _firm_margin(page, n, axis, end) < slight}
    bleeding = (n for n in bare if n and (page.nodes[n].painted or n in page.pictures))
    blocked = {above for n in bleeding for above in page.lineage(page.nodes[n].parent)}
    holders = set()
    for node in bare & page.paragraphs.keys():
        texts = page.paragraphs[node]
        reach = span(ink_of(texts), axis)[end]
        near = (page.size[axis] - reach if end else reach) < page.margin * 0.7
        # Any line of wrapped text may come to reach the edge.
        wraps = axis == X and any(len(text.lines) > 1 for text in texts)
        if (near or wraps) and page.insets(node, axis)[end] < slight:
            holders.add([node, *(n for n in page.lineage(node) if n not in blocked)][-1])
    return holders


def _margin(page: Editable, holder: int, axis: Axis, end: int) -> dict[str, str]:
    values = {f"padding-{ENDS[axis][end]}": length(round(page.margin * 1.2))}
    is_band = page.nodes[holder].box.h < page.size[Y] / 4 and page.has_ground(holder)
    if axis == Y and is_band:  # its text stays in its middle
        values = {f"padding-{side}": length(round(page.margin * 0.7)) for side in ENDS[Y]}
    if page.style(holder, "box-sizing") != "border-box":
        values["box-sizing"] = "border-box"
    return values


def _firm_margin(page: Editable, node: int, axis: Axis, end: int) -> float:
    """A margin, unless it is the kind that passes through its parents and off the page."""
    in_block = page.style(max(0, page.nodes[node].parent), "display") == "block"
    return 0.0 if axis == Y and end and in_block else page.margins(node, axis)[end]
