"""Runs of items without dates: lists, steps, prices, plans, charts and tables."""

import re
from typing import cast

from msgspec.structs import replace

from anypage.core.content import Block, Item, Role, Shape
from anypage.core.numbers import written_in
from anypage.reading.context import DATA_FORMS, MENU_FORMS, Context
from anypage.reading.facts import facts_block, figures_block
from anypage.reading.items import PRICED, TITLED, item_of, retold
from anypage.reading.records import Piece, Record, is_count, number_of
from anypage.reading.tables import table_block

CHARTS = frozenset(("chart", "bar", "line", "donut"))
_CARD_FORMS = (*DATA_FORMS, "newsletter", "brochure", "planner")
_MOST_PLANS = 4  # more do not fit side by side
_MOST_FIGURES = 6
_LONGEST_TAG = 28  # characters
_FIGURE = r"\D{0,8}\d[\d.,:/ –-]{0,12}(?:[a-z ]{3,7}(?<= )\d{1,4})?\D{0,14}$"  # also "1 in 3"
_BOX = re.compile(r"(?:\[ ?\]|[☐□]|(\[[xX]\]|[☑✓✔✅]))\s*$")


def plain_block(run: list[Record], context: Context) -> Block:
    """Items that have at most a description."""
    if context.form in MENU_FORMS:
        return priced_block(run, context)
    role = _plain_role(run, context)
    items = []
    for record in run:
        is_titled = role in ("cards", "entries") or (record.of("item") and record.of("desc"))
        item = item_of(record, TITLED if is_titled else {})
        if role in ("steps", "questions") and not context.loose:
            item = replace(item, label=number_of(record))
        box = _BOX.search(record.gap[-8:])
        items.append(replace(item, done=bool(box and box[1])))
    shape: Shape = "round-tables" if role == "cards" and "seating" in context.asks else ""
    return Block(role, items=tuple(items), shape=shape)


def _plain_role(run: list[Record], context: Context) -> Role:
    described = all(record.of("desc") or record.points for record in run) and len(run) > 1
    if context.category == "worksheet" and "checklist" not in context.asks:
        are_words = all(record.words().isalpha() and record.words().isascii() for record in run)
        return "tags" if are_words and not number_of(run[0]) else "questions"
    wants_boxes = context.category == "checklist" or "checklist" in context.asks
    if wants_boxes or all(_BOX.search(record.gap[-8:]) for record in run):
        return "checklist"
    is_process = context.category == "process infographic" or "numbered" in context.asks
    is_method = context.form == "recipe" and all(map(is_step, run))
    if len(run) > 1 and (is_process or is_method or all(map(number_of, run))):
        return "steps"
    if context.form == "resume":
        is_short = all(len(record.words()) <= _LONGEST_TAG for record in run)
        return (
            "entries"
            if any(r.of("desc") or r.points for r in run)
            else "tags"
            if is_short
            else "list"
        )
    has_points = all(record.points for record in run)
    return "cards" if described and (has_points or context.form in _CARD_FORMS) else "list"


def is_step(record: Record) -> bool:
    """In a recipe, whether it is a sentence of the method and not an ingredient."""
    is_sentence = record.gap.startswith(". ") and len(record.words().split()) > 2
    return record.role == "text" or (record.role == "item" and is_sentence)


def entries_block(run: list[Record]) -> Block:
    """Jobs and degrees."""
    fields = {"item": "title", "date": "value", "time": "value"}
    return Block("entries", items=tuple(item_of(record, fields) for record in run))


def priced_block(run: list[Record], context: Context) -> Block:
    """Things with prices: plans if each has its benefits, and otherwise a price list."""
    if _are_plans(run, context):
        return Block("plans", items=tuple(_plan(record) for record in run))
    if context.form not in MENU_FORMS and all(record.role == "price" for record in run):
        return facts_block(run, context)  # "£12 in advance" reads as it was typed
    # People order by a dish's number.
    numbers = [number_of(record) if not context.loose else "" for record in run]
    items = (replace(_priced(record), label=n) for record, n in zip(run, numbers, strict=True))
    return Block("priced", items=tuple(items))


def _are_plans(run: list[Record], context: Context) -> bool:
    if not 2 <= len(run) <= _MOST_PLANS or any(len(record.of("price")) > 2 for record in run):
        return False
    points = [point for record in run for point in record.points]
    if points:
        described = sum(bool(record.points or record.of("desc")) for record in run)
        return 2 * described > len(run) and not any(point.of("price") for point in points)
    compares = "highlight" in context.asks or context.form == "slide"
    return compares and context.form != "menu" and all(record.of("desc") for record in run)


def _plan(record: Record) -> Item:
    if record.pieces[0].alone or (record.points and "\n" in record.points[0].gap):
        return item_of(record, PRICED)
    benefits = [part for piece in record.of("desc") for part in re.split(r"[,;] ", piece.text)]
    item = item_of(retold(record, record.but("desc")), PRICED)
    return replace(item, items=(*(Item(text=benefit) for benefit in benefits), *item.items))


def _priced(record: Record) -> Item:
    prices = record.of("price")
    if len(prices) < 2:
        fields = {**PRICED, "label": "text"} if record.of("item") else PRICED
        return item_of(record, fields, kind="price" if prices else "")
    # Each price is a size. Its name stands before it, or after it if the first has none before.
    pieces = list(record.pieces)
    places = [n for n, piece in enumerate(pieces) if piece.role == "price"]
    names: dict[int, int] = {}
    for step in (-1, 1):
        beside = {n: n + step for n in places if _names_size(pieces, n + step)}
        if len(beside) == len(places):
            names = names or beside
    sizes = [
        Item(title=pieces[names[n]].text if names else "", value=pieces[n].text, kind="price")
        for n in places
    ]
    rest = [p for n, p in enumerate(pieces) if n not in places and n not in names.values()]
    item = item_of(retold(record, rest), PRICED)
    return replace(item, items=(*sizes, *item.items))


def _names_size(pieces: list[Piece], at: int) -> bool:
    return 0 <= at < len(pieces) and pieces[at].role in ("label", "desc", "value")


def valued_block(run: list[Record], context: Context) -> Block:
    """Things with values that are no prices: ingredients, figures, a table's rows, or facts."""
    leads = all(record.role == "value" for record in run if record.of("value"))
    if len(run) > 1 and leads and all(is_count(r.pieces[0], n) for n, r in enumerate(run, 1)):
        return Block("steps", items=tuple(item_of(r, {**TITLED, "value": "label"}) for r in run))
    if context.form == "recipe" and any(record.of("item") for record in run):
        return Block("list", items=tuple(item_of(record, {}) for record in run))
    numeric = all(is_figure(record) for record in run)
    if numeric and context.form in DATA_FORMS and not leads and _share_a_unit(run):
        return chart_block(run, context)
    is_shown = context.form in DATA_FORMS or (leads and len(run) > 1 and not run[0].of("item"))
    if numeric and is_shown and len(run) <= _MOST_FIGURES:
        return figures_block(run)
    if leads and any(record.of("item") for record in run):
        return plain_block(run, context)
    return table_block(run) or facts_block(run, context)


def is_figure(record: Record) -> bool:
    """Whether it has one short number, and words that say what that counts."""
    values = record.of("value", "price")
    has_number = len(values) == 1 and bool(re.match(_FIGURE, values[0].text))
    return has_number and len(record.pieces) > 1


def _share_a_unit(run: list[Record]) -> bool:
    """Whether three or more named things are measured alike, so that bars can compare them."""
    numbers = [written_in(record.words("value", "price")) for record in run]
    units = {(number.before, number.after) for number in numbers if number}
    named = all(len(record.pieces) == 2 and record.of("item", "date") for record in run)
    return len(run) >= 3 and len(units) == 1 and named


def chart_block(run: list[Record], context: Context) -> Block:
    """Figures to be drawn, in the shape that was asked for."""
    shape = next((shape for shape in ("line", "donut", "bar") if shape in context.asks), "")
    names = dict.fromkeys(("item", "label", "date", "time", "place"), "label")
    items = (item_of(record, names | {"value": "value", "price": "value"}) for record in run)
    return Block("chart", items=tuple(items), shape=cast(Shape, shape))
