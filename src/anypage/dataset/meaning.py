"""What a page's words mean to each other: known to synthesis, and checked by evaluation."""

from msgspec import Struct

from anypage.core.addresses import walk
from anypage.core.content import Block, Content, Item, Text, plain

Pair = tuple[str, str]


class Meaning(Struct, frozen=True, omit_defaults=True):
    """A row's `meaning` column. It holds only what every good design of the page would keep."""

    headlines: tuple[str, ...] = ()  # any of these may be the largest text
    sequences: tuple[tuple[str, ...], ...] = ()  # texts that are read in this order
    pairs: tuple[tuple[Pair, ...], ...] = ()  # each list's names, with the value that goes beside


def meaning_of(content: Content) -> Meaning:
    """A design may move whole blocks and lift out the hook, but not reorder a list."""
    hooks = [item for block in content.blocks for item in walk(block.items) if item.hook]
    headlines = [content.title, *(item.value or item.title or item.text for item in hooks)]
    sequences = map(_sequence, content.blocks)
    pairs = (tuple(filter(None, map(_pair, (*b.items, *b.totals)))) for b in content.blocks)
    return Meaning(
        _plain(*headlines), tuple(s for s in sequences if len(s) > 1), tuple(filter(None, pairs))
    )


def _sequence(block: Block) -> tuple[str, ...]:
    if block.role in ("facts", "contacts", "calendar", "tree"):  # sets, or grids with their own
        return ()
    items = (item for item in block.items if not item.hook)
    names = (item.title or item.text or item.label or next(iter(item.cells), "") for item in items)
    return _plain(block.heading, *names)


def _pair(item: Item) -> Pair | None:
    found = _plain(item.title or item.label, item.value or (item.title and item.label))
    return (found[0], found[1]) if len(found) == 2 and not item.hook else None


def _plain(*texts: Text) -> tuple[str, ...]:
    return tuple(plain(text) for text in texts if text)
