"""Symmetrical skeletons, most of them framed."""

from anypage.composer import drawings, flow, visuals
from anypage.composer.head import head
from anypage.composer.markup import div, shape, sized, tall, wide
from anypage.composer.page import Sheet, Spot
from anypage.composer.skeletons.parts import (
    footer_band,
    panel_of,
    rest,
    sheet,
    tall_visual,
    trim,
)
from anypage.composer.skeletons.registry import skeleton


@skeleton("crown", "small", high=1.6)
def crown(page: Sheet) -> tuple[str, ...]:
    """A centred head under a strip of pattern, columns below, and a band at the foot."""
    top = _crest(page, page.inside(centred=True))
    words = sheet(top, *flow.body(page, page.inside(centred=page.style.centred)))
    return "on-paper", trim(page), words, footer_band(page)


@skeleton("framed", "small")
def framed(page: Sheet) -> tuple[str, ...]:
    """Everything centred within the style's frame, with its ornament at the corners."""
    garland = drawings.garland(page)
    words = _within(page, 1.1 * page.edge, garlanded=bool(garland))
    return "on-paper layers", _frame(page, ""), garland, words


@skeleton("diploma", "small")
def diploma(page: Sheet) -> tuple[str, ...]:
    """As framed, on a sheet that is mounted on a dark border."""
    words = _within(page, 2.1 * page.edge, garlanded=False)
    return "on-deep layers", shape("mount on-paper"), _frame(page, "mounted"), words


@skeleton("arch", "small", 0.5, 0.9)
def arch(page: Sheet) -> tuple[str, ...]:
    """An arched card on a tinted ground, with a picture in its crown."""
    width = page.inside().width
    spot = page.inside(width, centred=True)
    rise = min(0.5 * width, page.height * max(0.2, visuals.share(page) * 1.1))
    page.lengths |= {"rise": rise, "inner-rise": rise - 0.3 * page.margin}
    picture = visuals.visual(page, spot.sized(width), "grow", tall(rise))
    words = sheet(head(page, spot, 0.92), *rest(page, spot), classes="snug under-band")
    return "on-tone-2", div("arched on-paper", picture, words)


@skeleton("medallion", "large", high=1.05)
def medallion(page: Sheet) -> tuple[str, ...]:
    """A round picture on a line, between the head and the rest."""
    spot = page.inside(centred=True)
    side = min(0.72 * spot.width, page.height * visuals.share(page) * 1.02)
    disc = visuals.visual(page, spot.sized(side), "cameo cut-round ringed", sized(side, side))
    middle = div("orbit row", shape("flank"), disc, shape("flank"))
    words = sheet(head(page, spot), middle, *rest(page, spot))
    return "on-paper", trim(page, "thin"), words, trim(page, "thin")


@skeleton("card", "large")
def card(page: Sheet) -> tuple[str, ...]:
    """A card of words that floats on a pattern, or on a photo of which it leaves a part clear."""
    page.lengths["inset"] = border = 0.085 * min(page.width, page.height) * min(1.15, page.scale)
    if not page.photos:
        return "on-deep layers", drawings.wallpaper(page), _floating(page, page.width - 2 * border)
    clear_height = page.height * visuals.share(page) * 0.85
    photo = visuals.visual(page, Spot(page.width))
    if page.landscape:
        words = _floating(page, 0.6 * page.width - 2 * border)
        return "on-deep layers", photo, div("row", shape("clear", wide(0.4 * page.width)), words)
    words = _floating(page, page.width - 2 * border, "snug")
    return "on-deep layers", photo, div("over", shape("clear grow", tall(clear_height)), words)


def _floating(page: Sheet, width: float, classes: str = "") -> str:
    spot = page.inside(width, centred=True)
    return sheet(head(page, spot, 0.85), *rest(page, spot), classes=f"floating on-paper {classes}")


def _crest(page: Sheet, spot: Spot) -> str:
    """Take the head, under a small photo or else the subject's emblem."""
    signed = any(block.role == "signatures" and len(block.items) < 3 for block in page.blocks)
    if not page.photos:
        adorned = page.form.award or page.landscape or page.style.garland in ("flowers", "fans")
        picture = "" if adorned else drawings.emblem(page, spot, 4.4 * page.unit)
    elif page.form.award and signed and page.badges and len(page.photos) == 1:
        picture = ""  # that photo is the seal
    elif page.style.picture in ("square", "slant") and not page.form.award:
        picture = tall_visual(page, spot, factor=0.9)
    else:
        width = min(0.5 * spot.width, page.height * visuals.share(page) * 0.8)
        picture = visuals.cameo(page, spot, width)
    return div("crest", picture, head(page, spot))


def _frame(page: Sheet, classes: str) -> str:
    corners = [shape("corner")] * 4 * (page.style.frame == "corners")
    return div(f"frame frame-{page.style.frame} {classes}", panel_of("frame-inner", "", *corners))


def _within(page: Sheet, frame: float, *, garlanded: bool) -> str:
    """Take everything, for the inside of a frame that lies `frame` pixels from the edge."""
    inset = frame + 0.85 * page.margin
    page.lengths["inset"] = inset * (0.86 if page.landscape else 1 + 0.2 * garlanded)
    page.lengths["flank"] = flank = inset * (1.15 + 0.25 * garlanded)
    spot = Spot(max(1, page.width - 2 * flank), centred=True)
    top = _crest(page, spot)
    # Signatures are set first, so that their seal has the pick of the photos.
    signatures = flow.stack(
        page, page.take(lambda b: b.role == "signatures" and page.form.award), spot
    )
    return div("within on-paper", top, *flow.body(page, spot), *signatures, flow.footer(page, spot))
