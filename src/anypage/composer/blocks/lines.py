"""Short blocks set together on one line: footers, bylines and datelines."""

import math
from collections.abc import Sequence

from anypage.composer import lettering
from anypage.composer.blocks import items
from anypage.composer.content import strings_of
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.core.outline import Block

_ROLES = ("contacts", "note", "facts", "paragraph", "tags")


def line_length(page: Sheet, content: Sequence[Block]) -> float:
    """How wide some blocks are when set `inline` as body text; infinite if they cannot be."""
    if any(b.role not in _ROLES or any(i.points for i in b.items) for b in content):
        return math.inf
    if any(block.heading and block.place != "footer" for block in content):
        return math.inf
    texts = (text for block in content for text in strings_of(block) if text)
    ems = sum(lettering.width_of(text, page.theme.faces["strong"]) + 1.3 for text in texts)
    return page.unit * (1 + ems)


def inline(page: Sheet, content: Sequence[Block], spot: Spot, classes: str) -> str:
    """The items of some blocks, spread along a line."""
    cells: list[str] = []
    for block in content:
        cells += filter(None, [page.text("label run-in", block.heading, 2)])
        cells += [
            div("item row", items.picture_of(page, item, spot, "thumb"), *items.stack(page, item))
            for item in block.items
        ]
    if 1 < len(cells) < 4 and all(i.label and not b.heading for b in content for i in b.items):
        classes += " labelled" * ("footer" in classes)  # each label stands over its value
    lone = " lone" * (spot.centred and len(cells) < 3 and "labelled" not in classes)
    if lone and len(cells) == 2:
        cells.insert(1, shape("bead"))
    return div(f"run row{lone} {classes}", *cells, block=content[0].role if content else "")
