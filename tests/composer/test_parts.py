import itertools
import random

import pytest
from PIL import Image, ImageDraw

from anypage.browser import measure
from anypage.composer import lettering, palette
from anypage.composer.grouping import regrouped
from anypage.composer.palette import Palette
from anypage.composer.pictures import traits_of
from anypage.core.colors import contrast
from anypage.core.layout import Box
from anypage.core.outline import Block, Item
from anypage.core.pictures import encode_image, open_image
from anypage.resources.catalog.styles import Typeface, styles
from tests.support.outlines import logo, photo
from tests.support.pages import page

PALETTES = [Palette.parse(text) for style in styles().values() for text in style.palettes]


def assert_readable(colors):
    for name, tones in palette.surfaces(colors).items():
        for ink in (tones.text, tones.soft, tones.mark):
            assert min(contrast(ink, tones.ground), contrast(ink, tones.fill)) >= 4.5, (
                name,
                colors,
            )


def test_every_palette_is_readable_on_every_surface():
    for colors in PALETTES:
        assert_readable(colors)
        assert_readable(palette.on_light_paper(colors))


def test_any_wished_for_colours_give_a_readable_palette():
    rng = random.Random(0)
    for _ in range(200):
        wished = [tuple(rng.randbytes(3)) for _ in range(rng.randint(1, 4))]
        exact = rng.random() < 0.5
        colors = palette.with_colors(rng.choice(PALETTES), wished, exact=exact)
        assert_readable(colors)
        assert not exact or colors.accent == wished[0]


@pytest.mark.parametrize(
    "face", [Typeface("Anton", caps=True), Typeface("Lora", 600, italic=True, tracking=0.05)]
)
def test_predicted_widths_are_the_browsers(face):
    css = (
        f"p{{font:{'italic' * face.italic} {face.weight} 40px {face.family};"
        f"letter-spacing:{face.tracking}em;text-transform:{'uppercase' if face.caps else 'none'}}}"
    )
    (text,) = measure([page("<p>Avant-garde Waffles</p>", css)])[0].texts
    assert text.box.w == pytest.approx(
        40 * lettering.width_of("Avant-garde Waffles", face), rel=0.01
    )


def test_a_headline_takes_a_second_line_only_to_be_much_larger():
    face = Typeface("Inter", 700)
    one_line = lettering.size_to_fit("Solar Groove", face, 600, 1)
    assert lettering.headline_size("Solar Groove", face, 600, 900, 1.1 * one_line) == one_line
    assert lettering.headline_size("Solar Groove", face, 600, 900, 1.5 * one_line) > one_line


def test_lines_of_tags_are_even():
    assert lettering.balanced([30] * 4, 100) == [range(2), range(2, 4)]


def test_pictures_are_told_apart():
    cutout = open_image(photo().data).convert("RGBA")
    cutout.paste((0, 0, 0, 0), (0, 0, 100, 240))
    kinds = [traits_of(asset).kind for asset in (photo(), logo(), encode_image(cutout))]
    assert kinds == ["photo", "logo", "cutout"]


@pytest.mark.parametrize("left", [20, 480])
def test_a_crop_keeps_a_subject_that_is_off_centre(left):
    image = Image.linear_gradient("L").resize((600, 200)).convert("RGB")
    ImageDraw.Draw(image).ellipse((left, 50, left + 100, 150), fill="crimson")
    across, _ = traits_of(encode_image(image)).position(1)
    window = Box(4 * across, 0, 200, 200)
    assert window.x <= left
    assert window.right >= left + 100


def test_a_crop_prefers_what_is_in_focus_to_a_blur():
    grain = Image.frombytes("L", (200, 200), random.Random(0).randbytes(200 * 200))
    image = Image.new("L", (200, 600), 128)
    image.paste(grain.resize((6, 6)).resize((200, 200), Image.Resampling.BICUBIC), (0, 0))
    image.paste(grain, (0, 400))
    assert traits_of(encode_image(image.convert("RGB"))).position(1)[1] > 80


def test_a_few_words_join_the_price_before_them_and_closing_contacts_are_the_footer():
    offer, contacts = regrouped(
        [
            Block("facts", items=(Item("Entry", value="$10"),)),
            Block("paragraph", items=(Item(text="Kids go free"),)),
            Block("contacts", "Find us", (Item(value="example.org"),)),
        ]
    )
    assert offer == Block("offer", items=(Item("Entry", text="Kids go free", value="$10"),))
    assert contacts.place == "footer"


def test_any_two_styles_differ_in_more_than_colour_and_type():
    def traits(style):
        shapes = style.heading, style.card, style.picture, style.edge, style.kicker, style.frame
        return *shapes, style.divider, style.pattern, style.motifs[0], style.skeletons[0]

    for one, other in itertools.combinations(styles().values(), 2):
        differences = sum(a != b for a, b in zip(traits(one), traits(other), strict=True))
        assert differences >= 3, (one.name, other.name)
