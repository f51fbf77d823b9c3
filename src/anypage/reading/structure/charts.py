"""Labelled numbers as a chart: from a table, from facts, or from a series typed on one line."""

import re

from msgspec.structs import replace

from anypage.core.content import Block, Item, Shape, Text, plain
from anypage.core.runs import cut, joined, split, trimmed, unbolded
from anypage.reading.structure.lines import EDGES, MAX_LABEL_CHARS, MAX_VALUE_CHARS
from anypage.reading.sums import total_kind
from anypage.reading.values import PERCENT, has_money
from anypage.reading.words import fold, word_set

#: Two numbers are better read as figures.
MIN_BARS = 3
#: Shares that are rounded add up to about this.
_WHOLE = range(98, 103)
_NUMBER = r"[-−+]?(?:[A-Z]{0,3}[^\w\s(]|[A-Z]{3} )?\d(?:[\d.,'’]|[ \xa0\u202f](?=\d{3}))*"
_VALUE = re.compile(rf"{_NUMBER}(?: ?(?:[^\w\s)]|[^\W\d]{{1,7}}))?")
_LAST_VALUE = re.compile(rf"(?<=\s){_NUMBER}(?: ?[%€]|[kKmM]|bn)?$")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/–]\d{2,4})?|Q[1-4](?: \d{4})?")


def as_chart(block: Block, shape: Shape = "") -> Block | None:
    """A table with one column of numbers, or labelled numbers, as a chart; otherwise nothing.

    A table's header and total have no place in a chart: see `beside_chart`.
    """
    items = [_bar(item) for item in block.items if not _is_total(item)]
    if len(items) < 2 or not all(item.label and _is_value(item.value) for item in items):
        return None
    own = {"header": (), "columns": (), "totals": (), "shape": shape or block.shape}
    return replace(block, role="chart", items=tuple(items), **own)


def beside_chart(block: Block) -> list[Block]:
    """Small print with what `as_chart` leaves of a block: what it counts, and its total."""
    heading = plain(block.heading).casefold()
    names = [name for name in block.header[1:] if plain(name).casefold() not in heading]
    sums = (_bar(item) for item in (*filter(_is_total, block.items), *block.totals))
    text = joined([*names, *(joined([item.label, item.value], " ") for item in sums)], " · ")
    return [Block("note", items=(Item(text=text),), place=block.place)] if text else []


def series_in(line: Text) -> Block | None:
    """ "shop 46%, tours 31%, café 23%" or "2024 $688,000; 2025 $741,000; ..." as a chart."""
    items = map(labelled, split(trimmed(line, ". "), r"[;,]\s+(?:and )?|\s[|·]\s"))
    return trend_or_shares(Block("facts", items=tuple(items)))


def labelled(line: Text) -> Item:
    """A short label and the number that ends its line; otherwise an empty item."""
    value = _LAST_VALUE.search(plain(line)) if len(plain(line)) <= MAX_VALUE_CHARS else None
    label = trimmed(cut(line, 0, value.start()), f"{EDGES}=") if value else ""
    *_, last = plain(label).split() or [""]
    is_sentence = fold(last) in word_set("dangling") | word_set("qualifiers") | word_set("changes")
    if not value or is_sentence or not 0 < len(plain(label)) <= MAX_LABEL_CHARS:
        return Item()
    return Item(label=unbolded(label), value=unbolded(cut(line, value.start())))


def trend_or_shares(block: Block) -> Block | None:
    """Labelled numbers as a chart, if they are one for each year, or percentages."""
    chart = as_chart(block)
    if not chart or len(chart.items) < max(MIN_BARS, len(block.items)):
        return None
    values = [plain(item.value) for item in chart.items]
    if all(map(PERCENT.fullmatch, values)):
        total = sum(float(re.sub(r"[^\d.]", "", value.replace(",", "."))) for value in values)
        return replace(chart, shape="donut") if round(total) in _WHOLE else chart
    is_trend = all(_YEAR.fullmatch(plain(item.label)) for item in chart.items)
    return chart if is_trend and len({*map(has_money, values)}) == 1 else None


def _is_value(text: Text) -> bool:
    return bool(_VALUE.fullmatch(plain(text)) or re.fullmatch(r"\{\{.*\}\}", plain(text)))


def _is_total(item: Item) -> bool:
    return total_kind(plain(_bar(item).label), may_be_line=True) == "total"


def _bar(item: Item) -> Item:
    """An item of any role as a label and a value. One that says more has neither."""
    texts = [*item.cells, *filter(None, (item.label, item.title, item.text, item.value, item.note))]
    if len(texts) != 2 or item.items or item.image:
        return Item()
    return Item(label=unbolded(texts[0]), value=unbolded(texts[1]), featured=item.featured)
