"""Looking outward from an even area for its true sides, its borders and its shadow."""

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.layout import RGB, Box
from anypage.derendering.frames import Array, distance, grown, runs, window
from anypage.derendering.graphics.shapes import OVAL, Edge, Panel, Shadow, shrunk, silhouette
from anypage.derendering.lettering import color_gap

_THICKEST_PX = 9  # a thicker border is an even area itself


def find_borders(area: Panel, plate: Array, copy: Array, noise: int, unit: float) -> Panel:
    """The panel whose even middle is `area`. Borders that the copy already has are left out."""
    depth = round(_THICKEST_PX * unit) + 5
    found = [
        _side(_strip(plate, area, side, depth), _strip(copy, area, side, depth), noise, unit)
        for side in range(4)
    ]
    edges = _agreed([edge for _, edge in found])
    top, right, bottom, left = reach = [
        gap + (edge.width if edge else 0) for (gap, _), edge in zip(found, edges, strict=True)
    ]
    box = area.box
    outer = Box(box.x - left, box.y - top, box.w + left + right, box.h + top + bottom)
    outer = outer.intersection(Box(0, 0, *plate.shape[1::-1]))
    radii = shrunk(area.radii, 1 - min(reach))
    return replace(area, box=outer, radii=radii, edges=tuple(edges))


def trails_off(area: Panel, plate: Array, copy: Array, noise: int) -> bool:
    """Whether an even area has a side with no edge to it: it is a calm part of some picture."""
    for side in range(4):
        seen, copied = (_strip(image, area, side, 7) for image in (plate, copy))
        if len(seen) == 7 and seen.size:
            step = np.abs(seen.astype(int) - seen[0]).max(axis=(0, 2))
            unexplained = distance(seen[-1:], copied[-1:])[0] > 3 + noise
            if np.mean((step <= 5 + noise) & unexplained) > 0.6:
                return True
    return False


def pattern_of(drawn: Array, width: int) -> str | None:
    """The border style of a line whose length is painted where `drawn`, if it has one."""
    if drawn.mean() > 0.85:
        return "solid"
    marks = np.array(runs(drawn)).reshape(-1, 2)
    if len(marks) < 6:
        return None
    pitches = np.diff(marks[:, 0])
    if np.mean(np.abs(pitches - np.median(pitches)) <= 1 + np.median(pitches) / 6) < 0.8:
        return None
    return "dotted" if np.median(marks[:, 1] - marks[:, 0]) < 1.6 * width + 1 else "dashed"


def find_shadow(panel: Panel, plate: Array, copy: Array, noise: int) -> Shadow | None:
    """The shadow that explains how the page darkens around a panel, if one does."""
    if min(panel.box.w, panel.box.h) < 40:
        return None
    top, right, bottom, left = sides = [_falloff(plate, copy, panel, side) for side in range(4)]
    if len(bottom) < 3 or bottom[0].max() < 5 + noise:
        return None
    beneath = np.median(_strip(copy, panel, 2, 3)[-1], axis=0)
    hard = [int(np.argmax(np.append(s.max(axis=1), 0) < bottom.max() / 2)) for s in sides]
    if hard[2] > hard[0] and np.ptp(bottom[: hard[2]], axis=0).max() < 0.1 * bottom.max():
        return Shadow(hard[1] - hard[3], hard[2], 0, _color(beneath - bottom[0]))
    seen = np.concatenate(sides)
    out = np.concatenate([np.arange(len(side)) + 0.5 for side in sides])
    downward = np.repeat([-1, 0, 1, 0], [len(top), len(right), len(bottom), len(left)])
    drops, blurs = (grid.ravel() for grid in np.mgrid[0:25, 3:61])
    # A logistic curve stands in for the edge of a Gaussian blur.
    shares = 1 / (1 + np.exp(3.4 * (out - np.outer(drops, downward)) / blurs[:, None]))
    depths = shares @ seen / (shares**2).sum(axis=1, keepdims=True)
    misfits = (seen**2).sum() - (depths * (shares @ seen)).sum(axis=1)
    best = int(misfits.argmin())
    if misfits[best] > 0.06 * (seen**2).sum():
        return None
    color = _color((beneath - depths[best]).clip(0, 255))
    return Shadow(0, int(drops[best]), int(blurs[best]), color)


def _falloff(plate: Array, copy: Array, panel: Panel, side: int) -> Array:
    """How much darker than the copy each line beyond a side is, for as long as that lessens."""
    seen, copied = (_strip(image, panel, side, 50)[1:] for image in (plate, copy))
    step = seen.shape[1] // 20 + 1
    darker: Array = np.median(copied[:, ::step].astype(int) - seen[:, ::step], axis=1)
    depth = np.abs(darker).max(axis=1, initial=0)
    rises = np.append(depth > np.minimum.accumulate(depth) + 1, True)
    return darker[: rises.argmax()]


def paint_shadow(panel: Panel, page: Array, rims: Array) -> None:
    """Draw a panel's shadow, if it has one, and mark its soft edge in `rims`."""
    if not panel.shadow:
        return
    x, y, blur, color = panel.shadow
    box, margin = panel.box, 2 * blur + 1
    shape = np.pad(silhouette(int(box.w), int(box.h), panel.radii), margin)
    left, top = int(box.x) + x - margin, int(box.y) + y - margin
    rows, columns = where = window(Box(left, top, *shape.shape[::-1]), page.shape)
    share = shape.astype(np.float32)
    if blur:
        share = cv2.GaussianBlur(share, (0, 0), blur / 2)
    part = np.s_[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]
    page[where] = (page[where] + share[part][..., None] * (np.array(color) - page[where])).round()
    if not blur:
        rims[where] |= (shape & ~grown(shape, -1))[part]


def _strip(image: Array, panel: Panel, side: int, depth: int) -> Array:
    """Lines along the straight part of a side, from the last one inside it and going outward."""
    box, radii = panel.box, panel.radii
    start, length = (box.y, box.h) if side % 2 else (box.x, box.w)
    trim = min(length / 2 - 2, length if radii == OVAL else max(radii) + 2)
    along = slice(int(start + trim), int(start + length - trim))
    lines = image[along].transpose(1, 0, 2) if side % 2 else image[:, along]
    first = int((box.y, box.right - 1, box.bottom - 1, box.x)[side])
    return np.ascontiguousarray(lines[first :: 1 if side in (1, 2) else -1][:depth])


def _side(seen: Array, copied: Array, noise: int, unit: float) -> tuple[int, Edge | None]:
    """How many more lines the fill covers on one side, and the border beyond them."""
    step = seen.shape[1] // 150 + 1
    inside = np.median(seen[0, ::step], axis=0)
    # The upper quartile, since a dashed border is absent from much of its length.
    far = np.abs(seen[:, ::step] - inside).max(axis=2)
    picks = np.argsort(far, axis=1)[:, far.shape[1] * 2 // 3]
    colors = seen[:, ::step][np.arange(len(seen)), picks].astype(int)
    beneath = copied[:, ::step][np.arange(len(seen)), picks].astype(int)
    from_fill = np.abs(colors - inside).max(axis=1)
    tolerance = 4 + noise
    near = from_fill[: round(3 * unit) + 2 + noise]
    start = int(np.argmax(near > max(tolerance, near.max() / 4))) if near.max() > tolerance else 0
    if not start:
        return min(1, len(seen) - 1), None
    settled = np.minimum(np.abs(colors - beneath).max(axis=1), from_fill)
    level = max(tolerance, settled[start : start + 3].max() / 5)
    stop = start + int(np.argmax(np.append(settled[start:], 0) <= level))
    halfway = int(np.argmax(from_fill > from_fill[: start + 3].max() / 2)) - 1
    if stop == start or stop >= len(seen) - 2:
        return halfway, None
    peak = start + int(settled[start:stop].argmax())
    low, high = np.minimum(inside, colors[stop]), np.maximum(inside, colors[stop])
    blended = np.all((low - tolerance <= colors[peak]) & (colors[peak] <= high + tolerance))
    if blended and (stop - start <= unit + 0.5 or np.ptp(from_fill[start:stop]) > 2 * tolerance):
        return halfway, None
    strong = np.flatnonzero(settled[start:stop] > settled[peak] / 2)
    color = _color(colors[peak])
    drawn = distance(seen[peak : peak + 1], color)[0] <= max(tolerance, settled[peak] / 3)
    pattern = pattern_of(drawn, len(strong))
    if not pattern or len(strong) < 0.4 * (stop - start):
        return halfway, None
    return start - 1 + int(strong[0]), Edge(len(strong), color, pattern)


def _agreed(edges: list[Edge | None]) -> list[Edge | None]:
    """Borders that differ only by how they fell on the pixels, made the same."""
    present = [edge for edge in edges if edge]

    def like(edge: Edge) -> list[Edge]:
        near = [e for e in present if abs(e.width - edge.width) <= 1]
        return sorted(e for e in near if color_gap(e.color, edge.color) < 50)

    return [edge and like(edge)[(len(like(edge)) - 1) // 2] for edge in edges]


def _color(channels: Array) -> RGB:
    return int(channels[0]), int(channels[1]), int(channels[2])
