"""Recognising lists and tables among the blocks of a stack."""

from itertools import groupby, pairwise

from anypage.core.layout import Box
from anypage.derendering.frames import bounds
from anypage.derendering.graphics.shapes import Edge, Panel
from anypage.derendering.structure.blocks import Block
from anypage.derendering.structure.paragraphs import NUMBER, numbering


def with_lists(blocks: list[Block]) -> list[Block]:
    """The blocks, with each run of marked paragraphs made a list."""

    def marking(block: Block) -> str | None:
        if not (marker := block.paragraph and block.paragraph.marker):
            return None
        return numbering(marker.text)[0] if NUMBER.fullmatch(marker.text) else marker.text

    result: list[Block] = []
    for kind, run in groupby(blocks, marking):
        members = list(run)
        result += members if kind is None else [Block.group("list", members)]
    return result


def with_tables(blocks: list[Block]) -> list[Block]:
    """The blocks, with each run of rows whose cells line up made a table, with its rules."""
    result: list[Block] = []
    at = 0
    while at < len(blocks):
        stop, rows = at, list[Block]()
        for end in range(at, len(blocks)):
            row = _row_of(blocks[end])
            if row and _line_up([*rows, row]):
                rows.append(row)
                stop = end + 1
            elif rows and _rules_off(blocks[end], blocks[end - 1]):
                stop = end + 1
            else:
                break
        if len(rows) >= 3 or (len(rows) == 2 and len(rows[0].children) > 3):
            result.append(_table(blocks[at:stop], rows))
            at = stop
        else:
            result.append(blocks[at])
            at += 1
    return result


def _row_of(block: Block) -> Block | None:
    """The row of texts that a block is, or that is all a band holds."""
    if block.kind == "panel" and len(block.children) == 1:
        block = block.children[0]
    if block.kind != "row":
        return None
    worded = sum(bool(cell.paragraphs) for cell in block.children)
    ruled = all(cell.panel and any(cell.panel.edges) for cell in block.children)
    # Cards and whole columns of text hold more than a cell does.
    simple = ruled or all(len(c.paragraphs) <= (2 if c.panel else 3) for c in block.children)
    simple &= not any(
        c.panel and any(c.panel.radii) and len(c.paragraphs) > 2 for c in block.children
    )
    return block if simple and (worded >= 2 or ruled) else None


def _line_up(rows: list[Block]) -> bool:
    if len(rows[-1].children) != len(rows[0].children):
        return False
    columns = list(zip(*(row.children for row in rows), strict=True))
    return all(
        max(cell.box.right for cell in before) <= min(cell.box.x for cell in after) + 4
        for before, after in pairwise(columns)
    )


def _rules_off(rule: Block, row: Block) -> bool:
    level = rule.is_rule and rule.box.w > rule.box.h and row.kind == "row"
    return level and rule.box.x - 3 <= row.box.x and row.box.right <= rule.box.right + 3


def _table(blocks: list[Block], rows: list[Block]) -> Block:
    """A table in which each rule has become the bottom border of the row above it."""
    whole = bounds([row.box for row in rows])
    for row in rows:
        row.peers, row.box = rows, Box(whole.x, row.box.y, whole.w, row.box.h)
    children: list[Block] = []
    for block in blocks:
        if not (block.panel and block.is_rule):
            children.append(block)
            continue
        row, rule = children.pop(), block.panel
        edge = Edge(int(rule.box.h), rule.fill.stops[0]) if rule.fill else rule.edges[0]
        ruled_above = children and children[-1].panel and row.box.y - children[-1].box.bottom < 60
        top = children[-1].box.bottom if ruled_above else row.box.y // 1 - 8
        box = Box(rule.box.x, top, rule.box.w, rule.box.bottom - top)
        panel = Panel(box, None, edges=(None, None, edge, None))
        children.append(Block("panel", box, [row], panel=panel))
    return Block.group("table", children)
