"""Skeletons for long, low pages."""

from msgspec.structs import replace

from anypage.composer import flow, lettering, photos, visuals
from anypage.composer.head import brand_line, head
from anypage.composer.markup import div, px, wide
from anypage.composer.page import Sheet, Spot
from anypage.composer.skeletons.parts import panel_of, rest, sheet, side_visual
from anypage.composer.skeletons.registry import skeleton
from anypage.core.outline import Block


@skeleton("stub", "small", 1.7)
def stub(page: Sheet) -> tuple[str, ...]:
    """A ticket: picture, main part, and a stub beyond a perforation."""
    side, width = 0.19 * page.width * min(1.05, page.scale) ** 1.5, 0.22 * page.width
    picture = side_visual(page, side)
    end = Spot(width - 1.1 * page.margin, page.theme.against("paper"), centred=True)
    torn = [part for block in _take_for_stub(page) for part in _on_stub(page, block, end)]
    parts = *(torn or [brand_line(page, end)]), photos.gallery(page, end)
    spot = page.inside(page.width - side - width, centred=page.style.centred)
    title = head(page, spot, height=0.34 * page.height * min(1, page.scale))
    words = sheet(title, *rest(page, spot), classes="bordered" * page.style.centred)
    return "on-paper row", picture, words, panel_of(f"stub on-{end.surface}", wide(width), *parts)


@skeleton("strip", "small", 3.6)
def strip(page: Sheet) -> tuple[str, ...]:
    """A banner: picture, head, particulars, deals and a button in a single line."""
    side = min(0.17 * page.width, 1.6 * page.height)
    picture = visuals.visual(page, Spot(side), "raked" * (not page.style.centred), wide(side))
    offers = page.take(lambda block: block.role == "offer" and not block.heading)
    singles = [[replace(block, items=(item,))] for block in offers for item in block.items]
    under = page.take(lambda block: block.role == "paragraph", int(not page.outline.subtitle))
    # A deal has a field of its own from edge to edge, so that only the button looks like one.
    field = page.theme.against("paper", "deep")
    cells = [(page.take(lambda block: block.place != "lead"), "row", "paper")]
    cells += [(deal, "bare", field) for deal in singles[:-1]]
    cells += [(call, "button", "paper") for call in singles[-1:]]
    count = sum(bool(content) for content, *_ in cells) + bool(page.photos)
    room = page.width - side - 2 * page.margin * (count + 2 + 2 * len(singles[:-1]))
    cell = Spot(max(1, min(0.25, 0.5 / max(1, count)) * room), centred=True)
    spot = Spot(max(1, room - cell.width * count))
    title = head(page, spot, height=0.46 * page.height * min(1.1, page.scale))
    lane = [div("main", title, *flow.stack(page, under, spot))]
    lane += [
        div(
            "cell-of-lane" + f" deal on-{surface}" * (surface != "paper"),
            *flow.stack(page, content, cell._replace(surface=surface), wish),
            style=f"max-width:{px(cell.width + 4 * page.margin * (surface != 'paper'))}",
        )
        for content, wish, surface in cells
    ]
    return "on-paper row", picture, div("lane row", *lane, photos.gallery(page, cell))


def _take_for_stub(page: Sheet) -> list[Block]:
    """What is meant for the side; failing that the last facts, an offer or the small print."""
    if torn := page.take(lambda block: block.place == "aside" or block.role == "qr"):
        return torn
    for index, block in enumerate(page.blocks):
        if block.role == "facts" and len(block.items) > 3:
            cut = max(3, len(block.items) - 4)
            page.blocks[index] = replace(block, items=block.items[:cut])
            return [Block("facts", items=block.items[cut:])]
    return page.take(lambda b: b.role == "offer", 1) or page.take(lambda b: b.place == "footer")


def _on_stub(page: Sheet, block: Block, spot: Spot) -> list[str]:
    """A block on the stub. Of facts, a row and a seat are large, and the rest follow them."""
    if block.role == "paragraph" and block.items and 0 < len(words := block.items[0].text) < 16:
        face, selector = page.theme.faces["subhead"], ".stub .paragraph .item:first-child .text"
        fitting = lettering.size_to_fit(words, face, 0.95 * spot.width, 1)
        page.set_size(selector, min(fitting, 1.9 * page.subhead_unit))
    short = tuple(item for item in block.items if len(item.value) < 4)
    if block.role != "facts" or not short or short == block.items:
        return flow.stack(page, [block], spot, "bare" * (block.role == "offer"))
    others = Block("facts", items=tuple(item for item in block.items if item not in short))
    large = flow.stack(page, [replace(block, items=short)], spot)
    return large + flow.stack(page, [others], spot, "bare")
