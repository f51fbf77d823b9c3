"""What a writer takes back: at once ("2pm, no wait 3pm") or later ("sorry, soup is £6 now")."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.fault import Fault
from anypage.reading.marked import Marked
from anypage.reading.records import VALUES
from anypage.reading.values import values_in
from anypage.reading.words import fold, meaning, named_in, word_set

_LONGEST_RETRACTION = 40  # characters between a slip and its correction
_LONGEST_CORRECTION = 160  # characters; a longer sentence says more than what was wrong
_MOST_CORRECTIONS = 8
_MOSTLY = 0.5  # of a sentence's letters
_NAMING = ("date", "time", "price", "contact", "place", "title", "value", "item")
_WORDED = ("place", "date", "time")
_RANGE = re.compile(r"\d.* (?:to|till?|until|bis|au|à|al?) .*\d|\d\S* ?[-–] ?\d")
_SAME_AS = {"was": "price", "sub": "title"}
_NUMBER_OR_WORD = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d]{3,}")
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\w)|(?<=\b\w)\.)+[.!?]*")
_CLAUSE_END = re.compile(r"\n|[.;!?] ")


class Value(NamedTuple):
    """Where a price, date, number or the like stands in a text."""

    sort: str
    start: int
    end: int


def without_slips(marked: Marked, lang: str) -> Marked:
    """The text without each value that was taken back straight away."""
    text = marked.text
    if not (_cues(text, "retracting") or _is_sorry(text) or "make that" in fold(text)):
        return marked
    named = (span for span in marked.spans if _SAME_AS.get(span.role, span.role) in _NAMING)
    spans = [Value(_SAME_AS.get(span.role, span.role), span.start, span.end) for span in named]
    marked = _retracted(marked, spans)
    return _retracted(marked, values_and_numbers(marked.text, lang))


def _retracted(marked: Marked, values: list[Value]) -> Marked:
    for slip, meant in reversed(list(pairwise(values))):
        said = marked.text[slip.end : meant.start]
        words = set(re.findall(r"[\w']+", fold(said))) - word_set("hedging")
        is_added = _cues(marked.text[meant.end : meant.end + len(" also")], "also")
        is_said = words or "make that" in fold(said) or (_is_sorry(said) and not is_added)
        is_taken_back = is_said and words <= word_set("retracting")
        is_near = len(said) < _LONGEST_RETRACTION and "\n" not in said
        if is_taken_back and is_near and are_alike(slip, meant) and "..." not in said:
            wrong, right = _words(marked, slip), _words(marked, meant)
            if slip.sort == "date" and re.search(r"\d", wrong) and right.isalpha():
                marked = _with_weekday(marked, slip, meant)
                continue
            # Where the correction is in brackets, their other words give its reason.
            closing = marked.text.find(")", meant.end, meant.end + _LONGEST_CORRECTION)
            if "(" in said and closing >= 0:
                marked = marked.spliced(meant.end, closing + 1)
            marked = _as_one_span(marked, slip, meant).spliced(slip.start, meant.start)
    return marked


def _with_weekday(marked: Marked, date: Value, day: Value) -> Marked:
    """A date with the weekday from "(oops, that's a Friday)". In other words it could mean more."""
    said, first = marked.text[date.end : day.start], _words(marked, date).partition(" ")[0]
    is_weekday = named_in("days", first, "en") and re.search(r"\(.*that.?s", said)
    if not is_weekday or not marked.text.startswith(")", day.end):
        return marked
    shorter = marked.spliced(date.end, day.end + 1)
    return shorter.spliced(date.start, date.start + len(first), _words(marked, day))


def _as_one_span(marked: Marked, slip: Value, meant: Value) -> Marked:
    """What is meant takes the slip's place in its record."""
    spans = [span for span in marked.spans if span.end > slip.start and span.start < meant.end]
    if not spans:
        return marked
    role = next((span.role for span in spans if span.role in _NAMING), spans[0].role)
    start, end = min(spans[0].start, slip.start), max(spans[-1].end, meant.end)
    at = marked.spans.index(spans[0])
    whole = replace(spans[0], role=role, start=start, end=end)
    return replace(marked, spans=(*marked.spans[:at], whole, *marked.spans[at + len(spans) :]))


def with_afterthoughts(marked: Marked, lang: str) -> tuple[Marked, list[str], list[Fault]]:
    """The text with each later correction made and removed; a note on each, or else a fault."""
    notes: list[str] = []
    faults: list[Fault] = []
    at = 0
    for _ in range(_MOST_CORRECTIONS):
        if not (found := next(_afterthoughts(marked, at, lang), None)):
            break
        start, at, is_firm = found
        before, said = marked.part(0, start, edges=""), marked.part(start, at)
        candidates, change = _change(before, said, is_firm, lang)
        if change:
            old, new = change
            notes.append(f'"{_words(before, old)}" is printed as "{new}", after "{said.text}"')
            marked = marked.spliced(start, at).spliced(old.start, old.end, new)
            at = start + len(new) - (old.end - old.start)
        elif is_firm and candidates and set(said.roles) <= set(VALUES):
            message = f'It is not clear what "{said.text}" corrects; make that change in the text.'
            faults.append(Fault("unclear-correction", message, unit=""))
    return marked, notes, faults


def without_cancelled(marked: Marked) -> tuple[Marked, list[str]]:
    """The text without the line of each item that later talk takes off, and a note on each."""
    notes = []
    asked = [
        found
        for found in _SENTENCE.finditer(marked.text)
        if _cues(found[0], "removing") and not marked.part(*found.span()).printed
    ]
    for found in asked[-1:]:
        said = fold(found[0].partition(",")[0])
        items = [s for s in marked.spans if s.role == "item" and s.end < found.start()]
        named = [s for s in items if re.search(rf"\b{re.escape(fold(marked.words(s)))}\b", said)]
        if len(named) != 1 or _cues(said, "negations") or "n't" in said:
            continue
        start = marked.text.rfind("\n", 0, named[0].start)
        end = marked.text.find("\n", named[0].end, found.start() + 1)
        if 0 <= start < end and marked.part(start, end).roles.count("item") == 1:
            notes.append(f'"{marked.text[start:end].strip()}" is taken off, as you ask.')
            marked = marked.spliced(start, end)
    return marked, notes


def _afterthoughts(marked: Marked, start: int, lang: str) -> Iterator[tuple[int, int, bool]]:
    """Each later sentence of talk with a value and a word of correction, and whether that is firm.

    The word may be in the sentence before or after: "Soup is £6. Sorry!"
    """
    text = marked.text
    for found in _SENTENCE.finditer(_stops_masked(marked), start):
        is_last = len(text) - found.end() < _LONGEST_CORRECTION
        near = text[max(found.start() - _LONGEST_RETRACTION, 0) : found.end() + _LONGEST_RETRACTION]
        is_brief = found.start() and len(found[0]) <= _LONGEST_CORRECTION
        if not is_brief or not (is_last or _cues(near, "correcting")):
            continue
        sentence = marked.part(*found.span())
        is_talk = sentence.share < _MOSTLY or _cues(" ".join(sentence.unprinted), "correcting")
        given = _given(sentence, lang)
        # "£6 not £5" corrects, however it is marked, if £5 came before.
        if any(_denies(text[: found.start()], sentence, *pair) for pair in pairwise(given)):
            yield *found.span(), True
            continue
        if not given or not (is_talk or _cues(sentence.text[:3], "adding")):
            continue
        # Talk that gives an amount and does not say what for can only mean one already given.
        is_firm = bool(_cues(" ".join(sentence.unprinted), "correcting") - word_set("adding"))
        if is_last and sentence.roles == ["price"] and sentence.share < _MOSTLY:
            if meaning("totals", sentence.text) and not is_firm:
                continue  # "so £300 owing" is a sum
            yield *found.span(), is_firm or not _cues(sentence.text, "also")
            continue
        left = max(text.rfind("\n", 0, found.start()) + 1, found.start() - _LONGEST_RETRACTION)
        right = re.compile(rf".{{,{_LONGEST_RETRACTION}}}").match(text, found.end())
        around = marked.part(left, right.end() if right else None)
        cues = _cues(" ".join([*around.unprinted, sentence.text[:3]]), "correcting")
        # With a name of its own it brings something new: "sorry, it's lamb today, £21".
        names = (sentence.words(span) for span in sentence.printed if span.role not in VALUES)
        named = set(re.findall(r"\w+", fold(" ".join(names)))) - word_set("correcting")
        if cues and named <= set(re.findall(r"\w+", fold(text[: found.start()]))):
            yield *found.span(), is_firm


def _denies(before: str, sentence: Marked, meant: Value, wrong: Value) -> bool:
    between = fold(sentence.text[meant.end : wrong.start]).strip(" ,(")
    is_denied = between in word_set("negations") and are_alike(meant, wrong)
    return is_denied and _words(sentence, wrong) in before


def _stops_masked(marked: Marked) -> str:
    """The text with no sentence ending inside a value: "vom 2. bis 13. August"."""
    letters = list(marked.text)
    for span in marked.spans:
        if span.role in VALUES:
            letters[span.start : span.end - 1] = "x" * (span.end - 1 - span.start)
    return "".join(letters)


def _change(
    before: Marked, said: Marked, is_firm: bool, lang: str
) -> tuple[bool, tuple[Value, str] | None]:
    """Whether a correction could mean a printed value; if surely one, it and its new words."""
    earlier = [v for v in _given(before, lang) if before.part(v.start, v.end).printed]
    given = _given(said, lang)
    keys = {_key(before, value) for value in earlier}
    marked = [value for value in given if said.part(value.start, value.end).printed]
    new = marked or [value for value in given if _key(said, value) not in keys]
    new = [value for value in new if _key(said, value) not in keys] or new
    if len(new) != 1 or not (marked or is_firm):
        return False, None
    wrong = {_key(said, value) for value in given if value not in new}
    fitting = [value for value in earlier if are_alike(value, new[0])]
    named = [value for value in fitting if _key(before, value) in wrong]
    # The correction's other words say which is meant: "the soup is £6 now".
    words = set(re.findall(r"[^\W\d]{3,}", fold(said.text)))
    words -= (
        word_set("correcting") | word_set("asking") | word_set("joining") | word_set("negations")
    )
    ranks = {
        value: (
            len(words.intersection(re.findall(r"\w+", fold(_clause(before.text, value))))),
            value.sort == new[0].sort and value.sort != "number",
            _has_decimals(before, value) == _has_decimals(said, new[0]),
        )
        for value in named or fitting
    }
    top = max(ranks.values(), default=None)
    best = [value for value, rank in ranks.items() if rank == top]
    alike = [value for value in fitting if value.sort == new[0].sort]
    is_only = is_firm and marked and alike == best
    if len(best) != 1 or not (named or is_only or ranks[best[0]][0]):
        return bool(alike and marked), None
    old, meant = best[0], _words(said, new[0])
    if _RANGE.search(_words(before, old)) and not _RANGE.search(meant) and old.sort in _WORDED:
        return True, None  # which of its ends?
    if old.sort == "price" and new[0].sort == "number":  # it keeps its currency
        meant = re.sub(r"\d(?:[.,]?\d)*", meant, _words(before, old), count=1)
    return True, (old, meant)


def _given(marked: Marked, lang: str) -> list[Value]:
    """A text's values. Where the tagger marks a place, day or time, it knows its extent best."""
    places = [Value(s.role, s.start, s.end) for s in marked.spans if s.role in _WORDED]
    inside = {at for place in places for at in range(place.start, place.end)}
    others = [value for value in values_and_numbers(marked.text, lang) if value.start not in inside]
    return sorted(places + others, key=lambda value: value.start)


def values_and_numbers(text: str, lang: str) -> list[Value]:
    """Money, dates, times and contacts, and the weekdays and numbers between them."""
    known = sorted((Value(*value) for value in values_in(text)), key=lambda value: value.start)
    ends, starts = [0, *(v.end for v in known)], [*(v.start for v in known), len(text)]
    loose = (
        Value("number" if found[0][0].isdigit() else "date", *found.span())
        for start, end in zip(ends, starts, strict=True)
        for found in _NUMBER_OR_WORD.finditer(text, start, end)
        if found[0][0].isdigit() or named_in("days", found[0], lang)
    )
    return sorted([*known, *loose], key=lambda value: value.start)


def are_alike(one: Value, other: Value) -> bool:
    """Whether one value could take the other's place."""
    sorts = {one.sort, other.sort}
    return len(sorts) == 1 or sorts in ({"number", "price"}, {"number", "time"})


def _words(marked: Marked, value: Value) -> str:
    return marked.text[value.start : value.end]


def _key(marked: Marked, value: Value) -> str:
    """What two spellings of a value share: "£5" and "5"."""
    words = fold(_words(marked, value))
    return " ".join(re.findall(r"\d+", words)) or words


def _has_decimals(marked: Marked, value: Value) -> bool:
    return bool(re.search(r"\d[.,:]\d", _words(marked, value)))


def _clause(text: str, value: Value) -> str:
    """The words that lead up to a value, and a few after it."""
    lead = _CLAUSE_END.split(text[max(value.start - _LONGEST_CORRECTION, 0) : value.start])[-1]
    lead = re.split(r"\d\S*, ", lead)[-1]
    return lead + re.split(r"[,.;\n]", text[value.end : value.end + _LONGEST_RETRACTION])[0]


def _cues(text: str, name: str) -> set[str]:
    return set(word_set(name).intersection(re.findall(r"\w+", fold(text))))


def _is_sorry(text: str) -> bool:
    return bool(re.search(r"\bsorry\b", text, re.IGNORECASE))
