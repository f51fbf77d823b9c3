"""How a page's pictures sit in their frames."""

import zlib
from functools import lru_cache

from anypage.core.colors import contrast, to_hex
from anypage.core.content import Figure, Item
from anypage.core.document import Asset, Design, Override
from anypage.core.layout import RGB
from anypage.design import devices
from anypage.design.job import Job
from anypage.design.palette import is_dark, surfaces
from anypage.design.portions import Sizes
from anypage.design.theme import Theme
from anypage.design.traits import Traits
from anypage.dialect.fields import QR_PREFIX, qr_asset
from anypage.dialect.placeholders import FIELD
from anypage.resources import fonts

_qr_asset = lru_cache(maxsize=32)(qr_asset)  # every trial of a page has the same codes
_LOST = 0.25  # a logo needs a plate when this share of it cannot be told from its ground
_NAME = 0.1  # a name in thin letters may be no more of it than this
_VANISHES = 1.35  # the contrast below which a colour is not seen at all
_DIM = 3.6  # and below which it looks dim on a dark ground
_WORTH_A_PLATE = 1.5  # a ground with less contrast than this to its plate would do as well
_FINE_MOTIFS, _BOLD_MOTIFS = ("arcs", "corners", "lattice"), ("rings", "stripes", "dots")


def _harm(logo: Traits, ground: RGB) -> float:
    """The share of a logo that is faint on a ground. What vanishes counts four times."""
    gone = sum(share for color, share in logo.colors if contrast(color, ground) < _VANISHES)
    dim = sum(share for color, share in logo.colors if contrast(color, ground) < _DIM)
    return max(logo.lost_on(ground), dim if is_dark(ground) else 0) + 3 * gone


def _is_lost(logo: Traits, ground: RGB) -> bool:
    """Dark ink is usually a logo's name, which counts for more than its larger, brighter emblem."""
    if is_dark(ground):
        return _harm(logo, ground) > _NAME
    inked = sum(share for color, share in logo.colors if contrast(color, ground) >= _DIM)
    pale = sum(share for color, share in logo.colors if contrast(color, ground) < _VANISHES)
    return (pale if inked > _NAME else logo.lost_on(ground)) > _LOST


class Pictures:
    """The styles of one page's photos and logos, and the QR codes that it has `drawn`."""

    def __init__(self, job: Job, design: Design, theme: Theme, sizes: Sizes) -> None:
        self._job, self._design, self._theme, self._sizes = job, design, theme, sizes
        self.drawn: dict[str, Asset] = {}

    def crop(self, picture: Figure | Item) -> str:
        """The style that keeps a picture's subject in its frame, or all of it if it is no photo."""
        traits = self._job.traits(picture.image)
        focus = self.adjustment(picture.id).focus
        if traits.kind != "photo" and not focus:
            return f"object-fit:contain;--aspect:{traits.aspect:.3f}" + (
                f";background:{to_hex(traits.ground)}" if traits.ground else ""
            )
        across, down = (
            (round(100 * focus[0]), round(100 * focus[1]))
            if focus
            else traits.position(self._sizes.aspects.get(picture.id, traits.aspect))
        )
        style = f"object-position:{across}% {down}%;--aspect:{traits.aspect:.3f}"
        zoom = self.adjustment(picture.id).scale
        if isinstance(picture, Figure) and zoom > 1:
            # Its frame is the design's, so it can only be cropped closer.
            style += f";scale:{zoom:g};transform-origin:{across}% {down}%"
        return style

    def plate(self, logo: Figure, surface: str) -> str:
        """A logo's style: its shape, and the colour that it needs behind it, if it needs one."""
        traits, tones = self._job.traits(logo.image), surfaces(self._theme.palette)
        ground = tones.get(surface, tones["paper"]).ground
        # Logos of every shape cover about the same area.
        size = self.adjustment(logo.id).scale * 1.25 / max(0.9, traits.aspect) ** 0.44
        style = f"--aspect:{traits.aspect:.3f};--size:{size:.2f}"
        backing = traits.ground
        if not backing and _is_lost(traits, ground):
            grounds = (ground, tones["white"].ground, tones["deep"].ground)
            best = min(grounds, key=lambda c: (_is_lost(traits, c), round(_harm(traits, c), 1)))
            backing = best if contrast(best, ground) > _WORTH_A_PLATE else None
        if backing and contrast(backing, ground) > 1.02:
            style += f";background:{to_hex(backing)};--plate:1"
        return style

    def under_logo(self, surface: str) -> str:
        """`surface`, or a light one if a logo would need a plate there and not on that."""

        def is_lost(name: str) -> bool:
            return any("--plate" in self.plate(logo, name) for logo in self._job.logos)

        names = (surface, "paper", "tint", "light", "white", "deep")
        return next((name for name in names if not is_lost(name)), surface)

    def logo_aspect(self) -> float:
        """The width of the logos in a row, over their height; 0 if there are none."""
        return sum(self._job.traits(logo.image).aspect for logo in self._job.logos)

    def aspect_of(self, picture: Figure) -> float:
        """A picture's width over its height."""
        return self._job.traits(picture.image).aspect

    def motif(self) -> str:
        """An ornament that suits the type, by name. It is the same on all of a brand's pages."""
        is_serif = fonts.FAMILIES.get(self._theme.display.family) == "serif"
        among = _FINE_MOTIFS if is_serif else _BOLD_MOTIFS
        colors = "".join(self._design.brand.colors or self._design.colors).lower()
        return among[zlib.crc32(colors.encode()) % len(among)]

    def qr_for(self, item: Item) -> str:
        """The source of a QR item's picture, or nothing if the page has nothing to encode."""
        if not (text := devices.encoded(item, self._job.content)):
            return ""
        if FIELD.search(text):
            return QR_PREFIX + text  # `fill` draws it for each row
        self.drawn[name := f"qr-{item.id}.svg"] = _qr_asset(text)
        return name

    def adjustment(self, address: str) -> Override:
        """The user's override for a picture."""
        return self._design.overrides.get(address, Override())
