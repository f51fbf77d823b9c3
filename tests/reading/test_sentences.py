"""Briefs that run on: sentences stay whole, and values stay with what they are for."""

import pytest

from anypage.core.addresses import strings_of
from anypage.core.content import plain
from anypage.reading.briefs import read_brief
from anypage.reading.questions import lines_asked
from tests.support.labelled import block, read, rows


def blocks(reading, role):
    return [each for each in reading.content.blocks if each.role == role]


def page(reading):
    return "\n".join(strings_of(reading.content))


def test_hours_stay_under_the_thing_that_they_are_for():
    reading = read(
        "[title Hours]. [item Pool] [+date weekdays] [+time 6 to 9], [date Sunday] [+time 8 to 4]."
        " [item Sauna] [+date Friday] [+time 10-8], [note closed Sunday].",
        "opening hours sign",
    )
    assert {b.heading: rows(b.items, "label", "title") for b in blocks(reading, "schedule")} == {
        "Pool": [("weekdays", "6 to 9"), ("Sunday", "8 to 4")],
        "Sauna": [("Friday", "10-8"), ("Sunday", "closed")],
    }


def test_a_statement_keeps_its_values():
    reading = read(
        "[title Guests]. [text Free for members], otherwise [price £5]."
        " [text Check-out] is at [time 11].",
        "notice sign",
    )
    assert rows(block(reading, "paragraph").items, "text") == [
        "Free for members, otherwise £5",
        "Check-out is at 11",
    ]


def test_a_form_gets_the_boxes_and_the_room_that_it_describes():
    reading = read(
        "[title Intake]. [field Name]."
        " [heading Species] [feature tick one]: [item dog], [field cat]."
        " Tick boxes [feature yes/no]: [item Insured] / [item Chipped]. [item Neutered] yes/no."
        ' [feature Big space for notes]. "[note Call me above $____]".',
        "registration form",
    )
    assert {b.heading: rows(b.items, "text") for b in blocks(reading, "checklist")} == {
        "Species": ["dog", "cat"],
        "Insured": ["yes", "no"],
        "Chipped": ["yes", "no"],
        "Neutered": ["yes", "no"],
    }
    labels = [item.label for each in blocks(reading, "fields") for item in each.items]
    assert labels == ["Name", "notes", "", "", "", "Call me above $"]
    assert not reading.notes


@pytest.mark.parametrize("turn", ["On the back put", "[heading On the back]:", "[label back]:"])
def test_the_back_has_all_that_follows_its_name(turn):
    reading = read(f"[title Ann Lee], [contact 555-0100]. {turn} [text Wills]. [note Est. 1990]")
    places = {plain(i.text or i.value): b.place for b in reading.content.blocks for i in b.items}
    assert places == {"555-0100": "footer", "Wills": "back", "Est. 1990": "back"}
    assert "back" not in page(reading)


def test_a_code_on_the_back_takes_only_its_link():
    reading = read(
        "[title Ann Lee], [contact a.example.com]. [feature QR on the back], [contact 555-0100]"
    )
    assert block(reading, "qr").place == "back"
    assert [b.place for b in blocks(reading, "contacts")] == ["footer", "back"]


@pytest.mark.parametrize(
    ("said", "is_printed"),
    [
        ("[text Eyelets in the corners]", False),
        ("[text I need it by Friday]", False),
        ("[text Need it by Friday]?", True),
        ("[text Ring if you need it by noon]", True),
        ("[text Sit on the back seats]", True),
        ("Thanks, [brand Priya]", False),
        ("Can you do it in red? [brand Priya]", False),
        ("[brand Crust]", True),
    ],
)
def test_talk_is_left_out_and_words_like_it_are_not(said, is_printed):
    reading = read(f"[kind sign]. [title Open Day]. [text All welcome]. {said}")
    words = said.split("[")[1].split("]")[0].partition(" ")[2]
    assert (words in page(reading)) == is_printed
    assert any(words in clause for clause in reading.left_out) != is_printed
    assert all(each.place != "back" for each in reading.content.blocks)


def test_like_charges_are_read_alike_and_printed_as_typed():
    reading = read(
        "[kind quote] [label for] [+value Ann Lee], garden party hire. They never pay on time\n"
        "[value 18] x [+item Chairs] @ [+value 89] = [+price 1602]\n"
        "[item Cable] [+price 6m @ 2.5]\n"
        "[item Tent] [+desc hire, 2 days] at [+price $100]\n"
        "[label subtotal] [note 1817], [label hst 10%] [+price 181.70],"
        " [label total] [+price $1,998.70]",
        "price quote",
    )
    table = block(reading, "table")
    assert [row.cells for row in table.items] == [
        ("Chairs", "18", "89", "1602"),
        ("Cable", "6m", "2.5", "$15.00"),
        ("Tent hire", "2 days", "$100", "$200.00"),
    ]
    assert rows(table.totals, "label", "value") == [
        ("subtotal", "1817"),
        ("hst 10%", "181.70"),
        ("total", "$1,998.70"),
    ]
    assert "garden party hire" in page(reading)
    assert "never pay" not in page(reading)
    assert not reading.faults


def test_a_count_or_a_term_is_no_amount():
    reading = read(
        "[item Tube] [+value x2] [+price $18]\n[item Oil] [+price $5]\n[note Net 15]", "invoice"
    )
    table = block(reading, "table")
    assert [row.cells for row in table.items] == [("Tube", "2", "$18"), ("Oil", "", "$5")]
    assert rows(table.totals, "value") == ["$23"]


@pytest.mark.parametrize(
    ("lines", "totals"),
    [
        ("[item Tap] [+price £85] [+price parts + £45] [+item labour]", ["£130"]),
        ("[item Visit] at [+item 10] [+price $120]. [item Report] [+price $60]", ["$180"]),
        ("[item Hedge] [+price $120]\n[note less $50 credit from May]", ["$120", "$50", "$70"]),
        ("[item Hall] [+price £200], [item service charge] [+price 10%]", ["£20", "£220"]),
        ("[item Option A soft] [+price £840]\n[item Option B hard] [+price £1,500]", []),
    ],
)
def test_the_total_counts_every_charge_once(lines, totals):
    assert rows(block(read(lines, "invoice"), "table").totals, "value") == totals


@pytest.mark.parametrize(
    ("sentence", "labels"),
    [
        ("Need lines for To, From and Voucher no.", ["To", "From", "Voucher no."]),
        ("Put To and From lines on it", ["To", "From"]),
        ("Leave space for wheelchairs", []),
    ],
)
def test_a_request_for_lines_gives_their_labels(sentence, labels):
    assert lines_asked(sentence) == labels


def test_a_paper_size_is_obeyed_and_not_printed():
    content = read_brief("Wee voucher, A6. £15 off any spring course, code START15.").content
    assert content.wishes.size.startswith("a6")
    assert not content.brand
