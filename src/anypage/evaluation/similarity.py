"""How alike two texts are, as Design2Code rates it, and a quick upper bound on that."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from cydifflib import SequenceMatcher
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


class Similarity:
    """difflib's ratio, with the prediction as first argument. Each pair is computed once."""

    def __init__(self) -> None:
        self._columns: dict[str, _Column] = {}

    def matrix(self, predicted: Sequence[str], reference: Sequence[str]) -> Matrix:
        """Predictions are rows, references columns."""
        scores = np.empty((len(reference), len(predicted)))
        for index, text in enumerate(reference if predicted else ()):
            if text not in self._columns:
                self._columns[text] = _Column(text)
            scores[index] = list(map(self._columns[text].__getitem__, predicted))
        return scores.T


class _Column(dict[str, float]):
    """The similarity of each predicted text to one reference, computed when it is first read."""

    def __init__(self, reference: str) -> None:
        self._matcher = SequenceMatcher(None, "", reference)

    def __missing__(self, predicted: str) -> float:
        self._matcher.set_seq1(predicted)
        self[predicted] = ratio = float(self._matcher.ratio())
        return ratio


class Ceilings:
    """The most that a text's similarity to each of some texts can be, in either direction.

    What difflib matches is a common subsequence, so no longer than the longest. That length is
    found for all the texts at once by the bit-vector method of Crochemore and others (2001): one
    integer has a bit for each of their characters, and a clear bit after each text stops carries.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._lengths = np.array([len(text) for text in texts])
        self._starts = np.cumsum(self._lengths + 1) - self._lengths - 1
        self._places: defaultdict[str, int] = defaultdict(int)
        for start, text in zip(self._starts.tolist(), texts, strict=True):
            for place, character in enumerate(text, start):
                self._places[character] |= 1 << place
        self._all = sum(self._places.values())
        self._bytes = int(self._starts[-1] + self._lengths[-1]) // 8 + 1

    def of(self, text: str) -> Matrix:
        """A bound for each of the texts, in their order."""
        unmatched = self._all
        for character in text:
            found = unmatched & self._places[character]
            unmatched = ((unmatched + found) | (unmatched ^ found)) & self._all
        matched = np.frombuffer((self._all ^ unmatched).to_bytes(self._bytes, "little"), np.uint8)
        common = np.add.reduceat(np.unpackbits(matched, bitorder="little"), self._starts, dtype=int)
        return np.asarray(2 * common / np.maximum(1, self._lengths + len(text)))
