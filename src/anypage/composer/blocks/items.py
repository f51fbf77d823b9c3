"""One item's markup, in each of the shapes that treatments use. No shape leaves a field out."""

import re

from anypage.composer import photos
from anypage.composer.blocks.marks import BULLETED
from anypage.composer.grouping import PRICE
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.core.outline import Item

# What follows such a label is typed in somewhere, so it must be shown in its own case.
_SECRET = re.compile(
    "pass|network|wi-?fi|wlan|ssid|code|user|login|kennwort|contraseña|clave", re.IGNORECASE
)


def class_of(field: str) -> str:
    """The CSS class of an item's field; "title" is kept for the page's own."""
    return "name" if field == "title" else field


def is_a_plan(item: Item) -> bool:
    """Whether an item is a price and what it buys. The price is then large, and comes first."""
    return bool(item.points and PRICE.match(item.value)) and len(item.value) < 18


def fields(page: Sheet, item: Item, *names: str) -> list[str]:
    """The named fields in that order. Text that accompanies a title or value is a `detail`."""
    parts = []
    for name in names:
        if name == "points":
            points = (point for point in item.points if point.strip())
            parts += [_point(page, point) for point in points]
        elif name == "text" and (item.title or item.value):
            parts.append(page.text("detail", item.text))
        elif name == "value" and _SECRET.search(item.label):
            parts.append(page.text("value verbatim", item.value))
        elif name == "value" and is_a_plan(item):
            parts.append(page.text("value price", item.value))
        else:
            parts.append(page.text(class_of(name), getattr(item, name)))
    return parts


def stack(page: Sheet, item: Item) -> list[str]:
    """Fields one below another."""
    leads = not item.title or is_a_plan(item)
    middle = ("value", "text", "points") if leads else ("text", "points", "value")
    return fields(page, item, "label", "title", *middle, "note")


def figure(page: Sheet, item: Item) -> list[str]:
    """The value or quotation first, then what it counts or who said it."""
    order = ("value", "label", "title", "text") if item.value else ("title", "text", "label")
    return fields(page, item, *order, "points", "note")


def headline(page: Sheet, item: Item) -> list[str]:
    """One great figure, with its words beside it."""
    rest = div("words", *fields(page, item, "label", "title", "text", "points", "note"))
    return [div("pair row", *fields(page, item, "value"), rest)]


def line(page: Sheet, item: Item) -> list[str]:
    """The title and value at either end of a line, and the rest below."""
    label, title, value = fields(page, item, "label", "title", "value")
    top = div("line row", title, shape("leader") if title and value else "", value)
    return [label, top, *fields(page, item, "text", "points", "note")]


def pair(page: Sheet, item: Item) -> list[str]:
    """The label beside the rest."""
    rest = div("words", *fields(page, item, "title", "value", "text", "points", "note"))
    return [div("pair row", *fields(page, item, "label"), rest)]


def write_in(page: Sheet, item: Item) -> list[str]:
    """A label and a blank to write on."""
    words = fields(page, item, "label", "title", "value", "text", "points", "note")
    return [div("field", div("words", *words), shape("blank"))]


def signature(page: Sheet, item: Item) -> list[str]:
    """The signed form, or room for a pen, over a line and the signer's name."""
    rest = fields(page, item, "title", "label", "text", "points", "note")
    return [page.text("signed", item.value) or shape("unsigned"), div("signer", *rest)]


def picture_of(page: Sheet, item: Item, spot: Spot, classes: str) -> str:
    """The item's own picture, if it has one."""
    picture = page.job.content.inset.get(item.image)
    return photos.photo(page, picture, spot, classes) if picture else ""


def _point(page: Sheet, text: str) -> str:
    if BULLETED.match(text):
        return page.text("point hanging", text)
    return div("point row", shape("dot"), page.text("text", text))


SHAPES = {
    "stack": stack,
    "figure": figure,
    "headline": headline,
    "line": line,
    "pair": pair,
    "fields": write_in,
    "signatures": signature,
}
