"""Finding the straight lines that no panel accounts for: dividers, leaders and underlines."""

from collections.abc import Iterator

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import Array, commonest, distance, grown, runs, window
from anypage.derendering.graphics.borders import pattern_of
from anypage.derendering.graphics.fills import Fill
from anypage.derendering.graphics.panels import Copy
from anypage.derendering.graphics.shapes import Edge, Panel
from anypage.derendering.lettering import Line, color_gap
from anypage.derendering.source import Source

Stroke = tuple[Box, Edge]
_CORNER_PX = 36
_DESCENDERS = "fgjpqyçąęşțJQ()[]{}@,;/|_друфцщβγζημξρςφχψ"


def find_rules(copy: Copy) -> None:
    """Add the level and upright lines that the copy lacks."""
    far = distance(copy.plate, copy.pixels)
    # Resampling leaves faint lines along the sides of panels.
    ringing = grown(copy.rims.view(bool), round(3 * copy.unit)) & (far < 25)
    lacking = copy.lacking(5 + 2 * copy.noise) & ~ringing
    level = list(_lines(lacking, far, copy.plate, copy.unit))
    upright = _lines(
        cv2.transpose(lacking.view(np.uint8)), far.T, copy.plate.swapaxes(0, 1), copy.unit
    )
    sides = [(Box(box.y, box.x, box.h, box.w), edge) for box, edge in upright]
    for frame in _frames(level, sides, far, _CORNER_PX * copy.unit):
        copy.add(frame)
    for lines, side in ((level, 0), (sides, 3)):
        for box, edge in lines:
            copy.add(_rule(box, edge, side))


def without_underlines(source: Source) -> Source:
    """A source whose underlines belong to its words, and are gone from its plate."""
    found = [_underlines(line, source.plate, source.lines) for line in source.lines]
    if not any(boxes for _, boxes in found):
        return source
    plate = source.plate.copy()
    for _, boxes in found:
        for rows, columns in (window(box, plate.shape) for box in boxes):
            plate[rows, columns] = plate[min(rows.stop, len(plate) - 1), columns]
    return replace(source.repainted(plate), lines=[line for line, _ in found])


def _underlines(line: Line, plate: Array, lines: list[Line]) -> tuple[Line, list[Box]]:
    """A line with its underlined words marked, and where those underlines are on the plate."""
    size = line.style.size
    if line.angle:
        return line, []
    below = Box(line.start - size, line.baseline, line.stop - line.start + 2 * size, 0.33 * size)
    rows, columns = window(below, plate.shape)
    strip = plate[rows, columns]
    marked = distance(strip, commonest(strip[[0, -1]])) > 40
    # Browsers break an underline around the tails of letters.
    bridge = np.ones((1, round(0.9 * size) | 1), np.uint8)
    words, boxes = list(line.words), []
    for start, stop in runs(
        cv2.morphologyEx(marked.view(np.uint8), cv2.MORPH_CLOSE, bridge).any(0)
    ):
        left, right = columns.start + start, columns.start + stop
        over = [n for n, word in enumerate(words) if left < (word.left + word.right) / 2 < right]
        ruled = np.flatnonzero(marked[:, start:stop].mean(axis=1) > 0.6)
        if not over or not 0 < len(ruled) <= size / 8 + 1.5:
            continue
        ends = abs(words[over[0]].start - left), abs(words[over[-1]].stop - right)
        color = commonest(strip[ruled, start:stop])
        box = Box(left - 1, rows.start + ruled[0] - 1, stop - start + 2, len(ruled) + 2)
        # Small lettering is broken at every letter, and an underline at no more than these.
        pieces = min(len(runs(row)) for row in marked[ruled, start:stop])
        if pieces > 1 + 2 * sum(c in _DESCENDERS for n in over for c in words[n].text):
            continue
        if any(other is not line and other.core.intersection(box).area for other in lines):
            continue
        if max(ends) < 0.65 * size and color_gap(color, words[over[0]].style.color) < 140:
            boxes.append(box)
            for n in over:
                words[n] = replace(words[n], underlined=True)
    return replace(line, words=tuple(words)), boxes


def _frames(
    level: list[Stroke], upright: list[Stroke], far: Array, reach: float
) -> Iterator[Panel]:
    """Take from the lines each four that make a frame that was not found by its inside."""
    for top in sorted(level, key=lambda line: -line[0].w):
        box, edge = top
        hanging = [side for side in upright if -2 <= side[0].y - box.y < reach]
        if edge.pattern == "solid":
            hanging = [side for side in hanging if _matches(side[1], edge)]
        left = next((s for s in hanging if -2 <= box.x - s[0].x < reach), None)
        right = next((s for s in hanging if -2 <= s[0].right - box.right < reach), None)
        if top not in level or not left or not right or left is right:
            continue
        for bottom in level:
            ends = bottom[0].x - box.x, bottom[0].right - box.right
            if max(map(abs, ends)) < reach and -2 <= bottom[0].bottom - left[0].bottom < reach:
                # A corner's curve starts before the straight part is seen to end.
                radius = max(0, round(1.5 * min(box.x - left[0].x, left[0].y - box.y)))
                whole = box.union(left[0], right[0], bottom[0])
                if edge.pattern == "solid":
                    strength = np.median(far[window(box, far.shape)])
                    drawn = far[window(whole, far.shape)].diagonal()[: int(reach)] > strength / 2
                    if not drawn.any():
                        continue
                    radius = round(drawn.argmax() / (1 - 0.5**0.5))
                yield Panel(whole, None, (radius,) * 4, (edge,) * 4)
                level[:] = [line for line in level if line not in (top, bottom)]
                upright[:] = [line for line in upright if line not in (left, right)]
                break


def _matches(first: Edge, second: Edge) -> bool:
    return abs(first.width - second.width) <= 1 and color_gap(first.color, second.color) < 50


def _rule(box: Box, edge: Edge, side: int) -> Panel:
    if edge.pattern == "solid":
        return Panel(box, Fill((edge.color,)), is_rule=True)
    edges = tuple(edge if n == side else None for n in range(4))
    return Panel(box, None, edges=edges, is_rule=True)


def _lines(lacking: Array, far: Array, plate: Array, unit: float) -> Iterator[Stroke]:
    """Level lines: long, thin, of one colour, and with nothing along either side."""

    def morphed(mask: Array, how: int, height: float, width: float) -> Array:
        kernel = np.ones((round(height * unit) | 1, round(width * unit) | 1), np.uint8)
        return np.asarray(cv2.morphologyEx(mask, how, kernel))

    marks = lacking.view(np.uint8)
    long = marks - morphed(marks, cv2.MORPH_OPEN, 11, 5)  # so far, all that is thin
    rows = long.any(axis=1)
    if rows.any():
        long[rows] = morphed(morphed(long[rows], cv2.MORPH_CLOSE, 0, 19), cv2.MORPH_OPEN, 0, 24)
    for contour in cv2.findContours(long, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        if h > 11 * unit or w < 5 * h:
            continue
        along = slice(x, x + w)
        beside = marks[[max(0, y - 1), min(len(marks) - 1, y + h)], along]
        strengths = far[y : y + h, along].mean(axis=1)
        peak = y + int(strengths.argmax())
        drawn = far[peak, along] > np.percentile(far[peak, along], 90) / 2
        strong = np.flatnonzero(strengths > strengths.max() / 2)
        pattern = pattern_of(drawn, len(strong))
        if not pattern or beside.mean() > 0.2:
            continue
        pixels = plate[peak, along][drawn]
        color = commonest(pixels)
        if pattern != "solid" or np.mean(distance(pixels[None], color) < 30) > 0.85:
            yield Box(x, y + int(strong[0]), w, len(strong)), Edge(len(strong), color, pattern)
