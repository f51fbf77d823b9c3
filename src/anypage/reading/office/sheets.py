"""A spreadsheet as one document: its title lines, its tables with their totals, and its notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.content import Content
from anypage.core.errors import InputError
from anypage.core.reading import Reading
from anypage.core.sheet_lines import Broken, Line
from anypage.core.sheets import shown_lines
from anypage.reading.office.amounts import with_cents, with_money
from anypage.reading.structure.documents import category_named_in, content_of
from anypage.reading.structure.lines import MAX_LABEL_CHARS, MAX_VALUE_CHARS, is_price, is_weekday
from anypage.reading.structure.peers import PRICED_FORMS
from anypage.reading.structure.pieces import Piece
from anypage.reading.structure.sections import form_of
from anypage.reading.sums import total_kind
from anypage.reading.values import kind_of
from anypage.reading.words import fold, meaning, word_set

_NUMBER = re.compile(r"-?\d[\d.,]*")
_VERSION = re.compile(r"[vV]\d+|\(\d+\)|-")


def read_spreadsheet(data: bytes, name: str, category: str = "") -> Reading:
    """The content of a CSV file, or of the tab of a workbook that was in view."""
    lines, notes = shown_lines(data, name)
    lines = [line for line in lines if not line.hidden]
    size = sum(len(cell) for line in lines for cell in line.cells)
    limits.enforce(size, limits.MAX_MARKUP_CHARS, f"characters in {name}", "split the sheet")
    if not lines:
        raise InputError(f"{name} has no cells to show; add some.")
    titles = (_filled(lines[0])[0], PurePath(name).stem.replace("_", " "))
    named = (category_named_in(title) or meaning("titles", title) for title in titles)
    priced = next((kind for kind in named if form_of(kind) in PRICED_FORMS), "")
    is_priced = form_of(category or priced) in PRICED_FORMS
    if is_priced:
        lines, private = _without_private(lines)
        notes = [
            *notes,
            *(f"The column {own} is left out; rename it to print it." for own in private),
        ]
    is_named = category_named_in(titles[0]) or any(map(_is_total, lines))
    priced = priced or ("price list" if any(map(_names_prices, lines)) and not is_named else "")
    used = sorted({n for line in lines for n, cell in enumerate(line.cells) if cell})
    lines = [
        line._replace(cells=[line.cells[n] if n < len(line.cells) else "" for n in used])
        for line in lines
    ]
    pieces = list(_pieces(_with_addresses(lines), name, is_priced))
    content = content_of(pieces, Content(category=category or priced, lang=""))
    if not content.title:
        content = replace(content, title=_title_from(name))
        notes = [*notes, f"{name} gives its name as the title; type another above the table."]
    return Reading(content, notes=tuple(notes))


def _names_prices(line: Line) -> bool:
    """Whether a line is the header of things and their prices, and of nothing else."""
    names = [cell for cell in _filled(line) if fold(cell) not in word_set("groupings")]
    kinds = {meaning("listing", name) or meaning("columns", name) for name in names}
    is_header = all(len(name.split()) == 1 for name in names)
    return is_header and {"name", "price"} <= kinds <= {"name", "price", "text", "note"}


def _title_from(name: str) -> str:
    """A file's name without the words that tell its versions apart: "FINAL", "v2", "(3)"."""
    words = PurePath(name).stem.replace("_", " ").split()
    while words[1:] and (fold(words[-1]) in word_set("versions") or _VERSION.fullmatch(words[-1])):
        words.pop()
    return " ".join(words)


def _without_private(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """A price list without what the seller pays and earns, and the names of those columns."""
    for at, header in enumerate(lines):
        private = {
            n for n, cell in enumerate(header.cells) if fold(cell) in word_set("private_columns")
        }
        others = (cell for n, cell in enumerate(header.cells) if n not in private)
        if private and any(meaning("columns", cell) == "price" for cell in others):
            rows = (
                line._replace(cells=["" if n in private else c for n, c in enumerate(line.cells)])
                for line in lines[at:]
            )
            return [*lines[:at], *filter(_filled, rows)], [header.cells[n] for n in sorted(private)]
    return lines, []


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _has_amounts(line: Line) -> bool:
    cells = [cell.strip("-−() ") for cell in line.cells]
    is_broken = any(isinstance(cell, Broken) for cell in line.cells)
    return is_broken or any(is_price(cell) or _NUMBER.fullmatch(cell) for cell in cells)


def _is_total(line: Line) -> bool:
    *labels, _ = _filled(line)
    return len(labels) == 1 and _has_amounts(line) and bool(total_kind(labels[0]))


def _is_labelled(line: Line, widest: int) -> bool:
    """Whether a line outside a table is labels, each with its value."""
    cells = _filled(line)
    is_paired = len(cells) % 2 == 0 and all(len(c) <= MAX_LABEL_CHARS for c in cells[::2])
    has_colons = all(label.endswith(":") for label in cells[::2])
    return is_paired and (has_colons or len(cells) == 2 < widest - 1)


def _with_addresses(lines: list[Line]) -> list[Line]:
    """The lines, with each lone cell right under a label's value as a further line of that."""
    kept, widest = lines[:1], max(len(_filled(line)) for line in lines)
    for before, line in pairwise(lines):
        cells, at = list(kept[-1].cells), line.cells.index(_filled(line)[0])
        is_value = at and cells[at] and cells[at - 1] and _is_labelled(kept[-1], widest)
        is_lone = len(_filled(line)) == 1 and not isinstance(line.cells[at], Broken)
        if is_value and is_lone and line.number == before.number + 1:
            cells[at] += f"\n{line.cells[at]}"
            line = kept.pop()._replace(cells=cells)
        kept.append(line)
    return kept


def _pieces(lines: list[Line], name: str, has_cents: bool) -> Iterator[Piece]:
    widest = max(len(_filled(line)) for line in lines)
    at, has_table = 0, False
    while at < len(lines):
        line, cells = lines[at], _filled(lines[at])
        if len(cells) > 1 and not _is_labelled(line, widest) and (rows := _rows(lines[at:]))[1:]:
            yield _table(rows, lines, name, has_cents)
            at, has_table = at + len(rows), True
            continue
        _refuse_broken([line], name)
        after = lines[at + 1 : at + 2]
        if at == 0 and len(cells) == 1:
            yield Piece("heading", cells[0], level=0)
        elif len(cells) % 2 == 0 and not (at == 0 and not cells[0].endswith(":")):
            for label, value in zip(cells[::2], cells[1::2], strict=True):
                row = Piece(
                    "row", children=(Piece("item", label.rstrip(": ")), Piece("item", value))
                )
                yield Piece("table", children=(row,))
        elif at and after and _is_heading(line, after[0], lines[at - 1]):
            yield Piece("heading", cells[0], level=2)
            has_table = False
        else:
            is_note = has_table and len(cells) == 1 and not kind_of(cells[0])
            yield from (Piece("small" if is_note else "paragraph", cell) for cell in cells)
        at += 1


def _is_name(line: Line) -> bool:
    first, *others = _filled(line)
    return not others and len(first) <= MAX_VALUE_CHARS and not first.endswith((".", "!"))


def _is_heading(line: Line, after: Line, before: Line) -> bool:
    """Whether a lone cell is nearer to what follows it than to what is above."""
    is_priced = _has_amounts(after) and not _filled(after)[0].endswith(":")
    is_apart = line.number - before.number > 1 or is_priced
    leads = len(_filled(after)) > 1 or (after.number - line.number == 1 and not _is_name(after))
    is_parted = after.number - line.number > line.number - before.number
    return _is_name(line) and is_apart and leads and not is_parted and ":" not in line.cells[0][:-1]


def _rows(lines: list[Line]) -> list[Line]:
    """The lines of the table that opens these: through its sections, down to its totals."""
    end, is_summed, has_amounts = 1, False, _has_amounts(lines[0])
    for number, line in enumerate(lines[1:], 1):
        if len(_filled(line)) == 1:
            if is_summed or not _is_name(line) or _has_amounts(lines[0]):
                break
            continue
        is_apart = line.number - lines[end - 1].number > 1
        is_other = has_amounts and not _has_amounts(line) and line.cells != lines[0].cells
        is_stray = len(_filled(line)) == 2 and _filled(line)[0].endswith(":")
        if not _is_total(line) and is_apart and (is_other or is_stray or number - end > 1):
            break
        is_shifted = not line.cells[max(n for n, c in enumerate(lines[end - 1].cells) if c)]
        if is_summed and (is_shifted or not _has_amounts(line)):
            break
        end, is_summed = number + 1, _is_total(line)
        has_amounts = has_amounts or _has_amounts(line)
    return lines[:end]


def _is_second_header(line: Line) -> bool:
    """Whether a line gives the date of each day above it."""
    dates = _filled(line)
    return not line.cells[0] and len(dates) > 1 and all(map(_is_day, dates))


def _is_day(cell: str) -> bool:
    return kind_of(cell) == "date" or is_weekday(cell) or bool(re.fullmatch(r"\d\d?/\d\d?", cell))


def _table(lines: Sequence[Line], sheet: Sequence[Line], name: str, has_cents: bool) -> Piece:
    first = lines[0]
    has_header = not _has_amounts(first) or all(re.fullmatch(r"\D*|\d{4}", c) for c in first.cells)
    if len(_filled(first)) == 2 and any(_filled(first)[0].endswith(":") for first in lines):
        has_header = False
    lines = [line for line in lines if line is first or line.cells != first.cells]
    if has_header and lines[2:] and _is_second_header(lines[1]):
        cells = [f"{a}\n{b}".strip() for a, b in zip(first.cells, lines[1].cells, strict=True)]
        lines = [first._replace(cells=cells), *lines[2:]]
    kinds = [meaning("columns", cell) if has_header else "" for cell in first.cells]
    if {"quantity", "price", "amount"} <= set(kinds):  # sums are worked out where they are missing
        at = kinds.index("amount")
        lines = [
            line._replace(cells=[*line.cells[:at], "", *line.cells[at + 1 :]])
            if isinstance(line.cells[at], Broken)
            else line
            for line in lines
        ]
    _refuse_broken(lines, name)
    names = first.cells if has_header else [""] * len(kinds)
    last = max(n for n, cell in enumerate(first.cells) if cell)
    if not has_header and (has_cents or any(map(_is_total, lines))):  # else it may hold years
        names[last] = "price"
    columns = list(zip(*(line.cells for line in lines), strict=True))
    written = with_money(columns, names, [line.cells for line in sheet], is_priced=has_cents)
    may_be_money = [has_cents or (n == last and not has_header) for n in range(len(kinds))]
    shown = [
        with_cents(new) if new is old and may_be and not kind else new
        for kind, may_be, old, new in zip(kinds, may_be_money, columns, written, strict=True)
        if any(old)
    ]
    top, *rows = (
        Piece("row", children=tuple(Piece("item", cell) for cell in cells))
        for cells in zip(*shown, strict=True)
    )
    return Piece("table", children=(replace(top, is_header=has_header), *rows))


def _refuse_broken(lines: Sequence[Line], name: str) -> None:
    for line in lines:
        for cell in line.cells:
            if isinstance(cell, Broken):
                raise InputError(f"A cell in row {line.number} of {name} {cell}.")
