"""The bullet, box, number or icon that stands before an item."""

import re

from anypage.composer import lettering
from anypage.composer.markup import img, shape
from anypage.composer.page import Sheet, Spot
from anypage.core.colors import to_hex
from anypage.core.outline import Block, Item
from anypage.resources import icons

#: A text that brings its own bullet or number gets no second one.
BULLETED = re.compile(r"\s*([-–—•·*▪●✓✔☐→>]|\d{1,2}[.)])\s")
MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_BY_FORM = tuple(
    (icon, re.compile(pattern, re.IGNORECASE))
    for icon, pattern in (
        ("mail", r"\w@\w"),
        ("at-sign", r"^@\w"),
        ("globe", r"://|\w\.[a-z]{2,}(/|$)"),
        ("calendar", rf"\b({MONTH})\w*\.? \d|\d\w*\.? ({MONTH})|\b\w{{3,6}}days?\b|\d/\d+/\d"),
        ("clock", r"\d:\d\d|\d ?([ap]\.?m|uhr)\b"),
        ("phone", r"\d[\d ()-]{5,}\d"),
        ("ticket", r"[$€£¥]"),
        ("map-pin", r"^\d+\w? \w+ \w|\b(street|road|avenue|lane|hall|park|square|cent(re|er))\b"),
    )
)


def markers(page: Sheet, block: Block, kind: str, spot: Spot) -> list[str]:
    """A marker for each item, which is a `p` if it stands for the item's label.

    The composer numbers and illustrates only if it may decorate.
    """
    items, decorate = block.items, page.job.decorate
    labelled = all(item.label.strip() for item in items)
    if kind == "icon":
        return _icons(page, block, spot) if decorate else [""] * len(items)
    if all(BULLETED.match(item.title or item.text) for item in items):
        return [""] * len(items)
    if kind == "number" and (decorate or labelled):
        plain = page.treatments[block.role] == "numerals"
        classes = "number" if plain else f"number on-{page.theme.against(spot.surface)}"
        return [page.text(classes, item.label or str(n)) for n, item in enumerate(items, 1)]
    if kind == "box":
        ticks = (item.label * (len(item.label) == 1) for item in items)
        return [page.text("box ticked", tick) or shape("box") for tick in ticks]
    if block.role == "list" and _are_amounts(items) and page.treatments["list"] != "tiles":
        widest = max(lettering.width_of(i.label, page.theme.faces["strong"]) for i in items)
        page.lengths["amount"] = max(page.lengths["amount"], widest * page.unit + 2)
        return [page.text("bullet", item.label) or shape("bullet") for item in items]
    return [shape("dot") if kind else ""] * len(items)


def _are_amounts(items: tuple[Item, ...]) -> bool:
    """Whether most items have a label, and all are short enough for a column of their own."""
    labels = [item.label for item in items if item.label.strip()]
    return 2 * len(labels) >= len(items) and all(len(label) < 11 for label in labels)


def _icons(page: Sheet, block: Block, spot: Spot) -> list[str]:
    """An icon for every item, or none at all: a few among many would look like a mistake."""
    names = [_icon_for(item, block.role) or "" for item in block.items]
    if not all(names) or any(i.image for i in block.items) or len(set(names)) < len(names) / 2:
        return [""] * len(names)
    color, marks = to_hex(page.theme.surfaces[spot.surface].mark), []
    for name in names:
        src = f"icon-{name}-{color[1:]}.svg"
        page.assets[src] = icons.icon_asset(name, color, 1.5 if page.style.rule < 0.06 else 1.9)
        marks.append(img("icon", src, f"{name.replace('-', ' ')} icon", art=True))
    return marks


def _icon_for(item: Item, role: str) -> str | None:
    if role == "cards":
        return icons.icon_for(item.title) or icons.icon_for(item.text)
    by_form = next((name for name, pattern in _BY_FORM if pattern.search(item.value)), None)
    if role == "contacts":
        return by_form or icons.icon_for(item.label)
    return icons.icon_for(item.label) or by_form
