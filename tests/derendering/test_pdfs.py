"""PDFs with a text layer, printed by the browser or written out here."""

import re

import pytest

from anypage.browser import measure
from anypage.core.requests import DerenderRequest
from anypage.derendering import derender
from anypage.exporters.pdf import to_pdfs
from anypage.quality import is_sound
from tests.support.derendering import edited, text_named, texts
from tests.support.pages import page


def from_pdf(data):
    (draft,) = derender(DerenderRequest(data))
    assert is_sound(measure([draft.page])[0])
    return draft


def printed(body, css=""):
    (data,) = to_pdfs([page(body, "body{padding:30px}" + css)])
    return from_pdf(data).page


def written(*contents, font="/BaseFont/Times-Roman", page_keys="", root_keys="", more=()):
    """A PDF of 400 by 200 points, with a page for each content stream."""
    kids = " ".join(f"{4 + len(more) + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{root_keys}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
        f"<</Type/Font/Subtype/Type1{font}>>",
        *more,
    ]
    for content in contents:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F 3 0 R>>>>{page_keys}>>"
        )
        objects.append(stream(content))
    body = "".join(f"{n} 0 obj {item} endobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>".encode()


def stream(content, keys=""):
    return f"<<{keys}/Length {len(content)}>> stream\n{content}\nendstream"


def line(text, y=150, state=""):
    return f"BT {state} /F 14 Tf 30 {y} Td ({text}) Tj ET "


def test_every_page_comes_out_at_its_size_and_its_font_is_reported():
    (draft,) = derender(DerenderRequest(written(line("First page"), line("Second page"))))
    assert [texts(page, "p") for page in draft.document.pages] == [["First page"], ["Second page"]]
    assert draft.page.canvas.size_pt == pytest.approx((400, 200), abs=0.2)
    assert "for Times-Roman" in draft.notes[0]


def test_a_broken_word_is_healed_and_a_compound_keeps_its_hyphen():
    lines = [
        "The committee admired the para-",
        "graph that describes a large slow-",
        "roasted pumpkin.",
    ]
    content = "".join(line(text, 150 - 17 * n) for n, text in enumerate(lines))
    assert texts(from_pdf(written(content)).page, "p") == [
        "The committee admired the paragraph that describes a large slow-roasted pumpkin."
    ]


def test_letter_spaced_words_stay_whole():
    page = from_pdf(written(line("GRAND OPENING", state="6 Tc"))).page
    assert texts(page, "p") == ["GRAND OPENING"]
    assert "letter-spacing: 0.4" in page.html


def test_markup_in_the_text_stays_text():
    page = from_pdf(written(line("Use <b>bold</b> & </style> tags"))).page
    assert texts(page, "p") == ["Use <b>bold</b> & </style> tags"]


def test_text_under_a_redaction_does_not_come_back():
    content = line("Public notice") + line("Secret name", 100) + "20 90 200 30 re f"
    page = from_pdf(written(content)).page
    assert texts(page, "p") == ["Public notice"]
    assert "Secret" not in page.html


def test_a_text_layer_that_lies_is_read_from_the_pixels():
    pairs = "".join(f"<{code:02x}><{(code - 97 + 9) % 26 + 97:04x}>" for code in range(97, 123))
    mapping = stream(f"begincmap 26 beginbfchar {pairs} endbfchar endcmap")
    font = "/BaseFont/Helvetica/ToUnicode 4 0 R"
    draft = from_pdf(written(line("the quick brown fox"), font=font, more=[mapping]))
    assert texts(draft.page, "p") == ["the quick brown fox"]


def test_a_turned_page_reads_as_it_is_shown():
    content = "BT /F 14 Tf 0 1 -1 0 60 30 Tm (Landscape page) Tj ET"
    page = from_pdf(written(content, page_keys="/Rotate 90")).page
    assert page.canvas.size_pt == pytest.approx((200, 400), abs=0.2)
    assert text_named(page, "Landscape page").angle == 0


def test_what_was_typed_into_a_form_is_live():
    field = "<</Subtype/Widget/FT/Tx/T(n)/V(Oak Street)/F 4/Rect[0 0 400 100]/AP<</N 5 0 R>>>>"
    look = stream(
        line("Oak Street", 50), "/Subtype/Form/BBox[0 0 400 100]/Resources<</Font<</F 3 0 R>>>>"
    )
    data = written(
        line("Address"),
        page_keys="/Annots[4 0 R]",
        root_keys="/AcroForm<</Fields[4 0 R]>>",
        more=[field, look],
    )
    assert texts(from_pdf(data).page, "p") == ["Address", "Oak Street"]


def test_links_emphasis_and_superscripts_survive():
    page = printed(
        'See <a href="https://example.com/a">the map</a> for <i>all</i> 40 m<sup>2</sup> plots'
    )
    assert re.search(r'<a [^>]*href="https://example.com/a">the map</a>', page.html)
    assert "text-decoration: underline" in page.html
    assert (texts(page, "i"), texts(page, "sup")) == (["all"], ["2"])


@pytest.mark.parametrize("css", ["", "td{border-bottom:1px solid #888}", "td{border:1px solid}"])
def test_a_table_is_a_table(css):
    rows = [["Barley", "12", "$4.20"], ["Winter wheat", "7", "$16.00"], ["Oats", "30", "$3.90"]]
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    css += "table{width:100%;border-collapse:collapse}td{padding:8px}"
    page = printed(f"<table>{cells}</table>", css)
    assert texts(page, "td") == [cell for row in rows for cell in row]
    assert len(texts(page, "tr")) == 3


def test_two_columns_read_down_and_then_across():
    parts = [
        f"{name} column tells how the harvest went in the {name.lower()} field."
        for name in ("North", "South", "East", "West")
    ]
    columns = "".join(f"<div><p>{a}</p><p>{b}</p></div>" for a, b in (parts[:2], parts[2:]))
    page = printed(columns, "body{display:flex;gap:40px}div{flex:1}p{margin-bottom:20px}")
    assert texts(page, "p") == parts


@pytest.mark.parametrize(
    ("text", "attributes"),
    [
        (
            "مرحبا بكم في مهرجان الربيع (2027) الذي يقام كل سنة في الوادي الأخضر قرب المدينة",
            "dir=rtl",
        ),
        ("שלום וברוכים הבאים אל Green Valley בשנת 2027", "dir=rtl"),
        (
            "春の畑では土の水分を毎日測っています。雨の多い四月は排水が遅れ、五月には遅霜がありました。",
            "",
        ),
    ],
)
def test_other_scripts_come_back_as_they_were_typed(text, attributes):
    assert texts(printed(f"<p {attributes}>{text}</p>"), "p") == [text]


@pytest.mark.parametrize("angle", [-90, 90, -15])
def test_turned_text_keeps_its_angle_and_place(angle):
    source = page("<p>Early bird</p>", f"p{{margin:180px 200px;width:100px;rotate:{angle}deg}}")
    result = from_pdf(next(iter(to_pdfs([source])))).page
    before, after = (text_named(document, "Early bird").box for document in (source, result))
    scale = result.canvas.width / source.canvas.width
    assert (after.x, after.y, after.w, after.h) == pytest.approx(
        [scale * side for side in (before.x, before.y, before.w, before.h)], abs=4
    )


def test_a_headline_keeps_its_colour_above_its_shadow():
    css = "p{font:700 60px/80px Poppins;color:#c2410c;text-shadow:3px 3px #f5a623}"
    page = printed("<p>Harbour</p>", css)
    assert text_named(page, "Harbour").color == (0xC2, 0x41, 0x0C)
    assert re.search(r"text-shadow: \d+px \d+px #f5a623", page.html)
    assert not page.assets


def test_lists_are_lists_and_numbered_headings_are_headings():
    page = printed(
        "<h2>1. Sowing</h2><ol type=a><li>Fill the trays<li>Water them well</ol>"
        "<h2>2. Harvest</h2><ul type=circle><li>Pick early<li>Store in the dark</ul>"
        "<ul dir=rtl><li>حفلات موسيقية<li>سوق للحرف اليدوية</ul>",
        "ol,ul{padding:0 40px}h2{font-size:30px}",
    )
    assert texts(page, "h1,h2") == ["1. Sowing", "2. Harvest"]
    assert texts(page, "ol li") == ["Fill the trays", "Water them well"]
    assert texts(page, "ul li") == [
        "Pick early",
        "Store in the dark",
        "حفلات موسيقية",
        "سوق للحرف اليدوية",
    ]
    assert not page.assets


def test_a_line_after_a_gap_starts_the_paragraph_below_it():
    lines = {
        "The north field was sown in the first week.": 150,
        "The south field was left fallow, and then it": 126,
        "was grazed.": 109,
    }
    page = from_pdf(written("".join(line(text, y) for text, y in lines.items()))).page
    first, *rest = lines
    assert texts(page, "p") == [first, " ".join(rest)]


def test_a_typewriter_font_stays_monospaced():
    draft = from_pdf(written(line("print\\(final_total\\)"), font="/BaseFont/Courier"))
    assert "Mono" in text_named(draft.page, "final_total").stack


def test_a_leader_gives_way_to_a_longer_name():
    page = printed(
        "<div><p>Leek soup</p><hr><p>$8</p></div>",
        "div{display:flex;gap:8px;align-items:baseline}hr{flex:1;border:0;border-top:2px dotted}",
    )
    longer = edited(page, "Leek soup", "Leek and potato soup")
    assert len(text_named(longer, "potato").lines) == 1
    assert text_named(longer, "$8").box == text_named(page, "$8").box


def test_a_centred_button_widens_with_its_words():
    page = printed(
        "<p>Doors open at seven, and the first band plays at eight</p><div>Book now</div>",
        "p{text-align:center}"
        "div{margin:30px auto;width:fit-content;padding:8px 24px;background:gold}",
    )
    before = text_named(page, "Book").box
    after = text_named(edited(page, "Book now", "Book your seats now"), "Book").box
    assert (after.h, 2 * after.x + after.w) == pytest.approx(
        (before.h, 2 * before.x + before.w), abs=4
    )
