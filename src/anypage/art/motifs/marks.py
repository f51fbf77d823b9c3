"""Small pictures. A mark brings its own disc, since it cannot know what it will lie on."""

from anypage.art.motifs.inks import chroma, mix, tone
from anypage.art.motifs.sketch import Sketch, polar


def icon(s: Sketch) -> None:
    """The subject's icon on a disc."""
    disc, line = (s.inks.accent, s.inks.deep) if s.inks.night else (_solid(s), s.inks.white)
    s.circle(*s.centre, 49, disc)
    _symbol(s, 56, line)


def emblem(s: Sketch) -> None:
    """A logo: the subject's icon, or a geometric sign, in a ring."""
    s.circle(*s.centre, 49, s.inks.deep)
    s.ring(s.centre, 44, s.inks.accent, 2)
    _symbol(s, 50, s.inks.glow)


def seal(s: Sketch) -> None:
    """A scalloped seal with a laurel wreath."""
    inks = s.inks
    foil, relief = inks.accent, tone(inks.accent, 0.38)
    for scallop in range(0, 360, 12):
        s.circle(*polar(s.centre, 44, scallop), 5, foil)
    s.circle(*s.centre, 44, s.gradient(mix(foil, inks.white, 0.45), foil))
    s.ring(s.centre, 41, relief, 0.8)
    for side in (-1, 1):
        for leaf in range(8):
            angle = 90 + side * (8 + leaf * 18)
            for splay in (-28, 28):
                turn = angle + 90 + side * 90 + splay
                s.figure("leaf", *polar(s.centre, 31, angle), 10, turn, main=relief)
    s.icon(s.icons[0] if s.icons else "star", s.centre, 33, relief)


def portrait(s: Sketch) -> None:
    """A faceless bust in the palette's colours: it claims no one's age, sex or skin."""
    s.fill(s.gradient(s.inks.glow, s.inks.accent))
    size = min(s.h * 0.98, 118)
    s.circle(s.w / 2, s.h - size * 0.55, size * 0.38, s.inks.white, opacity=0.55)
    s.figure("bust", s.w / 2, s.h, size)


def bars(s: Sketch) -> None:
    """Stripes in the manner of a barcode. They encode nothing."""
    s.fill(s.inks.white)
    unit, x = s.w / 90, s.w * 0.05
    while x < s.w * 0.93:
        width = unit * s.random.choice((1, 1, 2, 3))
        s.rect(x, s.h * 0.1, width, s.h * 0.8, s.inks.deep)
        x += width + unit * s.random.choice((1, 1, 2))


def _solid(s: Sketch) -> str:
    """The main colour, unless lightening a black has turned it grey."""
    return s.inks.main if chroma(s.inks.main) > 0.03 else s.inks.deep


def _symbol(s: Sketch, size: float, color: str) -> None:
    if s.icons:
        s.icon(s.icons[0], s.centre, size, color, 1.8)
        return
    petals = s.random.choice((3, 4, 6))
    for petal in range(petals):
        with s.placed(*s.centre, size / 100, 360 * petal / petals + 45 * (petals == 4)):
            s.path("M0-6C-24-22-18-44 0-58C18-44 24-22 0-6z", color)
