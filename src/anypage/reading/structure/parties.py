"""Who an invoice or a resume is from and to, where only the place of their lines says so."""

import re

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.runs import joined, split, trimmed
from anypage.reading.structure.lines import MAX_LABEL_CHARS, MAX_VALUE_CHARS, item_as
from anypage.reading.words import fold, word_set

#: A house number and a street, with more to follow: "8 Quay Rd, Derry".
_STREET = re.compile(r"(?:^|, )\d{1,5}\w? [A-Z][^,]+,")


def with_own_address(content: Content) -> Content:
    """A resume whose line under the name is among its contacts, if it is an address."""
    if not _STREET.search(plain(content.subtitle)):
        return content
    first, *rest = content.blocks or [Block("contacts")]
    if first.role != "contacts" or first.heading:
        first, rest = Block("contacts"), list(content.blocks)
    first = replace(first, items=(Item(value=content.subtitle), *first.items))
    return replace(content, subtitle="", blocks=(first, *rest))


def with_parties(content: Content) -> Content:
    """An invoice with the sender's address among its contacts, and the others under their labels.

    Left as paragraphs, each would seem to belong to whatever a design puts above it.
    """
    end = next((n for n, block in enumerate(content.blocks) if block.role == "table"), 0)
    kept: list[Block] = []
    for block in content.blocks[:end]:
        lines = [line for item in block.items for line in split(item.text, "\n")]
        is_short = all(len(plain(n)) <= MAX_VALUE_CHARS and plain(n)[-1] != "." for n in lines)
        if block.role == "paragraph" and lines and is_short:
            label, lines = (block.heading, lines) if block.heading else _labelled(lines)
            if _is_party(label) and lines:
                block = Block("facts", items=(Item(label=label, value=joined(lines, "\n")),))
            elif not kept and bool(label) != bool(content.brand) and _is_address(lines):
                content = replace(content, brand=content.brand or label)
                block = Block("contacts", items=tuple(item_as("contacts", n) for n in lines))
        if kept and not block.heading and kept[-1].role == block.role != "paragraph":
            block = replace(kept[-1], items=(*kept.pop().items, *block.items))
        kept.append(block)
    return replace(content, blocks=(*kept, *content.blocks[end:]))


def _labelled(lines: list[Text]) -> tuple[Text, list[Text]]:
    label = trimmed(lines[0], ": ")
    return (label, lines[1:]) if _is_party(label) else ("", lines)


def _is_party(label: Text) -> bool:
    words = fold(plain(label)).split()
    is_short = len(plain(label)) <= MAX_LABEL_CHARS
    return is_short and bool(word_set("parties").intersection(words[-1:]))


def _is_address(lines: list[Text]) -> bool:
    return any(character.isdigit() for line in lines for character in plain(line))
