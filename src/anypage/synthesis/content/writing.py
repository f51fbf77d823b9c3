"""Writing one page's Outline from a pattern and a subject."""

import random
import re
from collections import ChainMap
from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from anypage.core.outline import Block, Item, Outline
from anypage.resources.catalog.categories import Category
from anypage.synthesis.content import library
from anypage.synthesis.content.grammar import Grammar
from anypage.synthesis.content.library import BlockPattern, PagePattern, Words

_HEAD = ("title", "brand", "kicker", "lead_in", "subtitle")
_ITEM = ("label", "title", "text", "value", "note")
_WORD = re.compile(r"[a-z]{4,}")


class Copy(Struct, frozen=True):
    """A page's words, what they are for, and what a picture among them would show."""

    outline: Outline
    intention: str
    topics: tuple[str, ...]
    picture: str


def write_copy(category: Category, seed: int, about: str = "") -> Copy:
    """Fictional content for a category, on the subject that shares most words with `about`."""
    chance = random.Random(seed)
    pattern = chance.choice(library.patterns_for(category))
    subject = _subject(pattern, about, chance)
    own: Words = {"category": (category.name,)}
    words = ChainMap(own, pattern.words, library.subjects()[subject], library.common_words())
    grammar = Grammar(words, chance)
    head = {name: grammar.expand(getattr(pattern, name)) for name in _HEAD}
    blocks = tuple(_block(block, grammar) for block in _chosen_blocks(pattern, grammar))
    return Copy(
        Outline(**head, blocks=blocks, figures=()),
        grammar.expand(pattern.intention),
        tuple(grammar.expand("{topics}").split(", ")),
        grammar.expand(pattern.picture),
    )


def _subject(pattern: PagePattern, about: str, chance: random.Random) -> str:
    names = list(pattern.subjects or library.subjects())
    chance.shuffle(names)
    wanted = set(_WORD.findall(about.lower()))

    def shared(name: str) -> int:
        words = library.subjects()[name]
        own = " ".join((name, *words["topics"], *words["trade"], *words["thing"], *words["event"]))
        return len(wanted.intersection(_WORD.findall(own.lower())))

    return max(names, key=shared) if wanted else names[0]


def _chosen_blocks(pattern: PagePattern, grammar: Grammar) -> list[BlockPattern]:
    chosen = (
        grammar.expand(block) if isinstance(block, str) else block for block in pattern.blocks
    )
    return [library.shared_blocks()[b] if isinstance(b, str) else b for b in chosen if b]


def _block(pattern: BlockPattern, grammar: Grammar) -> Block:
    count = grammar.chance.randint(*pattern.count)
    entries: list[list[str]] = [[]] * count
    if pattern.each:
        entries = grammar.draw_several(pattern.each, count, ordered=pattern.ordered)
    heading, header = grammar.expand(pattern.heading), tuple(map(grammar.expand, pattern.header))
    if pattern.bill:
        return Block(pattern.role, heading, *_bill(entries, header, grammar.chance))
    items = [_item(item, grammar, parts) for parts in entries for item in pattern.items]
    if pattern.role == "chart":
        items = [Item(i.label, value=i.value, number=float(_amount(i.value))) for i in items]
    rows = [
        tuple(grammar.expand(cell, parts) for cell in row)
        for parts in entries
        for row in pattern.rows
    ]
    return Block(pattern.role, heading, tuple(items), header, tuple(rows), pattern.place)


def _item(pattern: Item, grammar: Grammar, parts: Sequence[str]) -> Item:
    label, title, text, value, note = (grammar.expand(getattr(pattern, n), parts) for n in _ITEM)
    points = (grammar.expand(point, parts) for point in pattern.points)
    return Item(label, title, text, value, note, tuple(filter(None, points)))


def _bill(
    entries: list[list[str]], header: tuple[str, ...], chance: random.Random
) -> tuple[tuple[Item, ...], tuple[str, ...], tuple[tuple[str, ...], ...]]:
    currency, rows, subtotal = entries[0][2][0], [], Decimal(0)
    for name, description, price in entries:
        each = _amount(price)
        quantity = chance.randint(1, 12 if each < 20 else 4 if each < 300 else 1)
        subtotal += each * quantity
        money = (f"{currency}{amount:,.2f}" for amount in (each, each * quantity))
        rows.append((f"{name}\n{description}", str(quantity), *money))
    rate = chance.choice((5, 6, 8, 10, 20))
    tax = round(subtotal * rate / 100, 2)
    sums = {"Subtotal": subtotal, f"Tax ({rate}%)": tax, "Total": subtotal + tax}
    totals = tuple(Item(label, value=f"{currency}{amount:,.2f}") for label, amount in sums.items())
    return totals, header, tuple(rows)


def _amount(printed: str) -> Decimal:
    return Decimal(re.sub(r"[^\d.]", "", printed))
