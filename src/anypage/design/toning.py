"""A palette made darker, brighter or grey, as a wish asks of any design."""

import colorsys
from collections.abc import Collection

from anypage.core.colors import luminance, mix
from anypage.core.content import Device
from anypage.core.layout import RGB
from anypage.design.palette import BLACK, WHITE, Palette, chroma, is_dark

# The main grey is pale, since designs fill their largest panels with it and copiers smear solids.
_GREY = Palette.parse("#ffffff #111111 #e3e3e3 #111111 #8c8c8c #111111")
_GREY_ON_BLACK = Palette.parse("#111111 #ffffff #f2f2f2 #bdbdbd #8c8c8c #000000")
_COLOURED = 0.12  # the chroma below which a colour has no hue to brighten
_SUN = (255, 200, 40)


def toned(palette: Palette, devices: Collection[Device]) -> Palette:
    """`palette` as the devices ask for it. Its hues stay, so that a brand is still known."""
    if "greyscale" in devices:
        return _GREY_ON_BLACK if "dark" in devices else _GREY
    if "dark" in devices:
        return _night(palette)
    return _day(palette) if "bright" in devices else palette


def _night(palette: Palette) -> Palette:
    """Dark paper and dark panels, with the lightest colours kept for emphasis."""
    if is_dark(palette.paper):  # its accents are drawn as ornament on the dark
        return palette._replace(
            paper=mix(palette.paper, BLACK, 0.55), deep=mix(palette.deep, BLACK, 0.55)
        )
    first, second, _ = sorted(palette.accents, key=lambda c: -chroma(c) * luminance(c))
    panel = mix(min(palette.deep, palette.accent, key=luminance), BLACK, 0.5)
    paper = mix(panel, BLACK, 0.4)
    return Palette(paper, mix(WHITE, first, 0.06), panel, first, second, mix(paper, BLACK, 0.5))


def _day(palette: Palette) -> Palette:
    """The liveliest colour leads, at full strength."""
    first, second, _ = sorted(palette.accents, key=lambda c: -chroma(c) * (0.2 + luminance(c)))
    first = _vivid(first) if chroma(first) > _COLOURED else _SUN
    if is_dark(palette.paper):
        return palette._replace(accent=first, accent_2=_vivid(second), paper=_vivid(palette.paper))
    paper = WHITE if palette.paper == WHITE else mix(WHITE, first, 0.07)
    return Palette(paper, palette.ink, first, palette.deep, _vivid(second), palette.deep)


def _vivid(color: RGB) -> RGB:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in color))
    lifted = colorsys.hsv_to_rgb(hue, min(0.9, saturation * 1.25), min(1, value * 1.15 + 0.15))
    red, green, blue = (round(255 * channel) for channel in lifted)
    return red, green, blue
