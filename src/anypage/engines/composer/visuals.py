"""Photos, logos and illustrations in their places."""

import math

from anypage.core.colors import to_hex
from anypage.core.document import Asset
from anypage.core.pictures import SVG
from anypage.engines.composer.content import Picture
from anypage.engines.composer.markup import div, img, px, shape
from anypage.engines.composer.motifs import MOTIFS
from anypage.engines.composer.page import Drawing, Page, Spot
from anypage.engines.composer.palette import is_dark


def share(page: Page) -> float:
    """The share of the page that its main picture should have at this scale."""
    usual = page.form.photo if page.photos else page.form.art or 0.1
    return min(0.6, usual * page.scale ** (1.3 if page.scale < 1 else 0.8))


def visual(
    page: Page, spot: Spot, classes: str = "", style: str = "", *, blend: bool = False
) -> str:
    """Take the main photo, or a collage of all; without one, the style's illustration.

    With `blend`, an illustration is drawn straight on the spot's surface and not on its own.
    """
    if not page.photos:
        return _illustration(page, spot, classes, style, blend)
    count = min(5, len(page.photos)) if page.plan.extras == "collage" else 1
    taken, page.photos = page.photos[:count], page.photos[count:]
    first, *others = (_captioned(page, picture, spot) for picture in taken)
    if not others:
        return div(f"visual {classes}", first, style=style)
    wide = spot.width > 0.55 * page.width
    rest = (
        div("lesser" + " row" * (not wide), *others[:2]),
        div("lesser" + " row" * (not wide), *others[2:]),
    )
    kept = " ".join(
        name for name in classes.split() if not name.startswith(("cut-", "haloed", "ringed"))
    )
    return div(f"visual collage {'row' * wide} {kept}", first, *rest, style=style)


def cameo(page: Page, spot: Spot, width: float, *, grow: bool = False) -> str:
    """As `visual`, `width` wide and cut to the style's shape."""
    cut = page.style.picture
    if len(page.photos) > 1 and page.plan.extras == "collage":
        cut = "square"
    height = width * (1.15 if cut == "arch" or (grow and cut != "round") else 1)
    bound = "min-height" if grow and cut != "round" else "height"
    size = f"width:{px(width)};{bound}:{px(height)}"
    return visual(page, spot.sized(width), f"cameo cut-{cut}", size)


def emblem(page: Page, spot: Spot, side: float) -> str:
    """The icon of the page's subject on a disc, if there is one."""
    icon = page.job.subject.icon
    if not icon or page.job.content.logos:
        return ""
    art = drawing(page, "emblem", spot.surface, "", f"Emblem: {icon.replace('-', ' ')}")
    return div("visual cameo", art, style=f"width:{px(side)};height:{px(side)}")


def photo(page: Page, picture: Picture, spot: Spot, classes: str = "") -> str:
    """A picture that fills its box, cropped round its subject; logos and cutouts stay whole."""
    if picture.traits.kind == "cutout" and not picture.traits.ground and not classes:
        tones = page.theme.surfaces
        disc = min(
            ("accent-2", "tone-1", "white"),
            key=lambda s: round(picture.traits.lost_on(tones[s].ground), 1),
        )
        halo = f"radial-gradient(circle closest-side,{to_hex(tones[disc].ground)} 92%,transparent 92.4%)"
        return img("photo whole", picture.src, picture.alt, f"background:{halo}")
    if picture.traits.kind != "photo":
        backing = _backing(page, picture, spot.surface)
        return img(f"photo whole {classes}", picture.src, picture.alt, backing)
    across, down = picture.traits.position(page.aspects.get(picture.src, picture.traits.aspect))
    position = "" if (across, down) == (50, 50) else f"object-position:{across}% {down}%"
    return img(f"photo {classes}", picture.src, picture.alt, position)


def gallery(page: Page, spot: Spot) -> str:
    """Take every photo that is left, in rows of equal frames."""
    taken, page.photos = page.photos, []
    if not taken:
        return ""
    rows = math.ceil(len(taken) / max(2, min(6, round(4.4 * spot.width / page.job.side + 0.4))))
    step = math.ceil(len(taken) / rows)
    height = min(0.72 * spot.width / step, 0.24 * page.height / rows**0.6) * min(1.1, page.scale)
    lines = (
        div(
            "strip-of-photos row",
            *(_captioned(page, p, spot) for p in taken[i : i + step]),
            style=f"min-height:{px(height)}",
        )
        for i in range(0, len(taken), step)
    )
    return div("gallery", *lines, block="pictures")


def logos(page: Page, spot: Spot) -> str:
    """Take the logos, at like areas, and any photo that stands in as a badge."""
    taken, badges, page.logos, page.badges = page.logos, page.badges, [], []
    side = min(max(3.4 * page.unit, 0.062 * page.job.side), 0.3 * page.height)
    marks = [_captioned(page, picture, spot, "badge") for picture in badges]
    page.lengths["badge"] = side
    for picture in taken:
        aspect = picture.traits.aspect
        room = 0.8 * spot.width / (len(taken) + len(badges))
        width = min(1.15 * side * aspect**0.62, room)
        style = f"width:{px(width)};height:{px(min(width / aspect, 1.4 * side))}"
        backing = _backing(page, picture, spot.surface)
        logo = img(
            "logo" + " backed" * bool(backing),
            picture.src,
            picture.alt,
            f"{style};{backing}".rstrip(";"),
        )
        marks.append(
            div("mark", logo, page.text("caption", picture.caption)) if picture.caption else logo
        )
    return div("logos row", *marks)


def seal(page: Page, spot: Spot) -> str:
    """What stands between signatures: a spare photo, or a rosette on an award."""
    if page.photos and page.form.award:
        return _captioned(page, page.photos.pop(), spot, "seal")
    if not page.form.award:
        return ""
    if page.job.decorate:
        return drawing(page, "seal", spot.surface, "seal", "Seal")
    return shape("seal plain-seal")


def garland(page: Page, surface: str) -> str:
    """The style's ornament for the corners of a frame, as a layer under the text."""
    if page.style.garland == "none" or not page.job.decorate:
        return ""
    return drawing(page, f"{page.style.garland}-garland", surface, "garland", "Corner ornament")


def wallpaper(page: Page) -> str:
    """A ground for the whole page, of which only a border will show."""
    if page.job.decorate and MOTIFS[page.theme.motif].all_over:
        motif = MOTIFS[page.theme.motif]
        art = drawing(page, page.theme.motif, motif.surface, "", f"Pattern: {motif.description}")
        return div(f"visual on-{motif.surface}", art)
    if page.job.decorate and page.style.garland in ("leaves", "flowers", "confetti"):
        return div(
            "visual on-deep",
            drawing(page, f"{page.style.garland}-border", "deep", "", "Patterned border"),
        )
    return shape(f"wallpaper pattern-{page.style.pattern}")


def drawing(page: Page, name: str, surface: str, classes: str, alt: str) -> str:
    """A picture that is drawn once the page is laid out. The search needs only its box."""
    number = len(page.drawings) + 1
    src = f"{name}-{number}.svg"
    blank = f'<svg xmlns="http://www.w3.org/2000/svg" id="n{number}" width="64" height="64"/>'
    page.drawings[src], page.assets[src] = (
        Drawing(name, surface),
        Asset.of(blank.encode(), SVG, 64, 64),
    )
    return img(f"drawing {classes}", src, alt, art=True)


def _illustration(page: Page, spot: Spot, classes: str, style: str, blend: bool) -> str:
    motif = MOTIFS[page.theme.motif]
    # One dark on another would show only as a seam.
    blend = blend or (
        is_dark(page.theme.surfaces[spot.surface].ground)
        and motif.surface == "deep"
        and "cut-" not in classes
    )
    surface = (
        spot.surface
        if blend
        else next(s for s in (motif.surface, "tint", "deep") if s != spot.surface)
    )
    if page.job.decorate and page.job.subject.scene and (page.style.pictorial or page.form.subject):
        art = drawing(page, "scene", surface, "", f"Illustration: {page.job.content.name}")
    elif page.job.decorate:
        art = drawing(page, page.theme.motif, surface, "", f"Illustration: {motif.description}")
    else:
        art = shape(f"backdrop-{motif.backdrop}")
    return div(f"visual {classes} {f'on-{surface}' * (not blend)}", art, style=style)


def _captioned(page: Page, picture: Picture, spot: Spot, classes: str = "") -> str:
    image = photo(page, picture, spot, classes)
    return (
        div("captioned", image, page.text("caption", picture.caption))
        if picture.caption.strip()
        else image
    )


def _backing(page: Page, picture: Picture, surface: str) -> str:
    """The background that a logo or cutout needs to be seen on `surface`, if it needs one."""
    traits, tones = picture.traits, page.theme.surfaces
    if traits.ground:
        return f"background:{to_hex(traits.ground)}"
    if traits.lost_on(tones[surface].ground) < (0.12 if traits.kind == "logo" else 0.6):
        return ""
    grounds = (tones[name].ground for name in (surface, "white", "photo", "accent-2"))
    best = min(grounds, key=lambda ground: round(traits.lost_on(ground), 1))
    return "" if best == tones[surface].ground else f"background:{to_hex(best)}"
