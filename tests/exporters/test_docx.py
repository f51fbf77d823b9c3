import io
import random
import shutil
import subprocess
import uuid
import zipfile
from itertools import product
from string import ascii_letters
from typing import get_args

import docx
import pypdfium2
import pytest
from fontTools.ttLib import TTFont
from lxml import etree
from PIL import Image

from anypage.core.addresses import ITEM_FIELDS, strings_of
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Figure, Item, Role, Run
from anypage.core.document import Document
from anypage.core.pictures import encode_image
from anypage.dialect import parse
from anypage.exporters.docx import to_docx

PHOTO = encode_image(Image.new("RGB", (900, 300), "teal"))
DESIGNED = (
    "<body style='background:#123;color:#fed;font:20px Lato'><h1 style='font:700 60px Lora'>Title"
    "</h1><p>Much the longest text of the page</p><p style='color:#fa0'>Accent</p>"
)


def export(*blocks, size="a4", **head):
    document = Document((parse(DESIGNED, Canvas.parse(size)),), pictures={"photo": PHOTO})
    return to_docx(document, Content(blocks=blocks, **head))


def opened(*blocks, **options):
    return docx.Document(io.BytesIO(export(*blocks, **options).data))


def part(data, name):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{name}.xml"))


def test_every_text_of_every_role_is_written():
    chance, words = (
        random.Random(3),
        (f"<{a}{b}{c}&>" for a, b, c in product(ascii_letters, repeat=3)),
    )

    def item(depth=0):
        fields = {field: next(words) for field in ITEM_FIELDS if chance.random() < 0.6}
        cells = tuple(next(words) for _ in range(chance.choice([0, 0, 2, 3])))
        nested = tuple(item(depth + 1) for _ in range(chance.randrange(3) if depth < 2 else 0))
        return Item(**fields, cells=cells, items=nested, image=chance.choice(["", "", "photo"]))

    blocks = tuple(
        Block(role, heading=next(words), header=(next(words),), items=items, totals=(item(2),))
        for role in get_args(Role)
        for items in [(), (item(), item(), item())]
    )
    head = {"title": "T", "figures": (Figure("photo", caption="C"), Figure("lost", caption="D"))}
    written = "".join(part(export(*blocks, **head).data, "document").itertext())
    assert [
        text for text in strings_of(Content(blocks=blocks, **head)) if text not in written
    ] == []


def test_styles_have_the_design_s_fonts_and_colours_made_legible_on_white():
    exported = export(Block("paragraph", heading="Part", items=(Item(text="Words"),)), title="Hi")
    document = docx.Document(io.BytesIO(exported.data))
    assert [p.style.name for p in document.paragraphs] == ["Title", "Heading 1", "Body Text"]
    assert part(exported.data, "theme/theme1").xpath("//*[local-name()='latin']/@typeface") == [
        "Lora",
        "Lato",
    ]
    assert str(document.styles["Title"].font.color.rgb) == "112233"
    assert "leaves out" in exported.notes[0] and document.core_properties.title == "Hi"


def test_fonts_are_embedded_with_their_keys():
    data = export(title="Hi").data
    (key,) = part(data, "fontTable").xpath("//*[@*='rId1']/@*[local-name()='fontKey']")
    font = bytearray(zipfile.ZipFile(io.BytesIO(data)).read("word/fonts/font1.odttf"))
    for index in range(32):
        font[index] ^= uuid.UUID(key).bytes[15 - index % 16]
    assert TTFont(io.BytesIO(font))["name"].getDebugName(1) == "Lato"


@pytest.mark.parametrize(
    ("size", "inches"), [("letter-landscape", (11, 8.5)), ("slide", (8.27, 11.69))]
)
def test_the_paper_is_the_page_s_own_unless_that_is_no_paper(size, inches):
    (section,) = opened(size=size).sections
    assert (section.page_width.inches, section.page_height.inches) == pytest.approx(
        inches, abs=0.01
    )


def test_the_author_s_markers_become_numbering_only_where_they_count_up():
    def steps(*labels):
        return Block("steps", items=tuple(Item(label=label, text="Go") for label in labels))

    data = export(steps("c)", "d)"), steps("1.", "5.")).data
    texts = [paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs]
    assert texts == ["Go", "Go", "1. Go", "5. Go"]
    level = part(data, "numbering")[2].find("{*}lvl")
    assert [child.values()[0] for child in level[:3]] == ["3", "lowerLetter", "%1)"]


def test_links_and_right_to_left_text():
    text = (Run("مرحبا "), Run("site", link="https://example.com/a b"), Run("x", link="file:///a"))
    (paragraph,) = opened(Block("paragraph", items=(Item(text=text),))).paragraphs
    assert [link.url for link in paragraph.hyperlinks] == ["https://example.com/a%20b"]
    assert len(paragraph._p.xpath("./w:pPr/w:bidi | .//w:rtl")) == 2


def test_words_typed_in_lower_case_show_the_page_s_capitals_and_stay_as_typed():
    shown = parse('<h1 class="capitals" data-text="title">ann o\'s do</h1>', Canvas.parse("a4"))
    exported = to_docx(Document((shown,)), Content(title="ann o's do"))
    (title,) = docx.Document(io.BytesIO(exported.data)).paragraphs
    assert title.text == "ann o's do"
    assert [run.text for run in title.runs if run.font.all_caps] == ["a", "o", "d"]


def test_a_chart_keeps_its_values_as_they_were_written():
    items = (Item(label="=May", value="$1,200"), Item(label="June", value="$950.50"))
    files = zipfile.ZipFile(io.BytesIO(export(Block("chart", items=items)).data))
    chart = etree.fromstring(files.read("word/charts/chart1.xml"))
    assert [value.text for value in chart.find(".//{*}numCache").iter("{*}v")] == [
        "1200.0",
        "950.5",
    ]
    assert set(chart.xpath("//@formatCode")) == {'"$"#,##0', '"$"0.00'}
    book = zipfile.ZipFile(io.BytesIO(files.read("word/embeddings/data1.xlsx")))
    assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice Writer is not installed")
def test_a_long_table_repeats_its_header_on_numbered_pages(tmp_path):
    rows = tuple(Item(cells=(f"Row{number}", "5")) for number in range(45))
    table = Block("table", header=("Thing", "Count"), items=rows)
    (tmp_path / "a.docx").write_bytes(export(table, title="Stock").data)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "a.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    words = pypdfium2.PdfDocument(tmp_path / "a.pdf")[1].get_textpage().get_text_range().split()
    assert {"Thing", "Count", "Row44", "Stock", "2"} <= set(words)


def test_a_phone_number_in_a_sentence_cannot_break():
    said = "If anyone is hurt, ring the duty manager on 902-555-0143 at once."
    data = export(Block(role="paragraph", items=(Item(text=said),))).data
    assert len(part(data, "document").findall(".//{*}noBreakHyphen")) == 2
    assert said in [paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs]


def test_the_paragraph_after_a_closing_table_takes_no_room():
    table = Block("table", items=(Item(cells=("Chairs", "5")),))
    document = part(export(table, table).data, "document")
    gaps = document.findall("{*}body/{*}p")
    assert [gap.find(".//{*}vanish") is not None for gap in gaps] == [False, True]
