from xml.etree import ElementTree

import pytest

from anypage.resources.icons import icon_asset, icon_for, icons_for, vocabularies


@pytest.mark.parametrize(
    ("text", "icon"),
    [
        ("Café Olé", "coffee"),
        ("STRAWBERRIES and cream", "cherry"),
        ("A baby shower", "baby"),
        ("Bubble tea", "cup-soda"),
        ("Email the bakery", "croissant"),
        ("Email us", "mail"),
        ("Carpet catalogue", None),
        ("", None),
    ],
)
def test_words_choose_an_icon(text, icon):
    assert icon_for(text) == icon


def test_subjects_come_once_each_in_order():
    assert icons_for("Dogs, cats and more dogs") == ["dog", "cat"]


def test_every_icon_in_the_vocabulary_draws():
    for name in {name for table in vocabularies() for name in table.values()}:
        assert len(ElementTree.fromstring(icon_asset(name, "#123456").data)), name
