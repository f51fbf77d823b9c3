import pytest
from msgspec.structs import replace

from anypage.browser import measure
from anypage.composer import design
from anypage.composer.grouping import regrouped
from anypage.core.outline import Block, Item, Outline
from anypage.core.requests import Look
from tests.support.outlines import photo


def designed(outline, category, style, **look):
    look = Look(category, (style,), **look)
    return design(outline, {}, look, decorate=False, effort="quick")[0].page


def texts_of(*arguments):
    return {text.text: text for text in measure([designed(*arguments)])[0].texts}


@pytest.mark.parametrize(("price", "roles"), [("$90", ["priced", "offer"]), ("$30", ["priced"])])
def test_only_a_far_dearer_closing_item_becomes_an_offer(price, roles):
    items = [Item(title=f"Wash {n}", value=f"${20 + n}") for n in range(5)]
    last = Item(title="Everything", value=price, text="Inside and out")
    blocks = regrouped([Block("priced", items=(*items, last))])
    assert [block.role for block in blocks] == roles
    assert blocks[-1].items[-1] == last


def test_a_call_to_action_takes_its_address_to_the_foot():
    story = Block("paragraph", items=(Item(text="We mend bicycles."),))
    call = Block("offer", items=(Item(title="Book a repair"),))
    link = Block("contacts", items=(Item(value="spokes.example.com"),))
    joined = Item(title="Book a repair", text="spokes.example.com")
    assert regrouped([story, call, link]) == [story, replace(call, items=(joined,), place="footer")]


def test_a_brand_and_a_kicker_share_a_line():
    outline = Outline("Lantern Night", brand="Quay Arts", kicker="Free entry")
    texts = texts_of(outline, "event flyer", "swiss")
    brand, kicker = texts["Quay Arts"].box, texts["Free entry"].box
    assert brand.right < kicker.x
    assert kicker.y < brand.bottom


def test_a_plans_price_is_large_and_above_what_it_buys():
    plans = tuple(Item(title=f"Plan {n}", value=f"${n}9", points=(f"{n} seats",)) for n in (2, 5))
    texts = texts_of(Outline("Pricing", blocks=(Block("cards", items=plans),)), "flyer", "modern")
    assert texts["$29"].box.y < texts["2 seats"].box.y
    assert texts["$29"].size > 1.5 * texts["2 seats"].size


def test_amounts_stand_in_a_column_beside_their_items():
    items = (Item("225 g", text="Flour"), Item("2", text="Eggs"), Item(text="Salt"))
    outline = Outline("Scones", blocks=(Block("list", "Ingredients", items),))
    texts = texts_of(outline, "recipe card", "warm")
    assert texts["225 g"].box.right < texts["Flour"].box.x
    assert texts["Flour"].box.x == texts["Eggs"].box.x == texts["Salt"].box.x


@pytest.mark.parametrize(("names", "keyed"), [(("Yoga", "Swim"), 2), (("Calm", "Hard"), 0)])
def test_tags_are_tinted_only_if_they_name_the_weeks_sessions(names, keyed):
    tags = Block("tags", items=tuple(Item(text=name) for name in names))
    rows = (("9:00", "Early yoga", "Swim club"), ("18:00", "Lane swim", "Late yoga"))
    week = Block("week", header=("", "Mon", "Tue"), rows=rows)
    html = designed(
        Outline("Classes", blocks=(tags, week)), "weekly class timetable", "pastel"
    ).html
    assert html.count("pill keyed") == keyed


def test_a_chart_darkens_a_slide_unless_its_colours_were_chosen():
    bars = tuple(Item(f"Q{n}", value=str(n), number=n) for n in range(1, 5))
    outline = Outline("Sales rose in every quarter", blocks=(Block("chart", items=bars),))
    own = designed(outline, "presentation slide", "corporate")
    chosen = designed(outline, "presentation slide", "corporate", colors=("#ffffff", "#0b5d4b"))
    assert '<body class="on-deep' in own.html
    assert '<body class="on-paper' in chosen.html


def test_a_posters_band_of_facts_parts_no_two_prices():
    pairs = (("Date", "6 May"), ("Time", "8pm"), ("Early", "$30"), ("Late", "$40"), ("Age", "18+"))
    facts = Block("facts", items=tuple(Item(label=label, value=value) for label, value in pairs))
    look = Look("party flyer", ("neon",), variants=6)
    drafts = design(Outline("Neon Tide", blocks=(facts,)), {}, look)
    (poster,) = (draft for draft in drafts if draft.provenance["skeleton"] == "poster")
    boxes = {text.text: text.box for text in measure([poster.page])[0].texts}
    assert boxes["$30"].y == pytest.approx(boxes["$40"].y, abs=1)


def test_a_second_photo_is_no_speck_on_a_page_with_room():
    pictures = {"a.jpg": photo(1), "b.jpg": photo(2)}
    draft = design(Outline("Open City"), pictures, Look("event flyer", ("swiss",)), decorate=False)
    images = measure([draft[0].page])[0].pictures
    assert len(images) == 2
    assert min(image.box.w for image in images) > 0.2 * draft[0].page.canvas.width
