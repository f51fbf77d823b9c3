import random
from collections import Counter

import pytest
from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.reading.elements import read_elements, read_tagged_elements
from anypage.reading.tagger.labels import PRINTED
from anypage.resources.catalog.categories import categories
from tests.support.labelled import block, corpus, labelled, rows


def read(*lines, category="cafe menu", ordered=True):
    text, tagging = labelled("\n".join(lines), category)
    return read_tagged_elements(text.split("\n"), tagging, ordered=ordered)


def test_dishes_keep_their_prices_and_headings():
    reading = read(
        "[title Harbour Cafe]", "[item Shakshuka] [+price $14]", "[item Toast]", "[+price $6]",
        "[heading Cakes]", "[item Lemon cake] [+price $5]",
    )  # fmt: skip
    assert [(b.heading, rows(b.items, "title", "value")) for b in reading.content.blocks] == [
        ("", [("Shakshuka", "$14"), ("Toast", "$6")]),
        ("Cakes", [("Lemon cake", "$5")]),
    ]


def test_a_text_is_not_parted_where_a_character_would_be_lost():
    reading = read("[title Cafe]", "[item Latte] - [+price $4]")
    assert strings_of(reading.content) == ["Cafe", "Latte - $4"]


def test_texts_in_no_order_are_not_paired():
    lines = "[item Tea]", "[+price $9]", "[title Cafe]", "[item Steak]", "[+price $2]"
    reading = read(*lines, ordered=False)
    assert reading.content.title == "Cafe"
    assert rows(block(reading, "priced").items, "title", "value") == [("Tea", ""), ("Steak", "")]


def test_an_unmarked_text_is_kept_and_no_word_is_supplied():
    reading = read(
        "[item Logo] [+price $90]", "thanks", "[item Cards] [+price $9]", category="invoice"
    )
    assert sorted(strings_of(reading.content)) == ["$9", "$90", "Cards", "Logo", "thanks"]


def test_no_texts_give_no_words():
    assert strings_of(read_elements(["", " "]).content) == []


@pytest.mark.parametrize("ordered", [True, False])
def test_every_text_is_kept_once_whatever_the_tagger_says(ordered, count=200):
    rng = random.Random(2)
    examples = [each for each in corpus() if "\n" in each[0] and "\n\n" not in each[0]]
    for text, tagging in rng.choices(examples, k=count):
        spans = tuple(
            replace(span, role=rng.choice(PRINTED), joined=rng.random() < 0.5)
            if rng.random() < 0.3
            else span
            for span in tagging.spans
        )
        category = rng.choice([tagging.category, rng.choice(list(categories()))])
        texts = text.split("\n")
        wrong = replace(tagging, spans=spans, category=category)
        left = Counter(strings_of(read_tagged_elements(texts, wrong, ordered=ordered).content))
        for each in texts:
            cuts = [
                [each[:n].rstrip(), each[n:].lstrip()] for n, c in enumerate(each) if c.isspace()
            ]
            parts = next((p for p in ([each], *cuts) if not Counter(p) - left), None)
            assert parts, (each, left)
            left -= Counter(parts)
        assert not left, texts
