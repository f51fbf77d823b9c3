"""A page's text as boxes: one for a list or a run of paragraphs, and one for anything else."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.css_values import four
from anypage.exporters.office.typefaces import ARIAL
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.scene import Frame, NoNativeFormError, Run, TextBox
from anypage.exporters.pptx.lines import Line, Piece, lines_of, turned
from anypage.exporters.pptx.paragraphs import Bullet, Setting, Stack, set_text, stacks_of
from anypage.exporters.pptx.shapes import NO_BACKGROUND, is_painted
from anypage.resources.fonts import CJK_CHARACTERS

Stacks = dict[PaintedBox, list[Stack]]
_MARKER = re.compile(r"[1-9]\d{0,3}\.|\W")
_EDGE = 0.025  # of the page, which spare width leaves free
_LARGEST_DOT_EMS = 0.6
_BULLET_BEARING_EMS = 0.03
_SPARE_HEIGHT_EMS = 0.12  # without it, a program that shrinks text to fit would do so at once


def stacks_by_block(
    blocks: Mapping[PaintedBox, Sequence[Piece]], language: str
) -> tuple[Stacks, set[PaintedBox]]:
    """Each block's stacks, with list markers as bullets; and the dots that bullets stand for."""
    stacks = {
        block: stacks_of(block, list(lines_of(block, pieces, language)))
        for block, pieces in blocks.items()
    }
    for block, following in pairwise(list(stacks)):
        marker, first = stacks[block][0].lines[0], stacks[following][0]
        if block.tag == "::marker" and _is_bullet(marker, first.lines[0]):
            first.bullet = Bullet(marker.runs[0], marker.left, marker.right)
            del stacks[block]
    dots: set[PaintedBox] = set()
    for block, (first, *_) in stacks.items():
        item = next((box for box in block.lineage() if box.tag == "li"), None)
        dot = item.children[0] if item and item.children else None
        if dot and dot not in dots and dot not in blocks and (bullet := _drawn_bullet(dot, first)):
            first.bullet = bullet
            dots.add(dot)
    return stacks, dots


def text_boxes(
    stacks: Stacks, drawn: Collection[PaintedBox], page_width: float
) -> dict[PaintedBox, list[TextBox]]:
    """The boxes, each under the last block that it holds. `drawn` have shapes or pictures."""
    holding = {ancestor for box in drawn if not _is_ruled(box) for ancestor in box.lineage()}
    title, limits = _title(stacks), (_EDGE * page_width, (1 - _EDGE) * page_width)
    boxes: dict[PaintedBox, list[TextBox]] = {}
    listed: list[tuple[int, PaintedBox]] = []
    for _, run in groupby(stacks, lambda b: b if b is title else _flow_of(b, holding)):
        blocks = list(run)
        together = [stack for block in blocks for stack in stacks[block]]
        if setting := set_text(together, limits):
            boxes[blocks[-1]] = [_text_box(setting, together[0])]
            if together[0].bullet and blocks[0] is not title:
                listed.append((sum(len(stack.lines) for stack in together), blocks[-1]))
        else:
            boxes |= {block: list(_apart(stacks[block], limits)) for block in blocks}
    if title:
        boxes[title][0] = replace(boxes[title][0], role="title")
    if listed:
        body = max(listed, key=lambda entry: entry[0])[1]
        boxes[body][0] = replace(boxes[body][0], role="body")
    return boxes


def _is_ruled(box: PaintedBox) -> bool:
    """Whether it is a list's item with nothing but a rule above or below it."""
    is_filled = any(box.style[name] != bare for name, bare in NO_BACKGROUND.items())
    return box.tag == "li" and not (is_filled or box.borders[1] or box.borders[3])


def _is_bullet(marker: Line, first: Line) -> bool:
    level = abs(marker.baseline - first.baseline) < first.size / 2
    return level and len(marker.runs) == 1 and bool(_MARKER.fullmatch(marker.runs[0].text))


def _drawn_bullet(dot: PaintedBox, stack: Stack) -> Bullet | None:
    """The bullet for a small plain `::before` that stands at the start of a first line."""
    line, box, style = stack.lines[0], dot.bounds, dot.style
    if dot.tag != "::before" or stack.bullet or line.angle or not (dot.shown and is_painted(dot)):
        return None
    gap = box.x - line.right if stack.right_to_left else line.left - box.right
    is_dot = 0 < box.w <= _LARGEST_DOT_EMS * line.size and abs(box.w - box.h) <= 1
    is_beside = 0 < gap < 2 * line.size and line.baseline - line.size < box.y < line.baseline
    is_flush = stack.side == ("r" if stack.right_to_left else "l")
    if not (is_dot and is_beside and is_flush and style["background-image"] == "none"):
        return None
    try:
        fill, edge = (
            css.color(style["background-color"]),
            css.color(four(style["border-color"])[0]),
        )
    except NoNativeFormError:
        return None
    solid, hollow = ("▪", "▫") if dot.outline.square else ("•", "◦")
    run = Run(solid if fill.alpha else hollow, ARIAL, line.size, fill if fill.alpha else edge)
    bearing = _BULLET_BEARING_EMS * line.size
    return Bullet(run, box.x - bearing, box.right + bearing)


def _title(stacks: Stacks) -> PaintedBox | None:
    """The page's stated title, or its first heading, or else its largest words."""

    def rank(block: PaintedBox) -> tuple[bool, bool, bool, float]:
        own = [box for box in block.lineage() if box.tag in ("h1", "h2") or box is block]
        is_stated = any("title" in box.name.split(".")[1:] for box in own)
        first = stacks[block][0].lines[0]
        has_letters = any(character.isalpha() for run in first.runs for character in run.text)
        return is_stated, any(box.tag == "h1" for box in own), has_letters, first.size

    return max(stacks, key=rank, default=None)


def _flow_of(block: PaintedBox, holding: set[PaintedBox]) -> object:
    """What blocks that may share a box have in common: a list of nothing but text, or a style."""
    if block in holding:
        return block
    lists = [box for box in block.lineage() if box.tag in ("ul", "ol") and box not in holding]
    if lists:
        return lists[-1]
    return (block.parent, block.name) if block.tag == "p" else block


def _apart(stacks: list[Stack], limits: tuple[float, float]) -> Iterator[TextBox]:
    for stack in stacks:
        if setting := set_text([stack], limits):
            yield _text_box(setting, stack)


def _text_box(setting: Setting, stack: Stack) -> TextBox:
    first = stack.lines[0]
    width = setting.right - setting.left
    height = setting.bottom - setting.top + _SPARE_HEIGHT_EMS * first.size
    x, y = turned((setting.left + width / 2, setting.top + height / 2), first.angle)
    angle = first.angle
    upright = stack.block.style["writing-mode"] == "vertical-rl" and any(
        CJK_CHARACTERS.search(run.text) for run in first.runs
    )
    if upright:
        width, height, angle = height, width, angle - 90
    frame = Frame(x - width / 2, y - height / 2, width, height, angle)
    return TextBox(frame, setting.paragraphs, upright, setting.shrinks)
