import io

import cv2
import numpy as np
import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from anypage.browser import screenshots
from anypage.core.errors import InputError
from anypage.dialect.fields import Template
from tests.support.pages import page


def filled(body, **cells):
    return Template(page(body)).fill(cells, load=None)


@pytest.mark.parametrize("value", ['<b>"x" & y</b>', "{{name}}", r"\1 &amp; $&", "</style></p>"])
def test_a_value_stays_text(value):
    page = filled('<p title="{{name}}">To {{ Name }}!</p>', name=value)
    (element,) = LexborHTMLParser(page.html).css("body *")
    assert (element.text(), element.attrs["title"]) == (f"To {value}!", value)


def test_the_lines_of_a_cell_stay_lines():
    assert "<p>1 High St<br>Leeds</p>" in filled("<p>{{to}}</p>", to="1 High St\nLeeds").html


def test_links_take_values_as_components_and_only_safe_schemes():
    body = '<a href="https://example.org/{{id}}">a</a><a href="{{url}}">b</a>'
    links = LexborHTMLParser(filled(body, id="a/b c", url="javascript:x").html).css("a")
    assert [a.attributes.get("href") for a in links] == ["https://example.org/a%2Fb%20c", None]


def test_a_qr_code_scans_to_its_row_s_address():
    body = '<img src="qr:https://example.org/t?a=1&amp;id={{id}}" width="300" alt="QR code">'
    picture = Image.open(io.BytesIO(next(screenshots([filled(body, id="007")]))))
    text, *_ = cv2.QRCodeDetector().detectAndDecode(np.asarray(picture.convert("L")))
    assert text == "https://example.org/t?a=1&id=007"


@pytest.mark.parametrize("body", ['<p style="color:{{c}}">x</p>', "<p>{{first <b>name</b>}}</p>"])
def test_a_field_that_cannot_be_filled_is_refused(body):
    with pytest.raises(InputError, match="field"):
        Template(page(body))
