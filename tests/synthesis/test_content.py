import random
import re
from collections import Counter
from datetime import datetime
from decimal import Decimal

import msgspec
import pytest

from anypage.composer.content import strings_of
from anypage.resources.catalog.categories import categories, find_category
from anypage.synthesis.content import library, write_copy
from anypage.synthesis.content.grammar import Grammar


@pytest.fixture(scope="module")
def copies():
    every = list(categories().values())
    return [write_copy(every[seed % len(every)], seed) for seed in range(3000)]


def strings(copy):
    outline = copy.outline
    head = [outline.title, outline.brand, outline.kicker, outline.lead_in, outline.subtitle]
    blocks = [text for block in outline.blocks for text in strings_of(block)]
    return [text for text in (*head, *blocks, copy.intention, copy.picture) if text]


def test_every_category_gets_finished_words(copies):
    for copy in copies:
        assert copy.outline.title
        assert copy.intention.endswith(".")
        for text in strings(copy):
            assert not re.search(r"[{}\[\]|~]|  |\.\.| [,.]|^ | $", text), text


def test_every_phrase_of_every_subject_expands():
    shared = set(next(iter(library.subjects().values())))
    for words in library.subjects().values():
        assert set(words) == shared
        every = library.common_words() | words
        grammar = Grammar(every, random.Random(0))
        for name, entries in every.items():
            assert len({grammar.draw(name).count(" ~ ") for _ in entries}) == 1, name


def test_patterns_name_only_real_categories_forms_and_subjects():
    known = {*categories(), *(category.form for category in categories().values())}
    for pattern in library.page_patterns():
        assert known.issuperset(pattern.suits)
        assert library.subjects().keys() >= set(pattern.subjects)


def test_addresses_and_numbers_are_reserved_ones(copies):
    text = "\n".join(text for copy in copies for text in strings(copy))
    hosts = re.findall(r"[\w.]+\.(?:com|org|net)\b", text)
    phones = re.findall(r"\b\d{3}-\d{4}\b", text)
    assert min(len(hosts), len(phones)) > 500
    assert all(f".{host}".endswith(".example.com") for host in hosts)
    assert all(phone.startswith("555-01") for phone in phones)


def test_no_handful_of_sentences_dominates(copies):
    printed = (text for copy in copies for text in strings(copy)[:-2])
    sentences = Counter(text for text in printed if len(text.split()) >= 6)
    assert len(sentences) > 0.5 * sentences.total()
    assert sum(count for _, count in sentences.most_common(10)) < 0.05 * sentences.total()
    assert len({msgspec.json.encode(copy.outline) for copy in copies}) > 0.99 * len(copies)


@pytest.mark.parametrize("seed", range(20))
def test_invoices_add_up_and_weekdays_match_dates(seed):
    table = next(b for b in write_copy(find_category("invoice"), seed).outline.blocks if b.rows)
    subtotal, tax, total = (Decimal(item.value[1:].replace(",", "")) for item in table.items)
    amounts = [Decimal(row[2][1:].replace(",", "")) * int(row[1]) for row in table.rows]
    assert (sum(amounts), subtotal + tax) == (subtotal, total)
    when = write_copy(find_category("wedding invitation"), seed).outline.blocks[0].items[0].value
    weekday, day = when.split(", ", 1)
    parsed = datetime.strptime(day, "%d %B %Y" if day[0].isdigit() else "%B %d, %Y")
    assert parsed.strftime("%A") == weekday


def test_the_subject_follows_what_the_page_is_about():
    flyer = find_category("service flyer")
    assert "pets" in write_copy(flyer, 1, "Advertise puppy training and grooming").topics
    assert write_copy(flyer, 5) == write_copy(flyer, 5) != write_copy(flyer, 6)
