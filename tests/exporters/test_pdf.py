import io
import math
import random
import shutil
import subprocess

import numpy as np
import pdfminer.high_level
import pikepdf
import pypdf
import pypdfium2
import pytest
from PIL import Image

from anypage.browser import measure, open_page, screenshots
from anypage.browser.printing import start_printing
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.core.errors import InputError
from anypage.core.label_stock import label_stock
from anypage.core.pictures import encode_image, open_image
from anypage.dialect import parse
from anypage.exporters.files import Tents
from anypage.exporters.pdf import PrintRun, join_pdfs, to_pdf
from anypage.resources import fonts
from tests.support.pages import SAMPLES, page, page_html

MM = 72 / 25.4
A4, CARD = Canvas.parse("a4"), Canvas.parse("business-card")
PHOTO = encode_image(Image.new("RGB", (200, 100), "teal"))
RICH = (
    '<h2>Plan <i>B</i></h2><h4 id="more">Steps</h4><p style="opacity:.6">Faint <b>bold</b></p>'
    '<ul><li>One</li><li><a href="https://example.com/a">Two</a></li></ul><a href="#more">Up</a>'
    "<table><tr><th></th><th>May</th></tr><tr><td>Rent</td><td></td></tr>"
    "<tr><td>Gas</td><td>9</td></tr></table>"
    '<img src="p.png" alt="Teal" width="40"><img src="p.png" width="40">'
    '<svg width="20" height="20"><circle r="9"/></svg><span aria-hidden="true">office</span>'
)
# What print treats otherwise than the screen does.
EFFECTS = (
    "@media (max-width:900px){.row{flex-direction:column}p:last-child{display:none}}",
    "@media (min-width:1000px){p{background:#fc6}}",
    "p{backdrop-filter:blur(12px);background:#fff1;border-radius:30px}",
    "p{position:relative;z-index:0}p::before{content:'';position:absolute;inset:9px;z-index:-1;"
    "backdrop-filter:invert(1)}",
    "p{break-before:page;box-shadow:0 12px 24px #000}",
    "p{mix-blend-mode:multiply;background:radial-gradient(#f80,#08f)}",
    "p{height:45vh;mask-image:linear-gradient(#000 50%,#0000);background:#f0a}",
    "p{filter:drop-shadow(9px 9px 4px red);letter-spacing:.2em;opacity:.7}",
)


def export(pages, **options):
    return to_pdf(Document(tuple(pages)), measure(pages), **options)


def card(body, css=""):
    rules = "*{margin:0}body{width:1050px;height:600px;font:60px Inter}"
    return parse(f"<style>{rules}{css}</style>{body}", CARD, assets={"p.png": PHOTO})


def drawn(data, index=0, scale=1):
    return pypdfium2.PdfDocument(data)[index].render(scale).to_pil().convert("RGB")


def difference(data, index, shown):
    shot = open_image(next(screenshots([shown])))
    printed = drawn(data, index, shown.canvas.dpi / 72).crop((0, 0, *shot.size))
    return np.abs(np.asarray(printed.reduce(4), float) - np.asarray(shot.reduce(4), float)).mean()


def texts(data):
    return [sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(data)).pages]


def test_the_pdf_has_the_picture_and_the_words_of_the_png():
    chance, pages = random.Random(7), []
    for effect in EFFECTS:
        words = [
            " ".join(chance.sample(["office", "fjord", "Wave", "attic", "41"], 2)) for _ in "ab"
        ]
        canvas = Canvas(chance.randrange(1000, 1200), 500, chance.choice([96, 150, 300]))
        family = chance.choice(["Lora", "Lato", "EB Garamond", "Montserrat"])
        css = (
            f"body{{margin:0;height:500px;font:44px '{family}';background:repeating-linear-gradient"
            "(45deg,#678 0 20px,#fff 20px 40px)}.row{display:flex;gap:40px;padding:50px}"
            f"p{{flex:1;margin:0;padding:30px;height:200px}}{effect}"
        )
        body = "".join(f"<p>{text}</p>" for text in words)
        pages.append((parse(f'<style>{css}</style><div class="row">{body}</div>', canvas), words))
    data = export([shown for shown, _ in pages]).data
    for index, ((shown, words), text) in enumerate(zip(pages, texts(data), strict=True)):
        assert difference(data, index, shown) < 5, EFFECTS[index]  # the stripes' edges give 2
        assert set(text.split()) == set(" ".join(words).split()), EFFECTS[index]


def test_ligatures_and_wide_spacing_extract_as_plain_words():
    shown = page(
        "<h1>Work history</h1><p>steffi@example.com certified workflow</p>",
        "h1{font:20px Montserrat;letter-spacing:.3em;text-transform:uppercase}p{font-family:Lora}",
    )
    data = export([shown]).data
    for text in (texts(data)[0], pdfminer.high_level.extract_text(io.BytesIO(data))):
        assert text.split() == "WORK HISTORY steffi@example.com certified workflow".split()
    assert difference(data, 0, shown) < 0.5


def test_every_text_font_extracts_as_it_was_typed():
    words = "Office 555-010-0199 (A-Z) 10:30 fjord attic The 1/2 [OK] 3x4"
    families = [
        name for name, kind in fonts.FAMILIES.items() if kind in ("sans", "serif", "condensed")
    ]
    body = "".join(f"<p style=\"font-family:'{name}'\">{words}</p>" for name in families)
    shown = parse(f"<body style='font-variant-numeric:lining-nums'>{body}", Canvas(1100, 2400))
    lines = texts(export([shown]).data)[0].splitlines()
    assert {name: line for name, line in zip(families, lines, strict=True) if line != words} == {}


def test_pages_that_share_their_css_print_in_one_job_with_their_own_art():
    art = (
        '<svg width="600" height="300"><linearGradient id="g"><stop stop-color="{}"/>'
        '</linearGradient><rect width="600" height="300" fill="url(#g)"/></svg><img src="p.png">'
    )
    photos = {color: encode_image(Image.new("RGB", (99, 80), color)) for color in ("red", "blue")}
    pages = [page(art.format(color), assets={"p.png": photo}) for color, photo in photos.items()]
    assert len(start_printing(pages, measure(pages))) == 1
    data = export(pages).data
    assert [difference(data, *pair) < 1 for pair in enumerate(pages)] == [True, True]


@pytest.mark.parametrize("count", [1, 2])
def test_right_to_left_pages_print_in_place(count):
    css = "*{margin:0}body{width:1050px;height:600px;background:linear-gradient(90deg,red,blue)}"
    shown = parse(f'<html dir="rtl"><style>{css}</style><p>مرحبا</p>', CARD)
    assert difference(export([shown] * count).data, count - 1, shown) < 1


def test_the_largest_picture_is_painted_to_its_last_corner():
    shown = parse(
        '<body style="margin:0;height:100vh;background:linear-gradient(#000,#00f)">',
        Canvas(10000, 6400),
    )
    picture = Image.open(io.BytesIO(next(screenshots([shown], kind="jpeg"))))
    picture.draft("RGB", (1250, 800))
    assert picture.getchannel("R").getextrema()[1] < 20


@pytest.mark.parametrize("name", ["book-cover", "event-flyer", "ticket"])
def test_a_page_printed_with_others_looks_as_it_does_alone(name):
    shown, layout = open_page((SAMPLES / f"pages/{name}.html").read_text("utf-8"))
    pdfs = PrintRun([shown] * 2, [layout] * 2).separate()[-1], PrintRun([shown]).together()
    shared, alone = (np.asarray(drawn(pdf, scale=0.5), int) for pdf in pdfs)
    assert np.abs(shared - alone).mean() < 0.5


def test_mixed_pages_keep_their_order_sizes_links_and_bookmarks():
    first = parse(
        page_html("<h1>Menu</h1>").replace("<html>", '<html lang="fr">'), Canvas(600, 400)
    )
    link = '<h2>Wine<br>list</h2><a href="https://example.com/w" style="display:block">Order</a>'
    reader = pypdf.PdfReader(io.BytesIO(export([first, card(link), first]).data))
    assert [round(sheet.mediabox.width) for sheet in reader.pages] == [450, 252, 450]
    assert (reader.metadata.title, reader.root_object["/Lang"]) == ("Menu", "fr")
    menu, (wine,), _ = reader.outline
    assert (menu.title, wine.title) == ("Menu", "Wine list")
    assert reader.get_destination_page_number(wine) == 1
    (annotation,) = (own.get_object() for own in reader.pages[1]["/Annots"])
    assert annotation["/A"]["/URI"] == "https://example.com/w"
    assert annotation["/Rect"][2] == pytest.approx(252, abs=0.5)


def test_bleed_extends_the_artwork_but_not_the_words():
    shown = card("<p>Edge</p>", "body{background:linear-gradient(90deg,#f00 50%,#00f 0)}")
    data = export([shown], bleed_mm=3).data
    (sheet,) = pypdf.PdfReader(io.BytesIO(data)).pages
    assert (sheet.trimbox.width, sheet.trimbox.height) == (252, 144)
    assert sheet.bleedbox.width == pytest.approx(252 + 6 * MM, abs=0.01)
    assert sheet.extract_text().split() == ["Edge"]
    picture = drawn(data, scale=10 / MM)  # ten pixels to the millimetre; the trim is 8 mm in
    assert picture.getpixel((55, 55)) == picture.getpixel((79, 300)) == (255, 0, 0)
    assert picture.getpixel((picture.width - 55, picture.height - 55)) == (0, 0, 255)
    assert picture.getpixel((40, 300)) == (255, 255, 255)
    assert min(picture.getpixel((x, 20))[0] for x in (79, 80)) < 200  # a crop mark


def centres(data, index, word):
    text = pypdfium2.PdfDocument(data)[index].get_textpage()
    boxes = [
        text.get_charbox(n) for n in range(text.count_chars()) if text.get_text_range(n, 1) == word
    ]
    return [((left + right) / 2, (bottom + top) / 2) for left, bottom, right, top in boxes]


@pytest.mark.parametrize(("sheet", "bleed_mm", "count"), [("a4", 0, 10), ("a4-landscape", 3, 10)])
def test_a_card_fills_the_sheet_with_each_back_behind_its_front(sheet, bleed_mm, count):
    sheet, css = Canvas.parse(sheet), "body{display:grid;place-items:start center}"
    exported = export([card("O", css)] * 2, sheet=sheet, bleed_mm=bleed_mm)
    fronts, backs = (centres(exported.data, side, "O") for side in (0, 1))
    assert len(fronts) == count and "both sides" in exported.notes[0]
    turned_over = [(sheet.size_pt[0] - x, y) for x, y in backs]
    assert max(min(math.dist(front, back) for back in turned_over) for front in fronts) < 0.5


def test_rows_follow_one_another_on_sheets():
    pages = [card(f"<p>Guest{number}</p>") for number in range(12)]
    parts = [PrintRun(own, measure(own)).together() for own in (pages[:7], pages[7:])]
    found = [text.split() for text in texts(join_pdfs(parts, sheet=A4))]
    assert found == [[f"Guest{n}" for n in range(10)], ["Guest10", "Guest11"]]


def test_quarters_of_a_sheet_fill_it_and_larger_pages_are_refused():
    quarter = parse("<p>Hi</p>", Canvas.parse("a6"))
    assert "holds 4" in export([quarter], sheet=A4).notes[0]
    with pytest.raises(InputError, match="larger sheet"):
        export([quarter], sheet=CARD)
    with pytest.raises(InputError, match="different sizes"):
        export([quarter, card("Hi")], sheet=A4)
    with pytest.raises(InputError, match="bleed"):
        export([quarter], bleed_mm=-1)


def test_a_photo_with_too_few_pixels_for_paper_is_a_warning():
    assert export([card('<img src="p.png" width="400">')]).notes == ()
    (note,) = export([card('<img src="p.png" width="600">')]).notes
    assert "100 ppi" in note and "300 px wide" in note
    assert export([page('<img src="p.png" width="600">', assets={"p.png": PHOTO})]).notes == ()


def rich_files():
    css = "body{background:linear-gradient(#fed,#fff);font-size:14px}h2{letter-spacing:.2em}"
    css += "li::before{content:'No '}td:empty{background:red}"
    rich = page(RICH, css, assets={"p.png": PHOTO})
    pages = [rich, card("<h3>Card</h3>مرحبا नमस्ते 你好"), rich]
    run = PrintRun(pages, measure(pages))
    return {
        "mixed": export(pages).data,
        "bleed": export([rich], bleed_mm=3).data,
        "sheet": export([rich], sheet=A4, bleed_mm=2).data,
        "joined": join_pdfs([run.together(), run.separate()[2]]),
    }


def test_every_tag_leads_back_to_its_page_after_joining():
    pdf = pikepdf.open(io.BytesIO(rich_files()["joined"]))
    owners = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
    for sheet, part in zip(pdf.pages, pdf.Root.StructTreeRoot.K.K, strict=True):
        for element in owners[sheet.StructParents]:
            assert element.Pg.objgen == sheet.objgen
            while element.S != "/Part":
                element = element.P
            assert element.objgen == part.objgen


@pytest.mark.skipif(not shutil.which("verapdf"), reason="veraPDF is not installed")
def test_verapdf_finds_the_files_accessible(tmp_path):
    for name, data in rich_files().items():
        (tmp_path / f"{name}.pdf").write_bytes(data)
    command = ["verapdf", "-f", "ua1", "--format", "text", "-v", *tmp_path.iterdir()]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    assert report.count("PASS") == 4, report


def test_labels_lie_where_their_stock_has_them_without_cut_marks():
    stock = label_stock("Avery 5163")
    label = parse('<body style="background:#000">', Canvas.parse("avery-5163"))
    dark = np.array(drawn(export([label], sheet=stock).data, scale=160 / 72))[..., 0] < 128
    across, down = (np.flatnonzero(np.diff(dark.any(axis=axis))) + 1 for axis in (0, 1))
    assert across / 160 == pytest.approx([0.156, 4.156, 4.344, 8.344], abs=0.01)
    assert down / 160 == pytest.approx([0.5, 10.5], abs=0.01)
    with pytest.raises(InputError, match="--size avery-5163"):
        export([card("Hi")], sheet=stock)


def test_a_tent_has_its_page_on_both_faces_head_to_head():
    sheet = Canvas.parse("a4")
    data = export([card("<p>Q</p>")], sheet=Tents(sheet)).data
    letters = centres(data, 0, "Q")
    turned = [(sheet.size_pt[0] - x, sheet.size_pt[1] - y) for x, y in letters]
    assert len(letters) >= 8
    assert max(min(math.dist(one, other) for other in turned) for one in letters) < 1


def test_a_booklet_reads_in_order_when_it_is_folded():
    data = export([card(f"<p>{letter}</p>") for letter in "ABCDEFG"], sheet="booklet").data
    sides = [
        {c: int(x // CARD.size_pt[0]) for c in "ABCDEFG" for x, _ in centres(data, side, c)}
        for side in range(4)
    ]
    assert sides == [{"A": 1}, {"B": 0, "G": 1}, {"F": 0, "C": 1}, {"D": 0, "E": 1}]
