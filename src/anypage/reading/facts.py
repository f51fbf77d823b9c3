"""Records that stand alone: facts, contacts, figures, offers, fields and prose."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from msgspec.structs import replace

from anypage.core.content import Block, Item, Kind
from anypage.reading.context import PROSE_FORMS, Context
from anypage.reading.items import item_of, retold
from anypage.reading.records import STOP, VALUES, Piece, Record, phrase
from anypage.reading.values import contact_kind, kind_of
from anypage.reading.words import meaning

_SIGN_UP_ROWS = 12  # fill a portrait sheet at a height that suits handwriting
_SENTENCE_GAP = re.compile(r".?[.!?。！？।؟]+ *")
_PUNCTUATION = re.compile(r"[.!?。！？।؟]+|[,:，](?=\s)")
_QUOTATION = re.compile(r'["“„«「][^"“”«»「」]+["”“»」]')
_QUOTE_MARKS = tuple("\"“„«「'‘")


def fact_items(record: Record, *, apart: bool = False) -> list[Item]:
    """A record as facts. With `apart`, its unlabelled date, time and place are a fact each."""
    values = record.of(*VALUES)
    is_mixed = len({piece.role for piece in values}) == len(record.pieces)
    if apart and is_mixed and not record.of("price", "was", "value"):
        return [Item(value=piece.text, kind=_kind(piece, "")) for piece in values]
    if record.of("was") and not record.of("price"):
        record = with_role(record, record.of("was")[0], "price")
    main = next(iter(record.of(*(role for role in VALUES if role != "was"))), record.pieces[-1])
    # Words before the value say what it is, and words after it go on from it.
    pieces = [
        replace(piece, role="main")
        if piece is main or piece.role == main.role == "place"
        else replace(piece, role="name")
        if piece.start < main.start and piece.role not in VALUES
        else piece
        for piece in record.pieces
    ]
    label = phrase([piece for piece in pieces if piece.role == "name"])
    fields = {"name": "label", "main": "value", "was": "was"}
    return [item_of(retold(record, pieces), fields, kind=_kind(main, label))]


def with_role(record: Record, piece: Piece, role: str) -> Record:
    """The record with one piece in another role."""
    pieces = [replace(each, role=role) if each is piece else each for each in record.pieces]
    return retold(record, pieces)


def _kind(piece: Piece, label: str) -> Kind:
    named = meaning("labels", label)
    if piece.role == "contact":
        return contact_kind(piece.text)
    if piece.role in ("date", "time", "place", "price"):
        return cast(Kind, piece.role)
    if named and named not in ("reward", "signer"):
        return cast(Kind, named)
    found = kind_of(piece.text)
    return "" if found == "phone" else found  # the tagger would have called a phone a contact


def facts_block(run: list[Record], context: Context) -> Block:
    """Dates, places and other values. Where several dates have times, each keeps its own."""
    apart = sum(bool(record.of("date", "time")) and len(record.pieces) > 1 for record in run) == 1
    items = [item for record in run for item in fact_items(record, apart=apart or context.loose)]
    for n, (item, following) in enumerate(pairwise(items)):
        if following.kind == "password" and item.kind in ("", "person", "code"):
            items[n] = replace(item, kind="network")
    return Block("facts", items=tuple(items))


def contacts_block(run: list[Record]) -> Block:
    """One item for each way to get in touch, labelled with the words before it."""
    return Block("contacts", items=tuple(item for record in run for item in _contacts(record)))


def _contacts(record: Record) -> Iterator[Item]:
    groups: list[list[Piece]] = [[]]
    for piece in record.pieces:
        if piece.role == "contact" and any(each.role == "contact" for each in groups[-1]):
            groups.append([])
        groups[-1].append(piece)
    for n, group in enumerate(groups):
        main = next((piece for piece in group if piece.role == "contact"), group[-1])
        fields = {piece.role: "label" for piece in group if piece.start < main.start}
        own = Record(tuple(group), [] if n else record.points)
        yield item_of(own, fields | {main.role: "value"}, kind=_kind(main, ""))


def figures_block(run: list[Record]) -> Block:
    """Big numbers, each with what it counts."""
    items = []
    for record in run:
        main = with_role(record, record.of("value", "price")[0], "main")
        items.append(
            item_of(main, {"main": "value"} | dict.fromkeys(("label", "item", "date"), "label"))
        )
    return Block("figures", items=tuple(items))


def offer_block(run: list[Record]) -> Block:
    """Deals and calls to action."""
    fields = {"offer": "title", "price": "value", "was": "was", "note": "note"}
    return Block("offer", items=tuple(item_of(record, fields) for record in run))


def signatures_block(run: list[Record]) -> Block:
    """Lines to sign on, each with any name and position. "Signed by" goes with the position."""
    items: list[Item] = []
    for record in run:
        names = record.of("value")[:1]
        words = phrase([piece for piece in record.pieces if piece not in names])
        if record.role == "field" and record.gap == ", " and items and items[-1].title:
            items[-1] = replace(items[-1], label=items[-1].text, text=words)
        elif record.role == "label" and record.pieces[2:] and not record.pieces[0].alone:
            label, _, *position = record.pieces
            items.append(Item(label=label.text, title=phrase(names), text=phrase(position)))
        else:
            items.append(Item(title=phrase(names), text=words))
    return Block("signatures", items=tuple(items))


def fields_block(run: list[Record], context: Context) -> Block:
    """Lines to write on, or columns on a sheet for many people."""
    if context.loose:
        return Block("fields", items=tuple(item_of(r, {"field": "label"}) for r in run))
    labels = tuple(record.words().rstrip("_…: ：") or record.words() for record in run)
    is_sheet = context.category == "sign-up sheet" and len(set(labels)) == len(labels)
    if (context.rows or is_sheet) and 2 <= len(labels) <= 8:
        rows = (Item(cells=("",) * len(labels)),) * (context.rows or _SIGN_UP_ROWS)
        return Block("table", header=labels, items=rows)
    return Block("fields", items=tuple(Item(label=label) for label in labels))


def prose_blocks(run: list[Record], context: Context, text: str) -> list[Block]:
    """Paragraphs and quotations. In a document, sentences that follow on are one paragraph."""
    flows = context.form in PROSE_FORMS and not context.loose
    blocks: list[Block] = []
    for paragraph in _paragraphs(run, flows):
        first, last = paragraph[0], paragraph[-1].pieces[-1]
        is_quote = is_quoted(first) if first.pieces[1:] else _QUOTATION.fullmatch(first.words())
        if is_quote and not paragraph[1:]:
            said = with_role(first, first.pieces[0], "said")
            fields = {piece.role: "label" for piece in said.but("said")}
            blocks.append(Block("quote", items=(item_of(said, fields),)))
            continue
        item = item_of(first, {})
        if not context.loose:
            words = text[first.pieces[0].start : last.end] if paragraph[1:] else first.words()
            stop = _PUNCTUATION.match(text, last.end)
            is_sentences = STOP.search(words[:-1]) and stop and stop[0] not in ",:，"
            is_open = not STOP.match(words[-1]) and first.role != "placeholder"
            if stop and is_open and (is_sentences or context.form == "letter"):
                words += stop[0]
            item = replace(item, text=words)
        if blocks and blocks[-1].role == "paragraph":
            blocks[-1] = replace(blocks[-1], items=(*blocks[-1].items, item))
        else:
            blocks.append(Block("paragraph", items=(item,)))
    return blocks


def is_quoted(record: Record) -> bool:
    """Whether it opens with a quotation mark."""
    return record.gap.rstrip().endswith(_QUOTE_MARKS) or record.words().startswith(_QUOTE_MARKS)


def _paragraphs(run: list[Record], flows: bool) -> list[list[Record]]:
    paragraphs: list[list[Record]] = []
    for record in run:
        if flows and paragraphs and _follows_on(paragraphs[-1][-1], record):
            paragraphs[-1].append(record)
        else:
            paragraphs.append([record])
    return paragraphs


def _follows_on(before: Record, record: Record) -> bool:
    """Whether only the end of a sentence stands between two plain texts."""
    last, first = before.pieces[-1], record.pieces[0]
    is_next = len(before.pieces) == len(record.pieces) == 1
    is_next = is_next and first.start - len(first.gap) == last.end
    return is_next and bool(_SENTENCE_GAP.fullmatch(last.text[-1] + first.gap))
