"""Reads loose texts, each of which must be on the page exactly once and unchanged."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import identified
from anypage.core.content import Content, Wishes
from anypage.core.reading import Reading
from anypage.reading import tagger
from anypage.reading.blocks import blocks_of
from anypage.reading.briefs import as_typed
from anypage.reading.context import Context
from anypage.reading.head import with_head
from anypage.reading.joining import records_of
from anypage.reading.records import HEAD, VALUES, Piece, Record, is_count
from anypage.reading.tagger.labels import PRINTED, Span, Tagging
from anypage.reading.values import kind_of
from anypage.reading.wishes import with_hook
from anypage.reading.words import calendar_names, fold, word_set
from anypage.resources.catalog.categories import find_category

_BY_PATTERN = {"": "text", "date": "date", "time": "time", "price": "price"}  # else a contact
_LONGEST_RECORD = 4  # texts: a day, a time, a class and its teacher
_NAMES = ("item", "label")
# Texts in no order are gathered by role, in this order.
_GATHERED = (*HEAD, "date", "time", "place", "text", "desc", "heading", "item", "point")


def read_elements(texts: Sequence[str], *, ordered: bool = True, category: str = "") -> Reading:
    """The texts in the roles that suit them. No word is added, dropped or changed.

    A name and its value ("Shakshuka $14") are parted where only spaces stand between them. If the
    texts are not `ordered`, none is paired with its neighbour.
    """
    texts = [text for text in texts if text.strip()]
    limits.enforce(sum(map(len, texts)), limits.MAX_TEXT_CHARS, "characters", "give fewer texts")
    category = find_category(category).name if category else ""
    if not texts:
        return Reading(Content(category=category))
    try:
        tagging = tagger.tag("\n".join(texts))
    except tagger.EncoderMissing as error:
        return as_typed(texts, category, error)
    return read_tagged_elements(texts, tagging, ordered=ordered, category=category)


def read_tagged_elements(
    texts: Sequence[str], tagging: Tagging, *, ordered: bool = True, category: str = ""
) -> Reading:
    """The reading of texts whose spans are marked in the texts' lines joined together."""
    text = "\n".join(texts)
    starts = [0, *accumulate(len(each) + 1 for each in texts)]
    spans: list[list[Span]] = [[] for _ in texts]
    for span in tagging.spans:
        if span.role in (*PRINTED, "kind"):
            own = replace(span, role="kicker") if span.role == "kind" else span
            spans[bisect_right(starts, span.start) - 1].append(own)
    lines = [_pieces(*line, tagging.category) for line in zip(texts, starts, spans, strict=False)]
    if ordered:
        records = records_of(_in_step([piece for line in lines for piece in line], tagging.lang))
    else:
        records = _gathered([Record(tuple(line)) for line in lines])
    context = Context(category or tagging.category, tagging.lang, loose=True)
    content, body = with_head(records, (), context)
    content = replace(
        content,
        category=context.category,
        lang=tagging.lang,
        wishes=Wishes(mood=tagging.mood, subject=tagging.subject),
        blocks=(*blocks_of(body, context, text), *content.blocks),
    )
    return Reading(with_hook(identified(content)))


def _pieces(text: str, start: int, spans: list[Span], category: str) -> list[Piece]:
    """One text as one piece, or as a name and its value."""
    whole = Piece(_role(text, spans, category), text, start, start + len(text), "\n", alone=True)
    if not spans:
        return [whole]
    whole = replace(whole, joined=spans[0].joined, confidence=max(s.confidence for s in spans))
    # The value is whichever end of the text is one, and the name is all the rest.
    for value, others in ((spans[-1], spans[:-1]), (spans[0], spans[1:])):
        names = [span for span in others if span.role in _NAMES]
        if value.role not in VALUES or len(names) != 1 or "\n" in text:
            continue
        is_last = value is spans[-1]
        cut = (value.start - 1 if is_last else value.end) - start
        left, right = text[:cut].rstrip(), text[cut:].lstrip()
        if not (text[cut].isspace() and re.search(r"[\w:)%€£$.]$", left) and right):
            continue
        if right[0] in "-–—|·/,:" or fold(left) in word_set("qualifiers"):  # "by 1 June"
            continue
        roles = (names[0].role, value.role) if is_last else (value.role, names[0].role)
        second = Piece(roles[1], right, whole.end - len(right), whole.end, " ", True, alone=True)
        return [replace(whole, role=roles[0], text=left, end=start + len(left)), second]
    return [whole]


def _in_step(pieces: list[Piece], lang: str) -> list[Piece]:
    """The pieces, with each number, day or time that comes round again opening a record.

    The tagger judges each text by itself; a list shows its records better by its rhythm.
    """
    for n, (piece, after) in enumerate(pairwise(pieces)):
        is_name = piece.role == "field" or (piece.role == "value" and after.joined)
        is_name = is_name or (piece.role in ("value", "place") and len(after.text) < 3)
        if is_name and after.role in VALUES and not re.search(r"[\d_]", piece.text):
            pieces[n] = replace(piece, role="label")  # "Row", "F"
    counts: list[int] = []
    for n, piece in enumerate(pieces):
        counts += [n] if is_count(piece, len(counts) + 1) else []
    kinds = [kind_of(p.text) or ("date" if _is_day(p, lang) else "") for p in pieces]
    for role in ("value", "date", "time"):
        at = [n for n, p in enumerate(pieces) if role in (kinds[n], p.role)]
        at = at if role != "value" else counts if len(counts) > 2 else []
        steps = [b - a for a, b in pairwise(at)]
        if not steps or not 2 <= min(steps) <= max(steps) <= _LONGEST_RECORD:
            continue
        end = at[-1] + min(steps)
        trails = at[0] and pieces[at[0] - 1].role in ("item", "desc", "label")
        others = (p.role for n, p in enumerate(pieces[at[0] : end], at[0]) if n not in at)
        if (
            not {"title", *["heading", "label", "point"] * (role != "value")}.isdisjoint(others)
            or trails
        ):
            continue
        for start, stop in pairwise([*at, min(end, len(pieces))]):
            pieces[start] = replace(pieces[start], role=role, joined=False)
            names = iter(("item",))
            for n in range(start + 1, stop):
                is_value = kinds[n] or pieces[n].role in ("date", "time", "price", "contact")
                own = pieces[n].role if is_value else next(names, "desc")
                pieces[n] = replace(pieces[n], role=own, joined=True)
        if end == len(pieces) - 1 and pieces[end].role == "item":  # out of step, and the last
            pieces[end] = replace(pieces[end], role="text", joined=False)
        break
    return pieces


def _is_day(piece: Piece, lang: str) -> bool:
    return fold(piece.text) in calendar_names("days", lang)


def _role(text: str, spans: list[Span], category: str) -> str:
    """The role of most of a text. A labelled value is that value, and a priced item an item."""
    if not spans:
        return _BY_PATTERN.get(kind_of(text.strip()), "contact")
    if spans[0].role == "label" and fold(text) == category:  # "INVOICE"
        return "kicker"
    lengths: Counter[str] = Counter()
    for span in spans:
        lengths[span.role] += span.end - span.start
    if len(lengths) > 1:
        del lengths["label"]
    return "item" if "item" in lengths else lengths.most_common(1)[0][0]


def _gathered(records: list[Record]) -> list[Record]:
    """Records by role. Of several headings, none can be known to be over any item."""
    headings = sum(record.role == "heading" for record in records)
    if headings > 1:
        records = [
            Record((replace(record.pieces[0], role="text"),))
            if record.role == "heading"
            else record
            for record in records
        ]

    def order(record: Record) -> tuple[int, list[str]]:
        role = "item" if record.of("item") else record.role
        rank = _GATHERED.index(role) if role in _GATHERED else len(_GATHERED)
        return rank, [piece.role for piece in record.pieces]

    return sorted(records, key=order)
