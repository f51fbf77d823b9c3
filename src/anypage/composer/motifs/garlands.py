"""Ornament for the edges of a page. It keeps out of the middle, where the words are."""

from collections.abc import Iterator

from anypage.art.art import plants
from anypage.art.art.inks import mix
from anypage.art.art.sketch import Point, polar
from anypage.composer.motifs.freehand import confetto
from anypage.composer.motifs.pen import Pen


def leaves(s: Pen) -> None:
    """Sprigs that run both ways from two opposite corners, as far as the words allow."""
    sprays = (
        (103, 30, 0),
        (168, 28, 0),
        (90, 40, 1),
        (180, 38, 1),
        (133, 17, 2),
        (94, 22, 2),
        (176, 21, 2),
    )
    for corner, turn in (((1.0, 1.0), 0), ((s.w - 1, s.h - 1), 180)):
        for angle, length, shade in sprays:
            for tried in range(length, 8, -3):
                path = (polar(corner, tried * t / 5, angle + turn - 90) for t in range(1, 6))
                if all(s.is_clear(at, 0.24 * tried + 1) for at in path):
                    plants.sprig(s, corner, tried, angle + turn, plants.greens(s)[shade])
                    break


def flowers(s: Pen) -> None:
    """As `leaves`, with a posy at each of those corners."""
    leaves(s)
    posy = (
        (24, 2.5, 2.8, s.a),
        (2.5, 23, 2.6, s.b),
        (16, 3.5, 4.6, s.b),
        (3.5, 15.5, 4.4, mix(s.a, s.light, 0.35)),
        (6, 6, 6.4, mix(s.b, s.a, 0.35)),
    )
    for x, y, radius, color in posy:
        for at in ((x, y), (s.w - x, s.h - y)):
            if s.is_clear(at, radius):
                _rose(s, at, radius, color)


def confetti(s: Pen) -> None:
    """Confetti along the top and the bottom, thickest at the corners."""
    for x, y in s.scatter(6.2):
        across, down = min(x, s.w - x), min(y, s.h - y)
        if (
            min(across, down) < 7.5
            and across + down < 44 * s.between(0.6, 1.3)
            and s.is_clear((x, y), 3.5)
        ):
            confetto(s, (x, y), s.between(1.5, 2.5))


def fans(s: Pen) -> None:
    """A quarter sunburst in each corner."""
    inset = 3.4
    for turn, corner in enumerate(
        ((inset, inset), (s.w - inset, inset), (s.w - inset, s.h - inset), (inset, s.h - inset))
    ):
        with s.placed(*corner, 1, 90 * turn):
            s.path("M0 0H10A10 10 0 0 1 0 10z", s.ground, stroke=s.a, stroke_width=0.22)
            s.line(
                "".join("M0 0L{} {}".format(*polar((0, 0), 10, a)) for a in range(15, 90, 15)),
                s.a,
                0.14,
            )
            s.path("M0 0H3.6A3.6 3.6 0 0 1 0 3.6z", s.a)


def leaf_border(s: Pen) -> None:
    """Sprigs all the way round."""
    for at in _round_the_edge(s, 7):
        plants.sprig(s, at, s.between(14, 22), s.between(0, 360), s.random.choice(plants.greens(s)))


def flower_border(s: Pen) -> None:
    """Flowers among sprigs, all the way round."""
    leaf_border(s)
    for at in _round_the_edge(s, 11):
        _rose(
            s,
            at,
            s.between(2.6, 5.2),
            s.random.choice((s.b, mix(s.b, s.light, 0.6), mix(s.b, s.a, 0.4))),
        )


def confetti_border(s: Pen) -> None:
    """Confetti all the way round."""
    for at in _round_the_edge(s, 6.5):
        confetto(s, at, s.between(1.8, 2.8))


def _round_the_edge(s: Pen, step: float) -> Iterator[Point]:
    return ((x, y) for x, y in s.scatter(step) if min(x, s.w - x, y, s.h - y) < 10)


def _rose(s: Pen, at: Point, radius: float, color: str) -> None:
    edge = mix(color, s.dark, 0.22)
    with s.placed(*at, radius / 10, s.between(0, 72)):
        for ring, (reach, size, count) in enumerate(((5.6, 4.6, 7), (3.4, 3.6, 5), (1.5, 2.4, 3))):
            fill = mix(color, s.light, 0.35 - 0.17 * ring)
            for petal in range(count):
                s.circle(
                    *polar((0, 0), reach, petal * 360 / count + 25 * ring),
                    size,
                    fill,
                    stroke=edge,
                    stroke_width=0.18,
                )
        s.circle(0, 0, 1.2, edge)
