"""Estimates that let blocks be arranged before any is measured. The browser has the last word."""

import itertools
import math
from functools import lru_cache

from anypage.core.outline import Block, Item
from anypage.engines.composer import lettering
from anypage.engines.composer.content import strings_of
from anypage.engines.composer.page import Page
from anypage.engines.composer.treatments import Treatment, treatment_for

GUTTER = 1.8  # between columns of items, in body ems
_CHARACTER = 0.52  # the mean width of a character, in ems
_LEADING = 1.36


def treatment_of(page: Page, block: Block) -> Treatment:
    """The treatment that the page's plan gives a block."""
    return treatment_for(block, page.plan.treatments.get(block.role, ()))


def least_width(page: Page, block: Block) -> float:
    """The narrowest column in which a block still looks at ease, in pixels."""
    return _least(block, treatment_of(page, block)) * page.unit


def columns_in(page: Page, block: Block, treatment: Treatment, width: float) -> int:
    """How many columns a block's items take in `width`."""
    return _columns(block, treatment, round(width / page.unit), page.plan.columns)


def height_of(page: Page, block: Block, width: float) -> float:
    """About how tall a block is in `width`, in pixels."""
    ems = max(3, round(width / page.unit))
    return _height(block, treatment_of(page, block), ems, page.plan.columns) * page.unit


def main_size(page: Page, block: Block, treatment: Treatment, width: float) -> float:
    """The font size of the items' main field: the treatment's own, or less if words need it."""
    face = page.theme.faces[treatment.face]
    large = treatment.face == "subhead"
    usual = size = _usual_size(page, block, treatment)
    for item in block.items:
        if text := getattr(item, treatment.main).strip():
            one, two, many = (lettering.size_to_fit(text, face, width, n) for n in (1, 2, 6))
            if large:
                least = min(0.75 * usual, 1.2 * page.unit) if len(text) < 26 else 0.75 * usual
                size = min(size, one if one > least else max(min(two, 0.8 * usual), page.unit))
            if large or len(text) < 40:
                size = min(size, max(many, 0.7 * page.unit))
    return size


def row_size(page: Page, block: Block, treatment: Treatment, width: float) -> float:
    """The font size at which one row of facts, each as wide as it needs, fills at most `width`."""
    faces, size = page.theme.faces, _usual_size(page, block, treatment)
    values = [lettering.width_of(item.value, faces["subhead"]) for item in block.items]
    others = [
        page.unit
        * max(0.76 * lettering.width_of(i.label, faces["label"]), min(12, 0.9 * _length(i.text)))
        for i in block.items
    ]
    room = width - 2 * page.unit * (len(values) - 1) - 2
    while (
        size > page.unit
        and sum(max(v * size, o) for v, o in zip(values, others, strict=True)) > room
    ):
        size *= 0.96
    return size


def _usual_size(page: Page, block: Block, treatment: Treatment) -> float:
    if treatment.face != "subhead":
        return treatment.size * page.unit
    # The few facts of a poster are what its reader came for.
    key = block.role == "facts" and page.form.display and block.place != "footer"
    few = sum(len(b.items) for b in page.job.content.blocks if b.role == "facts")
    boost = 1 + key * max(0.0, 0.62 - 0.09 * few) * (0.45 if page.form.couple else 1)
    return treatment.size * page.subhead_unit * boost


def _length(text: str) -> float:
    """The width of `text` in ems; a Chinese or Japanese character fills a whole one."""
    return (
        _CHARACTER * len(text)
        if text.isascii()
        else sum(1 if c > "\u2e80" else _CHARACTER for c in text)
    )


def _item_width(item: Item, treatment: Treatment) -> float:
    main = min(_length(getattr(item, treatment.main)), 11) * treatment.size * 0.85
    rest = (item.label, item.title, item.text, item.note)
    word = max((_length(w) for text in (*rest, item.value) for w in text.split()), default=0)
    return max(main, word, min(9, max(map(_length, rest)) * 0.6)) + 2 * treatment.tiled


@lru_cache(maxsize=2048)
def _item_least(block: Block, treatment: Treatment) -> float:
    if block.role == "facts" and treatment.name == "row":  # each takes only the room it needs
        widths = [
            max(
                min(_length(i.value) * 1.08, 14),
                _length(i.label) * 0.95,
                min(_length(i.text) * 0.9, 10),
            )
            for i in block.items
        ]
        return max(2.5, sum(widths) / max(1, len(widths)))
    if treatment.abreast:
        return max([treatment.least, *(_item_width(item, treatment) for item in block.items)])
    longest = max(map(_length, strings_of(block))) * treatment.size
    return min(treatment.least, max(0.65 * treatment.least, longest + 3))


@lru_cache(maxsize=2048)
def _least(block: Block, treatment: Treatment) -> float:
    if not (block.rows or block.header):
        return max(9, _item_least(block, treatment))
    columns = itertools.zip_longest(block.header, *block.rows, fillvalue="")
    lines = ([line for cell in column for line in cell.split("\n")] for column in columns)
    return max(treatment.least * 0.7, sum(min(22, max(map(_length, c))) + 3.5 for c in lines))


@lru_cache(maxsize=8192)
def _columns(block: Block, treatment: Treatment, width: int, most: int) -> int:
    count = len(block.items)
    room = max(1, int((width + GUTTER) / (_item_least(block, treatment) + GUTTER)))
    if not treatment.abreast:
        ordered = treatment.shape == "slots" or block.role in ("entries", "chart", "note")
        if treatment.name == "feature" and any(item.title for item in block.items):
            return 1
        short = count < (2 if block.role == "paragraph" else 4) or treatment.name == "lead"
        return 1 if short or (ordered and count < 14) else min(room, most, max(2, count // 2))
    widest = max(1, min(room, treatment.abreast, count))
    if (count, widest) == (3, 2):  # two and one would look like a gap
        return 3 if width > 2.4 * _item_least(block, treatment) and treatment.name != "stack" else 1
    rows = math.ceil(count / widest) or 1
    return max(1, math.ceil(count / rows))


@lru_cache(maxsize=8192)
def _height(block: Block, treatment: Treatment, width: int, most: int) -> float:
    columns = _columns(block, treatment, width, most)
    beside = bool(treatment.marker) and not treatment.abreast
    inner = max(2, (width + GUTTER) / columns - GUTTER - 2 * treatment.tiled - 2 * beside)
    heights = [_item_height(item, treatment, inner) for item in block.items]
    if treatment.shape == "tags":
        body = 2.2 * math.ceil(
            sum(_length(item.text) * treatment.size + 2 for item in block.items) / width
        )
    elif treatment.shape == "shares":
        body = 5
    elif treatment.shape == "columns":
        body = 15
    elif treatment.abreast:
        body = sum(max(heights[i : i + columns]) for i in range(0, len(heights), columns))
    else:
        body = sum(heights) / columns
    for row in filter(None, (block.header, *block.rows)):
        body += treatment.pad + _LEADING * max(cell.count("\n") + 1 for cell in row)
    return body + 2.6 * bool(block.heading)


def _item_height(item: Item, treatment: Treatment, width: float) -> float:
    beside = {"line": "value", "offer": "value", "slots": "label", "pair": "label", "bars": "value"}
    height = treatment.pad + (6 if treatment.abreast else 1) * bool(item.image)
    for field in ("label", "title", "value", "text", "note"):
        size = treatment.size if field == treatment.main else 0.92
        if field != beside.get(treatment.shape):
            height += math.ceil(_length(getattr(item, field)) * size / width) * size * _LEADING
    return height + sum(math.ceil(_length(point) / width) * _LEADING for point in item.points)
