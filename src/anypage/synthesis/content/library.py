"""The vocabularies, blocks and page patterns, read from their TOML files and validated."""

from functools import cache
from importlib.resources import files
from typing import TypeVar

import msgspec
from msgspec import Struct

from anypage.core.outline import Item, Place, Role
from anypage.resources.catalog.categories import Category

T = TypeVar("T")
Words = dict[str, tuple[str, ...]]


class BlockPattern(Struct, frozen=True, forbid_unknown_fields=True):
    """A block whose strings are phrases. Its `items` and `rows` repeat `count` times.

    With `each`, every repeat is about another entry of that vocabulary. A `bill` is a table of
    such entries (name, description, price) whose quantities and totals are worked out.
    """

    role: Role
    heading: str = ""
    place: Place = "body"
    count: tuple[int, int] = (1, 1)
    each: str = ""
    ordered: bool = False
    bill: bool = False
    items: tuple[Item, ...] = ()
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()


class PagePattern(Struct, frozen=True, forbid_unknown_fields=True):
    """One way to fill the categories, or failing that the forms, that it `suits`.

    A string among `blocks` is a phrase that gives the name of a shared block, or nothing.
    """

    suits: tuple[str, ...]
    intention: str
    title: str
    brand: str = ""
    kicker: str = ""
    lead_in: str = ""
    subtitle: str = ""
    picture: str = ""  # what a picture on the page would show
    subjects: tuple[str, ...] = ()  # none means any
    blocks: tuple[BlockPattern | str, ...] = ()
    words: Words = {}


@cache
def common_words() -> Words:
    return _read("words.toml", Words)


@cache
def shared_blocks() -> dict[str, BlockPattern]:
    return _read("blocks.toml", dict[str, BlockPattern])


@cache
def subjects() -> dict[str, Words]:
    """Each line of work's own vocabulary."""
    found = (_read(path, dict[str, Words]) for path in _paths("subjects"))
    return {name: words for file in found for name, words in file.items()}


@cache
def page_patterns() -> list[PagePattern]:
    found = (_read(path, dict[str, list[PagePattern]]) for path in _paths("pages"))
    return [pattern for file in found for pattern in file["page"]]


def patterns_for(category: Category) -> list[PagePattern]:
    """The patterns written for a category, or else those for its form."""
    own = [pattern for pattern in page_patterns() if category.name in pattern.suits]
    return own or [pattern for pattern in page_patterns() if category.form in pattern.suits]


def _paths(folder: str) -> list[str]:
    return sorted(f"{folder}/{file.name}" for file in (files(__package__) / folder).iterdir())


def _read(path: str, shape: type[T]) -> T:
    return msgspec.toml.decode(files(__package__).joinpath(path).read_bytes(), type=shape)
