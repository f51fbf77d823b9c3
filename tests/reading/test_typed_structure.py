import pytest

from anypage.core.addresses import strings_of
from anypage.core.content import Content, plain
from anypage.reading.structure.documents import content_of
from anypage.reading.structure.lines import record_of
from anypage.reading.structure.pieces import Piece


def typed(text, category="", title="Title"):
    pieces = [Piece("paragraph", part) for part in text.split("\n\n")]
    return content_of(pieces, Content(title=title, category=category))


def outline(content):
    return [
        (block.role, block.heading, [item.label or item.title or item.text for item in block.items])
        for block in content.blocks
    ]


def test_a_form_has_fields_and_choices_in_their_order():
    content = typed(
        "Dog's name\nBreed\nWhich class? (tick one)\nPuppy, 9am\nAdult, 11am\nVet\n"
        "Size: S / M / L\n[ ] Send me news\nFees are not refunded.\nNeeds (3 lines)\n"
        "Insured? Yes ☐ No ☐\nSigned     Date",
        "registration form",
    )
    assert outline(content) == [
        ("fields", "", ["Dog's name", "Breed"]),
        ("checklist", "Which class? (tick one)", ["Puppy, 9am", "Adult, 11am"]),
        ("fields", "", ["Vet"]),
        ("checklist", "Size", ["S", "M", "L"]),
        ("checklist", "", ["Send me news"]),
        ("paragraph", "", ["Fees are not refunded."]),
        ("fields", "", ["Needs", "", ""]),
        ("checklist", "Insured?", ["Yes", "No"]),
        ("fields", "", ["Signed", "Date"]),
    ]


def test_a_bare_line_is_no_field_outside_a_form_or_beside_drawn_blanks():
    assert outline(typed("Name\nPhone")) == [("paragraph", "", ["Name\nPhone"])]
    content = typed("In capitals\nName: ______\nWhy?\n______", "registration form")
    assert outline(content) == [
        ("paragraph", "", ["In capitals"]),
        ("fields", "", ["Name", "Why?"]),
    ]


def test_a_part_of_a_form_is_a_heading_and_no_field():
    content = typed("Your details\nName\nPhone\nEmergency contact\nName\nPhone", "consent form")
    assert [block.heading for block in content.blocks] == ["Your details", "Emergency contact"]


def test_opening_hours_are_no_prices_and_counts_beside_prices_are_none():
    assert outline(typed("Monday closed\nTue - Fri 9.30 - 5.00")) == [
        ("facts", "", ["Monday", "Tue - Fri"])
    ]
    (hall, room) = typed("Hall\n£18 per hour\nSeats 90\n\nRoom\n£9", "price list").blocks[0].items
    assert (hall.title, hall.text, hall.value) == ("Hall", "Seats 90", "£18 per hour")
    assert room.value == "£9"


def test_a_letter_keeps_its_order_whatever_follows_the_signature():
    text = (
        "4 May 2027\n\nMs Roe\n2 Elm Road\n\nDear Ms Roe\n\nYour plot\n\nThe rent is due.\n\n"
        "Kind regards\n\nDr. Ana Ruiz\nChair\n\nWe are a registered charity and pay no tax."
    )
    content = typed(text, title="")
    assert " ".join(strings_of(content)).split() == text.split()
    signed = content.blocks[-2]
    assert (signed.role, signed.items[0].title, signed.items[0].text) == (
        "signatures",
        "Dr. Ana Ruiz",
        "Chair",
    )


def test_a_resume_in_plain_lines_has_entries_with_points():
    work, school, skills = typed(
        "Jobs\nCook, The Inn, May 2024 to now\nfed 200 a night\nwon a prize in 2025\n"
        "Porter, 2022 and 2023. Carried bags.\neducation\nMill High, class of 2021, GPA 3.1\n"
        "skills - pies, soups",
        "resume",
    ).blocks
    assert [(job.title, job.value, len(job.items)) for job in work.items] == [
        ("Cook, The Inn", "May 2024 to now", 2),
        ("Porter", "2022 and 2023", 1),
    ]
    assert (school.items[0].value, school.items[0].text) == ("class of 2021", "GPA 3.1")
    assert (skills.heading, skills.items[0].text) == ("skills", "pies, soups")


@pytest.mark.parametrize(
    ("line", "title", "value"),
    [
        ("Bark 70L £7.99 or 3 for £21", "Bark 70L", "£7.99 or 3 for £21"),
        ("Locker, per month $5", "Locker, per month", "$5"),
        ("Perch .... Market price", "Perch", "Market price"),
        ("House red £6 / bottle £24", "House red", "£6 / bottle £24"),
        ("Cut and finish from £38", "Cut and finish", "from £38"),
        ("Corkage £10 per bottle", "Corkage", "£10 per bottle"),
    ],
)
def test_all_that_a_line_says_of_its_price_stays_together(line, title, value):
    (item,) = record_of(line, expects_prices=True).items
    assert (item.title, item.value, item.items) == (title, value, ())


def test_a_sentence_with_prices_stays_whole():
    line = "Delivery is free over £75 if you live within ten miles, and otherwise £8"
    assert record_of(line, expects_prices=True) is None


def test_a_name_under_a_quotation_is_its_credit():
    (quote,) = content_of([Piece("quote", "It works.\nGloria, 71")], Content()).blocks[0].items
    assert (quote.text, quote.label) == ("It works.", "Gloria, 71")


def test_a_tabbed_date_or_number_is_no_price():
    content = typed("Date\t03/03/2027\nGuests\t40\nTel\t0117 496 0001", "price quote")
    assert outline(content) == [("facts", "", ["Date", "Guests"]), ("contacts", "", ["Tel"])]


def test_days_head_their_times():
    content = typed("Saturday\n10.30 Talk - Ana\n11.15 Tea\nSunday 6 June\n9.00 Walk\n1pm Lunch")
    assert outline(content) == [
        ("schedule", "Saturday", ["10.30", "11.15"]),
        ("schedule", "Sunday 6 June", ["9.00", "1pm"]),
    ]


def test_typed_marks_make_nested_lists():
    steps, team = typed("1 - Mix\n   - flour\n2 - Bake\n\n• Jo - cook\n• Max Li - bikes").blocks
    assert [(item.text, len(item.items)) for item in steps.items] == [("Mix", 1), ("Bake", 0)]
    assert [(item.title, item.text) for item in team.items] == [("Jo", "cook"), ("Max Li", "bikes")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("\tam\tpm\nAna\t\tTill\nBo\tYard", [("Ana", "", "Till"), ("Bo", "Yard", "")]),
        ("Who\t\tam\t\tpm\nAna\tIn\tBar\nBo\t\t-\tBar", [("Ana", "In", "Bar"), ("Bo", "-", "Bar")]),
        ("Who | am | pm\nAna | In | Bar\nBo | - | Bar", [("Ana", "In", "Bar"), ("Bo", "-", "Bar")]),
    ],
)
def test_rows_keep_their_columns(text, rows):
    (table,) = typed(text).blocks
    assert (table.header[1:], [row.cells for row in table.items]) == (("am", "pm"), rows)


def test_tabs_that_part_nothing_are_spaces():
    assert (
        plain(typed("Come in,\tand sit down.").blocks[0].items[0].text) == "Come in, and sit down."
    )


@pytest.mark.parametrize(
    "period",
    ["Oct 2026-now", "3 Jan 2025 - 28 May 2026", "June - Aug 2026", "since 2025", "Aug 25 - now"],
)
def test_each_job_keeps_its_own_dates_whole(period):
    content = typed(
        f"Work\n{period} The Quay, Napier. Ran the fish section\n2020-2024 Alpine Grill\n"
        "Languages: Spanish, English\nAvailable from 3 May 2027, visa to 2029",
        "resume",
    )
    jobs, _, last = content.blocks
    assert [(job.title, job.value) for job in jobs.items] == [
        ("The Quay, Napier", period),
        ("Alpine Grill", "2020-2024"),
    ]
    assert last.items[0].text == "Available from 3 May 2027, visa to 2029"


def test_labels_on_one_line_are_a_field_each_unless_they_name_one_thing():
    content = typed("Name, Room, Time out\nParent/carer name\nSignature / Date", "consent form")
    labels = ["Name", "Room", "Time out", "Parent/carer name", "Signature", "Date"]
    assert outline(content) == [("fields", "", labels)]


def test_sentences_above_a_price_are_no_row_of_a_price_list():
    content = typed("Three courses and the sunset. From 6.30pm.\n\n$160 per couple")
    assert [block.role for block in content.blocks] == ["paragraph", "facts"]


@pytest.mark.parametrize(("line", "count"), [("Catch of the day", 4), ("Served with peas", 3)])
def test_an_unpriced_name_among_dishes_is_a_dish(line, count):
    content = typed(f"Pie £15\n{line}\nSteak £22\nLamb £19", "restaurant menu")
    assert len(content.blocks[0].items) == count


def test_a_letter_needs_no_commas_and_no_english_greeting():
    content = typed("Kia ora koutou\n\nCamp is in March.\n\nNgā mihi\nHine Walker", title="")
    assert content.category == "business letter"
    assert content.blocks[-1].items[0].title == "Hine Walker"


def test_contacts_that_only_a_space_parts_are_several():
    record = record_of("jo@example.com 022 555 0163 Leeds")
    assert [item.value for item in record.items] == ["jo@example.com", "022 555 0163", "Leeds"]


def test_a_choice_ends_before_the_next_question_and_its_hint_joins_its_own():
    content = typed(
        "Name\nCar: own / hired (tick)\nInsured? yes/no   Policy number\n"
        "Describe the longest trip that you have made so far\nOffice use: checked by",
        "registration form",
    )
    trip = "Describe the longest trip that you have made so far"
    assert outline(content) == [
        ("fields", "", ["Name"]),
        ("checklist", "Car (tick)", ["own", "hired"]),
        ("checklist", "Insured?", ["yes", "no"]),
        ("fields", "", ["Policy number", trip, "", "", "Office use: checked by"]),
    ]


def test_a_label_that_asks_for_room_gets_it_among_drawn_blanks():
    content = typed("Name ______\nDiet (leave lots of room)\nSigned ______", "registration form")
    assert outline(content) == [("fields", "", ["Name", "Diet", "", "", "Signed"])]


def test_a_closing_time_on_a_menu_is_no_price():
    content = typed("Soup 8.50\nPie 9.50\nTart 7.50\nKitchen closes 2.30", "restaurant menu")
    priced = [item for block in content.blocks if block.role == "priced" for item in block.items]
    assert [item.value for item in priced] == ["8.50", "9.50", "7.50"]
    assert "2.30" in " ".join(strings_of(content))


@pytest.mark.parametrize("name", ["Ana Ruiz, M.D.", "Tom Hale Jr."])
def test_a_name_that_ends_in_an_abbreviation_is_a_title(name):
    assert typed(f"{name}\n\nana@example.com", "resume", title="").title == name
