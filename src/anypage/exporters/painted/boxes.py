"""An element as the browser painted it: its own frame of reference, and what cuts it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from selectolax.lexbor import LexborNode

from anypage.core.css_values import four
from anypage.core.layout import Box
from anypage.exporters.painted import css, outlines
from anypage.exporters.painted.outlines import Rounded
from anypage.exporters.painted.scene import Frame, Geometry, Point, Ring

#: The linear part of a transform, in the order of CSS's `matrix()`.
Matrix = tuple[float, float, float, float]
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0)


@dataclass(eq=False)
class PaintedBox:
    """Local coordinates start at the top left corner of its border box, before any transform."""

    node: int  # index into Layout.nodes; a pseudo-element has its owner's
    tag: str  # a pseudo-element's is "::before" or the like
    name: str
    bounds: Box
    style: dict[str, str]
    parent: "PaintedBox | None" = None
    children: list["PaintedBox"] = field(default_factory=list)
    matrix: Matrix = IDENTITY
    opacity: float = 1.0
    clips: tuple[Ring, ...] = ()  # in page coordinates
    content_clips: tuple[Ring, ...] = ()  # the same, and its own if it hides overflow
    effect: str = ""  # its own or an ancestor's effect that slides lack
    link: str = ""
    source: LexborNode | None = None  # a pseudo-element has its owner's

    def lineage(self) -> Iterator["PaintedBox"]:
        """Itself, then its ancestors up to the body."""
        element: PaintedBox | None = self
        while element:
            yield element
            element = element.parent

    def descendants(self) -> Iterator["PaintedBox"]:
        """The boxes within it, in the order of the markup."""
        for child in self.children:
            yield child
            yield from child.descendants()

    def attribute(self, name: str) -> str:
        """An attribute of its element; empty if it has none, or is a pseudo-element."""
        is_real = self.source is not None and not self.tag.startswith("::")
        return (self.source.attributes.get(name) or "") if self.source and is_real else ""

    @property
    def shown(self) -> bool:
        a, b, c, d = self.matrix
        return self.style["visibility"] == "visible" and self.opacity > 0 and a * d != b * c

    @property
    def scale(self) -> float:
        a, b, c, d = self.matrix
        return math.sqrt(abs(a * d - b * c))

    @property
    def angle(self) -> float:
        return math.degrees(math.atan2(self.matrix[1], self.matrix[0]))

    @property
    def shear(self) -> float:
        """How far a point moves to the right for each pixel down; italics lean below 0."""
        a, b, c, d = self.matrix
        return (a * c + b * d) / (a * d - b * c)

    @property
    def rigid(self) -> bool:
        """Whether it is only turned and scaled, not skewed, stretched or mirrored."""
        a, b, c, d = self.matrix
        return abs(a - d) < 1e-3 and abs(b + c) < 1e-3

    @cached_property
    def borders(self) -> tuple[float, ...]:
        """Border widths: top, right, bottom and left."""
        return tuple(map(css.length, four(self.style["border-width"])))

    @cached_property
    def padding(self) -> tuple[float, ...]:
        return tuple(map(css.length, four(self.style["padding"])))

    @cached_property
    def outline(self) -> Rounded:
        """The border box."""
        return Rounded.of(Box(0, 0, *self._size()), self.style["border-radius"])

    @property
    def content(self) -> Rounded:
        """The content box."""
        return self.outline.inset(*self.borders).inset(*self.padding)

    def _size(self) -> Point:
        stated = self.style["width"], self.style["height"]
        if self.matrix == IDENTITY or not all(side.endswith("px") for side in stated):
            return unturned_size(self.bounds, self.matrix)
        width, height = map(css.length, stated)
        if self.style["box-sizing"] == "border-box":
            return width, height
        top, right, bottom, left = map(sum, zip(self.borders, self.padding, strict=True))
        return width + left + right, height + top + bottom

    def to_page(self, ring: Ring) -> Ring:
        """Local points in page coordinates."""
        (a, b, c, d), own, (cx, cy) = self.matrix, self.outline.box, centre(self.bounds)
        offsets = ((x - own.w / 2, y - own.h / 2) for x, y in ring)
        return [(cx + a * x + c * y, cy + b * x + d * y) for x, y in offsets]

    def to_local(self, ring: Ring) -> Ring:
        """Page points in local coordinates."""
        (a, b, c, d), own, (cx, cy) = self.matrix, self.outline.box, centre(self.bounds)
        offsets = (((x - cx) / (a * d - b * c), (y - cy) / (a * d - b * c)) for x, y in ring)
        return [(own.w / 2 + d * x - c * y, own.h / 2 - b * x + a * y) for x, y in offsets]

    def frame(self, box: Box) -> Frame:
        """Where a local box lies on the page."""
        ((x, y),), w, h = self.to_page([centre(box)]), box.w * self.scale, box.h * self.scale
        return Frame(x - w / 2, y - h / 2, w, h, self.angle)

    def visible(self, ring: Ring) -> Ring:
        """What its clips leave of a local ring; the very same list if they leave it all."""
        for clip in self.clips:
            ring = outlines.cut(ring, self.to_local(clip))
        return ring

    def preset(self, outline: Rounded) -> Geometry | None:
        """An outline as a shape with handles; None if it is cut, distorted or uneven."""
        box, (rx, ry) = outline.box, outline.radii[0]
        if not self.rigid or (self.clips and self.visible(ring := outline.ring()) is not ring):
            return None
        if outline.square:
            return Geometry(self.frame(box))
        if any(math.dist(radius, (rx, ry)) > 0.01 for radius in outline.radii):
            return None
        if math.dist((rx, ry), (box.w / 2, box.h / 2)) < 0.3:
            return Geometry(self.frame(box), "ellipse")
        even = abs(rx - ry) < 0.3
        return Geometry(self.frame(box), "roundRect", rx * self.scale) if even else None

    def path(self, *rings: Ring) -> Geometry | None:
        """What is visible of a ring, with further rings as holes; None if nothing is."""
        shown = [ring for ring in map(self.visible, rings) if abs(outlines.area(ring)) > 0.01]
        if not shown:
            return None
        if self.rigid:
            box, scale = outlines.bounds(shown[0]), self.scale
            frame = self.frame(box)
        else:
            shown = [self.to_page(ring) for ring in shown]
            box, scale = outlines.bounds(shown[0]), 1.0
            frame = Frame(box.x, box.y, box.w, box.h)
        if len(shown) == 1 and box.area - abs(outlines.area(shown[0])) < 0.5:
            return Geometry(frame)
        moved = ([((x - box.x) * scale, (y - box.y) * scale) for x, y in ring] for ring in shown)
        return Geometry(frame, "path", rings=tuple(moved))

    def geometry(self, outline: Rounded) -> Geometry | None:
        """What is visible of an outline, as a preset where there is one."""
        return (self.preset(outline) or self.path(outline.ring())) if outline.box.area else None


def centre(box: Box) -> Point:
    """The middle of a box."""
    return box.x + box.w / 2, box.y + box.h / 2


def unturned_size(bounds: Box, matrix: Matrix, height: float | None = None) -> Point:
    """The size of the box that has these bounds under a transform.

    At 45 degrees the bounds do not tell; `height` then does, or else the box is taken as square.
    """
    a, b, c, d = map(abs, matrix)
    if abs(determinant := a * d - b * c) > 0.05 * (a * d + b * c):
        width = (bounds.w * d - bounds.h * c) / determinant
        return width, (bounds.h * a - bounds.w * b) / determinant
    height = height or bounds.w / (a + c or 1)
    return (bounds.w - c * height) / (a or 1), height
