"""Measuring documents in batches."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import islice, tee
from operator import length_hint
from typing import Any

import msgspec

from anypage.browser.pixels import with_pixels
from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.core.document import Asset, Page
from anypage.core.errors import PageError
from anypage.core.layout import Layout, Missing, Node, Picture, Text

_BATCH = 24
_Page = tuple[Page, dict[str, Any]]
Measured = tuple[
    int,  # the canvas's width and height; the rest are the fields of a Layout
    int,
    int,
    int,
    float,
    float,
    tuple[Node, ...],
    tuple[Text, ...],
    tuple[Picture, ...],
    tuple[Text, ...],
    tuple[Missing, ...],
]
_DECODER = msgspec.json.Decoder(Measured | None)


def measure(
    pages: Sequence[Page],
    *,
    styles: Iterable[str] = (),
    line_texts: bool = False,
    pixels: bool = True,
) -> list[Layout]:
    """Lay out each page. A batch costs far less a page than separate calls.

    `styles` names computed CSS properties to put in each `Node.style`, and `line_texts` fills
    `Text.line_texts`. Without `pixels`, no screenshot settles what boxes leave in doubt, such as
    text under a mask. Raises PageError if a page hangs or crashes the browser.
    """
    layouts = []
    for outcome in measure_each(pages, styles=styles, line_texts=line_texts, pixels=pixels):
        if isinstance(outcome, PageError):
            raise outcome
        layouts.append(outcome)
    return layouts


def measure_each(
    pages: Iterable[Page],
    *,
    most: int = 0,
    styles: Iterable[str] = (),
    line_texts: bool = False,
    pixels: bool = True,
) -> Iterator[Layout | PageError]:
    """As `measure`, yielding in order as results arrive; a page that fails yields its error.

    `most` bounds the length of a lazy iterable, so that it can be shared out among the workers.
    """
    most = most or length_hint(pages)
    pages, ahead = tee(pages)
    options = {"styles": list(styles), "line_texts": line_texts}
    outcomes = run_probe(((page, {}) for page in ahead), most, options)
    for page, outcome in zip(pages, outcomes, strict=True):
        assert outcome is not None
        yield outcome if isinstance(outcome, PageError) else to_layout(outcome, page, pixels)


def to_layout(measured: Measured, page: Page, pixels: bool = True) -> Layout | PageError:
    """The Layout for what the probe returned, or the error of a page that cannot be shot."""
    layout = Layout(page.canvas, page.substituted, *measured[2:])
    try:
        return with_pixels(page, layout) if pixels else layout
    except PageError as error:
        return error


def run_probe(
    pages: Iterable[_Page], most: int, options: dict[str, Any]
) -> Iterator[Measured | PageError | None]:
    """The probe's output for each of at `most` pages: a Page, and additions to its job.

    Pages are taken only a little ahead, so making them overlaps with measuring them. A page that
    is being opened gives None if it has to be searched for.
    """
    pool = shared_pool()
    # A few pages are not worth waking a second worker; many are shared out evenly.
    rounds = math.ceil(most / (_BATCH * pool.size)) or 1
    size = max(3, math.ceil(most / (rounds * pool.size)))

    def submit(batch: list[_Page]) -> Future[str]:
        served: dict[str, Asset] = {}
        jobs = [stage(page, served) | extra for page, extra in batch]
        request = msgspec.json.encode({"jobs": jobs, "options": options}).decode()

        return pool.submit(lambda w: w.call_on_frame("measureBatch", request, served), len(batch))

    def collect(batch: list[_Page], future: Future[str]) -> Iterator[Measured | PageError | None]:
        try:
            lines = future.result().split("\n")
        except PageError as error:
            if len(batch) == 1:
                yield error
                return
            for page in batch:
                yield from collect([page], submit([page]))
        else:
            yield from map(_DECODER.decode, lines)

    remaining = iter(pages)
    pending: deque[tuple[list[_Page], Future[str]]] = deque()
    while batch := list(islice(remaining, size)):
        pending.append((batch, submit(batch)))
        if len(pending) > 2 * pool.size:
            yield from collect(*pending.popleft())
    while pending:
        yield from collect(*pending.popleft())
