"""CIEDE2000 between sRGB colours, after Sharma, Wu and Dalal (2005)."""

from collections.abc import Sequence
from math import atan2, cos, degrees, exp, hypot, radians, sin, sqrt

_TO_XYZ = (
    (0.4124564, 0.3575761, 0.1804375),
    (0.2126729, 0.7151522, 0.0721750),
    (0.0193339, 0.1191920, 0.9503041),
)
_D65 = (0.95047, 1.0, 1.08883)


def delta_e(first: Sequence[float], second: Sequence[float]) -> float:
    """How different two colours look: 0 if equal, about 100 from black to white."""
    (l1, a1, b1), (l2, a2, b2) = _lab(first), _lab(second)
    stretch = 1.5 - _vividness((hypot(a1, b1) + hypot(a2, b2)) / 2) / 2
    c1, c2 = hypot(a1 * stretch, b1), hypot(a2 * stretch, b2)
    h1, h2 = degrees(atan2(b1, a1 * stretch)), degrees(atan2(b2, a2 * stretch))
    turn = (h2 - h1 + 180) % 360 - 180
    hue, chroma, from_grey = (h1 + turn / 2) % 360, (c1 + c2) / 2, ((l1 + l2) / 2 - 50) ** 2
    terms = ((-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.2, 4, -63))
    hue_weight = 1 + sum(size * cos(radians(n * hue + phase)) for size, n, phase in terms)
    d_light = (l2 - l1) / (1 + 0.015 * from_grey / sqrt(20 + from_grey))
    d_chroma = (c2 - c1) / (1 + 0.045 * chroma)
    d_hue = 2 * sqrt(c1 * c2) * sin(radians(turn / 2)) / (1 + 0.015 * chroma * hue_weight)
    rotation = -2 * _vividness(chroma) * sin(radians(60 * exp(-(((hue - 275) / 25) ** 2))))
    return sqrt(d_light**2 + d_chroma**2 + d_hue**2 + rotation * d_chroma * d_hue)


def _vividness(chroma: float) -> float:
    return sqrt(chroma**7 / (chroma**7 + 25**7))


def _lab(color: Sequence[float]) -> tuple[float, float, float]:
    linear = [
        c / 255 / 12.92 if c <= 0.04045 * 255 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in color
    ]
    shares = [
        sum(weight * c for weight, c in zip(row, linear, strict=True)) / white
        for row, white in zip(_TO_XYZ, _D65, strict=True)
    ]
    x, y, z = (t ** (1 / 3) if t > 216 / 24389 else t * 841 / 108 + 4 / 29 for t in shares)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)
