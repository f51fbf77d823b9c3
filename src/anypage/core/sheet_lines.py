"""A sheet's lines as read, and telling its totals and footer from its records."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

_TOTAL = (
    r"(?:grand |sub[- ]?|sous-)?tota(?:ls?|le|al|ux)(?: g[eé]n[eé]ral)?|sum|suma|summa|razem"
    r"|(?:zwischen|gesamt)?summe|gesamt(?:ergebnis)?|celkem|toplam"
    r"|итого|всего|[合小总總][计計]|합계|소계"
)
_IS_TOTAL = re.compile(rf"(?:{_TOTAL}) ?:?", re.IGNORECASE)
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
# Up to three letters or signs may stand for a currency or unit.
_AMOUNT = re.compile(r"(\D{0,4})(\d[\d\s.,']{0,30})\D{0,4}")
_UNIT = re.compile(r"[(\[]?[^\d\s]{1,4}[)\]]?")
_DECIMALS = re.compile(r"[.,](?=\d{1,2}$)")
_FOOTER_WORDS = 4  # fewer may well be a name


class Broken(str):
    """A cell with no value; its text says why."""


class Line(NamedTuple):
    """One row of a file, whether it is a title, the header, a record or a total."""

    number: int  # as a spreadsheet program numbers it
    cells: list[str]
    hidden: bool = False
    is_subtotal: bool = False  # a formula in it adds up the lines above


def totals_in(body: Sequence[Line]) -> set[int]:
    """The numbers of the lines that add others up.

    A label does not settle it, since Total is also a firm and "Total Recall" a film: the line
    must close the sheet, or hold the sum of the records above it.
    """
    labelled = {line.number for line in body if _MENTIONS_TOTAL.search(_label(line))}
    totals = {line.number for line in body if line.is_subtotal}
    if not labelled:
        return totals
    closing = takewhile(lambda line: line.number in labelled or _filled(line) == 1, reversed(body))
    totals |= {line.number for line in closing if _IS_TOTAL.fullmatch(_label(line))}
    section, whole = Counter[int](), Counter[int]()
    for line in body:
        amounts = {n: cents for n, cell in enumerate(line.cells) if (cents := _cents(cell))}
        adds_up = any(cents in (section[n], whole[n]) for n, cents in amounts.items())
        if line.number in labelled and adds_up and _filled(line) == len(amounts) + 1:
            totals.add(line.number)
        if line.number in totals:
            section.clear()
        else:
            section.update(amounts)
            whole.update(amounts)
    return totals


def footer_in(body: Sequence[Line], totals: set[int]) -> set[int]:
    """The numbers of the closing remarks: lone cells below the last total, or set apart."""
    lone = list(takewhile(lambda line: _filled(line) == 1, reversed(body)))[::-1]
    records = body[: len(body) - len(lone)]
    if not records:
        return set()
    for start, (above, line) in enumerate(pairwise((records[-1], *lone))):
        is_remark = len(_label(line).split()) >= _FOOTER_WORDS and line.number > above.number + 1
        if above.number in totals or (is_remark and all(_filled(r) > 1 for r in records)):
            return {line.number for line in lone[start:]} - totals
    return set()


def is_units(line: Line, below: Line) -> bool:
    """Whether a line only names units, such as "$" or "(kg)", for the amounts below it."""
    pairs = [(cell, under) for cell, under in zip(line.cells, below.cells, strict=False) if cell]
    is_sparser = 0 < len(pairs) == _filled(line) < _filled(below)
    return is_sparser and all(_UNIT.fullmatch(c) and _AMOUNT.fullmatch(u) for c, u in pairs)


def _label(line: Line) -> str:
    return next(filter(None, line.cells), "")


def _filled(line: Line) -> int:
    return sum(map(bool, line.cells))


def _cents(cell: str) -> int:
    """A cell's amount in hundredths, whichever separators it has; 0 if it is no amount."""
    if not (amount := _AMOUNT.fullmatch(cell)):
        return 0
    units, decimals, *_ = *_DECIMALS.split(amount[2].strip()), ""
    cents = int(re.sub(r"\D", "", units) + decimals.ljust(2, "0"))
    return -cents if {"-", "−", "("} & set(amount[1]) else cents
