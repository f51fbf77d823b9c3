"""Sheets of ready-cut labels, by their Avery codes.

The measures were checked against the templates of gLabels. Every grid is centred on its paper.
"""

import re
from typing import NamedTuple

from anypage.core.errors import InputError


class LabelStock(NamedTuple):
    """A sheet of equal labels. Each pair is across, then down."""

    code: str
    paper: str
    label_mm: tuple[float, float]
    counts: tuple[int, int]
    gaps_mm: tuple[float, float]


_STOCKS = (
    LabelStock("5160", "letter", (66.675, 25.4), (3, 10), (3.175, 0)),
    LabelStock("5161", "letter", (101.6, 25.4), (2, 10), (4.763, 0)),
    LabelStock("5162", "letter", (101.6, 33.867), (2, 7), (4.763, 0)),
    LabelStock("5163", "letter", (101.6, 50.8), (2, 5), (4.763, 0)),
    LabelStock("5164", "letter", (101.6, 84.667), (2, 3), (4.763, 0)),
    LabelStock("5395", "letter", (85.725, 59.267), (2, 4), (9.525, 4.233)),
    LabelStock("L7160", "a4", (63.5, 38.1), (3, 7), (2.5, 0)),
    LabelStock("L7162", "a4", (99.1, 33.9), (2, 8), (2.5, 0)),
    LabelStock("L7163", "a4", (99.1, 38.1), (2, 7), (2.5, 0)),
    LabelStock("L7165", "a4", (99.1, 67.7), (2, 4), (2.5, 0)),
    LabelStock("L7651", "a4", (38.1, 21.2), (5, 13), (2.5, 0)),
    LabelStock("L4785", "a4", (80, 50), (2, 5), (15, 5)),
)


def label_stock(name: str) -> LabelStock | None:
    """The stock that `avery-5163` or `Avery L7160` names; None if the name is no Avery code."""
    if not (found := re.fullmatch(r"avery[\s_-]*l?(.*)", name.strip().lower())):
        return None
    for stock in _STOCKS:
        if stock.code.removeprefix("L") == found[1]:
            return stock
    codes = ", ".join(stock.code for stock in _STOCKS)
    raise InputError(
        f"The labels {name[:40]!r} are not known; choose the one with their layout from Avery "
        f"{codes}."
    )
