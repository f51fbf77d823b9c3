"""A sheet's bare numbers as money. A cell without a format shows 1374.5, and means £1,374.50."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from babel.numbers import get_decimal_symbol, get_group_symbol
from msgspec.structs import replace

from anypage.core.numbers import Written
from anypage.reading.structure.language import language_of
from anypage.reading.values import has_money, values_in
from anypage.reading.words import fold, locale_of, meanings, other_words, word_set

#: Three decimals may as well be thousands, and a leading zero or ten digits make a code.
_BARE = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:([.,])\d\d?)?")
_FIGURES = re.compile(r"\d[\d.,]*(?: ?[-–/] ?\d[\d.,]*)?")
#: A header that gives thousands, millions or shares: "£000", "$m", "%".
_SCALED = re.compile(r"000|%|(?<![^\W\d])(?:k|m|bn|mn|mio|thousands?|millions?)\b", re.IGNORECASE)
_HAS_CENTS = re.compile(r"[£€$]|CHF")
_SYMBOLS = {"GBP": "£", "EUR": "€", "p": "£", **dict.fromkeys(("USD", "AUD", "NZD", "CAD"), "$")}
#: A name, a date and an amount. Beside more columns, a "Total" may add up hours or points.
_MAX_PLAIN_COLUMNS = 3


def with_money(
    columns: Sequence[Sequence[str]],
    names: Sequence[str],
    sheet: Sequence[Sequence[str]],
    *,
    is_priced: bool,
) -> list[Sequence[str]]:
    """A table's columns, with the bare numbers of those that hold money written alike.

    `names` head the columns, and `sheet` has all the rows, which may name the currency.
    """
    sizes = [n for n, name in enumerate(names) if is_priced and fold(name) in word_set("servings")]
    money = [n for n, name in enumerate(names) if _is_money(name) or n in sizes]
    kinds = {kind for n in money for kind in meanings("columns", names[n]) or ["price"]}
    cells = [cell for row in sheet for cell in row]
    if "price" not in kinds and _currency([*filter(_speaks_of_prices, cells)]):
        money = [n for n, name in enumerate(names) if n and not _counts(name)]
        kinds.add("price")
    own = [cell for n in money for cell in columns[n]]
    # A "Total" may count anything, so only a table with prices takes a currency from elsewhere.
    is_sure = "price" in kinds or "amount" in map(fold, names)
    sign = _currency(own) or (_currency(cells) if is_sure else "")
    if not sign and "price" not in kinds and len(names) > _MAX_PLAIN_COLUMNS:
        return list(columns)
    peers = own if "amount" in kinds else [row[n] for row in sheet for n in money]
    point = _point(peers)
    is_bill = bool(_HAS_CENTS.search(sign)) and {"price", "amount"} <= kinds
    locale = locale_of(language_of("\n".join(cells)))
    usual = get_decimal_symbol(locale)
    group = get_group_symbol(locale) if point in ("", usual) else "," if point == "." else "."
    places = 2 if point or is_bill else 0
    manner = Written(Decimal(), places=places, point=point or usual, group=group)
    return [
        _written(column, manner, _currency(column) or sign) if n in money else column
        for n, column in enumerate(columns)
    ]


def with_cents(column: Sequence[str]) -> Sequence[str]:
    """Numbers with two decimals each, if one has some: a sheet shows 3.50 as 3.5 unless told."""
    point = _point(column)
    return _written(column, Written(Decimal(), places=2, point=point), "") if point else column


def _is_money(name: str) -> bool:
    """Whether a column's name says so. "Hourly rate" does, and "Pass rate" does not."""
    if _SCALED.search(name) or fold(name) == "unit":
        return False
    kinds, words = meanings("columns", name), re.findall(r"[^\W\d]+", fold(name))
    if _currency([name]) or word_set("surely_money").intersection(words):
        return True
    is_plain = (word_set("of_totals") | word_set("of_rates")).issuperset(
        other_words("columns", name)
    )
    return is_plain and bool(kinds) and ("price" in kinds or "quantity" not in kinds)


def _speaks_of_prices(cell: str) -> bool:
    """Whether a cell is a remark such as "All prices in £"."""
    return not has_money(cell) and bool(re.search(r"\b(?:prices|fees|rates|charges)\b", fold(cell)))


def _counts(name: str) -> bool:
    counting = word_set("counting") | word_set("column_names")
    is_counted = not counting.isdisjoint(re.findall(r"\w+", fold(name)))
    return is_counted or "quantity" in meanings("columns", name) or bool(_SCALED.search(name))


def _point(cells: Sequence[str]) -> str:
    return next((found[1] for found in map(_BARE.fullmatch, cells) if found and found[1]), "")


def _currency(cells: Sequence[str]) -> str:
    """The one currency that cells name, by itself or with an amount."""
    named = {_SYMBOLS.get(sign, sign) for cell in set(cells) for sign in _signs(cell)}
    return named.pop() if len(named) == 1 else ""


def _signs(cell: str) -> Iterator[str]:
    if has_money(cell):
        amounts = (cell[start:end] for kind, start, end in values_in(cell) if kind == "price")
        words = [word for amount in amounts for word in re.findall(r"[^\d\s.,'’/=-]+", amount)]
    else:
        words = re.findall(r"[^\d\s.,:()\[\]/]+", cell)
    is_pence = "p" in words and has_money(cell)
    short = (word for word in words if len(word) <= len("NZD"))
    yield from (word for word in short if has_money(f"{word} 1") or (is_pence and word == "p"))


def _written(column: Sequence[str], manner: Written, sign: str) -> list[str]:
    follows = bool(sign) and manner.point == "," and "$" not in sign
    before = "" if follows else f"{sign} " if sign.isalpha() else sign
    after = f" {sign}" if follows else ""
    manner = replace(manner, before=before, after=after)

    def write(cell: str) -> str:
        if _BARE.fullmatch(cell):
            return manner.write(Decimal(cell.replace(",", ".")))
        if _FIGURES.fullmatch(cell):  # a range, or the prices of two sizes
            return re.sub(r"[\d.,]+", lambda number: f"{before}{number[0]}{after}", cell)
        return cell

    return [write(cell) for cell in column]
