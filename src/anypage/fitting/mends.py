"""Edits that belong together."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from anypage.core.document import Page
from anypage.fitting.css.source import Edit
from anypage.fitting.editable import Editable


class Mend(NamedTuple):
    """Edits with one purpose, and what to tell the user, if there is anything to see."""

    change: str
    edits: list[Edit]


def edits_of(node: int, **values: str) -> list[Edit]:
    """Edits that set properties of one element; underscores stand for hyphens."""
    return [Edit([node], name.replace("_", "-"), value) for name, value in values.items()]


def mend(change: str, node: int, **values: str) -> Mend:
    """A mend that sets properties of one element."""
    return Mend(change, edits_of(node, **values))


def mended(page: Editable, mends: Iterable[Mend]) -> Page:
    """The page with `mends` made."""
    return page.source.edited(edit for mend in mends for edit in mend.edits)


def croppable(page: Editable, node: int) -> Iterator[Edit]:
    """Lets a picture change shape without being stretched."""
    if node in page.pictures and page.pictures[node].fit == "fill":
        yield Edit([node], "object-fit", "cover" if page.is_photo(node) else "contain")
