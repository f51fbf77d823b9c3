"""What the model engine adds to a reply that arrives at once, from a scripted loopback server."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import openai

import anypage
from anypage.art import fill_placeholders, open_source
from anypage.browser import open_page
from anypage.core.document import Page
from anypage.quality.height import height
from benchmarks.harness import Corpus, Row, command, peer_html, playwright_page, timed_ms
from tests.support.chat_server import ChatServer

_PEER = "openai client, then a warm Playwright screenshot (no repair)"
_BRIEF = "A poster"


def run(corpus: Corpus) -> Iterator[Row]:
    pages = [open_page(p.read_text("utf-8"))[0] for p in corpus.files("pages", "*.html")]
    strained = [open_page(p.read_text("utf-8"))[0] for p in corpus.files("strained", "*.html")]
    current = [pages[0]]
    with ChatServer(lambda _: current[0].html) as server:

        def make(page: Page, **changes: object) -> anypage.Result:
            current[0] = page
            return anypage.make(_BRIEF, size=page.canvas, model=server.settings(**changes))

        def timed(documents: list[Page], **changes: object) -> tuple[float, str]:
            made: list[anypage.Result] = []
            ms = timed_ms(
                lambda: made.extend(make(d, **changes) for d in documents), len(documents)
            )
            worst = max(height(result.layout) for result in made)
            return (
                ms,
                f"{sum(r.sound for r in made)} of {len(made)} sound; worst Height {worst:.3f}",
            )

        make(pages[0])
        peer_ms = _peer_ms(server, pages)
        ms, note = timed(pages)
        yield Row("make, a sound reply: checked and illustrated", ms, _PEER, peer_ms, note=note)
        ms, note = timed(pages[:5], best_of=10)
        yield Row(
            "make --best-of 10", ms, f"10 x {_PEER}", 10 * _peer_ms(server, pages[:5]), note=note
        )
        ms, note = timed(strained, retries=0)
        yield Row("make, an overflowing reply: fitted too", ms, note=note)
        current[0] = pages[0]
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "page.html"
            ms, peak = command("make", _BRIEF, "--size", pages[0].canvas, *server.flags, "-o", out)
        yield Row("`anypage make --model`, cold", ms, peak_mb=peak)
    art = open_source("art")
    ms = timed_ms(lambda: [fill_placeholders(page, art) for page in pages], len(pages))
    yield Row("fill a page's placeholders with built-in art", ms)


def _peer_ms(server: ChatServer, pages: list[Page]) -> float:
    """The paper's way to learn whether a reply overflows."""
    client = openai.OpenAI(base_url=server.url, api_key="none")
    messages = [{"role": "user", "content": json.dumps({"intention": _BRIEF})}]
    markup = [peer_html(page) for page in pages]
    with playwright_page() as tab:

        def check(page: Page, html: str) -> None:
            client.chat.completions.create(model="scripted", messages=messages)
            tab.set_viewport_size({"width": page.canvas.width, "height": page.canvas.height})
            tab.set_content(html)
            tab.screenshot(full_page=True)

        check(pages[0], markup[0])
        return timed_ms(lambda: list(map(check, pages, markup)), len(pages))
