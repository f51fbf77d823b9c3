"""Motifs made with ruler and compass."""

import math

from anypage.art.art.inks import mix
from anypage.art.art.sketch import Point, polar
from anypage.composer.motifs.pen import Pen


def arcs(s: Pen) -> None:
    radius = min(s.h * 0.97, max(s.w * 0.47, s.h * 0.7))
    foot = s.w / 2, s.h
    for x, y in s.scatter(24):
        if math.dist((x, y), foot) > radius + 7 and 6 < y < s.h - 6 and 5 < x < s.w - 5:
            s.sparkle((x, y), s.between(1.6, 4.2), s.pick())
    for index, color in enumerate((s.b, s.c, s.a, s.ground)):
        s.circle(*foot, radius * (1 - 0.115 * index), color)
    if s.icons and s.icons[0].startswith("disc"):
        _record(s, foot, radius * 0.63)
        return
    s.circle(*foot, radius * 0.61, s.a)
    if not s.emblem((foot[0], s.h - radius * 0.27), radius * 0.42, s.a):
        for index in range(4):
            s.rect(
                foot[0] - radius * 0.63,
                s.h - radius * (0.07 + 0.1 * index),
                radius * 1.26,
                radius * (0.045 - 0.01 * index),
                s.ground,
            )


def rays(s: Pen) -> None:
    _spokes(s, s.centre, 36, s.faded(s.text, 0.09) if s.night else s.faded(s.b, 0.42))
    s.polygon((polar(s.centre, 37 if i % 2 else 40, i * 5) for i in range(72)), s.a)
    s.ring(s.centre, 32, s.light, 0.9)
    s.ring(s.centre, 29.5, s.light, 0.8, stroke_dasharray="0.1 2.2")
    if not s.emblem(s.centre, 35, s.a):
        s.polygon(_star(s.centre, 21, 8.5, 5), s.light)


def burst(s: Pen) -> None:
    if not s.icons:  # an empty starburst looks as if something were missing from it
        ripples(s)
        return
    _spokes(s, s.centre, 28, s.faded(s.a, 0.2) if s.night else s.faded(s.b, 0.45))
    s.polygon(_star(s.centre, 66, 47, 14), s.a)
    s.die_cut(58)


def ripples(s: Pen) -> None:
    """Broad rings that overlap like scales."""
    colors = (s.a, s.ground, s.b, s.ground, s.c, s.ground)
    count = max(2, round(s.w / 85) + 1)
    for row in range(math.ceil(s.h / 75) + 1):
        for column in range(count + 1):
            at = (
                (column - row % 2 / 2) * s.w / (count - 1 or 1),
                s.h - 75 * (math.ceil(s.h / 75) - row - 0.35) - 26,
            )
            for ring in range(8):
                s.circle(
                    *at, 66 - 8.2 * ring - 3 * (ring % 2), colors[(ring + 2 * (row + column)) % 6]
                )
    s.die_cut(60)


def emblem(s: Pen) -> None:
    s.circle(*s.centre, 49, s.a)
    s.ring(s.centre, 44, s.ground, 0.9)
    s.emblem(s.centre, 52, s.a)


def fans(s: Pen) -> None:
    radius = 22.0
    for row in range(math.ceil(s.h / radius * 2) + 3):
        for column in range(-math.ceil(s.w / radius / 4) - 1, math.ceil(s.w / radius / 4) + 2):
            at = s.w / 2 + (2 * column + row % 2) * radius, row * radius / 2 * 1.25
            s.circle(*at, radius, s.faded(s.b, 0.35 * (row % 2)), stroke=s.a, stroke_width=0.7)
            s.ring(at, radius * 0.86, s.a, 0.25)
            spokes = (polar(at, radius * 0.86, -90 + 16 * i) for i in range(-4, 5))
            s.line("".join(f"M{at[0]} {at[1]}L{x} {y}" for x, y in spokes), s.a, 0.25)


def halftone(s: Pen) -> None:
    focus = s.centre
    for _, row, x, y in s.grid(5):
        x += 2.5 * (row % 2)
        radius = 2.5 * (
            1 - math.dist((x, y), (s.w * 0.3, s.h)) / (0.8 * math.hypot(s.w, s.h) * 0.85)
        )
        if radius > 0.25 and y > 3:
            s.circle(x, y, radius, s.b)
    if not s.icons:
        s.circle(*focus, 38, s.a)
        return
    s.icon(s.icons[0], focus, 80, s.ground, 5.5, fill=s.ground)
    s.icon(s.icons[0], focus, 80, s.a, 2.3)


def bars(s: Pen) -> None:
    count = max(5, round(s.w / 13))
    step = s.w / count
    s.circle(s.w * 0.3, s.h * 0.42, min(34, s.h * 0.38), s.a)
    for index in range(count):
        height = s.h * (0.12 + 0.86 * (index / (count - 1)) ** 1.7)
        s.rect(index * step, s.h - height, step * (0.35 + 0.65 * index / (count - 1)), height, s.b)


def checks(s: Pen) -> None:
    for column, row, x, y in s.grid(100 / 6):
        s.rect(x, y, 16.8, 16.8, s.dark if (column + row) % 2 else s.light)
    s.polygon(_star(s.centre, 45, 34, 12), s.b, stroke=s.dark, stroke_width=1.4)
    if not s.emblem(s.centre, 42, s.b, 2):
        s.line(
            "".join(
                "M{} {}L{} {}".format(*polar(s.centre, 19, a), *polar(s.centre, 19, a + 180))
                for a in range(0, 180, 45)
            ),
            s.dark,
            5,
        )


def discs(s: Pen) -> None:
    x, y = s.centre
    s.circle(s.w * 0.98, s.h * 0.98, 56, s.faded(s.text, 0.1))
    s.ring((s.w * 0.06, s.h * 0.16), 26, s.faded(s.c, 0.9), 7)
    s.circle(x - 30, y + 24, 24, s.a)
    s.circle(x, y, 33, s.b)
    s.circle(x + 33, y - 28, 8, s.c)
    for index in range(20):
        s.circle(s.w - 8 - 5 * (index % 5), s.h - 9 - 5 * (index // 5), 0.8, s.text)
    if not s.emblem((x, y), 36, s.b):
        s.path(f"M{x - 33} {y}a33 33 0 0 0 66 0z", s.c)


def facets(s: Pen) -> None:
    rows = max(3, round(s.h / 30))
    step = s.h / rows
    inks = (s.a, s.a, s.b, s.c, mix(s.a, s.light, 0.45), mix(s.b, s.light, 0.45))
    for column in range(math.ceil(s.w / step)):
        for row in range(rows):
            x, y = s.w - (column + 1) * step, row * step
            corners = [(x, y), (x + step, y), (x + step, y + step), (x, y + step)]
            turn = (column + row) % 2
            for half, color in enumerate(s.random.sample(inks[1:], 2)):
                kept = s.random.random() < 1.25 - 0.8 * column * step / s.w - 0.25 * (
                    1 - row / rows
                )
                points = [corners[(turn + 2 * half + i) % 4] for i in range(3)]
                s.polygon(points, color if kept else s.faded(s.text, 0.04 + 0.05 * half))


def orbits(s: Pen) -> None:
    at = s.centre
    for index in range(9):
        s.ring(
            (at[0] - 2.4 * index, at[1] + 0.9 * index),
            27 + 6.5 * index,
            s.faded(s.text, 0.5 - 0.05 * index),
            0.28,
        )
    s.circle(*at, 23, s.a)
    s.circle(*polar((at[0] - 7.2, at[1] + 2.7), 46.5, 205), 3.2, s.text)
    s.emblem(at, 24, s.a, 1)


def arches(s: Pen) -> None:
    count = max(1, round(s.w / min(s.h, 150) * 1.7))
    step = s.w / count
    width = step * 0.8
    for index in range(count):
        x = (index + 0.5) * step
        top = max(s.h * (0.1 + 0.16 * (index % 2)), s.h - 2.4 * width)
        color = (s.a, s.b, s.c)[index % 3]
        s.line(_arch(x, top - 2.6, width + 5.2, s.h + 1), s.faded(s.text, 0.55), 0.3)
        s.path(_arch(x, top, width, s.h + 1), color)
        if index % 3 == 0:
            s.circle(x + width * 0.1, top + width * 0.48, width * 0.17, s.b)
            rise = (s.h - top - width * 0.7) / 6
            for stair in range(6):
                s.rect(
                    x - width / 2 + stair * width / 6,
                    s.h - (stair + 1) * rise,
                    width / 6 + 0.1,
                    (stair + 1) * rise + 1,
                    s.faded(color, 0.35),
                )
        else:
            for inner in (0.72, 0.44):
                s.path(
                    _arch(x, top + width * (1 - inner) / 2, width * inner, s.h + 1),
                    s.faded(color, inner),
                )


def rosette(s: Pen) -> None:
    for radius, swing, lobes, strength in ((74, 13, 18, 0.3), (39, 7, 12, 0.9)):
        for phase in range(5):
            points = (
                polar(s.centre, radius + swing * math.sin(math.radians(a * lobes + phase * 72)), a)
                for a in range(0, 360, 2)
            )
            s.polygon(points, "none", stroke=s.faded(s.a, strength), stroke_width=0.3)
    s.circle(*s.centre, 27, s.a)
    s.ring(s.centre, 24.5, s.ground, 0.4)
    if not s.emblem(s.centre, 28, s.a, 1):
        s.sparkle(s.centre, 17, s.ground)


def slashes(s: Pen) -> None:
    lean, x = s.h * 0.42, -s.h * 0.4
    while x < s.w:
        width = s.random.choice((2, 4, 9, 22))
        top = s.random.choice((0, 0, s.between(0.1, 0.6))) * s.h
        color = s.faded(s.c, 0.3) if width == 22 else s.random.choice((s.a, s.b))
        shift = lean * (1 - top / s.h)
        s.polygon(((x, s.h), (x + width, s.h), (x + width + shift, top), (x + shift, top)), color)
        x += width + s.between(2, 11)
    middle = s.centre[0] - lean / 2
    s.polygon(
        ((middle - 31, s.h), (middle + 31, s.h), (middle + 31 + lean, 0), (middle - 31 + lean, 0)),
        s.a,
    )
    if not s.emblem(s.centre, 44, s.a, 1.8):
        s.icon("chevrons-right", s.centre, 56, s.ground, 3)


def gears(s: Pen) -> None:
    x, y = s.centre
    for at, radius, teeth, color in (
        ((x - 62, y + 24), 34, 12, s.faded(s.b, 0.75)),
        ((x + 56, y - 24), 26, 9, s.faded(s.c, 0.6)),
        ((x + 92, y + 28), 40, 14, s.faded(s.b, 0.35)),
        ((x - 108, y - 26), 36, 12, s.faded(s.b, 0.3)),
        ((x, y), 39, 14, s.a),
    ):
        pitch = 360 / teeth
        outline = ((0.84, 0), (1, 0.14), (1, 0.42), (0.84, 0.56))
        s.polygon(
            (
                polar(at, radius * r, (tooth + t) * pitch)
                for tooth in range(teeth)
                for r, t in outline
            ),
            color,
        )
        s.ring(at, radius * 0.68, s.ground, 1.2)
        if color != s.a or not s.emblem(at, 34, s.a, 1.7):
            s.circle(*at, radius * 0.26, s.ground)


def horizon(s: Pen) -> None:
    line, middle = s.h * 0.64, s.w / 2
    radius = min(44, line * 0.85)
    for x, y in s.scatter(17):
        if y < line:
            s.circle(x, y, s.between(0.2, 0.6), s.text, opacity=0.7)
    s.circle(middle, line - radius * 0.12, radius, s.gradient(s.c, s.a, s.a))
    for index in range(4):
        s.rect(
            middle - radius,
            line - radius * (0.1 + 0.14 * index),
            2 * radius,
            2.6 - 0.55 * index,
            s.ground,
        )
    s.rect(-1, line, s.w + 2, s.h, s.ground)
    s.rect(-1, line, s.w + 2, s.h - line, s.gradient(s.faded(s.a, 0.4), s.ground))
    rails = "".join(f"M{middle + i * 7} {line}L{middle + i * 34} {s.h}" for i in range(-40, 41))
    ties = "".join(f"M0 {line + (s.h - line) * (i / 6) ** 2}H{s.w}" for i in range(6))
    s.line(rails + ties, s.b, 0.4)


def _spokes(s: Pen, at: Point, count: int, color: str) -> None:
    reach, step = s.w + s.h, 360 / count
    for index in range(0, count, 2):
        s.polygon((at, polar(at, reach, index * step), polar(at, reach, (index + 1) * step)), color)


def _record(s: Pen, at: Point, radius: float) -> None:
    """A vinyl record that catches the light."""
    s.circle(*at, radius, "#151116")
    for start in (-142, -62):
        s.polygon(
            (at, *(polar(at, radius, start + step * 4) for step in range(7))),
            "#ffffff",
            opacity=0.13,
        )
    for groove in range(9):
        s.ring(at, radius * (0.94 - 0.06 * groove), "#ffffff", 0.22, opacity=0.3)
    s.circle(*at, radius * 0.36, s.b)
    s.ring(at, radius * 0.28, s.a, 0.6)
    s.circle(*at, radius * 0.06, "#151116")


def _star(at: Point, outer: float, inner: float, points: int) -> list[Point]:
    return [polar(at, inner if i % 2 else outer, i * 180 / points - 90) for i in range(2 * points)]


def _arch(x: float, top: float, width: float, foot: float) -> str:
    return (
        f"M{x - width / 2} {foot}V{top + width / 2}a{width / 2} {width / 2} 0 0 1 {width} 0V{foot}"
    )
