"""A block's markup under its treatment."""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from anypage.core.outline import Block, Item
from anypage.dialect.fields import QR_PREFIX, qr_asset
from anypage.engines.composer import items, lettering, sizing, tables, visuals
from anypage.engines.composer.content import FIELD, strings_of
from anypage.engines.composer.marks import markers
from anypage.engines.composer.markup import div, img, px, shape
from anypage.engines.composer.page import Page, Spot
from anypage.engines.composer.treatments import Treatment, treatment_for

# Shapes that read from a common left edge, even on a centred page.
_FLUSH = ("line", "pair", "slots", "fields", "table", "bars")
_SEPARATORS = frozenset("/|·•–—")
_BOXED = ("panel", "outline")


def block(page: Page, content: Block, spot: Spot, *, railed: bool = False, wish: str = "") -> str:
    """A block set in `spot`, in the treatment of its plan or of `wish`.

    If `railed`, its heading stands beside the spot and not above it.
    """
    treatment = treatment_for(content, (wish,)) if wish else sizing.treatment_of(page, content)
    if spot.centred and treatment.name == "bullets":
        treatment = treatment_for(content, ("plain", "bullets"))
    page.treatments[content.role] = treatment.name
    if treatment.name == "lineup":
        named = (i if i.title else replace(i, title=i.text, text="") for i in content.items)
        content = replace(content, items=tuple(named))
    body = _BUILDERS.get(treatment.shape, _listed)(page, content, treatment, spot)
    centred = spot.centred or treatment.name in ("centred", "pull")
    classes = f"block {content.role} as-{treatment.name}"
    classes += " centred" * centred + " flush" * (centred and _is_flush(treatment))
    return div(
        classes + " railed" * railed,
        page.text("heading", content.heading, 2)
        if railed
        else heading(page, content.heading, centred),
        body,
        block=content.role,
    )


def line_length(page: Page, content: Sequence[Block]) -> float:
    """How wide some blocks are when set `inline` as body text; infinite if they cannot be."""
    roles = ("contacts", "note", "facts", "paragraph", "tags")
    if any(b.role not in roles or b.heading or any(i.points for i in b.items) for b in content):
        return math.inf
    texts = (text for b in content for text in strings_of(b) if text)
    return page.unit * (
        1 + sum(lettering.width_of(text, page.theme.faces["strong"]) + 1.3 for text in texts)
    )


def inline(page: Page, content: Sequence[Block], spot: Spot, classes: str) -> str:
    """Short blocks without headings, as a single line."""
    cells = [
        div("item row", items.picture_of(page, item, spot, "thumb"), *items.stack(page, item))
        for block in content
        for item in block.items
    ]
    lone = " lone" * (spot.centred and len(cells) < 2)
    return div(f"run row{lone} {classes}", *cells, block=content[0].role if content else "")


def sticker(page: Page, surface: str, room: float) -> str:
    """Take a lone, short offer as a round sticker that stands out from `surface`."""
    taken = page.take(_is_sticker, 1) if page.form.display else []
    if not taken:
        return ""
    item, side = (
        taken[0].items[0],
        min(0.5 * room, 0.215 * page.job.side * min(1.1, page.scale) ** 0.6),
    )
    face = page.theme.faces["subhead"]
    page.treatments["offer"] = "sticker"
    page.set_size(
        ".sticker .value",
        lettering.headline_size(item.value, face, 0.74 * side, 0.44 * side, 0.36 * side),
    )
    page.set_size(".sticker p", min(0.085 * side, 1.1 * page.unit))
    words = items.fields(page, item, "label", "title", "value", "text", "note")
    classes = f"sticker on-{page.theme.against(surface, 'accent-2')}"
    return div(classes, *words, style=f"width:{px(side)};height:{px(side)}", block="offer")


def _is_sticker(content: Block) -> bool:
    if content.role != "offer" or len(content.items) != 1 or content.heading:
        return False
    item = content.items[0]
    above, below = item.label + item.title, item.text + item.note
    return (
        0 < len(item.value) < 11
        and max(len(above), len(below)) < 18
        and not (item.points or item.image)
    )


def heading(page: Page, text: str, centred: bool) -> str:
    """A section's heading with the style's ornament."""
    # Typed in capitals, a heading is louder than its face expects.
    words = page.text(
        "heading" + " typed-caps" * (text.isupper() and not page.theme.faces["subhead"].caps),
        text,
        2,
    )
    if words and page.style.heading == "flanked":
        return div("flanked row", shape("flank") * centred, words, shape("flank"))
    if words and page.style.heading == "tab":
        return page.text("heading on-accent-2", text, 2)
    return words


def _is_flush(treatment: Treatment) -> bool:
    return treatment.shape in _FLUSH or (
        treatment.marker in ("dot", "box", "number") and not treatment.abreast
    )


def _listed(page: Page, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Items in rows or down columns."""
    count, columns = len(content.items), sizing.columns_in(page, content, treatment, spot.width)
    marks = markers(page, content, treatment.marker, spot)
    above = bool(treatment.abreast) or (spot.centred and not _is_flush(treatment))
    if treatment.marker == "icon" and above and not treatment.abreast:
        marks = [""] * count
    width = (spot.width + sizing.GUTTER * page.unit) / columns - sizing.GUTTER * page.unit
    width -= page.unit * (1.4 * treatment.tiled + 2.6 * (any(marks) and not above))
    share = 0.72 if treatment.shape == "line" and any(i.value for i in content.items) else 1
    field = "name" if treatment.main == "title" else treatment.main
    size = sizing.main_size(page, content, treatment, width * share)
    if content.role == "facts" and treatment.name == "row" and columns == count > 1:
        size = sizing.row_size(page, content, treatment, spot.width)
    page.set_size(f".{content.role}.as-{treatment.name} .{field}", size)
    labelled = (
        content.role == "facts"
        and columns > 1
        and treatment.abreast
        and any(i.label for i in content.items)
    )
    cells = []
    for item, mark in zip(content.items, marks, strict=True):
        unmarked = replace(item, label="") if mark.startswith("<p") else item
        words = items.SHAPES[treatment.shape](page, unmarked)
        picture = items.picture_of(page, item, spot, "plate" if treatment.abreast else "thumb")
        if labelled and not item.label.strip():
            words.insert(0, shape("no-label"))
        classes = "item" + " tile" * treatment.tiled
        if (mark or picture) and not above:
            cells.append(div(f"{classes} row", mark, picture, div("words", *words)))
        else:
            cells.append(div(classes, picture, mark, *words))
    if treatment.shape == "signatures" and count < 3 and spot.centred:
        cells.insert(1, visuals.seal(page, spot))
        return div("items row signing", *cells)
    if any(item.value in _SEPARATORS for item in content.items) and columns == count:
        return div("items separated row", *cells)
    return _grid([cell for cell in cells if cell], columns, bool(treatment.abreast))


def _grid(cells: list[str], columns: int, in_rows: bool) -> str:
    """Cells in rows, of which a short last one is spread out, or in columns of equal length."""
    if columns == 1 or len(cells) < 2:
        return div("items", *cells)
    step = columns if in_rows else math.ceil(len(cells) / columns)
    groups = [cells[i : i + step] for i in range(0, len(cells), step)]
    if not in_rows:
        return div("columns row", *(div("items", *group) for group in groups))
    rows = [div("items abreast row", *group) for group in groups]
    return rows[0] if len(rows) == 1 else div("rows", *rows)


def _slots(page: Page, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Times down one side; items that share a time stand abreast."""
    slots: list[list[Item]] = []
    for item in content.items:
        if item.label.strip() or not slots or not slots[-1][0].label.strip():
            slots.append([])
        slots[-1].append(item)
    columns = sizing.columns_in(page, content, treatment, spot.width)
    room = spot.width / columns
    strong = page.theme.faces["strong"]
    widest = max((lettering.width_of(s[0].label, strong) for s in slots), default=0) * page.unit
    narrow = room < 15 * page.unit + min(widest, 6 * page.unit)
    page.set_size(f".schedule.as-{treatment.name} .name", treatment.size * page.unit)
    rows = []
    for slot in slots:
        sessions = [
            _session(page, item, treatment, spot, n * (len(slot) > 1))
            for n, item in enumerate(slot, 1)
        ]
        abreast = len(slot) > 1 and room > 14 * page.unit * len(slot)
        time = page.text("time", slot[0].label) or shape("time") * (bool(widest) and not narrow)
        dot = shape("dot") * (bool(treatment.marker) and not narrow)
        rows.append(
            div(
                "slot" + " row" * (not narrow),
                time,
                dot,
                div("sessions" + " row" * abreast, *sessions),
            )
        )
    if not narrow:
        page.lengths["time"] = max(page.lengths.get("time", 0), min(widest + 2, 0.3 * room))
    return _grid([row for row in rows if row], columns, in_rows=False)


def _session(page: Page, item: Item, treatment: Treatment, spot: Spot, track: int) -> str:
    """One item of a schedule. As tiles, parallel tracks differ in tint and a bare break is quiet."""
    kind = (
        f"on-tone-{(track - 1) % 3 + 1}" if track else "quiet" * (not item.text and not item.note)
    )
    picture = items.picture_of(page, item, spot, "thumb")
    classes = f"item tile {kind}" if treatment.tiled else "item"
    return div(classes, picture, *items.line(page, replace(item, label="")))


def _tags(page: Page, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Short items in as few lines of even length as hold them; the dialect forbids wrapping."""
    large = treatment.face == "subhead"
    face = page.theme.faces["subhead" if large else "strong"]
    size = treatment.size * (page.subhead_unit if large else page.unit)
    page.set_size(f".{content.role}.as-{treatment.name} .item", size)
    widths = [
        max(lettering.width_of(text, face) for text in (i.text, i.title, i.value, i.label)) * size
        + 2.3 * page.unit
        for i in content.items
    ]
    cells = [
        div("item", items.picture_of(page, item, spot, "thumb"), *items.stack(page, item))
        for item in content.items
    ]
    between = [shape("bead")] * (treatment.name != "pills" and content.role != "facts")
    lines = (
        div("items row", *[part for i in line for part in (*between, cells[i])][len(between) :])
        for line in lettering.balanced(widths, spot.width)
    )
    return div("rows", *lines)


def _offer(page: Page, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Deals or calls to action, abreast if there is room. Only the first panel is filled."""
    columns = sizing.columns_in(page, content, treatment, spot.width)
    inner = spot.sized(spot.width / columns - 2.8 * page.unit * (treatment.name in _BOXED))
    surface = page.theme.against(spot.surface)
    cells = [
        _deal(page, item, treatment, inner._replace(surface=surface), f"on-{surface}")
        if treatment.name == "panel" and not number
        else _deal(page, item, treatment, inner, "boxed" * (treatment.name in _BOXED))
        for number, item in enumerate(content.items)
    ]
    return _grid(cells, columns, in_rows=True)


def _deal(page: Page, item: Item, treatment: Treatment, spot: Spot, classes: str) -> str:
    """One offer: its value large, and beside the words where that leaves no gulf between them."""
    if not item.value and any(map(str.isdigit, item.title)) and len(item.title) < 10:
        item = replace(item, value=item.title, title="")
    if not item.title and len(item.text) < (24 if item.value else 60):
        item = replace(item, title=item.text, text="")
    label, title, value, *rest = items.fields(
        page, item, "label", "title", "value", "text", "points", "note"
    )
    picture = items.picture_of(page, item, spot, "thumb")
    figure = 0 < len(item.value) < 14
    words = max(1.5 * len(item.title), len(item.text), len(item.label)) * 0.5 * page.unit
    beside = figure and words and spot.width > 17 * page.unit and treatment.name in _BOXED
    if value:
        most = page.subhead_unit * (
            treatment.size * (1 + 0.15 * page.form.display) if figure else 1.5
        )
        room, face = spot.width * (0.47 if beside else 1), page.theme.faces["subhead"]
        page.set_size(
            f".offer .{'value' if figure else 'phrase'}",
            lettering.headline_size(item.value, face, room, 2.4 * most, most),
        )
        value = value if figure else page.text("phrase", item.value)
    if treatment.name == "button":
        if len(item.title) < 34:
            title = page.text(f"button on-{page.theme.against(spot.surface)}", item.title)
        return div("item", picture, label, value, title, *rest)
    if beside:
        close = " close" * (words < 0.3 * spot.width)
        return div(f"item row{close} {classes}", picture, div("words", label, title, *rest), value)
    return div(f"item alone {classes}", picture, label, title, value, *rest)


def _qr(page: Page, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Codes with their captions. One whose text holds a field is drawn when the page is filled."""
    cells = []
    for item in content.items:
        code, src = "", QR_PREFIX + item.value
        if item.value.strip():
            if not FIELD.search(item.value):
                asset = qr_asset(item.value)
                src = f"qr-{asset.digest[:8]}.svg"
                page.assets[src] = asset
            side = px(min(spot.width, (4.6 if content.place == "footer" else 6.2) * page.unit))
            code = img("qr-code", src, "QR code", f"width:{side};height:{side}")
        words = items.stack(page, replace(item, value=""))
        cells.append(div("item", code, items.picture_of(page, item, spot, "thumb"), *words))
    return _grid(cells, sizing.columns_in(page, content, treatment, spot.width), in_rows=True)


_BUILDERS: dict[str, Callable[[Page, Block, Treatment, Spot], str]] = {
    "slots": _slots,
    "tags": _tags,
    "offer": _offer,
    "qr": _qr,
    "table": tables.table,
    "week": tables.week,
    "bars": tables.bars,
    "shares": tables.shares,
    "columns": tables.columns,
}
