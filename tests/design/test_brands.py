import pytest
from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.colors import contrast, from_hex
from anypage.core.content import Block, Content, Item, Run, Wishes
from anypage.core.document import Brand
from anypage.core.pictures import read_picture
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.library import designs
from anypage.design.palette import Palette, chroma, hue_distance, surfaces, with_colors
from anypage.design.samples import sample
from tests.support.designed import assert_sound_and_whole

LOGO = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 130 40">
<path d="M0 0h40v40H0zM48 8h80v9H48z" fill="#0b5d66"/></svg>"""
BRAND = Brand(("#0b5d66", "#d9572b", "#f4b63f"), "Poppins", "Lato", read_picture(LOGO))


def made(content, name):
    document = design(content, {}, Look(design=name, brand=BRAND))[0].document
    return document, assert_sound_and_whole(document)[0]


def text_of(layout, words):
    return next(text for text in layout.texts if words in text.text)


def test_emphasis_on_a_dark_ground_is_another_brand_colour_and_not_a_grey():
    own = Palette.parse(designs()["keynote"].palettes[0])
    tones = surfaces(with_colors(own, [from_hex(color) for color in BRAND.colors]))
    assert chroma(tones["deep"].mark) > 0.5
    for surface in tones.values():
        assert contrast(surface.mark_2, surface.ground) >= 4.5


@pytest.mark.parametrize("name", [name for name, found in designs().items() if found.branded])
def test_a_design_for_brands_shows_a_wide_logo_large_and_without_a_plate(name):
    document, layout = made(sample(designs()[name].sample), name)
    logo = next(p for p in layout.pictures if "logo" in layout.nodes[p.node].classes.split())
    assert logo.box.w > 0.16 * min(layout.canvas.width, layout.canvas.height)
    assert "--plate:1" not in document.pages[0].html


def test_a_poster_keeps_its_lines_in_order_and_the_main_date_largest():
    blocks = (
        Block("facts", items=(Item(kind="date", value="Saturday 17 April 2027, 10am to 4pm"),)),
        Block("paragraph", items=(Item(text="Everyone is welcome"),)),
        Block("facts", items=(Item(kind="date", label="Reply by", value="2 April"),)),
    )
    _, layout = made(
        Content(category="event poster", title="Fair", blocks=blocks), "house-campaign"
    )
    when, said, reply = (text_of(layout, words) for words in ("17 April", "Everyone", "2 April"))
    assert when.lines[0].y < said.lines[0].y < reply.lines[0].y
    assert when.size > reply.size


def test_two_languages_have_titles_of_one_size():
    _, layout = made(sample("sign-bilingual"), "house-bilingual")
    assert text_of(layout, "The lift").size == text_of(layout, "El ascensor").size


def test_a_sign_draws_an_arrow_only_when_one_is_asked_for():
    content = sample("sign-notice")
    pointing = replace(content, wishes=Wishes(devices=("arrow-left",)))
    assert 'class="arrow left"' in made(pointing, "house-notice")[0].pages[0].html
    assert 'class="arrow' not in made(content, "house-notice")[0].pages[0].html


@pytest.mark.parametrize("name", ["house-sheet", "roster-board", "timetable-blocks"])
def test_a_bold_cell_of_a_rota_stands_out_in_black_and_white(name):
    row = Item(cells=("Early", "Bev", (Run("Cover", bold=True),)))
    week = Block("week", header=("Shift", "Mon", "Tue"), items=(row,))
    _, layout = made(Content(category="shift roster", title="Rota", blocks=(week,)), name)
    assert contrast(text_of(layout, "Cover").backdrop, text_of(layout, "Bev").backdrop) > 7


def test_a_face_without_vietnamese_letters_gives_way():
    _, layout = made(Content(lang="vi", title="Chích ngừa miễn phí"), "house-notice")
    assert "Poppins" not in text_of(layout, "ngừa").stack


def test_a_brand_red_is_not_lightened_to_read_on_its_navy():
    own = Palette.parse(designs()["house-campaign"].palettes[0])
    navy, red = from_hex("#14304a"), from_hex("#cf3a28")
    tones = surfaces(with_colors(own, [navy, red]))["accent"]
    for mark in (tones.mark, tones.mark_2):
        assert chroma(mark) < 0.2 or hue_distance(mark, red) > 0.15


def test_a_logo_with_a_yellow_emblem_keeps_its_black_name_on_a_light_ground():
    logo = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 40">
    <circle cx="20" cy="20" r="20" fill="#ffc72c"/><path d="M48 15h66v9H48z"/></svg>"""
    brand = Brand(("#ffc72c", "#111111"), "Poppins", "Lato", read_picture(logo))
    look = Look(design="house-campaign", brand=brand)
    html = design(sample("poster-fair"), {}, look)[0].document.pages[0].html
    assert 'class="sign-off"' in html
    assert "--plate:1" not in html


def test_the_price_is_the_largest_thing_on_an_upright_tag():
    offer = Block("offer", items=(Item(value="$1,450", was="$1,800"),))
    content = Content(category="product label", title="Touring bicycle", blocks=(offer,))
    look = Look(design="house-label", brand=BRAND, canvas=Canvas.parse("4x6in"))
    layout = assert_sound_and_whole(design(content, {}, look)[0].document)[0]
    assert text_of(layout, "1,450").size > 1.4 * text_of(layout, "Touring").size


@pytest.mark.parametrize("size", ["a4", "a4-landscape", "1080x1080"])
@pytest.mark.parametrize("count", [3, 4])
def test_several_languages_are_set_alike(size, count):
    said = [
        ("Pool closed", "We open again on Monday."),
        ("Piscina cerrada", "Abrimos de nuevo el lunes."),
        ("Basen nieczynny", "Otwieramy w poniedziałek."),
        ("Piscine fermée", "Nous rouvrons lundi."),
    ][:count]
    blocks = [Block("paragraph", items=(Item(text=said[0][1]),))] + [
        Block("paragraph", heading=title, items=(Item(text=line),), place="translation")
        for title, line in said[1:]
    ]
    content = Content(category="notice sign", title=said[0][0], blocks=tuple(blocks))
    document = design(content, {}, Look(canvas=Canvas.parse(size), brand=BRAND))[0].document
    layout = assert_sound_and_whole(document)[0]
    for peers in zip(*said, strict=True):
        assert len({text_of(layout, words[:9]).size for words in peers}) == 1


def test_a_logo_with_a_bright_emblem_and_a_dark_name_stays_on_light_paper():
    logo = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 130 40">
    <path d="M0 0h40v40H0z" fill="#f4a81d"/><path d="M48 18h80v5H48z" fill="#1f6b4e"/></svg>"""
    brand = Brand(("#1f6b4e", "#f4a81d"), logo=read_picture(logo))
    look = Look(design="house-campaign", brand=brand)
    html = design(sample("poster-fair"), {}, look)[0].document.pages[0].html
    assert 'class="sign-off"' in html
    assert "--plate:1" not in html


def test_an_address_has_every_line_in_one_size():
    _, layout = made(sample("label-address"), "house-address")
    assert text_of(layout, "Imogen").size == text_of(layout, "MB4").size


def test_a_translation_into_arabic_starts_at_the_right():
    arabic = Block("paragraph", heading="مغلق", place="translation")
    content = Content(category="notice sign", title="Closed today", blocks=(arabic,))
    _, layout = made(content, "house-bilingual")
    assert text_of(layout, "مغلق").lines[0].x > layout.canvas.width / 2
