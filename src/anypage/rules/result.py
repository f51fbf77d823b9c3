"""What a reader hands to the composer."""

from collections.abc import Iterator

from msgspec import Struct

from anypage.core.outline import Outline
from anypage.core.requests import Look


class Reading(Struct, frozen=True):
    """An outline, a look whose category, styles and canvas are set, and what to tell the user."""

    outline: Outline
    look: Look
    notes: tuple[str, ...] = ()


def strings_of(outline: Outline) -> Iterator[str]:
    """Every non-empty string that the page will carry, as text or in a QR code."""
    found = [outline.brand, outline.kicker, outline.lead_in, outline.title, outline.subtitle]
    for block in outline.blocks:
        found += [block.heading, *block.header, *(cell for row in block.rows for cell in row)]
        for item in block.items:
            found += [item.label, item.title, item.text, item.value, item.note, *item.points]
    found += [figure.caption for figure in outline.figures]
    return filter(None, found)
