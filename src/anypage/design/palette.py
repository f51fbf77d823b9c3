"""A page's six colours, and the tones that keep text readable on each surface made from them."""

import colorsys
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from anypage.core.colors import contrast, from_hex, luminance, mix
from anypage.core.layout import RGB

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_READABLE = 4.6  # WCAG AA, with room for rounding
_DARK, _PALE = 0.05, 0.62  # luminances past which a colour can only be a ground
_PAPER = 0.85  # a colour of this luminance is paper as it stands
_ALL_BUT = 4.1  # from this contrast, even a red or orange can be lightened and stay itself
_CLOSE = 3.4  # from this, the change that makes another colour readable is hardly seen
_NEARLY = 2.6  # and from this, it is still the same colour
_FAINT = 22  # a distance in RGB that is seen, and does not disturb reading
_LOUD = 0.45  # paper of this chroma is itself the design's main colour


class Palette(NamedTuple):
    """The colours in the order in which designs and styles list them."""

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
        reddish = _is_red(self.accent) and chroma(self.paper) < 0.06
        return self.accent_2 if reddish or chroma(self.accent) < 0.1 else self.accent


class Tones(NamedTuple):
    """The colours of one surface. `text`, `soft` and the marks meet AA on `ground` and `fill`."""

    ground: RGB
    text: RGB
    soft: RGB  # secondary text
    mark: RGB  # emphasised text and ornament
    mark_2: RGB  # a second emphasis, in another of the accents if one will read
    line: RGB
    fill: RGB  # cards
    echo: RGB  # ornament faint enough to lie under text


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


def with_colors(palette: Palette, colors: Sequence[RGB]) -> Palette:
    """`palette` rebuilt round asked-for colours. Light paper stays light, and dark stays dark.

    Artwork is drawn for its design's paper, so each colour keeps the part that it plays.
    """
    darks = [c for c in colors if luminance(c) < _DARK]
    pales = [c for c in colors if luminance(c) > _PALE and chroma(c) < 0.3]
    vivid = [c for c in colors if c not in darks and c not in pales]
    hue = next((c for c in colors if chroma(c) > 0.08), colors[0])
    # Yellow has no dark shade but mud, so another colour gives one, or else it is charcoal.
    shady = next((c for c in colors if chroma(c) > 0.08 and not _muddies(c)), BLACK)
    deep = darks[0] if darks else _shade(shady, 0.17, 0.6)
    if is_dark(palette.paper):
        loud = chroma(palette.paper) > _LOUD and not darks and vivid and is_dark(vivid[0])
        paper = vivid.pop(0) if loud else deep if darks else _shade(shady, 0.13, 0.55)
        ink = mix(WHITE, hue, 0.06)
        deep = mix(paper, BLACK, 0.45) if luminance(paper) > 0.012 else mix(paper, WHITE, 0.08)
        accents = sorted([*vivid, *pales], key=lambda color: contrast(color, paper) < 2.5)
        accents = accents or [_shade(hue, 0.72, 0.7)]
        if contrast(accents[0], paper) < 2.5:
            accents.insert(0, _shade(accents[0], 0.7, 0.7))
    else:
        loud = chroma(palette.paper) > _LOUD and len(colors) > 1
        bright = next((c for c in vivid if loud and not is_dark(c)), None)
        paper = bright or (_as_paper(pales[0]) if pales else _shade(hue, 0.97, 0.35))
        if palette.paper == WHITE:  # it is meant for an office printer
            paper = WHITE
        ink = _shade(deep, 0.12, 0.4)
        strong = [c for c in colors if c not in pales and c != bright]
        tints = [c for c in pales if chroma(c) > 0.08]
        accents = [*(strong or [_shade(hue, 0.42, 0.6)]), *tints]
    accents += [_tint(accents), mix(accents[0], deep, 0.4)]
    return Palette(paper, ink, accents[0], accents[1], accents[2], deep)


def _is_red(color: RGB) -> bool:
    """Whether it is a red or a burnt orange, which turns pink or salmon when lightened."""
    return hue_distance(color, (255, 20, 30)) < 0.11


def _tint(accents: Sequence[RGB]) -> RGB:
    """A pale companion for too few colours: a tint that is still one of them, or else a grey."""
    kept = (c for c in accents if chroma(c) > 0.08 and not (_is_red(c) or _is_orange(c)))
    return _shade(next(kept, BLACK), 0.78, 0.42)


def _is_orange(color: RGB) -> bool:
    """Whether it is a strong orange, which turns beige when lightened and brown when darkened."""
    return hue_distance(color, (255, 120, 0)) < 0.06 and chroma(color) > 0.6


def _as_paper(pale: RGB) -> RGB:
    return pale if luminance(pale) > _PAPER else mix(pale, WHITE, 0.5)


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
        "accent-3": palette.accent_3,
        "white": WHITE,
        "light": max(paper, palette.ink, key=luminance),
    }
    return {name: _tones(ground, palette) for name, ground in grounds.items()}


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
    others = (c for c in palette.accents[1:] if c != mark and _stays_itself(c, ground))
    soft, mark, mark_2 = (
        readable(color, extreme, ground, fill) for color in (soft, mark, next(others, mark))
    )
    echo = mix(ground, fill, min(0.7, _FAINT / max(1.0, math.dist(ground, fill))))
    return Tones(ground, text, soft, mark, mark_2, mix(ground, text, 0.22), fill, echo)


def _stays_itself(color: RGB, ground: RGB) -> bool:
    """Whether it is still the same colour, once it has been made readable on a ground."""
    if is_dark(ground) and (_is_orange(color) or (_is_red(color) and chroma(color) > 0.3)):
        return contrast(color, ground) >= _ALL_BUT
    return contrast(color, ground) >= (_CLOSE if is_dark(ground) or _is_orange(color) else _NEARLY)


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
    if is_dark(ground) and is_dark(accent):
        # Lightened, a deep colour turns grey or neon, so another accent or the text is better.
        vivid = [c for c in palette.accents if chroma(c) > 0.3]
        for among, least in ((vivid, _READABLE), (palette.accents, _CLOSE)):
            for color in among:
                if contrast(color, ground) >= least and _stays_itself(color, ground):
                    return color
        return None
    too_bright = not (_stays_itself(accent, ground) or is_dark(ground))
    if too_bright and palette.deep in palette.accents:
        return palette.deep  # a brand's own dark colour is better than its bright one browned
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
