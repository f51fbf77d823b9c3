"""The order of repairs, and the loop that measures for many pages at once."""

from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from anypage.browser import measure
from anypage.core.document import Document
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.fitting.mending import Mend, mends_for
from anypage.fitting.page import Measure, Page, Steps, survey
from anypage.fitting.squeezing import Squeezer
from anypage.fitting.strains import Strain
from anypage.fitting.typesetting import type_changes
from anypage.quality import inspect

T = TypeVar("T")
_MENDING_ROUNDS = 5


class Fitted(Struct, frozen=True):
    """A page after fitting: what changed, the faults left, and what to do about any errors."""

    document: Document
    layout: Layout
    faults: tuple[Fault, ...]
    changes: tuple[str, ...] = ()
    advice: str = ""


def fit(document: Document) -> Fitted:
    """Repair a page until it is sound, changing no word. A sound page comes back as it is."""
    return fit_many([document])[0]


def fit_many(documents: Sequence[Document]) -> list[Fitted]:
    """As `fit` for each page; they share their trips to the browser."""
    return run([_fit(document) for document in documents])


def run(jobs: Sequence[Steps[T]]) -> list[T]:
    """Drive jobs to their results, measuring what they ask for in common batches."""
    results: dict[int, T] = {}
    waiting: dict[int, Measure] = {}

    def advance(number: int, layouts: list[Layout] | None) -> None:
        try:
            job = jobs[number]
            waiting[number] = next(job) if layouts is None else job.send(layouts)
        except StopIteration as stop:
            results[number] = stop.value

    for number in range(len(jobs)):
        advance(number, None)
    while waiting:
        styles = next(iter(waiting.values())).styles
        batch = {n: waiting.pop(n).documents for n in list(waiting) if waiting[n].styles == styles}
        layouts = iter(
            measure([d for documents in batch.values() for d in documents], styles=styles)
        )
        for number, documents in batch.items():
            advance(number, [next(layouts) for _ in documents])
    return [results[number] for number in range(len(jobs))]


def _fit(document: Document) -> Steps[Fitted]:
    (page,) = yield from survey([document])
    if not page.errors:
        return Fitted(document, page.layout, tuple(page.faults))
    return (yield from repair(page))


def repair(original: Page, accepted: Collection[Strain] = ()) -> Steps[Fitted]:
    """Mend and squeeze a page until it has no strain but those `accepted`."""
    page, changes = original, list[str]()
    for _ in range(_MENDING_ROUNDS):
        mends = mends_for(page)
        document = _mended(page, mends)
        if not mends or document.html == page.document.html:
            break
        changes += (mend.change for mend in mends)
        (page,) = yield from survey([document])
    squeezer = Squeezer(page, accepted)
    yield from squeezer.squeeze()
    best = squeezer.best
    changes += [*squeezer.changes(), *type_changes(original.layout, best.layout)]
    faults = inspect(best.layout)
    advice = "Cut some text or choose a larger size." if errors(faults) else ""
    return Fitted(best.document, best.layout, tuple(faults), tuple(dict.fromkeys(changes)), advice)


def _mended(page: Page, mends: Iterable[Mend]) -> Document:
    return page.source.edited(edit for mend in mends for edit in mend.edits)
