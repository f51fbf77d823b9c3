"""Colour: mixing, and WCAG 2 luminance and contrast."""

import math
from functools import lru_cache

from anypage.core.layout import RGB as RGB

LEAST_CONTRAST = 1.25  # below this, text is lost in its background
_CLEAR_DISTANCE = 80  # in RGB; a strong change of hue reads even at equal luminance


@lru_cache(maxsize=4096)
def luminance(color: RGB) -> float:
    """Relative luminance, from 0 for black to 1 for white."""
    red, green, blue = (
        c / 255 / 12.92 if c / 255 <= 0.04045 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in color
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first: RGB, second: RGB) -> float:
    """The contrast ratio, from 1 to 21."""
    a, b = luminance(first) + 0.05, luminance(second) + 0.05
    return a / b if a > b else b / a


def vanishes(color: RGB, backdrop: RGB) -> bool:
    """Whether text of one colour cannot be made out on the other."""
    is_faint = contrast(color, backdrop) < LEAST_CONTRAST
    return is_faint and math.dist(color, backdrop) < _CLEAR_DISTANCE


def mix(first: RGB, second: RGB, share: float) -> RGB:
    """`first` with `share` of `second`, from 0 to 1, as CSS's `color-mix(in srgb)` gives."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def to_hex(color: RGB) -> str:
    """A colour as #rrggbb."""
    return "#{:02x}{:02x}{:02x}".format(*color)


def from_hex(color: str) -> RGB:
    """A #rrggbb colour as channels."""
    return int(color[1:3], 16), int(color[3:5], 16), int(color[5:7], 16)
