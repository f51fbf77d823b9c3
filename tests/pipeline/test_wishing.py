import io

import pytest
from PIL import Image, ImageStat

import anypage
from anypage import Canvas, InputError
from anypage.browser import screenshots
from anypage.core.addresses import strings_of
from anypage.core.content import Content, Wishes
from anypage.dialect.fields import substitute
from anypage.pipeline.telling import unexplained
from anypage.pipeline.wishing import wishes_in
from anypage.reading.rewording import rewordings_in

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
        ("navy instead of purple", Wishes(colors=(NAVY,))),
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


def test_a_kind_that_is_usually_on_its_side_can_be_upright():
    canvas = Canvas.parse(wishes_in("portrait", Content(category="certificate"), None).size)
    assert canvas.height > canvas.width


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


SALES = """# Our year

## Sales

| Year | Sales | Cost price |
|---|---|---|
| 2024 | £610 | £301 |
| 2025 | £688 | £302 |
| 2026 | £741 | £303 |

Doors open at 6pm. See shop.example.com.
"""


def test_a_covering_note_is_obeyed_as_far_as_it_can_be():
    note = (
        "Hi Sam, don't print the cost price! The sales should be a graph, and add a map. "
        "Change 6pm to 7pm. Title: St. Anne's Shop. At the bottom: Dogs welcome. Thanks, Jo"
    )
    result = anypage.make(SALES, wish=note)
    assert "chart" in [block.role for block in result.content.blocks]
    assert result.content.title == "St. Anne's Shop"
    printed = " ".join(strings_of(result.content))
    assert "7pm" in printed and "Dogs welcome" in printed and "£302" not in result.html
    obeyed, unmet = (note for note in result.notes if note.startswith(("Obeyed", "Not acted")))
    assert "no Cost price column" in obeyed and unmet.startswith('Not acted on: "add a map".')


@pytest.mark.parametrize(
    "note", ["Title MUCH BIGGER please", "Change A4 to A3", "leave room at the bottom: stickers"]
)
def test_a_remark_on_the_look_gives_no_words_to_print(note):
    assert rewordings_in(note) == ([], note)


def test_feedback_shows_under_a_brand():
    brand = {"colors": ["#0b5d4b", "#f2b705"]}
    page = anypage.make({"category": "flyer", "title": "Open day"}, brand=brand, size="a5")

    def seen(wish):
        shot = next(screenshots(anypage.restyle(page, wish=wish).document.pages))
        return ImageStat.Stat(Image.open(io.BytesIO(shot)).convert("RGB").convert("HSV")).mean

    assert seen("night time")[2] < 110 and seen("brighter")[2] > 200
    assert seen("black and white")[1] < 3


def test_an_obeyed_instruction_is_not_listed_as_left_out():
    result = anypage.make("A5 please, easy on ink.\n\nBook Sale\nSaturday 3 May\nTown Hall")
    assert any(note.startswith("Obeyed") and "easy on ink" in note for note in result.notes)
    assert "ink" not in " ".join(unexplained(result.left_out, result.notes))


def test_a_printed_address_is_a_link_only_in_the_file():
    result = anypage.make(SALES)
    assert 'href="https://shop.example.com"' in result.html
    assert anypage.read(result.html).content == result.content


@pytest.mark.parametrize(
    ("asked", "used"),
    [("Source Sans", "Source Sans 3"), ("Futura PT Bold", "Jost"), ("Montserat", "Montserrat")],
)
def test_a_font_that_is_not_bundled_gets_the_nearest_with_a_note(asked, used):
    result = anypage.make({"title": "Open day"}, brand={"fonts": {"body": asked}})
    assert result.document.design.brand.body_font == used
    assert any(asked in note for note in result.notes)


def test_a_field_falls_back_on_another_or_depends_on_one():
    tag = "{{Sale ?or Price}}/{{Price ?if Sale}}"
    assert substitute(tag, {"sale": "", "price": "9"}) == "9/"
    assert substitute(tag, {"sale": "7", "price": "9"}) == "7/9"


@pytest.mark.parametrize("note", ["no need to make the cost price huge", "it's our sales chart"])
def test_a_remark_leaves_a_table_as_it_is(note):
    blocks = anypage.make(SALES, wish=f"A4, {note}").content.blocks
    assert blocks == anypage.make(SALES).content.blocks


def test_a_page_limit_is_kept_and_pads_nothing():
    long = "# Rules\n\n" + "\n\n".join(
        f"Rule {n}. " + "Keep the hall tidy. " * 14 for n in range(26)
    )
    assert len(anypage.make(long, size="a4", wish="large print").layouts) > 2
    assert len(anypage.make(long, size="a4", wish="large print, at most two pages").layouts) == 2
    assert len(anypage.make(SALES, wish="at most two pages").layouts) == 1


def test_an_unclear_change_fails_the_page():
    result = anypage.make(SALES, wish="A4. The price is now £700")
    assert not result.sound and "£700" not in result.html


def test_light_writing_on_dark_asks_for_no_style():
    wishes = wishes_in("dark background with light writing, and bigger again", Content(), None)
    assert wishes == Wishes(devices=("dark", "large-type"))


def test_a_brands_details_are_on_its_letters():
    brand = {"name": "Elm Trust", "contacts": {"details": "Registered charity 1234567"}}
    body = {"role": "paragraph", "items": [{"text": "Your place is booked."}]}
    letter = {"category": "business letter", "blocks": [body]}
    assert "Registered charity 1234567" in strings_of(anypage.make(letter, brand=brand).content)
