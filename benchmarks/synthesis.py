"""Data synthesis: rendering, cleaning and writing beside screenshots, and the whole pipeline."""

import tempfile
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

import anypage
from anypage.art import fill_placeholders, open_source
from anypage.browser.vectors import rasterise
from anypage.core import document as documents
from anypage.core.canvas import Canvas
from anypage.dialect import parse
from anypage.synthesis import Metadata, Page
from benchmarks.harness import Corpus, Row, beside, command, distinct, screenshot_peers, timed_ms

_FEW, _MANY = 24, 200


def run(corpus: Corpus) -> Iterator[Row]:
    documents = list(_illustrated(corpus))
    peers = screenshot_peers(documents)
    total_ms = {}
    for count in (_FEW, _MANY):
        with tempfile.TemporaryDirectory() as out:
            source = partial(_page, documents)
            total_ms[count] = timed_ms(partial(anypage.synth, count, out, source=source))
        what = f"render, clean and write {count} model-written pages, a row"
        yield from beside(peers, what, total_ms[count] / count, note="with start-up and the card")
    further_ms = (total_ms[_MANY] - total_ms[_FEW]) / (_MANY - _FEW)
    yield from beside(peers, "render, clean and write, each further row", further_ms)
    for count in (20, 200):
        with tempfile.TemporaryDirectory() as out:
            total_ms[count], peak_mb = command("synth", "--count", count, "-o", out)
        rate = f"{1000 * count / total_ms[count]:.1f} pages a second"
        yield Row(f"`anypage synth --count {count}`", total_ms[count], peak_mb=peak_mb, note=rate)


def _illustrated(corpus: Corpus) -> Iterator[documents.Page]:
    """The corpus's pages with PNG pictures in place, so that neither side has any to draw."""
    for entry in corpus.index():
        html = (corpus.root / f"pages/{entry['id']}.html").read_text("utf-8")
        page = parse(html, Canvas.of(entry["width"], entry["height"]))
        page = fill_placeholders(page, open_source("art"))
        yield replace(page, assets={name: rasterise(art) for name, art in page.assets.items()})


def _page(documents: list[documents.Page], number: int, seed: int) -> Page:
    document = documents[number % len(documents)]
    metadata = Metadata(document.canvas.width, document.canvas.height)
    return Page(distinct(document.html, seed), metadata, document.assets)
