"""An invoice's spans, cut again by how charges are written, so that like lines read alike."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from anypage.reading.records import bridges
from anypage.reading.recutting import recut, within
from anypage.reading.sentences import clauses_in, is_chat, sentences_in
from anypage.reading.sums import RAND, total_kind
from anypage.reading.tagger.labels import Span
from anypage.reading.values import values_in
from anypage.reading.words import fold, meaning, word_set

MONEY, _OTHER = "\0", "\1"  # stand for each character of an amount of money, or of another value
_NUMBER = r"\d{1,6}(?:[.,]\d+)*"
_AMOUNT = rf"(?:\0+|{_NUMBER})"
_PER = r"(?: ?/ ?[^\W\d]+\d?²?| (?:per|an?|pro|par|por) [^\W\d]+| each| ea\b| pp\b)"
_CREW = rf"\d+ ?[x×] ?(?={_NUMBER} ?[^\W\d]+ (?:@|at ))"  # the first number of "2 x 5 hrs @"
_UNIT = r"(?P<unit>[^\W\d]+[²2]?)(?:\.(?= à))?"
_EQUALS = r"(?: ?= ?|,? +| [-–] | ?(?:\.\.+|…) )"
_END = r"(?=[,;.]\s|[.,]? *(?:\n|$)| \()"
#: "3 hrs @ 40 = 120", "x3 at $6 each", "20 bags, $7 a bag, $140", and the rate alone: "@ 89".
_RATED = re.compile(
    rf"(?<!\S)(?:(?P<count>(?:{_CREW}|[x×]? ?){_NUMBER}(?: ?{_UNIT})??) ?)??"
    rf"(?P<sign>[@×*] ?|(?<![^\W\d])(?:x ?|at |à |zu je |zu |je )|,? (?=\0+{_PER}))"
    rf"(?P<rate>{_AMOUNT}{_PER}?)(?:{_EQUALS}(?P<amount>{_AMOUNT}))?{_END}"
)
_SUM = re.compile(
    rf"(?P<label>[^\d\0\1=:]*?(?:[\d.,]+ ?%[^\d\0\1=:]*?)?)(?: ?[:=] ?| is | )(?P<amount>{_AMOUNT})"
)
_PAID = re.compile(rf"\b((?<=already )paid|paid(?= \S+ already)) ({_AMOUNT})(?: already|{_END})")
_PARTS = re.compile(
    rf"(\0+) ([^\W\d]+) (?:\+|plus|and) (\0+) ([^\W\d]+){_END}"
)  # "£85 parts + £45 labour"
_HOUR = re.compile(r" at (\d\d?(?::\d\d)?(?: ?[ap]m)?) (\0+)")  # "session at 3pm $120"
_FREE = re.compile(r"(?m) (free)$")  # "6 adults free"
_MORE = re.compile(rf", plus (\0+) ([^\W\d]+){_END}")  # ", plus £60 travel"
_PERSON = re.compile(r"(?:Mrs?|Ms|Miss)\b")
_COUNTED = re.compile(r" @|(?<=\. \d) \w+ (?:@|at) ")
_LINE_START = re.compile(r"\n[ \t]*(?:[-•*–] +|\d\d?[.)] +)?")
_PARTY = re.compile(r"(?i)\b(for|to|client|customer|from|by|my|our)(?::| is)? (?!ref)")
_ORDER = re.compile(r"[.,] (PO) (\d+)\b")
_NAMING = ("item", "desc", "value", "price", "date", "text", "label")


def with_charges(text: str, spans: Sequence[Span]) -> list[Span]:
    """The spans, with a name, quantity, rate and amount for each charge that has a rate."""
    cut, masked = list(spans), masked_values(text)
    _mend_amounts(text, masked, cut)
    floor = 0
    for found in _RATED.finditer(masked):
        start = _start(text, cut, floor, found)
        if start is not None:
            recut(text, cut, start, found.end(), list(_charge(text, cut, start, found)))
            floor = found.end()
    for start, end in clauses_in(masked):
        total = _SUM.fullmatch(masked, start, end)
        own = within(cut, start, end)
        if not total or not own or (own[0].start < start and own[0].role != "note"):
            continue
        label, amount = total.span("label"), Span("price", *total.span("amount"), joined=True)
        is_priced = [span.role for span in own] in (["desc", "price"], ["text", "price"])
        is_line_or_term = own[0].role == "item" or re.fullmatch(r"(?i)net \d\d?", total[0])
        if total_kind(total["label"], may_be_line=True) and not is_line_or_term:
            recut(text, cut, start, end, [Span("label", *label), amount])
        elif is_priced and text[start - 1] == "\n" and not own[0].joined:
            recut(text, cut, start, end, [Span("item", *label), amount])
    return _with_remarks(text, _with_customer_whole(text, _with_plain_labels(text, cut)))


def _mend_amounts(text: str, masked: str, cut: list[Span]) -> None:
    """Marks the amounts that the tagger tends to cut wrongly, or to pass over."""
    for found in RAND.finditer(text):  # "R6 400" is one amount
        if len(within(cut, *found.span())) > 1:
            recut(text, cut, *found.span(), [Span("price", *found.span(), joined=True)])
    for found in _PAID.finditer(masked):
        if not within(cut, *found.span()):
            paid = [Span("label", *found.span(1)), Span("price", *found.span(2), joined=True)]
            recut(text, cut, *found.span(), paid)
    for found in _PARTS.finditer(masked):
        if any(span.role == "item" for span in within(cut, found.start() - 2, found.start())):
            roles = (("price", True), ("desc", True), ("price", False), ("item", True))
            parts = [
                Span(role, *found.span(n), joined) for n, (role, joined) in enumerate(roles, 1)
            ]
            recut(text, cut, *found.span(), parts)
    for found in _FREE.finditer(masked):
        if [span.role for span in within(cut, found.start() - 1, found.end())] == ["item"]:
            recut(text, cut, *found.span(1), [Span("price", *found.span(1), joined=True)])
    for found in _MORE.finditer(masked):
        if [span.role for span in within(cut, *found.span())] == ["price", "item"]:
            more = [Span("price", *found.span(1)), Span("item", *found.span(2), joined=True)]
            recut(text, cut, found.start(1), found.end(), more)
    for found in _HOUR.finditer(masked):
        for name in within(cut, found.start() - 1, found.start()):
            if name.role == "item":
                price = Span("price", *found.span(2), joined=True)
                recut(text, cut, name.start, found.end(), [replace(name, end=found.end(1)), price])


def masked_values(text: str) -> str:
    """The text with `MONEY` for each character of an amount, and dates and addresses hidden."""
    letters = list(text)
    values = [*values_in(text), *(("price", *found.span()) for found in RAND.finditer(text))]
    for kind, start, end in values:
        # A number may be a quantity: "cleaning, April 4 @ £95", "in January. 4 cuts at £65".
        is_counted = kind == "date" and _COUNTED.match(text, end)
        if kind in ("price", "date", "email", "link") and not is_counted:
            letters[start:end] = (MONEY if kind == "price" else _OTHER) * (end - start)
    return "".join(letters)


def _start(text: str, spans: list[Span], floor: int, found: re.Match[str]) -> int | None:
    """Where the charge with this rate starts: with its line, or with its item in a sentence."""
    lines = list(_LINE_START.finditer(text, floor, found.start()))
    line = lines[-1].end() if lines else floor
    own = within(spans, line, found.end("sign"))
    rates = within(spans, *found.span("rate"))
    roles = {span.role for span in rates}
    # A bare number may be a count, a measure or an hour: "tube x2 $18", "2 x 3", "at 4".
    is_rate = "@" in found["sign"] or found["rate"][0] == MONEY or "price" in roles
    is_rate = is_rate or (found["count"] and not found["amount"] and roles == {"value"})
    if "=" not in found[0] and (not is_rate or roles & {"note", "offer", "time", "place"}):
        return None
    has_others = any(s.role == "price" and text.startswith(",", s.end, found.start()) for s in own)
    is_one = not has_others and not re.search(r"[.;] ", text[line : found.start()])
    if lines and is_one and all(span.role in _NAMING for span in own):
        return line
    items = [n for n, span in enumerate(own) if span.role == "item"]
    if not items:
        stop = text.rfind(". ", line, found.start())
        if found["count"] and found["unit"] and stop + len(". ") == found.start():
            return found.start()  # "4 cuts at £65"
        return stop + len(". ") if stop >= 0 and "=" in found[0] else None
    at = items[-1]
    while at - 1 in items and own[at].joined:
        at -= 1
    if at and items[1:] and own[at].start == found.start():  # "hall hire on 6 May, 4 hours at £25"
        earlier = own[items[-2] : at]
        is_unpriced = earlier and all(span.role != "price" for span in earlier)
        if is_unpriced and not re.search(r"[.;:] ", text[earlier[0].start : found.start()]):
            return earlier[0].start
    is_counted = at and own[at].joined and own[at - 1].role == "value" and not own[at - 1].joined
    return own[at - 1 if is_counted else at].start


def _charge(text: str, spans: list[Span], start: int, found: re.Match[str]) -> Iterator[Span]:
    """A number before the sign is the quantity, unless it may end the name: "Screen 2 @ £120"."""
    unit = fold(found["unit"] or "")
    is_unit = unit in word_set("units") or meaning("columns", unit) == "quantity"
    is_times = found["sign"].strip() in ("x", "×", "*") or (found["count"] or " ")[0] in "x×"
    own = within(spans, *found.span("count")) if found["count"] else []
    is_apart = not own or own[0].start == found.start() or own[0].role != "item"
    is_led = re.match(r"\d+ ?[x×] ", text[start : found.start()])
    is_count = found["count"] and found.start() > start and not is_led
    is_count = is_count and (is_unit or is_times or is_apart or found["amount"])
    end = found.start() if is_count else found.start("sign")
    name = text[start:end].rstrip(" ,:-–").removesuffix(" for")
    if name:
        yield Span("item", start, start + len(name))
    if is_count:
        yield Span("value", *found.span("count"), joined=True)
    yield Span("price", *found.span("rate"), joined=bool(name))
    if found["amount"]:
        yield Span("price", *found.span("amount"), joined=True)


def _with_plain_labels(text: str, spans: list[Span]) -> list[Span]:
    """A name after "to" is the customer's, and "today's date" is the date."""
    mended: list[Span] = []
    for span in spans:
        floor = mended[-1].end if mended else 0
        lead = re.fullmatch(
            r"(?: pls| please)? (for(?= the)|to)(?: the)? ", text[floor : span.start]
        )
        today = re.match(r"today['’]?s ", text[span.start : span.end], re.IGNORECASE)
        if lead and span.role == "brand" and mended and mended[-1].role == "kind":
            mended.append(Span("label", floor + lead.start(1), floor + lead.end(1)))
            span = replace(span, role="value", joined=True)
        elif span.role == "date" and text.endswith(" dated ", floor, span.start):
            mended.append(Span("label", span.start - len("dated "), span.start - 1))
            span = replace(span, joined=True)
        elif today and span.role == "label":
            span = replace(span, start=span.start + today.end())
        mended.append(span)
    return mended


def _with_customer_whole(text: str, spans: list[Span]) -> list[Span]:
    """A firm in the sentence that says whom it is for is the customer, and not the sender."""
    first = next((span.start for span in spans if span.role == "item"), 0)
    for start, end in list(sentences_in(text[:first], spans)):
        for name in within(spans, start, end):
            leads = list(_PARTY.finditer(text, start, name.start))
            if not leads or leads[-1][1].lower() in ("from", "by", "my", "our"):
                continue
            lead = leads[-1]
            is_aside = text.endswith(" (", 0, name.start) and text.startswith(")", name.end)
            if name.role != "brand" and not (is_aside and name.role == "value"):
                continue
            between = within(spans, lead.end(), name.start)
            gap = text[between[0].end if between else lead.end() : name.start]
            if [span.role for span in between] not in ([], ["value"]) or not bridges(gap):
                continue
            named = [span for span in within(spans, *lead.span(1)) if span.role == "label"]
            label = named[0] if named else Span("label", *lead.span(1))
            whole = Span("value", max(lead.end(), label.end + 1), name.end + is_aside, joined=True)
            recut(text, spans, label.start, whole.end, [label, whole])
    for found in _ORDER.finditer(text, 0, first):
        if [span.role for span in within(spans, *found.span())] == ["place"]:
            number = Span("value", *found.span(2), joined=True)
            recut(text, spans, *found.span(), [Span("label", *found.span(1)), number])
    for n, (before, span) in enumerate(pairwise(spans[:]), 1):
        is_name = span.role == "value" and text[span.start : span.end].istitle()
        is_name = is_name and before.role == "date" and span.start < first
        is_footing = (
            span.role == "place" and span.start > first > 0 and text[span.start - 1] == "\n"
        )
        is_dated = span.role == "date" and before.role == "value" and span.start < first
        if span.role == "brand" and _PERSON.match(text, span.start) and before.role != "label":
            spans[n] = replace(span, role="value", joined=False)
        elif is_name or is_footing or is_dated:
            spans[n] = replace(span, joined=False)
    return spans


def _with_remarks(text: str, spans: list[Span]) -> list[Span]:
    """What the tagger passes over: the job, beside the customer's name."""
    first = next((span.start for span in spans if span.role == "item"), 0)
    for start, end in sentences_in(text, spans[:]) if first else ():
        own = within(spans, start, end)
        roles = [span.role for span in own]
        if roles[:3] != ["kind", "label", "value"] or roles[3:] not in ([], ["date"]):
            continue
        job = re.compile(r", ([^,]{8,60})").fullmatch(text, own[2].end, end)
        is_told = job and (len(own) == 3 or own[3].start > job.start(1))
        if job and is_told and " " in job[1] and not is_chat(job[1]):
            recut(text, spans, *job.span(1), [Span("text", *job.span(1))])
    return spans
