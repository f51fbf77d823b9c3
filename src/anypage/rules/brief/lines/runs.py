"""Reads what takes several lines: tables, addresses, quotations, schedules and numbers."""

import csv
import re
from collections.abc import Callable
from itertools import islice, takewhile

from anypage.core.outline import Item, Role
from anypage.rules.brief.lines import rows
from anypage.rules.brief.lines.section import LONGEST_ROW, Section
from anypage.rules.brief.sheet import DATA_FORMS
from anypage.rules.brief.wording import unquote
from anypage.rules.text import Text

_TELLING_ROWS = 8  # that settle how wide a pasted table is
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
    """Rows below a header. With tabs, the header may lack its corner and a row its last cells."""
    lines, first = section.lines, section.lines[at]
    header = _cells(first.text)
    is_prose = ", " in first.text and not section.texts[at].match("{column_label},")
    if len(header) < 2 or is_prose or first.kind != "plain" or _NOT_A_HEADER.search(first.text):
        return []
    is_tabbed = "\t" in first.text and section.sheet.form != "resume"

    def belongs(index: int) -> bool:
        if not is_tabbed:
            return len(_cells(lines[index].text)) == len(header)
        return "\t" in lines[index].text and not lines[index].follows_gap

    span = takewhile(belongs, range(at + 1, len(lines)))
    below = takewhile(
        lambda row: not _is_total(row, section), (_cells(lines[n].text) for n in span)
    )
    body = list(islice(below, _TELLING_ROWS))
    width = max(map(len, body), default=0)
    is_named = section.texts[at].match("{column_label}")
    if width < 3 or len(body) < (1 if is_named else 2) or width - len(header) not in (0, 1):
        return []
    body += takewhile(lambda row: len(row) <= width, below)
    header = ("",) * (width - len(header)) + header
    return [header, *(row + ("",) * (width - len(row)) for row in body)]


def _is_total(row: tuple[str, ...], section: Section) -> bool:
    is_sum = sum(map(bool, row)) == 2 and section.sheet.mark(row[0]).match("{total_label}")
    return section.sheet.form == "invoice" and bool(is_sum)


def _cells(line: str) -> tuple[str, ...]:
    """A line's cells, if tabs, bars, wide gaps, semicolons or commas divide it."""
    if len(line) > LONGEST_ROW:
        return (line,)
    for sign, divider in (("\t", "\t"), ("|", r"\|"), ("   ", " {2,}")):
        if sign in line:
            return tuple(cell.strip() for cell in re.split(divider, line.strip("| ")))
    delimiter = ";" if ";" in line else ","
    return tuple(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), ()))


def read_address(section: Section, at: int) -> int:
    """The lines of a sender or a recipient stay together, as they were typed."""
    lines, texts, sheet = section.lines, section.texts, section.sheet
    if sheet.form not in ("letter", "invoice") or not sheet.is_copy:
        return 0
    party = texts[at].fullmatch("({addressee})(?:: ?(.*))?")
    other = r"{MONEY}|{DATE}|\w ?: |:$|^{salutation}|^{reference_label}|^{addressee}$|\d․\d\d$"

    def belongs(index: int) -> bool:
        is_next = lines[index].kind == "plain" and (index == at or not lines[index].follows_gap)
        return is_next and 0 < texts[index].word_count <= 8 and not texts[index].search(other)

    span = section.span(at + bool(party), belongs)
    label = party[1].raw if party else sheet.heading * (at == 0)
    words = [
        text.raw
        for text in (*([party[2]] if party else ()), *texts[span.start : span.stop])
        if text
    ]
    is_postal = any(texts[index].search(r"{ADDRESS}|\b\d{4,5}\b") for index in span)
    if not span or not (is_postal or sheet.mark(label).fullmatch("{addressee}")):
        return 0
    if label:
        sheet.open_section("")
        sheet.add("facts", Item(label=label, value=words[0], text="\n".join(words[1:])))
    elif not sheet.rows and (sheet.is_titled or "brand" in sheet.head):
        for line in words:
            sheet.add("contacts", Item(value=line)).place = "lead"
    else:
        sheet.add("paragraph", Item(text="\n".join(words)))
    return span.stop - at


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
    elif span and words.match("{word}: "):  # a tip or a note, which nobody said
        title, text = rows.title_and_text(words)
        sheet.add("paragraph", Item(title=title, text=text))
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
    if clocks == [True, False] and not sheet.heading and (last is None or last.kind == "date"):
        return 0  # the page's own time
    if section.lines[at].kind == "number":
        return 0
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
