"""Like lines of one run get one role, whatever their source."""

import pytest

import anypage
from anypage.core.content import plain
from anypage.core.errors import InputError
from anypage.reading.markdown import read_markdown


def blocks(text, category=""):
    return read_markdown(f"# Title\n\n## Part\n\n{text}", category=category).content.blocks


def rows(block, *fields):
    return [tuple(plain(getattr(item, field)) for field in fields) for item in block.items]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("usual", "odd", "name", "price"),
    [
        ("{} 4.50", "Oats (VG) 7", "Oats (VG)", "7"),
        ("{} 4.50", "Lobster market price", "Lobster", "market price"),
        ("{} 4.50", "Dress from 12", "Dress", "from 12"),
        ("{} 4.50", "2021 Chianti 28", "2021 Chianti", "28"),
        ("{} €1.20", "Copy 20c", "Copy", "20c"),
        ("{} €1.20", "Scanning free", "Scanning", "free"),
        ("{} $15", "WHEEL TRUE $25 AND UP", "WHEEL TRUE", "$25 AND UP"),
        ("{} £15", "Home visit POA", "Home visit", "POA"),
        ("{} ..... Bach", "Shenandoah ..... trad.", "Shenandoah", "trad."),
    ],
)
def test_an_odd_price_is_a_row_like_the_others(usual, odd, name, price, between):
    (block,) = blocks(between.join([usual.format("One"), odd, usual.format("Two")]))
    assert (block.role, rows(block, "title", "text", "value")[1]) == ("priced", (name, "", price))


@pytest.mark.parametrize("line", ["Gluten free", "Serves 2", "add bacon 3"])
def test_a_description_stays_with_its_dish(line):
    (block,) = blocks(f"Toast 4.50\n{line}\nSoup 6.50\nCake 3.20")
    assert rows(block, "title", "text")[0] == ("Toast", line)


def test_dishes_and_sizes_on_one_line_are_parted():
    (block,) = blocks("Chai 30, Lassi 70\nBiryani Half 180 Full 320", "restaurant menu")
    assert rows(block, "title", "value") == [("Chai", "30"), ("Lassi", "70"), ("Biryani", "")]
    assert rows(block.items[-1], "title", "value") == [("Half", "180"), ("Full", "320")]


def test_one_total_makes_no_prices_of_other_labelled_numbers():
    facts, *_ = blocks("Date: 4 March 2027\nTable: 4\nGuests: 6\n\nTotal: £80")
    assert facts.role == "facts"
    assert rows(facts, "value")[:3] == [("4 March 2027",), ("4",), ("6",)]


def test_odd_times_are_events_like_the_others():
    (block,) = blocks("9 Doors\n9.30 Welcome\n11am Tour\n12 noon Lunch\nAll day Café")
    assert rows(block, "label") == [("9",), ("9.30",), ("11am",), ("12 noon",), ("All day",)]


def test_bold_that_picks_out_one_value_is_kept():
    (block,) = blocks("Made with: oats\n\n**Contains: nuts**\n\nKeep: cool")
    assert block.role == "paragraph"
    assert [isinstance(item.text, str) for item in block.items] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "role", "shape"),
    [
        ("2024 $68,000; 2025 $74,000; 2026 $82,000", "chart", ""),
        ("shop 46%, tours 31%, café 23%", "chart", "donut"),
        ("- Rooms 91%\n- Check-in 78%\n- Spa 88%", "chart", ""),
        ("- 142,300 visits\n- 412 events", "figures", ""),
        ("- Sales up 12%\n- Costs down 4%\n- Staff up 2%", "list", ""),
    ],
)
def test_a_slides_series_is_drawn(text, role, shape):
    (block,) = blocks(text, "presentation")
    assert (block.role, block.shape) == (role, shape)


def test_a_table_marked_as_a_chart_has_bars_or_is_refused():
    source = "# Review\n\n## Visits {{.chart}}\n\n| Year | Visits |\n|---|---|\n| 2025 | {} |\n"
    source += "| 2026 | 1,400 |"
    (chart,) = read_markdown(source.format("900")).content.blocks
    assert rows(chart, "label", "value") == [("2025", "900"), ("2026", "1,400")]
    with pytest.raises(InputError, match="one column of numbers"):
        read_markdown(source.format("many"))


def test_a_sheet_gives_a_menu_without_the_sellers_costs():
    sheet = (
        "Dish,Description,Price,Cost,V,Category\nSoup,With bread,5.5,1.2,x,Starters\n"
        "Pie,,12,4,,Mains\nPâté,On toast,7,2,,Starters\nStew,,11,3,x,Mains\n"
    )
    reading = anypage.read(("Lunch menu FINAL.csv", sheet.encode()))
    starters, mains = reading.content.blocks
    assert (reading.content.title, mains.heading) == ("Lunch menu", "Mains")
    assert rows(starters, "title", "text", "note", "value") == [
        ("Soup", "With bread", "V", "5.50"), ("Pâté", "On toast", "", "7.00"),
    ]  # fmt: skip
    assert any("Cost" in note for note in reading.notes)


def test_a_resumes_table_gives_entries_and_loses_no_row():
    table = "| Dates | Employer | Role |\n|---|---|---|\n| 2020 - 2024 | Mill Ltd | Clerk |"
    (block,) = blocks(table, "resume")
    assert rows(block, "title", "text", "value") == [("Clerk", "Mill Ltd", "2020 - 2024")]
    (block,) = blocks("| School | Hill High |\n|---|---|\n| Year | 2019 |", "resume")
    assert block.header == ("School", "Hill High")


def test_a_rule_turns_a_programmes_page():
    source = "# Concert programme\n\n---\n\n## One\n\nSongs\n\n---\n\n## Two\n\nDances"
    content = read_markdown(source).content
    assert content.category != "presentation"
    assert [block.new_page for block in content.blocks] == [True, True]


def test_a_number_out_of_the_times_order_is_no_hour():
    (block,) = blocks("9:30 Keynote\n20 Years of Change\n10:30 Coffee\n11:00 Close")
    assert rows(block, "label", "text")[0] == ("9:30", "20 Years of Change")


def test_no_dish_on_a_line_is_lost_to_a_bold_name_above_it():
    found = blocks("**Today**\nChips 4, Greens 5, Rice 3", "restaurant menu")
    assert rows(found[-1], "title") == [("Chips",), ("Greens",), ("Rice",)]


@pytest.mark.parametrize("line", ["add bacon 3 / egg 2", "oat or soy +70c"])
def test_extras_under_a_section_are_not_its_last_dishs(line):
    dishes, remark = blocks(f"Toast 4.50\nSoup 6.50\nJuice 3.20\n{line}", "restaurant menu")
    assert rows(dishes, "title", "text")[-1] == ("Juice", "")
    assert rows(remark, "text") == [(line,)]
