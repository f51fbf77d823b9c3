import random

import pytest
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core.content import Block, Content, Item, Run, Wishes, plain
from anypage.core.errors import InputError
from anypage.core.requests import Look
from anypage.design import design
from anypage.design.breaking import Extent, Frame, breaks
from anypage.design.pieces import blocks_of, pieces_of
from anypage.design.samples import sample
from tests.support.contents import WORDS
from tests.support.designed import assert_sound_and_whole


def prose(rng, words):
    sentences = (" ".join(rng.choices(WORDS, k=12)).capitalize() for _ in range(words // 12))
    return ". ".join(sentences) + "."


def report(seed, sections):
    rng = random.Random(seed)
    blocks = (
        Block(
            "paragraph",
            heading=f"Part {n}",
            items=tuple(Item(text=prose(rng, rng.choice([40, 70, 260]))) for _ in range(3)),
        )
        for n in range(sections)
    )
    return Content(category="report", title="A long year", blocks=tuple(blocks))


def made(content, **look):
    return design(content, {}, Look(**look))[0].document


@pytest.mark.parametrize("seed", range(3))
def test_a_report_flows_at_a_legible_size_with_no_stranded_heading_or_stub(seed):
    document = made(report(seed, 5 + seed))
    layouts = assert_sound_and_whole(document)
    assert len(layouts) > 2
    assert len({page.html.partition("<body")[0] for page in document.pages}) == 1
    for page, layout in zip(document.pages, layouts, strict=True):
        last = LexborHTMLParser(page.html).css("[data-text]")[-1]
        assert last.tag == "p"
        assert min(t.size for t in layout.texts if len(t.text) > 100) * 72 / page.canvas.dpi >= 9
    words = [sum(len(text.text) for text in layout.texts) for layout in layouts]
    assert words[-1] > 0.2 * max(words)


def test_a_table_repeats_its_header():
    rows = tuple(Item(cells=(f"Plot {n}", f"£{n}")) for n in range(90))
    table = Block("table", heading="Rents", header=("Plot", "Rent"), items=rows)
    document = made(Content(category="report", title="Rents", blocks=(table,)))
    assert_sound_and_whole(document)
    assert len(document.pages) > 1
    assert all(
        LexborHTMLParser(page.html).css_first("th").text() == "Plot" for page in document.pages
    )


@pytest.mark.parametrize("count", [2, 3])
def test_a_number_of_pages_is_obeyed(count):
    document = made(report(1, 2), pages=count)
    assert len(assert_sound_and_whole(document)) == count


def test_too_few_pages_are_refused():
    with pytest.raises(InputError, match="--pages"):
        made(report(1, 8), pages=1)


def test_a_deck_has_a_layout_for_each_slide_and_keeps_its_notes():
    content = sample("deck")
    noted = replace(content.blocks[1], notes="Pause here")
    document = made(replace(content, blocks=(content.blocks[0], noted, *content.blocks[2:])))
    assert_sound_and_whole(document)
    kinds = [LexborHTMLParser(p.html).css_first(".page").attrs["class"] for p in document.pages]
    assert [classes.rpartition("slide-")[2] for classes in kinds] == [
        *("title", "figures", "chart", "section", "text", "text", "table", "quote")
    ]
    assert document.notes[2] == "Pause here"


def test_an_overfull_slide_continues():
    points = tuple(Item(text=prose(random.Random(n), 12)) for n in range(24))
    slide = Block("list", heading="Findings", items=points, new_page=True)
    document = made(Content(category="presentation", title="Review", blocks=(slide,)))
    layouts = assert_sound_and_whole(document)
    assert len(layouts) > 2
    assert all(any(text.text == "Findings" for text in layout.texts) for layout in layouts[1:])


@pytest.mark.parametrize("category", ["trifold brochure", "postcard", "business card"])
def test_two_sided_pieces_have_two_sides(category):
    content = replace(sample("flyer"), category=category, wishes=Wishes())
    assert len(assert_sound_and_whole(made(content))) == 2


def test_pieces_join_to_the_text_that_was_cut():
    rng = random.Random(0)
    text = (Run(prose(rng, 200)), Run(" and " + prose(rng, 200), bold=True), Run("無" * 900))
    (block,) = blocks_of(pieces := pieces_of([Block("paragraph", items=(Item("i1", text=text),))]))
    assert len(pieces) > 5
    assert plain(block.items[0].text) == plain(text)


@pytest.mark.parametrize("seed", range(30))
def test_no_page_is_overfilled_and_kept_pieces_stay_together(seed):
    rng = random.Random(seed)
    extents = [
        Extent(rng.uniform(5, 60), 4, 0, n % 4 == 1, False) for n in range(rng.randint(9, 80))
    ]
    frame = Frame(250, 400)
    full = breaks(extents, frame)
    for found in (full, breaks(extents, frame, len(full.starts), runs_on=False)):
        assert len(found.starts) == len(full.starts)
        for number, (start, end) in enumerate(
            zip(found.starts, [*found.starts[1:], None], strict=True)
        ):
            assert sum(e.height + e.gap for e in extents[start:end]) - 4 <= (400 if number else 250)
            assert not extents[start].keeps
