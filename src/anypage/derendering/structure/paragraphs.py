"""Joining lines into paragraphs and list items."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import bounds
from anypage.derendering.lettering import (
    UNSPACED,
    Line,
    Style,
    Word,
    main_style,
)

BULLET = re.compile("[•·●▪■◦○‣▸►∙*–—-]")
NUMBER = re.compile(r"(\d{1,2}|[a-z])[.)]")
_CONTACT = re.compile(r"(@\S+|\.(com|org|net)\S*|\d[\d -]{6,})$")
Parted = Callable[[Box], bool]  # whether a rule or the edge of a panel crosses a gap


class Paragraph(Struct, eq=False):
    """Lines that reflow as one. The fields after `marker` are for `setting` to fill in."""

    lines: list[Line]
    marker: Word | None = None  # a list item's bullet or number, which is not among its words
    align: str = ""  # left, center, right or justify; empty while a lone line's is unknown
    letter_spacing: float = 0.0
    word_spacing: float = 0.0
    line_height: float = 0.0
    line_count: int = 0
    indent: float = 0.0
    left: float = 0.0
    right: float = 0.0
    widest: float = 0.0  # any wider, and a word would move up a line

    @property
    def style(self) -> Style:
        return main_style(word for line in self.lines for word in line.words)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def angle(self) -> float:
        return self.lines[0].angle

    @property
    def core(self) -> Box:
        """What the bodies of its letters cover on the page."""
        return bounds([line.core for line in self.lines])


def join_fragments(lines: list[Line], parted: Parted) -> list[Line]:
    """The lines, with those that are a word's space apart on one baseline made one."""
    joined: list[Line] = []
    for line in sorted(
        (part for line in lines for part in _split_at_tab(line)), key=lambda line: line.start
    ):
        size = line.style.size
        for at, other in enumerate(joined):
            if other.angle != line.angle or abs(other.baseline - line.baseline) > 0.12 * size:
                continue
            gap = line.start - other.stop
            marks = len(other.words) == 1 and _is_marker(other.words[0].text)
            alike = other.words[-1].style.resembles(line.words[0].style)
            limit = (1.6 if marks else 0.7 if alike else 0) * size
            between = Box(other.stop, line.core.y, max(0, gap), line.core.h)
            if limit and -0.2 * size < gap < limit and not parted(between):
                first = replace(line.words[0], glued=gap < 0.12 * size)
                words = (*other.words, first, *line.words[1:])
                joined[at] = Line.of(words, line.baseline, line.angle)
                break
        else:
            joined.append(line)
    return joined


def _split_at_tab(line: Line) -> list[Line]:
    """A line, cut after its first word if that is set apart, as a section's number is."""
    first, *rest = line.words
    gaps = [b.start - a.stop for a, b in pairwise(line.words)]
    if not rest or line.angle or gaps[0] < max(0.8 * line.style.size, 2 * max(gaps[1:], default=0)):
        return [line]
    if len(first.text) > 6 or not any(map(str.isdigit, first.text)):
        return [line]
    return [Line.of(words, line.baseline) for words in ([first], rest)]


def find_paragraphs(lines: list[Line], parted: Parted) -> list[Paragraph]:
    """Every line in one paragraph."""
    items = _list_items(lines)
    chains: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        above = [chain for chain in chains if _is_below(line, chain[-1])]
        chain = max(above, key=lambda chain: chain[-1].baseline, default=None)
        if not chain or line in items or parted(_gap(chain[-1], line)):
            chains.append([line])
        elif _continues(chain, line, chain[-1] in items):
            chain.append(line)
        elif _is_nearer(chain, line) and _continues(chain[-1:], line, False):
            chains.append([chain.pop(), line])
        else:
            chains.append([line])
    parts = [part for chain in chains for part in _split_at_ends(chain)]
    body = main_style(word for line in lines for word in line.words) if items else None
    marked = {line for line in items if body and not _is_heading(line, body)}
    return [_paragraph(part, part[0] in marked) for part in parts]


def _is_heading(line: Line, body: Style) -> bool:
    stands_out = (
        line.style.size > 1.2 * body.size or line.style.face.weight > body.face.weight + 100
    )
    return stands_out and bool(NUMBER.fullmatch(line.words[0].text))


def first_word_width(line: Line, rtl: bool) -> float:
    """The room that a line's first unbreakable piece needs at the end of the line before."""
    words = line.words[::-1] if rtl else line.words
    size = words[0].style.size
    if UNSPACED.match(words[0].text):
        return size
    count = next((n for n, word in enumerate(words) if n and not word.glued), len(words))
    piece = re.match(r"[^\s–—-]*[–—-]?", words[0].text)
    share = len(piece[0]) / len(words[0].text) if piece and count == 1 else 1
    return share * sum(word.stop - word.start for word in words[:count]) + 0.24 * size


def numbering(marker: str) -> tuple[str, int]:
    """A numbered marker's CSS list style, and its value."""
    name = marker[:-1]
    return ("decimal", int(name)) if name.isdigit() else ("lower-alpha", ord(name) - ord("a") + 1)


def _is_marker(text: str) -> bool:
    return bool(BULLET.fullmatch(text) or NUMBER.fullmatch(text))


def _list_items(lines: list[Line]) -> set[Line]:
    """The lines that start an item. A dash or a number does so only among others like it."""
    led = {
        line: marker.text
        for line in lines
        if len(line.words) > 1 and not line.angle
        for marker, beside in [(line.words[-1],) * 2 if line.is_leftward else line.words[:2]]
        if _is_marker(marker.text) and not beside.glued
    }
    counts = Counter(led.values())
    ranks = [numbering(marker) for marker in counts if NUMBER.fullmatch(marker)]

    def has_fellow(marker: str) -> bool:
        if NUMBER.fullmatch(marker):
            return any(numbering(marker) == (kind, n + s) for kind, n in ranks for s in (-1, 1))
        return counts[marker] > 1 or marker not in "*–—-"

    return {line for line, marker in led.items() if has_fellow(marker)}


def _is_below(line: Line, upper: Line) -> bool:
    pitch = (line.baseline - upper.baseline) / max(line.style.size, upper.style.size)
    if line.angle != upper.angle or not 0.7 < pitch < 2.15:
        return False
    return min(line.stop, upper.stop) > max(line.start, upper.start)


def _gap(upper: Line, lower: Line) -> Box:
    a, b = upper.core, lower.core
    left = max(a.x, b.x)
    return Box(left, a.bottom, max(0, min(a.right, b.right) - left), max(0, b.y - a.bottom))


def _is_nearer(chain: list[Line], line: Line) -> bool:
    """Whether a chain's last line is nearer to this one, and so came after a paragraph's end."""
    pitches = np.diff([other.baseline for other in (*chain[-2:], line)])
    return len(chain) > 1 and bool(pitches[1] < pitches[0])


def _continues(chain: list[Line], line: Line, hangs: bool) -> bool:
    """Whether a line has the look, the pitch and the alignment of those above it."""
    last, size = chain[-1], line.style.size
    if abs(last.style.size / size - 1) > 0.1:
        return False
    if not any(a.style.resembles(b.style) for a in last.words for b in line.words):
        # A change of style at the break counts only in the middle of a sentence.
        same_family = last.style.face.family == line.style.face.family
        if not (len(chain) > 1 and same_family and line.text[0].islower()):
            return False
    pitch = line.baseline - last.baseline
    if len(chain) > 1 and abs(pitch - (last.baseline - chain[-2].baseline)) > 1 + 0.1 * size:
        return False
    slack = 1.5 + 0.15 * size
    starts = [last.start, last.words[1].start] if hangs else [last.start]
    stops = [last.stop, last.words[-2].stop] if hangs and last.is_leftward else [last.stop]
    step = last.stop - line.stop if last.is_leftward else last.start - line.start
    indented = len(chain) == 1 and len(last.words) > 4 and abs(step) < 3 * size
    return (
        indented
        or any(abs(start - line.start) < slack for start in starts)
        or any(abs(stop - line.stop) < slack for stop in stops)
        or abs(last.start + last.stop - line.start - line.stop) < 2 * slack
    )


def _split_at_ends(chain: list[Line]) -> list[list[Line]]:
    """A chain, cut where a line ended by choice and not for want of room."""
    width = max(line.stop - line.start for line in chain)
    rtl = chain[0].is_leftward
    full = [
        upper.stop - upper.start + first_word_width(lower, rtl) > width - 0.3 * upper.style.size
        for upper, lower in pairwise(chain)
    ]
    parts = [[chain[0]]]
    for (upper, lower), is_full in zip(pairwise(chain), full, strict=True):
        if is_full and _runs_on(upper, lower, all(full[:-1]), len(chain)):
            parts[-1].append(lower)
        else:
            parts.append([lower])
    return parts


def _runs_on(upper: Line, lower: Line, all_full: bool, count: int) -> bool:
    """Whether a full line is wrapped prose, and not the longest of an address or a list."""
    size = upper.style.size
    pitch, length = (lower.baseline - upper.baseline) / size, (upper.stop - upper.start) / size
    spaced = " " in upper.text or UNSPACED.search(upper.text)
    if length < 26 and _CONTACT.search(upper.text):
        return False
    if upper.text[-1] in ",-&" or (lower.text[0].islower() and spaced and "@" not in lower.text):
        return pitch < 1.95 or length > 20
    if length > 18:
        return all_full or count > 3 or length > 26
    is_display = pitch < 1.32 and (size > 36 or upper.style.face.weight >= 600)
    return all_full and (is_display or (count > 3 and pitch < 1.7 and length > 10))


def _paragraph(lines: list[Line], is_item: bool) -> Paragraph:
    marker, first = None, lines[0]
    if is_item:
        words = list(first.words)
        marker = words.pop(-1 if first.is_leftward else 0)
        lines = [Line.of(words, first.baseline), *lines[1:]]
    side = "right" if first.is_leftward else "left"
    return Paragraph(lines, marker, side if marker and len(lines) == 1 else _alignment(lines))


def _alignment(lines: list[Line]) -> str:
    if len(lines) == 1:
        return ""
    rtl = lines[0].is_leftward
    starts, stops = np.array([(line.start, line.stop) for line in lines]).T
    slack = 1 + 0.12 * lines[0].style.size
    near, far = (stops, starts) if rtl else (starts, stops)
    # The fewer the lines, the likelier that they end level by chance.
    flush = np.ptp(far[:-1]) < slack * min(2, (len(lines) - 2) / 3) and len(lines[0].words) > 3
    if flush and np.ptp(near[1:]) < slack:
        return "justify"
    spreads = {"left": np.ptp(starts), "right": np.ptp(stops), "center": np.ptp(starts + stops) / 2}
    natural = "right" if rtl else "left"
    best = min(spreads, key=spreads.__getitem__)
    return natural if spreads[natural] < slack or spreads[best] > 2 * slack else best
