"""Tables that hold more than one thing: a page's layout, or sections with their headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from msgspec.structs import replace

from anypage.core.content import Text, plain
from anypage.core.runs import joined, unbolded
from anypage.reading.structure.lines import MAX_RECORD_CHARS, MAX_VALUE_CHARS
from anypage.reading.structure.pieces import BOX, Piece, descend, list_item, text_in
from anypage.reading.structure.tables import table_block
from anypage.reading.words import fold, meaning, word_set

_BULLET = re.compile("[-–*·•▪●◦‣■➢➤►]")


def with_plain_tables(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """The pieces, with tables that only arrange text undone, and those with sections cut up."""
    level = 2
    for piece in pieces:
        level = max(2, piece.level + 1) if piece.tag == "heading" else level
        if piece.tag != "table":
            yield piece
        elif listed := _as_list(piece):
            yield listed
        elif _is_layout(piece):
            for cell in _in_order(piece):
                own = [Piece("paragraph", cell.text)] if cell.text else []
                yield from with_plain_tables([*own, *cell.children, Piece("space")])
        else:
            yield from _sectioned(piece, level)


def parted(table: Piece) -> list[Piece]:
    """A table for each time that its header comes again under another name, as wines' sizes do."""
    first, *rows = table.children or [Piece("row")]
    names = [plain(cell) for cell in _cells(first)[1:]]
    is_header = len(names) > 1 and all(re.search(r"[^\W\d]{2}", name) for name in names)
    is_bold = all(unbolded(cell) != cell for cell in _cells(first))
    parts = [[first]]
    for row in rows:
        is_again = is_header and is_bold and _cells(row)[1:] == _cells(first)[1:]
        if is_again and parts[-1][1:]:
            parts.append([])
        parts[-1].append(row)
    return [replace(table, children=tuple(part)) for part in parts] if parts[1:] else [table]


def _as_list(table: Piece) -> Piece | None:
    """A table whose first column holds only bullets, boxes or 1, 2, 3, as a list of its second."""
    rows = [_cells(row) for row in table.children]
    has_pictures = any(piece.tag == "picture" for piece in descend([table]))
    if not rows or has_pictures or any(len(row) != 2 or not row[1] for row in rows):
        return None
    marks = [plain(mark).rstrip(".)") for mark, _ in rows]
    if all(map(BOX.fullmatch, marks)):
        return Piece("list", children=tuple(list_item(joined(row, " ")) for row in rows))
    is_counted = len(rows) > 1 and marks == [str(n + 1) for n in range(len(rows))]
    if not is_counted and not all(map(_BULLET.fullmatch, marks)):
        return None
    items = tuple(Piece("item", text) for _, text in rows)
    return Piece("list", children=items, start=1 if is_counted else None)


def _in_order(table: Piece) -> list[Piece]:
    """A layout's cells by row, or by column below a title's row if each is a line of an address."""
    first, *rows = [row.children for row in table.children]
    inner = [piece for row in rows for cell in row for piece in cell.children]
    is_by_column = all(len(cell.children) < 2 for row in rows for cell in row) and all(
        piece.tag == "paragraph" and len(plain(piece.text)) <= MAX_VALUE_CHARS for piece in inner
    )
    is_titled = any(piece.tag == "heading" and piece.level <= 1 for piece in descend(first))
    runs = zip_longest(*rows) if is_titled and is_by_column else rows
    return [*first, *(cell for run in runs for cell in run if cell)]


def _cells(row: Piece) -> list[Text]:
    return [text_in([cell]) for cell in row.children]


def _is_layout(table: Piece) -> bool:
    """Whether a table is one box or row of boxes, or has whole sections in its cells."""
    rows = table.children
    if not rows or any(row.is_header for row in rows):
        return False
    cells = [cell for row in rows for cell in row.children if cell.children]
    if not cells:
        return False
    inner = {piece.tag for cell in cells for piece in descend(cell.children)}
    is_box = all(len(row.children) == 1 for row in rows)
    is_strip = len(rows) == 1 and any(len(cell.children) > 1 for cell in cells)
    has_passages = any(
        len(cell.children) > 2 or len(plain(text_in(cell.children[1:]))) > MAX_RECORD_CHARS
        for cell in cells
    )
    is_narrow = max(len(row.children) for row in rows) <= 2
    is_titled = any(
        piece.tag == "heading" and (piece.level <= 1 or len(cell.children) > 1)
        for cell in cells
        for piece in cell.children
    )
    has_parts = "table" in inner or is_titled or (is_narrow and ("list" in inner or has_passages))
    return is_box or is_strip or has_parts


def _sectioned(table: Piece, level: int) -> list[Piece]:
    """A table for each section that a row of its own, or a sparse first column, names.

    One that adds up stays whole, as does one that is no list of prices or times.
    """
    blocks = table_block(table, is_menu=False)
    if not blocks or blocks[0].role not in ("table", "priced") or blocks[0].totals:
        return [table]
    rows = [row for row in table.children if any(_cells(row))]
    is_dropped = blocks[0].role == "priced" and len(rows) > len(blocks[0].items)
    has_header = (blocks[0].header or is_dropped) and not _section_name(rows[0])
    header = [replace(rows.pop(0), is_header=True)] if has_header else []
    header, rows = _grouped(header, rows)
    if _has_section_column(header, rows):
        header = [replace(row, children=row.children[1:]) for row in header]
        rows = list(_with_section_rows(rows))
    names = [_section_name(row) for row in rows]
    is_listed = all(not (a and b) for a, b in pairwise([*names, "end"]))
    if sum(map(bool, names)) < 2 or not is_listed or not names[0]:
        return [table]
    pieces: list[Piece] = []
    for name, row in zip(names, rows, strict=True):
        if name:
            pieces += [Piece("heading", name, level=level), Piece("table", children=tuple(header))]
        else:
            pieces[-1] = replace(pieces[-1], children=(*pieces[-1].children, row))
    return pieces


def _grouped(header: list[Piece], rows: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """A price list with its column of categories first, and each category's rows together."""
    names = [fold(plain(cell)) for row in header for cell in _cells(row)]
    at = next((n for n, name in enumerate(names) if name in word_set("groupings")), None)
    if at is None or any(len(row.children) <= at or not _cells(row)[at] for row in rows):
        return header, rows
    moved = [
        replace(row, children=(row.children[at], *row.children[:at], *row.children[at + 1 :]))
        for row in (*header, *rows)
    ]
    groups: dict[Text, list[Piece]] = {}
    for row in moved[1:]:
        groups.setdefault(_cells(row)[0], []).append(row)
    together = [row for group in groups.values() for row in group]
    return (moved[:1], together) if _has_section_column(moved[:1], together) else (header, rows)


def _section_name(row: Piece) -> Text:
    cells = _cells(row)
    is_indented = len(cells) > 2 and not cells[0]  # beside a column of dishes' numbers
    first, *others = cells[is_indented:]
    is_name = len(plain(first)) <= MAX_VALUE_CHARS and not plain(first).endswith(".")
    return first if is_name and not any(others) else ""


def _has_section_column(header: Sequence[Piece], rows: Sequence[Piece]) -> bool:
    """Whether a price list's first column names runs of rows, once each or on every row."""
    names = [plain(cell) for row in header for cell in _cells(row)]
    is_priced = any(
        meaning("columns", n) == "price" or fold(n) in word_set("servings") for n in names[2:]
    )
    if len(names) < 3 or not is_priced:
        return False
    firsts = [plain(_cells(row)[0]) for row in rows]
    runs = [name for n, name in enumerate(firsts) if name and name not in firsts[n - 1 : n]]
    are_words = all(re.search(r"[^\W\d]{3}", name) for name in runs)
    has_things = all(any(_cells(row)[1:2]) for row in rows)
    return are_words and has_things and 1 < len(set(runs)) == len(runs) <= len(rows) / 2


def _with_section_rows(rows: Sequence[Piece]) -> Iterator[Piece]:
    current: Text = ""
    for row in rows:
        if (name := _cells(row)[0]) and name != current:
            current = name
            yield replace(row, children=row.children[:1])
        yield replace(row, children=row.children[1:])
