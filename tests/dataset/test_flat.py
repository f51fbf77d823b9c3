import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from anypage import browser, dialect
from anypage.core.canvas import Canvas
from anypage.core.errors import ModelError
from anypage.dataset.flat import FLAT_STYLES, flatten, read_flat
from tests.support.synthetic import html_of

CANVAS = Canvas(320, 240)
SAMPLES = sorted((Path(__file__).parents[1] / "samples/pages").glob("*.html"))
RED = "background:#c00;width:120px;height:120px"


def flat_of(page):
    return flatten(page, browser.measure([page], styles=FLAT_STYLES)[0])


def difference(page, scale=1.0):
    """The mean change of a pixel, of 255, on the way through the flat form's JSON and back."""
    html = read_flat(flat_of(page).to_json()).to_html(page.canvas)
    shots = browser.screenshots([page, dialect.parse(html, page.canvas)], scale=scale)
    before, after = (np.asarray(Image.open(io.BytesIO(s)).convert("RGB"), float) for s in shots)
    return np.abs(before - after).mean()


def test_elements_have_page_coordinates():
    body = '<div style="margin:30px 20px"><p style="margin-left:5px;width:99px;height:40px">Hi</p>'
    _, text = flat_of(dialect.parse(html_of(body), CANVAS)).elements
    assert (text.text, text.left, text.top, text.width, text.height) == ("Hi", 25, 30, 99, 40)


@pytest.mark.parametrize(
    "body",
    [
        f'<div style="{RED};margin:50px;transform:rotate(20deg)"><p>Turned</p></div>',
        f'<div style="width:120px;border-radius:50%;overflow:hidden"><div style="{RED}">',
        f'<div style="{RED};z-index:2"></div><div style="{RED};background:#00c;margin:-60px">',
        f'<div style="opacity:.4"><div style="{RED}"></div></div>',
        f'<p style="{RED};display:flex;align-items:center;justify-content:center">&lt;b&gt;</p>',
    ],
    ids=["turned", "clipped", "raised", "faded", "centred"],
)
def test_what_an_element_had_from_its_ancestors_stays_with_it(body):
    assert difference(dialect.parse(html_of(body), CANVAS)) < 0.2


@pytest.mark.parametrize("path", SAMPLES[::5], ids=lambda path: path.stem)
def test_a_designed_page_looks_the_same_when_flat(path):
    assert difference(browser.open_page(path.read_text("utf-8"))[0], scale=0.25) < 1.5


@pytest.mark.parametrize("css", ['p::before{content:"•"}', "p{transform:skewX(9deg)}"])
def test_a_page_that_would_change_has_no_flat_form(css):
    assert flat_of(dialect.parse(html_of("<p>Hi</p>", css=css), CANVAS)) is None


def test_an_answer_is_read_through_a_fence_and_its_strings_stay_text():
    element = '"type":"text","left":1,"top":2,"width":90,"height":20'
    answer = f'```json\n{{"elements":[{{{element},"text":"<i>x","style":"\\"><b>"}}]}}\n```'
    layout = browser.measure([dialect.parse(read_flat(answer).to_html(CANVAS), CANVAS)])[0]
    assert [node.tag for node in layout.nodes] == ["body", "p"]
    assert layout.texts[0].text == "<i>x"
    with pytest.raises(ModelError, match="not a flat page"):
        read_flat(answer[:40])
