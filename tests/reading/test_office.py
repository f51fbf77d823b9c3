import io
import zipfile

import docx
import pptx
import pytest
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from anypage.core.addresses import strings_of
from anypage.core.content import Run
from anypage.core.errors import InputError
from anypage.reading.office import packages, read_docx, read_pptx


def saved(document, *options):
    stream = io.BytesIO()
    document.save(stream, *options)
    return stream.getvalue()


def photo():
    return io.BytesIO(saved(Image.new("RGB", (40, 30), "teal"), "PNG"))


def test_word_gives_its_title_headings_lists_tables_and_pictures():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Mill Trust"
    document.add_heading("Our year", 0)
    document.add_paragraph("What we did", "Subtitle")
    document.add_heading("Garden", 1)
    document.add_paragraph("We grew ").add_run("beans").bold = True
    document.add_paragraph("Beds", "List Bullet")
    document.add_paragraph("Raised", "List Bullet 2")
    document.add_picture(photo())
    for cell, words in zip(document.add_table(2, 3)._cells, "abcdef", strict=True):
        cell.text = words
    reading = read_docx(saved(document), "year.docx")
    prose, points, picture, table, margin = reading.content.blocks
    assert (reading.content.title, reading.content.subtitle) == ("Our year", "What we did")
    assert (prose.heading, prose.items[0].text[1]) == ("Garden", Run("beans", bold=True))
    assert points.items[0].items[0].text == "Raised"
    assert reading.pictures[picture.items[0].image].width == 40
    assert table.items[1].cells == ("d", "e", "f")
    assert (margin.place, margin.items[0].text, reading.faults) == ("footer", "Mill Trust", ())


def test_a_deck_gives_its_slides_notes_charts_and_columns_in_order():
    deck = pptx.Presentation()
    first, second, third, hidden = (
        deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 1, 5, 5)
    )
    first.shapes.title.text, first.placeholders[1].text = "Review", "Spring"
    second.shapes.title.text, second.placeholders[1].text = "Crops", "Beans\nRunner\nSquash"
    second.placeholders[1].text_frame.paragraphs[1].level = 1
    second.notes_slide.notes_text_frame.text = "Thank Joe"
    third.shapes.title.text, hidden.shapes.title.text = "Yield", "Secret"
    hidden.element.set("show", "0")
    for words, left, top in [("d", 12, 7), ("a", 1, 5), ("c", 12, 5), ("b", 1, 7)]:
        third.shapes.add_textbox(Cm(left), Cm(top), Cm(8), Cm(1)).text = words
    data = CategoryChartData(number_format="0%")
    data.categories = ["May", "June"]
    data.add_series("Share", [0.07, 0.93])
    third.shapes.add_chart(XL_CHART_TYPE.PIE, Cm(1), Cm(9), Cm(20), Cm(4), data)
    third.shapes.add_group_shape().shapes.add_picture(photo(), Cm(1), Cm(15))
    reading = read_pptx(saved(deck), "review.pptx")
    crops, boxes, chart, picture = reading.content.blocks
    assert " ".join(strings_of(reading.content)) == (
        "Review Spring Crops Beans Runner Squash Yield a b c d Share May 7% June 93%"
    )
    assert (crops.new_page, crops.notes, boxes.new_page) == (True, "Thank Joe", True)
    assert (crops.items[0].items[0].text, chart.shape) == ("Runner", "donut")
    assert chart.heading == "Share"
    assert picture.items[0].image in reading.pictures
    assert "Slide 4" in reading.notes[0]


@pytest.mark.parametrize("read", [read_docx, read_pptx])
def test_damaged_locked_and_swollen_files_are_refused(read, monkeypatch):
    swollen = io.BytesIO()
    with zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", " " * 5000)
    with pytest.raises(InputError, match="damaged"):
        read(swollen.getvalue(), "x")
    with pytest.raises(InputError, match="damaged"):
        read(saved(docx.Document())[:900], "x")
    with pytest.raises(InputError, match="password"):
        read(b"\xd0\xcf\x11\xe0....", "x")
    monkeypatch.setattr(packages, "MAX_XML_BYTES", 4000)
    with pytest.raises(InputError, match="Too many bytes"):
        read(swollen.getvalue(), "x")


def test_word_formatted_by_hand_has_headings_captions_a_header_and_a_total():
    document = docx.Document()
    document.add_heading("Our year", 0)
    document.add_heading("Garden", 1)
    document.add_picture(photo())
    document.add_paragraph("The beds", "Caption")
    document.add_paragraph().add_run("Spending").bold = True
    cells = "Item Budget Actual Seed £2 £3 Tools £5 £4 Total £7 £7".split()
    for cell, words in zip(document.add_table(4, 3)._cells, cells, strict=True):
        cell.text = words
    picture, table = read_docx(saved(document), "year.docx").content.blocks
    assert picture.items[0].text == "The beds"
    assert (table.heading, table.level, table.header) == ("Spending", 2, tuple(cells[:3]))
    assert [row.featured for row in table.items] == [False, False, True]


@pytest.mark.parametrize(("outline", "role"), [("CHEVRON", "steps"), ("RECTANGLE", "paragraph")])
def test_a_deck_keeps_headed_columns_and_a_flow_of_shapes(outline, role):
    deck = pptx.Presentation()
    cover, columns, flow = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (5, 4, 5))
    cover.shapes.title.text, flow.shapes.title.text = "Review", "Orders"
    for n, words in enumerate(["Open?", "For", "Trade\nBread", "Against", "Wages\nRest"]):
        columns.placeholders[n].text = words
    for n, words in enumerate(["Till", "Kitchen", "Table"]):
        kind = pptx.enum.shapes.MSO_SHAPE[outline]
        flow.shapes.add_shape(kind, Cm(1 + 6 * n), Cm(8), Cm(5), Cm(2)).text = words
    _, pros, cons, steps = read_pptx(saved(deck), "a.pptx").content.blocks
    assert [(b.heading, b.role) for b in (pros, cons)] == [("For", "list"), ("Against", "list")]
    assert (steps.role, len(steps.items)) == (role, 3)
