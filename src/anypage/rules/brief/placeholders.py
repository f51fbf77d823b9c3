"""Marked blanks for a brief that asks for a kind of page but gives nothing to put on it."""

from msgspec.structs import replace

from anypage.core.outline import Block, Item, Outline, Role
from anypage.resources.catalog.categories import Category, Slot
from anypage.rules.lexicon import Lexicon

#: The fields that a slot's names fill, in order.
_FIELDS: dict[str, tuple[str, ...]] = {
    "priced": ("title", "text", "value"),
    "figures": ("value", "label", "text"),
    "steps": ("title", "text"),
    "schedule": ("label", "title", "text"),
    "entries": ("title", "text", "value", "note"),
    "cards": ("label", "title", "text"),
    "quote": ("text", "label"),
    "signatures": ("title", "text"),
    "offer": ("title", "value", "text"),
}


def with_placeholders(outline: Outline, category: Category, lexicon: Lexicon) -> Outline:
    """`outline` with a placeholder in each of the category's slots that it leaves empty."""
    head: dict[str, str] = {}
    blocks = []
    for slot in category.slots:
        if slot.role in ("title", "brand", "kicker", "subtitle"):
            head[slot.role] = getattr(outline, slot.role) or f"[{slot.names[0]}]"
        else:
            blocks.append(_block(slot.role, slot, lexicon))
    if category.form == "certificate":
        head["lead_in"] = lexicon.label("presented")
    return replace(outline, **head, blocks=tuple(blocks))


def _block(role: Role, slot: Slot, lexicon: Lexicon) -> Block:
    blanks = tuple(f"[{name}]" for name in slot.names)
    if role == "table":
        return Block(role, header=slot.names, rows=(blanks,) * slot.count)
    if role == "week":
        days = lexicon.label("days").split()
        row = (blanks[0], *[blanks[1]] * len(days))
        return Block(role, header=("", *days), rows=(row,) * slot.count)
    if role == "fields":
        return Block(role, items=tuple(Item(label=name) for name in slot.names))
    if role in ("facts", "contacts"):
        items = tuple(Item(value=blank) for blank in blanks)
    else:
        fields = dict(zip(_FIELDS.get(role, ("text",)), blanks, strict=False))
        if note := fields.pop("note", ""):
            items = (replace(Item(points=(note,)), **fields),) * slot.count
        else:
            items = (replace(Item(), **fields),) * slot.count
    heading = "[Section]" if role == "priced" and slot.count < 5 else ""
    return Block(role, heading, items, place="footer" if role in ("contacts", "note") else "body")
