"""Certificates to PDF, beside a warm Playwright loop that does no fitting."""

import csv
import html
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from typing import Any

import anypage
from anypage.browser import open_page
from anypage.browser.pool import worker_count
from benchmarks.harness import (
    Corpus,
    Row,
    command,
    peak_memory,
    peer_html,
    playwright_page,
    timed_ms,
)

_PEER = "warm Playwright on every core, set_content and pdf, no fitting"
_PEER_ROWS = 100
_GIVEN = ("Ada", "Björn", "Chidi", "Dolores", "Emre", "Fen", "Giulia", "Hamish", "Iolanthe", "José")
_FAMILY = ("Okafor", "Lindqvist", "Ng", "Przybylski", "O'Rourke", "Vasquez", "Abernathy", "Müller")


def guests(count: int) -> list[dict[str, str]]:
    """Seeded names, of which every twentieth is too long for the certificate."""
    choose = random.Random(0).choice
    return [
        {
            "name": " ".join(
                [choose(_GIVEN), *(choose(_FAMILY) for _ in range(1 if n % 20 else 5))]
            ),
            "serial": f"{n:04}",
        }
        for n in range(1, count + 1)
    ]


def run(corpus: Corpus) -> Iterator[Row]:
    page = (corpus.root / "pages/certificate.html").read_text("utf-8")
    facts = next(row["facts"] for row in corpus.index() if row["id"] == "certificate")
    person = next(
        fact for fact in facts if fact.istitle() and len(fact.split()) in (2, 3) and fact in page
    )
    template = page.replace(person, "{{name}}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        peer_ms = _peer_ms(template, folder)
        anypage.fill(template, guests(20), folder / "warm.pdf")
        for count, name in ((100, "{name}.pdf"), (1000, "{name}.pdf"), (300, "all.pdf")):
            rows, out = guests(count), folder / str(count) / name
            with peak_memory() as peak:
                ms = timed_ms(lambda rows=rows, out=out: anypage.fill(template, rows, out), count)
            yield Row(f"fill, {count:,} rows to {name}, a row", ms, _PEER, peer_ms, peak[0])
        (folder / "template.html").write_text(template, "utf-8")
        with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("name", "serial"), *(g.values() for g in guests(100))])
        paths = (folder / "template.html", folder / "rows.csv", "-o", folder / "out/{name}.pdf")
        ms, peak_mb = command("fill", *paths)
        yield Row("`anypage fill`, 100 rows, cold", ms, peak_mb=peak_mb)


def _peer_ms(template: str, folder: Path) -> float:
    document, _ = open_page(template)
    markup, canvas = peer_html(document), document.canvas
    cores = worker_count()
    ready = Barrier(cores, timeout=120)

    def print_rows(page: Any, rows: list[dict[str, str]]) -> None:
        for row in rows:
            page.set_content(markup.replace("{{name}}", html.escape(row["name"])))
            size = {"width": f"{canvas.width}px", "height": f"{canvas.height}px"}
            page.pdf(path=folder / f"{row['serial']}.pdf", print_background=True, **size)

    def share_ms(core: int) -> float:
        rows = guests(_PEER_ROWS)[core::cores]
        with playwright_page() as page:
            print_rows(page, rows[:3])
            ready.wait()
            ms = timed_ms(lambda: print_rows(page, rows), _PEER_ROWS)
            ready.wait()
        return ms

    with ThreadPoolExecutor(cores) as threads:
        return max(threads.map(share_ms, range(cores)))
