"""Printed pages, each brought to its exact size and given its own part of the tag tree."""

import io
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Matrix, Name, Rectangle

from anypage.exporters.pdf import tags
from anypage.exporters.pdf.describing import Description
from anypage.exporters.pdf.words import WordMender

_UNKNOWN_LANGUAGE = "und"


class Leaf(NamedTuple):
    """A page of an open PDF. Its box starts at the origin."""

    pdf: pikepdf.Pdf
    page: Any
    part: Any  # the structure element that holds all its tags
    title: str

    @property
    def size_pt(self) -> tuple[float, float]:
        return float(self.page.MediaBox[2]), float(self.page.MediaBox[3])


def printed(data: bytes, scale: float, descriptions: Sequence[Description]) -> list[Leaf]:
    """The leaves of a print job, whose pages have one size."""
    pdf = pikepdf.open(io.BytesIO(data))
    pages: list[Any] = [page.obj for page in pdf.pages]
    width, height = descriptions[0].size_pt
    matrix = Matrix(scale, 0, 0, scale, 0, height - float(pages[0].MediaBox[3]) * scale)
    placing = b"q 0 0 %.3f %.3f re W n %s cm\n" % (width, height, matrix.encode())
    words = WordMender(pdf)
    moved: set[tuple[int, int]] = set()
    for page in pages:
        for form in tagged_forms(page):
            form.write(tags.with_artifacts(words.mended(form.read_bytes(), form.Resources), form))
        content = words.mended(page.Contents.read_bytes(), page.Resources)
        page.Contents.write(placing + tags.with_artifacts(content, page) + b"Q\n")
        page.MediaBox = Array([0, 0, width, height])
        # A pattern is placed on the paper, whatever the transform of the content that uses it.
        for pattern in page.Resources.get(Name.Pattern, {}).values():
            if pattern.objgen not in moved:
                moved.add(pattern.objgen)
                pattern.Matrix = (Matrix(pattern.get(Name.Matrix, Matrix())) @ matrix).as_array()
        for link in page.get(Name.Annots, ()):
            _move_link(link, matrix, pdf)
    words.finish()
    parts = tags.parts_by_page(pdf, matrix)
    for part, own in zip(parts, descriptions, strict=True):
        part.Lang = own.language or _UNKNOWN_LANGUAGE
    titles = (own.title for own in descriptions)
    return [Leaf(pdf, *own) for own in zip(pages, parts, titles, strict=True)]


def reopened(data: bytes) -> list[Leaf]:
    """The leaves of a file that `binding` wrote."""
    pdf = pikepdf.open(io.BytesIO(data))
    title = str(pdf.docinfo.Title)
    parts: Any = pdf.Root.StructTreeRoot.K.K
    for part in parts:
        del part.P
    return [Leaf(pdf, page.obj, part, title) for page, part in zip(pdf.pages, parts, strict=True)]


def tagged_forms(holder: Any) -> Iterator[Any]:
    """The groups within a page that hold tagged content, such as text that is translucent."""
    for form in holder.Resources.get(Name.XObject, {}).values():
        if tags.holds_tags(form):
            yield form
            yield from tagged_forms(form)


def _move_link(link: Any, matrix: Matrix, pdf: Any) -> None:
    link.Rect = matrix.transform(Rectangle(link.Rect)).as_array()
    if Name.Dest in link:  # a name, which would not outlive the job's file
        page, kind, x, y, zoom = pdf.Root.Dests[link.Dest]
        link.Dest = Array([page, kind, *matrix.transform((float(x), float(y))), zoom])
    link.Contents = link.A.URI if Name.A in link else "Link within the document"
