"""Tables, week grids and charts."""

import math
import re

from msgspec.structs import replace

from anypage.composer.blocks import items
from anypage.composer.blocks.marks import MONTH
from anypage.composer.markup import div, shape
from anypage.composer.page import Sheet, Spot
from anypage.composer.treatments import Treatment
from anypage.core.colors import contrast
from anypage.core.outline import Block, Item

_FIGURE = re.compile(r"\W*(?:[A-Z]{3} ?)?[\d.,'  ]*\d\W*[A-Za-z]{0,4}\W*|\[.*\]|\{\{.*\}\}")
_PERIOD = re.compile(rf"\b({MONTH}|q\d|h[12]|w(eek)? ?\d|(19|20)\d\d)", re.IGNORECASE)
_TONES = 4
_SHARE_SURFACES = ("accent", "accent-2", "deep", "tone-1", "tone-3")


def table(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Rows under a header, with figures aligned at their ends and totals below."""
    header, *rows = _rectangular(content)
    columns = list(zip(*rows, strict=True)) if rows else [(cell,) for cell in header]
    numeric = [
        index > 0 and any(column) and all(_FIGURE.fullmatch(c.strip()) for c in column if c.strip())
        for index, column in enumerate(columns)
    ]
    lengths = [max(len(line) for cell in column for line in cell.split("\n")) for column in columns]
    wordy = max(range(len(columns)), key=lambda index: lengths[index] * (not numeric[index]))
    blank = [not length for length in lengths]
    tracks = " ".join("1fr" if i == wordy or blank[i] else "auto" for i in range(len(columns)))
    striped, cells = treatment.name == "striped", []
    if any(header):
        band = f" on-{page.theme.against(spot.surface, 'deep')}" * striped
        cells += [
            _cell(page, c, f"th{band}{' end' * n}") for c, n in zip(header, numeric, strict=True)
        ]
    for number, row in enumerate(rows):
        for index, cell in enumerate(row):
            classes = (
                "td"
                + " end" * numeric[index]
                + " key" * (index == 0)
                + " odd" * (striped and number % 2)
            )
            cells.append(_cell(page, cell, classes))
    grid = div("cells", *cells, style=f"grid-template-columns:{tracks}")
    ledger = shape("ledger") * (page.form.packed and bool(content.items))
    return div("sheet-of-cells", grid, ledger, _totals(page, content, spot))


def week(page: Sheet, content: Block, treatment: Treatment, spot: Spot) -> str:
    """Days across and times down. Sessions of one name, or of one entry in a key, share a tint."""
    header, *rows = _rectangular(content)
    tints: dict[str, int] = {}
    key = key_of(page)
    day = f"day on-{page.theme.against(spot.surface, 'deep')}"
    cells = [_cell(page, c, day if i else "hour") for i, c in enumerate(header) if any(header)]
    for hour, *sessions in rows:
        cells.append(_cell(page, hour, "hour"))
        for session in sessions:
            classes = "session"
            if session.strip() and treatment.tiled:
                tint = tints.setdefault(session.split("\n")[0], len(tints) % _TONES)
                tones = [tone for name, tone in key.items() if name in session.casefold()]
                classes += " on-" + ([*tones, "tint"][0] if key else f"tone-{tint + 1}")
            cells.append(_cell(page, session, classes))
    days = f" repeat({len(header) - 1},1fr)" * (len(header) > 1)
    heights = "auto " * any(header) + f"repeat({len(rows)},1fr)" * bool(rows)
    style = f"grid-template-columns:auto{days};grid-template-rows:{heights}"
    return div("sheet-of-cells", div("cells", *cells, style=style), _totals(page, content, spot))


def key_of(page: Sheet) -> dict[str, str]:
    """The tint of each tag, in lower case, if the tags name most sessions of the page's week."""
    blocks = page.job.content.blocks
    names = [item.text.casefold() for b in blocks if b.role == "tags" for item in b.items]
    cells = [c.casefold() for b in blocks if b.role == "week" for r in b.rows for c in r[1:] if c]
    named = sum(any(name in cell for name in names) for cell in cells)
    if len(names) > _TONES or not all(names) or 2 * named <= len(cells):
        return {}
    return {name: f"tone-{number}" for number, name in enumerate(names, 1)}


def bars(page: Sheet, content: Block, _: Treatment, spot: Spot) -> str:
    """A bar for each item, between its label and its value."""
    cells, peak = [], _peak(content)
    for item, share in zip(content.items, _shares(content), strict=True):
        words = div(
            "words",
            items.picture_of(page, item, spot, "thumb"),
            *items.stack(page, replace(item, value="")),
        )
        bar = shape(_bar(page, spot, item is peak), f"width:{share * 78:.1f}%") * bool(share)
        cells += [
            words or shape("words"),
            div("plot row", bar, page.text("value", item.value)) or shape("plot"),
        ]
    return div("cells", *cells)


def columns(page: Sheet, content: Block, _: Treatment, spot: Spot) -> str:
    """Upright bars with their values on top and their labels below."""
    cells, peak = [], _peak(content)
    for item, share in zip(content.items, _shares(content), strict=True):
        above = shape("headroom", f"flex:{1 - share:.3f} 0 0")
        bar = shape(_bar(page, spot, item is peak), f"flex:{share:.3f} 0 0")
        words = div(
            "words",
            items.picture_of(page, item, spot, "thumb"),
            *items.stack(page, replace(item, value="")),
        )
        cells += [
            div("plot", above, page.text("value", item.value) or shape("value"), bar),
            words or shape("words"),
        ]
    return div("cells", *cells)


def shares(page: Sheet, content: Block, _: Treatment, spot: Spot) -> str:
    """One bar cut into the parts of a whole, over a legend unless each part can hold its value."""
    least = min(item.number or 0 for item in content.items) / 100 * spot.width
    if least > 4.2 * page.unit and not any(item.image for item in content.items):
        return _labelled_shares(page, content)
    parts, legend = [], []
    for number, item in enumerate(content.items, 1):
        parts.append(shape(f"part part-{number}", f"flex-grow:{item.number:g}"))
        words = div("words", items.picture_of(page, item, spot, "thumb"), *items.figure(page, item))
        legend.append(div("item row", shape(f"swatch part-{number}"), words))
    return div("items", div("parts row", *parts), div("legend row", *legend))


def _labelled_shares(page: Sheet, content: Block) -> str:
    """Each value on its part of the bar, and its words right below."""
    parts, names = [], []
    for item, surface in zip(content.items, _SHARE_SURFACES, strict=False):
        grow = f"flex-grow:{item.number:g}"
        value, words = page.text("value", item.value), items.stack(page, replace(item, value=""))
        parts.append(div(f"share on-{surface}", value, style=grow) or shape("share", grow))
        names.append(div("words", *words, style=grow) or shape("words", grow))
    return div("items shared", div("parts row", *parts), div("parts row", *names))


def _shares(content: Block) -> list[float]:
    """Each number against the largest. A bar cannot show less than nothing, so such get none."""
    numbers = [n if (n := i.number or 0) > 0 and math.isfinite(n) else 0.0 for i in content.items]
    largest = max(numbers, default=0) or 1
    return [number / largest for number in numbers]


def _bar(page: Sheet, spot: Spot, peak: bool) -> str:
    """A bar's classes. Those beside the peak take the second accent, if that shows."""
    second, tones = page.theme.palette.accent_2, page.theme.surfaces[spot.surface]
    shows = contrast(second, tones.ground) > 1.5 and contrast(second, tones.mark) > 1.3
    return "bar " + ("peak" if peak else "second" if shows else "paler")


def _peak(content: Block) -> Item | None:
    """The item to pick out: the latest of a series in time, and otherwise the largest."""
    if content.items and all(_PERIOD.search(item.label) for item in content.items):
        return content.items[-1]
    return max(content.items, key=lambda item: item.number or 0, default=None)


def _rectangular(content: Block) -> list[tuple[str, ...]]:
    """The header, which may be all blank, and the rows, padded to one length."""
    rows = (content.header, *content.rows)
    width = max(map(len, rows))
    return [row + ("",) * (width - len(row)) for row in rows]


def _cell(page: Sheet, text: str, classes: str) -> str:
    first, *rest = [line for line in text.split("\n") if line.strip()] or [""]
    lines = (page.text("name", first), *(page.text("detail", line) for line in rest))
    return div(classes, *lines) or shape(f"{classes} empty")


def _totals(page: Sheet, content: Block, spot: Spot) -> str:
    lines = []
    for number, item in enumerate(content.items, 1):
        last = f" grand on-{page.theme.against(spot.surface)}" * (number == len(content.items))
        words = div("words", *items.fields(page, item, "label", "title", "text", "points", "note"))
        picture = items.picture_of(page, item, spot, "thumb")
        lines.append(div(f"total row{last}", picture, words, page.text("value", item.value)))
    return div("totals", *lines)
