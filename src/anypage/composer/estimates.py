"""Estimates that let blocks be arranged before any is measured. The browser has the last word."""

import itertools
import math
from functools import lru_cache

from anypage.composer.content import strings_of
from anypage.composer.grouping import has_tracks
from anypage.composer.treatments import Treatment, treatment_for
from anypage.core.outline import Block, Item

GUTTER = 1.8  # between columns of items, as css/blocks.css has it
_CHARACTER = 0.52  # the mean width of a character
_LEADING = 1.36
_FIXED_HEIGHTS = {"shares": 5, "columns": 15}
# The field that each shape sets beside the others, where it adds no height.
_BESIDE = {"line": "value", "offer": "value", "slots": "label", "pair": "label", "bars": "value"}


class Estimate:
    """The room that one block takes under its treatment. Lengths are in ems of body text."""

    def __init__(self, block: Block, treatment: Treatment, most_columns: int) -> None:
        self.block, self.treatment, self._most_columns = block, treatment, most_columns
        self._item_least = _item_least(block, treatment)
        #: The narrowest column in which the block still looks at ease.
        self.least = _table_least(block) if block.rows or block.header else max(9, self._item_least)
        self._heights: dict[int, float] = {}

    def columns(self, width: float) -> int:
        """How many columns the items take in `width`."""
        block, treatment, count = self.block, self.treatment, len(self.block.items)
        room = max(1, int((width + GUTTER) / (self._item_least + GUTTER)))
        if not treatment.abreast:
            return (
                min(room, self._most_columns, max(2, count // 2))
                if _divides(block, treatment)
                else 1
            )
        if treatment.shape == "strap":
            return count
        widest = max(1, min(room, treatment.abreast, count))
        if (count, widest) == (3, 2):  # two and one would look like a gap
            return 3 if width > 2.4 * self._item_least and treatment.name != "stack" else 1
        return max(1, math.ceil(count / (math.ceil(count / widest) or 1)))

    def height(self, width: float) -> float:
        """About how tall the block is in `width`."""
        ems = max(3, round(width))
        if ems not in self._heights:
            self._heights[ems] = (
                self._items_height(ems) + self._table_height() + 2.6 * bool(self.block.heading)
            )
        return self._heights[ems]

    def _items_height(self, width: int) -> float:
        items, treatment, columns = self.block.items, self.treatment, self.columns(width)
        if treatment.shape in _FIXED_HEIGHTS:
            return _FIXED_HEIGHTS[treatment.shape]
        if treatment.shape == "tags":
            length = sum(ems_of(item.text or item.value) * treatment.size + 2 for item in items)
            return 2.2 * math.ceil(length / width)
        inset = 2 * treatment.tiled + 2 * bool(treatment.marker and not treatment.abreast)
        inner = max(2, (width + GUTTER) / columns - GUTTER - inset)
        heights = [_item_height(item, treatment, inner) for item in items]
        if treatment.abreast:
            return sum(max(heights[i : i + columns]) for i in range(0, len(heights), columns))
        return sum(heights) / columns

    def _table_height(self) -> float:
        rows = filter(None, (self.block.header, *self.block.rows))
        return sum(
            self.treatment.pad + _LEADING * max(c.count("\n") + 1 for c in row) for row in rows
        )


@lru_cache(maxsize=1024)
def estimate(block: Block, preferred: tuple[str, ...], most_columns: int) -> Estimate:
    """The estimate for a block under the first of the `preferred` treatments that suits it."""
    return Estimate(block, treatment_for(block, preferred), most_columns)


def ems_of(text: str) -> float:
    """About how wide `text` is; a Chinese or Japanese character fills a whole em."""
    wide = 0 if text.isascii() else sum(character > "\u2e80" for character in text)
    return wide + _CHARACTER * (len(text) - wide)


def _divides(block: Block, treatment: Treatment) -> bool:
    """Whether a block's items may run down more than one column."""
    if block.role == "paragraph":
        return len(block.items) > 1 and treatment.name != "lead"
    if has_tracks(block):  # they need the width to stand abreast
        return False
    in_order = treatment.shape == "slots" or block.role in ("entries", "chart", "note")
    return len(block.items) >= (14 if in_order else 6 if block.role == "steps" else 4)


def _item_least(block: Block, treatment: Treatment) -> float:
    if block.role == "facts" and treatment.name in (
        "row",
        "strap",
    ):  # each takes only the room it needs
        return max(2.5, sum(map(_fact_width, block.items)) / max(1, len(block.items)))
    if treatment.abreast:
        return max([treatment.least, *(_item_width(item, treatment) for item in block.items)])
    if block.role == "chart":
        return treatment.least
    longest = max(map(ems_of, strings_of(block))) * treatment.size
    word = max((ems_of(w) for text in strings_of(block) for w in text.split()), default=0)
    return max(min(word + 2, 22), min(treatment.least, max(0.65 * treatment.least, longest + 3)))


def _fact_width(item: Item) -> float:
    value, text = min(ems_of(item.value) * 1.08, 14), min(ems_of(item.text) * 0.9, 10)
    return max(value, text, ems_of(item.label) * 0.95)


def _item_width(item: Item, treatment: Treatment) -> float:
    main = min(ems_of(getattr(item, treatment.main)), 11) * treatment.size * 0.85
    rest = (item.label, item.title, item.text, item.note)
    word = max((ems_of(w) for text in (*rest, item.value) for w in text.split()), default=0)
    return max(main, min(word, 16), min(9, max(map(ems_of, rest)) * 0.6)) + 2 * treatment.tiled


def _table_least(block: Block) -> float:
    columns = itertools.zip_longest(block.header, *block.rows, fillvalue="")
    lines = ([line for cell in column for line in cell.split("\n")] for column in columns)
    return max(17, sum(min(22, max(map(ems_of, column))) + 3.5 for column in lines))


def _item_height(item: Item, treatment: Treatment, width: float) -> float:
    height = treatment.pad + (6 if treatment.abreast else 1) * bool(item.image)
    for field in ("label", "title", "value", "text", "note"):
        size = treatment.size if field == treatment.main else 0.92
        if field != _BESIDE.get(treatment.shape):
            height += math.ceil(ems_of(getattr(item, field)) * size / width) * size * _LEADING
    return height + sum(math.ceil(ems_of(point) / width) * _LEADING for point in item.points)
