import pytest

from anypage.core.requests import MakeRequest
from anypage.engines.composer.content import prepare
from anypage.engines.composer.subject import subject_of
from anypage.engines.reading import read_brief
from anypage.resources.catalog.categories import find_category
from anypage.resources.catalog.forms import forms


@pytest.mark.parametrize(
    ("brief", "icon"),
    [
        ("Our dog Biscuit is missing. Call 555-0171", "dog"),
        ("Missing poster for Pizza, last seen Tuesday. Reward $50", "paw-print"),
        ("Car for sale flyer: 2019 hatchback, $9,500", "car"),
    ],
)
def test_a_name_or_a_form_brings_no_wrong_picture(brief, icon):
    reading = read_brief(MakeRequest(brief))
    category = find_category(reading.look.category)
    subject = subject_of(prepare(reading.outline, {}, None), category, forms()[category.form])
    assert subject == (icon, "")
