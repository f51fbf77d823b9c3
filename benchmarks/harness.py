"""What every benchmark shares: timing, peak memory, the screenshot peers and the result table.

A benchmark is a module with `run(corpus: Corpus) -> Iterator[Row]`.
"""

import asyncio
import atexit
import base64
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.pictures import data_uri
from anypage.dialect.sources import replace_sources

_WORD_OR_MARKUP = re.compile(r"<style.*?</style>|<[^>]*>|&#?\w+;|(\w+)", re.DOTALL)
_WARMING_PAGES = 4
_PICTURES_LOADED = (
    "() => Promise.allSettled([...document.images].map(i => i.complete || i.decode()))"
)


@dataclass(frozen=True)
class Corpus:
    """A folder with pages/ (and its index.jsonl), elements/, strained/, photos/ and real/."""

    root: Path

    def files(self, folder: str, pattern: str = "*") -> list[Path]:
        """The sorted files of one subfolder."""
        return sorted(p for p in (self.root / folder).glob(pattern) if p.suffix != ".tsv")

    def index(self) -> list[dict[str, Any]]:
        """The rows of pages/index.jsonl."""
        lines = (self.root / "pages/index.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]


@dataclass(frozen=True)
class Row:
    """One timing, beside its peer's on the same input in the same run."""

    what: str
    ms: float
    peer: str = ""
    peer_ms: float | None = None
    peak_mb: float | None = None
    note: str = ""

    def __str__(self) -> str:
        ratio = f"{self.peer_ms:,.1f} ({self.peer_ms / self.ms:.1f}x)" if self.peer_ms else ""
        peak = f"{self.peak_mb:,.0f}" if self.peak_mb else ""
        return f"| {self.what} | {self.ms:,.1f} | {self.peer} | {ratio} | {peak} | {self.note} |"


def beside(
    peers: Mapping[str, float], what: str, ms: float, peak_mb: float | None = None, note: str = ""
) -> Iterator[Row]:
    """A row for one timing of ours beside each peer's; the first has the memory and the note."""
    for peer, peer_ms in peers.items():
        yield Row(what, ms, peer, peer_ms, peak_mb, note)
        peak_mb, note = None, ""


def distinct(html: str, number: int) -> str:
    """A copy of a page that costs as much, and is new to every cache of markup, style or words."""
    shuffle = random.Random(number).sample
    html = _WORD_OR_MARKUP.sub(lambda m: "".join(shuffle(m[1], len(m[1]))) if m[1] else m[0], html)
    return html.replace("</style>", f".copy{number}{{order:0}}</style>", 1)


def timed_ms(work: Callable[[], object], per: int = 1) -> float:
    """Milliseconds that one call of `work` takes for each of `per` items."""
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000 / per


def command(*arguments: object) -> tuple[float, float]:
    """Milliseconds and peak MB (with the browser) of one cold `anypage` command."""
    line = [str(Path(sys.executable).with_name("anypage")), *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        with peak_memory(process.pid) as peak:
            _, stderr = process.communicate()
            elapsed_ms = (time.perf_counter() - start) * 1000
        if process.returncode not in (0, 1):
            raise RuntimeError(stderr.decode())
    return elapsed_ms, peak[0]


def memory_mb(pid: int | None = None) -> float:
    """Memory of a process and its descendants, with shared pages counted once (PSS)."""
    total = 0
    try:
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            info = process.memory_full_info()
            total += getattr(info, "pss", info.uss)
    except psutil.Error:
        pass
    return total / 1e6


@contextmanager
def peak_memory(pid: int | None = None) -> Iterator[list[float]]:
    """Samples `memory_mb` twice a second; the list's one item is the peak."""
    peak, done = [0.0], threading.Event()

    def sample() -> None:
        while not done.wait(0.5):
            peak[0] = max(peak[0], memory_mb(pid))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def screenshot_peers(pages: Sequence[Page]) -> dict[str, float]:
    """Milliseconds a page of three warm loops that take a PNG of a distinct copy of each page.

    One is what people write with Playwright. The leanest sends DevTools four commands a page and
    asks for the quickest PNG, from a browser with anypage's own flags; it runs on one tab, and on
    a tab for each core.
    """
    from anypage.browser.pool import worker_count

    markup = [(peer_html(page), page.canvas) for page in pages]
    warming, timed = (
        [
            (distinct(html, 2 * number + turn), canvas)
            for number, (html, canvas) in enumerate(markup)
        ]
        for turn in (0, 1)
    )
    with playwright_page() as tab:

        def shoot(chosen: Sequence[tuple[str, Canvas]]) -> None:
            for html, canvas in chosen:
                tab.set_viewport_size({"width": canvas.width, "height": canvas.height})
                tab.set_content(html)
                tab.screenshot()

        shoot(warming[:_WARMING_PAGES])
        peers = {"Playwright screenshots": timed_ms(lambda: shoot(timed), len(timed))}
    with patch.dict(os.environ, _font_setting()):
        for tabs in sorted({1, worker_count()}):
            name = f"DevTools screenshots, {tabs} tab{'s' if tabs > 1 else ''}"
            peers[name] = asyncio.run(_devtools_ms(warming, timed, tabs))
    return peers


async def _devtools_ms(
    warming: Sequence[tuple[str, Canvas]], timed: Sequence[tuple[str, Canvas]], count: int
) -> float:
    from anypage.browser.devtools import Session
    from anypage.browser.launching import launch

    async def open_tab() -> tuple[str, Session]:
        context = await connection.send("Target.createBrowserContext")
        created = await connection.send("Target.createTarget", {"url": "about:blank", **context})
        return created["targetId"], await connection.attach(created["targetId"])

    async def shoot(frame: str, tab: Session, queue: Iterator[tuple[str, Canvas]]) -> None:
        for html, canvas in queue:
            size = {"width": canvas.width, "height": canvas.height, "deviceScaleFactor": 1}
            tab.post("Emulation.setDeviceMetricsOverride", {**size, "mobile": False})
            await tab.send("Page.setDocumentContent", {"frameId": frame, "html": html})
            await tab.evaluate(_PICTURES_LOADED)
            shot = await tab.send("Page.captureScreenshot", {"optimizeForSpeed": True})
            base64.b64decode(shot["data"])

    browser = await launch()
    connection = browser.connection
    try:
        tabs = [await open_tab() for _ in range(count)]
        await asyncio.gather(*(shoot(*tab, iter(warming)) for tab in tabs))
        queue, start = iter(timed), time.perf_counter()
        await asyncio.gather(*(shoot(*tab, queue) for tab in tabs))
        return (time.perf_counter() - start) * 1000 / len(timed)
    finally:
        await asyncio.to_thread(browser.close)


@contextmanager
def playwright_page() -> Iterator[Any]:
    """One Playwright page in the same browser, closed to the network."""
    from playwright.sync_api import sync_playwright

    from anypage.browser.locate import find_browser

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_browser(),
            args=["--font-render-hinting=none", "--host-resolver-rules=MAP * ~NOTFOUND"],
            env={**os.environ, **_font_setting()},
        )
        yield browser.new_page()
        browser.close()


@cache
def _font_setting() -> dict[str, str]:
    """The environment in which a browser finds the bundled fonts by name: a peer's fastest way."""
    from anypage.resources import fonts

    folders = {path.parent for family in fonts.FAMILIES for path in fonts.faces(family).values()}
    scratch = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    config = Path(scratch, "fonts.conf")
    entries = "".join(f"<dir>{folder}</dir>" for folder in folders)
    config.write_text(f"<fontconfig>{entries}<cachedir>{scratch}</cachedir></fontconfig>")
    return {"FONTCONFIG_FILE": str(config)}


def peer_html(page: Page) -> str:
    """A page for the peer: its pictures embedded, its fonts left to be found by name."""
    return replace_sources(page, lambda _, asset: data_uri(asset))
