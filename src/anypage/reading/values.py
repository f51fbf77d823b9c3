"""What patterns can tell of a value: money, dates, times, phones and links."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import cast

import babel
from babel import Locale

from anypage.core.content import Kind
from anypage.core.remembering import remembered
from anypage.dialect.placeholders import FIELD
from anypage.reading.words import meaning

PERCENT = re.compile(r"\d+(?:[.,]\d+)?\s?[%％٪]|%\d+(?:[.,]\d+)?")

# Unicode's currency symbols (category Sc), as the inside of a character class.
_SIGNS = (
    "$¢-¥\u058f\u060b\u07fe\u07ff\u09f2\u09f3\u09fb\u0af1\u0bf9\u0e3f\u17db\u20a0-\u20cf"
    "\ua838\ufdfc\ufe69\uff04\uffe0\uffe1\uffe5\uffe6"
)
_CODES = (
    "(?i:USD|EUR|GBP|CHF)|CAD|AUD|NZD|JPY|CNY|RMB|INR|BRL|MXN|ARS|COP|CLP|PLN|SEK|NOK|DKK|CZK|HUF|"
    "ZAR|KES|KSh|NGN|AED|SAR|EGP|SGD|HKD|IDR|PHP|RUB|UAH|TL|RM|Rp|Rs|kr"
)
_NAMES = r"euros?|dollars?|pounds?|pesos?|reais|zł|Kč|Ft|lei|руб\w*|грн|ريال|درهم|جنيه|रुपये"
_AMOUNT = r"\d{1,12}(?:[.,'’]\d{1,3}|[ \u00a0\u202f]\d{3}(?!\d)){0,5}"
_MONEY = (
    rf"(?:(?:\b[A-Z]{{1,2}})?[{_SIGNS}]|\b(?:{_CODES})\.?)\s?{_AMOUNT}(?:[kKmM]\b|bn\b|,-)?"
    rf"|(?<![\w.,]){_AMOUNT}(?:,-)?(?:\s?(?:[{_SIGNS}](?!\d)|(?:{_CODES}|{_NAMES})\b)|p\b)"
    r"|(?<![\w.,])[1-9]?[05]c\b|(?<![\w.,])\d9c\b"
    rf"|(?<![\w.,]){_AMOUNT}/[-=]"
    rf"|(?<![\d.,]){_AMOUNT}[万만]?\s?[円元원块]"
)
_CLOCK = r"(?:[01]?\d|2[0-4])"
_ONE_TIME = (
    rf"{_CLOCK}(?:[:.][0-5]\d)?\s?(?:[ap]\.m\.|[ap]m\b|uhr\b|uur\b)|{_CLOCK}:[0-5]\d(?!\d)"
    rf"|{_CLOCK} h [0-5]\d\b|{_CLOCK}h(?:[0-5]\d)?\b|{_CLOCK}[時点시](?:\s?[0-5]?\d[分분])?"
    r"|\b(?:12\s?)?(?:noon|midday)\b|\b12\s?midnight\b"
)
_TIME = (
    rf"(?<![\d.:,])(?:(?:{_ONE_TIME}|{_CLOCK}(?:\.[0-5]\d)?)\s?(?:[-–—~]|to)\s?)?(?:{_ONE_TIME})"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?:3[01]|[0-2]?\d)(?:st|nd|rd|th|er|º|\.)?"
_DATE_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr", "id", "ar", "hi")
# File names end as domains do, so a bare domain needs one of these endings, or a path.
_DOMAINS = (
    "com|org|net|edu|gov|info|biz|io|co|app|dev|me|tv|fm|ly|shop|store|online|site|studio|events|"
    "church|example|eu|uk|ie|us|ca|au|nz|za|in|de|at|ch|fr|be|nl|es|pt|br|mx|ar|cl|it|pl|cz|se|no|"
    "dk|fi|ru|ua|tr|id|sg|jp|kr|cn|tw|hk|ae|ng|ke"
)
_PATH = r"(?:[/?#][!#-'*-;=?-Z_a-z~]*[A-Za-z0-9/=_-]|/)"
_HOST = r"(?<![A-Za-z0-9@._-])(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,6}"
_LINK = (
    r"(?i:https?://|www\.)[^\s<>\"“”，。、]*[^\s<>\"“”，。、.,;:!?)'’]"
    rf"|{_HOST}(?:(?:{_DOMAINS})(?![A-Za-z0-9]){_PATH}?|[a-z]{{2,12}}(?=/[a-z]){_PATH})"
)
_EMAIL = r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,6}"
_PHONE = r"(?<![A-Za-z\d.,/+-])(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,5}\)[ .-]?)?\d(?:[ .-]?\d){5,13}(?!\d)"
# Digits that a phone number's pattern takes in: years, amounts, a sort code.
_NO_PHONE = re.compile(
    rf"{_YEAR}(?:[ -]+{_YEAR})+|(?:\d{{1,3}}\.\d\d[ -]*)+|[1-9]\d{{0,2}}(?:\.\d{{3}})+|\d+\.\d+"
)
_FEWEST_PHONE_DIGITS = 7


@cache
def _patterns() -> dict[Kind, re.Pattern[str]]:
    """By precedence. Other languages' short names are left out: many are English words."""

    def names(unit: str) -> str:
        key = f"{unit} in {_DATE_LANGUAGES} by Babel {babel.__version__}"
        return remembered(key, str, lambda: look_up(unit))

    def look_up(unit: str) -> str:
        tables = [getattr(Locale(lang), unit)["format"]["wide"] for lang in _DATE_LANGUAGES]
        tables.append(getattr(Locale("en"), unit)["format"]["abbreviated"])
        every = {name for table in tables for name in table.values()}
        return "|".join(sorted(map(re.escape, every), key=len, reverse=True))

    month, weekday = rf"(?:{names('months')}|sept)\b", rf"(?:{names('days')}|tues|thurs?)\b"
    days = rf"{_DAY}(?:\s?[-–]\s?{_DAY})?"
    one = (
        rf"(?:{weekday}[.,]?\s)?(?:{days}\s?(?:of |de )?{month}(?:,?\s(?:de )?{_YEAR})?"
        rf"|{month}\.?\s(?:{_YEAR}|{days}(?:,?\s{_YEAR})?)"
        rf"|{_YEAR}-[01]\d-[0-3]\d|[0-3]?\d[./][0-3]?\d[./](?:{_YEAR}|\d\d))"
    )
    date = (
        rf"(?<![\w.,/])(?:(?:{one}|{_YEAR})\s?(?:--?|[–—])\s?(?:{one}|{_YEAR}|present|now)|{one})"
        rf"(?![\w:]|[./]\d)|(?:{_YEAR}[年년]\s?)?\d\d?[月월]\s?\d\d?[日일号]"
    )
    return {
        "email": re.compile(_EMAIL),
        "link": re.compile(_LINK),
        "handle": re.compile(r"(?<![\w@])@[A-Za-z_](?:[\w.]{0,38}\w)?"),
        "price": re.compile(_MONEY),
        "date": re.compile(date, re.IGNORECASE),
        "time": re.compile(_TIME, re.IGNORECASE),
        "phone": re.compile(_PHONE),
    }


def values_in(text: str) -> Iterator[tuple[Kind, int, int]]:
    """Each value that a pattern finds, with its start and end. They do not overlap."""
    rest = text
    for kind, pattern in _patterns().items():
        spans = [m.span() for m in pattern.finditer(rest) if kind != "phone" or _is_phone(m[0])]
        yield from ((kind, start, end) for start, end in spans)
        letters = list(rest)
        for start, end in spans:
            letters[start:end] = "\0" * (end - start)
        rest = "".join(letters)


@lru_cache(maxsize=4096)
def line_values(words: str) -> tuple[tuple[Kind, int, int], ...]:
    """`values_in`, remembered, since its patterns are slow."""
    return tuple(values_in(words))


def _is_phone(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= _FEWEST_PHONE_DIGITS and not _NO_PHONE.fullmatch(text)


def kind_of(text: str) -> Kind:
    """What `text` is, if the whole of it is money, a date, a time, a phone or an address online.

    A price may have a rate ("£8/month"), and a date a time.
    """
    text = text.strip()
    found = sorted(values_in(text), key=lambda value: value[1])
    if not found or found[0][1] > 0:
        return ""
    kind, rest = found[0][0], text[found[0][2] :]
    if kind == "price":
        rest = re.sub(r"^\s?(?:/\s?\w+|\+)$", "", rest)
    for other, start, end in found[1:]:
        if other == kind or (kind, other) == ("date", "time"):
            rest = rest.replace(text[start:end], "")
    return "" if rest.strip(" ,.-–—/·") else kind


def contact_kind(text: str) -> Kind:
    """The kind of something that is known to be a contact, whatever words stand around it."""
    for kind, _, _ in values_in(text):
        if kind in ("email", "link", "handle", "phone"):
            return kind
    if FIELD.fullmatch(text):
        return cast(Kind, meaning("contacts", text.replace("_", " ")))
    if re.fullmatch(r"\S+\.[a-z]{2,}(?:/\S*)?", text):
        return "link"
    return "phone" if re.search(r"\d{3}", text) else ""


def has_money(text: str) -> bool:
    """Whether `text` holds an amount with its currency."""
    return bool(_patterns()["price"].search(text))


def minutes_in(text: str) -> int | None:
    """The time of day that `text` starts at, in minutes, for putting times in order."""
    found = re.search(r"(\d\d?)(?:[:.h]?(\d\d))?", text)
    if not found:
        return None
    hour, minute = int(found[1]), int(found[2] or 0)
    half = re.search(r"(?<![a-z])([ap])\.?m\b", text, re.IGNORECASE)
    if half and half.start() - found.end() <= 1:
        hour = hour % 12 + (12 if half[1] in "pP" else 0)
    elif 1 <= hour <= 6 and found[1][0] != "0":  # little is scheduled before seven in the morning
        hour += 12
    return hour * 60 + minute
