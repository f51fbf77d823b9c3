"""Vector PDF at the canvas's physical size."""

import io
from collections.abc import Iterable, Iterator

from anypage.browser import print_pdfs
from anypage.core.canvas import SCREEN_DPI, Canvas
from anypage.core.document import Page
from anypage.core.pdfium import PDFIUM_LOCK


def to_pdfs(pages: Iterable[Page]) -> Iterator[bytes]:
    """Yield a one-page PDF of each document."""
    pages = list(pages)
    for page, printed in zip(pages, print_pdfs(pages), strict=True):
        yield _to_size(printed, page.canvas)


def join_pdfs(pdfs: Iterable[bytes]) -> bytes:
    """One PDF with the pages of all."""
    import pypdfium2 as pdfium

    with PDFIUM_LOCK:
        joined = pdfium.PdfDocument.new()
    for data in pdfs:
        with PDFIUM_LOCK, pdfium.PdfDocument(data) as part:
            joined.import_pages(part)
    buffer = io.BytesIO()
    with PDFIUM_LOCK, joined:
        joined.save(buffer)
    return buffer.getvalue()


def _to_size(printed: bytes, canvas: Canvas) -> bytes:
    """Scale the page as a whole: printing at a scale would lay the text out anew."""
    import pypdfium2 as pdfium

    scale = SCREEN_DPI / canvas.dpi
    width, height = canvas.size_pt
    buffer = io.BytesIO()
    with PDFIUM_LOCK, pdfium.PdfDocument(printed) as pdf:
        page = pdf[0]
        matrix = (scale, 0, 0, scale, 0, height - page.get_height() * scale)
        pdfium.raw.FPDFPage_TransFormWithClip(page, pdfium.raw.FS_MATRIX(*matrix), None)
        pdfium.raw.FPDFPage_TransformAnnots(page, *matrix)
        page.set_mediabox(0, 0, width, height)
        pdf.save(buffer)
    return buffer.getvalue()
