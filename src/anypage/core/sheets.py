"""Reading a CSV or XLSX sheet as text, the way its author sees it."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from anypage.core import limits
from anypage.core.errors import InputError
from anypage.core.files import EncodingError, StrPath, decode_text, read_bytes
from anypage.core.sheet_lines import Broken, Line, footer_in, is_units, totals_in
from anypage.core.workbooks import Workbook

_HEADER_WITHIN = 30  # rows that are not blank
_SNIFFED_LINES = 40
_LISTED_ROWS = 12
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")
# What spreadsheets write for a failed formula in their main languages, or for a narrow column.
_ERROR = re.compile(
    r"#(N/[ABD]|NV|N\.D\.|Н/Д|#{3,}|(NAME|NOME?|NAAM|¿NOMBRE|ИМЯ)\?|¡?(DIV/0|DEEL/0|ДЕЛ/0|REF|RIF"
    r"|BEZUG|VERW|ССЫЛКА|VALUE|VALEUR|VALORE?|WERT|WAARDE|ЗНАЧ|NUM|ZAHL|NULL|SPILL|CALC|ERROR)!)"
    r"|Err:5\d\d"
)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how programs make Excel keep leading zeros
_FENCE = re.compile(r"\A```\w*(?=\n)|(?<=\n)```\s*\Z")  # around a table pasted from a chat
_STATED_SEPARATOR = re.compile(r"sep=(.)\n")


class SheetOptions(Struct, frozen=True):
    """What a file cannot always say about itself."""

    tab: str | None = None  # a workbook's, by name or by number from 1
    encoding: str | None = None  # a CSV file's
    locale: str | None = None  # for a workbook's dates and separators; this computer's by default


class Row(Struct, frozen=True):
    """One record. Both mappings are keyed by `column_key`."""

    number: int  # as a spreadsheet program numbers it
    cells: dict[str, str]
    problem: str = ""  # why none of the row can be trusted
    broken: dict[str, str] = {}  # why single cells cannot


class Sheet(Struct, frozen=True):
    """Column names as written, the records below them, and notes on what was left out."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()


def column_key(name: str) -> str:
    """A column name without its case, and with spaces, hyphens and underscores all alike."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_\ufeff")


def rows_named(numbers: Sequence[int]) -> str:
    """Row numbers for a message: `row 3`, or `rows 3, 5 and 40 more`."""
    listed = ", ".join(map(str, numbers[:_LISTED_ROWS]))
    more = f" and {len(numbers) - _LISTED_ROWS:,} more" if len(numbers) > _LISTED_ROWS else ""
    return f"{'rows' if len(numbers) > 1 else 'row'} {listed}{more}"


def read_sheet(
    path: StrPath, expect: Collection[str] = (), options: SheetOptions | None = None
) -> Sheet:
    """The sheet in a file. Column names to `expect` help to find the header, and the tab."""
    return parse_sheet(read_bytes(path), Path(path).name, expect, options)


def parse_sheet(
    data: bytes, name: str, expect: Collection[str] = (), options: SheetOptions | None = None
) -> Sheet:
    """As `read_sheet`, for the contents of a file."""
    _refuse_old(data, name)
    options = options or SheetOptions()
    wanted = {column_key(column) for column in expect}
    if data.startswith(b"PK\x03\x04"):
        book = Workbook(data, name, options.locale)
        tab, notes = _chosen_tab(book, options.tab, wanted)
        lines = _within_limit(book.lines(tab), name)
        sheet = _sheet(lines, wanted, name, is_workbook=True)
        return Sheet(sheet.columns, sheet.rows, (*notes, *sheet.notes, *book.notes))
    if options.tab:
        raise InputError(f"{name} is not a workbook, and has no tabs; leave --tab out.")
    return _sheet(_csv(data, name, options.encoding), wanted, name, is_workbook=False)


def shown_lines(data: bytes, name: str) -> tuple[list[Line], list[str]]:
    """Every line that is not blank, of a CSV file or a workbook's tab in view, and any notes."""
    _refuse_old(data, name)
    if not data.startswith(b"PK\x03\x04"):
        return _csv(data, name, None), []
    book = Workbook(data, name)
    tabs = sorted(book.visible, key=lambda tab: tab != book.active)
    tab, *others = [tab for tab in tabs if book.top(tab, 1)] or tabs[:1]
    lines = _within_limit(book.lines(tab), name)
    note = (
        f'Only the tab "{tab}" was read, and not {_quoted(others)}; save it with another in view.'
    )
    return lines, [note, *book.notes] if others else book.notes


def _refuse_old(data: bytes, name: str) -> None:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or locked Excel file; save it as plain XLSX or CSV.")


def sheet_of(records: Iterable[Mapping[str, object]]) -> Sheet:
    """A sheet of a program's own records, numbered from 1."""
    records = list(islice(records, limits.MAX_ROWS + 1))
    limits.enforce(len(records), limits.MAX_ROWS, "rows", "split them up")
    if not records or not all(isinstance(record, Mapping) for record in records):
        raise InputError("There are no rows; give a CSV or XLSX file, or a list of dicts.")
    rows = (
        Row(number, {column_key(str(k)): "" if v is None else str(v) for k, v in record.items()})
        for number, record in enumerate(records, 1)
    )
    return Sheet(tuple({str(key): None for record in records for key in record}), tuple(rows))


def _chosen_tab(book: Workbook, asked: str | None, wanted: set[str]) -> tuple[str, list[str]]:
    """The tab asked for, or the first with most of the `wanted` columns; a note names its peers."""
    if asked:
        names = {str(n): tab for n, tab in enumerate(book.visible, 1)}
        names |= {column_key(tab): tab for tab in book.tabs} | {tab: tab for tab in book.tabs}
        if tab := names.get(asked) or names.get(column_key(asked)):
            return tab, []
        raise InputError(f'{book.name} has no tab "{asked}"; choose from {_quoted(book.visible)}.')
    found = {}
    for tab in sorted(book.visible, key=lambda tab: tab != book.active):
        if len(top := book.top(tab, _HEADER_WITHIN + 1)) > 1:
            start, count = _header(top, wanted)
            found[tab] = count, start < len(top) - 1
    tab, *peers = [tab for tab in found if found[tab] == max(found.values())] or [book.active]
    note = f'Only the tab "{tab}" was read, and not {_quoted(peers)}; choose another with --tab.'
    return tab, [note] if peers else []


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _header(lines: list[Line], wanted: set[str]) -> tuple[int, int]:
    """Where the column names are, below any title, and how many `wanted` ones they hold."""
    top = [line.cells for line in lines[:_HEADER_WITHIN]]
    widest = max(sum(map(bool, cells)) for cells in top)
    ranks = [
        (len(wanted.intersection(map(column_key, cells))), sum(map(bool, cells)) > widest / 2)
        for cells in top
    ]
    return ranks.index(max(ranks)), max(ranks)[0]


def _sheet(lines: list[Line], wanted: set[str], name: str, *, is_workbook: bool) -> Sheet:
    lines = lines[_header(lines, wanted)[0] :] if lines else []
    if len(lines) < 2:
        raise InputError(f"{name} has no rows; give a row of column names with rows below it.")
    header = lines[0].cells
    keys = [column_key(column) for column in header]
    for key, count in Counter(keys).items():
        if count > 1 and key in wanted:
            raise InputError(f'{name} has {count} columns named "{key}"; rename all but one.')
    body = [line for line in lines[1:] if line.cells != header]  # repeated on each printed page
    rows, left_out = [], defaultdict(list)
    if len(body) > 1 and is_units(*body[:2]):
        left_out["units"].append(body.pop(0).number)
    totals = totals_in(body)
    footer = footer_in(body, totals)
    for line in body:
        if line.hidden:
            left_out["hidden or filtered"].append(line.number)
        elif line.number in totals or line.number in footer:
            left_out["totals" if line.number in totals else "a footer"].append(line.number)
        else:
            rows.append(_row(line, keys, is_workbook))
    notes = tuple(f"Left out as {why}: {rows_named(which)}." for why, which in left_out.items())
    if not rows:
        raise InputError(f"{name} has no rows to use. {' '.join(notes)} Show or add some.")
    return Sheet(tuple(filter(None, header)), tuple(rows), notes)


def _row(line: Line, keys: list[str], is_workbook: bool) -> Row:
    values = dict.fromkeys(keys, "") | dict(zip(keys, line.cells, strict=False))
    values.pop("", None)
    problem = ""
    # In a workbook that is a note in the margin; in CSV the cells have shifted.
    if any(line.cells[len(keys) :]) and not is_workbook:
        problem = "it has more cells than the header; put quotes around a value with separators"
    broken = {key: str(cell) for key, cell in values.items() if isinstance(cell, Broken)}
    return Row(line.number, values | dict.fromkeys(broken, ""), problem, broken)


def _within_limit(lines: Iterable[Line], name: str) -> list[Line]:
    kept = list(islice((line for line in lines if any(line.cells)), limits.MAX_ROWS + 2))
    limits.enforce(len(kept) - 1, limits.MAX_ROWS, f"rows in {name}", "split the sheet")
    return kept


def _csv(data: bytes, name: str, encoding: str | None) -> list[Line]:
    try:
        text = _FENCE.sub("", _CONTROLS.sub("", decode_text(data, name, encoding)))
    except EncodingError as error:
        raise InputError(
            f"{error.cause}; name the right one with --encoding, "
            "or save the sheet as CSV UTF-8 or XLSX."
        ) from error
    if stated := _STATED_SEPARATOR.match(text):
        text = text[stated.end() :]
    delimiter = stated[1] if stated else _delimiter(text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        lines = (Line(n, [_cell(c.strip()) for c in cells]) for n, cells in enumerate(reader, 1))
        return _within_limit(lines, name)
    except csv.Error as error:
        raise InputError(
            f"{name} is not valid CSV at line {reader.line_num} ({error}); "
            "look for a quotation mark that is not closed."
        ) from error


def _delimiter(text: str) -> str:
    from clevercsv import Sniffer

    sample = "".join(islice(io.StringIO(text[:20_000].lstrip()), _SNIFFED_LINES))
    dialect = Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"]) if sample else None
    return (dialect.delimiter if dialect else "") or ","


def _cell(typed: str) -> str:
    if _ERROR.fullmatch(typed):
        step = "widen the column and export it again" if "##" in typed else "correct the formula"
        return Broken(f"shows {typed}; {step}")
    return text[1] if (text := _KEPT_AS_TEXT.fullmatch(typed)) else typed
