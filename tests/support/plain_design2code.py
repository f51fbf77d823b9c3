"""Design2Code's matching done the plain way: difflib, and a fresh assignment for every join.

Tests compare the fast version with it, and the benchmark times it.
"""

import random
from collections import Counter
from difflib import SequenceMatcher
from functools import cache
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

from anypage.core.layout import Box
from anypage.evaluation.blocks import InkedText

_WORDS = (
    "menu open daily fresh bread soup of the day with lemon cake and tea $4 $12 9 am 5 pm".split()
)


def merge_plainly(predicted, reference):
    """The two lists of texts once no join of neighbours qualifies."""
    ratio = cache(lambda a, b: SequenceMatcher(None, a, b).ratio())

    def values(rows, columns):
        scores = np.array([[ratio(a, b) for b in columns] for a in rows])
        return Counter(scores[linear_sum_assignment(-scores)].tolist())

    while True:
        before = predicted, reference
        predicted = _one_pass(predicted, lambda own, other=reference: values(own, other))
        reference = _one_pass(reference, lambda own, other=predicted: values(other, own))
        if (predicted, reference) == before:
            return predicted, reference


def _one_pass(texts, values):
    start, gains = values(texts), []
    for i in range(len(texts) - 1):
        after = values(_joined(texts, i))
        old, new = list((start - after).elements()), list((after - start).elements())
        if new and max(new) > max(old) and fmean(new) - fmean(old) > 0.05:
            gains.append((fmean(old) - fmean(new), i))
    chosen = []
    for _, i in sorted(gains):
        if all(abs(i - j) > 1 for j in chosen):
            chosen.append(i)
    for i in sorted(chosen, reverse=True):
        texts = _joined(texts, i)
    return texts


def _joined(texts, i):
    return [*texts[:i], f"{texts[i]} {texts[i + 1]}", *texts[i + 2 :]]


def page_pair(seed, count, damage):
    """A reference's blocks, and a prediction with some of them split, lost, joined or changed."""
    rng = random.Random(seed)

    def phrase():
        return " ".join(rng.choices(_WORDS, k=rng.randint(1, 6)))

    reference, predicted = [phrase() for _ in range(count)], []
    for text in reference:
        harm = rng.choice(("split", "lose", "join", "change")) if rng.random() < damage else ""
        if harm == "split":
            predicted += text.split(" ", 1)
        elif harm == "join" and predicted:
            predicted[-1] += f" {text}"
        elif harm != "lose" or not predicted:
            predicted.append(phrase() if harm else text)
    return [
        [
            InkedText(text, Box(0, i / len(texts), 1, 1 / len(texts)), (0, 0, 0))
            for i, text in enumerate(texts)
        ]
        for texts in (predicted, reference)
    ]
