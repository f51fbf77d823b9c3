"""Reading the lines of text in a picture."""

from collections.abc import Iterator

import cv2
import numpy as np
from msgspec import Struct

from anypage.core.layout import Box
from anypage.derendering.frames import (
    Array,
    Patch,
    commonest,
    distance,
    runs,
    turn,
    turned,
    window,
)
from anypage.derendering.lifting import networks
from anypage.derendering.lifting.detection import Spot, find_spots

_ROW_HEIGHT = 48
_STRETCH = 1.4


class Readout(Struct, frozen=True):
    """One line as read. `box` is loose, and lies in the frame turned by `angle`."""

    text: str
    places: tuple[float, ...]  # roughly where along the frame each character is
    confidences: tuple[float, ...]
    box: Box
    angle: float = 0.0

    @property
    def confidence(self) -> float:
        """The mean confidence, 0 to 1, of its letters and digits, or failing those its marks."""
        letters = [p for c, p in zip(self.text, self.confidences, strict=True) if c.isalnum()]
        return float(np.mean(letters or self.confidences or 0))


def read_lines(image: Array) -> Iterator[Readout]:
    """Every line of text in an RGB image, however doubtful, from the smallest type up.

    The later lines are read while the caller works on the first.
    """
    with networks.threads() as pool:
        pool.submit(networks.alphabet)  # the reader loads while the detector works
        found = find_spots(image, pool)
        spots = _merged([s if s.angle else Spot(_followed(image, s.box), 0.0) for s in found])
        spots.sort(key=lambda spot: min(spot.box.w, spot.box.h))
        yield from pool.map(lambda spot: _read_spot(image, *spot), spots)


def read_box(image: Array, box: Box, angle: float = 0.0, stretch: float = 1.0) -> Readout:
    """The line of text in one box of a turned frame."""
    patch = Patch.around(box, angle)
    width = min(4000, max(16, round(stretch * patch.w * _ROW_HEIGHT / patch.h)))
    kind = cv2.INTER_AREA if patch.h > _ROW_HEIGHT else cv2.INTER_CUBIC
    row = cv2.resize(patch.cut(image), (width, _ROW_HEIGHT), interpolation=kind)
    odds = networks.run("rec", row, width=max(64, width + 16))
    best = odds.argmax(axis=1)
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    alphabet, step_px = networks.alphabet(), 8 * patch.w / width
    return Readout(
        "".join(alphabet[code] for code in best[steps]),
        tuple((patch.x + (steps + 0.5) * step_px).tolist()),
        tuple(odds[steps, best[steps]].tolist()),
        box,
        angle,
    )


def _read_spot(image: Array, spot: Box, angle: float) -> Readout:
    reading = _reread(image, _read_best_way_up(image, spot, angle))
    # One mark shows no direction: a slash, turned, reads as an I.
    if reading.angle and len(reading.text.strip()) < 2:
        return read_box(image, turned(reading.box, reading.angle))
    return reading


def _reread(image: Array, first: Readout) -> Readout:
    """A doubtful line, read again stretched: narrow letters fall between the reader's steps."""
    sure = [p for c, p in zip(first.text, first.confidences, strict=True) if c.isalnum()]
    if first.confidence < 0.6 or len(sure) < 2 or min(sure) > 0.9:
        return first
    second = read_box(image, first.box, first.angle, _STRETCH)
    gained = sum(map(str.isalnum, second.text)) - len(sure)
    margin = -0.04 if gained > 0 and second.confidence > 0.92 else 0.05 if gained < 0 else 0.01
    return second if second.confidence > first.confidence + margin else first


def _followed(image: Array, box: Box) -> Box:
    """The box of widely spaced letters, widened over those that the detector left out."""
    if box.w < 2.5 * box.h:
        return box
    rows, columns = window(box, image.shape)
    far = distance(image[rows], commonest(image[rows, columns]))
    ink = far > far[:, columns].max() / 2
    marks = runs(ink.any(axis=0))
    own = [n for n, (start, stop) in enumerate(marks) if box.x < (start + stop) / 2 < box.right]
    gaps = [marks[n + 1][0] - marks[n][1] for n in own[:-1]]
    lettered = np.flatnonzero(ink[:, columns].any(axis=1))
    is_plain = np.median(far[:, columns]) < far[:, columns].max() / 8
    if not is_plain or len(gaps) < 3 or np.median(gaps) < 0.2 * len(lettered):
        return box
    reach = max(1.25 * np.percentile(gaps, 90), 2 * np.median(gaps) + 0.6 * len(lettered))

    def joins(at: int, beside: int) -> bool:
        if not 0 <= at < len(marks):
            return False
        start, stop = marks[at]
        level = np.flatnonzero(ink[:, start:stop].any(axis=1))
        tall = level[0] < lettered[0] - 3 or level[-1] > lettered[-1] + 3
        near = max(start - marks[beside][1], marks[beside][0] - stop) < reach
        return bool(near and not tall and stop - start < 1.5 * len(lettered))

    first, last = own[0], own[-1]
    while joins(first - 1, first):
        first -= 1
    while joins(last + 1, last):
        last += 1
    left = marks[first][0] - box.h / 4 if first < own[0] else box.x
    right = marks[last][1] + box.h / 4 if last > own[-1] else box.right
    return Box(left, box.y, right - left, box.h)


def _merged(spots: list[Spot]) -> list[Spot]:
    """Level pieces of one line that overlap, as one; read apart, letters come twice or never."""
    level: list[Box] = []
    for box in sorted((box for box, angle in spots if not angle), key=lambda box: box.x):
        for at, other in enumerate(level):
            shared = box.intersection(other)
            # A few letters of a line are sometimes marked again, in a lower box within its own.
            least = 0.5 if shared.area > 0.9 * min(box.area, other.area) else 0.68
            if shared.w and shared.h > least * max(box.h, other.h) and other.w > other.h / 2:
                level[at] = other.union(box)
                break
        else:
            level.append(box)
    # The detector clips closing quotes, and the outer letters of spaced capitals.
    level = [Box(b.x - b.h / 5, b.y, b.w + b.h * 0.45, b.h) if b.w > 4 * b.h else b for b in level]
    return [Spot(box, 0.0) for box in level] + [spot for spot in spots if spot.angle]


def _read_best_way_up(image: Array, spot: Box, angle: float) -> Readout:
    x, y, w, h = spot.x + spot.w / 2, spot.y + spot.h / 2, spot.w, spot.h

    def read(quarters: int) -> Readout:
        length, height = (h, w) if quarters % 2 else (w, h)
        along, down = turn(x, y, -angle - 90 * quarters)
        box = Box(along - length / 2, down - height / 2, length, height)
        return read_box(image, box, angle + 90 * quarters)

    if h < 1.3 * w:
        upright = read(0)
        if upright.confidence > 0.8:
            return upright
        inverted = read(2)
        return inverted if inverted.confidence > 0.95 and len(inverted.text) > 3 else upright
    ways = [read(quarters) for quarters in (0, 1, -1)]
    if ways[0].confidence > 0.9 and h < 2.2 * w:
        return ways[0]
    return max(ways, key=lambda way: way.confidence + 0.02 * min(len(way.text), 4))
