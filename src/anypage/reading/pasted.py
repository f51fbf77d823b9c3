"""Where pasted text shows its own structure, that overrules the tagger.

Tabs part cells, a bullet or a question's number opens one item, and a dish's line ends in its
price, whatever the tagger made of the words between.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from anypage.reading.context import MENU_FORMS, PROSE_FORMS, Context
from anypage.reading.records import LEADER, STOP
from anypage.reading.recutting import as_sessions
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.values import kind_of
from anypage.reading.words import fold, word_set

_BULLET = re.compile(r"[ \t]*[-•*–·▪◦‣●・][ \t]+")
_BLANK = re.compile(r"[:： ]*_{3,}")
_NUMBER = re.compile(r"[ \t]*\d\d?[.)][ \t]+")
_PRICE_AT_END = re.compile(r"(?<=\s)[$€£]?\d{1,4}(?:[.,]\d\d)?(?: ?€)?\s*$")
_CODES = re.compile(r"(?: ?\([A-Z]{1,3}(?:[,/] ?[A-Z]{1,3})*\))+")  # allergens: "(G, D) (V)"
_WORDY = ("item", "desc", "point", "text")
_FEWEST_LINES = 4  # of a pasted document; a brief may have two or three
_FEWEST_ROWS = 3  # of a table, with its header
_FULL_LINE = 45  # characters; a shorter line was ended on purpose
_LONGEST_STEP = 200  # characters between two numbers of one list
_MOSTLY = 0.6  # of a paragraph's characters: if so many are marked, the rest are wanted too
_MANY_SCRAPS = 5  # spans on a menu's line that has no price: it is a key or a remark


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
    cells = dict(_table_rows(text, lines))
    mended: list[Span] = []
    has_heading = False
    for start, end in lines:
        own = spans[bisect_left(starts, start) : bisect_left(starts, end)]
        if start in cells:
            own = cells[start]
        elif own and len(lines) >= _FEWEST_LINES and all(span.role in PRINTED for span in own):
            if context.form == "resume" and has_heading:
                own = [_in_resume(span, n) for n, span in enumerate(own)]
            own = _line(text, start, end, as_sessions(text, start, end, own), context)
        elif own and lines[1:] and own[0].role == "date" and all(s.role in PRINTED for s in own):
            own = as_sessions(text, start, end, own)
        if mended and own and _is_wrapped(text, mended[-1], own):
            mended[-1], own = replace(mended[-1], end=own[0].end), own[1:]
        has_heading = has_heading or any(span.role == "heading" for span in own)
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


def _is_wrapped(text: str, last: Span, line: list[Span]) -> bool:
    """Whether a line opens with the rest of a sentence for which the last had no room."""
    first = line[0]
    is_long = last.role in ("text", "point", "desc") and last.end - last.start >= _FULL_LINE
    is_next = bool(re.fullmatch(r" *\n *", text[last.end : first.start]))
    if not (is_long and is_next and first.role in _WORDY and text[first.start].islower()):
        return False
    # Someone who starts every line in lower case has wrapped nothing.
    return text[last.start].isupper() and not STOP.match(text, last.end - 1)


def _is_mark(text: str, span: Span) -> bool:
    """Whether a span is only a blank line, or the number of the item that follows it."""
    words = text[span.start : span.end]
    is_number = span.role in ("item", "heading", "label") and re.fullmatch(r"\d\d?[.)]?", words)
    if not (is_number and _NUMBER.match(text, span.start)):
        return not words.strip("_ ")
    lead = text[max(span.start - _LONGEST_STEP, 0) : span.start]
    counts_on = re.search(rf"\b{int(words.rstrip('.)')) - 1}[.)] ", lead)
    return bool(counts_on) or not lead.rstrip(" ")[-1:].isalnum()


def _table_rows(text: str, lines: list[tuple[int, int]]) -> Iterator[tuple[int, list[Span]]]:
    """For lines of three or more tabbed cells under a header without digits, their cells' spans."""
    at = 0
    while at < len(lines):
        tabs, end = text.count("\t", *lines[at]), at + 1
        while tabs >= 2 and end < len(lines) and 2 <= text.count("\t", *lines[end]) <= tabs + 1:
            end += 1
        header = text[slice(*lines[at])]
        if end - at >= _FEWEST_ROWS and not re.search(r"\d", header) and "\t" in header.strip():
            for n in range(at, end):
                found = re.compile(r"[^\s](?:[^\t]*[^\s])?").finditer(text, *lines[n])
                yield lines[n][0], [_cell(cell, k, n == at) for k, cell in enumerate(found)]
        at = end


def _cell(cell: re.Match[str], column: int, is_header: bool) -> Span:
    value = "price" if kind_of(cell[0]) == "price" else "value"
    role = "label" if is_header else value if column else "item"
    return Span(role, *cell.span(), joined=bool(column) and not is_header)


def _in_resume(span: Span, place: int) -> Span:
    """Under a heading, a name is a job's or an employer's, and not the page's."""
    if span.role not in ("sub", "brand", "kicker"):
        return span
    return replace(span, role="desc" if place else "item", joined=bool(place))


def _line(text: str, start: int, end: int, spans: list[Span], context: Context) -> list[Span]:
    line, roles = text[start:end].rstrip(), [span.role for span in spans]
    number, bullet = _NUMBER.match(line), _BULLET.match(line)
    if number and context.category == "worksheet":
        return [Span("item", start + number.end(), start + len(line.rstrip("_ ")))]
    if context.form in MENU_FORMS:
        return _menu_line(text, start + len(line), spans)
    is_parted = re.search(r":|\s[-–—|]\s", line[bullet.end() :]) if bullet else None
    if bullet and not is_parted and set(roles) <= set(_WORDY):
        role = "point" if roles[0] == "desc" else roles[0]
        return [Span(role, start + bullet.end(), start + len(line))]
    is_marked = sum(span.end - span.start for span in spans) >= _MOSTLY * len(line)
    is_sentence = line.endswith((".", "。", "!", "?")) and not (number or bullet)
    if context.form == "resume" and roles == ["desc"] and is_sentence:
        return [replace(spans[0], role="point")]
    is_own = "heading" not in roles and roles[0] not in ("label", "item")
    if context.form in PROSE_FORMS and "text" in roles and is_sentence and is_marked and is_own:
        return [Span("text", end - len(text[start:end].lstrip()), start + len(line))]
    return spans


def _menu_line(text: str, end: int, spans: list[Span]) -> list[Span]:
    """A dish with its allergens and its price, or a remark in one piece."""
    if spans[0].role == "desc":  # alone it describes the dish above, and with a price it is one
        is_dish = any(span.role == "price" for span in spans)
        spans = [
            replace(spans[0], role="item" if is_dish else "desc", joined=not is_dish),
            *spans[1:],
        ]
    opening = [span for span in spans[:1] if span.role == "heading"]
    rest = spans[len(opening) :]
    price = _PRICE_AT_END.search(text, spans[0].end, end)
    roles = {span.role for span in rest}
    if (
        not price
        and len(rest) >= _MANY_SCRAPS
        and len(roles) > 1
        and roles <= {*_WORDY, "value", "label"}
    ):
        return [*opening, Span("text", rest[0].start, end)]
    last = spans[-1]
    lacks_price = last.role != "price" or text[last.start] == "("
    if (
        price
        and spans[0].role == "item"
        and "price" not in {s.role for s in spans[:-1]}
        and lacks_price
    ):
        cut = price.start() - 1
        spans = [replace(span, end=min(span.end, cut)) for span in spans if span.start < cut]
        spans.append(Span("price", price.start(), end, joined=True))
    return _with_codes(text, end, spans) if spans[0].role == "item" else spans


def _with_codes(text: str, end: int, spans: list[Span]) -> list[Span]:
    """A dish's spans, with its allergens as one note. None may be lost."""
    for codes in list(_CODES.finditer(text, spans[0].start, end))[-1:]:
        before = [span for span in spans if span.start < codes.start()]
        after = [span for span in spans if span.start >= codes.end()]
        if before and not any(s.start < codes.end() < s.end for s in spans):
            first = codes.start() + text.startswith(" ", codes.start())
            before[-1] = replace(before[-1], end=min(before[-1].end, codes.start()))
            spans = [*before, Span("note", first, codes.end(), joined=True), *after]
    return spans
