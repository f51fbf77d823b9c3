"""What every benchmark shares: timing, peak memory, the Playwright peer and the result table.

A benchmark is a module with `run(corpus: Corpus) -> Iterator[Row]`.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from anypage.core.document import Page
from anypage.core.pictures import data_uri
from anypage.dialect.sources import replace_sources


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


@contextmanager
def playwright_page() -> Iterator[Any]:
    """The peer: one warm Playwright page in the same browser, closed to the network.

    The bundled fonts are installed for it (through fontconfig), which is its fastest set-up.
    """
    from playwright.sync_api import sync_playwright

    from anypage.browser.locate import find_browser
    from anypage.resources import fonts

    folders = {path.parent for family in fonts.FAMILIES for path in fonts.faces(family).values()}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        config = Path(scratch, "fonts.conf")
        entries = "".join(f"<dir>{folder}</dir>" for folder in folders)
        config.write_text(f"<fontconfig>{entries}<cachedir>{scratch}</cachedir></fontconfig>")
        browser = playwright.chromium.launch(
            executable_path=find_browser(),
            args=["--font-render-hinting=none", "--host-resolver-rules=MAP * ~NOTFOUND"],
            env={**os.environ, "FONTCONFIG_FILE": str(config)},
        )
        yield browser.new_page()
        browser.close()


def peer_html(page: Page) -> str:
    """A page for the peer: its pictures embedded, its fonts left to be found by name."""
    return replace_sources(page, lambda _, asset: data_uri(asset))
