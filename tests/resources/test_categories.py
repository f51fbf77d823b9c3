from collections import Counter
from typing import get_args

import pytest

from anypage.core.errors import InputError
from anypage.resources.catalog.categories import Form, categories, find_category, name_key
from anypage.resources.catalog.styles import styles


def test_the_catalog_is_broad_and_consistent():
    every = categories().values()
    assert len(every) >= 111
    assert {category.form for category in every} == set(get_args(Form))
    for category in every:
        assert set(category.styles) <= styles().keys(), category.name
        assert "title" in [slot.role for slot in category.slots], category.name


def test_no_name_means_two_categories():
    names = Counter(
        key for c in categories().values() for key in {name_key(n) for n in (c.name, *c.names)}
    )
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("flyer", "event flyer"),
        ("CV", "resume"),
        ("Résumé", "resume"),
        ("real_estate  Flyer", "real-estate flyer"),
        ("slides", "presentation"),
        ("sushi menu", "restaurant menu"),
        ("Speisekarte", "restaurant menu"),
    ],
)
def test_names_are_forgiving(typed, name):
    assert find_category(typed).name == name


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(InputError, match='try "invoice"'):
        find_category("invoise")
