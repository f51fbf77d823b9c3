import io
from random import Random
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from anypage.art.motifs import DEFAULT_PALETTE, MOTIFS, Kind, draw_art, motif_for
from anypage.art.motifs.inks import Inks
from anypage.art.motifs.sketch import Sketch
from anypage.browser import screenshots
from anypage.core.canvas import Canvas
from anypage.core.colors import contrast, from_hex
from anypage.dialect import parse

COLORS = st.integers(0, 0xFFFFFF).map("#{:06x}".format)


def drawn(motif, width, height):
    sketch = Sketch(width, height, Inks.of(DEFAULT_PALETTE), Random(0), ["bike"])
    MOTIFS[motif](sketch)
    return sketch.to_asset()


@pytest.mark.parametrize("size", [(1, 9999), (1456, 180), (600, 900)])
def test_every_motif_is_modest_svg_at_any_shape(size):
    for motif in MOTIFS:
        asset = drawn(motif, *size)
        assert ElementTree.fromstring(asset.data).get("width") == str(size[0]), motif
        assert len(asset.data) < 1_000_000, motif


def test_every_motif_paints_a_picture_and_not_a_box():
    assets = {f"{motif}.svg": drawn(motif, 60, 60) for motif in MOTIFS}
    images = "".join(f'<img src="{name}">' for name in assets)
    html = f'<body style="margin:0;display:flex">{images}'
    page = parse(html, Canvas(60 * len(assets), 60), assets=assets)
    strip = Image.open(io.BytesIO(next(screenshots([page])))).convert("L")
    for index, name in enumerate(assets):
        darkest, lightest = strip.crop((60 * index + 9, 9, 60 * index + 51, 51)).getextrema()
        assert lightest - darkest > 60, name


@pytest.mark.parametrize(
    ("subject", "motif"),
    [
        ("A latte beside espresso beans on a street table", "coffee"),
        ("Snowy peaks above a lake", "mountains"),
        ("Quarterly compliance update", None),
        ("Summer concert", "stage"),
        ("Summer concert of the youth orchestra", None),
    ],
)
def test_the_subject_chooses_the_motif(subject, motif):
    assert motif_for(subject) == motif


def test_art_depends_on_seed_and_palette_and_on_nothing_else():
    first = draw_art("forest", 400, 300, DEFAULT_PALETTE, 1)
    assert first == draw_art("forest", 400, 300, DEFAULT_PALETTE, 1)
    assert first != draw_art("forest", 400, 300, DEFAULT_PALETTE, 2)
    assert first != draw_art("forest", 400, 300, ("#ffffff", "#aa2244"), 1)


@pytest.mark.parametrize("kind", get_args(Kind))
def test_a_kind_overrides_the_subjects_own_motif(kind):
    assert draw_art("a barcode", 400, 300, kind=kind) != draw_art("a barcode", 400, 300)


def test_the_subjects_words_never_reach_the_svg():
    assert b"script" not in draw_art('logo "><script>', 80, 80).data


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.lists(COLORS, min_size=2, max_size=5))
def test_any_palette_gives_inks_that_stand_apart(palette):
    inks = Inks.of(palette)
    assert contrast(from_hex(inks.white), from_hex(inks.deep)) > 7
    assert contrast(from_hex(inks.white), from_hex(inks.main)) > 3
