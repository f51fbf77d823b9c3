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
_SIDE_ROLES = (
    "contacts",
    "qr",
    "tags",
    "facts",
    "list",
    "figures",
    "quote",
    "checklist",
    "offer",
    "note",
)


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
    if blocks.is_short(page, content, spot.width):
        lone = " lone" * (spot.centred and sum(len(block.items) for block in content) < 2)
        return div(
            f"footer one-line row{lone} {classes}", *(blocks.inline(page, b, spot) for b in content)
        )
    return div(f"footer {classes}", *rows(page, content, spot))


def take_side(page: Page, side: float, main: float, head_start: float) -> list[Block]:
    """Take the blocks for a sidebar: those meant for it, then any that even up the two columns.

    `head_start` is how much taller the main column is before either has a block.
    """
    candidates = [
        b for b in page.blocks if b.role in _SIDE_ROLES and b.place in ("body", "footer", "lead")
    ]
    chosen = [
        b for b in page.blocks if b.place == "aside" or (b.role == "contacts" and b in candidates)
    ]
    gap = _GAP * page.space
    excess = head_start + sum(
        -sizing.height_of(page, b, side) - gap
        if b in chosen
        else sizing.height_of(page, b, main) + gap
        for b in page.blocks
    )
    for block in sorted(candidates, key=lambda b: _SIDE_ROLES.index(b.role)):
        shift = sizing.height_of(page, block, side) + sizing.height_of(page, block, main) + 2 * gap
        if (
            block not in chosen
            and shift < 1.2 * excess
            and sizing.least_width(page, block) < 1.3 * side
        ):
            chosen.append(block)
            excess -= shift
    return page.take(lambda block: block in chosen)


def _rows_of(page: Page, content: Sequence[Block], spot: Spot) -> Iterator[_Row]:
    """Each way to set these blocks as one row."""
    gap, width = _GAP * page.space, spot.width
    if len(content) == 1:
        yield _Row(sizing.height_of(page, content[0], width) + gap, (content,), (1.0,))
    if not _may_share_a_row(content, spot.centred):
        return
    alike = len({(block.role, bool(block.heading)) for block in content}) == 1
    for count in range(2, min(len(content), page.plan.columns) + 1):
        room = width - (count - 1) * _GUTTER * page.space
        for cuts in itertools.combinations(range(1, len(content)), count - 1):
            stacks = tuple(content[a:b] for a, b in itertools.pairwise((0, *cuts, len(content))))
            for shares in _SPLITS[count][: 1 if alike else None]:
                heights = [
                    _stack_height(page, s, room * share)
                    for s, share in zip(stacks, shares, strict=True)
                ]
                if (tallest := max(heights)) < math.inf and min(heights) > 0.42 * tallest:
                    waste = sum((tallest - h) * s for h, s in zip(heights, shares, strict=True))
                    # Sections of one kind, each across from its fellow, keep their headings in line.
                    ease = 0.8 if alike and len(content) == count else 1.0
                    clutter = sum(
                        _clutter(page, s, room * share, width)
                        for s, share in zip(stacks, shares, strict=True)
                    )
                    yield _Row((tallest + 0.9 * waste) * ease + clutter, stacks, shares)


def _may_share_a_row(content: Sequence[Block], centred: bool) -> bool:
    """Short lines on a centred page keep to its axis, and small print is never paired with more."""
    notes = {block.role == "note" for block in content}
    substantial = all(b.heading or len(b.items) > 2 or b.role in ("offer", "qr") for b in content)
    return (substantial or not centred) and (len(notes) == 1 or content[0].place == "footer")


def _stack_height(page: Page, content: Sequence[Block], width: float) -> float:
    if any(sizing.least_width(page, block) > width for block in content):
        return math.inf
    return sum(sizing.height_of(page, block, width) + _GAP * page.space for block in content)


def _clutter(page: Page, content: Sequence[Block], width: float, full: float) -> float:
    """The cost, as a height, of a column of odds and ends or of a row of figures that must wrap."""
    ems = 1.6 * sum(not block.heading for block in content[1:])
    for block in content:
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
