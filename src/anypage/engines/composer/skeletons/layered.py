"""Skeletons that set words on a photo, over a scrim that keeps them readable."""

from anypage.engines.composer import flow, visuals
from anypage.engines.composer.head import head
from anypage.engines.composer.markup import div, px, shape
from anypage.engines.composer.page import Page, Spot
from anypage.engines.composer.skeletons.registry import footer_band, sheet, skeleton


@skeleton("overlay", "photo")
def overlay(page: Page) -> tuple[str, ...]:
    """A photo over the whole page, with the words at its foot or, on a wide page, at its side."""
    picture = visuals.visual(page, Spot(page.width))
    if page.landscape:
        width = 0.54 * page.width
        spot = page.inside(width, "photo")
        words = sheet(head(page, spot), *flow.body(page, spot), flow.footer(page, spot))
        over = div("row", div("scrim", words, style=f"width:{px(width)}"), shape("clear fade-out"))
    else:
        spot = page.inside(0, "photo", page.style.centred)
        words = sheet(
            head(page, spot),
            *flow.body(page, spot),
            flow.footer(page, spot),
            classes="snug open-above scrim",
        )
        over = div("over", _clear(page, 0.6), shape("fade-in"), words)
    return "on-photo layers", picture, over


@skeleton("jacket", "photo", high=1.1)
def jacket(page: Page) -> tuple[str, ...]:
    """A photo over the whole page, with the head at its top and the rest at its foot."""
    spot = page.inside(0, "photo", page.style.centred)
    picture = visuals.visual(page, Spot(page.width))
    top = sheet(head(page, spot), classes="snug open-below scrim")
    foot = sheet(*flow.body(page, spot), flow.footer(page, spot), classes="snug open-above scrim")
    over = div(
        "over", top, shape("fade-down"), _clear(page, 0.35), shape("fade-in") * bool(foot), foot
    )
    return "on-photo layers", picture, over


@skeleton("window", "photo", high=1.2)
def window(page: Page) -> tuple[str, ...]:
    """The head on a photo across the top, and the rest on paper."""
    picture = visuals.visual(page, Spot(page.width))
    title = head(page, page.inside(0, "photo", page.style.centred), 0.95)
    over = div("over", _clear(page, 0.3), shape("fade-in"), div("band scrim", title))
    spot = page.inside(centred=page.style.centred)
    words = sheet(*flow.spread(page, spot), classes="snug under-band")
    return "on-paper", div("layers grow on-photo", picture, over), words, footer_band(page)


def _clear(page: Page, factor: float) -> str:
    """A stretch of the photo that nothing covers."""
    share = page.form.photo * min(1.3, page.scale) * factor
    return shape("clear grow", f"min-height:{px(page.height * share)}")
