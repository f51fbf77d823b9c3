"""Reads the jobs and degrees of a pasted resume, however their lines are arranged."""

from dataclasses import dataclass, field

from anypage.core.outline import Item
from anypage.engines.reading.text import Text

_DATES = r"\(?(?<![\w-])({dates})\)?"
_LONGEST_HEADER = 12  # words


@dataclass
class _Entry:
    parts: list[Text] = field(default_factory=list)
    dates: str = ""
    points: list[str] = field(default_factory=list)
    lines: int = 0

    def item(self) -> Item:
        parts = list(self.parts)
        # "Acme Ltd, Senior Engineer": the job is the title, whichever comes first.
        if len(parts) > 1 and _is_role(parts[1]) and not _is_role(parts[0]):
            parts[0], parts[1] = parts[1], parts[0]
        title = parts[0].raw if parts else ""
        text = ", ".join(part.raw for part in parts[1:])
        return Item(title=title, text=text, value=self.dates, points=tuple(self.points))


def _is_role(part: Text) -> bool:
    return bool(part.search("{job}|^{degree_name}"))


def read_entries(lines: list[tuple[Text, bool, bool]]) -> list[Item]:
    """Entries from lines, each with whether it is a bullet and whether it must start an entry."""
    entries: list[_Entry] = []
    has_headers = not all(is_bullet for _, is_bullet, _ in lines)
    for text, is_bullet, starts in lines:
        dates = text.search(
            f"^{_DATES}|{_DATES}$|(?<=[,|(] ){_DATES}|(?=\\()(?:{_DATES})|({{PERIOD}})"
        )
        is_sentence = text.word_count > _LONGEST_HEADER or (text.mask.endswith(".") and not dates)
        is_point = (is_bullet and has_headers) or (is_sentence and not (dates and is_bullet))
        if entries and is_point and not starts:
            entries[-1].points.append(text.raw)
            continue
        last = entries[-1] if entries else None
        is_full = last and last.dates and (dates or len(last.parts) > 1)
        if is_full and not dates and last and last.lines == 1 and not _is_role(text) and not starts:
            last.points.append(text.raw)
            continue
        if last is None or starts or is_bullet or last.points or is_full:
            entries.append(last := _Entry())
        last.lines += 1
        for side in (dates.before, dates.after) if dates else (text,):
            last.parts += side.split(r" [-|·/] | \|| (?:{at}|{employed_by}) |(?<!\d), |: ")
        if dates:
            last.dates = dates[dates.found.lastindex or 0].raw
    return [entry.item() for entry in entries]
