"""The size of a page, in CSS pixels and on paper."""

import re

from msgspec import Struct

from anypage.core import limits
from anypage.core.errors import InputError
from anypage.core.label_stock import label_stock

SCREEN_DPI = 96.0
PRINT_DPI = 150.0
_PER_INCH = {"in": 1.0, "ft": 1 / 12, "m": 0.0254, "cm": 2.54, "mm": 25.4}
_SPELLINGS = {
    "in": r"inch(?:es)?|[\"”″]",
    "ft": r"f(?:ee|oo)t|['’′]",
    "m": r"met(?:re|er)s?",
    "x": "by",
}
_FINE_DPI = 2 * PRINT_DPI  # for cards and labels
_LONGEST_PRINT_SIDE = 7200  # pixels: 48 in at PRINT_DPI, which holds A0
_LONGEST_PDF_IN = 200  # 14,400 units, the largest page in ISO 32000-1, annex C
_SCREEN_SIDE = 1080  # the shorter one of a size that is given as a ratio
_PAPERS_MM = {
    "a3": (297.0, 420.0),
    "a4": (210.0, 297.0),
    "a5": (148.0, 210.0),
    "a6": (105.0, 148.0),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
_OTHER_SIZES = {
    "business-card": (1050, 600, 300.0),
    "postcard": (1800, 1200, 300.0),
    "invitation": (1500, 2100, 300.0),
    "ticket": (1650, 600, 300.0),
    "slide": (1920, 1080, 144.0),
    "square": (1080, 1080, SCREEN_DPI),
    "post": (1080, 1350, SCREEN_DPI),
    "story": (1080, 1920, SCREEN_DPI),
    "banner": (1456, 180, SCREEN_DPI),
    "infographic": (800, 2000, SCREEN_DPI),
}
#: Known by name only: their pixels alone mean something else, as A2's mean A4 at 300 dpi.
_MORE_PAPERS = {
    "a0": (841.0, 1189.0, PRINT_DPI),
    "a1": (594.0, 841.0, PRINT_DPI),
    "a2": (420.0, 594.0, PRINT_DPI),
    "a7": (74.0, 105.0, _FINE_DPI),
    "dl": (99.0, 210.0, PRINT_DPI),
    "half-letter": (139.7, 215.9, PRINT_DPI),
    "uk-business-card": (85.0, 55.0, _FINE_DPI),
}
_ALIASES = {
    "us-letter": "letter",
    "us-business-card": "business-card",
    "business-card-us": "business-card",
    "business-card-uk": "uk-business-card",
}
_RATIO = re.compile(r"([1-9]\d?):([1-9]\d?)")
_NUMBER = r"(\d{1,6}(?:\.\d{1,4})?)"
_UNIT = r"(px|in|ft|cm|mm|m)?"
_SIZE = re.compile(rf"{_NUMBER}{_UNIT}[x×*]{_NUMBER}{_UNIT}(?:@{_NUMBER}(?:dpi)?)?")


class Canvas(Struct, frozen=True):
    """A page's size in CSS pixels, and how many of them make a printed inch."""

    width: int
    height: int
    dpi: float = SCREEN_DPI

    def __post_init__(self) -> None:
        low, high = limits.MIN_CANVAS_SIDE, limits.MAX_CANVAS_SIDE
        if not (low <= self.width <= high and low <= self.height <= high):
            raise InputError(
                f"A canvas of {self} is out of range; use {low} to {high:,} px a side."
            )
        if not 10 <= self.dpi <= 2400:
            raise InputError(f"A resolution of {self.dpi:g} dpi is out of range; use 10 to 2400.")
        area = self.width * self.height
        limits.enforce(area, limits.MAX_CANVAS_PIXELS, "canvas pixels", "choose a smaller size")

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @classmethod
    def of(cls, width: int, height: int) -> "Canvas":
        """A canvas that prints as the paper it matches, and otherwise at 96 dpi."""
        sides = tuple(sorted((width, height)))
        return cls(width, height, _KNOWN_DPI.get(sides, SCREEN_DPI))

    @classmethod
    def parse(cls, size: "str | Canvas") -> "Canvas":
        """Read `1275x1650`, `1275x1650@150`, `8x3ft`, `16:9`, `a4-landscape` or `story`."""
        if isinstance(size, Canvas):
            return size
        name = re.sub(r"[\s_]+", "-", size.strip().lower())
        base = name.removesuffix("-landscape").removesuffix("-portrait")
        if named := NAMED_SIZES.get(_ALIASES.get(base, base)) or _label(base) or _ratio(base):
            if base == name:
                return named
            sides = sorted((named.width, named.height), reverse=name.endswith("-landscape"))
            return cls(sides[0], sides[1], named.dpi)
        name = "".join(size.lower().split())
        for short, spellings in _SPELLINGS.items():
            name = re.sub(spellings, short, name)
        match = _SIZE.fullmatch(name)
        if not match or (match[2] and match[4] and match[2] != match[4]):
            raise InputError(
                f"{size[:40]!r} is not a size; give WIDTHxHEIGHT in px, mm, cm, m, in or ft, "
                f"a ratio such as 16:9, or one of {', '.join(NAMED_SIZES)}."
            )
        unit = match[4] or match[2] or "px"
        width, height = float(match[1]), float(match[3])
        if not (match[2] or match[4]) and 0 < min(width, height) < limits.MIN_CANVAS_SIDE:
            raise InputError(
                f"{size[:40]!r} is out of range in pixels; add a unit, such as in or cm."
            )
        if unit == "px" and not match[5]:
            return cls.of(round(width), round(height))
        dpi = float(match[5] or _paper_dpi(max(width, height) / _PER_INCH[unit], size))
        scale = 1.0 if unit == "px" else dpi / _PER_INCH[unit]
        return cls(round(width * scale), round(height * scale), dpi)

    @property
    def size_pt(self) -> tuple[float, float]:
        """Printed width and height in points."""
        return self.width * 72 / self.dpi, self.height * 72 / self.dpi


def print_dpi(longest_in: float) -> float:
    """The resolution that print needs. A large format is seen from afar, and needs less."""
    return min(PRINT_DPI, float(_LONGEST_PRINT_SIDE // max(longest_in, 1)))


def _paper_dpi(longest_in: float, size: str) -> float:
    if longest_in > _LONGEST_PDF_IN:
        raise InputError(
            f"{size[:40]!r} is longer than the 5.08 m (200 in) that a PDF page may be; give half "
            "or a tenth of each side, and tell the printer that scale."
        )
    return print_dpi(longest_in)


def _sheet(width_mm: float, height_mm: float, dpi: float) -> Canvas:
    return Canvas(round(width_mm / 25.4 * dpi), round(height_mm / 25.4 * dpi), dpi)


def _paper(name: str, dpi: float) -> Canvas:
    return _sheet(*_PAPERS_MM[name], dpi)


def _label(name: str) -> Canvas | None:
    stock = label_stock(name)
    return _sheet(*stock.label_mm, _FINE_DPI) if stock else None


def _ratio(name: str) -> Canvas | None:
    """A wide one is a slide, and any other is for a phone."""
    if not (found := _RATIO.fullmatch(name)):
        return None
    across, down = int(found[1]), int(found[2])
    scale = _SCREEN_SIDE / min(across, down)
    dpi = NAMED_SIZES["slide"].dpi if across > down else SCREEN_DPI
    return Canvas(round(across * scale), round(down * scale), dpi)


NAMED_SIZES: dict[str, Canvas] = {
    **{name: _paper(name, PRINT_DPI) for name in _PAPERS_MM},
    **{name: Canvas(*size) for name, size in _OTHER_SIZES.items()},
    **{name: _sheet(*size) for name, size in _MORE_PAPERS.items()},
}
# Later entries win: A4 at 150 dpi has the same pixels as A6 at 300.
_KNOWN_DPI = {
    tuple(sorted((canvas.width, canvas.height))): canvas.dpi
    for canvas in (
        *(_paper(name, 300.0) for name in _PAPERS_MM),
        *(size for name, size in NAMED_SIZES.items() if name not in _MORE_PAPERS),
        Canvas(1414, 2000, 171.0),
    )
}
