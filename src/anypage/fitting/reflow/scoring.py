"""How well a resized page carries over its original. All weights are our own, set by eye."""

import math
from collections.abc import Iterator

from anypage.core.layout import Box
from anypage.fitting.editable import Editable

_GRID = 36
# A place is empty if no content is within this share of the canvas's mean side.
_REACH = 0.055


def loss(original: Editable, resized: Editable) -> float:
    """0 for a page that keeps its type, lines, pictures and density; more for each departure."""
    scale = math.sqrt(math.prod(resized.size) / math.prod(original.size))
    return (
        2.0 * len(resized.errors)
        + _type_lost(original, resized, scale)
        + lines_broken(original, resized)
        + _pictures_lost(original, resized, scale)
        + 2.0 * max(0.0, emptiness(resized) - emptiness(original))
    )


def is_restyled(original: Editable, resized: Editable) -> bool:
    """Whether moving elements has changed which rules apply to their text."""
    looks = [
        [(text.text, text.stack, text.weight, text.italic) for text in page.layout.texts]
        for page in (original, resized)
    ]
    if looks[0] != looks[1]:
        return True
    pairs = zip(original.layout.texts, resized.layout.texts, strict=True)
    ratios = [after.size / before.size for before, after in pairs if before.size]
    return bool(ratios) and max(ratios) > 1.1 * min(ratios)


def emptiness(page: Editable) -> float:
    """The share of the canvas that is far from any text, picture or small painted shape."""
    import numpy as np

    width, height = page.size
    reach = _REACH * min(math.sqrt(width * height), 1.5 * min(width, height))
    xs, ys = ((np.arange(_GRID) + 0.5) * side / _GRID for side in page.size)
    near = np.zeros((_GRID, _GRID), bool)
    for box in _marks(page):
        across = (xs > box.x - reach) & (xs < box.right + reach)
        near |= np.outer((ys > box.y - reach) & (ys < box.bottom + reach), across)
    return 1 - float(near.mean())


def _marks(page: Editable) -> Iterator[Box]:
    whole = math.prod(page.size)
    yield from (text.box for text in page.layout.texts)
    yield from (p.visible for p in page.layout.pictures if p.visible.area < 0.9 * whole)
    for index, node in enumerate(page.nodes):
        if node.painted and index not in page.filled and node.box.area < 0.2 * whole:
            yield node.box


def _type_lost(original: Editable, resized: Editable, scale: float) -> float:
    before, after = (sum(t.size * len(t.text) for t in p.layout.texts) for p in (original, resized))
    return max(0.0, -math.log(after / (before * scale))) if before and after else 0.0


def lines_broken(original: Editable, resized: Editable) -> float:
    """Short texts mind an extra line more than paragraphs do, and large ones most."""
    total = broken = 0.0
    for before, after in zip(original.layout.texts, resized.layout.texts, strict=False):
        added = len(after.lines) / len(before.lines) - 1
        words_a_line = len(before.text.split()) / len(after.lines)
        broken += before.size * min(2.0, max(0.0, added)) * (1.0 if words_a_line < 2.6 else 0.3)
        total += before.size
    return broken / total if total else 0.0


def _pictures_lost(original: Editable, resized: Editable, scale: float) -> float:
    """Each picture counts by its share of the page, for both lost area and changed shape."""
    lost = 0.0
    for before, after in zip(original.layout.pictures, resized.layout.pictures, strict=False):
        old, new = before.visible, after.visible
        if old.area and not new.area:
            lost += 1.0
        elif old.area:
            shrunk = max(0.0, -math.log(new.area / (old.area * scale**2)))
            cropped = max(0.0, abs(math.log(new.w / new.h * old.h / old.w)) - 0.5)
            lost += min(0.3, old.area / math.prod(original.size)) * (0.5 * shrunk + 0.7 * cropped)
    return lost
