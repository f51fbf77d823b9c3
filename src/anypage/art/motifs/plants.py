"""Leaves and flowers."""

import math

from anypage.art.motifs.inks import mix, tone
from anypage.art.motifs.sketch import Point, Sketch, polar

_GREEN = "#4f7d57"


def foliage(s: Sketch) -> None:
    """Sprigs rising before a sun."""
    s.fill(s.inks.ground)
    s.circle(s.w * 0.58, s.h * 0.42, 30, s.inks.accent, opacity=0.85)
    _bed(s)


def flowers(s: Sketch) -> None:
    """A border of flowers in bloom."""
    s.fill(s.inks.ground)
    for x, y in s.scatter(15):
        s.circle(x, y, 0.6, s.inks.white)
    _bed(s)
    reach = min(s.h * 0.76, 130)
    petals = s.inks.accent, s.inks.white, s.inks.extra, tone(s.inks.main, 0.7)
    for low, high, size in ((0.68, 1.0, 10.5), (0.26, 0.56, 13)):
        for index, x in enumerate(s.across(27)):
            y = s.h - reach * (high if index % 2 else low) * s.between(0.9, 1.0)
            s.line(f"M{x} {y}Q{x + 5} {(y + s.h) / 2} {x + 2} {s.h + 1}", greens(s)[2], 0.8)
            _bloom(s, (x, y), size * s.between(0.8, 1.15), petals[(index + int(size)) % 4])


def greens(s: Sketch) -> list[str]:
    """Three leaf colours, far to near, that lean towards the palette."""
    green = mix(_GREEN, s.inks.main, 0.4)
    return [
        tone(green, light) for light in ((0.42, 0.56, 0.72) if s.inks.night else (0.78, 0.6, 0.4))
    ]


def sprig(s: Sketch, foot: Point, length: float, turn: float, color: str) -> None:
    """A curved stem with paired leaves, pointing up when `turn` is 0."""
    bend = s.between(-22, 22)
    pairs, size = s.random.choice(((5, 25), (7, 19), (9, 16)))
    with s.placed(*foot, length / 100, turn):
        s.line(f"M0 0Q0-42 {bend}-84", color, 1)
        for pair in range(1, pairs + 1):
            t = 0.12 + 0.84 * pair / pairs
            lean = math.degrees(math.atan2(2 * bend * t, 84))
            for side in (-1, 1):
                leaf = size * (1.1 - 0.4 * t)
                s.figure("leaf", bend * t * t, -84 * t, leaf, lean + side * 52, main=color)
        s.figure("leaf", bend, -84, size * 0.75, bend * 1.2, main=color)


def _bed(s: Sketch) -> None:
    reach = min(s.h * 0.92, 150)
    for color, share, step in zip(greens(s), (1.0, 0.8, 0.56), (30, 36, 32), strict=True):
        for x in s.across(step):
            sprig(s, (x, s.h + 4), reach * share * s.between(0.8, 1.05), s.between(-16, 16), color)


def _bloom(s: Sketch, at: Point, radius: float, color: str) -> None:
    count = s.random.choice((5, 6, 12))
    width = {5: 30, 6: 25, 12: 12}[count]
    with s.placed(*at, radius / 100, s.between(0, 60)):
        for scale, shade in ((1.0, color), (0.62, mix(color, s.inks.white, 0.4))):
            for petal in range(count):
                turn = f"rotate({360 * (petal + (scale < 1) / 2) / count})scale({scale})"
                s.add("ellipse", cy=-54, rx=width * 1.25, ry=46, fill=shade, transform=turn)
        s.circle(0, 0, 22, s.inks.accent if color == s.inks.white else s.inks.deep)
        for seed in range(7):
            s.circle(*polar((0, 0), 12, seed * 360 / 7), 2.6, s.inks.glow)
