"""Finding and reading lines: in strips, without the blanks, and in 8 bits."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from anypage.derendering.frames import blobs, percentile
from anypage.derendering.glyphs import draw, shape
from anypage.derendering.lifting.ocr import read_lines
from anypage.resources.fonts import Face


def lettered(places, height, width):
    """Black lines on white, each at its left end and baseline."""
    face = Face("Inter", 400, False)
    ink = sum(
        draw([(shape(face, t), x, 0)], 22, y, (height, width)) for t, (x, y) in places.items()
    )
    return np.dstack([255 - ink] * 3)


def test_lines_far_apart_are_found_where_they_are():
    places = {"North gate": (30, 50), "Room 204": (900, 50), "Closed on Monday": (500, 1300)}
    readings = {line.text: line.box for line in read_lines(lettered(places, 1400, 1100))}
    assert readings.keys() == places.keys()
    for text, (x, y) in places.items():
        assert x - 20 < readings[text].x < x + 2
        assert y - 30 < readings[text].y < y < readings[text].bottom < y + 16


def test_no_line_is_lost_on_a_page_without_a_blank_row():
    places = {f"Table {n} seats {2 * n} guests": (20 + 400 * (n % 2), 15 * n) for n in range(2, 90)}
    assert sorted(line.text for line in read_lines(lettered(places, 1380, 760))) == sorted(places)


def test_a_blank_page_has_no_lines():
    assert not list(read_lines(np.full((900, 700, 3), 255, np.uint8)))


@pytest.mark.parametrize("writable", [True, False])
def test_a_picture_is_read_with_an_empty_cache_or_none(tmp_path, writable):
    Image.fromarray(lettered({"Room 204": (30, 50)}, 90, 200)).save(tmp_path / "sign.png")
    cache = tmp_path / ("cache" if writable else "sign.png")
    code = (
        "import numpy, PIL.Image; from anypage.derendering.lifting.ocr import read_lines;"
        "print(*(line.text for line in read_lines(numpy.asarray(PIL.Image.open('sign.png')))))"
    )
    env = {**os.environ, "ANYPAGE_CACHE": str(cache)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert said == "Room 204\n"
    assert len(list(tmp_path.rglob("*.onnx"))) == writable


def test_a_blob_within_a_ring_is_no_part_of_it():
    mask = np.ones((9, 9), bool)
    mask[1:-1, 1:-1] = False
    mask[3:5, 4:7] = True
    found = {(box.x, box.y, box.w, box.h): own.sum() for box, own in blobs(mask)}
    assert found == {(0, 0, 9, 9): 32, (4, 3, 3, 2): 6}


def test_percentiles_are_numpys():
    levels = np.random.default_rng(0).integers(0, 256, (38, 3), np.uint8)
    for percent in (0, 50, 85, 100):
        assert np.allclose(percentile(levels, percent), np.percentile(levels, percent, axis=0))
