"""Overlap and Alignment, as LaDeCo computes them. Lower is better for both."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.layout import Box, Layout

_LEAST_AREA = 0.001  # of the canvas
_BACKGROUND_AREA = 0.95
_EPSILON = 1e-10
_GAP_CAP = 0.99


class Footprint(Struct, frozen=True):
    """A flat box: left, top, right and bottom in pixels. An underlay is a shape behind content."""

    kind: Literal["text", "image", "underlay"]
    box: tuple[float, float, float, float]


def elements_of(layout: Layout) -> list[Footprint]:
    """The boxes of a page's text elements and images. The paper does not say; this is our reading.

    An image that fills the canvas is its background layer and is left out. Text that shares an
    element with other paragraphs counts by its own lines, so no container is ever an element.
    """
    page = Box(0, 0, layout.canvas.width, layout.canvas.height)
    lines: dict[int, list[Box]] = {}
    for text in layout.texts:
        lines.setdefault(text.block, []).append(text.box)
    containers = {0}
    for node in [*lines, *(picture.node for picture in layout.pictures)]:
        while node > 0 and (node := layout.nodes[node].parent) not in containers:
            containers.add(node)
    texts = [
        boxes[0].union(*boxes[1:]) if block in containers else layout.nodes[block].box
        for block, boxes in lines.items()
    ]
    images = [
        picture.box
        for picture in layout.pictures
        if layout.nodes[picture.node].tag == "img"
        and picture.box.intersection(page).area < _BACKGROUND_AREA * page.area
    ]
    return [Footprint("text", _corners(box)) for box in texts] + [
        Footprint("image", _corners(box)) for box in images
    ]


def overlap(elements: Iterable[Footprint], canvas: Canvas) -> float:
    """The intersection over union of every pair, summed and divided by the number of elements."""
    content = sorted(e.box for e in sizeable(elements, canvas) if e.kind != "underlay")
    boxes = [Box(left, top, right - left, bottom - top) for left, top, right, bottom in content]
    total = 0.0
    for index, first in enumerate(boxes):
        right, bottom = first.right, first.bottom
        for second in boxes[index + 1 :]:
            if second.x >= right:
                break
            if second.y < bottom and (shared := first.intersection(second).area):
                total += shared / (first.area + second.area - shared + _EPSILON)
    return total / len(boxes) if boxes else 0.0


def alignment(elements: Iterable[Footprint], canvas: Canvas) -> float:
    """−n·log₁₀(1 − d), for the least gap d between like edges or centres of any two elements."""
    coordinates = []
    for element in sizeable(elements, canvas):
        left, top, right, bottom = _clipped(element.box, canvas)
        across = [x / canvas.width for x in (left, (left + right) / 2, right)]
        coordinates.append(across + [y / canvas.height for y in (top, (top + bottom) / 2, bottom)])
    if len(coordinates) < 2:
        return 0.0
    gap = min(b - a for like in zip(*coordinates, strict=True) for a, b in pairwise(sorted(like)))
    return len(coordinates) * abs(math.log10(1 - (gap if gap < 1 else _GAP_CAP)))


def sizeable(elements: Iterable[Footprint], canvas: Canvas) -> list[Footprint]:
    """The elements that both metrics count: those of at least a thousandth of the canvas."""
    least = _LEAST_AREA * canvas.width * canvas.height
    clipped = ((element, _clipped(element.box, canvas)) for element in elements)
    # The absolute value keeps boxes that lie wholly outside the canvas, as the original does.
    return [e for e, box in clipped if abs((box[2] - box[0]) * (box[3] - box[1])) >= least]


def _clipped(box: Sequence[float], canvas: Canvas) -> tuple[float, float, float, float]:
    return max(0, box[0]), max(0, box[1]), min(canvas.width, box[2]), min(canvas.height, box[3])


def _corners(box: Box) -> tuple[float, float, float, float]:
    return round(box.x), round(box.y), round(box.right), round(box.bottom)
