"""What a slide holds, in CSS pixels. Nothing here knows CSS or XML."""

from typing import Literal, NamedTuple

from msgspec import Struct

from anypage.core.document import Asset
from anypage.resources.fonts import Face

Point = tuple[float, float]
Ring = list[Point]


class NoNativeFormError(Exception):
    """Slides cannot express an effect. The message names it for the user, in the plural."""


class Color(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: float = 1.0

    def faded(self, opacity: float) -> "Color":
        return self._replace(alpha=self.alpha * opacity)


class Gradient(NamedTuple):
    """Stops lie from 0 to 1 along a direction, given in degrees clockwise from the right."""

    angle: float
    stops: tuple[tuple[float, Color], ...]


Fill = Color | Gradient


class Stroke(NamedTuple):
    """A line centred on an outline."""

    color: Color
    width: float
    style: str = "solid"  # or dashed, or dotted


class Shadow(NamedTuple):
    color: Color
    x: float
    y: float
    blur: float
    spread: float = 0.0
    inset: bool = False


class Frame(NamedTuple):
    """A rectangle that turns about its centre by `angle` degrees clockwise."""

    x: float
    y: float
    w: float
    h: float
    angle: float = 0.0


class Geometry(Struct, frozen=True):
    """A preset, or a path whose `rings` are measured from the frame's top left corner."""

    frame: Frame
    preset: Literal["rect", "roundRect", "ellipse", "line", "path"] = "rect"
    radius: float = 0.0
    rings: tuple[Ring, ...] = ()


class Shape(Struct, frozen=True):
    name: str
    geometry: Geometry
    fill: Fill | None = None
    stroke: Stroke | None = None
    shadow: Shadow | None = None


class Photo(Struct, frozen=True):
    """A picture. `crop` is the share cut from its left, top, right and bottom."""

    name: str
    geometry: Geometry
    asset: Asset
    alt: str = ""
    crop: tuple[float, float, float, float] = (0, 0, 0, 0)
    opacity: float = 1.0
    link: str = ""


class Font(NamedTuple):
    """A typeface as office programs name it, and the bundled face behind it, if any."""

    typeface: str
    bold: bool
    italic: bool
    face: Face | None
    #: The kind of font to substitute: 0x12 serif, 0x22 sans, 0x31 fixed (ECMA-376, 20.1.10.41).
    pitch_family: int = 0x22


class Run(Struct, frozen=True):
    text: str
    font: Font
    size: float
    fill: Fill
    spacing: float = 0.0
    capitals: bool = False
    underline: bool = False
    strike: bool = False
    rise: float = 0.0  # of a superscript, which slides shrink themselves; a subscript sinks
    stroke: Stroke | None = None
    shadow: Shadow | None = None
    link: str = ""
    language: str = ""


class TextBox(Struct, frozen=True):
    """One paragraph. `pitch` is the distance between baselines in single line heights."""

    frame: Frame
    lines: tuple[tuple[Run, ...], ...]
    align: Literal["l", "ctr", "r", "just"]
    pitch: float = 1.0
    margin: float = 0.0  # at the start of every line but the first
    indent: float = 0.0  # of the first line or its bullet, from the margin
    bullet: Run | None = None
    right_to_left: bool = False
    upright: bool = False  # East Asian text in columns

    @property
    def runs(self) -> list[Run]:
        """Every run, the bullet included."""
        return [run for line in (*self.lines, [self.bullet]) for run in line if run]


Item = Shape | Photo | TextBox
