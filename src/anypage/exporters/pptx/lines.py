"""The pieces of text that the browser set, joined into lines."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from anypage.browser.generated import Generated
from anypage.core.layout import Box, Layout
from anypage.exporters.office.typefaces import line_metrics
from anypage.exporters.painted import outlines
from anypage.exporters.painted.boxes import IDENTITY, PaintedBox, centre, unturned_size
from anypage.exporters.painted.scene import Color, Point, Run
from anypage.exporters.pptx.runs import fonts_of, runs_of, size_of
from anypage.exporters.pptx.shapes import is_painted
from anypage.resources.shaping import line_box_px

_SOFT_BREAK = re.compile("\u00ad$")  # the browser shows a hyphen where it breaks at one
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_NO_BREAK, _LEFT_TO_RIGHT = "\u00a0", "\u200e"
_WORDS = re.compile(r"\S(?:.*\S)?")
# A phone number, or a mail or web address with a hyphen.
_WHOLE = re.compile(r"\s*(?:[(+]*\d{2,5}\)?(?:[ -]\d{2,7}){1,3}\b|\S+-\S*\w[@.]\w)")
_DASHES = ("-", "–", "—")
_INLINE = ("inline", "contents", "ruby")
# In ems: a gap between pieces that is a space, and one that is too wide to be set as a space.
_SPACE, _WIDEST_SPACE = 0.12, 0.45
_SPACE_WIDTH = 0.26
_SHIFTED = 0.1  # ems off the baseline that make a superscript or subscript
_LOWEST, _HIGHEST = -0.1, 0.35  # any further, and it would push its line's neighbours away


class Piece(NamedTuple):
    """The part of a text node that lies on one line. `bounds` is upright on the page."""

    text: str
    element: PaintedBox
    bounds: Box
    size: float
    angle: float
    seen: Color


@dataclass
class Line:
    """Runs that follow each other on a baseline, measured along and across their direction."""

    runs: list[Run]
    left: float
    right: float
    baseline: float
    size: float
    angle: float
    #: What joins it to the next line: a space, nothing within a word, or a break that must stay.
    ending: str = " "

    @property
    def is_unspaced(self) -> bool:
        """Whether it is in a script without spaces, where each program breaks lines its own way."""
        return any(_UNSPACED.search(run.text) for run in self.runs)


def pieces_by_block(
    layout: Layout, elements: Sequence[PaintedBox], pseudo: Sequence[tuple[PaintedBox, Generated]]
) -> dict[PaintedBox, list[Piece]]:
    """The visible pieces of each paragraph in reading order, generated text among them."""
    ordered: list[tuple[float, Piece]] = []
    spans: dict[PaintedBox, list[int]] = {}
    written: dict[PaintedBox, tuple[str, int]] = {}
    for number, text in enumerate(layout.texts):
        element, seen = elements[text.node], Color(*text.color)
        size = text.size if element.rigid else size_of(element)
        lines = zip(text.line_texts, text.lines, strict=True)
        for measured, box in lines:
            words = _with_spacing(measured, element, written)
            ordered.append((number, Piece(words, element, box, size, text.angle, seen)))
        for ancestor in element.lineage() if pseudo else ():
            spans.setdefault(ancestor, [number, number])[1] = number
    for element, generated in pseudo:
        first, last = spans.get(elements[generated.owner], (len(layout.texts), -1))
        place = last + 0.25 if generated.kind == "after" else first - 0.25
        if generated.kind == "first-letter":
            ordered = _without_initial(ordered, first, generated)
        for words, box in generated.lines:
            piece = Piece(words, element, box, size_of(element), element.angle, Color(0, 0, 0))
            ordered.append((place, piece))
    blocks: dict[PaintedBox, list[Piece]] = {}
    for _, piece in sorted(ordered, key=lambda entry: entry[0]):
        if piece.text.strip() and _is_visible(piece):
            blocks.setdefault(_block_of(piece.element), []).append(piece)
    return blocks


def lines_of(block: PaintedBox, pieces: Sequence[Piece], language: str) -> Iterator[Line]:
    """A paragraph's lines. A wide gap, such as an inline picture leaves, starts a new one."""
    lines: list[Line] = []
    for piece in pieces:
        own = piece
        if block.style["direction"] == "rtl" and piece.element.style["direction"] == "ltr":
            # Between these marks, the groups of a phone number keep their order.
            own = piece._replace(
                text=_WORDS.sub(f"{_LEFT_TO_RIGHT}\\g<0>{_LEFT_TO_RIGHT}", piece.text)
            )
        new = _line(own, language)
        if lines and _follows(lines[-1], new):
            _extend(lines[-1], new)
        else:
            lines.append(new)
            if piece.text.startswith(" ") and _follows_a_box(piece):
                new.left += _SPACE_WIDTH * piece.size
    _set_endings(block, lines)
    yield from map(_trimmed, lines)


def _set_endings(block: PaintedBox, lines: Sequence[Line]) -> None:
    """A break stays where the author made it, and where office programs would not make it."""
    breaks = [centre(box.bounds) for box in block.descendants() if box.tag == "br"]
    is_fixed = block.style["white-space-collapse"] != "collapse"
    is_fixed = is_fixed or any(line.is_unspaced for line in lines)
    source = block.source.text().lower() if block.source and lines[1:] else ""
    for line, following in pairwise(lines):
        before, after = ("".join(run.text for run in own.runs) for own in (line, following))
        heights = (line.baseline - turned(point, -line.angle)[1] for point in breaks)
        is_whole = _WHOLE.match(after)  # they would pull its first part up a line
        if is_fixed or is_whole or any(0 < height < 0.7 * line.size for height in heights):
            line.ending = "\n"
        elif not (before.endswith(" ") or after.startswith(" ")):
            joined = before.split(" ")[-1] + after.split(" ")[0]
            if joined.lower() in source:
                line.ending = "" if before.endswith(_DASHES) else "\n"


def turned(point: Point, degrees: float) -> Point:
    """A point turned clockwise about the page's origin."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos


def _without_initial(
    ordered: list[tuple[float, Piece]], number: int, initial: Generated
) -> list[tuple[float, Piece]]:
    """The pieces without the first one of a text, which its `::first-letter` stands for."""
    index = next((i for i, (place, _) in enumerate(ordered) if place == number), None)
    if index is None or not initial.lines:
        return ordered
    (letters, own), piece = initial.lines[0], ordered[index][1]
    box = piece.bounds
    rest = Box(own.right, box.y, max(0, box.right - own.right), box.h)
    shortened = piece._replace(text=piece.text.lstrip()[len(letters) :], bounds=rest)
    return [*ordered[:index], (number, shortened), *ordered[index + 1 :]]


def _block_of(element: PaintedBox) -> PaintedBox:
    if element.tag == "::marker":
        return element
    return next(box for box in element.lineage() if not (box.parent and _is_inline(box)))


def _is_inline(box: PaintedBox) -> bool:
    """A bare inline block only keeps some words of a paragraph together."""
    display = box.style["display"]
    is_bare = box.tag == "span" and not is_painted(box)
    return display in _INLINE or (display == "inline-block" and is_bare)


def _with_spacing(
    line: str, element: PaintedBox, written: dict[PaintedBox, tuple[str, int]]
) -> str:
    """Measured lines have their spaces collapsed, so those of code are taken from the markup.

    `written` keeps each element's own text, and how far its earlier lines reached in it.
    """
    if element.style["white-space-collapse"] != "preserve" or not (element.source and line.strip()):
        return line
    text, at = written.get(element) or (element.source.text(deep=False, separator="\n"), 0)
    words = r"\s+".join(map(re.escape, line.split()))
    found = re.compile(rf"(?:^[ \t]+)?{words} *", re.MULTILINE).search(text, at)
    written[element] = text, found.end() if found else at
    return re.sub("^ +| {2,}", lambda gap: _NO_BREAK * len(gap[0]), found[0]) if found else line


def _is_visible(piece: Piece) -> bool:
    cuts = (outlines.bounds(c).intersection(piece.bounds) for c in piece.element.content_clips)
    return piece.element.shown and piece.size > 0 and all(min(c.w, c.h) > 1 for c in cuts)


def _follows_a_box(piece: Piece) -> bool:
    """Whether a picture or inline block lies before it on its line, so that a space takes room."""
    y = centre(piece.bounds)[1]
    return any(
        (child.tag in ("img", "svg") or child.style["display"].startswith("inline-"))
        and child.style["display"].startswith("inline")
        and child.bounds.y < y < child.bounds.bottom
        and child.bounds.right < piece.bounds.x + 1
        for child in piece.element.children
    )


def _line(piece: Piece, language: str) -> Line:
    element = piece.element
    font = fonts_of(element)[0]
    ascent, ems = line_metrics(font)
    mode = element.style["writing-mode"]
    angle = piece.angle + {"horizontal-tb": 0, "sideways-lr": -90}.get(mode, 90)
    (a, b), (c, d) = turned((1, 0), angle), turned((0, 1), angle)
    shear = element.shear
    matrix = a, b, c + a * shear, d + b * shear
    width, height = unturned_size(piece.bounds, matrix, ems * piece.size)
    x, y = turned(centre(piece.bounds), -angle)
    runs = list(runs_of(piece.text, element, piece.seen, piece.size, language))
    baseline = y + height * (ascent - 0.5)
    if element.matrix == IDENTITY and not angle:  # the browser puts such text on whole pixels
        above = line_box_px(font.face, piece.size)[0] if font.face else round(height * ascent)
        baseline = math.floor(piece.bounds.y + 0.5) + above
    x += shear * (baseline - y)
    return Line(runs, x - width / 2, x + width / 2, baseline, piece.size, angle)


def _gap(line: Line, new: Line) -> float:
    """The distance between two stretches in ems, whichever way they read."""
    return max(new.left - line.right, line.left - new.right) / max(line.size, new.size)


def _follows(line: Line, new: Line) -> bool:
    level = abs(new.baseline - line.baseline) < 0.55 * max(line.size, new.size)
    shifted = abs(new.baseline - line.baseline) > _SHIFTED * line.size
    if new.angle != line.angle or not level or (shifted and new.size >= line.size):
        return False
    # Right-to-left text may put a piece anywhere on the line, even inside what is already there.
    return _gap(line, new) < _WIDEST_SPACE


def _extend(line: Line, new: Line) -> None:
    runs, last = new.runs, line.runs[-1]
    if last.text.endswith(" "):
        runs = [replace(runs[0], text=runs[0].text.lstrip(" ")), *runs[1:]]
    elif _gap(line, new) > _SPACE and not runs[0].text.startswith(" "):
        line.runs.append(replace(last, text=" ", underline=False, link=""))
    if abs(rise := line.baseline - new.baseline) > _SHIFTED * line.size:
        rise = min(max(rise, _LOWEST * line.size), _HIGHEST * line.size)
        runs = [replace(run, rise=rise, size=line.size) for run in runs]
    line.runs += runs
    line.left, line.right = min(line.left, new.left), max(line.right, new.right)
    line.size = max(line.size, new.size)


def _trimmed(line: Line) -> Line:
    """The line without spaces at either end, or the letter spacing after its last letter."""
    runs = line.runs
    while not runs[0].text.strip(" "):
        del runs[0]
    while not runs[-1].text.strip(" "):
        del runs[-1]
    runs[0] = replace(runs[0], text=runs[0].text.lstrip(" "))
    runs[-1] = replace(runs[-1], text=_SOFT_BREAK.sub("-", runs[-1].text.rstrip(" ")))
    line.right -= runs[-1].spacing
    line.size = max(run.size for run in runs)  # small capitals are below their stated size
    return line
