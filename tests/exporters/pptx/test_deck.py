"""Decks reopened with python-pptx. The pages are 96 px to the inch, so a pixel is 9,525 EMU."""

import io
import struct
import zipfile

import pytest
from fontTools.ttLib import TTFont
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.enum.dml import MSO_COLOR_TYPE
from pptx.enum.shapes import MSO_SHAPE, MSO_SHAPE_TYPE
from pptx.opc.constants import RELATIONSHIP_TYPE

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.core.pictures import encode_image
from anypage.dialect import parse
from anypage.exporters.pptx import to_pptx
from anypage.resources.font_files import face_file
from anypage.resources.fonts import Face

EMU = 9525
CANVAS = Canvas(600, 400)
PHOTO = encode_image(Image.linear_gradient("L").resize((400, 100)).convert("RGB"))


def page(body, css="", canvas=CANVAS):
    rules = "*{margin:0}body{font:24px/36px Inter}img{display:block}"
    return parse(f"<style>{rules}{css}</style>{body}", canvas, assets={"photo.png": PHOTO})


def deck_of(pages):
    return to_pptx(Document(tuple(pages)))


def shapes(body, css=""):
    return list(Presentation(io.BytesIO(deck_of([page(body, css)]).data)).slides[0].shapes)


def box(shape):
    return [round(side / EMU) for side in (shape.left, shape.top, shape.width, shape.height)]


def runs(shape):
    return shape.text_frame.paragraphs[0].runs


def xml(shape, path):
    return shape._element.xpath(path)


def rgb(color, shape):
    """A colour as RRGGBB, through the theme if it is named."""
    if color.type == MSO_COLOR_TYPE.RGB:
        return str(color.rgb)
    master = shape.part.slide_layout.slide_master
    slot = master.element.find("{*}clrMap").get(color.theme_color.xml_value)
    return theme(master).find(f".//{{*}}{slot}")[0].get("val")


def theme(master):
    return etree.fromstring(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)


def test_a_paragraph_rewraps_in_a_box_that_gives_the_browser_s_lines():
    body, css = "<p>Seven lanterns over the quiet harbour wall<br>at dusk</p>", "p{width:220px}"
    (shape,) = shapes(body, css)
    assert shape.text_frame.text == "Seven lanterns over the quiet harbour wall\vat dusk"
    assert shape.text_frame.word_wrap
    assert shape.text_frame.paragraphs[0].line_spacing == 1.25  # 36 px over 1.2 times 24 px
    width = f"p{{width:{shape.width / EMU}px}}"
    before, after = measure([page(body, css), page(body, width)], line_texts=True)
    assert before.texts[0].line_texts == after.texts[0].line_texts


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("lantern-making workshops", "lantern-making workshops"),
        ("<b>harbour</b> <i>festival</i>", "harbour festival"),
        ("friends@<wbr>hill.example", "friends@\vhill.example"),
    ],
)
def test_joining_lines_neither_adds_nor_loses_a_space(words, written):
    (shape,) = shapes(f"<p>{words}</p>", "p{width:150px}")
    assert shape.text_frame.text == written


def test_a_single_line_has_width_to_spare():
    (shape,) = shapes("<p>Open late</p>", "p{float:left}")
    assert box(shape)[2] > 1.08 * measure([page("<p>Open late</p>")])[0].texts[0].box.w


def test_only_text_that_a_wider_font_would_push_out_of_its_box_shrinks():
    tight, roomy = shapes("<p>Summer market today</p><h2>Free</h2>", "*{font:60px Anton}")
    assert [len(xml(shape, ".//a:normAutofit")) for shape in (tight, roomy)] == [1, 0]


@pytest.mark.parametrize(("family", "leading"), [("Poppins", 48), ("Lora", 72), ("Inter", 40)])
def test_baselines_follow_powerpoint_s_rule(family, leading):
    body, css = "<p>One<br>two</p>", f"p{{margin:50px;font:40px/{leading}px {family}}}"
    (shape,) = shapes(body, css)
    font = TTFont(io.BytesIO(face_file(Face(family, 400, False))))
    share = font["OS/2"].usWinAscent / (font["OS/2"].usWinAscent + font["OS/2"].usWinDescent)
    (paragraph,) = shape.text_frame.paragraphs
    pitch = paragraph.line_spacing
    seat = 1.2 * 40 * (share * pitch if pitch >= 1 else pitch - 1 + share)
    marked = page('<p>One<img src="photo.png" style="display:inline;height:1px"></p>', css)
    baseline = measure([marked])[0].pictures[0].box.bottom
    assert (shape.top + paragraph.space_before) / EMU + seat == pytest.approx(baseline, abs=1)
    assert xml(shape, ".//@spcFirstLastPara | .//a:endParaRPr/@sz") == ["1", "3000"]


def test_code_keeps_its_indents_and_chinese_its_lines():
    code, chinese = shapes(
        "<pre>if a:\n  b  = 1</pre><p>营业收入同比增长18.5%，其中线上渠道贡献了增量</p>",
        "p{width:250px;text-align:justify}",
    )
    assert code.text_frame.text.replace("\u00a0", " ") == "if a:\v  b  = 1"
    assert chinese.text_frame.text.count("\v") == 2 and box(chinese)[2] > 275


def test_code_with_line_break_tags_keeps_its_spaces():
    body = "<p><span>a   # one<br>  }<br>}</span></p>"
    (code,) = shapes(body, "p{white-space:pre-wrap;font-family:'Roboto Mono'}")
    assert code.text_frame.text.replace("\u00a0", " ") == "a   # one\v  }\v}"


def test_runs_keep_their_font_colour_spacing_and_link():
    (shape,) = shapes(
        "<p>a &lt;b&gt; <b>bold</b> <i>semi</i> "
        '<a href="https://example.com/a b?c=1&d">link</a></p>',
        "p{color:#102030;letter-spacing:2px;text-transform:uppercase;text-align:center}"
        "i{font-weight:600}",
    )
    assert shape.text_frame.text == "a <b> bold semi link"
    plain, bold, semi, link = (run for run in runs(shape) if run.text.strip())
    assert (plain.font.size.pt, rgb(plain.font.color, shape)) == (18, "102030")
    assert (bold.font.name, bold.font.bold) == ("+mj-lt", True)
    assert (semi.font.name, semi.font.bold, semi.font.italic) == ("Inter SemiBold", False, True)
    assert link.hyperlink.address == "https://example.com/a%20b?c=1&d"
    assert xml(shape, "(.//a:rPr)[1]/@spc | (.//a:rPr)[1]/@cap") == ["all", "150"]
    assert xml(shape, ".//a:pPr/@algn") == ["ctr"]


def test_right_to_left_text_names_its_own_font():
    (shape,) = shapes('<p dir="rtl">مرحبا</p>')
    assert xml(shape, ".//a:pPr/@rtl | .//a:rPr/@lang | .//a:rPr/a:cs/@typeface") == [
        "1",
        "ar",
        "Noto Sans Arabic",
    ]


def test_a_phone_number_keeps_its_order_in_right_to_left_text():
    (shape,) = shapes('<p dir="rtl">هاتف <span dir="ltr">01 23 45</span></p>')
    assert shape.text_frame.text == "هاتف \u200e01 23 45\u200e"


def test_list_markers_become_bullets_and_counters_become_text():
    first, second, step = shapes(
        '<ol start="3"><li>Mix</li></ol><ul><li>Bake</li></ul><p>Serve</p>',
        'p{counter-reset:n 7}p::before{content:counter(n) ". "}',
    )
    assert xml(first, ".//a:buAutoNum/@startAt") == ["3"]
    assert xml(second, ".//a:buChar/@char") == ["•"]
    assert [shape.text_frame.text for shape in (first, second, step)] == ["Mix", "Bake", "7. Serve"]


def test_hidden_text_stays_out_of_the_deck():
    found = shapes(
        '<p style="visibility:hidden">a</p><p style="opacity:0">b</p><p hidden>c</p>'
        '<p style="height:0;overflow:hidden">d</p><p>shown</p>'
    )
    assert [shape.text_frame.text for shape in found] == ["shown"]


def test_a_turned_card_is_one_rounded_shape_under_its_turned_text():
    card, text = shapes(
        "<p>Sale</p>",
        "p{margin:100px;box-sizing:border-box;width:200px;height:100px;rotate:45deg;"
        "background:#fc8;border:4px solid #036;border-radius:22px;box-shadow:0 6px 9px #0008}",
    )
    assert card.auto_shape_type == MSO_SHAPE.ROUNDED_RECTANGLE
    assert (box(card), card.rotation, text.rotation) == ([102, 102, 196, 96], 45, 45)
    assert (rgb(card.fill.fore_color, card), card.line.width) == ("FFCC88", 4 * EMU)
    assert card.adjustments[0] == pytest.approx(20 / 96, abs=1e-4)
    assert xml(card, ".//a:outerShdw/@dist") == [str(6 * EMU)]


def test_a_fade_to_transparent_keeps_its_hue():
    (shape,) = shapes("<div></div>", "div{height:50px;background:linear-gradient(red,transparent)}")
    assert xml(shape, ".//a:gs/a:srgbClr/@val | .//a:alpha/@val") == ["FF0000", "FF0000", "0"]


def test_a_gradient_of_many_colours_becomes_bands_unless_it_is_translucent():
    css = "div{height:100px;background:linear-gradient(red,%s 30%%,blue)}"
    upper, lower = shapes("<div></div>", css % "lime")
    assert xml(lower, ".//a:gs/a:srgbClr/@val") == ["00FF00", "0000FF"]
    assert (box(upper)[1], box(lower)[1], box(lower)[3]) == (0, 30, 70)
    (scrim,) = shapes("<div></div>", css % "transparent")
    assert scrim.shape_type == MSO_SHAPE_TYPE.PICTURE


def test_z_index_decides_the_order():
    found = shapes(
        '<div class="top"></div><div class="flow"></div><div class="under"></div>',
        "div{height:9px;background:red}.top{position:relative}.under{position:relative;z-index:-1}",
    )
    assert [shape.name for shape in found] == ["div.under", "div.flow", "div.top"]


def test_a_picture_keeps_its_whole_image_with_crop_shape_and_alt_text():
    (picture,) = shapes(
        '<img src="photo.png" alt="Dusk &amp; dawn">',
        "img{width:100px;height:100px;object-fit:cover;object-position:100% 0;border-radius:50%}",
    )
    assert picture.image.blob == PHOTO.data
    assert (picture.crop_left, picture.crop_right) == (0.75, 0)
    assert picture.auto_shape_type == MSO_SHAPE.OVAL
    assert xml(picture, ".//p:cNvPr/@descr") == ["Dusk & dawn"]


def test_an_ancestor_that_hides_overflow_crops_the_picture():
    (picture,) = shapes('<div><img src="photo.png"></div>', "div{width:100px;overflow:hidden}")
    assert (box(picture), picture.crop_right) == ([0, 0, 100, 100], 0.75)


def test_an_effect_is_drawn_alone_without_its_text_and_reported():
    deck = deck_of(
        [
            page(
                "<p>Words on stripes<b></b></p>",
                "body{background:navy}b{display:block;height:20px;background:lime}"
                "p{width:300px;"
                "background:repeating-linear-gradient(90deg,red 0 10px,#0000 0 20px)}",
            )
        ]
    )
    slide = Presentation(io.BytesIO(deck.data)).slides[0]
    (drawn,) = (shape for shape in slide.shapes if shape.shape_type == MSO_SHAPE_TYPE.PICTURE)
    colors = Image.open(io.BytesIO(drawn.image.blob)).getcolors()
    assert {color for _, color in colors} == {(255, 0, 0, 255), (0, 0, 0, 0)}
    assert "Words on stripes" in [shape.name for shape in slide.shapes]
    assert rgb(slide.slide_layout.slide_master.background.fill.fore_color, drawn) == "000080"
    assert any("patterned fills (1)" in note for note in deck.notes)


def test_fonts_are_embedded_and_delivered_under_the_names_that_runs_use():
    deck = deck_of([page('<p style="font-weight:600">Hi <b style="font-weight:700">you</b></p>')])
    assert sorted(deck.fonts) == ["Inter-Bold.ttf", "InterSemiBold-Regular.ttf"]
    assert "Inter, Inter SemiBold" in deck.notes[0]
    embedded = zipfile.ZipFile(io.BytesIO(deck.data)).read("ppt/fonts/font2.fntdata")
    whole, font_size = struct.unpack_from("<2L", embedded)
    assert whole == len(embedded) and embedded[34:36] == b"LP"
    for data in (embedded[-font_size:], deck.fonts["InterSemiBold-Regular.ttf"]):
        font = TTFont(io.BytesIO(data))
        assert font["name"].getDebugName(1) == "Inter SemiBold"
        assert ord("é") in font.getBestCmap()


def test_slides_share_their_pictures_but_not_their_differences():
    css = "div{width:40px;height:40px;background:conic-gradient(var(--c),blue)}"
    pages = [
        page(
            f'<img src="photo.png"><div style="--c:{("red", "lime")[n % 2]}"></div><p>No. {n}</p>',
            css,
        )
        for n in range(50)
    ]
    data = deck_of(pages).data
    slides = Presentation(io.BytesIO(data)).slides
    assert [slide.shapes.title.text for slide in slides] == [f"No. {n}" for n in range(50)]
    assert sum("media" in name for name in zipfile.ZipFile(io.BytesIO(data)).namelist()) == 3


@pytest.mark.parametrize(
    ("size", "inches"), [("letter", (8.5, 11)), ("728x90", (8.09, 1)), ("9600x960", (56, 5.6))]
)
def test_a_slide_has_the_printed_size_as_far_as_powerpoint_allows(size, inches):
    deck = Presentation(io.BytesIO(deck_of([page("<p>Hi</p>", canvas=Canvas.parse(size))]).data))
    assert (deck.slide_width.inches, deck.slide_height.inches) == pytest.approx(inches, abs=0.01)
    assert not deck.core_properties.last_modified_by
