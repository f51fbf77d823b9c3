import pytest

import anypage
from anypage import Canvas, InputError
from anypage.core.content import Content, Wishes
from anypage.pipeline.wishing import wishes_in

NAVY, GOLD = "#14284b", "#c9a227"
LOW_INK = Wishes(devices=("low-ink",))
SIGN = {"category": "sign", "title": "Car park", "wishes": {"devices": ["arrow-right", "low-ink"]}}


@pytest.mark.parametrize(
    ("words", "wishes"),
    [
        ("large print, low ink", Wishes(devices=("large-type", "low-ink"))),
        ("Make the garden photo bigger. Thanks!", Wishes(devices=("large-photo",))),
        ("black and white", Wishes(devices=("greyscale",))),
        ("brighter and more fun", Wishes(styles=("playful",), devices=("bright",))),
        ("dark, night time, title much bigger", Wishes(devices=("dark", "large-title"))),
        ("Hi Sam, love it! Title and logo bigger?", Wishes(devices=("large-title", "large-logo"))),
        ("logo is too big and the text is tiny", Wishes(devices=("small-logo", "large-type"))),
        ("It's for the Christmas party. Mrs Brown wants it easy on ink", LOW_INK),
        ("don't make the title bigger, but save ink", LOW_INK),
        ("darker green", Wishes(colors=("#2e8b57",))),
        ("too dark", Wishes(devices=("bright",))),
        ("3m x 80cm", Wishes(size="300x80cm")),
        ("navy and gold, not pink", Wishes(colors=(NAVY, GOLD))),
        ("landscape", Wishes(size="1240x874@150")),
        ("8ft x 3ft, two pages", Wishes(size="8x3ft", pages=2)),
    ],
)
def test_wishes_as_people_say_them(words, wishes):
    assert wishes_in(words, Content(), Canvas.parse("a5")) == wishes


@pytest.mark.parametrize("words", ["add a map", "Thanks, love it", "not pink", " "])
def test_words_that_ask_for_nothing_known_are_refused(words):
    with pytest.raises(InputError, match=r"not understood.*low ink.*playful"):
        wishes_in(words, Content(), None)


def test_wishes_join_or_replace_the_contents_and_are_saved():
    saved = anypage.make(SIGN, wish="arrow left").html
    assert anypage.read(saved).content.wishes.devices == ("low-ink", "arrow-left")


def test_feedback_changes_only_what_it_names_of_a_brand():
    brand = {"colors": ["#0b5d4b"], "fonts": {"heading": "Lora"}}
    page = anypage.make({"category": "flyer", "title": "Open day"}, brand=brand, size="a5")
    recoloured = anypage.restyle(page, wish="navy and gold")
    design = recoloured.document.design
    assert (design.name, design.brand.heading_font) == (page.document.design.name, "Lora")
    assert NAVY in recoloured.page.html and "#0b5d4b" not in recoloured.page.html
    livelier = anypage.restyle(page, wish="more fun")
    assert livelier.document.design.brand == page.document.design.brand
    assert livelier.canvas == page.canvas and livelier.content.wishes.styles == ("playful",)
