"""PowerPoint export, beside dom-to-pptx in a warm Playwright page.

The peer runs if `DOM_TO_PPTX` is the path of its dist/dom-to-pptx.bundle.js (`npm pack
dom-to-pptx`).
"""

import base64
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anypage
from anypage.art import fill_placeholders, open_source
from anypage.core.document import Document, Page
from anypage.exporters.pptx import to_pptx
from benchmarks.harness import (
    Corpus,
    Row,
    command,
    peak_memory,
    peer_html,
    playwright_page,
    timed_ms,
)

PEER = "dom-to-pptx"


@contextmanager
def peer_exporter(bundle: Path) -> Iterator[Callable[[list[Page]], bytes]]:
    """A function from copies of one page to the peer's deck. Its fonts are left unembedded."""
    script = Path(__file__).with_name("slides_peer.js").read_text("utf-8")
    with playwright_page() as page:
        page.set_content("<!DOCTYPE html>")
        page.add_script_tag(path=bundle)

        def export(copies: list[Page]) -> bytes:
            canvas = copies[0].canvas
            page.set_viewport_size({"width": canvas.width, "height": canvas.height})
            inches = [side / 72 for side in canvas.size_pt]
            arguments = [peer_html(copies[0]), len(copies), *inches]
            return base64.b64decode(page.evaluate(script, arguments))

        yield export


def run(corpus: Corpus) -> Iterator[Row]:
    paths = corpus.files("pages", "*.html")
    photos = open_source(str(corpus.root / "photos"))
    pages = [fill_placeholders(anypage.check(path).page, photos) for path in paths]
    decks, theirs = [[page] for page in pages], None
    if bundle := os.environ.get("DOM_TO_PPTX"):
        with peer_exporter(Path(bundle)) as export:
            export(pages[:1])
            theirs = _per_slide(export, decks)
    _deck(pages)
    with peak_memory() as peak:
        ms = _per_slide(_deck, decks)
    yield Row("a page with photos to PPTX", ms, PEER if theirs else "", theirs, peak[0])
    with tempfile.TemporaryDirectory() as scratch:
        ms, peak_mb = command("export", paths[0], "-o", Path(scratch, "page.pptx"))
        yield Row("`anypage export -o page.pptx`, cold", ms, peak_mb=peak_mb)


def _deck(pages: list[Page]) -> object:
    return to_pptx(Document(tuple(pages)))


def _per_slide(export: Callable[[list[Page]], object], decks: list[list[Page]]) -> float:
    return timed_ms(lambda: [export(deck) for deck in decks], sum(map(len, decks)))
