"""The fields that take arithmetic: dates that agree with their weekdays, and times in order."""

import random
from collections.abc import Callable
from datetime import date, timedelta

# Spelt out, since strftime would follow the machine's locale.
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_SEASONS = ("Winter", "Spring", "Summer", "Autumn")


class Facts:
    """One page's calendar and clock. A `next_` field moves on each time that it is used."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._today = self._day = date(2025, 1, 1) + timedelta(chance.randrange(4 * 365))
        self._day_first = chance.random() < 0.4
        self._minutes = chance.choice((480, 510, 540, 570, 600))
        self._year = self._today.year
        self._past_year = self._year - chance.randint(26, 40)
        self._count = 0

    def by_name(self) -> dict[str, Callable[[], str]]:
        today = self._today
        return {
            "year": lambda: str(today.year),
            "month": lambda: _MONTHS[today.month - 1],
            "season": lambda: _SEASONS[today.month % 12 // 3],
            "weekday": lambda: _DAYS[today.weekday()],
            "day": lambda: self._spelt(today),
            "date": lambda: self._spelt(today, with_year=True),
            "earlier_day": lambda: self._spelt(today - timedelta(self._chance.randint(10, 30))),
            "later_date": lambda: self._spelt(today + timedelta(30), with_year=True),
            "old_year": lambda: str(self._chance.randint(1952, 2018)),
            "digits": lambda: f"{self._chance.randrange(10_000):04}",
            # 555-0100 to 555-0199 are reserved for fiction.
            "phone": lambda: f"555-01{self._chance.randrange(100):02}",
            "next_day": self._next_day,
            "next_time": self._next_time,
            "next_year": self._next_year,
            "next_number": self._next_number,
            "next_tenure": self._next_tenure,
        }

    def _spelt(self, day: date, *, with_year: bool = False) -> str:
        month = _MONTHS[day.month - 1]
        if self._day_first:
            return f"{day.day} {month}" + (f" {day.year}" if with_year else "")
        return f"{month} {day.day}" + (f", {day.year}" if with_year else "")

    def _next_day(self) -> str:
        self._day += timedelta(self._chance.randint(2, 6))
        return self._spelt(self._day)

    def _next_time(self) -> str:
        hour, minute = divmod(self._minutes, 60)
        self._minutes += self._chance.choice((30, 45, 60, 60, 75, 90))
        if self._day_first:
            return f"{hour:02}:{minute:02}"
        return f"{(hour - 1) % 12 + 1}:{minute:02} {'am' if hour < 12 else 'pm'}"

    def _next_year(self) -> str:
        self._past_year = min(self._past_year + self._chance.randint(2, 5), self._today.year)
        return str(self._past_year)

    def _next_number(self) -> str:
        self._count += 1
        return str(self._count)

    def _next_tenure(self) -> str:
        end, self._year = self._year, self._year - self._chance.randint(2, 4)
        return f"{self._year} – {'present' if end == self._today.year else end}"
