"""How documents share out their pages."""

import pytest
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core.content import Block, Content, Item, Wishes
from anypage.core.document import Brand
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.breaking import Extent, Frame, breaks
from anypage.design.samples import sample
from anypage.quality.faults import empty_share
from tests.support.designed import assert_sound_and_whole

BRAND = Brand(("#0b5d66", "#d9572b"))
STORY = "The committee met twice over the winter, and agreed to bring the work forward. " * 4


def made(content, **look):
    return design(content, {}, Look(**look))[0]


def dishes(heading, count):
    items = (Item(title=f"Dish {n}", text="With capers", value=f"£{n}.50") for n in range(count))
    return Block("priced", heading=heading, items=tuple(items))


def test_a_page_ends_between_sections_when_that_costs_little_room():
    rows = [Extent(10, 0, 0, False, False, 0 if n == 9 else 0.45) for n in range(18)]
    assert breaks(rows, Frame(100, 100)).starts == (0, 9)


def test_pages_that_are_asked_for_are_filled_alike():
    rows = [Extent(10, 0, 0, False, False)] * 12
    assert breaks(rows, Frame(100, 100), 2, runs_on=False).starts == (0, 6)
    assert breaks(rows, Frame(100, 100), 1) is None


def test_a_short_newsletter_fills_both_of_its_pages():
    blocks = (Block("paragraph", heading=f"Story {n}", items=(Item(text=STORY),)) for n in range(6))
    draft = made(Content(category="newsletter", title="Notes", blocks=tuple(blocks)), pages=2)
    assert max(map(empty_share, assert_sound_and_whole(draft.document))) < 0.3


def test_rows_that_go_on_to_another_page_have_their_heading_again():
    content = Content(category="price list", title="Prices", blocks=(dishes("Mains", 90),))
    document = made(content).document
    assert len(assert_sound_and_whole(document)) > 1
    assert {LexborHTMLParser(p.html).css_first("h2").text() for p in document.pages} == {"Mains"}


def test_only_a_heading_without_a_point_opens_a_part_of_a_deck():
    point = Block("paragraph", heading="If you are ill", items=(Item(text="Ring before nine."),))
    blocks = (point, Block("paragraph", heading="Part two"), replace(point, heading="If late"))
    pages = made(Content(category="presentation", title="Rules", blocks=blocks)).document.pages
    opens = [bool(LexborHTMLParser(page.html).css(".slide-section")) for page in pages]
    assert opens == [False, False, True, False]


def test_fun_changes_the_design_of_a_branded_certificate():
    content = replace(sample("certificate"), category="certificate", wishes=Wishes())
    fun = replace(content, wishes=Wishes(styles=("playful",)))
    assert made(content, brand=BRAND).provenance["design"] == "house-certificate"
    assert made(fun, brand=BRAND).provenance["design"] == "certificate-stars"


def test_a_design_that_stands_in_for_another_says_so():
    poster = made(Content(category="event poster", title="Fair"), design="hero-rays").document
    like = replace(poster.design, name="", theme="hero-rays")
    (note,) = made(Content(category="name badge", title="Ada Okoye"), like=like).notes
    assert "'hero-rays' has no layout for this name badge" in note


def test_columns_that_are_asked_for_are_on_every_page():
    blocks = (Block("paragraph", heading=f"Story {n}", items=(Item(text=STORY),)) for n in range(4))
    wishes = Wishes(devices=("two-columns",))
    content = Content(category="newsletter", title="Notes", blocks=tuple(blocks), wishes=wishes)
    pages = made(content, pages=2).document.pages
    assert all(LexborHTMLParser(page.html).css_first(".columns.several") for page in pages)


def test_spare_room_is_not_shared_out_at_the_cost_of_the_name():
    for count in range(6, 14):
        jobs = (Item(title="Porter", value="2020"),) * count
        blocks = tuple(Block("entries", heading=f"Part {n}", items=jobs[n::4]) for n in range(4))
        draft = made(Content(category="resume", title="Ann Lee", blocks=blocks))
        (layout,) = assert_sound_and_whole(draft.document)
        name, *others = sorted((text.size for text in layout.texts), reverse=True)
        assert name > 1.9 * others[0]


def test_rows_are_spaced_alike_in_long_and_short_sections():
    blocks = tuple(dishes(f"Course {n}", count) for n, count in enumerate((6, 3) * 4))
    wishes = Wishes(devices=("two-columns",))
    content = Content(category="restaurant menu", title="Dinner", blocks=blocks, wishes=wishes)
    document = made(content, design="menu-tiles", pages=2).document
    layout = assert_sound_and_whole(document)[-1]
    assert LexborHTMLParser(document.pages[-1].html).css_first(".aired .several")
    firsts, seconds = ([t.box.y for t in layout.texts if t.text == f"Dish {n}"] for n in (0, 1))
    pitches = [second - first for first, second in zip(firsts, seconds, strict=True)]
    assert len(pitches) > 2
    assert max(pitches) - min(pitches) < 2


@pytest.mark.parametrize("name", ["letter-engraved", "letter-sweep"])
def test_a_letter_needs_no_paragraph(name):
    blocks = (Block("list", items=(Item(text="Bring your card"),)),)
    content = Content(category="business letter", title="Your visit", blocks=blocks)
    assert_sound_and_whole(made(content, design=name).document)
