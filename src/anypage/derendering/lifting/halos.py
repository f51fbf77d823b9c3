"""Soft shadows under lettering on a picture. Left there, they are ghosts of the words."""

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import Array, window
from anypage.derendering.glyphs import draw
from anypage.derendering.lettering import Line, Style
from anypage.derendering.source import Source

_LEAST_SIZE_PX = 24
_WORKING_SIZE_PX = 24
_SPREADS_EM = (0.04, 0.07, 0.11)
_DROPS_EM = (0.0, 0.04, 0.08)


def without_halos(source: Source) -> Source:
    """A source whose soft text shadows belong to its words, and are lifted from its plate."""
    plate, lines, shadows = source.plate, [], dict[Style, str]()
    for line in source.lines:
        large = line.style.size >= _LEAST_SIZE_PX and not line.angle
        if large and (found := _halo(line, plate)):
            plate = plate.copy() if plate is source.plate else plate
            css, darkness = found
            where = window(_surroundings(line), plate.shape)
            plate[where] = (plate[where] / (1 - darkness[..., None])).clip(0, 255)
            shadows.setdefault(line.style, css)
    if not shadows:
        return source
    for line in source.lines:
        words = [
            replace(word, style=word.style._replace(shadow=shadows[word.style]))
            if word.style in shadows
            else word
            for word in line.words
        ]
        lines.append(Line.of(words, line.baseline, line.angle))
    return replace(source.repainted(plate), lines=lines)


def _surroundings(line: Line) -> Box:
    size = line.style.size
    return Box(
        line.start - size / 2, line.baseline - 1.1 * size, line.stop - line.start + size, 1.6 * size
    )


def _halo(line: Line, plate: Array) -> tuple[str, Array] | None:
    """The CSS of a line's shadow and the share of light that it takes, if the plate shows one."""
    rows, columns = where = window(_surroundings(line), plate.shape)
    grey = cv2.cvtColor(plate[where], cv2.COLOR_RGB2GRAY)
    if grey.std() < 3:
        return None
    size, scale = line.style.size, _WORKING_SIZE_PX / line.style.size
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    seen = _detail(np.log(small.astype(np.float32) + 20))
    placed = []
    for word in line.words:
        spare = word.stop - word.start - word.shaped.advance * size
        pen = (word.start - columns.start) * scale
        placed.append((word.shaped, pen, spare * scale / max(1, word.shaped.gaps)))
    fits = []
    for drop in _DROPS_EM:
        baseline = (line.baseline + drop * size - rows.start) * scale
        letters = draw(placed, _WORKING_SIZE_PX, baseline, small.shape) / np.float32(255)
        for spread in _SPREADS_EM:
            shadow = cv2.GaussianBlur(letters, (0, 0), spread * _WORKING_SIZE_PX)
            detail = _detail(shadow)
            shared, energy = -float(np.vdot(seen, detail)), float(np.vdot(detail, detail)) + 1e-6
            likeness = shared / np.sqrt(energy * np.vdot(seen, seen) + 1e-6)
            fits.append((likeness, min(0.8, shared / energy), drop, spread, shadow))
    likeness, opacity, drop, spread, shadow = max(fits, key=lambda fit: fit[0])
    if likeness < 0.25 or opacity < 0.15:
        return None
    css = f"0 {drop * size:.0f}px {2 * spread * size:.0f}px #000000{round(255 * opacity):02x}"
    return css, cv2.resize(opacity * shadow, grey.shape[::-1])


def _detail(image: Array) -> Array:
    """What varies within the width of a letter."""
    detail: Array = image - cv2.GaussianBlur(image, (0, 0), _WORKING_SIZE_PX / 6)
    return detail
