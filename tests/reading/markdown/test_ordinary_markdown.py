import random
import re
from collections import Counter

import pytest

from anypage.core.addresses import strings_of
from anypage.core.content import Run, plain
from anypage.core.errors import InputError
from anypage.reading.markdown import is_markdown, read_markdown
from anypage.reading.sums import with_sums

#: Markdown under a heading, its role, and the texts of its first item.
ROLES = [
    ("Soup - with bread .... $5", "priced", {"title": "Soup", "text": "with bread", "value": "$5"}),
    ("- Tee (vg) 3,20 €\n- Kaffee 4 €", "priced", {"title": "Tee (vg)"}),
    ("**Pie**\nLeek and ham\n$7\n\nTart $4", "priced", {"title": "Pie", "text": "Leek and ham"}),
    ("### Pie — $7\nLeek\n### Tart — $4", "priced", {"title": "Pie", "text": "Leek"}),
    ("### Solo\n$5/month\n- One user", "plans", {"title": "Solo", "value": "$5/month"}),
    ("- Sales rose to $4m\n- Costs fell to $2m", "list", {"text": "Sales rose to $4m"}),
    ("**Ort:** Alte Mühle", "facts", {"label": "Ort", "value": "Alte Mühle"}),
    ("ana@example.org | 555-010-0199 | Leeds", "contacts", {"value": "ana@example.org"}),
    ("9:30 Talk - Ana (Hall A)\n10:15 Tea", "schedule", {"label": "9:30", "note": "Hall A"}),
    ("- 2019: Founded\n- 2021: Moved", "timeline", {"label": "2019", "title": "Founded"}),
    ("### Cook, Inn May 2022 -- Jun 2026\n- Fed", "entries", {"value": "May 2022 -- Jun 2026"}),
    ("`1704-1710`\n__Hill School__", "entries", {"title": "Hill School", "value": "1704-1710"}),
    ("- **42%** more members\n- **$1.2M** raised", "figures", {"value": "42%"}),
    ("- **18 t** of veg\n- **412** members", "figures", {"value": "18 t", "label": "of veg"}),
    ("1. **Mix:** slowly\n2. Bake", "steps", {"title": "Mix", "text": "slowly"}),
    ("- [x] Tent\n- [ ] Mug", "checklist", {"text": "Tent"}),
    ("> Good bread. — Joe Bell", "quote", {"text": "Good bread.", "label": "Joe Bell"}),
    ("### Dig\nTurn the soil.\n### Sow\nIn rows.", "cards", {"title": "Dig"}),
    ("Name: ______", "fields", {"label": "Name"}),
    ("```\nif a:\n    b\n```", "code", {"text": "if a:\n    b"}),
    ('![Shed](my%20shed.jpg "Ours")', "picture", {"image": "my%20shed.jpg", "text": "Ours"}),
    ("| | Mon | Tue |\n|-|-|-|\n| 9:00 | Art | Gym |", "week", {}),
    ("| A | B | C |\n|-|-|-|\n| Hat | 2 | $9 |\n\n**Total:** $18", "table", {}),
]


def read(text, **options):
    return read_markdown(text, **options).content


def printed(text):
    return " ".join(strings_of(read(text)))


@pytest.mark.parametrize(("source", "role", "fields"), ROLES)
def test_structure_and_values_give_the_role(source, role, fields):
    block = read(f"# Title\n\n## Part\n\n{source}").blocks[0]
    assert (block.heading, block.role) == ("Part", role)
    assert {name: plain(getattr(block.items[0], name)) for name in fields} == fields


def test_no_word_is_lost_or_repeated_however_the_parts_are_mixed():
    def words(text):
        return Counter(re.findall(r"[^\W_]+", text))

    parts = [source for source, role, _ in ROLES if role not in ("picture", "steps", "checklist")]
    parts += ["# Top", "## Mid", "### Low", "---", "Some words.", "Tea cup $2, pot $5", "$3", "-"]
    for seed in range(150):
        rng = random.Random(seed)
        source = "\n\n".join(rng.choices(parts, k=rng.randint(1, 8)))
        content = read(source, category=rng.choice(["", "presentation", "resume", "cafe menu"]))
        assert words(" ".join(strings_of(content))) == words(source), source


def test_front_matter_comments_and_directives_are_not_printed():
    content = read(
        "---\nmarp: true\ntitle: Draft\n---\n<!-- _class: lead -->\n# Plan\n<!-- Smile -->\n\n---\n"
        "## Costs\n- Rent <!-- Note: high -->\n\n::: notes\nPause\n:::\n<style>p{}</style>"
    )
    assert strings_of(content) == ["Plan", "Costs", "Rent"]
    assert (content.category, content.notes) == ("presentation", "Smile")
    assert (content.blocks[0].new_page, content.blocks[0].notes) == (True, "Note: high\nPause")


def test_a_deck_without_rules_breaks_at_headings_as_pandoc_does():
    source = "% Plan\n% Ana\n\n# Part\n## One\nWords\n\n### Detail\n- a\n\n## Two\nWords"
    content = read(source, category="presentation")
    assert (content.title, content.brand) == ("Plan", "Ana")
    assert [block.heading for block in content.blocks if block.new_page] == ["Part", "One", "Two"]


def test_rules_make_a_deck_of_headed_parts_but_not_of_a_menu():
    parts = "# Mill\n\n---\n## One\n- Soup{0}\n- Pie{0}\n\n---\n## Two\n- Tart{0}\n- Tea{0}"
    assert read(parts.format("")).category == "presentation"
    assert read(parts.format(" $5")).category == "restaurant menu"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A*A*A and 2*3*4 or 2**8**1", "A*A*A and 2*3*4 or 2**8**1"),
        ('<span style="color:red">Hot</span> for <your name>', "Hot for <your name>"),
        ("[Map](https://example.org/a%20b)", "Map (https://example.org/a%20b)"),
        ("[example.org](https://example.org/)", "example.org"),
        ("[Go](javascript:x)", "Go"),
        ("10<sup>3</sup> trees[^n]\n\n[^n]: About", "10³ trees¹ ¹ About"),
        ("word " * 13 + "\nwrapped", "word " * 13 + "wrapped"),
        ("4 Mill Lane\nLeeds", "4 Mill Lane\nLeeds"),
    ],
)
def test_inline_text_is_printed_as_it_was_meant(source, expected):
    assert printed(f"# T\n## H\n{source}") == f"T H {expected}"


def test_emphasis_and_nesting_survive():
    (item,) = read("# T\n- a *b*\n  - c\n    - d").blocks[0].items
    assert item.text == (Run("a "), Run("b", italic=True))
    assert item.items[0].items[0].text == "d"


def test_a_picture_on_the_web_is_a_fault_and_its_slide_stays():
    reading = read_markdown("# A\n\n---\n![bg](https://example.org/a.png)\n## B\nc\n\n---\n## D\ne")
    assert [fault.code for fault in reading.faults] == ["picture-missing"]
    assert [(b.heading, b.new_page) for b in reading.content.blocks] == [("B", True), ("D", True)]


@pytest.mark.parametrize(
    ("source", "category", "lang"),
    [
        ("# Rechnung 12\nFür die Arbeit und das Holz", "invoice", "de"),
        ("# Меню\nСуп дня", "restaurant menu", "ru"),
        ("# Bees\n\n" + ("The hives did well. " * 20 + "\n\n") * 8, "report", "en"),
        ("---\ncategory: CV\nlang: no\n---\n# Kari", "resume", "no"),
    ],
    ids=["named", "script", "prose", "front matter"],
)
def test_the_category_and_language_are_found(source, category, lang):
    assert (read(source).category, read(source).lang) == (category, lang)


def test_nesting_that_would_lose_words_is_refused():
    with pytest.raises(InputError, match="too deeply"):
        read(">" * 150 + " deep")


def test_a_brief_is_not_markdown():
    assert not is_markdown("A flyer for our #1 sale:\n- hats $5\n- **bags** $9\n#bargains")
    assert all(map(is_markdown, ["Hi\n## Part", "a | b\n--- | ---\nc | d", "Title\n====="]))


def test_a_request_above_the_body_is_obeyed_and_a_kicker_is_printed():
    body = "\n\n# Luigi\n- Soup $5"
    reading = read_markdown(f"Make a price list from this:{body}")
    assert strings_of(reading.content) == ["Luigi", "Soup", "$5"]
    assert (reading.content.category, len(reading.left_out)) == ("price list", 1)
    assert read(f"Dinner menu{body}").kicker == "Dinner menu"


def test_an_invoices_sums_are_worked_out_and_a_wrong_total_is_reported():
    table = "| Item | Quantity | Price | Amount |\n|-|-|-|-|\n| Frames | 3 | $12.50 | {} |\n"
    summed, faults = with_sums(read(table.format("") + "| Total | | | |"))
    assert (summed.blocks[0].totals[0].value, faults) == ("$37.50", ())
    for total in ("| Total | | | $40.00 |", "\n**Total:** $40.00"):
        assert len(with_sums(read(table.format("$37.50") + total))[1]) == 1


def test_a_comment_on_a_page_without_a_speaker_is_not_kept():
    reading = read_markdown("# Sale\n<!-- margin 40% -->\n\n## Chairs\n- Oak <!-- wobbly -->")
    assert reading.left_out == ("margin 40%", "wobbly")
    assert not reading.content.notes and not any(block.notes for block in reading.content.blocks)


def test_a_row_longer_than_its_header_keeps_its_cells():
    (table,) = read("# Rota\n\n| Who | When |\n|---|---|\n| Ana | May | if fit |").blocks
    assert table.items[0].cells == ("Ana", "May", "if fit")
