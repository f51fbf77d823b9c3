"""Measuring documents in batches."""

import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any

import msgspec

from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Document
from anypage.core.errors import PageError
from anypage.core.layout import Layout, Node, Picture, Text

_BATCH = 24
Measured = tuple[
    int, int, int, int, float, float, tuple[Node, ...], tuple[Text, ...], tuple[Picture, ...]
]
_DECODER = msgspec.json.Decoder(Measured)


def measure(
    documents: Sequence[Document], *, styles: Iterable[str] = (), line_texts: bool = False
) -> list[Layout]:
    """Lay out each document. A batch costs far less a page than separate calls.

    `styles` names computed CSS properties to put in each `Node.style`, and `line_texts` fills
    `Text.line_texts`. Raises PageError if a page hangs or crashes the browser.
    """
    layouts = []
    for outcome in measure_each(documents, styles=styles, line_texts=line_texts):
        if isinstance(outcome, PageError):
            raise outcome
        layouts.append(outcome)
    return layouts


def measure_each(
    documents: Sequence[Document], *, styles: Iterable[str] = (), line_texts: bool = False
) -> Iterator[Layout | PageError]:
    """As `measure`, yielding in order as results arrive; a page that fails yields its error."""
    options = {"styles": list(styles), "line_texts": line_texts}
    outcomes = run_probe(documents, options, [{}] * len(documents))
    for document, outcome in zip(documents, outcomes, strict=True):
        yield (
            outcome
            if isinstance(outcome, PageError)
            else to_layout(outcome, document.canvas, document)
        )


def to_layout(measured: Measured, canvas: Canvas, document: Document) -> Layout:
    """The Layout for what the probe returned."""
    return Layout(canvas, document.substituted, *measured[2:])


def run_probe(
    documents: Sequence[Document], options: dict[str, Any], extras: Sequence[dict[str, Any]]
) -> Iterator[Measured | PageError]:
    """The probe's output for each document, whose job is extended by its entry in `extras`."""
    pool = shared_pool()
    # A few pages are not worth waking a second worker; many are shared out evenly.
    rounds = math.ceil(len(documents) / (_BATCH * pool.size)) or 1
    size = max(3, math.ceil(len(documents) / (rounds * pool.size)))
    spans = [range(i, min(i + size, len(documents))) for i in range(0, len(documents), size)]

    def submit(span: range) -> Future[str]:
        served: dict[str, Asset] = {}
        jobs = [stage(documents[i], served) | extras[i] for i in span]
        request = msgspec.json.encode({"jobs": jobs, "options": options}).decode()

        async def job(worker: Worker) -> str:
            worker.served = served
            if worker.showing:
                await worker.call("clear")
                worker.showing = False
            return str(await worker.call("measureBatch", request))

        return pool.submit(job, len(span))

    def collect(span: range, future: Future[str]) -> Iterator[Measured | PageError]:
        try:
            lines = future.result().split("\n")
        except PageError as error:
            if len(span) == 1:
                yield error
                return
            for i in span:
                yield from collect(range(i, i + 1), submit(range(i, i + 1)))
        else:
            yield from map(_DECODER.decode, lines)

    ahead = 2 * pool.size
    futures = [submit(span) for span in spans[:ahead]]
    for number, span in enumerate(spans):
        future = futures.pop(0)
        if number + ahead < len(spans):
            futures.append(submit(spans[number + ahead]))
        yield from collect(span, future)
