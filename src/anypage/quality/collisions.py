"""Finding texts whose glyphs overlap."""

import math
from collections.abc import Iterator, Sequence

from anypage.core.layout import Box, Text

# Ink boxes are estimates, and tight leading interlocks neighbours, so this many ems are let pass.
_TOLERANCE_EM = 0.2


def collisions(texts: Sequence[Text]) -> Iterator[tuple[Text, Text, float]]:
    """Each pair of colliding texts, once, with the depth of the overlap in pixels."""
    lines = sorted(
        (bounds.y, bounds.y + bounds.h, bounds.x, bounds.x + bounds.w, index, number)
        for index, text in enumerate(texts)
        for number, bounds in enumerate(text.lines if text.angle else text.ink)
    )
    seen: set[int] = set()
    active: list[tuple[float, float, float, float, int, int]] = []
    for line in lines:
        top, _, left, right, index, number = line
        active = [other for other in active if other[1] > top]
        for other in active:
            if other[2] < right and left < other[3] and index not in seen:
                first, second = texts[other[4]], texts[index]
                depth = _depth(first.ink[other[5]], first.angle, second.ink[number], second.angle)
                tolerance = _TOLERANCE_EM * min(first.size, second.size)
                if depth > max(1.0, tolerance * (2 if first is second else 1)):
                    # One report for each text keeps a pile of n texts from giving n² faults.
                    seen.add(index)
                    yield first, second, depth
        if index not in seen:
            active.append(line)


def _depth(a: Box, a_angle: float, b: Box, b_angle: float) -> float:
    """How far two turned rectangles penetrate: their least overlap along any of their axes."""
    dx, dy = a.x + a.w / 2 - b.x - b.w / 2, a.y + a.h / 2 - b.y - b.h / 2

    def overlap(axis_deg: float) -> float:
        reach = sum(
            box.w / 2 * abs(math.cos(turn)) + box.h / 2 * abs(math.sin(turn))
            for box, turn in (
                (a, math.radians(a_angle - axis_deg)),
                (b, math.radians(b_angle - axis_deg)),
            )
        )
        axis = math.radians(axis_deg)
        return reach - abs(dx * math.cos(axis) + dy * math.sin(axis))

    return min(overlap(axis) for axis in {a_angle, a_angle + 90, b_angle, b_angle + 90})
