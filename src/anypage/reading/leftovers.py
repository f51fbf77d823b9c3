"""The text that the tagger left unmarked: what to print all the same, and what to report."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.dialect.placeholders import FIELD
from anypage.reading.marked import Marked
from anypage.reading.records import STOP
from anypage.reading.structure.sections import form_of
from anypage.reading.tagger.labels import PRINTED, Span, Tagging
from anypage.reading.values import values_in
from anypage.reading.words import fold, meaning, word_set

_ROLES = {"date": "date", "time": "time", "price": "price"}  # any other value is a contact
_GROWING = ("text", "desc", "point", "note", "date")
_LED_BY = {
    "title": "kicker",
    "contact": "label",
    "price": "label",
}  # the role of doubtful words before each
_PAPER = re.compile(r"(?i)(?:a[0-7]|dl)(?: size| landscape| portrait)?|wee|little|quick")
_DAY = "today|tonight|tomorrow"
_PRIVATE = re.compile(r"(?i)\([^()]*\b(?:I|s?he|they|them|him|her|don['’]?t)\b[^()]*\)")
_MOSTLY = 0.7  # of a remark's letters; with so many marked for print, it is for the customer
_LONGEST_WORD = 30  # characters
_LAST_WORD = re.compile(r"([^\W\d]+):? $")
_OPENER = re.compile(r"\.\s([^\W\d]+ [^\W\d]+):? ")  # "We offer", between two lists
_VERB = re.compile(r" ((?:[a-z]+ ){0,2}[a-z]{5,} ([a-z]+)) ")  # "went missing on"
_ASIDE = re.compile(r" (\([^\W\d]+(?: [^\W\d]+){0,2}\))")
#: What may follow a span in each role and be wanted with it, and the role of those words.
_AFTER = {
    "label": ("value", re.compile(r" (?:to )?([^\W\d]+)\b")),  # RSVP to "Mark"
    "kicker": ("text", re.compile(r" ((?:is )?[a-z]+ed to) $")),  # "awarded to"
    "title": ("sub", _ASIDE),
    "item": ("desc", _ASIDE),
    "price": ("note", re.compile(r" (\([^\W\d]+\))")),  # "(gf)"
}
_BLANK = re.compile(r"([^\W\d_][\w ’']{0,30}?) ?[:：]? ?_{3,}")
_CLAUSE_REST = re.compile(r"(?: \w+){1,5}(?=[.,;\n]|$)")
_CLAUSE_END = re.compile(r"[,;:，、；：]\s?")
_EDGES = " \t\r\n,;:.!-–—/|()•*，。、：；！"
_LONGEST_SMALL_WORD = 4  # letters: "with", "hiya", "para"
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
    spans = _with_paper_obeyed(text, _with_doubts(text, tagging))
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
        if all(span.role != "date" for span in tagging.spans):
            found += _day_of_title(text, start, end, edges)
        taken = start
        for role, left, right in sorted(found, key=lambda each: each[1]):
            if left >= taken:
                spans.append(Span(role, left, right, role in ("desc", "note"), 0.0))
                taken = right
    spans.sort(key=lambda span: span.start)
    return _without_private(text, spans) if form_of(tagging.category) == "invoice" else spans


def _without_private(text: str, spans: list[Span]) -> list[Span]:
    """Nothing is printed of a bracket that is about the customer: "(I can go down to £900)"."""
    for found in _PRIVATE.finditer(text):
        remark = Marked(text, tuple(spans)).part(*found.span())
        corrects = word_set("correcting").intersection(re.findall(r"\w+", fold(remark.text)))
        if remark.share < _MOSTLY and not corrects:
            inside = range(*found.span())
            spans = [span for span in spans if span.role not in PRINTED or span.start not in inside]
    return spans


def _with_paper_obeyed(text: str, spans: list[Span]) -> list[Span]:
    """A size beside the word for the page is not printed: "Wee voucher, A6"."""
    return [
        replace(span, role="look", joined=False)
        if _PAPER.fullmatch(text, span.start, span.end)
        and any(
            other.role == "kind" and "\n" not in text[other.end : span.start]
            for other in spans[max(n - 1, 0) : n + 2]
        )
        else span
        for n, span in enumerate(spans)
    ]


def _beside(
    text: str, start: int, end: int, edges: dict[int, Span]
) -> Iterator[tuple[str, int, int]]:
    """The few words at either end of a gap that belong with the span next to them."""
    before, after = (edges[at].role if at in edges else "" for at in (start, end))
    role, pattern = _AFTER.get(before, ("", None))
    found = pattern.match(text, start, end) if pattern else None
    if found and not _is_request(found[1]) and (role != "value" or found[1].istitle()):
        yield role, found.start(1) + (role == "desc"), found.end(1) - (role == "desc")
    found = _OPENER.fullmatch(text, start, end)
    if found and before == after == "item" and found[1][0].isupper() and not _is_request(found[1]):
        yield "heading", *found.span(1)
    found = _VERB.fullmatch(text, start, end)
    is_between = before in ("title", "sub") and after in ("date", "time", "place")
    if found and is_between and found[2] in word_set("dangling") and not _is_request(found[1]):
        yield "label", *found.span(1)
    found = _LAST_WORD.search(text, max(start, end - _LONGEST_WORD), end)
    is_led = after in ("value", "contact", "price", "label")
    if not (found and is_led) or fold(found[1]) in word_set("placing"):
        return
    opens = found[1].istitle() and text.endswith((". ", "\n"), start, found.start())
    is_named = meaning("labels", found[1]) in ("network", "password", "code")
    is_tied = fold(found[1]) in word_set("linking") and not edges[end].joined
    is_old = fold(found[1]) in word_set("was") and before == "title"  # "free (normally £32)"
    if after == "price" and (is_old or fold(found[1]) == "worth"):
        yield "label", *found.span(1)
    elif after == "price":  # a plan's name
        yield from [("item", *found.span(1))] if opens and edges[end].joined else []
    elif (opens and (after != "label" or ":" not in found[0])) or (
        after == "value" and before != "label" and (is_named or is_tied)
    ):
        yield "label", *found.span(1)


def _day_of_title(
    text: str, start: int, end: int, edges: dict[int, Span]
) -> Iterator[tuple[str, int, int]]:
    """The only word that says when: "bake sale tomorrow", "for tonight: Quiz night"."""
    for edge, found in (
        (start, re.compile(rf" ({_DAY})[.!,]").match(text, start, end)),
        (end, re.compile(r"for (tonight): $").search(text, start, end)),
    ):
        if found and edge in edges and edges[edge].role == "title":
            yield "date", *found.span(1)


def _with_doubts(text: str, tagging: Tagging) -> list[Span]:
    """The spans, with each doubtful stretch that is in the same phrase as one of them."""
    ending = {end: start for start, end in tagging.doubtful}
    starting = dict(tagging.doubtful)
    grown: list[Span] = []
    for n, span in enumerate(tagging.spans):
        floor = grown[-1].end if grown else 0
        ceiling = tagging.spans[n + 1].start if n + 1 < len(tagging.spans) else len(text)
        is_listed = grown and grown[-1].role == "point" and not STOP.search(text, floor, span.start)
        if span.role == "field" and is_listed:  # a benefit, to the end of its clause: "name on..."
            stop = _CLAUSE_REST.match(text, span.end, ceiling)
            span = replace(span, role="point", joined=True, end=stop.end() if stop else span.end)
        gap = re.search(r":? ?$", text[max(span.start - 2, 0) : span.start])
        lead = span.start - len(gap[0] if gap else "")
        start = ending.get(lead, -1)
        start += 2 if start >= 0 and text.startswith(("- ", "– "), start, lead) else 0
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
    """Whether words open as a request, or the rest of one, does: "for my shop"."""
    return not (word_set("dangling") | word_set("placing")).isdisjoint(
        re.findall(r"\w+", fold(words))[:1]
    )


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
    """The stretches outside the `used` ones that have more than a small word or two.

    A few words that lead up to one of the offsets in `requests` only ask for the page, unless the
    last says what it is about: "Bridal shower invite".
    """
    clauses = []
    for start, end in _gaps(text, used):
        sentences = STOP.split(text[start:end])
        request = _CLAUSE_END.split(sentences[-1])[-1]
        is_subject = _length(request) <= 2 and re.search(r"\w{6} $", request)
        if end in requests and _length(request) <= _LONGEST_REQUEST and not is_subject:
            sentences[-1] = sentences[-1].removesuffix(request)
        for words in map(_trimmed, sentences):
            has_number = re.search(r"\d\d\d|\d\W*[^\W\d_]", words) or any(values_in(words))
            is_telling = any(
                len(word) > _LONGEST_SMALL_WORD
                or (word[0].isupper() and start > 0)
                or fold(word) in word_set("states")
                for word in re.findall(r"[^\W\d_]{3,}", words)
                if fold(word) not in word_set("courtesies")
            )
            if has_number or is_telling or _length(words) > 2:
                clauses.append(words)
    return tuple(clauses)


def _trimmed(sentence: str) -> str:
    """Without the punctuation around it, and the quotation marks of its neighbours."""
    words = sentence.strip(_EDGES + "\"“”'")
    return sentence.strip(_EDGES) if words.count('"') % 2 else words


def _length(text: str) -> int:
    """In words, counting three characters as one where a script has no spaces."""
    return len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,3}|[^\W\d_][^\s\u3040-\u9fff]*", text))
