"""Colours and gradients that CSS can paint, fitted to pixels."""

import math
from itertools import product

import cv2
import numpy as np
from msgspec import Struct

from anypage.core.colors import to_hex
from anypage.core.layout import RGB
from anypage.derendering.frames import Array, commonest, filled_with, percentile

_SAMPLES = 4000
_STOPS = (2, 3, 5, 9)


class Fill(Struct, frozen=True):
    """One colour, or evenly spaced stops along `angle`, or outward from the centre without one."""

    stops: tuple[RGB, ...]
    angle: int | None = None

    @property
    def css(self) -> str:
        colors = ", ".join(map(to_hex, self.stops))
        if len(self.stops) == 1:
            return colors
        if self.angle is None:
            return f"radial-gradient({colors})"
        return f"linear-gradient({self.angle}deg, {colors})"

    def painted(self, width: int, height: int) -> Array:
        """A box of this size, filled."""
        if len(self.stops) == 1:
            return filled_with(self.stops[0], width, height)
        small = min(width, 200), min(height, 200)
        ys, xs = (np.mgrid[: small[1], : small[0]] + 0.5) / np.reshape(small[::-1], (2, 1, 1))
        along = _along(xs * width, ys * height, width, height, self.angle)
        colors = _shares(along, len(self.stops)) @ np.array(self.stops)
        painted: Array = cv2.resize(colors.round().astype(np.uint8), (width, height))
        return painted


def fit_fill(pixels: Array, mask: Array, noise: int) -> Fill | None:
    """The simplest fill of a box that gives its masked pixels, if there is one."""
    height, width = mask.shape
    step = max(1, round(math.sqrt(np.count_nonzero(mask) / _SAMPLES)))
    ys, xs = (side * step for side in np.nonzero(mask[::step, ::step]))
    if not len(ys):
        return None
    colors = pixels[ys, xs].astype(float)
    plain = commonest(pixels[ys, xs])
    off = np.abs(colors - plain).max(axis=1)
    if percentile(off, 85) <= noise + 1:
        return Fill((plain,))
    plane = np.column_stack([xs, ys, np.ones(len(xs))])
    slopes = np.linalg.lstsq(plane, colors)[0][:2]
    across, down = slopes[:, np.abs(slopes).sum(axis=0).argmax()]
    steepest = round(math.degrees(math.atan2(across, -down))) % 180

    def gradient(count: int, angle: int | None) -> Fill | None:
        shares = _shares(_along(xs + 0.5, ys + 0.5, width, height, angle), count)
        stops = np.linalg.lstsq(shares, colors)[0].round().clip(0, 255)
        if np.mean((np.abs(shares @ stops - colors) <= noise + 2.5).all(axis=1)) < 0.9:
            return None
        return Fill(tuple((r, g, b) for r, g, b in stops.astype(int).tolist()), angle)

    # Where the most stops fail, as they do all over a photo, fewer need no trial.
    angles = [angle for angle in (180, 90, steepest, None) if gradient(_STOPS[-1], angle)]
    for count, angle in product(_STOPS, angles):
        if fill := gradient(count, angle):
            return fill
    # A soft shadow or a pale photo has leaked into an otherwise plain area.
    return Fill((plain,)) if np.mean(off <= noise + 1) > 0.5 else None


def _along(xs: Array, ys: Array, width: int, height: int, angle: int | None) -> Array:
    """Where points lie on the gradient line, from 0 to 1, by CSS Images 3, section 3."""
    along: Array
    if angle is None:
        along = np.hypot(2 * xs / width - 1, 2 * ys / height - 1) / math.sqrt(2)
    else:
        sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        length = abs(width * sin) + abs(height * cos)
        along = 0.5 + ((xs - width / 2) * sin - (ys - height / 2) * cos) / length
    return along


def _shares(along: Array, count: int) -> Array:
    """How much each stop adds to the colour at each point."""
    shares: Array = (1 - np.abs(along[..., None] * (count - 1) - np.arange(count))).clip(0)
    return shares
