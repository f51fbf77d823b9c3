"""Reads the jobs and degrees of a pasted resume, however their lines are arranged."""

from dataclasses import dataclass, field

from anypage.core.outline import Item
from anypage.engines.reading.brief.lines.section import Section
from anypage.engines.reading.text import Hit, Text

_DATES = r"\(?(?<![\w-])({dates})\)?"
_DATES_IN_LINE = rf"^{_DATES}|{_DATES}$|(?<=[,|(] ){_DATES}|(?=\(){_DATES}|({{PERIOD}})"
_DIVIDER = r" [-|·/] | \|| {employed_by} |(?<!\d), |: "
_LONGEST_HEADER = 12  # words
_MOST_HEADER_LINES = 4


@dataclass
class _Entry:
    parts: list[Text] = field(default_factory=list)
    dates: str = ""
    points: list[str] = field(default_factory=list)
    lines: int = 0

    def add_header(self, text: Text, dates: Hit | None) -> None:
        self.lines += 1
        for side in (dates.before, dates.after) if dates else (text,):
            self.parts += side.split(_DIVIDER)
        if dates:
            self.dates = dates[dates.found.lastindex or 0].raw

    def item(self) -> Item:
        parts = list(self.parts)
        # "Acme Ltd, Senior Engineer": the job is the title, wherever it stands.
        role = next((index for index, part in enumerate(parts) if _is_role(part)), 0)
        parts[:0] = [parts.pop(role)] if parts else []
        title = parts[0].raw if parts else ""
        text = ", ".join(part.raw for part in parts[1:])
        return Item(title=title, text=text, value=self.dates, points=tuple(self.points))


def _is_role(part: Text) -> bool:
    return bool(part.search("{job}|^{degree_name}"))


def read_career(section: Section, at: int) -> int:
    """A resume's section of entries, each a line or three of header and then its points."""
    texts = section.texts
    if at or section.sheet.form != "resume" or not section.heading:
        return 0
    if not (section.heading.fullmatch("{career_heading}") or any(t.has("PERIOD") for t in texts)):
        return 0
    span = section.span(0, lambda i: texts[i] and not texts[i].match("{tags_heading} ?:|{contact}"))
    has_headers = not all(section.lines[index].is_listed for index in span)
    entries: list[_Entry] = []
    for line, text in zip(section.lines, texts[: len(span)], strict=False):
        dates = text.search(_DATES_IN_LINE) if text.word_count < 3 * _LONGEST_HEADER else None
        starts = not entries or line.kind == "heading" or bool(line.follows_gap and line.bold)
        if not starts and ((line.is_listed and has_headers) or _is_point(text, dates, entries[-1])):
            entries[-1].points.append(text.raw)
            continue
        if starts or line.is_listed or not _continues(entries[-1], text, dates):
            entries.append(_Entry())
        entries[-1].add_header(text, dates)
    for entry in entries:
        section.sheet.add("entries", entry.item())
    return len(span)


def _is_point(text: Text, dates: Hit | None, entry: _Entry) -> bool:
    """A sentence, or a line that follows a header which said everything in one line."""
    if (
        dates
        and (text.has("PERIOD") or text.word_count <= _LONGEST_HEADER)
        and text.mask[-1] != "."
    ):
        return False
    is_sentence = text.word_count > _LONGEST_HEADER or text.mask.endswith(".")
    return is_sentence or (entry.lines == 1 and _is_complete(entry, None) and not _is_role(text))


def _continues(entry: _Entry, text: Text, dates: Hit | None) -> bool:
    """Whether a line adds to a header: it is not yet whole, or this is its missing job title."""
    if entry.lines >= _MOST_HEADER_LINES:
        return False
    is_its_role = not (dates or entry.points or any(map(_is_role, entry.parts))) and _is_role(text)
    return is_its_role or not _is_complete(entry, dates)


def _is_complete(entry: _Entry, next_dates: Hit | None) -> bool:
    return bool(entry.points or (entry.dates and (next_dates or len(entry.parts) > 1)))
