"""Explaining a text-free page as boxes that CSS paints, the largest first.

Each box is drawn on a copy of the page. What the copy lacks in the end is a rule or a picture, so
a shape that is missed here is never lost.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import count

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import (
    Array,
    closed,
    commonest,
    distance,
    grown,
    holds,
    runs,
    steps_in,
)
from anypage.derendering.graphics.borders import (
    find_borders,
    find_shadow,
    paint_shadow,
    trails_off,
)
from anypage.derendering.graphics.fills import Fill, fit_fill
from anypage.derendering.graphics.shapes import (
    SQUARE,
    Edge,
    Panel,
    filled,
    fit_radii,
    silhouette,
)

_MAX_REGIONS = 1500
_Region = tuple[int, int, int, int, Array]  # minus its bounds' area, a tie-break, x, y, pixels


class Copy:
    """A page, and as much of it as has been explained."""

    def __init__(self, plate: Array, noise: int) -> None:
        self.plate, self.noise = plate, noise
        height, width = plate.shape[:2]
        #: How many pixels here make one on a page of usual size.
        self.unit = max(1.0, math.sqrt(width * height) / 1500)
        self.ground = Fill((commonest(plate),))
        self.repaint([])

    def repaint(self, panels: list[Panel]) -> None:
        """Start again from the ground, with these panels."""
        self.pixels = self.ground.painted(*self.plate.shape[1::-1])
        self.rims = np.zeros(self.plate.shape[:2], np.uint8)
        self.panels: list[Panel] = []
        for panel in panels:
            self.add(panel)

    def add(self, panel: Panel) -> None:
        """Paint a panel over those so far."""
        paint_shadow(panel, self.pixels, self.rims)
        panel.paint(self.pixels, self.rims)
        self.panels.append(panel)

    def lacking(self, levels: int) -> Array:
        """The pixels that differ from the page by more than this, soft edges aside."""
        reach = round(self.unit) + (self.noise > 0)
        lacking: Array = distance(self.plate, self.pixels) > levels
        clear = lacking & ~grown(self.rims.view(bool), reach)
        # A picture that lies across an edge is not cut in two by it.
        return lacking & closed(clear, reach + 2)


def find_panels(copy: Copy, texts: list[Box]) -> None:
    """Set the copy's ground, and add every even area that is a box."""
    plate, order = copy.plate, count()
    least = round(5 * copy.unit)
    even = steps_in(plate) <= 2 + copy.noise
    queue = sorted(_regions(even, 0, 0, least, order))
    for number in range(_MAX_REGIONS):
        if not queue:
            break
        *_, x, y, mask = heapq.heappop(queue)
        height, width = mask.shape
        pixels = plate[y : y + height, x : x + width]
        fill = fit_fill(pixels, mask, copy.noise)
        if fill is None:
            continue
        near = mask & (distance(pixels, fill.painted(width, height)) <= 5 + copy.noise)
        if np.count_nonzero(near) < 0.98 * np.count_nonzero(mask) and near.any():
            for region in _regions(mask & ~near, x, y, 4 * least, order):
                heapq.heappush(queue, region)
        if number == 0 and mask.size > 0.5 * even.size and _is_ground(fill, mask, even):
            copy.ground = fill
            copy.repaint([])
        elif panel := _panel(copy, x, y, near, fill) or _band(copy, x, y, near, fill, texts):
            copy.add(panel)


def as_frames(panels: list[Panel]) -> list[Panel]:
    """The panels, with each that shows only as a margin around another made its border."""
    result: list[Panel] = []
    for panel in panels:
        for at, outer in enumerate(result):
            a, b = outer.box, panel.box
            margins = [b.y - a.y, a.right - b.right, a.bottom - b.bottom, b.x - a.x]
            even = min(margins) > 0 and max(margins) - min(margins) <= 1
            plain = outer.fill and len(outer.fill.stops) == 1 and not any(outer.edges + panel.edges)
            concentric = abs(max(0, outer.radii[0] - margins[0]) - max(0, panel.radii[0])) < 6
            if even and plain and outer.fill and concentric and margins[0] < 0.15 * min(a.w, a.h):
                edges = (Edge(round(np.mean(margins)), outer.fill.stops[0]),) * 4
                result[at] = replace(outer, fill=panel.fill, edges=edges)
                break
        else:
            result.append(panel)
    return result


def _regions(mask: Array, x: int, y: int, least: int, order: Iterator[int]) -> list[_Region]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    large = np.flatnonzero((stats[:, 2:4].min(axis=1) >= least) & (stats[:, 4] >= 2 * least**2))
    return [
        (-w * h, next(order), x + left, y + top, labels[top : top + h, left : left + w] == label)
        for label, (left, top, w, h, _) in zip(large, stats[large].tolist(), strict=True)
        if label
    ]


def _is_ground(fill: Fill, mask: Array, page: Array) -> bool:
    """A gradient is fitted to its own bounds, so only a page-wide one can be the ground."""
    sides = sum(side >= whole - 2 for side, whole in zip(mask.shape, page.shape, strict=True))
    return sides == 2 or (sides == 1 and len(fill.stops) == 1)


def _panel(copy: Copy, x: int, y: int, mask: Array, fill: Fill) -> Panel | None:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    if min(width, height) < 4:
        return None
    mask = mask[top : top + height, left : left + width]
    above, before = _ragged(mask), _ragged(mask.T)
    mask = mask[above : height - _ragged(mask[::-1]), before : width - _ragged(mask.T[::-1])]
    x, y, (height, width) = x + left + before, y + top + above, mask.shape
    radii = fit_radii(mask, 1 + copy.noise / 2) or SQUARE  # a picture may hide a corner
    shape, solid = silhouette(width, height, radii), filled(mask)
    outline = shape & ~grown(np.pad(shape, 1), -2 - copy.noise // 2)[1:-1, 1:-1]
    is_icon = max(width, height) < 40 * copy.unit and (mask ^ shape).mean() > 0.08
    if is_icon or grown(solid, 2)[outline].mean() < 0.6:
        return None
    where = np.s_[y : y + height, x : x + width]
    right_already = distance(copy.plate[where], copy.pixels[where]) <= 3 + copy.noise
    alike = distance(copy.pixels[where], fill.painted(width, height)) <= 2 + copy.noise // 2
    spoiled = grown(shape & ~solid & right_already & ~alike, -1)
    if np.count_nonzero(spoiled) > 0.02 * np.count_nonzero(shape):
        return None
    shows = alike[mask].mean() < 0.7
    if not shows and solid[shape].mean() < 0.9:
        return None
    panel = Panel(Box(x, y, width, height), fill, radii)
    if trails_off(panel, copy.plate, copy.pixels, copy.noise):
        return None
    panel = find_borders(panel, copy.plate, copy.pixels, copy.noise, copy.unit)
    if not shows and not any(panel.edges):
        return None
    if not shows:
        return replace(panel, fill=None)
    return replace(panel, shadow=find_shadow(panel, copy.plate, copy.pixels, copy.noise))


def _band(copy: Copy, x: int, y: int, mask: Array, fill: Fill, texts: list[Box]) -> Panel | None:
    """The full rows of an area that carries text, when a graphic of its colour hangs from it."""
    filled_rows = runs(np.count_nonzero(mask, axis=1) > 0.96 * mask.shape[1])
    top, bottom = max(filled_rows, key=lambda run: run[1] - run[0], default=(0, 0))
    box = Box(x, y + top, mask.shape[1], bottom - top)
    if len(fill.stops) > 1 or not any(holds(box, text) for text in texts):
        return None
    panel = _panel(copy, x, y + top, mask[top:bottom], fill)
    return panel if panel and panel.fill and not any(panel.edges) else None


def _ragged(mask: Array) -> int:
    """How many of an area's first rows only reach into the gaps of a dashed border."""
    if len(mask) < 20:
        return 0
    pieces = np.count_nonzero(np.diff(mask[:6], axis=1), axis=1)
    return int(np.argmax(pieces < 8))
