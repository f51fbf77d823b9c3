"""What scanning and compression do to a page: noise and skew."""

import cv2
import numpy as np

from anypage.engines.derender.frames import Array, distance, grown, steps_in

_SKEWS = np.arange(-30, 31) / 10  # degrees
_LEAST_SKEW = 0.25


def noise_of(page: Array) -> int:
    """By how many levels compression or scanning makes one colour vary; 0 if it does not.

    Both show just beside sharp edges. The calmest places there count, as photos vary anyway.
    """
    steps = steps_in(page)
    edges = steps > 60
    beside = steps[grown(edges, 4) & ~grown(edges, 2)]
    if not len(beside) or np.mean(beside <= 1) > 0.3:
        return 0
    return int(np.clip(np.percentile(beside, 30), 2, 6))


def straightened(page: Array) -> Array:
    """A page turned level if all of it is a little askew, and otherwise the same array."""
    edges = distance(page[1:, ::4].copy(), page[:-1, ::4].copy()) > 50
    ys, xs = np.nonzero(edges)
    step = len(ys) // 40_000 + 1
    ys, xs = ys[::step], 4 * xs[::step]
    if len(ys) < 500:
        return page

    def sharpness(skew: float) -> float:
        rows = ys - xs * np.tan(np.radians(skew))
        return float((np.bincount((rows - rows.min()).astype(int)).astype(float) ** 2).sum())

    skew = float(max(_SKEWS, key=sharpness))
    if abs(skew) < _LEAST_SKEW or sharpness(skew) < 1.25 * sharpness(0):
        return page
    height, width = page.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    level: Array = cv2.warpAffine(
        page, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return level
