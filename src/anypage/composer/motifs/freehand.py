"""Motifs with curves, scatter and weather."""

import math

from anypage.art.art import plants
from anypage.art.art.sketch import Point, polar
from anypage.composer.motifs.pen import Pen

_DOODLES = (
    "M-9 0q3-7 6 0t6 0t6 0",
    "M0-8L2.4-2.6L8-2.4L3.6 1.6L5 7.4L0 4.2L-5 7.4L-3.6 1.6L-8-2.4L-2.4-2.6z",
    "M0 7C-12-2-5-10 0-3C5-10 12-2 0 7z",
    "M0 0a2 2 0 0 1 3 2a4 4 0 0 1-7 1a6 6 0 0 1 8-8",
    "M-5-5L5 5M5-5L-5 5",
    "M-9 3L-4.5-3L0 3L4.5-3L9 3",
)


def ribbons(s: Pen) -> None:
    for color, base, swing, phase in ((s.a, 0.74, 0.2, 0.4), (s.b, 0.52, 0.26, 2.4)):
        for strand in range(22):
            drift = strand / 21
            points = (
                (
                    t / 30 * s.w,
                    s.h
                    * (
                        base
                        - 0.3 * (t / 30 - 0.5)
                        + swing * math.sin(t / 30 * 4.6 + phase + drift * 1.3) * (0.5 + drift * 0.6)
                        + 0.12 * drift
                    ),
                )
                for t in range(-1, 32)
            )
            s.line(
                "M" + "L".join(f"{x} {y}" for x, y in points),
                s.faded(color, 0.35 + 0.65 * drift),
                0.5,
            )


def contours(s: Pen) -> None:
    waves = [(s.between(0.05, 0.13), s.between(0, 6)) for _ in range(3)]
    for level in range(math.ceil(math.hypot(s.w, s.h) / 11)):
        s.polygon(
            _blob(s.centre, 29 + 6.5 * level, waves, level * 0.09),
            "none",
            stroke=s.faded(s.b, 0.9 - 0.35 * (level % 4 > 0)),
            stroke_width=0.35,
        )
    if not s.emblem(s.centre, 36, s.ground, 1.1):
        s.circle(*s.centre, 21, s.b)


def cutouts(s: Pen) -> None:
    x, y = s.centre
    for at, radius, color in (
        ((s.w * 0.04, s.h * 1.02), 50, s.faded(s.a, 0.35)),
        ((s.w * 0.97, s.h * 0.95), 42, s.a),
        ((x + 2, y), 36, s.b),
    ):
        s.polygon(
            _blob(at, radius, [(s.between(0.02, 0.06), s.between(0, 6)) for _ in range(3)]), color
        )
    for foot, turn, length in ((x - 40, -14, 78), (x + 44, 16, 62)):
        plants.sprig(s, (foot, s.h + 2), min(length * s.h / 100, 110), turn, s.c)
    if not s.emblem((x + 2, y), 38, s.b):
        for index in range(3):
            radius = 22 - 7 * index
            s.line(
                f"M{x + 2 - radius} {y + 11}a{radius} {radius} 0 0 1 {2 * radius} 0", s.light, 3.4
            )


def bubbles(s: Pen) -> None:
    for at in s.scatter(21, clear=44):
        confetto(s, at, s.between(4, 7))
    for petal in range(0, 360, 30):
        s.circle(*polar(s.centre, 30, petal), 9.5, s.b)
    s.circle(*s.centre, 31, s.b)
    x, y = s.centre
    if not s.emblem(s.centre, 42, s.b, 1.7):
        s.line(f"M{x - 9} {y - 10}v6M{x + 9} {y - 10}v6M{x - 15} {y + 5}q15 19 30 0", s.dark, 3.4)


def squiggles(s: Pen) -> None:
    x, y = s.centre
    for at in s.scatter(19, clear=38):
        with s.placed(*at, s.between(0.6, 0.85), s.between(0, 180)):
            if s.random.random() < 0.45:
                s.line(s.random.choice(_DOODLES[::5]), s.text, 2)
            else:
                outline = s.random.choice(
                    ("M-8 6H8L0-8z", "M-8 2a8 8 0 0 1 16 0z", "M-9-3H9V3H-9z")
                )
                s.path(outline, s.pick(), stroke=s.dark, stroke_width=1)
    if not s.die_cut(58, 9):
        s.circle(x + 3, y + 3, 28, s.dark)
        s.circle(x, y, 28, s.b, stroke=s.dark, stroke_width=1)
        s.polygon(
            (polar(s.centre, 18, angle) for angle in (-80, 40, 160)),
            s.a,
            stroke=s.dark,
            stroke_width=1,
        )


def doodles(s: Pen) -> None:
    for at in s.scatter(22, clear=50):
        with s.placed(*at, s.between(0.5, 0.8), s.between(-30, 30)):
            s.line(s.random.choice(_DOODLES), s.random.choice((s.text, s.a, s.c)), 1.4)
    if not s.lettered(72, -6):
        with s.placed(*s.centre, 4.2, -8):
            s.path(_DOODLES[1], s.b, transform="translate(0.7 0.7)")
            s.line(_DOODLES[1], s.text, 0.5)


def clouds(s: Pen) -> None:
    radius, foot = (
        min(s.h * 0.74, s.w * 0.42),
        (s.w / 2, s.h * 0.5 + min(s.h * 0.74, s.w * 0.42) * 0.5),
    )
    for at in s.scatter(25):
        if math.dist(at, foot) > radius + 8:
            s.sparkle(at, s.between(1.5, 3.4), s.faded(s.a, 0.6))
    for index, color in enumerate((s.faded(s.a, 0.55), s.b, s.c)):
        r = radius * (0.94 - 0.15 * index)
        s.line(f"M{foot[0] - r} {foot[1]}a{r} {r} 0 0 1 {2 * r} 0", color, radius * 0.135)
    for side in (-1, 1):
        for dx, dy, r in (
            (-0.2, 0.03, 0.13),
            (-0.04, -0.05, 0.18),
            (0.14, 0, 0.14),
            (0.26, 0.06, 0.1),
            (0.03, 0.06, 0.12),
        ):
            s.circle(
                foot[0] + side * radius * (0.79 + dx), foot[1] + radius * dy, radius * r, "#ffffff"
            )
    s.emblem((foot[0], foot[1] - radius * 0.2), radius * 0.44, s.ground)


def moon(s: Pen) -> None:
    sea, radius = s.h * 0.72, min(30, s.h * 0.3)
    at = s.w / 2, sea - radius * 1.05
    for x, y in s.scatter(15):
        s.circle(x, y, s.between(0.12, 0.4), s.text, opacity=0.7)
    for ring in range(12, 0, -1):
        s.circle(*at, radius + ring * min(2.4, (at[1] - radius) / 12), s.a, opacity=0.022)
    s.circle(*at, radius, s.gradient(s.c, s.a))
    for side, strength in ((-1, 0.42), (1, 0.62)):
        ridge = [
            (s.w / 2 + side * (4 + i * s.w / 14), sea - (i > 0) * (i * 2.6 + s.between(0, 9)))
            for i in range(9)
        ]
        s.polygon([*ridge, (ridge[-1][0], sea)], s.faded(s.b, strength))
    s.rect(-1, sea, s.w + 2, s.h - sea + 1, s.gradient(s.faded(s.b, 0.3), s.ground))
    for index in range(8):
        half, y = (
            radius * (0.85 - 0.09 * index) * s.between(0.6, 1),
            sea + (s.h - sea) * (index + 0.6) / 9,
        )
        s.line(
            f"M{at[0] - half + s.between(-4, 4)} {y}h{2 * half}",
            s.a,
            0.7,
            opacity=0.9 - 0.1 * index,
        )


def fireworks(s: Pen) -> None:
    for at in s.scatter(14):
        s.circle(*at, s.between(0.3, 0.9), s.pick())
    places = [(at, s.between(13, 19)) for at in s.scatter(44, clear=50) if 18 < at[1] < s.h - 14]
    for index, (at, radius) in enumerate([(s.centre, 42), *places]):
        color, count = (s.a, s.b, s.c)[index % 3], 16 if index else 32
        for ray in range(count):
            angle, reach = ray * 360 / count, radius * (1 - 0.16 * (ray % 2))
            start, end = (
                polar(at, radius * (0.35 if index else 0.5), angle),
                polar(at, reach * 0.9, angle),
            )
            s.line("M{} {}L{} {}".format(*start, *end), color, 0.8)
            s.circle(*polar(at, reach, angle), 0.9, s.text if ray % 2 else color)
    if not s.emblem(s.centre, 26, s.ground):
        s.sparkle(s.centre, 14, s.a)


def confetto(s: Pen, at: Point, size: float) -> None:
    """One piece of confetti."""
    kind, color = s.random.randrange(5), s.pick()
    with s.placed(*at, size / 10, s.between(0, 180)):
        if kind == 0:
            s.circle(0, 0, 5.5, color)
        elif kind == 1:
            s.ring((0, 0), 6, color, 2.6)
        elif kind == 2:
            s.path(_DOODLES[1], color, stroke=color, stroke_width=1.5)
        else:
            s.line(_DOODLES[0] if kind == 3 else "M-6 0H6", color, 3.2)


def _blob(
    at: Point, radius: float, waves: list[tuple[float, float]], twist: float = 0
) -> list[Point]:
    """A circle that swells by each of some (amplitude, phase) harmonics."""

    def swell(angle: float) -> float:
        return sum(
            size * math.sin((n + 2) * angle + phase + twist)
            for n, (size, phase) in enumerate(waves)
        )

    return [polar(at, radius * (1 + swell(math.radians(a))), a) for a in range(0, 360, 4)]
