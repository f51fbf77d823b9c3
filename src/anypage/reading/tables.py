"""Tables: rows under a typed header, and records that are all of one shape."""

import re

from anypage.core.content import Block, Item
from anypage.reading.records import Piece, Record

_SEPARATOR = re.compile(r"\t| ?[|;,] ?| {2,}")


def header_at(records: list[Record], start: int) -> tuple[Block, int] | None:
    """The table whose header, two or more bare labels, is at `start`; and where its rows end."""
    end = start
    while end < len(records) and not records[end].but("label"):
        end += 1
    header = [piece for record in records[start:end] for piece in record.pieces]
    if len(header) < 2 or (not header[0].alone and any("\n" in p.gap for p in header[1:])):
        return None
    rows: list[list[Piece]] = []
    stop = end
    for n in range(end, len(records)):
        record = records[n]
        goes_on = rows and "\n" not in record.gap and "\n" in rows[-1][0].gap
        if record.points or record.role in ("heading", "note", "offer", "block"):
            break
        if not goes_on and rows and len(rows[-1]) < 2:
            break
        if goes_on:
            rows[-1] += record.pieces
        elif record.role == "label" and rows and rows[0][0].role != "label":
            break  # a total, or a fact that follows the table
        else:
            rows.append(list(record.pieces))
        stop = n + 1
    if rows and len(rows[-1]) < 2:
        rows.pop()
        stop -= 1
    cells = [_cells(row, header) for row in rows]
    width = max(map(len, cells), default=0)
    if not rows or width > len(header) + 1 or width < len(header):
        return None
    # A header may leave the corner over the rows' names empty.
    names = ("",) * (width - len(header)) + tuple(piece.text for piece in header)
    items = tuple(Item(cells=(*row, *[""] * (width - len(row)))) for row in cells)
    return Block("table", header=names, items=items), stop


def _cells(row: list[Piece], header: list[Piece]) -> list[str]:
    """A row's cells. Where it is parted as the header is, two separators make an empty cell."""
    mark = header[1].gap.strip(" ") or header[1].gap
    if row[0].alone or not _SEPARATOR.fullmatch(mark) or mark.isspace() != (mark == "\t"):
        return [piece.text for piece in row]
    cells = [row[0].text]
    for piece in row[1:]:
        if count := piece.gap.count(mark):
            cells += [""] * (count - 1) + [piece.text]
        else:
            cells[-1] += piece.gap + piece.text
    return cells


def table_block(run: list[Record]) -> Block | None:
    """Records of one shape as rows, if they are enough. Labels that all repeat are the header."""
    first = run[0]
    shapes = {tuple(piece.role for piece in record.pieces) for record in run}
    if len(shapes) > 1 or not first.of("item") or any(record.points for record in run):
        return None
    if len(first.pieces) < 2 or len(run) < (3 if len(first.pieces) == 2 else 2):
        return None
    pairs = zip((None, *first.pieces), first.pieces, strict=False)
    header = tuple(
        before.text if before and before.role == "label" else ""
        for before, piece in pairs
        if piece.role != "label"
    )
    labels = {tuple(piece.text for piece in record.of("label")) for record in run}
    if labels != {tuple(filter(None, header))} or not any(header) or first.pieces[0].alone:
        header = ()
    rows = (record.but("label") if header else record.pieces for record in run)
    items = (Item(cells=tuple(piece.text for piece in row)) for row in rows)
    return Block("table", header=header, items=tuple(items))
