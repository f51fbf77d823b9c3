"""Shaping words as the browser will, without the browser."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import uharfbuzz as hb

from anypage.resources import fonts
from anypage.resources.fonts import Face

#: Of every font here, to the em.
UNITS = 1000
_SLANT = 0.25  # of the italics that Chromium makes up


@cache
def font_of(face: Face) -> Any:
    """A face as a HarfBuzz font."""
    real = fonts.nearest_face(*face)
    font = hb.Font(_source(str(fonts.faces(face.family)[real])))
    font.synthetic_slant = _SLANT if face.italic and not real.italic else 0
    font.scale = (UNITS, UNITS)
    font.set_variations({"wght": face.weight})
    return font


def shaped(face: Face, text: str) -> Iterator[tuple[Any, Any]]:
    """Each stretch's font and HarfBuzz buffer. Fallback fonts set the letters that a face lacks."""
    own = font_of(face)
    others = [font_of(fonts.nearest_face(name, *face[1:])) for name in fonts.fallbacks_for(text)]

    def font_for(character: str) -> Any:
        return next((f for f in (own, *others) if f.get_nominal_glyph(ord(character))), own)

    for font, part in groupby(text, font_for) if others else [(own, text)]:
        buffer = hb.Buffer()
        buffer.add_str("".join(part))
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        yield font, buffer


@lru_cache(maxsize=20_000)
def advance(face: Face, text: str) -> float:
    """The width of some words, in ems."""
    buffers = (buffer for _, buffer in shaped(face, text) if len(buffer))
    return float(sum(at.x_advance for buffer in buffers for at in buffer.glyph_positions)) / UNITS


def line_box_px(face: Face, size: float) -> tuple[int, int]:
    """A line's ascent and descent as Chromium has them, in whole pixels."""
    extents = font_of(face).get_font_extents("ltr")
    ascent, descent = (int(abs(side) * size / UNITS + 0.5) for side in extents[:2])
    # With text-rendering: geometricPrecision, a descent that was rounded down borrows a pixel.
    if descent < abs(extents[1]) * size / UNITS:
        return ascent - 1, descent + 1
    return ascent, descent


@cache
def _source(path: str) -> Any:
    return hb.Face(hb.Blob.from_file_path(path))
