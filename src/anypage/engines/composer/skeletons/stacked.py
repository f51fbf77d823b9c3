"""Skeletons whose parts lie one above another."""

import itertools

from anypage.core.colors import luminance
from anypage.core.outline import Block
from anypage.engines.composer import blocks, flow, sides, visuals
from anypage.engines.composer.head import brand_line, head
from anypage.engines.composer.markup import div, px, shape
from anypage.engines.composer.page import Page, Spot
from anypage.engines.composer.skeletons.registry import (
    footer_band,
    sheet,
    skeleton,
    stickered,
    tall_visual,
    trim,
)


@skeleton("hero", "large", high=1.2)
def hero(page: Page) -> tuple[str, ...]:
    """A picture across the top, and everything else below it."""
    spot = page.inside(centred=page.style.centred)
    picture = tall_visual(page, spot.sized(page.width), "slanted" * (page.style.picture == "slant"))
    picture = stickered(page, picture, page.width)
    words = sheet(
        head(page, spot, 0.8 if page.job.content.photos else 0.9),
        *flow.body(page, spot),
        classes="snug",
    )
    return "on-paper", picture, words, footer_band(page)


@skeleton("poster", "large", high=1.2)
def poster(page: Page) -> tuple[str, ...]:
    """A great title, a picture rising from a band of the key facts, and the details."""
    spot = page.inside(centred=page.style.centred)
    facts = _take_key_facts(page)
    top = sheet(head(page, spot), classes="snug open-below")
    arched = len(page.photos) == 1 and page.style.picture in ("arch", "round")
    picture = tall_visual(page, spot.sized(page.width), "cut-arch haloed" * arched, blend=True)
    picture = stickered(page, picture, page.width)
    surface = page.theme.against("paper") if facts else "deep"
    band = div(
        f"band on-{surface}", *flow.stack(page, facts, page.inside(0, surface, spot.centred))
    )
    below = spot if facts else spot._replace(surface="deep")
    rest = sheet(
        *flow.body(page, below),
        flow.footer(page, below),
        classes=f"snug on-{below.surface} under-band",
    )
    return "on-paper", top, picture, band, rest


@skeleton("marquee", "large", high=1.1)
def marquee(page: Page) -> tuple[str, ...]:
    """The brand, a wide picture, then the title and the price on a dark band."""
    spot = page.inside()
    top = div("band", brand_line(page, spot))
    picture = tall_visual(page, spot.sized(page.width))
    price = page.take(
        lambda b: (
            b.role == "offer"
            and len(b.items) == 1
            and 0 < len(b.items[0].value) < 14
            and not b.items[0].text
        ),
        1,
    )
    dark = page.inside(0, "deep")
    title = head(page, dark.sized(dark.width * (0.62 if price else 1)), 0.9)
    tag = div(
        "price-tag",
        *(blocks.block(page, b, dark.sized(dark.width * 0.34), wish="bare") for b in price),
    )
    band = div("band title-band row on-deep", title, tag)
    return (
        "on-paper",
        top,
        picture,
        band,
        sheet(*flow.body(page, spot), classes="snug under-band"),
        footer_band(page, 0, "tint"),
    )


@skeleton("type", "none")
def type_only(page: Page) -> tuple[str, ...]:
    """Type as the picture: a title as large as can be on a field of colour, details at the foot."""
    surface = (
        "accent" if luminance(page.theme.palette.paper) > 0.75 and page.form.display else "paper"
    )
    spot = page.inside(0, surface)
    top = head(page, spot, 1.45)
    details = div("details", *flow.body(page, spot), flow.footer(page, spot))
    return f"on-{surface}", sheet(top, details), trim(page, "thick")


@skeleton("band", "small", high=2.2)
def band(page: Page) -> tuple[str, ...]:
    """The head on a dark band with a picture at its end, over a plain sheet."""
    top = _head_band(page)
    return (
        "on-paper",
        top,
        sheet(*flow.spread(page, page.inside()), classes="under-band"),
        footer_band(page, 0, "tint"),
    )


@skeleton("bands", "small", high=0.8)
def bands(page: Page) -> tuple[str, ...]:
    """Each section on a band of its own, in alternating tones."""
    top = _head_band(page)
    content = page.take(lambda block: block.place != "footer")
    sections = []
    for block, surface in zip(content, itertools.cycle(("paper", "tint")), strict=False):
        built = blocks.block(page, block, page.inside(0, surface))
        sections.append(div(f"band section on-{surface}", built))
    return (
        "on-paper",
        top,
        *sections,
        div("band section", visuals.gallery(page, page.inside())),
        footer_band(page),
    )


@skeleton("letterhead", "small")
def letterhead(page: Page) -> tuple[str, ...]:
    """One plain sheet under a strip of pattern, with a small picture beside the head."""
    spot = page.inside()
    words = sheet(
        _head_with_cameo(page, spot), *flow.spread(page, spot), flow.footer(page, spot, "overlined")
    )
    return "on-paper", trim(page), words


@skeleton("rail", "small", 0.55, 1.5)
def rail(page: Page) -> tuple[str, ...]:
    """A strip of pattern down the side, and headings in a rail beside their sections."""
    spot = page.inside(page.width - 1.5 * page.edge)
    words = sheet(
        _head_with_cameo(page, spot), *flow.railed(page, spot), flow.footer(page, spot, "overlined")
    )
    return "on-paper row", trim(page, "upright"), words


@skeleton("masthead", "small", high=1.5)
def masthead(page: Page) -> tuple[str, ...]:
    """A nameplate between rules, a lead story with a column beside it, and the rest below."""
    spot = page.inside()
    centred = spot._replace(centred=True)
    dateline = blocks.inline(page, _take_dateline(page, spot), centred, "dateline")
    plate = div("nameplate", head(page, centred, 1.15, height=0.13 * page.height))
    story = page.take(lambda block: block.role == "paragraph" and block.place == "body", 1)
    main, side = flow.columns_of(page, spot)
    tall = page.height * visuals.share(page) + flow.stack_height(page, story, main.width)
    room = spot.width > 40 * page.unit and page.plan.columns > 1
    aside = sides.take_to_fill(page, side.width, 1.1 * tall) if room else []
    main = main if aside else spot
    front = [tall_visual(page, main) if page.photos or page.job.decorate else ""]
    front += [blocks.block(page, block, main, wish="feature") for block in story]
    if aside:
        front = [flow.beside(page, front, aside, side, "front")]
    rest = (*flow.body(page, spot), flow.footer(page, spot, "overlined"))
    return "on-paper", sheet(div("masthead", plate, dateline), *front, *rest, classes="close-set")


def _take_dateline(page: Page, spot: Spot) -> list[Block]:
    """Take the opening blocks for as long as they are a few words that share one line."""
    line: list[Block] = []
    for block in page.blocks[:3]:
        short = all(len(item.text) < 50 and not item.title for item in block.items)
        if not short or blocks.line_length(page, [*line, block]) > spot.width / 0.88:
            break
        line.append(block)
    return page.take(most=len(line))


@skeleton("bento", "large", 0.45, 2)
def bento(page: Page) -> tuple[str, ...]:
    """The head, the picture and every block as tiles of one grid."""
    gap, pad = 0.35 * page.margin, 0.6 * page.margin
    page.lengths |= {"seam": gap, "inset": pad}
    width = page.width - 2 * gap
    wide = page.width > 0.9 * page.height
    loud = page.theme.against("paper", "accent" if page.form.display else "deep")
    title = div(
        f"cell grow on-{loud}", head(page, Spot(width * (0.6 if wide else 1) - 2 * pad, loud), 0.85)
    )
    if wide:
        size = f"width:{px(0.4 * width - gap)};min-height:{px(page.height * visuals.share(page))}"
        rows = [
            div(
                "cells-across grow row",
                title,
                visuals.visual(page, Spot(0.4 * width), "rounded", size),
            )
        ]
    else:
        rows = [
            title.replace("cell grow", "cell", 1),
            tall_visual(page, Spot(width), "rounded", 0.85),
        ]
    surfaces = itertools.cycle(("tint", "tone-2", "deep" if loud != "deep" else "tone-1"))
    content = page.take(lambda block: block.place != "footer")
    while content:
        pair = len(content) > 1 and all(
            page.estimate(b).least * page.unit < width / 2 - 2.5 * pad for b in content[:2]
        )
        taken, content = content[: 1 + pair], content[1 + pair :]
        inner = (width + gap) / len(taken) - gap - 2 * pad
        tiles = (
            div(
                f"cell even on-{s}",
                blocks.block(page, b, Spot(inner, s), wish="bare" * (b.role == "offer")),
            )
            for b, s in zip(taken, surfaces, strict=False)
        )
        rows.append(div("cells-across row", *tiles))
    return "on-paper", div(
        "bento", *rows, visuals.gallery(page, Spot(width)), flow.footer(page, Spot(width - 2 * pad))
    )


def _take_key_facts(page: Page) -> list[Block]:
    """Take the page's first two or three facts, if it has them. Any more stay where they are."""
    for index, block in enumerate(page.blocks):
        if block.role == "facts" and block.place != "footer" and not block.heading:
            count = len(block.items)
            cut = (
                count
                if count < 4
                else 2 + (sum(len(i.value) for i in block.items[:3]) < 38 and count > 4)
            )
            if count < 2 or page.estimate(block).treatment.name == "run":
                break
            return [page.take_items(index, cut)]
    return []


def _head_band(page: Page) -> str:
    if not (page.photos or page.form.art):
        return div(
            "header",
            sheet(head(page, page.inside(0, "deep")), classes="on-deep"),
            trim(page, "thin"),
        )
    width = page.width * (0.24 if page.landscape else 0.33)
    spot = page.inside(page.width - width, "deep")
    picture = visuals.visual(page, spot.sized(width), "", f"width:{px(width)}", blend=True)
    least = f"min-height:{px(page.height * min(0.3, visuals.share(page)))}"
    return div(
        "header row on-deep",
        sheet(head(page, spot), classes="middle"),
        picture or shape("visual"),
        style=least,
    )


def _head_with_cameo(page: Page, spot: Spot) -> str:
    """The head, and across from it a photo, the sender's particulars or an emblem."""
    width = min(
        0.3 * spot.width, 0.3 * page.height, page.job.side * (0.04 + 0.75 * visuals.share(page))
    )
    if page.photos:
        across = visuals.cameo(page, spot, width)
    elif sender := page.take(
        lambda b: b.place == "lead" and b.role in ("contacts", "facts") and len(b.items) < 5, 1
    ):
        width = 0.38 * spot.width
        particulars = blocks.block(page, sender[0], spot.sized(width), wish="bare")
        across = div("sender", particulars, style=f"max-width:{px(width)}")
    else:
        width = min(width, 6.5 * page.unit)
        across = visuals.emblem(page, spot, width)
    if not across:
        return head(page, spot)
    return div("opening row", head(page, spot.sized(spot.width - width - 2 * page.gutter)), across)
