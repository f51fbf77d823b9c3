import random
from collections import Counter

import pytest
from tests.reading import elements

from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.requests import ComposeRequest, Look
from anypage.rules import read_elements
from anypage.rules.result import strings_of

PAGES = [p for path in elements.FILES if path.stem != "held-out" for p in elements.pages(path)]


def read(texts, pictures=(), size="a4", ordered=True):
    assets = {name: Asset.of(name.encode(), "image/png", 8, 8) for name in pictures}
    return read_elements(
        ComposeRequest(tuple(texts), assets, Look(canvas=Canvas.parse(size)), ordered)
    )


def placed(outline):
    return Counter(part for text in strings_of(outline) for part in text.split("\n"))


def test_nearly_all_labelled_records_are_found():
    split = [miss for page in PAGES for miss in elements.misses(page) if isinstance(miss, list)]
    assert len(split) <= 0.06 * sum(len(elements.records(page)) for page in PAGES), split


@pytest.mark.parametrize(
    ("texts", "pair"),
    [
        (["Energy", "180 kcal", "Fat", "7 g", "Sugar", "9 g", "Ingredients"], ["Fat", "7 g"]),
        (["GRADES", "30%", "Essay", "20%", "Quiz", "50%", "Exam"], ["Quiz", "20%"]),
        (["Check-in", "3 pm", "Check-out", "10 am", "House rules"], ["Check-out", "10 am"]),
    ],
)
def test_a_value_goes_with_its_own_name_whichever_comes_first(texts, pair):
    outline = read(["Good to Know", "A few facts for you.", *texts]).outline
    assert pair in list(elements.groups(outline))


@pytest.mark.parametrize(
    ("texts", "records"),
    [
        (
            "Support in March|96%|Solved|Up from 88% last year|12|Agents|Two joined in spring",
            ["Solved|Up from 88% last year|96%", "Agents|Two joined in spring|12"],
        ),
        (
            "Folk Weekend|12–14 June|Doors 7 PM|The Salt Wives|Fri|Jonah Reed|Sat|Weekend pass|£20",
            ["The Salt Wives|Fri", "Jonah Reed|Sat", "Weekend pass|£20"],
        ),
        (
            "OPEN HOUSE|9 Quay Street|$520,000|3|Bedrooms|2|Baths|Sunday 2–4 PM|Kim Lee|555-0109",
            ["Bedrooms|3", "Kim Lee|555-0109"],
        ),
        (
            "Our people|Lena Fox|Founder|Omar Aziz|Finance|Kit Lam|Design",
            ["Lena Fox|Founder", "Omar Aziz|Finance", "Kit Lam|Design"],
        ),
        (
            "Winter Concert|Programme|Bach|Cello Suite No. 1|Interval|Liszt|Sonata in B minor",
            ["Bach|Cello Suite No. 1", "Interval", "Liszt|Sonata in B minor"],
        ),
        (
            "Noodle Bar|Bowls|Ramen|Pork, egg, nori|$13|Udon|Tofu, greens|$12|Cold|Iced tea|$3"
            "|Yuzu soda|$4|Please tell us about any allergies.",
            ["Iced tea|$3", "Yuzu soda|$4"],
        ),
        (
            "Hill Walks|What's included|Six nights' lodging|All meals|A guide|From|€990|per person",
            ["Six nights' lodging", "From|€990|per person"],
        ),
        (
            "Macbeth|A play in five acts|Cast|Banquo|Joe Hart|Duncan|Mia Stone|Malcolm|Ben Ames",
            ["Banquo|Joe Hart", "Malcolm|Ben Ames"],
        ),
        (
            "Who to call|Site manager|555-0101|First aid|555-0102|Security|555-0103",
            ["Site manager|555-0101", "Security|555-0103"],
        ),
        ("Film Club|3 March|Vertigo|1958|10 March|Alien|1979", ["10 March|Alien|1979"]),
        ("Spa Day|Includes|Sauna|Massage|Lunch|Robe hire|£90", ["Robe hire", "£90"]),
        ("Car Wash|Saturday only|Hand wash|Wax|Vacuum|Tyre shine|$35", ["Tyre shine", "$35"]),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_texts_pair_with_their_own_partners(texts, records):
    outline = read(texts.split("|")).outline
    assert set(records) <= {"|".join(group) for group in elements.groups(outline)}
    assert texts.split("|")[0] in (outline.title, outline.kicker)


def test_a_caption_goes_with_the_photo_and_leaves_the_story_whole():
    caption, story = "The new hall. Photo by Kim Lee.", "It opens in May, after two years of work."
    outline = read(["Village News", "Hall is finished", caption, story], ["hall.png"]).outline
    assert outline.figures[0].caption == caption
    assert placed(outline)[caption] == 1


@pytest.mark.parametrize("ordered", [True, False])
def test_every_text_and_picture_is_used_exactly_once(ordered):
    chance = random.Random(1)
    pool = [labelled.text for page in PAGES for labelled in page.texts]
    for _ in range(120):
        texts = [labelled.text for labelled in chance.choice(PAGES).texts]
        for _ in range(chance.randrange(6)):
            at = chance.randrange(len(texts) + 1)
            texts[at : at + chance.randrange(3)] = chance.choices(pool, k=chance.randrange(1, 4))
        names = [f"{n}.png" for n in range(chance.randrange(6))]
        outline = read(texts, names, ordered=ordered).outline
        assert placed(outline) == Counter(texts)
        images = [item.image for block in outline.blocks for item in block.items if item.image]
        assert sorted(images + [figure.image for figure in outline.figures]) == names


def test_a_week_is_a_grid_with_two_lines_in_a_cell():
    days = ["Mon", "Tue", "Wed"]
    cells = [f"{word} {n}" for n in "ABCDEF" for word in ("Class", "with")]
    (week,) = read(["Pool Times", *days, "7:00", *cells[:6], "18:00", *cells[6:]]).outline.blocks
    assert (week.role, week.header) == ("week", ("", *days))
    assert week.rows[1] == ("18:00", "Class D\nwith D", "Class E\nwith E", "Class F\nwith F")


def test_numbers_of_one_unit_are_a_chart():
    (chart,) = read(
        ["Visitors by year", "2024", "900k", "2025", "1.2M", "2026", "2M"]
    ).outline.blocks
    assert [(item.label, item.number) for item in chart.items] == [
        ("2024", 9e5),
        ("2025", 1.2e6),
        ("2026", 2e6),
    ]


def test_one_photo_for_each_dish_goes_with_it_and_a_logo_does_not():
    outline = read(
        ["Sweet Shop", "Fudge", "$3", "Toffee", "$2"], ["logo.png", "a.png", "b.png"]
    ).outline
    assert [item.image for item in outline.blocks[0].items] == ["a.png", "b.png"]
    assert [figure.image for figure in outline.figures] == ["logo.png"]


def test_unordered_texts_are_grouped_by_shape_and_called_guesses():
    reading = read(["555-0100", "May 5", "Spring Lantern Walk", "hi@example.com"], ordered=False)
    assert reading.outline.title == "Spring Lantern Walk"
    assert [block.role for block in reading.outline.blocks] == ["facts", "contacts"]
    assert "guesses" in reading.notes[0]


def test_nothing_to_place_is_refused():
    with pytest.raises(InputError):
        read([" "])


def test_a_quotation_with_its_credit_is_no_title_and_takes_no_further_name():
    praise = "“Luminous.” — The Evening Review"
    outline = read(["A NOVEL", "THE FAR SIDE OF QUIET", praise, "MARA QUINN"]).outline
    (quote,) = (block for block in outline.blocks if block.role == "quote")
    assert outline.title == "THE FAR SIDE OF QUIET"
    assert [(item.text, item.label) for item in quote.items] == [(praise, "")]
