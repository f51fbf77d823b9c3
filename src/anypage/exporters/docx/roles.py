"""How each role of block is set in a Word document."""

from collections.abc import Callable

from msgspec.structs import replace

from anypage.core.addresses import walk
from anypage.core.content import Block, Item, Role, Run, Text, plain
from anypage.dialect.fields import qr_asset
from anypage.exporters.docx.package import Numbering
from anypage.exporters.docx.records import (
    BULLET,
    DOT,
    NUMBERED,
    joined,
    run_in,
    write_list,
    write_list_item,
    write_picture,
    write_record,
)
from anypage.exporters.docx.story import Span, Story
from anypage.exporters.docx.tables import write_calendar, write_grid, write_labelled, write_table
from anypage.exporters.office.charts import Chart, points_of

_DEEPEST_HEADING = 4
_PICTURE_HEIGHT_PT, _QR_HEIGHT_PT = 280, 84
_CHART_HEIGHT_PT, _BAR_HEIGHT_PT, _CHART_TEXT_PT = 190, 24, 9.5
_ANSWER_LINES = 2
_SHORT_LABEL = 22  # characters; a longer one asks for more than a word or two
_LONG_CARD = 260  # characters; longer cards are read better across the page
_SCHEMES = {"email": "mailto:", "link": "https://"}


def write_block(story: Story, block: Block) -> None:
    """Add a block with its heading and totals. The document's title is no numbered level."""
    story.paragraph(f"Heading{min(max(block.level - 1, 1), _DEEPEST_HEADING)}", block.heading)
    if block.role not in ("table", "week"):
        story.paragraph("Entry", *joined(DOT, *block.header), keep=True)
    if block.items or block.header:
        _WRITERS[block.role if block.items else "table"](story, block)
    for number, total in enumerate(block.totals, 1):
        is_last = number == len(block.totals)
        line = joined("\t", total.label, total.value)
        story.paragraph("GrandTotal" if is_last else "Total", *line, keep=not is_last)
        write_record(story, replace(total, label="", value=""))


def _paragraphs(story: Story, block: Block) -> None:
    style = {"lead": "Lead", "footer": "Note"}.get(block.place, "BodyText")
    for item in block.items:
        story.paragraph("Kicker", item.label)
        story.paragraph(style, *run_in(item), keep=bool(item.items))
        write_record(story, replace(item, label="", title="", text=""))


def _in_style(style: str) -> Callable[[Story, Block], None]:
    def write(story: Story, block: Block) -> None:
        for item in block.items:
            write_record(story, item, text_style=style)

    return write


def _list(story: Story, block: Block) -> None:
    is_counted = block.shape == "numbered" or block.role in ("steps", "questions")
    lines = _ANSWER_LINES if block.role == "questions" else 0
    write_list(story, block.items, NUMBERED if is_counted else BULLET, answer_lines=lines)


def _checklist(story: Story, block: Block) -> None:
    for item in block.items:
        box = Numbering("☒" if item.done else "☐")
        write_list_item(story, item, box, story.package.new_list(box))


def _priced(story: Story, block: Block) -> None:
    for item in block.items:
        write_record(story, replace(item, items=()), leader="dot")
        for size in item.items:
            write_record(story, size, style="Detail", leader="dot", depth=1)


def _facts(story: Story, block: Block) -> None:
    items = [replace(item, value=linked(item)) for item in block.items]
    if any(item.label for item in items):
        write_labelled(story, items, "PlainTable")
        return
    # Short facts share a line, but a letter's date and addressee never do.
    is_row = block.role == "contacts" or story.package.form != "letter"
    is_row = is_row and not any("\n" in plain(item.value) for item in items)
    if not is_row:
        for item in items:
            story.paragraph("BodyText", item.value)
            write_record(story, replace(item, value=""))
        return
    story.paragraph("BodyText", *joined(DOT, *(item.value for item in items)))
    for item in items:
        write_record(story, replace(item, value=""))


def linked(item: Item) -> Text:
    """An address that is written out can be clicked."""
    if not isinstance(value := item.value, str) or item.kind not in _SCHEMES or " " in value:
        return value
    return (
        (Run(value, link=value if "://" in value else _SCHEMES[item.kind] + value),)
        if value
        else ""
    )


def _panel(story: Story, item: Item) -> None:
    story.paragraph("Kicker", item.label)
    write_picture(story, item)
    story.paragraph("TableTitle", item.title)
    story.paragraph("Price", *joined(" ", Span(item.was, "OldPrice"), item.value))
    rest = replace(item, label="", title="", was="", value="", image="")
    write_record(story, rest, text_style="TableText")


def _cards(story: Story, block: Block) -> None:
    longest = max(sum(len(plain(own.text)) for own in walk([item])) for item in block.items)
    most = 1 if block.role == "offer" or longest > _LONG_CARD else 3 if block.role == "plans" else 2
    # Where one panel has a ribbon, the others leave room for it, so that their titles line up.
    blank = " " if any(item.label for item in block.items) else ""
    items = [replace(item, label=item.label or blank) for item in block.items]
    write_grid(story, items, most, "PanelTable", _panel)


def _figure(story: Story, item: Item) -> None:
    story.paragraph("BigNumber", item.value)
    story.paragraph("TableTitle", item.label)
    write_record(story, replace(item, value="", label=""))


def _signature(story: Story, item: Item) -> None:
    story.paragraph("Signature", item.value or " ")
    write_record(story, replace(item, value=""), style="TableTitle")


def write_sign_off(story: Story, item: Item) -> None:
    """A letter's signature: room to sign, then the name and the position."""
    story.paragraph("Signed", item.value or item.title)
    story.paragraph("Line", item.title if item.value else "")
    story.paragraph("Line", item.text)
    write_record(story, replace(item, value="", title="", text=""))


def _chart(story: Story, block: Block) -> None:
    if not (points := points_of(block.items)):
        write_labelled(story, block.items, "RuledTable")
        return
    kind = block.shape if block.shape in ("line", "donut") else "bar"
    chart = Chart(kind, plain(block.heading), points, story.package.theme.ink, _CHART_TEXT_PT)
    bars = min(3 * _CHART_HEIGHT_PT, _BAR_HEIGHT_PT * (len(points) + 1))
    story.chart(chart, bars if kind == "bar" else _CHART_HEIGHT_PT)
    for item in block.items:
        if item.title or item.text or item.note or item.items or item.was or item.cells:
            write_record(story, replace(item, value=""))


def _quotes(story: Story, block: Block) -> None:
    for item in block.items:
        story.paragraph("Quote", item.text, keep=bool(item.label))
        story.paragraph("QuoteSource", item.label)
        write_record(story, replace(item, text="", label=""))


def _fields(story: Story, block: Block) -> None:
    """Boxes to type or write in, two to a row where their labels are short."""
    rows: list[list[Item]] = []
    lines: dict[int, int] = {}  # a field without words is one more line of the box before it
    for item in block.items:
        if rows and item == Item(id=item.id):
            lines[len(rows) - 1] = lines.get(len(rows) - 1, 0) + 1
        elif rows and len(rows[-1]) == 1 and _is_short(rows[-1][0]) and _is_short(item):
            rows[-1].append(item)
        else:
            rows.append([item])
    cells = story.table("FormTable", [1, 1], len(rows))
    for number, (row, own) in enumerate(zip(rows, cells, strict=True)):
        if len(row) == 1:
            own[0].span(own.pop())
        for item, cell in zip(row, own, strict=True):
            cell.paragraph("TableHeading", item.label)
            write_record(cell, replace(item, label=""))
            cell.paragraph("ShortAnswer" if _is_short(item) else "LongAnswer", " ")
            for _ in range(lines.get(number, 0)):
                cell.paragraph("TableText", " ")
    story.end_table(cells)


def _is_short(field: Item) -> bool:
    return len(plain(field.label)) <= _SHORT_LABEL and not (field.text or field.items)


def _tags(story: Story, block: Block) -> None:
    story.paragraph("BodyText", *joined(DOT, *(item.text for item in block.items)))
    for item in block.items:
        write_record(story, replace(item, text=""))


def _pictures(story: Story, block: Block) -> None:
    for item in block.items:
        write_picture(story, item, _PICTURE_HEIGHT_PT)
        write_record(story, replace(item, image=""), text_style="Caption")


def _qr_codes(story: Story, block: Block) -> None:
    for item in block.items:
        drawn = story.package.pictures.get(f"qr-{item.id}.svg")
        if code := qr_asset(item.encodes) if item.encodes else drawn:
            story.picture(code, "QR code", _QR_HEIGHT_PT)
        else:
            story.package.missing.add("a QR code")
        story.paragraph("Caption", item.label)
        write_record(story, replace(item, label=""))


_WRITERS: dict[Role, Callable[[Story, Block], None]] = {
    "paragraph": _paragraphs,
    "list": _list,
    "checklist": _checklist,
    "priced": _priced,
    "plans": _cards,
    "facts": _facts,
    "figures": lambda story, block: write_grid(story, block.items, 4, "PlainTable", _figure),
    "chart": _chart,
    "steps": _list,
    "questions": _list,
    "timeline": lambda story, block: write_labelled(story, block.items, "RuledTable"),
    "schedule": lambda story, block: write_labelled(story, block.items, "RuledTable"),
    "calendar": write_calendar,
    "entries": _in_style("Detail"),
    "cards": _cards,
    "tree": _list,
    "table": write_table,
    "week": write_table,
    "quote": _quotes,
    "contacts": _facts,
    "signatures": lambda story, block: write_grid(story, block.items, 3, "PlainTable", _signature),
    "fields": _fields,
    "tags": _tags,
    "offer": _cards,
    "qr": _qr_codes,
    "picture": _pictures,
    "code": _in_style("CodeBlock"),
    "note": _in_style("Note"),
}
