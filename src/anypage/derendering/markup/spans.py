"""How much room a region takes in the flow, and how a row shares out its width.

Text takes all the room on the side that it grows toward, so that an edit wraps late.
"""

import math
from functools import lru_cache
from itertools import pairwise

from anypage.core.layout import Box
from anypage.derendering.frames import turned
from anypage.derendering.glyphs import baseline_px
from anypage.derendering.structure.paragraphs import Paragraph
from anypage.derendering.structure.regions import Region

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


def top_of(region: Region) -> float:
    """Where a region's box should start."""
    if region.paragraph:
        return turned(line_boxes(region.paragraph), region.paragraph.angle).y
    if region.kind in ("panel", "picture"):
        return region.box.y
    return min(
        map(top_of, region.children if region.kind in ("row", "layers") else region.children[:1])
    )


def span_of(region: Region, slot: Span) -> Span:
    """The left and right of a region's box, within the room that it is offered."""
    if region.paragraph and region.paragraph.angle:
        box = turned(line_boxes(region.paragraph), region.paragraph.angle)
        return round(box.x), round(box.right)
    if region.paragraph:
        return _text_span(region.paragraph, slot)
    if region.kind in ("panel", "picture"):
        return round(region.box.x), round(region.box.right)
    if region.kind == "row":
        tracks = tracks_of(region, slot)[0]
        return tracks[0][0], tracks[-1][1]
    spans = [span_of(child, slot) for child in region.children]
    return min(left for left, _ in spans), max(right for _, right in spans)


def clearance(region: Region, inner: Box) -> float:
    """How far a region keeps from the nearer side of what holds it."""
    return min(region.box.x - inner.x, inner.right - region.box.right)


def margin_within(region: Region, inner: Box) -> int:
    """The margin that a box's content keeps. Bands and sidebars that reach a side do not count."""

    def margins(part: Region) -> list[float]:
        if (own := clearance(part, inner)) > 1 or part.kind in ("text", "panel", "picture"):
            return [own] if own > 1 else []
        return [margin for child in part.children for margin in margins(child)]

    centred = all(paragraph.align == "center" for paragraph in region.paragraphs)
    return int(min(min(margins(region), default=0), 0.1 * inner.w if centred else inner.w))


def tracks_of(row: Region, slot: Span) -> tuple[list[Span], int]:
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
def _columns(rows: tuple[Region, ...]) -> tuple[list[Span], list[tuple[bool, bool]]]:
    """What each column needs and would use. Every row of a table asks the same."""
    columns = [list(cells) for cells in zip(*(row.children for row in rows), strict=True)]
    return [_tight(cells) for cells in columns], [_grows(cells) for cells in columns]


def _tight(regions: list[Region]) -> Span:
    """The least room that some regions need."""
    spans: list[Span] = []
    for region in regions:
        if region.kind in ("text", "panel", "picture"):
            left, right = span_of(region, (10**6, -(10**6)))
            if region.paragraph and region.paragraph.marker:
                left, right = min(left, round(region.box.x)), max(right, round(region.box.right))
            spans.append((left, right))
        else:
            spans.append(_tight(region.children))
    return min(left for left, _ in spans), max(right for _, right in spans)


def _grows(regions: list[Region]) -> tuple[bool, bool]:
    """Whether any of some regions would use more room on its left, and on its right."""
    sides = []
    for region in regions:
        if region.paragraph and not region.paragraph.angle:
            align = region.paragraph.align
            sides.append((align in ("center", "right"), align in ("center", "left")))
        elif region.kind == "row":
            sides.append((_grows(region.children[:1])[0], _grows(region.children[-1:])[1]))
        elif region.kind not in ("text", "panel", "picture"):
            sides.append(_grows(region.children))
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
