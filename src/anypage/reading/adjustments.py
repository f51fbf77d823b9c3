"""Taxes, discounts and deposits that an invoice's brief gives in words: "add 20% VAT"."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.core.content import Content, Item, plain
from anypage.core.fault import Fault
from anypage.reading.sums import RUNNING, total_kind
from anypage.reading.tagger.labels import Span
from anypage.reading.values import PERCENT, has_money, values_in
from anypage.reading.words import fold, meanings, other_words, word_set

_CLAUSE = re.compile(r"\w(?:[^,.;\n]|[.,](?=\d))*")
_LESS = re.compile(r"(?:less|minus) (?!than)", re.IGNORECASE)
#: A tax and its rate in two clauses: "Prices exclude VAT, add 20%".
_EXCLUDED = re.compile(
    r"(?i)^(?:\w+ ){0,3}(?:excludes?|excluding|exclusive of|excl?\.?|before) (\w+(?: tax)?)"
    r"(?:[,;.]| [-–])? (?:so |please )*add (\d[\d.,]* ?%)\.?$"
)
_LONGEST_REMARK = 5  # words; a longer one is a term: "2% discount if paid by Friday"


def is_adjustment(words: str) -> bool:
    """Whether words name a tax, discount or deposit and its rate or amount, and say no more."""
    words = _EXCLUDED.sub(r"\1 \2", words)
    if _LESS.match(words) and has_money(words):
        return True
    has_number = PERCENT.search(words) or has_money(words)
    is_named = set(meanings("totals", words)) & {"tax", "discount", "deposit"}
    rest = other_words("totals", _without_money(words)[0])
    rest = [word for word in rest if word not in word_set("of_totals")]
    # A word or two may say which discount it is: "10% school discount".
    is_sort = 0 < len(rest) <= 2
    is_sort = is_sort and meanings("totals", fold(words).partition(rest[-1])[2]) == ["discount"]
    return bool(has_number and is_named) and (not rest or is_sort)


def with_rates_whole(text: str, spans: list[Span]) -> list[Span]:
    """The spans, with one for each clause that only gives a rate, however the tagger cut it."""
    for clause in _CLAUSE.finditer(text):
        start, end = clause.span()
        is_rate = not re.search(r"\d", PERCENT.sub("", clause[0])) and is_adjustment(clause[0])
        inside = [s for s in spans if s.start < end and start < s.end] if is_rate else []
        if len(inside) > 1 and inside[0].start >= start:
            rest = [replace(s, start=end + 2) for s in inside if s.end > end + 2]
            others = [span for span in spans if span not in inside]
            spans = sorted([*others, Span("label", start, end), *rest], key=lambda s: s.start)
    return spans


def unapplied(content: Content) -> Iterator[Fault]:
    """A fault for each short remark with a tax or discount that a worked-out total lacks."""
    totals = [total for block in content.blocks for total in block.totals]
    lacking = {"tax", "discount"} - {total.kind for total in totals}
    remarks = (i for block in content.blocks if block.role != "table" for i in block.items)
    for item in remarks if any(total.derived for total in totals) else ():
        words = " ".join(filter(None, map(plain, (item.label, item.title, item.value, item.text))))
        is_rate = PERCENT.search(words) and len(words.split()) <= _LONGEST_REMARK
        if is_rate and lacking.intersection(meanings("totals", words)):
            message = f'"{words}" is not in the total; write it as "10% discount" or "VAT 20%".'
            yield Fault("wrong-sum", message, element="table", unit="")


def _without_money(words: str) -> tuple[str, str]:
    """The words around an amount, and the amount."""
    start, end = next(((a, b) for kind, a, b in values_in(words) if kind == "price"), (0, 0))
    return f"{words[:start]} {words[end:]}".strip(" :"), words[start:end]


def asked_totals(wishes: Sequence[str]) -> list[Item]:
    """The taxes, discounts and deposits that are named in wishes such as "add 20% VAT"."""
    found = []
    for wish in (_EXCLUDED.sub(r"\1 \2", wish) for wish in wishes):
        label, amount = _without_money(wish)
        kind = total_kind(label) or ("deposit" if _LESS.match(wish) else "")
        if amount and kind not in ("", *RUNNING):
            found.append(Item(label=" ".join(label.split()), value=amount, kind=kind))
        elif "included" in meanings("totals", wish) and PERCENT.search(wish):
            found.append(Item(label=wish, kind="tax"))
        elif not amount:
            labels = (_named(wish, rate) for rate in PERCENT.finditer(wish))
            found += [Item(label=label, kind=total_kind(label)) for label in labels if label]
    return found


def _named(wish: str, rate: re.Match[str]) -> str:
    """A rate with the word beside it that says what it is the rate of."""
    after = (re.match(rf" ?(?:\w+ ){{{n}}}[^\W\d]+", wish[rate.end() :]) for n in range(3))
    lead = wish[: rate.start()]
    before = (re.search(rf"[^\W\d]{{1,30}} ?{link}$", lead) for link in ("", r"(?:\w{1,3} |@ ?)"))
    near, *far = (rate[0] + m[0] if m else "" for m in after)
    led = [m[0] + rate[0] for m in before if m]
    labels = [*led, near, *far] if wish.endswith("%") else [near, *led, *far]
    return next((label for label in labels if total_kind(label) not in ("", *RUNNING)), "")
