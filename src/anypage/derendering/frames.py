"""Pixel arrays, and the turned frames in which slanted text lies level."""

import math
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from anypage.core.layout import RGB, Box

Array = NDArray[Any]
Window = tuple[slice, slice]
_STRIP_PIXELS = 40_000  # strips stay in the processor's cache, where a whole page would not


class Patch(Struct, frozen=True):
    """Whole pixels of the frame turned `angle` degrees clockwise about the page's corner."""

    x: int
    y: int
    w: int
    h: int
    angle: float = 0.0

    @classmethod
    def around(cls, box: Box, angle: float = 0.0, margin: float = 0.0) -> "Patch":
        """The least patch that holds a box of that frame, and a margin."""
        x, y = math.floor(box.x - margin), math.floor(box.y - margin)
        right, bottom = math.ceil(box.right + margin), math.ceil(box.bottom + margin)
        return cls(x, y, max(1, right - x), max(1, bottom - y), angle)

    def cut(self, image: Array) -> Array:
        """These pixels of a page, level. Beyond the page its edge is repeated."""
        kind = cv2.INTER_LINEAR if self.angle % 90 else cv2.INTER_NEAREST
        level: Array = cv2.warpAffine(
            image,
            self._to_page(),
            (self.w, self.h),
            flags=kind | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return level

    def paste(self, mask: Array, shape: tuple[int, ...]) -> tuple[Window, Array]:
        """Where this patch lies on a page of `shape`, and its `mask` as it shows there."""
        rows, columns = window(turned(Box(self.x, self.y, self.w, self.h), self.angle), shape)
        matrix = self._to_page() - [[0, 0, columns.start], [0, 0, rows.start]]
        size = (columns.stop - columns.start, rows.stop - rows.start)
        return (rows, columns), cv2.warpAffine(mask.astype(np.uint8) * 255, matrix, size) > 64

    def _to_page(self) -> Array:
        cos, sin = turn(1, 0, self.angle)
        x, y = turn(self.x + 0.5, self.y + 0.5, self.angle)
        return np.array([[cos, -sin, x - 0.5], [sin, cos, y - 0.5]])


def turn(x: float, y: float, angle: float) -> tuple[float, float]:
    """A point turned clockwise about the page's corner: from a frame to the page."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos - y * sin, x * sin + y * cos


def turned(box: Box, angle: float) -> Box:
    """The upright bounds, on the page, of a box in a turned frame."""
    if not angle:
        return box
    x, y = turn(box.x + box.w / 2, box.y + box.h / 2, angle)
    cos, sin = map(abs, turn(1, 0, angle))
    w, h = box.w * cos + box.h * sin, box.w * sin + box.h * cos
    return Box(x - w / 2, y - h / 2, w, h)


def scaled(box: Box, scale: float) -> Box:
    """Where a box lies on a copy of the page at another scale."""
    return Box(box.x * scale, box.y * scale, box.w * scale, box.h * scale)


def window(box: Box, shape: tuple[int, ...], margin: float = 0.0) -> Window:
    """The rows and columns of an image that a box covers: at least one of each."""

    def span(start: float, stop: float, size: int) -> slice:
        first = min(max(0, round(start - margin)), size - 1)
        return slice(first, min(max(first + 1, round(stop + margin)), size))

    return span(box.y, box.bottom, shape[0]), span(box.x, box.right, shape[1])


def holds(outer: Box, inner: Box, slack: float = 0.0) -> bool:
    """Whether one box lies within another, give or take `slack`."""
    return (
        outer.x - slack <= inner.x
        and outer.y - slack <= inner.y
        and inner.right <= outer.right + slack
        and inner.bottom <= outer.bottom + slack
    )


def apart(a: Box, b: Box) -> float:
    """The length of the gap between two boxes; 0 if they meet."""
    return math.hypot(max(0, a.x - b.right, b.x - a.right), max(0, a.y - b.bottom, b.y - a.bottom))


def bounds(boxes: list[Box]) -> Box:
    """The least box that holds them all."""
    return boxes[0].union(*boxes[1:])


def distance(first: Array, second: Array | tuple[int, ...]) -> Array:
    """Each pixel's largest difference in any channel from another image, or from a colour."""
    largest = np.empty(first.shape[:2], np.uint8)
    step = max(1, _STRIP_PIXELS // first.shape[1])
    for top in range(0, len(first), step):
        rows = slice(top, top + step)
        other = (*map(float, second), 0.0) if isinstance(second, tuple) else second[rows]
        red, green, blue = cv2.split(cv2.absdiff(first[rows], other))
        largest[rows] = cv2.max(cv2.max(red, green), blue)
    return largest


def steps_in(image: Array) -> Array:
    """How much the colours around each pixel differ."""
    steps = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return distance(steps, (0, 0, 0))


def grown(mask: Array, reach: int) -> Array:
    """A boolean mask widened by `reach` pixels on every side, or narrowed if that is negative."""
    kernel = np.ones((2 * abs(reach) + 1,) * 2, np.uint8)
    change = cv2.dilate if reach > 0 else cv2.erode
    changed: Array = change(np.ascontiguousarray(mask).view(np.uint8), kernel).view(bool)
    return changed


def closed(mask: Array, reach: int) -> Array:
    """A boolean mask with its gaps of up to twice `reach` pixels filled."""
    inner = np.s_[reach + 1 : -reach - 1]
    return grown(grown(np.pad(mask, reach + 1), reach), -reach)[inner, inner].copy()


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def commonest(pixels: Array) -> tuple[int, int, int]:
    """The colour that most of some pixels have, noise aside."""
    pixels = pixels.reshape(-1, 3)
    pixels = pixels[:: len(pixels) // 4000 + 1]
    cells = (pixels >> 4).astype(np.int32) @ (256, 16, 1)
    red, green, blue = percentile(pixels.compress(cells == np.bincount(cells).argmax(), 0), 50)
    return int(red), int(green), int(blue)


def percentile(levels: Array, percent: float) -> Any:
    """As `np.percentile` along the first axis, which is slow to call and slow on bytes."""
    ordered = np.sort(levels, axis=0, kind="stable")
    at = (len(ordered) - 1) * percent / 100
    low, high = ordered[math.floor(at)], ordered[math.ceil(at)]
    return low + np.float64(at % 1) * (high - low)


def filled_with(color: RGB, width: int, height: int) -> Array:
    """An image of one colour."""
    return np.tile(np.array([color], np.uint8).repeat(width, axis=0), (height, 1, 1))


def blobs(mask: Array, least: float = 0) -> Iterator[tuple[Box, Array]]:
    """Each connected part of a mask that is at least this long and half as wide, from the top.

    Tracing outlines is far quicker than labelling every pixel of a page that is mostly blank.
    """
    marks = mask.view(np.uint8)
    contours, family = cv2.findContours(marks, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for n in reversed(range(len(contours))):
        x, y, w, h = cv2.boundingRect(contours[n])
        is_hole = family[0, n, 3] >= 0
        if not is_hole and min(w, h) >= least / 2 and max(w, h) >= least:
            part = marks[y : y + h, x : x + w].copy()
            cv2.floodFill(part, None, (contours[n][0, 0] - (x, y)).tolist(), (2,), flags=8)
            yield Box(x, y, w, h), part == 2
