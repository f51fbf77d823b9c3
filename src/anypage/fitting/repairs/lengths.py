"""Turning pressure on elements into shorter lengths, in the order in which a designer gives way."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import (
    is_scalable,
    length,
    scaled,
    unit_of,
    with_lengths_scaled,
    words_of,
)
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import AXES, ENDS, GAP, SIZE, Axis, X, Y, ends, extent
from anypage.fitting.mends import croppable
from anypage.fitting.overflows import overflows_of
from anypage.fitting.repairs.edges import edge_distances
from anypage.fitting.repairs.type_sizes import TypeSizes

#: For each axis, the pressure from 0 to 1 on each element.
Pressure = tuple[list[float], list[float]]


class Give(NamedTuple):
    """The share that is kept of each kind of length."""

    space: float
    size: float  # of pictures and other boxes
    leading: float  # of the line height above the tightest
    type: float


_LADDER = (
    (0.0, Give(1.0, 1.0, 1.0, 1.0)),
    (0.25, Give(0.7, 1.0, 1.0, 1.0)),
    (0.5, Give(0.58, 0.76, 0.5, 1.0)),
    (0.75, Give(0.47, 0.6, 0.35, 0.82)),
    (0.875, Give(0.38, 0.48, 0.25, 0.62)),
    (1.0, Give(0.2, 0.3, 0.0, 0.25)),
)
# Wider lines save height, so side space gives a little to pressure from above and below.
_SIDE_GIVE = 0.4
_LEAST_PICTURE_PX = 14
# A side space wider than this share of the canvas is kept free for a floated or positioned column.
_RESERVED = 0.22


@lru_cache(maxsize=4096)
def give(pressure: float) -> Give:
    """What is kept under a pressure."""
    (low, above), (high, below) = next(p for p in pairwise(_LADDER) if pressure <= p[1][0] + 1e-9)
    part = (pressure - low) / (high - low)
    return Give(*(round(a + (b - a) * part, 3) for a, b in zip(above, below, strict=True)))


class _Length(NamedTuple):
    """One length of some elements. It feels the greatest pressure on any of `feels`."""

    nodes: Sequence[int]
    name: str
    value: str
    axis: Axis
    feels: Sequence[int]
    floor: float = 0.0  # the least share to keep
    both: bool = False  # gives along either axis, to keep its shape


class Lengths:
    """The lengths of a page that can give way."""

    def __init__(self, page: Editable) -> None:
        self._page = page
        self._type = TypeSizes(page)
        self._spaces = list(self._space_lengths())
        self._sizes = list(self._in_step(filter(self._can_help, self._size_lengths())))

    def edits(self, pressure: Pressure) -> list[Edit]:
        """The edits that make the page give way to `pressure`."""
        greatest = [give(max(pair)) for pair in zip(*pressure, strict=True)]
        edits = self._type.edits(
            [g.type for g in greatest],
            leading=[give(p).leading for p in pressure[Y]],
            tracking=[give(max(x, y * _SIDE_GIVE)).space for x, y in zip(*pressure, strict=True)],
        )
        for item, share in (*self._space_shares(pressure), *self._size_shares(pressure)):
            if share < 0.995:
                edits += self._scaled_by(item, share)
        return edits

    def _scaled_by(self, item: _Length, factor: float) -> Iterator[Edit]:
        yield Edit(item.nodes, item.name, " ".join(_times(w, factor) for w in words_of(item.value)))
        if not item.both and item.name.endswith((*SIZE, "basis")):
            for node in item.nodes:
                yield from croppable(self._page, node)

    def stretched(self, space: float, size: float) -> list[Edit]:
        """The edits that make upright spaces, and pictures that may be cropped, so much taller."""
        page = self._page
        spaces = (d for d in self._spaces if not any(_is_label(page, node) for node in d.nodes))
        sizes = (d for d in self._sizes if all(_can_grow(page, node) for node in d.nodes))
        return [
            edit
            for lengths, factor in ((spaces, space), (sizes, size))
            for item in lengths
            if item.axis == Y and not item.both and item.name != "max-height"
            for edit in self._scaled_by(item, factor)
        ]

    def changes(self, pressure: Pressure) -> Iterator[str]:
        """What gives way to `pressure` besides type, in words."""
        if (least := min((s for _, s in self._space_shares(pressure)), default=1)) < 0.995:
            yield f"tightened gaps and padding, at most to {least:.0%}"
        shares = list(self._size_shares(pressure))
        for what, pictured in (("pictures", True), ("boxes", False)):
            kept = (s for d, s in shares if (d.nodes[0] in self._page.pictures) == pictured)
            if (least := min(kept, default=1)) < 0.995:
                yield f"trimmed {what}, at most to {least:.0%}"
        if self._type.has_loose_leading([give(p).leading < 1 for p in pressure[Y]]):
            yield "tightened line spacing"

    def _space_shares(self, pressure: Pressure) -> Iterator[tuple[_Length, float]]:
        for item, (across, down) in _felt(self._spaces, pressure):
            if item.both:
                share = min(across.space, down.space)
            elif item.axis == Y:
                share = down.space
            else:
                share = min(across.space, 1 - (1 - down.space) * _SIDE_GIVE)
            yield item, max(share, item.floor)

    def _size_shares(self, pressure: Pressure) -> Iterator[tuple[_Length, float]]:
        page = self._page
        # A box gives to pressure from outside, not to the overflow of its own content.
        outer = [
            [
                min(own, side[max(0, node.parent)])
                for own, node in zip(side, page.nodes, strict=True)
            ]
            for side in pressure
        ]
        for item, gives in _felt(self._sizes, outer):
            kept = min(gives) if item.both else gives[item.axis]
            # The spare room in a box of text is slack, and goes before any picture does.
            share = kept.space**1.5 if item.floor and item.axis == Y else kept.size
            boxes = (page.nodes[node].box for node in item.nodes if node in page.pictures)
            side = min((min(box.w, box.h) for box in boxes), default=math.inf)
            pictured = item.nodes[0] in page.illustrated
            content = (kept.type + kept.size) / 2 if pictured else kept.type
            yield item, min(1, max(share, item.floor * content, _LEAST_PICTURE_PX / max(side, 1)))

    def _space_lengths(self) -> Iterator[_Length]:
        page = self._page
        lengths = []
        for axis in AXES:
            for end, side in enumerate(ENDS[axis]):
                for box in ("padding", "margin"):
                    for nodes, value in self._spacings(box, side, axis, end):
                        floor = max(self._edge_floor(node, box, axis, end) for node in nodes)
                        even = all(self._is_frame(node, box) for node in nodes)
                        lengths.append(
                            _Length(nodes, f"{box}-{side}", value, axis, nodes, floor, even)
                        )
        # Equal side spaces line things up, so they must stay equal.
        aligned: dict[tuple[str, bool], list[_Length]] = defaultdict(list)
        for item in lengths:
            if item.both:
                aligned[f"{item.value} {item.nodes[0]}", True].append(item)
            elif item.axis == X:
                aligned[item.value, False].append(item)
            else:
                yield item
        for group in aligned.values():
            yield from _as_one(group)
        yield from self._gap_lengths(page)

    def _gap_lengths(self, page: Editable) -> Iterator[_Length]:
        for setting in page.source.settings:
            if setting.name in GAP and is_scalable(setting.value):
                # A flex container uses one of its gaps; moving both keeps `gap` a single length.
                directions = {page.direction(node) for node in setting.nodes}
                only = directions.pop() if len(directions) == 1 else None
                axis = AXES[GAP.index(setting.name)] if only is None else only
                yield _Length(setting.nodes, setting.name, setting.value, axis, setting.nodes)

    def _spacings(
        self, box: str, side: str, axis: Axis, end: int
    ) -> Iterator[tuple[list[int], str]]:
        """The page's own spaces on one side, then those that the browser supplies."""
        page, name = self._page, f"{box}-{side}"
        for setting in page.source.settings:
            if setting.name == name and is_scalable(setting.value):
                yield setting.nodes, setting.value
        if (box, axis) == ("margin", Y):
            defaults: dict[float, list[int]] = defaultdict(list)
            for node in page.worded:
                amount = ends(page.style(node, box), axis)[end]
                if amount > 0 and not page.source.setting(node, name) and page.font_size(node):
                    defaults[round(amount / page.font_size(node), 2)].append(node)
            yield from ((nodes, length(ems, "em")) for ems, nodes in defaults.items())

    def _is_frame(self, node: int, box: str) -> bool:
        """Whether a space runs evenly around a painted box, or between two nested ones."""
        page = self._page
        if len(words_of(page.style(node, box))) != 1:
            return False
        if box == "margin":
            return page.nodes[node].painted
        children = page.flow[node]
        return len(children) == 1 and page.nodes[children[0]].painted

    def _edge_floor(self, node: int, box: str, axis: Axis, end: int) -> float:
        """The share of a space that must stay because it is the page's margin or a column."""
        page = self._page
        amount = ends(page.style(node, box), axis)[end]
        if axis == X and amount > _RESERVED * page.size[X]:
            return 1.0
        outside = self._outside[axis][end].get(node)
        if outside is None or amount <= 0:
            return 0.0
        if box == "padding":
            outside += page.margins(node, axis)[end]
        return min(1.0, (page.margin - outside / 2) / amount)

    @cached_property
    def _outside(self) -> list[list[dict[int, float]]]:
        return [[edge_distances(self._page, axis, end) for end in (0, 1)] for axis in AXES]

    def _can_help(self, item: _Length) -> bool:
        """Narrowing a column makes room only in a row that is too wide."""
        if item.axis == Y or item.both or not self._page.worded.intersection(item.feels):
            return True
        parents = {self._page.nodes[node].parent for node in item.feels}
        return any(self._too_wide.intersection(self._page.lineage(node)) for node in parents)

    @cached_property
    def _too_wide(self) -> set[int]:
        overflows = overflows_of(self._page, self._page.layout, self._page.errors)
        return {overflow.node for overflow in overflows if overflow.axis == X}

    def _in_step(self, lengths: Iterator[_Length]) -> Iterator[_Length]:
        """Like boxes in like places shrink alike; the bars of a chart must keep their ratios."""
        page = self._page
        kin: dict[object, list[_Length]] = defaultdict(list)
        for item in lengths:
            node = page.nodes[item.nodes[0]]
            place = page.layout.describe(node.parent) if node.parent > 0 else node.classes
            kin[item.axis, item.both, node.tag, node.painted, place].append(item)
        for group in kin.values():
            yield from _as_one(group)

    def _size_lengths(self) -> Iterator[_Length]:
        page = self._page
        for setting in page.source.settings:
            name, nodes = setting.name, [node for node in setting.nodes if node]
            if name.startswith("grid-") and name.endswith(("-rows", "-columns")):
                axis = Y if name.endswith("-rows") else X
                feels = [
                    c for node in setting.nodes for c in page.on_fixed_tracks(node, name, axis)
                ]
                if feels:
                    floor = max(self._content_share(child, axis) for child in feels)
                    yield _Length(setting.nodes, name, setting.value, axis, feels, floor)
            elif name.removeprefix("min-") in (*SIZE, "flex-basis") and nodes:
                yield from self._box_lengths(nodes, name, setting.value)
        for node, picture in page.pictures.items():
            # A picture that takes its height from its width has no length of its own to turn.
            if page.has_natural_height(node) and not page.is_positioned(node):
                yield _Length([node], "max-height", length(picture.box.h), Y, [node])

    def _box_lengths(self, nodes: list[int], name: str, value: str) -> Iterator[_Length]:
        page = self._page
        if not is_scalable(value) or "%" in page.source.value(nodes[0], name):
            return
        groups: dict[tuple[Axis, bool], list[int]] = defaultdict(list)
        for node in nodes:
            axis = page.direction(page.nodes[node].parent) if name == "flex-basis" else None
            axis = (Y if name.endswith("height") else X) if axis is None else axis
            box = page.nodes[node].box
            hairline = 0 < extent(box, axis) <= 12 and node not in page.filled
            whole = abs(extent(box, axis) - page.size[axis]) < 1 and box.w * box.h > 0
            whole = whole and len(page.bands(page.nodes[node].parent, axis)) == 1
            loose = page.is_positioned(node) and node not in page.worded
            if not (hairline or whole or loose) and (
                node not in page.drawn or node in page.pictures
            ):
                groups[axis, self._keeps_shape(node)].append(node)
        for (axis, both), group in groups.items():
            axes = AXES if both else (axis,)
            floor = max(self._content_share(node, along) for node in group for along in axes)
            yield _Length(group, name, value, axis, group, floor, both)

    def _content_share(self, node: int, axis: Axis) -> float:
        """How much of a box its text takes up, with some air."""
        page = self._page
        size = extent(page.nodes[node].box, axis)
        if node not in page.worded or not size:
            return 0.0
        air = max(0.0, 1.6 * page.text_px - sum(page.insets(node, axis)))
        return (page.content_need(node, axis) + air) / size

    def _keeps_shape(self, node: int) -> bool:
        page = self._page
        names = (page.size_property(node, axis) for axis in AXES)
        stated = all(name and "%" not in page.source.value(node, name) for name in names)
        return stated and page.is_emblem(node)


def _felt(
    lengths: list[_Length], pressure: Sequence[list[float]]
) -> Iterator[tuple[_Length, list[Give]]]:
    """What each length keeps along each axis. Lengths that move as one are worked out once."""
    feels: Sequence[int] = ()
    gives: list[Give] = []
    for item in lengths:
        if item.feels is not feels:
            feels = item.feels
            gives = [give(max(side[node] for node in feels)) for side in pressure]
        yield item, gives


def _is_label(page: Editable, node: int) -> bool:
    """Whether an element is a button or tag, whose padding is its shape."""
    return node in page.paragraphs and page.nodes[node].painted


def _can_grow(page: Editable, node: int) -> bool:
    """Large photographs, bands and the bars of a chart can; small things would look odd."""
    if node in page.pictures:
        large = page.nodes[node].box.w > 0.27 * page.size[X]
        return large and page.is_photo(node) and not page.is_positioned(node)
    return not page.is_positioned(node) and page.nodes[node].box.h > 3 * page.text_px


def _as_one(lengths: list[_Length]) -> list[_Length]:
    feels, floor = [node for item in lengths for node in item.feels], max(d.floor for d in lengths)
    return [item._replace(feels=feels, floor=floor) for item in lengths]


def _times(word: str, share: float) -> str:
    """A length, or the lengths in a grid track, times `share`. Fractions are no lengths."""
    if word.startswith(("minmax(", "repeat(")):
        return with_lengths_scaled(word, share)
    return word if unit_of(word) in ("fr", "") else scaled(word, share)
