"""Spans cut again where the words leave no doubt: quantities, old prices, corrections, sessions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from anypage.reading.tagger.labels import Span
from anypage.reading.values import has_money, values_in
from anypage.reading.words import fold, meaning, named_in, word_set

_LOOK_BACK = 40  # characters before a price in which its quantity, or "was", may stand
_QUANTITY = re.compile(
    r"(?<![^\s(])(?P<count>[x×]?\d+(?:[.,]\d+)*(?: ?(?P<unit>[^\W\d]+))??)"
    r"(?: ?(?P<sign>[@x×])| at) ?$"
)
_LEADING_WORD = re.compile(r"([^\W\d]+):? ?$")
_CORRECTION = re.compile(
    r"[, ]+(?:(?:actually|wait),? no|no,? (?:sorry|wait|actually))[, ]+(?=(\w+))", re.IGNORECASE
)
_ASIDES = re.compile(r"(?: ?\([^()\n]{1,20}\))+")
_SEPARATORS = " \t,;:/|&·•–—-"


def _prices(text: str) -> list[tuple[int, int]]:
    return [(start, end) for kind, start, end in values_in(text) if kind == "price"]


def _recut(text: str, spans: list[Span], start: int, end: int, new: Sequence[Span]) -> None:
    """Puts `new` in the place of whatever marked the text from `start` to `end`."""
    first = bisect_right(spans, start, key=lambda span: span.end)
    last = bisect_left(spans, end, key=lambda span: span.start)
    before, after = [], []
    for span in spans[first:last]:
        if head := text[span.start : start].rstrip(_SEPARATORS + "("):
            before.append(replace(span, end=span.start + len(head)))
        if tail := text[end : span.end].lstrip(_SEPARATORS + ")"):
            after.append(replace(span, start=span.end - len(tail)))
    spans[first:last] = [*before, *new, *after]


def _at(spans: Sequence[Span], offset: int) -> Span | None:
    n = bisect_right(spans, offset, key=lambda span: span.end)
    return spans[n] if n < len(spans) and spans[n].start <= offset else None


def with_quantities(text: str, spans: Sequence[Span]) -> list[Span]:
    """The spans, with a value for the quantity in each "3.5 hrs @ £120".

    A number with no unit may end a name ("Screen 2 @ £120"), so it needs another sign.
    """
    cut = list(spans)
    for start, end in _prices(text):
        found = _QUANTITY.search(text, max(start - _LOOK_BACK, 0), start)
        price = _at(cut, start)
        if not found or not price:
            continue
        own, unit = _at(cut, found.start()), fold(found["unit"] or "")
        opens = own is not None and own.start == found.start()
        if own and opens and own is not price and own.role != "desc" and not own.joined:
            continue  # it opens its line, where a quantity is looked for anyway
        is_unit = unit in word_set("units") or meaning("columns", unit) == "quantity"
        is_times = not unit and (found["sign"] in ("x", "×") or found[0][0] in "x×")
        if is_unit or is_times or opens or not own:
            end = max(end, price.end) if price.role == "price" else end
            count = Span("value", *found.span("count"), joined=True)
            _recut(text, cut, count.start, end, [count, Span("price", start, end, joined=True)])
    return cut


def with_old_prices(text: str, spans: Sequence[Span]) -> list[Span]:
    """The spans, with the second price of "£18 (was £24)" as the old one."""
    cut = list(spans)
    for start, end in _prices(text):
        word = _LEADING_WORD.search(text, max(start - _LOOK_BACK, 0), start)
        if not word or fold(word[1]) not in word_set("was"):
            continue
        lead = text[max(word.start() - _LOOK_BACK, 0) : word.start()]
        new = _at(cut, word.start() - (len(lead) - len(lead.rstrip(" ,("))) - 1)
        own = _at(cut, start)
        is_bare = not own or (own.role == "price" and not text[end : own.end].strip(")."))
        if new and new.role == "price" and is_bare:
            stop = max(end, own.end) if own else end
            _recut(text, cut, word.start(), stop, [Span("was", start, end, joined=True)])
    return cut


def with_corrections_apart(text: str, spans: Sequence[Span], lang: str) -> list[Span]:
    """The spans, with "sunday, actually no monday" as two of a role, and nothing marked between."""

    def is_when(word: str) -> bool:
        return word[0].isdigit() or bool(named_in("days", word, lang))

    cut = list(spans)
    for found in _CORRECTION.finditer(text):
        slip, right = _at(cut, found.start() - 1), _at(cut, found.end())
        if not (slip and right and slip.role in ("date", "time") and is_when(found[1])):
            continue
        words = re.compile(r"\w+").finditer(text, slip.start, found.start())
        start = next((word.start() for word in words if is_when(word[0])), slip.start)
        lead = text[slip.start : start].rstrip()  # "ends" holds for the correction too
        label = [replace(slip, role="label", end=slip.start + len(lead))] if lead else []
        wrong = replace(slip, start=start, end=found.start(), joined=slip.joined or bool(lead))
        role = right.role if right.role in ("date", "time") else slip.role
        meant = replace(right, role=role, start=found.end())
        _recut(text, cut, slip.start, right.end, [*label, wrong, meant])
    return cut


def as_sessions(text: str, start: int, end: int, spans: list[Span]) -> list[Span]:
    """A line such as "Mon 2pm Up (U), 7pm Jaws": each time has all the words up to the next.

    A line of any other shape keeps its spans.
    """
    times = [(start + a, start + b) for kind, a, b in values_in(text[start:end]) if kind == "time"]
    cut = [span for span in spans if times and span.start < times[0][0]]
    if not times or any(span.role != "date" or span.end > times[0][0] for span in cut):
        return spans
    for n, (left, right) in enumerate(times):
        stop = times[n + 1][0] if n + 1 < len(times) else end
        own = [span for span in spans if right <= span.start < stop]
        if not own or own[0].role != "item" or own[-1].end > stop:
            return spans
        words = text[right:stop].rstrip(_SEPARATORS + ".")
        runs_on = n + 1 < len(times) and not text[right + len(words) : stop].strip(" ")
        if runs_on and (own[-1].end < right + len(words) or own[-1].role != "item"):
            return spans  # "doors 7pm" is a detail of this session
        cut.append(Span("time", left, right, joined=bool(cut) and not n))
        cut += _session(text, own, right + len(words))
    return cut


def _session(text: str, spans: list[Span], end: int) -> list[Span]:
    """A session's name with its rating, its details, and any words left at its end."""
    name, *details = spans
    opening = text.rfind("(", name.start, name.end)
    asides = _ASIDES.match(text, opening if opening >= 0 else name.end, end)
    if asides and not has_money(asides[0]):
        name = replace(name, end=max(name.end, asides.end()))
    cut = [replace(name, joined=True), *(span for span in details if span.end > name.end)]
    rest = text[cut[-1].end : end].lstrip(_SEPARATORS + ").")
    return [*cut, Span("desc", end - len(rest), end, joined=True)] if rest else cut
