"""How much room a block takes in the flow, and how a row shares out its width.

Text takes all the room on the side that it grows toward, so that an edit wraps late.
"""

import math
from functools import lru_cache
from itertools import pairwise

from anypage.core.layout import Box
from anypage.derendering.frames import turned
from anypage.derendering.glyphs import baseline_px
from anypage.derendering.structure.blocks import Block
from anypage.derendering.structure.paragraphs import Paragraph

Span = tuple[int, int]
_SLACK_PX = 2  # keeps a line whole when its width rounds up
_CELL_GAP_PX = 12


def line_boxes(paragraph: Paragraph) -> Box:
    """The box of a paragraph's lines as the browser stacks them, in its own frame."""
    style = paragraph.style
    # Chromium lays out in 64ths of a pixel and rounds baselines half up.
    baseline = round(paragraph.lines[0].baseline) - 0.005
    top = baseline - baseline_px(style.face, style.size, paragraph.line_height)
    height = paragraph.line_count * math.floor(64 * paragraph.line_height + 0.01) / 64
    slack = _SLACK_PX if paragraph.angle else 0
    return Box(paragraph.left, top, paragraph.right - paragraph.left + slack, height)


def top_of(block: Block) -> float:
    """Where a block's box should start."""
    if block.paragraph:
        return turned(line_boxes(block.paragraph), block.paragraph.angle).y
    if block.kind in ("panel", "picture"):
        return block.box.y
    return min(
        map(top_of, block.children if block.kind in ("row", "layers") else block.children[:1])
    )


def span_of(block: Block, slot: Span) -> Span:
    """The left and right of a block's box, within the room that it is offered."""
    if block.paragraph and block.paragraph.angle:
        box = turned(line_boxes(block.paragraph), block.paragraph.angle)
        return round(box.x), round(box.right)
    if block.paragraph:
        return _text_span(block.paragraph, slot)
    if block.kind in ("panel", "picture"):
        return round(block.box.x), round(block.box.right)
    if block.kind == "row":
        tracks = tracks_of(block, slot)[0]
        return tracks[0][0], tracks[-1][1]
    spans = [span_of(child, slot) for child in block.children]
    return min(left for left, _ in spans), max(right for _, right in spans)


def clearance(block: Block, inner: Box) -> float:
    """How far a block keeps from the nearer side of what holds it."""
    return min(block.box.x - inner.x, inner.right - block.box.right)


def margin_within(block: Block, inner: Box) -> int:
    """The margin that a box's content keeps. Bands and sidebars that reach a side do not count."""

    def margins(part: Block) -> list[float]:
        if (own := clearance(part, inner)) > 1 or part.kind in ("text", "panel", "picture"):
            return [own] if own > 1 else []
        return [margin for child in part.children for margin in margins(child)]

    centred = all(paragraph.align == "center" for paragraph in block.paragraphs)
    return int(min(min(margins(block), default=0), 0.1 * inner.w if centred else inner.w))


def tracks_of(row: Block, slot: Span) -> tuple[list[Span], int]:
    """A row's columns and the gap between them. The rows of a table get the same ones."""
    tight, grows = _columns(tuple(row.peers or [row]))
    rooms = [after[0] - before[1] for before, after in pairwise(tight)]
    rigid = not any(left or right for left, right in grows)
    gap = max(0, min(rooms) if rigid else min(*rooms, max(_CELL_GAP_PX, min(rooms) // 2), 32))
    edges = [min(slot[0], tight[0][0]) if grows[0][0] else tight[0][0]]
    for n, room in enumerate(rooms):
        share = 1.0 if not grows[n + 1][0] else 0.5 if grows[n][1] else 0.0
        stop = tight[n][1] + round(share * (room - gap))
        edges += [stop, stop + gap]
    edges.append(max(slot[1], tight[-1][1]) if grows[-1][1] else tight[-1][1])
    return list(zip(edges[::2], edges[1::2], strict=True)), gap


@lru_cache(maxsize=32)
def _columns(rows: tuple[Block, ...]) -> tuple[list[Span], list[tuple[bool, bool]]]:
    """What each column needs and would use. Every row of a table asks the same."""
    columns = [list(cells) for cells in zip(*(row.children for row in rows), strict=True)]
    return [_tight(cells) for cells in columns], [_grows(cells) for cells in columns]


def _tight(blocks: list[Block]) -> Span:
    """The least room that some blocks need."""
    spans: list[Span] = []
    for block in blocks:
        if block.kind in ("text", "panel", "picture"):
            left, right = span_of(block, (10**6, -(10**6)))
            if block.paragraph and block.paragraph.marker:
                left, right = min(left, round(block.box.x)), max(right, round(block.box.right))
            spans.append((left, right))
        else:
            spans.append(_tight(block.children))
    return min(left for left, _ in spans), max(right for _, right in spans)


def _grows(blocks: list[Block]) -> tuple[bool, bool]:
    """Whether any of some blocks would use more room on its left, and on its right."""
    sides = []
    for block in blocks:
        if block.paragraph and not block.paragraph.angle:
            align = block.paragraph.align
            sides.append((align in ("center", "right"), align in ("center", "left")))
        elif block.kind == "row":
            sides.append((_grows(block.children[:1])[0], _grows(block.children[-1:])[1]))
        elif block.kind not in ("text", "panel", "picture"):
            sides.append(_grows(block.children))
    return any(left for left, _ in sides), any(right for _, right in sides)


def _text_span(paragraph: Paragraph, slot: Span) -> Span:
    left, right, align = paragraph.left, paragraph.right, paragraph.align
    middle, needed = (left + right) / 2, right - left
    if align == "justify":
        return round(left), round(left) + math.ceil(needed + 0.5)
    offered = {
        "left": slot[1] - left,
        "right": right - slot[0],
        "center": 2 * min(middle - slot[0], slot[1] - middle) + 2,
    }[align]
    least = needed + min(_SLACK_PX, max(0.5, (paragraph.widest - needed) / 2))
    if offered > paragraph.widest - 1:
        offered = min((needed + paragraph.widest) / 2, needed + 0.4 * paragraph.style.size)
    width = max(math.ceil(least), round(offered))
    start = round({"left": left, "right": right - width, "center": middle - width / 2}[align])
    # Within a pixel or so of the slot's sides, a text simply fills it.
    start, stop = (
        side if abs(side - own) <= 1 else own
        for own, side in zip((start, start + width), slot, strict=True)
    )
    return (
        (start, stop)
        if least <= stop - start < paragraph.widest
        else _at(align, start, stop, width)
    )


def _at(align: str, start: int, stop: int, width: int) -> Span:
    return (stop - width, stop) if align == "right" else (start, start + width)
