"""Mends for things in the wrong place. Each is a proposal, kept only if it measures better."""

import math
from collections.abc import Iterator

from anypage.core.layout import Box, Text
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import SIDES, is_scalable, length, scaled
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import AXES, ENDS, SIZE, Axis, X, Y, ends, extent, ink_of, span
from anypage.fitting.mends import Mend, mend
from anypage.fitting.overflows import overflows_of
from anypage.fitting.repairs.legibility import recolour
from anypage.fitting.repairs.strays import cut_outsize, generated_text_repairs
from anypage.quality.collisions import collisions

_MISPLACED = ("text-off-canvas", "text-clipped", "text-covered", "text-collision")
_OFFSETS = ("transform", "translate", "text-indent")


def moves(page: Editable) -> Iterator[list[Mend]]:
    """Ways to make room by moving things, gentlest first."""
    units = _units(page)
    for margins in (1, 4):  # further in, it may clear a footer
        for axis in AXES:
            yield list(_pull_in(page, units, axis, margins * page.margin))
    yield list(_restack(page, units))
    for axis in AXES:
        for share in (1.0, 0.85):
            yield list(_compress(page, units, axis, share))
    spilling = {overflow.node for overflow in overflows_of(page, page.layout, ())}
    texts = [t for t in _misplaced(page) if not spilling.intersection(page.lineage(t.node))]
    yield [m for text in texts for m in _drop_negative_margins(page, text)]
    yield [m for text in texts for m in _drop_offsets(page, text)]
    # What covers it must be decoration: an empty box, or the pseudo-element of an ancestor.
    buried = (t for t in texts if t.coverer not in page.filled or t.coverer in page.lineage(t.node))
    yield [m for text in buried for m in _raise(page, text)]
    yield list(cut_outsize(page))
    yield from generated_text_repairs(page)


def last_resorts(page: Editable) -> Iterator[list[Mend]]:
    """Ways to show text that neither moving nor shrinking has freed."""
    texts = _misplaced(page)
    yield from moves(page)
    for remedy in (_drop_negative_margins, _drop_offsets, _raise, _unclip, _break_words, _reflow):
        yield [m for text in texts for m in remedy(page, text)]
    yield list(recolour(page, page.faulty("text-invisible")))


def _misplaced(page: Editable) -> list[Text]:
    texts = page.faulty(*_MISPLACED)
    if page.faulty("text-collision"):
        texts += (first for first, _, _ in collisions(page.texts))
    return texts


def _units(page: Editable) -> dict[int, Box]:
    """The positioned elements with content, and the bounds of what each shows."""
    units = {}
    for node in sorted(page.filled):
        if page.is_positioned(node):
            box, inside = page.nodes[node].box, page.subtree(node)
            shown = [
                page.nodes[n].box for n in inside if page.nodes[n].painted or n in page.pictures
            ]
            shown += [ink_of([text]) for text in page.texts_in(node)]
            backdrop = box.w >= page.size[X] - 1 and box.h >= page.size[Y] - 1
            if not backdrop:
                units[node] = shown[0].union(*shown[1:])
    return units


def _shifted(page: Editable, node: int, axis: Axis, distance: float, change: str) -> Mend:
    start, end = ENDS[axis]
    anchored = {s for s in (start, end) if page.source.value(node, s) not in ("", "auto")}
    before, after = ends(page.style(node, "inset"), axis)
    values = {start: length(before + distance), end: length(after - distance)}
    return mend(change, node, **{side: values[side] for side in anchored or {start}})


def _pull_in(page: Editable, units: dict[int, Box], axis: Axis, inset: float) -> Iterator[Mend]:
    """What hangs over an edge is narrowed if it can wrap there, and otherwise moved inside."""
    lost = {fault.node for fault in page.errors if fault.code != "text-collision"}
    for node, box in units.items():
        (start, end), side = span(box, axis), page.size[axis]
        if (start >= 0 and end <= side) or not lost.intersection(page.subtree(node)):
            continue
        name = page.layout.describe(node)
        margin = max(0.0, min(inset, (side - extent(box, axis)) / 2))
        if axis == X and node in page.worded and box.w > side - 2 * page.margin:
            left = page.nodes[node].box.x
            left_margin = left if 0 <= left < side / 3 else page.margin
            width = side - left_margin - min(max(left_margin, page.margin), 2 * page.margin)
            yield mend(f"narrowed {name}", node, width=length(width), box_sizing="border-box")
            distance = left_margin - left
        else:
            distance = margin - start if start < 0 else max(side - margin - end, margin - start)
        if abs(distance) >= 1:
            yield _shifted(page, node, axis, distance, f"moved {name} onto the canvas")


def _restack(page: Editable, units: dict[int, Box]) -> Iterator[Mend]:
    """Push apart what has grown together: first downwards, then back up from the bottom margin."""
    troubled = {n for text in _misplaced(page) for n in page.lineage(text.node)}
    troubled |= {n for text in page.faulty("text-covered") for n in page.lineage(text.coverer)}
    order = sorted(
        (n for n in units if n in page.worded or n in troubled), key=lambda n: units[n].y
    )
    nested = {n for n in order if any(above in units for above in list(page.lineage(n))[1:])}
    order = [node for node in order if node not in nested][:200]
    links = [
        (upper, lower, _clearance(page, units[upper], units[lower]))
        for i, lower in enumerate(order)
        for upper in order[:i]
        if min(units[upper].right, units[lower].right) > max(units[upper].x, units[lower].x)
        and (units[upper].bottom <= units[lower].y or troubled.issuperset((upper, lower)))
    ]
    tops = {node: units[node].y for node in order}
    for upper, lower, gap in links:
        tops[lower] = max(tops[lower], tops[upper] + units[upper].h + gap)
    for node in order:
        if node in troubled or tops[node] != units[node].y:
            tops[node] = min(tops[node], page.size[Y] - page.margin - units[node].h)
    for upper, lower, gap in reversed(links):
        tops[upper] = min(tops[upper], tops[lower] - gap - units[upper].h)
    shifts = {n: shift for n in order if abs(shift := tops[n] - units[n].y) >= 1}
    blocked = any(
        tops[n] < min(page.margin, units[n].y) or _changes_ground(page, units[n], shift)
        for n, shift in shifts.items()
    )
    for node, shift in () if blocked else shifts.items():
        yield _shifted(page, node, Y, shift, f"moved {page.layout.describe(node)} clear")


def _clearance(page: Editable, upper: Box, lower: Box) -> float:
    gap = lower.y - upper.bottom
    return min(gap, page.text_px) if gap >= 0 else page.text_px


def _changes_ground(page: Editable, box: Box, distance: float) -> bool:
    """Whether moving a box down by `distance` takes it onto or off a separate panel or picture."""
    reach = distance + math.copysign(page.text_px / 2, distance)
    moved = Box(box.x, box.y + reach, box.w, box.h)
    return any(
        abs(box.intersection(panel.box).area - moved.intersection(panel.box).area) > 0.05 * box.area
        for index, panel in enumerate(page.nodes)
        if (panel.painted or index in page.pictures)
        and index not in page.worded
        and panel.box.area > box.area
    )


def _compress(page: Editable, units: dict[int, Box], axis: Axis, reach: float) -> Iterator[Mend]:
    """Bring all coordinates closer together, so that panels stay with the text on them."""
    worded = [span(box, axis)[1] for node, box in units.items() if node in page.worded]
    if not worded or max(worded) <= page.size[axis]:
        return
    share = round(reach * (page.size[axis] - page.margin) / max(worded), 3)
    edits = []
    for node in filter(page.is_positioned, range(len(page.nodes))):
        both = page.is_emblem(node) and node not in page.worded
        sizes = SIZE if both else () if node in page.worded and axis == Y else (SIZE[axis],)
        for name in (ENDS[axis][0], *sizes):
            if page.stated_px(node, name):
                edits.append(Edit([node], name, scaled(page.source.value(node, name), share)))
        if node in page.pictures and page.pictures[node].fit == "fill" and not both:
            edits.append(Edit([node], "object-fit", "cover"))
    yield Mend(f"drew positioned elements together to {share:.0%}", edits)


def _drop_negative_margins(page: Editable, text: Text) -> Iterator[Mend]:
    culprits = [*page.lineage(text.node), *page.lineage(text.coverer)]
    for node in culprits:
        for name in (f"margin-{side}" for side in SIDES):
            if page.source.value(node, name).startswith("-"):
                change = f"removed the negative margin of {page.layout.describe(node)}"
                yield mend(change, node, **{name: "0"})


def _drop_offsets(page: Editable, text: Text) -> Iterator[Mend]:
    for node in page.lineage(text.node):
        if page.is_positioned(node):
            return
        names = [name for name in _OFFSETS if page.source.value(node, name)]
        if page.style(node, "position") == "relative":
            names += (side for side in SIDES if is_scalable(page.source.value(node, side)))
        if names:
            change = f"moved {page.layout.describe(node)} back to its place"
            yield mend(change, node, **dict.fromkeys(names, "initial"))


def _raise(page: Editable, text: Text) -> Iterator[Mend]:
    """Lift the branch that holds covered text above the one that covers it."""
    if text.coverer < 0:
        return
    if text.coverer == text.node:
        parts = (p for p in ("::before", "::after") if page.source.value(text.node, "position", p))
        edits = [Edit([text.node], "z-index", "-1", part) for part in parts]
        change = f"brought the text of {page.layout.describe(text.node)} to the front"
        yield Mend(change, [*edits, Edit([text.node], "isolation", "isolate")])
        return
    others = set(page.lineage(text.coverer))
    levels = (page.source.value(node, "z-index") for node in others)
    level = 1 + max((int(value) for value in levels if value.isdecimal()), default=0)
    node = [text.node, *(n for n in page.lineage(text.node) if n not in others)][-1]
    values = {"position": "relative"} if page.style(node, "position") == "static" else {}
    change = f"brought {page.layout.describe(node)} to the front"
    yield mend(change, node, z_index=str(level), **values)


def _unclip(page: Editable, text: Text) -> Iterator[Mend]:
    if text.clipper >= 0:
        names = ("overflow", "overflow-x", "overflow-y", "clip-path")
        stated = [name for name in names if page.source.value(text.clipper, name)]
        change = f"stopped {page.layout.describe(text.clipper)} from cutting its text"
        yield mend(change, text.clipper, **dict.fromkeys(stated, "initial"))


def _break_words(page: Editable, text: Text) -> Iterator[Mend]:
    change = f"let long words in {page.layout.describe(text.block)} break"
    yield mend(change, text.block, white_space="normal", overflow_wrap="anywhere")


def _reflow(page: Editable, text: Text) -> Iterator[Mend]:
    for node in filter(page.is_positioned, page.lineage(text.node)):
        change = f"returned {page.layout.describe(node)} to the flow"
        yield mend(change, node, position="relative", inset="auto", transform="none")
