"""Parts that many skeletons share."""

from anypage.composer import blocks, flow, visuals
from anypage.composer.markup import div, shape, tall, wide
from anypage.composer.page import Sheet, Spot


def sheet(*children: str, classes: str = "") -> str:
    """A column within margins."""
    return div(f"sheet {classes}", *children)


def rest(page: Sheet, spot: Spot, footer_classes: str = "") -> list[str]:
    """Take all that is left: the body's rows, then the footer."""
    return [*flow.body(page, spot), flow.footer(page, spot, footer_classes)]


def footer_band(page: Sheet, surface: str = "deep") -> str:
    """Take the footer as a band from edge to edge."""
    return flow.footer(page, page.inside(0, surface, page.style.centred), f"band on-{surface}")


def tall_visual(
    page: Sheet,
    spot: Spot,
    classes: str = "",
    factor: float = 1,
    *,
    blend: bool = False,
    cut: str = "",
) -> str:
    """Take the main picture as a row that takes up whatever height is spare; see `edges.cut`."""
    style = ";".join(filter(None, (tall(page.height * visuals.share(page) * factor), cut)))
    return visuals.visual(page, spot, f"grow {classes}", style, blend=blend)


def side_visual(page: Sheet, width: float) -> str:
    """Take the main picture as a column."""
    return visuals.visual(page, Spot(width), "", wide(width))


def stickered(page: Sheet, picture: str, width: float, classes: str = "grow") -> str:
    """A picture with the page's offer stuck on its corner, if the offer is short enough."""
    whole = page.plan.extras != "collage" or len(page.job.content.photos) < 2
    sticker = blocks.sticker(page, "paper", width) if whole else ""  # it would hide a small photo
    return div(f"layers {classes}", picture, sticker) if sticker else picture


def trim(page: Sheet, classes: str = "") -> str:
    """A strip of the style's pattern along an edge."""
    return shape(f"trim pattern-{page.style.pattern} {classes}")


def panel_of(classes: str, style: str, *children: str) -> str:
    """A container that keeps its place and its colour even when it is empty."""
    return div(classes, *children, style=style) or shape(classes, style)
