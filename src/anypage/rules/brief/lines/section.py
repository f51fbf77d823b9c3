"""The lines under one heading. A reader takes a section and an index, and says how many it took."""

import re
from collections.abc import Callable
from itertools import takewhile

from anypage.rules.brief.lines.markdown import Line
from anypage.rules.brief.sheet import Row, Sheet

LONGEST_ROW = 300  # characters; a longer line is prose


class Section:
    """Lines, their marked texts, and the sheet that they are read onto."""

    def __init__(self, lines: list[Line], sheet: Sheet, *, ends_brief: bool) -> None:
        self.lines = lines
        self.texts = [sheet.mark(_single_spaced(line.text)) for line in lines]
        self.sheet = sheet
        self.heading = sheet.mark(sheet.heading)
        self.ends_brief = ends_brief
        self._first_row = len(sheet.rows)

    @property
    def last_row(self) -> Row | None:
        """The latest row that this section gave."""
        rows = self.sheet.rows
        return rows[-1] if len(rows) > self._first_row else None

    def span(self, at: int, keep: Callable[[int], object]) -> range:
        """The lines from `at` on for which `keep` holds."""
        return range(at, at + sum(1 for _ in takewhile(keep, range(at, len(self.lines)))))

    def joined(self, span: range) -> str:
        """The words of several lines as one."""
        return " ".join(self.texts[index].raw for index in span if self.texts[index])


def _single_spaced(line: str) -> str:
    """A tab or a wide gap divides, as a dot would. Among contacts two spaces are enough."""
    gap = r"\s*\t\s*|\s{2,}" if "@" in line else r"\s*\t\s*|\s{3,}"
    if len(line) <= LONGEST_ROW:
        line = re.sub(rf"(?<=[^\s:|·•.,…_–—-])(?:{gap})(?![\s|·•.…_–—]|- )", " · ", line)
    return " ".join(line.split())
