"""Means with bootstrap confidence intervals."""

from collections.abc import Sequence

from msgspec import Struct

_RESAMPLES = 2000


class Interval(Struct, frozen=True):
    """The mean of `count` values, and the bounds of its 95% confidence interval."""

    mean: float
    low: float
    high: float
    count: int


def mean_interval(values: Sequence[float], seed: int = 0) -> Interval:
    """The percentile bootstrap of at least one value. For a paired test, pass the differences."""
    import numpy as np

    sample = np.asarray(values, dtype=float)
    random = np.random.default_rng(seed)
    means = [
        sample[random.integers(len(sample), size=len(sample))].mean() for _ in range(_RESAMPLES)
    ]
    low, high = np.percentile(means, (2.5, 97.5))
    return Interval(float(sample.mean()), float(low), float(high), len(sample))
