"""Skeletons that set words on a photo, or on the dark that it fades into."""

from anypage.composer import blocks, flow, visuals
from anypage.composer.head import head
from anypage.composer.markup import div, shape, tall, wide
from anypage.composer.page import Sheet, Spot
from anypage.composer.skeletons.parts import footer_band, panel_of, rest, sheet
from anypage.composer.skeletons.registry import skeleton


@skeleton("overlay", "photo")
def overlay(page: Sheet) -> tuple[str, ...]:
    """A photo over the whole page, with the words on a scrim at its foot or its side."""
    picture = visuals.visual(page, Spot(page.width))
    if page.landscape and (page.blocks or page.width > 2 * page.height):
        width = 0.5 * page.width
        words = _words(page, page.inside(width, "photo"), "")
        over = div("row", div("scrim", words, style=wide(width)), shape("clear fade-out"))
    else:
        clear = _clear(page, 0.85)
        words = _words(page, page.inside(0, "photo", page.style.centred), "snug open-above scrim")
        over = div("over", clear, shape("fade-in"), words)
    return "on-photo layers", picture, over


@skeleton("dissolve", "photo")
def dissolve(page: Sheet) -> tuple[str, ...]:
    """A photo that fades into the dark behind the words, so that none of it lies under them."""
    if page.landscape:
        width = page.width * min(0.56, 1.25 * visuals.share(page))
        picture = visuals.visual(page, Spot(width))
        words = _words(page, page.inside(page.width - width + page.margin, "photo"), "open-end")
        return (
            "on-photo row",
            words,
            div("layers", picture, shape("dusk-start"), style=wide(width)),
        )
    picture = _fading(page, "dusk-below", 1.25)
    spot = page.inside(0, "photo", page.style.centred)
    return "on-photo", picture, _words(page, spot, "snug open-above raised")


@skeleton("jacket", "photo", high=1.1)
def jacket(page: Sheet) -> tuple[str, ...]:
    """The head above a photo and the rest below it, on the dark that it fades into."""
    spot = page.inside(0, "photo", page.style.centred)
    picture = _fading(page, "dusk-both", 1.1)
    top = sheet(head(page, spot), classes="snug lowered")
    foot = sheet(*rest(page, spot), classes="snug open-above raised")
    return "on-photo", top, picture, foot


@skeleton("window", "photo", high=1.2)
def window(page: Sheet) -> tuple[str, ...]:
    """The head on a photo across the top, and the rest on paper."""
    picture = visuals.visual(page, Spot(page.width))
    title = head(page, page.inside(0, "photo", page.style.centred), 0.9)
    over = div("over", _clear(page, 0.45), shape("fade-in"), div("band open-above scrim", title))
    spot = page.inside(centred=page.style.centred)
    words = sheet(*flow.spread(page, spot), classes="snug under-band")
    return "on-paper", div("layers grow on-photo", picture, over), words, footer_band(page)


def _words(page: Sheet, spot: Spot, classes: str) -> str:
    classes += " middle" * (not page.blocks)
    flat = page.landscape and "snug" in classes  # it lies along the foot of a wide photo
    title = head(page, spot, 0.9, height=0.2 * page.height * page.scale**0.5 * flat)
    return sheet(title, *rest(page, spot), classes=classes)


def _fading(page: Sheet, dusk: str, factor: float) -> str:
    height = tall(page.height * visuals.share(page) * factor)
    sticker = blocks.sticker(page, "photo", page.width) if dusk == "dusk-below" else ""
    return div(
        "layers grow", visuals.visual(page, Spot(page.width)), shape(dusk), sticker, style=height
    )


def _clear(page: Sheet, factor: float) -> str:
    """A stretch of the photo that nothing covers, unless it is a sticker."""
    height = tall(page.height * page.form.photo * min(1.3, page.scale) * factor)
    sticker = blocks.sticker(page, "photo", page.width) if factor > 0.5 else ""
    return panel_of("clear grow", height, sticker)
