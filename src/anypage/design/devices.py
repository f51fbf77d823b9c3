"""What blocks are drawn from: charts' geometry, a month's grid and QR codes."""

import calendar
import re
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.addresses import parts_of, texts_in
from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.numbers import number_in


class Mark(NamedTuple):
    """One item of a chart. Lengths are percentages of the plot."""

    item: Item
    start: float  # where its bar starts, which is not 0 if some values are negative
    length: float
    level: float  # its height on a line chart, whose axis need not start at zero
    share: float  # of the total
    before: float  # the shares of the items before it


class Month(NamedTuple):
    """A calendar's grid. A day is its number, or 0 outside the month, with its items."""

    weekdays: list[str]
    days: list[tuple[int, list[Item]]]
    others: list[Item]  # those that name no day of this month


def marks(block: Block) -> list[Mark]:
    """The marks for a chart's items, from the numbers in their values."""
    numbers = [float(number_in(plain(item.value)) or 0) for item in block.items]
    least, most = min(numbers, default=0), max(numbers, default=0)
    low, total = min(least, 0), sum(map(abs, numbers)) or 1
    span = max(most, 0) - low or 1
    floor = low if least <= most / 2 else least - (most - least)
    found, before = [], 0.0
    for item, number in zip(block.items, numbers, strict=True):
        level = 100 * (number - floor) / (most - floor) if most > floor else 50
        start, share = 100 * (min(number, 0) - low) / span, 100 * abs(number) / total
        lengths = (start, 100 * abs(number) / span, level, share, before)
        found.append(Mark(item, *(round(length, 2) for length in lengths)))
        before += share
    return found


def month(block: Block, lang: str) -> Month | None:
    """The grid of a calendar, if it names its month. Weeks start as they do for `lang`."""
    from babel import Locale, UnknownLocaleError

    named = re.fullmatch(r"([12]\d{3})-(0[1-9]|1[0-2])", block.month)
    if not named:
        return None
    try:
        locale = Locale.parse(lang.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        locale = Locale("en")
    grid = calendar.Calendar(locale.first_week_day)
    numbers = list(grid.itermonthdays(int(named[1]), int(named[2])))
    by_day: dict[int, list[Item]] = {}
    for item in block.items:
        day = re.search(r"(?<![\d:])\d{1,2}(?![\d:])", plain(item.label))
        by_day.setdefault(int(day[0]) if day and int(day[0]) in numbers else 0, []).append(item)
    names = locale.days["stand-alone"]["abbreviated"]
    days = [(number, by_day.get(number, []) if number else []) for number in numbers]
    return Month([names[day] for day in grid.iterweekdays()], days, by_day.get(0, []))


def encoded(item: Item, content: Content) -> str:
    """What a QR item encodes: its own value, or else the page's network, link, mail or phone."""
    if own := item.encodes or plain(item.value):
        return own
    items = [part for part in parts_of(content) if isinstance(part, Item) and part.value]
    values = {part.kind: plain(part.value) for part in reversed(items)}
    if "network" in values:
        name, key = (
            re.sub(r'([\\;,:"])', r"\\\1", values.get(k, "")) for k in ("network", "password")
        )
        return f"WIFI:T:{'WPA' if key else 'nopass'};S:{name};P:{key};;"
    if link := values.get("link"):
        return link if "://" in link or "{{" in link else f"https://{link}"
    if mail := values.get("email"):
        return f"mailto:{mail}"
    return "tel:" + re.sub(r"[^\d+]", "", values["phone"]) if "phone" in values else ""


def tone_of(cell: Text, block: Block) -> int:
    """One of six tones for a cell of a week, the same for cells that open with the same word."""

    def subject(text: Text) -> list[str]:
        return plain(text).casefold().split()[:1]

    subjects = [subject(other) for item in block.items for other in item.cells[1:] if other]
    return list(dict.fromkeys(map(tuple, subjects))).index(tuple(subject(cell))) % 6


def without_cells(item: Item) -> Item | None:
    """What a table's row holds besides its cells, if anything."""
    others = replace(item, cells=())
    return others if any(texts_in(others)) or item.items or item.image else None
