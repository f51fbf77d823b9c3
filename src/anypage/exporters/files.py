"""Choosing an exporter by file type."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from anypage.browser import screenshots
from anypage.core.document import Document, Page
from anypage.core.errors import InputError
from anypage.core.files import StrPath
from anypage.core.layout import Layout
from anypage.exporters.html import document_html, to_html
from anypage.exporters.pdf import join_pdfs, to_pdfs

Kind = Literal["html", "png", "jpg", "pdf", "pptx"]
MEDIA_TYPES: dict[Kind, str] = {
    "html": "text/html",
    "png": "image/png",
    "jpg": "image/jpeg",
    "pdf": "application/pdf",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}
_SPELLINGS = {"htm": "html", "jpeg": "jpg"}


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


def render(pages: Sequence[Page], layouts: Sequence[Layout], kind: Kind) -> Rendered:
    """One file for each document or, for `pptx`, one deck of them all."""
    if kind == "html":
        return Rendered([to_html(*page).encode() for page in zip(pages, layouts, strict=True)])
    if kind == "pdf":
        return Rendered(list(to_pdfs(pages)))
    if kind == "pptx":
        from anypage.exporters.pptx import to_pptx

        deck = to_pptx(Document(tuple(pages)))
        return Rendered([deck.data], deck.notes, deck.fonts)
    return Rendered(list(screenshots(pages, kind="png" if kind == "png" else "jpeg")))


def render_document(document: Document, layouts: Sequence[Layout], kind: Kind) -> Rendered:
    """One file that holds the whole document or, for `png` and `jpg`, one for each page."""
    if kind == "html":
        return Rendered([document_html(document, layouts).encode()])
    if kind == "pdf" and len(document.pages) > 1:
        return Rendered([join_pdfs(to_pdfs(document.pages))])
    return render(document.pages, layouts, kind)


def numbered(path: Path, count: int) -> list[Path]:
    """`path` itself for one file; otherwise `count` paths numbered from 1."""
    if count == 1:
        return [path]
    return [path.with_stem(f"{path.stem}-{number}") for number in range(1, count + 1)]
