"""Rows that are pasted from a sheet, or lined up with tabs or bars, as tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from anypage.core.content import Text, plain
from anypage.core.runs import cut, split, trimmed
from anypage.reading.structure.lines import BLANK, MAX_VALUE_CHARS, is_weekday, without_period
from anypage.reading.structure.pieces import BOX, GAP, Line, Piece
from anypage.reading.words import meaning

_TAB = rf"[\t{GAP}]"
_BETWEEN_CELLS = rf"\s*(?:{_TAB}|   | \| )\s*"
#: Two cells are a name and its value, which a line's own reading knows better.
_MIN_CELLS = 3
#: Two lines with bars may well be ways to reach someone.
_MIN_BARRED_ROWS = 3

Rows = Sequence[Sequence[Text]]


def with_tables(lines: list[Line]) -> Iterator[Line]:
    """The lines, which still have their tabs, with each run of rows as a table."""

    def is_row(line: Line) -> bool:
        is_asking = BOX.search(line.words) or BLANK.search(line.words)
        return bool(re.search(_BETWEEN_CELLS, line.words)) and not is_asking

    runs: list[list[Line]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        # A blank line ends a paragraph of rows, unless totals stand in the last columns below it.
        is_next = last and last.runs_on and not line.runs_on and not re.match(_TAB, line.words)
        if not last or is_next or is_row(last) != is_row(line):
            runs.append([])
        runs[-1].append(line)
    for run in runs:
        rows = _pasted(run) if is_row(run[0]) else []
        yield from [_table(rows)] if rows else _aligned(run) if is_row(run[0]) else run


def _pasted(run: list[Line]) -> Rows:
    """The rows, if one tab is one column: then cells may be empty, but not those of the header."""
    rows = []
    for line in run:
        edges = [-1, *(tab.start() for tab in re.finditer(_TAB, line.words)), len(line.words)]
        rows.append([trimmed(cut(line.text, start + 1, end)) for start, end in pairwise(edges)])
    first, *others = [row for row in rows if any(row)] or [[]]
    width = max((n + 1 for n, cell in enumerate(first) if cell), default=0)
    if not others or not all(first[1:width]) or any(any(row[width:]) for row in others):
        return []
    is_wide = width >= _MIN_CELLS and any(any(row[_MIN_CELLS - 1 :]) for row in others)
    is_headed = width == 2 and all(first[:2]) and len(others) > 1 and _is_header(first, others)
    if not (is_wide or is_headed) or _are_jobs([first, *others]):
        return []
    return [row[:width] for row in (first, *others)]


def _aligned(run: list[Line]) -> Iterator[Line]:
    """Lines of as many cells each as a table. Its header may lack the first cell."""

    def cells(line: Line) -> list[Text]:
        found = split(line.text, _BETWEEN_CELLS)
        return found if all(len(plain(cell)) <= MAX_VALUE_CHARS for cell in found) else []

    runs = [(n, list(same)) for n, same in groupby(run, lambda line: len(cells(line)))]
    for (width, same), (next_width, following) in pairwise([*runs, (0, [])]):
        rows = [cells(line) for line in same]
        is_header = len(same) == 1 and not any(map(str.isdigit, same[0].words))
        fewest = _MIN_BARRED_ROWS if " | " in same[0].words else 2
        if is_header and width == next_width - 1 >= _MIN_CELLS - 1 and len(following) > 1:
            following.insert(0, same[0])
        elif width >= _MIN_CELLS and len(same) >= fewest and not _are_jobs(rows):
            yield _table([[*[""] * (width - len(row)), *row] for row in rows])
        else:
            yield from same


def _are_jobs(rows: Rows) -> bool:
    """Whether every row opens or ends with its years, as on a resume."""
    ends = ((row[0], row[-1]) for row in rows)
    return all(any(cell and not without_period(cell)[0] for cell in pair) for pair in ends)


def _is_header(first: Sequence[Text], others: Rows) -> bool:
    names = [plain(cell) for cell in first if cell]
    if all(is_weekday(name.split()[0]) for name in names[1:]) and len(names) > 2:
        return True
    if any(character.isdigit() for name in names for character in name):
        return False
    if len(names) == 2 and first[0]:  # may as well be a dish at its "Market price"
        tables = ("listing", "asking", "columns")
        return any(meaning(table, names[0]) for table in tables) and ":" not in names[0]
    return not all(is_weekday(plain(row[0])) for row in (first, others[0]))


def _table(rows: Rows) -> Line:
    has_header = _is_header(rows[0], rows[1:])
    cells = (tuple(Piece("item", cell) for cell in row) for row in rows)
    found = (Piece("row", children=c, is_header=has_header and not n) for n, c in enumerate(cells))
    return Line(Piece("table", children=tuple(found)))
