"""The user's photos and logos as markup."""

import math

from anypage.composer.content import Picture
from anypage.composer.markup import div, img, sized, tall
from anypage.composer.page import Sheet, Spot
from anypage.core.colors import to_hex


def photo(page: Sheet, picture: Picture, spot: Spot, classes: str = "") -> str:
    """A picture that fills its box, cropped round its subject; logos and cutouts stay whole."""
    traits = picture.traits
    if traits.kind == "photo":
        across, down = traits.position(page.aspects.get(picture.src, traits.aspect))
        position = "" if (across, down) == (50, 50) else f"object-position:{across}% {down}%"
        return img(f"photo {classes}", picture.src, picture.alt, position)
    if traits.kind == "cutout" and not traits.ground and not classes:
        disc = _best_ground(page, picture, "accent-2", "tone-1", "white")
        around = to_hex(page.theme.surfaces[spot.surface].fill)
        backing = f"background:radial-gradient(circle closest-side,{disc} 92%,{around} 92.4%)"
    else:
        backing = _backing(page, picture, spot.surface)
    return img(f"photo whole {classes}", picture.src, picture.alt, backing)


def captioned(page: Sheet, picture: Picture, spot: Spot, classes: str = "") -> str:
    """A `photo` over its caption, if it has one."""
    image, caption = photo(page, picture, spot, classes), page.text("caption", picture.caption)
    return div("captioned", image, caption) if caption else image


def gallery(page: Sheet, spot: Spot) -> str:
    """Take every photo that is left, in rows of equal frames."""
    frames = [captioned(page, picture, spot) for picture in page.photos]
    if not frames:
        return ""
    page.photos = []
    most_across = max(2, min(6, round(4.4 * spot.width / page.job.side + 0.4)))
    rows = math.ceil(len(frames) / most_across)
    step = math.ceil(len(frames) / rows)
    tallest = min(0.19 * page.job.side, 0.24 * page.height)
    height = min(0.66 * spot.width / step, tallest / rows**0.6) * min(1.1, page.scale)
    groups = (frames[i : i + step] for i in range(0, len(frames), step))
    lines = (div("strip-of-photos row", *group, style=tall(height)) for group in groups)
    return div("gallery", *lines, block="pictures")


def logos(page: Sheet, spot: Spot, factor: float = 1) -> str:
    """Take the logos, at like areas, and any photo that stands in as a badge."""
    side = factor * min(max(3.4 * page.unit, 0.062 * page.job.side), 0.3 * page.height)
    room = 0.8 * spot.width / max(1, len(page.logos) + len(page.badges))
    page.lengths["badge"] = side
    marks = [captioned(page, picture, spot, "badge") for picture in page.badges]
    marks += [_logo(page, picture, spot, side, room) for picture in page.logos]
    page.logos, page.badges = [], []
    return div("logos row", *marks)


def _logo(page: Sheet, picture: Picture, spot: Spot, side: float, room: float) -> str:
    aspect, backing = picture.traits.aspect, _backing(page, picture, spot.surface)
    width = min(1.15 * side * aspect**0.62, room)
    style = ";".join(filter(None, (sized(width, min(width / aspect, 1.4 * side)), backing)))
    logo = img("logo" + " backed" * bool(backing), picture.src, picture.alt, style)
    caption = page.text("caption", picture.caption)
    return div("mark", logo, caption) if caption else logo


def _backing(page: Sheet, picture: Picture, surface: str) -> str:
    """The background that a logo or cutout needs to be seen on `surface`, if it needs one."""
    traits, ground = picture.traits, page.theme.surfaces[surface].ground
    if traits.ground:
        return f"background:{to_hex(traits.ground)}"
    if traits.lost_on(ground) < (0.12 if traits.kind == "logo" else 0.6):
        return ""
    best = _best_ground(page, picture, surface, "white", "photo", "accent-2")
    return "" if best == to_hex(ground) else f"background:{best}"


def _best_ground(page: Sheet, picture: Picture, *surfaces: str) -> str:
    """The colour of the surface that hides the least of a picture; of near equals, the first."""
    grounds = (page.theme.surfaces[surface].ground for surface in surfaces)
    return to_hex(min(grounds, key=lambda ground: round(picture.traits.lost_on(ground), 1)))
