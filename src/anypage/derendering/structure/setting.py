"""The spacing, leading and measure with which the browser will set a paragraph as it was."""

from collections import defaultdict
from itertools import groupby, pairwise

import numpy as np

from anypage.core.layout import Box
from anypage.derendering.glyphs import shape
from anypage.derendering.lettering import RIGHT_TO_LEFT, Line, Style, is_right_to_left
from anypage.derendering.structure.paragraphs import Paragraph, first_word_width

_TIGHTEST_EM = -0.07  # any tighter, and letters run together
_LONE_LINE_HEIGHT = 1.25  # ems, for a line that has yet to wrap


def set_paragraphs(paragraphs: list[Paragraph]) -> None:
    """Fill in each paragraph's setting. Those of one style share values wherever they can."""
    spacings: dict[Style, list[tuple[float, float]]] = defaultdict(lambda: [(0.0, 0.0)])
    leadings: dict[Style, list[float]] = defaultdict(list)
    for paragraph in sorted(paragraphs, key=lambda p: (-len(p.lines), -len(p.text))):
        style = paragraph.style
        _set_spacing(paragraph, spacings[style])
        _set_leading(paragraph, leadings[style])
        set_measure(paragraph)


def set_width(paragraph: Paragraph, line: Line) -> float:
    """How long the browser will make one of a paragraph's lines."""
    natural, letters, spaces = _natural(line)
    return natural + letters * paragraph.letter_spacing + spaces * paragraph.word_spacing


def set_measure(paragraph: Paragraph) -> None:
    """Place the paragraph's sides, so that its lines break where they did."""
    lines, align = paragraph.lines, paragraph.align
    rtl = is_right_to_left(paragraph.text)
    body = (lines[1:] or lines) if align in ("right" if rtl else "left", "justify") else lines[:1]
    near = max(line.stop for line in body) if rtl else min(line.start for line in body)
    indent = near - lines[0].stop if rtl else lines[0].start - near
    left = near if indent and not rtl else min(line.start for line in lines)
    right = near if indent and rtl else max(line.stop for line in lines)
    right += paragraph.letter_spacing
    paragraph.indent = round(indent) if abs(indent) > 0.3 * paragraph.style.size else 0
    widths = [set_width(paragraph, line) for line in lines]
    widths[0] += paragraph.indent
    width = max(*widths, right - left if align == "justify" else 0)
    fuller = [w + first_word_width(line, rtl) for w, line in zip(widths, lines[1:], strict=False)]
    # A word that is healed takes its line's room from the next, which must not widen to suit.
    tight = align == "justify" or any(line.text.endswith("-") for line in lines[:-1])
    paragraph.widest = width if tight else max(width, min(fuller, default=1e9))
    anchor = 0.5 if align == "center" else 1 if align == "right" or (rtl and align != "left") else 0
    paragraph.left = left + anchor * (right - left - width)
    paragraph.right = paragraph.left + width


def align_lone_lines(paragraphs: list[Paragraph], others: list[Box], within: Box) -> None:
    """Give each one-line paragraph the alignment that it shares with its neighbours."""
    level = [paragraph for paragraph in paragraphs if not paragraph.angle]
    boxes = [Box(p.left, p.core.y, p.right - p.left, 0) for p in level] + others
    sides = np.array([(box.x, _middle(box), box.right) for box in boxes])
    tops = np.array([box.y for box in boxes])
    for paragraph, box, own in zip(level, boxes, sides, strict=False):
        if paragraph.align:
            continue
        size = paragraph.style.size
        slack = 1.2 + 0.04 * size
        shared = np.abs(sides - own) < slack
        votes = (shared.sum(axis=1) == 1) / (1 + np.abs(tops - box.y) / (4 * size)) @ shared
        votes[2 if is_right_to_left(paragraph.text) else 0] += 0.05
        if abs(_middle(within) - _middle(box)) < 2 * slack:
            votes[1] += 0.8
        elif within.right - box.right < min(0.1 * within.w, (box.x - within.x) / 4):
            votes[2] += 0.1
        paragraph.align = ("left", "center", "right")[int(votes.argmax())]
        set_measure(paragraph)


def _middle(box: Box) -> float:
    return box.x + box.w / 2


def _natural(line: Line) -> tuple[float, int, int]:
    """A line's length with no spacing added, its letters and its spaces."""
    length, letters = 0.0, 0
    for n, (style, words) in enumerate(groupby(line.words, lambda word: word.style)):
        text = "".join(word.text if word.glued else " " + word.text for word in words)
        shaped = shape(style.face, text if n else text.lstrip())
        length += shaped.advance * style.size
        letters += 0 if RIGHT_TO_LEFT.search(text) else shaped.gaps + 1
    return length, letters, line.text.count(" ")


def _set_spacing(paragraph: Paragraph, known: list[tuple[float, float]]) -> None:
    lines, size = paragraph.lines, paragraph.style.size
    words = [word for line in lines for word in line.words]
    within = sum(w.stop - w.start - w.shaped.advance * w.style.size for w in words)
    joined = is_right_to_left(paragraph.text)  # letter-spacing would not part such letters
    letter = 0.0 if joined else within / max(1, sum(word.shaped.gaps for word in words))
    if paragraph.align == "justify":
        letter = letter if abs(letter) > 0.008 * size else 0.0
        paragraph.letter_spacing = round(letter / size, 3) * size
        # Typesetters also shrink spaces to justify, and browsers only stretch them.
        paragraph.word_spacing = size * round(
            min(0, *(_room_per_space(paragraph, line) / size - 0.02 for line in lines[:-1])), 2
        )
        return
    naturals = [_natural(line) for line in lines]
    excess = sum(line.stop - line.start for line in lines) - sum(n[0] for n in naturals)
    gaps, spaces = sum(max(0, n[1] - 1) for n in naturals), sum(n[2] for n in naturals)
    tolerance = len(lines) * max(1.0, 0.004 * max(n[0] for n in naturals))
    for pair in known:
        if abs(excess - gaps * pair[0] - spaces * pair[1]) < tolerance and (
            gaps or pair == known[-1]
        ):
            paragraph.letter_spacing, paragraph.word_spacing = pair
            return
    word = (excess - gaps * letter) / spaces if spaces else 0.0
    if abs(word) < 0.06 * size and gaps > 0 and not joined:
        letter, word = excess / gaps, 0.0
    if gaps > 0 or spaces:
        paragraph.letter_spacing = round(max(letter / size, _TIGHTEST_EM), 3) * size
        paragraph.word_spacing = round(max(word / size, 2 * _TIGHTEST_EM), 2) * size
        known.append((paragraph.letter_spacing, paragraph.word_spacing))


def _room_per_space(paragraph: Paragraph, line: Line) -> float:
    room = line.stop - line.start - set_width(paragraph, line)
    return room / max(1, _natural(line)[2]) if _natural(line)[2] else 0.0


def _set_leading(paragraph: Paragraph, known: list[float]) -> None:
    size = paragraph.style.size
    pitches = [lower.baseline - upper.baseline for upper, lower in pairwise(paragraph.lines)]
    paragraph.line_count = len(paragraph.lines)
    if not pitches:
        lone = 1.1 if size > 48 else _LONE_LINE_HEIGHT
        paragraph.line_height = known[0] if known else lone * size
        return
    pitch = sum(pitches) / len(pitches)
    own = round(pitch / size, 2) * size
    paragraph.line_height = next((k for k in known if abs(k - pitch) * len(pitches) < 1), own)
    known.append(paragraph.line_height)
