"""Outdoor scenes: a sky, and layers that darken as they come nearer."""

import math
from collections.abc import Callable

from anypage.art.motifs.inks import lightness, mix, tone
from anypage.art.motifs.sketch import Point, Sketch

_Ground = Callable[[float], float]


def mountains(s: Sketch) -> None:
    """Snowy peaks above wooded foothills."""
    horizon = _sky(s, 0.7)
    rise = min(s.h * 0.46, 62)
    peaks = [(x, rise * s.between(0.55, 1.0)) for x in s.across(46)]
    for x, height in sorted(peaks, key=lambda peak: -peak[1]):
        _peak(s, x, horizon + 6, height + 6)
    for step, depth in enumerate((0.55, 0.78, 1.0)):
        ground = _hill(s, horizon + (s.h - horizon) * (0.08 + step * 0.36), 4, _haze(s, depth))
        _pines(s, ground, 7 + step * 8, _haze(s, depth), gaps=0.25 * step)


def forest(s: Sketch) -> None:
    """Ranks of conifers fading into mist."""
    horizon = _sky(s, 0.52)
    for step, depth in enumerate((0.12, 0.3, 0.52, 0.76, 1.0)):
        color = _haze(s, depth)
        ground = _hill(s, horizon + (s.h - horizon) * step * 0.235, 5, color)
        _pines(s, ground, 9 + step * step * 1.9 + step * 2, color, gaps=0.14 * step)


def hills(s: Sketch) -> None:
    """Rolling country with round trees."""
    horizon = _sky(s, 0.56)
    for step, depth in enumerate((0.15, 0.35, 0.58, 0.85)):
        color = mix(_haze(s, depth), s.inks.accent, 0.55 * (step == 1 and not s.inks.night))
        ground = _hill(s, horizon + (s.h - horizon) * step * 0.27, 6, color)
        for x in s.across(52 - step * 2) if step else ():
            for offset, share in ((0, 1), (3 + step * 2.6, 0.68)):
                size = (3 + step * 7) * share
                crown = s.inks.extra if share < 1 else _haze(s, depth + 0.12)
                s.figure("tree", x + offset, ground(x + offset), size, main=crown)


def house(s: Sketch) -> None:
    """A house between trees."""
    horizon = _sky(s, 0.62)
    lawn = s.h - min(s.h * 0.2, 34)
    _hill(s, horizon, 6, _haze(s, 0.18))
    _hill(s, (horizon + lawn) / 2, 4, _haze(s, 0.36))
    for x in s.across(17):
        if abs(x - s.w / 2) > 26:
            crown = s.random.choice((_haze(s, 0.72), s.inks.extra, _haze(s, 0.55)))
            s.figure("tree", x, lawn, s.between(22, 38), main=crown)
    s.rect(-1, lawn, s.w + 2, s.h, _haze(s, 0.7))
    door = s.w / 2 - 7
    walk = (door - 4, lawn), (door + 4.5, lawn), (door + 6, s.h + 1), (door - 22, s.h + 1)
    s.polygon(walk, s.inks.glow, opacity=0.75)
    s.figure("house", s.w / 2 - 3.5, lawn + 0.2, 42)


def sea(s: Sketch) -> None:
    """A sailing boat on open water."""
    _water(s, lambda y: s.figure("sailboat", s.w * 0.36, y + 2, 38))


def lighthouse(s: Sketch) -> None:
    """A lighthouse on its rock."""
    _water(s, lambda y: s.figure("lighthouse", s.w * 0.4, y - 3, min(s.h * 0.52, 66)))


def beach(s: Sketch) -> None:
    """Palms on a shore."""
    _water(s, lambda y: s.figure("sailboat", s.w * 0.56, y - 6, 13))
    s.path(f"M-1 {s.h - 20}Q{s.w * 0.4} {s.h - 20} {s.w * 0.8} {s.h + 1}H-1z", s.inks.glow)
    s.figure("palm", s.w * 0.1, s.h - 12, min(s.h * 0.66, 88))
    s.figure("palm", s.w * 0.1 + 9, s.h - 10, min(s.h * 0.42, 56), 14)


def desert(s: Sketch) -> None:
    """Dunes and cacti."""
    horizon = _sky(s, 0.6)
    for step in range(4):
        color = mix(mix(s.inks.glow, s.inks.accent, 0.6), _haze(s, 0.9), step * 0.27)
        ground = _hill(s, horizon + (s.h - horizon) * step * 0.27, 6, color)
        for x in s.across(74) if step > 1 else ():
            s.figure("cactus", x, ground(x), step * step * 3.4)


def city(s: Sketch) -> None:
    """A skyline with lit windows."""
    _sky(s, 0.72)
    tallest = min(s.h * 0.66, 110)
    for depth, share in ((0.22, 1.0), (0.55, 0.76), (1.0, 0.48)):
        x = -s.between(0, 8)
        while x < s.w:
            width = s.between(9, 16)
            _tower(s, x, width, tallest * share * s.between(0.5, 1.0), depth)
            x += width + s.random.choice((-0.2, -0.2, 1.5))
    s.rect(-1, s.h - 3, s.w + 2, 4, _haze(s, 1))


def space(s: Sketch) -> None:
    """A ringed planet among stars."""
    inks = s.inks
    s.fill(s.gradient(tone(inks.main, 0.16), tone(inks.main, 0.36)))
    _stars(s, s.h)
    x, y = s.w * 0.58, s.h * 0.46
    for radius in (44, 62, 84):
        s.ring((x, y), radius, inks.soft, 0.25, opacity=0.5)
    with s.placed(x, y, 1, -18):
        s.line("M-42 0A42 10 0 0 1 42 0", inks.soft, 3)
        s.circle(0, 0, 24, s.gradient(inks.glow, inks.accent, inks.extra))
        s.line("M-19-11Q0-6 19-11M-22-4Q0 2 22-4", inks.white, 1.4, opacity=0.35)
        s.line("M-42 0A42 10 0 0 0 42 0", inks.pale, 3)
    s.circle(x + 28, y - 34, 4, inks.pale)
    s.figure("rocket", x - 38, y + 30, 22, 35)


def stage(s: Sketch) -> None:
    """A crowd under stage lights."""
    inks = s.inks
    s.fill(s.gradient(tone(inks.main, 0.22), inks.main, inks.extra, inks.accent))
    for index, x in enumerate(s.across(26)):
        aim = x + (s.w / 2 - x) * 0.3 + s.between(-34, 34)
        beam = (x - 1, -1), (x + 1, -1), (aim + 17, s.h), (aim - 17, s.h)
        s.polygon(beam, (inks.glow, inks.extra, inks.white)[index % 3], opacity=0.2)
        s.circle(x, 0, 3, inks.glow)
    _stars(s, s.h * 0.6)
    for y, size, color in (
        (s.h - 14, 22, tone(inks.main, 0.36)),
        (s.h - 1, 30, tone(inks.main, 0.18)),
    ):
        for x in s.across(size * 0.46):
            arms = s.random.choice((color, "none"))
            s.figure("fan", x, y + s.between(0, 4), size, s.between(-7, 7), deep=color, arms=arms)


def _haze(s: Sketch, depth: float) -> str:
    """The colour of land, from 0 on the horizon to 1 in the foreground."""
    inks = s.inks
    far = tone(inks.main, 0.56) if inks.night else mix(inks.pale, inks.soft, 0.25)
    middle = tone(inks.main, 0.34) if inks.night else inks.main
    if depth < 0.62:
        return mix(far, middle, depth / 0.62)
    return mix(middle, inks.deep, min(1.0, (depth - 0.62) / 0.38))


def _sky(s: Sketch, share: float, sun_x: float = 0) -> float:
    """Paint the sky, and return the height of a horizon `share` of the way down."""
    inks, horizon = s.inks, s.h * share
    if inks.night:
        colors = tone(inks.main, 0.2), tone(inks.main, 0.38), mix(inks.soft, inks.extra, 0.7)
    else:
        colors = tone(inks.main, 0.86, 0.05), tone(inks.accent, 0.95, 0.035), inks.glow
    s.fill(colors[-1])
    s.rect(-1, -1, s.w + 2, horizon + 8, s.gradient(*colors))
    if inks.night:
        _stars(s, horizon * 0.75)
    x, y = sun_x or s.w * s.between(0.62, 0.76), horizon * s.between(0.42, 0.55)
    sun = inks.glow if inks.night else tone(inks.accent, max(0.76, lightness(inks.accent)))
    for radius, opacity in ((27, 0.09), (20, 0.15), (13, 1)):
        s.circle(x, y, radius * (0.75 if inks.night else 1), sun, opacity=opacity)
    if not inks.night:
        for index, cloud_x in enumerate(s.across(58)):
            with s.placed(cloud_x, horizon * (0.3 + 0.28 * (index % 2)), opacity=0.8):
                s.figure("cloud", 0, 0, s.between(9, 14))
        for dx, dy, size in ((-26, -9, 3), (-33, -4, 2.2), (-21, -3, 1.8)):
            s.figure("bird", x + dx, y + dy, size, -8)
    return horizon


def _stars(s: Sketch, down_to: float) -> None:
    for x, y in s.scatter(11):
        if y < down_to and s.random.random() < 0.1:
            s.figure("sparkle", x, y, s.between(2, 4))
        elif y < down_to:
            s.circle(x, y, s.between(0.15, 0.45), s.inks.white, opacity=s.between(0.3, 0.9))


def _hill(s: Sketch, y: float, swell: float, color: str, length: float = 24) -> _Ground:
    """Fill below a gentle curve, and return its height at any x."""
    phase, pace = s.between(0, math.tau), s.between(0.8, 1.25) / length

    def ground(x: float) -> float:
        return y + swell * (0.75 * math.sin(x * pace + phase) + 0.25 * math.sin(x * pace * 2.1))

    crest: list[Point] = [(x, ground(x)) for x in range(-2, int(s.w) + 4, 2 if length > 9 else 1)]
    s.polygon([*crest, (s.w + 4, s.h + 1), (-2, s.h + 1)], color)
    return ground


def _peak(s: Sketch, x: float, foot: float, height: float) -> None:
    with s.placed(x, foot, height / 100):
        s.path("M0-100 30-62 42-56 110 14V60H-110V14L-48-46-32-56z", _haze(s, 0.26))
        s.path("M0-100 27-66 14-70 7-58-4-69-16-59-17-69-27-63z", s.inks.white)
        shade = "M0-100 30-62 42-56 110 14V60H30L8-22 16-42 2-62 6-78z"
        s.path(shade, s.inks.deep, opacity=0.24)


def _pines(s: Sketch, ground: _Ground, size: float, color: str, gaps: float) -> None:
    for x in s.across(size * 0.36):
        # Near trees keep to the sides, and so frame the view.
        if abs(x / s.w - 0.5) * 2 >= gaps * s.between(0.8, 1.4):
            s.figure("pine", x, ground(x) + 1, size * s.between(0.7, 1.2), main=color)


def _water(s: Sketch, subject: Callable[[float], None]) -> None:
    sun_x = s.w * 0.7
    horizon = _sky(s, 0.62, sun_x)
    depth = s.h - horizon
    s.rect(-1, horizon, s.w + 2, depth + 1, s.gradient(_haze(s, 0.2), _haze(s, 0.6)))
    for row in range(5):
        half, y = s.between(4, 12), horizon + 1.5 + row * 2.4
        s.line(f"M{sun_x - half + s.between(-3, 3)} {y}h{2 * half}", s.inks.glow, 0.8, opacity=0.8)
    subject(horizon + depth * 0.36)
    for step, shade in enumerate((0.5, 0.68, 0.86)):
        _hill(s, horizon + depth * (0.42 + step * 0.2), 1.4 + step * 0.6, _haze(s, shade), 5 + step)


def _tower(s: Sketch, x: float, width: float, height: float, depth: float) -> None:
    color, top = _haze(s, depth), s.h - height
    s.rect(x, top, width, height + 1, color)
    roofs = (
        f"M{x + 2} {top + 1}v-4h{width - 4}v4z",
        f"M{x} {top + 0.1}l{width / 2}-6 {width / 2} 6z",
        f"M{x + width / 2 - 3} {top + 1}v-4h2.6l.4-9 .4 9h2.6v4z",
        f"M{x} {top + 0.1}l{width}-5v5z",
        f"M{x + 1} {top + 0.1}a1 1 0 0 1 {width - 2} 0z",
    )
    if s.random.random() < 0.65:
        s.path(s.random.choice(roofs), color)
    if depth > 0.3:
        columns = int((width - 2) / 3)
        left = x + (width - columns * 3 + 1.6) / 2
        panes = (
            f"M{left + column * 3} {top + 3 + row * 4}h1.4v2h-1.4z"
            for row in range(int(height / 4))
            for column in range(columns)
            if s.random.random() < 0.55
        )
        s.path("".join(panes), s.inks.glow, opacity=depth * 0.9)
