"""What the browser measured. Lengths are CSS pixels from the canvas's top left corner.

The field order of these array-like structs is the wire format of browser/js/probe.js.
"""

from typing import Literal

from msgspec import Struct

from anypage.core.canvas import Canvas

RGB = tuple[int, int, int]
# A style sheet; a web library that is not installed; a script's work; a canvas, frame or video; a
# picture that CSS or SVG names.
MissingKind = Literal["style", "library", "script", "embed", "picture"]


class Box(Struct, frozen=True, array_like=True, gc=False):
    """An upright rectangle."""

    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def area(self) -> float:
        return self.w * self.h

    def intersection(self, other: "Box") -> "Box":
        """The part shared with `other`; it has no area if they are apart."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(0.0, right - x), max(0.0, bottom - y))

    def union(self, *others: "Box") -> "Box":
        """The smallest box that holds this one and `others`."""
        boxes = (self, *others)
        x, y = min(b.x for b in boxes), min(b.y for b in boxes)
        return Box(x, y, max(b.right for b in boxes) - x, max(b.bottom for b in boxes) - y)


class Node(Struct, frozen=True, array_like=True, gc=False):
    """An element. Node 0 is the body; the rest follow in document order, as `body *` finds them."""

    parent: int  # -1 for the body
    tag: str
    classes: str
    box: Box  # border box; the upright bounds if transformed; all zero if not displayed
    painted: bool  # has a background or a border of its own
    style: dict[str, str] = {}  # the computed properties that `measure` was asked for


class Text(Struct, frozen=True, array_like=True, gc=False):
    """One displayed, non-blank DOM text node. What the author hid on purpose is not listed."""

    node: int  # its parent element
    block: int  # the nearest element that is not inline: its paragraph
    text: str  # as in the source, with white space collapsed and trimmed
    lines: tuple[Box, ...]  # one per line, as tall as the font's ascent plus descent
    ink: tuple[Box, ...]  # the same lines, cut down to their glyphs; each is yet to turn by `angle`
    stack: str  # the computed font-family; `resources.fonts.families_in` splits it
    size: float  # after any transform
    weight: int
    italic: bool
    color: RGB  # as seen: opacity is blended in
    backdrop: RGB | None  # what lies behind it; None if that is unknown, as on a placeholder
    outlined: bool  # a stroke, shadow or gradient fill sets it off from its backdrop
    angle: float  # degrees clockwise
    clipped: float  # pixels cut off by `clipper`
    clipper: int  # the element that cuts it, or -1
    covered: float  # share of it, 0 to 1, under opaque elements
    coverer: int  # the element that covers it or, if `covered` is 0, that may; or -1
    missing: str  # characters that no font has
    line_texts: tuple[str, ...] = ()  # each line's characters, if `measure` was asked for them
    spilled: float = 0.0  # pixels by which it runs out of the right or bottom of `panel`
    panel: int = -1  # the nearest element with a fill or frame of its own that it is in, or -1
    decorative: bool = False  # a watermark or an ornament, which need not be legible or whole
    filler: int = -1  # the element whose background fills its glyphs, or -1
    contrast: float = 0.0  # as a screenshot shows it; 0 unless boxes left a doubt

    @property
    def box(self) -> Box:
        """The bounds of all its lines."""
        return self.lines[0].union(*self.lines[1:])


class Picture(Struct, frozen=True, array_like=True, gc=False):
    """A displayed `img` or inline `svg`."""

    node: int
    box: Box
    visible: Box  # what clipping ancestors leave of it
    src: str  # an asset's name, a placeholder URL, or "" for inline SVG
    alt: str
    natural_width: float  # 0 if it did not load
    natural_height: float
    fit: str  # object-fit


class Missing(Struct, frozen=True, array_like=True, gc=False):
    """Something that was removed from the page, and that its author would have seen."""

    node: int  # where it would have shown; 0 if that is unknown or everywhere
    kind: MissingKind
    name: str


class Layout(Struct, frozen=True, array_like=True):
    """The geometry of one Page, laid out in a viewport the size of its canvas."""

    canvas: Canvas
    substituted: tuple[tuple[str, str], ...]
    scroll_width: int  # the size of a full-page screenshot; never less than the canvas
    scroll_height: int
    flow_width: float  # how far unclipped boxes in normal flow reach; bleeding decoration aside
    flow_height: float
    nodes: tuple[Node, ...]
    texts: tuple[Text, ...]
    pictures: tuple[Picture, ...]
    generated: tuple[Text, ...] = ()  # the words of `::before`, `::after` and form controls
    missing: tuple[Missing, ...] = ()

    def describe(self, node: int) -> str:
        """A short name for an element, such as `p.title`."""
        element = self.nodes[node]
        return ".".join([element.tag, *element.classes.split()])
