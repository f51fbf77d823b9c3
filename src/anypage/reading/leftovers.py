"""The text that the tagger left unmarked: what to print all the same, and what to report."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.reading.records import STOP
from anypage.reading.tagger.labels import Span, Tagging
from anypage.reading.values import FIELD, values_in
from anypage.reading.words import fold, meaning, word_set

_ROLES = {"date": "date", "time": "time", "price": "price"}  # any other value is a contact
_GROWING = ("text", "desc", "point", "note", "date")
_LED_BY = {
    "title": "kicker",
    "contact": "label",
    "price": "label",
}  # the role of doubtful words before each
_LONGEST_WORD = 30  # characters
_BLANK = re.compile(r"([^\W\d_][\w ’']{0,30}?) ?[:：]? ?_{3,}")
_CLAUSE_END = re.compile(r"[,;:，、；：]\s?")
_EDGES = " \t\r\n,;:.!-–—/|()•*，。、：；！"
_FEWEST_WORDS = 3  # of a clause of substance; "hi there" and "thanks" are shorter
_LONGEST_ARTICLE = 5  # letters: "einen"
_LONGEST_REQUEST = 7  # words, as in "could you please make me a"


def _gaps(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    at = 0
    for start, end in [*sorted(spans), (len(text), len(text))]:
        if start > at:
            yield at, start
        at = max(at, end)


def with_safety_net(text: str, tagging: Tagging) -> list[Span]:
    """The tagger's spans, and a span for each thing of value that it left unmarked.

    A {{field}} and a labelled blank line are always kept. A date, time, amount or contact is kept
    where the tagger had doubts, with the clause around it, which says what it is.
    """
    spans = _with_doubts(text, tagging)
    doubts = sorted(tagging.doubtful)
    edges = {edge: span for span in spans for edge in (span.start, span.end)}
    for start, end in _gaps(text, [(span.start, span.end) for span in spans]):
        found = [("value", *match.span()) for match in FIELD.finditer(text, start, end)]
        found += [("field", *match.span(1)) for match in _BLANK.finditer(text, start, end)]
        for kind, left, right in values_in(text[start:end]):
            left, right = start + left, start + right
            near = bisect_right(doubts, (right, 0)) - 1
            if near >= 0 and doubts[near][1] > left:
                found.append(_kept(text, _ROLES.get(kind, "contact"), (left, right), (start, end)))
        found += _beside(text, start, end, edges)
        taken = start
        for role, left, right in sorted(found, key=lambda each: each[1]):
            if left >= taken:
                spans.append(Span(role, left, right, confidence=0.0))
                taken = right
    return sorted(spans, key=lambda span: span.start)


def _beside(
    text: str, start: int, end: int, edges: dict[int, Span]
) -> Iterator[tuple[str, int, int]]:
    """The words at the end of a gap that name the value after it: "network", or a plan's name."""
    before, after = edges.get(start), edges.get(end)
    if after and before and (before.role, after.role) == ("label", "contact"):
        name = re.fullmatch(r" ([^\W\d]+) (?:\(|\w\w )?", text[start:end])  # "RSVP to Mark on"
        if name and name[1].istitle():
            yield "value", start + 1, start + name.end(1)
    word = re.search(r"([^\W\d]+)(:?) $", text[max(start, end - _LONGEST_WORD) : end])
    if not (word and after):
        return
    left = end - len(word[0])
    opens = word[1].istitle() and text.endswith((". ", "\n"), start, left)
    is_label = (opens and word[2]) or meaning("labels", word[1]) in ("network", "password", "code")
    if after.role == "price" and after.joined and before and opens and not word[2]:
        yield "item", left, left + len(word[1])
    elif after.role == "value" and is_label:
        yield "label", left, left + len(word[1])


def _with_doubts(text: str, tagging: Tagging) -> list[Span]:
    """The spans, with each doubtful stretch that is in the same phrase as one of them."""
    ending = {end: start for start, end in tagging.doubtful}
    starting = dict(tagging.doubtful)
    grown: list[Span] = []
    for n, span in enumerate(tagging.spans):
        floor = grown[-1].end if grown else 0
        ceiling = tagging.spans[n + 1].start if n + 1 < len(tagging.spans) else len(text)
        gap = re.search(r":? ?$", text[max(span.start - 2, 0) : span.start])
        lead = span.start - len(gap[0] if gap else "")
        start = ending.get(lead, -1)
        end = starting.get(span.end + text.startswith(" ", span.end), ceiling + 1)
        if start >= floor and span.role in _GROWING:
            span = replace(span, start=start)
        elif start >= floor and span.role in _LED_BY and not _is_request(text[start:lead]):
            grown.append(Span(_LED_BY[span.role], start, lead, confidence=0.0))
        is_grown = end <= ceiling and span.role in (*_GROWING, "title")
        is_grown = is_grown and not (span.role == "title" and _is_request(text[span.end : end]))
        grown.append(replace(span, end=end) if is_grown else span)
    return grown


def _is_request(words: str) -> bool:
    """Whether words open as the rest of a request does: "for my shop"."""
    return not word_set("dangling").isdisjoint(fold(words).split()[:1])


def _kept(
    text: str, role: str, value: tuple[int, int], gap: tuple[int, int]
) -> tuple[str, int, int]:
    """The value alone, or as a text with its clause if that is wholly unmarked and says more."""
    breaks = re.compile(f"{STOP.pattern}|[,;，、；](?!\\d)")
    before = [match.end() for match in breaks.finditer(text, gap[0], value[0])]
    after = breaks.search(text, value[1], gap[1])
    is_whole = (before or gap[0] == 0) and (after or gap[1] == len(text))
    start, end = before[-1] if before else gap[0], after.start() if after else gap[1]
    clause = text[start:end].strip()
    if not is_whole or clause == text[value[0] : value[1]]:
        return role, *value
    start = text.index(clause, start)
    return "text", start, start + len(clause)


def left_out(text: str, used: Sequence[tuple[int, int]], requests: set[int]) -> tuple[str, ...]:
    """The clauses of substance outside the `used` stretches.

    A few words that lead up to one of the offsets in `requests` only ask for the page.
    """
    clauses = []
    for start, end in _gaps(text, used):
        sentences = STOP.split(text[start:end])
        if end in requests:
            *opening, request = _CLAUSE_END.split(sentences[-1])
            last = request.split()[-1:]
            if last and len(last[0]) > _LONGEST_ARTICLE and _length(request) < _FEWEST_WORDS:
                clauses.append(request.strip())  # it may say what the page is about: "tutoring"
            if _length(request) <= _LONGEST_REQUEST:
                sentences[-1] = sentences[-1][: -len(request) or None] if opening else ""
        for n, sentence in enumerate(sentences):
            words = _trimmed(sentence)
            # Even one word counts if it stands by itself among things that are printed.
            opens = n > 0 or bool(_CLAUSE_END.match(sentence))
            closes = n + 1 < len(sentences) or sentence.rstrip().endswith((",", "，", "、"))
            is_apart = opens and closes and start > 0 and end < len(text)
            has_number = bool(re.search(r"\d\d\d|\d\W*[^\W\d]", words)) or any(values_in(words))
            if _length(words) >= _FEWEST_WORDS or has_number or (is_apart and _length(words)):
                clauses.append(words)
    return tuple(clauses)


def _trimmed(sentence: str) -> str:
    """Without the punctuation around it, and the quotation marks of its neighbours."""
    words = sentence.strip(_EDGES + "\"“”'")
    return sentence.strip(_EDGES) if words.count('"') % 2 else words


def _length(text: str) -> int:
    """In words, counting three characters as one where a script has no spaces."""
    return len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,3}|[^\W\d_][^\s\u3040-\u9fff]*", text))
