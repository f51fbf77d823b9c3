"""How a table's columns are aligned, and how they share its width."""

import re
from itertools import zip_longest
from typing import NamedTuple

from anypage.core.content import Block, Content, Text, plain

_AMOUNT = re.compile(
    r"[^\w\s]{0,3} ?(?:[A-Z]{1,3}(?:\W ?|(?=\d[\d.,])))?"
    r"\d(?:[\d.'’\s]|,(?! ))*(?:[.,]-|[^\s\d-]{0,3})|[-–—]"
)
_HOURS = re.compile(r"\d[^-–]{0,7}[-–] ?\d")
_ABSENCE = re.compile(
    r"[-–—\s]*|(?:day )?off|r/?do|rest(?: day)?|a/?l|(?:annual |on )?leave|hols?|holidays?"
    r"|sick|away|pto|vac(?:ation)?|closed|n/a|frei|urlaub|krank|repos|congés?|libre|descanso|vacaciones"
    r"|riposo|ferie|folga|férias|vrij|wolne|urlop|休み?|休息",
    re.IGNORECASE,
)
_NUMBERS_IN_AMOUNTS = 0.7  # of a column's cells; the others are words such as "free"
_SHORT = 16  # characters; a cell no longer than this is read at a glance, and stays on one line
_LONGEST_LINE = 28  # characters; a longer cell wraps, sooner than squeeze a column of names
_PADDING = 3  # characters
_WIDEST = 72  # characters; a wider table must be free to wrap, or it might not fit at all
_FEWEST_DAYS = 4


class Columns(NamedTuple):
    """The columns of one table, by number."""

    numeric: set[int]  # they hold amounts, and so align at the end
    days: set[int]  # they hold the hours of a rota, and so are alike and centred
    short: set[int]  # none of their cells needs a second line
    shares: list[float]  # percentages of the width; none where the browser can share it


def columns_of(block: Block, content: Content) -> Columns:
    """Tables under the same header are set alike, as are the parts of one on several pages."""
    tables = [b for b in content.blocks if b.id == block.id or b.header == block.header != ()]
    rows = [item.cells for table in tables or [block] for item in table.items]
    cells = [
        [plain(cell) for cell in column if cell] for column in zip_longest(*rows, fillvalue="")
    ]
    longest = [max(map(len, own), default=0) for own in cells]
    short = {n for n, length in enumerate(longest) if length <= _SHORT}
    if sum(min(length, _SHORT) + _PADDING for length in longest) > _WIDEST:
        short = set()
    timed = [n for n, own in enumerate(cells) if n and any(map(_HOURS.match, own))]
    days = set(range(timed[0], timed[-1] + 1)) if len(timed) >= _FEWEST_DAYS else set()
    if block.role == "week":
        return Columns(set(), days, set(), [])
    if days:  # a rota is read from afar, so its words wrap sooner than shrink
        short = set()
    priced = {n for n, kind in enumerate(block.columns) if kind in ("amount", "price")}
    numeric = {n for n, own in enumerate(cells) if n and (n in priced or _holds_amounts(own))}
    numeric -= days
    if not days and len(tables) <= 1:
        return Columns(numeric, days, short, [])
    heads = [min(_SHORT, len(plain(text))) for text in block.header]
    needs = [min(_LONGEST_LINE, max(pair)) for pair in zip_longest(longest, heads, fillvalue=0)]
    day = min(_SHORT // 2, max((needs[n] for n in days), default=0))
    widths = [_PADDING + (day if n in days else need) for n, need in enumerate(needs)]
    return Columns(numeric, days, short, [round(100 * w / sum(widths), 1) for w in widths])


def is_absence(cell: Text) -> bool:
    """Whether a rota's cell plainly says that someone is not at work."""
    return bool(_ABSENCE.fullmatch(plain(cell).strip()))


def shared_label(block: Block, content: Content) -> int:
    """The characters that the times of several schedules need, so that all line up; else 0."""
    schedules = [other for other in content.blocks if other.role == "schedule"]
    if block.role != "schedule" or len(schedules) <= 1:
        return 0
    return max((len(plain(item.label)) for own in schedules for item in own.items), default=0)


def _holds_amounts(cells: list[str]) -> bool:
    others = [cell for cell in cells if not _AMOUNT.fullmatch(cell)]
    are_words = all(
        len(cell) <= _SHORT and not re.search(r"\d(, |[-–])\d", cell) for cell in others
    )
    return bool(cells) and are_words and len(others) <= (1 - _NUMBERS_IN_AMOUNTS) * len(cells)
