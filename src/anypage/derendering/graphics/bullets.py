"""Bullets that were drawn as shapes, or that the reader passed over."""

from itertools import pairwise

from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import Array, commonest, distance, window
from anypage.derendering.graphics.cutouts import Cutout
from anypage.derendering.graphics.shapes import Panel
from anypage.derendering.lettering import Line, Word, color_gap

Graphic = Cutout | Panel


def with_bullets(
    lines: list[Line], graphics: list[Graphic], plate: Array
) -> tuple[list[Line], set[Graphic]]:
    """The lines, each led by the dot just before it, and the graphics that were such dots."""
    dots = [graphic for graphic in graphics if abs(graphic.box.w - graphic.box.h) <= 2]
    result, taken = [], set[Graphic]()
    for line in lines:
        dot = next((dot for dot in dots if dot not in taken and _leads(dot, line, plate)), None)
        if dot:
            taken.add(dot)
            bullet = _bullet(dot.box, line, plate)
            words = (bullet, replace(line.words[0], glued=False), *line.words[1:])
            line = replace(line, words=(*line.words, bullet) if line.is_leftward else words)
        result.append(_with_ring(line))
    return result, taken


def _with_ring(line: Line) -> Line:
    """A line whose opening "o" is a bullet if it stands well apart; word processors type it so."""
    first, *rest = line.words
    gaps = [b.start - a.stop for a, b in pairwise(line.words)]
    if first.text != "o" or not rest or gaps[0] < max(0.35 * line.style.size, 1.4 * gaps[-1]):
        return line
    return replace(line, words=(replace(first, text="◦", style=line.style), *rest))


def _bullet(box: Box, line: Line, plate: Array) -> Word:
    color = commonest(_middle(box, plate))
    if color_gap(color, commonest(plate[window(box, plate.shape, box.w)])) < 20:
        return Word("◦", box.x + 2, box.right - 2, line.style)
    return Word("•", box.x + 2, box.right - 2, line.style._replace(color=color))


def _middle(box: Box, plate: Array) -> Array:
    return plate[window(box, plate.shape, -0.4 * box.w)]


def _leads(dot: Graphic, line: Line, plate: Array) -> bool:
    box, size = dot.box, line.style.size
    height = (line.baseline - box.y - box.h / 2) / size
    if line.angle or not 0.1 < height < 0.55 or box.w > 0.45 * size + 5:
        return False
    middle = _middle(box, plate)
    solid = distance(middle, commonest(middle)).mean() < 40
    gap = box.x - line.stop if line.is_leftward else line.start - box.right
    return bool(solid) and 0.1 * size < gap < 1.5 * size
