"""Skeletons for pages seen from afar, in which a picture and a great title come first."""

import itertools

from anypage.composer import blocks, edges, flow, lettering, photos, visuals
from anypage.composer.grouping import PRICE
from anypage.composer.head import head, top_line
from anypage.composer.markup import div, tall, wide
from anypage.composer.page import Sheet, Spot
from anypage.composer.skeletons.parts import (
    footer_band,
    rest,
    sheet,
    stickered,
    tall_visual,
    trim,
)
from anypage.composer.skeletons.registry import skeleton
from anypage.core.colors import luminance
from anypage.core.outline import Block


@skeleton("hero", "large", high=1.2)
def hero(page: Sheet) -> tuple[str, ...]:
    """A picture across the top, and everything else below it."""
    spot = page.inside(centred=page.style.centred)
    picture = tall_visual(page, spot.sized(page.width), cut=edges.cut(page))
    picture = stickered(page, picture, page.width)
    title = head(page, spot, 0.8 if page.job.content.photos else 0.9)
    words = sheet(title, *flow.body(page, spot), classes="snug under-band")
    return "on-paper", picture, words, footer_band(page)


@skeleton("poster", "large", high=1.2)
def poster(page: Sheet) -> tuple[str, ...]:
    """A great title, a picture rising from a band of the key facts, and the details."""
    spot = page.inside(centred=page.style.centred)
    facts = _take_key_facts(page)
    top = sheet(head(page, spot), classes="snug open-below")
    arched = len(page.photos) == 1 and page.style.picture in ("arch", "round")
    cut = edges.cut(page, above=True) * (not arched)
    picture = tall_visual(
        page, spot.sized(page.width), "cut-arch haloed" * arched, blend=True, cut=cut
    )
    picture = stickered(page, picture, page.width)
    loud, page.shouted = spot._replace(surface=page.theme.against("paper")), bool(facts)
    band = div(f"band on-{loud.surface}", *flow.stack(page, facts, loud))
    below = spot if facts else spot._replace(surface="deep")
    details = sheet(*flow.body(page, below), classes=f"snug details-band on-{below.surface}")
    calls = any(block.role in ("contacts", "qr", "offer") for block in page.blocks)
    foot = footer_band(page, loud.surface if calls and not facts else "deep")
    return "on-paper", top, picture, band, details, foot


@skeleton("offset", "large", 0.6, 1.05)
def offset(page: Sheet) -> tuple[str, ...]:
    """A great title, then the particulars in a column beside a picture that runs off the edge."""
    top = sheet(head(page, page.inside()), classes="snug open-below")
    width = page.width * min(0.56, 0.5 * page.scale**0.5)
    column = Spot(max(1, page.width - width - 1.7 * page.margin))
    picture = visuals.visual(
        page, Spot(width), f"bleeding-{page.style.picture} grow", tall(0.95 * width)
    )
    picture = div("side", picture, style=wide(width))
    parts = [
        blocks.block(page, block, column, wish="stack" * (block.role == "facts"))
        for block in page.take_body()
    ]
    middle = div("offset row grow", div("main", *parts, photos.gallery(page, column)), picture)
    return "on-paper", top, middle, footer_band(page) or trim(page, "thick")


@skeleton("marquee", "large", high=1.1)
def marquee(page: Sheet) -> tuple[str, ...]:
    """The brand, a wide picture, then the title and the price on a dark band."""
    spot, dark = page.inside(), page.inside(0, "deep")
    top = div("band", top_line(page, spot))
    picture = tall_visual(page, spot.sized(page.width))
    price = page.take(_is_a_price, 1)
    title = head(page, dark.sized(dark.width * (0.62 if price else 1)), 0.9)
    tags = (
        blocks.block(page, block, dark.sized(dark.width * 0.34), wish="bare") for block in price
    )
    band = div("band title-band row on-deep", title, div("price-tag", *tags))
    words = sheet(*flow.body(page, spot), classes="snug under-band")
    return "on-paper", top, picture, band, words, footer_band(page, "tint")


@skeleton("type", "none")
def type_only(page: Sheet) -> tuple[str, ...]:
    """Type as the picture: a title as large as can be on a field of colour, details at the foot."""
    pale = luminance(page.theme.palette.paper) > 0.75
    flooded = pale and page.form.display and page.theme.faces["display"].weight > 300
    spot = page.inside(0, "accent" if flooded else "paper")
    title = head(page, spot, 1.45, height=0.55 * page.height * min(1.25, page.scale))
    words = sheet(title, div("details", *rest(page, spot)))
    return f"on-{spot.surface}", words, trim(page, "thick")


@skeleton("showcase", "large", 0.75, 2)
def showcase(page: Sheet) -> tuple[str, ...]:
    """The head beside a shaped picture, over a band with the details."""
    spot, dark = page.inside(), page.inside(0, "deep", page.style.centred)
    longest_word = lettering.line_widths(page.outline.title, page.theme.faces["display"])[-1]
    spare = spot.width - 0.8 * longest_word * page.job.side * page.form.title
    width = min(max(0.4 * spot.width, min(spare, 0.5 * spot.width)), 0.7 * page.height)
    top = top_line(page, spot)
    picture = visuals.cameo(page, spot, width, grow=True)
    picture = stickered(page, picture, 0.85 * width, "side stuck")
    beside = spot.sized(spot.width - width - 2 * page.gutter)
    share = (0.4 if page.blocks else 0.56) * min(1.6, page.scale)
    title = head(page, beside, 0.95 if page.blocks else 1.2, height=share * page.height)
    pitch = flow.stack(page, _take_pitch(page), beside, "bare")
    opening = div("opening showing grow row", div("main", title, *pitch), picture)
    calls = page.take(lambda b: b.role == "offer" and not any(item.value for item in b.items))
    apron = sheet(
        *flow.stack(page, calls, dark, "bare"), *rest(page, dark), classes="snug apron on-deep"
    )
    return "on-paper", sheet(top, opening, classes="open-below" * bool(apron)), apron


@skeleton("bento", "large", 0.45, 2)
def bento(page: Sheet) -> tuple[str, ...]:
    """The head, the picture and every block as tiles of one grid."""
    seam, inset = 0.35 * page.margin, 0.6 * page.margin
    page.lengths |= {"seam": seam, "inset": inset}
    width = page.width - 2 * seam
    loud = page.theme.against("paper", "accent" if page.form.display else "deep")
    if page.width > 0.9 * page.height:
        title = div(f"cell grow on-{loud}", head(page, Spot(0.6 * width - 2 * inset, loud), 0.85))
        size = f"{wide(0.4 * width - seam)};{tall(page.height * visuals.share(page))}"
        picture = visuals.visual(page, Spot(0.4 * width), "rounded", size)
        top = [div("cells-across grow row", title, picture)]
    else:
        title = div(f"cell on-{loud}", head(page, Spot(width - 2 * inset, loud), 0.85))
        top = [title, tall_visual(page, Spot(width), "rounded", 0.85)]
    tiles = _tiles(page, width, ("tint", "tone-2", "tone-1" if loud == "deep" else "deep"))
    foot = photos.gallery(page, Spot(width)), flow.footer(page, Spot(width - 2 * inset))
    return "on-paper", div("bento", *top, *tiles, *foot)


def _tiles(page: Sheet, width: float, surfaces: tuple[str, ...]) -> list[str]:
    """Take the body's blocks as rows of tiles, in pairs where both are narrow enough."""
    seam, inset = page.lengths["seam"], page.lengths["inset"]
    content, tones, rows = page.take_body(), itertools.cycle(surfaces), []
    while content:
        widest = max(page.estimate(block).least for block in content[:2]) * page.unit
        count = min(len(content), 2 if widest < width / 2 - 2.5 * inset else 1)
        inner, cells = (width + seam) / count - seam - 2 * inset, []
        for block, surface in zip(content[:count], tones, strict=False):
            wish = "bare" * (block.role == "offer")  # the tile is its box
            built = blocks.block(page, block, Spot(inner, surface), wish=wish)
            cells.append(div(f"cell even on-{surface}", built))
        rows.append(div("cells-across row", *cells))
        del content[:count]
    return rows


def _take_key_facts(page: Sheet) -> list[Block]:
    """Take the page's first two or three facts, if it has them. Any more stay where they are."""
    for index, block in enumerate(page.blocks):
        if block.role == "facts" and block.place != "footer" and not block.heading:
            count = len(block.items)
            if count < 2 or page.estimate(block).treatment.name == "run":
                break
            short = sum(len(item.value) for item in block.items[:3]) < 38
            parts_prices = count > 3 and all(PRICE.match(item.value) for item in block.items[2:4])
            takes_three = count == 3 or (short and count > 4 and not parts_prices)
            return [page.take_items(index, 3 if takes_three else 2)]
    return []


def _take_pitch(page: Sheet) -> list[Block]:
    """Take what goes under the title: a paragraph, or else the first of several offers."""
    if pitch := page.take(lambda block: block.role == "paragraph" and block.place == "body", 1):
        return pitch
    for index, block in enumerate(page.blocks):
        if block.role == "offer" and len(block.items) > 1 and not block.items[1].value:
            return [page.take_items(index, 1)]
    return []


def _is_a_price(block: Block) -> bool:
    if block.role != "offer" or len(block.items) != 1:
        return False
    return 0 < len(block.items[0].value) < 14 and not block.items[0].text
