import pytest
from msgspec.structs import replace

import anypage
from anypage.core.content import Block, Content, Item, Wishes
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.library import designs
from tests.support.designed import assert_sound_and_whole

WHEN = Block("facts", items=(Item(kind="date", value="12 June"),))
PHONE = Block("contacts", items=(Item(kind="phone", value="01632 960777"),))


def part(heading, **options):
    return Block(
        "paragraph", heading=heading, items=(Item(text=f"All about {heading}."),), **options
    )


def words(document):
    return [" ".join(t.text for t in layout.texts) for layout in assert_sound_and_whole(document)]


@pytest.mark.parametrize("name", ["", "open-field", "gala-fans", "plain-sheet", "menu-bistro"])
def test_any_design_keeps_the_back_on_the_back_without_a_page_number(name):
    back = (part("Parking", place="back"), replace(WHEN, place="back"))
    content = Content(category="event flyer", title="Fair", blocks=(*back, PHONE))
    front, other = words(design(content, {}, Look(design=name))[0].document)
    assert sorted(front.split()) == ["01632", "960777", "Fair"]
    assert other == "Parking All about Parking. 12 June"


@pytest.mark.parametrize("pages", [0, 4])
def test_a_programme_has_a_cover_and_a_page_for_each_part(pages):
    inner = (part(name, new_page=not pages) for name in ("Supper", "Awards", "Thanks"))
    content = Content(category="event schedule", title="Prize night", blocks=(WHEN, *inner))
    document = design(content, {}, Look(pages=pages))[0].document
    assert designs()[document.design.name].pages == "one"
    assert [page.split()[0] for page in words(document)[1:]] == ["Supper", "Awards", "Thanks"]


@pytest.mark.parametrize("category", ["instagram post", "event flyer"])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_content_without_breaks_is_divided_into_the_pages_asked_for(category, count):
    blocks = (part("Rye"), part("Spelt"), part("Oats"), PHONE)
    content = Content(category=category, title="Our loaves", blocks=blocks)
    (draft,) = design(content, {}, Look(pages=count))
    pages = words(draft.document)
    assert (len(pages), draft.faults) == (count, ())
    assert all(("Oats" in page) == ("about Oats" in page) for page in pages)


def test_a_number_of_pages_that_cannot_be_met_is_an_error():
    content = Content(category="carousel", title="Hello", blocks=(WHEN,), wishes=Wishes(pages=5))
    result = anypage.make(content)
    assert "wrong-page-count" in [fault.code for fault in result.faults]
    assert not result.sound


def test_a_campaign_keeps_its_design_on_a_back_and_lends_its_theme_to_a_badge():
    poster = Content(category="event poster", title="Bread Festival", blocks=(WHEN,))
    first = anypage.make(poster, design="scene-baking")
    flyer = replace(poster, category="event flyer", blocks=(part("Parking", place="back"),))
    assert anypage.make(flyer, like=first).document.design.name == "scene-baking"
    badge = anypage.make(Content(category="name badge", title="Al Ng"), like=first).document.design
    assert badge.theme == "scene-baking"
    assert "name badge" in designs()[badge.name].categories


def test_a_deck_that_had_its_number_of_slides_can_gain_one():
    talk = Content(category="presentation", title="Loaves", blocks=(part("Rye"), part("Spelt")))
    first = design(replace(talk, wishes=Wishes(pages=3)), {}, Look())[0].document
    longer = replace(first.content, blocks=(*first.content.blocks, part("Oats")))
    (draft,) = design(longer, {}, Look(like=first.design))
    assert (len(draft.document.pages), draft.faults) == (4, ())
