"""Edits of a Content. Each gives a new one, or raises Gone."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from anypage.core.addresses import (
    HEAD_FIELDS,
    ITEM_FIELDS,
    Part,
    map_parts,
    parts_of,
    texts_of,
    with_texts,
)
from anypage.core.content import Block, Content, Item, Role, Text, plain
from anypage.core.errors import InputError
from anypage.design.job import DECKS
from anypage.server.studio.operations import Gone

#: The fields that an item of each role usually has, and what to call them.
FIELD_NAMES: dict[Role, dict[str, str]] = {
    "priced": {"title": "Name", "text": "Description", "value": "Price"},
    "plans": {"title": "Plan", "value": "Price", "text": "Description"},
    "facts": {"label": "Label", "value": "Detail"},
    "contacts": {"label": "Label", "value": "Phone or address"},
    "figures": {"value": "Number", "label": "What it counts"},
    "chart": {"label": "Label", "value": "Number"},
    "timeline": {"label": "Date", "title": "Event"},
    "schedule": {"label": "Time", "title": "Event"},
    "calendar": {"label": "Day", "title": "Event"},
    "entries": {"title": "Title", "value": "Dates", "text": "Where"},
    "cards": {"title": "Title", "text": "Text"},
    "tree": {"title": "Name", "text": "Position"},
    "signatures": {"title": "Name", "text": "Position"},
    "quote": {"text": "Quotation", "label": "Who said it"},
    "offer": {"title": "Call to action", "text": "Details"},
    "fields": {"label": "Label"},
    "qr": {"label": "Caption"},
    "picture": {"text": "Caption"},
}
_HEADED = ("list", "priced", "steps", "schedule", "table", "figures", "cards", "checklist")
_NEW_COLUMNS = 2
_BREAK = None  # stands between the blocks of two pages


def part_of(content: Content, own: str) -> Part:
    """The block, item or figure with an id."""
    if (part := next((part for part in parts_of(content) if part.id == own), None)) is None:
        raise Gone
    return part


def changed(content: Content, own: str, **fields: Any) -> Content:
    """The content with some fields of one part replaced."""
    if not all(hasattr(part_of(content, own), field) for field in fields):
        raise Gone
    return map_parts(content, lambda part: replace(part, **fields) if part.id == own else part)


def text_at(content: Content, address: str) -> str:
    """The words at an address, which may also be `notes` or a block's, or what a code encodes."""
    own, _, field = address.rpartition(".")
    if field in ("notes", "encodes"):
        return str(getattr(part_of(content, own) if own else content, field, ""))
    return plain(texts_of(content).get(address, ""))


def written(content: Content, address: str, text: Text) -> Content:
    """The content with the text at an address replaced, whether or not it was empty."""
    if address in (*HEAD_FIELDS, "notes"):
        return replace(content, **{address: plain(text) if address == "notes" else text})
    own, _, field = address.partition(".")
    part, (row, _, index) = part_of(content, own), field.partition(".")
    if field in ("notes", "encodes"):
        return changed(content, own, **{field: plain(text)})
    if row in ("cells", "header") and index.isdecimal() and int(index) < _columns(content):
        cells = getattr(part, row, ())
        content = changed(content, own, **{row: (*cells, *[""] * (int(index) + 1 - len(cells)))})
    if isinstance(part, Item) and part.derived and _is_amount(content, part, field):
        content = changed(content, own, derived=False)  # a typed amount is checked, not replaced
    return with_texts(content, {address: text})


def headlined(content: Content, address: str) -> Content:
    """The content with a text and the title in each other's places."""
    if not (text := texts_of(content).get(address)):
        raise Gone
    return replace(written(content, address, content.title), title=text)


def with_item(content: Content, target: str, new: str) -> Content:
    """The content with an item of placeholders, which has the fields of its neighbour."""
    block, part = _block_of(content, target), part_of(content, target)
    if isinstance(part, Block):
        item = _blank(part, new, part.items[-1] if part.items else None)
        return changed(content, target, items=(*part.items, item))
    item = _blank(block, new, part if isinstance(part, Item) else None)
    return _among_siblings(content, target, lambda parts, n: parts.insert(n + 1, item))


def with_block(content: Content, after: str, new: str, role: Role, text: str = "") -> Content:
    """The content with a block that says `text`, or else holds placeholders."""
    return inserted(content, after, _new_block(role, new, text))


def inserted(content: Content, after: str, block: Block) -> Content:
    """The content with a block after another, or first."""
    if not after:
        return replace(content, blocks=(block, *content.blocks))
    return _among_siblings(
        content, _block_of(content, after).id, lambda parts, n: parts.insert(n + 1, block)
    )


def duplicated(content: Content, target: str, new: str) -> Content:
    """The content with a copy of a part after it."""
    ids = _ids(new)
    return _among_siblings(
        content, target, lambda parts, n: parts.insert(n + 1, _copy(parts[n], ids))
    )


def removed(content: Content, target: str) -> Content:
    """The content without a part, and without its block if nothing else is left of that."""
    part = part_of(content, target)
    if isinstance(part, Item):
        block = _block_of(content, target)
        if block.items == (part,) and not (block.heading or block.header or block.totals):
            target = block.id
    return _among_siblings(content, target, lambda parts, n: parts.pop(n))


def moved(content: Content, target: str, by: int) -> Content:
    """The content with a part past its neighbour. An item goes on into a block of its own role."""
    part = part_of(content, target)
    if isinstance(part, Item):
        block = _block_of(content, target)
        place = content.blocks.index(block) + by
        is_outermost = block.items and part == block.items[0 if by < 0 else -1]
        if is_outermost and 0 <= place < len(content.blocks):
            other = content.blocks[place]
            if (other.role, len(other.header)) == (block.role, len(block.header)):
                items = (*other.items, part) if by < 0 else (part, *other.items)
                return changed(removed(content, target), other.id, items=items)
    return _among_siblings(content, target, lambda parts, n: _swap(parts, n, n + by))


def with_breaks(content: Content) -> Content:
    """The content with a break at each heading where a deck has only an implied one."""
    if content.category not in DECKS or any(block.new_page for block in content.blocks):
        return content
    top = min((block.level for block in content.blocks if block.heading), default=2)
    blocks = (replace(b, new_page=bool(b.heading) and b.level == top) for b in content.blocks)
    return replace(content, blocks=tuple(blocks))


def with_page(content: Content, after: str, new: str) -> Content:
    """The content with a page of placeholders after the one that the block `after` starts."""
    level = min((block.level for block in content.blocks if block.heading), default=2)
    page = [replace(_new_block("list", new), level=level)]
    return _among_pages(content, after, lambda pages, n: pages.insert(n + 1, page))


def page_duplicated(content: Content, start: str, new: str) -> Content:
    """The content with a copy of a page after it."""
    ids = _ids(new)
    return _among_pages(
        content, start, lambda pages, n: pages.insert(n + 1, [_copy(b, ids) for b in pages[n]])
    )


def page_moved(content: Content, start: str, by: int) -> Content:
    """The content with a page past its neighbour. The first, which has the title, stays."""
    return _among_pages(content, start, lambda pages, n: _swap(pages, n, n and max(1, n + by)))


def page_removed(content: Content, start: str) -> Content:
    """The content without the blocks of a page."""
    return _among_pages(content, start, lambda pages, n: pages[n].clear())


def _among_siblings(
    content: Content, target: str, change: Callable[[list[Any], int], object]
) -> Content:
    """`change` alters the list that holds a part. A page break is a block's sibling too."""

    def within(parts: Sequence[Any]) -> tuple[Any, ...]:
        siblings, ids = list(parts), [part and part.id for part in parts]
        if target in ids:
            change(siblings, ids.index(target))
        return tuple(siblings)

    def inside(part: Any) -> Any:
        lists = (name for name in ("items", "totals") if hasattr(part, name))
        return replace(part, **{name: within(getattr(part, name)) for name in lists})

    if isinstance(part_of(content, target), Block):
        marked = [one for b in content.blocks for one in ((_BREAK, b) if b.new_page else (b,))]
        return _unmarked(content, within(marked))
    return map_parts(replace(content, figures=within(content.figures)), inside)


def _among_pages(
    content: Content, start: str, change: Callable[[list[list[Block]], int], object]
) -> Content:
    pages: list[list[Block]] = [[]]
    for block in with_breaks(content).blocks:
        pages += [[]] if block.new_page else []
        pages[-1].append(block)
    holders = (n for n, page in enumerate(pages) if not start or start in (b.id for b in page))
    if (place := next(holders, None)) is None:
        raise Gone
    change(pages, place)
    return _unmarked(content, [one for page in pages for one in (*page, _BREAK)])


def _unmarked(content: Content, marked: Sequence[Block | None]) -> Content:
    blocks = (
        replace(block, new_page=n > 0 and marked[n - 1] is _BREAK)
        for n, block in enumerate(marked)
        if block is not _BREAK
    )
    return replace(content, blocks=tuple(blocks))


def _swap(parts: list[Any], one: int, other: int) -> None:
    if 0 <= other < len(parts):
        parts[one], parts[other] = parts[other], parts[one]


def _block_of(content: Content, own: str) -> Block:
    for block in content.blocks:
        if any(part.id == own for part in parts_of(Content(blocks=(block,)))):
            return block
    raise Gone


def _columns(content: Content) -> int:
    rows = (getattr(part, "cells", getattr(part, "header", ())) for part in parts_of(content))
    return max(map(len, rows), default=0)


def _is_amount(content: Content, item: Item, field: str) -> bool:
    from anypage.reading.sums import columns_of

    columns = columns_of(_block_of(content, item.id))
    return field == "value" or ("amount" in columns and field == f"cells.{columns.index('amount')}")


def _ids(new: str) -> Iterator[str]:
    yield new
    yield from (f"{new}n{n}" for n in count(1))


def _copy(part: Any, ids: Iterator[str]) -> Any:
    fields: dict[str, object] = {"id": next(ids)}
    for name in ("items", "totals"):
        if hasattr(part, name):
            fields[name] = tuple(_copy(inner, ids) for inner in getattr(part, name))
    return replace(part, **fields, **({"hook": False} if isinstance(part, Item) else {}))


def _new_block(role: Role, new: str, text: str = "") -> Block:
    if role == "picture":
        raise InputError("A picture needs a file; add a photo.")
    heading = "[Heading]" if role in _HEADED else ""
    header = ("[Column]",) * _NEW_COLUMNS if role in ("table", "week") else ()
    block = Block(role, new, heading, header=header)
    item = Item(f"{new}n1", text=text) if text else _blank(block, f"{new}n1", None)
    return replace(block, items=(item,))


def _blank(block: Block, new: str, model: Item | None) -> Item:
    if columns := len(model.cells) if model else len(block.header):
        cells = (f"[{plain(name).strip('[]') or 'Cell'}]" for name in block.header)
        filled = (*cells, *["[Cell]"] * columns)[:columns]
        return Item(new, cells=filled, derived=bool(model and model.derived))
    names = FIELD_NAMES.get(block.role, {"text": "Text"})
    has = [field for field in ITEM_FIELDS if getattr(model, field, "")]
    fields = [field for field in has if field in names] or has or names
    return replace(Item(new), **{field: f"[{names.get(field, 'Text')}]" for field in fields})
