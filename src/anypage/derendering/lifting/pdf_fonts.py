"""Choosing a bundled face for each of a PDF's fonts, and noticing fonts that lie.

Icon, ornament and barcode fonts call their pictures letters, and a broken file maps real letters to
the wrong characters. Drawing the claimed text shows both.
"""

import math
import re
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from msgspec import Struct

from anypage.core.layout import Box
from anypage.derendering.frames import Array, Patch, distance
from anypage.derendering.glyphs import shape
from anypage.derendering.lifting import ocr
from anypage.derendering.lifting.pdf_glyphs import Glyph
from anypage.derendering.lifting.pdf_lines import text_of
from anypage.derendering.lifting.specimens import (
    EXACT_ERROR,
    Match,
    Span,
    Specimen,
    cost,
    cuts_for,
    head_of,
)
from anypage.resources import fonts
from anypage.resources.fonts import Face

_PLAUSIBLE_ERROR = 0.28
_JOINING = re.compile("[\u0590-\u0fff\ufb1d-\ufefc]")
_READABLE_SCRIPTS = ("LATIN", "CJK", "HIRAGANA", "KATAKANA", "GREEK")
_STYLE_WORDS = re.compile(
    r"(semi|demi|extra|ultra)?(bold|light)|italic|oblique|regular|medium|thin|book|heavy|psmt|mt$"
)


class Choice(Struct, frozen=True):
    """A font's face and the factor for its sizes; no face if its text is not what it shows."""

    face: Face | None
    scale: float = 1.0
    is_original: bool = False
    hides_text: bool = False  # it shows other words than it claims


class FontChooser:
    """Chooses for the fonts of one page, so that related fonts get one family."""

    def __init__(self, full: Array, bare: Array) -> None:
        self._full, self._bare = full, bare
        self._families: dict[str, str] = {}

    def choose(self, font: str, runs: list[list[list[Glyph]]]) -> Choice:
        """`runs` holds the font's words on each line."""
        words = max(runs, key=_merit)
        spans, specimen, patch = self._specimen(words)
        text = " ".join(span.text for span in spans)
        stem = _STYLE_WORDS.sub("", re.sub(r"[^a-z]", "", font.lower()))
        possible = cuts_for(text)
        named = [cut for cut in possible if _is_named(cut[0], font)]
        if _is_monospaced(runs):
            possible = [cut for cut in possible if fonts.FAMILIES[cut[0]] == "mono"] or possible
        match = specimen.best(named or possible)
        if named and match.error > 2 * EXACT_ERROR:  # it may be a relative with a longer name
            other = specimen.best(possible)
            match = other if cost(other) < 0.6 * cost(match) else match
        is_original = any(match.face.family == family for family, _ in named)
        kin = [cut for cut in possible if cut[0] == self._families.get(stem)]
        if (
            kin
            and not is_original
            and cost(familiar := specimen.best(kin)) < 2 * cost(match) + 0.05
        ):
            match = familiar
        if match.error > _PLAUSIBLE_ERROR and (liar := self._unmask(runs, text, patch)):
            return liar
        if stem:
            self._families.setdefault(stem, match.face.family)
        size = words[0][0].pen.size or 1
        if not font:  # a Type 3 font, whose size may be in any unit
            is_original = match.error < 2 * EXACT_ERROR and abs(match.size / size - 1) < 0.1
            return Choice(
                match.face, 1.0 if is_original else _scale(match, runs, size), is_original
            )
        if is_original or _merit(words)[0] < 2:
            return Choice(match.face, 1.0, is_original)
        return Choice(match.face, float(np.clip(_scale(match, runs, size), 0.7, 1.35)))

    def _specimen(self, words: list[list[Glyph]]) -> tuple[list[Span], Specimen, Patch]:
        if not any(_JOINING.search(glyph.text) for word in words for glyph in word):
            words = [[glyph] for word in words for glyph in word]
        spans = head_of([Span(text_of(word), word[0].left, word[-1].right) for word in words])
        glyphs = [glyph for word in words[: len(spans)] for glyph in word]
        pen, left = glyphs[0].pen, spans[0].left
        box = Box(left, glyphs[0].baseline - 0.9 * pen.size, spans[-1].right - left, 1.2 * pen.size)
        if not pen.angle:
            box = glyphs[0].box.union(*(glyph.box for glyph in glyphs))
        patch = Patch.around(box, pen.angle, 1)
        behind = patch.cut(self._bare)
        change = distance(patch.cut(self._full), behind).astype(np.float32)
        spans = [Span(text, a - patch.x, b - patch.x) for text, a, b in spans]
        within = np.zeros(patch.w, bool)
        for span in spans:
            within[max(0, int(span.left) - 1) : int(span.right) + 2] = True
        contrast = np.maximum(distance(behind, pen.color), 30)
        if not 0.5 < (change / contrast).max() < 1.2:  # a gradient or translucent fill
            contrast = np.maximum(change.max(), 1)
        return spans, Specimen((change / contrast).clip(0, 1) * within, spans), patch

    def _unmask(self, runs: list[list[list[Glyph]]], text: str, patch: Patch) -> Choice | None:
        """The verdict on a font that looks like no face, unless its text proves to be true."""
        claimed = "".join(glyph.text for words in runs for word in words for glyph in word)
        scripts = Counter(unicodedata.name(c, "?").split()[0] for c in claimed if c.isalpha())
        script, count = scripts.most_common(1)[0] if scripts else ("", 0)
        if script not in _READABLE_SCRIPTS and count > max(3, 0.6 * len(claimed)):
            return None
        margin = 0.2 * patch.h
        box = Box(patch.x - margin, patch.y - margin, patch.w + 2 * margin, patch.h + 2 * margin)
        reading = ocr.read_box(self._full, box, patch.angle)
        said, seen = ("".join(filter(str.isalnum, t.casefold())) for t in (text, reading.text))
        if said and SequenceMatcher(None, said, seen).ratio() > 0.6:
            return None
        return Choice(None, hides_text=reading.confidence > 0.9 and len(seen) > 2)


def _merit(words: list[list[Glyph]]) -> tuple[int, float]:
    return min(14, sum(g.text.isalnum() for word in words for g in word)), words[0][0].pen.size


def _is_monospaced(runs: list[list[list[Glyph]]]) -> bool:
    """Whether its Latin letters, narrow and wide, all advance alike."""
    advances = {
        a.text: (b.start - a.start) / (a.pen.size or 1)
        for words in runs
        for word in words
        for a, b in pairwise(word)
        if a.text.isascii() and a.text.isalpha()
    }
    narrow = bool(advances.keys() & set("fijlrtIJ"))
    return narrow and len(advances) > 3 and bool(np.ptp(list(advances.values())) < 0.01)


def _is_named(family: str, font: str) -> bool:
    """Whether a font's name is a bundled family's, or that of one with the very same widths."""
    name = re.sub(r"[^a-z0-9]", "", font.lower())
    aliases = [family, *(a for a in ("Arial", "Helvetica") if fonts.equivalent(a) == family)]
    return any(name.startswith(re.sub(r"[^a-z]", "", alias.lower())) for alias in aliases)


def _scale(match: Match, runs: list[list[list[Glyph]]], size: float) -> float:
    """A stand-in's size for each pixel of the original's: for equal widths, if heights allow."""
    words = [word for run in runs for word in run][:60]
    seen = sum((word[-1].right - word[0].left) / (word[0].pen.size or 1) for word in words)
    shaped = [shape(match.face, text_of(word)) for word in words]
    by_width, by_height = seen / (sum(s.right - s.left for s in shaped) or 1), match.size / size
    joined = not any(word.gaps for word in shaped)  # such letters cannot be spaced to fit
    limit = 0.25 if joined else 0.07
    return by_width if abs(math.log(max(by_width, 0.01) / by_height)) < limit else by_height
