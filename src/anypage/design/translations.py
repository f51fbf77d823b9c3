"""A page that says the same in several languages, parted by language."""

from collections.abc import Sequence
from itertools import pairwise
from unicodedata import east_asian_width

from anypage.core.content import Block, Text, plain

_TITLE_LEVEL = 2
_LETTER, _CAPITAL = 0.62, 0.76  # ems, in a wide bold face


def translations(blocks: Sequence[Block]) -> list[list[Block]]:
    """The blocks of each further language. Each run opens with the heading that is its title."""
    translated = [block for block in blocks if block.place == "translation"]
    headed = [n for n, block in enumerate(translated) if block.heading]
    titles = [n for n in headed if translated[n].level <= _TITLE_LEVEL]
    if titles == headed:  # where levels do not tell, each has as many sections as the original
        each = 1 + sum(bool(block.heading) for block in blocks if block.place == "body")
        titles = [] if len(titles) % each else titles[::each]
    edges = [0, *titles[1:], len(translated)] if translated else []
    return [translated[start:end] for start, end in pairwise(edges)]


def ems(text: Text) -> float:
    """About how wide a title is on one line, in any script."""
    return sum(
        1.05 if east_asian_width(letter) in "WF" else _CAPITAL if letter.isupper() else _LETTER
        for letter in plain(text)
    )
