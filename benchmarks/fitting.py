"""Fitting and resizing, beside shrinking all fonts alike in a warm Playwright page."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.fault import errors
from anypage.dialect import parse
from anypage.fitting import Fitted, fit, fit_many, resize
from benchmarks.harness import Corpus, Row, command, peer_html, playwright_page, timed_ms
from tests.fitting.straining import HABITS, bigger, longer, narrower, opened, shorter, type_kept

_PEER = "all fonts shrunk alike by bisection, warm Playwright"
_STRAINS = ((longer, 1.6), (bigger, 1.5), (shorter, 0.65), (narrower, 0.75))
_OVERFLOWS = "() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]"


def run(corpus: Corpus) -> Iterator[Row]:
    paths = corpus.files("strained", "*.html")
    strained = [opened(path) for path in paths]
    fitted = fit_many(strained)
    with playwright_page() as tab:
        _shrink(tab, strained[0])
        peer_ms = statistics.median(timed_ms(partial(_shrink, tab, d)) for d in strained[::3])
    ms = statistics.median(timed_ms(partial(fit, page)) for page in strained[::3])
    yield Row("fit, one strained page, median", ms, _PEER, peer_ms, note=_quality(strained, fitted))

    pages = [opened(path) for path in (*corpus.files("pages", "*.html"), *HABITS)]
    others = [strain(page, amount) for page in pages for strain, amount in _STRAINS]
    fitted = []
    ms = timed_ms(lambda: fitted.extend(fit_many(others)), len(others))
    yield Row("fit_many, other strains, a page", ms, note=_quality(others, fitted))

    for cards in (30, 300):
        yield Row(f"fit, a page of {cards} cards", timed_ms(partial(fit, _cards(cards))))
    for size in ("letter", "story", "slide"):
        yield _resizing(pages[::3], size)
    with tempfile.TemporaryDirectory() as scratch:
        for name, *options in (["fit"], ["resize", "--size", "square"]):
            ms, peak_mb = command(name, paths[0], *options, "-o", Path(scratch, "page.html"))
            yield Row(f"`anypage {name}`, cold", ms, peak_mb=peak_mb)


def _resizing(pages: list[Page], size: str) -> Row:
    resized: list[Fitted] = []
    ms = timed_ms(lambda: resized.extend(resize(p, Canvas.parse(size)) for p in pages), len(pages))
    sound = sum(not errors(fitted.faults) for fitted in resized)
    return Row(f"resize to {size}, a page", ms, note=f"{sound} of {len(pages)} sound")


def _quality(pages: list[Page], fitted: list[Fitted]) -> str:
    """Of the pages that needed repair, how many are sound and how much type they keep."""
    pairs = [(b, f) for b, f in zip(measure(pages), fitted, strict=True) if f.changes or f.advice]
    sound = sum(not errors(after.faults) for _, after in pairs)
    kept = statistics.mean(type_kept(before, after.layout) for before, after in pairs)
    return f"{sound} of {len(pairs)} sound, {kept:.1%} of type size kept"


def _shrink(tab: Any, page: Page) -> None:
    size = [page.canvas.width, page.canvas.height]
    tab.set_viewport_size({"width": size[0], "height": size[1]})
    low, high = 0.4, 1.0
    for _ in range(6):
        share = (low + high) / 2
        tab.set_content(peer_html(bigger(page, share)))
        low, high = (share, high) if tab.evaluate(_OVERFLOWS) == size else (low, share)


def _cards(count: int) -> Page:
    height = 22 * count
    css = (
        f"*{{margin:0}}body{{box-sizing:border-box;width:1600px;height:{height}px;padding:60px;"
        "display:grid;grid-template-columns:repeat(6,1fr);gap:24px;font:24px Inter}"
        "div{padding:16px;background:#eef}"
    )
    card = "<div><h3>Stall</h3><p>Cheese, honey and cider</p></div>"
    return parse(f"<style>{css}</style>{card * count}", Canvas(1600, height))
