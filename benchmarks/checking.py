"""Measuring, checking, PNG and PDF in batches, beside a warm Playwright page."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import anypage
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.dialect import parse
from anypage.exporters.files import render_document
from benchmarks.harness import (
    Corpus,
    Row,
    command,
    peak_memory,
    peer_html,
    playwright_page,
    timed_ms,
)

READ_BOXES = (Path(__file__).parent / "read_boxes.js").read_text("utf-8")


def run(corpus: Corpus) -> Iterator[Row]:
    files = corpus.files("pages", "*.html")
    sources = [file.read_text("utf-8") for file in files]
    pages = anypage.check(*sources).pages
    documents, layouts = [p.page for p in pages], [p.layout for p in pages]
    peer = _peer_ms([(peer_html(document), document.canvas) for document in documents])

    anypage.check(*sources * 5)
    for copies in (10, 100):
        with peak_memory() as peak:
            ms = timed_ms(lambda n=copies: anypage.check(*sources * n), len(sources) * copies)
        what = f"`check`, Python, a page of {len(sources) * copies:,}"
        yield Row(what, ms, "Playwright, screenshot", peer["png"], peak[0])
        yield Row(what, ms, "Playwright, boxes by `evaluate`", peer["boxes"])
    for kind in ("png", "pdf"):
        whole = Document(tuple(documents * 5))
        render_document(whole, layouts * 5, kind)  # every worker loads its own fonts
        ms = timed_ms(partial(render_document, whole, layouts * 5, kind), len(whole.pages))
        yield Row(f"{kind.upper()}, Python, a page of 100", ms, "Playwright loop", peer[kind])
    ms = timed_ms(lambda: [parse(page.html, page.canvas) for page in pages], len(pages))
    yield Row("HTML, Python, save and reopen a page", ms)

    yield Row("`--help`, command", command("--help")[0])
    with tempfile.TemporaryDirectory() as folder:
        outputs = [part for kind in ("html", "png", "pdf") for part in ("-o", f"{folder}/p.{kind}")]
        for what, arguments in (
            ("`check`, command, 1 page", ("check", files[0])),
            ("`check`, command, 200 pages", ("check", *files * 10)),
            ("`export` to HTML, PNG and PDF, command", ("export", files[-1], *outputs)),
        ):
            ms, peak_mb = command(*arguments)
            yield Row(what, ms, peak_mb=peak_mb)


def _peer_ms(pages: list[tuple[str, Canvas]]) -> dict[str, float]:
    with playwright_page() as page:
        actions = {
            "png": lambda _: page.screenshot(full_page=True),
            "boxes": lambda _: page.evaluate(READ_BOXES),
            "pdf": lambda c: page.pdf(
                width=f"{c.width}px", height=f"{c.height}px", print_background=True
            ),
        }

        def loop(name: str) -> None:
            for html, canvas in pages:
                page.set_viewport_size({"width": canvas.width, "height": canvas.height})
                page.set_content(html)
                actions[name](canvas)

        loop("boxes")
        return {name: timed_ms(lambda name=name: loop(name), len(pages)) for name in actions}
