"""Reads what takes several lines: tables, quotations, schedules and series of numbers."""

import csv
import re
from collections.abc import Callable

from anypage.core.outline import Item, Role
from anypage.engines.reading.brief.lines import rows
from anypage.engines.reading.brief.lines.section import LONGEST_ROW, Section
from anypage.engines.reading.brief.sheet import DATA_FORMS
from anypage.engines.reading.brief.wording import unquote
from anypage.engines.reading.text import Text

_NOT_A_HEADER = re.compile(r"\d{3}|[$€£]|@|\d[.,:]\d")


def read_table(section: Section, at: int) -> int:
    """A Markdown table, or rows pasted from a spreadsheet."""
    cells = section.lines[at].cells or _pasted_rows(section, at)
    if not cells:
        return 0
    sheet = section.sheet
    days = sum(bool(sheet.mark(cell).fullmatch("{weekday}[․.]?|{DATE}")) for cell in cells[0])
    row = sheet.add("week" if days >= 3 and days == len(cells[0]) - 1 else "table", Item())
    row.header, row.cells = cells[0] if any(cells[0]) else (), tuple(cells[1:])
    return 1 if section.lines[at].cells else len(cells)


def _pasted_rows(section: Section, at: int) -> list[tuple[str, ...]]:
    lines, first = section.lines, section.lines[at]
    width = len(_cells(first.text))
    is_prose = ", " in first.text and not section.texts[at].match("{column_label},")
    if width < 3 or is_prose or first.kind != "plain" or _NOT_A_HEADER.search(first.text):
        return []
    span = section.span(at, lambda index: len(_cells(lines[index].text)) == width)
    return [_cells(lines[index].text) for index in span] if len(span) >= 3 else []


def _cells(line: str) -> tuple[str, ...]:
    """A line's cells, if tabs, bars, wide gaps, semicolons or commas divide it."""
    if len(line) > LONGEST_ROW:
        return (line,)
    if re.search(r"\t|\||   ", line):
        return tuple(
            cell.strip() for cell in re.split(r"\t|\|| {2,}", line.strip("| ").replace(" | ", "|"))
        )
    delimiter = ";" if ";" in line else ","
    return tuple(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), ()))


def read_quote(section: Section, at: int) -> int:
    """A Markdown quotation, or a line in quotation marks with a name after it."""
    lines, sheet = section.lines, section.sheet
    span = section.span(
        at, lambda i: lines[i].kind == "quote" and (i == at or not lines[i].follows_gap)
    )
    words = sheet.mark(section.joined(span)) if span else section.texts[at]
    said = words.fullmatch(r"(<text>{QUOTED}),? ?-{1,2} ?(<who>.{2,80})")
    if span and not said:
        said = words.fullmatch(r"(<text>.+[.!?\ue004]) -{1,2} ?(<who>.{2,80})")
    if said:
        sheet.add("quote", Item(text=unquote(said["text"]), label=said["who"].raw))
    elif words and span:
        sheet.add("quote", Item(text=unquote(words)))
    return len(span) or int(bool(said))


def read_schedule(section: Section, at: int) -> int:
    """Lines that start with a time or a date, or that end with a time."""
    sheet, last = section.sheet, section.last_row
    is_expected = sheet.form in ("schedule", "planner") or section.heading.fullmatch("{section}")
    fewest = 1 if is_expected and sheet.heading else 2
    clocks = [bool(text.match("{TIME}")) for text in section.texts[at : at + 2]]
    if clocks == [False, True] and section.texts[at].match("{DATE}"):
        return 0  # the page's own date, above its times
    continues = last is not None and last.role == "schedule"
    return _read_run(section, at, "schedule", rows.schedule_row, 1 if continues else fewest) or (
        _read_run(section, at, "schedule", rows.timed_row, fewest if is_expected else 3)
    )


def read_numbers(section: Section, at: int) -> int:
    """Lines of a label and a number. Outside slides and reports only percentages count."""
    if section.sheet.form not in DATA_FORMS:
        return _read_run(section, at, "chart", _share_row, 3)
    return _read_run(section, at, "chart", rows.chart_row, 3) or (
        _read_run(section, at, "figures", rows.figure_row, 2)
    )


def _share_row(line: Text) -> Item | None:
    return rows.chart_row(line) if line.has("PERCENT") else None


def _read_run(
    section: Section, at: int, role: Role, read: Callable[[Text], Item | None], fewest: int
) -> int:
    texts = section.texts
    span = section.span(at, lambda index: len(texts[index]) < LONGEST_ROW and read(texts[index]))
    if len(span) < fewest:
        return 0
    for item in filter(None, (read(texts[index]) for index in span)):
        section.sheet.add(role, item)
    return len(span)
