"""Bundled faces under the names that office programs use, and as files to embed or install.

An office typeface has at most four styles, so every other weight is a typeface of its own:
Inter 600 is the regular style of "Inter SemiBold".
"""

import io
import struct
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import uharfbuzz as hb

from anypage.exporters.painted.scene import Font
from anypage.resources import fonts
from anypage.resources.font_files import face_file, face_subset
from anypage.resources.fonts import Face
from anypage.resources.shaping import font_of

_WEIGHTS = {
    100: " Thin",
    200: " ExtraLight",
    300: " Light",
    500: " Medium",
    600: " SemiBold",
    800: " ExtraBold",
    900: " Black",
}
_SERIF_DISPLAY = ("DM Serif Display", "Abril Fatface", "Alfa Slab One", "Cinzel")
_BOLD = 700
_ASKS_FOR_BOLD = 600
_USUAL_ASCENT = 0.8
_WINDOWS_METRICS = 74  # where usWinAscent and usWinDescent lie in the OS/2 table
_EOT_VERSION, _EOT_MAGIC = 0x00020001, 0x504C
_NAME_IDS = (1, 2, 3, 4, 6, 16, 17, 21, 22, 25)


#: Every machine has it, or a font of the same widths.
ARIAL = Font("Arial", False, False, None)


class _Facts(NamedTuple):
    ascent: float  # as a share of ascent plus descent
    height: float  # ascent plus descent, in ems
    office_ascent: float  # the same share by the font's Windows metrics


@cache
def _facts(face: Face) -> _Facts:
    source = font_of(face).face
    extents = hb.Font(source).get_font_extents("ltr")
    height = extents.ascender - extents.descender
    above, below = struct.unpack_from(">2H", source.reference_table("OS/2").data, _WINDOWS_METRICS)
    return _Facts(extents.ascender / height, height / source.upem, above / (above + below))


@lru_cache(maxsize=1024)
def stack_of(families: str, weight: int, italic: bool) -> tuple[Font, ...]:
    """The fonts of a computed `font-family`. A page's own first family is kept by name."""
    faces = [fonts.nearest_face(family, weight, italic) for family in fonts.families_in(families)]
    # As in the browser, a face that is too light is emboldened, and an upright one slanted.
    stack = [
        Font(
            typeface_of(face),
            face.weight == _BOLD or face.weight < _ASKS_FOR_BOLD <= weight,
            italic,
            face,
            0x12 if is_serif(face.family) else 0x31 if _is_mono(face.family) else 0x22,
        )
        for face in faces
    ]
    if not fonts.bundled(first := families.split(",")[0].strip(" \"'")):
        stack.insert(0, Font(first, weight >= _ASKS_FOR_BOLD, italic, None))
    return tuple(stack)


def is_serif(family: str) -> bool:
    """Whether a serif font would stand in for a bundled family better than a sans."""
    return fonts.FAMILIES[family] in ("serif", "script") or family in _SERIF_DISPLAY


def _is_mono(family: str) -> bool:
    return fonts.FAMILIES[family] == "mono"


def by_typeface(faces: Iterable[Face]) -> dict[str, list[Face]]:
    """Faces under their typefaces' names: regular, bold, italic, then bold italic."""
    ordered = sorted(faces, key=lambda face: (typeface_of(face), face.italic, face.weight))
    return {typeface: list(styles) for typeface, styles in groupby(ordered, typeface_of)}


def typeface_of(face: Face) -> str:
    """The name of the office typeface that a face belongs to."""
    family = f"{face.family} JP" if face.family == fonts.CJK else face.family
    return family + _WEIGHTS.get(face.weight, "")


def style_of(face: Face) -> str:
    """Which of its typeface's four styles a face is."""
    return " ".join(["Bold"] * (face.weight == _BOLD) + ["Italic"] * face.italic) or "Regular"


def line_metrics(font: Font) -> tuple[float, float]:
    """The share of a line's box that lies above its baseline, and the box's height in ems."""
    return _facts(font.face)[:2] if font.face else (_USUAL_ASCENT, 1.2)


def office_ascent(font: Font) -> float:
    """The share of a line that PowerPoint puts above the baseline."""
    return _facts(font.face).office_ascent if font.face else _USUAL_ASCENT


@cache
def has_only_capitals(font: Font) -> bool:
    """Whether its small letters are capitals, which a font that stands in for it must be told."""
    if not font.face:
        return False
    own = font_of(font.face)
    small, capital = (own.get_glyph_extents(own.get_nominal_glyph(ord(c)) or 0) for c in "eE")
    return bool(small == capital and own.get_nominal_glyph(ord("e")))


def by_font(text: str, stack: tuple[Font, ...]) -> list[tuple[str, Font]]:
    """A text in stretches, each with the first font of the stack that has its characters."""
    if text.isascii():
        return [(text, stack[0])]

    def font_for(character: str) -> Font:
        able = (f for f in stack if not f.face or font_of(f.face).get_nominal_glyph(ord(character)))
        return next(able, stack[0])

    return [("".join(characters), font) for font, characters in groupby(text, font_for)]


@lru_cache(maxsize=64)
def installable(face: Face) -> tuple[str, bytes]:
    """The file name and contents of a whole face."""
    stem = f"{typeface_of(face)}-{style_of(face)}".replace(" ", "")
    if face.family == fonts.CJK:
        return f"{stem}.otf", face_file(face)
    return f"{stem}.ttf", _renamed(face_file(face), face)[0]


def subset_of(face: Face, text: str) -> bytes:
    """A face as a TrueType file, for the scripts of `text`."""
    return _renamed(face_subset(face, text), face)[0]


def embeddable(face: Face, text: str) -> bytes | None:
    """A face as Embedded OpenType, for the scripts of `text`; None unless it is TrueType."""
    return None if face.family == fonts.CJK else _embedded(face_subset(face, text), face)


@lru_cache(maxsize=64)
def _embedded(subset: bytes, face: Face) -> bytes:
    """Version 2.1 of the W3C submission "Embedded OpenType (EOT) File Format", uncompressed."""
    data, font = _renamed(subset, face)
    os2, panose = font["OS/2"], font.reader["OS/2"][32:42]
    ranges = [getattr(os2, f"ulUnicodeRange{n}") for n in range(1, 5)]
    ranges += [getattr(os2, f"ulCodePageRange{n}", 0) for n in range(1, 3)]
    checksum = font["head"].checkSumAdjustment
    header = struct.pack("<3L10s", len(data), _EOT_VERSION, 0, panose)
    header += struct.pack("<BBLHH", 1, face.italic, face.weight, os2.fsType, _EOT_MAGIC)
    header += struct.pack("<7L16x", *ranges, checksum)
    # Family, style, version and full name; then an empty list of the addresses that may use it.
    for name in (*(font["name"].getDebugName(number) or "" for number in (1, 2, 5, 4)), ""):
        encoded = name.encode("utf-16-le")
        header += struct.pack("<2xH", len(encoded)) + encoded
    return struct.pack("<L", 4 + len(header) + len(data)) + header + data


def _renamed(data: bytes, face: Face) -> tuple[bytes, Any]:
    """A static instance still has its source's names and style bits; this gives it its own."""
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    typeface, style = typeface_of(face), style_of(face)
    full = f"{typeface} {style}".removesuffix(" Regular")
    compact = f"{typeface}-{style}".replace(" ", "")
    for number in _NAME_IDS:
        font["name"].removeNames(nameID=number)
    for number, name in {1: typeface, 2: style, 3: compact, 4: full, 6: compact}.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    bold = face.weight == _BOLD
    selection = (face.italic | bold << 5) or 1 << 6
    font["OS/2"].fsSelection = font["OS/2"].fsSelection & ~0b1100001 | selection
    font["OS/2"].usWeightClass = face.weight
    font["head"].macStyle = bold | face.italic << 1
    if "STAT" in font:
        del font["STAT"]
    buffer = io.BytesIO()
    font.save(buffer, reorderTables=None)
    return buffer.getvalue(), TTFont(buffer)
