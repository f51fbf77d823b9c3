"""Derendering, beside RapidOCR with its defaults, Tesseract and pdftohtml.

The peers do less: RapidOCR and Tesseract give bare text, and pdftohtml gives fragments placed
absolutely over one picture.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from anypage import browser, dialect
from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest
from anypage.derendering import derender
from anypage.exporters.pdf import join_pdfs, to_pdfs
from benchmarks.harness import Corpus, Row, command, timed_ms

_COLD_OCR = "import sys; from rapidocr import RapidOCR; RapidOCR()(sys.argv[1])"


def run(corpus: Corpus) -> Iterator[Row]:
    from rapidocr import RapidOCR

    reader = RapidOCR(params={"Global.log_level": "error"})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        card, invoice = (_page(corpus, page) for page in ("business-card", "invoice"))
        small, usual, large = (
            _saved(folder / f"{n}.png", next(browser.screenshots([page], scale=scale)))
            for n, (page, scale) in enumerate([(card, 1), (invoice, 1), (invoice, 2.829)])
        )
        (printed,) = to_pdfs([invoice])
        pdf = _saved(folder / "one.pdf", printed)
        book = _saved(folder / "ten.pdf", join_pdfs([printed] * 10))
        _ours(small), reader(str(small))
        for what, path in (("business card", small), ("A4 at 150 dpi", usual)):
            peer_ms = timed_ms(lambda path=path: reader(str(path)))
            yield Row(f"derender, {what}", ours_ms := _ours(path), "RapidOCR", peer_ms)
        tesseract = _program("tesseract", usual, folder / "out", "hocr")
        yield Row("derender, A4 at 150 dpi", ours_ms, "Tesseract hOCR", timed_ms(tesseract))
        drawn = next(read_pages(DerenderRequest(printed))).image
        peer_ms = timed_ms(lambda: reader(drawn))
        yield Row("derender, text PDF", _ours(pdf), "RapidOCR on its picture", peer_ms)
        for what, path in (("text PDF", pdf), ("text PDF of 10 pages", book)):
            pdftohtml = _program("pdftohtml", "-q", "-c", "-s", path, folder / "out")
            yield Row(f"derender, {what}", _ours(path), "pdftohtml", timed_ms(pdftohtml))
        for what, path in (("A4 at 150 dpi", usual), ("A3 at 300 dpi", large)):
            ours_ms, peak_mb = command("derender", path, "-o", folder / "page.html")
            peer_ms = timed_ms(_program(sys.executable, "-c", _COLD_OCR, path))
            yield Row(f"`anypage derender`, {what}", ours_ms, "RapidOCR, cold", peer_ms, peak_mb)


def _page(corpus: Corpus, name: str) -> Page:
    row = next(row for row in corpus.index() if row["id"] == name)
    html = (corpus.root / f"pages/{name}.html").read_text("utf-8")
    return dialect.parse(html, Canvas.of(row["width"], row["height"]))


def _saved(path: Path, data: bytes) -> Path:
    path.write_bytes(data)
    return path


def _ours(path: Path) -> float:
    return timed_ms(lambda: list(derender(DerenderRequest(path.read_bytes()))))


def _program(*line: object) -> Callable[[], object]:
    return lambda: subprocess.run([*map(str, line)], check=True, capture_output=True)
