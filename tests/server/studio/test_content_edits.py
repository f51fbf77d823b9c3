import random
from collections import Counter

import pytest

from anypage.core.addresses import identified, parts_of, strings_of, texts_of
from anypage.core.content import Block, Content, Item
from anypage.core.content_json import checked
from anypage.reading.markdown import read_markdown
from anypage.reading.sums import with_sums
from anypage.server.studio import content_edits as edits
from anypage.server.studio.choices import sizes_for
from anypage.server.studio.operations import Gone

DECK = identified(
    Content(
        category="presentation",
        title="Tools",
        blocks=(
            Block("list", heading="Why", items=(Item(text="a", items=(Item(text="b"),)),)),
            Block("note", items=(Item(text="c"),)),
            Block("priced", heading="Cost", items=(Item(title="d", value="$1"), Item(title="e"))),
            Block("priced", heading="More", items=(Item(title="f", value="$2"),)),
        ),
    )
)


def pages(content):
    return "".join("|" * block.new_page + block.id for block in content.blocks)


def test_an_item_moves_with_its_price_and_on_into_the_next_section():
    once = edits.moved(DECK, "i4", 1)
    assert strings_of(once)[5:] == ["Cost", "e", "d", "$1", "More", "f", "$2"]
    assert strings_of(edits.moved(once, "i4", 1))[5:] == ["Cost", "e", "More", "d", "$1", "f", "$2"]


def test_slides_that_headings_imply_are_moved_whole():
    assert pages(edits.page_moved(DECK, "b1", 1)) == "|b3|b1b2|b4"
    assert pages(edits.page_moved(DECK, "b1", -1)) == "|b1b2|b3|b4"
    assert pages(edits.page_removed(DECK, "b1")) == "|b3|b4"
    assert pages(edits.with_page(DECK, "b2", "new")) == "|b1b2|new|b3|b4"


def test_a_slide_outlives_its_first_block():
    assert pages(edits.removed(edits.with_breaks(DECK), "b1")) == "|b2|b3|b4"


def test_the_old_headline_takes_the_new_ones_place():
    content = edits.headlined(DECK, "b3.heading")
    assert (content.title, content.blocks[2].heading) == ("Cost", "Tools")


def test_a_typed_total_is_no_longer_worked_out():
    table = "# Invoice\n\n|Item|Qty|Price|Amount|\n|-|-|-|-|\n|Jam|2|$3||\n|Total||||"
    content, _ = with_sums(read_markdown(table).content)
    (row,), (total,) = content.blocks[0].items, content.blocks[0].totals
    more, _ = with_sums(edits.written(content, f"{row.id}.cells.1", "3"))
    assert more.blocks[0].totals[0].value == "$9"
    typed, faults = with_sums(edits.written(content, f"{total.id}.value", "$7"))
    assert (typed.blocks[0].totals[0].value, len(faults)) == ("$7", 1)


def test_an_edit_of_what_is_gone_changes_nothing_else():
    with pytest.raises(Gone):
        edits.removed(edits.removed(DECK, "i4"), "i4")


@pytest.mark.parametrize("seed", range(20))
def test_no_edit_but_deleting_loses_a_text_or_changes_an_id(seed):
    chance, content = random.Random(seed), DECK
    for n in range(15):
        part, block = chance.choice([*parts_of(content)]).id, chance.choice(content.blocks).id
        edit, *arguments = chance.choice(
            [
                (edits.moved, part, chance.choice((-1, 1))),
                (edits.page_moved, block, chance.choice((-1, 1))),
                (edits.duplicated, part, f"n{n}"),
                (edits.page_duplicated, block, f"n{n}"),
                (edits.with_item, part, f"n{n}"),
                (edits.with_block, block, f"n{n}", chance.choice(("table", "quote", "steps"))),
                (edits.with_page, block, f"n{n}"),
            ]
        )
        after = edit(content, *arguments)
        assert checked(after) == after
        assert texts_of(after).items() >= texts_of(content).items()
        if edit in (edits.moved, edits.page_moved):
            assert Counter(strings_of(after)) == Counter(strings_of(content))
        content = after


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("us letter", (1275, 1650)),
        ("8.5 x 11", (1275, 1650)),
        ("5x7", (750, 1050)),
        ('4" by 6"', (600, 900)),
        ("10,5 x 14,8 cm", (620, 874)),
        ("1200x628 px", (1200, 628)),
        ("1920 x 1080", (1920, 1080)),
        ("3300x1200@300", (3300, 1200)),
        ("99999x2", None),
    ],
)
def test_typed_sizes_are_understood(typed, first):
    assert next(((s["width"], s["height"]) for s in sizes_for(typed)), None) == first
