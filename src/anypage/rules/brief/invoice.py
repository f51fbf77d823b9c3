"""Sets an invoice's priced rows as a table. Nothing is computed: a missing sum stays missing."""

from dataclasses import replace
from itertools import groupby

from anypage.core.outline import Item
from anypage.rules.brief.sheet import Row, Sheet
from anypage.rules.brief.wording import capitalise
from anypage.rules.text import Text

_COUNT = r"(<count>(?:{number}|{count})(?: ?{work_unit})?)"
_SUM = r"(?:{MONEY}|{number})"
_RATE_AND_SUM = rf"(<rate>{_SUM}(?: ?{{each}})?)(?:[ =:,(-]+(<amount>{_SUM})\)?)?"
_BILLED = (
    rf"{_COUNT}(?: ?[x×] ?| {{of}} ?| )(<what>[^\W\d].{{0,80}}?)"
    rf"(?: {{times}} ?|[ :-]+(?={_SUM} ?{{each}})){_RATE_AND_SUM}",
    rf"(<what>[^\W\d].{{0,80}}?)[ :(-]+(?:[x×] ?)?{_COUNT} ?{{times}} ?{_RATE_AND_SUM}\)?",
)
_TAX = (
    r"(?:{and} )?(?:(<rate>{PERCENT}) (<label>{total_label})"
    r"|(<label_>{total_label}):? \(?(?:{at} )?(<rate_>{PERCENT})\)?)\.?"
)


def read_billed(line: Text, sheet: Sheet) -> bool:
    """Note "3 designs at 950", "Design 10 h x $80 = $800" or "8% tax"."""
    if sheet.form != "invoice":
        return False
    if hit := line.fullmatch(_TAX):
        label, rate = hit["label"] or hit["label_"], hit["rate"] or hit["rate_"]
        sheet.add("priced", Item(title=label.raw, value=rate.raw))
    elif hit := line.fullmatch(_BILLED[0]) or line.fullmatch(_BILLED[1]):
        row = sheet.add("priced", Item(title=hit["what"].raw, value=hit["amount"].raw))
        row.cells = ((hit["count"].raw, hit["rate"].raw),)
    return hit is not None


def tabulate(sheet: Sheet) -> None:
    """Replace each section's priced rows with a table, and the totals with its closing lines."""
    priced = [row for row in sheet.rows if row.role == "priced"]
    totals = [row.item for row in priced if _is_total(row.item, sheet)]
    lines = (row for row in priced if not _is_total(row.item, sheet))
    for _, group in groupby(lines, lambda row: row.heading):
        first, *others = group
        first.header, first.cells = _columns([first, *others], sheet)
        first.role, first.item = "table", Item()
    tables = [row for row in sheet.rows if row.role == "table"]
    if not tables:
        return
    sheet.rows = [row for row in sheet.rows if row.role != "priced"]
    at = next(index for index, row in enumerate(sheet.rows) if row is tables[-1]) + 1
    sums = (Item(label=f"{item.title} {item.text}".strip(), value=item.value) for item in totals)
    sheet.rows[at:at] = [replace(tables[-1], item=item, cells=(), header=()) for item in sums]


def _is_total(item: Item, sheet: Sheet) -> bool:
    label = r"(?:{PERCENT} )?{total_label}(?:[ (@]+(?:{at} )?{PERCENT}\)?| {extension} .{1,20})?"
    return bool(sheet.mark(item.title).fullmatch(label))


def _columns(rows: list[Row], sheet: Sheet) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    lines = []
    for row in rows:
        item = row.item
        what = "\n".join(filter(None, (capitalise(item.title), item.text, item.note)))
        lines.append((what, *(row.cells[0] if row.cells else ("", "")), item.value))
    if any(line[2] for line in lines) and not any(line[2] and line[3] for line in lines):
        # The amount of a single item is its rate, so one column holds both.
        lines = [(*line[:2], line[2] or line[3], "") for line in lines]
    names = ("description", "quantity", "rate", "amount")
    used = [column for column in range(len(names)) if any(line[column] for line in lines)]
    header = tuple(sheet.lexicon.label(names[column]) for column in used)
    return header if all(header) else (), tuple(tuple(line[c] for c in used) for line in lines)
