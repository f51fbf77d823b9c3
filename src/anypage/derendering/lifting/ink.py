"""Parting a line's ink from what lies behind it, and erasing it."""

import cv2
import numpy as np
from msgspec import Struct

from anypage.core.colors import to_hex
from anypage.core.layout import RGB, Box
from anypage.derendering.frames import (
    Array,
    Patch,
    commonest,
    distance,
    filled_with,
    grown,
    percentile,
    window,
)
from anypage.derendering.lettering import color_gap
from anypage.derendering.lifting.inpainting import inpainted, mended
from anypage.derendering.lifting.ocr import Readout

_LUMA = (0.299, 0.587, 0.114)
_FLAT = 14  # levels by which a plain ground may vary


class Ink(Struct, frozen=True):
    """A patch of the page around one line, and which of its pixels are the line's."""

    patch: Patch
    pixels: Array
    ground: Array  # what would show without the line
    far: Array  # how much each pixel differs from that
    own: Array
    foreign: Array  # rules, icons and parts of other lines
    plain: bool  # the ground is one colour

    def color(self, left: float, right: float) -> RGB:
        """The colour of the letters between two columns, where they cover pixels fully."""
        part = np.s_[:, int(left) : int(right) + 1]
        own = self.own[part]
        pixels, far = self.pixels[part], self.far[part]
        if not own.any():
            return 0, 0, 0
        solid = grown(own, -2)
        if np.count_nonzero(solid) > 0.3 * np.count_nonzero(own):
            return commonest(_picked(pixels, solid))
        peak = percentile(_picked(pixels, own & (far >= percentile(far[own], 90))), 50)
        # JPEG smears a thin stroke's hue over its surroundings, but keeps the sum.
        near = (grown(own, 2) & ~self.foreign[part]).view(np.uint8)
        ground = self.ground[0, 0].astype(float)
        tint = cv2.mean(pixels, near)[:3] - ground
        if self.plain and abs((peak - ground) @ _LUMA) > 40 and abs(tint @ _LUMA) > 2:
            peak = ground + tint * ((peak - ground) @ _LUMA) / (tint @ _LUMA)
        red, green, blue = peak.round().clip(0, 255)
        return int(red), int(green), int(blue)

    def coverage(self, color: RGB) -> Array:
        """How much of each pixel, from 0 to 1, letters of this colour cover."""
        seen = cv2.subtract(self.pixels, self.ground, dtype=cv2.CV_32F)
        if self.plain:
            full = np.array(color, np.float32) - self.ground[0, 0]
            share = cv2.transform(seen, full[None] / (full @ full + 1))
        else:
            full = np.array(color, np.float32) - self.ground
            share = np.einsum("ijk,ijk->ij", seen, full) / (
                np.einsum("ijk,ijk->ij", full, full) + 1
            )
        coverage: Array = share.clip(0, 1) * (grown(self.own, 1) & ~self.foreign)
        return coverage

    def shadow(self, color: RGB) -> tuple[str, Array] | None:
        """The CSS of a hard shadow behind large letters, and its pixels."""
        letters = distance(self.pixels, color) < 30
        other = grown(grown(self.own & ~letters, -1), 1)
        if not self.plain or other.sum() < 0.12 * self.own.sum():
            return None
        tint = commonest(self.pixels[other])
        other = self.own & (distance(self.pixels, tint) < 30)
        reach = self.patch.h // 10 + 1
        shifts = [(x * n, n) for n in range(2, reach) for x in (-1, 0, 1)]
        misses = [(other ^ (np.roll(letters, s[::-1], (0, 1)) & ~letters)).sum() for s in shifts]
        if not misses or min(misses) > 0.6 * other.sum() or color_gap(tint, color) < 60:
            return None
        x, y = shifts[int(np.argmin(misses))]
        return f"{x}px {y}px {to_hex(tint)}", grown(other, 1) & ~letters


def find_ink(page: Array, reading: Readout) -> Ink | None:
    """The ink of a line that was read, or None if nothing there stands out."""
    box = reading.box
    patch = Patch.around(box, reading.angle, 0.22 * box.h + 2)
    pixels = patch.cut(page)
    inner = Box(box.x - patch.x, box.y - patch.y, box.w, box.h)
    inside = pixels[window(inner, pixels.shape)]
    rim = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]])
    behind = commonest(inside)
    # Heavy letters can outnumber their ground, and a box can overhang a small button.
    if np.mean(distance(rim[None], behind) <= _FLAT) < 0.25:
        behind = commonest(rim)
    far = distance(pixels, behind)
    first, last = reading.places[0] - patch.x, reading.places[-1] - patch.x
    lettered = Box(first - 0.3 * box.h, inner.y, last - first + 0.6 * box.h, inner.h)
    band = far[window(inner.intersection(lettered), pixels.shape)]
    contrast = float(percentile(band.ravel(), 97))
    plain = _is_plain(band, contrast)
    if plain:
        ground = filled_with(behind, patch.w, patch.h)
        marks = far > np.clip(0.3 * contrast, 8, 45)
    else:
        marks = _of_color(pixels, _letter_color(pixels, inner))
        ground = inpainted(pixels, grown(marks, 2))
        far = distance(pixels, ground)
    own = _letters(marks, inner, first, last)
    if own.sum() < 4:
        return None
    return Ink(patch, pixels, ground, far, own, marks & ~own, plain)


def erase(page: Array, ink: Ink, left: float, right: float, noise: int) -> None:
    """Paint out the ink between two of its columns, with the halo that blur and noise left."""
    blur_px = max(1, round(max(page.shape) / 2000)) + min(2, noise)
    own = ink.own.copy()
    own[:, : max(0, int(left) - 1)] = own[:, int(right) + 2 + ink.patch.h // 10 :] = False
    reach = blur_px + max(1, 0 if ink.plain else ink.patch.h // 60)
    spared = grown(ink.foreign, 1) & ~own if ink.plain else np.zeros_like(own)
    where, mask = ink.patch.paste(grown(own, reach) & ~spared, page.shape)
    _, beside = ink.patch.paste(grown(own, reach + 2) & ~grown(ink.foreign, 2), page.shape)
    around = _picked(page[where], beside & ~mask)
    if len(around):
        color = commonest(around)
        usual, far = (percentile(distance(around[None], color)[0], n) for n in (50, 85))
        rippled = noise and ink.plain and usual <= 3 and far <= 12
        if far <= blur_px or rippled:
            if rippled:  # a JPEG's ripples fill the blocks that the letters touch
                _, near = ink.patch.paste(grown(own, 8) & ~spared, page.shape)
                mask |= near & (distance(page[where], color) < 12 + 4 * noise)
            cv2.copyTo(filled_with(color, *mask.shape[::-1]), mask.view(np.uint8), page[where])
            return
    page[where] = mended(page[where], mask)


def _picked(pixels: Array, mask: Array) -> Array:
    """`pixels[mask]`, several times as fast."""
    return pixels.reshape(-1, 3).compress(mask.ravel(), axis=0)


def _is_plain(far: Array, contrast: float) -> bool:
    """Whether nearly all that differs from the ground is letters, or their soft edges."""
    near = far <= max(_FLAT, 0.12 * contrast)
    between = ~near & (far < 0.45 * contrast)
    return bool(near.mean() > 0.3 and grown(between, -1 - len(far) // 60).mean() < 0.03)


def _letter_color(pixels: Array, inner: Box) -> RGB:
    """The colour that is common along the line and rare above and below it."""
    cells = cv2.transform((pixels >> 5).astype(np.uint16), np.array([[64.0, 8, 1]]))
    middle = window(Box(inner.x, inner.y + 0.25 * inner.h, inner.w, inner.h / 2), cells.shape)
    outside = np.ones(cells.shape, bool)
    outside[window(inner, cells.shape)] = False
    along, beside = (
        np.bincount(part.ravel(), minlength=512) / part.size
        for part in (cells[middle], cells[outside])
    )
    return commonest(_picked(pixels, cells == np.argmax(along**2 / (beside + 0.02))))


def _of_color(pixels: Array, color: RGB) -> Array:
    """The pixels near a colour. Broad strokes have it exactly, which a photo's details do not."""
    far = distance(pixels, color)
    near: Array = far < 45
    return near & grown(far < 18, 2) if grown(far < 10, -2).sum() > 0.25 * near.sum() else near


def _rules(marks: Array, inner: Box) -> Array:
    """The marks that are underlines, or the sides of table cells."""

    def straight(height: float, width: float) -> Array:
        stroke = np.ones((round(height) | 1, round(width) | 1), np.uint8)
        return np.asarray(cv2.morphologyEx(marks.view(np.uint8), cv2.MORPH_OPEN, stroke), bool)

    level = straight(0, 1.6 * inner.h)
    level[round(inner.y + 0.2 * inner.h) : round(inner.y + 0.7 * inner.h)] = False
    upright, ends = straight(0.9 * inner.h, 0), level.copy()
    ends[[0, -1]] = True
    above, below = np.array_split(upright & ends, 2)
    rules: Array = level | upright & above.any(axis=0) & below.any(axis=0)
    return rules


def _letters(marks: Array, inner: Box, first: float, last: float) -> Array:
    """The marks that belong to the line whose outer characters are near `first` and `last`."""
    height, width = marks.shape
    ruled = _rules(marks, inner)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((marks & ~ruled).view(np.uint8))
    x, y, w, h, _ = stats.T
    middle = inner.y + inner.h / 2
    off_centre = np.abs(y + h / 2 - middle) / inner.h
    on_line = (y < middle + 0.15 * inner.h) & (y + h > middle - 0.15 * inner.h)
    kept = (x + w > first - 0.3 * inner.h) & (x < last + 0.3 * inner.h)
    kept &= (x > 0) & (x + w < width) & ((y > 0) | (y + h < height))
    whole = (y > 0) & (y + h < height)
    bodies = kept & on_line & (whole | (off_centre < 0.2))
    bodies[0] = False
    if bodies.any():
        # Dots and accents float near the letters; those of the next line are farther off.
        top, bottom = y[bodies].min(), (y + h)[bodies].max()
        tall = bottom - top
        bodies |= kept & whole & (y + h > top - 0.22 * tall) & (y < bottom) & (off_centre < 0.5)
    bodies[0] = False
    own: Array = bodies.take(labels)
    return own
