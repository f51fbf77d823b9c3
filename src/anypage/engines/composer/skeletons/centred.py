"""Symmetrical skeletons, most of them framed."""

from anypage.engines.composer import flow, visuals
from anypage.engines.composer.head import head
from anypage.engines.composer.markup import div, px, shape
from anypage.engines.composer.page import Page, Spot
from anypage.engines.composer.skeletons.registry import (
    footer_band,
    sheet,
    skeleton,
    tall_visual,
    trim,
)


@skeleton("crown", "small", high=1.6)
def crown(page: Page) -> tuple[str, ...]:
    """A centred head under a strip of pattern, columns below, and a band at the foot."""
    spot = page.inside(centred=True)
    top = div("crest", _crest(page, spot), head(page, spot))
    below = spot._replace(centred=page.style.centred)
    return "on-paper", trim(page), sheet(top, *flow.body(page, below)), footer_band(page)


@skeleton("framed", "small")
def framed(page: Page) -> tuple[str, ...]:
    """Everything centred within the style's frame, with its ornament at the corners."""
    return (
        "on-paper layers",
        _frame(page, 0),
        visuals.garland(page, "paper"),
        _centred_sheet(page, 0),
    )


@skeleton("diploma", "small")
def diploma(page: Page) -> tuple[str, ...]:
    """As framed, on a sheet that is mounted on a dark border."""
    mount = shape("mount on-paper")
    return "on-deep layers", mount, _frame(page, 1), _centred_sheet(page, 1)


@skeleton("arch", "small", 0.5, 0.9)
def arch(page: Page) -> tuple[str, ...]:
    """An arched card on a tinted ground, with a picture in its crown."""
    width = page.width - 2 * page.margin
    spot = Spot(max(1, width - 2 * page.margin), centred=True)
    rise = min(0.5 * width, page.height * max(0.2, visuals.share(page) * 1.1))
    page.lengths |= {"rise": rise, "inner-rise": rise - 0.3 * page.margin}
    picture = visuals.visual(page, spot.sized(width), "grow", f"min-height:{px(rise)}")
    words = sheet(
        head(page, spot, 0.92), *flow.body(page, spot), flow.footer(page, spot), classes="snug"
    )
    return "on-tone-2", div("arched on-paper", picture, words)


@skeleton("medallion", "large", high=1.05)
def medallion(page: Page) -> tuple[str, ...]:
    """A round picture on a line, between the head and the rest."""
    spot = page.inside(centred=True)
    side = min(0.72 * spot.width, page.height * visuals.share(page) * 1.02)
    size = f"width:{px(side)};height:{px(side)}"
    disc = visuals.visual(page, spot.sized(side), "cameo cut-round ringed", size)
    middle = div("orbit row", shape("flank"), disc, shape("flank"))
    words = sheet(head(page, spot), middle, *flow.body(page, spot), flow.footer(page, spot))
    return "on-paper", trim(page, "thin"), words, trim(page, "thin")


@skeleton("card", "large")
def card(page: Page) -> tuple[str, ...]:
    """A card of words that floats on a picture or pattern."""
    border = 0.085 * min(page.width, page.height) * min(1.15, page.scale)
    page.lengths["inset"] = border
    shown = bool(page.photos)
    ground = visuals.visual(page, Spot(page.width)) if shown else visuals.wallpaper(page)
    spot = page.inside(
        page.width * (0.6 if shown and page.landscape else 1) - 2 * border, centred=True
    )
    words = sheet(
        head(page, spot, 0.85),
        *flow.body(page, spot),
        flow.footer(page, spot),
        classes="floating on-paper" + " snug" * shown,
    )
    if shown:
        beside = f"width:{px(0.4 * page.width)}"
        gap = (
            beside
            if page.landscape
            else f"min-height:{px(page.height * visuals.share(page) * 0.85)}"
        )
        words = div(
            "row" if page.landscape else "over",
            shape("clear" + " grow" * (not page.landscape), gap),
            words,
        )
    return "on-deep layers", ground, words


def _crest(page: Page, spot: Spot) -> str:
    """A small picture above a centred head: a photo, or else the subject's emblem."""
    if not page.photos:
        adorned = page.form.award or page.landscape or page.style.garland in ("flowers", "fans")
        return "" if adorned else visuals.emblem(page, spot, 4.4 * page.unit)
    signed = any(block.role == "signatures" and len(block.items) < 3 for block in page.blocks)
    if page.form.award and signed and page.badges and len(page.photos) == 1:
        return ""  # that photo is the seal
    if page.style.picture in ("square", "slant") and not page.form.award:
        return tall_visual(page, spot, factor=0.9)
    return visuals.cameo(page, spot, min(0.5 * spot.width, page.height * visuals.share(page) * 0.8))


def _frame(page: Page, depth: int) -> str:
    kind = page.style.frame
    corners = [shape("corner")] * 4 * (kind == "corners")
    inner = div("frame-inner", *corners) or shape("frame-inner")
    return div(f"frame frame-{kind} {'mounted' * depth}", inner)


def _centred_sheet(page: Page, depth: int) -> str:
    inset = page.edge * (1.1 + depth) + page.margin * 0.85
    garlanded = page.style.garland != "none" and page.job.decorate and not depth
    page.lengths |= {
        "inset": inset * (0.8 if page.landscape else 1 + 0.2 * garlanded),
        "flank": inset * (1.15 + 0.25 * garlanded),
    }
    spot = Spot(max(1, page.width - 2 * page.lengths["flank"]), centred=True)
    top = div("crest", _crest(page, spot), head(page, spot))
    signed = page.take(lambda block: block.role == "signatures" and page.form.award)
    signatures = flow.stack(page, signed, spot)
    return div("within on-paper", top, *flow.body(page, spot), *signatures, flow.footer(page, spot))
