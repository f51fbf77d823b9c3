"""Pictures that mislead a plain reader: compressed, shaded, ruled, spaced out or strewn."""

import io

import numpy as np
from PIL import Image, ImageDraw

from anypage.core.layout import Box
from anypage.core.requests import DerenderRequest
from anypage.derendering import derender
from anypage.derendering.glyphs import draw, shape
from anypage.derendering.graphics.cutouts import find_cutouts
from anypage.derendering.graphics.panels import Copy
from anypage.derendering.lifting.inpainting import mended
from anypage.derendering.lifting.ocr import read_lines
from anypage.derendering.lifting.proofreading import proofread
from anypage.derendering.lifting.scans import evenly_lit
from anypage.derendering.lifting.specimens import Span
from anypage.resources.fonts import Face
from tests.support.derendering import shot, texts
from tests.support.pages import page


def derendered(body, css, **saving):
    buffer = io.BytesIO()
    image = Image.open(io.BytesIO(shot(page(body, "body{background:#fff;padding:30px}" + css))))
    image.convert("RGB").save(buffer, **(saving or {"format": "PNG"}))
    return next(derender(DerenderRequest(buffer.getvalue()))).page


def test_a_jpeg_on_white_leaves_no_ripples_where_its_words_were():
    body = "<h2>Bramble order</h2><p>Positioning, audience and naming review</p>"
    page = derendered(body, "h2{color:#e03010}", format="JPEG", quality=70)
    assert not page.assets
    assert texts(page, "p") == ["Positioning, audience and naming review"]


def test_the_sides_of_tight_cells_are_not_read_as_letters():
    rows = [["North", "$8.10", "Closed in May"], ["South", "$6.45", "New sorter"]] * 2
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    css = "table{border-collapse:collapse}td{border:1px solid;padding:2px 4px}"
    page = derendered(f"<table>{cells}</table>", css)
    assert texts(page, "td") == [cell for row in rows for cell in row]


def test_widely_spaced_capitals_are_read_to_both_ends():
    text = "OF GARDENS · AUTUMN SHOW"
    page = derendered(f"<p>{text}</p>", "p{font:600 17px Montserrat;letter-spacing:7px}")
    assert texts(page, "p") == [text]


def test_drawing_a_word_corrects_a_misreading_and_keeps_a_true_one():
    face = Face("Inter", 400, False)
    word = shape(face, "5–11")
    ink = draw([(word, 10, 0)], 30, 35, (50, 120)) / 255
    span = Span("5–11", 10 + 30 * word.left, 10 + 30 * word.right)
    assert proofread(span._replace(text="S–11"), ink, face) == span
    assert proofread(span, ink, face) == span


def test_an_edge_runs_straight_through_an_erased_letter():
    pixels = np.full((120, 200, 3), 250, np.uint8)
    pixels[:, 90:] = 200, 60, 60
    holes = np.zeros(pixels.shape[:2], bool)
    holes[30:90, 70:130] = True
    mend = mended(np.where(holes[..., None], 0, pixels), holes)
    assert np.abs(mend - pixels.astype(int)).max() < 12


def test_shading_on_paper_is_removed_and_a_drawn_gradient_is_kept():
    drawn = np.broadcast_to(np.linspace(240, 190, 600)[:, None], (400, 600, 3))
    photo = (drawn + np.random.default_rng(0).normal(0, 2, drawn.shape)).astype(np.uint8)
    assert np.ptp(evenly_lit(photo).mean(axis=(0, 2))) < 6
    assert evenly_lit(gradient := drawn.astype(np.uint8, order="C")) is gradient


def test_confetti_is_one_picture_and_an_icon_beside_a_text_is_another():
    image = Image.new("RGB", (600, 400), "white")
    for x, y in [(40 + 55 * n, 30 + 45 * (n % 2)) for n in range(10)] + [(50, 300)]:
        ImageDraw.Draw(image).regular_polygon((x, y, 10), 3, fill="red")
    cutouts = find_cutouts(Copy(np.asarray(image), 0), [Box(75, 292, 200, 16)])
    assert sorted(cutout.box.w > 400 for cutout in cutouts) == [False, True]


def test_a_first_letter_is_not_taken_for_an_icon():
    face = Face("Inter", 400, False)
    word = shape(face, "OPENING")
    ink = draw([(word, 10, 5)], 18, 25, (35, 160)) / 255
    # A JPEG's ripple beside the O makes the word seem to start early.
    span = Span("OPENING", 7 + 18 * word.left, 10 + 18 * word.right + 5 * word.gaps)
    assert proofread(span, ink, face).text == "OPENING"


def test_lines_read_on_several_threads_are_those_read_on_one(monkeypatch):
    face, lines = (
        Face("Inter", 400, False),
        [f"Table {n} seats {2 * n} guests" for n in range(2, 8)],
    )
    ink = sum(
        draw([(shape(face, t), 20, 0)], 22, 40 * n, (280, 360)) for n, t in enumerate(lines, 1)
    )
    readings = []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        readings.append(list(read_lines(np.dstack([255 - ink] * 3))))
    assert readings[0] == readings[1]
    assert sorted(reading.text for reading in readings[0]) == lines
