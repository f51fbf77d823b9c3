"""The order of repairs: mend, move, squeeze, and only then the last resorts."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from anypage.core.document import Page
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.fitting.editable import AXES, Editable, survey
from anypage.fitting.mends import Mend, mended
from anypage.fitting.overflows import Overflows, overflows_of
from anypage.fitting.repairs import edges, fixed_sizes
from anypage.fitting.repairs.advice import advise
from anypage.fitting.repairs.legibility import legibility_mends
from anypage.fitting.repairs.positions import last_resorts, moves
from anypage.fitting.repairs.shrinking import Shrinker
from anypage.fitting.repairs.type_sizes import type_changes
from anypage.fitting.steps import Steps, run
from anypage.quality import inspect

_MENDING_ROUNDS = 7
_MOVING_ROUNDS = 4


class Fitted(Struct, frozen=True):
    """A page after fitting: what changed, the faults left, and what to do about any errors."""

    page: Page
    layout: Layout
    faults: tuple[Fault, ...]
    changes: tuple[str, ...] = ()
    advice: str = ""


def fit(page: Page) -> Fitted:
    """Repair a page until it is sound, changing no word. A sound page comes back as it is."""
    return fit_many([page])[0]


def fit_many(pages: Sequence[Page]) -> list[Fitted]:
    """As `fit` for each page; they share their trips to the browser."""
    return run([_fit(page) for page in pages])


def _fit(document: Page) -> Steps[Fitted]:
    (page,) = yield from survey([document])
    if page.errors:
        return (yield from repair(page, {}))
    return Fitted(document, page.layout, tuple(page.faults), advice=advise(page, page))


def is_overfull(page: Editable, accepted: Overflows) -> bool:
    """Whether content runs into padding further than is `accepted`."""
    overflows = overflows_of(page, page.layout, ())
    return any(amount > accepted.get(overflow, 0.0) for overflow, amount in overflows.items())


def repair(original: Editable, accepted: Overflows) -> Steps[Fitted]:
    """Make a page sound and tidy; overflows up to those `accepted` are part of its design."""
    changes: list[str] = []
    roomy = yield from _mend(original, changes)
    roomy = yield from _move(roomy, moves, changes)
    page, layout = yield from _squeeze(roomy, accepted, changes)
    advice = ""
    if errors(inspect(layout)):
        (best,) = yield from survey([page])
        further = list(changes)
        rescued = yield from _move(best, last_resorts, further)
        if rescued is not best:
            squeezed, _ = yield from _squeeze(rescued, accepted, further)
            (rescued,) = yield from survey([squeezed])
        if _badness(rescued) < _badness(best):
            best, changes = rescued, further
        page, layout, advice = best.page, best.layout, advise(roomy, best)
    changes += type_changes(original.layout, layout)
    return Fitted(page, layout, tuple(inspect(layout)), tuple(dict.fromkeys(changes)), advice)


def _mend(page: Editable, changes: list[str]) -> Steps[Editable]:
    """Apply the mends that need no search, until none is left."""
    for _ in range(_MENDING_ROUNDS):
        for mends in _mends_by_stage(page):
            if mends and (document := mended(page, mends)).html != page.page.html:
                changes += (mend.change for mend in mends if mend.change)
                (page,) = yield from survey([document])
                break
        else:
            break
    return page


def _mends_by_stage(page: Editable) -> Iterator[list[Mend]]:
    """Each stage moves things enough to make the next one's measurements stale."""
    yield list(edges.match_canvas(page))
    yield list(edges.size_by_borders(page))
    overflows = overflows_of(page, page.layout, ())
    wide, tall = ({s.node for s in overflows if s.axis == axis} for axis in AXES)
    yield [
        *legibility_mends(page),
        *fixed_sizes.unwrap(page, wide),
        *fixed_sizes.widen_slivers(page),
    ]
    yield [
        *fixed_sizes.release_heights(page, tall),
        *fixed_sizes.release_rows(page, tall),
        *fixed_sizes.uncrush(page),
        *edges.crop_to_canvas(page),
        *fixed_sizes.keep_apart(page),
        *edges.add_margins(page),
    ]


def _move(
    page: Editable, propose: Callable[[Editable], Iterator[list[Mend]]], changes: list[str]
) -> Steps[Editable]:
    """Take the proposal that measures best, for as long as one removes errors."""
    for _ in range(_MOVING_ROUNDS):
        proposals = [mends for mends in propose(page) if mends] if page.errors else []
        if not proposals:
            break
        outcomes = yield from survey([mended(page, mends) for mends in proposals])
        best, mends = min(zip(outcomes, proposals, strict=True), key=lambda p: _badness(p[0]))
        if _badness(best) >= _badness(page):
            break
        page = best
        changes += (mend.change for mend in mends)
    return page


def _squeeze(page: Editable, accepted: Overflows, changes: list[str]) -> Steps[tuple[Page, Layout]]:
    shrinker = Shrinker(page, accepted)
    yield from shrinker.squeeze()
    changes += shrinker.changes()
    return shrinker.best.page, shrinker.best.layout


def _badness(page: Editable) -> float:
    """Text that is out of sight counts most: a collision can still be squeezed apart."""
    weights = {"text-collision": 0.6, "low-contrast": 0.7}
    return sum(weights.get(f.code, float(f.severity == "error")) for f in page.faults)
