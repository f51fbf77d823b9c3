from statistics import median

import pytest
from msgspec.structs import replace

import anypage
from anypage.core.content import Block, Content, Item, Wishes
from anypage.core.document import Brand
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.library import designs
from tests.support.designed import assert_sound_and_whole, photo


def said(text, **options):
    return Block("paragraph", items=(Item(text=text),), **options)


def facts(*items, **options):
    listed = tuple(Item(kind=kind, value=value, label=label) for kind, value, label in items)
    return Block("facts", items=listed, **options)


def layout_of(content, pictures=None, **look):
    (layout,) = assert_sound_and_whole(design(content, pictures or {}, Look(**look))[0].document)
    return layout


def downwards(layout, *words):
    """Whether these texts stand in this order, from the top."""
    tops = [next(t.box.y for t in layout.texts if t.text == word) for word in words]
    return tops == sorted(tops)


FLYER = Content(
    category="event flyer",
    title="Open day",
    blocks=(facts(("date", "12 June", "")), said("Come and see the new hall."), said("Free.")),
)


@pytest.mark.parametrize("name", ["hero-alcove", "open-field", "gala-fans"])
def test_a_time_stays_with_its_own_date(name):
    event = facts(("date", "12 June", ""), ("time", "6 pm", ""), ("date", "1 May", "Reply by"))
    layout = layout_of(replace(FLYER, blocks=(event,)), design=name)
    assert downwards(layout, "12 June", "6 pm", "1 May")


def test_the_last_section_keeps_its_own_fact():
    stalls = [
        block
        for name, stand in (("Rye", "Stand 4"), ("Oats", "Stand 9"))
        for block in (said(f"We sell {name}.", heading=name), facts(("place", stand, "")))
    ]
    layout = layout_of(replace(FLYER, blocks=tuple(stalls)), design="gala-fans")
    assert downwards(layout, "Rye", "Stand 4", "Oats", "Stand 9")


@pytest.mark.parametrize("name", ["notice-band", "open-field"])
def test_a_sign_keeps_its_order(name):
    blocks = (said("Back in service"), facts(("date", "Thursday", "")), said("Sorry."))
    sign = Content(category="notice sign", title="Lift closed", blocks=blocks)
    assert downwards(layout_of(sign, design=name), "Back in service", "Thursday", "Sorry.")


def test_a_translation_stays_whole_in_a_design_without_a_place_for_it():
    first = (said("Croeso."), facts(("date", "Dydd Llun", "")))
    second = (said("Welcome.", heading="Open day"), facts(("date", "Monday", "")))
    blocks = (*first, *(replace(block, place="translation") for block in second))
    layout = layout_of(replace(FLYER, title="Diwrnod agored", blocks=blocks), design="open-field")
    assert downwards(layout, "Croeso.", "Dydd Llun", "Open day", "Welcome.", "Monday")


def wishing(*devices, **changes):
    return replace(FLYER, wishes=Wishes(devices=devices), **changes)


def test_a_clear_foot_holds_no_text():
    layout = layout_of(wishing("clear-foot", category="instagram story"), design="open-field")
    assert max(text.box.bottom for text in layout.texts) <= 0.8 * layout.canvas.height


def test_low_ink_puts_any_design_on_white():
    layout = layout_of(wishing("low-ink"), design="gala-fans")
    assert {text.backdrop for text in layout.texts} == {(255, 255, 255)}


def test_large_type_and_a_large_photo_are_larger():
    usual, large = (
        median(text.size for text in layout_of(content, design="open-field").texts)
        for content in (FLYER, wishing("large-type"))
    )
    assert large > 1.2 * usual
    layout = layout_of(wishing("large-photo"), {"a.jpg": photo()})
    area = sum(picture.visible.area for picture in layout.pictures if picture.src == "a.jpg")
    assert area > 0.38 * layout.canvas.width * layout.canvas.height


def test_an_arrow_is_drawn_or_is_a_fault():
    assert design(wishing("arrow-left"), {}, Look())[0].faults == ()
    (fault,) = design(wishing("arrow-left"), {}, Look(design="gala-fans"))[0].faults
    assert fault.code == "arrow-missing"


@pytest.mark.parametrize(
    ("category", "subject", "brand"),
    [("price list", "drinks", ()), ("fitness flyer", "", ()), ("event flyer", "dog", ("#123456",))],
)
def test_a_subject_that_may_be_a_guess_is_not_drawn(category, subject, brand):
    content = replace(FLYER, category=category, wishes=Wishes(subject=subject))
    document = design(content, {}, Look(brand=Brand(brand)))[0].document
    assert not designs()[document.design.name].subjects
    assert 'class="drawing' not in document.pages[0].html


def test_a_heading_and_its_introduction_open_the_column_of_their_items():
    def dishes(count, heading=""):
        items = tuple(Item(title=f"{heading or 'Roll'} {n}", value="£4") for n in range(count))
        return Block("priced", heading=heading, items=items)

    columns = "<div class='box'>{{ head() }}{{ flow(rest(), 2) }}</div>"
    for count in range(5, 10):
        blocks = (dishes(count, "Soup"), said("White or brown", heading="Rolls"), dishes(9))
        layout = layout_of(Content(category="cafe menu", blocks=blocks), template=columns)
        assert downwards(layout, "Rolls", "Roll 0")


def test_a_filled_name_that_is_wider_than_its_place_is_set_again(tmp_path):
    half = "<div class='box' style='width:50%;padding:3em'>{{ head(30, 8) }}</div>"
    template = anypage.make(Content(category="name badge", title="{{name}}"), design=half)
    rows = [{"name": "Al"}, {"name": "Vanderhoevenson"}]
    assert anypage.fill(template, rows, tmp_path / "badges.pdf").fitted == 1


def test_a_filled_name_that_pushes_a_line_into_its_padding_is_set_again(tmp_path):
    boxed = (
        "<div class='box' style='height:380px;padding:60px;font-size:60px'>"
        "<div style='font-size:24px'>{{ head(0) }}</div>{{ blocks(rest()) }}</div>"
    )
    badge = Content(category="name badge", title="{{name}}", blocks=(said("Guide"),))
    rows = [
        {"name": "Al"},
        {"name": "Mary Catherine Ann Jo de la Cruz Baptiste Lee of the Vale May"},
    ]
    template = anypage.make(badge, design=boxed)
    assert anypage.fill(template, rows, tmp_path / "badges.pdf").fitted == 1
