"""One page of a document: what it holds, and the sizes that were solved for it."""

from collections.abc import Sequence
from typing import NamedTuple

from anypage.core.content import Block, Figure


class Portion(NamedTuple):
    """What one page of a document holds."""

    blocks: tuple[Block, ...]
    number: int = 1
    total: int = 1
    flow: tuple[Block, ...] | None = None  # its share of a flow that runs over several pages
    printed: frozenset[str] = frozenset()  # the addresses that earlier pages have begun
    slide: str = ""  # in a deck, the kind of slide
    heading: Block | None = None  # and the block whose heading is its title
    leaf: bool = False  # the back or an inner page, behind a front in a design of one page
    photos: tuple[Figure, ...] | None = None  # its own, where the first page has not all of them
    air: int = 0  # how far its blocks are spread, from 0 to 4


class Sizes(NamedTuple):
    """What the browser solved: the scale, each fitted text's size and each picture's shape."""

    scale: float = 1.0
    fitted: dict[str, float] = {}
    aspects: dict[str, float] = {}
    evenness: float = 1.0  # the share of its columns that is filled
    openers: Sequence[str] = ()  # the addresses of headings that must open a column
    awkward: bool = False  # whether a column squeezes a table, or strands a heading
