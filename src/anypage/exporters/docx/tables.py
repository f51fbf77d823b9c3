"""The roles that are set as tables: data, rows of labelled facts, and grids of panels."""

import calendar
import math
import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from anypage.core.content import Block, Item, Text, plain
from anypage.exporters.docx.records import write_record
from anypage.exporters.docx.story import Span, Story

_AMOUNT = re.compile(r"[^\w\s]{0,2}(?:[A-Z]{1,3} ?)?[\d.,' \u00a0\u202f]*\d[^\d]{0,4}|[-–—]?")
_LONG_CELL = 45  # characters; a longer text wraps, and earns its column no more width
_CHARACTER_TWIPS = 115
_LABEL_SHARES = (0.12, 0.36)
_MONTH = re.compile(r"([1-9]\d{3})-(0[1-9]|1[0-2])")
_DAY = re.compile(r"\b(\d\d?)(?!\d)")


def write_table(story: Story, block: Block) -> None:
    """The header repeats on each page, amounts line up at the end, and totals close it."""
    rows = [item.cells for item in block.items]
    count = max(map(len, (block.header, *rows)))
    if count:
        columns = [[plain(row[n]) for row in rows if n < len(row)] for n in range(count)]
        aligns = [
            "right" if n and _holds_amounts(column) else "" for n, column in enumerate(columns)
        ]
        for column, heading in zip(columns, block.header, strict=False):
            column.append(plain(heading))
        shares = [_share(column) for column in columns]
        lines = [block.header] * bool(block.header) + rows
        cells = story.table("DataTable", shares, len(lines), has_header=bool(block.header))
        for number, (line, own) in enumerate(zip(lines, cells, strict=True)):
            style = "TableHeading" if block.header and not number else "TableText"
            for text, cell, align in zip(line, own, aligns, strict=False):
                cell.paragraph(style, text, align=align, keep=number < min(2, len(lines) - 1))
        story.end_table(cells)
    for item in block.items:
        write_record(story, replace(item, cells=()))


def _holds_amounts(column: list[str]) -> bool:
    return any(column) and all(map(_AMOUNT.fullmatch, column))


def _share(column: list[str]) -> float:
    """Room for the longest word, and more for longer texts."""
    word = max((len(word) for text in column for word in text.split()), default=1)
    line = min(_LONG_CELL, max(map(len, column), default=1))
    return 3 + (min(word, _LONG_CELL) + line) / 2


def write_labelled(story: Story, items: Sequence[Item], style: str) -> None:
    """Each label beside the rest of its item."""
    longest = max(len(plain(item.label)) for item in items)
    low, high = _LABEL_SHARES
    share = min(high, max(low, (longest + 3) * _CHARACTER_TWIPS / story.width))
    cells = story.table(style, [share, 1 - share], len(items))
    for item, (label, rest) in zip(items, cells, strict=True):
        label.paragraph("TableText", Span(item.label, "Label"))
        if item.title:
            write_record(rest, replace(item, label=""), style="TableTitle")
        else:
            rest.paragraph("TableText", item.value)
            text_style = "Detail" if item.value else "TableText"
            write_record(rest, replace(item, label="", value=""), text_style=text_style)
    story.end_table(cells)


def write_grid(
    story: Story,
    items: Sequence[Item],
    most: int,
    style: str,
    write: Callable[[Story, Item], None],
) -> None:
    """Items side by side, in rows that are as even as `most` to a row allows."""
    rows = math.ceil(len(items) / most)
    cells = story.table(style, [1] * math.ceil(len(items) / rows), rows)
    for item, cell in zip(items, (cell for row in cells for cell in row), strict=False):
        write(cell, item)
    story.end_table(cells)


def write_calendar(story: Story, block: Block) -> None:
    """A month's grid. Items that name no day of it follow as a list."""
    unplaced = list(block.items)
    if month := _MONTH.fullmatch(block.month):
        names, first_day = _weekdays(story.package.content.lang)
        weeks = calendar.Calendar(first_day).monthdayscalendar(int(month[1]), int(month[2]))
        cells = story.table("CalendarTable", [1] * 7, 1 + len(weeks), has_header=True)
        for name, cell in zip(names, cells[0], strict=True):
            cell.paragraph("TableHeading", name, keep=True)
        for week, row in zip(weeks, cells[1:], strict=True):
            for day, cell in zip(week, row, strict=True):
                own = [item for item in unplaced if day and _day_of(item.label) == day]
                unplaced = [item for item in unplaced if item not in own]
                _write_day(cell, day, own, keep=week is not weeks[-1])
        story.end_table(cells)
    if unplaced:
        write_labelled(story, unplaced, "RuledTable")


def _write_day(cell: Story, day: int, items: list[Item], keep: bool) -> None:
    cell.paragraph("Note" if items else "EmptyDay", str(day or " "), keep=keep)
    for item in items:
        own = replace(item, label="") if plain(item.label) == str(day) else item
        write_record(cell, own, style="Event", text_style="Note")


def _day_of(label: Text) -> int:
    return int(found[1]) if (found := _DAY.search(plain(label))) else 0


def _weekdays(language: str) -> tuple[list[str], int]:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        locale = Locale("en")
    first, names = locale.first_week_day, locale.days["stand-alone"]["abbreviated"]
    return [names[(first + n) % 7] for n in range(7)], first
