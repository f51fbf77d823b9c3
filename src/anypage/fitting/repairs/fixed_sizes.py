"""Mends that take no search: releasing what holds content back, restoring what was crushed."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import is_scalable, length, number_of
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import GAP, X, Y, extent, ink_of, span
from anypage.fitting.mends import Mend, mend

# A photograph cropped to less than this share of its height no longer shows its subject.
_SLIVER = 0.3
_FIXED_TRACK = re.compile(r"minmax\([^)]*\)|[\d.]+(?:px|pt|r?em|mm|cm|in)\b")


def unwrap(page: Editable, spilling: set[int]) -> Iterator[Mend]:
    """Lines that are cut short or run out of their box may wrap, unless a little less type does."""
    for text in page.texts:
        name, lineage = page.layout.describe(text.block), list(page.lineage(text.node))
        for node in lineage if text.clipped else ():
            for clamp in ("-webkit-line-clamp", "line-clamp"):
                if number_of(page.source.value(node, clamp)):
                    yield mend(f"let {name} show all its lines", node, **{clamp: "none"})
        tight = next((node for node in lineage if node in spilling), None)
        if tight is None:
            continue
        room = min(extent(page.nodes[tight].box, X), page.size[X]) - sum(page.insets(tight, X))
        spacing, width = page.style(text.node, "white-space"), ink_of([text]).w
        if spacing in ("nowrap", "pre") and " " in text.text:
            if page.direction(tight) == X:  # its neighbours want more than their longest word
                room -= 2 * sum(page.need(n, X) for n in page.flow[tight] if n not in lineage)
            if width > 1.15 * room or len(text.text) > 30:
                owners = (node for node in lineage if page.source.value(node, "white-space"))
                value = "normal" if spacing == "nowrap" else "pre-wrap"
                yield mend(f"let {name} wrap", next(owners, text.block), white_space=value)
        elif (
            text.size * room < 0.7 * page.text_px * width and max(map(len, text.text.split())) > 24
        ):
            yield mend(f"let long words in {name} break", text.block, overflow_wrap="anywhere")


def widen_slivers(page: Editable) -> Iterator[Mend]:
    """A paragraph squeezed to a word a line gets room from the text beside it."""
    for text in page.texts:
        if len(text.lines) >= 5 and 1 <= len(text.text.split()) / len(text.lines) < 2:
            row = next((n for n in page.lineage(text.block) if page.direction(n) == X), None)
            if row is None or row == text.block:
                continue
            widest = max(page.flow[row], key=lambda node: page.nodes[node].box.w, default=row)
            greedy = page.nodes[widest].box.w > 0.65 * page.room(row, X)
            if greedy and widest in page.worded and text.node not in page.subtree(widest):
                change = f"narrowed {page.layout.describe(widest)} for the text beside it"
                yield mend(change, widest, max_width="55%", white_space="normal")


def release_heights(page: Editable, spilling: set[int]) -> Iterator[Mend]:
    """A box too short for its text may grow, unless it is a shape or the frame of the page."""
    source = page.source
    for node in sorted(spilling & page.worded - {0}):
        box, change = page.nodes[node].box, f"let {page.layout.describe(node)} grow with its text"
        outer = box.h + sum(page.margins(node, Y)) + sum(page.insets(page.nodes[node].parent, Y))
        measured_by = any("%" in source.value(child, "height") for child in page.flow[node])
        if abs(box.w - box.h) < 1 or outer > 0.9 * page.size[Y] or measured_by:
            continue
        if is_scalable(source.value(node, "max-height")):
            yield mend(change, node, max_height="none")
        setting = source.setting(node, "height")
        if setting and is_scalable(setting.value) and not page.is_positioned(node):
            # All that share the height are released together, so that the rule stays one rule.
            peers = [peer for peer in setting.nodes if peer in page.worded]
            stacked = [n for n in peers if page.direction(page.nodes[n].parent) == Y]
            edits = [Edit(peers, "height", "auto"), Edit(stacked, "flex-shrink", "0")]
            if "%" not in setting.value:
                edits.append(Edit(peers, "min-height", setting.value))
            yield Mend(change, edits)


def release_rows(page: Editable, spilling: set[int]) -> Iterator[Mend]:
    """Grid rows too short for their text may grow."""
    for node in sorted({page.nodes[child].parent for child in spilling - {0}}):
        for name in ("grid-template-rows", "grid-auto-rows"):
            rows = page.source.value(node, name)
            released = _FIXED_TRACK.sub(
                lambda m: m[0] if "(" in m[0] else f"minmax({m[0]},auto)", rows
            )
            if released != rows and spilling.intersection(page.on_fixed_tracks(node, name, Y)):
                change = f"let the rows of {page.layout.describe(node)} grow with their text"
                yield mend(change, node, **{name: released})


def keep_apart(page: Editable) -> Iterator[Mend]:
    """Boxes that only spare room held apart get a gap, now that there is none to spare."""
    for node in sorted(page.worded):
        axis = page.direction(node)
        if axis is None or "space-" not in page.source.value(node, "justify-content"):
            continue
        children = page.flow[node]
        gap = round(page.text_px * (1.0 if axis == Y else 0.8))
        spans = [span(page.nodes[child].box, axis) for child in children]
        least = min((b[0] - a[1] for a, b in pairwise(spans)), default=math.inf)
        stated = number_of(page.style(node, GAP[axis]))
        if stated == 0 and least < gap / 2 and len(page.worded.intersection(children)) > 1:
            yield mend(
                f"kept the parts of {page.layout.describe(node)} apart", node, gap=length(gap)
            )


def uncrush(page: Editable) -> Iterator[Mend]:
    """Rules, shapes and pictures flattened by a crowded flex container get their size back."""
    collapsed = {fault.node for fault in page.errors if fault.code == "picture-collapsed"}
    for node, element in enumerate(page.nodes):
        if node in page.worded or page.style(node, "display") == "none" or node in page.turned[Y]:
            continue
        axis, change = page.direction(element.parent), f"restored {page.layout.describe(node)}"
        name = None if axis is None else page.size_property(node, axis)
        if axis is not None and name and page.source.value(node, "flex-shrink") != "0":
            stated, size = page.stated_px(node, name), extent(element.box, axis)
            shape = axis == Y or abs(stated - element.box.h) < 1 or size < 0.3 * stated
            if size < 0.9 * stated and shape:
                yield mend(change, node, flex_shrink="0")
                continue
        picture = page.pictures.get(node)
        if picture and picture.natural_width and element.tag == "img":
            yield from _restore_picture(page, node, node in collapsed)


def _restore_picture(page: Editable, node: int, collapsed: bool) -> Iterator[Mend]:
    picture = page.pictures[node]
    box, shape = picture.box, picture.natural_height / picture.natural_width
    change = f"gave {page.layout.describe(node)} room"
    width = box.w if box.w >= 6 else min(picture.natural_width, 0.3 * page.size[X])
    height = min(width * shape, 0.3 * page.size[Y])
    if collapsed and box.w < 6:
        yield mend(change, node, min_width=length(width))
    # The box to hold open is the outermost that has nothing but the picture to show.
    holder = [n for n in page.lineage(node) if n not in page.worded or n == node][-1] or node
    shown = min(box.h, page.nodes[holder].box.h)
    flexible = not page.stated_px(node, "height") and not page.stated_px(holder, "height")
    if (collapsed and shown < 6) or (flexible and shown < _SLIVER * height):
        target = holder if page.nodes[holder].box.h < height else node
        if not page.stated_px(target, "min-height"):
            yield mend(change, target, min_height=length(height))
