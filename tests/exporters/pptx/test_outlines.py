import math
import random

import pytest

from anypage.core.layout import Box
from anypage.exporters.painted.outlines import Rounded, area, clip_path, cut


def test_cutting_one_box_by_another_leaves_their_intersection():
    rng = random.Random(0)
    for _ in range(200):
        first, second = (Box(*(rng.randint(1, 30) for _ in range(4))) for _ in range(2))
        left = cut(Rounded(first).ring(), Rounded(second).ring())
        assert area(left) == pytest.approx(first.intersection(second).area, abs=1e-6)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("circle(50px at 50% 50%)", math.pi * 50**2),
        ("ellipse(50% 25%)", math.pi * 100 * 25),
        ("inset(10px 25%)", 100 * 80),
        ("polygon(0px 0px, calc(100% - 20px) 0px, 0px 100%)", 180 * 100 / 2),
    ],
)
def test_clip_paths_have_their_area(value, expected):
    assert area(clip_path(value, Box(0, 0, 200, 100))) == pytest.approx(expected, rel=0.005)
