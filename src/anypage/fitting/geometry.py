"""Boxes along either axis."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from anypage.core.css_values import four
from anypage.core.layout import Box, Text
from anypage.fitting.css.values import number_of

Axis = Literal[0, 1]
X: Axis = 0
Y: Axis = 1
AXES = (X, Y)
SIZE = ("width", "height")
ENDS = (("left", "right"), ("top", "bottom"))
GAP = ("column-gap", "row-gap")


def span(box: Box, axis: Axis) -> tuple[float, float]:
    """Where a box starts and ends."""
    return (box.y, box.y + box.h) if axis else (box.x, box.x + box.w)


def extent(box: Box, axis: Axis) -> float:
    """A box's width or height."""
    return box.h if axis else box.w


@lru_cache(maxsize=4096)
def ends(shorthand: str, axis: Axis) -> tuple[float, float]:
    """The two lengths along an axis of a computed padding, margin or border width."""
    top, right, bottom, left = map(number_of, four(shorthand or "0"))
    return (top, bottom) if axis else (left, right)


def ink_of(texts: Iterable[Text]) -> Box:
    """The bounds of some texts' glyphs."""
    first, *others = (box for text in texts for box in (text.lines if text.angle else text.ink))
    return first.union(*others)
