"""Reads loose texts, each of which must be on the page exactly once and unchanged."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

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
from anypage.reading.records import HEAD, VALUES, Piece, Record
from anypage.reading.tagger.labels import PRINTED, Span, Tagging
from anypage.reading.values import kind_of
from anypage.reading.wishes import with_hook
from anypage.resources.catalog.categories import find_category

_BY_PATTERN = {"": "text", "date": "date", "time": "time", "price": "price"}  # else a contact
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
        if span.role in PRINTED:
            spans[bisect_right(starts, span.start) - 1].append(span)
    lines = [_pieces(*line) for line in zip(texts, starts, spans, strict=False)]
    if ordered:
        records = records_of(piece for line in lines for piece in line)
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


def _pieces(text: str, start: int, spans: list[Span]) -> list[Piece]:
    """One text as one piece, or as a name and its value."""
    whole = Piece(_role(text, spans), text, start, start + len(text), "\n", alone=True)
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
        if not (
            left and right and text[cut].isspace() and _ends_well(left) and _starts_well(right)
        ):
            continue
        roles = (names[0].role, value.role) if is_last else (value.role, names[0].role)
        second = Piece(roles[1], right, whole.end - len(right), whole.end, " ", True, alone=True)
        return [replace(whole, role=roles[0], text=left, end=start + len(left)), second]
    return [whole]


def _ends_well(text: str) -> bool:
    return text[-1].isalnum() or text[-1] in ":)%€£$."


def _starts_well(text: str) -> bool:
    return text[0] not in "-–—|·/,:"


def _role(text: str, spans: list[Span]) -> str:
    """The role of most of a text. A labelled value is that value, and a priced item an item."""
    if not spans:
        return _BY_PATTERN.get(kind_of(text.strip()), "contact")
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
