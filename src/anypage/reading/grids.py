"""Finds what loose texts in order show by their shape alone: tables, week grids and signers."""

import re
from itertools import pairwise
from typing import cast

from anypage.core.content import Block, Item, Kind
from anypage.reading.context import Context
from anypage.reading.records import HEAD, Piece
from anypage.reading.values import kind_of
from anypage.reading.words import calendar_names, fold, meaning

_NUMBER = re.compile(r"[-+−(]?\d[\d.,:/ –-]*(?:[%x×)]|[^\W\d]{1,3})?|[-–—]")
_MOST_COLUMNS = 9
_MOST_LINES = 3  # in one cell of a week
_FEWEST_DAYS = 3
_LONGEST_NAME = 4  # words in a column's name, or a signer's name or position
_TOTALS = ("subtotal", "discount", "tax", "deposit", "total", "balance")

#: A block, and the index after its last text.
Found = tuple[Block, int]


def with_grids(pieces: list[Piece], context: Context) -> list[Piece]:
    """The pieces, with the texts of each grid or row of signers as one piece that holds a block."""
    numeric = [_is_numeric(piece) for piece in pieces]
    title = next((n for n, piece in enumerate(pieces) if piece.role == "title"), len(pieces))
    result: list[Piece] = []
    at = 0
    while at < len(pieces):
        found = _week(pieces, at, context.lang) or _table(pieces, numeric, at)
        if not found and context.form == "certificate" and at > title + 1:
            found = _signers(pieces, at)
        if found:
            block, end = found
            first, last = pieces[at], pieces[end - 1]
            result.append(Piece("block", first.text, first.start, last.end, "\n", block=block))
            at = end
        else:
            result.append(pieces[at])
            at += 1
    return result


def _is_numeric(piece: Piece) -> bool:
    text = piece.text.strip()
    return bool(_NUMBER.fullmatch(text)) or kind_of(text) in ("price", "date", "time")


def _lines(pieces: list[Piece]) -> str:
    return "\n".join(piece.text for piece in pieces)


def _week(pieces: list[Piece], start: int, lang: str) -> Found | None:
    """Weekdays in a row, then times that each have as many texts for every day."""
    names = calendar_names("days", lang)
    has_corner = fold(pieces[start].text) not in names
    if has_corner and pieces[start].role != "label":
        return None
    first = at = start + has_corner
    while at < min(len(pieces), first + 7) and fold(pieces[at].text) in names:
        at += 1
    days = at - first
    header = ("",) * (not has_corner) + tuple(piece.text for piece in pieces[start:at])
    rows: list[Item] = []
    lines = 0
    while days >= _FEWEST_DAYS and at < len(pieces) and _opens_row(pieces[at]):
        ahead = pieces[at + 1 : at + 2 + days * _MOST_LINES]
        size = next((n for n, piece in enumerate(ahead) if _opens_row(piece)), None)
        if size is None:  # the last row is like the one before, or else one thing for all days
            size = lines * days if len(ahead) >= lines * days else 0
        if not size or (size % days and size > 1):
            break
        each = max(size // days, 1)
        lines = size // days or lines
        cells = [_lines(ahead[n : n + each]) for n in range(0, size, each)]
        rows.append(Item(cells=(pieces[at].text, *cells, *[""] * (days - len(cells)))))
        at += 1 + size
    return (Block("week", header=header, items=tuple(rows)), at) if lines else None


def _opens_row(piece: Piece) -> bool:
    return kind_of(piece.text) == "time" or bool(re.fullmatch(r"\d[\d.: –-]*", piece.text))


def _table(pieces: list[Piece], numeric: list[bool], start: int) -> Found | None:
    """The table that starts here, unless a better header for it starts just after."""
    fit, found = _best_table(pieces, numeric, start)
    if not found or any(_best_table(pieces, numeric, start + n)[0] > fit for n in (1, 2)):
        return None
    block, at = found
    totals = []
    while at + 1 < len(pieces) and numeric[at + 1] and (kind := _total(pieces[at])):
        totals.append(Item(label=pieces[at].text, value=pieces[at + 1].text, kind=kind))
        at += 2
    return Block("table", header=block.header, items=block.items, totals=tuple(totals)), at


def _total(piece: Piece) -> Kind:
    named = meaning("totals", piece.text)
    return cast(Kind, named) if named in _TOTALS else ""


def _best_table(
    pieces: list[Piece], numeric: list[bool], start: int
) -> tuple[tuple[int, int], Found | None]:
    """The header and rows of the width that fits best, and how well: by reach, then by names."""
    best: tuple[tuple[int, int], Found | None] = (0, 0), None
    named, is_plain = 0, True
    for width, piece in enumerate(pieces[start : start + _MOST_COLUMNS], 1):
        is_name = len(piece.text.split()) <= _LONGEST_NAME and not re.search(r": |\d", piece.text)
        if not is_name or piece.role == "title":
            break
        is_column = piece.role in ("label", "field") or bool(meaning("columns", piece.text))
        named += is_column or (piece.role == "heading" and named > 0)
        is_plain = is_plain and piece.role not in (*HEAD, "text", "note", "offer")
        following = pieces[start + width : start + width + 1]
        goes_on = any(p.role == "label" and meaning("columns", p.text) for p in following)
        for lines in (1, 2) if width > 1 and not goes_on else ():
            shape = numeric[start + width + lines : start + 2 * width + lines - 1]
            # One column of numbers is also a price list, so then most of the header must be sure.
            is_sure = (named > 1 and named >= width - 1) or (sum(shape) > 1 and named > 0)
            is_sure = is_sure or (is_plain and (True, True) in pairwise(shape))
            # Rows that open with a number are usually out of step with labels before them.
            is_sure = is_sure and (
                named == width or numeric[start + width : start + width + 1] == [False]
            )
            if not (any(shape) and is_sure and len(shape) == width - 1):
                continue
            rows, end = _rows(pieces, numeric, start + width, shape, lines)
            # A header that takes in the first cell reaches one text further, and must not win.
            fit = end - 2 * (not is_column and piece.role == "item"), 2 * named - width
            if (len(rows) > 1 or (rows and named == width > 2)) and fit > best[0]:
                header = tuple(each.text for each in pieces[start : start + width])
                best = fit, (Block("table", header=header, items=tuple(rows)), end)
    return best


def _rows(
    pieces: list[Piece], numeric: list[bool], at: int, shape: list[bool], lines: int
) -> tuple[list[Item], int]:
    """Rows with numbers where `shape` has them. A first cell may have a second line."""
    rows: list[Item] = []
    first = at
    while at < len(pieces) and numeric[at] == numeric[first]:
        fits = (
            n
            for n in (lines, 3 - lines)
            if numeric[at + n : at + n + len(shape)] == shape
            and (n == 1 or not any(numeric[at : at + n]))
        )
        own = next(fits, 0)
        end = at + own + len(shape)
        is_total = _total(pieces[at]) and pieces[at].role == "label" and sum(shape) == 1
        if not own or is_total or any(piece.role == "title" for piece in pieces[at:end]):
            break
        cells = (piece.text for piece in pieces[at + own : end])
        rows.append(Item(cells=(_lines(pieces[at : at + own]), *cells)))
        at = end
    return rows, at


def _signers(pieces: list[Piece], at: int) -> Found | None:
    """Names over positions. A text before a name that ends as it does is its signed form."""
    items: list[Item] = []
    while True:
        texts = [piece.text for piece in pieces[at : at + 3]]
        is_signed = len(texts) == 3 and texts[0].split()[-1] == texts[1].split()[-1]
        pair = pieces[at + is_signed : at + is_signed + 2]
        after = pieces[at + is_signed + 2 : at + is_signed + 3]
        labels_next = (
            pair[1:] and pair[1].role == "label" and any(p.text[0].isdigit() for p in after)
        )
        if len(pair) < 2 or labels_next or not _is_signer(*pair):
            return (Block("signatures", items=tuple(items)), at) if items else None
        items.append(Item(value=texts[0] * is_signed, title=pair[0].text, text=pair[1].text))
        at += 2 + is_signed


def _is_signer(name: Piece, position: Piece) -> bool:
    words = name.text.split()
    is_name = len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()
    is_brief = all(
        len(piece.text.split()) <= _LONGEST_NAME and not re.search(r"[\d@]", piece.text)
        for piece in (name, position)
    )
    has_roles = name.role in ("item", "value", "brand", "field")
    return is_name and is_brief and has_roles and position.role not in ("title", "date", "place")
