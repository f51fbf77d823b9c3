import re

import pytest
from msgspec.structs import replace

from anypage.browser import measure
from anypage.composer import design
from anypage.core.canvas import Canvas
from anypage.core.document import Brand
from anypage.core.errors import InputError
from anypage.core.outline import Block, Figure, Item, Outline
from anypage.core.requests import Look
from anypage.quality import inspect
from anypage.quality.placement import placement
from tests.support.outlines import logo, photo, strings_in

FACTS = Block("facts", items=(Item("Date", value="12 June"), Item("Where", value="Harbour Park")))
FLYER = Outline("Lantern Night", subtitle="Music by the water", blocks=(FACTS,))
LOOK = Look("event flyer", ("retro",), Canvas(850, 1100))


def designed(outline=FLYER, pictures=None, decorate=True, **look):
    drafts = design(
        outline, pictures or {}, replace(LOOK, **look), decorate=decorate, effort="quick"
    )
    return drafts[0].page


def laid_out(*arguments, **options):
    return measure([designed(*arguments, **options)], line_texts=True)[0]


def text_named(layout, words):
    return next(text for text in layout.texts if text.text == words)


def test_the_same_seed_gives_the_same_page_and_another_seed_another():
    assert designed(seed=3) == designed(seed=3)
    assert len({designed(seed=seed).html for seed in range(3)}) == 3


def test_variants_differ_in_structure_and_are_all_finished():
    drafts = design(FLYER, {}, replace(LOOK, styles=("bold",), variants=4))
    assert len({draft.provenance["skeleton"] for draft in drafts}) == 4
    assert not any(map(inspect, measure([draft.page for draft in drafts])))
    drawings = [asset for draft in drafts for asset in draft.page.assets.values()]
    assert drawings
    assert all(re.search(rb"<(path|circle|rect)", asset.data) for asset in drawings)


def test_the_title_dominates_and_is_the_main_heading():
    page = designed()
    title, *rest = sorted(measure([page])[0].texts, key=lambda text: -text.size)
    assert title.text == "Lantern Night"
    assert title.size > 2 * rest[0].size
    assert 'role="heading" aria-level="1">Lantern Night<' in page.html
    assert "<title>Lantern Night</title>" in page.html


def test_the_palette_and_fonts_are_custom_properties_and_no_rule_is_idle():
    html = designed().html
    for name in ("paper", "ink", "accent", "accent-2", "display-font", "body-font"):
        assert f"--{name}:" in html
    css = html[html.index("<style>") : html.index("</style>")]
    used = set(" ".join(re.findall(r'class="([^"]*)"', html)).split())
    selectors = re.sub(r"\{[^}]*\}|:not\([^)]*\)", " ", css)
    assert set(re.findall(r"\.([\w-]+)", selectors)) <= used
    assert set(re.findall(r"var\(--([\w-]+)", css)) <= set(re.findall(r"--([\w-]+):", css))
    assert not re.search(r"\d(rem|rcap|rlh|rch)", css)


def test_markup_in_the_users_words_stays_text():
    title = '<img src=x> & "Co" </style>'
    layout = laid_out(Outline(title), decorate=False)
    assert [text.text for text in layout.texts] == [title]
    assert not layout.pictures


def test_without_decoration_no_number_icon_or_picture_is_added():
    steps = Block("steps", items=(Item(text="Grind the beans"), Item(text="Pour the water")))
    outline = replace(FLYER, blocks=(FACTS, steps))
    plain = laid_out(outline, decorate=False)
    assert sorted(text.text for text in plain.texts) == sorted(strings_in(outline))
    assert not plain.pictures
    assert {"1", "2"} <= {text.text for text in laid_out(outline).texts}


def test_a_long_word_is_never_broken():
    word = "Donaudampfschifffahrt"
    title = text_named(laid_out(Outline(word), canvas=Canvas(500, 900)), word)
    assert title.line_texts == (word,)
    assert title.box.right <= 500


def test_placeholders_are_marked_and_fields_pass_through():
    code = Block("qr", items=(Item(value="https://example.com/{{id}}"),))
    outline = Outline(
        "{{name}}", subtitle="[Course]", blocks=(code,), figures=(Figure("{{photo}}"),)
    )
    html = designed(outline).html
    assert re.search(r'class="[^"]*placeholder[^"]*">\[Course\]<', html)
    for kept in (">{{name}}<", 'src="qr:https://example.com/{{id}}"', 'src="{{photo}}"'):
        assert kept in html


def test_a_right_to_left_page_is_mirrored():
    prices = {"قهوة عربية": "12", "شاي": "8", "عصير": "9", "ماء": "3"}
    dishes = Block("priced", items=tuple(Item(title=n, value=v) for n, v in prices.items()))
    layout = laid_out(Outline("مقهى النخيل", blocks=(dishes,), lang="ar"), category="price list")
    assert text_named(layout, "12").box.right < text_named(layout, "قهوة عربية").box.x
    assert not inspect(layout)


def test_a_logo_is_whole_and_gets_a_ground_that_it_shows_on():
    page = designed(pictures={"mark.png": logo("#150a20")})
    (shown,) = [p for p in measure([page])[0].pictures if p.src == "mark.png"]
    assert shown.fit == "contain"
    assert re.search(r'class="logo backed"[^>]*background:#f', page.html)


def test_a_brand_fixes_colour_fonts_and_logo():
    brand = Brand(("#0b5d4b",), "Lora", "Jost", logo("#0b5d4b"))
    page = designed(brand=brand)
    layout = measure([page])[0]
    assert "--accent:#0b5d4b" in page.html
    assert "Lora" in text_named(layout, "Lantern Night").stack
    assert "Jost" in text_named(layout, "Music by the water").stack
    assert brand.logo in page.assets.values()


def test_a_dozen_photos_are_each_placed_once():
    pictures = {f"{number}.jpg": photo(number) for number in range(12)}
    layout = laid_out(pictures=pictures, decorate=False)
    assert placement(layout, strings_in(FLYER), list(pictures)).share == 1
    assert all(picture.fit == "cover" for picture in layout.pictures)


def test_too_much_is_refused_with_a_size_that_holds_it():
    lines = Block("list", items=tuple(Item(text=f"Item number {n} of the list") for n in range(40)))
    outline = replace(FLYER, blocks=(lines,))
    with pytest.raises(InputError, match="would hold it") as refusal:
        designed(outline, canvas=Canvas(300, 200))
    size = Canvas.parse(re.search(r"--size (\S+)", str(refusal.value))[1])
    assert not inspect(laid_out(outline, canvas=size))


def test_more_than_any_page_holds_is_refused_with_a_number_of_pages():
    essay = Block("paragraph", items=(Item(text="word " * 8000),))
    with pytest.raises(InputError, match=r"split it over about \d+ pages"):
        designed(replace(FLYER, blocks=(essay,)), canvas=Canvas.parse("a4"))


@pytest.mark.parametrize(
    ("outline", "message"),
    [(Outline(), "nothing to put"), (Outline("Hi", figures=(Figure("gone.png"),)), "not supplied")],
)
def test_an_outline_that_cannot_be_set_is_bad_input(outline, message):
    with pytest.raises(InputError, match=message):
        designed(outline)


def test_a_style_in_capitals_leaves_passwords_and_addresses_in_their_own_case():
    values = {"Password": "opensesame", "Ask": "Help@example.com", "Where": "Harbour Park"}
    facts = Block("facts", items=tuple(Item(label, value=v) for label, v in values.items()))
    layout = measure(
        [designed(Outline("Wifi", blocks=(facts,)), styles=("bold",))], styles=["text-transform"]
    )[0]
    cases = [
        layout.nodes[text_named(layout, v).node].style["text-transform"] for v in values.values()
    ]
    assert cases == ["none", "none", "uppercase"]


def test_a_tick_stands_in_its_box():
    tasks = Block("checklist", items=(Item("✓", text="Book the hall"), Item(text="Buy lanterns")))
    html = designed(replace(FLYER, blocks=(tasks,))).html
    assert html.count('<p class="box ticked">✓</p>') == html.count('<div class="box">') == 1


@pytest.mark.parametrize("role", ["facts", "paragraph", "list"])
def test_a_separator_stays_on_the_line_of_the_words_it_parts(role):
    words = ("Saturday 3 July", "/", "Noon till late")
    items = [Item(value=text) if role == "facts" else Item(text=text) for text in words]
    acts = Block("entries", items=tuple(Item(title=f"Act {n}", value=f"{n} PM") for n in range(4)))
    blocks = (Block(role, items=tuple(items[:1])), Block(role, items=tuple(items[1:])), acts)
    layout = laid_out(replace(FLYER, blocks=blocks), decorate=False)
    first, separator, last = (text_named(layout, text).box for text in words)
    assert first.y == separator.y == last.y
    assert first.right < separator.x < last.x


def test_a_thin_document_is_set_in_larger_type():
    def agenda(count):
        slots = tuple(Item(f"{8 + n}:00", f"Report of committee {n}") for n in range(count))
        outline = Outline("Board meeting", blocks=(FACTS, Block("schedule", items=slots)))
        return laid_out(outline, category="meeting agenda", styles=("corporate",))

    thin, full = agenda(3), agenda(14)
    assert text_named(thin, "8:00").size > 1.3 * text_named(full, "8:00").size
    assert not inspect(thin)


def test_a_closing_sentence_is_a_callout_and_an_opening_one_leads():
    sentence = Block("paragraph", items=(Item(text="Please bring last month's minutes with you."),))
    look = Look("meeting agenda", ("corporate",))
    tasks = Block("steps", items=(Item(text="Approve the budget"), Item(text="Elect a chair")))
    for blocks, treatment in (((tasks, sentence), "callout"), ((sentence, tasks), "lead")):
        (draft,) = design(Outline("Board", blocks=blocks), {}, look, effort="quick")
        assert draft.provenance["treatments"]["paragraph"] == treatment
