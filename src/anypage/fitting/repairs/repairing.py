"""The order of repairs: mend, move, shrink, and only then the last resorts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from anypage.core.document import Page
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.fitting.editable import Editable, survey
from anypage.fitting.geometry import AXES
from anypage.fitting.mends import Mend, mended
from anypage.fitting.overflows import Overflows, designed_overflows, unaccepted
from anypage.fitting.repairs import edges, fixed_sizes, strays
from anypage.fitting.repairs.advice import advise
from anypage.fitting.repairs.legibility import legibility_mends
from anypage.fitting.repairs.positions import last_resorts, moves
from anypage.fitting.repairs.shrinking import Shrinker
from anypage.fitting.repairs.type_sizes import type_changes
from anypage.fitting.steps import Steps, run

# Each round changes the page and measures it again. Most pages need two or three.
_MENDING_ROUNDS = 8
_MOVING_ROUNDS = 4
# Text that is out of sight counts 1. A collision counts less, since shrinking can still part it.
_BADNESS = {"text-collision": 0.6, "low-contrast": 0.7}


class Fitted(Struct, frozen=True):
    """A page after fitting: what changed, the faults left, and what to do about any errors."""

    page: Page
    layout: Layout
    faults: tuple[Fault, ...]
    changes: tuple[str, ...] = ()
    advice: str = ""


class _Attempt(NamedTuple):
    page: Editable
    changes: tuple[str, ...] = ()


def fit(page: Page) -> Fitted:
    """Repair a page until it is sound, changing no word. A sound page comes back as it is."""
    return fit_many([page])[0]


def fit_many(pages: Sequence[Page]) -> list[Fitted]:
    """As `fit` for each page; they share their trips to the browser."""
    return run([_fit(page) for page in pages])


def _fit(given: Page) -> Steps[Fitted]:
    (page,) = yield from survey([given])
    if page.errors:
        return (yield from repair(page, designed_overflows(page)))
    return Fitted(given, page.layout, tuple(page.faults), advice=advise(page, page))


def repair(original: Editable, accepted: Overflows) -> Steps[Fitted]:
    """Make a page sound and tidy; overflows up to those `accepted` are part of its design.

    If that fails, the least faulty attempt is returned, which may be the page as it came.
    """
    roomy = yield from _mend(original, accepted)
    roomy = yield from _move(roomy, moves)
    best = last = yield from _shrink(roomy, accepted)
    if last.page.errors:
        rescued = yield from _move(last, last_resorts)
        last = last if rescued is last else (yield from _shrink(rescued, accepted))
        best = min((_Attempt(original), roomy, best, rescued, last), key=_badness)
    page = best.page
    changes = dict.fromkeys([*best.changes, *type_changes(original.layout, page.layout)])
    advice = advise(roomy.page, last.page if page.errors and last.page.errors else page)
    return Fitted(page.page, page.layout, tuple(page.faults), tuple(filter(None, changes)), advice)


def _mend(original: Editable, accepted: Overflows) -> Steps[_Attempt]:
    """Apply the mends that need no search, until none is left or the faults are gone."""
    page, changes = original, []
    for _ in range(_MENDING_ROUNDS):
        if original.errors and not page.errors and not unaccepted(page, accepted):
            break
        for mends in _mends_by_stage(page, accepted):
            if mends and (changed := mended(page, mends)).html != page.page.html:
                changes += [mend.change for mend in mends]
                (page,) = yield from survey([changed])
                break
        else:
            break
    return _Attempt(page, tuple(changes))


def _mends_by_stage(page: Editable, accepted: Overflows) -> Iterator[list[Mend]]:
    """Each stage moves things enough to make the next one's measurements stale."""
    yield list(edges.match_canvas(page))
    yield legibility_mends(page)
    overflows = unaccepted(page, accepted)
    yield list(edges.size_by_borders(page)) if overflows else []
    wide, tall = ({found.node for found in overflows if found.axis == axis} for axis in AXES)
    yield [*fixed_sizes.unwrap(page, wide), *(fixed_sizes.widen_slivers(page) if tall else ())]
    mends = [*fixed_sizes.release_heights(page, tall), *fixed_sizes.release_rows(page, tall)]
    mends += fixed_sizes.uncrush(page)
    # The page as a whole is tidied unless all its faults lie in boxes of their own.
    if not page.errors or any(not o.scope for o in unaccepted(page, accepted, page.errors)):
        mends += [*edges.crop_to_canvas(page), *fixed_sizes.keep_apart(page)]
        mends += edges.add_margins(page)
    yield mends


def _move(best: _Attempt, propose: Callable[[Editable], Iterator[list[Mend]]]) -> Steps[_Attempt]:
    """Take the proposal that measures best, for as long as one removes errors."""
    for _ in range(_MOVING_ROUNDS):
        proposals = [mends for mends in propose(best.page) if mends] if best.page.errors else []
        pages = yield from survey([mended(best.page, mends) for mends in proposals])
        changes = ((*best.changes, *(mend.change for mend in mends)) for mends in proposals)
        if (chosen := min([best, *map(_Attempt, pages, changes)], key=_badness)) is best:
            break
        best = chosen
    return best


def _shrink(start: _Attempt, accepted: Overflows) -> Steps[_Attempt]:
    """Shrink what is crowded. If that costs other texts their size, try the culprits alone."""
    page, shrinker = start.page, Shrinker(start.page, accepted)
    shrunk = yield from shrinker.shrink()
    for edits in strays.smaller_culprits(page, accepted, shrunk):
        (local,) = yield from survey([page.source.edited(edits)])
        if not local.errors and unaccepted(local, accepted).keys() <= shrinker.given_up:
            return _Attempt(local, start.changes)
    return _Attempt(shrunk, (*start.changes, *shrinker.changes()))


def _badness(attempt: _Attempt) -> float:
    return sum(_BADNESS.get(f.code, len(errors([f]))) for f in attempt.page.faults)
