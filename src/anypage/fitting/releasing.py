"""Mends that take no search: releasing what holds content back, restoring what was crushed."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from anypage.fitting.dials import edge_distances
from anypage.fitting.mends import Mend, mend
from anypage.fitting.page import AXES, ENDS, GAP, SIZE, Axis, Page, X, Y, extent, ink_of, span
from anypage.fitting.source import Edit
from anypage.fitting.values import SIDES, is_scalable, length, number_of

# A photograph cropped to less than this share of its height no longer shows its subject.
_SLIVER = 0.3
_FIXED_TRACK = re.compile(r"minmax\([^)]*\)|[\d.]+(?:px|pt|r?em|mm|cm|in)\b")


def body_of_size(page: Page, width: int, height: int) -> Mend:
    """Makes the body a box of just this size in the top left corner."""
    values = {"width": f"{width}px", "height": f"{height}px"}
    bounds = (f"{bound}-{side}" for bound in ("min", "max") for side in SIZE)
    values |= {name: "initial" for name in bounds if is_scalable(page.source.value(0, name))}
    if page.source.value(0, "box-sizing") != "border-box":
        values["box-sizing"] = "border-box"
    if page.source.setting(0, "margin-top") and page.style(0, "margin") != "0px":
        values |= {f"margin-{side}": "0" for side in SIDES}
    elif page.style(0, "margin") != "0px":
        values["margin"] = "0"
    if page.style(0, "display") == "block":
        values["display"] = "flow-root"  # or the margin of a first heading would move the body
    return mend(f"sized the body to {width}x{height}", 0, **values)


def match_canvas(page: Page) -> Iterator[Mend]:
    """The body, and a wrapper that stands in for it, must be the size of the canvas."""
    body = page.nodes[0].box
    if max(abs(body.x), abs(body.y), abs(body.w - page.size[X]), abs(body.h - page.size[Y])) > 1:
        yield body_of_size(page, *page.size)
        return
    node = 0
    while len(page.flow[node]) == 1 and (node := page.flow[node][0]) in page.worded:
        for axis in AXES:
            holder = page.nodes[node].parent
            room = extent(page.nodes[holder].box, axis) - sum(page.insets(holder, axis))
            room -= sum(page.margins(node, axis))
            for name in (SIZE[axis], f"min-{SIZE[axis]}"):
                stated = page.stated_px(node, name) or "%" in page.source.value(node, name)
                size = extent(page.nodes[node].box, axis)
                if stated and size > room + 1 > 1 and page.source.value(node, name) != length(room):
                    values = {name: length(room), "box-sizing": "border-box"}
                    yield mend(f"sized {page.layout.describe(node)} to the canvas", node, **values)


def unwrap(page: Page, spilling: set[int]) -> Iterator[Mend]:
    """Lines that are cut short or run out of their box may wrap, unless a little less type does."""
    for text in page.layout.texts:
        name, lineage = page.layout.describe(text.block), list(page.lineage(text.node))
        for node in lineage if text.clipped else ():
            for clamp in ("-webkit-line-clamp", "line-clamp"):
                if number_of(page.source.value(node, clamp)):
                    yield mend(f"let {name} show all its lines", node, **{clamp: "none"})
        tight = next((node for node in lineage if node in spilling), None)
        if tight is None:
            continue
        room = min(extent(page.nodes[tight].box, X), page.size[X]) - sum(page.insets(tight, X))
        spacing, width = page.style(text.node, "white-space"), ink_of([text]).w
        if spacing in ("nowrap", "pre") and " " in text.text:
            if page.direction(tight) == X:  # its neighbours want more than their longest word
                room -= 2 * sum(page.need(n, X) for n in page.flow[tight] if n not in lineage)
            if width > 1.15 * room or len(text.text) > 30:
                owners = (node for node in lineage if page.source.value(node, "white-space"))
                value = "normal" if spacing == "nowrap" else "pre-wrap"
                yield mend(f"let {name} wrap", next(owners, text.block), white_space=value)
        elif width > 1.5 * room and max(map(len, text.text.split())) > 24:
            yield mend(f"let long words in {name} break", text.block, overflow_wrap="anywhere")


def release_heights(page: Page, spilling: set[int]) -> Iterator[Mend]:
    """A box too short for its text may grow, unless it is a shape or the frame of the page."""
    source = page.source
    for node in sorted(spilling & page.worded - {0}):
        box, change = page.nodes[node].box, f"let {page.layout.describe(node)} grow with its text"
        outer = box.h + sum(page.margins(node, Y)) + sum(page.insets(page.nodes[node].parent, Y))
        measured_by = any("%" in source.value(child, "height") for child in page.flow[node])
        if abs(box.w - box.h) < 1 or outer > 0.9 * page.size[Y] or measured_by:
            continue
        if is_scalable(source.value(node, "max-height")):
            yield mend(change, node, max_height="none")
        setting = source.setting(node, "height")
        if setting and is_scalable(setting.value) and not page.is_positioned(node):
            # All that share the height are released together, so that the rule stays one rule.
            peers = [peer for peer in setting.nodes if peer in page.worded]
            stacked = [n for n in peers if page.direction(page.nodes[n].parent) == Y]
            edits = [Edit(peers, "height", "auto"), Edit(stacked, "flex-shrink", "0")]
            if "%" not in setting.value:
                edits.append(Edit(peers, "min-height", setting.value))
            yield Mend(change, edits)


def release_rows(page: Page, spilling: set[int]) -> Iterator[Mend]:
    """Grid rows too short for their text may grow."""
    for node in sorted({page.nodes[child].parent for child in spilling - {0}}):
        for name in ("grid-template-rows", "grid-auto-rows"):
            rows = page.source.value(node, name)
            released = _FIXED_TRACK.sub(
                lambda m: m[0] if "(" in m[0] else f"minmax({m[0]},auto)", rows
            )
            if released != rows and spilling.intersection(page.on_fixed_tracks(node, name, Y)):
                change = f"let the rows of {page.layout.describe(node)} grow with their text"
                yield mend(change, node, **{name: released})


def keep_apart(page: Page) -> Iterator[Mend]:
    """Boxes that only spare room held apart get a gap, now that there is none to spare."""
    for node in sorted(page.worded):
        axis = page.direction(node)
        if axis is None or "space-" not in page.source.value(node, "justify-content"):
            continue
        children = page.flow[node]
        gap = round(page.text_px * (1.0 if axis == Y else 0.8))
        spans = [span(page.nodes[child].box, axis) for child in children]
        least = min((b[0] - a[1] for a, b in pairwise(spans)), default=math.inf)
        stated = number_of(page.style(node, GAP[axis]))
        if stated == 0 and least < gap / 2 and len(page.worded.intersection(children)) > 1:
            yield mend(
                f"kept the parts of {page.layout.describe(node)} apart", node, gap=length(gap)
            )


def uncrush(page: Page) -> Iterator[Mend]:
    """Rules, shapes and pictures flattened by a crowded flex container get their size back."""
    collapsed = {fault.node for fault in page.errors if fault.code == "picture-collapsed"}
    for node, element in enumerate(page.nodes):
        if node in page.worded or page.style(node, "display") == "none" or node in page.turned[Y]:
            continue
        axis, change = page.direction(element.parent), f"restored {page.layout.describe(node)}"
        name = None if axis is None else page.size_property(node, axis)
        if axis is not None and name and page.source.value(node, "flex-shrink") != "0":
            stated, size = page.stated_px(node, name), extent(element.box, axis)
            shape = axis == Y or abs(stated - element.box.h) < 1 or size < 0.3 * stated
            if size < 0.9 * stated and shape:
                yield mend(change, node, flex_shrink="0")
                continue
        picture = page.pictures.get(node)
        if picture and picture.natural_width and element.tag == "img":
            yield from _restore_picture(page, node, node in collapsed)


def _restore_picture(page: Page, node: int, collapsed: bool) -> Iterator[Mend]:
    picture = page.pictures[node]
    box, shape = picture.box, picture.natural_height / picture.natural_width
    change = f"gave {page.layout.describe(node)} room"
    width = box.w if box.w >= 6 else min(picture.natural_width, 0.3 * page.size[X])
    height = min(width * shape, 0.3 * page.size[Y])
    if collapsed and box.w < 6:
        yield mend(change, node, min_width=length(width))
    # The box to hold open is the outermost that has nothing but the picture to show.
    holder = [n for n in page.lineage(node) if n not in page.worded or n == node][-1] or node
    shown = min(box.h, page.nodes[holder].box.h)
    flexible = not page.stated_px(node, "height") and not page.stated_px(holder, "height")
    if (collapsed and shown < 6) or (flexible and shown < _SLIVER * height):
        target = holder if page.nodes[holder].box.h < height else node
        if not page.stated_px(target, "min-height"):
            yield mend(change, target, min_height=length(height))


def crop_to_canvas(page: Page) -> Iterator[Mend]:
    """A picture or panel that runs the whole length of the page is cut to just that length."""
    for axis in AXES:
        rooms = {0: float(page.size[axis])}
        for node in range(len(page.nodes)):
            if node not in rooms:
                continue
            name = page.size_property(node, axis)
            stated = page.stated_px(node, name) if name and node else 0
            if name and stated > rooms[node] + 1 > 1 and not _is_compared(page, node, name):
                values = {name: length(rooms[node])}
                if node in page.pictures and page.pictures[node].fit == "fill":
                    values["object-fit"] = "cover"
                yield mend(f"cut {page.layout.describe(node)} to the canvas", node, **values)
            if axis == X or len(page.bands(node, axis)) == 1:
                for child in page.flow[node] if axis == Y or len(page.bands(node, X)) == 1 else ():
                    spare = sum(page.insets(node, axis)) + sum(page.margins(child, axis))
                    rooms[child] = rooms[node] - spare


def _is_compared(page: Page, node: int, name: str) -> bool:
    """Whether a box has kin of other lengths, as a bar of a chart does."""

    def kind(index: int) -> object:
        return (
            page.nodes[index].tag,
            page.nodes[index].classes.split()[:1],
            page.nodes[index].painted,
        )

    kin = (n for n in range(len(page.nodes)) if kind(n) == kind(node) and n not in page.pictures)
    return len({page.stated_px(other, name) for other in kin} - {0}) > 1


def add_margins(page: Page) -> Iterator[Mend]:
    """Text with nothing between it and the canvas's edge gets padding."""
    for axis in AXES:
        slight = page.margin * (0.25 if axis == X else 0.6)
        for end, side in enumerate(ENDS[axis]):
            along = edge_distances(page, axis, end).items()
            bare = {
                n for n, outside in along if outside + _firm_margin(page, n, axis, end) < slight
            }
            bleeding = {n for n in bare if n and (page.nodes[n].painted or n in page.pictures)}
            for node in sorted(bare & page.paragraphs.keys()):
                texts = page.paragraphs[node]
                reach = span(ink_of(texts), axis)[end]
                near = (page.size[axis] - reach if end else reach) < page.margin * 0.7
                # Any line of wrapped text may come to reach the edge.
                wraps = axis == X and any(len(text.lines) > 1 for text in texts)
                if (near or wraps) and page.insets(node, axis)[end] < slight:
                    free = (n for n in page.lineage(node) if not bleeding & {*page.subtree(n)[1:]})
                    holder = [node, *free][-1]
                    values = {f"padding-{side}": length(round(page.margin * 1.2))}
                    if (
                        axis == Y
                        and page.nodes[holder].box.h < page.size[Y] / 4
                        and page.has_ground(holder)
                    ):
                        # The text of a band stays in its middle.
                        values = {f"padding-{s}": length(round(page.margin * 0.7)) for s in ENDS[Y]}
                    if page.source.value(holder, "box-sizing") != "border-box":
                        values["box-sizing"] = "border-box"
                    yield mend("added a margin", holder, **values)
    for node in filter(page.is_positioned, sorted(page.worded)):
        left = page.nodes[node].box.x
        unbounded = not any(
            page.source.value(node, name) for name in ("width", "right", "transform")
        )
        near = ink_of(page.texts_in(node)).right > page.size[X] - page.margin / 2
        if unbounded and near and page.margin / 2 < left < page.size[X] / 2:
            yield mend("added a margin", node, right=length(min(left, 2 * page.margin)))


def _firm_margin(page: Page, node: int, axis: Axis, end: int) -> float:
    """A margin, unless it is the kind that passes through its parents and off the page."""
    collapses = (
        axis == Y and end and page.style(max(0, page.nodes[node].parent), "display") == "block"
    )
    return 0.0 if collapses else page.margins(node, axis)[end]
