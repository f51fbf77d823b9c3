"""Where a page is short of room, and which elements take up that room.

A fault is a hard overflow. Content that runs into its container's padding is a soft one: the page
may be sound, but a designer would not leave it so.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from anypage.core.fault import Fault
from anypage.core.layout import Layout, Text
from anypage.core.paragraphs import paragraphs_of
from anypage.fitting.css.values import unit_of
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import AXES, Axis, X, Y, ends, extent, ink_of, span
from anypage.quality.collisions import collisions

_SLACK_PX = 1.5
# Glyphs stand proud of a tight line box by up to about this much.
_SLACK_EM = 0.3
_CLEARANCE_EM = 0.6
_NOT_OF_ROOM = ("text-invisible", "text-too-small")


class Overflow(NamedTuple):
    """`node` has too little room along `axis`; nothing outside `scope` can give it any."""

    scope: int
    axis: Axis
    node: int
    hard: bool


Overflows = dict[Overflow, float]


def overflows_of(page: Editable, layout: Layout, faults: Iterable[Fault]) -> Overflows:
    """The overflows of `page`, or of a trial with the same elements, with their sizes in pixels."""
    spills = {(node, axis): amount for node, axis, amount in _spills(page, layout)}
    found: Overflows = {
        Overflow(scope_of(page, node, axis), axis, node, False): amount
        for (node, axis), amount in spills.items()
    }
    for node, axis, amount in _fault_sites(page, layout, list(faults)):
        # A fault comes of the nearest container that spills, if one does.
        axes: tuple[Axis, ...] = AXES if axis is None else (axis,)
        causes = ((n, a) for a in axes for n in page.lineage(node) if (n, a) in spills)
        cause, along = next(causes, (node, axes[-1]))
        found[Overflow(scope_of(page, cause, along), along, node, True)] = amount
    return found


def allowance(page: Editable, scale: float = 1.0) -> Overflows:
    """The soft overflows that a page has by design, which a page made from it may have too."""
    soft = overflows_of(page, page.layout, ())
    return {overflow: amount * scale + _SLACK_PX for overflow, amount in soft.items()}


def designed_overflows(page: Editable) -> Overflows:
    """The soft overflows of an unsound page that have nothing to do with its lack of room."""
    faults = (fault for fault in page.errors if fault.code not in _NOT_OF_ROOM)
    troubled = {(o.scope, o.axis) for o in overflows_of(page, page.layout, faults) if o.hard}
    if (0, Y) in troubled:
        return {}
    return {o: px for o, px in allowance(page).items() if (o.scope, o.axis) not in troubled}


def unaccepted(page: Editable, accepted: Overflows, faults: Iterable[Fault] = ()) -> Overflows:
    """Where content runs into padding further than is `accepted`, and the sites of `faults`."""
    overflows = overflows_of(page, page.layout, faults)
    return {found: px for found, px in overflows.items() if px > accepted.get(found, 0.0)}


def renumbered(overflows: Overflows, numbers: Mapping[int, int]) -> Overflows:
    """Overflows as a page knows them whose elements have these new numbers."""
    return {
        overflow._replace(scope=numbers[overflow.scope], node=numbers[overflow.node]): amount
        for overflow, amount in overflows.items()
        if overflow.node in numbers
    }


def scope_of(page: Editable, node: int, axis: Axis) -> int:
    """The nearest element, from `node` up, whose size does not depend on its neighbours."""
    for above in page.lineage(node):
        name = page.size_property(above, axis)
        rigid = name and name != "flex-basis" and unit_of(page.source.value(above, name)) != "%"
        if (rigid and above in page.worded) or page.is_positioned(above):
            return above
    return 0


def _spills(page: Editable, layout: Layout) -> Iterator[tuple[int, Axis, float]]:
    """Each container whose content runs past its padding, and each text that crowds the next."""
    paragraphs = {n: texts for n, texts in paragraphs_of(layout).items() if n in page.paragraphs}
    for node in page.filled - page.drawn - page.pictures.keys():
        if page.style(node, "display").startswith(("inline", "contents", "table-row")):
            continue
        for axis in (axis for axis in AXES if node not in page.turned[axis]):
            start, end = span(layout.nodes[node].box, axis)
            before, after = page.insets(node, axis, layout)
            start, end = start + before, end - after
            reaches = [
                *_box_reaches(page, layout, node, axis, after > 0 or not node),
                *_text_reaches(page, paragraphs.get(node, ()), axis),
            ]
            amount = max((max(start - a, b - end) for a, b in reaches), default=0.0)
            if amount > _SLACK_PX:
                yield node, axis, amount
    yield from _crowding(page, layout, paragraphs)


def _crowding(
    page: Editable, layout: Layout, paragraphs: dict[int, list[Text]]
) -> Iterator[tuple[int, Axis, float]]:
    """Text that touched positioned text, or ran under a pinned footer, must get well clear."""
    for upper, lower in page.crowded:
        if upper in paragraphs and lower in paragraphs:
            first, second = ink_of(paragraphs[upper]), ink_of(paragraphs[lower])
            amount = first.bottom + _CLEARANCE_EM * paragraphs[lower][0].size - second.y
            if amount > 0 and first.x < second.right and second.x < first.right:
                yield upper, Y, amount
    for text in page.texts:
        footer = page.anchor(text.coverer) if text.coverer >= 0 else 0
        box = layout.nodes[footer].box
        if footer and box.bottom > 0.9 * page.size[Y] and text.block in paragraphs:
            amount = ink_of(paragraphs[text.block]).bottom + text.size - box.y
            if amount > 0 and not page.anchor(text.node):
                yield text.block, Y, amount


def _box_reaches(
    page: Editable, layout: Layout, node: int, axis: Axis, padded: bool
) -> Iterator[tuple[float, float]]:
    # In block flow a child's margin passes through a parent that has no padding.
    contained = padded or axis == X or page.style(node, "display") not in ("block", "list-item")
    for child in page.flow[node]:
        if (child in page.filled or not node) and child not in page.turned[axis]:
            start, end = span(layout.nodes[child].box, axis)
            before, after = ends(layout.nodes[child].style["margin"], axis)
            yield start - min(before, 0), end + (after if contained else min(after, 0))


def _text_reaches(
    page: Editable, texts: Iterable[Text], axis: Axis
) -> Iterator[tuple[float, float]]:
    for text in texts:
        start, end = span(ink_of([text]), axis)
        # Letter spacing trails each line, and the ink box includes it.
        slack = text.size * (_SLACK_EM if axis == Y else 0.05)
        if axis == X or page.leading(text.block) >= 0.9:
            yield start + slack, end - slack


def _fault_sites(
    page: Editable, layout: Layout, faults: list[Fault]
) -> Iterator[tuple[int, Axis | None, float]]:
    """The element to look at for each fault that room can mend, with the axis if it is known."""
    for fault in faults:
        if fault.code in ("page-too-tall", "page-too-wide"):
            yield 0, Y if fault.code == "page-too-tall" else X, fault.amount
        elif fault.code in ("text-covered", "text-invisible", "picture-collapsed"):
            yield fault.node, None, 10.0
        elif fault.code == "text-spills":
            yield fault.node, None, fault.amount
    outside = {f.node for f in faults if f.code in ("text-off-canvas", "text-clipped")}
    for text in layout.texts:
        if text.node in outside:
            for axis in AXES:
                start, end = span(ink_of([text]), axis)
                low, high = 0.0, float(page.size[axis])
                if text.clipper >= 0:
                    low, high = span(layout.nodes[text.clipper].box, axis)
                if (amount := max(low - start, end - high)) > 1:
                    yield text.node, axis, amount
    if any(fault.code == "text-collision" for fault in faults):
        for upper, _, depth in collisions([t for t in layout.texts if not t.decorative]):
            yield upper.node, None, depth


def blame(page: Editable, overflows: Overflows) -> dict[int, float]:
    """How much, from 0 to 1, each element gives to relieve overflows of one scope and axis.

    Of columns side by side only the overlong ones give, each as far as it is too long.
    """
    weights: dict[int, float] = {}
    scope, axis, *_ = next(iter(overflows))
    room = min(extent(page.nodes[scope].box, axis), page.size[axis])
    _share_out(page, scope, axis, page.content_need(scope, axis) - room, 1.0, weights)
    soft = {overflow: amount for overflow, amount in overflows.items() if not overflow.hard}
    for overflow, amount in soft.items():
        _share_out(page, overflow.node, axis, amount, 1.0, weights)
    if not soft:
        weights = dict.fromkeys(page.subtree(scope), 1.0)
    for overflow in soft:
        weights.update({n: 1.0 for n in page.lineage(overflow.node) if n >= scope})
    return weights


def _share_out(
    page: Editable, node: int, axis: Axis, excess: float, weight: float, weights: dict[int, float]
) -> None:
    need = page.content_need(node, axis)
    if excess <= 0 or need <= 0:
        return
    weights[node] = max(weight, weights.get(node, 0.0))
    for text in page.paragraphs.get(node, ()):
        weights[text.node] = weights[node]
    # Pictures and type shrink less than the space around them, hence some allowance.
    kept = max(0.0, 1 - 1.15 * excess / need)
    for band in page.bands(node, axis):
        longest = max(page.outer_need(child, axis) for child in band)
        for child in band:
            over = page.outer_need(child, axis) - longest * kept
            if over > 0 and longest > 0:
                share = weight * (over / (longest * (1 - kept))) ** 0.5
                weights[child] = max(share, weights.get(child, 0.0))
                _share_out(page, child, axis, over, share, weights)
