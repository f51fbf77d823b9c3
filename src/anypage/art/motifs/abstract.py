"""Compositions that depict nothing, or only the subject's icon."""

import math

from anypage.art.motifs.inks import lightness, mix
from anypage.art.motifs.sketch import Sketch, polar

# Shapes for a tile that spans -50 to 50.
_TILES = (
    "M-50 50V-50A100 100 0 0 1 50 50z",
    "M-50 50A50 50 0 0 1 50 50zM-50 0A50 50 0 0 1 50 0z",
    "M-50 50V-50L50 50z",
    "M-38 0A38 38 0 0 1 38 0A38 38 0 0 1-38 0z",
    "M-50 50A100 100 0 0 1 50-50A100 100 0 0 1-50 50z",
    "M-50 50V-50A100 100 0 0 1 50 50H25A75 75 0 0 0-50-25V0A50 50 0 0 1 0 50z",
    "M0-50A50 50 0 0 0 50 0A50 50 0 0 0 0 50A50 50 0 0 0-50 0A50 50 0 0 0 0-50z",
    "M-50-50H50V-30H-50zM-50-10H50V10H-50zM-50 30H50V50H-50z",
)


def tiles(s: Sketch) -> None:
    """A Bauhaus grid of arcs and wedges, some cells holding the subject's icons."""
    inks = s.inks
    lights, darks = (
        (inks.white, inks.glow, inks.accent, inks.pale),
        (inks.deep, inks.main, inks.extra),
    )
    step = 100 / 3 if max(s.w, s.h) < 300 else 50
    columns, rows = round(s.w / step), round(s.h / step)
    step = max(s.w / columns, s.h / rows)
    middle = rows // 2 * columns + columns // 2
    holders = {middle + 5 * order * (-1) ** order: icon for order, icon in enumerate(s.icons[:3])}
    for cell in range(columns * rows):
        row, column = divmod(cell, columns)
        pair = [s.random.choice(lights), s.random.choice(darks)]
        back, front = pair[:: 1 if (row + column) % 2 else -1]
        x, y = (
            s.w / 2 + (column + 0.5 - columns / 2) * step,
            s.h / 2 + (row + 0.5 - rows / 2) * step,
        )
        s.rect(x - step / 2, y - step / 2, step + 0.3, step + 0.3, back)
        if cell in holders:
            s.icon(holders[cell], (x, y), step * 0.64, _on(s, back), 1.5)
        else:
            with s.placed(x, y, step / 100, 90 * s.random.randrange(4)):
                s.path(s.random.choice(_TILES), front)


def sunburst(s: Sketch) -> None:
    """Rays from a disc that holds the subject's icon."""
    inks, far = s.inks, s.w + s.h
    s.fill(inks.ground if inks.night else inks.glow)
    for ray in range(0, 360, 15):
        wedge = s.centre, polar(s.centre, far, ray - 3.75), polar(s.centre, far, ray + 3.75)
        s.polygon(wedge, inks.accent, opacity=0.3 if inks.night else 0.6)
    for radius, color in ((37, inks.extra), (33, inks.accent), (29, inks.deep)):
        s.circle(*s.centre, radius, color)
    s.ring(s.centre, 26, inks.glow, 0.8, stroke_dasharray="0 2.27")
    if s.icons:
        s.icon(s.icons[0], s.centre, 31, inks.white, 1.3)
    else:
        s.figure("sparkle", *s.centre, 38)


def waves(s: Sketch) -> None:
    """Flowing bands of colour."""
    inks = s.inks
    colors = inks.glow, inks.accent, inks.extra, inks.soft, inks.main, inks.deep
    s.fill(inks.ground)
    s.circle(s.w * s.between(0.25, 0.75), s.h * 0.24, 15, inks.white)
    phase = s.between(0, math.tau)
    for band, color in enumerate(colors):
        y, shift = s.h * (0.3 + band * 0.12), phase + band * 0.45
        crest = [(x, y + 10 * math.sin(x / 24 + shift)) for x in range(-2, int(s.w) + 4, 2)]
        s.polygon([*crest, (s.w + 4, s.h + 20), (-2, s.h + 20)], color)


def track(s: Sketch) -> None:
    """Lanes that sweep round the subject's icon."""
    inks = s.inks
    s.fill(inks.deep)
    colors = inks.accent, inks.extra, inks.main, mix(inks.main, inks.deep, 0.55)
    with s.placed(*s.centre, 1, -32):
        for lane, color in enumerate(colors):
            r, far = 33 + lane * 10.5, s.w + s.h
            s.line(f"M{-far} {-r}H0a{r} {r} 0 0 1 0 {2 * r}H{-far}", color, 9.6)
        s.line("M-70-12h34M-84 0h52M-62 12h26", inks.soft, 1.4, opacity=0.7)
    s.icon(s.icons[0] if s.icons else "trophy", s.centre, 36, inks.white, 1.4)


def circuit(s: Sketch) -> None:
    """Traces that lead to a chip, which bears the subject's icon."""
    inks = s.inks
    s.fill(s.gradient(inks.deep, mix(inks.deep, inks.main, 0.6)))
    for _, _, x, y in s.grid(9):
        s.circle(x, y, 0.3, inks.soft, opacity=0.5)
    for side in range(4):
        reach = (s.h if side % 2 else s.w) / 2
        with s.placed(*s.centre, 1, side * 90):
            for pin in range(-2, 3):
                run, jog = 12 - abs(pin) * 4, abs(pin) * 6
                end = max(23 + run + jog, reach * s.between(0.7, 1.1))
                color = inks.soft if pin % 2 else inks.accent
                s.line(f"M20 {pin * 6}h{run}l{jog} {pin * 6}H{end}", color, 0.7)
                s.circle(end, pin * 12, 1.6, inks.deep, stroke=color, stroke_width=0.7)
    with s.placed(*s.centre):
        s.rect(-20, -20, 40, 40, inks.deep, rx=5, stroke=inks.accent, stroke_width=1.2)
    s.icon(s.icons[0] if s.icons else "cpu", s.centre, 25, inks.white, 1.4)


def pattern(s: Sketch) -> None:
    """The subject's icons, repeated as on wrapping paper."""
    inks, icons = s.inks, s.icons or ("sparkles",)
    s.fill(inks.deep if inks.night else inks.main)
    for column, row, x, y in s.grid(25):
        x += row % 2 * 12.5
        color = (inks.white, inks.glow, inks.soft)[(column + row * 2) % 3]
        with s.placed(x, y, 1, s.between(-18, 18)):
            s.icon(icons[(column + row) % len(icons)], (0, 0), 14, color, 1.4)
        s.circle(x + 12.5, y, 0.9, inks.accent)


def spotlight(s: Sketch) -> None:
    """The subject's icon, large, among floating shapes."""
    inks = s.inks
    s.fill(inks.ground)
    with s.placed(*s.centre):
        s.circle(s.w / 2 - 6, 8 - s.h / 2, 34, inks.soft, opacity=0.35)
        s.circle(4 - s.w / 2, s.h / 2 - 4, 38, inks.accent, opacity=0.5)
        s.ring((0, 0), 41, inks.soft, 0.5)
        s.circle(7, 6, 31, inks.accent)
        s.circle(-1, -1, 32, inks.main)
        for order, icon in enumerate(s.icons[1:3]):
            at = polar((0, 0), 41, (-40, 145)[order])
            s.circle(*at, 10, inks.white)
            s.icon(icon, at, 12, inks.deep)
        s.circle(*polar((0, 0), 41, 215), 2.6, inks.extra)
        s.icon(s.icons[0] if s.icons else "sparkles", (-1, -1), 38, inks.white, 1.3)
    for x, y in s.scatter(30, 50):
        s.figure("sparkle", x, y, s.between(3, 7), glow=inks.white if inks.night else inks.main)


def _on(s: Sketch, back: str) -> str:
    return s.inks.deep if lightness(back) > 0.66 else s.inks.white
