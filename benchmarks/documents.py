"""Whole documents from Markdown, as cold commands beside their peers.

A peer runs if it is on the PATH: `marp`, `pandoc`, `typst` and `pagedjs-cli`. Typst and Paged.js
read no Markdown, so Pandoc writes their input, and that is not timed. Every slide and page differs.
"""

import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pypdfium2

from anypage.browser.locate import find_browser
from benchmarks.harness import Corpus, Row, command

ROUNDS = 3
SLIDES, REPORT_SECTIONS, LONG_SECTIONS = 20, 11, 250  # about 10 and 200 pages
PRINT_CSS = "@page{size:A4;margin:20mm}body{font:10.5pt/1.45 sans-serif}img{max-width:100%}"
WORDS = (
    "river harbour budget season members volunteers repairs library orchard evening route survey "
    "costs rose fell during after before because although every most several new local shared "
    "the the the of of and and to in for with we our will were has planned opened measured"
).split()


def run(corpus: Corpus) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        photos = [Path(shutil.copy(p, folder)).name for p in corpus.files("photos", "*.jpg")[:4]]
        (folder / "deck.md").write_text(deck(photos), "utf-8")
        (folder / "report.md").write_text(report(REPORT_SECTIONS, photos[:3]), "utf-8")
        (folder / "long.md").write_text(report(LONG_SECTIONS, photos[:3]), "utf-8")
        jobs = {
            "a deck of 20 slides to PDF": ("deck.md", "pdf"),
            "a deck of 20 slides to editable PPTX": ("deck.md", "pptx"),
            "a report to PDF": ("report.md", "pdf"),
            "a report to DOCX": ("report.md", "docx"),
        }
        peers = _peers(folder)
        for what, (source, kind) in jobs.items():
            yield from _rows(what, folder / source, kind, peers.get((source, kind), {}), ROUNDS)
        yield from _rows("a long report to PDF", folder / "long.md", "pdf", {}, 1)


def deck(photos: list[str]) -> str:
    """A title slide, then lists, with four tables and four pictures among them."""
    chance, pictures = random.Random(1), iter(photos)
    slides = [f"# {_words(chance, 4)}\n\n{_words(chance, 7)}"]
    for number in range(1, SLIDES):
        body = "\n".join(f"- {_words(chance, chance.randint(5, 9))}" for _ in range(4))
        if number % 5 == 2:
            body = _table(chance, 4)
        elif number % 5 == 4 and (name := next(pictures, None)):
            body = f"![{_words(chance, 3)}]({name})"
        slides.append(f"## {_words(chance, 3)}\n\n{body}")
    return "---\nmarp: true\n---\n\n" + "\n\n---\n\n".join(slides) + "\n"


def report(sections: int, photos: list[str]) -> str:
    """Sections of about 330 words, with a table in every second one."""
    chance, pictures = random.Random(2), iter(photos)
    parts = ["# Annual report"]
    for number in range(sections):
        parts.append(f"## {_words(chance, 3)}")
        for _ in range(4):
            parts.append(" ".join(f"{_words(chance, chance.randint(10, 22))}." for _ in range(5)))
        if number % 2:
            parts.append(_table(chance, 6))
        elif name := next(pictures, None):
            parts.append(f"![{_words(chance, 4)}]({name})")
    return "\n\n".join(parts) + "\n"


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(WORDS, k=count)).capitalize()


def _table(chance: random.Random, rows: int) -> str:
    lines = ["| Item | Area | Cost |", "|---|---|--:|"]
    for _ in range(rows):
        lines.append(f"| {_words(chance, 3)} | {_words(chance, 1)} | {chance.randrange(9000):,} |")
    return "\n".join(lines)


def _peers(folder: Path) -> dict[tuple[str, str], dict[str, str]]:
    """For each source and format, the peers' command lines by name."""
    marp = "marp deck.md --no-stdin --allow-local-files"
    paged = "pagedjs-cli report.html --blockRemote --browserArgs=--no-sandbox"
    peers = {
        ("deck.md", "pdf"): {"Marp": f"{marp} -o peer.pdf"},
        ("deck.md", "pptx"): {
            "Marp": f"{marp} --pptx-editable -o peer.pptx",
            "Pandoc": "pandoc deck.md --slide-level 2 -o peer.pptx",
        },
        ("report.md", "docx"): {"Pandoc": "pandoc report.md -o peer.docx"},
    }
    if shutil.which("pandoc"):
        (folder / "print.css").write_text(PRINT_CSS, "utf-8")
        _seconds("pandoc report.md -s -M pagetitle=Report -c print.css -o report.html", folder)
        _seconds("pandoc report.md -t typst -o report.typ", folder)
        peers["report.md", "pdf"] = {
            "Paged.js": f"{paged} -o peer.pdf",
            "Typst": "typst compile report.typ peer.pdf",
        }
    return {
        job: {name: line for name, line in lines.items() if shutil.which(line.split()[0])}
        for job, lines in peers.items()
    }


def _rows(what: str, source: Path, kind: str, peers: dict[str, str], rounds: int) -> Iterator[Row]:
    """The median of rounds in which each program takes its turn."""
    output, ours = source.with_suffix(f".{kind}"), []
    theirs: dict[str, list[float]] = {name: [] for name in peers}
    for _ in range(rounds):
        ours.append(command("make", source, "-o", output))
        for name, line in peers.items():
            theirs[name].append(_seconds(line, source.parent) * 1000)
    ms, peak_mb = median(ms for ms, _ in ours), max(mb for _, mb in ours)
    note = f"{len(pypdfium2.PdfDocument(output))} pages" if kind == "pdf" else ""
    for name, times in theirs.items():
        yield Row(what, ms, name, median(times), peak_mb, note)
    if not theirs:
        yield Row(what, ms, peak_mb=peak_mb, note=note)


def _seconds(line: str, folder: Path) -> float:
    """Run a peer with the browser that anypage uses."""
    browser = dict.fromkeys(("CHROME_PATH", "PUPPETEER_EXECUTABLE_PATH"), str(find_browser() or ""))
    environment = {**os.environ, **browser, "CHROME_NO_SANDBOX": "1"}
    start = time.perf_counter()
    subprocess.run(line.split(), cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start
