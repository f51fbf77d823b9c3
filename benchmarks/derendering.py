"""Derendering, beside RapidOCR with its defaults, Tesseract and pdftohtml.

The peers do less: RapidOCR and Tesseract give bare text, and pdftohtml gives fragments placed
absolutely over one picture. All may use every core. Each picture is timed once, by each side in
turn, and a row is the median over different pictures.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import anypage
from anypage import browser, dialect
from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest
from anypage.exporters.pdf import join_pdfs, to_pdfs
from benchmarks.harness import Corpus, Row, command, timed_ms

_COLD_OCR = "import sys; from rapidocr import RapidOCR; RapidOCR()(sys.argv[1])"
_WARM_UP = "certificate"
_SMALL = ("business-card", "ticket", "web-banner", "instagram-post", "wedding-invitation")
_SHEETS = ("invoice", "resume", "restaurant-menu", "event-flyer", "newsletter")
_A3_SCALE = 2.829  # from A4 at 150 dpi to A3 at 300
_REST_S = 0.2  # RapidOCR's threads spin for a while after a run, on cores that the next needs
Work = Callable[[Path], object]


def run(corpus: Corpus) -> Iterator[Row]:
    from rapidocr import RapidOCR

    reader = RapidOCR(params={"Global.log_level": "error"})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def saved(stem: str, suffix: str, contents: list[bytes]) -> list[Path]:
            paths = [folder / f"{stem}-{n}.{suffix}" for n in range(len(contents))]
            for path, data in zip(paths, contents, strict=True):
                path.write_bytes(data)
            return paths

        def pictures(stem: str, names: tuple[str, ...], scale: float = 1) -> list[Path]:
            return saved(stem, "png", [*browser.screenshots(_pages(corpus, names), scale=scale)])

        def tesseract(path: Path) -> None:
            _program("tesseract", path, folder / "out", "hocr")

        def pdftohtml(path: Path) -> None:
            _program("pdftohtml", "-q", "-c", "-s", path, folder / "out")

        (first,) = pictures("first", (_WARM_UP,))
        small, sheets = pictures("small", _SMALL), pictures("sheet", _SHEETS)
        large = pictures("large", _SHEETS[:3], _A3_SCALE)
        printed = [*to_pdfs(_pages(corpus, _SHEETS))]
        pdfs, books = saved("one", "pdf", printed), saved("ten", "pdf", [join_pdfs(printed * 2)])
        drawn = {pdf: next(read_pages(DerenderRequest(pdf.read_bytes()))).image for pdf in pdfs}
        anypage.derender(first), reader(first)
        yield from _warm("cards and posts", small, {"RapidOCR": reader})
        yield from _warm("A4 at 150 dpi", sheets, {"RapidOCR": reader, "Tesseract hOCR": tesseract})
        peers = {"RapidOCR on its picture": lambda pdf: reader(drawn[pdf]), "pdftohtml": pdftohtml}
        yield from _warm("text PDF", pdfs, peers)
        yield from _warm("text PDF of 10 pages", books, {"pdftohtml": pdftohtml})
        yield _cold("A4 at 150 dpi", sheets)
        yield _cold("A3 at 300 dpi", large)


def _warm(what: str, paths: list[Path], peers: dict[str, Work]) -> Iterator[Row]:
    times = [[_ms(work, path) for work in (anypage.derender, *peers.values())] for path in paths]
    ours_ms, *others = map(median, zip(*times, strict=True))
    for peer, peer_ms in zip(peers, others, strict=True):
        yield Row(f"derender, {what}", ours_ms, peer, peer_ms)


def _cold(what: str, paths: list[Path]) -> Row:
    def peer(path: Path) -> None:
        _program(sys.executable, "-c", _COLD_OCR, path)

    runs = [
        (*command("derender", path, "-o", path.with_suffix(".html")), _ms(peer, path))
        for path in paths
    ]
    ours_ms, peak_mb, peer_ms = map(median, zip(*runs, strict=True))
    return Row(f"`anypage derender`, {what}", ours_ms, "RapidOCR, cold", peer_ms, peak_mb)


def _ms(work: Work, path: Path) -> float:
    time.sleep(_REST_S)
    return timed_ms(lambda: work(path))


def _pages(corpus: Corpus, names: tuple[str, ...]) -> list[Page]:
    canvases = {row["id"]: Canvas.of(row["width"], row["height"]) for row in corpus.index()}
    return [
        dialect.parse((corpus.root / f"pages/{name}.html").read_text("utf-8"), canvases[name])
        for name in names
    ]


def _program(*line: object) -> None:
    subprocess.run([*map(str, line)], check=True, capture_output=True)
