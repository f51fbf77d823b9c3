"""A page's six colours, and the tones that keep text readable on each surface made from them."""

import colorsys
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from anypage.core.colors import contrast, from_hex, luminance
from anypage.core.layout import RGB

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_READABLE = 4.6  # WCAG AA, with room for rounding
# Text on a photo lies on a scrim this opaque, so even white beneath leaves it readable.
SCRIM = 0.84


class Palette(NamedTuple):
    """The colours in the order of styles.toml."""

    paper: RGB
    ink: RGB
    accent: RGB
    accent_2: RGB
    accent_3: RGB
    deep: RGB

    @classmethod
    def parse(cls, text: str) -> "Palette":
        return cls(*map(from_hex, text.split()))

    @property
    def accents(self) -> tuple[RGB, RGB, RGB]:
        return self.accent, self.accent_2, self.accent_3

    @property
    def wash(self) -> RGB:
        """The colour that tints cards and bands. Red would turn them pink, so it gives way."""
        reddish = hue_distance(self.accent, (255, 20, 30)) < 0.11 and chroma(self.paper) < 0.06
        return self.accent_2 if reddish or chroma(self.accent) < 0.1 else self.accent


class Tones(NamedTuple):
    """The colours of one surface. `text`, `soft` and `mark` meet AA on `ground` and on `fill`."""

    ground: RGB
    text: RGB
    soft: RGB  # secondary text
    mark: RGB  # emphasised text and ornament
    line: RGB
    fill: RGB  # cards


def mix(first: RGB, second: RGB, share: float) -> RGB:
    """`first` with `share` of `second` in it."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def is_dark(color: RGB) -> bool:
    """Whether white reads better on `color` than black does."""
    return luminance(color) < 0.18


def chroma(color: RGB) -> float:
    """How colourful it is, from 0 for a grey to 1."""
    return (max(color) - min(color)) / 255


def hue_distance(first: RGB, second: RGB) -> float:
    """From 0 for the same hue to 1 for its opposite."""
    turn = abs(_hls(first)[0] - _hls(second)[0])
    return 2 * min(turn, 1 - turn)


def on_light_paper(palette: Palette) -> Palette:
    """The palette for a page that will be printed or written on; dark paper becomes its panels."""
    if luminance(palette.paper) > 0.75:
        return palette
    if not is_dark(palette.paper):
        return palette._replace(paper=mix(WHITE, palette.paper, 0.1))
    paper, dark = mix(palette.ink, WHITE, 0.6), palette.paper
    if chroma(dark) > 0.4:
        return palette._replace(paper=paper, ink=palette.deep, accent=dark, accent_2=palette.accent)
    if _muddies(palette.accent):
        return palette._replace(paper=paper, ink=dark, deep=dark)
    accent = readable(palette.accent, dark, paper)
    return Palette(paper, dark, accent, palette.accent, palette.accent_2, dark)


def with_colors(palette: Palette, colors: Sequence[RGB], *, exact: bool) -> Palette:
    """`palette` rebuilt round some wished-for colours; `exact` keeps the first as the accent."""
    darks = [c for c in colors if luminance(c) < 0.05]
    pales = [c for c in colors if luminance(c) > 0.62 and chroma(c) < 0.3]
    vivid = [c for c in colors if c not in darks and c not in pales]
    if exact:
        vivid = [colors[0], *(c for c in vivid if c != colors[0])]
    lead = (vivid or darks or pales)[0]
    if not exact:
        vivid.sort(key=lambda color: chroma(color) < 0.15)
    tinted = next((c for c in (*vivid, *darks, *pales) if chroma(c) > 0.08), lead)
    deep = (
        darks[0]
        if darks
        else _shade(tinted, 0.16 if exact or is_dark(palette.paper) else 0.24, 0.55)
    )
    if (is_dark(palette.paper) and not (pales and not darks) and not exact) or (
        darks and darks[0] == colors[0] and vivid and not exact
    ):
        paper, ink = deep, mix(WHITE, tinted, 0.07)
        deep = mix(paper, BLACK, 0.45) if luminance(paper) > 0.012 else mix(paper, WHITE, 0.08)
        accent = vivid[0] if vivid else pales[0] if pales else palette.accent
    else:
        paper = mix(pales[0], WHITE, 0.45) if pales else _shade(tinted, 0.97, 0.35)
        ink = _shade(deep, 0.12, 0.4)
        accent = vivid[0] if vivid else darks[0] if darks else _shade(tinted, 0.4, 0.6)
    others = [*vivid[1:], *(c for c in pales if chroma(c) > 0.08)]
    third = mix(accent, deep, 0.45) if exact or len(colors) > 1 else palette.accent_3
    others += [mix(accent, WHITE, 0.55), third]
    return Palette(paper, ink, accent, others[0], others[1], deep)


def readable(color: RGB, toward: RGB, *grounds: RGB) -> RGB:
    """`color`, made as much lighter or darker (like `toward`) as it needs to read on `grounds`."""
    hue, light, saturation = _hls(color)
    goal = 0.0 if is_dark(toward) else 1.0
    for step in range(26):
        tried = _rgb(hue, light + (goal - light) * step / 25, saturation) if step else color
        if all(contrast(tried, ground) >= _READABLE for ground in grounds):
            break
    return tried


@lru_cache(maxsize=256)
def surfaces(palette: Palette) -> dict[str, Tones]:
    """The tones of every surface, by the name that follows `on-` in its CSS class."""
    paper, dark = palette.paper, is_dark(palette.paper)
    wash = palette.wash
    grounds = {
        "paper": paper,
        "tint": mix(paper, palette.ink, 0.08) if dark else mix(paper, wash, _wash(paper, wash)),
        "deep": palette.deep,
        # Black on a red that is only just too light for white reads badly.
        "accent": deepened(palette.accent) if luminance(palette.accent) < 0.23 else palette.accent,
        "accent-2": palette.accent_2,
        "white": WHITE,
        "pale": max(paper, palette.ink, key=luminance),
    }
    for number, color in enumerate((*palette.accents, palette.ink), 1):
        share = 0.22 if dark else min(0.8, 2 * _wash(paper, color))
        grounds[f"tone-{number}"] = mix(paper, color, share / 2 if number == 4 else share)
    tones = {name: _tones(ground, palette) for name, ground in grounds.items()}
    night = _shade(min(palette.deep, palette.ink, paper, key=luminance), 0.07, 0.5)
    tones["photo"] = _tones(mix(night, WHITE, 1 - SCRIM), palette)._replace(ground=night)
    return tones


def _wash(paper: RGB, color: RGB) -> float:
    """The share of `color` that tints `paper` just visibly."""
    return min(0.5, 26 / max(1.0, math.dist(paper, color)))


def deepened(color: RGB) -> RGB:
    """A colour dark enough to carry white words, unless that would turn it to mud."""
    return color if _muddies(color) else readable(color, BLACK, WHITE)


def _muddies(color: RGB) -> bool:
    """Whether it is a bright yellow or lime, which turns to mud when darkened."""
    return chroma(color) > 0.6 and luminance(color) > 0.5


def _tones(ground: RGB, palette: Palette) -> Tones:
    extreme = WHITE if is_dark(ground) else BLACK
    own = min(palette.ink, palette.paper, key=lambda color: contrast(color, extreme))
    text = readable(own, extreme, ground)
    fill = _fill(ground, text, palette)
    soft, mark = mix(text, ground, 0.2), _mark(ground, fill, palette) or text
    soft, mark = (readable(color, extreme, ground, fill) for color in (soft, mark))
    return Tones(ground, text, soft, mark, mix(ground, text, 0.22), fill)


def _fill(ground: RGB, text: RGB, palette: Palette) -> RGB:
    """A card's colour: a step from the ground, and away from the text if contrast is scarce."""
    if contrast(text, ground) < 7.5:
        return mix(ground, BLACK if is_dark(ground) else WHITE, 0.2)
    if is_dark(ground):
        return mix(ground, text, 0.075)
    if luminance(ground) < 0.9:
        return mix(ground, WHITE, 0.7)
    return mix(ground, palette.wash, 0.72 * _wash(ground, palette.wash))


def _mark(ground: RGB, fill: RGB, palette: Palette) -> RGB | None:
    """The accent that can emphasise text on a ground, if need be after a change of lightness."""
    accent, plain = palette.accent, chroma(ground) < 0.3 and ground != palette.accent
    adaptable = plain and (is_dark(ground) or not _muddies(accent))
    if contrast(accent, ground) > 3 or (adaptable and ground == palette.paper):
        return accent
    for color in palette.accents:
        if min(contrast(color, ground), contrast(color, fill)) >= _READABLE:
            return color
    return accent if adaptable else None


def _shade(color: RGB, light: float, most_saturation: float) -> RGB:
    hue, _, saturation = _hls(color)
    return _rgb(hue, light, min(saturation, most_saturation))


def _hls(color: RGB) -> tuple[float, float, float]:
    return colorsys.rgb_to_hls(*(channel / 255 for channel in color))


def _rgb(hue: float, light: float, saturation: float) -> RGB:
    red, green, blue = (round(c * 255) for c in colorsys.hls_to_rgb(hue, light, saturation))
    return red, green, blue
