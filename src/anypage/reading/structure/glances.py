"""Lines on a slide that are better seen than read: big numbers, a series, months in a row."""

import re

from msgspec.structs import replace

from anypage.core.content import Block, Item, plain
from anypage.core.runs import cut, joined, split
from anypage.reading.structure.charts import labelled, series_in, trend_or_shares
from anypage.reading.structure.lines import (
    MAX_LABEL_WORDS,
    bold_lead,
    described,
    is_price,
    item_as,
)
from anypage.reading.structure.periods import is_part_of_year
from anypage.reading.values import PERCENT

#: More big numbers than this do not fit across a slide.
MAX_FIGURES = 4
#: "142,300 visits", and no year.
_COUNT = re.compile(r"(?!(?:19|20)\d\d )([$£€]?\d[\d.,]*(?:%|[kKmM]|\+)?) (?=[a-zà-ÿ])(?![ap]m\b)")


def at_a_glance(block: Block) -> Block:
    """A slide's only block as a chart, a timeline or figures, if all its lines are those."""
    items = block.items
    if block.role not in ("facts", "list", "paragraph", "timeline") or block.shape:
        return block
    line = joined((text for i in items for text in (i.label, i.title, i.text, i.value)), " ")
    if len(items) == 1 and not items[0].items and (chart := series_in(line)):
        return chart
    is_few = len(items) <= MAX_FIGURES and block.role == "facts"
    lines = [line for item in items if not item.title for line in split(item.text, "\n")]
    numbers = tuple(map(labelled, lines)) if block.role in ("list", "paragraph") else ()
    is_flat = not any(item.items or item.image for item in items)
    if is_flat and len(numbers) >= max(2, len(items)) and all(number.value for number in numbers):
        if chart := trend_or_shares(replace(block, items=numbers)):
            return chart
        if all(is_price(number.value) for number in numbers):
            return replace(block, role="priced", items=tuple(map(_cost, numbers)))
    are_shares = all(PERCENT.fullmatch(plain(item.value)) for item in items)
    if (chart := trend_or_shares(block)) and not (is_few and are_shares):
        return chart
    if block.role == "timeline":
        return block
    if any(item.items or item.image or (item.value and item.text) for item in items):
        return block
    pairs = [_pair(item) for item in items]
    if len(items) > 1 and all(
        is_part_of_year(plain(pair.title)) and plain(pair.text)[:1].isalpha() for pair in pairs
    ):
        events = (replace(described(pair.text), label=pair.title) for pair in pairs)
        return replace(block, role="timeline", items=tuple(events))
    figures = tuple(map(_figure, items))
    if len(figures) <= MAX_FIGURES and all(figure.value for figure in figures):
        return replace(block, role="figures", items=figures)
    return block


def _cost(number: Item) -> Item:
    return Item(title=number.label, value=number.value, kind="price")


def _pair(item: Item) -> Item:
    if item.value:
        return Item(title=item.label, text=item.value)
    return item if item.title else described(item.text)


def _figure(item: Item) -> Item:
    """ "Under 25: 22%" or "**£4,000** a year" as a figure; otherwise an item without a value."""
    if item.label and item.value:
        figure = item_as("figures", f"{plain(item.value)} of")
        is_whole = figure.value == plain(item.value) and item.kind in ("", "price")
        return Item(value=item.value, label=item.label) if is_whole else Item()
    words = plain(item.text)
    if item.title or "\n" in words or words.endswith("."):
        return Item()
    count = _COUNT.match(words)
    if count and not bold_lead(item.text):
        is_brief = len(words.split()) <= 1 + MAX_LABEL_WORDS
        return Item(value=count[1], label=cut(item.text, count.end())) if is_brief else Item()
    return item_as("figures", item.text) if bold_lead(item.text) else Item()
