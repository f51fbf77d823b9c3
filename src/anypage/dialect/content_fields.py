"""`{{column}}` fields in a document's content."""

from typing import TypeVar

import msgspec
from msgspec.structs import replace

from anypage.core.addresses import map_parts, parts_of, texts_of, with_texts
from anypage.core.content import Block, Content, Figure, Item, Run, Text
from anypage.dialect.fields import Cells, fields_of, fill_address, substitute

_P = TypeVar("_P", Block, Item, Figure)


def content_fields(content: Content) -> dict[str, str]:
    """The column key of each field, printed or not, with its name as written."""
    strings: list[str] = []
    pending = [msgspec.to_builtins(content)]
    while pending:
        if isinstance(value := pending.pop(), str):
            strings.append(value)
        elif isinstance(value, dict | list | tuple):
            pending += value.values() if isinstance(value, dict) else value
    return {key: name for text in reversed(strings) for key, name in fields_of(text).items()}


def content_pictures(content: Content, cells: Cells) -> list[str]:
    """The picture files that a row names."""
    images = (part.image for part in parts_of(content) if not isinstance(part, Block))
    return [substitute(image, cells) for image in images if fields_of(image)]


def filled_content(content: Content, cells: Cells) -> Content:
    """The content with a row's cells in its texts, links, pictures, codes and notes."""

    def text(before: Text) -> Text:
        if isinstance(before, str):
            return substitute(before, cells)
        return tuple(map(run, before))

    def run(before: Run) -> Run:
        link = fill_address(before.link, cells)
        return replace(before, text=substitute(before.text, cells), link=link)

    def unprinted(part: _P) -> _P:
        if isinstance(part, Block):
            notes, month = substitute(part.notes, cells), substitute(part.month, cells)
            return replace(part, notes=notes, month=month)
        part = replace(part, image=substitute(part.image, cells), alt=substitute(part.alt, cells))
        if isinstance(part, Item):
            return replace(part, encodes=fill_address(part.encodes, cells))
        return part

    texts = {address: text(before) for address, before in texts_of(content).items()}
    content = map_parts(with_texts(content, texts), unprinted)
    return replace(content, notes=substitute(content.notes, cells))
