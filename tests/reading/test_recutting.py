"""Words that leave no doubt are read alike however the tagger cut them."""

import pytest

from anypage.core.addresses import strings_of
from tests.support.labelled import block, read, rows


@pytest.mark.parametrize(
    "line",
    [
        "[item Screen 2 hire] [+desc 3.5 hrs] @ [+price £120]",
        "[item Screen 2 hire 3.5 hrs] at [+price £120]",
        "[item Screen 2 hire] [+price 3.5 hrs @ £120]",
        "[item Screen 2 hire] 3.5 hrs @ [+price £120]",
        "[item Screen 2 hire 3.5 x] [+price £120]",
        "[item Screen] [+value 2] [+desc hire] [+value 3.5 hrs] @ [+price £120]",
    ],
)
def test_a_quantity_before_the_sign_multiplies_the_price(line):
    [item] = block(read(f"[kind Invoice]. {line}", "invoice"), "table").items
    assert item.cells[-1] == "£420"


def test_a_number_that_may_be_part_of_the_name_is_reported():
    reading = read("[kind Invoice]. [item Hire of Screen 2] @ [+price £120]", "invoice")
    assert any('"Hire of Screen 2" is counted as 1' in note for note in reading.notes)


@pytest.mark.parametrize("prices", ["[+price £18] (was [+price £24)]", "[+price £18 (was £24)]"])
def test_a_price_after_was_is_the_old_one(prices):
    reading = read(f"[title T]. [item pass] {prices}, [item child] [+price £3]")
    assert rows(block(reading, "priced").items, "value", "was") == [("£18", "£24"), ("£3", "")]


@pytest.mark.parametrize(
    "marked", ["[item Tea] (or [+desc milk)]", "[item Tea (or] milk)", "[item Tea] [+desc (or] so)"]
)
def test_no_bracket_is_printed_without_its_pair(marked):
    texts = strings_of(read(f"[title T]. {marked}").content)
    assert all(text.count("(") == text.count(")") for text in texts)


def test_each_time_on_a_pasted_line_keeps_its_own_words():
    reading = read(
        "[title T]\n[date Tue] [+time 11am] [+item Up] [+desc relaxed], [+time 7pm] [+item Alien] "
        "[+price (15)]\n[date Wed] [+time 7pm] [+item 1917] [+time (15)]\n"
        "[date Fri] [+time 8pm] [+item Jaws (12A]) SOLD OUT",
        "event schedule",
    )
    assert [rows(b.items, "label", "title", "text") for b in reading.content.blocks] == [
        [("11am", "Up", "relaxed"), ("7pm", "Alien (15)", "")],
        [("7pm", "1917 (15)", "")],
        [("8pm", "Jaws (12A)", "SOLD OUT")],
    ]


def test_names_may_come_first_and_an_unclear_line_stays_whole():
    reading = read(
        "[title T]\n[date Tue] [+item Up] [+time 2pm], [+desc 12 Angry Men] [+time 7pm]\n"
        "[date Wed] [+time 7pm] [+item Quiz], [label doors] [+time 6pm]",
        "event schedule",
    )
    assert [rows(b.items, "label", "title") for b in reading.content.blocks] == [
        [("2pm", "Up"), ("7pm", "12 Angry Men")],
        [("", "7pm Quiz, doors 6pm")],
    ]


def test_short_words_of_substance_are_listed():
    assert read("[title T], [date Friday] sold out").left_out == ("sold out",)


@pytest.mark.parametrize(
    ("marked", "texts"),
    [
        ("[time 7pm] no sorry [+time 7.30]", ["7.30"]),
        ("[time 7pm no sorry 7.30]", ["7.30"]),
        ("[date ends sunday], actually [text no monday midnight]", ["ends monday midnight"]),
        ("[date Sunday], actually [text no dogs]", ["Sunday", "no dogs"]),
    ],
)
def test_only_the_correction_is_printed(marked, texts):
    assert strings_of(read(f"[title T]. {marked}", "event poster").content) == ["T", *texts]
