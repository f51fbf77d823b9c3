"""Finding where the lines of text are.

The detector's cost grows with the area, so it sees a page in strips with the blank parts left out.
"""

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import cv2
import numpy as np

from anypage.core.layout import Box
from anypage.derendering.frames import Array, distance, grown
from anypage.derendering.lifting import networks

_PIXELS = (600_000, 1_700_000)  # a page is scaled into this range
_STRIDE = 32  # the detector takes sides that are multiples of this
_UNCLIP = 1.6  # the detector marks a line's spine; this is RapidOCR's ratio for growing it back
_FAINTEST = 12  # levels between neighbours; less is grain or a gradient
_MARGIN_ROWS = 24
_MARGIN_COLUMNS = 48  # wider, or two cells of a table would become one line
_STRIP_ROWS = (480, 800)  # in much less, the detector takes drawings for text
_OVERLAP_ROWS = 48  # of strips that no blank parts
_CLEAR_ROWS = 4  # on either side of a cut that needs no overlap


class Spot(NamedTuple):
    """A line's box, and the angle within 45 degrees of level by which it turns on the spot."""

    box: Box
    angle: float


def find_spots(image: Array, pool: Executor) -> list[Spot]:
    """Every place in an RGB image that looks like a line of text."""
    height, width = image.shape[:2]
    scale = math.sqrt(np.clip(width * height, *_PIXELS) / (width * height))
    size = [max(1, round(side * min(scale, 3) / _STRIDE)) * _STRIDE for side in (width, height)]
    kind = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    odds = _odds(cv2.resize(image, size, interpolation=kind), pool)
    spines = cv2.dilate((odds > 0.3).view(np.uint8), np.ones((2, 2), np.uint8))
    spots = []
    for contour in cv2.findContours(spines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        if min(w, h) >= 3 and odds[y : y + h, x : x + w].max() >= 0.6:
            points = contour[:, 0] * (width / size[0], height / size[1])
            spots.append(_around(points.astype(np.float32)))
    return spots


def _around(spine: Array) -> Spot:
    (x, y), (w, h), angle = cv2.minAreaRect(spine)
    quarters = round(angle / 90)
    w, h, angle = *((h, w) if quarters % 2 else (w, h)), angle - 90 * quarters
    # The spine of a short word is too stubby to show a small angle.
    if max(w, h) * abs(math.sin(math.radians(angle))) < 0.6 * min(w, h):
        low, high = spine.min(axis=0), spine.max(axis=0)
        (x, y), (w, h), angle = (low + high) / 2, high - low, 0.0
    growth = _UNCLIP * w * h / (w + h)
    w, h = float(w + growth), float(h + growth)
    return Spot(Box(float(x) - w / 2, float(y) - h / 2, w, h), round(angle, 1))


def _odds(image: Array, pool: Executor) -> Array:
    """How likely each pixel is to lie on the spine of a line."""
    changes = _changes(image, axis=0)
    kept = _near(changes, _MARGIN_ROWS)
    packed = image[kept]

    def odds_of(strip: tuple[slice, slice]) -> Array:
        seen, own = strip
        return _strip_odds(packed[seen])[own]

    odds: Array = np.concatenate([*pool.map(odds_of, _strips(changes[kept]))])[np.cumsum(kept) - 1]
    return odds


def _strip_odds(strip: Array) -> Array:
    kept = _near(_changes(strip, axis=1), _MARGIN_COLUMNS)
    packed = strip.compress(kept, axis=1)
    below, beside = (-side % _STRIDE for side in packed.shape[:2])
    padded = cv2.copyMakeBorder(packed, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    (found,) = networks.run("det", padded, padded.shape[1])
    odds: Array = found[: len(strip), np.cumsum(kept) - 1]
    return odds


def _changes(image: Array, axis: int) -> Array:
    """How many pixels of each row (axis 0) or column differ from those in the one before."""
    changed = distance(image, np.roll(image, 1, axis)) > _FAINTEST
    counts: Array = np.count_nonzero(changed, axis=1 - axis)
    counts[0] = 0
    return counts


def _near(changes: Array, reach: int) -> Array:
    """The rows or columns to keep. Each of the others repeats the last that was kept."""
    kept: Array = grown(changes[None] > 0, reach)[0]
    kept[0] = True
    return kept


def _strips(changes: Array) -> Iterator[tuple[slice, slice]]:
    """The rows of each strip, and which of them are its own. Cuts fall where least changes."""
    least, most = _STRIP_ROWS
    busy = np.convolve(changes, np.ones(2 * _CLEAR_ROWS + 1), "same")
    top = above = 0
    while len(changes) - top > most:
        cut = top + least + int(busy[top + least : top + most - _OVERLAP_ROWS].argmin())
        overlap = _OVERLAP_ROWS if busy[cut] else _CLEAR_ROWS
        yield slice(top - above, cut + overlap), slice(above, above + cut - top)
        top, above = cut, overlap
    yield slice(top - above, None), slice(above, None)
