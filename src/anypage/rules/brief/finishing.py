"""Turns a sheet of finds into an outline: its head, and its rows gathered into blocks."""

from msgspec.structs import replace

from anypage.core.outline import Block, Item, Outline
from anypage.rules.brief import invoice
from anypage.rules.brief.head import settle_head
from anypage.rules.brief.roles import settle_rows
from anypage.rules.brief.sheet import DATA_FORMS, Row, Sheet
from anypage.rules.brief.wording import capitalise

#: The order of blocks taken from a request, whose own order is only the order of thought.
_RANKS = {"facts": 0, "offer": 2, "quote": 2, "signatures": 3, "qr": 4, "contacts": 5, "note": 6}


def finish(sheet: Sheet) -> Outline:
    """The outline of everything on the sheet."""
    if sheet.form == "invoice":
        invoice.tabulate(sheet)
    settle_head(sheet)
    settle_rows(sheet)
    head = sheet.head
    return Outline(
        title=head.get("title", ""),
        brand=head.get("brand", ""),
        kicker=head.get("kicker", ""),
        lead_in=head.get("lead_in", ""),
        subtitle=head.get("subtitle", ""),
        blocks=_blocks(sheet),
        figures=tuple(sheet.figures),
        lang=sheet.lexicon.lang,
    )


def _blocks(sheet: Sheet) -> tuple[Block, ...]:
    """Rows of one role together. In finished copy only neighbours join, so its order holds."""
    groups: list[list[Row]] = []
    open_groups: dict[tuple[object, ...], list[Row]] = {}
    for row in sheet.rows:
        key = (row.section if row.heading or row.is_copy else 0, row.heading, row.role, row.place)
        group = open_groups.get(key)
        keeps_order = row.is_copy and row.role != "contacts"
        if group is None or row.cells or row.header or (keeps_order and group is not groups[-1]):
            groups.append(group := [])
            open_groups[key] = group
        group.append(row)
    if not sheet.is_copy and not any(row.section > 1 and row.heading for row in sheet.rows):
        groups.sort(key=lambda group: _rank(group[0], sheet))
    headed: set[tuple[int, str]] = set()
    blocks = []
    for group in groups:
        first = group[0]
        heading = "" if (first.section, first.heading) in headed else first.heading
        headed.add((first.section, first.heading))
        items = tuple(
            row.item if row.is_copy else _as_copy(row) for row in group if row.item != Item()
        )
        heading = heading if first.is_copy else capitalise(heading)
        blocks.append(Block(first.role, heading, items, first.header, first.cells, first.place))
    return tuple(blocks)


def _rank(row: Row, sheet: Sheet) -> int:
    if row.role == "facts" and sheet.form in DATA_FORMS:
        return 1
    if row.role == "facts" and sheet.form in ("menu", "price-list", "resume"):
        return 2
    return _RANKS.get(row.role, 1)


def _as_copy(row: Row) -> Item:
    """A fragment of a request, with the capitals that a line of copy starts with."""
    item = row.item
    if row.role == "entries" and not item.title:
        item = replace(item, title=item.text, text="")
    continues = row.role in ("facts", "offer", "priced", "figures")
    return replace(
        item,
        label=item.label if row.role == "figures" else capitalise(item.label),
        title=capitalise(item.title),
        text=item.text if continues else capitalise(item.text),
        value=capitalise(item.value) if row.role == "contacts" or not item.label else item.value,
    )
