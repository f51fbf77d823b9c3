"""Content as the Markdown that `anypage read` prints. docs/content.md describes the form."""

import re
import sys
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from anypage.core.addresses import HEAD_FIELDS, walk
from anypage.core.content import Block, Content, Figure, Item, Text, plain
from anypage.reading.markdown.notation import (
    COLUMNS,
    ITEM_FLAGS,
    SYNTAX,
    TEXT,
    TOTALS,
    Columns,
    as_line,
    marker,
    numbered,
    write_text,
)

_READING_ORDER = ("label", "title", "text", "was", "value", "note")
_ORDERS = {
    "figures": ("value", "label", "title", "text", "was", "note"),
    "quote": ("title", "text", "label", "was", "value", "note"),
    "facts": ("label", "title", "was", "value", "text", "note"),
    "entries": ("label", "title", "was", "value", "text", "note"),
    "plans": ("title", "was", "value", "text", "note", "label"),
}
_SIMPLE_ADDRESS = re.compile(r"[\w./:%?=#@+-]+")
_SIMPLE_ALT = re.compile(r"([^\W_]([\w ,.'-]*[^\W_])?\.?)?")


def write_markdown(content: Content) -> str:
    """The Markdown form of a content, which `read_markdown` gives back exactly but for its ids."""
    import yaml

    settings = {"anypage": content.version, "category": content.category, "lang": content.lang}
    settings |= msgspec.json.decode(msgspec.json.encode(content.wishes))
    front = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    parts = [f"---\n{front}---"]
    for field in HEAD_FIELDS:
        if text := getattr(content, field):
            is_title = field == "title"
            parts.append(
                _heading(text, 1) if is_title else _line(write_text(text), f"{{.{field}}}")
            )
    parts += [*map(_figure, content.figures), _comment(content.notes)]
    for block in content.blocks:
        parts += _block(block)
    return "\n\n".join(filter(None, parts)) + "\n"


def _heading(text: Text, level: int) -> str:
    return "#" * level + " " + re.sub(r"#$", "&#35;", write_text(text))


def _line(*parts: str) -> str:
    return as_line(" ".join(filter(None, parts)))


def _comment(notes: str) -> str:
    return notes and f"<!-- {numbered(notes, r'&(?=#)|(?<=--)>')} -->"


def _picture(part: Item | Figure, text: Text) -> tuple[str, dict[str, str]]:
    """A part's picture as Markdown, or as a marker's settings if Markdown would change it."""
    is_simple = _SIMPLE_ADDRESS.fullmatch(part.image) and _SIMPLE_ALT.fullmatch(part.alt)
    if is_simple and "_" not in part.alt and plain(text) == plain(text).strip():
        return f"![{part.alt}]({part.image})", {}
    return "", {"image": part.image, "alt": part.alt}


def _figure(figure: Figure) -> str:
    picture, settings = _picture(figure, figure.caption)
    kind = ".figure" if figure.kind == "auto" else f".{figure.kind}"
    return _line(picture, write_text(figure.caption), marker([kind], **settings))


def _block(block: Block) -> Iterator[str]:
    usual = COLUMNS.get(block.role, TEXT)
    is_grid = SYNTAX.get(block.role) == "table" and _is_grid(block)
    columns = usual if is_grid else _columns(block.items, usual, block.role)
    inner = [item for outer in (*block.items, *block.totals) for item in walk(outer.items)]
    nested, totals = _columns(inner, TEXT, block.role), _columns(block.totals, TOTALS, "")
    shows_level = bool(block.heading) and block.level > 1
    words = marker(
        [f".{block.role}", _named(columns, usual), _word(block.shape), _word(block.place, "body")],
        items=_named(nested, TEXT),
        totals=_named(totals, TOTALS),
        columns=",".join(kind or "text" for kind in block.columns),
        month=block.month,
        level="" if shows_level or block.level == 2 else str(block.level),
    )
    if block.new_page:
        yield "---"
    yield f"{_heading(block.heading, max(2, block.level))} {words}" if block.heading else words
    if is_grid:
        yield _table(block)
    else:
        yield from _items(block, columns, nested)
    yield "\n".join(_list(block.totals, totals, nested, word=".totals"))
    yield _comment(block.notes)


def _word(name: str, default: str = "") -> str:
    return "" if name == default else f".{name}"


def _named(columns: Columns, usual: Columns) -> str:
    return "" if columns == usual else "|".join(columns)


def _columns(items: Iterable[Item], usual: Columns, role: str) -> Columns:
    """The fields that any of these items fills."""
    items = list(items)
    order = _ORDERS.get(role, _READING_ORDER)
    used = tuple(field for field in order if any(getattr(item, field) for item in items)) or usual
    return (*used, "cells") if any(item.cells for item in items) else used


def _items(block: Block, columns: Columns, nested: Columns) -> Iterator[str]:
    syntax = "" if block.header or any(i.items for i in block.items) else SYNTAX.get(block.role)
    if syntax == "fence" and all(map(_is_listing, block.items)):
        for item in block.items:
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", str(item.text)))])
            yield f"{fence}\n{item.text}\n{fence}"
    elif syntax in ("paragraph", "blockquote"):
        prefix = "> " if syntax == "blockquote" else ""
        yield from (prefix + _item(item, columns) for item in block.items)
    else:
        cells = " | ".join(map(write_text, block.header))
        header = [f"- {_line(cells, '{.header}')}"] if block.header else []
        has_boxes = block.role == "checklist"
        yield "\n".join([*header, *_list(block.items, columns, nested, has_boxes=has_boxes)])


def _is_listing(item: Item) -> bool:
    only_text = isinstance(item.text, str) and item == Item(id=item.id, text=item.text)
    return only_text and not re.search("[\r\0]", plain(item.text))


def _list(
    items: Iterable[Item],
    columns: Columns,
    nested: Columns,
    word: str = "",
    has_boxes: bool = False,
) -> Iterator[str]:
    for item in items:
        box = "[x] " if item.done else "[ ] " if has_boxes else ""
        yield f"- {box}{_item(replace(item, done=False), columns, word)}"
        yield from (f"  {line}" for line in _list(item.items, nested, nested, has_boxes=has_boxes))


def _item(item: Item, columns: Columns, word: str = "") -> str:
    texts = [getattr(item, field) for field in columns if field != "cells"]
    # One bar stays, because a line without any is read as ordinary Markdown.
    while len(texts) > 2 and not texts[-1] and not item.cells:
        texts.pop()
    picture, settings = _picture(item, texts[0])
    fields = " | ".join(map(write_text, (*texts, *item.cells))).replace("|  |", "| |").strip()
    return _line(picture, fields, _flags(item, word, settings)) or "{.empty}"


def _flags(item: Item, word: str, settings: dict[str, str]) -> str:
    flags = [f".{flag}" for flag in (*ITEM_FLAGS, "done") if getattr(item, flag)]
    kind = f"kind={item.kind}" if item.kind else ""
    return marker([word, kind, *flags], **settings, encodes=item.encodes)


def _is_grid(block: Block) -> bool:
    """Whether a block's header and items are just the rows of a Markdown table."""
    widths = {len(item.cells) for item in block.items} | {len(block.header) or -1}
    has_more = any(getattr(i, field) for i in block.items for field in (*_READING_ORDER, "items"))
    is_even = len(widths - {-1}) == 1 and 0 not in widths
    return is_even and not has_more and (not block.header or any(block.header))


def _table(block: Block) -> str:
    rows = [list(map(write_text, item.cells)) for item in block.items]
    for row, item in zip(rows, block.items, strict=True):
        row[-1] = f"{row[-1]} {_flags(item, '', {'image': item.image, 'alt': item.alt})}".strip()
    header = list(map(write_text, block.header)) or [""] * len(rows[0])
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
