import pytest

from anypage.core.intervals import Interval, mean_interval


def test_a_large_sample_gives_the_normal_interval():
    interval = mean_interval([0, 1] * 200)
    assert (interval.low, interval.high) == pytest.approx((0.451, 0.549), abs=0.006)
    assert interval == mean_interval([0, 1] * 200)


def test_one_value_has_no_spread():
    assert mean_interval([0.3]) == Interval(0.3, 0.3, 0.3, 1)
