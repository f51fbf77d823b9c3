"""Lines as paragraphs that wrap where the browser's did, with their baselines in the same places.

PowerPoint gives every line 1.2 ems times the paragraph's spacing, whatever the font. The font
decides only where the baseline lies in that line: at its share of Windows ascent. LibreOffice
puts it lower, by a rule of its own, and ignores the space before a box's first paragraph. So a box
starts where LibreOffice needs it to, and that space brings PowerPoint's baseline to the same place.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from anypage.exporters.office.typefaces import office_ascent
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.scene import Align, Paragraph, Run
from anypage.exporters.pptx.lines import Line
from anypage.exporters.pptx.stand_ins import lines_in_stand_in
from anypage.resources.shaping import advance

SINGLE = 1.2
_TOLERANCE_PX = 1.5
# Programs differ by this share in the width of a line, even with the same font.
_ROUNDING = 0.004
# Room beyond the longest line, as its share plus ems, for Google Slides and for other fonts.
_SPARE, _SPARE_EMS = 0.04, 0.5
# Office programs put space between East Asian and Latin letters.
_SPARE_UNSPACED = 0.12
_FIRST_WORD = re.compile(r"[^ -]*-?")
_UNKNOWN_LETTER_EMS = 0.5


class Bullet(NamedTuple):
    run: Run
    left: float
    right: float


@dataclass
class Stack:
    """Evenly spaced lines of one block that share an edge or a centre."""

    block: PaintedBox
    lines: list[Line]
    align: Align
    bullet: Bullet | None = None

    @property
    def right_to_left(self) -> bool:
        return self.block.style["direction"] == "rtl"

    @property
    def side(self) -> Align:
        """Where its lines are anchored: l, ctr or r."""
        return ("r" if self.right_to_left else "l") if self.align == "just" else self.align


class Setting(NamedTuple):
    """Paragraphs, and the bounds to set them in, measured along and across their direction."""

    paragraphs: tuple[Paragraph, ...]
    left: float
    right: float
    top: float
    bottom: float
    shrinks: bool  # whether it must shrink to stay within them when its font is missing


def stacks_of(block: PaintedBox, lines: Sequence[Line]) -> list[Stack]:
    """One stack for a block; more only where its lines do not follow each other evenly."""
    stacks = [Stack(block, [lines[0]], _stated_align(block))]
    for line in lines[1:]:
        if _continues(stacks[-1], line):
            stacks[-1].lines.append(line)
        else:
            stacks.append(Stack(block, [line], stacks[0].align))
    if len(lines) == 1 and not lines[0].angle:
        stacks[0].align = _seen_align(block, lines[0]) or stacks[0].align
    return stacks


def set_text(
    stacks: Sequence[Stack], limits: tuple[float, float], *, in_cell: bool = False
) -> Setting | None:
    """Stacks as the paragraphs of one box, which passes `limits` only if its text does.

    None if they are not one below the other on a common side. One stack always has a setting.
    A table's cell cannot ask for space before its first paragraph.
    """
    if not all(_lies_below(*pair) for pair in pairwise(stacks)):
        return None
    left, right = _bounds(stacks, limits)
    paragraphs: list[Paragraph] = []
    top = bottom = 0.0
    is_one_line = len(stacks) == len(stacks[0].lines) == 1
    counts = (lines_in_stand_in(_paragraph(s, 1, 0, left, right), right - left) for s in stacks)
    shrinks = not in_cell and sum(counts) > sum(len(stack.lines) for stack in stacks)
    for stack in stacks:
        first, last = stack.lines[0], stack.lines[-1]
        # A line that shrinks has single spacing, or two smaller lines would fit in its place.
        pitch = 1.0 if shrinks and is_one_line else _pitch(stack, is_alone=len(stacks) == 1)
        height = SINGLE * first.size * pitch * len(stack.lines)
        # Spreading the error of whole percents halves it at either end.
        error = last.baseline - first.baseline - height * (1 - 1 / len(stack.lines))
        start = first.baseline - _first_baseline(first, pitch) + error / 2
        if not paragraphs:
            lower = _impress_baseline(first, pitch) - _first_baseline(first, pitch)
            top = bottom = start - (0 if in_cell else max(0, lower))
        if start < bottom - first.size / 4:
            return None
        before = max(0.0, start - bottom)
        bottom += before + height
        paragraphs.append(_paragraph(stack, pitch, before, left, right))
    return Setting(tuple(paragraphs), left, right, top, bottom, shrinks)


def _stated_align(block: PaintedBox) -> Align:
    style = block.style
    names: dict[str, Align] = {"left": "l", "center": "ctr", "right": "r", "justify": "just"}
    stated = style["text-align"].removeprefix("-webkit-")
    return names.get(stated) or ("r" if (stated == "end") != (style["direction"] == "rtl") else "l")


def _seen_align(block: PaintedBox, line: Line) -> Align | None:
    """A flex or grid layout may centre a line, or put it at the end, whatever its alignment."""
    slack = _TOLERANCE_PX + abs(line.runs[-1].spacing)
    for box in block.lineage():
        room = box.frame(box.content.box)
        before, after = line.left - room.x, room.x + room.w - line.right
        if before + after > slack:
            if before < line.size / 4 or not box.style["display"].endswith(("flex", "grid")):
                return None
            if abs(before - after) < slack:
                return "ctr"
            # The last of some things in a row reaches its end only because the row is no wider.
            gaps = (line.left - other.bounds.right for other in box.children)
            follows_another = any(0 <= gap < line.size for gap in gaps)
            return "r" if abs(after) < slack and not follows_another else None
    return None


def _edge(line: Line, side: Align) -> float:
    return {"l": line.left, "r": line.right}.get(side, (line.left + line.right) / 2)


def _continues(stack: Stack, line: Line) -> bool:
    first, last, count = stack.lines[0], stack.lines[-1], len(stack.lines)
    step = line.baseline - last.baseline
    pitch = (last.baseline - first.baseline) / (count - 1) if count > 1 else step
    even = abs(step - pitch) <= _TOLERANCE_PX and line.size / 2 < step < 4 * line.size
    # The first line of flush-left text may have an indent.
    slack = 4 * line.size if count == 1 and stack.side == "l" else _TOLERANCE_PX
    flush = abs(_edge(line, stack.side) - _edge(last, stack.side)) <= slack
    return even and flush and line.size == last.size and line.angle == last.angle


def _lies_below(upper: Stack, lower: Stack) -> bool:
    last, first, side = upper.lines[-1], lower.lines[0], upper.side
    if (side, upper.right_to_left, 0, 0) != (
        lower.side,
        lower.right_to_left,
        last.angle,
        first.angle,
    ):
        return False
    # Only the side that text starts from can have a margin.
    slack = 6 * first.size if side == ("r" if upper.right_to_left else "l") else _TOLERANCE_PX
    near = abs(_edge(first, side) - _edge(last, side)) <= slack
    return near and first.baseline - last.baseline > first.size / 2


def _bounds(stacks: Sequence[Stack], limits: tuple[float, float]) -> tuple[float, float]:
    """Wide enough for each line, and too narrow for any to take the next one's first word."""
    lines, side = [line for stack in stacks for line in stack.lines], stacks[0].side
    spans: list[Line | Bullet] = [*lines, *(stack.bullet for stack in stacks if stack.bullet)]
    left, right = min(span.left for span in spans), max(span.right for span in spans)
    middle = (left + right) / 2

    def reach(start: float, end: float) -> float:
        """The width of a box that reaches so far from its anchored side."""
        widths = {"l": end - left, "r": right - start}
        return widths.get(side, 2 * min(middle - start, end - middle))

    least = (right - left) * (1 + _ROUNDING)
    spare = _SPARE_UNSPACED if any(line.is_unspaced for line in lines) else _SPARE
    width = (right - left) * (1 + spare) + _SPARE_EMS * lines[0].size
    if not lines[0].angle:
        room = stacks[0].block.frame(stacks[0].block.content.box)
        width = min(max(width, reach(room.x, room.x + room.w)), reach(*limits))
    for stack in stacks:
        for line, following in _soft_breaks(stack):
            own = line.right - line.left if side == "ctr" else reach(line.left, line.right)
            # Balanced lines may break earlier than any width would have them; those wrap anew.
            if (joined := own + _first_word(following, line.ending)) > least:
                width = min(width, least if stack.align == "just" else (least + joined) / 2)
    width = max(width, least)
    start = {"l": left, "r": right - width}.get(side, middle - width / 2)
    return start, start + width


def _soft_breaks(stack: Stack) -> Iterator[tuple[Line, Line]]:
    return ((line, following) for line, following in pairwise(stack.lines) if line.ending != "\n")


def _first_word(line: Line, space: str) -> float:
    """The width that a line's first word would add to the line before."""
    width = 0.0
    for run in line.runs:
        found = _FIRST_WORD.match(run.text)
        word = found[0] if found else ""
        text = space + (word.upper() if run.capitals else word)
        ems = advance(run.font.face, text) if run.font.face else _UNKNOWN_LETTER_EMS * len(text)
        width, space = width + ems * run.size + run.spacing * len(text), ""
        if word != run.text:
            break
    return width


def _pitch(stack: Stack, is_alone: bool) -> float:
    """The distance between baselines in single lines, to a whole percent."""
    first, last, style = stack.lines[0], stack.lines[-1], stack.block.style
    if len(stack.lines) > 1:
        ems = (last.baseline - first.baseline) / (len(stack.lines) - 1) / first.size
    else:
        ems = css.length(style["line-height"]) / (css.length(style["font-size"]) or 1) or SINGLE
        # A line by itself is often centred by a great height, which is no spacing to edit with.
        ems = min(max(ems, 1), SINGLE if is_alone else 2 * SINGLE)
    return max(0.01, round(ems / SINGLE, 2))


def _first_baseline(line: Line, pitch: float) -> float:
    """Wider spacing is shared above and below the baseline; tighter comes off the top alone."""
    single = SINGLE * line.size
    share = max(office_ascent(run.font) for run in line.runs)
    return single * (share * pitch if pitch >= 1 else pitch - (1 - share))


def _impress_baseline(line: Line, pitch: float) -> float:
    height = SINGLE * line.size * pitch
    return 0.8 * height if pitch < 1 else height - (SINGLE - 1) * line.size


def _paragraph(stack: Stack, pitch: float, before: float, left: float, right: float) -> Paragraph:
    lines: list[list[Run]] = [[]]
    for line in stack.lines:
        is_last = line is stack.lines[-1]
        ending = "" if is_last else line.ending.strip("\n")
        for run in (*line.runs[:-1], replace(line.runs[-1], text=line.runs[-1].text + ending)):
            if lines[-1] and replace(lines[-1][-1], text="") == replace(run, text=""):
                run = replace(run, text=lines[-1].pop().text + run.text)
            lines[-1].append(run)
        if line.ending == "\n" and not is_last:
            lines.append([])
    first: Line | Bullet = stack.bullet or stack.lines[0]
    last, margin, indent = stack.lines[-1], 0.0, 0.0
    if stack.right_to_left and stack.side == "r":
        margin, indent = right - last.right, last.right - first.right
    elif stack.side == "l":
        margin, indent = last.left - left, first.left - last.left
    align = stack.align if any(_soft_breaks(stack)) else stack.side
    level = sum(box.tag in ("ul", "ol") for box in stack.block.lineage()) - 1 if stack.bullet else 0
    bullet = stack.bullet.run if stack.bullet else None
    return Paragraph(
        tuple(map(tuple, lines)),
        align,
        pitch,
        before,
        margin,
        indent,
        bullet,
        min(max(level, 0), 8),
        stack.right_to_left,
    )
