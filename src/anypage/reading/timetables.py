"""Runs of records with dates or times: schedules, timelines, week grids and calendars."""

import calendar
import datetime
import re

from msgspec.structs import replace

from anypage.core.content import Block, Item, plain
from anypage.reading.context import Context
from anypage.reading.items import item_of, retold
from anypage.reading.records import Record
from anypage.reading.values import minutes_in
from anypage.reading.words import named_in

_TIMELINES = ("timeline infographic", "roadmap slide")
_WEEKLY = ("weekly class timetable", "shift roster", "weekly planner")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_FEWEST_DAYS = 3  # fewer columns are better as a list
_MOST_TIMES = 12  # more rows leave a grid mostly empty


def timed_blocks(run: list[Record], context: Context) -> list[Block]:
    """The run as a calendar, a timeline, a schedule for each day, or one schedule."""
    if month := _month(run, context):
        return [Block("calendar", month=month, items=tuple(_event(r, context) for r in run))]
    days = _by_day(run)
    # One session a day, each at its own time, would make a grid that is nearly empty.
    shares_times = len({record.words("time") for record in run}) < len(run) - 1
    is_weekly = _wants_week(context) and len(days) >= _FEWEST_DAYS and shares_times
    if days and (is_weekly or any(len(sessions) > 1 for _, sessions in days)):
        return [
            Block("schedule", heading=day, items=tuple(_row(r, "time") for r in sessions))
            for day, sessions in days
        ]
    lead = "date" if 2 * sum(bool(record.of("date")) for record in run) >= len(run) else "time"
    items = tuple(_row(record, lead) for record in run)
    in_years = len(run) > 2 and all(_YEAR.fullmatch(plain(item.label)) for item in items)
    is_timeline = in_years or context.category in _TIMELINES or "timeline" in context.asks
    return [Block("timeline" if is_timeline else "schedule", items=items)]


def _row(record: Record, lead: str) -> Item:
    """The `lead` role as the label, and what happens then as the title."""
    label = lead if record.of(lead) else "time" if lead == "date" else "date"
    rest = record.but(label)
    if not rest and not re.search(r"\d", record.words()):
        return item_of(record, {label: "title"})  # "closed"
    title = "item" if record.of("item") else rest[0].role if rest else ""
    return item_of(record, {"place": "note", "price": "note", title: "title", label: "label"})


def _event(record: Record, context: Context) -> Item:
    """A calendar's item. Where the head names the month, its label is only the day's number."""
    item = _row(record, "date")
    first, *last = re.findall(r"\d+", plain(item.label))
    if last:  # an event of several days stands on its first, with its dates
        return replace(item, label=first, text=f"{plain(item.label)} {plain(item.text)}".strip())
    is_named = not context.loose and named_in("months", context.headline, context.lang)
    return replace(item, label=first) if is_named else item


def _by_day(run: list[Record]) -> list[tuple[str, list[Record]]]:
    """Each day with its sessions, if most records are timed sessions and the first names a day."""
    sessions = sum(bool(record.of("time") and record.but("date", "time")) for record in run)
    if not run[0].of("date") or 2 * sessions < len(run):
        return []
    # "Shop Monday 9-6, Sunday 10-4": what leads its days must not be parted from them.
    if run[0].role == "item" and not all(r.of("item") and r.of("date") for r in run):
        return []
    days: list[tuple[str, list[Record]]] = []
    for record in run:
        dates = record.of("date")
        if len(dates) > 1:
            return []
        if dates and (not days or dates[0].text != days[-1][0] or dates[0].alone):
            days.append((dates[0].text, []))
        if rest := record.but("date"):
            days[-1][1].append(retold(record, rest))
    return days


def _wants_week(context: Context) -> bool:
    return not context.loose and (context.category in _WEEKLY or "table" in context.asks)


def with_week(blocks: list[Block], context: Context) -> list[Block]:
    """The blocks, with schedules for three or more weekdays in a row made into one grid."""
    at = [n for n, block in enumerate(blocks) if _is_weekday(block, context.lang)]
    if not _wants_week(context) or len(at) < _FEWEST_DAYS or at[-1] - at[0] >= len(at):
        return blocks
    days: dict[str, list[Item]] = {}
    for n in at:
        days.setdefault(plain(blocks[n].heading), []).extend(blocks[n].items)
    items = [item for sessions in days.values() for item in sessions]
    labels = dict.fromkeys(plain(item.label) for item in items if item.label)
    times = sorted(labels, key=lambda label: minutes_in(label) or 0)
    if not 0 < len(times) <= _MOST_TIMES or len(days) > 7 or any(item.items for item in items):
        return blocks
    rows = (
        Item(cells=(time, *(_cell(sessions, time, times[0]) for sessions in days.values())))
        for time in times
    )
    week = Block("week", header=("", *days), items=tuple(rows))
    return [*blocks[: at[0]], week, *blocks[at[-1] + 1 :]]


def _is_weekday(block: Block, lang: str) -> bool:
    is_day = len(named_in("days", plain(block.heading), lang)) == 1
    return is_day and block.role in ("schedule", "list", "paragraph")


def _cell(sessions: list[Item], time: str, first: str) -> str:
    """What is on at `time`. What has no time, such as "closed", goes in the first row."""
    here = (item for item in sessions if (plain(item.label) or first) == time)
    parts = (plain(part) for item in here for part in (item.title, item.text, item.note))
    return "\n".join(filter(None, parts))


def wants_calendar(context: Context) -> bool:
    """Whether a month's grid is called for."""
    return context.category == "events calendar" or "calendar" in context.asks


def _month(run: list[Record], context: Context) -> str:
    """The one month, as 2027-05, in which each record names a single day; or nothing."""
    if not wants_calendar(context):
        return ""
    dates = [record.words("date") for record in run]
    # A calendar takes the one number in a label as its day.
    dates = dates if context.loose else [re.sub(r"(?<=\d) ?[-–] ?\d\d?\b", "", d) for d in dates]
    days = [re.findall(r"\d+", date) for date in dates]
    if any(len(found) != 1 or len(found[0]) > 2 or not int(found[0]) for found in days):
        return ""
    weekdays = [named_in("days", date, context.lang) for date in dates]
    return month_of(
        " ".join(dates), context, dict(zip((int(day) for [day] in days), weekdays, strict=True))
    )


def month_of(dates: str, context: Context, days: dict[int, list[int]]) -> str:
    """The one month that the dates or else the headline name. With no year, its next coming.

    It must have all the `days`, on any weekdays that are given for them.
    """
    months = set(named_in("months", dates, context.lang))
    months = months or set(named_in("months", context.headline, context.lang))
    if len(months) != 1:
        return ""
    month, today = months.pop(), datetime.date.today()
    typed = _YEAR.search(f"{dates} {context.headline}")
    year = int(typed[0]) if typed else today.year + (month < today.month)
    first, length = calendar.monthrange(year, month)
    for day, weekdays in days.items():
        if day > length or (weekdays and (first + day - 1) % 7 not in weekdays):
            return ""
    if not typed:
        context.notes.append(f"The calendar is for {year}; name the year if you meant another.")
    return f"{year}-{month:02}"
