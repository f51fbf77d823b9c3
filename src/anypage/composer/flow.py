"""Arranging blocks in rows and columns, in reading order, so that little room is wasted."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anypage.composer import blocks, photos
from anypage.composer.estimates import Estimate
from anypage.composer.markup import div, wide
from anypage.composer.page import Sheet, Spot
from anypage.core.outline import Block

GAP = 1.7  # between blocks, in units of spacing; css/base.css has a little more down the page
_GUTTER = 2.4  # likewise, between columns
_LONGEST_ROW = 6
_SPLITS = {2: ((0.5, 0.5), (0.62, 0.38), (0.38, 0.62)), 3: ((1 / 3, 1 / 3, 1 / 3),)}


class _Row(NamedTuple):
    cost: float  # a height, in ems
    stacks: tuple[Sequence[Estimate], ...]
    shares: tuple[float, ...]


def body(page: Sheet, spot: Spot) -> list[str]:
    """Rows for all that is left but the footer; spare photos follow the first."""
    built = rows(page, page.take_body(), spot)
    built.insert(min(1, max(0, len(built) - 1)), photos.gallery(page, spot))
    return built


def spread(page: Sheet, spot: Spot) -> list[str]:
    """As `body`, with blocks meant for the side in a column of their own if there is room."""
    places = {block.place for block in page.blocks}
    if spot.width < 38 * page.unit or page.plan.columns < 2 or not places >= {"aside", "body"}:
        return body(page, spot)
    main, side = columns_of(page, spot)
    aside = page.take(lambda block: block.place == "aside")
    return [beside(page, body(page, main), aside, side)]


def columns_of(page: Sheet, spot: Spot) -> tuple[Spot, Spot]:
    """A spot as a main column and a narrow one."""
    gap = GAP * page.gutter
    return spot.sized(0.71 * spot.width - gap), Spot(max(1, 0.29 * spot.width - gap), spot.surface)


def beside(page: Sheet, main: list[str], aside: list[Block], side: Spot, classes: str = "") -> str:
    """Finished parts, and some blocks in the narrow column of `columns_of`."""
    width = wide(side.width + GAP * page.gutter)
    column = div("aside", *stack(page, aside, side), style=width)
    return div(f"spread row {classes}", div("main", *main), column)


def stack(page: Sheet, content: Sequence[Block], spot: Spot, wish: str = "") -> list[str]:
    """Blocks one below another, each in the treatment of that `wish` if it has one."""
    return [blocks.block(page, block, spot, wish=wish) for block in content]


def stack_height(page: Sheet, content: Sequence[Block], width: float) -> float:
    """About how tall `stack` is, in pixels."""
    heights = (page.estimate(block).height(width / page.unit) for block in content)
    return sum(height * page.unit + GAP * page.gutter for height in heights)


def rows(page: Sheet, content: Sequence[Block], spot: Spot) -> list[str]:
    """Blocks in the rows that take the least height and leave the least of it empty."""
    estimates = [page.estimate(block) for block in content]
    best: list[tuple[float, tuple[_Row, ...]]] = [(0.0, ())]
    for end in range(1, len(content) + 1):
        options = (
            (best[start][0] + row.cost, (*best[start][1], row))
            for start in range(max(0, end - _LONGEST_ROW), end)
            for row in _rows_of(page, estimates[start:end], spot)
        )
        best.append(min(options, key=lambda option: option[0]))
    return [_built(page, row, spot) for row in best[-1][1]]


def railed(page: Sheet, spot: Spot) -> list[str]:
    """As `body`, with headings in a rail beside their blocks."""
    page.lengths["rail"] = rail = 0.25 * spot.width
    main = spot.sized(spot.width - rail - GAP * page.gutter)
    built = [photos.gallery(page, spot)]
    content = page.take_body()
    for headed, run in itertools.groupby(content, lambda block: bool(block.heading.strip())):
        if headed:
            built += [blocks.block(page, block, main, railed=True) for block in run]
        else:
            built += rows(page, list(run), spot)
    return built


def footer(page: Sheet, spot: Spot, classes: str = "") -> str:
    """The footer's blocks: beside a QR code, on one line if they are short, or else in rows."""
    content = page.take(lambda block: block.place == "footer")
    codes = [block for block in content if block.role == "qr"]
    if codes and (rest := [block for block in content if block.role != "qr"]):
        page.set_size(".footer", page.unit * (1.15 if page.form.display else 0.95))
        words = stack(page, rest, Spot(max(1, spot.width - 9 * page.unit), spot.surface))
        code = stack(page, codes, Spot(7 * page.unit, spot.surface, centred=True))
        return div(
            f"footer coded row {'lone ' * spot.centred}{classes}", div("words", *words), *code
        )
    if not content:
        return ""
    fitting = spot.width / blocks.line_length(page, content)
    lone = [len(block.items) for block in content] == [1] and content[0].role == "contacts"
    most = (
        1.05 + 0.25 * lone + 0.1 * any(block.role == "contacts" for block in content)
        if page.form.display and not page.form.couple
        else 0.98 + 0.07 * page.form.couple
    )
    page.set_size(".footer", page.unit * min(most, max(0.86, fitting)))
    if fitting > 0.86:
        return blocks.inline(page, content, spot, f"footer {classes}")
    if any(block.role == "offer" for block in content):
        return div(f"footer {classes}", *stack(page, content, spot._replace(centred=True)))
    return div(f"footer {classes}", *rows(page, content, spot))


def _rows_of(page: Sheet, content: Sequence[Estimate], spot: Spot) -> Iterator[_Row]:
    """Each way to set these blocks as one row."""
    width, gap = spot.width / page.unit, GAP * page.gutter / page.unit
    if len(content) == 1:
        yield _Row(content[0].height(width) + gap, (content,), (1.0,))
    if not _may_share_a_row([estimate.block for estimate in content], spot.centred):
        return
    if any(_is_a_line(page, estimate) for estimate in content):
        return
    alike = len({(e.block.role, bool(e.block.heading)) for e in content}) == 1
    for count in range(2, min(len(content), page.plan.columns) + 1):
        room = width - (count - 1) * gap * _GUTTER / GAP
        # Like sections, each across from its fellow, keep their headings in line.
        ease = 0.8 if alike and len(content) == count else 1.0
        for cuts in itertools.combinations(range(1, len(content)), count - 1):
            stacks = tuple(content[a:b] for a, b in itertools.pairwise((0, *cuts, len(content))))
            for shares in _SPLITS[count][: 1 if alike else None]:
                columns = list(zip(stacks, shares, strict=True))
                if all(e.least <= room * share for column, share in columns for e in column):
                    yield _Row(ease * _cost(page, columns, room, gap, spot), stacks, shares)


def _cost(
    page: Sheet,
    columns: list[tuple[Sequence[Estimate], float]],
    room: float,
    gap: float,
    spot: Spot,
) -> float:
    """A row's height, and more for the room that it wastes and for its clutter."""
    heights = [sum(e.height(room * share) + gap for e in column) for column, share in columns]
    tallest = max(heights)
    # A panel stretches to its neighbour's height; bare words would hang beside it.
    stretches = any(e.block.role == "offer" for column, _ in columns for e in column)
    if min(heights) < (0.55 if spot.centred and not stretches else 0.4) * tallest:
        return math.inf
    waste = sum((tallest - h) * share for h, (_, share) in zip(heights, columns, strict=True))
    clutter = sum(_clutter(page, column, room * share, room) for column, share in columns)
    uneven = len({bool(column[0].block.heading) for column, _ in columns}) > 1
    clutter += 3.0 * uneven  # headings that start at different heights
    return tallest + (0.5 if stretches else 0.9) * waste + clutter


def _clutter(page: Sheet, column: Sequence[Estimate], width: float, full: float) -> float:
    """The cost of a column of odds and ends, and of a row of figures that must wrap in it."""
    ems = 1.6 * sum(not estimate.block.heading for estimate in column[1:])
    for estimate in column:
        ems += 1.2 * (page.form.display and not _is_substantial(estimate.block))
        if estimate.treatment.abreast and estimate.treatment.name != "stack":
            ems += 4.5 * (estimate.columns(width) < estimate.columns(full))
    return ems


def _may_share_a_row(content: Sequence[Block], centred: bool) -> bool:
    """Short lines on a centred page keep to its axis, and small print is never paired with more."""
    if centred and not all(map(_is_substantial, content)):
        return False
    return len({block.role == "note" for block in content}) == 1 or content[0].place == "footer"


def _is_a_line(page: Sheet, estimate: Estimate) -> bool:
    """Whether a block runs across the page, and would only be cramped beside another."""
    block, name = estimate.block, estimate.treatment.name
    headline = block.role == "facts" and name == "row" and page.form.display
    long = len(block.items) > 1 and sum(len(item.value) for item in block.items) > 14
    return name == "strap" or (headline and long and not page.landscape)


def _is_substantial(block: Block) -> bool:
    return bool(block.heading) or len(block.items) > 2 or block.role in ("offer", "qr")


def _wants_a_panel(page: Sheet, block: Block, row: Sequence[Block], spot: Spot) -> bool:
    """Panels hold a chart, lists that stand beside something, and the parts of a thin document."""
    if page.form.display or page.form.packed or page.style.card == "open" or spot.centred:
        return False
    listed = all(b.heading for b in row) and block.role in ("list", "checklist")
    thin = page.thin and bool(block.heading) and len(page.job.content.blocks) > 2
    return page.estimate(block).treatment.shape == "columns" or (bool(row) and listed) or thin


def _built(page: Sheet, row: _Row, spot: Spot) -> str:
    stacks = [[estimate.block for estimate in column] for column in row.stacks]
    if len(stacks) == 1:
        (lone,) = stacks[0]
        return blocks.block(page, lone, spot, panelled=_wants_a_panel(page, lone, [], spot))
    room = spot.width - (len(stacks) - 1) * _GUTTER * page.gutter
    fellows = [block for column in stacks for block in column] * (max(map(len, stacks)) == 1)
    columns = [
        [
            blocks.block(
                page, b, spot.sized(room * share), panelled=_wants_a_panel(page, b, fellows, spot)
            )
            for b in column
        ]
        for column, share in zip(stacks, row.shares, strict=True)
    ]
    tracks = " ".join(f"{share * 100:.0f}fr" for share in row.shares)
    loose = " loose" * (page.form.display and not any(b.heading for s in stacks for b in s))
    return div(
        f"group{loose}",
        *(column[0] if len(column) == 1 else div("main", *column) for column in columns),
        style=f"grid-template-columns:{tracks}" * (len(set(row.shares)) > 1),
    )
