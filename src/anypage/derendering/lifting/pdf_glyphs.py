"""What PDFium knows of a page: each glyph's place, font and colour, and the page without text."""

import ctypes
import math
import re
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from pypdfium2 import raw

from anypage.core.canvas import Canvas
from anypage.core.layout import RGB, Box
from anypage.core.rasters import draw_pdf_page
from anypage.derendering.frames import Array, turn

_FINE = 64  # PDFium maps points to whole pixels only, so it is asked about a larger page
_LIGATURE_LETTERS = 3
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")


class Font(NamedTuple):
    """The weights of a variable font share one name, and a Type 3 font has none."""

    name: str
    handle: int


class Pen(NamedTuple):
    """How a run of glyphs is drawn. `size` is in pixels."""

    font: Font
    size: float
    color: RGB
    angle: float


class Glyph(Struct):
    """One glyph. All but `box` lie in the frame turned by its pen's angle."""

    text: str
    pen: Pen
    box: Box  # its ink on the page
    left: float  # of its ink
    right: float
    start: float  # of its advance
    stop: float
    baseline: float
    spaced: bool  # the file puts a space before it
    order: int
    link: str = ""
    rise: int = 0
    owner: int = 0  # the address of the text object that draws it


class _Mapping:
    """From a page's points to its canvas's pixels, whatever its rotation and crop."""

    def __init__(self, page: Any, canvas: Canvas) -> None:
        def device(x: float, y: float) -> tuple[float, float]:
            across, down = ctypes.c_int(), ctypes.c_int()
            size = canvas.width * _FINE, canvas.height * _FINE
            raw.FPDF_PageToDevice(page, 0, 0, *size, 0, x, y, across, down)
            return across.value / _FINE, down.value / _FINE

        (self._e, self._f), (a, b), (c, d) = device(0, 0), device(1000, 0), device(0, 1000)
        self._a, self._b = (a - self._e) / 1000, (b - self._f) / 1000
        self._c, self._d = (c - self._e) / 1000, (d - self._f) / 1000

    def vector(self, x: float, y: float) -> tuple[float, float]:
        return self._a * x + self._c * y, self._b * x + self._d * y

    def point(self, x: float, y: float) -> tuple[float, float]:
        across, down = self.vector(x, y)
        return across + self._e, down + self._f

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x, y), (u, v) = self.point(left, bottom), self.point(right, top)
        return Box(min(x, u), min(y, v), abs(x - u), abs(y - v))


def load_flat(pdf: Any, number: int) -> Any:
    """A page of an open PDF, with what was typed into its form fields made part of its text."""
    if pdf.formenv:
        page = pdf[number - 1]
        # Flattening takes a page that inherits its size for US Letter, so the size is stated.
        shown = page.get_bbox()
        page.set_mediabox(*shown)
        page.set_cropbox(*shown)
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
    return pdf[number - 1]


def read_glyphs(page: Any, canvas: Canvas) -> list[Glyph]:
    """The glyphs of a `pypdfium2.PdfPage` in the order drawn, without its spaces."""
    _drop_paraphrases(page)
    mapping, text = _Mapping(page, canvas), page.get_textpage()
    glyphs: list[Glyph] = []
    pens: dict[int, Pen] = {}
    x, y, spaced = ctypes.c_double(), ctypes.c_double(), False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        owner = raw.FPDFText_GetTextObject(text, index)
        character = "-" if code in (2, 0xAD) else chr(min(code, 0x10FFFF))
        if character.isspace() or not owner:
            spaced |= not raw.FPDFText_IsGenerated(text, index)
            continue
        if (address := address_of(owner)) not in pens:
            pens[address] = _pen(text, index, mapping)
        pen, box = pens[address], mapping.box(*text.get_charbox(index))
        if (
            glyphs
            and (glyphs[-1].owner, glyphs[-1].box) == (address, box)
            and glyphs[-1].text != character
        ):
            glyphs[-1].text += character  # a ligature, or half of a surrogate pair
            continue
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        start, baseline = turn(*mapping.point(x.value, y.value), -pen.angle)
        left, right = _along(box, pen)
        stop = _along(mapping.box(*text.get_charbox(index, loose=True)), pen, 1.15)[1]
        glyphs.append(Glyph(character, pen, box, left, right, start, stop, baseline, spaced, index))
        glyphs[-1].owner, spaced = address, False
    for area, link in _links(page, mapping):
        for glyph in glyphs:
            if area.intersection(glyph.box).area > glyph.box.area / 2:
                glyph.link = link
    return glyphs


def address_of(text_object: Any) -> int:
    """What tells one of PDFium's objects from another."""
    return ctypes.addressof(text_object.contents)


def draw_without_text(page: Any, width: int, height: int) -> Array:
    """The page with none of its text. This changes the open page, and never the file."""
    for text in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(text, False)
    return np.array(draw_pdf_page(page, width, height))


def _drop_paraphrases(page: Any) -> None:
    """PDFium reports ActualText in place of what is drawn. Only a ligature's is wanted."""
    size, value = ctypes.c_ulong(), (ctypes.c_ubyte * 16)()
    for text in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]):
        for index in reversed(range(raw.FPDFPageObj_CountMarks(text))):
            mark = raw.FPDFPageObj_GetMark(text, index)
            stated = raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", value, 16, size)
            is_utf16 = bytes(value[:2]) == b"\xfe\xff"
            if stated and (size.value // 2 - 1 if is_utf16 else size.value) > _LIGATURE_LETTERS:
                raw.FPDFPageObjMark_RemoveParam(text, mark, b"ActualText")


def _along(box: Box, pen: Pen, height_em: float = 0.65) -> tuple[float, float]:
    """The ends, along its line, of a glyph of which only the upright bounds are known."""
    if not pen.angle:
        return box.x, box.right
    middle = turn(box.x + box.w / 2, box.y + box.h / 2, -pen.angle)[0]
    cos, sin = map(abs, turn(1, 0, pen.angle))
    height = height_em * pen.size
    length = (box.w - height * sin) / cos if cos > sin else (box.h - height * cos) / sin
    return middle - abs(length) / 2, middle + abs(length) / 2


def _pen(text: Any, index: int, mapping: _Mapping) -> Pen:
    name, matrix = ctypes.create_string_buffer(256), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    raw.FPDFText_GetMatrix(text, index, matrix)
    channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetFillColor(text, index, *channels)
    along, up = mapping.vector(matrix.a, matrix.b), mapping.vector(matrix.c, matrix.d)
    height = abs(along[0] * up[1] - along[1] * up[0]) / (math.hypot(*along) or 1)
    handle = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(text, index))
    font = Font(
        _SUBSET_TAG.sub("", name.value.decode(errors="replace")),
        ctypes.cast(handle, ctypes.c_void_p).value or 0,
    )
    size = round(abs(raw.FPDFText_GetFontSize(text, index)) * height, 2)
    angle = round(math.degrees(math.atan2(along[1], along[0])), 1) or 0.0
    return Pen(font, size, (channels[0].value, channels[1].value, channels[2].value), angle)


def _links(page: Any, mapping: _Mapping) -> list[tuple[Box, str]]:
    links = []
    position, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        action, address = raw.FPDFLink_GetAction(link), ctypes.create_string_buffer(2048)
        if action and raw.FPDFLink_GetAnnotRect(link, area):
            raw.FPDFAction_GetURIPath(page.pdf, action, address, len(address))
            box = mapping.box(area.left, area.bottom, area.right, area.top)
            links.append((box, address.value.decode(errors="replace")))
    return links
