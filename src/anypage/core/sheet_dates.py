"""A sheet's dates in words, for a field such as `{{Date in words}}`."""

import datetime as dt
import re

from msgspec.structs import replace

from anypage.core.errors import InputError
from anypage.core.sheets import Row, Sheet

#: How the key of such a field ends; the rest is the column's key.
IN_WORDS = "_in_words"
_FIGURES = re.compile(r"(\d{1,4})[./-](\d\d?)[./-](\d{4}|\d\d?)(?:[ T][\d:]+)?")
_MONTHS = 12


def with_dates_in_words(sheet: Sheet, key: str, locale: str | None) -> Sheet:
    """The sheet with the cells of `key`, which are a column's dates spelt out.

    Raises InputError if neither the column nor `locale` tells the day from the month.
    """
    from babel import Locale, UnknownLocaleError
    from babel.dates import format_date

    column = key.removesuffix(IN_WORDS)
    found = [_FIGURES.fullmatch(row.cells.get(column, "").strip()) for row in sheet.rows]
    pairs = [(int(date[1]), int(date[2])) for date in found if date and len(date[1]) <= 2]
    try:
        region = Locale.parse(locale.replace("-", "_")) if locale else None
    except (UnknownLocaleError, ValueError) as error:
        raise InputError(f"--locale {locale} is not known; write it as en_GB.") from error
    if any(max(pair) > _MONTHS for pair in pairs):
        is_month_first = any(second > _MONTHS for _, second in pairs)
    elif region or all(first == second for first, second in pairs):
        is_month_first = bool(region and region.date_formats["short"].pattern.startswith("M"))
    else:
        raise InputError(f'The dates in "{column}" read either way; give --locale en_GB or en_US.')
    region = region or Locale("en", "US" if is_month_first else "GB")

    def spelt(row: Row, date: re.Match[str] | None) -> Row:
        words = row.cells.get(column, "")
        broken = row.broken | ({key: row.broken[column]} if column in row.broken else {})
        try:
            words = format_date(_date(date, is_month_first), "long", region) if date else words
        except ValueError:
            broken = broken | {key: f"{words} is not a date"}
        return replace(row, cells=row.cells | {key: words}, broken=broken)

    return replace(sheet, rows=tuple(map(spelt, sheet.rows, found)))


def _date(found: re.Match[str], is_month_first: bool) -> dt.date:
    order = "%m %d" if is_month_first else "%d %m"
    form = "%Y %m %d" if len(found[1]) > 2 else f"{order} %{'Y' if len(found[3]) > 2 else 'y'}"
    return dt.datetime.strptime(" ".join(found.groups()), form).date()
