import re

import pytest
from msgspec.structs import replace

from anypage import browser, quality
from anypage.core.addresses import identified, strings_of, with_texts
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Item, Wishes
from anypage.core.document import Brand, Override
from anypage.core.errors import InputError
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.devices import encoded, marks, month
from anypage.design.library import designs
from anypage.design.samples import sample
from anypage.design.strict import to_strict
from anypage.quality.strict import STRICT_STYLES, dialect_faults
from tests.support.contents import ROLES, random_content
from tests.support.designed import assert_sound_and_whole, logo, photo

FLYER = identified(sample("flyer"))


def made(content=FLYER, pictures=None, **look):
    return design(content, pictures or {}, Look(**look))[0].document


def test_the_same_design_gives_the_same_pages():
    first = made()
    assert made(like=first.design, canvas=first.pages[0].canvas).pages == first.pages


def test_a_changed_date_keeps_the_design():
    dates = ("1 May", "Wednesday 30 September 2027")
    assert len({str(made(with_texts(FLYER, {"i1.value": date})).design) for date in dates}) == 1


def test_variants_are_different_designs():
    drafts = design(FLYER, {}, Look(variants=3))
    assert len({draft.document.design.name for draft in drafts}) == 3


@pytest.mark.parametrize("category", ["event flyer", "notice sign", "instagram post"])
def test_a_funeral_is_never_loud(category):
    content = replace(FLYER, category=category, wishes=Wishes(mood="solemn"))
    assert {"solemn", "serious", "elegant"} & set(designs()[made(content).design.name].moods)


def test_artwork_never_shows_another_subject():
    content = replace(FLYER, title="Open Evening", subtitle="", brand="")
    content = replace(content, category="concert poster", wishes=Wishes(subject="science"))
    for draft in design(content, {}, Look(variants=3)):
        assert "science" in (designs()[draft.document.design.name].subjects or ["science"])


def test_a_brand_gives_its_colour_fonts_and_logo():
    brand = Brand(("#0b5d4b", "#f2a541"), "Lora", "Lato", logo())
    document = made(brand=brand)
    (layout,) = assert_sound_and_whole(document)
    assert "#0b5d4b" in document.pages[0].html
    assert "Lora" in max(layout.texts, key=lambda text: text.size).stack
    assert [picture.src for picture in layout.pictures if picture.src] == ["logo"]


def test_without_decoration_no_word_or_picture_is_added():
    steps = Block("steps", items=(Item(text="dig"), Item(text="plant")))
    content = replace(FLYER, blocks=(*FLYER.blocks, steps))
    document = design(content, {"a.jpg": photo()}, Look(), decorate=False)[0].document
    (layout,) = assert_sound_and_whole(document)
    letters = sorted("".join(text.text for text in layout.texts).replace(" ", ""))
    assert letters == sorted("".join(strings_of(content)).replace(" ", ""))
    assert [picture.src for picture in layout.pictures if picture.src] == ["a.jpg"]


def test_every_role_is_set_whole():
    content = random_content(3, roles=ROLES, images=("a.jpg",))
    content = replace(content, category="report", wishes=Wishes())
    assert_sound_and_whole(made(content, {"a.jpg": photo()}))


@pytest.mark.parametrize("words", ["مهرجان الربيع في الحديقة", "春の音楽祭とマルシェ"])
def test_other_scripts_are_sound(words):
    texts = dict.fromkeys(("title", "subtitle", "brand", "i3.value", "i4.value"), words)
    document = made(with_texts(FLYER, texts))
    assert_sound_and_whole(document)
    assert ('dir="rtl"' in document.pages[0].html) == (words[0] == "م")


def test_an_override_resizes_one_text():
    def size(document):
        (layout,) = browser.measure(document.pages)
        return next(text.size for text in layout.texts if text.text.startswith("Bring"))

    first = made(design="plain-sheet")
    larger = replace(first.design, overrides={"subtitle": Override(1.3)})
    assert size(made(like=larger)) > 1.2 * size(first)


def test_a_ticket_that_cannot_hold_its_text_is_refused_with_a_size_that_does():
    words = Block("paragraph", items=(Item(text="Please arrive in good time. " * 60),))
    content = Content(category="ticket", title="Gala", blocks=(words,))
    with pytest.raises(InputError, match="--size") as refusal:
        made(content)
    size = re.search(r"--size (\S+)", str(refusal.value))[1]
    assert_sound_and_whole(made(content, canvas=Canvas.parse(size)))


def test_a_qr_code_follows_the_link_or_network():
    wifi = (Item(kind="network", value="Cafe;1"), Item(kind="password", value="beans"))
    assert encoded(Item(), FLYER) == "https://alderplots.example.org"
    content = Content(blocks=(Block("facts", items=wifi),))
    assert encoded(Item(), content) == r"WIFI:T:WPA;S:Cafe\;1;P:beans;;"


def test_bars_follow_their_values_on_both_sides_of_zero():
    chart = Block("chart", items=tuple(Item(value=v) for v in ("$1,500", "-$500", "$750")))
    assert [(m.start, m.length) for m in marks(chart)] == [(25, 75), (0, 25), (25, 37.5)]


def test_a_month_puts_each_item_on_its_day():
    items = (Item(label="Sat 8", title="Fair"), Item(label="Weekly", title="Choir"))
    grid = month(Block("calendar", month="2027-05", items=items), "de")
    assert grid.weekdays[0] == "Mo"
    assert grid.days[12] == (8, [items[0]])
    assert grid.others == [items[1]]


def test_a_page_can_be_rewritten_in_the_strict_dialect():
    (page,) = to_strict(made(sample("report"), design="plain-sheet").pages)
    (layout,) = browser.measure([page], styles=STRICT_STYLES)
    assert dialect_faults(layout) + quality.inspect(layout) == []
    assert {text.text for text in layout.texts} == set(strings_of(sample("report")))
    assert "data-" not in page.html


OWN = "<div class='box'>{{ logos() }}{{ head() }}{{ gallery(photos()) }}{{ blocks(rest()) }}</div>"


def test_an_own_template_is_used_and_escapes_text():
    document = made(replace(FLYER, title="<script>{{ 7*7 }}</script>"), template=OWN)
    assert_sound_and_whole(document)
    assert document.design.template == OWN


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ head() }}", "has no place for i1.value"),
        ("{{ content.__class__.__mro__ }}", "unsafe"),
        ("{% include '/etc/hostname' %}", "no loader"),
        ("{{ 'x' * 10000000000 }}", "ordinary size"),
        ("\n{% if %}", "on line 2"),
        ("{# moods = ['angry'] #}", "header"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "ran"),
    ],
)
def test_a_wrong_template_is_explained(source, message, monkeypatch):
    monkeypatch.setattr("anypage.design.templating._OWN_SECONDS", 0.5)
    with pytest.raises(InputError, match=message):
        made(template=source)


def test_an_elegant_style_gets_a_quiet_design_for_a_loud_kind():
    wishes = Wishes(mood="bold", subject="music")
    content = replace(FLYER, category="concert poster", title="Vivaldi", subtitle="", wishes=wishes)
    assert "elegant" in designs()[made(content, styles=("elegant",)).design.name].moods
