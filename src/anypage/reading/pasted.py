"""Where a typed line shows its own structure, that overrules the tagger."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from anypage.reading.context import Context
from anypage.reading.records import LEADER
from anypage.reading.recutting import as_sessions
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.words import fold, word_set

_BULLET = re.compile(r"[ \t]*[-•*–·▪◦‣●・][ \t]+")
_BLANK = re.compile(r"[:： ]*_{3,}")
_NUMBER = re.compile(r"[ \t]*\d\d?[.)][ \t]+")
_WORDY = ("item", "desc", "point", "text")
_FEWEST_LINES = 4  # of a pasted document; a brief may have two or three
_LONGEST_STEP = 200  # characters between two numbers of one list


def as_pasted(text: str, spans: Sequence[Span], context: Context) -> list[Span]:
    """The spans, with those of each line that has a structure of its own made to follow it."""
    spans = [_without_leader(text, span) for span in spans]
    spans = [
        replace(span, role="field")
        if span.role == "label" and _BLANK.match(text, span.end)
        else span
        for before, span in pairwise([None, *spans])
        if span and not (before and before.role == "was" and _says_now(text, span))
    ]
    spans = [span for span in spans if not _is_mark(text, span)]
    if context.category == "trifold brochure":  # "Back:" names a panel
        spans = [s for s in spans if fold(text[s.start : s.end + 1]) not in ("front:", "back:")]
    starts = [span.start for span in spans]
    lines = [match.span() for match in re.finditer(r"[^\n]+", text)]
    mended: list[Span] = []
    for start, end in lines:
        own = spans[bisect_left(starts, start) : bisect_left(starts, end)]
        if own and lines[1:] and all(span.role in PRINTED for span in own):
            is_document = len(lines) >= _FEWEST_LINES
            if is_document or own[0].role == "date":
                own = as_sessions(text, start, end, own)
            own = _line(text, start, end, own, context) if is_document else own
        mended += own
    return mended


def _says_now(text: str, span: Span) -> bool:
    return fold(text[span.start : span.end]) in word_set("now")


def _without_leader(text: str, span: Span) -> Span:
    dots = LEADER.search(text, span.start, span.end)
    if dots and dots.start() == span.start:
        return replace(span, start=dots.end())
    if dots and dots.end() == span.end:
        return replace(span, end=span.start + len(text[span.start : dots.start()].rstrip()))
    return span


def _is_mark(text: str, span: Span) -> bool:
    """Whether a span is only a blank line, or the number of the item that follows it."""
    words = text[span.start : span.end]
    is_number = span.role in ("item", "heading", "label") or (
        span.role == "value" and text.endswith("\n", 0, span.start)
    )
    is_number = is_number and bool(re.fullmatch(r"\d\d?[.)]?", words))
    if not (is_number and _NUMBER.match(text, span.start)):
        return not words.strip("_ ")
    lead = text[max(span.start - _LONGEST_STEP, 0) : span.start]
    counts_on = re.search(rf"\b{int(words.rstrip('.)')) - 1}[.)] ", lead)
    return bool(counts_on) or not lead.rstrip(" ")[-1:].isalnum()


def _line(text: str, start: int, end: int, spans: list[Span], context: Context) -> list[Span]:
    """A question's number or a bullet opens one item, whatever was made of the words after it."""
    line, roles = text[start:end].rstrip(), [span.role for span in spans]
    number, bullet = _NUMBER.match(line), _BULLET.match(line)
    if number and context.category == "worksheet":
        return [Span("item", start + number.end(), start + len(line.rstrip("_ ")))]
    is_parted = re.search(r":|\s[-–—|]\s", line[bullet.end() :]) if bullet else None
    if bullet and not is_parted and set(roles) <= set(_WORDY):
        role = "point" if roles[0] == "desc" else roles[0]
        return [Span(role, start + bullet.end(), start + len(line))]
    return spans
