"""Reads the jobs and degrees of a pasted resume, however their lines are arranged."""

from dataclasses import dataclass, field

from anypage.core.outline import Item
from anypage.rules.brief.lines.section import Section
from anypage.rules.text import Hit, Text

_DATES = r"\(?(?<![\w-])({dates})\)?"
_DATES_IN_LINE = rf"^{_DATES}|{_DATES}$|(?<=[,|(·] ){_DATES}|(?=\(){_DATES}|({{PERIOD}})"
_PART = r"(?:(?! [-|·/] | \||(?<!\d), |: ).)+"
_LONGEST_HEADER = 12  # words
_MOST_HEADER_LINES = 5


@dataclass
class _Entry:
    header: list[Text] = field(default_factory=list)
    dates: str = ""
    points: list[str] = field(default_factory=list)

    def add_header(self, text: Text, dates: Hit | None) -> None:
        self.header += filter(None, (dates.before, dates.after) if dates else (text,))
        if dates:
            self.dates = dates[dates.found.lastindex or 0].raw

    def item(self) -> Item:
        """ "Acme Ltd, Senior Engineer": the job is the title, wherever it stands."""
        parts = [(n, hit) for n, text in enumerate(self.header) for hit in text.finditer(_PART)]
        parts = [(n, hit) for n, hit in parts if hit[0]]
        if not parts:
            return Item(value=self.dates, points=tuple(self.points))
        at, part = next(((n, hit) for n, hit in parts if _is_role(hit[0])), parts[0])
        title, around = part[0], [part.before, part.after.drop_start("/")]
        if (job := title.search(" {employed_by} ")) and _is_role(job.before):
            title, around = job.before, [part.before, job.after, part.after]
        others = filter(None, (*self.header[:at], *around, *self.header[at + 1 :]))
        text = " · ".join(other.raw for other in others)
        return Item(title=title.raw, text=text, value=self.dates, points=tuple(self.points))


def _is_role(part: Text) -> bool:
    return bool(part.search("{job}|^{degree_name}|diploma$"))


def read_career(section: Section, at: int) -> int:
    """A resume's section of entries, each a few lines of header and then its points."""
    texts, lines = section.texts, section.lines
    if at or section.sheet.form != "resume" or not section.heading:
        return 0
    if not (section.heading.fullmatch("{career_heading}") or any(t.has("PERIOD") for t in texts)):
        return 0
    other = r"{tags_heading} ?:|{contact}|references"
    span = section.span(0, lambda index: texts[index] and not texts[index].match(other))
    has_headers = not all(lines[index].is_listed for index in span)
    dates = [_dates(texts[n]) if not (has_headers and lines[n].is_listed) else None for n in span]
    entries: list[_Entry] = []
    for index in span:
        line, text = lines[index], texts[index]
        is_marked = line.kind == "heading" or bool(line.follows_gap and line.bold)
        if not entries or is_marked or not has_headers:
            entries.append(_Entry())
        elif _is_wrapped(section, index, entries[-1]):
            entries[-1].points[-1] += f" {text.raw}"
            continue
        elif line.is_listed or (_is_sentence(text) and not dates[index]):
            entries[-1].points.append(text.raw)
            continue
        elif _starts_entry(section, index, dates, entries[-1]):
            entries.append(_Entry())
        elif entries[-1].points or _is_deed(text, entries[-1]):
            entries[-1].points.append(text.raw)
            continue
        entries[-1].add_header(text, dates[index])
    for entry in entries:
        section.sheet.add("entries", entry.item())
    return len(span)


def _dates(text: Text) -> Hit | None:
    """The dates in a header. A sentence may name a year and is still a sentence."""
    if text.word_count >= 3 * _LONGEST_HEADER or (_is_sentence(text) and not text.has("PERIOD")):
        return None
    return text.search(_DATES_IN_LINE)


def _is_sentence(text: Text) -> bool:
    return text.word_count > _LONGEST_HEADER or (text.mask.endswith(".") and text.word_count > 3)


def _is_wrapped(section: Section, at: int, entry: _Entry) -> bool:
    line = section.lines[at]
    is_open = entry.points and section.lines[at - 1].is_listed and not line.follows_gap
    return bool(is_open) and not line.is_listed and line.text.split()[0].islower()


def _is_deed(text: Text, entry: _Entry) -> bool:
    """Below the dates, names go on with the header, and ordinary words begin the points."""
    is_wordy = len(list(text.finditer(r"(?<= )(?!{minor})(?-i:[a-z]){2}"))) >= 2
    return bool(entry.dates) and is_wordy


def _starts_entry(section: Section, at: int, dates: list[Hit | None], entry: _Entry) -> bool:
    """An entry has one span of dates, so a header that leads up to another is a new entry."""
    lines, text = section.lines, section.texts[at]
    if dates[at] and (entry.dates or entry.points):
        return True
    if not (entry.dates or entry.points):
        is_list = not any(dates[at : at + 3]) and not any(x.is_listed for x in lines[at : at + 3])
        return is_list or len(entry.header) >= _MOST_HEADER_LINES
    if _is_deed(text, entry) and not _is_role(text):
        return False
    if lines[at].follows_gap or (lines[at - 1].is_listed and text.word_count <= 8):
        return True
    # Without empty lines, each header has as many lines above its dates as the first.
    above = next((n for n, found in enumerate(dates[:_MOST_HEADER_LINES]) if found), 0)
    ahead = range(at + 1, min(at + above + 1, len(dates)))
    is_close = not any(lines[n].is_listed or lines[n].follows_gap for n in ahead)
    return is_close and any(dates[n] for n in ahead)
