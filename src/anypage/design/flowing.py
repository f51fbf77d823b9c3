"""Content that runs over several pages of one design."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from anypage import browser
from anypage.core import limits
from anypage.core.content import plain
from anypage.design.breaking import Breaks, Extent, Frame, breaks, evened
from anypage.design.pieces import Piece, addresses_in, blocks_of, pieces_of
from anypage.design.portions import Portion, Sizes
from anypage.design.rendering import Plan, render
from anypage.design.sections import is_short, length
from anypage.design.solving import Setting, Trial, alike, script, solve

_GALLEY = 250  # pieces measured at once
_SHORT = 400  # with fewer pieces than this, other scales are tried for a better last page
_FEW = 4  # among so few pages, saving or filling one is worth somewhat other type
_PER_SHRINKING, _PER_GROWTH, _PER_EMPTY = 4.0, 1.2, 2.0
_INTRODUCTION = 160  # characters; a heading with no more under it stays with what comes next
_SPARE = (0.985, 0.93, 0.85)  # the shares of each page to fill, as pages turn out not to fit


def flow(plan: Plan) -> Setting | None:
    """The content over as many pages as it needs or as were asked for, if it can be set so."""
    job = plan.job
    opening = Portion(job.blocks, 1, 2, flow=())
    pieces = pieces_of(render(plan, opening).flowed)
    scales = _scales(plan, len(pieces))
    (head,) = solve([Trial(plan, opening, plan.least_scale, scales[0])])
    if head is None or not pieces:
        return None
    measured = _measured(plan, opening, head, pieces, scales)
    for spare in _SPARE:
        options = [
            (scale, extents, Frame(frame.first * spare, frame.later * spare, frame.columns))
            for scale, extents, frame in measured
        ]
        if not (chosen := _chosen(options, job.pages)):
            return None
        scale, found = chosen
        limits.enforce(len(found.starts), limits.MAX_PAGES, "pages", "split the document")
        portions = tuple(_portions(opening, pieces, found.starts))
        least = max(plan.least_scale, 0.95 * scale)
        solved = solve([Trial(plan, portion, min(least, scale), scale) for portion in portions])
        if all(solved):
            return Setting(plan, portions, alike([*filter(None, solved)]))
    return None


def _scales(plan: Plan, pieces: int) -> list[float]:
    """The scales to try, the most usual first."""
    if pieces >= _SHORT and not plan.job.pages:
        return [1.0]
    steps = [1, 0.95, 1.05, 0.9, 1.1, 0.85, 1.17]
    if plan.job.pages or plan.job.is_leaflet:
        steps += [1.3, 1.45, 0.75, 0.01]
    return list(dict.fromkeys(max(plan.least_scale, step) for step in steps))


def _chosen(
    options: Sequence[tuple[float, list[Extent], Frame]], count: int
) -> tuple[float, Breaks] | None:
    """The first scale that gives `count` pages, or any number, without a stub."""
    tried = [(scale, extents, frame, breaks(extents, frame)) for scale, extents, frame in options]
    if count or len(tried[0][3].starts) <= _FEW:
        tried.sort(key=lambda option: _cost(option[0], option[3], count))
    for scale, _, _, found in tried:
        if not found.has_stub and count in (0, len(found.starts)):
            return scale, found
    enough = [option for option in tried if not count or len(option[3].starts) <= count]
    if not enough:
        return None
    scale, extents, frame, found = max(enough, key=lambda o: o[0]) if count else enough[0]
    return scale, evened(extents, frame, count or len(found.starts))


def _cost(scale: float, found: Breaks, count: int) -> float:
    """What a setting costs, in pages: its type's departure from the usual, and an empty end."""
    departure = math.log(scale) * (_PER_GROWTH if scale > 1 else -_PER_SHRINKING)
    return (0 if count else len(found.starts)) + departure + _PER_EMPTY * (1 - found.fill) ** 2


def _portions(opening: Portion, pieces: list[Piece], starts: list[int]) -> Iterator[Portion]:
    printed: frozenset[str] = frozenset()
    for number, (start, end) in enumerate(pairwise([*starts, len(pieces)]), 1):
        blocks = blocks_of(pieces[start:end])
        yield Portion(opening.blocks if number == 1 else (), number, len(starts), blocks, printed)
        printed = frozenset(addresses_in(blocks[-1:]))


def _measured(
    plan: Plan, opening: Portion, head: Sizes, pieces: list[Piece], scales: list[float]
) -> list[tuple[float, list[Extent], Frame]]:
    """Each scale with the extents of the pieces and the room on the pages."""
    runs = [pieces[n : n + _GALLEY] for n in range(0, len(pieces), _GALLEY)]
    galleys = [Portion((), 2, 2, blocks_of(run, joined=False)) for run in runs]
    pages = [render(plan, portion, head).page for portion in (opening, *galleys)]
    first, *later = browser.run_script(script("galley"), [(p, {"scales": scales}) for p in pages])
    found = []
    for n, scale in enumerate(scales):
        extents = [
            e for run, galley in zip(runs, later, strict=True) for e in _extents(run, galley[n][2])
        ]
        for index, (before, piece) in enumerate(pairwise(pieces), 1):
            if not before.items or _would_strand(before, piece):
                extents[index] = extents[index]._replace(keeps=True)
        if not plan.job.is_leaflet:  # only a leaflet has a cover with nothing but its head
            extents[0] = extents[0]._replace(forced=False)
        found.append((scale, extents, Frame(first[n][0], later[0][n][0], later[0][n][1])))
    return found


def _would_strand(before: Piece, piece: Piece) -> bool:
    """Whether a break here would leave one line alone, or part what belongs together."""
    if piece.block is not before.block:
        is_line = (
            before.block.role in ("paragraph", "note") and length(before.block) <= _INTRODUCTION
        )
        introduces = is_line and bool(before.block.heading) and not piece.block.heading
        introduces = introduces or plain(before.items[-1].text).endswith(":")
        return introduces or (piece.block.role == "signatures" and not piece.block.heading)
    lines = piece.block.role in (
        "list",
        "checklist",
        "table",
        "week",
        "priced",
        "schedule",
        "facts",
        "contacts",
    )
    return is_short(piece.block) or (lines and (piece.number == 1 or piece.last))


def _extents(pieces: list[Piece], blocks: list[Any]) -> Iterator[Extent]:
    reached = None
    groups = (list(group) for _, group in groupby(pieces, key=lambda piece: piece.block.id))
    for run, (top, bottom, heading, items) in zip(groups, blocks, strict=True):
        if len(items) != len(run):
            items = [(top, bottom)] * len(run)  # the block is drawn as one thing
        reopening = items[0][0] - top - heading + bottom - items[-1][1]
        for n, (piece, (start, end)) in enumerate(zip(run, items, strict=True)):
            start, end = top if n == 0 else start, bottom if n == len(run) - 1 else end
            reached = start if reached is None else reached
            beside = n > 0 and start < reached - 1
            height, gap = max(0, end - max(start, reached)), max(0, start - reached)
            forced = piece.number == 0 and piece.block.new_page
            yield Extent(height, gap, reopening if piece.number else 0, beside, forced)
            reached = max(reached, end)
