"""Arranging blocks in rows and columns, in reading order, so that little room is wasted."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anypage.core.outline import Block
from anypage.engines.composer import blocks, sizing, visuals
from anypage.engines.composer.markup import div, px
from anypage.engines.composer.page import Page, Spot

_GUTTER = 2.4  # in units of spacing, as css/base.css has it
_GAP = 1.7
_LONGEST_ROW = 6
_SPLITS = {2: ((0.5, 0.5), (0.62, 0.38), (0.38, 0.62)), 3: ((1 / 3, 1 / 3, 1 / 3),)}
# Roles that read well in a narrow column, the best first.
_SIDE_ROLES = "contacts qr tags list entries facts quote figures checklist offer note".split()


class _Row(NamedTuple):
    cost: float
    stacks: tuple[Sequence[Block], ...]
    shares: tuple[float, ...]


def body(page: Page, spot: Spot) -> list[str]:
    """Rows for all that is left but the footer; spare photos follow the first."""
    content = page.take(lambda block: block.place != "footer")
    built = rows(page, content, spot)
    built.insert(min(1, max(0, len(built) - 1)), visuals.gallery(page, spot))
    return built


def spread(page: Page, spot: Spot, *first: str) -> list[str]:
    """As `body`, after `first`, with blocks meant for the side in a column of their own."""
    room = spot.width > 42 * page.unit and page.plan.columns > 1
    hinted = [block for block in page.blocks if block.place == "aside"]
    if not room or not hinted or len(hinted) == sum(b.place != "footer" for b in page.blocks):
        return [*first, *body(page, spot)]
    side = spot.sized(0.29 * spot.width)._replace(centred=False)
    aside = stack(
        page,
        page.take(lambda block: block.place == "aside"),
        side.sized(side.width - _GAP * page.space),
    )
    main = body(page, spot.sized(spot.width - side.width - _GAP * page.space))
    return [
        div(
            "spread row",
            div("main", *first, *main),
            div("aside", *aside, style=f"width:{px(side.width)}"),
        )
    ]


def stack(page: Page, content: Sequence[Block], spot: Spot) -> list[str]:
    """Blocks one below another."""
    return [blocks.block(page, block, spot) for block in content]


def rows(page: Page, content: Sequence[Block], spot: Spot) -> list[str]:
    """Blocks in the rows that take the least height and leave the least of it empty."""
    best: list[tuple[float, tuple[_Row, ...]]] = [(0.0, ())]
    for end in range(1, len(content) + 1):
        options = (
            (best[start][0] + row.cost, (*best[start][1], row))
            for start in range(max(0, end - _LONGEST_ROW), end)
            for row in _rows_of(page, content[start:end], spot)
        )
        best.append(min(options, key=lambda option: option[0]))
    return [_built(page, row, spot) for row in best[-1][1]]


def railed(page: Page, spot: Spot) -> list[str]:
    """As `body`, with headings in a rail beside their blocks."""
    rail = 0.25 * spot.width
    beside = spot.sized(spot.width - rail - _GAP * page.space)
    page.lengths["rail"] = rail
    built = [visuals.gallery(page, spot)]
    content = page.take(lambda block: block.place != "footer")
    for headed, run in itertools.groupby(content, lambda block: bool(block.heading.strip())):
        group = list(run)
        built += (
            [blocks.block(page, b, beside, railed=True) for b in group]
            if headed
            else rows(page, group, spot)
        )
    return built


def footer(page: Page, spot: Spot, classes: str = "") -> str:
    """The footer's blocks: on one line if they are short, and otherwise in rows."""
    content = page.take(lambda block: block.place == "footer")
    codes = [block for block in content if block.role == "qr"]
    if codes and len(codes) < len(content):
        side = spot.sized(7 * page.unit)._replace(centred=True)
        rest = [block for block in content if block.role != "qr"]
        words = stack(page, rest, Spot(max(1, spot.width - 9 * page.unit), spot.surface))
        page.set_size(".footer", page.unit * (1.15 if page.form.display else 0.95))
        return div(f"footer coded row {classes}", div("words", *words), *stack(page, codes, side))
    if not content:
        return ""
    length = blocks.line_length(page, content)
    one_line = 0.86 * length < spot.width
    large = one_line and page.form.display and not page.form.couple
    page.set_size(
        ".footer", page.unit * min(1.25 if large else 0.9, max(0.86, spot.width / length))
    )
    if one_line:
        return blocks.inline(page, content, spot, f"footer {classes}")
    return div(f"footer {classes}", *rows(page, content, spot))


def take_side(page: Page, side: float, main: float, head_start: float) -> list[Block]:
    """Take the blocks for a sidebar: those meant for it, then any that even up the two columns.

    `head_start` is how much taller the main column is before either has a block.
    """
    chosen = [b for b in page.blocks if b.place == "aside" or b.role == "contacts"]
    rest = [block for block in page.blocks if block not in chosen]
    excess = head_start + _stack_height(page, rest, main) - _stack_height(page, chosen, side)
    for block in sorted(filter(_suits_a_side, rest), key=lambda b: _SIDE_ROLES.index(b.role)):
        shift = _stack_height(page, [block], side) + _stack_height(page, [block], main)
        narrow = block.role == "entries" or sizing.least_width(page, block) < 1.3 * side
        if narrow and shift < 1.2 * excess:
            chosen.append(block)
            excess -= shift
    return page.take(lambda block: block in chosen)


def _suits_a_side(block: Block) -> bool:
    dated = block.role == "entries" and any(item.value or item.points for item in block.items)
    return block.role in _SIDE_ROLES and not dated


def take_to_fill(page: Page, width: float, height: float) -> list[Block]:
    """Take the blocks meant for the side and then others that suit it, up to about a `height`."""
    chosen = [block for block in page.blocks if block.place == "aside"]
    room = height - _stack_height(page, chosen, width)
    for block in page.blocks:
        suits = block.place == "body" and (_suits_a_side(block) or block.role == "schedule")
        if suits and (needed := _stack_height(page, [block], width)) < room:
            chosen.append(block)
            room -= needed
    return page.take(lambda block: block in chosen)


def _rows_of(page: Page, content: Sequence[Block], spot: Spot) -> Iterator[_Row]:
    """Each way to set these blocks as one row."""
    if len(content) == 1:
        yield _Row(_stack_height(page, content, spot.width), (content,), (1.0,))
    if not _may_share_a_row(content, spot.centred):
        return
    alike = len({(block.role, bool(block.heading)) for block in content}) == 1
    least = [sizing.least_width(page, block) for block in content]
    for count in range(2, min(len(content), page.plan.columns) + 1):
        room = spot.width - (count - 1) * _GUTTER * page.space
        for cuts in itertools.combinations(range(1, len(content)), count - 1):
            spans = list(itertools.pairwise((0, *cuts, len(content))))
            for shares in _SPLITS[count][: 1 if alike else None]:
                if all(
                    max(least[a:b]) <= room * share
                    for (a, b), share in zip(spans, shares, strict=True)
                ):
                    stacks = tuple(content[a:b] for a, b in spans)
                    # Like sections, each across from its fellow, keep their headings in line.
                    ease = 0.8 if alike and len(content) == count else 1.0
                    yield _Row(ease * _cost(page, stacks, shares, room), stacks, shares)


def _cost(
    page: Page, stacks: Sequence[Sequence[Block]], shares: Sequence[float], room: float
) -> float:
    """A row's height, and more for the room that it wastes and for its clutter."""
    columns = list(zip(stacks, shares, strict=True))
    heights = [_stack_height(page, content, room * share) for content, share in columns]
    tallest = max(heights)
    if min(heights) < 0.42 * tallest:
        return math.inf
    waste = sum((tallest - height) * share for height, share in zip(heights, shares, strict=True))
    return (
        tallest + 0.9 * waste + sum(_clutter(page, c, room * share, room) for c, share in columns)
    )


def _may_share_a_row(content: Sequence[Block], centred: bool) -> bool:
    """Short lines on a centred page keep to its axis, and small print is never paired with more."""
    if centred and not all(map(_is_substantial, content)):
        return False
    return len({block.role == "note" for block in content}) == 1 or content[0].place == "footer"


def _is_substantial(block: Block) -> bool:
    return bool(block.heading) or len(block.items) > 2 or block.role in ("offer", "qr")


def _stack_height(page: Page, content: Sequence[Block], width: float) -> float:
    return sum(sizing.height_of(page, block, width) + _GAP * page.space for block in content)


def _clutter(page: Page, content: Sequence[Block], width: float, full: float) -> float:
    """The cost, as a height, of a column of odds and ends or of a row of figures that must wrap."""
    ems = 1.6 * sum(not block.heading for block in content[1:])
    for block in content:
        ems += 2.5 * (page.form.display and not _is_substantial(block))
        treatment = sizing.treatment_of(page, block)
        if treatment.abreast and treatment.name != "stack":
            wrapped, whole = (sizing.columns_in(page, block, treatment, w) for w in (width, full))
            ems += 4.5 * (wrapped < whole)
    return ems * page.unit


def _built(page: Page, row: _Row, spot: Spot) -> str:
    if len(row.stacks) == 1:
        return blocks.block(page, row.stacks[0][0], spot)
    room = spot.width - (len(row.stacks) - 1) * _GUTTER * page.space
    even = len(set(row.shares)) == 1
    cells = [
        stack(page, s, spot.sized(room * share))
        for s, share in zip(row.stacks, row.shares, strict=True)
    ]
    tracks = (
        "" if even else "grid-template-columns:" + " ".join(f"{s * 100:.0f}fr" for s in row.shares)
    )
    loose = " loose" * (
        not any(block.heading for s in row.stacks for block in s) and page.form.display
    )
    return div(
        "group" + loose,
        *(cell[0] if len(cell) == 1 else div("main", *cell) for cell in cells),
        style=tracks,
    )
