"""Cutting a line that was read into words, by the gaps in its ink.

The recogniser puts spaces into letter-spaced words, drops them beside dashes, and reads across
table cells; the gaps put all three right.
"""

import re
import unicodedata
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import Array, runs, window
from anypage.derendering.lettering import UNSPACED
from anypage.derendering.lifting.ink import Ink
from anypage.derendering.lifting.ocr import Readout
from anypage.derendering.lifting.specimens import Span

_TIGHT = set(".,:;!?)]%’”'@/_")  # narrow marks, which only seem to stand apart
_BULLETS = "•●▪■◦○"
_DASHES = "-–—"


def tidied(reading: Readout) -> Readout:
    """A reading without the icons and doubtful marks at its ends, which stay pictures."""

    def is_text(at: int) -> bool:
        character = reading.text[at]
        pictorial = unicodedata.category(character) == "So" and character not in "©®™°" + _BULLETS
        doubtful = reading.confidences[at] < (0.25 if character < "\u0250" else 0.4)
        return not (character.isspace() or pictorial or doubtful)

    kept = [at for at in range(len(reading.text)) if is_text(at)]
    part = slice(kept[0], kept[-1] + 1) if kept else slice(0)
    text = reading.text[part]
    if not any(UNSPACED.match(c) and c < "\uff00" and c.isalpha() for c in text):
        text = "".join(unicodedata.normalize("NFKC", c)[0] if c >= "\uff00" else c for c in text)
    text = re.sub("^·", "•", text)
    text = re.sub(r"(?<=[a-z]{2})I\b", "l", text)
    text = re.sub(r"(?<=\d)ı|ı(?=\d)|\b[il](?=0)", "1", text)  # an old-style figure
    text = re.sub(
        r"\b\d([\dOo]+\d|\d[\dOo]+)\b", lambda number: re.sub("[Oo]", "0", number[0]), text
    )
    return replace(
        reading, text=text, places=reading.places[part], confidences=reading.confidences[part]
    )


def cut_words(reading: Readout, ink: Ink, coverage: Array) -> list[list[Span]]:
    """The words of each separate text in a line, in the columns of its ink."""
    marks = runs(ink.own.max(axis=0))
    rows = np.flatnonzero(ink.own.any(axis=1))
    height = float(rows[-1] - rows[0] + 1)
    walls = ink.foreign[rows[0] : rows[-1] + 1].min(axis=0)

    def is_wall(n: int) -> bool:
        place = Box(reading.places[n] - ink.patch.x, 0, 0, 0)
        near, under = (window(place, ink.own.shape, share * height)[1] for share in (0.5, 0.1))
        bar = reading.text[n] == "|" or (reading.text[n] in "Il[]" and not ink.own[:, under].any())
        return bar and bool(walls[near].any())

    at = [n for n, character in enumerate(reading.text) if not (character.isspace() or is_wall(n))]
    if not at:
        return []
    places = np.array([reading.places[n] for n in at]) - ink.patch.x
    letters = [
        _dash(ink.own, marks, place, height) or reading.text[n]
        if reading.text[n] in _DASHES
        else reading.text[n]
        for n, place in zip(at, places, strict=True)
    ]
    gaps = _gaps(marks, places)
    widths = [stop - start for start, stop in gaps]
    usual = min(float(np.percentile(widths, 40)), 0.9 * height) if len(widths) > 2 else 0.1 * height
    peaks = coverage.max(axis=0)
    texts: list[list[Span]] = [[]]
    word, left = letters[0], marks[0][0]
    for n, (start, stop) in enumerate(gaps):
        gap = (stop - start) / height
        read = at[n + 1] > at[n] + 1
        read &= not (
            0 < gap < max(0.1, 1.6 * usual / height) and reading.confidences[at[n] + 1] < 0.7
        )
        divided = gap > 0.3 and ink.foreign[rows[0] : rows[-1], start:stop].mean(axis=0).max() > 0.4
        apart = (
            divided
            or (ink.plain and walls[start:stop].any())
            or gap > max(1.35, 2.6 * usual / height + 0.4)
        )
        if not (apart or _is_space(letters[n], letters[n + 1], read, gap, usual / height)):
            word += letters[n + 1]
        elif not gap:
            word += " " + letters[n + 1]  # slanted words overlap, and are measured as one
        else:
            texts[-1].append(_span(word, left, start, peaks))
            word, left = letters[n + 1], stop
            if apart:
                texts.append([])
    texts[-1].append(_span(word, left, marks[-1][1], peaks))
    return texts


def _gaps(marks: list[tuple[int, int]], places: Array) -> list[tuple[int, int]]:
    """The widest blank between each character and the next."""
    blanks = [(before[1], after[0]) for before, after in pairwise(marks)]
    gaps = [(0, 0)] * (len(places) - 1)
    if len(marks) == len(places):
        middles = np.mean(marks, axis=1)
        if np.all(np.abs(middles - places)[1:] < np.diff(places)):
            return blanks
    for start, stop in blanks:
        n = int(np.searchsorted(places, (start + stop) / 2)) - 1
        if 0 <= n < len(gaps) and stop - start > gaps[n][1] - gaps[n][0]:
            gaps[n] = start, stop
    return gaps


def _is_space(before: str, after: str, read: bool, gap: float, usual: float) -> bool:
    """Gaps are in heights of the line's ink."""
    if read:
        return usual < 0.2 or gap > 1.35 * usual + 0.08
    if UNSPACED.match(before) or UNSPACED.match(after):
        return gap > usual + 0.75
    narrow = after in _TIGHT or before in _TIGHT or "1" in (before, after)
    divider = (
        0.08 if {before, after} & set("·•|") else 0.19 if {before, after} & set(_DASHES) else 0
    )
    # Letter-spacing widens a space twice as much as other gaps; the bound lies halfway.
    return gap > 1.5 * usual + 0.02 + (divider or (0.45 if narrow else 0.27))


def _span(text: str, left: int, right: int, peaks: Array) -> Span:
    """A word with its edges to a fraction of a pixel."""
    start = left + 1 - float(peaks[max(0, left - 1) : left + 1].sum())
    stop = right - 1 + float(peaks[right - 1 : right + 1].sum())
    return Span(text, start, max(stop, start + 0.5))


def _dash(own: Array, marks: list[tuple[int, int]], place: float, height: float) -> str:
    """The dash that is as long as the bar near a place, if it stands clear of its neighbours."""
    start, stop = min(marks, key=lambda mark: abs(sum(mark) / 2 - place))
    if np.count_nonzero(own[:, start:stop].any(axis=1)) > 0.3 * height:
        return ""
    length = (stop - start) / height
    return "–" if 0.6 < length < 0.9 else "—" if length > 1.05 else ""
