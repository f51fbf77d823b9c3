import pytest
from selectolax.lexbor import LexborHTMLParser

import anypage
from anypage.core.content import Block, Content, Item
from anypage.design.inline import case_class, headline, inline
from anypage.design.tables import columns_of, is_absence


def texts(markup, selector):
    return [node.text() for node in LexborHTMLParser(str(markup)).css(selector)]


@pytest.mark.parametrize(
    ("title", "last"),
    [
        ("Autumn Health Fair", []),
        ("Lend a hand at the Autumn Health Fair", []),
        ("Dr. Jane Smith", []),
        ("Pool Times - Summer 2027", ["Summer 2027"]),
        ("Night Tides: A Feast of the Sea", ["A Feast of the Sea"]),
    ],
)
def test_a_title_changes_tone_only_at_a_seam(title, last):
    markup = headline(title, two_tone=True)
    assert texts(markup, ".turn") == last
    assert texts(markup, "body") == [title]


def test_a_small_word_in_a_title_stays_with_the_next():
    assert texts(headline("Friends of the Park"), ".is-whole") == ["of the Park"]
    assert texts(headline("Drop In Clinic"), ".is-whole") == []


@pytest.mark.parametrize(
    "whole",
    [
        "6:30-2",
        "10 h 30",
        "2 a 4 p. m.",
        "04 78 55 01 42",
        "+44 20 7946 0112",
        "4,50 €",
        "Low-Step",
    ],
)
def test_what_would_be_misread_in_two_parts_stays_on_one_line(whole):
    assert whole in texts(inline(f"see {whole} here"), ".is-whole")


def test_markup_in_a_title_is_text():
    title = "Fish & <b>: the <i> of it"
    assert texts(headline(title), "body") == [title]


@pytest.mark.parametrize(("text", "css"), [("free entry", "capital"), ("hst", ""), ("c/o Ann", "")])
def test_an_abbreviation_gets_no_capital(text, css):
    assert case_class(text, "first") == css


def table(name, header, *rows):
    items = tuple(Item(id=f"{name}{n}", cells=row) for n, row in enumerate(rows))
    return Block(id=name, role="table", header=header, items=items)


def test_the_days_of_a_rota_are_set_alike():
    rota = table("a", (), ("Ann", "9-5", "off", "6:30-2", "8-5"), ("Bo", "off", "9-5", "", "6-4"))
    columns = columns_of(rota, Content(blocks=(rota,)))
    assert (columns.days, columns.numeric) == ({1, 2, 3, 4}, set())
    assert len(set(columns.shares[1:])) == 1


def test_tables_under_one_header_share_their_columns():
    header = ("Dish", "Price", "Allergens")
    starters = table("a", header, ("Soup", "6.50", "1, 7"), ("Olives", "4.00", "2, 9"))
    mains = table("b", header, ("Steak and ale pie", "17.50", "1"))
    first, second = (columns_of(b, Content(blocks=(starters, mains))) for b in (starters, mains))
    assert first == second
    assert first.shares
    assert first.numeric == {1}


def test_a_spaced_range_parts_only_between_its_ends():
    markup = inline("Open 6:30 am to 9 pm daily")
    assert texts(markup, ".is-aside") == ["6:30 am to 9 pm"]
    assert texts(markup, ".is-whole") == ["6:30 am", "9 pm"]


def test_a_title_breaks_at_its_colon():
    layout = anypage.make("# Low Tide: A Feast of the Northern Seas", design="house-notice").layout
    first, second = (next(t for t in layout.texts if w in t.text) for w in ("Low Tide", "A Feast"))
    assert second.lines[0].y > first.lines[-1].y + first.lines[-1].h / 2


def test_only_words_for_absence_are_days_off():
    assert all(map(is_absence, ["OFF", "A/L", "-", "day off", "Urlaub"]))
    assert not any(map(is_absence, ["Night", "Late", "On call", "Office", "X"]))


def test_a_name_stays_on_one_line_where_it_can():
    assert texts(inline("Walk to Mill Lane at once"), ".is-aside") == ["Mill Lane"]
    assert texts(inline("Walk To Mill Lane At Once"), ".is-aside") == []


def test_a_chinese_stop_stays_with_the_character_before_it():
    assert "发，" in texts(inline("旅游大巴将于明天上午出发，请提前十分钟在大堂集合"), ".is-whole")
