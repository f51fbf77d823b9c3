"""Skeletons whose parts stand side by side."""

import itertools

from msgspec.structs import replace

from anypage.core.outline import Block
from anypage.engines.composer import blocks, flow, lettering, sides, visuals
from anypage.engines.composer.head import brand_line, head
from anypage.engines.composer.markup import div, px, shape
from anypage.engines.composer.page import Page, Spot
from anypage.engines.composer.skeletons.registry import (
    sheet,
    skeleton,
    stickered,
    tall_visual,
    trim,
)


@skeleton("split", "large", 1.1)
def split(page: Page) -> tuple[str, ...]:
    """A picture from top to bottom, then the words."""
    return "on-paper row", *_halves(page)


@skeleton("split-end", "large", 0.95)
def split_end(page: Page) -> tuple[str, ...]:
    """The words, then a picture from top to bottom."""
    picture, words = _halves(page)
    return (
        "on-paper row",
        words,
        trim(page, "upright thin") * bool(page.job.content.photos),
        picture,
    )


@skeleton("sidebar", "small", 0.6, 2)
def sidebar(page: Page) -> tuple[str, ...]:
    """A dark column of picture and particulars, then the head and the main matter."""
    return "on-paper row", *_with_sidebar(page, "deep")


@skeleton("sidebar-end", "small", 0.6, 2)
def sidebar_end(page: Page) -> tuple[str, ...]:
    """The head and the main matter, then a tinted column of particulars."""
    side, main = _with_sidebar(page, "tint")
    return "on-paper row", main, side


@skeleton("panel", "small", 1.15, 2.6)
def panel(page: Page) -> tuple[str, ...]:
    """The head and a picture on a dark panel, with the rest beside it."""
    light = sum(len(block.items) + len(block.rows) for block in page.blocks) < 7
    width = page.width * (0.48 if light else 0.35)
    dark, spot = page.inside(width, "deep"), page.inside(page.width - width)
    title = sheet(head(page, dark, height=0.42 * page.height), classes="snug open-below")
    picture = tall_visual(page, dark.sized(width), factor=0.7, blend=True)
    words = sheet(
        *flow.body(page, spot), flow.footer(page, spot, "overlined"), classes="middle" * light
    )
    return "on-paper row", div("side on-deep", title, picture, style=f"width:{px(width)}"), words


@skeleton("showcase", "large", 0.75, 2)
def showcase(page: Page) -> tuple[str, ...]:
    """The head beside a shaped picture, over a band with the details."""
    spot = page.inside()
    longest = lettering.line_widths(page.outline.title, page.theme.faces["display"])[-1]
    spare = spot.width - 0.8 * longest * page.job.side * page.form.title
    width = min(max(0.4 * spot.width, min(spare, 0.5 * spot.width)), 0.7 * page.height)
    top = brand_line(page, spot)
    picture = stickered(
        page, visuals.cameo(page, spot, width, grow=True), 0.85 * width, "side stuck"
    )
    beside = spot.sized(spot.width - width - 2 * page.gutter)
    title = head(page, beside, 0.95, height=0.4 * page.height * min(1.6, page.scale))
    pitch = [blocks.block(page, block, beside, wish="bare") for block in _take_pitch(page)]
    opening = div("opening showing grow row", div("main", title, *pitch), picture)
    dark = page.inside(0, "deep", page.style.centred)
    calls = [
        blocks.block(page, b, dark, wish="bare")
        for b in page.take(lambda b: b.role == "offer" and not any(i.value for i in b.items))
    ]
    rest = sheet(
        *calls, *flow.body(page, dark), flow.footer(page, dark), classes="snug apron on-deep"
    )
    return "on-paper", sheet(top, opening, classes="open-below" * bool(rest)), rest


def _take_pitch(page: Page) -> list[Block]:
    """Take what goes under the title: a paragraph, or else the first of several offers."""
    if pitch := page.take(lambda block: block.role == "paragraph" and block.place == "body", 1):
        return pitch
    for index, block in enumerate(page.blocks):
        if block.role == "offer" and len(block.items) > 1 and not block.items[1].value:
            return [page.take_items(index, 1)]
    return []


@skeleton("stub", "small", 1.7)
def stub(page: Page) -> tuple[str, ...]:
    """A ticket: picture, main part, and a stub beyond a perforation."""
    surface, width = page.theme.against("paper"), 0.22 * page.width
    side = 0.19 * page.width * min(1.05, page.scale) ** 1.5
    picture = visuals.visual(page, Spot(side), "", f"width:{px(side)}")
    end = Spot(width - 1.1 * page.margin, surface, centred=True)
    torn = [part for b in _take_for_stub(page) for part in _on_stub(page, b, end)] or [
        brand_line(page, end)
    ]
    classes, size = f"stub on-{surface}", f"width:{px(width)}"
    counterfoil = div(classes, *torn, visuals.gallery(page, end), style=size) or shape(
        classes, size
    )
    spot = page.inside(page.width - side - width, centred=page.style.centred)
    title = head(page, spot, height=0.34 * page.height * min(1, page.scale))
    return (
        "on-paper row",
        picture,
        sheet(title, *flow.body(page, spot), flow.footer(page, spot)),
        counterfoil,
    )


def _take_for_stub(page: Page) -> list[Block]:
    """What is meant for the side; failing that the shortest facts, an offer or the small print."""
    if torn := page.take(lambda block: block.place == "aside" or block.role == "qr"):
        return torn
    for index, block in enumerate(page.blocks):
        if block.role == "facts" and len(block.items) > 3:
            cut = max(3, len(block.items) - 4)
            page.blocks[index] = replace(block, items=block.items[:cut])
            return [Block("facts", items=block.items[cut:])]
    return page.take(lambda b: b.role == "offer", 1) or page.take(lambda b: b.place == "footer")


def _on_stub(page: Page, block: Block, spot: Spot) -> list[str]:
    """A block on the stub. Of facts, a row and a seat are large, and the rest follow them."""
    short = tuple(item for item in block.items if len(item.value) < 4)
    if block.role != "facts" or not short or short == block.items:
        return [blocks.block(page, block, spot, wish="bare" * (block.role == "offer"))]
    rest = Block("facts", items=tuple(item for item in block.items if item not in short))
    return [
        blocks.block(page, replace(block, items=short), spot),
        blocks.block(page, rest, spot, wish="bare"),
    ]


@skeleton("strip", "small", 3.6)
def strip(page: Page) -> tuple[str, ...]:
    """A long, low banner: picture, head, deal and button in a single line."""
    side = min(0.17 * page.width, 1.6 * page.height)
    picture = visuals.visual(page, Spot(side), "", f"width:{px(side)}")
    offers = page.take(lambda block: block.role == "offer" and not block.heading)
    *deals, call = [replace(b, items=(i,)) for b in offers for i in b.items] or [Block("offer")]
    under = page.take(lambda block: block.role == "paragraph", 1)
    particulars = page.take(lambda block: block.place != "lead")
    count = len(deals) + bool(call.items) + bool(particulars) + bool(page.photos)
    room = page.width - side - 2 * page.margin * (count + 2)
    width = min(0.25, 0.5 / max(1, count)) * room
    spot, cell = Spot(max(1, room - width * count)), Spot(width, centred=True)
    title = div(
        "main",
        head(page, spot, height=0.46 * page.height * min(1.1, page.scale)),
        *flow.stack(page, under, spot),
    )
    size = f"max-width:{px(width)}"
    cells = [
        div(
            "cell-of-lane",
            *(blocks.block(page, b, cell, wish="row") for b in particulars),
            style=size,
        )
    ]
    cells += [
        div("cell-of-lane", blocks.block(page, deal, cell, wish="panel"), style=size)
        for deal in deals
    ]
    cells += [div("cell-of-lane", blocks.block(page, call, cell, wish="button"), style=size)]
    return "on-paper row", picture, div("lane row", title, *cells, visuals.gallery(page, cell))


@skeleton("trifold", "large", 1.2, 2.2)
def trifold(page: Page) -> tuple[str, ...]:
    """Three equal panels: a front with the head and picture, and two of matter."""
    width, pad = page.width / 3, 0.62 * page.margin
    page.lengths["inset"] = pad
    dark, left, right = (Spot(width - 2 * pad, surface) for surface in ("deep", "paper", "tint"))
    title = div("fold open-below", head(page, dark, height=0.35 * page.height))
    front = div(
        "side on-deep",
        title,
        tall_visual(page, dark.sized(width), blend=True),
        style=f"width:{px(width)}",
    )
    first, second = _in_two(page, page.take(lambda block: block.place != "footer"), left.width)
    middle = div("fold even", *flow.stack(page, first, left), visuals.gallery(page, left))
    last = div(
        "fold even on-tint", *flow.stack(page, second, right), flow.footer(page, right, "overlined")
    )
    return "on-paper row", front, middle, last


def _halves(page: Page) -> tuple[str, str]:
    """A column of picture, with any aside on a panel at its foot, and a column of words."""
    width = page.width * min(0.46, max(0.2, visuals.share(page) * 1.08))
    page.lengths["inset"] = inset = 0.55 * page.margin
    roomy = width > 14 * page.unit and not page.form.display
    aside = page.take(lambda b: _suits_a_panel(page, b, width), 1) if roomy else []
    size = f"width:{px(width)}"
    picture = visuals.visual(
        page, Spot(width), "grow" * bool(aside), f"min-height:{px(0.7 * width)}" if aside else size
    )
    if aside:
        words = blocks.block(page, aside[0], Spot(width - 2 * inset, "accent-2"), wish="plain")
        picture = div("side", picture, div("aside-panel on-accent-2", words), style=size)
    elif width > 0.3 * page.job.side:
        picture = stickered(page, picture, width, "side")
    spot = page.inside(page.width - width - page.edge / 2, centred=page.style.centred)
    middle = "middle" * (page.form.display and len(page.blocks) < 2)
    return picture, sheet(
        head(page, spot), *flow.spread(page, spot), flow.footer(page, spot), classes=middle
    )


def _suits_a_panel(page: Page, block: Block, width: float) -> bool:
    apart = block.place == "aside" or page.estimate(block).treatment.name == "boxed"
    return apart and flow.stack_height(page, [block], 0.8 * width) < 0.42 * page.height


def _with_sidebar(page: Page, surface: str) -> tuple[str, str]:
    width, pad = page.width * (0.25 if page.landscape else 0.33), 0.66 * page.margin
    page.lengths["inset"] = pad
    side, spot = Spot(width - 2 * pad, surface), page.inside(page.width - width + 0.3 * page.margin)
    shown = bool(page.photos) or page.scale > 1
    cut = bool(page.photos) and page.style.picture != "square" and not page.landscape
    if cut:
        picture = visuals.cameo(page, side, 0.86 * side.width)
    else:
        height = f"min-height:{px(0.85 * width * min(1, page.scale))}"
        picture = (
            visuals.visual(page, side.sized(width), "spare", height, blend=True) if shown else ""
        )
    aside = sides.take_to_balance(
        page, side.width, spot.width, 9 * page.unit - 0.85 * width * shown
    )
    column = div("fold", picture * cut, *flow.stack(page, aside, side))
    parts = (picture * (not cut), column) if page.job.content.photos else (column, picture)
    main = sheet(
        head(page, spot),
        *flow.body(page, spot),
        flow.footer(page, spot, "overlined"),
        classes="beside",
    )
    classes, size = f"side on-{surface}", f"width:{px(width)}"
    return div(classes, *parts, style=size) or shape(classes, size), main


def _in_two(page: Page, content: list[Block], width: float) -> tuple[list[Block], list[Block]]:
    """The blocks cut where the two parts are most alike in height."""
    reached = [0.0, *itertools.accumulate(flow.stack_height(page, [b], width) for b in content)]
    cut = min(range(len(reached)), key=lambda i: abs(reached[i] - 0.54 * reached[-1]))
    return content[:cut], content[cut:]
