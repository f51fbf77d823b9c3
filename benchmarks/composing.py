"""`make` and `compose` without a model, beside the same search measured by plain Playwright."""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import anypage
from anypage import browser
from anypage.composer import design
from anypage.core.document import Page
from anypage.core.outline import Block, Item, Outline
from anypage.core.requests import Look
from benchmarks.checking import READ_BOXES
from benchmarks.harness import Corpus, Row, command, peer_html, playwright_page, timed_ms

_PEER = "only measuring the same candidates, warm Playwright"


def run(corpus: Corpus) -> Iterator[Row]:
    briefs = [row["brief"] for row in corpus.index()]
    makes = [partial(anypage.make, brief) for brief in briefs[::2]]
    composes = [partial(anypage.compose, path) for path in corpus.files("elements", "*.json")[::2]]
    for name, jobs in (("make", makes), ("compose", composes)):
        searches = [_candidates(job) for job in jobs]  # this also loads the fonts
        times = [timed_ms(job) for job in jobs]
        count = statistics.median(map(len, searches))
        note = f"{count:.0f} candidates a page; the slowest page took {max(times):,.0f} ms"
        yield Row(f"{name}, warm, median of {len(jobs)}", statistics.median(times), note=note)
        yield Row(f"{name}, warm, the first of them", times[0], _PEER, _peer_ms(searches[0]))

    look = Look("restaurant menu")
    for sections in (1, 10):
        for effort in ("quick", "full"):
            job = partial(design, _menu(sections), {}, look, effort=effort)
            note = f"{len(_candidates(job))} candidates"
            yield Row(
                f"design, {effort}, a menu of {6 * sections} dishes", timed_ms(job), note=note
            )
    yield Row("make, 6 variants", timed_ms(partial(anypage.make, briefs[2], variants=6)))
    with tempfile.TemporaryDirectory() as scratch:
        elements = corpus.files("elements", "*.json")[0]
        for name, source in (("make", briefs[2]), ("compose", elements)):
            ms, peak_mb = command(name, source, "-o", Path(scratch, "page.html"))
            yield Row(f"`anypage {name}`, cold", ms, peak_mb=peak_mb)


def _candidates(job: Callable[[], object]) -> list[Page]:
    """Every page that the search measures for a job."""
    with mock.patch.object(browser, "measure", wraps=browser.measure) as measure:
        job()
    return [page for call in measure.call_args_list for page in call.args[0]]


def _peer_ms(documents: list[Page]) -> float:
    pages = [peer_html(document) for document in documents]
    with playwright_page() as page:

        def measure_all(htmls: list[str]) -> None:
            for html in htmls:
                page.set_content(html)
                page.evaluate(READ_BOXES)

        measure_all(pages[:3])
        return timed_ms(partial(measure_all, pages))


def _menu(sections: int) -> Outline:
    dishes = tuple(
        Item(title=f"Dish number {n}", text="With herbs and lemon", value=f"${n + 9}")
        for n in range(6)
    )
    return Outline(
        "Harbour Table",
        blocks=tuple(Block("priced", f"Course {n}", dishes) for n in range(sections)),
    )
