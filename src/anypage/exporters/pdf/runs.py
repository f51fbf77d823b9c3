"""Pages printed once, and bound as one file or several."""

from collections.abc import Iterable, Iterator, Sequence

from anypage.browser.printing import start_printing
from anypage.core.content import plain
from anypage.core.document import Document, Page
from anypage.core.errors import InputError
from anypage.core.layout import Layout
from anypage.dialect.links import with_links
from anypage.exporters.exported import Exported
from anypage.exporters.files import Paper
from anypage.exporters.pdf.describing import bookmarks_of, describe, soft_photos
from anypage.exporters.pdf.imposing import impose

MAX_BLEED_MM = 25.0


def to_pdf(
    document: Document,
    layouts: Sequence[Layout],
    *,
    bleed_mm: float = 0.0,
    sheet: Paper | None = None,
) -> Exported:
    """One PDF of a document's pages, which may differ in design and size.

    With `sheet`, one page is repeated to fill it, two are a front and a back, and more follow one
    another. Raises InputError for a bleed out of range, or pages that do not fit the sheet.
    """
    pages = document.pages
    sides = 2 if len(pages) == 2 else 1
    _check_bleed(bleed_mm)
    notes = (
        [impose([p.canvas.size_pt for p in pages], sheet, bleed_mm).note(sides)] if sheet else []
    )
    run = PrintRun(pages, layouts, on_paper=bool(bleed_mm or sheet))

    from anypage.exporters.pdf.binding import bind

    title = plain(document.content.title) if document.content else ""
    bookmarks = bookmarks_of(run.descriptions)
    data = bind(run.leaves, bleed_mm, sheet, sides, title=title, bookmarks=bookmarks)
    return Exported(data, (*notes, *run.notes))


def to_pdfs(pages: Iterable[Page]) -> Iterator[bytes]:
    """Yield a one-page PDF of each page."""
    yield from PrintRun(list(pages)).separate()


def join_pdfs(
    pdfs: Iterable[bytes], *, bleed_mm: float = 0.0, sheet: Paper | None = None, sides: int = 1
) -> bytes:
    """One PDF with the pages of files that were written here, without bleed or sheets.

    With `sides` of 2, every second page is the back of the one before it.
    """
    from anypage.exporters.pdf.binding import bind
    from anypage.exporters.pdf.leaves import reopened

    _check_bleed(bleed_mm)
    return bind([leaf for data in pdfs for leaf in reopened(data)], bleed_mm, sheet, sides)


class PrintRun:
    """Some pages, printed with as few jobs as their style sheets allow."""

    def __init__(
        self, pages: Sequence[Page], layouts: Sequence[Layout] = (), *, on_paper: bool = False
    ) -> None:
        """`on_paper` says that even a page of a screen's size is meant for a printer."""
        jobs = start_printing(list(map(with_links, pages)), layouts)
        # The library loads while the browser prints.
        from anypage.exporters.pdf.leaves import Leaf, printed

        measured: Sequence[Layout | None] = layouts or [None] * len(pages)
        self.descriptions = [describe(*pair) for pair in zip(pages, measured, strict=True)]
        self.notes = soft_photos(pages, layouts, on_paper)
        found: dict[int, Leaf] = {}
        for numbers, scale, pdf in jobs:
            own = [self.descriptions[number] for number in numbers]
            found |= dict(zip(numbers, printed(pdf.result(), scale, own), strict=True))
        self.leaves = [found[number] for number in range(len(pages))]

    def separate(
        self, *, bleed_mm: float = 0.0, sheet: Paper | None = None, sides: int = 1
    ) -> list[bytes]:
        """A PDF of each `sides` pages, in order."""
        from anypage.exporters.pdf.binding import bind

        _check_bleed(bleed_mm)
        starts = range(0, len(self.leaves), sides)
        return [bind(self.leaves[n : n + sides], bleed_mm, sheet, sides) for n in starts]

    def together(self) -> bytes:
        """One PDF of all the pages, in order. Those of one job share their fonts and pictures."""
        from anypage.exporters.pdf.binding import bind

        return bind(self.leaves)


def _check_bleed(bleed_mm: float) -> None:
    if not 0 <= bleed_mm <= MAX_BLEED_MM:
        raise InputError(
            f"A bleed of {bleed_mm:g} mm is out of range; use 0 to {MAX_BLEED_MM:g} mm. "
            "Most printers ask for 3 mm."
        )
