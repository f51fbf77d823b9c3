import random
from collections import Counter

import pytest
from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.content import Wishes
from anypage.core.errors import InputError
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.library import designs
from anypage.design.palette import Palette, is_dark
from anypage.design.samples import sample
from anypage.design.sections import length
from anypage.resources import fonts
from anypage.resources.catalog.categories import categories
from anypage.resources.catalog.styles import styles
from tests.support.contents import random_content
from tests.support.designed import assert_sound_and_whole, photo


def test_headers_name_only_what_exists():
    for template in designs().values():
        faces = (template.display, template.heading or template.display)
        assert {template.body, *(face.family for face in faces)} <= set(fonts.FAMILIES)
        assert set(template.categories) <= set(categories()), template.name
        assert set(template.styles) <= set(styles()), template.name
        assert len({is_dark(Palette.parse(text).paper) for text in template.palettes}) == 1
        assert template.summary
        assert sample(template.sample).title


def test_every_category_has_a_design_made_for_it():
    served = Counter(name for template in designs().values() for name in template.categories)
    assert [name for name in categories() if not served[name]] == []


def within_capacity(template, seed):
    """The design's own roles and others, in random words, until it holds about half its most."""
    own, rng = sample(template.sample), random.Random(seed)
    usual = ["facts", "paragraph", "contacts", "note", "list", "offer"]
    roles = [*template.needs[:1], *rng.sample(usual, len(usual))]
    content = random_content(seed, roles=roles)
    blocks = [replace(block, new_page=False, place="body") for block in content.blocks]
    head = len(str(content.title)) + len(str(content.subtitle))
    while len(blocks) > len(template.needs[:1]) and head + length(blocks) > template.holds[1] / 2:
        blocks.pop()
    wishes = Wishes(subject=own.wishes.subject, size=own.wishes.size)
    return replace(
        content, blocks=tuple(blocks), category=own.category, wishes=wishes, lead_in="", kicker=""
    )


@pytest.mark.parametrize("name", designs())
def test_a_design_is_sound_and_whole_with_random_content(name):
    template, seed = designs()[name], sum(name.encode())
    count = max(template.photos[0], min(seed % 2, template.photos[1]))
    pictures = {f"photo-{n}.jpg": photo(n) for n in range(count)}
    (draft,) = design(within_capacity(template, seed), pictures, Look(design=name))
    assert_sound_and_whole(draft.document)


@pytest.mark.parametrize("seed", range(12))
def test_any_content_on_any_canvas_is_set_whole_or_refused_with_a_way_out(seed):
    rng = random.Random(seed)
    content = random_content(seed, hostile=seed % 3 == 0, blocks=rng.randint(1, 3))
    content = replace(content, category=rng.choice(list(categories())), wishes=Wishes())
    canvas = Canvas(rng.randrange(900, 2000), rng.randrange(900, 2000))
    try:
        (draft,) = design(content, {}, Look(canvas=canvas), effort="quick")
    except InputError as error:
        assert "shorten the text" in str(error)
        (draft,) = design(content, {}, Look("report", canvas=Canvas.parse("a4")))
    assert_sound_and_whole(draft.document)
