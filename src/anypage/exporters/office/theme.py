"""The fonts and colours that some pages are made of, as an office theme names them."""

import colorsys
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from anypage.core.colors import contrast, luminance, mix
from anypage.core.layout import RGB, Layout, Text
from anypage.exporters.office.ooxml import filled
from anypage.exporters.office.typefaces import stack_of
from anypage.exporters.painted.scene import Font
from anypage.resources import fonts

WHITE: RGB = (255, 255, 255)
BLACK: RGB = (0, 0, 0)
_ACCENTS = 6
_LEAST_CHROMA = 28  # of 255; anything less reads as a grey
_APART = 40  # colours nearer than this, as points in RGB, count as one
_NEUTRAL_ACCENT: RGB = (52, 73, 94)
_HUE_STEP = 0.14  # of the colour wheel, between the accents that a design lacks


class Theme(NamedTuple):
    heading: Font
    body: Font
    ink: RGB  # of body text
    paper: RGB  # behind it
    heading_ink: RGB
    accents: tuple[RGB, ...]

    @property
    def scheme(self) -> dict[str, RGB]:
        """The colours by their names in a theme, in the order that it lists them."""
        dark, light = sorted((self.ink, self.paper), key=luminance)
        accents = {f"accent{number}": color for number, color in enumerate(self.accents, 1)}
        return {
            **{"dk1": dark, "lt1": light, "dk2": legible(self.heading_ink, light)},
            **{"lt2": mix(light, self.accents[0], 0.1), **accents},
            **dict.fromkeys(("hlink", "folHlink"), legible(self.accents[0], self.paper)),
        }

    @property
    def color_map(self) -> dict[str, str]:
        """Which of those are for backgrounds and which for text; a dark design swaps them."""
        text, ground = (
            ("dk", "lt") if luminance(self.ink) <= luminance(self.paper) else ("lt", "dk")
        )
        sides = {"bg1": f"{ground}1", "tx1": f"{text}1", "bg2": f"{ground}2", "tx2": f"{text}2"}
        return sides | {name: name for name in self.scheme if name[:2] not in ("dk", "lt")}

    def xml(self) -> bytes:
        """The theme part."""
        colors = {name: hex_of(color) for name, color in self.scheme.items()}
        return filled("office/theme.xml", colors=colors, theme=self)


def theme_of(layouts: Sequence[Layout], fills: Iterable[RGB] = ()) -> Theme:
    """The body's font sets most characters, and the headings' has the largest words.

    `fills` are colours that the pages paint besides those of their text and its backdrops.
    """
    texts = [text for layout in layouts for text in layout.texts]
    worded = [text for text in texts if any(map(str.isalpha, text.text))] or texts
    if not worded:
        plain = stack_of(fonts.DEFAULT, 400, False)[0]
        return Theme(plain, plain, BLACK, WHITE, BLACK, _accents(Counter(fills)))
    amounts: Counter[tuple[Font, RGB, RGB]] = Counter()
    colors = Counter(fills)
    for text in texts:
        amounts[_font(text, 400), text.color, text.backdrop or WHITE] += len(text.text)
        colors.update([text.color, text.backdrop or WHITE])
    body, ink, paper = amounts.most_common(1)[0][0]
    largest = max(worded, key=lambda text: text.size)
    for neutral in (ink, paper):
        colors[neutral] = 0
    heading = _font(largest, largest.weight)
    return Theme(heading, body, ink, paper, largest.color, _accents(colors))


def _font(text: Text, weight: int) -> Font:
    return stack_of(text.stack, weight, False)[0]


def _accents(counts: Counter[RGB]) -> tuple[RGB, ...]:
    """The distinct colours that are strongest and most used; then other hues of the first."""

    def chroma(color: RGB) -> int:
        return max(color) - min(color)

    found: list[RGB] = []
    for color in sorted(counts, key=lambda color: -chroma(color) * math.log1p(counts[color])):
        if chroma(color) >= _LEAST_CHROMA and all(math.dist(color, c) > _APART for c in found):
            found.append(color)
    found = found or [_NEUTRAL_ACCENT]
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in found[0]))
    for step in range(1, _ACCENTS):
        other = colorsys.hls_to_rgb(hue + step * _HUE_STEP, max(0.4, lightness), saturation * 0.7)
        found.append((round(other[0] * 255), round(other[1] * 255), round(other[2] * 255)))
    return tuple(found[:_ACCENTS])


def legible(color: RGB, ground: RGB, least: float = 4.5) -> RGB:
    """The colour, darkened or lightened until it has that contrast with its ground."""
    far = max((BLACK, WHITE), key=lambda end: contrast(end, ground))
    steps = (mix(color, far, step / 20) for step in range(20))
    return next((own for own in steps if contrast(own, ground) >= least), far)


def hex_of(color: RGB) -> str:
    """A colour as RRGGBB."""
    return bytes(color).hex().upper()
