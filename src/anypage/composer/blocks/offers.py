"""Calls to action: deals in panels, buttons, stickers and QR codes."""

from functools import lru_cache

from msgspec.structs import replace

from anypage.composer import lettering
from anypage.composer.blocks import items
from anypage.composer.blocks.lists import grid
from anypage.composer.content import FIELD
from anypage.composer.grouping import PRICE
from anypage.composer.markup import div, img, sized
from anypage.composer.page import Sheet, Spot
from anypage.composer.treatments import Treatment
from anypage.core.outline import Block, Item
from anypage.dialect.fields import QR_PREFIX, qr_asset

_qr_asset = lru_cache(maxsize=32)(qr_asset)  # every trial of a page has the same codes
_BOXED = ("panel", "outline")
_FIGURE = 14  # a value of fewer characters than this is set as large as a price


def offers(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Offers, abreast if there is room. Of several panels only the first is filled."""
    columns, boxed = page.columns_in(content, treatment, spot.width), treatment.name in _BOXED
    inner = spot.sized(spot.width / columns - 2.8 * page.unit * boxed)
    surface = page.theme.against(spot.surface)
    page.shouted |= treatment.name == "panel"
    cells = [
        _offer(page, item, treatment, inner._replace(surface=surface), f"on-{surface}")
        if treatment.name == "panel" and not number
        else _offer(
            page,
            item,
            treatment,
            inner,
            "boxed" if boxed else "last" * (number + 1 == len(content.items)),
        )
        for number, item in enumerate(map(_emphasised, content.items))
    ]
    return grid(cells, columns, in_rows=True)


def sticker(page: Sheet, surface: str, room: float) -> str:
    """Take the first offer, if it is short, as a round sticker for a picture `room` wide."""
    side = min(0.5 * room, 0.215 * page.job.side * min(1.1, page.scale) ** 0.6)
    item = _take_for_sticker(page, min(17, 1.6 * side / page.unit))
    if item is None:
        return ""
    face = page.theme.faces["subhead"]
    page.treatments["offer"] = "sticker"
    size = lettering.headline_size(item.value, face, 0.68 * side, 0.5 * side, 0.4 * side)
    page.set_size(".sticker .value", size)
    longest = max(len(item.label + item.title), len(item.text + item.note), 1)
    page.set_size(".sticker p", min(0.085 * side, 1.08 * side / longest, 1.1 * page.unit))
    words = items.fields(page, item, "label", "title", "value", "text", "note")
    # An illustration is drawn in the accents, among which a sticker in one would be lost.
    wishes = ("accent-2",) if page.job.content.photos else ("pale", "deep")
    classes = f"sticker on-{page.theme.against(surface, *wishes)}"
    return div(classes, *words, style=sized(side, side), block="offer")


def codes(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """QR codes with their captions."""
    side = min(spot.width, (4.6 if content.place == "footer" else 6.2) * page.unit)
    cells = [
        div(
            "item",
            _code(page, item.value, side),
            items.picture_of(page, item, spot, "thumb"),
            *items.stack(page, replace(item, value="")),
        )
        for item in content.items
    ]
    return grid(cells, page.columns_in(content, treatment, spot.width), in_rows=True)


def _code(page: Sheet, text: str, side: float) -> str:
    """A code whose text holds a field is left for `fill` to draw."""
    if not text.strip():
        return ""
    src = QR_PREFIX + text
    if not FIELD.search(text):
        asset = _qr_asset(text)
        src = f"qr-{asset.digest[:8]}.svg"
        page.assets[src] = asset
    return img("qr-code", src, "QR code", sized(side, side))


def _emphasised(item: Item) -> Item:
    """An offer with its most telling words in the fields that are set large."""
    if not item.value and any(map(str.isdigit, item.title)) and len(item.title) < 10:
        item = replace(item, value=item.title, title="")
    if not item.title and not item.value and len(item.text) < 60:
        item = replace(item, title=item.text, text="")
    if item.value and PRICE.search(item.note) and not PRICE.search(item.text):
        item = replace(item, text=item.note, note=item.text)  # a second price follows the first
    return item


def _offer(page: Sheet, item: Item, treatment: Treatment, spot: Spot, classes: str) -> str:
    """One offer: its value large, and beside the words if both have room."""
    label, title, *rest = items.fields(page, item, "label", "title", "text", "points", "note")
    picture = items.picture_of(page, item, spot, "thumb")
    length = max(1.5 * len(item.title), len(item.text), len(item.label)) * 0.5 * page.unit
    beside = length > 0 and 0 < len(item.value) < _FIGURE and spot.width > 17 * page.unit
    beside = beside and treatment.name in _BOXED
    value = _value(page, item.value, treatment, spot.width * (0.47 if beside else 1))
    if treatment.name == "button":
        if len(item.title) < 34 and "last" in classes:
            title = page.text(f"button on-{page.theme.against(spot.surface)}", item.title)
        return div("item", picture, label, value, title, *rest)
    if beside:
        close = " close" * (length < 0.3 * spot.width)  # else a gulf would part the two
        words = div("words", label, title, *rest)
        return div(
            f"item row{close} {classes}",
            picture,
            *((value, words) if close and not (label or title) else (words, value)),
        )
    close = " close" * (length < 0.55 * spot.width and treatment.name in _BOXED)
    return div(f"item alone{close} {classes}", picture, label, title, value, *rest)


def _value(page: Sheet, text: str, treatment: Treatment, width: float) -> str:
    if not text.strip():
        return ""
    name, size = ("value", treatment.size) if len(text) < _FIGURE else ("phrase", 1.5)
    most = page.subhead_unit * size * (1 + (0.4 if len(text) < 5 else 0.15) * page.form.display)
    fitting = lettering.headline_size(text, page.theme.faces["subhead"], width, 2.4 * most, most)
    page.set_size(f".offer .{name}", fitting)
    return page.text(name, text)


def _take_for_sticker(page: Sheet, most_characters: float) -> Item | None:
    index = next((i for i, b in enumerate(page.blocks) if b.role == "offer" and b.items), None)
    if index is None:
        return None
    block = page.blocks[index]
    item, *rest = block.items
    longest = max(len(item.label + item.title), len(item.text + item.note))
    rivals = any(other.value for other in rest)  # prices to compare stay together
    if (
        not 0 < len(item.value) < 11
        or longest > most_characters
        or rivals
        or len(item.title) > 12  # the name of a product must not be small print
        or item.points
        or item.image
        or block.heading
    ):
        return None
    return page.take_items(index, 1).items[0]
