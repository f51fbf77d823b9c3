"""Gathering a PDF's glyphs into words and lines, by where they are and not by its spaces."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from anypage.core.layout import Box
from anypage.derendering.frames import Array, window
from anypage.derendering.lettering import RIGHT_TO_LEFT, UNSPACED
from anypage.derendering.lifting.pdf_glyphs import Glyph

Token = tuple[list[Glyph], bool]  # glyphs from left to right, and whether no space precedes them
_LEADER = 5  # this many dots or dashes in a row are a rule


def gather(glyphs: list[Glyph], bare: Array) -> list[list[Token]]:
    """The lines of a page. `bare` shows the rules that part one table cell from the next."""
    _attach_raised(sorted(glyphs, key=lambda glyph: glyph.order))
    turned: dict[float, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        turned[glyph.pen.angle].append(glyph)
    rows = [row for group in turned.values() for row in _rows(group)]
    return [_tokens(line) for row in rows for line in _lines(_without_leaders(row), bare)]


def text_of(glyphs: list[Glyph]) -> str:
    """A word as it is typed, with ligatures and Arabic presentation forms spelled out."""
    leftward = any(RIGHT_TO_LEFT.search(glyph.text) for glyph in glyphs)
    text = "".join(glyph.text for glyph in (reversed(glyphs) if leftward else glyphs))
    text = "".join(
        unicodedata.normalize("NFKC", c) if "\ufb00" <= c < "\ufeff" else c for c in text
    )
    return unicodedata.normalize("NFC", text)


def _attach_raised(glyphs: list[Glyph]) -> None:
    """Put superscripts, subscripts and vowel marks on the baseline of the glyph before them."""
    host = None
    for before, glyph in pairwise(glyphs):
        host = host if before.rise and host else before
        offset = (host.baseline - glyph.baseline) / (host.pen.size or 1)
        follows = -0.3 < (glyph.start - before.stop) / (host.pen.size or 1) < 0.2
        if unicodedata.combining(glyph.text[0]) and abs(offset) < 1:
            glyph.baseline = host.baseline
        elif _is_dot_of_letter(glyph, host) and 0.06 < abs(offset) < 0.8:
            glyph.baseline, reach = host.baseline, 0.15 * glyph.pen.size
            glyph.start, glyph.stop = glyph.left - reach, glyph.right + reach
        elif follows and glyph.pen.size < 0.85 * host.pen.size and 0.08 < abs(offset) < 0.5:
            glyph.rise, glyph.baseline = 1 if offset > 0 else -1, host.baseline
        elif follows and glyph.pen == host.pen and not glyph.text.isalnum() and abs(offset) < 0.3:
            glyph.baseline = host.baseline  # a mark that the typesetter nudged up or down


def _is_dot_of_letter(glyph: Glyph, host: Glyph) -> bool:
    """Some Arabic fonts draw dots apart, and the letter is then reported where its dot is."""
    near = abs(glyph.left - host.left) < 3 * glyph.pen.size and glyph.pen == host.pen
    return near and glyph.box.h < 0.3 * glyph.pen.size and bool(RIGHT_TO_LEFT.search(glyph.text))


def _rows(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.baseline):
        if not rows or glyph.baseline - rows[-1][0].baseline > 0.06 * glyph.pen.size:
            rows.append([])
        rows[-1].append(glyph)
    for row in rows:
        kept: list[Glyph] = []
        for glyph in sorted(row, key=lambda glyph: (glyph.left + glyph.right, glyph.order)):
            # Some programs embolden a word by printing it twice.
            twice = kept and kept[-1].text == glyph.text
            if twice and abs(kept[-1].start - glyph.start) < 0.08 * glyph.pen.size:
                kept.pop()
            kept.append(glyph)
        yield kept


def _without_leaders(row: list[Glyph]) -> list[Glyph]:
    kept = []
    for text, same in groupby(row, lambda glyph: glyph.text):
        run = list(same)
        kept += [] if text in "._·…-" and len(run) >= _LEADER else run
    return kept


def _lines(row: list[Glyph], bare: Array) -> Iterator[list[Glyph]]:
    start = 0
    for at, (before, glyph) in enumerate(pairwise(row), 1):
        size = min(before.pen.size, glyph.pen.size)
        gap = glyph.start - before.stop
        follows = abs(glyph.order - before.order) <= (40 if RIGHT_TO_LEFT.search(glyph.text) else 2)
        apart = gap > (1.25 if follows else 0.75) * size
        resized = gap > 0.15 * size and max(before.pen.size, glyph.pen.size) > 1.6 * size
        if apart or resized or (gap > 0.4 * size and _is_marked(before.box, glyph.box, bare)):
            yield row[start:at]
            start = at
    if row:
        yield row[start:]


def _is_marked(before: Box, after: Box, bare: Array) -> bool:
    """Whether a rule or the side of a box lies between two glyphs."""
    between = Box(before.right, after.y + after.h / 2, after.x - before.right, 1)
    pixels = bare[window(between, bare.shape)][0].astype(int)
    return len(pixels) > 2 and bool(abs(pixels[2:] - pixels[:-2]).max() > 25)


def _tokens(line: list[Glyph]) -> list[Token]:
    letters = [glyph for glyph in line if not unicodedata.combining(glyph.text[0])] or line
    leftward = any(RIGHT_TO_LEFT.search(glyph.text) for glyph in line)
    gaps = {
        id(b): ((min(b.start, b.left) if leftward else b.start) - a.stop) / (b.pen.size or 1)
        for a, b in pairwise(letters)
    }
    usual = median(gaps.values()) if len(gaps) > 2 else 0.0
    # "1 2 3 4" is four words; "M E N U" is one.
    counted = sum(glyph.text.isdigit() and glyph.spaced for glyph in line) > len(line) / 2
    tracking = 0.0 if counted else max(0.0, usual)
    tokens: list[Token] = []
    for glyph in line:
        before = tokens[-1][0][-1] if tokens else None
        gap = gaps.get(id(glyph), 0.0) - tracking
        unspaced = before and UNSPACED.match(before.text) and UNSPACED.match(glyph.text)
        stated = glyph.spaced and not leftward and gap > -0.08
        spaced = gap > (0.3 if unspaced else 0.14) or (stated and (tracking < 0.1 or gap > 0.05))
        bracket = leftward and before and (before.text in "()[]" or glyph.text in "()[]")
        if before and not spaced and not bracket and _kind(before) == _kind(glyph):
            tokens[-1][0].append(glyph)
        else:
            tokens.append(([glyph], bool(before) and not spaced))
    return tokens


def _kind(glyph: Glyph) -> tuple[object, ...]:
    return glyph.pen, glyph.link, glyph.rise, bool(RIGHT_TO_LEFT.search(glyph.text))
