"""The page says what its source shows, no more and no less, or the draft says where it does not."""

import io

import numpy as np
import pytest
from PIL import Image

from anypage.core.layout import Box
from anypage.core.pictures import encode_image, read_picture
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest
from anypage.derendering import derender
from anypage.derendering.checking import differences
from anypage.derendering.graphics.rules import without_underlines
from anypage.derendering.lettering import Line, Style, Word
from anypage.derendering.lifting.pdf_source import pdf_source
from anypage.derendering.lifting.pixel_text import picture_source
from anypage.derendering.lifting.scans import straightened
from anypage.derendering.source import Source
from anypage.exporters.pdf import to_pdfs
from anypage.resources.fonts import Face
from tests.derendering.test_pdfs import from_pdf, line, stream, written
from tests.support.derendering import edited, photo_bytes, shot, text_named, texts, without_text
from tests.support.pages import SAMPLES, page


def sample(name):
    draft = from_pdf((SAMPLES / "pdf" / name).read_bytes())
    assert not draft.faults
    return draft.page


def words(page):
    return " ".join(texts(page, "h1, h2, p, td"))


def test_a_figure_typed_over_a_covered_one_is_the_only_one():
    assert words(sample("whiteout.pdf")) == "Quote for roof repair Total due: 950"


def test_words_typed_over_covered_or_invisible_ones_are_the_only_ones():
    cover = "1 g 25 140 200 30 re f 0 g "
    hidden = line("Scanned 111", 100, "3 Tr")
    draft = from_pdf(
        written(
            line("Pay Ann 18")
            + cover
            + line("Pay Bob 13")
            + hidden
            + line("Typed 272", 100, "0 Tr")
        )
    )
    assert words(draft.page) == "Pay Bob 13 Typed 272"


def test_a_form_that_inherits_its_size_keeps_every_text():
    assert words(sample("inherited-size.pdf")) == (
        "Membership application Your full name Jane Doe "
        "Please return this form to the club office Signed by the applicant"
    )


def test_a_filled_form_gains_no_shadow():
    form = sample("form.pdf")
    assert "Ada Okafor" in words(form)
    assert "shadow" not in form.html


def test_a_number_that_the_file_misstates_stays_as_it_is_shown():
    cmap = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <39> <0034> endbfchar"
    content = line("Thank you for your order of garden chairs") + line("Total 950", 100)
    font = "/BaseFont/Helvetica/ToUnicode 4 0 R"
    draft = from_pdf(written(content, font=font, more=[stream(cmap)]))
    assert [fault.code for fault in draft.faults] == ["digits-unsure"]
    assert "450" not in words(draft.page)
    assert draft.page.assets


def test_a_region_that_differs_is_reported_and_a_lost_number_is_an_error():
    request = DerenderRequest(written(line("Garden chairs") + line("Total 950", 100)))
    (draft,), source = derender(request), pdf_source(request, next(read_pages(request)), 8)
    assert not draft.faults
    (fault,) = differences(edited(draft.page, ">Total 950<", ">Total<"), source)
    assert (fault.code, fault.severity) == ("differs-from-source", "error")
    assert "Total 950" in fault.message


def test_labels_on_a_photo_take_their_panel_and_frame_with_them():
    css = (
        "body{background:url(photo.png) 0 0/cover;padding:40px;color:#fff;font:700 30px Inter}"
        "p{margin:0}b{display:inline-block;background:#f00;padding:8px 20px}"
        "div{border:6px solid #fff;margin-top:30px;padding:24px;display:flex;gap:40px}"
    )
    body = "<b>Live</b><div><p>5 May</p><p>Leeds</p></div>"
    (data,) = to_pdfs([page(body, css, assets={"photo.png": read_picture(photo_bytes())})])
    flyer = from_pdf(data).page
    (photo,) = (np.asarray(Image.open(io.BytesIO(a.data)), int) for a in flyer.assets.values())
    assert photo[..., 0].max() < 200  # neither the red panel nor the white frame is left in it

    longer = edited(flyer, ">5 May<", ">25 September<")
    date, city = text_named(longer, "September"), text_named(longer, "Leeds")
    assert (len(date.lines), date.lines[0].right < city.lines[0].x) == (1, True)

    wrapped = edited(flyer, ">Leeds<", ">Newcastle upon Tyne, by the quay and the old bridge<")
    bare = np.asarray(Image.open(io.BytesIO(without_text(wrapped))).convert("RGB"))
    frame = np.flatnonzero(bare[:, 300].min(axis=1) > 240)
    lines = text_named(wrapped, "Newcastle").lines
    assert len(lines) > 1
    assert frame[0] < lines[0].y < lines[-1].bottom < frame[-1]


@pytest.mark.parametrize(
    ("body", "css"),
    [
        ("<h1>Summer sale<br>starts today</h1>", "body{background:#fd3}h1{rotate:-2deg}"),
        ("<h1>Summer sale<br>starts today</h1>", "h1{rotate:-2deg}"),
        (
            f"<div>{'<p>Every chair and lamp in the shop</p>' * 6}</div><p>Open until six</p>",
            "div{rotate:2deg}p{margin:14px 0}",
        ),
    ],
)
def test_text_that_is_tilted_on_purpose_is_not_taken_for_a_skewed_scan(body, css):
    design = page(body, "body{background:#fff;padding:30px}h1{font:800 70px Inter}" + css)
    pixels = np.asarray(Image.open(io.BytesIO(shot(design))).convert("RGB"))
    assert straightened(pixels) is pixels


@pytest.mark.parametrize(
    ("below", "is_underline"),
    [
        ("<p>homemade members menu on seven common summer mornings, we assume</p>", False),
        ("<hr>", True),
    ],
)
def test_a_small_line_close_below_a_headline_is_no_underline(below, is_underline):
    css = (
        "body{background:#fff;padding:110px 30px;color:#000}"
        "p{font:900 11px/11px Inter}hr{border:0;border-top:6px solid #000;width:420px}"
    )
    plate = np.asarray(Image.open(io.BytesIO(shot(page(below, css)))).convert("RGB"))
    style = Style(Face("Inter", 800, False), 100, (0, 0, 0))
    headline = Line.of([Word("MARKET", 32, 450, style)], 104)
    source = without_underlines(Source(plate, [headline], plate, lambda: plate, [], [], 0, "ocr"))
    assert source.lines[0].words[0].underlined == is_underline


def test_a_large_picture_is_faultless_and_a_loss_on_it_is_placed_in_its_own_pixels():
    pixels = np.full((2901, 2803, 3), 255, np.uint8)
    pixels[2000:2200, 1500:2100] = 20, 60, 160
    source = picture_source(pixels, 18)
    (draft,) = derender(DerenderRequest(encode_image(Image.fromarray(pixels)).data))
    assert not draft.faults
    (fault,) = differences(edited(draft.page, "#143ca0", "#ffffff"), source)
    assert (fault.severity, fault.box) == ("error", Box(1500, 2000, 600, 200))
