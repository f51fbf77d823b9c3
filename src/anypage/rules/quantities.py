"""Compares printed quantities: which share a unit, and how long their bars are."""

import re

from anypage.rules.entities import number_in

_PARTS = re.compile(r"([^\d]{0,8}?)([+-]?\d[\d.,' ]{0,20}?)([^\d.,][^\d]{0,14})?")
_SCALE = re.compile(r"^\s?(?:k|m|bn?)\b", re.IGNORECASE)


def _unit(value: str) -> tuple[str, str] | None:
    """What stands before and after the number."""
    parts = _PARTS.fullmatch(value)
    return (parts[1], parts[3] or "") if parts else None


def with_shared_unit(values: list[str]) -> list[str]:
    """Bare numbers in the one unit that all the others have: "$32, 20" as "$32, $20"."""
    units = [_unit(value) for value in values]
    named = {unit for unit in units if unit and unit != ("", "")}
    if len(named) != 1:
        return values
    before, after = named.pop()
    is_plain = not re.search(r"[^\W\d]{4}|/", before + after)  # "from", "per hour"
    pairs = zip(values, units, strict=True)
    return [
        f"{before}{value}{after}" if unit == ("", "") and is_plain else value
        for value, unit in pairs
    ]


def bar_lengths(values: list[str]) -> list[float]:
    """The numbers, if they can share a chart: one unit and none below zero. Else nothing."""
    units = {unit and (unit[0], _SCALE.sub("", unit[1])) for unit in map(_unit, values)}
    numbers = [number for number in map(number_in, values) if number is not None and number >= 0]
    return numbers if len(units) == 1 and None not in units and len(numbers) == len(values) else []
