"""Whom an invoice is from and to."""

import re

from anypage.core.content import Block, Item
from anypage.reading.records import Record
from anypage.reading.words import fold, word_set

_ADDRESSING = re.compile(r"(?i)(?:address(?:ed)?|bill|invoice)(?: it)? to|client|customer")
_LONGEST_ADDRESS = 3  # records after the name: a department, a person, the street


def parties(records: list[Record]) -> tuple[list[Block], list[Record]]:
    """A card for each of up to two labelled names with their addresses, and the other records.

    The second name must follow the first directly or have an address: "Terms: cash" is no party.
    """
    cards: list[Item] = []
    taken: set[int] = set()
    is_below = False  # the first of the lines
    for start, record in enumerate(records):
        is_below = is_below or bool(record.of("item"))
        if len(cards) == 2:
            break
        if is_below and not (record.of("place") and _ADDRESSING.match(record.words("label"))):
            continue
        is_addressed = not record.but("value") and any(
            not each.but("place") for each in records[start + 1 : start + 2]
        )
        is_addressed = is_addressed and not cards and not re.search(r"\d", record.words())
        if start in taken or not (_is_name(record) or is_addressed):
            continue
        end = _end_of_address(records, start)
        if cards and start - 1 not in taken and end == start + 1 and not record.of("place"):
            continue
        name, *rest = record.but("label")
        title, *lines = name.text.split(", ", 1) if name.role == "place" else [name.text]
        lines += [*(p.text for p in rest), *(other.words() for other in records[start + 1 : end])]
        cards.append(Item(label=_label(record), title=title, text=_address(lines)))
        taken.update(range(start, end))
    others = [record for n, record in enumerate(records) if n not in taken]
    return [Block("cards", items=tuple(cards))] if cards else [], others


def _label(record: Record) -> str:
    """Of "Address it to", only the last word is for the page."""
    label = record.words("label")
    return (
        label.rpartition(" ")[2]
        if re.fullmatch(r"(?i)\w+ it (?:out )?to|goes to", label)
        else label
    )


def _address(lines: list[str]) -> str:
    """A line each, but for "FAO", which stays with its name."""
    ends = (" " if fold(line) in word_set("care_of") else "\n" for line in lines)
    return "".join(line + end for line, end in zip(lines, ends, strict=True)).rstrip()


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
    if not values and record.role == "label" and record.of("place"):  # "Bill to: The Vicarage"
        values = record.of("place") if fold(record.words("label")).endswith("to") else []
    is_named = record.role == "label" or (record.role == "value" and bool(record.of("place")))
    is_labelled = is_named and not record.but("label", "value", "place", "contact")
    return is_labelled and bool(values) and not re.search(r"\d", values[0].text.partition(",")[0])
