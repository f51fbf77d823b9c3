"""The page's main picture: the user's photo, a collage of several, or an illustration."""

from anypage.composer import drawings, photos
from anypage.composer.markup import div, sized, tall, wide
from anypage.composer.page import Sheet, Spot

_MOST_IN_A_COLLAGE = 5
_CUTS = ("cut-", "haloed", "ringed")  # shapes that only a single picture can take


def share(page: Sheet) -> float:
    """The share of the page that its main picture should have at this scale."""
    usual = page.form.photo if page.photos else page.form.art or 0.1
    return min(0.6, usual * page.scale ** (1.3 if page.scale < 1 else 0.8))


def visual(
    page: Sheet, spot: Spot, classes: str = "", style: str = "", *, blend: bool = False
) -> str:
    """Take the main picture. With `blend`, an illustration is drawn on the spot's own surface."""
    if not page.photos:
        return drawings.illustration(page, spot, classes, style, blend=blend)
    count = _MOST_IN_A_COLLAGE if page.plan.extras == "collage" else 1
    taken, page.photos = page.photos[:count], page.photos[count:]
    first, *others = (photos.captioned(page, picture, spot) for picture in taken)
    if not others:
        return div(f"visual {classes}", first, style=style)
    across = spot.width > 0.55 * page.width
    pairs = (div("lesser" + " row" * (not across), *others[i : i + 2]) for i in (0, 2))
    kept = " ".join(name for name in classes.split() if not name.startswith(_CUTS))
    return div(f"visual collage {'row' * across} {kept}", first, *pairs, style=style)


def cameo(page: Sheet, spot: Spot, width: float, *, grow: bool = False) -> str:
    """As `visual`, `width` wide and cut to the style's shape. Unless round, it may `grow`."""
    collage = len(page.photos) > 1 and page.plan.extras == "collage"
    cut = "square" if collage else page.style.picture
    if grow and cut != "round":
        size = f"{wide(width)};{tall(1.15 * width)}"
    else:
        size = sized(width, width * (1.15 if cut == "arch" else 1))
    return visual(page, spot.sized(width), f"cameo cut-{cut}", size)
