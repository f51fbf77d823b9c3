"""A design's colours and type, after a style, a brand and the script have had their say."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from anypage.core.colors import contrast, from_hex, to_hex
from anypage.core.document import Design
from anypage.core.layout import RGB
from anypage.design import palette as colors
from anypage.design.job import Job
from anypage.design.library import Template, designs
from anypage.design.palette import Palette
from anypage.design.toning import toned
from anypage.design.traits import Traits
from anypage.resources import fonts
from anypage.resources.catalog.styles import Typeface, find_style

# Scripts that have no capitals or italics, and that tracking or tight leading would damage.
_UNCASED = re.compile("[\u0590-\u0e7f\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af]")
_TALL = re.compile("[\u0600-\u0e7f]")  # of those, the ones that reach far above and below the line
# Many faces lack these, and would borrow single letters from another in the middle of a word.
_VIETNAMESE = re.compile("[\u01a0\u01a1\u01af\u01b0\u1ea0-\u1ef9]")
UNLIKE = 0.3  # hues further apart than this are simply different


class Theme(NamedTuple):
    """The colours and faces of one document."""

    palette: Palette
    display: Typeface
    heading: Typeface
    body: str
    uncased: bool


def theme_of(job: Job, template: Template, design: Design) -> Theme:
    """The theme that `design` gives a template."""
    own = designs().get(design.theme, template)
    display, heading, body, palettes = own.display, own.heading, own.body, own.palettes
    if design.style and design.style not in own.styles:
        style = find_style(design.style)
        display, heading, body, palettes = style.display, style.subhead, style.body, style.palettes
    palette = toned(_palette(template, palettes, design), job.content.wishes.devices)
    is_white = job.wants("low-ink") or (template.branded and _has_white_logo(job))
    if is_white and not colors.is_dark(palette.paper):
        palette = palette._replace(paper=colors.WHITE)
    heading = heading or display
    if family := design.brand.heading_font:
        leading = 1.25 if _is_script(family) else 1.08
        display = heading = Typeface(
            family, fonts.nearest_face(family, 700).weight, leading=leading
        )
    elif _is_script(display.family) and str(job.content.title).isupper():
        display = heading  # script capitals tangle with one another
    opening = job.text[:2000]
    uncased = len(_UNCASED.findall(opening)) > len(opening) / 8
    if uncased:
        leading = 1.35 if _TALL.search(opening) else 1.18
        display, heading = _plain(display, leading), _plain(heading, leading)
    body = design.brand.body_font or body
    if letters := frozenset(_VIETNAMESE.findall(job.text)):
        display, heading = (
            face if _can_spell(face.family, letters) else _stand_in(face)
            for face in (display, heading)
        )
        body = body if _can_spell(body, letters) else _stand_in(Typeface(body)).family
    return Theme(palette, display, heading, body, uncased)


def variables(theme: Theme) -> str:
    """The style sheet that gives a page its theme."""
    named = zip(Palette._fields, theme.palette, strict=True)
    own = [f"--{name.replace('_', '-')}:{to_hex(color)}" for name, color in named]
    own.append(f"--body:'{theme.body}'")
    for name, face in (("display", theme.display), ("heading", theme.heading)):
        own += [
            f"--{name}:'{face.family}'",
            f"--{name}-weight:{face.weight}",
            f"--{name}-style:{'italic' if face.italic else 'normal'}",
            f"--{name}-case:{'uppercase' if face.caps else 'initial'}",
            f"--{name}-tracking:{face.tracking:g}em",
            f"--{name}-leading:{_leading(face)}",
        ]
    rules = [f".page{{{';'.join(own)}}}"]
    faces = {"display": theme.display, "heading": theme.heading}
    rules += [f".capitals{{--{name}-case:capitalize}}" for name in faces if not faces[name].caps]
    for name, tones in colors.surfaces(theme.palette).items():
        tone = (f"--{k.replace('_', '-')}:{to_hex(color)}" for k, color in tones._asdict().items())
        rules.append(f".on-{name}{{{';'.join(tone)}}}")
    return "\n".join(rules)


def _has_white_logo(job: Job) -> bool:
    """Whether a logo comes on its own white ground, which tinted paper would show as a patch."""
    grounds = (job.traits(logo.image).ground for logo in job.logos)
    return any(ground and contrast(ground, colors.WHITE) < 1.03 for ground in grounds)


def _leading(face: Typeface) -> str:
    """Its line height, opened where tall letters would touch the descenders above them."""
    return f"{face.leading:g}" if face.caps else f"max({face.leading:g}em,1cap + .34em)"


def wished_colors(job: Job) -> tuple[str, ...]:
    """The colours asked for, or else those of a colourful logo."""
    if wished := job.wanted.colors or job.content.wishes.colors:
        return wished
    if not job.logos or job.wanted.style or job.wanted.arrangement:
        return ()
    seen = _vivid(job.traits(job.logos[0].image), 0.3, 0.08)
    return tuple(map(to_hex, [*map(colors.deepened, seen[:1]), *seen[1:2]]))


def discords(job: Job, template: Template) -> list[float]:
    """How far in hue each of a design's palettes is from the main photo, or else the subject."""
    seen = _vivid(job.traits(job.photos[0].image), 0.18, 0.01) if job.photos else []
    if not seen and job.subject in _subject_colors():
        seen = [from_hex(_subject_colors()[job.subject])]
    if not seen:
        return []
    palettes = map(Palette.parse, template.palettes)
    loudest = (max(palette.paper, palette.accent, key=colors.chroma) for palette in palettes)
    return [min(UNLIKE, colors.hue_distance(color, seen[0])) for color in loudest]


def palette_for(job: Job, template: Template) -> int:
    """Which of a design's palettes to start from."""
    found = discords(job, template)
    return found.index(min(found)) if found else 0


@cache
def _subject_colors() -> dict[str, str]:
    data = files(__package__).joinpath("subject_colors.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, str])


def is_dark(template: Template) -> bool:
    """Whether a design is drawn for dark paper."""
    return colors.is_dark(Palette.parse(template.palettes[0]).paper)


def _palette(template: Template, offered: tuple[str, ...], design: Design) -> Palette:
    own = Palette.parse(template.palettes[0])
    if wished := design.brand.colors or design.colors:
        return colors.with_colors(own, [from_hex(color) for color in wished])
    palettes = [Palette.parse(text) for text in offered]
    if offered != template.palettes:  # drawn for other artwork, so perhaps for other paper
        alike = [p for p in palettes if colors.is_dark(p.paper) == colors.is_dark(own.paper)]
        palettes = alike or [colors.with_colors(own, (*p.accents, p.deep)) for p in palettes]
    return palettes[design.palette % len(palettes)]


def _vivid(traits: Traits, least_chroma: float, least_share: float) -> list[RGB]:
    """A picture's strong colours, the most telling first, each of another hue."""
    found: list[RGB] = []
    for color, share in sorted(traits.colors, key=lambda c: -c[1] * colors.chroma(c[0])):
        fresh = all(colors.hue_distance(color, other) > 0.15 for other in found)
        if fresh and share >= least_share and colors.chroma(color) >= least_chroma:
            found.append(color)
    return found


@cache
def _can_spell(family: str, letters: frozenset[str]) -> bool:
    from fontTools.ttLib import TTFont

    bundled = fonts.equivalent(family) or fonts.DEFAULT
    with TTFont(fonts.faces(bundled)[fonts.nearest_face(bundled, 400)], lazy=True) as font:
        return set(map(ord, letters)) <= set(font.getBestCmap())


def _stand_in(face: Typeface) -> Typeface:
    """A face of the same kind that has Vietnamese letters."""
    family = "Lora" if fonts.FAMILIES.get(face.family) == "serif" else "Inter"
    return Typeface(family, min(face.weight, 700), caps=face.caps, leading=face.leading)


def _is_script(family: str) -> bool:
    return fonts.FAMILIES.get(family) == "script"


def _plain(face: Typeface, leading: float) -> Typeface:
    """A face for the odd Latin word among others. One without a bold would be smeared into it."""
    family = fonts.equivalent(face.family) or fonts.DEFAULT
    has_bold = fonts.nearest_face(family, 700).weight >= 700 and not _is_script(family)
    return Typeface(family if has_bold else "Noto Sans", 700, leading=leading)
