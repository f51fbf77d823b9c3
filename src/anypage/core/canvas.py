"""The size of a page, in CSS pixels and on paper."""

import re

from msgspec import Struct

from anypage.core import limits
from anypage.core.errors import InputError

SCREEN_DPI = 96.0
PRINT_DPI = 150.0
_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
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
_NUMBER = r"(\d{1,6}(?:\.\d{1,4})?)"
_UNIT = r"(px|in|cm|mm)?"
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
        """Read `1275x1650`, `1275x1650@150`, `210x297mm`, `a4`, `a4-landscape` or `story`."""
        if isinstance(size, Canvas):
            return size
        name = re.sub(r"[\s_]+", "-", size.strip().lower())
        base = name.removesuffix("-landscape").removesuffix("-portrait")
        if named := NAMED_SIZES.get(base):
            if base == name:
                return named
            sides = sorted((named.width, named.height), reverse=name.endswith("-landscape"))
            return cls(sides[0], sides[1], named.dpi)
        match = _SIZE.fullmatch("".join(size.lower().split()))
        if not match or (match[2] and match[4] and match[2] != match[4]):
            raise InputError(
                f"{size[:40]!r} is not a size; give WIDTHxHEIGHT in px, mm, cm or in, "
                f"or one of {', '.join(NAMED_SIZES)}."
            )
        unit = match[4] or match[2] or "px"
        width, height = float(match[1]), float(match[3])
        if unit == "px" and not match[5]:
            return cls.of(round(width), round(height))
        dpi = float(match[5] or PRINT_DPI)
        scale = 1.0 if unit == "px" else dpi / _PER_INCH[unit]
        return cls(round(width * scale), round(height * scale), dpi)

    @property
    def size_pt(self) -> tuple[float, float]:
        """Printed width and height in points."""
        return self.width * 72 / self.dpi, self.height * 72 / self.dpi


def _paper(name: str, dpi: float) -> Canvas:
    width, height = (round(mm / 25.4 * dpi) for mm in _PAPERS_MM[name])
    return Canvas(width, height, dpi)


NAMED_SIZES: dict[str, Canvas] = {
    **{name: _paper(name, PRINT_DPI) for name in _PAPERS_MM},
    **{name: Canvas(*size) for name, size in _OTHER_SIZES.items()},
}
# Later entries win: A4 at 150 dpi has the same pixels as A6 at 300.
_KNOWN_DPI = {
    tuple(sorted((canvas.width, canvas.height))): canvas.dpi
    for canvas in (
        *(_paper(name, 300.0) for name in _PAPERS_MM),
        *NAMED_SIZES.values(),
        Canvas(1414, 2000, 171.0),
    )
}
