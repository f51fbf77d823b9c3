"""Measuring, checking, PNG and PDF in batches, on distinct pages, beside warm browser loops."""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

import anypage
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.dialect import parse
from anypage.exporters.files import render_document
from benchmarks.harness import (
    Corpus,
    Row,
    beside,
    command,
    distinct,
    peak_memory,
    peer_html,
    playwright_page,
    screenshot_peers,
    timed_ms,
)

READ_BOXES = (Path(__file__).parent / "read_boxes.js").read_text("utf-8")


def run(corpus: Corpus) -> Iterator[Row]:
    files = corpus.files("pages", "*.html")
    sources = [file.read_text("utf-8") for file in files]
    copies = map(distinct, cycle(sources), count())
    pages = anypage.check(*sources).pages
    shots = screenshot_peers([page.page for page in pages])
    others = _playwright_ms([(peer_html(page.page), page.canvas) for page in pages])

    anypage.check(*islice(copies, 100))
    for size in (200, 2000):
        batch = list(islice(copies, size))
        with peak_memory() as peak:
            ms = timed_ms(partial(anypage.check, *batch), size)
        peers = shots | {"Playwright, boxes by `evaluate`": others["boxes"]}
        yield from beside(peers, f"`check`, Python, a page of {size:,}", ms, peak[0])
    for kind, peers in (("png", shots), ("pdf", {"Playwright loop": others["pdf"]})):
        for size in (40, 100):  # the first round lets every worker load its fonts
            checked = anypage.check(*islice(copies, size)).pages
            whole, layouts = Document(tuple(p.page for p in checked)), [p.layout for p in checked]
            ms = timed_ms(partial(render_document, whole, layouts, kind), size)
        yield from beside(peers, f"{kind.upper()}, Python, a page of {size}", ms)
    ms = timed_ms(lambda: [parse(page.html, page.canvas) for page in pages], len(pages))
    yield Row("HTML, Python, save and reopen a page", ms)

    yield Row("`--help`, command", command("--help")[0])
    with tempfile.TemporaryDirectory() as folder:
        outputs = [part for kind in ("html", "png", "pdf") for part in ("-o", f"{folder}/p.{kind}")]
        many = [Path(folder, f"{number}.html") for number in range(200)]
        for file in many:
            file.write_text(next(copies), "utf-8")
        for what, arguments in (
            ("`check`, command, 1 page", ("check", files[0])),
            ("`check`, command, 200 pages", ("check", *many)),
            ("`export` to HTML, PNG and PDF, command", ("export", files[-1], *outputs)),
        ):
            ms, peak_mb = command(*arguments)
            yield Row(what, ms, peak_mb=peak_mb)


def _playwright_ms(pages: list[tuple[str, Canvas]]) -> dict[str, float]:
    with playwright_page() as page:
        actions = {
            "boxes": lambda _: page.evaluate(READ_BOXES),
            "pdf": lambda c: page.pdf(
                width=f"{c.width}px", height=f"{c.height}px", print_background=True
            ),
        }

        def loop(name: str, copies: list[tuple[str, Canvas]]) -> None:
            for html, canvas in copies:
                page.set_viewport_size({"width": canvas.width, "height": canvas.height})
                page.set_content(html)
                actions[name](canvas)

        loop("boxes", pages)
        timings = {}
        for number, name in enumerate(actions):
            copies = [(distinct(html, number), canvas) for html, canvas in pages]
            timings[name] = timed_ms(partial(loop, name, copies), len(pages))
        return timings
