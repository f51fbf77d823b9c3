"""Other arrangements of a page, and the stacking of its rows for a taller canvas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core.document import Page
from anypage.dialect.parsing import serialise
from anypage.fitting.css.markup import elements_of
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import length, number_of
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import X, Y
from anypage.fitting.mends import croppable, edits_of
from anypage.fitting.reflow.relative_sizes import is_backdrop

_MOST_STACKED = 4
# Columns are written into the markup as text, around marks that no page can contain.
_CLOSES = "\ufdd0"
_OPENS = re.compile(r'(<[^<>]*) data-anypage-column="([^"]*)"')
_COLUMN = r'<div class="resized-column" style="\2">\1'


@dataclass
class Arrangement:
    """Edits, and runs of siblings to wrap in new columns, each with the column's style."""

    change: str = ""
    edits: list[Edit] = field(default_factory=list)
    columns: list[tuple[list[int], str]] = field(default_factory=list)

    def apply(self, page: Editable) -> tuple[Page, dict[int, int]]:
        """The rearranged page, and the new number of each of its elements."""
        edited = page.source.edited(self.edits)
        tree = LexborHTMLParser(edited.html)
        elements = elements_of(tree)
        numbers = {node: node for node in range(len(elements))}
        for run, style in self.columns:
            for node in range(run[0], len(elements)):
                numbers[node] += 1
            elements[run[0]].attrs["data-anypage-column"] = style
            elements[run[-1]].insert_after(_CLOSES)
        html = _OPENS.sub(_COLUMN, serialise(tree)).replace(_CLOSES, "</div>")
        return replace(edited, html=html), numbers


def stackings(page: Editable) -> Iterator[Arrangement]:
    """Arrangements in which the page's main rows become columns: the largest alone, then more."""
    rows = sorted(
        (node for node in page.filled if _is_stackable(page, node)),
        key=lambda node: -page.nodes[node].box.area,
    )[:_MOST_STACKED]
    choices = [rows[: count + 1] for count in range(len(rows))] + [[row] for row in rows[1:]]
    for chosen in choices:
        names = ", ".join(dict.fromkeys(map(page.layout.describe, chosen)))
        edits = [edit for row in chosen for edit in _stacked(page, row)]
        yield Arrangement(f"stacked the columns of {names}", edits)


def _is_stackable(page: Editable, node: int) -> bool:
    """A large row of a few parts, or a grid of like cards; not a table's row, nor a chart."""
    box, children = page.nodes[node].box, page.flow[node]
    parts = [child for child in children if child in page.filled]
    if len(page.bands(node, X)) < 2 or len(parts) < 2 or node in page.paragraphs:
        return False
    if box.w < 0.5 * page.size[X] or box.h < 0.15 * page.size[Y] or _has_bars(page, node):
        return False
    if "grid" in page.style(node, "display") and len(page.bands(node, Y)) > 1:
        shapes = {(page.nodes[child].classes.split() or [""])[0] for child in children}
        return len(shapes) == 1 and all(len(page.texts_in(child)) > 1 for child in children)
    laid_out = page.direction(node) == X or "grid" in page.style(node, "display")
    return laid_out and (len(parts) <= 3 or box.h > 0.7 * page.size[Y])


def _has_bars(page: Editable, node: int) -> bool:
    """Whether the children of a row hold bars to be compared."""
    heights = [
        {
            round(page.nodes[n].box.h)
            for n in page.subtree(child)
            if page.nodes[n].painted and page.stated_px(n, "height") > 12 and n not in page.pictures
        }
        for child in page.flow[node]
    ]
    return len(heights) > 2 and all(len(h) == 1 for h in heights) and len(set().union(*heights)) > 2


def _stacked(page: Editable, row: int) -> Iterator[Edit]:
    count = len(page.bands(row, X))
    if len(page.bands(row, Y)) > 1:
        columns = next(n for n in (count // 2, 1) if len(page.flow[row]) % n == 0)
        yield from edits_of(row, grid_template_columns=f"repeat({columns},1fr)")
        yield from edits_of(row, grid_template_rows="none")
        return
    box = page.nodes[row].box
    yield from edits_of(row, display="flex", flex_direction="column", align_items="stretch")
    if row and page.stated_px(row, "height") and box.h < page.size[Y] - 1:
        yield from edits_of(row, height="auto")
    if gap := number_of(page.style(row, "column-gap")):
        yield from edits_of(row, row_gap=length(gap))
    for child in page.flow[row]:
        yield from _in_stack(page, child, whole=box.h >= page.size[Y] - 1)


def _in_stack(page: Editable, node: int, whole: bool) -> Iterator[Edit]:
    """What a column of a row needs to become a band of the page."""
    box = page.nodes[node].box
    if is_backdrop(page, node):
        height = length(min(box.h, box.w, 0.6 * page.size[Y] + 0.1 * page.size[X]))
        yield from picture_filling(page, node)
        yield from edits_of(node, flex=f"3 1 {height}", min_height=height)
        yield from edits_of(node, width="auto", height="auto", align_self="stretch")
    elif node in page.worded:
        yield from without_sizes(page, node)
        yield from edits_of(node, flex="1 0 auto")
        bare = not sum(page.insets(node, Y)) and page.paragraphs.keys() >= set(page.flow[node])
        if whole and bare and page.nodes[node].painted:
            yield from edits_of(node, padding_block=length(2 * page.text_px))
    elif node in page.filled:
        yield from edits_of(node, flex="none", align_self="center")
    elif box.h > 2 * box.w:  # a stripe or a rule turns with the row
        yield from edits_of(node, flex="none", width="auto", height=length(box.w))
        yield from edits_of(node, align_self="stretch", min_height="0")
    for old, new in (("left", "top"), ("right", "bottom")):
        if (border := page.source.value(node, f"border-{old}")) and node in page.worded:
            yield from edits_of(node, **{f"border-{old}": "none", f"border-{new}": border})
            inner = page.source.value(node, f"padding-{old}")
            if inner and not page.nodes[node].box.x + box.w >= page.size[X] and not whole:
                yield from edits_of(node, **{f"padding-{old}": "0", f"padding-{new}": inner})


def without_sizes(page: Editable, node: int) -> Iterator[Edit]:
    """Lets an element take the size of its content."""
    for name in ("width", "height", "min-height"):
        if page.source.value(node, name):
            yield Edit([node], name, "auto")


def picture_filling(page: Editable, node: int) -> Iterator[Edit]:
    """Makes a backdrop's picture take whatever size its box is given."""
    picture = next(n for n in page.subtree(node) if n in page.pictures)
    yield from croppable(page, picture)
    yield from edits_of(node, contain="size")
    for inner in page.lineage(picture):
        if inner == node:
            break
        yield from edits_of(inner, width="100%", height="100%", min_height="0")
