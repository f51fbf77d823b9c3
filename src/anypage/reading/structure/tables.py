"""What a table is: prices, a week, labelled values or just a table, and which rows are its sums."""

import re
from itertools import pairwise

from msgspec.structs import replace

from anypage.core.content import Block, Item, Kind, Text, plain
from anypage.core.numbers import number_in
from anypage.core.runs import joined, normal, runs_in, split, trimmed, unbolded
from anypage.reading.structure.dishes import dishes_in
from anypage.reading.structure.lines import (
    MAX_LABEL_CHARS,
    MAX_LABEL_WORDS,
    is_price,
    is_weekday,
    kind_under,
)
from anypage.reading.structure.pieces import Piece, descend, text_in
from anypage.reading.sums import total_kind, with_total_rows
from anypage.reading.values import has_money, kind_of
from anypage.reading.words import fold, meaning, word_set

_LONGEST_DAY = len("Wednesday, 30th September")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b|\bQ[1-4]\b")
_AMOUNTS = re.compile(r"\+?\d[\d.,]*(?: ?[-–/] ?\d[\d.,]*)*")
#: A size that heads a column of prices: "12 oz", "175ml", "60 min".
_MEASURE = re.compile(r"\d+ ?(?:[a-z]{1,7}|[\"”])")
_DOTTED_TIMES = re.compile(r"[012]?\d\.[0-5][05](?: ?[-–] ?\d\d?(?:\.\d\d)?)?")
_NUMBER = re.compile(r"\d[\d.,]*")


def table_block(piece: Piece, *, is_menu: bool) -> list[Block]:
    """The block that a table makes, or none if it is empty."""
    width = max((len(row.children) for row in piece.children), default=0)
    rows = [_row(row, width) for row in piece.children]
    header = tuple(map(unbolded, rows[0].cells)) if rows else ()
    is_bold = any(header) and all(
        new != old for new, old in zip(header, rows[0].cells, strict=True) if old
    )
    is_marked = bool(rows) and (piece.children[0].is_header or is_bold)
    has_header = (is_marked or _names_columns(rows)) and not rows[0].image
    header = header if has_header and any(header) else ()
    rows = [row for row in rows[has_header:] if any(row.cells) or row.image or not is_menu]
    if not header and not any(any(row.cells) or row.image for row in rows):
        return []
    rows = _with_bold_sections(rows) if header and width > 2 else rows
    columns = tuple(_kind([row.cells[n] for row in rows]) for n in range(width))
    block = Block("table", items=tuple(rows), header=header)
    if width > 2 and header and _is_week(header, rows):
        return [replace(block, role="week")]
    if not header and (fields := _fields(rows, width)):
        return [Block("fields", items=fields)]
    if not header and width > 2 and (events := _events(rows)):
        return [Block("schedule", items=events)]
    if not is_menu and (summed := with_total_rows(block)) is not block:
        return [summed]
    if dishes := dishes_in(header, rows, is_menu=is_menu):
        return [Block("priced", items=dishes)]
    if _is_price_list(rows, columns, is_menu) and (is_menu or not header):
        return [replace(block, role="priced", items=tuple(map(_dish, rows)))]
    if width == 2 and not header and all(all(row.cells) for row in rows):
        return [replace(block, role="facts", items=tuple(map(_fact, rows)))]
    if len(rows) > 2 and _is_total(rows):
        block = replace(block, items=(*rows[:-1], replace(rows[-1], featured=True)))
    return [replace(block, columns=columns if any(columns) else ())]


def with_totals(blocks: list[Block]) -> list[Block]:
    """The blocks, with labelled amounts that follow a table of amounts as its totals."""
    kept: list[Block] = []
    for block in blocks:
        follows_amounts = kept and kept[-1].columns[-1:] in (("price",), ("amount",))
        is_amounts = all(is_price(item.value) and not item.text for item in block.items)
        if follows_amounts and block.role in ("priced", "facts") and is_amounts:
            sums = (_sum(joined([item.label, item.title], " "), item.value) for item in block.items)
            kept[-1] = replace(kept[-1], totals=(*kept[-1].totals, *sums))
        else:
            kept.append(block)
    return kept


def _is_total(rows: list[Item]) -> bool:
    """Whether the last row says "Total", or says "Total income" and adds up the others."""
    label = plain(rows[-1].cells[0])
    *parts, last = (number_in(plain(row.cells[-1])) for row in rows)
    adds_up = last is not None and sum(filter(None, parts)) == last
    return total_kind(label, may_be_line=not adds_up) == "total"


def _names_columns(rows: list[Item]) -> bool:
    """Whether a first row that is not marked as a header names columns, or stands above numbers."""
    if len(rows) < 3:
        return False
    first, *body = ([plain(cell) for cell in row.cells] for row in rows)
    if all(first[1:]) and len(first) > 2 and not any(any(row[1:]) for row in body):
        return True  # a grid to fill in
    are_sizes = len(first) > 2 and all(map(_MEASURE.fullmatch, first[-2:]))
    are_sizes = are_sizes and not any(_MEASURE.fullmatch(row[-1]) for row in body)
    has_numbers = any(_NUMBER.search(_YEAR.sub("", cell)) for cell in first)
    if not all(first[1:]) or (has_numbers and not are_sizes):
        return False
    is_named = [
        fold(cell) in word_set("column_names") or meaning("listing", cell) for cell in first
    ]
    is_brief = all(len(cell.split()) <= MAX_LABEL_WORDS for cell in first)
    if is_brief and (
        all(is_named) or (len(first) > 2 and any(is_named[:2]) and _differs(first, body))
    ):
        return True
    if len(first) > 2 and all(map(is_weekday, first[1:])):
        return True
    # Two columns may be labels and their values, unless those are all of one kind.
    columns = ([row[n] for row in body if row[n]] for n in range(1, len(first)))
    return any(
        len(numbers := [c for c in cells if _NUMBER.search(_YEAR.sub("", c))]) > 1
        and 3 * len(numbers) >= 2 * len(cells)  # among prices there may be a "Free"
        and (len(first) > 2 or len(set(map(kind_of, numbers))) == 1)
        for cells in columns
    )


def _differs(first: list[str], body: list[list[str]]) -> bool:
    """Whether no cell of a first row comes again, and the rows below are no further labels."""
    is_labelled = any(row[0].endswith(":") or not any(row[1::2]) for row in body)
    return not is_labelled and not any(cell in first for row in body for cell in row if cell)


def _row(row: Piece, width: int) -> Item:
    cells = [text_in([cell]) for cell in row.children]
    first, *others = [piece for piece in descend([row]) if piece.tag == "picture"] or [row]
    return Item(
        cells=(*cells, *[""] * (width - len(cells))),
        image=first.image,
        alt=first.alt,
        items=tuple(Item(image=picture.image, alt=picture.alt) for picture in others),
    )


def _with_bold_sections(rows: list[Item]) -> list[Item]:
    """The rows, with those in bold that only name the rows below them, if the first one does."""
    lone = [bool(row.cells[0]) and not any(row.cells[1:]) for row in rows]
    if not any(lone[:1]) or any(a and b for a, b in pairwise([*lone, True])):
        return rows
    bold = (normal(replace(run, bold=True) for run in runs_in(row.cells[0])) for row in rows)
    return [
        replace(row, cells=(name, *row.cells[1:])) if is_lone else row
        for row, name, is_lone in zip(rows, bold, lone, strict=True)
    ]


def _sum(label: Text, value: Text) -> Item:
    kind = total_kind(plain(label)) or "amount"
    return Item(label=unbolded(label), value=unbolded(value), kind=kind)


def _kind(cells: list[Text]) -> Kind:
    kinds = {kind_of(plain(cell)) for cell in cells if cell}
    return kinds.pop() if len(kinds) == 1 else ""


def _is_price_list(rows: list[Item], columns: tuple[Kind, ...], is_menu: bool) -> bool:
    if len(columns) not in (2, 3) or not rows or "price" in columns[:-1]:
        return False
    *names, prices = zip(*([plain(cell) for cell in row.cells] for row in rows), strict=True)
    filled = ([cell for cell in column if cell] for column in names)
    if any(
        2 * sum(bool(_NUMBER.fullmatch(c) or is_price(c)) for c in cs) > len(cs) for cs in filled
    ):
        return False
    # Some may be "from £38", or "POA".
    known = sum(has_money(cell) or bool(is_menu and _AMOUNTS.fullmatch(cell)) for cell in prices)
    known += sum(fold(cell) in word_set("unpriced") for cell in prices) if known else 0
    is_short = all(len(cell) <= MAX_LABEL_CHARS for cell in prices)
    is_mostly = 2 * known > len(prices) if is_menu else 4 * known > 3 * len(prices)
    return columns[-1] == "price" or (is_short and is_mostly)


def _dish(row: Item) -> Item:
    first, *about, price = row.cells
    name, *below = split(first, "\n", 1) or [""]
    return replace(
        row,
        title=unbolded(name),
        text=joined([*below, *about], "\n"),
        value=price,
        kind="price",
        cells=(),
    )


def _fact(row: Item) -> Item:
    label, value = row.cells
    label = trimmed(label, ": ")
    kind = kind_under(label, kind_of(plain(value)))
    return replace(row, label=unbolded(label), value=value, kind=kind, cells=())


def _events(rows: list[Item]) -> tuple[Item, ...]:
    """Rows that each hold a time, what is on, and perhaps who or where."""
    events = []
    for row in rows:
        when, what, *more = row.cells
        is_timed = kind_of(plain(when)) == "time" or _DOTTED_TIMES.fullmatch(plain(when))
        if not is_timed or not what or len(more) > 1 or has_money(plain(joined(more))):
            return ()
        own = replace(row, label=unbolded(when), title=unbolded(what), text=joined(more), cells=())
        events.append(own)
    return tuple(events) if events[1:] else ()


def _is_week(header: tuple[Text, ...], rows: list[Item]) -> bool:
    """Whether days head the columns, and those hold anything but each day's prices."""
    days = [fold(plain(cell)) for cell in header[1:]]
    cells = [cell for row in rows for cell in row.cells[1:] if cell]
    are_days = all(0 < len(day) <= _LONGEST_DAY and is_weekday(day.split()[0]) for day in days)
    return are_days and 2 * sum(map(is_price, cells)) <= len(cells)


def _fields(rows: list[Item], width: int) -> tuple[Item, ...]:
    """The labels of a table in which each has an empty cell beside it to write in."""
    is_open = not width % 2 and not any(any(row.cells[1::2]) or row.image for row in rows)
    labels = [cell for row in rows for cell in row.cells[::2] if cell] if is_open else []
    return tuple(Item(label=unbolded(trimmed(label, ": "))) for label in labels)
