"""Turns one record into one Item."""

from collections.abc import Mapping
from typing import Any

from anypage.core.content import Item
from anypage.reading.records import Piece, Record, phrase

#: The field that each role fills. Any other role goes to `text`.
Fields = Mapping[str, str]
TITLED: Fields = {"item": "title"}
PRICED: Fields = {"item": "title", "label": "title", "price": "value", "was": "was", "note": "note"}


def item_of(record: Record, fields: Fields, **others: Any) -> Item:
    """The record as an item with its points under it. Every piece lands in some field."""
    filled: dict[str, list[Piece]] = {}
    nested = []
    for piece in record.pieces:
        wanted = fields.get(piece.role, "text")
        free = (name for name in (wanted, "text", "note") if name not in filled)
        if field := next(free, "") if piece.alone else wanted:
            filled.setdefault(field, []).append(piece)
        else:
            nested.append(Item(text=piece.text))
    nested += [item_of(point, _point_fields(point)) for point in record.points]
    texts: dict[str, Any] = {field: phrase(pieces) for field, pieces in filled.items()}
    return Item(**others | texts, items=tuple(nested))


def _point_fields(point: Record) -> Fields:
    return {**PRICED, "point": "title"} if point.of("price") else {}


def retold(record: Record, pieces: list[Piece]) -> Record:
    """The record with only these of its pieces."""
    return Record(tuple(pieces), record.points)
