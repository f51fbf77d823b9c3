"""Skeletons for pages that are read in the hand, with the head above the matter."""

import itertools

from anypage.composer import blocks, drawings, flow, photos, sides, visuals
from anypage.composer.head import head
from anypage.composer.markup import div, px, tall, wide
from anypage.composer.page import Sheet, Spot
from anypage.composer.palette import Palette
from anypage.composer.skeletons.parts import footer_band, rest, sheet, tall_visual, trim
from anypage.composer.skeletons.registry import skeleton
from anypage.core.outline import Block


@skeleton("band", "small", high=2.2)
def band(page: Sheet) -> tuple[str, ...]:
    """The head on a dark band with a picture at its end, over a plain sheet."""
    top = _head_band(page)
    words = sheet(*flow.spread(page, page.inside()), classes="under-band")
    return "on-paper", top, words, footer_band(page)


@skeleton("bands", "small", high=0.8)
def bands(page: Sheet) -> tuple[str, ...]:
    """Each section on a band of its own, in alternating tones."""
    top = _head_band(page)
    sections = [
        div(f"band section on-{surface}", blocks.block(page, block, page.inside(0, surface)))
        for block, surface in zip(page.take_body(), itertools.cycle(("paper", "tint")))
    ]
    gallery = div("band section", photos.gallery(page, page.inside()))
    return "on-paper", top, *sections, gallery, footer_band(page)


@skeleton("letterhead", "small")
def letterhead(page: Sheet) -> tuple[str, ...]:
    """One plain sheet under a strip of pattern, with a small picture beside the head."""
    if page.landscape:
        return _wide_sheet(page)
    spot = page.inside()
    parts = _opening(page, spot), *flow.spread(page, spot)
    if page.form.light:
        return "on-paper", trim(page, "thin"), sheet(*parts, flow.footer(page, spot, "overlined"))
    return "on-paper", trim(page), sheet(*parts), footer_band(page)


def _wide_sheet(page: Sheet) -> tuple[str, ...]:
    """A sheet with no height for trim. A chart shines on a dark one, unless colours were chosen."""
    own_colours = page.theme.palette in map(Palette.parse, page.style.palettes)
    charted = any(block.role == "chart" for block in page.blocks)
    spot = page.inside(0, "deep" if charted and own_colours and not page.form.light else "paper")
    # A mark belongs beside a name; under a title that is a sentence, it signs the foot.
    signs = not page.brand and len(page.outline.title) > 28
    signs = signs and any(block.place == "footer" for block in page.blocks)
    marks = photos.logos(page, spot.sized(0.15 * spot.width), 0.6) if signs else ""
    parts = _opening(page, spot), *flow.spread(page, spot)
    foot = flow.footer(
        page, spot.sized(spot.width * (0.85 if marks else 1)), "overlined" * (not marks)
    )
    return f"on-{spot.surface}", sheet(
        *parts, div("signed-off row", marks, foot) if marks else foot
    )


@skeleton("rail", "small", 0.55, 1.5)
def rail(page: Sheet) -> tuple[str, ...]:
    """A strip of pattern down the side, and headings in a rail beside their sections."""
    spot = page.inside(page.width - 1.5 * page.edge)
    parts = _opening(page, spot), *flow.railed(page, spot), flow.footer(page, spot, "overlined")
    return "on-paper row", trim(page, "upright"), sheet(*parts)


@skeleton("masthead", "small", high=1.5)
def masthead(page: Sheet) -> tuple[str, ...]:
    """A nameplate between rules, a lead story with a column beside it, and the rest below."""
    spot, centred = page.inside(), page.inside(centred=True)
    dateline = blocks.inline(page, _take_dateline(page, spot), centred, "dateline")
    plate = div("nameplate", head(page, centred, 1.15, height=0.13 * page.height))
    parts = div("masthead", plate, dateline), *_front(page, spot), *rest(page, spot, "overlined")
    return "on-paper", sheet(*parts, classes="close-set")


def _front(page: Sheet, spot: Spot) -> list[str]:
    """Take the picture and the first story, with whatever fills a column beside them."""
    story = page.take(lambda block: block.role == "paragraph" and block.place == "body", 1)
    main, side = flow.columns_of(page, spot)
    height = page.height * visuals.share(page) + flow.stack_height(page, story, main.width)
    room = spot.width > 40 * page.unit and page.plan.columns > 1
    aside = sides.take_to_fill(page, side.width, 1.1 * height) if room else []
    main = main if aside else spot
    picture = tall_visual(page, main) if page.photos or page.job.decorate else ""
    front = [picture, *flow.stack(page, story, main, "feature")]
    return [flow.beside(page, front, aside, side, "front")] if aside else front


def _take_dateline(page: Sheet, spot: Spot) -> list[Block]:
    """Take the opening blocks for as long as they are a few words that share one line."""
    line: list[Block] = []
    for block in page.blocks[:3]:
        short = all(len(item.text) < 50 and not item.title for item in block.items)
        if not short or blocks.line_length(page, [*line, block]) > spot.width / 0.88:
            break
        line.append(block)
    return page.take(most=len(line))


def _head_band(page: Sheet) -> str:
    if not (page.photos or page.form.art):
        title = sheet(head(page, page.inside(0, "deep")), classes="on-deep")
        return div("header", title, trim(page, "thin"))
    width = page.width * (0.24 if page.landscape else 0.33)
    spot = page.inside(page.width - width, "deep")
    height = tall(page.height * min(0.3, visuals.share(page)))
    picture = visuals.visual(page, spot.sized(width), "", wide(width), blend=True)
    title = sheet(head(page, spot), classes="middle")
    return div(
        "header row on-deep" + " cornered" * (page.style.edge == "corner"),
        title,
        picture,
        style=height,
    )


def _opening(page: Sheet, spot: Spot) -> str:
    """Take the head, and across from it a photo, the sender's particulars or an emblem."""
    deserved = page.job.side * (0.04 + 0.75 * visuals.share(page))
    width = min(0.3 * spot.width, 0.3 * page.height, deserved)
    height = 0.0
    if page.photos:
        across = visuals.cameo(page, spot, width)
    elif sender := page.take(_is_the_sender, 1):
        width = 0.38 * spot.width
        particulars = flow.stack(page, sender, spot.sized(width), "bare")
        across = div("sender", *particulars, style=f"max-width:{px(width)}")
    elif page.job.led_by_data and (key := page.take(_is_a_key, 1)):  # up here it costs no height
        width, height = 0.43 * spot.width, 0.11 * page.height
        across = div("across", *flow.stack(page, key, spot.sized(width)), style=wide(width))
    else:
        width = min(width, 6.5 * page.unit)
        across = drawings.emblem(page, spot, width)
    if not across:
        return head(page, spot)
    beside = spot.sized(spot.width - width - 2 * page.gutter)
    return div("opening row", head(page, beside, height=height), across)


def _is_a_key(block: Block) -> bool:
    return block.role == "tags" and len(block.items) < 7 and len(block.heading) < 36


def _is_the_sender(block: Block) -> bool:
    return block.place == "lead" and block.role in ("contacts", "facts") and len(block.items) < 5
