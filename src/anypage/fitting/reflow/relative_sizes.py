"""Freeing a page from its canvas, so that it can be scaled and laid out on another."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from anypage.core.document import Page
from anypage.fitting.css.markup import Markup
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import NUMBER, PX_PER_UNIT, length, unit_of
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import AXES, ENDS, SIZE, Axis, X, Y, ends, extent, span
from anypage.fitting.mends import croppable, edits_of
from anypage.fitting.repairs.edges import body_of_size

_VIEWPORT_LENGTH = re.compile(rf"(?<![\w#.-])({NUMBER})[sdl]?(vw|vh|vmin|vmax)\b")
_ROOT_SIZE = re.compile(r"(?:html|:root)\s*\{[^}]*font-size\s*:\s*[\d.]+(?:px|pt)")


def with_relative_sizes(page: Editable) -> Page:
    """A page that looks the same, but whose lengths either scale or follow their container."""
    edits = [
        *body_of_size(page, *page.size).edits,
        *_natural_sizes(page),
        *_spanning(page),
        *_anchored(page),
    ]
    width, height = page.size
    units = {"vw": width, "vh": height, "vmin": min(page.size), "vmax": max(page.size)}

    def in_pixels(value: str) -> str:
        return _VIEWPORT_LENGTH.sub(lambda m: length(float(m[1]) * units[m[2]] / 100), value)

    markup = Markup(page.source.edited(edits))
    return _with_root_size(page, markup.written(markup.rewriting(in_pixels)))


def _with_root_size(page: Editable, edited: Page) -> Page:
    """Type that takes its size from the browser's default must scale too."""
    stated = (
        any(unit_of(page.source.value(n, "font-size")) in PX_PER_UNIT for n in page.lineage(t.node))
        for t in page.layout.texts
    )
    if _ROOT_SIZE.search(edited.html) or (all(stated) and not re.search(r"\drem", edited.html)):
        return edited
    rule = f"<style>:root{{font-size:{length(page.source.root_px)}}}</style>"
    return replace(edited, html=edited.html.replace("</head>", f"{rule}</head>", 1))


def _natural_sizes(page: Editable) -> Iterator[Edit]:
    for node, picture in page.pictures.items():
        unsized = not any(page.size_property(node, axis) for axis in AXES)
        if unsized and picture.box.w == picture.natural_width:
            yield Edit([node], "width", length(picture.box.w))


def is_backdrop(page: Editable, node: int) -> bool:
    """Whether an element is a photograph that can take any shape, or holds only one."""
    inside = [n for n in page.subtree(node) if n in page.pictures]
    if node in page.worded or len(inside) != 1 or page.is_emblem(inside[0]):
        return False
    return page.nodes[inside[0]].box.area > 0.8 * page.nodes[node].box.area


def _is_absolute(page: Editable, node: int, axis: Axis) -> bool:
    name = page.size_property(node, axis)
    return bool(name) and "%" not in page.source.value(node, name or "")


def _spanning(page: Editable) -> Iterator[Edit]:
    """Boxes whose stated size happens to fill their container will go on filling it."""
    for parent, children in enumerate(page.flow):
        for axis in AXES:
            stated = [n for n in children if _is_absolute(page, n, axis) and not page.is_emblem(n)]
            if axis == X and stated == children and _is_full_row(page, parent):
                yield from _shared_row(page, children)
            else:
                yield from (
                    edit for node in stated for edit in _following(page, node, parent, axis)
                )


def _outer_size(page: Editable, node: int, axis: Axis) -> float:
    return extent(page.nodes[node].box, axis) + sum(page.margins(node, axis))


def _is_full_row(page: Editable, node: int) -> bool:
    children, room = page.flow[node], page.room(node, X)
    if page.direction(node) != X or len(children) < 2:
        return False
    reach = page.nodes[children[-1]].box.right - page.nodes[children[0]].box.x
    return abs(reach - room) < 2 and sum(_outer_size(page, n, X) for n in children) > 0.85 * room


def _following(page: Editable, node: int, parent: int, axis: Axis) -> Iterator[Edit]:
    box, room = page.nodes[node].box, page.room(parent, axis)
    major = box.h > 0.15 * page.size[Y] and room > 0
    if abs(_outer_size(page, node, axis) - room) < 2 and _is_given(page, parent, axis):
        if axis == X or major or node in page.pictures:
            yield from _filling(page, node, axis)
    elif axis == X and major and _is_main_column(page, node):
        yield Edit([node], page.size_property(node, X) or "", length(100 * box.w / room, "%"))
        yield from croppable(page, node)


def _is_main_column(page: Editable, node: int) -> bool:
    parent = page.nodes[node].parent
    if page.direction(parent) != X or node not in page.filled or not _is_given(page, parent, X):
        return False
    boxed = page.style(node, "box-sizing") == "border-box" or not sum(page.insets(node, X))
    return boxed and page.nodes[node].box.w > 0.2 * page.size[X]


def _is_given(page: Editable, node: int, axis: Axis) -> bool:
    """Whether an element's size comes from outside, so that a child can follow it."""
    parent = page.nodes[node].parent
    if parent < 0 or _is_absolute(page, node, axis) or "%" in page.source.value(node, SIZE[axis]):
        return True
    if axis == Y and page.direction(node) == X and len(page.flow[node]) > 1:
        return True
    fills = abs(_outer_size(page, node, axis) - page.room(parent, axis)) < 2
    return fills and _is_given(page, parent, axis)


def _shared_row(page: Editable, children: list[int]) -> Iterator[Edit]:
    least = min(page.nodes[node].box.w for node in children) or 1
    for node in children:
        share = length(page.nodes[node].box.w / least, "")
        yield from edits_of(node, flex=f"{share} 1 0")
        if node not in page.worded:
            yield from edits_of(node, min_width="0")
            yield from croppable(page, node)


def _filling(page: Editable, node: int, axis: Axis) -> Iterator[Edit]:
    parent = page.nodes[node].parent
    margins = sum(page.margins(node, axis))
    if axis == Y and page.direction(parent) == X and parent:
        # The row may grow with its other content; the stated height stays as its least.
        least = page.source.value(node, "height")
        yield from edits_of(node, height="auto", align_self="stretch")
        if node in page.pictures:
            yield from edits_of(node, contain="size")
        if page.nodes[node].box.h < page.size[Y] - 1:
            yield from edits_of(node, min_height=least)
    elif page.size_property(node, axis) == SIZE[axis]:
        value = f"calc(100% - {length(margins)})" if margins else "100%"
        yield Edit([node], SIZE[axis], value)
        if sum(page.insets(node, axis)):
            yield from edits_of(node, box_sizing="border-box")
    yield from croppable(page, node)


def _anchored(page: Editable) -> Iterator[Edit]:
    """Elements at page coordinates keep their place in proportion; those that touch move as one."""
    for axis in AXES:
        side, name = page.size[axis], ENDS[axis][0]
        placed = []
        for node in filter(page.is_positioned, range(len(page.nodes))):
            start, end = span(page.nodes[node].box, axis)
            offset = ends(page.style(node, "inset"), axis)[0]
            holder = page.anchor(page.nodes[node].parent)
            on_page = abs(offset - start) < 1 and extent(page.nodes[holder].box, axis) >= side - 1
            if on_page and start <= 1 and end >= side - 1 and _is_absolute(page, node, axis):
                yield Edit([node], SIZE[axis], f"calc(100% + {length(end - start - side)})")
                yield from croppable(page, node)
            elif on_page and _is_set_from_start(page, node, axis):
                placed.append((start, end, node))
        for group in _touching(sorted(placed)):
            low, high = group[0][0], max(end for _, end, _ in group)
            anchor = min(1.0, max(0.0, low / (side - high + low))) if side > high - low else 0.5
            for start, _, node in group if anchor > 0.01 else ():
                value = f"calc({anchor:.1%} + {length(start - anchor * side)})"
                yield Edit([node], name, value.replace("+ -", "- "))


def _is_set_from_start(page: Editable, node: int, axis: Axis) -> bool:
    start, end = (page.source.value(node, side) for side in ENDS[axis])
    return unit_of(start) not in (None, "%") and end in ("", "auto")


def _touching(spans: list[tuple[float, float, int]]) -> list[list[tuple[float, float, int]]]:
    groups: list[list[tuple[float, float, int]]] = []
    reached = -float("inf")
    for item in spans:
        if item[0] > reached + 8:
            groups.append([])
        groups[-1].append(item)
        reached = max(reached, item[1])
    return groups
