"""Stand-ins, in [square brackets], for words that the user has still to supply."""

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item
from anypage.resources.catalog.categories import Slot, categories

_USUAL = "event flyer"  # for a brief that names no kind of page
_HEAD = ("title", "brand", "kicker", "subtitle")
#: The fields that a slot's names fill, in order. In other roles each name is an item.
_FIELDS = {
    "priced": ("title", "text", "value"),
    "figures": ("value", "label", "text"),
    "cards": ("label", "title", "text"),
    "steps": ("title", "text"),
    "schedule": ("label", "title", "text"),
    "timeline": ("label", "title", "text"),
    "entries": ("title", "text", "value", "note"),
    "quote": ("text", "label"),
    "signatures": ("title", "text"),
    "tree": ("title", "text"),
    "chart": ("label", "value"),
    "offer": ("title", "text"),
}


def with_slots(content: Content) -> Content:
    """A content that has nothing to say yet, with what its category usually says."""
    category = categories().get(content.category) or categories()[_USUAL]
    is_bare = not any(getattr(content, field) for field in _HEAD)
    head = {
        slot.role: f"[{slot.names[0]}]"
        for slot in category.slots
        if slot.role in _HEAD
        and not getattr(content, slot.role)
        and (is_bare or slot.role == "title")
    }
    # What the user asked to have written stands for the category's prose.
    slots = (s for s in category.slots if not (content.blocks and s.role == "paragraph"))
    blocks = tuple(_block(slot) for slot in slots if slot.role not in _HEAD)
    return replace(content, **head, blocks=(*content.blocks, *blocks))


def _block(slot: Slot) -> Block:
    assert slot.role not in ("title", "brand", "kicker", "subtitle")
    marked = tuple(f"[{name}]" for name in slot.names)
    if slot.role == "table":
        return Block("table", header=slot.names, items=(Item(cells=marked),) * slot.count)
    if slot.role == "fields":
        return Block("fields", items=tuple(Item(label=name) for name in slot.names))
    items: tuple[Item, ...]
    if fields := _FIELDS.get(slot.role):
        items = (replace(Item(), **dict(zip(fields, marked, strict=False))),)
    else:
        field = "value" if slot.role in ("facts", "contacts") else "text"
        items = tuple(replace(Item(), **{field: name}) for name in marked)
    return Block(slot.role, items=items * slot.count)
