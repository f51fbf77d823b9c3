"""Finding the place on a page that a remark means, and changing the words there."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.addresses import HEAD_FIELDS, texts_in, texts_of, walk, with_texts
from anypage.core.content import Content, Item, plain
from anypage.core.runs import cut, joined, runs_in
from anypage.reading.corrections import Value, values_and_numbers
from anypage.reading.words import fold, word_set

QUOTED = r"""(?:"[^"\n]+"|“[^”\n]+”|‘[^\n]+?’(?!\w)|(?<!\w)'[^\n]+?'(?!\w))"""
#: Blocks whose items are peers, so that two equal figures in them are two facts.
LISTS = ("priced", "table", "week", "schedule", "plans", "list", "checklist", "steps", "timeline",
         "cards", "entries", "tags", "questions", "fields", "chart")  # fmt: skip
_ONE_END = re.compile(r"\s?(?:[-–—~]|\bto\b)\s?")


class Unclear(Exception):
    """A change is asked for, and the page does not tell which. The message says why."""


class Done(NamedTuple):
    """A changed content, and the change in a few words."""

    content: Content
    told: str


class Line(NamedTuple):
    """One printed text. `name` is what its record is called, and `about` all that is near it."""

    address: str
    text: str
    name: str = ""
    about: str = ""
    kind: str = ""
    is_row: bool = False


class Place(NamedTuple):
    """Some of a line's characters."""

    line: Line
    start: int
    end: int
    sort: str = ""

    @property
    def words(self) -> str:
        return self.line.text[self.start : self.end]


def unquoted(words: str) -> str:
    """Words without the quotation marks around them."""
    return words[1:-1] if re.fullmatch(QUOTED, words) else words


def terms(text: str) -> set[str]:
    """The words that tell one thing from another, in the singular."""
    words = set(re.findall(r"[^\W\d]{2,}\d*|\b[^\W\d]\d+|(?<=no\.)\d", fold(text)))
    idle = (word_set("wish_fillers") | word_set("amending")) - word_set("page_parts")
    singular = (re.sub(r"(?<=\w{3})s$", "", word) for word in words - idle)
    return {re.sub(r"(?<=\w{3})ie$", "y", word) for word in singular}


def name_of(item: Item) -> str:
    """What a record is called."""
    return plain(item.title or next(iter(item.cells), "") or item.label or item.text or item.value)


def lines_of(content: Content) -> Iterator[Line]:
    """Every printed text of an identified content."""
    yield from (Line(field, plain(getattr(content, field))) for field in HEAD_FIELDS)
    heading = ""
    for block in content.blocks:
        heading = plain(block.heading) or heading
        yield from (Line(address, plain(text)) for address, text in texts_in(block))
        for item in walk((*block.items, *block.totals)):
            own = dict(texts_in(item))
            for address, text in own.items():
                field = address.split(".")
                column = block.header[int(field[2]) :][:1] if field[1] == "cells" else ()
                others = (t for other, t in own.items() if other != address)
                about = " ".join((heading, *map(plain, (*column, *others))))
                name = name_of(item) if name_of(item) != plain(text) else ""
                kind = item.kind if field[1] == "value" else ""
                yield Line(address, plain(text), name, about, kind, block.role in LISTS)


def values_of(text: str, lang: str) -> list[Value]:
    """The money, dates, times, contacts and numbers in some words."""
    # The figure in "A4" is part of a name.
    return [
        v
        for v in values_and_numbers(text, lang)
        if v.sort != "number" or not text[: v.start][-1:].isalpha()
    ]


def places_of(content: Content, *, ends: bool = False) -> list[Place]:
    """Every value on the page. With `ends`, each end of a span of hours stands alone."""
    found = []
    for line in lines_of(content):
        for sort, start, end in values_of(line.text, content.lang):
            dash = _ONE_END.search(line.text, start, end) if ends and sort == "time" else None
            spans = [(start, dash.start()), (dash.end(), end)] if dash else [(start, end)]
            is_price = sort == "number" and line.kind == "price"
            found += [Place(line, a, b, "price" if is_price else sort) for a, b in spans]
    return found


def nearest(places: Iterable[Place], words: set[str]) -> tuple[list[Place], set[str]]:
    """The places that `words` describe best, and those of the words that stand by them."""
    ranked = []
    for place in places:
        line = place.line
        before = re.split(r"[;\n|/]|[.,] ", line.text[: place.start])[-1]
        after = re.split(r"[;\n|/]|[.,] ", line.text[place.end :])[0]
        name = terms(line.name) | terms(f"{before} {after}")
        shared = words & (name | terms(f"{line.text} {line.about}"))
        # "Tea" is the item of that name before it is "Tea cake".
        ranked.append(
            ((len(shared), len(words & name), bool(name) and name <= words), place, shared)
        )
    top = max((rank for rank, _, _ in ranked), default=None)
    best = [(place, shared) for rank, place, shared in ranked if rank == top]
    return [place for place, _ in best], best[0][1] if best else set()


def unclear_between(places: Iterable[Place]) -> Unclear:
    """The complaint that several places fit."""
    names = dict.fromkeys(f"“{f'{p.line.name} {p.line.text}'.strip()[:40]}”" for p in places)
    return Unclear(f"it could mean {' or '.join(list(names)[:4])}")


def swapped(content: Content, changes: Iterable[tuple[Place, str]]) -> Done:
    """The content with new words at each place, in the style of the old."""
    texts, told = texts_of(content), []
    for place, new in sorted(changes, key=lambda change: -change[0].start):
        text = texts[place.line.address]
        style = runs_in(cut(text, place.start, place.end))[0]
        run = replace(style, text=new, link="")
        texts[place.line.address] = joined(
            [cut(text, 0, place.start), (run,), cut(text, place.end)]
        )
        told.append(f"“{new}” for “{place.words}”")
    times = f" in {len(told)} places" if len(told) > 1 else ""
    return Done(with_texts(content, texts), told[0] + times)
