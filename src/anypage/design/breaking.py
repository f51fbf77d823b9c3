"""Choosing where pages end, from the measured heights of a flow's pieces.

As in Knuth and Plass's line breaking, all the breaks are chosen together, for the least cost.
Costs are in pages, and the weights are our own.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_UNNOTICED, _PER_EMPTY = 0.07, 9.0  # a quarter of a page left empty costs 0.3, and half 1.7
_STUB, _PER_STUB = 0.45, 8.0  # running text may end anywhere, but not in a few lines
_BARE = 2.0  # room under the head of a first page shows more than at the end


class Extent(NamedTuple):
    """One piece of a flow, as measured in a single long column."""

    height: float  # 0 for an item that stands beside the one before it
    gap: float  # above it, unless it opens a column
    reopening: float  # what it needs besides when it opens a page: its table's header, say
    keeps: bool  # it must be on the same page as the piece before it
    forced: bool  # it must open a page
    parting: float = 0.0  # the cost of opening a page with it


class Frame(NamedTuple):
    """The height and number of columns on the first page, and on later ones."""

    first: float
    later: float
    columns: int = 1


class Breaks(NamedTuple):
    """The index of the piece that opens each page, and the cost of its gaps and partings."""

    starts: tuple[int, ...]
    waste: float


class _Run(NamedTuple):
    """Pieces that stay on one page."""

    start: int
    opening: Extent
    height: float


def breaks(
    extents: Sequence[Extent], frame: Frame, count: int = 0, *, runs_on: bool = True
) -> Breaks | None:
    """The best breaks for `count` pages, or for any number, if there are such breaks.

    Unless the text `runs_on`, its last page should be as full as the others.
    """
    runs = _runs(extents)
    # For each run that may open a page: the best ways to reach it, by the pages before it.
    best: list[dict[int, Breaks]] = [{} for _ in range(len(runs) + 1)]
    bare = _BARE * _emptiness(frame.first / frame.later, ends=False) * (not runs[0].opening.forced)
    best[0][bool(count)] = Breaks((0,), bare)  # the first page holds nothing but its head
    if not runs[0].opening.forced and runs[0].height <= frame.first:
        for end, used in _pages_from(runs, 0, frame.first, frame.columns):
            empty = (frame.first - used) / frame.later
            waste = _emptiness(empty, ends=runs_on and end == len(runs))
            best[end][bool(count)] = Breaks((0,), waste)
    for n, run in enumerate(runs):
        for end, used in _pages_from(runs, n, frame.later, frame.columns) if best[n] else ():
            empty = max(0.0, 1 - used / frame.later)
            waste = run.opening.parting + _emptiness(empty, ends=runs_on and end == len(runs))
            for before, way in best[n].items():
                found = Breaks((*way.starts, run.start), way.waste + waste)
                pages = before + 1 if count else 0
                rival = best[end].get(pages)
                if pages <= count and (not rival or _cost(found) < _cost(rival)):
                    best[end][pages] = found
    return best[-1].get(count)


def _cost(found: Breaks) -> float:
    return len(found.starts) + found.waste


def _emptiness(empty: float, *, ends: bool) -> float:
    if ends:
        return empty**2 + _PER_STUB * max(0.0, _STUB - 1 + empty) ** 2
    return _PER_EMPTY * max(0.0, empty - _UNNOTICED) ** 2


def _pages_from(
    runs: Sequence[_Run], start: int, room: float, columns: int
) -> Iterator[tuple[int, float]]:
    """Each run before which a page that opens at `start` may end, with its columns' mean depth."""
    column = 0
    used = total = runs[start].opening.reopening + runs[start].height
    for n in range(start + 1, len(runs)):
        yield n, total / columns
        run = runs[n]
        used += run.opening.gap + run.height
        total += run.opening.gap + run.height
        if used > room:
            column, used = column + 1, run.height
        if run.opening.forced or column == columns:
            return
    yield len(runs), total / columns


def _runs(extents: Sequence[Extent]) -> list[_Run]:
    starts = [n for n, extent in enumerate(extents) if not n or extent.forced or not extent.keeps]
    return [
        _Run(a, extents[a], sum(e.height + e.gap for e in extents[a:b]) - extents[a].gap)
        for a, b in zip(starts, [*starts[1:], len(extents)], strict=True)
    ]
