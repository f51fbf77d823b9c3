import pytest

from anypage.core.addresses import strings_of
from anypage.core.content import Block, Content, Item
from anypage.core.errors import InputError
from anypage.reading.markdown import is_markdown, read_markdown, write_markdown
from tests.support.contents import ROLES, arbitrary_content, random_content, without_ids

MENU = Content(
    category="cafe menu",
    title="Crumb",
    subtitle="Open daily",
    blocks=(
        Block(
            "priced",
            heading="Cakes",
            items=(
                Item(title="Lemon", text="With seeds", value="$4", featured=True),
                Item(title="Ginger", value="$5"),
            ),
        ),
        Block("note", items=(Item(text="Ask about [allergens]."),)),
    ),
)
FORM = """\
---
anypage: 1
category: cafe menu
lang: en
---

# Crumb

Open daily {.subtitle}

## Cakes {.priced title|text|value}

- Lemon | With seeds | $4 {.featured}
- Ginger | | $5

{.note}

Ask about [allergens].
"""


def read(text):
    return without_ids(read_markdown(text).content)


def test_version_1_is_written_and_read_as_documented():
    assert write_markdown(MENU) == FORM
    assert read(FORM) == read("\ufeff" + FORM.replace("\n", "\r\n")) == MENU
    assert is_markdown(FORM)


@pytest.mark.parametrize("hostile", [False, True])
def test_every_role_comes_back_exactly(hostile):
    for seed in range(12):
        content = random_content(seed, roles=ROLES, hostile=hostile, images=("a.png", "b c.jpg"))
        assert read(write_markdown(content)) == without_ids(content), seed


def test_any_valid_content_comes_back_exactly():
    for seed in range(900, 1150):
        content = arbitrary_content(seed)
        assert read(write_markdown(content)) == without_ids(content), seed


def test_a_role_is_changed_by_changing_one_word():
    assert read(FORM.replace(".priced", ".cards")).blocks[0].items == MENU.blocks[0].items
    listed = "---\nanypage: 1\n---\n## Cakes {.list}\n\n- Lemon - with seeds $4\n"
    (item,) = read(listed.replace(".list", ".priced")).blocks[0].items
    assert (item.title, item.text, item.value) == ("Lemon", "with seeds", "$4")


def test_lines_added_in_ordinary_markdown_are_read_where_they_stand():
    added = "- Plum - in season .... $6\n\nAll baked *here*.\n\n## Hours\n\nOpen: 9am\n"
    cakes, remark, hours, note = read(FORM.replace("| $5\n", f"| $5\n{added}")).blocks
    assert (cakes.items[2].title, cakes.items[2].value) == ("Plum", "$6")
    assert (remark.role, hours.role, hours.heading, note.role) == (
        "paragraph",
        "facts",
        "Hours",
        "note",
    )


def test_fields_beyond_the_markers_are_kept():
    assert "$5 | each" in strings_of(read(FORM.replace("| $5", "| $5 | each")))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("anypage: 1", "anypage: 2", "upgrade anypage"),
        (".priced", ".prised", "try .priced"),
        ("lang: en", "mood: grumpy", "grumpy"),
        ("lang: en", "moood: calm", "moood"),
        ("{.featured}", "{kind=cost}", "cost"),
        ("lang: en", "lang: a: b", "line 4"),
    ],
)
def test_a_slip_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        read_markdown(FORM.replace(old, new))
