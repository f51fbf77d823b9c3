"""A full set of illustration colours from a page's palette, mixed in Oklab."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from anypage.core.colors import from_hex, to_hex

_Vector = tuple[float, ...]
# Björn Ottosson's matrices: linear sRGB to cone responses to Oklab, and back.
_TO_CONES = (
    (0.4122214708, 0.5363325363, 0.0514459929),
    (0.2119034982, 0.6806995451, 0.1073969566),
    (0.0883024619, 0.2817188376, 0.6299787005),
)
_TO_LAB = (
    (0.2104542553, 0.7936177850, -0.0040720468),
    (1.9779984951, -2.4285922050, 0.4505937099),
    (0.0259040371, 0.7827717662, -0.8086757660),
)
_FROM_LAB = (
    (1.0, 0.3963377774, 0.2158037573),
    (1.0, -0.1055613458, -0.0638541728),
    (1.0, -0.0894841775, -1.2914855480),
)
_FROM_CONES = (
    (4.0767416621, -3.3077115913, 0.2309699292),
    (-1.2684380046, 2.6097574011, -0.3413193965),
    (-0.0041960863, -0.7034186147, 1.7076147010),
)
_GOLD, _SLATE = "#f2b544", "#3c4654"


@dataclass(frozen=True)
class Inks:
    """Colours by role, as #rrggbb. `white` to `deep` are tones of the main hue, light to dark."""

    night: bool
    ground: str  # behind a still life: a step away from the page's own background
    white: str
    pale: str
    soft: str
    main: str
    deep: str
    accent: str
    glow: str  # a light accent
    extra: str

    @classmethod
    def of(cls, palette: Sequence[str], *, night: bool = False) -> "Inks":
        """Inks for a palette of background, main colour, accent and any more."""
        paper, *colors = palette
        dark_page = lightness(paper) < 0.45
        # The darker colour draws the shapes and the lighter one the sun. A dark page lends its own.
        lends = dark_page and (chroma(paper) > 0.012 or min(map(lightness, colors[:2])) > 0.7)
        pair = [paper, colors[0]] if lends else colors[:2]
        main, accent = sorted([*pair, _GOLD][:2], key=lightness)
        rest = [color for color in colors if color not in pair and chroma(color) > 0.04]
        if chroma(main) <= 0.015:
            main = tone(_SLATE, lightness(main))  # a scene in pure greys looks unfinished
        elif lightness(main) < 0.36:
            main = _saturate(main, 0.11)  # a near-black looks washed out when only lightened
        if chroma(accent) < 0.03:
            accent = rest.pop(0) if rest else _GOLD
        accent = tone(accent, min(max(lightness(accent), 0.66), 0.86))
        extra = rest[0] if rest else _neighbour(accent)
        night = night or dark_page
        return cls(
            night=night,
            ground=tone(main, 0.31, 0.07) if night else tone(accent, 0.92, 0.045),
            white=tone(accent, 0.98, 0.012),
            pale=tone(main, 0.9, 0.04),
            soft=tone(main, 0.72, 0.09),
            main=tone(main, min(max(lightness(main), 0.46), 0.58)),
            deep=tone(main, 0.2 if night else 0.29, 0.08),
            accent=accent,
            glow=tone(accent, 0.89, 0.1),
            extra=tone(extra, min(max(lightness(extra), 0.58), 0.78)),
        )


def lightness(color: str) -> float:
    """Perceived lightness, from 0 to 1."""
    return _lab(color)[0]


def chroma(color: str) -> float:
    """Colourfulness: 0 for grey, about 0.3 at most."""
    return math.hypot(*_lab(color)[1:])


def distance(first: str, second: str) -> float:
    """How different two colours look; 0.02 is just noticeable."""
    return math.dist(_lab(first), _lab(second))


def tone(color: str, light: float, most_chroma: float = 0.4) -> str:
    """The same hue at another lightness, and no more colourful than `most_chroma`."""
    _, a, b = _lab(color)
    scale = min(1.0, most_chroma / (math.hypot(a, b) or 1))
    return _hex(light, a * scale, b * scale)


def mix(first: str, second: str, share: float) -> str:
    """`first` with a `share` of `second`."""
    return _hex(*(x + (y - x) * share for x, y in zip(_lab(first), _lab(second), strict=True)))


def _neighbour(color: str) -> str:
    """The next colour round the hue circle: coral for gold, amber for red."""
    light, a, b = _lab(color)
    red = -20 < math.degrees(math.atan2(b, a)) < 45
    turned = complex(a, b) * cmath.rect(0.9, math.radians(44 if red else -36))
    return _hex(light + (0.1 if red else -0.1), turned.real, turned.imag)


def _saturate(color: str, least_chroma: float) -> str:
    _, a, b = _lab(color)
    scale = min(2.8, max(1.0, least_chroma / math.hypot(a, b)))
    return _hex(0.44, a * scale, b * scale)


def _apply(matrix: Sequence[_Vector], vector: Sequence[float]) -> list[float]:
    x, y, z = vector
    return [row[0] * x + row[1] * y + row[2] * z for row in matrix]


@lru_cache(maxsize=1024)
def _lab(color: str) -> _Vector:
    levels = (channel / 255 for channel in from_hex(color))
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels]
    return tuple(_apply(_TO_LAB, [math.cbrt(cone) for cone in _apply(_TO_CONES, linear)]))


def _hex(light: float, a: float, b: float) -> str:
    for scale in (1.0, 0.85, 0.7, 0.55, 0.4, 0.2, 0.0):  # give up chroma, never hue, to fit sRGB
        cones = [cone**3 for cone in _apply(_FROM_LAB, (light, a * scale, b * scale))]
        linear = _apply(_FROM_CONES, cones)
        if all(-0.002 <= c <= 1.002 for c in linear):
            break
    levels = (12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in linear)
    red, green, blue = (min(255, max(0, round(level * 255))) for level in levels)
    return to_hex((red, green, blue))
