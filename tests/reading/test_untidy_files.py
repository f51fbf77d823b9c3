import io

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from PIL import Image

import anypage
from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.pipeline.sources import category_for


def read(name, document):
    stream = io.BytesIO()
    document.save(stream)
    return anypage.read((name, stream.getvalue())).content


def write(place, words, size_pt=None, **style):
    run = place.add_paragraph().add_run(words)
    run.font.size = size_pt and Pt(size_pt)
    for name, value in style.items():
        setattr(run, name, value)


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def priced(block):
    return block.heading, [(item.title, item.text, item.value) for item in block.items]


@pytest.mark.parametrize("look", [{"bold": True}, {"underline": True}, {"size_pt": 15}])
def test_a_menu_formatted_by_hand_has_its_sections_and_its_footer(look):
    document = docx.Document()
    write(document, "The Anchor", 22)
    sections = {
        "Starters": ["Soup\t\t£5", "with bread", "Prawns\t£7", ""],
        "Mains": ["Pie\t£12", "Perch\tMarket price", ""],
    }
    for heading, lines in sections.items():
        write(document, heading, **look)
        for line in lines:
            write(document, line)
    footer = document.sections[0].footer.paragraphs[0]
    footer.text = "2 Quay St\t01503 555 010\tPage "
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    content = read("a.docx", document)
    starters, mains, foot = content.blocks
    assert content.title == "The Anchor"
    assert priced(starters) == ("Starters", [("Soup", "with bread", "£5"), ("Prawns", "", "£7")])
    assert priced(mains) == ("Mains", [("Pie", "", "£12"), ("Perch", "", "Market price")])
    assert [item.value for item in foot.items] == ["2 Quay St", "01503 555 010"]


def test_a_resume_laid_out_in_a_table_is_read_column_by_column():
    document = docx.Document()
    left, right = document.add_table(1, 2).rows[0].cells
    write(left, "Ana Ruiz", 20)
    write(left, "ana@example.com")
    write(right, "EXPERIENCE", bold=True)
    for line in ("Cook", "The Inn", "2017 - 2020", "- Fed 200", "- Hired two"):
        write(right, line)
    content = read("a.docx", document)
    (job,) = content.blocks[-1].items
    assert (content.category, content.title) == ("resume", "Ana Ruiz")
    assert (job.title, job.text, job.value, len(job.items)) == ("Cook", "The Inn", "2017 - 2020", 2)


def test_a_sheet_is_an_invoice_with_its_parties_and_its_sums():
    book = workbook(
        ["Dale Joinery", None, None, "Invoice"],
        ["3 Mill Yard"],
        ["Bill to:", "Mrs Kaye"],
        [None, "4 Low Road"],
        [],
        ["Item", "Qty", "Rate", "Amount"],
        ["Oak", 3, 42.5, "=B7*C7"],
        [],
        [None, None, "Total", "=SUM(D7:D8)"],
        ["Please pay in 14 days."],
    )
    content = read("a.xlsx", book)
    own, customer, table, note = content.blocks
    assert (content.brand, content.title, own.role) == ("Dale Joinery", "Invoice", "contacts")
    assert (customer.items[0].value, note.role) == ("Mrs Kaye\n4 Low Road", "note")
    assert table.items[0].cells == ("Oak", "3", "42.50", "127.50")
    assert table.totals[0].value == "127.50"


def test_a_sheet_with_a_column_of_sections_is_a_menu():
    rows = "Crumb\nType,Item,Description,Price\nHot,Tea,,£2\n,Soup,Leek,£5\nCold,Ice,,£3\n,Cola,,£2"
    hot, cold = anypage.read(("a.csv", rows.encode())).content.blocks
    assert priced(hot) == ("Hot", [("Tea", "", "£2"), ("Soup", "Leek", "£5")])
    assert cold.heading == "Cold"


def test_a_formula_without_a_result_is_refused_where_it_cannot_be_worked_out():
    with pytest.raises(InputError, match=r"row 3 .* save it again"):
        read("a.xlsx", workbook(["Who", "Mon", "Tue"], ["Ana", 1, 2], ["Bo", 2, "=B3*2"]))


def test_a_title_in_parts_heads_a_slides_columns():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Review"
    slide = deck.slides.add_slide(deck.slide_layouts[3])
    for number, words in enumerate(["Good / Bad", "Trade\nBread", "Wages\nRent"]):
        slide.placeholders[number].text = words
    _, good, bad = read("a.pptx", deck).blocks
    assert [(b.heading, b.items[0].text) for b in (good, bad)] == [
        ("Good", "Trade"),
        ("Bad", "Wages"),
    ]


def test_sections_at_the_size_of_a_slide_are_a_deck_whatever_the_title_names():
    talk = "# Our new menu\n## Why\n- Costs\n## When\n- May"
    assert len(anypage.make(talk, size="slide").layouts) == 3
    assert not category_for(talk, canvas=Canvas.parse("a4"))
    assert not category_for(f"---\ncategory: infographic\n---\n{talk}", ["a.pptx"])


def test_a_table_of_totals_or_of_days_does_not_decide_a_longer_document():
    prose = "".join(f"## Part {n}\n\nWe did well.\n\n" for n in range(4))
    for table in ("Item|Amount\n--|--\nBus|$5\nTotal|$5", "When|Fri|Sat\n--|--|--\nMay|£5|£9"):
        assert not anypage.read(f"# Our year\n\n{prose}{table}").content.category


def test_a_marker_after_a_field_is_not_printed():
    content = anypage.read("# {{Name}}\n\n{{Job}} {.subtitle}").content
    assert strings_of(content) == ["{{Name}}", "{{Job}}"]


def test_a_pdf_is_read_with_its_table_and_its_headings(tmp_path):
    page = "<body style='width:634px;height:963px;margin:0;padding:80px;font:18px Arimo'>"
    cell = "<td style='border:1px solid;padding:8px;width:250px'>"
    rows = "".join(
        f"<tr>{cell}{a}{cell}{b}"
        for a, b in [("Income", "Fee"), ("Low", "Free"), ("Middle", "$10"), ("High", "$20")]
    )
    parts = (
        "<h1>Clinic guide</h1><h2>Who we serve</h2><p>We see all who live in the county.</p>",
        f"<h2>What you pay</h2><table style='border-collapse:collapse'>{rows}</table>",
    )
    anypage.export([page + part for part in parts]).save(tmp_path / "old.pdf")
    content = anypage.read(tmp_path / "old.pdf").content
    assert content.title == "Clinic guide"
    assert [(b.heading, b.level) for b in content.blocks] == [
        ("Who we serve", 2),
        ("What you pay", 2),
    ]
    assert content.blocks[1].header == ("Income", "Fee")


@pytest.mark.parametrize("size_pt", [None, 13])
def test_a_newsletter_keeps_a_headline_with_a_sum_and_a_bare_caption(size_pt):
    document, picture = docx.Document(), io.BytesIO()
    Image.new("RGB", (60, 40), "teal").save(picture, "PNG")
    write(document, "Parish newsletter", 22)
    write(document, "Spring issue")
    headlines = ["Roof fund passes £2,000", "Ringers wanted", "New hymn books"]
    for headline in headlines:
        write(document, headline, size_pt, bold=True)
        write(document, "There is a good deal to tell about this, and more to come next month.")
    document.add_picture(picture)
    write(document, "The books arrive")
    blocks = read("a.docx", document).blocks
    assert [block.heading for block in blocks if block.heading] == headlines
    assert (blocks[-1].role, blocks[-1].items[0].text) == ("picture", "The books arrive")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (["Item", "Qty", "Rate £", "Amount £"], ("Course", "1200", "£2.00", "£2,400.00")),
        (["Item", "Qty", "Each", "Amount"], ("Course", "1200", "2", "2,400")),
        (["Name", "Jan", "Feb", "Total"], ("Course", "1200", "2", "2400")),
        (["Name", "Entries", "Pass rate", "Total marks"], ("Course", "1200", "2", "2400")),
    ],
)
def test_bare_numbers_are_written_as_money_only_in_columns_of_money(header, cells):
    book = workbook(["Spring"], header, ["Course", 1200, 2, 2400], ["Exam", 1, 5, 5])
    assert read("a.xlsx", book).blocks[0].items[0].cells == cells
