"""PDF for many pages made from one template."""

import io
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from anypage.browser.bulk_printing import print_group, print_together
from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.layout import Layout
from anypage.core.pdfium import PDFIUM_LOCK
from anypage.exporters.pdf import to_pdfs


class PrintRun:
    """Some pages, printed with as few jobs as their style sheets allow."""

    def __init__(self, pages: Sequence[Page], layouts: Sequence[Layout]) -> None:
        groups: dict[object, list[int]] = defaultdict(list)
        for number, page in enumerate(zip(pages, layouts, strict=True)):
            groups[print_group(*page) or number].append(number)
        alone = [group for group in groups.values() if len(group) == 1]
        self._jobs = list(zip(alone, to_pdfs(pages[n] for (n,) in alone), strict=True))
        for group in groups.values():
            if len(group) > 1:
                printed = print_together([pages[number] for number in group])
                self._jobs.append((group, _trimmed(printed, pages[group[0]].canvas)))

    def separate(self) -> list[bytes]:
        """A PDF of each page, in order."""
        import pypdfium2 as pdfium

        files: dict[int, bytes] = {}
        for numbers, data in self._jobs:
            with PDFIUM_LOCK, pdfium.PdfDocument(data) as job:
                for index, number in enumerate(numbers):
                    with pdfium.PdfDocument.new() as single:
                        single.import_pages(job, [index])
                        files[number] = _saved(single)
        return [files[number] for number in sorted(files)]

    def together(self) -> bytes:
        """One PDF of all the pages, in order. Those of one job share their fonts and pictures."""
        import ctypes

        import pypdfium2 as pdfium

        places = [number for numbers, _ in self._jobs for number in numbers]
        order = (ctypes.c_int * len(places))(*sorted(range(len(places)), key=places.__getitem__))
        with PDFIUM_LOCK, pdfium.PdfDocument.new() as whole:
            for _, data in self._jobs:
                with pdfium.PdfDocument(data) as job:
                    whole.import_pages(job)
            pdfium.raw.FPDF_MovePages(whole, order, len(places), 0)
            return _saved(whole)


def _trimmed(printed: bytes, canvas: Canvas) -> bytes:
    import pypdfium2 as pdfium

    width, height = canvas.size_pt
    with PDFIUM_LOCK, pdfium.PdfDocument(printed) as pdf:
        for page in pdf:
            top = page.get_height()
            page.set_mediabox(0, top - height, width, top)
            page.close()
        return _saved(pdf)


def _saved(pdf: Any) -> bytes:
    buffer = io.BytesIO()
    pdf.save(buffer)
    return buffer.getvalue()
