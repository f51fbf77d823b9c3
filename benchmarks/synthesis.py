"""Data synthesis: rendering, cleaning and writing beside Playwright, and the whole pipeline."""

import random
import re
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
from benchmarks.harness import Corpus, Row, command, peer_html, playwright_page, timed_ms

_FEW, _MANY = 24, 200
_PEER = "warm Playwright, screenshots only"


def run(corpus: Corpus) -> Iterator[Row]:
    documents = list(_illustrated(corpus))
    peer_ms = _peer_ms(documents)
    total_ms = {}
    for count in (_FEW, _MANY):
        with tempfile.TemporaryDirectory() as out:
            source = partial(_page, documents)
            total_ms[count] = timed_ms(partial(anypage.synth, count, out, source=source))
        what = f"render, clean and write {count} model-written pages, a row"
        yield Row(what, total_ms[count] / count, _PEER, peer_ms, note="with start-up and the card")
    further_ms = (total_ms[_MANY] - total_ms[_FEW]) / (_MANY - _FEW)
    yield Row("render, clean and write, each further row", further_ms, _PEER, peer_ms)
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
    """A page with the letters of its words shuffled: as costly, and no duplicate."""
    document, shuffle = documents[number % len(documents)], random.Random(seed).sample

    def scrambled(text: re.Match[str]) -> str:
        return re.sub(r"(?<![&\w])\w+", lambda w: "".join(shuffle(w[0], len(w[0]))), text[0])

    html = re.sub(r"(?<=>)[^<]+(?=</p>)", scrambled, document.html)
    return Page(html, Metadata(document.canvas.width, document.canvas.height), document.assets)


def _peer_ms(documents: list[documents.Page]) -> float:
    pages = [(document.canvas, peer_html(document)) for document in documents]
    with playwright_page() as page:

        def shoot(chosen: list[tuple[Canvas, str]]) -> None:
            for canvas, html in chosen:
                page.set_viewport_size({"width": canvas.width, "height": canvas.height})
                page.set_content(html)
                page.screenshot(full_page=True)

        shoot(pages[:2])
        return timed_ms(partial(shoot, pages), per=len(pages))
