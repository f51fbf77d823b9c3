"""Screenshots of small pages, derendered with the real networks and measured in the browser."""

import io
import re

import numpy as np
import pytest
from PIL import Image

from anypage.browser import measure
from anypage.core.pictures import read_picture
from anypage.core.requests import DerenderRequest
from anypage.derendering import derender
from anypage.quality import is_sound
from tests.support.derendering import (
    difference,
    edited,
    photo_bytes,
    shot,
    text_named,
    without_text,
)
from tests.support.pages import page, picture_bytes

PROSE = (
    "Seedlings need <b>steady warmth</b> and a little water every morning, "
    "so keep the trays near a bright window."
)
LEAFLET = page(
    f"""<h1>Spring sowing</h1><main><div class="card"><p>{PROSE}</p></div>
    <p class="after">Ask at the potting shed</p>
    <ul><li>Sweet peas</li><li>Runner beans</li></ul></main>""",
    """body{background:#f3efe6}main{padding:20px 40px}ul{margin-top:12px}.after{margin-top:18px}
    h1{font:700 44px/84px 'Playfair Display';color:#fff;padding-left:40px;
       background:linear-gradient(90deg,#14532d,#0e7490)}
    .card{background:#fff;border:2px solid #b45309;border-radius:14px;padding:16px;width:440px}
    .after{font:italic 22px/30px Lora;color:#b45309}""",
)


def derendered(data):
    (draft,) = derender(DerenderRequest(data))
    return draft


@pytest.fixture(scope="module")
def leaflet():
    return derendered(shot(LEAFLET)).page


def test_the_result_is_sound_and_looks_the_same(leaflet):
    assert is_sound(measure([leaflet])[0])
    assert difference(shot(leaflet), shot(LEAFLET)) < 3


def test_typefaces_sizes_and_colours_are_recovered(leaflet):
    title, aside = text_named(leaflet, "Spring"), text_named(leaflet, "Ask at")
    assert ("Playfair Display" in title.stack, title.weight, title.size) == (True, 700, 44)
    assert ("Lora" in aside.stack, aside.italic) == (True, True)
    assert aside.color == pytest.approx((0xB4, 0x53, 0x09), abs=12)


def test_lines_become_a_paragraph_with_its_bold_words_and_a_list(leaflet):
    markup = re.sub(r' class="[^"]*"', "", leaflet.html)
    assert f"<p>{PROSE}</p>" in markup
    assert re.findall("<li>(.*)</li>", markup) == ["Sweet peas", "Runner beans"]


def test_the_gradient_and_the_card_are_css_and_not_pictures(leaflet):
    assert not leaflet.assets
    assert "linear-gradient(90deg" in leaflet.html
    assert re.search(r"border: 2px solid #b45309; border-radius: 1[2-6]px", leaflet.html)


def test_a_longer_sentence_stretches_its_card_and_moves_what_follows(leaflet):
    longer = edited(leaflet, "bright window.", "bright window until the last frost has gone by.")
    assert text_named(longer, "Ask at").box.y - text_named(leaflet, "Ask at").box.y == 30
    assert is_sound(measure([longer])[0])


def test_a_compressed_copy_gives_the_same_words(leaflet):
    buffer = io.BytesIO()
    Image.open(io.BytesIO(shot(LEAFLET))).convert("RGB").save(buffer, "JPEG", quality=70)
    copy = derendered(buffer.getvalue()).page
    words = [" ".join(t.text for t in layout.texts) for layout in measure([copy, leaflet])]
    assert words[0] == words[1]


def test_text_on_a_photo_is_erased_from_it():
    assets = {"photo.png": read_picture(photo_bytes())}
    css = "body{background:url(photo.png);color:#fff;font:700 56px Montserrat;padding:150px 60px}"
    result = derendered(shot(page("Harvest night", css, assets=assets))).page
    (picture,) = measure([result])[0].pictures
    assert picture.alt
    assert text_named(result, "Harvest night").color == pytest.approx((255, 255, 255), abs=6)
    assert difference(without_text(result), photo_bytes()) < 2
    assert np.asarray(Image.open(io.BytesIO(without_text(result))).convert("L")).max() < 190


def test_a_script_that_cannot_be_read_stays_a_picture_and_is_reported():
    source = page(
        "<p>Добро пожаловать на выставку</p><p>مرحبا بكم في مهرجان الربيع</p>",
        "p{margin:60px;font-size:30px}",
    )
    draft = derendered(shot(source))
    assert not measure([draft.page])[0].texts
    assert difference(shot(draft.page), shot(source)) < 1
    assert "stays as a picture" in draft.notes[0]


def test_a_skewed_scan_in_a_pdf_is_straightened_and_read():
    scan = Image.open(io.BytesIO(shot(LEAFLET))).convert("RGB")
    buffer = io.BytesIO()
    scan.rotate(1.5, Image.Resampling.BICUBIC, fillcolor="#f3efe6").save(
        buffer, "PDF", resolution=300, quality=90
    )
    draft = derendered(buffer.getvalue())
    assert text_named(draft.page, "Ask at the potting shed").angle == 0
    assert "askew" in draft.notes[0]


@pytest.mark.parametrize("size", [(16, 16), (900, 16), (300, 200)])
def test_a_blank_picture_gives_a_page_of_its_colour(size):
    assert "background: #008080" in derendered(picture_bytes("teal", size)).page.html
