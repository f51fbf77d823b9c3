"""Text that is already set out in lines keeps them, and later corrections are made in it."""

import random
import re

import pytest

from anypage.core.addresses import strings_of
from anypage.reading.briefs import read_tagged
from anypage.reading.markdown import write_markdown
from anypage.reading.tagger.labels import PRINTED, Span, Tagging
from tests.support.labelled import block, read, rows

ASK = "[kind Poster] please, [look A4], for the hall.\n\n"


def page(reading):
    return strings_of(reading.content)


def test_the_request_and_the_name_under_it_are_left_out_whole():
    reading = read(
        f"{ASK}[title Quiz]\n[date Friday 3 May] at [+time 7pm]\n"
        "[price £2 each]. [text Bring a pen.]\n\nThanks, [brand Jo]",
        "event poster",
    )
    assert page(reading) == ["Quiz", "Friday 3 May at 7pm", "£2 each. Bring a pen."]
    assert reading.left_out == ("Poster please, A4, for the hall.", "Thanks, Jo")


@pytest.mark.parametrize("seed", range(40))
def test_lines_keep_their_words_and_order_whatever_the_tagger_says(seed):
    rng = random.Random(seed)
    words = iter(f"{a}{b}word" for a in "BCDFGHJK" for b in "aeiou")
    lines = [", ".join(f"{next(words)} {next(words)}" for _ in range(2)) for _ in range(6)]
    text = "\n".join(["Heading", *lines])
    roles = [role for role in PRINTED if role not in ("title", "sub")]
    spans = [Span("title", 0, len("Heading"))] + [
        Span(rng.choice(roles), *found.span(), joined=False)
        for found in re.finditer(r"\w+word \w+word", text)
    ]
    category = rng.choice(["event poster", "notice sign", "cafe menu", "resume", "report"])
    reading = read_tagged(text, Tagging(tuple(spans), category))
    assert re.findall(r"\w+word", write_markdown(reading.content)) == re.findall(r"\w+word", text)


@pytest.mark.parametrize("back", ["BACK", "Back:", "--- back ---", "Side two", "Rückseite"])
def test_a_side_is_named_and_not_printed(back):
    reading = read(
        f"{ASK}[heading FRONT]\n[title Fair]\n[date 3 May]\n\n{back}\n[heading Stalls]\n"
        "- [item Cakes]\n- [item Plants]",
        "event flyer",
    )
    assert page(reading) == ["Fair", "3 May", "Stalls", "Cakes", "Plants"]
    assert [each.place for each in reading.content.blocks] == ["body", "back"]
    assert reading.content.wishes.pages == 2


def test_a_request_can_give_the_back_its_words():
    reading = read(
        '[kind Business cards], with "[sub Since 1978]" on the back.\n[title Al Ng]\n'
        "[sub Baker]\n[contact 555-0100] | [contact al@example.com]",
        "business card",
    )
    front, back = reading.content.blocks
    assert rows(front.items, "kind") == ["phone", "email"]
    assert (back.place, rows(back.items, "text")) == ("back", ["Since 1978"])


def test_a_second_language_stays_together():
    reading = read(
        f"{ASK}[title 泳池关闭]\n[date 10月16日]\n[text 请使用体育馆]\n\n"
        "[brand Pool closed]\n[date October 16]\n[place Please use the gym]",
        "notice sign",
    )
    first, second = reading.content.blocks
    assert (reading.content.title, reading.content.lang) == ("泳池关闭", "zh")
    assert (second.place, second.heading) == ("translation", "Pool closed")
    assert len(first.items) == len(second.items) == 2


def test_each_paragraph_of_a_talk_is_a_slide():
    reading = read(
        "make [kind slides] of this\n\n[title Away days]\n[value Helen], [desc Events]\n\n"
        "[note Packages]\n[item Half day] [+price £28] - [+desc coffee]\n"
        "[item Full day] [+price £42] - [+desc lunch]\n\n"
        "[offer Included]\n[item wifi], [item projector], [item parking]",
    )
    assert reading.content.subtitle == "Helen, Events"
    assert [(b.heading, b.role, b.new_page) for b in reading.content.blocks] == [
        ("Packages", "priced", True), ("Included", "list", True),
    ]  # fmt: skip


def test_brackets_for_the_reader_stay_and_those_for_us_go():
    reading = read(
        f"{ASK}[title Car park]\n[text Use the field] (arrow pointing left)\n"
        "[text All day] (members save £5)\n[text No dogs] (make this one red please)",
        "notice sign",
    )
    assert page(reading)[1:] == ["Use the field", "All day (members save £5)", "No dogs"]
    assert reading.content.wishes.devices == ("arrow-left",)


PRICES = "[title Cafe]\n[item Soup] [+price £4.50]\n[item Cheese toast] [+price £5]\n\n"


@pytest.mark.parametrize(
    ("afterthought", "prices"),
    [
        ("sorry soup is 4.95 now", ["£4.95", "£5"]),
        ("PS it's [price £6] not £5", ["£4.50", "£6"]),
        ("Boss says the toast is [price £5.50]. Sorry!", ["£4.50", "£5.50"]),
        ("oh and take the soup off, we've run out", ["£5"]),
        ("PS [item Tea] [+price £1]", ["£4.50", "£5", "£1"]),
    ],
)
def test_a_later_correction_is_made(afterthought, prices):
    reading = read(PRICES + afterthought, "cafe menu")
    assert rows(block(reading, "priced").items, "value") == prices
    assert not reading.faults


def test_a_correction_that_could_mean_either_is_a_fault():
    reading = read(PRICES + "oops that should be [price £7.25] or it won't pay", "cafe menu")
    assert [fault.code for fault in reading.faults] == ["unclear-correction"]


def test_a_title_in_capitals_goes_as_far_as_they_do():
    reading = read("[kind sign] [look A4] [place NORTH GATE] [title SHUT] [date on 4 March]")
    assert page(reading) == ["NORTH GATE SHUT", "on 4 March"]


def test_the_signature_of_an_email_is_talk_and_a_letters_is_not():
    lines = "[title AGM]\n[date 9 May]\n[text All welcome]\n\n[text Kind regards]\n[text Yvonne]"
    assert page(read(ASK + lines, "event poster")) == ["AGM", "9 May", "All welcome"]
    letter = (
        "On [kind letterhead]\n\n[text Dear Al],\n[text It is due.]\n\n[text Regards],\n[text Jo]"
    )
    assert page(read(letter, "business letter"))[-2:] == ["Regards,", "Jo"]


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        (
            "[label shop] [+value 46%], [label tours] [+value 31%], [label café] [+value 23%]",
            "donut",
        ),
        ("[date 2024] [+value $6]; [label 2025] [+value $7]; [label 2026] [+value $9]", "bar"),
    ],
)
def test_a_series_on_a_slide_is_a_chart(line, shape):
    marked = f"[kind slides]\n\n[title T]\n\n[heading Sales]: {line}\n\n[heading End]\n[text Bye]"
    assert block(read(marked), "chart").shape == shape


def test_a_certificate_keeps_its_sentence_and_its_signer():
    content = read(
        "[kind certificate] please\n\n[sub Student of the Year]\n[text Awarded to]\n[title Al Ng]\n"
        "[text for hard work]\n[text Dr Iain Ross, Principal]",
        "award certificate",
    ).content
    assert (content.kicker, content.lead_in) == ("Student of the Year", "Awarded to")
    assert rows(content.blocks[0].items, "title", "text") == [("Dr Iain Ross", "Principal")]


@pytest.mark.parametrize(
    ("first", "is_printed"),
    [
        ("Instagram story", False),
        ("Name badge", False),
        ("Price list", False),
        ("Agenda for Thursday", False),
        ("Important notice", True),
        ("Certificate for Bravery", True),
    ],
)
def test_a_first_line_that_only_names_the_job_is_not_printed(first, is_printed):
    reading = read(f"[kicker {first}]\n[title Our Prices]\n[text From today]\n[text Ask us]")
    assert (first in page(reading)) == is_printed


def test_three_languages_need_no_blank_lines():
    reading = read(
        "[kind sign] for the door\n[sub Closed]\n[text We are closed on 11 and 12 May]\n"
        "[heading Cerrado]\n[text Cerramos el 11 y el 12 de mayo]\n"
        "[title Зачинено]\n[text Ми не працюємо 11 та 12 травня]",
        "notice sign",
    )
    assert reading.content.title == "Closed"
    assert [b.heading for b in reading.content.blocks[1:]] == ["Cerrado", "Зачинено"]


def test_one_language_with_a_repeated_number_is_not_two():
    reading = read(f"{ASK}[title Sale]\n[text Take 10% off the lot]\n[text Code]\n[text SAVE10]")
    assert {each.place for each in reading.content.blocks} == {"body"}


@pytest.mark.parametrize("mark", ["Slide {} ", "Slide {}: ", "{} ", "{} - "])
def test_numbered_slides_need_no_colon(mark):
    lines = (
        "[heading Oak]: [text Slow]",
        "[heading Ash]: [text Quick]",
        "[heading Yew]: [text Old]",
    )
    marked = "\n".join(mark.format(n) + line for n, line in enumerate(lines, 1))
    content = read(f"[kind slides] please\n{marked}").content
    assert content.title == "Oak"
    assert [b.heading for b in content.blocks if b.new_page] == ["Ash", "Yew"]


def test_a_correction_in_brackets_takes_its_reason_with_it():
    reading = read("[title Tea]. [time 2.30] (make that [time 3pm], Mo is late), [place The Hall]")
    assert page(reading) == ["Tea", "3pm", "The Hall"]


def test_several_different_pieces_in_one_brief_are_a_fault():
    reading = read("3 [kind signs]. one saying [title Exit], one [text Toilets] and one [text Shh]")
    assert [fault.code for fault in reading.faults] == ["several-pieces"]


def test_a_lone_name_under_a_request_signs_it():
    reading = read(f"{ASK}[title Fair]\n[date 3 May]\n[text All welcome]\n[brand Marg]")
    assert (page(reading)[-1], reading.left_out[-1]) == ("All welcome", "Marg")


def test_a_time_that_the_request_talks_about_is_no_fact():
    reading = read(
        "[title Away day] [kind programme], [sub A5]. [time 10:15] has two talks at once, sorry\n"
        "[time 9:00] [+item Tea and welcome]\n[time 10:15] [+item Keeping bees]\n"
        "[time 10:15] [+item The life of ants]",
        "event schedule",
    )
    assert [each.role for each in reading.content.blocks] == ["schedule"]
    assert reading.content.wishes.size == "a5"


def test_a_corrected_weekday_leaves_its_date():
    reading = read("[title Tea]. [date Monday March 18] (oops thats a [date Thursday]), [time 5pm]")
    assert page(reading) == ["Tea", "Thursday March 18", "5pm"]


def test_a_line_named_as_the_headline_is_the_title():
    reading = read(f"{ASK}Headline: [heading LIFTOFF]\nSubhead: [title How we fly]\n[date 3 May]")
    assert (reading.content.title, reading.content.subtitle) == ("LIFTOFF", "How we fly")


def test_two_languages_on_each_line_are_parted():
    reading = read(
        f"{ASK}[title 须知] [sub Notice]\n[item 请洗手 Wash hands]\n[text 请关门 Shut it]"
    )
    assert page(reading) == ["须知", "请洗手", "请关门", "Notice", "Wash hands", "Shut it"]
