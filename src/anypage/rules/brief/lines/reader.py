"""Reads all the lines of a brief: the title, then each section, line by line."""

from msgspec.structs import replace

from anypage.core.outline import Figure, Item
from anypage.rules.brief.lines import document, headings, items, runs, verse
from anypage.rules.brief.lines.career import read_career
from anypage.rules.brief.lines.markdown import Line
from anypage.rules.brief.lines.paragraphs import read_paragraph
from anypage.rules.brief.lines.section import Section
from anypage.rules.brief.sheet import Row, Sheet

#: The first to take a line has it. The last takes any.
_READERS = (
    verse.read_verse,
    runs.read_table,
    runs.read_address,
    read_career,
    runs.read_quote,
    items.read_subsection,
    runs.read_schedule,
    runs.read_numbers,
    items.read_row,
    items.read_listed,
    read_paragraph,
)


def read_lines(lines: list[Line], sheet: Sheet) -> None:
    """Note everything in the lines."""
    joined = verse.join_verse(lines, sheet)
    sheet.is_copy = document.is_finished_copy(lines, sheet)
    if sheet.is_copy:
        sheet.awaits_subject = False
        lines = document.without_title(document.without_closing_aside(joined, sheet), sheet)
    sheet.has_currency = sum(headings.sample(x, sheet).has("MONEY") for x in lines) >= 3
    lines, closing = document.split_closing(document.join_step_numbers(lines, sheet), sheet)
    sections = headings.sections_of(lines, sheet)
    for heading, body in sections:
        sheet.open_section(heading if body else "")
        if heading and not body:
            sheet.add("paragraph", Item(title=heading))
        _read_section(Section(body, sheet, ends_brief=body is sections[-1][1]))
    if closing:
        _read_closing(closing, sheet)


def _read_closing(lines: list[Line], sheet: Sheet) -> None:
    position = headings.stanza(lines[2:])
    sheet.add("paragraph", Item(text=lines[0].text))
    sheet.add("signatures", Item(title=lines[1].text, text="\n".join(x.text for x in position)))
    for line in lines[2 + len(position) :]:
        sheet.add("paragraph", Item(text=line.text))


def _read_section(section: Section) -> None:
    at, sheet = 0, section.sheet
    while at < len(section.lines):
        first_row = len(sheet.rows)
        taken = next(filter(None, (read(section, at) for read in _READERS)))
        _place_pictures(section.lines[at : at + taken], sheet.rows[first_row:], sheet)
        at += taken


def _place_pictures(lines: list[Line], made: list[Row], sheet: Sheet) -> None:
    """A picture among the lines of one dish, card or step belongs to it; any other to the page."""
    owner = made[0] if len(made) == 1 and made[0].role in ("priced", "cards", "steps") else None
    for source, alt, caption in (image for line in lines for image in line.images):
        if owner and not owner.item.image and not caption:
            owner.item = replace(owner.item, image=source)
        else:
            is_logo = "logo" in f"{alt} {source}".lower()
            sheet.figures.append(Figure(source, alt, caption, "logo" if is_logo else "auto"))
