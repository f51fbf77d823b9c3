"""Choosing an exporter by file type."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from anypage.browser import screenshots
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.core.errors import InputError
from anypage.core.files import StrPath
from anypage.core.label_stock import LabelStock, label_stock
from anypage.core.layout import Layout
from anypage.exporters.html import document_html

Kind = Literal["html", "png", "jpg", "pdf", "pptx", "docx"]
MEDIA_TYPES: dict[Kind, str] = {
    "html": "text/html",
    "png": "image/png",
    "jpg": "image/jpeg",
    "pdf": "application/pdf",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


class Tents(NamedTuple):
    """Paper to cut into cards that stand folded, with the page on both faces."""

    paper: Canvas


#: Plain paper to cut up, ready-cut labels, tent cards, or sheets of two pages to fold.
Paper = Canvas | LabelStock | Tents | Literal["booklet"]
_SPELLINGS = {"htm": "html", "jpeg": "jpg"}
_MILLIMETRES = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": 25.4, "pt": 25.4 / 72}


class Printing(NamedTuple):
    """What a printer is to get: artwork past the trim, and several pages to a sheet."""

    bleed_mm: float = 0.0
    sheet: Paper | None = None

    @classmethod
    def of(
        cls, bleed: str | float, sheet: str | Canvas | None, kinds: Iterable[Kind]
    ) -> "Printing":
        """The options for files of these `kinds`. A bleed is "3mm", "0.125in" or a number of mm."""
        length = re.fullmatch(r"(\d*\.?\d+)\s*(mm|cm|in|pt|)", str(bleed).strip().lower())
        if not length:
            raise InputError(
                f"{str(bleed)[:40]!r} is not a bleed; give one such as 3mm or 0.125in."
            )
        printing = cls(float(length[1]) * _MILLIMETRES[length[2]], _paper(sheet) if sheet else None)
        if printing.bleed_mm and printing.sheet and not isinstance(printing.sheet, Canvas):
            raise InputError("Labels, tents and booklets are not trimmed; leave --bleed out.")
        if printing != cls() and "pdf" not in kinds:
            raise InputError(
                "--bleed and --sheet are for PDF files; add an output such as -o a.pdf."
            )
        return printing


PLAIN = Printing()


def _paper(sheet: str | Canvas) -> Paper:
    if isinstance(sheet, Canvas):
        return sheet
    if tents := re.fullmatch(r"(?:(.+)-)?tents?", sheet.strip().lower()):
        return Tents(Canvas.parse(tents[1] or "a4"))
    return (
        "booklet"
        if sheet.strip().lower() == "booklet"
        else label_stock(sheet) or Canvas.parse(sheet)
    )


class Rendered(NamedTuple):
    """File contents, what the user should know about them, and a deck's font files by name."""

    files: list[bytes]
    notes: tuple[str, ...] = ()
    fonts: Mapping[str, bytes] = {}

    def fonts_beside(self, path: Path) -> dict[Path, bytes]:
        """The font files, placed in a folder named after the deck at `path`."""
        return {path.with_name(f"{path.stem}-fonts") / n: data for n, data in self.fonts.items()}


def kind_of(path: StrPath) -> Kind:
    """The format that a file name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    kind = _SPELLINGS.get(suffix, suffix)
    if kind not in get_args(Kind) or Path(path).is_dir():
        endings = ", ".join(f".{kind}" for kind in get_args(Kind))
        raise InputError(f"Cannot write {path}; name a file that ends in one of {endings}.")
    return cast(Kind, kind)


def render_document(
    document: Document, layouts: Sequence[Layout], kind: Kind, printing: Printing = PLAIN
) -> Rendered:
    """One file that holds the whole document or, for `png` and `jpg`, one for each page.

    Only `docx` needs the document's content.
    """
    if kind == "html":
        return Rendered([document_html(document, layouts).encode()])
    if kind in ("png", "jpg"):
        return Rendered(list(screenshots(document.pages, kind="png" if kind == "png" else "jpeg")))
    if kind == "pdf":
        from anypage.exporters.pdf import to_pdf

        made = to_pdf(document, layouts, bleed_mm=printing.bleed_mm, sheet=printing.sheet)
    elif kind == "pptx":
        from anypage.exporters.pptx import to_pptx

        made = to_pptx(document)
    elif document.content is not None:
        from anypage.exporters.docx import to_docx

        made = to_docx(document, document.content)
    else:
        raise InputError(
            "These pages have no content to put in a Word file; choose another format."
        )
    return Rendered([made.data], made.notes, made.fonts)


def numbered(path: Path, count: int) -> list[Path]:
    """`path` itself for one file; otherwise `count` paths numbered from 1."""
    if count == 1:
        return [path]
    return [path.with_stem(f"{path.stem}-{number}") for number in range(1, count + 1)]
