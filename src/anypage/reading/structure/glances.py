"""Lines on a slide that are better seen than read: big numbers, and months in a row."""

from msgspec.structs import replace

from anypage.core.content import Block, Item, plain
from anypage.reading.structure.lines import bold_lead, described, is_part_of_year, item_as

#: More big numbers than this do not fit across a slide.
MAX_FIGURES = 4


def at_a_glance(block: Block) -> Block:
    """A slide's only block as a timeline or as figures, if all its lines are those."""
    items = block.items
    if block.role not in ("facts", "list", "paragraph") or block.shape:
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
    is_line = bold_lead(item.text) and not item.title and "\n" not in plain(item.text)
    is_sentence = plain(item.text).endswith(".")
    return item_as("figures", item.text) if is_line and not is_sentence else Item()
