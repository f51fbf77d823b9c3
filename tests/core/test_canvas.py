import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anypage import Canvas, InputError


@pytest.mark.parametrize(
    ("size", "canvas"),
    [
        ("A4", Canvas(1240, 1754, 150)),
        ("a4 landscape", Canvas(1754, 1240, 150)),
        ("1275 × 1650", Canvas(1275, 1650, 150)),
        ("210x297mm", Canvas(1240, 1754, 150)),
        ("4in x 6in @300", Canvas(1200, 1800, 300)),
        ("640X480px", Canvas(640, 480, 96)),
    ],
)
def test_sizes_as_people_write_them(size, canvas):
    assert Canvas.parse(size) == canvas


@pytest.mark.parametrize(
    "size",
    ["", "huge", "0x100", "99999x100", "9000x9000", "4inx6cm", "9x9in@0", "8x3", "9x1m", "avery-1"],
)
def test_bad_sizes_are_refused(size):
    with pytest.raises(InputError):
        Canvas.parse(size)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789.x×@ mcinpda-", max_size=14))
def test_any_size_is_a_canvas_that_reads_back_or_an_input_error(size):
    with contextlib.suppress(InputError):
        canvas = Canvas.parse(size)
        assert Canvas.parse(f"{canvas}@{canvas.dpi}") == canvas


@pytest.mark.parametrize(
    ("size", "millimetres"),
    [
        ("96x36in", (2438.4, 914.4)),
        ("8' by 3'", (2438.4, 914.4)),
        ("3000x1000mm", (3000, 1000)),
        ("3 x 1 metres", (3000, 1000)),
        ("A1", (594, 841)),
        ("dl landscape", (210, 99)),
        ("UK business card", (85, 55)),
        ("4:3", (254, 190.5)),
        ("2480x3508", (210, 297)),
    ],
)
def test_a_size_prints_true(size, millimetres):
    printed = [side / 72 * 25.4 for side in Canvas.parse(size).size_pt]
    assert printed == pytest.approx(millimetres, abs=0.3)
