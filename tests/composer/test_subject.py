import pytest

from anypage.art.art import motif_for
from anypage.composer.content import prepare
from anypage.composer.subject import subject_of
from anypage.core.requests import MakeRequest
from anypage.resources.catalog.categories import find_category
from anypage.resources.catalog.forms import forms
from anypage.rules import read_brief


def subject_for(brief):
    reading = read_brief(MakeRequest(brief))
    category = find_category(reading.look.category)
    return subject_of(prepare(reading.outline, {}, None), category, forms()[category.form])


@pytest.mark.parametrize(
    ("brief", "icon"),
    [
        ("Our dog Biscuit is missing. Call 555-0171", "dog"),
        ("Missing poster for Pizza, last seen Tuesday. Reward $50", "paw-print"),
        ("Car for sale flyer: 2019 hatchback, $9,500", "car"),
    ],
)
def test_a_name_or_a_form_brings_no_wrong_picture(brief, icon):
    assert subject_for(brief) == (icon, "")


@pytest.mark.parametrize(("title", "motif"), [("Banana Bread", "bread"), ("Bread Salad", "meal")])
def test_a_recipe_shows_what_its_title_ends_in(title, motif):
    assert motif_for(subject_for(f"Recipe card for {title}. Serves 4").scene) == motif
