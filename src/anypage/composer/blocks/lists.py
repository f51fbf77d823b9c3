"""Items in rows, down columns, or run on in lines."""

import math

from msgspec.structs import replace

from anypage.composer import drawings, lettering
from anypage.composer.blocks import items, sizes, tables
from anypage.composer.blocks.marks import markers
from anypage.composer.estimates import GUTTER
from anypage.composer.grouping import SEPARATORS
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.composer.treatments import Treatment
from anypage.core.outline import Block, Item


def listed(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Items in the shape of their treatment, in as many columns as suit the spot."""
    columns = page.columns_in(content, treatment, spot.width)
    if treatment.name == "lineup":
        named = (i if i.title else replace(i, title=i.text, text="") for i in content.items)
        content = replace(content, items=tuple(named))
    above = bool(treatment.abreast) or (spot.centred and not treatment.flush)
    # On a centred page, icons above each of a stack of facts would crowd them.
    marks = markers(
        page, content, "" if above and not treatment.abreast else treatment.marker, spot
    )
    width = (spot.width + GUTTER * page.unit) / columns - GUTTER * page.unit
    if any(item.image for item in content.items):
        tallest = page.height * (0.26 if len(page.job.content.blocks) < 3 else 0.14)
        page.lengths["plate"] = min(0.75 * width, tallest) * min(1.4, page.scale) ** 1.5
    width -= page.unit * (1.4 * treatment.tiled + 2.6 * (any(marks) and not above))
    one_row = content.role == "facts" and treatment.name == "row" and columns == len(marks) > 1
    size = (
        sizes.of_row(page, content, treatment, spot.width)
        if one_row
        else sizes.of_main(page, content, treatment, width)
    )
    page.set_size(f"{_scope(content, treatment, spot)} .{items.class_of(treatment.main)}", size)
    if content.role == "cards" and (
        prices := [i.value for i in content.items if items.is_a_plan(i)]
    ):
        fitting = min(
            lettering.size_to_fit(p, page.theme.faces["subhead"], width, 1) for p in prices
        )
        page.set_size(".cards .price", min(0.9 * fitting, 2.4 * page.subhead_unit))
    level = above and columns > 1 and treatment.shape == "stack" and treatment.marker != "number"
    level = level and any(item.label for item in content.items)
    cells = [
        _cell(page, item, treatment, spot, mark, above=above, level=level)
        for item, mark in zip(content.items, marks, strict=True)
    ]
    if treatment.shape == "signatures" and len(cells) < 3 and spot.centred:
        return div("items row signing", *cells[:1], drawings.seal(page, spot), *cells[1:])
    return grid(cells, columns, in_rows=bool(treatment.abreast))


def strap(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Facts and the separators between them, on one line."""
    size = sizes.of_row(page, content, treatment, spot.width)
    page.set_size(f"{_scope(content, treatment, spot)} .value", size)
    cells = (
        div(
            "item" + " separator" * (item.value in SEPARATORS),
            items.picture_of(page, item, spot, "thumb"),
            *items.stack(page, item),
        )
        for item in content.items
    )
    return div("items row", *cells)


def feature(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """A lead story: the first item's headline over all its paragraphs, in even columns."""
    first, *rest = content.items or (Item(),)
    headline = div("headline", *items.fields(page, first, "note", "label", "title"))
    body = [replace(first, label="", title="", note=""), *rest]
    cells = [
        div("item", items.picture_of(page, i, spot, "thumb"), *items.stack(page, i)) for i in body
    ]
    lengths = [len(item.text) + 40 for item in body]
    count = page.columns_in(content, treatment, spot.width)
    parts = lettering.balanced(lengths, lettering.narrowest(lengths, count))
    columns = div("columns row", *(div("items", *(cells[i] for i in part)) for part in parts))
    return div("story", headline, columns)


def grid(cells: list[str], columns: int, *, in_rows: bool) -> str:
    """Cells in rows, of which a short last one is spread out, or in columns of equal length."""
    cells = [cell for cell in cells if cell]
    if columns == 1 or len(cells) < 2:
        return div("items", *cells)
    step = columns if in_rows else math.ceil(len(cells) / columns)
    groups = [cells[i : i + step] for i in range(0, len(cells), step)]
    if not in_rows:
        return div("columns row", *(div("items", *group) for group in groups))
    rows = [div("items abreast row", *group) for group in groups]
    return rows[0] if len(rows) == 1 else div("rows", *rows)


def run_on(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Short items in as few lines of even length as hold them; the dialect forbids wrapping."""
    large, date = treatment.face == "subhead", treatment.face == "label"
    sober = page.style.card == "open" or (page.style.centred and page.style.radius < 0.5)
    pilled = treatment.name == "pills" or (treatment.name == "chips" and not sober)
    face, padding = page.theme.faces[treatment.face], (1.5 if date else 2.5) * page.unit
    ems = [
        max(lettering.width_of(t, face) for t in (i.text, i.title, i.value, i.label))
        for i in content.items
    ]
    size = treatment.size * (page.subhead_unit if large else page.unit)
    size *= 1.15 if treatment.name == "chips" and page.form.display and len(ems) < 4 else 1
    one_line = (spot.width - 1 - padding * len(ems)) / (sum(ems) or 1)
    if 0.8 * size < one_line < size:  # rather a little smaller than one item left over
        size = one_line
    size = max(0.8 * size, min(size, (spot.width - padding) / (max(ems, default=0) or 1)))
    page.set_size(f".{content.role}.as-{treatment.name} .item", size)
    key = tables.key_of(page) if pilled and content.role == "tags" else {}
    cells = [
        div(
            "item"
            + " pill" * pilled
            + "".join(f" keyed on-{key[name]}" for name in {item.text.casefold()} & key.keys())
            + " day-of-month" * (date and len(item.value) < 3 and item.value.isdigit()),
            items.picture_of(page, item, spot, "thumb"),
            *items.stack(page, item),
        )
        for item in content.items
    ]
    between = "\n" if date or pilled else f"\n{shape('bead')}\n"
    lines = (
        div("items row", between.join(filter(None, (cells[i] for i in line))))
        for line in lettering.balanced([em * size + padding for em in ems], spot.width)
    )
    return div("rows run-on" + " pills" * pilled, *lines)


def _scope(content: Block, treatment: Treatment, spot: Spot) -> str:
    """The selector of the blocks that share a size with this one."""
    surface = f".on-{spot.surface} " * (spot.surface != "paper" and treatment.shape != "strap")
    return f"{surface}.{content.role}.as-{treatment.name}"


def _cell(
    page: Sheet,
    item: Item,
    treatment: Treatment,
    spot: Spot,
    mark: str,
    *,
    above: bool,
    level: bool,
) -> str:
    """One item, with its marker `above` or beside it. `level` keeps room for a missing label."""
    marked_by_label = mark.startswith("<p")
    words = items.SHAPES[treatment.shape](
        page, replace(item, label="") if marked_by_label else item
    )
    if level and not item.label.strip():
        words.insert(0, shape("no-label"))
    charted = any(block.role == "chart" for block in page.job.content.blocks)  # it must lead
    plate = treatment.abreast and not charted
    picture = items.picture_of(page, item, spot, "plate" if plate else "thumb")
    classes = "item" + " tile" * treatment.tiled
    if (mark or picture) and not above:
        return div(f"{classes} row", mark, picture, div("words", *words))
    return div(classes, picture, mark, *words)
