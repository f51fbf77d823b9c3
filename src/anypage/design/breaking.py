"""Choosing where pages end, from the measured heights of a flow's pieces."""

from collections.abc import Sequence
from typing import NamedTuple

_STUB = 0.3  # a last page that is less full than this looks like a mistake
_EVEN_STEPS = 8


class Extent(NamedTuple):
    """One piece of a flow, as measured in a single long column."""

    height: float  # 0 for an item that stands beside the one before it
    gap: float  # above it, unless it opens a column
    reopening: float  # what it needs besides when it opens a page: its table's header, say
    keeps: bool  # it must be on the same page as the piece before it
    forced: bool  # it must open a page


class Frame(NamedTuple):
    """The height and number of columns on the first page, and on later ones."""

    first: float
    later: float
    columns: int = 1


class Breaks(NamedTuple):
    """The index of the piece that opens each page, and how full the last page is."""

    starts: list[int]
    fill: float

    @property
    def has_stub(self) -> bool:
        return len(self.starts) > 1 and self.fill < _STUB


def breaks(extents: Sequence[Extent], frame: Frame, share: float = 1.0) -> Breaks:
    """Fill `share` of each page in turn, ending it only where a piece may open the next."""
    starts, column, used = [0], 0, 0.0
    for start, end in _runs(extents):
        opening = extents[start]
        height = sum(e.height + e.gap for e in extents[start:end]) - opening.gap
        room = share * (frame.first if len(starts) == 1 else frame.later)
        forced = opening.forced
        # On the first page, the head may leave no room even for the first piece.
        crowded = (
            used + opening.gap + height > room
            if used
            else room < height <= frame.later and len(starts) == 1
        )
        if forced or crowded:
            column, used = column + 1, 0.0
            if forced or column == frame.columns or not start:
                starts.append(start)
                column, used = 0, opening.reopening
            used += height
        else:
            used += height + (opening.gap if used else 0)
    last = frame.first if len(starts) == 1 else frame.later
    return Breaks(starts, (column + used / max(last, 1)) / frame.columns)


def evened(extents: Sequence[Extent], frame: Frame, count: int) -> Breaks:
    """Breaks for `count` pages, with as much moved to the last as leaves it no stub."""
    best, low, high = breaks(extents, frame), 0.2, 1.0
    for _ in range(_EVEN_STEPS):
        if len(best.starts) == count and best.fill >= 1.5 * _STUB:
            break
        share = (low + high) / 2
        tried = breaks(extents, frame, share)
        if len(tried.starts) > count or (len(tried.starts) == count and tried.fill > 2 * _STUB):
            low = share
        else:
            high = share
        if len(tried.starts) <= count and (
            high == share or best.has_stub or len(best.starts) < count
        ):
            best = tried
    return best


def _runs(extents: Sequence[Extent]) -> list[tuple[int, int]]:
    starts = [n for n, extent in enumerate(extents) if not n or extent.forced or not extent.keeps]
    return list(zip(starts, [*starts[1:], len(extents)], strict=True)) if starts else []
