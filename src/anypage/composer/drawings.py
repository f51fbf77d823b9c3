"""Places for the composer's own pictures, which are drawn once the page is laid out."""

from anypage.composer import photos
from anypage.composer.markup import div, img, shape, sized
from anypage.composer.motifs import MOTIFS
from anypage.composer.page import Drawing, Sheet, Spot
from anypage.composer.palette import is_dark
from anypage.core.document import Asset
from anypage.core.pictures import SVG

# The search needs only a drawing's box.
_UNDRAWN = Asset.of(b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', SVG, 9, 9)


def is_a_scene(page: Sheet) -> bool:
    """Whether the page's illustration shows its subject, and not the style's motif."""
    return bool(page.job.subject.scene and (page.style.pictorial or page.job.category.subject))


def illustration(page: Sheet, spot: Spot, classes: str, style: str, *, blend: bool) -> str:
    """A scene of the subject, or the style's motif, or shapes in CSS if it may add no picture."""
    motif = MOTIFS[page.theme.motif]
    if is_dark(page.theme.surfaces[spot.surface].ground) and motif.surface == "deep":
        blend = blend or "cut-" not in classes  # one dark on another would show only as a seam
    own = next(surface for surface in (motif.surface, "tint", "deep") if surface != spot.surface)
    surface = spot.surface if blend else own
    if not page.job.decorate:
        art = shape(f"backdrop-{motif.backdrop}")
    elif is_a_scene(page):
        art = _drawing(page, "scene", surface, f"Illustration: {page.job.content.name}")
    else:
        art = _drawing(page, page.theme.motif, surface, f"Illustration: {motif.description}")
    return div(f"visual {classes}" + f" on-{surface}" * (not blend), art, style=style)


def emblem(page: Sheet, spot: Spot, side: float) -> str:
    """The icon of the page's subject on a disc, if it has one and no logo."""
    icon = page.job.subject.icon
    if not icon or page.job.content.logos:
        return ""
    art = _drawing(page, "emblem", spot.surface, f"Emblem: {icon.replace('-', ' ')}")
    return div("visual cameo", art, style=sized(side, side))


def seal(page: Sheet, spot: Spot) -> str:
    """What stands between the signatures of an award: a spare photo, or a rosette."""
    if not page.form.award:
        return ""
    if page.photos:
        return photos.captioned(page, page.photos.pop(), spot, "seal")
    if page.job.decorate:
        return _drawing(page, "seal", spot.surface, "Seal", "seal")
    return shape("seal plain-seal")


def garland(page: Sheet) -> str:
    """The style's ornament for the corners of a frame, as a layer under the text."""
    if page.style.garland == "none" or not page.job.decorate:
        return ""
    return _drawing(page, f"{page.style.garland}-garland", "paper", "Corner ornament", "garland")


def wallpaper(page: Sheet) -> str:
    """A ground for the whole page, of which only a border will show."""
    motif = MOTIFS[page.theme.motif]
    if page.job.decorate and motif.all_over:
        art = _drawing(page, page.theme.motif, motif.surface, f"Pattern: {motif.description}")
        return div(f"visual on-{motif.surface}", art)
    if page.job.decorate and page.style.garland in ("leaves", "flowers", "confetti"):
        return div("visual", _drawing(page, f"{page.style.garland}-border", "deep", "Border"))
    return shape(f"wallpaper pattern-{page.style.pattern}")


def _drawing(page: Sheet, name: str, surface: str, alt: str, classes: str = "") -> str:
    src = f"{name}-{len(page.drawings) + 1}.svg"
    page.drawings[src], page.assets[src] = Drawing(name, surface), _UNDRAWN
    return img(f"drawing {classes}", src, alt, art=True)
