"""Reading a picture or a PDF into page rasters, each with the canvas that keeps its size."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from anypage.core import limits
from anypage.core.canvas import PRINT_DPI, Canvas
from anypage.core.errors import InputError
from anypage.core.pdfium import PDFIUM_LOCK
from anypage.core.pictures import open_image, page_frames
from anypage.core.requests import DerenderRequest

if TYPE_CHECKING:
    from PIL.Image import Image

_SMALL_PAPER_IN = 6.0  # cards and tickets get twice the pixels, as their named sizes do
_LONGEST_PDF_SIDE = 4000
_SHAPE_TOLERANCE = 0.02


class Raster(Struct, frozen=True):
    """One page as an opaque RGB image of exactly its canvas's size. `number` counts from 1."""

    image: "Image"
    canvas: Canvas
    number: int = 1
    count: int = 1


def is_pdf(data: bytes) -> bool:
    """Whether bytes are a PDF; readers accept its header anywhere in the first kilobyte."""
    return b"%PDF-" in data[:1024]


def read_pages(request: DerenderRequest) -> Iterator[Raster]:
    """The requested page, or every page, drawn one at a time.

    Raises InputError at once for a locked, damaged or over-long file, or a page that it lacks.
    """
    if not is_pdf(request.data):
        frames = page_frames(request.data, request.name)
        numbers = _chosen(request, len(frames))
        pages = (_picture_page(request, frames[n - 1], n, len(frames)) for n in numbers)
        return chain([next(pages)], pages)
    with open_pdf(request) as pdf:
        count = len(pdf)
        numbers = _chosen(request, count)
        canvases = [_canvas(request, _paper(*pdf.get_page_size(n - 1))) for n in numbers]
    return (_pdf_page(request, n, c, count) for n, c in zip(numbers, canvases, strict=True))


@contextmanager
def open_pdf(request: DerenderRequest) -> Iterator[Any]:
    """The request's `pypdfium2.PdfDocument`, with PDFium's lock held until it is closed."""
    import pypdfium2

    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(request.data) as pdf:
                pdf.init_forms()
                yield pdf
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                reason = "is locked with a password; save an unlocked copy"
            else:
                reason = "is damaged or has no pages; export or download it again"
            raise InputError(f"{request.name} {reason}.") from error


def draw_pdf_page(page: Any, width: int, height: int) -> "Image":
    """A `pypdfium2.PdfPage` as an RGB image of exactly this size. Call it inside `open_pdf`."""
    import pypdfium2
    from pypdfium2 import raw

    bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx, rev_byteorder=True)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    place = (bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDF_RenderPageBitmap(*place)
    if page.formenv:
        raw.FPDF_FFLDraw(page.formenv, *place)
    image: Image = bitmap.to_pil().convert("RGB")
    return image


def _chosen(request: DerenderRequest, count: int) -> range:
    if request.page is None:
        what = f"pages in {request.name}"
        limits.enforce(count, limits.MAX_PDF_PAGES, what, "choose one with --page")
        return range(1, count + 1)
    if not 1 <= request.page <= count:
        advice = "leave --page out" if count == 1 else f"choose one from 1 to {count}"
        raise InputError(f"{request.name} has no page {request.page}; {advice}.")
    return range(request.page, request.page + 1)


def _paper(width_pt: float, height_pt: float) -> Canvas:
    longest_in = max(width_pt, height_pt, 1) / 72
    dpi = 2 * PRINT_DPI if longest_in <= _SMALL_PAPER_IN else PRINT_DPI
    dpi = min(dpi, math.floor(_LONGEST_PDF_SIDE / longest_in))
    return Canvas(round(width_pt * dpi / 72), round(height_pt * dpi / 72), dpi)


def _canvas(request: DerenderRequest, own: Canvas) -> Canvas:
    asked = request.canvas
    if asked and abs(asked.width * own.height / asked.height / own.width - 1) > _SHAPE_TOLERANCE:
        raise InputError(
            f"{request.name} is {own}, a different shape from {asked}; "
            "derender it without --size, then use `anypage resize`."
        )
    return asked or own


def _pdf_page(request: DerenderRequest, number: int, canvas: Canvas, count: int) -> Raster:
    with open_pdf(request) as pdf:
        image = draw_pdf_page(pdf[number - 1], canvas.width, canvas.height)
    return Raster(image, canvas, number, count)


def _picture_page(request: DerenderRequest, frame: int, number: int, count: int) -> Raster:
    from PIL import Image

    image = open_image(request.data, request.name, frame)
    stated_dpi, down_dpi = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    if down_dpi and 1.5 < stated_dpi / down_dpi < 2.5:  # a fax's dots are twice as tall as wide
        image = image.resize((image.width, round(image.height * stated_dpi / down_dpi)))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    shrink = min(
        1.0,
        limits.MAX_CANVAS_SIDE / max(image.size),
        math.sqrt(limits.MAX_CANVAS_PIXELS / (image.width * image.height)),
    )
    own = Canvas.of(int(image.width * shrink), int(image.height * shrink))
    # Screens and cameras write 72 or 96 without meaning it; a scanner's resolution is real.
    if 99.5 <= stated_dpi <= 2400:
        own = Canvas(own.width, own.height, round(stated_dpi) * shrink)
    canvas = _canvas(request, own)
    image = image.resize((canvas.width, canvas.height), Image.Resampling.LANCZOS)
    return Raster(image, canvas, number, count)
