"""Rounded boxes and polygons, and cutting one by another."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from anypage.core.css_values import four, split
from anypage.core.layout import Box
from anypage.exporters.painted import css
from anypage.exporters.painted.scene import NoNativeFormError, Point, Ring

_SQUARE = ((0.0, 0.0),) * 4
_SLACK_PX = 0.4  # less than this outside a clip is not worth turning a preset into a path


class Rounded(NamedTuple):
    """A box with the horizontal and vertical radius of each corner, clockwise from top left."""

    box: Box
    radii: tuple[Point, ...] = _SQUARE

    @classmethod
    def of(cls, box: Box, border_radius: str) -> "Rounded":
        """A box with a `border-radius`, scaled down where its corners would meet."""
        if border_radius == "0px":
            return cls(box)
        across, _, down = border_radius.partition("/")
        xs = [css.length(radius, box.w) for radius in four(across)]
        ys = [css.length(radius, box.h) for radius in four(down or across)]
        sums = [(xs[0] + xs[1], box.w), (xs[2] + xs[3], box.w)]
        sums += [(ys[0] + ys[3], box.h), (ys[1] + ys[2], box.h)]
        scale = min([1.0, *(side / total for total, side in sums if total)])
        return cls(box, tuple((x * scale, y * scale) for x, y in zip(xs, ys, strict=True)))

    @property
    def square(self) -> bool:
        return not any(x and y for x, y in self.radii)

    def inset(self, top: float, right: float, bottom: float, left: float) -> "Rounded":
        """The outline this far inside; negative lengths grow it. Square corners stay square."""
        x, y, w, h = self.box.x, self.box.y, self.box.w, self.box.h
        box = Box(x + left, y + top, max(0, w - left - right), max(0, h - top - bottom))
        cuts = (left, top), (right, top), (right, bottom), (left, bottom)
        radii = (
            (rx and max(0, rx - dx), ry and max(0, ry - dy))
            for (rx, ry), (dx, dy) in zip(self.radii, cuts, strict=True)
        )
        return Rounded(box, tuple(radii))

    def grown(self, by: float, x: float = 0.0, y: float = 0.0) -> "Rounded":
        """The outline `by` pixels further out, moved by `x` and `y`."""
        return self.inset(y - by, -x - by, -y - by, x - by)

    def ring(self) -> Ring:
        """The outline as a polygon, clockwise, within about a tenth of a pixel."""
        box, points = self.box, []
        corners = [(box.x, box.y, 1, 1), (box.right, box.y, -1, 1)]
        corners += [(box.right, box.bottom, -1, -1), (box.x, box.bottom, 1, -1)]
        for quarter, ((x, y, across, down), (rx, ry)) in enumerate(
            zip(corners, self.radii, strict=True), 2
        ):
            if not (rx and ry):
                points.append((x, y))
                continue
            steps = math.ceil(1.8 * math.sqrt(max(rx, ry)))
            turns = ((quarter + step / steps) * math.pi / 2 for step in range(steps + 1))
            points += [
                (x + rx * (across + math.cos(t)), y + ry * (down + math.sin(t))) for t in turns
            ]
        return points


def clip_path(value: str, box: Box) -> Ring:
    """The polygon of a `clip-path` on a box at the origin."""
    kind, _, inside = value.partition("(")
    inside = inside.removesuffix(")")
    if not value.endswith(")") or "evenodd" in value or "-side" in value:
        raise NoNativeFormError("clip paths")
    if kind == "polygon":
        pairs = (split(pair) for pair in split(inside, ","))
        return [(css.length(x, box.w), css.length(y, box.h)) for x, y, *_ in pairs]
    if kind == "inset":
        sides, _, radius = inside.partition(" round ")
        cuts = map(css.length, four(sides), (box.h, box.w) * 2)
        return Rounded.of(Rounded(box).inset(*cuts).box, radius or "0px").ring()
    sizes, _, centre = inside.partition("at ")
    if kind not in ("circle", "ellipse") or not sizes.strip():
        raise NoNativeFormError("clip paths")
    wholes = (box.w, box.h) if kind == "ellipse" else (math.hypot(box.w, box.h) / 2**0.5,) * 2
    rx, ry = map(css.length, four(sizes)[:2], wholes)
    x, y = map(css.length, four(centre or "50%")[:2], (box.w, box.h))
    return Rounded(Box(x - rx, y - ry, 2 * rx, 2 * ry), ((rx, ry),) * 4).ring()


def bounds(ring: Sequence[Point]) -> Box:
    """The upright box round some points."""
    xs, ys = [x for x, _ in ring], [y for _, y in ring]
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def area(ring: Ring) -> float:
    """Positive if the ring runs clockwise on the page."""
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in _edges(ring)) / 2


def cut(ring: Ring, clip: Ring) -> Ring:
    """The part of `ring` inside `clip`; the very same list if all of it is inside."""
    if _is_convex(clip):
        return _cut_by_convex(ring, clip)
    if _is_convex(ring):
        return _cut_by_convex(clip, ring)
    raise NoNativeFormError("clip paths")


def is_inside(ring: Ring, clip: Ring) -> bool:
    """Whether a convex clip leaves all of a ring."""
    return _is_convex(clip) and _cut_by_convex(ring, clip) is ring


def _edges(ring: Ring) -> list[tuple[Point, Point]]:
    pairs = zip(ring, [*ring[1:], *ring[:1]], strict=True)
    return [(a, b) for a, b in pairs if math.dist(a, b) > 1e-6]


def _is_convex(ring: Ring) -> bool:
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in _edges(ring)]
    turns = [a[0] * b[1] - a[1] * b[0] for a, b in zip(steps, steps[1:] + steps[:1], strict=True)]
    return min(turns, default=0) > -1e-6 or max(turns) < 1e-6


def _cut_by_convex(ring: Ring, clip: Ring) -> Ring:
    """Sutherland and Hodgman's method: cut by the line of each edge in turn."""
    if not (size := area(clip)):
        return []
    for (ax, ay), (bx, by) in _edges(clip if size > 0 else clip[::-1]):
        span = math.hypot(bx - ax, by - ay)
        depths = [((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / span for x, y in ring]
        if min(depths, default=0) >= -_SLACK_PX:
            continue
        kept = []
        for index, (x, y) in enumerate(ring):
            (px, py), before, depth = ring[index - 1], depths[index - 1], depths[index]
            if before * depth < 0:
                share = before / (before - depth)
                kept.append((px + (x - px) * share, py + (y - py) * share))
            if depth >= 0:
                kept.append((x, y))
        ring = kept
    return ring
