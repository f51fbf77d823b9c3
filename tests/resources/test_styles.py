import itertools
from importlib.resources import files
from typing import get_args

import pytest

from anypage.composer.motifs import MOTIFS
from anypage.composer.skeletons import SKELETONS
from anypage.composer.treatments import TREATMENTS
from anypage.core.errors import InputError
from anypage.resources import fonts
from anypage.resources.catalog import categories
from anypage.resources.catalog.forms import forms
from anypage.resources.catalog.styles import find_style, styles

ORNAMENT = files("anypage.composer").joinpath("css/ornament.css").read_text()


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
    faces = filter(None, (style.display, style.subhead, style.flourish))
    assert all(
        fonts.nearest_face(f.family, f.weight, f.italic) == (f.family, f.weight, f.italic)
        for f in faces
    )
    assert style.body in fonts.FAMILIES
    assert set(style.skeletons) <= set(SKELETONS)
    assert f".pattern-{style.pattern}{{" in ORNAMENT
    assert all(f".backdrop-{MOTIFS[motif].backdrop}{{" in ORNAMENT for motif in style.motifs)


def test_any_two_styles_differ_in_more_than_colour():
    traits = (
        "display",
        "body",
        "motifs",
        "pattern",
        "heading",
        "card",
        "picture",
        "frame",
        "centred",
    )
    for first, second in itertools.combinations(styles().values(), 2):
        assert first.display != second.display
        assert sum(getattr(first, t) != getattr(second, t) for t in traits) >= 3


def test_every_form_has_preferences_that_exist():
    assert set(forms()) == set(get_args(categories.Form))
    for form in forms().values():
        assert set(form.skeletons) <= set(SKELETONS)
        for role, names in form.treatments.items():
            assert set(names) <= {treatment.name for treatment in TREATMENTS[role]}
