"""Still lifes: tables, shelves and rooms."""

from anypage.art.motifs.inks import mix, tone
from anypage.art.motifs.plants import greens, sprig
from anypage.art.motifs.sketch import Sketch, polar

# Food keeps its own colours under any palette: a blue tomato appeals to nobody.
_TOMATO, _YOLK, _BASIL, _LETTUCE, _PASTA = "#d9482f", "#f4b731", "#3f7a3d", "#8db654", "#f3d48b"


def meal(s: Sketch) -> None:
    """A laid plate, seen from above."""
    inks = s.inks
    _cloth(s)
    _garnish(s, 60)
    s.figure("cutlery", *s.centre, 60, deep=inks.pale if inks.night else inks.deep)
    with s.placed(*s.centre):
        s.circle(1.5, 2, 35, inks.deep, opacity=0.22)
        s.circle(0, 0, 35, inks.white)
        s.ring((0, 0), 32.5, inks.main, 1.2)
        s.ring((0, 0), 29.8, inks.main, 0.9, stroke_dasharray="0 2.4")
        for leaf in range(13):
            color = _BASIL if leaf % 2 else _LETTUCE
            s.figure("leaf", 0, 0, s.between(24, 28), leaf * 360 / 13, main=color)
        s.circle(0, 0, 17, mix(_PASTA, _YOLK, 0.6))
        for strand in range(16):
            at = polar((0, 0), 9 - strand * 0.45, strand * 137)
            s.ring(at, s.between(6, 9.5), mix(_PASTA, _YOLK, strand % 3 * 0.3), 1.3)
        for piece in range(5):
            x, y = polar((0, 0), s.between(15, 19), piece * 72 + s.between(-12, 12))
            s.figure("slice", x, y, 9, piece * 20, accent=_TOMATO, white="#f08f6a")
        for turn in (20, 140, 250):
            s.figure("leaf", 0, 0, 8, turn, main=_BASIL)


def pizza(s: Sketch) -> None:
    """A pizza, seen from above."""
    _cloth(s)
    _garnish(s, 60)
    with s.placed(*s.centre):
        s.circle(1.5, 2, 43, s.inks.deep, opacity=0.22)
        for radius, color in ((43, s.inks.white), (39, "#d99a4e"), (34, _TOMATO)):
            s.circle(0, 0, radius, color)
        for piece in range(17):
            x, y = polar((0, 0), 6.7 * (piece + 0.6) ** 0.5, piece * 137.5)
            s.add("ellipse", cx=x, cy=y, rx=s.between(4, 6), ry=s.between(4, 5.5), fill="#fdf0cf")
            if piece % 2:
                s.figure("leaf", x, y, 9, s.between(0, 360), main=_BASIL)
        s.line("M-38 0H38M0-38V38M-27-27 27 27M-27 27 27-27", "#7d2a16", 0.5, opacity=0.5)


def burger(s: Sketch) -> None:
    """A burger."""
    s.figure("burger", s.w / 2, _alcove(s) + 5, 56)


def coffee(s: Sketch) -> None:
    """A cup of coffee, seen from above."""
    s.fill(s.inks.ground)
    with s.placed(*s.centre, 1, -14):
        s.rect(-44, -36, 70, 80, s.inks.accent, rx=2)
        s.line("M-39-36v80M-36-36v80M21-36v80M18-36v80", s.inks.white, 0.7, opacity=0.7)
    for x, y in s.scatter(19, 46):
        s.figure("bean", x, y, s.between(5.5, 7.5), s.between(0, 180))
    s.figure("cup", *s.centre, 70)


def bread(s: Sketch) -> None:
    """Loaves on a board."""
    _cloth(s)
    with s.placed(*s.centre, 1, -12):
        s.circle(1.5, 2, 41, s.inks.deep, opacity=0.2)
        s.circle(0, 0, 41, s.inks.main)
        s.ring((0, 0), 37.5, s.inks.white, 0.5, opacity=0.6)
        s.figure("loaf", -11, -3, 60, 14)
        s.figure("loaf", 18, 8, 44, 26)
    for x, y in s.scatter(30, 54):
        sprig(s, (x, y), 26, s.between(0, 360), "#c8964a")


def drinks(s: Sketch) -> None:
    """An iced drink with fruit."""
    table = _alcove(s)
    for side in (-1, 1):
        sprig(s, (s.w / 2 + side * 12, table), 50, side * 32, greens(s)[1 + side // 2])
    s.figure("slice", s.w / 2 - 17, table - 52, 20)
    s.figure("tumbler", s.w / 2, table + 3, 68)
    s.figure("slice", s.w / 2 + 24, table - 3, 16)


def wine(s: Sketch) -> None:
    """A bottle and two glasses."""
    table = _alcove(s)
    s.figure("bottle", s.w / 2, table + 2, 70)
    for side in (-1, 1):
        s.figure("goblet", s.w / 2 + side * 22, table + 5, 42, extra="#8e2440")


def cake(s: Sketch) -> None:
    """A tiered cake among confetti."""
    table = _alcove(s)
    _confetti(s, 44)
    s.figure("cake", s.w / 2, table + 4, 66)


def party(s: Sketch) -> None:
    """Balloons under bunting."""
    inks = s.inks
    colors = inks.accent, inks.main, inks.extra, inks.soft, inks.white
    s.fill(inks.ground)
    _confetti(s, 0)
    for index, (x, y) in enumerate(s.scatter(31)):
        if y > 26:
            size, turn = s.between(22, 32), s.between(-12, 12)
            s.figure("balloon", x, y, size, turn, main=colors[index % 5])
    swags = max(1, round(s.w / 70))
    span = s.w / swags
    for left in (span * swag for swag in range(swags)):
        s.line(f"M{left} 2q{span / 2} 18 {span} 0", inks.soft, 0.5)
        for flag in range(7):
            t = (flag + 0.5) / 7
            with s.placed(left + span * t, 2 + 36 * t * (1 - t), span / 80, 24 * (1 - 2 * t)):
                s.path("M-4.6 0H4.6L0 11z", colors[flag % 4])


def books(s: Sketch) -> None:
    """Shelves of books."""
    inks = s.inks
    colors = inks.main, inks.accent, inks.soft, inks.extra, inks.white, tone(inks.main, 0.38)
    s.fill(inks.ground)
    shelves = max(1, round(s.h / 48))
    pitch = s.h / shelves
    for foot in (pitch * (shelf + 1) - 3 for shelf in range(shelves)):
        x, count = s.between(-3, 3), s.random.randrange(6)
        while x < s.w:
            count += s.random.randrange(1, 4)
            if count % 13 == 0:
                _potted(s, x + 11, foot, pitch * 0.8)
                x += 23
            width, height = s.between(4.5, 9), pitch * s.between(0.56, 0.8)
            s.rect(x, foot - height, width, height, colors[count % 6], rx=0.7)
            bands = "".join(
                f"M{x + 1.2} {foot - y}h{width - 2.4}" for y in (4, height - 4, height - 6)
            )
            s.line(bands, inks.deep if count % 6 in (1, 2, 4) else inks.glow, 0.6)
            x += width + 0.5
        s.rect(-1, foot, s.w + 2, 3.2, inks.deep)


def room(s: Sketch) -> None:
    """A living room."""
    _interior(s, "sofa")


def bedroom(s: Sketch) -> None:
    """A bedroom."""
    _interior(s, "bed")


def kitchen(s: Sketch) -> None:
    """A kitchen."""
    _interior(s, "counter")


def office(s: Sketch) -> None:
    """A desk with a laptop."""
    _interior(s, "desk")


def people(s: Sketch) -> None:
    """A group of faceless figures."""
    inks = s.inks
    s.fill(s.gradient(inks.ground, inks.main if inks.night else inks.glow))
    s.circle(s.w / 2, s.h - 44, 46, inks.accent, opacity=0.5)
    clothes = inks.main, inks.extra, inks.soft, inks.accent, tone(inks.main, 0.4)
    for rank, (foot, size) in enumerate(((s.h - 26, 44), (s.h, 52))):
        for column, row, x, _ in s.grid(34):
            if row == 0:
                head = tone(inks.accent, s.between(0.36, 0.8), 0.07)
                shirt = clothes[(column + rank * 2) % 5]
                s.figure(
                    "bust", x + 17 * (1 - rank), foot + s.between(0, 4), size, main=shirt, deep=head
                )


def record(s: Sketch) -> None:
    """A record before the bars of a level meter."""
    inks = s.inks
    s.fill(inks.ground)
    for column, row, x, y in s.grid(5):
        if row == 0:
            half = s.h * s.between(0.06, 0.42)
            s.line(
                f"M{x} {y - half}v{2 * half}", (inks.accent, inks.soft, inks.extra)[column % 3], 2.6
            )
    with s.placed(*s.centre):
        s.circle(0, 0, 37, tone(inks.main, 0.18, 0.03))
        for radius in range(17, 36, 3):
            s.ring((0, 0), radius, inks.soft, 0.2, opacity=0.5)
        s.path(
            "M0 0 12-35A37 37 0 0 1 29-23zM0 0-12 35A37 37 0 0 1-29 23z", inks.white, opacity=0.14
        )
        s.circle(0, 0, 13.5, inks.accent)
        s.ring((0, 0), 10.5, inks.deep, 0.3)
        s.circle(0, 0, 1.5, inks.white)


def _interior(s: Sketch, furniture: str) -> None:
    """One piece of furniture between a lamp and a plant, under a picture."""
    inks, x = s.inks, s.w / 2
    floor, side = s.h / 2 + 30, s.random.choice((-1, 1))
    s.fill(inks.ground)
    s.rect(-1, floor, s.w + 2, s.h, mix(inks.ground, inks.extra, 0.45))
    s.add("ellipse", cx=x, cy=floor + 8, rx=44, ry=5, fill=inks.white, opacity=0.7)
    with s.placed(x, floor - 50):
        s.rect(-17, -17, 34, 30, inks.white, stroke=inks.deep, stroke_width=1)
        s.circle(5 * side, -7, 4.5, inks.accent)
        s.path("M-13 9V2Q-6-6 1 2T13 1V9z", inks.soft)
    s.figure("lamp", x - 39 * side, floor + 4, 58)
    s.figure(furniture, x, floor + 7, 29)
    _potted(s, x + 41 * side, floor + 5, 46)


def _potted(s: Sketch, x: float, foot: float, height: float) -> None:
    """A plant in a pot."""
    for turn, color in zip((-20, 20, 0), greens(s)[1:] * 2, strict=False):
        sprig(s, (x, foot - height * 0.22), height * (0.62 if turn else 0.78), turn, color)
    s.figure("pot", x, foot, height * 0.27)


def _cloth(s: Sketch) -> None:
    s.fill(s.inks.ground)
    thread = s.inks.main if s.inks.night else s.inks.accent
    for column, row, x, y in s.grid(14):
        if row == 0:
            s.line(f"M{x} -1V{s.h + 1}", thread, 7, opacity=0.16)
        if column == 0:
            s.line(f"M-1 {y}H{s.w + 1}", thread, 7, opacity=0.16)


def _garnish(s: Sketch, clear: float) -> None:
    for index, (x, y) in enumerate(s.scatter(24, clear - 5)):
        if index % 3:
            s.figure("leaf", x, y, 10, s.between(0, 360), main=(_BASIL, _LETTUCE)[index % 2])
        else:
            s.figure("slice", x, y, 14, accent=_YOLK)


def _alcove(s: Sketch) -> float:
    """An arch on a wall above a table; returns the table's height."""
    inks, table = s.inks, s.h / 2 + 34
    s.fill(inks.ground)
    arch = inks.main if inks.night else mix(inks.soft, inks.pale, 0.4)
    s.path(f"M{s.w / 2 - 36} {table}v-40a36 36 0 0 1 72 0v40z", arch)
    s.line(f"M{s.w / 2 - 40} {table}v-40a40 40 0 0 1 80 0v40", arch, 0.6)
    s.rect(-1, table, s.w + 2, s.h, tone(inks.main, 0.42 if inks.night else 0.6))
    return table


def _confetti(s: Sketch, clear: float) -> None:
    colors = s.inks.accent, s.inks.soft, s.inks.extra
    for index, (x, y) in enumerate(s.scatter(13, clear)):
        with s.placed(x, y, 1, s.between(0, 180)):
            s.line(("M0 0h2", "M0 0h0", "M-2 0q1-2 2 0t2 0")[index % 3], s.random.choice(colors), 1)
