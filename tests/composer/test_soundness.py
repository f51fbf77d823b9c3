"""Whatever is asked for, the page is sound, strict and complete."""

import random

import pytest
from msgspec.structs import replace

from anypage.browser import measure
from anypage.composer import design, setting
from anypage.composer.content import prepare
from anypage.composer.page import Job, Plan
from anypage.composer.skeletons import SKELETONS
from anypage.composer.solving import solve
from anypage.composer.subject import Subject
from anypage.composer.theme import themes
from anypage.composer.treatments import TREATMENTS, suits
from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.core.outline import Block, Item, Outline
from anypage.core.requests import Look
from anypage.quality import inspect
from anypage.quality.placement import placement
from anypage.quality.strict import STRICT_STYLES, dialect_faults
from anypage.resources.catalog.categories import categories, find_category
from anypage.resources.catalog.forms import forms
from anypage.resources.catalog.styles import styles
from tests.support.outlines import (
    outline_for,
    photo,
    random_canvas,
    random_outline,
    strings_in,
)


def assert_sound(page, outline, pictures=(), *, decorated=True):
    layout = measure([page], styles=STRICT_STYLES)[0]
    faults = [f for f in inspect(layout) + dialect_faults(layout) if f.code != "half-empty"]
    assert not faults
    placed = placement(layout, strings_in(outline), list(pictures))
    assert not placed.missing
    assert decorated or not placed.repeated


def forced(outline, pictures, canvas, skeleton, treatments):
    content, form = prepare(outline, pictures, None), forms()["report"]
    job = Job(content, canvas, find_category("flyer"), form, False, 0, Subject())
    theme = themes(("modern",), Look(), form, content)[0]
    found, *_ = solve(job, [Plan(skeleton, theme, treatments, 2, "gallery", 0)], 1)
    return setting.finished(job, found.plan, found.scale, found.layout)


@pytest.mark.parametrize("seed", range(40))
def test_a_random_outline_on_a_random_canvas(seed):
    rng = random.Random(seed)
    (outline, pictures), decorate = random_outline(rng), rng.random() < 0.6
    look = Look(rng.choice(list(categories())), (rng.choice(list(styles())),), random_canvas(rng))
    try:
        drafts = design(outline, pictures, look, decorate=decorate, effort="quick")
    except InputError as refusal:
        size = Canvas.parse(str(refusal).split("--size ")[1].split()[0])
        drafts = design(
            outline, pictures, Look(look.category, look.styles, size), decorate=decorate
        )
    assert_sound(drafts[0].page, outline, pictures, decorated=decorate)


@pytest.mark.parametrize(
    ("category", "style"),
    list(zip(random.Random(0).sample(list(categories()), len(styles())), styles(), strict=True)),
)
def test_a_sample_of_categories_across_every_style(category, style):
    outline = outline_for(find_category(category))
    (draft,) = design(outline, {}, Look(category, (style,)), effort="quick")
    assert_sound(draft.page, outline)


@pytest.mark.parametrize("name", SKELETONS)
def test_every_skeleton_places_everything(name):
    blocks = tuple(
        Block("facts", items=(Item(value=f"At the {place}"),), place=place)
        for place in ("lead", "body", "aside", "footer")
    )
    outline = Outline("Harbour", "Brand", "Kicker", "welcomes", "Subtitle", blocks)
    pictures = {f"{number}.jpg": photo(number) for number in range(3)}
    low, high = SKELETONS[name].aspects
    canvas = Canvas(round(900 * min(max(0.75, low), high)), 900)
    page, _ = forced(outline, pictures, canvas, name, {})
    assert_sound(page, outline, pictures, decorated=False)


def fullest_items(role, treatment):
    """Items with as many of their fields as the treatment admits."""
    count = max(treatment.fewest, min(2, treatment.most))
    full = [
        Item(f"L{n}", f"T{n}", f"Some words {n}", f"{n}%", f"N{n}", (f"P{n}",), 100 / count)
        for n in range(count)
    ]
    if treatment.name == "strap":
        full.insert(1, Item(value="/"))
    for blanks in (
        {},
        {"label": ""},
        {"label": "", "text": ""},
        {"label": "", "title": "", "points": ()},
    ):
        items = tuple(replace(item, **blanks) for item in full)
        if suits(treatment, Block(role, items=items)):
            return items
    raise AssertionError(f"nothing suits {treatment.name}")


@pytest.mark.parametrize(("role", "name"), [(r, t.name) for r in TREATMENTS for t in TREATMENTS[r]])
def test_every_treatment_prints_every_field(role, name):
    treatment = next(t for t in TREATMENTS[role] if t.name == name)
    items = fullest_items(role, treatment)
    cells = (("Day", "Mon"), (("9:00", "Yoga\nAna"),)) if role in ("table", "week") else ()
    heading = "Heading" * suits(treatment, Block(role, "Heading", items))
    opening = Block("quote" if role == "note" else "note", items=(Item(text="Since 1921"),))
    outline = Outline("Harbour", blocks=(opening, Block(role, heading, items, *cells)))
    skeleton = "framed" if name == "pull" else "letterhead"  # a pulled quote needs a centred page
    page, used = forced(outline, {}, Canvas(900, 1200), skeleton, {role: (name,)})
    assert used[role] == name
    assert_sound(page, outline, decorated=False)
