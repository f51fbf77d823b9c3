"""Finds tables and week grids: a row of headers, then rows whose columns keep their shapes.

A record's fields are "header", "cell", "more" (a cell's next line), or a total's label and value.
"""

from anypage.rules.elements.segmentation import Segment, Span, Traits

_NUMERIC = frozenset(
    {"money", "percent", "index", "number", "figure", "time", "hours", "date", "period"}
)
_WORDY = frozenset({"titled", "short", "caps", "section", "lower", "weekday", "numbered", "label"})
_AMOUNTS = frozenset({"money", "percent", "index", "number", "figure"})
_MOST_COLUMNS = 9
_MOST_LINES = 3  # in one cell of a week
_PER_TEXT = 1.6  # more than any other reading of the same texts is worth

Record = list[tuple[str, int]]


def find_grids(traits: list[Traits]) -> dict[int, list[Span]]:
    """The possible grids, by the index of their first text."""
    found: dict[int, list[Span]] = {}
    for start in range(len(traits)):
        grids = [("week", _week(traits, start))]
        grids += [("table", _table(traits, start, width)) for width in range(2, _MOST_COLUMNS + 1)]
        for role, records in grids:
            if records:
                end = records[-1][-1][1] + 1
                span = Span(end, _PER_TEXT * (end - start), Segment(role, None, records))
                found.setdefault(start, []).append(span)
    return found


def _week(traits: list[Traits], start: int) -> list[Record]:
    first = start + ("label" in traits[start] or "column" in traits[start])
    at = first
    while at < min(len(traits), first + 7) and "weekday" in traits[at]:
        at += 1
    days = at - first
    if days < 3:
        return []
    records = [[("header", index) for index in range(start, at)]]
    lines = 0
    while at < len(traits) and traits[at] & {"time", "hours", "index", "numbered"}:
        ahead = range(at + 1, min(len(traits), at + 2 + days * _MOST_LINES))
        size = next((i for i in ahead if traits[i] & traits[at] & _NUMERIC), ahead.stop) - at - 1
        is_last = at + size + 1 == ahead.stop
        lines = lines if is_last and lines else size // days
        if not lines or size < lines * days or (size % days and not is_last):
            break
        cells = range(lines * days)
        records.append(
            [("cell", at), *(("more" if n % lines else "cell", at + 1 + n) for n in cells)]
        )
        at += 1 + lines * days
    return records if len(records) > 1 else []


def _table(traits: list[Traits], start: int, width: int) -> list[Record]:
    header = traits[start : start + width]
    if len(header) < width or not all(own & _WORDY or "period" in own for own in header):
        return []
    if 0 < sum("lower" in own for own in header) < width - 1 + ("lower" in header[0]):
        return []  # headers are written alike
    if start + width < len(traits) and "column" in traits[start + width] and "column" in header[-1]:
        return []  # the header goes on
    is_named = 2 * sum("column" in own for own in header) > width
    if "column" not in header[0] and all("column" in own for own in header[1:]) and width > 3:
        return []  # the first text stands above the header
    tables = [_rows(traits, start + width, width, lines) for lines in (1, 2)]
    rows = max(tables, key=len)
    numeric = sum(bool(traits[index] & _NUMERIC) for _, index in rows[0][1:]) if rows else 0
    has_labels = any("label" in traits[index] for row in rows for _, index in row[1:])
    if not (is_named and numeric) and (numeric < 2 or len(rows) < 2 or has_labels):
        return []
    kinds = [traits[index] & _NUMERIC for _, index in rows[0][1:]]
    is_paired = [bool(kind) for kind in kinds] == [True, False, True]  # label, value, label, value
    is_mixed = len(set(kinds)) == len(kinds) and not any("column" in own for own in header)
    if not is_named and (start == 0 or is_paired or (is_mixed and width == 3)):
        return []
    first, last = traits[rows[0][0][1]], traits[rows[0][-1][1]]
    if first & _AMOUNTS and not last & _NUMERIC and "column" not in header[0]:
        return []  # rows that are cut one text late
    at = rows[-1][-1][1] + 1
    while at + 1 < len(traits) and "total" in traits[at] and traits[at + 1] & _NUMERIC:
        rows.append([("label", at), ("value", at + 1)])
        at += 2
    return [[("header", index) for index in range(start, start + width)], *rows]


def _rows(traits: list[Traits], at: int, width: int, lines: int) -> list[Record]:
    """Rows shaped like the first, whose first cell has `lines` lines; later ones may differ."""
    shape = _shape(traits[at + lines : at + lines + width - 1])
    if len(shape) < width - 1 or not any(shape) or (lines == 2 and traits[at + 1] & _NUMERIC):
        return []
    if lines == 1 and not shape[0] and all(_shape(traits[at + 2 : at + 1 + width])):
        return []  # the second text is a line of the first cell
    rows = []
    while at < len(traits) and "total" not in traits[at]:
        own = next(
            (n for n in (lines, 3 - lines) if _shape(traits[at + n : at + n + width - 1]) == shape),
            0,
        )
        if not own or (own == 2 and (traits[at] | traits[at + 1]) & _NUMERIC):
            break
        rows.append(
            [("more" if n == 1 and own == 2 else "cell", at + n) for n in range(own + width - 1)]
        )
        at += own + width - 1
    return rows


def _shape(cells: list[Traits]) -> list[bool]:
    return [bool(own & _NUMERIC) for own in cells]
