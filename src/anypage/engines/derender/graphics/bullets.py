"""Bullets that were drawn as shapes, or that the reader passed over."""

from msgspec.structs import replace

from anypage.engines.derender.frames import Array, commonest, distance, window
from anypage.engines.derender.graphics.cutouts import Cutout
from anypage.engines.derender.graphics.shapes import Panel
from anypage.engines.derender.lettering import Line, Word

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
            color = commonest(plate[window(dot.box, plate.shape, -dot.box.w / 3)])
            bullet = Word("•", dot.box.x + 2, dot.box.right - 2, line.style._replace(color=color))
            words = (bullet, replace(line.words[0], glued=False), *line.words[1:])
            line = replace(line, words=(*line.words, bullet) if line.is_leftward else words)
        result.append(line)
    return result, taken


def _leads(dot: Graphic, line: Line, plate: Array) -> bool:
    box, size = dot.box, line.style.size
    height = (line.baseline - box.y - box.h / 2) / size
    if line.angle or not 0.1 < height < 0.55 or box.w > 0.45 * size + 4:
        return False
    middle = plate[window(box, plate.shape, -box.w / 3)]
    solid = distance(middle, commonest(middle)).mean() < 40
    gap = box.x - line.stop if line.is_leftward else line.start - box.right
    return bool(solid) and 0.1 * size < gap < 1.5 * size
