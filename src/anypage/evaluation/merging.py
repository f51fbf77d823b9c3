"""Design2Code's merging of blocks, so that text split differently on two pages still matches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from cydifflib import SequenceMatcher
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from anypage.core.layout import Box
from anypage.evaluation.blocks import InkedText

Matrix = NDArray[np.float64]
_LEAST_GAIN = 0.05
_ROUNDING = 1e-6


class Similarity:
    """difflib's ratio, with the prediction as first argument. Each pair is computed once."""

    def __init__(self) -> None:
        self._columns: dict[str, tuple[SequenceMatcher, dict[str, float]]] = {}

    def matrix(self, predicted: Sequence[str], reference: Sequence[str]) -> Matrix:
        """Predictions are rows, references columns."""
        columns = [self._column(predicted, text) for text in reference]
        return np.array(columns, dtype=float).reshape(len(reference), len(predicted)).T

    def _column(self, predicted: Sequence[str], reference: str) -> list[float]:
        if reference not in self._columns:
            self._columns[reference] = SequenceMatcher(None, "", reference), {}
        matcher, known = self._columns[reference]
        for text in predicted:
            if text not in known:
                matcher.set_seq1(text)
                known[text] = matcher.ratio()
        return [known[text] for text in predicted]


def merge_equal_boxes(blocks: Iterable[InkedText]) -> list[InkedText]:
    """Fold each block into the first one that has exactly its box."""
    merged: dict[Box, InkedText] = {}
    for block in blocks:
        if first := merged.get(block.box):
            red, green, blue = ((a + b) / 2 for a, b in zip(first.color, block.color, strict=True))
            block = InkedText(f"{first.text} {block.text}", block.box, (red, green, blue))
        merged[block.box] = block
    return list(merged.values())


def merge_neighbours(
    predicted: list[InkedText], reference: list[InkedText], similarity: Similarity
) -> tuple[list[InkedText], list[InkedText]]:
    """Join neighbours on each side in turn, for as long as that improves the best assignment."""
    while True:
        before = len(predicted) + len(reference)
        predicted = _Pass(predicted, reference, similarity, on_prediction=True).run()
        reference = _Pass(reference, predicted, similarity, on_prediction=False).run()
        if len(predicted) + len(reference) == before:
            return predicted, reference


class _Pass:
    """Rates each join in `own` against the same assignment. Rows here are always `own`."""

    def __init__(
        self,
        own: list[InkedText],
        other: list[InkedText],
        similarity: Similarity,
        on_prediction: bool,
    ) -> None:
        self._own = own
        self._other_texts = [block.text for block in other]
        self._similarity = similarity
        self._on_prediction = on_prediction
        self._scores = self._rows([block.text for block in own])
        rows, columns = self._assign(self._scores)
        self._values = Counter(self._scores[rows, columns].tolist())
        self._worth, self._prices = _duals(self._scores, rows, columns)

    def run(self) -> list[InkedText]:
        """The list after the best joins that share no block."""
        gains = {index: self._gain(index) for index in range(len(self._own) - 1)}
        chosen: set[int] = set()
        for index in sorted(gains, key=lambda index: -gains[index]):
            if gains[index] > _LEAST_GAIN and chosen.isdisjoint((index - 1, index + 1)):
                chosen.add(index)
        return [
            _join(block, self._own[index + 1]) if index in chosen else block
            for index, block in enumerate(self._own)
            if index - 1 not in chosen
        ]

    def _gain(self, index: int) -> float:
        """The gain of joining a block to the next, or 0 if the join cannot qualify.

        Most joins are ruled out without solving anything: by duality, the assignment's total
        falls by at least the worth of the two rows, less the most that the joined row can earn.
        """
        worth = self._worth[index] + self._worth[index + 1]
        if self._hopeless(worth - 1):
            return 0.0
        row = self._rows([f"{self._own[index].text} {self._own[index + 1].text}"])
        if self._hopeless(worth - max(0.0, (row - self._prices).max())):
            return 0.0
        scores = np.vstack((self._scores[:index], row, self._scores[index + 2 :]))
        values = Counter(scores[self._assign(scores)].tolist())
        old, new = [*(self._values - values).elements()], [*(values - self._values).elements()]
        return fmean(new) - fmean(old) if old and new and max(new) > max(old) else 0.0

    def _hopeless(self, least_loss: float) -> bool:
        """Whether no join that costs the total this much can gain enough.

        With k new values and a loss D, the gain is −D/k if the number of pairs stays the same,
        and (mean of the new − D)/(k + 1) if it drops by one.
        """
        keeps_pairs = len(self._own) > len(self._other_texts)
        return least_loss > (-_LEAST_GAIN if keeps_pairs else 1 - 2 * _LEAST_GAIN) + _ROUNDING

    def _rows(self, texts: list[str]) -> Matrix:
        if self._on_prediction:
            return self._similarity.matrix(texts, self._other_texts)
        return self._similarity.matrix(self._other_texts, texts).T

    def _assign(self, scores: Matrix) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        # The solver always gets predictions as rows, so that ties fall as in the original.
        first, second = linear_sum_assignment(-scores if self._on_prediction else -scores.T)
        return (first, second) if self._on_prediction else (second, first)


def _duals(
    scores: Matrix, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> tuple[Matrix, Matrix]:
    """What each row is worth to an optimal assignment, at the lowest prices for the columns."""
    worth, prices = np.zeros(scores.shape[0]), np.zeros(scores.shape[1])
    while True:
        worth[rows] = scores[rows, columns] - prices[columns]
        bids = (scores - worth[:, None]).max(axis=0)
        if (bids - prices).max() < _ROUNDING**2:
            return worth, prices
        prices = np.maximum(prices, bids)


def _join(first: InkedText, second: InkedText) -> InkedText:
    red, green, blue = ((a + b) // 2 for a, b in zip(first.color, second.color, strict=True))
    return InkedText(f"{first.text} {second.text}", first.box.union(second.box), (red, green, blue))
