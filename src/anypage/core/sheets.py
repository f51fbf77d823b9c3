"""Reading a CSV or XLSX sheet as text, the way its author sees it."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from anypage.core import limits
from anypage.core.errors import InputError
from anypage.core.files import StrPath, decode_text, read_bytes

_HEADER_WITHIN = 30  # rows that are not blank
_SNIFFED_LINES = 40
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
# Excel shows these two in the reader's own locale, which the file does not record.
_LOCALE_FORMATS = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_UNCALCULATED = "holds a formula with no saved result; open the sheet and save it again"


class Row(Struct, frozen=True):
    """One record. Both mappings are keyed by `column_key`."""

    number: int  # as a spreadsheet program numbers it
    cells: dict[str, str]
    problem: str = ""  # why none of the row can be trusted
    broken: dict[str, str] = {}  # why single cells cannot


class Sheet(Struct, frozen=True):
    """Column names as written, and the rows below them that are not blank."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]


class _Broken(str):
    """A cell with no value; its text says why."""


_Table = list[tuple[int, list[str]]]


def column_key(name: str) -> str:
    """A column name without its case, and with spaces, hyphens and underscores all alike."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_\ufeff")


def read_sheet(path: StrPath, expect: Collection[str] = ()) -> Sheet:
    """The sheet in a file. Column names to `expect` help to find the header, and the tab."""
    return parse_sheet(read_bytes(path), Path(path).name, expect)


def parse_sheet(data: bytes, name: str, expect: Collection[str] = ()) -> Sheet:
    """As `read_sheet`, for the contents of a file."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or locked Excel file; save it as plain XLSX or CSV.")
    wanted = {column_key(column) for column in expect}
    is_workbook = data.startswith(b"PK\x03\x04")
    tables = _tabs(data, name) if is_workbook else [_csv(data, name)]
    best: tuple[int, _Table] | None = None
    for table in filter(None, tables):
        start, found = _header(table, wanted)
        if best is None or found > best[0]:
            best = found, table[start:]
        if found == len(wanted):
            break
    if best is None or len(best[1]) < 2:
        raise InputError(f"{name} has no rows; give a row of column names with rows below it.")
    return _sheet(best[1], wanted, name, is_workbook)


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


def _header(table: _Table, wanted: set[str]) -> tuple[int, int]:
    """Where the column names are, below any title, and how many `wanted` ones they hold."""
    top = [cells for _, cells in table[:_HEADER_WITHIN]]
    widest = max(sum(map(bool, cells)) for cells in top)
    ranks = [
        (len(wanted.intersection(map(column_key, cells))), sum(map(bool, cells)) > widest / 2)
        for cells in top
    ]
    return ranks.index(max(ranks)), max(ranks)[0]


def _sheet(table: _Table, wanted: set[str], name: str, is_workbook: bool) -> Sheet:
    (_, header), *body = table
    keys = [column_key(column) for column in header]
    for key, count in Counter(keys).items():
        if count > 1 and key in wanted:
            raise InputError(f'{name} has {count} columns named "{key}"; rename all but one.')
    rows = []
    for number, cells in body:
        if cells == header:
            continue  # repeated for each printed page
        values = dict.fromkeys(keys, "") | dict(zip(keys, cells, strict=False))
        values.pop("", None)
        problem = ""
        # In a workbook that is a note in the margin; in CSV the cells have shifted.
        if any(cells[len(header) :]) and not is_workbook:
            problem = "it has more cells than the header; put quotes around a value with separators"
        elif number == table[-1][0] and _TOTAL.fullmatch(next(filter(None, cells))):
            problem = "it is the sheet's total"
        broken = {key: str(cell) for key, cell in values.items() if isinstance(cell, _Broken)}
        rows.append(Row(number, values | dict.fromkeys(broken, ""), problem, broken))
    return Sheet(tuple(filter(None, header)), tuple(rows))


def _table(rows: Iterable[list[str]], name: str) -> _Table:
    numbered = ((number, cells) for number, cells in enumerate(rows, 1) if any(cells))
    table = list(islice(numbered, limits.MAX_ROWS + 2))
    limits.enforce(len(table) - 1, limits.MAX_ROWS, f"rows in {name}", "split the sheet")
    return table


def _csv(data: bytes, name: str) -> _Table:
    from clevercsv import Sniffer

    text = _CONTROLS.sub("", decode_text(data, name))
    sample = "".join(islice(io.StringIO(text[:20_000].lstrip()), _SNIFFED_LINES))
    dialect = Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"]) if sample else None
    delimiter = (dialect.delimiter if dialect else "") or ","
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return _table(([cell.strip() for cell in cells] for cells in reader), name)
    except csv.Error as error:
        raise InputError(
            f"{name} is not valid CSV at line {reader.line_num} ({error}); "
            "look for a quotation mark that is not closed."
        ) from error


def _tabs(data: bytes, name: str) -> Iterator[_Table]:
    """Each visible tab of a workbook, the one that was open first."""
    import openpyxl

    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limits.enforce(size, 5 * limits.MAX_FILE_BYTES, f"unpacked bytes in {name}", "split it")
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
            for data_only in (True, False)
        )
        for tab in sorted(values.worksheets, key=lambda tab: tab is not values.active):
            if tab.sheet_state == "visible":
                yield _table(_shown_rows(tab, formulas[tab.title]), name)
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(f"{name} is not a readable workbook; save it as XLSX or CSV.") from error


def _shown_rows(tab: Any, formulas: Any) -> Iterator[list[str]]:
    # Some programs state a wrong extent, and then rows would be left out.
    tab.reset_dimensions()
    formulas.reset_dimensions()
    for cells, sources in zip(tab.iter_rows(), formulas.iter_rows(), strict=False):
        yield [_shown(cell, source) for cell, source in zip(cells, sources, strict=False)]


def _shown(cell: Any, source: Any) -> str:
    from xlfmt import format_value

    if cell.data_type == "e":
        return _Broken(f"shows {cell.value}; correct the formula")
    if cell.value is None:
        return _Broken(_UNCALCULATED) if source.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(cell.value, str):
        return cell.value.strip()
    code = cell.number_format or "General"
    if code == "General" and type(cell.value) is int:
        return str(cell.value)  # a long number is an identifier; 1.23457E+11 would lose it
    return str(format_value(cell.value, _LOCALE_FORMATS.get(code, code))).strip()
