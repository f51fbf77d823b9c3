"""The surface that motifs draw on. Its shorter side is 100 units long."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from random import Random
from string import Template

from anypage.art.motifs.inks import Inks
from anypage.core.document import Asset
from anypage.core.pictures import SVG
from anypage.resources.icons import GRID, icon_shapes

Point = tuple[float, float]
_LONGEST = 1200  # units; a thinner strip is cropped from this, which bounds the shapes drawn
_FIGURE = re.compile(r'^<g id="([\w-]+)">(.*?)^</g>', re.S | re.M)
_DECIMALS = re.compile(r"(?<=\d\.\d\d)\d+(?![\de])")


class Sketch:
    """Collects SVG shapes. `icons` are the subject's, first mention first; there may be none."""

    def __init__(
        self, width: int, height: int, inks: Inks, random: Random, icons: Sequence[str]
    ) -> None:
        self._size = width, height
        self.w, self.h = (min(100 * side / min(self._size), _LONGEST) for side in self._size)
        self.inks, self.random, self.icons = inks, random, icons
        self._shapes: list[str] = []

    @property
    def centre(self) -> Point:
        """The middle of the surface."""
        return self.w / 2, self.h / 2

    def between(self, low: float, high: float) -> float:
        """A seeded random number."""
        return self.random.uniform(low, high)

    def add(self, tag: str, **attributes: object) -> None:
        """Draw any element. Underscores in attribute names become hyphens."""
        self._shapes.append(f"<{tag}{_attributes(attributes)}/>")

    def fill(self, paint: str) -> None:
        """Cover the surface."""
        self.rect(-1, -1, self.w + 2, self.h + 2, paint)

    def rect(self, x: float, y: float, w: float, h: float, fill: str, **more: object) -> None:
        """A rectangle."""
        self.add("rect", x=x, y=y, width=w, height=h, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: object) -> None:
        """A disc."""
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def ring(self, at: Point, radius: float, color: str, width: float, **more: object) -> None:
        """The outline of a circle."""
        self.circle(at[0], at[1], radius, "none", stroke=color, stroke_width=width, **more)

    def path(self, d: str, fill: str, **more: object) -> None:
        """A filled path."""
        self.add("path", d=d, fill=fill, **more)

    def line(self, d: str, color: str, width: float, **more: object) -> None:
        """A stroked path."""
        self.path(d, "none", stroke=color, stroke_width=width, **more)

    def polygon(self, points: Iterable[Point], fill: str, **more: object) -> None:
        """A filled polygon."""
        self.path("M" + "L".join(f"{x} {y}" for x, y in points) + "z", fill, **more)

    def gradient(self, *colors: str) -> str:
        """A paint that runs through `colors` from the top of a shape to its bottom."""
        name = f"g{len(self._shapes)}"
        stops = "".join(
            f'<stop offset="{i / (len(colors) - 1)}" stop-color="{color}"/>'
            for i, color in enumerate(colors)
        )
        self._shapes.append(f'<linearGradient id="{name}" x2="0" y2="1">{stops}</linearGradient>')
        return f"url(#{name})"

    @contextmanager
    def placed(
        self, x: float, y: float, scale: float = 1, turn: float = 0, **more: object
    ) -> Iterator[None]:
        """Draw with the origin moved to (x, y), scaled, and turned clockwise by degrees."""
        transform = f"translate({x} {y})rotate({turn})scale({scale * 1000:.0f}e-3)"
        self._shapes.append(f"<g{_attributes({'transform': transform, **more})}>")
        yield
        self._shapes.append("</g>")

    def figure(
        self, name: str, x: float, y: float, size: float, turn: float = 0, **inks: str
    ) -> None:
        """A drawing from figures.svg, `size` units tall. `inks` override or add to its colours."""
        with self.placed(x, y, size / 100, turn):
            self._shapes.append(_figures()[name].substitute(vars(self.inks), **inks))

    def icon(
        self, name: str, at: Point, size: float, color: str, weight: float = 1.6, fill: str = "none"
    ) -> None:
        """A line icon centred on a point."""
        x, y = at[0] - size / 2, at[1] - size / 2
        style = {"fill": fill, "color": color, "stroke": color, "stroke_width": weight}
        with self.placed(x, y, size / GRID, 0, **style):
            self._shapes.append(icon_shapes(name))

    def grid(self, step: float) -> Iterator[tuple[int, int, float, float]]:
        """Column, row and position of points `step` apart, from the centre out past each edge."""
        columns, rows = (math.ceil(side / 2 / step) + 1 for side in (self.w, self.h))
        for row in range(-rows, rows + 1):
            for column in range(-columns, columns + 1):
                yield column, row, self.w / 2 + column * step, self.h / 2 + row * step

    def scatter(self, step: float, clear: float = 0) -> Iterator[Point]:
        """Loosely even points on the surface, none within `clear` of its centre."""
        for _, row, x, y in self.grid(step):
            x += step * (row % 2 / 2 + self.between(-0.25, 0.25))
            y += step * self.between(-0.25, 0.25)
            inside = -4 < x < self.w + 4 and -4 < y < self.h + 4
            if inside and math.dist((x, y), self.centre) > clear:
                yield x, y

    def across(self, step: float) -> Iterator[float]:
        """Positions about `step` apart, from beyond the left edge to beyond the right."""
        x = -step * self.between(0.2, 0.8)
        while x < self.w + step:
            yield x
            x += step * self.between(0.7, 1.3)

    def to_asset(self) -> Asset:
        """The finished picture. It crops, and never stretches, in a box of another shape."""
        width, height = self._size
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {self.w} {self.h}" preserveAspectRatio="xMidYMid slice" '
            f'stroke-linecap="round" stroke-linejoin="round">{"".join(self._shapes)}</svg>'
        )
        return Asset.of(_DECIMALS.sub("", svg).encode(), SVG, width, height)


def polar(origin: Point, radius: float, degrees: float) -> Point:
    """The point at a distance and a clockwise angle from three o'clock."""
    angle = math.radians(degrees)
    return origin[0] + radius * math.cos(angle), origin[1] + radius * math.sin(angle)


def _attributes(attributes: dict[str, object]) -> str:
    return "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())


@cache
def _figures() -> dict[str, Template]:
    source = files(__package__).joinpath("figures.svg").read_text("utf-8")
    return {name: Template(" ".join(body.split())) for name, body in _FIGURE.findall(source)}
