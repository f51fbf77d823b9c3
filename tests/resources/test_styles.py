from typing import get_args

import pytest

from anypage.core.errors import InputError
from anypage.design.forms import forms
from anypage.resources import fonts
from anypage.resources.catalog import categories
from anypage.resources.catalog.styles import find_style, styles


def test_a_style_is_found_by_name_or_word_in_any_case():
    assert find_style("Art-Deco").name == "art deco"
    assert find_style(" 70s ").name == "retro"
    with pytest.raises(InputError, match="choose one of minimalist"):
        find_style("baroque")


def test_no_word_names_two_styles():
    words = [word for style in styles().values() for word in (style.name, *style.words)]
    assert len(words) == len(set(words))


@pytest.mark.parametrize("style", styles().values(), ids=list(styles()))
def test_a_style_names_only_what_exists(style):
    faces = filter(None, (style.display, style.subhead))
    assert all(
        fonts.nearest_face(f.family, f.weight, f.italic) == (f.family, f.weight, f.italic)
        for f in faces
    )
    assert style.body in fonts.FAMILIES


def test_every_form_has_a_least_size():
    assert set(forms()) == set(get_args(categories.Form))
