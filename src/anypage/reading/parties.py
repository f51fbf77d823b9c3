"""Whom an invoice or a letter is from and to."""

import re

from anypage.core.content import Block, Item
from anypage.reading.records import Record
from anypage.reading.words import fold, word_set

_NAMES = ("value", "brand", "sub")
_LINES = (*_NAMES, "place")
_LONGEST_ADDRESS = 3  # records after the name: a department, a person, the street


def parties(records: list[Record]) -> tuple[list[Block], list[Record]]:
    """A card for each of up to two labelled names with their addresses, and the other records.

    The second name must follow the first directly or have an address: "Terms: cash" is no party.
    """
    cards: list[Item] = []
    taken: set[int] = set()
    for start, record in enumerate(records):
        if len(cards) == 2 or record.of("item"):
            break
        if start in taken or not _is_name(record):
            continue
        end = _end_of_address(records, start)
        if cards and start - 1 not in taken and end == start + 1 and not record.of("place"):
            continue
        name, *rest = record.but("label")
        lines = [*(p.text for p in rest), *(other.words() for other in records[start + 1 : end])]
        cards.append(Item(label=record.words("label"), title=name.text, text="\n".join(lines)))
        taken.update(range(start, end))
    others = [record for n, record in enumerate(records) if n not in taken]
    return [Block("cards", items=tuple(cards))] if cards else [], others


def addressees(records: list[Record]) -> tuple[list[Block], list[Record]]:
    """A card for the name that stands over an address at the top of a letter, and the rest."""
    start = next((n for n, record in enumerate(records) if record.role in _NAMES), len(records))
    end = start + 1
    while end < len(records) and records[end].gap == "\n" and records[end].role in _LINES:
        end += 1
    lines = records[start:end]
    is_at_top = not any(record.role == "text" for record in records[:start])
    if not is_at_top or not any(record.of("place") for record in lines):
        return [], records
    card = Item(title=lines[0].words(), text="\n".join(record.words() for record in lines[1:]))
    return [Block("cards", items=(card,))], [*records[:start], *records[end:]]


def _end_of_address(records: list[Record], start: int) -> int:
    """Where the address of the name at `start` ends. "Attn: Sam" may stand before its street."""
    end = start + 1
    for n in range(start + 1, min(start + 1 + _LONGEST_ADDRESS, len(records))):
        record = records[n]
        is_inside = _is_name(record) and fold(record.words("label")).strip(".") in word_set(
            "care_of"
        )
        if record.but("place") and not is_inside:
            break
        end = n + 1
    return end


def _is_name(record: Record) -> bool:
    values = record.of("value")
    is_labelled = record.role == "label" and not record.but("label", "value", "place", "contact")
    return is_labelled and bool(values) and not re.search(r"\d", values[0].text.partition(",")[0])
