"""Filling the holes that erased letters leave in a picture."""

import cv2
import numpy as np

from anypage.derendering.frames import Array, distance

_WORKING_PX = 90  # taller patches are filled at this height, as the cost grows with the area
_AGREEING = 10  # levels by which the two ends of one stripe may differ


def inpainted(pixels: Array, holes: Array) -> Array:
    """The pixels, with their holes filled smoothly from the sides."""
    scale = min(1.0, _WORKING_PX / min(holes.shape))
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    mask = cv2.resize(holes.astype(np.float32), small.shape[1::-1], interpolation=cv2.INTER_AREA)
    filled = cv2.inpaint(small, (mask > 0).view(np.uint8), 3, cv2.INPAINT_NS)
    return np.where(holes[..., None], cv2.resize(filled, holes.shape[::-1]), pixels)


def mended(pixels: Array, holes: Array) -> Array:
    """As `inpainted`, but an upright or level edge that enters a hole runs straight through it."""
    result = inpainted(pixels, holes)
    if not holes.any():
        return result
    rows, columns = np.nonzero(holes)
    down = _bridged(pixels, holes, rows, columns)
    across = _bridged(pixels.swapaxes(0, 1), holes.T, columns, rows)
    smooth = 0.3 / np.minimum(down[2], across[2]) ** 2
    total = smooth * result[holes] + down[0] * down[1] + across[0] * across[1]
    result[holes] = (total / (smooth + down[1] + across[1])).round()
    return result


def _bridged(
    pixels: Array, holes: Array, rows: Array, columns: Array
) -> tuple[Array, Array, Array]:
    """Colours between the known pixels above and below some places, their weights and the spans."""
    height = len(holes)
    index = np.arange(height, dtype=np.int32)[:, None]
    above = np.maximum.accumulate(np.where(holes, -1, index))[rows, columns]
    below = np.minimum.accumulate(np.where(holes, height, index)[::-1])[::-1][rows, columns]
    first, last = pixels[above.clip(0), columns], pixels[below.clip(0, height - 1), columns]
    span = (below - above)[:, None].astype(np.float32)
    share = (rows - above)[:, None] / span
    gaps = np.zeros(holes.shape, np.uint8)
    gaps[rows, columns] = distance(first[None], last[None])[0]
    # One column may agree by chance, and would show as a streak.
    gap = cv2.blur(cv2.dilate(gaps, np.ones((1, 7), np.uint8)), (5, 1))[rows, columns] / _AGREEING
    trust = ((above >= 0) & (below < height)) * 30 / (1 + gap**4)
    return first * (1 - share) + last * share, trust[:, None] / span**2, span
