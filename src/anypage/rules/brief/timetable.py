"""Sets sessions that are listed day by day as a grid of days and times."""

import re

from anypage.core.outline import Item
from anypage.rules.brief.sheet import Row, Sheet
from anypage.rules.brief.wording import capitalise
from anypage.rules.entities import mark

_FEWEST_DAYS = 3
_MOST_TIMES = 8
_LEAST_FILLED = 0.3  # of the grid's cells; an emptier one reads better as a list


def arrange_week(sheet: Sheet) -> None:
    """Replace the rows of a weekly schedule with one grid, if every session has its own cell."""
    rows = [row for row in sheet.rows if row.role == "schedule"]
    grid: dict[tuple[str, str], str] = {}
    for row in rows:
        sessions = _sessions(row, sheet)
        if not sessions or grid.keys() & sessions.keys():
            return
        grid |= sessions
    days = list(dict.fromkeys(day for day, _ in grid))
    times = sorted(dict.fromkeys(time for _, time in grid), key=_minutes)
    is_full = len(grid) >= _LEAST_FILLED * len(days) * len(times)
    if len(days) < _FEWEST_DAYS or len(times) > _MOST_TIMES or not is_full:
        return
    week = rows[0]
    week.role, week.item, week.heading = (
        "week",
        Item(),
        "" if week.heading in days else week.heading,
    )
    week.header = ("", *map(capitalise, days))
    week.cells = tuple((time, *(grid.get((day, time), "") for day in days)) for time in times)
    sheet.rows = [row for row in sheet.rows if row.role != "schedule"]


def _sessions(row: Row, sheet: Sheet) -> dict[tuple[str, str], str]:
    """What happens by day and time, in "Mon 7am flow, 6pm yin" or under the heading "Monday"."""
    item, lexicon = row.item, sheet.lexicon
    day, _, words = f"{item.label} {item.title}".partition(" ")
    if lexicon.pattern("{weekday}").fullmatch(row.heading):
        day, words = row.heading, f"{day} {words}"
    day = day.rstrip(":,")
    if not lexicon.pattern("{weekday}\\.?").fullmatch(day):
        return {}
    sessions = {}
    parts = mark(words, lexicon).split("[,;|]| (?:{and}|/) (?=[^,;|]*{TIME})")
    for part in parts:
        hit = part.fullmatch(r"(<when>{TIME}):? (<what>[^\ue008]+)") or part.fullmatch(
            r"(<what>[^\ue008]+?)(?: {at})? (<when>{TIME})"
        )
        if not hit:
            return {}
        lines = (capitalise(hit["what"].raw), item.text, item.note)
        sessions[day, hit["when"].raw] = "\n".join(filter(None, lines))
    is_ambiguous = len(parts) > 1 and (item.text or item.note)
    return {} if is_ambiguous or len(sessions) < len(parts) else sessions


def _minutes(time: str) -> int:
    """Minutes since midnight, well enough to sort by."""
    found = re.search(r"(\d\d?)(?:[:.h](\d\d))?", time)
    if not found:
        return 12 * 60
    half = re.search(r"([ap])\.?m", time.lower())
    hour = int(found[1]) % 12 + 12 * (half[1] == "p") if half else int(found[1])
    return 60 * hour + int(found[2] or 0)
