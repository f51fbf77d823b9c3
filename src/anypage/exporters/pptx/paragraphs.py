"""Lines as text boxes whose baselines fall where the browser's did."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.scene import Frame, TextBox
from anypage.exporters.pptx.lines import Line, Piece, lines_of, turned
from anypage.resources.fonts import CJK_CHARACTERS

#: A slide's single line is this many ems tall, whatever the font.
SINGLE = 1.2
_TOLERANCE_PX = 1.5
_SPARE = 0.006
_BULLET = re.compile(r"[1-9]\d{0,3}\.|\W")
_Align = Literal["l", "ctr", "r", "just"]


def text_boxes(
    blocks: Mapping[PaintedBox, Sequence[Piece]], language: str
) -> dict[PaintedBox, list[TextBox]]:
    """One box for each paragraph; more only where its lines do not stack evenly."""
    lines = {block: list(lines_of(pieces, language)) for block, pieces in blocks.items()}
    bullets: dict[PaintedBox, Line] = {}
    for block, following in pairwise(list(lines)):
        if block.tag == "::marker" and _is_bullet(lines[block][0], lines[following][0]):
            bullets[following] = lines.pop(block)[0]
    return {
        block: [
            _text_box(stack, align, block, None if number else bullets.get(block))
            for number, (stack, align) in enumerate(_stacks(own, _stated_align(block)))
        ]
        for block, own in lines.items()
    }


def _is_bullet(marker: Line, first: Line) -> bool:
    level = abs(marker.baseline - first.baseline) < first.size / 2
    return level and len(marker.runs) == 1 and bool(_BULLET.fullmatch(marker.runs[0].text))


def _stated_align(block: PaintedBox) -> _Align:
    style = block.style
    names: dict[str, _Align] = {"left": "l", "center": "ctr", "right": "r", "justify": "just"}
    stated = style["text-align"].removeprefix("-webkit-")
    return names.get(stated) or ("r" if (stated == "end") != (style["direction"] == "rtl") else "l")


def _stacks(lines: list[Line], align: _Align) -> Iterator[tuple[list[Line], _Align]]:
    stack = [lines[0]]
    for line in lines[1:]:
        if _continues(stack, line, align):
            stack.append(line)
        else:
            yield stack, align
            stack = [line]
    yield stack, align


def _continues(stack: list[Line], line: Line, align: _Align) -> bool:
    first, last = stack[0], stack[-1]
    step = line.baseline - last.baseline
    pitch = (last.baseline - first.baseline) / (len(stack) - 1) if len(stack) > 1 else step
    even = abs(step - pitch) <= _TOLERANCE_PX and line.size / 2 < step < 4 * line.size
    offsets = {
        "r": line.right - last.right,
        "ctr": (line.left + line.right - last.left - last.right) / 2,
    }
    # The first line of flush-left text may have an indent.
    indented = (
        len(stack) == 1 and align not in offsets and abs(line.left - last.left) < 4 * line.size
    )
    flush = indented or abs(offsets.get(align, line.left - last.left)) <= _TOLERANCE_PX
    return even and flush and line.size == last.size and line.angle == last.angle


def _text_box(lines: list[Line], align: _Align, block: PaintedBox, bullet: Line | None) -> TextBox:
    """The box hugs its lines, so programs that anchor unwrapped text differently still agree."""
    first, last, right_to_left = lines[0], lines[-1], block.style["direction"] == "rtl"
    spans = [*lines, bullet] if bullet else lines
    left, right = min(line.left for line in spans), max(line.right for line in spans)
    if align == "just":
        right += _SPARE * (right - left)  # or a line that is just full might wrap
    margin = indent = 0.0
    if bullet and right_to_left:
        margin, indent = right - first.right, first.right - bullet.right
    elif bullet or align in ("l", "just"):
        margin, indent = last.left - left, (bullet or first).left - last.left
    single = SINGLE * first.size
    step = (last.baseline - first.baseline) / (len(lines) - 1) if len(lines) > 1 else single
    pitch = max(0.01, round(step / single, 2))
    # Spreading the error of whole percents halves it at either end.
    top = first.baseline - _first_baseline(first.size, pitch)
    top += (step - pitch * single) * (len(lines) - 1) / 2
    width, height = right - left, pitch * single * len(lines)
    x, y = turned((left + width / 2, top + height / 2), first.angle)
    angle = first.angle
    upright = block.style["writing-mode"] == "vertical-rl" and any(
        CJK_CHARACTERS.search(run.text) for run in first.runs
    )
    if upright:
        width, height, angle = height, width, angle - 90
    return TextBox(
        Frame(x - width / 2, y - height / 2, width, height, angle),
        tuple(tuple(line.runs) for line in lines),
        ("r" if right_to_left else "l") if align == "just" and len(lines) == 1 else align,
        pitch,
        margin,
        indent,
        bullet.runs[0] if bullet else None,
        right_to_left,
        upright,
    )


def _first_baseline(size: float, pitch: float) -> float:
    """How far below a box's top its first baseline lies, as LibreOffice Impress sets it."""
    line = SINGLE * size * pitch
    return 0.8 * line if pitch < 1 else line - (SINGLE - 1) * size
