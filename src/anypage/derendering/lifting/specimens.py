"""Comparing the ink of some words with the same words drawn in a bundled face.

The ink's vertical spread gives the size, its centre the baseline and its area the weight, each to
a fraction of a pixel. So a face costs one drawing, and no search over sizes.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import as_strided

from anypage.derendering.frames import Array
from anypage.derendering.glyphs import Shaped, draw, shape
from anypage.resources import fonts
from anypage.resources.fonts import Face

Cut = tuple[str, bool]  # a family, and whether it is italic
#: Up to this error a face is taken for the original, and beyond it for a stand-in.
EXACT_ERROR = 0.04
_SPREAD_PX = 6.5  # larger ink is scaled down to this, which is about 30 px to the em
_BLUR_PX = 0.7
_HEAD_LETTERS = 16
_HAIRLINED = ("Bodoni Moda", "Playfair Display")
_PIXEL_VARIANCE = 1 / 12
_WEIGHT_PER_AREA = 620  # a variable font's weight rises by about this much as its ink doubles


class Span(NamedTuple):
    """A word, and where its ink starts and stops."""

    text: str
    left: float
    right: float


class Match(Struct, frozen=True):
    """How a face must be set to cover a specimen, in page pixels, and how well it then does."""

    face: Face
    size: float  # by the height of the letters
    size_by_width: float  # if there is no letter-spacing
    baseline: float  # below the top of the ink that the specimen was made from
    error: float  # 0 for the same ink, 1 for none in common
    word_errors: tuple[float, ...]


class Specimen:
    """Words and their ink, as coverage from 0 to 1."""

    def __init__(self, ink: Array, spans: Sequence[Span]) -> None:
        start = max(0, math.floor(spans[0].left) - 1)
        ink = np.pad(ink[:, start : math.ceil(spans[-1].right) + 1].astype(np.float32), 2)
        rows = ink.sum(axis=1) + 1e-6
        heights = np.arange(len(rows)) + 0.5
        self.letters = sum(len(span.text) for span in spans)
        self._area = float(rows.sum())
        self._centre = float(rows @ heights) / self._area
        variance = float(rows @ (heights - self._centre) ** 2) / self._area
        self._spread = math.sqrt(max(variance - _PIXEL_VARIANCE, 0.01))
        self._spans = [Span(text, a - start + 2, b - start + 2) for text, a, b in spans]
        self._scale = min(1.0, _SPREAD_PX / self._spread)
        if self._scale < 1:
            ink = cv2.resize(
                ink, None, fx=self._scale, fy=self._scale, interpolation=cv2.INTER_AREA
            )
        self._ink = cv2.GaussianBlur(ink * 255, (5, 5), _BLUR_PX)
        self._energy = np.einsum("ij,ij->j", self._ink, self._ink)
        self._evenness = _evenness(self._ink)
        self._starts = [max(0, int(span.left * self._scale) - 1) for span in self._spans]
        self._matches: dict[Face, Match] = {}

    def match(self, face: Face) -> Match:
        """The comparison with one face."""
        if face not in self._matches:
            self._matches[face] = self._compare(face)
        return self._matches[face]

    def match_cut(self, cut: Cut) -> Match:
        """The comparison with the weight of a family that has about as much ink."""
        face = face_of(cut, 400)
        for _ in range(2):
            size, _, area = self._setting([shape(face, span.text) for span in self._spans])
            wanted = face.weight + _WEIGHT_PER_AREA * math.log(self._area / (area * size**2))
            face = face_of(cut, wanted)
        return self.match(face)

    def best(self, cuts: Iterable[Cut]) -> Match:
        """The closest face among some families."""
        nearest = sorted(map(self.match_cut, cuts), key=cost)[:3]
        faces = [
            face
            for match in nearest
            for face in weights_of((match.face.family, match.face.italic))
            if abs(face.weight - match.face.weight) <= 100 and match.error < 1.5 * nearest[0].error
        ]
        return min([nearest[0], *map(self.match, faces)], key=cost)

    def _setting(self, words: list[Shaped]) -> tuple[float, float, float]:
        """The size, the baseline, and the face's ink in square ems."""
        area, first, second = (sum(word.moments[n] for word in words) + 1e-9 for n in range(3))
        size = self._spread / math.sqrt(max(second / area - (first / area) ** 2, 1e-4))
        return size, self._centre + size * first / area, area

    def _compare(self, face: Face) -> Match:
        words = [shape(face, span.text) for span in self._spans]
        size, baseline, _ = self._setting(words)
        placed = []
        for word, (_, left, right) in zip(words, self._spans, strict=True):
            spare = right - left - (word.right - word.left) * size
            pen = left - word.left * size + (0 if word.gaps else spare / 2)
            placed.append((word, pen * self._scale, spare * self._scale / max(word.gaps, 1)))
        drawn = draw(placed, size * self._scale, baseline * self._scale, self._ink.shape)
        drawn = cv2.GaussianBlur(drawn.astype(np.float32), (5, 5), _BLUR_PX)
        energy = self._energy + np.einsum("ij,ij->j", drawn, drawn) + 1e-3
        wrong = energy - 2 * np.einsum("ij,ij->j", drawn, self._ink)
        # Any heavy face covers any dense ink; only what varies along the line is evidence.
        energy *= 1 - (self._evenness + _evenness(drawn)) / energy.sum()
        each = np.add.reduceat(wrong, self._starts) / np.add.reduceat(energy, self._starts)
        seen = sum(span.right - span.left for span in self._spans)
        by_width = seen / max(sum(word.right - word.left for word in words), 0.01)
        error = float(wrong.sum() / energy.sum())
        if error > EXACT_ERROR:
            drifting = float(self._misfit_with_drift(drawn, size * self._scale) / energy.sum())
            error = min(error, EXACT_ERROR + 0.8 * drifting + 0.1 * error)
        return Match(face, size, by_width, baseline - 2, error, tuple(each.tolist()))

    def _misfit_with_drift(self, drawn: Array, size: float) -> float:
        """The misfit if each letter may slide a little, as a stand-in's differ in width."""
        reach, width = min(6, max(1, round(size / 5))), drawn.shape[1]
        padded = cv2.copyMakeBorder(drawn, 0, 0, reach, reach, cv2.BORDER_CONSTANT)
        slid = as_strided(padded, (2 * reach + 1, *drawn.shape), (4, *padded.strides))
        own = as_strided(np.einsum("ij,ij->j", padded, padded), (len(slid), width), (4, 4))
        wrong = self._energy + own - 2 * np.einsum("sij,ij->sj", slid, self._ink)
        letters = np.arange(0, width, max(2, round(0.7 * size)))
        return float(np.add.reduceat(wrong, letters, axis=1).min(axis=0).sum())


def cost(match: Match) -> float:
    """A match's error, and more for what designers seldom do: crowd letters, use odd weights."""
    stretch = math.log(max(match.size_by_width / match.size, 0.01))
    crowding = max(0.0, -stretch - 0.04) * 0.6 + min(abs(stretch), 0.15) * 0.1
    oddness = (0 if match.face.weight in (400, 700) else 0.08) + 1.5 * min(abs(stretch), 0.3)
    # Hairlines and display faces tire the eye as a stand-in for small text.
    family = match.face.family
    showy = family in _HAIRLINED or fonts.FAMILIES[family] == "display"
    oddness += 0.5 * (showy and match.size < 28 and match.error > EXACT_ERROR)
    return match.error * (1 + oddness) + crowding


@cache
def weights_of(cut: Cut) -> tuple[Face, ...]:
    """The faces of one family and slant. A browser slants a family that has no italic."""
    family, italic = cut
    faces = fonts.faces(family)
    own = tuple(face for face in faces if face.italic == italic)
    slantable = fonts.FAMILIES[family] in ("sans", "condensed")
    return own or tuple(face._replace(italic=True) for face in faces if slantable)


def face_of(cut: Cut, weight: float) -> Face:
    """The face of a family and slant that is nearest in weight."""
    return min(weights_of(cut), key=lambda face: abs(face.weight - weight))


def cuts_for(text: str) -> list[Cut]:
    """Every family and slant that could set a text."""
    for family in fonts.fallbacks_for("".join(filter(str.isalpha, text))):
        if fonts.FAMILIES[family] == "fallback":
            return [(family, False)]
    families = [name for name, kind in fonts.FAMILIES.items() if kind != "fallback"]
    return [
        (name, slant) for name in families for slant in (False, True) if weights_of((name, slant))
    ]


def head_of(spans: Sequence[Span]) -> list[Span]:
    """As many of the first words as it takes to tell faces apart."""
    letters = np.cumsum([len(span.text) for span in spans])
    return list(spans[: int(np.searchsorted(letters, _HEAD_LETTERS)) + 1])


def _evenness(ink: Array) -> float:
    """The energy that ink would have if each row were spread evenly."""
    rows = ink.sum(axis=1)
    return float(rows @ rows) / float(ink.shape[1])
