"""Reflowing a page to another canvas: the best of several arrangements and scales."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.fitting.css.source import Edit, Source
from anypage.fitting.css.values import with_lengths_scaled
from anypage.fitting.editable import Editable, survey
from anypage.fitting.geometry import X, Y
from anypage.fitting.mends import edits_of
from anypage.fitting.overflows import Overflows, allowance, renumbered, unaccepted
from anypage.fitting.reflow.columns import ColumnCutter
from anypage.fitting.reflow.relative_sizes import with_relative_sizes
from anypage.fitting.reflow.scoring import is_restyled, lines_broken, loss
from anypage.fitting.reflow.stacking import Arrangement, stackings
from anypage.fitting.repairs.lengths import Lengths
from anypage.fitting.repairs.repairing import Fitted, fit, repair
from anypage.fitting.steps import Steps, run

# Shapes closer than this (a ratio of aspect ratios) keep their arrangement.
_SIMILAR = 1.3
_HALVINGS = 4
_FINALISTS = 3
# The loss that a rearrangement must save: a familiar page is worth something.
_CHANGE_COST = 0.04
# Pressure for the compact form of a page: less space and smaller pictures, but the same type.
_COMPACT = 0.45
# How much taller spaces and pictures become, at most, to fill a taller canvas.
_MOST_SPACE, _MOST_SIZE = 2.2, 2.0


class _Candidate(NamedTuple):
    loss: float
    page: Editable
    accepted: Overflows
    changes: tuple[str, ...]


def resize(page: Page, canvas: Canvas) -> Fitted:
    """The page laid out on `canvas`, with every word and picture, and sound if it can be."""
    if (canvas.width, canvas.height) == (page.canvas.width, page.canvas.height):
        return fit(replace(page, canvas=canvas))
    (given,) = _survey(page)
    (mended,) = _survey(fit(page).page) if given.errors else (given,)
    original = given if mended.errors else mended
    (loose,) = _survey(with_relative_sizes(original))
    jobs = [
        _at_best_scale(original, form, arrangement, canvas)
        for form in _forms(loose)
        for arrangement in _arrangements(form, canvas)
    ]
    candidates = sorted(filter(None, run(jobs)), key=lambda candidate: candidate.loss)
    finished = run([_finish(original, candidate) for candidate in candidates[:_FINALISTS]])
    return min(finished, key=lambda pair: pair[0])[1]


def _survey(*pages: Page) -> list[Editable]:
    return run([survey(list(pages))])[0]


def _forms(page: Editable) -> list[Editable]:
    pressure = [_COMPACT] * len(page.nodes)
    compact = page.source.edited(Lengths(page).edits(([0.0] * len(page.nodes), pressure)))
    return [page, *_survey(compact)]


def _arrangements(page: Editable, canvas: Canvas) -> Iterator[Arrangement]:
    yield Arrangement()
    widening = canvas.width / canvas.height * page.size[Y] / page.size[X]
    if widening < 1 / _SIMILAR:
        yield from stackings(page)
    elif widening > _SIMILAR:
        cutter, seen = ColumnCutter(page), []
        height = page.size[Y] / math.sqrt(widening)
        for share, spanning in product((0.85, 1.0, 1.2, 1.45), (False, True)):
            arrangement = cutter.to_height(share * height, spanning=spanning)
            if (runs := [run for run, _ in arrangement.columns]) not in seen:
                seen.append(runs)
                yield arrangement


def _at_best_scale(
    original: Editable, page: Editable, arrangement: Arrangement, canvas: Canvas
) -> Steps[_Candidate | None]:
    """The arrangement at about the largest scale at which nothing is overfull."""
    arranged, numbers = arrangement.apply(page)
    source = Source(arranged)
    ratios = canvas.width / page.size[X], canvas.height / page.size[Y]
    by_area = math.sqrt(math.prod(ratios))
    low, high = min(min(ratios), by_area / 1.8), by_area
    if page.is_pinned:
        low, high = 0.9 * min(ratios), min(ratios)
    tried: list[_Candidate] = []
    for step in range(_HALVINGS + 1):
        scale = round(math.sqrt(low * high) if step else high, 3)
        (scaled,) = yield from survey([_scaled(source, scale, canvas)])
        if arrangement.columns and is_restyled(page, scaled):
            return None
        accepted = renumbered(allowance(original, scale), numbers)
        changes = (f"scaled to {scale:.0%}", *filter(None, [arrangement.change]))
        cost = loss(original, scaled) + _CHANGE_COST * bool(arrangement.change)
        cramped = any(fault.code != "text-too-small" for fault in scaled.errors)
        fits = not cramped and not unaccepted(scaled, accepted)
        tried.append(_Candidate(cost + 0.5 * (not fits), scaled, accepted, changes))
        # Smaller type may still read better, where large type breaks lines badly.
        roomy = fits and lines_broken(original, scaled) < 0.06
        if roomy and not step:
            break
        low, high = (scale, high) if roomy else (low, scale)
    return min(tried, key=lambda candidate: candidate.loss)


def _scaled(source: Source, scale: float, canvas: Canvas) -> Page:
    sized = edits_of(0, width=f"{canvas.width}px", height=f"{canvas.height}px")
    return replace(source.edited(sized, lambda v: with_lengths_scaled(v, scale)), canvas=canvas)


def _finish(original: Editable, candidate: _Candidate) -> Steps[tuple[float, Fitted]]:
    page = yield from _spread(original, candidate.page, candidate.accepted)
    fitted = yield from repair(page, candidate.accepted)
    (page,) = yield from survey([fitted.page])
    cost = loss(original, page) + _CHANGE_COST * (len(candidate.changes) > 1)
    return cost, replace(fitted, changes=candidate.changes + fitted.changes)


def _spread(original: Editable, page: Editable, accepted: Overflows) -> Steps[Editable]:
    """Let spaces and pictures take up the height that the new canvas has to spare."""
    wanted = min(0.97, original.content_need(0, Y) / original.size[Y]) * page.size[Y]
    if page.content_need(0, Y) > 0.95 * wanted or page.errors or page.is_pinned:
        return page
    lengths, best = Lengths(page), page
    low, high = 0.0, 1.0
    for step in range(_HALVINGS + 1):
        level = (low + high) / 2 if step else high
        edits = lengths.stretched(1 + level * (_MOST_SPACE - 1), 1 + level * (_MOST_SIZE - 1))
        (taller,) = yield from survey([page.source.edited(edits)])
        if taller.errors or unaccepted(taller, accepted) or taller.content_need(0, Y) > wanted:
            high = level
        else:
            low, best = level, taller
        if low == 1:
            break
    if edits := list(_distributed(best)):
        (best,) = yield from survey([best.source.edited(edits)])
    return best


def _distributed(page: Editable) -> Iterator[Edit]:
    """Columns that end well short of their foot share out the room that is left."""
    for node in sorted(page.worded):
        box, children = page.nodes[node].box, page.flow[node]
        if not children or node in page.paragraphs or box.h < 0.5 * page.size[Y]:
            continue
        top, bottom = page.insets(node, Y)
        above = min(page.nodes[n].box.y - page.margins(n, Y)[0] for n in children) - box.y - top
        reach = max(page.nodes[n].box.bottom + page.margins(n, Y)[1] for n in children)
        if box.bottom - bottom - reach > max(above + 1, 0.15 * box.h):
            if page.direction(node) == Y:
                many = len(children) > 2
                yield from edits_of(node, justify_content="space-between" if many else "center")
            elif page.style(node, "display") in ("block", "flow-root"):
                yield from edits_of(node, align_content="center")
