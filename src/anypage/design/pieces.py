"""Cutting blocks into the pieces between which a page may end, and joining them again."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.addresses import texts_in, walk
from anypage.core.content import Block, Item, Run, Text, plain

# A page never ends inside a block of these roles.
_WHOLE = ("chart", "calendar", "tree", "plans", "figures", "signatures", "offer", "qr", "tags")
_LONG_TEXT, _PIECE_TEXT = 700, 350  # characters: about eight lines, and four
_LONG_LIST, _PIECE_LIST = 9, 4  # nested items
_BREAKS = (
    re.compile(r"\n|(?<=[.!?;:])\s+|(?<=[。！？])"),
    re.compile(r"\s+"),
    re.compile(r"(?s)."),
)


class Piece(NamedTuple):
    """Some items of a block. `number` counts the block's pieces from 0."""

    block: Block
    items: tuple[Item, ...]
    number: int
    last: bool


def pieces_of(blocks: Sequence[Block]) -> list[Piece]:
    """Every piece, in order: an item, a part of a long one, or a whole block."""
    found = []
    for block in blocks:
        whole = block.role in _WHOLE or not block.items
        runs = [block.items] if whole else [(part,) for i in block.items for part in _parts(i)]
        found += [Piece(block, run, n, n == len(runs) - 1) for n, run in enumerate(runs)]
    return found


def blocks_of(
    pieces: Sequence[Piece], *, joined: bool = True, reheaded: bool = False
) -> tuple[Block, ...]:
    """The blocks that show a run of pieces. Unless `joined`, an item's parts stay apart.

    If `reheaded`, rows that go on from an earlier page have their heading again.
    """
    blocks = []
    for _, group in groupby(pieces, key=lambda piece: piece.block.id):
        run = list(group)
        block, items = run[0].block, [item for piece in run for item in piece.items]
        if joined:
            items = [_joined(list(parts)) for _, parts in groupby(items, key=lambda item: item.id)]
        heading = block.heading if run[0].number == 0 or (reheaded and is_rows(block)) else ""
        totals = block.totals if run[-1].last else ()
        blocks.append(replace(block, heading=heading, items=tuple(items), totals=totals))
    return tuple(blocks)


def is_rows(block: Block) -> bool:
    """Whether its items are lines or entries, which mean little away from their heading."""
    return block.role not in ("paragraph", "note", "quote", "code")


def addresses_in(blocks: Sequence[Block]) -> set[str]:
    """The addresses of the texts that blocks print."""
    parts: list[Block | Item] = [*blocks, *walk(i for block in blocks for i in block.items)]
    return {address for part in parts for address, _ in texts_in(part)}


def _parts(item: Item) -> Iterator[Item]:
    texts = list(_cut(item.text)) if len(plain(item.text)) > _LONG_TEXT else [item.text]
    step = _PIECE_LIST if len(item.items) > _LONG_LIST else max(1, len(item.items))
    lists = [item.items[n : n + step] for n in range(0, len(item.items), step)] or [()]
    parts = [replace(item, text=texts[0], items=(), note="")]
    parts += [Item(item.id, text=text) for text in texts[1:]]
    parts[-1] = replace(parts[-1], items=lists[0])
    parts += [Item(item.id, items=items) for items in lists[1:]]
    yield from parts[:-1]
    yield replace(parts[-1], note=item.note)


def _cut(text: Text) -> Iterator[Text]:
    """A long text in parts that end at sentences, or failing that at words."""
    words, start = plain(text), 0
    while len(words) - start > _LONG_TEXT:
        window = (start + _PIECE_TEXT // 2, start + _LONG_TEXT - _PIECE_TEXT // 2)
        ends = next(filter(None, ([m.end() for m in b.finditer(words, *window)] for b in _BREAKS)))
        end = min(ends, key=lambda at: abs(at - start - _PIECE_TEXT))
        yield _slice(text, start, end)
        start = end
    yield _slice(text, start, len(words))


def _slice(text: Text, start: int, end: int) -> Text:
    if isinstance(text, str):
        return text[start:end]
    runs, at = [], 0
    for run in text:
        if words := run.text[max(0, start - at) : max(0, end - at)]:
            runs.append(replace(run, text=words))
        at += len(run.text)
    return tuple(runs)


def _joined(parts: list[Item]) -> Item:
    if len(parts) == 1:
        return parts[0]
    texts = [part.text for part in parts if part.text]
    runs = tuple(run for text in texts for run in ((Run(text),) if isinstance(text, str) else text))
    text = plain(runs) if all(isinstance(text, str) for text in texts) else runs
    items = tuple(item for part in parts for item in part.items)
    return replace(parts[0], text=text, items=items, note=parts[-1].note)
