"""Reading ink from Design2Code's renders.

Each element's text is drawn in a marker colour of its own, then again in a shifted one. A pixel
that follows the shift is ink, and its colour says whose.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anypage.browser import screenshots
from anypage.core.document import Page
from anypage.core.layout import Box

# Design2Code's palette and tolerances. A marker has one of 16 levels in each channel.
_LOWEST, _STEP, _LEVELS = 10, 16, 16
MARKERS = _LEVELS**3
SHIFT = 50
_SHIFT_TOLERANCE, _MARKER_TOLERANCE = 8, 4
_BAND_ROWS = 32  # few enough to stay in the processor's cache
Pixels = NDArray[np.uint8]
#: By marker: the bounds of its ink in the page's pixels, and the colour of that ink on the page.
Inks = dict[int, tuple[Box, tuple[float, float, float]]]


def marker_color(marker: int, shift: int = 0) -> str:
    """A marker's colour in CSS."""
    levels = marker // _LEVELS**2, marker // _LEVELS % _LEVELS, marker % _LEVELS
    return "#" + bytes((_LOWEST + _STEP * level + shift) % 256 for level in levels).hex()


def pictured_inks(versions: Sequence[Page], region: Box) -> Inks:
    """The ink in a region of a page, from its plain, marked and shifted versions."""
    shots = screenshots(versions, full_page=True, regions=[region] * len(versions))
    plain, marked, shifted = map(_decode, shots)
    places, owners = _ink(marked, shifted)
    order = np.argsort(owners, kind="stable")
    markers, starts = np.unique(owners[order], return_index=True)
    found: Inks = {}
    for marker, own in zip(markers.tolist(), np.split(places[order], starts)[1:], strict=True):
        rows, columns = np.divmod(own, plain.shape[1])
        x, y, right, bottom = int(columns.min()), int(rows[0]), int(columns.max()), int(rows[-1])
        box = Box(region.x + x, region.y + y, right - x + 1, bottom - y + 1)
        red, green, blue = (int(channel.sum()) // len(own) for channel in _at(plain, own))
        found[marker] = box, (red, green, blue)
    return found


def _decode(png: bytes) -> Pixels:
    import cv2  # it decodes straight into an array, which Pillow would copy twice

    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB))


def _ink(marked: Pixels, shifted: Pixels) -> tuple[NDArray[np.intp], NDArray[np.int16]]:
    """The index of each pixel of ink, in ascending order, and its marker."""
    import cv2

    # Ink is sparse, so only pixels that moved by about the shift are looked at closely.
    least, most = (np.full(3, SHIFT + sign * _SHIFT_TOLERANCE) for sign in (-1, 1))
    moved = np.empty(marked.shape[:2], np.uint8)
    for top in range(0, len(marked), _BAND_ROWS):
        band = slice(top, top + _BAND_ROWS)
        cv2.inRange(shifted[band] - marked[band], least, most, moved[band])
    places = np.flatnonzero(moved != 0)
    first, second = _at(marked, places), _at(shifted, places)
    levels = (first - _LOWEST + _STEP // 2) // _STEP
    live = np.abs(second - (first + SHIFT) % 256) <= _SHIFT_TOLERANCE
    pure = (np.abs(first - _LOWEST - _STEP * levels) <= _MARKER_TOLERANCE) & (levels >= 0)
    ink = (live & pure).all(axis=0)
    red, green, blue = levels
    return places[ink], ((red * _LEVELS + green) * _LEVELS + blue)[ink]


def _at(image: Pixels, places: NDArray[np.intp]) -> NDArray[np.int16]:
    """Some pixels of a picture, with a row for each channel."""
    return image.reshape(-1, 3).take(places, axis=0).T.astype(np.int16, order="C")
