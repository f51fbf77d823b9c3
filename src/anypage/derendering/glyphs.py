"""Shaping and drawing words as the browser will, without the browser. Lengths are in ems."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb

from anypage.derendering.frames import Array
from anypage.resources.fonts import Face
from anypage.resources.shaping import UNITS, line_box_px, shaped

_PROBE_PX = 48


class Shaped(NamedTuple):
    """A word's glyphs (font, id, x, y, gaps to its left), and where their ink lies."""

    glyphs: tuple[tuple[Any, int, float, float, int], ...]
    advance: float
    left: float
    right: float
    gaps: int  # places between letters that letter-spacing widens
    moments: tuple[float, float, float]  # the ink's area, and its sums of height and height²


@lru_cache(maxsize=20_000)
def shape(face: Face, text: str) -> Shaped:
    """A word in a face, or in the page's fallback fonts where the face lacks its letters."""
    glyphs, pen, gaps = [], 0.0, 0
    left, right, area, first, second = 1e9, -1e9, 0.0, 0.0, 0.0
    for font, buffer in shaped(face, text):
        joined = buffer.script == "Arab"
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y = pen + at.x_offset / UNITS, at.y_offset / UNITS
            glyphs.append((font, info.codepoint, x, y, gaps))
            start, stop, *moments = _ink(font, info.codepoint)
            if moments[0]:
                left, right = min(left, x + start), max(right, x + stop)
                area, first, second = area + moments[0], first + moments[1], second + moments[2]
            pen += at.x_advance / UNITS
            gaps += bool(at.x_advance) and not joined
    extent = (left, right) if area else (0.0, pen)
    return Shaped(tuple(glyphs), pen, *extent, max(0, gaps - 1), (area, first, second))


def draw(
    words: Iterable[tuple[Shaped, float, float]], size: float, baseline: float, shape: Iterable[int]
) -> Array:
    """Coverage from 0 to 255 of words, each with its pen position and letter-spacing in pixels."""
    height, width = shape
    raster, scale = hb.RasterDraw(), size / UNITS
    raster.extents = hb.RasterExtents(0, 0, width, height, 0)
    for word, pen, spacing in words:
        for font, glyph, x, y, gaps in word.glyphs:
            at = pen + x * size + gaps * spacing, baseline - y * size
            raster.transform = (scale, 0, 0, -scale, *at)
            raster.draw_glyph(font, glyph)
    return np.frombuffer(raster.render().buffer, np.uint8).reshape(height, -1)[:, :width]


def baseline_px(face: Face, size: float, line_height: float) -> int:
    """How far below the top of its line Chromium puts the baseline; it rounds each term."""
    ascent, descent = line_box_px(face, size)
    return ascent + int((line_height - ascent - descent) // 2)


def drawable(face: Face, text: str) -> bool:
    """Whether the face and the bundled fallbacks have every character."""
    return all(glyph[1] for glyph in shape(face, text).glyphs)


@lru_cache(maxsize=100_000)
def _ink(font: Any, glyph: int) -> tuple[float, float, float, float, float]:
    """A glyph's left and right edges, and its moments."""
    raster, scale = hb.RasterDraw(), _PROBE_PX / UNITS
    raster.transform = (scale, 0, 0, scale, 0, 0)
    raster.draw_glyph(font, glyph)
    image, edges = raster.render(), font.get_glyph_extents(glyph)
    if not image.extents.height or not edges:
        return 0, 0, 0, 0, 0
    rows = np.frombuffer(image.buffer, np.uint8).reshape(image.extents.height, -1).sum(axis=1)
    area, first, second = (_powers(image.extents.y_origin, len(rows)) @ rows).tolist()
    return edges.x_bearing / UNITS, (edges.x_bearing + edges.width) / UNITS, area, first, second


@cache
def _powers(lowest: int, count: int) -> Array:
    heights = (np.arange(count) + lowest + 0.5) / _PROBE_PX
    powers: Array = np.stack([heights**0, heights, heights**2]) / (255 * _PROBE_PX**2)
    return powers
