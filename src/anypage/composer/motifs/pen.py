"""A sketch that draws in a page's own colours, on one of its surfaces."""

from random import Random

from anypage.art.art.inks import Inks
from anypage.art.art.sketch import Point, Sketch
from anypage.composer.palette import is_dark, mix
from anypage.composer.theme import Theme
from anypage.core.colors import contrast, from_hex, to_hex
from anypage.core.layout import Box


class Pen(Sketch):
    """`a`, `b` and `c` are the page's accents that show on `ground`. The shorter side is 100."""

    def __init__(
        self, size: tuple[int, int], theme: Theme, surface: str, icon: str | None, seed: int
    ) -> None:
        palette, tones = theme.palette, theme.surfaces[surface]
        inks = Inks.of([to_hex(color) for color in (palette.paper, *palette.accents)])
        super().__init__(*size, inks, Random(seed), [icon] if icon else [])
        self.words: list[Box] = []
        visible = [color for color in palette.accents if contrast(color, tones.ground) > 1.13]
        if is_dark(tones.ground):  # there, only a bright colour can lead
            visible.sort(key=lambda color: contrast(color, tones.ground) < 3.2)
        self.a, self.b, self.c = map(to_hex, [*visible, tones.text, tones.line, tones.soft][:3])
        self.ground, self.text = to_hex(tones.ground), to_hex(tones.text)
        self.dark, self.light = map(to_hex, sorted((palette.ink, palette.paper), key=sum))
        self.night = is_dark(tones.ground)

    @property
    def centre(self) -> Point:
        """The middle of the surface, or of what a sticker on it leaves free."""
        if not any(Box(0, 0, self.w, self.h).intersection(box).area for box in self.words):
            return super().centre
        return (0.38 * self.w, self.h / 2) if self.w > self.h else (self.w / 2, 0.38 * self.h)

    def faded(self, color: str, strength: float) -> str:
        """`color` at a `strength` from 0, which is the ground, to 1."""
        return to_hex(mix(from_hex(self.ground), from_hex(color), strength))

    def emblem(self, at: Point, size: float, behind: str, weight: float = 1.3) -> bool:
        """Draw the icon of the page's subject on a colour, and say whether there is one."""
        if self.icons:
            ink = max(self.dark, self.light, key=lambda c: contrast(from_hex(c), from_hex(behind)))
            self.icon(self.icons[0], at, size, ink, weight)
        return bool(self.icons)

    def lettered(self, size: float, turn: float = 0) -> bool:
        """Draw the subject's icon large, in ink over colour printed out of register."""
        for icon in self.icons[:1]:
            with self.placed(*self.centre, 1, turn):
                self.icon(icon, (0.035 * size, 0.035 * size), size, self.b, 2.6)
                self.icon(icon, (0, 0), size, self.text, 1.1)
        return bool(self.icons)

    def die_cut(self, size: float, turn: float = -8) -> bool:
        """Draw the subject's icon large, as a sticker cut round its own outline."""
        for icon in self.icons[:1]:
            with self.placed(*self.centre, 1, turn):
                for shift, color, weight in (
                    (1.8, self.dark, 7),
                    (0, self.dark, 7),
                    (0, self.light, 6.3),
                ):
                    self.icon(icon, (shift, shift), size, color, weight, fill=color)
                self.icon(icon, (0, 0), size, self.dark, 1.5)
        return bool(self.icons)

    def is_clear(self, at: Point, radius: float) -> bool:
        """Whether no word lies within `radius` of a point."""
        around = Box(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius)
        return not any(around.intersection(box).area for box in self.words)

    def pick(self) -> str:
        """One of the three accents."""
        return self.random.choice((self.a, self.b, self.c))

    def sparkle(self, at: Point, radius: float, color: str) -> None:
        """A four-pointed star."""
        with self.placed(*at, radius / 10):
            self.path("M0-10Q1.5-1.5 10 0Q1.5 1.5 0 10Q-1.5 1.5-10 0Q-1.5-1.5 0-10z", color)
