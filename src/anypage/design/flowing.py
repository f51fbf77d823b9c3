"""Content that runs over several pages of one design."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from anypage import browser
from anypage.core import limits
from anypage.core.content import plain
from anypage.design.breaking import Breaks, Extent, Frame, breaks
from anypage.design.job import Job
from anypage.design.pieces import Piece, addresses_in, blocks_of, is_rows, pieces_of
from anypage.design.portions import Portion, Sizes
from anypage.design.rendering import Plan, render
from anypage.design.sections import KEPT_ROWS, has_long_lists, is_short, length
from anypage.design.solving import Setting, Trial, alike, script, solve

_GALLEY = 250  # pieces measured at once
_SHORT = 400  # with fewer pieces than this, other scales are tried for a better last page
_COMFORTABLE_PT = 10.2  # the least type where another page costs little
_FEW = 4  # among so few pages, saving or filling one is worth somewhat other type
_PER_SHRINKING, _PER_GROWTH = 4.0, 0.8
# What it costs, in pages, to end one inside a section: in its text, in its rows, or by a picture.
_IN_TEXT, _IN_ROWS, _IN_FEW_ROWS, _AT_PICTURE = 0.05, 0.35, 0.8, 2.0
_INTRODUCTION = 160  # characters; a heading with no more under it stays with what comes next
_EVEN, _PER_UNEVEN = 0.86, 6.0  # the share of its columns that a page should fill
_NARROW = 18  # ems to a column with its margins: about thirty characters
_SPARE = (0.985, 0.93, 0.85)  # the shares of each page to fill, as pages turn out not to fit


class Flowed(NamedTuple):
    """A setting, and the cost in pages of its empty room, partings and unusual type."""

    setting: Setting
    waste: float


def flow(plan: Plan) -> Flowed | None:
    """The content over as many pages as it needs or as were asked for, if it can be set so."""
    job = plan.job
    opening = Portion(job.blocks, 1, 2, flow=())
    pieces = pieces_of(render(plan, opening).flowed)
    scales = _scales(plan, len(pieces))
    (head,) = solve([Trial(plan, opening, plan.least_scale, scales[0])])
    if head is None or not pieces:
        return None
    measured = _measured(plan, opening, head, pieces, scales)
    failed = set()
    for spare in _SPARE:
        options = [
            (scale, extents, Frame(frame.first * spare, frame.later * spare, frame.columns))
            for scale, extents, frame in measured
        ]
        if not (chosen := _chosen(options, job)):
            return None
        scale, found = chosen
        if (scale, found.starts) in failed:
            continue
        failed.add((scale, found.starts))
        limits.enforce(len(found.starts), limits.MAX_PAGES, "pages", "split the document")
        portions = tuple(_portions(opening, pieces, found.starts, plan.design.decorate))
        least = max(plan.least_scale, 0.95 * scale)
        solved = solve([Trial(plan, portion, min(least, scale), scale) for portion in portions])
        if all(solved):
            setting = Setting(plan, portions, alike([*filter(None, solved)]))
            return Flowed(setting, found.waste + _PER_UNEVEN * max(0.0, _EVEN - setting.evenness))
    return None


def _scales(plan: Plan, pieces: int) -> list[float]:
    """The scales to try, the most usual first."""
    if pieces >= _SHORT and not plan.job.pages:
        return [1.0]
    steps = [1, 0.95, 1.05, 0.9, 1.1, 0.85, 1.17]
    if plan.job.pages or plan.job.is_leaflet:
        steps += [1.3, 1.45, 0.75, 0.01]
    elif not plan.job.runs_on:
        steps += [1.3]
    least = plan.least_scale
    if plan.job.is_read_on and not plan.job.pages:
        least = max(least, min(1.0, _COMFORTABLE_PT * plan.job.canvas.dpi / 72 / plan.text_px))
    return list(dict.fromkeys(max(least, step) for step in steps))


def _chosen(
    options: Sequence[tuple[float, list[Extent], Frame]], job: Job
) -> tuple[float, Breaks] | None:
    """The scale and breaks of least cost, for the pages asked for or else for fewer."""
    free = []
    for scale, extents, frame in options:
        if found := breaks(extents, frame, runs_on=job.runs_on):
            free.append((scale, _with_departure(found, scale)))
            if not job.pages and len(found.starts) > 2 * _FEW:
                break  # one page more or less does not show
    if not job.pages:
        return min(
            free, key=lambda way: job.page_cost * len(way[1].starts) + way[1].waste, default=None
        )
    # The free breaks may spend a page on fuller ones.
    enough = {scale for scale, found in free if len(found.starts) <= job.pages + 1}
    enough = enough if job.pages <= _FEW else set(sorted(enough)[-_FEW:])
    exact = [
        (scale, _with_departure(found, scale))
        for scale, extents, frame in options
        if scale in enough and (found := breaks(extents, frame, job.pages, runs_on=False))
    ]
    fewer = (way for way in free if len(way[1].starts) < job.pages)
    return min(exact or fewer, key=lambda way: way[1].waste, default=None)


def _with_departure(found: Breaks, scale: float) -> Breaks:
    """The breaks, charged for type that departs from the usual size."""
    departure = math.log(scale) * (_PER_GROWTH if scale > 1 else -_PER_SHRINKING)
    return found._replace(waste=found.waste + departure)


def _portions(
    opening: Portion, pieces: list[Piece], starts: Sequence[int], reheaded: bool
) -> Iterator[Portion]:
    printed: frozenset[str] = frozenset()
    for number, (start, end) in enumerate(pairwise([*starts, len(pieces)]), 1):
        blocks = blocks_of(pieces[start:end], reheaded=reheaded)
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
    squeezes = [any(galley[n][3] for galley in later) for n in range(len(scales))]
    for n, scale in enumerate(scales):
        if squeezes[n] and not all(squeezes):
            continue
        columns = later[0][n][1]
        across = columns if has_long_lists(plan.job.blocks) else 1
        extents = [
            extent
            for run, galley in zip(runs, later, strict=True)
            for extent in _extents(run, galley[n][2], across)
        ]
        for index, (before, piece) in enumerate(pairwise(pieces), 1):
            keeps = extents[index].keeps or not before.items or _would_strand(before, piece)
            keeps = keeps or (columns > across and _stays_in_column(piece))
            extents[index] = extents[index]._replace(keeps=keeps, parting=_parting(before, piece))
        if not plan.job.is_leaflet:  # only a leaflet has a cover with nothing but its head
            extents[0] = extents[0]._replace(forced=False)
        frame = Frame(first[n][0], max(1, later[0][n][0]), columns)
        is_narrow = plan.job.canvas.width / columns < _NARROW * plan.text_px * scale
        # With no room left under it, the head itself may be too large.
        if scale <= head.scale or (frame.first > 0 and not (is_narrow and columns > 1)):
            found.append((scale, extents, frame))
    return found


def _stays_in_column(piece: Piece) -> bool:
    """Whether css/flow.css keeps it in one column with the piece before it."""
    block = piece.block
    if block.role == "picture":
        return not (block.heading or piece.number)
    is_kept = block.role in ("priced", "schedule", "table") and len(block.items) <= KEPT_ROWS
    return is_kept and bool(piece.number and block.heading)


def _parting(before: Piece, piece: Piece) -> float:
    """The cost of ending a page between two pieces."""
    block = piece.block
    if piece.number and is_rows(block):
        return _IN_FEW_ROWS if len(block.items) <= KEPT_ROWS else _IN_ROWS
    if piece.number:
        return _IN_TEXT
    if block.heading or block.new_page:
        return _IN_TEXT * (block.level > 2)
    if "picture" in (block.role, before.block.role):
        return _AT_PICTURE
    return _IN_TEXT if block.role == "paragraph" else _IN_ROWS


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


def _extents(pieces: list[Piece], blocks: list[Any], across: int) -> Iterator[Extent]:
    """The extent of each piece. A heading takes its room from `across` columns."""
    reached = None
    groups = (list(group) for _, group in groupby(pieces, key=lambda piece: piece.block.id))
    for run, (top, bottom, heading, items) in zip(groups, blocks, strict=True):
        if len(items) != len(run):
            items = [(top, bottom)] * len(run)  # the block is drawn as one thing
        reopening = items[0][0] - top + bottom - items[-1][1]
        reopening -= 0 if is_rows(run[0].block) else heading
        for n, (piece, (start, end)) in enumerate(zip(run, items, strict=True)):
            start, end = top if n == 0 else start, bottom if n == len(run) - 1 else end
            reached = start if reached is None else reached
            beside = n > 0 and start < reached - 1
            height, gap = max(0, end - max(start, reached)), max(0, start - reached)
            height += (across - 1) * (gap + heading) * (n == 0)
            forced = piece.number == 0 and piece.block.new_page
            yield Extent(height, gap, across * reopening if piece.number else 0, beside, forced)
            reached = max(reached, end)
