"""A style made concrete for one page: its colours chosen and its type suited to the script."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from anypage.composer import palette as colors
from anypage.composer.content import Content, Picture
from anypage.composer.palette import Palette, Tones
from anypage.core.colors import contrast, from_hex
from anypage.core.layout import RGB
from anypage.core.requests import Look
from anypage.resources import fonts
from anypage.resources.catalog.forms import Form
from anypage.resources.catalog.styles import Style, Typeface, find_style

# Scripts that have no capitals or italics, and that tracking or tight leading would damage.
_UNCASED = re.compile("[\u0590-\u0e7f\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af]")

_TALL = re.compile("[\u0600-\u0e7f]")  # of those, the ones that reach far above and below the line


class Theme(NamedTuple):
    """Type, colour and ornament. `faces` are named as the style sheets name them."""

    style: Style
    palette: Palette
    faces: dict[str, Typeface]
    motif: str

    @property
    def surfaces(self) -> dict[str, Tones]:
        return colors.surfaces(self.palette)

    def against(self, surface: str, *wishes: str) -> str:
        """The first of the `wishes` that stands out from `surface`, or else the best other."""
        ground = self.surfaces[surface].ground
        options = (*wishes, "accent", "accent-2", "deep", "paper")
        ratios = {name: contrast(self.surfaces[name].ground, ground) for name in options}
        vivid = colors.chroma(ground) < 0.15 and not colors.is_dark(ground)
        for name in options:  # a strong hue stands out from white even if it is as light
            ratios[name] += vivid * (colors.chroma(self.surfaces[name].ground) > 0.7)
        return next(
            (name for name in options if ratios[name] > (2.6 if colors.is_dark(ground) else 1.6)),
            max(ratios, key=ratios.__getitem__),
        )


def themes(names: Sequence[str], look: Look, form: Form, content: Content) -> list[Theme]:
    """The first named style in each of its palettes. For seed 0 the most fitting comes first."""
    style, *others = map(find_style, names)
    if others:
        style = _modulated(style, others[0])
    palettes = [Palette.parse(text) for text in style.palettes]
    # Pages of one style differ by their titles, though its first palette is the likeliest.
    rng = random.Random(content.name)
    if rng.random() < 0.5:
        rng.shuffle(palettes)
    if form.light:
        palettes = [colors.on_light_paper(palette) for palette in palettes]
    palettes = _suited(palettes, look, content, form)
    faces, motifs = _faces(style, look, content), style.motifs
    first = look.seed + rng.randrange(len(motifs))
    return [
        Theme(
            style,
            palettes[(look.seed + n) % len(palettes)],
            faces,
            motifs[(first + n) % len(motifs)],
        )
        for n in range(len(palettes) * len(motifs))
    ]


def _modulated(style: Style, second: Style) -> Style:
    """A second style lends its spacing and, to a centred style that lacks one, its garland."""
    garland = second.garland if style.garland == "none" and style.centred else style.garland
    return replace(style, air=(2 * style.air + second.air) / 3, garland=garland)


def _suited(palettes: list[Palette], look: Look, content: Content, form: Form) -> list[Palette]:
    """Palettes that obey a brand or a wish, take after a logo, or go with the main photo."""
    wished = [from_hex(color) for color in look.brand.colors or look.colors]
    exact = bool(look.brand.colors)
    if not wished and content.logos:
        seen = _vivid(content.logos[0], 0.3, 0.08)
        wished, exact = [*map(colors.deepened, seen[:1]), *seen[1:2]], True
    if wished:
        rebuilt = (colors.with_colors(palette, wished, exact=exact) for palette in palettes)
        return list(dict.fromkeys(colors.on_light_paper(p) if form.light else p for p in rebuilt))
    if content.photos and (seen := _vivid(content.photos[0], 0.18, 0.01)):
        return sorted(palettes, key=lambda palette: _discord(palette, seen[0]))
    return palettes


def _vivid(picture: Picture, least_chroma: float, least_share: float) -> list[RGB]:
    """A picture's strong colours, the most telling first, each of another hue."""
    found: list[RGB] = []
    for color, share in sorted(picture.traits.colors, key=lambda c: -c[1] * colors.chroma(c[0])):
        fresh = all(colors.hue_distance(color, other) > 0.15 for other in found)
        if fresh and share >= least_share and colors.chroma(color) >= least_chroma:
            found.append(color)
    return found


def _discord(palette: Palette, color: RGB) -> float:
    loud = max(palette.paper, palette.accent, key=colors.chroma)
    return colors.hue_distance(loud, color)


def _faces(style: Style, look: Look, content: Content) -> dict[str, Typeface]:
    display, subhead, flourish = style.display, style.subhead or style.display, style.flourish
    if family := look.brand.heading_font:
        weight = fonts.nearest_face(family, 700).weight
        leading = 1.25 if fonts.FAMILIES[family] == "script" else 1.08
        display = subhead = flourish = Typeface(family, weight, leading=leading)
    elif content.outline.title.isupper():  # script capitals tangle with one another
        display, flourish = (_unscripted(face, subhead) for face in (display, flourish or subhead))
    body = look.brand.body_font or style.body
    bold = fonts.nearest_face(body, 700).weight
    faces = {
        "display": display,
        "subhead": subhead,
        "flourish": flourish or replace(subhead, caps=False),
        "signature": flourish
        if flourish and _is_script(flourish)
        else Typeface("Dancing Script", 600),
        "body": Typeface(body),
        "strong": Typeface(body, bold),
        "label": Typeface(body, bold, caps=True, tracking=0.11),
    }
    if len(_UNCASED.findall(content.text)) > len(content.text) / 8:
        leading = 1.3 if _TALL.search(content.text) else 1.16
        faces = {name: _uncased(face, leading, bold=name != "body") for name, face in faces.items()}
    return faces


def _unscripted(face: Typeface, instead: Typeface) -> Typeface:
    return instead if _is_script(face) and face.leading > 1.1 else face


def _is_script(face: Typeface) -> bool:
    return fonts.FAMILIES[face.family] == "script"


def _uncased(face: Typeface, leading: float, *, bold: bool) -> Typeface:
    """A face for the odd Latin word among others. One without a bold would be smeared into it."""
    has_bold = fonts.nearest_face(face.family, 700).weight >= 700
    return Typeface(face.family if has_bold else "Noto Sans", 700 if bold else 400, leading=leading)
