"""Skeletons whose parts stand side by side."""

import itertools

from anypage.composer import flow, photos, sides, visuals
from anypage.composer.head import head, top_line
from anypage.composer.markup import div, tall, wide
from anypage.composer.page import Sheet, Spot
from anypage.composer.skeletons.parts import (
    panel_of,
    rest,
    sheet,
    side_visual,
    stickered,
    tall_visual,
    trim,
)
from anypage.composer.skeletons.registry import skeleton
from anypage.core.outline import Block


@skeleton("split", "large", 1.1)
def split(page: Sheet) -> tuple[str, ...]:
    """A picture from top to bottom, then the words."""
    return "on-paper row", *_halves(page)


@skeleton("split-end", "large", 0.95)
def split_end(page: Sheet) -> tuple[str, ...]:
    """The words, then a picture from top to bottom."""
    seam = trim(page, "upright thin") * bool(page.photos)
    picture, words = _halves(page)
    return "on-paper row", words, seam, picture


@skeleton("sidebar", "small", 0.6, 2)
def sidebar(page: Sheet) -> tuple[str, ...]:
    """A dark column of picture and particulars, then the head and the main matter."""
    return "on-paper row", *_with_sidebar(page, "deep")


@skeleton("sidebar-end", "small", 0.6, 2)
def sidebar_end(page: Sheet) -> tuple[str, ...]:
    """The head and the main matter, then a tinted column of particulars."""
    side, main = _with_sidebar(page, "tint")
    return "on-paper row", main, side


@skeleton("panel", "small", 1.15, 2.6)
def panel(page: Sheet) -> tuple[str, ...]:
    """The head and a picture on a dark panel, with the rest beside it."""
    few = sum(len(block.items) + len(block.rows) for block in page.blocks) < 7
    width = page.width * (0.48 if few and (page.photos or page.form.display) else 0.35)
    dark, spot = page.inside(width, "deep"), page.inside(page.width - width)
    title = sheet(head(page, dark, height=0.42 * page.height), classes="snug open-below")
    picture = tall_visual(page, dark.sized(width), factor=0.7, blend=True)
    words = sheet(*rest(page, spot, "overlined"), classes="middle" * few)
    return "on-paper row", div("side on-deep", title, picture, style=wide(width)), words


@skeleton("trifold", "large", 1.2, 2.2)
def trifold(page: Sheet) -> tuple[str, ...]:
    """Three equal panels: a front with the head and picture, and two of matter."""
    width = page.width / 3
    page.lengths["inset"] = inset = 0.62 * page.margin
    dark, left, right = (Spot(width - 2 * inset, surface) for surface in ("deep", "paper", "tint"))
    title = div("fold open-below", head(page, dark, height=0.35 * page.height))
    picture = tall_visual(page, dark.sized(width), blend=True)
    first, second = _in_two(page, page.take_body(), left.width)
    middle = *flow.stack(page, first, left), photos.gallery(page, left)
    last = *flow.stack(page, second, right), flow.footer(page, right, "overlined")
    return (
        "on-paper row",
        div("side on-deep", title, picture, style=wide(width)),
        panel_of("fold even", "", *middle),
        panel_of("fold even on-tint", "", *last),
    )


def _halves(page: Sheet) -> tuple[str, str]:
    """A column of picture and a column of words."""
    width = page.width * min(0.46, max(0.2, visuals.share(page) * 1.08))
    picture = _picture_column(page, width)
    spot = page.inside(page.width - width - page.edge / 2, centred=page.style.centred)
    middle = "middle" * (page.form.display and len(page.blocks) < 2)
    # With little below the title, the brand shares in the spare height and stands clear of it.
    brand = top_line(page, spot) if page.brand and len(page.blocks) < 3 and not middle else ""
    parts = brand, head(page, spot), *flow.spread(page, spot), flow.footer(page, spot)
    return picture, sheet(*parts, classes=middle)


def _picture_column(page: Sheet, width: float) -> str:
    """The picture, with an aside on a panel at its foot or else a sticker on its corner."""
    roomy = width > 14 * page.unit and not page.form.display
    aside = page.take(lambda block: _suits_a_panel(page, block, width), 1) if roomy else []
    if not aside:
        picture = side_visual(page, width)
        return stickered(page, picture, width, "side") if width > 0.3 * page.job.side else picture
    page.lengths["inset"] = inset = 0.55 * page.margin
    picture = visuals.visual(page, Spot(width), "grow", tall(0.7 * width))
    words = flow.stack(page, aside, Spot(width - 2 * inset, "accent-2"), "plain")
    return div("side", picture, div("aside-panel on-accent-2", *words), style=wide(width))


def _suits_a_panel(page: Sheet, block: Block, width: float) -> bool:
    apart = block.place == "aside" or page.estimate(block).treatment.name == "boxed"
    return apart and flow.stack_height(page, [block], 0.8 * width) < 0.42 * page.height


def _with_sidebar(page: Sheet, surface: str) -> tuple[str, str]:
    """A sidebar, where a photo stands above the particulars and an illustration below them."""
    width = page.width * (0.27 if page.landscape else 0.33)
    page.lengths["inset"] = inset = 0.66 * page.margin
    side, main = (
        Spot(width - 2 * inset, surface),
        page.inside(page.width - width + 0.3 * page.margin),
    )
    above = cameo = below = ""
    height = tall(0.85 * width * min(1, page.scale))
    if page.photos and page.style.picture != "square" and not page.landscape:
        cameo = visuals.cameo(page, side, 0.86 * side.width)
    elif page.photos:
        above = visuals.visual(page, side.sized(width), "spare", height)
    elif page.scale > 1 and not any(b.role == "entries" for b in page.blocks):  # a career is sober
        below = visuals.visual(page, side.sized(width), "spare", height, blend=True)
    head_start = 9 * page.unit - 0.85 * width * bool(above or cameo or below)
    aside = sides.take_to_balance(page, side.width, main.width, head_start)
    column = div("fold", cameo, *flow.stack(page, aside, side))
    words = sheet(head(page, main), *rest(page, main, "overlined"), classes="beside")
    return panel_of(f"side on-{surface}", wide(width), above, column, below), words


def _in_two(page: Sheet, content: list[Block], width: float) -> tuple[list[Block], list[Block]]:
    """The blocks cut where the two parts are most alike in height."""
    reached = [0.0, *itertools.accumulate(flow.stack_height(page, [b], width) for b in content)]
    cut = min(range(len(reached)), key=lambda i: abs(reached[i] - 0.54 * reached[-1]))
    return content[:cut], content[cut:]
