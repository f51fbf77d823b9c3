"""Design2Code's merging of blocks, so that text split differently on two pages still matches."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from anypage.core.layout import Box
from anypage.evaluation.blocks import InkedText
from anypage.evaluation.similarity import Ceilings, Matrix, Similarity

_LEAST_GAIN = 0.05
_ROUNDING = 1e-6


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
        self._ceilings = Ceilings(self._other_texts)
        self._similarity = similarity
        self._on_prediction = on_prediction
        scores = self._rows([block.text for block in own], self._other_texts)
        # The solver always gets predictions as rows, so that ties fall as in the original.
        self._costs = np.ascontiguousarray(-scores if on_prediction else -scores.T)
        pairs = linear_sum_assignment(self._costs)
        self._values = Counter((-self._costs[pairs]).tolist())
        self._worth, self._prices = _duals(scores, *(pairs if on_prediction else pairs[::-1]))
        # The most that a join which qualifies can cost the total. With k new values and a loss D,
        # it gains −D/k if the number of pairs stays the same, and (mean of the new − D)/(k + 1)
        # if that drops by one.
        keeps_pairs = len(own) > len(other)
        self._most_loss = (-_LEAST_GAIN if keeps_pairs else 1 - 2 * _LEAST_GAIN) + _ROUNDING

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
        text = f"{self._own[index].text} {self._own[index + 1].text}"
        if not self._earns(text, self._worth[index] + self._worth[index + 1] - self._most_loss):
            return 0.0
        costs = np.delete(self._costs, index + 1, axis=0 if self._on_prediction else 1)
        rows = costs if self._on_prediction else costs.T
        rows[index] = -self._rows([text], self._other_texts)[0]
        values = Counter((-costs[linear_sum_assignment(costs)]).tolist())
        old, new = [*(self._values - values).elements()], [*(values - self._values).elements()]
        return fmean(new) - fmean(old) if old and new and max(new) > max(old) else 0.0

    def _earns(self, text: str, amount: float) -> bool:
        """Whether a text's similarity to some other can exceed that one's price by `amount`."""
        if not 0 < amount <= 1:
            return amount <= 0
        likely = np.flatnonzero(self._ceilings.of(text) - self._prices >= amount)
        row = self._rows([text], [self._other_texts[column] for column in likely])
        return bool((row - self._prices[likely] >= amount).any())

    def _rows(self, texts: list[str], others: list[str]) -> Matrix:
        if self._on_prediction:
            return self._similarity.matrix(texts, others)
        return self._similarity.matrix(others, texts).T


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
