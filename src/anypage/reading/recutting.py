"""Spans cut again where the words leave no doubt: old prices and sessions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace

from anypage.reading.tagger.labels import Span
from anypage.reading.values import has_money, values_in
from anypage.reading.words import fold, word_set

_LOOK_BACK = 40  # characters before a price in which "was" may stand
_LEADING_WORD = re.compile(r"([^\W\d]+):? ?$")
_ASIDES = re.compile(r"(?: ?\([^()\n]{1,20}\))+")
_CLAUSE = re.compile(r"[^,;|\s](?:[^,;|]*[^,;|\s])?")
_SEPARATORS = " \t,;:/|&·•–—-"


def _prices(text: str) -> list[tuple[int, int]]:
    return [(start, end) for kind, start, end in values_in(text) if kind == "price"]


def within(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """The spans that mark some of the text from `start` to `end`."""
    first = bisect_right(spans, start, key=lambda span: span.end)
    return spans[first : bisect_left(spans, end, key=lambda span: span.start)]


def recut(text: str, spans: list[Span], start: int, end: int, new: Sequence[Span]) -> None:
    """Puts `new` in the place of whatever marked the text from `start` to `end`."""
    first = bisect_right(spans, start, key=lambda span: span.end)
    last = bisect_left(spans, end, key=lambda span: span.start)
    before, after = [], []
    for span in spans[first:last]:
        if head := text[span.start : start].rstrip(_SEPARATORS + "("):
            before.append(replace(span, end=span.start + len(head)))
        if tail := text[end : span.end].lstrip(_SEPARATORS + ").!?"):
            after.append(replace(span, start=span.end - len(tail)))
    spans[first:last] = [*before, *new, *after]


def _at(spans: Sequence[Span], offset: int) -> Span | None:
    n = bisect_right(spans, offset, key=lambda span: span.end)
    return spans[n] if n < len(spans) and spans[n].start <= offset else None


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
            recut(text, cut, word.start(), stop, [Span("was", start, end, joined=True)])
    return cut


def as_sessions(text: str, start: int, end: int, spans: list[Span]) -> list[Span]:
    """A line such as "Mon 2pm Up (U), 7pm Jaws", in which each time keeps its own words.

    A day's line with several times that cannot be shared out stays whole.
    """
    times: list[tuple[int, int]] = []
    for kind, left, right in values_in(text[start:end]):
        own = _at(spans, start + left)
        time = (own.start, own.end) if own and own.role == "time" else (start + left, start + right)
        times += [time] if kind == "time" and time not in times[-1:] else []
    day = list(takewhile(lambda span: span.role == "date", spans))
    rest = spans[len(day) :]
    if not times or all(span.role != "item" for span in rest) or times[0][0] < rest[0].start:
        return spans
    if rest[0].start == times[0][0]:
        sessions = _times_first(text, end, times, rest)
    else:
        sessions = _names_first(text, end, times, rest) if day else []
    if not sessions and day and times[1:]:
        sessions = [Span("item", rest[0].start, len(text[:end].rstrip()))]
    return [*day, replace(sessions[0], joined=bool(day)), *sessions[1:]] if sessions else spans


def _times_first(
    text: str, end: int, times: list[tuple[int, int]], spans: list[Span]
) -> list[Span]:
    cut: list[Span] = []
    for (left, right), (stop, _) in pairwise([*times, (end, end)]):
        own = [span for span in spans if right <= span.start < stop]
        if not own or own[0].role != "item" or own[-1].end > stop:
            return []
        last = right + len(text[right:stop].rstrip(_SEPARATORS + "."))
        runs_on = stop < end and not text[last:stop].strip(" ")
        if runs_on and (own[-1].end < last or own[-1].role != "item"):
            return []  # "doors 7pm" is a detail of this session
        cut += [Span("time", left, right), *_session(text, own, last)]
    return cut


def _names_first(
    text: str, end: int, times: list[tuple[int, int]], spans: list[Span]
) -> list[Span]:
    """ "Up (U) 2pm, Jaws 7pm FULL", if every clause has a name and then one time."""
    cut: list[Span] = []
    for clause in _CLAUSE.finditer(text, spans[0].start, end):
        own = [time for time in times if clause.start() <= time[0] < clause.end()]
        first = _at(spans, clause.start())
        if len(own) != 1 or not first or first.role not in ("item", "desc"):
            return []
        left, right = own[0]
        name, rest = text[clause.start() : left].rstrip(_SEPARATORS), text[right : clause.end()]
        if not name or any(
            s.role in ("place", "price") and clause.start() <= s.start < left for s in spans
        ):
            return []
        cut.append(Span("item", clause.start(), clause.start() + len(name)))
        cut.append(Span("time", left, right, joined=True))
        if remark := rest.lstrip(_SEPARATORS + "."):
            if len(times) == 1:
                return []  # nothing can go astray, and the tagger knows a place from a price
            cut.append(Span("desc", clause.end() - len(remark), clause.end(), joined=True))
    return cut


def _session(text: str, spans: list[Span], end: int) -> list[Span]:
    """A session's name with its rating, its details, and any words left at its end."""
    name, *details = spans
    opening = text.rfind("(", name.start, name.end)
    asides = _ASIDES.match(text, opening if opening >= 0 else name.end, end)
    if asides and not has_money(asides[0]):
        name = replace(name, end=max(name.end, asides.end()))
    details = [replace(s, role="desc", joined=True) if s.role == "text" else s for s in details]
    cut = [replace(name, joined=True), *(span for span in details if span.end > name.end)]
    rest = text[cut[-1].end : end].lstrip(_SEPARATORS + ").")
    return [*cut, Span("desc", end - len(rest), end, joined=True)] if rest else cut
