"""What a slide holds, in CSS pixels. Nothing here knows CSS or XML."""

from typing import Literal, NamedTuple

from msgspec import Struct

from anypage.core import content
from anypage.core.document import Asset
from anypage.core.layout import RGB
from anypage.resources.fonts import Face

Point = tuple[float, float]
Ring = list[Point]
Align = Literal["l", "ctr", "r", "just"]
#: The placeholder that a text box fills, if any.
Role = Literal["", "title", "body"]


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


class Paragraph(Struct, frozen=True):
    """Text that wraps, with a break after each of its `lines`."""

    lines: tuple[tuple[Run, ...], ...]
    align: Align
    pitch: float = 1.0  # the distance between baselines in single line heights
    before: float = 0.0  # the space above it
    margin: float = 0.0  # at the start of every line but the first
    indent: float = 0.0  # of the first line or its bullet, from the margin
    bullet: Run | None = None
    level: int = 0  # in a nested list
    right_to_left: bool = False

    @property
    def runs(self) -> list[Run]:
        """Every run, the bullet included."""
        return [run for line in (*self.lines, [self.bullet]) for run in line if run]


class TextBox(Struct, frozen=True):
    frame: Frame
    paragraphs: tuple[Paragraph, ...]
    upright: bool = False  # East Asian text in columns
    shrinks: bool = False  # rather than run out of its frame
    role: Role = ""

    @property
    def runs(self) -> list[Run]:
        return [run for paragraph in self.paragraphs for run in paragraph.runs]


class Cell(Struct, frozen=True):
    paragraphs: tuple[Paragraph, ...] = ()
    rows: int = 1
    columns: int = 1
    margins: tuple[float, ...] = (0, 0, 0)  # top, right and left
    fill: Color | None = None
    borders: tuple[Stroke | None, ...] = (None,) * 4  # top, right, bottom and left


class Table(Struct, frozen=True):
    """`cells` are keyed by the row and column that they start in."""

    frame: Frame
    widths: tuple[float, ...]
    heights: tuple[float, ...]
    cells: dict[tuple[int, int], Cell]
    has_header: bool

    @property
    def runs(self) -> list[Run]:
        paragraphs = (paragraph for cell in self.cells.values() for paragraph in cell.paragraphs)
        return [run for paragraph in paragraphs for run in paragraph.runs]


class Graph(Struct, frozen=True):
    """A chart of some items' labels and values, lettered in `ink` at `size`."""

    frame: Frame
    kind: str
    name: str
    items: tuple[content.Item, ...]
    ink: Color
    size: float
    colors: tuple[RGB, ...]


Item = Shape | Photo | TextBox | Table | Graph
