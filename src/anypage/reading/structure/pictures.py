"""The pictures that a source names and anypage will not fetch."""

import re
from typing import TypeVar

from msgspec.structs import replace

from anypage.core.addresses import map_parts, parts_of
from anypage.core.content import Block, Content, Figure, Item
from anypage.core.fault import Fault
from anypage.core.reading import Reading
from anypage.reading.structure.sections import closed_up

_P = TypeVar("_P", Block, Item, Figure)
_REMOTE = re.compile(r"(https?:|ftp:)?//", re.IGNORECASE)


def with_local_pictures(content: Content) -> Reading:
    """The content without its pictures on the web, and a fault for each of those."""
    remote = {
        image: f"{image[:120]} is on the web, and anypage fetches nothing; "
        "save it beside the document and name that file."
        for image in images_of(content)
        if _REMOTE.match(image)
    }
    return without_pictures(content, remote)


def images_of(content: Content) -> list[str]:
    """The pictures that a content names, each once."""
    named = (part.image for part in parts_of(content) if not isinstance(part, Block))
    return list(dict.fromkeys(filter(None, named)))


def without_pictures(content: Content, reasons: dict[str, str]) -> Reading:
    """The content without these pictures, and a fault that gives each reason. Captions stay."""

    def cleared(part: _P) -> _P:
        if isinstance(part, Item) and part.image in reasons:
            return replace(part, image="", alt="")
        return part

    if not reasons:
        return Reading(content)
    blocks: list[Block] = []
    for block in map_parts(content, cleared).blocks:
        if block.role == "picture":
            items = tuple(item for item in block.items if item.image or item.text)
            role = "picture" if any(item.image for item in items) else "paragraph"
            block = replace(block, role=role, items=items)
        blocks.append(block)
    figures = tuple(figure for figure in content.figures if figure.image not in reasons)
    faults = tuple(Fault("picture-missing", reason, element="img") for reason in reasons.values())
    content = replace(content, blocks=tuple(closed_up(blocks)), figures=figures)
    return Reading(content, faults=faults)
