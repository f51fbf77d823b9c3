"""Finding and changing the parts of a Content by their ids.

An address names one text: `title`, `b2.heading`, `b2.header.0`, `i7.value`, `i9.cells.3` or
`f1.caption`. The element that shows it carries it as `data-text`; the element that shows a whole
block, item or figure carries that one's id as `data-id`.
"""

import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Protocol, TypeVar

from msgspec.structs import replace

from anypage.core.content import Block, Content, Figure, Item, Text, plain

Part = Block | Item | Figure
_P = TypeVar("_P", Block, Item, Figure)

HEAD_FIELDS = ("brand", "kicker", "lead_in", "title", "subtitle")
ITEM_FIELDS = ("label", "title", "text", "was", "value", "note")
_FIELDS = {Block: ("heading",), Item: ITEM_FIELDS, Figure: ("caption",)}
_ROWS = {Block: "header", Item: "cells"}
_PREFIXES = {Block: "b", Item: "i", Figure: "f"}


def walk(items: Iterable[Item]) -> Iterator[Item]:
    """Items and those nested in them, in reading order."""
    for item in items:
        yield item
        yield from walk(item.items)


def parts_of(content: Content) -> Iterator[Part]:
    """Every block, item and figure, in reading order."""
    for block in content.blocks:
        yield block
        yield from walk((*block.items, *block.totals))
    yield from content.figures


class Change(Protocol):
    """Gives a part of the same type for any part."""

    def __call__(self, part: _P, /) -> _P: ...


def map_parts(content: Content, change: Change) -> Content:
    """The content with `change` applied to every block, item and figure, in reading order."""

    def items(before: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple(replace(item, items=items(item.items)) for item in map(change, before))

    blocks = tuple(
        replace(block, items=items(block.items), totals=items(block.totals))
        for block in map(change, content.blocks)
    )
    return replace(content, blocks=blocks, figures=tuple(map(change, content.figures)))


def identified(content: Content) -> Content:
    """The content with a unique id on every part. Ids that can stay do."""
    taken = {part.id for part in parts_of(content)}
    numbers = {prefix: count(1) for prefix in _PREFIXES.values()}
    seen: set[str] = set()

    def name(part: _P) -> _P:
        prefix, own = _PREFIXES[type(part)], part.id
        if own in seen or not (own.isascii() and own.isalnum()) or own in HEAD_FIELDS:
            own = next(free for n in numbers[prefix] if (free := f"{prefix}{n}") not in taken)
        seen.add(own)
        return replace(part, id=own)

    return map_parts(content, name)


def texts_in(part: Part) -> Iterator[tuple[str, Text]]:
    """One part's own non-empty texts, with their addresses."""
    found = [(field, getattr(part, field)) for field in _FIELDS[type(part)]]
    if row := _ROWS.get(type(part)):
        found += [(f"{row}.{n}", cell) for n, cell in enumerate(getattr(part, row))]
    return ((f"{part.id}.{field}", text) for field, text in found if text)


def texts_of(content: Content) -> dict[str, Text]:
    """Every non-empty text of an identified content by its address, in reading order."""
    head = {field: text for field in HEAD_FIELDS if (text := getattr(content, field))}
    return head | {address: text for part in parts_of(content) for address, text in texts_in(part)}


def strings_of(content: Content) -> list[str]:
    """Every string that is printed, in reading order."""
    return [plain(text) for text in texts_of(identified(content)).values()]


def with_texts(content: Content, texts: dict[str, Text]) -> Content:
    """The content with the text at each address replaced. Unknown addresses are passed over."""

    def change(part: _P) -> _P:
        fields: dict[str, object] = {
            field: texts.get(f"{part.id}.{field}", getattr(part, field))
            for field in _FIELDS[type(part)]
        }
        if row := _ROWS.get(type(part)):
            cells = enumerate(getattr(part, row))
            fields[row] = tuple(texts.get(f"{part.id}.{row}.{n}", cell) for n, cell in cells)
        return replace(part, **fields)

    head = {field: texts[field] for field in HEAD_FIELDS if field in texts}
    return map_parts(replace(content, **head), change)


def fingerprint(text: Text) -> str:
    """A short mark of a text's words. An element that splits them over spans has it as `data-set`.

    Find-and-replace in a saved file misses such words on the page but changes them in the content,
    and the mark tells which of the two was edited.
    """
    return f"{zlib.crc32(''.join(plain(text).split()).encode(errors='replace')):08x}"
