"""Recognising lists and tables among the regions of a stack."""

from itertools import groupby, pairwise

from anypage.core.layout import Box
from anypage.derendering.frames import bounds
from anypage.derendering.graphics.shapes import Edge, Panel
from anypage.derendering.structure.paragraphs import NUMBER, numbering
from anypage.derendering.structure.regions import Region


def with_lists(regions: list[Region]) -> list[Region]:
    """The regions, with each run of marked paragraphs made a list."""

    def marking(region: Region) -> str | None:
        if not (marker := region.paragraph and region.paragraph.marker):
            return None
        return numbering(marker.text)[0] if NUMBER.fullmatch(marker.text) else marker.text

    result: list[Region] = []
    for kind, run in groupby(regions, marking):
        members = list(run)
        result += members if kind is None else [Region.group("list", members)]
    return result


def with_tables(regions: list[Region]) -> list[Region]:
    """The regions, with each run of rows whose cells line up made a table, with its rules."""
    result: list[Region] = []
    at = 0
    while at < len(regions):
        stop, rows = at, list[Region]()
        for end in range(at, len(regions)):
            row = _row_of(regions[end])
            if row and _line_up([*rows, row]):
                rows.append(row)
                stop = end + 1
            elif rows and _rules_off(regions[end], regions[end - 1]):
                stop = end + 1
            else:
                break
        if len(rows) >= 3 or (len(rows) == 2 and len(rows[0].children) > 3):
            result.append(_table(regions[at:stop], rows))
            at = stop
        else:
            result.append(regions[at])
            at += 1
    return result


def _row_of(region: Region) -> Region | None:
    """The row of texts that a region is, or that is all a band holds."""
    if region.kind == "panel" and len(region.children) == 1:
        region = region.children[0]
    if region.kind != "row":
        return None
    worded = sum(bool(cell.paragraphs) for cell in region.children)
    ruled = all(cell.panel and any(cell.panel.edges) for cell in region.children)
    # Cards and whole columns of text hold more than a cell does.
    simple = ruled or all(len(c.paragraphs) <= (2 if c.panel else 3) for c in region.children)
    simple &= not any(
        c.panel and any(c.panel.radii) and len(c.paragraphs) > 2 for c in region.children
    )
    return region if simple and (worded >= 2 or ruled) else None


def _line_up(rows: list[Region]) -> bool:
    if len(rows[-1].children) != len(rows[0].children):
        return False
    columns = list(zip(*(row.children for row in rows), strict=True))
    return all(
        max(cell.box.right for cell in before) <= min(cell.box.x for cell in after) + 4
        for before, after in pairwise(columns)
    )


def _rules_off(rule: Region, row: Region) -> bool:
    level = rule.is_rule and rule.box.w > rule.box.h and row.kind == "row"
    return level and rule.box.x - 3 <= row.box.x and row.box.right <= rule.box.right + 3


def _table(regions: list[Region], rows: list[Region]) -> Region:
    """A table in which each rule has become the bottom border of the row above it."""
    whole = bounds([row.box for row in rows])
    for row in rows:
        row.peers, row.box = rows, Box(whole.x, row.box.y, whole.w, row.box.h)
    children: list[Region] = []
    for region in regions:
        if not (region.panel and region.is_rule):
            children.append(region)
            continue
        row, rule = children.pop(), region.panel
        edge = Edge(int(rule.box.h), rule.fill.stops[0]) if rule.fill else rule.edges[0]
        ruled_above = children and children[-1].panel and row.box.y - children[-1].box.bottom < 60
        top = children[-1].box.bottom if ruled_above else row.box.y // 1 - 8
        box = Box(rule.box.x, top, rule.box.w, rule.box.bottom - top)
        panel = Panel(box, None, edges=(None, None, edge, None))
        children.append(Region("panel", box, [row], panel=panel))
    return Region.group("table", children)
