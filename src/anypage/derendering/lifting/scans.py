"""What scanning and compression do to a page: noise, skew and shading."""

import cv2
import numpy as np

from anypage.derendering.frames import Array, commonest, distance, grown, runs, steps_in

_SKEWS = np.arange(-30, 31) / 10  # degrees
_LEAST_SKEW = 0.25
_TELLING_RISE_PX = 3  # a line that would rise by less looks level either way
_BORDER = 0.03  # of the height
_LEAST_SCANNED_LINES = 5
_LEAST_SHADING = 10  # levels
_NOISE_PIXELS = 3_000_000  # of a larger page, evenly spaced bands are enough
_BAND_ROWS = 64


def noise_of(page: Array) -> int:
    """By how many levels compression or scanning makes one colour vary; 0 if it does not.

    Both show just beside sharp edges. The calmest places there count, as photos vary anyway.
    """
    every = page.size // (3 * _NOISE_PIXELS) + 1
    bands = range(0, len(page), every * _BAND_ROWS)
    steps = np.concatenate([steps_in(page[top : top + _BAND_ROWS]) for top in bands])
    edges = steps > 60
    beside = grown(edges, 4) & ~grown(edges, 2)
    if beside.any() and np.mean(steps[beside] <= 1) <= 0.3:
        return int(np.clip(np.percentile(steps[beside], 30), 2, 6))
    # White clips half of the ripples away, but any that lie next to blank paper are noise.
    ripples = steps[beside & grown(grown(steps == 0, -3), 12)]
    if len(ripples) and np.mean(ripples > 1) > 0.2:
        return int(np.clip(np.percentile(ripples, 70) / 2, 2, 4))
    return 0


def straightened(page: Array) -> Array:
    """A scan turned level if all of it is a little askew, and otherwise the same array."""
    edges = distance(page[1:, ::4].copy(), page[:-1, ::4].copy()) > 50
    ys, xs = np.nonzero(edges)
    step = len(ys) // 40_000 + 1
    ys, xs = ys[::step], 4 * xs[::step]
    if len(ys) < 500:
        return page

    def sharpness(skew: float, part: Array | slice = slice(None)) -> float:
        rows = ys[part] - xs[part] * np.tan(np.radians(skew))
        return float((np.bincount((rows - rows.min()).astype(int)).astype(float) ** 2).sum())

    skew = float(max(_SKEWS, key=sharpness))
    if abs(skew) < _LEAST_SKEW or sharpness(skew) < 1.25 * sharpness(0):
        return page
    lines, rows = _lines(page, skew), ys - xs * np.tan(np.radians(skew))
    # A designer tilts some things and leaves others level; a scanner tilts all but its own edges.
    inside = (ys > _BORDER * len(page)) & (ys < (1 - _BORDER) * len(page))
    parts = (inside & (rows >= top - 1) & (rows <= bottom) for top, bottom in lines)
    least_length = _TELLING_RISE_PX / np.tan(np.radians(abs(skew)))
    telling = (part for part in parts if part.sum() > 30 and np.ptp(xs[part]) > least_length)
    if any(sharpness(0, part) > 1.1 * sharpness(skew, part) for part in telling):
        return page
    if not _shows_paper(page, len(lines)):
        return page
    height, width = page.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    level: Array = cv2.warpAffine(
        page, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return level


def _lines(page: Array, skew: float) -> list[tuple[int, int]]:
    """Where each band of ink starts and stops at the page's left edge, along a slope."""
    ys, xs = np.nonzero(distance(page[:, ::4].copy(), commonest(page)) > 50)
    rows = (ys - 4 * xs * np.tan(np.radians(skew))).astype(int)
    first = int(rows.min(initial=0))
    inked = np.bincount(rows - first, minlength=1) > 4  # more than the sides of a frame
    return [(first + start, first + stop) for start, stop in runs(inked)]


def _shows_paper(page: Array, lines: int) -> bool:
    """Whether a page has the grain of a scan, or is a plain white sheet of text."""
    if np.percentile(steps_in(page), 25) >= 2:
        return True
    return min(commonest(page)) > 200 and lines >= _LEAST_SCANNED_LINES


def evenly_lit(page: Array) -> Array:
    """A photo of paper without its shading. A drawn gradient has no grain, and stays."""
    step = max(page.shape) // 150 + 1
    colors = page[::step, ::step].reshape(-1, 3).astype(float)
    triples = (np.arange(0, len(page), step)[:, None] + (-1, 0, 1)).clip(0, len(page) - 1)
    grain = steps_in(page[triples.ravel()])[1::3, ::step].ravel()
    light = colors.min(axis=1)
    paper = (light > 0.65 * np.percentile(light, 90)) & (np.ptp(colors, axis=1) < 45) & (grain < 30)
    if paper.mean() < 0.5 or np.median(light[paper]) < 120 or np.median(grain[paper]) < 2:
        return page
    ys, xs = np.mgrid[: page.shape[0] : step, : page.shape[1] : step] / max(page.shape)
    terms = np.stack([(xs**i * ys**j).ravel() for i in range(5) for j in range(5 - i)], axis=1)
    kept = paper
    for _ in range(3):
        shading = terms @ np.linalg.lstsq(terms[kept], colors[kept])[0]
        kept = paper & (np.abs(shading - colors).mean(axis=1) < 8)
        if kept.mean() < 0.45:
            return page
    dark, bright = np.percentile(shading[kept], (2, 98), axis=0)
    if (bright - dark).max() < _LEAST_SHADING:
        return page
    gain = (bright / shading.clip(0.8 * dark, 1.05 * bright)).reshape(*xs.shape, 3)
    even: Array = cv2.multiply(
        page, cv2.resize(gain.astype(np.float32), page.shape[1::-1]), dtype=cv2.CV_8U
    )
    return even
