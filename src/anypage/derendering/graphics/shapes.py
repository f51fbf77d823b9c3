"""What CSS draws on a page, and the outlines that it can give a box."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import Struct

from anypage.core.layout import RGB, Box
from anypage.derendering.frames import Array, Window
from anypage.derendering.graphics.fills import Fill

Radii = tuple[int, int, int, int]  # clockwise from the top left
SQUARE: Radii = (0, 0, 0, 0)
OVAL: Radii = (-1, -1, -1, -1)
_CORNERS = ((1, 1), (1, -1), (-1, -1), (-1, 1))  # the flips that bring each to the top left


class Edge(NamedTuple):
    """One side's border."""

    width: int
    color: RGB
    pattern: str = "solid"


class Shadow(NamedTuple):
    """A box shadow."""

    x: int
    y: int
    blur: int
    color: RGB


class Panel(Struct, frozen=True, eq=False):
    """A box of whole pixels with a fill or borders: a band, a card, a frame, a cell or a rule."""

    box: Box
    fill: Fill | None
    radii: Radii = SQUARE
    edges: tuple[Edge | None, ...] = (None,) * 4  # clockwise from the top
    is_rule: bool = False
    shadow: Shadow | None = None

    @property
    def widths(self) -> list[int]:
        """The width of each border, clockwise from the top."""
        return [edge.width if edge else 0 for edge in self.edges]

    @property
    def inner(self) -> Box:
        """The box within its borders."""
        top, right, bottom, left = self.widths
        box = self.box
        return Box(box.x + left, box.y + top, box.w - left - right, box.h - top - bottom)

    @property
    def window(self) -> Window:
        box = self.box
        return np.s_[int(box.y) : int(box.bottom), int(box.x) : int(box.right)]

    def paint(self, page: Array, rims: Array) -> None:
        """Draw it, and mark in `rims` its soft edges, where a copy is never exact."""
        target, marks = page[self.window], rims[self.window]
        height, width = marks.shape
        shape = silhouette(width, height, self.radii)
        top, right, bottom, left = widths = self.widths
        radii = self.radii if self.radii == OVAL else shrunk(self.radii, max(widths))
        core = silhouette(width - left - right, height - top - bottom, radii)
        inside = np.pad(core, ((top, bottom), (left, right)))
        if self.fill:
            cv2.copyTo(self.fill.painted(width, height), inside.view(np.uint8), target)
        if any(widths):
            ring = shape & ~inside
            reach = max(*widths, *self.radii, min(width, height) // 2 if radii == OVAL else 0)
            sides = np.s_[:reach, :], np.s_[:, -reach:], np.s_[-reach:, :], np.s_[:, :reach]
            for edge, side in zip(self.edges, sides, strict=True):
                if edge:
                    target[side][ring[side]] = edge.color
                    marks[side][ring[side]] = 1
        corner = int(self.box.x), int(self.box.y)
        mode = cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        outline = cv2.findContours(shape.view(np.uint8), *mode, offset=corner)[0]
        cv2.drawContours(rims, outline, -1, 1)


def shrunk(radii: Radii, by: int) -> Radii:
    """The radii of a box that lies this far inside another; outside, if negative."""
    a, b, c, d = (max(0, radius - by) if radius > 0 else radius for radius in radii)
    return a, b, c, d


def silhouette(width: int, height: int, radii: Radii) -> Array:
    """The pixels of a box that its rounded corners leave."""
    mask = np.ones((max(0, height), max(0, width)), bool)
    for radius, (down, across) in zip(radii, _CORNERS, strict=True):
        if radius and mask.size:
            reach = (width / 2, height / 2) if radius < 0 else (radius, radius)
            corner = mask[::down, ::across][: math.ceil(reach[1]), : math.ceil(reach[0])]
            ys, xs = np.ogrid[: corner.shape[0], : corner.shape[1]]
            corner &= (1 - (xs + 0.5) / reach[0]) ** 2 + (1 - (ys + 0.5) / reach[1]) ** 2 <= 1
    return mask


def filled(mask: Array, *, convex: bool = False) -> Array:
    """A mask without its holes or, if `convex`, without its bays either."""
    solid = np.zeros(mask.shape, np.uint8)
    source = np.ascontiguousarray(mask).view(np.uint8)
    contours = cv2.findContours(source, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if convex and contours:
        contours = [cv2.convexHull(np.concatenate(contours))]
    cv2.drawContours(solid, contours, -1, 1, cv2.FILLED)
    return solid.view(bool)


def fit_radii(mask: Array, roughness: float = 1.0) -> Radii | None:
    """The corners of a mask that fills its bounds as a rounded box or an oval does."""
    height, width = mask.shape
    hull = filled(mask, convex=True)
    limit = min(width, height) // 2
    radii = []
    for down, across in _CORNERS:
        quarter = hull[::down, ::across][: height // 2, : width // 2]
        missing = quarter.size - np.count_nonzero(quarter)
        radii.append(
            min(limit, round(math.sqrt(missing / (1 - math.pi / 4)))) if missing > 1 else 0
        )
    rounded = [radius for radius in radii if radius]
    if rounded and max(rounded) - min(rounded) <= 2 + max(rounded) / 10:
        radii = [round(np.mean(rounded)) if radius else 0 for radius in radii]
    elif roughness > 1 and max(radii) < 2.5 * min(radii):  # a ragged edge only adds to a radius
        radii = [min(radii)] * 4
    options: list[Radii] = [(radii[0], radii[1], radii[2], radii[3])]
    options += [OVAL] if min(radii) > 0.8 * limit > 2 else []
    misfits = [np.count_nonzero(silhouette(width, height, option) ^ hull) for option in options]
    if len(options) > 1 and misfits[1] < 1.3 * misfits[0]:
        options, misfits = options[1:], misfits[1:]
    curved = sum(radii) * math.pi / 2
    return options[0] if misfits[0] < roughness * (0.9 * curved + 0.4 * (width + height)) else None
