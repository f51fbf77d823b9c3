"""Grouping, tested on labelled text so that no model is needed."""

import random
import re

import pytest
from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.reading import tagger
from anypage.reading.briefs import read_brief, read_tagged
from anypage.reading.placeholders import with_slots
from anypage.reading.tagger.labels import PRINTED
from anypage.resources.catalog.categories import categories
from tests.support.labelled import block, corpus, labelled, read, rows


def printed(reading):
    return strings_of(reading.content)


def roles(reading):
    return [each.role for each in reading.content.blocks]


def test_a_poster_has_its_facts_together_and_its_contacts_last():
    reading = read(
        "[kind poster] for [title Glass Harbour]. [contact gh.example.com] [date fri 3 sept] "
        "[heading support] is [item Moth Club] and [item DJ Wren]. at [place The Tannery] in "
        "[+place Leeds], [label doors] [+time 7pm]",
        "concert poster",
    )
    assert roles(reading) == ["facts", "list", "contacts"]
    assert rows(block(reading, "facts").items, "label", "value", "kind") == [
        ("", "fri 3 sept", "date"), ("", "The Tannery in Leeds", "place"), ("doors", "7pm", "time"),
    ]  # fmt: skip


def test_facts_stay_under_their_own_headings():
    marked = "[heading Ceremony] [time 2pm] [place St Anne's] [heading Party] [time 7pm]"
    blocks = read(f"[title Ana & Luis] {marked}", "wedding invitation").content.blocks
    assert [(b.heading, len(b.items)) for b in blocks] == [("Ceremony", 2), ("Party", 1)]


@pytest.mark.parametrize(
    ("marked", "whole"),
    [
        ("[price £12.60/hr] + tips. Email us", "£12.60/hr + tips"),
        ("[price £12.60/hr] + [item tips]", "£12.60/hr + tips"),
        ("[price £12].60 per hour", "£12.60 per hour"),
        ("open [time 9] to [time 5]", "9 to 5"),
        ("shut until [date Friday]", "until Friday"),
        ("dogs are not [text allowed inside]", "not allowed inside"),
        ("[text it (went wrong])", "it (went wrong)"),
        ("[text Wear] [+text something bright]", "Wear something bright"),
        ("see [contact example].org/fair", "example.org/fair"),
        ("for [sub {{First] name}}", "{{First name}}"),
        ("it's 6, no [price 7]", "7"),
    ],
)
def test_a_span_takes_in_what_its_meaning_needs(marked, whole):
    assert printed(read(f"[title T]. {marked}")) == ["T", whole]


@pytest.mark.parametrize(
    "marked",
    [
        "[item tea] [price 2] [item bun] [price 3]",
        "[item tea] [+price 2] [+item bun] [+price 3]",
        "[price 2] [+item tea] [+price 3] [+item bun]",
    ],
)
def test_a_missing_or_spurious_join_is_mended(marked):
    priced = block(read(marked, "cafe menu"), "priced")
    assert rows(priced.items, "title", "value") == [("tea", "2"), ("bun", "3")]


def test_sizes_and_old_prices():
    gelato, cake = block(
        read(
            "[item Gelato] - [+label 1 scoop] [+price 3] / [+label 2 scoops] [+price 5]\n"
            "[item Cake] was [+price 6] now [+price 4]",
            "cafe menu",
        ),
        "priced",
    ).items
    assert rows(gelato.items, "title", "value") == [("1 scoop", "3"), ("2 scoops", "5")]
    assert (cake.was, cake.value) == ("6", "4")


@pytest.mark.parametrize("wish", ["Highlight Family", "highlight the middle one"])
@pytest.mark.parametrize("role", ["+point", "item", "+desc"])
def test_plans_have_their_benefits_and_one_is_featured(wish, role):
    tiers = " ".join(
        f"[item {name}] [+price £{n}/month]: [{role} news], [{role} {n} passes]."
        for n, name in enumerate(("Friend", "Family", "Patron"), 3)
    )
    plans = block(read(f"[title Join] {tiers} [feature {wish}]", "rate card"), "plans").items
    assert [plan.featured for plan in plans] == [False, True, False]
    assert rows(plans[2].items, "text") == ["news", "5 passes"]


def test_a_timetable_is_a_grid_in_the_order_of_the_day():
    week = block(
        read(
            "[title Yoga] [date Mon]: [+time 6.30pm] [+item Yin] ([+desc Raj]), [time 7am] "
            "[+item Flow]\n[date Wed]: [+text closed]\n[date Thu]: [+time 7am] [+item Power]",
            "weekly class timetable",
        ),
        "week",
    )
    assert week.header == ("", "Mon", "Wed", "Thu")
    assert [row.cells for row in week.items] == [
        ("7am", "Flow", "closed", "Power"), ("6.30pm", "Yin\nRaj", "", ""),
    ]  # fmt: skip


def test_a_calendar_needs_one_month():
    events = "[date 6.] [+item Tausch], [date {}] [+item Fest]"
    march = read(f"[title März 2027] {events.format('20.')}", "events calendar", "de")
    assert block(march, "calendar").month == "2027-03"
    spring = read(f"[title März und April] {events.format('20.')}", "events calendar", "de")
    assert roles(spring) == ["schedule"]


def test_a_calendar_neither_loses_the_month_nor_contradicts_a_weekday():
    events = "[title Events 2027] [date {} 2 July] [+item Club], [date 9 July] [+item Games]"
    grid = block(read(events.format("Fri"), "events calendar"), "calendar")
    assert rows(grid.items, "label") == ["Fri 2 July", "9 July"]
    assert roles(read(events.format("Tue"), "events calendar")) == ["schedule"]


def test_a_chart_takes_the_shape_that_was_asked_for():
    reading = read("[feature line chart] [date 2025] [+value 6,100]; [date 2026] [+value 7,900]")
    chart = block(reading, "chart")
    assert (chart.shape, rows(chart.items, "label")) == ("line", ["2025", "2026"])


@pytest.mark.parametrize(
    "marked",
    [
        "[label Director]: [+item Helen Park]. Reporting to Helen: [item Tom Reed], "
        "[item Sam Oduya]. Under Tom: [item Jo Li].",
        "[item Helen Park]. [heading Under Helen]: [item Tom Reed], [item Sam Oduya]. "
        "[item Jo Li] berichtet an Tom.",
        "\n[item Helen Park]\n  [item Tom Reed]\n    [item Jo Li]\n  [item Sam Oduya]",
    ],
)
def test_an_org_chart_follows_names_or_indentation(marked):
    [helen] = block(read(f"[title Farm]. {marked}", "org chart"), "tree").items
    assert rows(helen.items, "title") == ["Tom Reed", "Sam Oduya"]
    assert rows(helen.items[0].items, "title") == ["Jo Li"]


def test_the_top_person_of_an_org_chart_is_not_its_title():
    reading = read("[label CEO] [title Mia Ek]. Under Mia: [item Al], [item Bo]", "org chart")
    assert rows(block(reading, "tree").items, "title", "text") == [("Mia Ek", "CEO")]


def test_a_typed_header_makes_a_table_with_its_empty_cells():
    marked = (
        "[label Who]\t[label Mon]\t[label Tue]\n[item Al]\t\t[+time 9-5]\n[item Bo]\t[+value off]"
    )
    table = block(read(f"[title Rota]\n{marked}", "shift roster"), "week")
    assert [row.cells for row in table.items] == [("Al", "", "9-5"), ("Bo", "off", "")]


def test_a_jobs_dates_and_bullets_are_its_own():
    jobs = "\n".join(f"[item Job {n}]\n[date 202{n}]\n• [text Did {n}]" for n in (1, 2))
    entries = block(read(f"[title Al]\n[heading Work]\n{jobs}", "resume"), "entries").items
    assert [(e.value, e.items[0].text) for e in entries] == [("2021", "Did 1"), ("2022", "Did 2")]


def test_a_worksheet_keeps_its_numbers_and_blank_lines():
    reading = read("[title Sums]\nName: ____\n1. [item 3 x 4 =]\n2. [text How many]?", "worksheet")
    assert rows(block(reading, "fields").items, "label") == ["Name"]
    assert rows(block(reading, "questions").items, "label") == ["1", "2"]


def test_a_sign_up_sheet_has_the_rows_that_were_asked_for():
    table = block(
        read("[field Name] [field Phone] [feature twenty rows]", "sign-up sheet"), "table"
    )
    assert (table.header, len(table.items)) == (("Name", "Phone"), 20)


def test_a_letter_has_paragraphs_and_a_signature():
    marked = "[text Dear Al],\n[text We moved]. [text Do visit].\n[text Yours],\n[brand Bo Ek]"
    reading = read(marked, "business letter")
    assert printed(reading) == ["Dear Al,", "We moved. Do visit.", "Yours,", "Bo Ek"]
    assert roles(reading) == ["paragraph", "signatures"]


def test_a_certificate_reads_as_its_sentence():
    marked = "[text presented to] [title Mei] [text for passing] [sub First Aid]. [field Coach]"
    reading = read(marked, "certificate")
    assert printed(reading) == [
        "Certificate",
        "presented to",
        "Mei",
        "for passing First Aid",
        "Coach",
    ]
    assert roles(reading) == ["signatures"]


def test_each_slide_of_a_carousel_starts_a_page():
    reading = read(
        "[kind carousel], [feature 3 slides]: [title Mistakes]. Slide 2: [item No ask]. "
        "Slide 3: [offer Follow me]",
        "linkedin post",
    )
    assert (reading.content.category, reading.content.wishes.pages) == ("carousel", 3)
    pages = [(each.heading, each.new_page) for each in reading.content.blocks]
    assert pages == [("No ask", True), ("Follow me", True)]


def test_a_trifolds_contacts_go_on_its_back():
    marked = "[title Farm] [heading Us] [text Hi]. Back: [place 1 Lane] [contact 555-0100]"
    blocks = read(marked, "trifold brochure").content.blocks
    assert [(b.place, b.new_page) for b in blocks] == [
        ("body", True),
        ("back", True),
        ("back", False),
    ]


def test_the_hook_of_a_lost_pet_is_its_reward_or_else_the_phone():
    phone = "[title Lost cat] [contact 07700 900456]"
    assert block(read(phone, "lost pet poster"), "contacts").items[0].hook
    assert block(read(f"{phone} [offer £50 reward]", "lost pet poster"), "offer").items[0].hook


@pytest.mark.parametrize(
    ("marked", "category", "lang", "title"),
    [
        ("[item x] [+price 5]", "invoice", "fr", "Facture"),
        ("[kind matseðill] [item x] [+price 5]", "cafe menu", "is", "matseðill"),
        ("[kind poster] [text Mind the step] [text Thanks]", "safety sign", "en", "Mind the step"),
        ("[price £50] [kind voucher]", "gift voucher", "en", "£50"),
        ("[date shut 3 May] [+text all day]", "notice sign", "en", "shut 3 May all day"),
        ("[kind badge] with {{Name}} and {{Role}}", "name badge", "en", "{{Name}}"),
    ],
)
def test_a_page_without_a_headline_gets_one(marked, category, lang, title):
    assert read(marked, category, lang).content.title == title


@pytest.mark.parametrize(
    ("look", "size"),
    [
        ("A5", "a5"), ("横版A4", "a4-landscape"), ("quer", "a3-landscape"),
        ("1200x630", "1200x630"), ("5x7", "5x7in@300"), ("8,5 x 5,5 cm", "85x55mm@300"),
        ("6ft by 2ft", "72x24in"),
    ],
)  # fmt: skip
def test_sizes(look, size):
    wishes = read(f"[title T] [look {look}]", "seating plan").content.wishes
    assert Canvas.parse(wishes.size) == Canvas.parse(size)


def test_colours_styles_and_devices():
    wishes = read(
        "[title T] [look loud 70s, dark green and #F80, not pink] [look dorado] "
        "[feature tear-off tabs]"
    ).content.wishes
    assert wishes.colors == ("#ff8800", "#1f4d36", "#c9a227")
    assert (wishes.styles, wishes.devices) == (("retro", "bold"), ("tabs",))


def test_what_cannot_be_done_is_said():
    reading = read("[title T] [feature a QR code] [feature a map] [write add a poem]")
    assert printed(reading) == ["T", "[add a poem]"]
    notes = " ".join(reading.notes)
    assert all(part in notes for part in ("no link", '"a map"', "--model", "anypage read"))
    assert "qr" in roles(read("[title T] [feature a QR code] [contact example.com]"))


def test_a_brief_with_nothing_to_print_gets_placeholders():
    reading = read("a [kind gig poster] please", "concert poster")
    assert len(printed(reading)) > 3 and all(text[0] == "[" for text in printed(reading))
    for name in categories():
        assert with_slots(replace(reading.content, category=name, title="", blocks=())).title


def test_unmarked_values_are_kept_unless_the_tagger_is_sure():
    text, tagging = labelled("hi, make a [kind sign]: [title Fair]. Dogs cost £2. Thanks")
    sure = read_tagged(text, tagging)
    assert (printed(sure), sure.left_out) == (["Fair"], ("Dogs cost £2",))
    unsure = read_tagged(text, replace(tagging, doubtful=((text.index("Dogs"), len(text)),)))
    assert (printed(unsure), unsure.left_out) == (["Fair", "Dogs cost £2"], ())


def test_without_the_encoder_the_text_is_set_as_typed(monkeypatch):
    def missing(text):
        raise tagger.EncoderMissing("Connect to the internet once.")

    monkeypatch.setattr(tagger, "tag", missing)
    reading = read_brief("\ufeffBake sale\r\n\r\nFriday, 3pm\r\n")
    assert printed(reading) == ["Bake sale", "Friday, 3pm"]
    assert [(f.severity, "internet" in f.message) for f in reading.faults] == [("error", True)]


def test_an_empty_brief_is_refused():
    with pytest.raises(InputError, match="empty"):
        read_brief(" \n")


def mistaken(tagging, rng):
    """The tagging with some roles, joins and its category wrong."""
    spans = tuple(
        replace(span, role=rng.choice(PRINTED), joined=rng.random() < 0.5)
        if rng.random() < 0.25
        else span
        for span in tagging.spans
    )
    category = rng.choice([tagging.category, rng.choice(list(categories()))])
    return replace(tagging, spans=spans, category=category)


@pytest.mark.parametrize("has_mistakes", [False, True])
def test_no_marked_word_is_lost(has_mistakes, count=200):
    rng = random.Random(1)
    for text, tagging in rng.choices(corpus(), k=count):
        tagging = mistaken(tagging, rng) if has_mistakes else tagging
        reading = read_tagged(text, tagging)
        page = " ".join(printed(reading))
        # "Under Tom" becomes a line of the chart, and "Fri 6th" a place in the month.
        if {"tree", "calendar"} & set(roles(reading)):
            continue
        if re.search("is printed as|is taken off", str(reading.notes)):  # by a correction
            continue
        for span in tagging.spans:
            words = re.findall(r"[^\W_]+", text[span.start : span.end])
            assert span.role not in PRINTED or all(word in page for word in words), (text, span)
