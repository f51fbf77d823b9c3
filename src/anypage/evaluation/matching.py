"""Design2Code's Block, Text, Position and Color scores. Higher is better for all four."""

from collections.abc import Iterable
from math import fsum
from statistics import fmean

import numpy as np
from msgspec import Struct
from scipy.optimize import linear_sum_assignment

from anypage.evaluation.blocks import InkedText
from anypage.evaluation.color_difference import delta_e
from anypage.evaluation.merging import merge_equal_boxes, merge_neighbours
from anypage.evaluation.similarity import Matrix, Similarity

_LEAST_SIMILARITY = 0.5
_CONTEXT_BONUS = 0.1


class Match(Struct, frozen=True):
    """The four scores, the merged lists behind them, and the pairs matched by index."""

    predicted: list[InkedText]
    reference: list[InkedText]
    pairs: list[tuple[int, int]] = []
    block: float = 0.0
    text: float = 0.0
    position: float = 0.0
    color: float = 0.0


def match_blocks(prediction: Iterable[InkedText], target: Iterable[InkedText]) -> Match:
    """Score a page's blocks against a reference's. All is 0 if nothing matches."""
    predicted, reference = merge_equal_boxes(prediction), merge_equal_boxes(target)
    if not predicted or not reference:
        return Match(predicted, reference)
    similarity = Similarity()
    predicted, reference = merge_neighbours(predicted, reference, similarity)
    scores = similarity.matrix([b.text for b in predicted], [b.text for b in reference])
    rows, columns = linear_sum_assignment(-_with_context(scores))
    assigned = zip(rows.tolist(), columns.tolist(), strict=True)
    pairs = [pair for pair in assigned if scores[pair] >= _LEAST_SIMILARITY]
    if not pairs:
        return Match(predicted, reference)
    matched = [(predicted[row], reference[column]) for row, column in pairs]
    return Match(
        predicted,
        reference,
        pairs,
        block=fsum(block.box.area for pair in matched for block in pair)
        / fsum(block.box.area for block in predicted + reference),
        text=fmean(scores[pair] for pair in pairs),
        position=fmean(1 - _offset(*pair) for pair in matched),
        color=fmean(max(0.0, 1 - delta_e(a.color, b.color) / 100) for a, b in matched),
    )


def _with_context(scores: Matrix) -> Matrix:
    """Favour a likely pair whose neighbours in both lists are alike too."""
    boosted = scores.copy()
    padded = np.pad(scores, 1)
    rows, columns = np.nonzero(scores > _LEAST_SIMILARITY)
    around = [padded[rows + i, columns + j] for i in range(3) for j in range(3) if (i, j) != (1, 1)]
    boosted[rows, columns] += _CONTEXT_BONUS * np.sort(around, axis=0)[-2:].sum(axis=0)
    return boosted


def _offset(first: InkedText, second: InkedText) -> float:
    a, b = first.box, second.box
    return max(abs(a.x + a.w / 2 - b.x - b.w / 2), abs(a.y + a.h / 2 - b.y - b.h / 2))
