"""Reads loose texts, each of which must be on the page exactly once and unchanged."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import identified
from anypage.core.content import Block, Content, Item, Wishes
from anypage.core.reading import Reading
from anypage.reading import tagger
from anypage.reading.blocks import blocks_of
from anypage.reading.briefs import as_typed
from anypage.reading.context import Context
from anypage.reading.fragments import joined, made_whole, with_separators_tied
from anypage.reading.grids import with_grids
from anypage.reading.head import with_head
from anypage.reading.joining import records_of
from anypage.reading.records import HEAD, VALUES, Piece, Record
from anypage.reading.rhythm import in_step
from anypage.reading.tagger.labels import PRINTED, Span, Tagging
from anypage.reading.values import kind_of
from anypage.reading.wishes import with_hook
from anypage.reading.words import fold, word_set
from anypage.resources.catalog.categories import find_category

_BY_PATTERN = {"": "text", "date": "date", "time": "time", "price": "price"}  # else a contact
_NAMES = ("item", "label")
# Texts in no order are gathered by role, in this order.
_GATHERED = (*HEAD, "date", "time", "place", "text", "desc", "heading", "item", "point")


def read_elements(texts: Sequence[str], *, ordered: bool = True, category: str = "") -> Reading:
    """The texts in the roles that suit them. No word is added, dropped or changed.

    A name and its value ("Shakshuka $14") are parted where only spaces stand between them, and
    the parts of a title or date are joined. If the texts are `ordered` the body keeps their order;
    if not, none is paired with its neighbour.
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
    context = Context(category or tagging.category, tagging.lang, loose=True, in_order=ordered)
    if ordered:
        records = _in_order(texts, lines, context)
    else:
        records = _gathered([Record(tuple(line)) for line in lines])
    content, body = with_head(records, (), context)
    content = replace(
        content,
        category=context.category,
        lang=tagging.lang,
        wishes=Wishes(mood=tagging.mood, subject=tagging.subject),
        blocks=(*map(_unlisted, blocks_of(body, context, text)), *content.blocks),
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
        if not is_last and value.role == "value" and names[0].role == "item":
            return [replace(whole, role="item")]  # a quantity reads with its thing: "2 eggs"
        roles = (names[0].role, value.role) if is_last else (value.role, names[0].role)
        second = Piece(roles[1], right, whole.end - len(right), whole.end, " ", True, alone=True)
        return [replace(whole, role=roles[0], text=left, end=start + len(left)), second]
    return [whole]


def _in_order(texts: Sequence[str], lines: list[list[Piece]], context: Context) -> list[Record]:
    """The records of texts in reading order. A text that is part of a grid or list stays whole."""
    parts = {(line[0].start, line[-1].end): line for line in lines if line[1:]}
    wholes = [_unparted(text, line) for text, line in zip(texts, lines, strict=True)]
    wholes = with_grids(made_whole(wholes, context.lang), context)  # a dash may be a cell
    wholes, listed = in_step(with_separators_tied(wholes), context.lang)
    pieces: list[Piece] = []
    for n, piece in enumerate(wholes):
        is_free = n not in listed and not piece.block
        is_amount = pieces and pieces[-1].role == "value" and not pieces[-1].joined
        is_amount = is_amount and context.form == "recipe" and pieces[-1].text[0].isnumeric()
        is_step = is_amount and piece.text[0].isupper() and pieces[-1].text.rstrip(".)").isdigit()
        if is_amount and piece.role == "item" and not is_step:
            pieces[-1] = replace(joined(pieces[-1], piece), role="item")  # "200 g" "flour"
        else:
            pieces += parts.get((piece.start, piece.end), [piece]) if is_free else [piece]
    records: list[Record] = []
    for is_block, run in groupby(_with_labels(pieces), key=lambda piece: bool(piece.block)):
        own = list(run)
        records += [Record((piece,)) for piece in own] if is_block else records_of(own)
    return records


def _unlisted(block: Block) -> Block:
    """One text by itself is no list."""
    is_lone = len(block.items) == 1 and block.items[0] == Item(text=block.items[0].text)
    return replace(block, role="paragraph") if block.role == "list" and is_lone else block


def _unparted(text: str, line: list[Piece]) -> Piece:
    if not line[1:]:
        return line[0]
    role = "item" if any(piece.role == "item" for piece in line) else "label"
    return replace(line[0], role=role, text=text, end=line[-1].end)


def _with_labels(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with a word before a value as its label: "Row", "F"."""
    for n, (piece, after) in enumerate(pairwise(pieces)):
        is_name = piece.role == "field" or (piece.role == "value" and after.joined)
        is_name = is_name or (piece.role in ("value", "place") and len(after.text) < 3)
        if is_name and after.role in VALUES and not re.search(r"[\d_]", piece.text):
            pieces[n] = replace(piece, role="label")
        is_bare = n and pieces[n - 1].role != "label" and piece.role == after.role == "label"
        if is_bare and any(p.joined and p.role in VALUES for p in pieces[n + 2 : n + 3]):
            pieces[n] = replace(piece, role="value", joined=False)  # "Stalls", before "Row" "F"
    return pieces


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
