import random
from collections import Counter

import pytest
from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.reading.elements import read_elements, read_tagged_elements
from anypage.reading.tagger.labels import PRINTED
from anypage.resources.catalog.categories import categories
from tests.support.labelled import block, corpus, labelled, rows


def read(*lines, category="cafe menu", ordered=True):
    text, tagging = labelled("\n".join(lines), category)
    return read_tagged_elements(text.split("\n"), tagging, ordered=ordered)


def test_dishes_keep_their_prices_and_headings():
    reading = read(
        "[title Harbour Cafe]", "[item Shakshuka] [+price $14]", "[item Toast]", "[+price $6]",
        "[heading Cakes]", "[item Lemon cake] [+price $5]",
    )  # fmt: skip
    assert [(b.heading, rows(b.items, "title", "value")) for b in reading.content.blocks] == [
        ("", [("Shakshuka", "$14"), ("Toast", "$6")]),
        ("Cakes", [("Lemon cake", "$5")]),
    ]


def test_a_text_is_not_parted_where_a_character_would_be_lost():
    reading = read("[title Cafe]", "[item Latte] - [+price $4]")
    assert strings_of(reading.content) == ["Cafe", "Latte - $4"]


def test_texts_in_no_order_are_not_paired():
    lines = "[item Tea]", "[+price $9]", "[title Cafe]", "[item Steak]", "[+price $2]"
    reading = read(*lines, ordered=False)
    assert reading.content.title == "Cafe"
    assert rows(block(reading, "priced").items, "title", "value") == [("Tea", ""), ("Steak", "")]


def test_an_unmarked_text_is_kept_and_no_word_is_supplied():
    reading = read(
        "[item Logo] [+price $90]", "thanks", "[item Cards] [+price $9]", category="invoice"
    )
    assert sorted(strings_of(reading.content)) == ["$9", "$90", "Cards", "Logo", "thanks"]


def test_no_texts_give_no_words():
    assert strings_of(read_elements(["", " "]).content) == []


@pytest.mark.parametrize("ordered", [True, False])
def test_every_text_is_kept_once_whatever_the_tagger_says(ordered, count=200):
    rng = random.Random(2)
    examples = [each for each in corpus() if "\n" in each[0] and "\n\n" not in each[0]]
    for text, tagging in rng.choices(examples, k=count):
        spans = tuple(
            replace(span, role=rng.choice(PRINTED), joined=rng.random() < 0.5)
            if rng.random() < 0.3
            else span
            for span in tagging.spans
        )
        category = rng.choice([tagging.category, rng.choice(list(categories()))])
        texts = text.split("\n")
        wrong = replace(tagging, spans=spans, category=category)
        assert_kept(texts, read_tagged_elements(texts, wrong, ordered=ordered))


def assert_kept(texts, reading):
    """Every word is there once, and each text is whole or parted at one space."""
    strings = strings_of(reading.content)
    assert Counter(" ".join(strings).split()) == Counter(" ".join(texts).split()), texts
    for each in texts:
        cuts = [[each[:n].rstrip(), each[n:].lstrip()] for n, c in enumerate(each) if c.isspace()]
        ways = ([each], *cuts)
        assert any(all(any(p in s for s in strings) for p in way) for way in ways), (each, strings)


def test_scraps_in_any_order_and_role_are_all_kept(count=600):
    rng = random.Random(3)
    scraps = (
        "The|and|/|•|-|Mon|Tue|Wed|May|18|2027|1|2|3|9:00|10:30|Qty|Price|Total|$4|30%|Ann Lee|Tea"
    )
    for _ in range(count):
        texts = rng.choices(scraps.split("|"), k=rng.randint(1, 24))
        lines = [f"[{rng.choice(['', '+'])}{rng.choice(PRINTED)} {text}]" for text in texts]
        category = rng.choice(["diploma", "recipe card", *rng.sample(list(categories()), 2)])
        assert_kept(texts, read(*lines, category=category))


def page(marked, category="event flyer"):
    return read(*marked.split(" | "), category=category)


@pytest.mark.parametrize(
    ("marked", "title"),
    [
        ("[title The] | [item Glass] | [item Orchard] | [text A novel]", "The\nGlass\nOrchard"),
        ("[title Mia] | [brand &] | [brand Leo] | [item Dinner]", "Mia\n&\nLeo"),
        ("[sub Mia Roth] | [text und] | [title Leo Falk]", "Mia Roth\nund\nLeo Falk"),
        ("[text Summer] | [text of] | [title Jazz]", "Summer\nof\nJazz"),
        ("[text is given] | [text to] | [title Ann Lee]", "Ann Lee"),
        ("[title Menu] | [item Tea] | [+price $2]", "Menu"),
    ],
)
def test_a_title_set_in_several_texts_is_one(marked, title):
    assert page(marked).content.title == title


def test_a_split_date_is_one_fact_and_a_separator_no_item():
    reading = page("[title Fair] | [date Sunday] | [date 4] | [date June] | / | [time 2 pm]")
    assert strings_of(reading.content) == ["Fair", "Sunday 4 June / 2 pm"]


def test_a_quantity_stays_with_its_ingredient():
    marked = "[title Buns] | [value 2] [+item eggs] | [value 200 g] | [+item flour]"
    assert strings_of(page(marked, "recipe card").content) == ["Buns", "2 eggs", "200 g flour"]


def test_times_and_rooms_stay_with_their_talks():
    reading = page(
        "[title Forum] | [time 9:00] | [item Doors] | [time 10:00] | [place Hall A] | [sub Bees] | "
        "[place Hall B] | [item Moths] | [time 11:00] | [text Break] | [time 12:00] | [item Close]",
        "conference agenda",
    )
    assert rows(block(reading, "schedule").items, "label", "title", "note") == [
        ("9:00", "Doors", ""), ("10:00", "Bees", "Hall A"), ("", "Moths", "Hall B"),
        ("11:00", "Break", ""), ("12:00", "Close", ""),
    ]  # fmt: skip


def test_the_body_keeps_its_order():
    marked = "[title Fair] | [date 4 June] | [text Bring a bag.] | [place Town Hall]"
    assert strings_of(page(marked).content) == ["Fair", "4 June", "Bring a bag.", "Town Hall"]


def test_a_header_over_rows_of_one_shape_is_a_table():
    reading = page(
        "[title Bill] | [label Work] | [label Hours] | [heading Amount] | [item Tiling] | "
        "[desc Kitchen] | 3 | $90 | [heading Grout] | - | $20 | [label Total] | [+price $110]",
        "invoice",
    )
    table = block(reading, "table")
    assert table.header == ("Work", "Hours", "Amount")
    assert [row.cells for row in table.items] == [
        ("Tiling\nKitchen", "3", "$90"), ("Grout", "-", "$20"),
    ]  # fmt: skip
    assert rows(table.totals, "label", "value") == [("Total", "$110")]


def test_weekdays_over_timed_rows_are_a_week():
    marked = "[title Pool] | Mon | Tue | Wed | 9:00 | Lanes | - | Aqua | 18:00 | Club | Polo | Dive"
    week = block(page(marked), "week")
    assert week.header == ("", "Mon", "Tue", "Wed")
    assert [row.cells for row in week.items] == [
        ("9:00", "Lanes", "-", "Aqua"), ("18:00", "Club", "Polo", "Dive"),
    ]  # fmt: skip


def test_names_with_positions_sign_a_certificate():
    marked = "[title Ann] | [text For courage.] | [item J. Roe] | [item Jo Roe] | [desc Coach]"
    signers = block(page(marked, "diploma"), "signatures")
    assert rows(signers.items, "value", "title", "text") == [("J. Roe", "Jo Roe", "Coach")]


def test_labels_before_a_list_of_amounts_are_not_taken_for_its_header():
    texts = ["Estimate", "Made for", "Mill House", "Date", "9 May 2027", "Hedge cutting", "40 m"]
    texts += ["£320", "New gate", "1", "£210", "Total", "£530"]
    blocks = read_elements(texts).content.blocks
    assert all("Date" not in block.header for block in blocks)
