"""Taxes, discounts and deposits that an invoice's brief gives in words: "add 20% VAT"."""

import re
from collections.abc import Sequence

from anypage.core.content import Item
from anypage.reading.sums import RUNNING, total_kind
from anypage.reading.values import PERCENT, has_money, values_in
from anypage.reading.words import meanings, other_words, word_set


def is_adjustment(words: str) -> bool:
    """Whether words name a tax, discount or deposit and its rate or amount, and say no more."""
    has_number = PERCENT.search(words) or has_money(words)
    is_named = set(meanings("totals", words)) & {"tax", "discount", "deposit"}
    rest = other_words("totals", _without_money(words)[0])
    return bool(has_number and is_named) and word_set("of_totals").issuperset(rest)


def _without_money(words: str) -> tuple[str, str]:
    """The words around an amount, and the amount."""
    start, end = next(((a, b) for kind, a, b in values_in(words) if kind == "price"), (0, 0))
    return f"{words[:start]} {words[end:]}".strip(" :"), words[start:end]


def asked_totals(wishes: Sequence[str]) -> list[Item]:
    """The taxes, discounts and deposits that are named in wishes such as "add 20% VAT"."""
    found = []
    for wish in wishes:
        label, amount = _without_money(wish)
        if amount and total_kind(label) not in ("", *RUNNING):
            found.append(Item(label=" ".join(label.split()), value=amount, kind=total_kind(label)))
        elif "included" in meanings("totals", wish) and PERCENT.search(wish):
            found.append(Item(label=wish, kind="tax"))
        elif not amount:
            labels = (_named(wish, rate) for rate in PERCENT.finditer(wish))
            found += [Item(label=label, kind=total_kind(label)) for label in labels if label]
    return found


def _named(wish: str, rate: re.Match[str]) -> str:
    """A rate with the word beside it that says what it is the rate of."""
    after = re.match(r" ?(?:\w{1,2} )?[^\W\d]+", wish[rate.end() :])
    lead = wish[: rate.start()]
    before = (re.search(rf"[^\W\d]{{1,30}} ?{link}$", lead) for link in ("", r"(?:\w{1,3} |@ ?)"))
    labels = [rate[0] + after[0] if after else "", *(m[0] + rate[0] for m in before if m)]
    return next((label for label in labels if total_kind(label) not in ("", *RUNNING)), "")
