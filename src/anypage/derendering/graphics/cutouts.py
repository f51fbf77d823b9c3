"""Cutting whatever CSS does not explain into separate pictures."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from msgspec import Struct

from anypage.core.layout import Box
from anypage.derendering.frames import (
    Array,
    apart,
    blobs,
    bounds,
    closed,
    distance,
    grown,
    holds,
    window,
)
from anypage.derendering.graphics.panels import Copy
from anypage.derendering.graphics.shapes import (
    SQUARE,
    Panel,
    Radii,
    filled,
    fit_radii,
    silhouette,
)

_CHART_GAP_PX = 8
_PATTERN_PIECES = 8
_MAX_CUTOUTS = 300  # more than this is texture, and is kept as one picture


class Cutout(Struct, frozen=True, eq=False):
    """A picture's place. It fills a rounded box, unless `mask` says which pixels it has."""

    box: Box
    radii: Radii = SQUARE
    mask: Array | None = None

    @property
    def is_dense(self) -> bool:
        """Whether it covers most of its box, as a frame or a flourish does not."""
        return self.mask is None or bool(self.mask.mean() > 0.4)


Piece = TypeVar("Piece", bound=Panel | Cutout)


def find_cutouts(copy: Copy, texts: list[Box]) -> list[Cutout]:
    """The pictures of a page. Panels that prove to be parts of them are taken off the copy."""
    bare = {p for p in copy.panels if not any(holds(p.box, text, 2) for text in texts)}
    small = 40 * copy.unit
    # Bars of a barcode and strokes of an icon pass for rules, until their neighbours are seen.
    crumbs = {p for p in bare if max(p.box.w, p.box.h) < small * (3 if p.is_rule else 1)}
    cutouts = _cut(copy, crumbs, texts)
    parts = {panel for panel in bare if any(_is_part(panel, cutout) for cutout in cutouts)}
    parts |= _chart_parts(bare, cutouts)
    photos = [cutout.box for cutout in cutouts if cutout.mask is None]
    on_photos = [p for p in copy.panels if any(holds(photo, p.box) for photo in photos)]
    parts |= {panel for panel in on_photos if panel.fill and _hides_corners(panel, copy)}
    parts |= {p for p in bare if any(holds(part.box, p.box) for part in parts)}
    if not parts:
        return cutouts
    copy.repaint([panel for panel in copy.panels if panel not in parts])
    return _cut(copy, set(), texts)


def _chart_parts(bare: set[Panel], cutouts: list[Cutout]) -> set[Panel]:
    """Bars and axes that touch in numbers. They belong together, and no flow would keep them so."""
    pieces: list[Panel | Cutout] = [p for p in bare if p.fill]
    pieces += [cutout for cutout in cutouts if cutout.mask is not None and cutout.box.area < 4000]
    parts: set[Panel] = set()
    for group in _touching(pieces, _CHART_GAP_PX):
        panels = [piece for piece in group if isinstance(piece, Panel)]
        rules = sum(panel.is_rule for panel in panels)
        if (rules and len(panels) - rules >= 4) or (panels and len(group) - len(panels) >= 5):
            whole = bounds([piece.box for piece in group])
            parts |= {panel for panel in bare if holds(whole, panel.box, 2)}
    return parts


def _touching(pieces: list[Piece], gap: float) -> Iterator[list[Piece]]:
    boxes = np.reshape([(p.box.x, p.box.y, p.box.right, p.box.bottom) for p in pieces], (-1, 4))
    before = np.all(boxes[:, None, :2] <= boxes[None, :, 2:] + gap, axis=2)
    touches, left = before & before.T, np.ones(len(pieces), bool)
    while left.any():
        group = touches[left.argmax()]
        while (wider := touches[group].any(axis=0)).sum() > group.sum():
            group = wider
        left &= ~group
        yield [pieces[n] for n in np.flatnonzero(group)]


def _is_part(panel: Panel, cutout: Cutout) -> bool:
    a, b = panel.box, cutout.box
    if holds(b, a, 3):
        there = Box(a.x - b.x, a.y - b.y, a.w, a.h)
        under = cutout.mask is None or cutout.mask[window(there, cutout.mask.shape)].mean() > 0.15
        return bool(under) or cutout.is_dense or b.area < 40_000
    # The even backdrop of a portrait, which the sitter's shoulders reach the edge of.
    touches = min(b.x - a.x, b.y - a.y, a.right - b.right, a.bottom - b.bottom) <= 3
    sits = touches or b.area > 0.45 * a.area
    return holds(a, b, 3) and sits and cutout.mask is not None and b.area > 0.3 * a.area


def _hides_corners(panel: Panel, copy: Copy) -> bool:
    """Whether a panel would paint over something at its corners, as in an outlined button."""
    wrong = distance(copy.plate[panel.window], copy.pixels[panel.window]) > 60
    wrong &= silhouette(wrong.shape[1], wrong.shape[0], panel.radii)
    inner = wrong[2:-2, 2:-2]
    reach = min(*inner.shape, 60) // 4
    return sum(inner[::y, ::x][:reach, :reach].sum() > 5 for y in (1, -1) for x in (1, -1)) >= 3


def _cut(copy: Copy, crumbs: set[Panel], texts: list[Box]) -> list[Cutout]:
    unit, plain = copy.unit, 22 + 3 * copy.noise
    far = distance(copy.plate, copy.pixels)
    lacking = copy.lacking(5 + 2 * copy.noise)
    marks, rims = lacking.copy(), copy.rims.astype(bool)
    for crumb in crumbs:
        marks[crumb.window], rims[crumb.window] = True, False
    fringes = grown(rims, round(4 * unit) + (4 if copy.noise else 0))
    cutouts = []
    for box, mask in blobs(closed(marks, 1), 40 * unit):
        if (photo := _photo(box, mask, far)) is not None:
            cutouts.append(photo)
            marks[window(box, marks.shape)] &= ~grown(filled(mask, convex=True), 2)
    for box, mask in blobs(closed(marks, round(5 * unit)), 2):
        where = window(box, marks.shape)
        levels = far[where][mask & lacking[where]]
        pieces = sum(holds(box, crumb.box) for crumb in crumbs)
        vivid = np.count_nonzero(levels > plain) >= 4 * unit**2
        broad = grown(mask & lacking[where], -round(4 * unit)).sum() > 200 * unit**2
        # What compression or a misjudged corner leaves along the edge of a panel.
        fringe = box.area < 900 * unit**2 and fringes[where][mask].mean() > 0.9
        if (vivid and not fringe) or broad or pieces > 8:
            cutouts.append(_loose(box, mask, copy))
    if len(cutouts) > _MAX_CUTOUTS:
        return [Cutout(Box(0, 0, marks.shape[1], marks.shape[0]), mask=grown(marks | lacking, 2))]
    panels = [panel.box for panel in copy.panels if panel not in crumbs]
    cutouts = _joined(_gathered(cutouts, texts, panels), texts, panels, 24 * unit)
    return _patterned(cutouts, texts, panels, unit)


def _photo(box: Box, mask: Array, far: Array) -> Cutout | None:
    if min(mask.shape) < 30 or mask.mean() < 0.6 or (radii := fit_radii(mask)) is None:
        return None
    if mask[filled(mask, convex=True)].mean() < 0.8:
        return None
    # The rim of a neighbouring panel hid the photo's last line or two.
    x, y, right, bottom = map(int, (box.x, box.y, box.right, box.bottom))
    height, width = far.shape
    for _ in range(3):
        x -= x > 0 and np.median(far[y:bottom, x - 1]) > 12
        y -= y > 0 and np.median(far[y - 1, x:right]) > 12
        right += right < width and np.median(far[y:bottom, right]) > 12
        bottom += bottom < height and np.median(far[bottom, x:right]) > 12
    return Cutout(Box(int(x), int(y), int(right - x), int(bottom - y)), radii)


def _loose(box: Box, mask: Array, copy: Copy) -> Cutout:
    reach = round(copy.unit) + 1
    rows, columns = window(box, copy.plate.shape, reach)
    x, y = int(box.x) - columns.start, int(box.y) - rows.start
    wide: Array = np.zeros(copy.rims[rows, columns].shape, bool)
    wide[y : y + mask.shape[0], x : x + mask.shape[1]] = mask
    wide = grown(wide, reach)
    solid = filled(wide)
    box = Box(columns.start, rows.start, wide.shape[1], wide.shape[0])
    share = box.area / copy.rims.size
    if (share > 0.25 and solid.mean() > 0.85) or (share > 0.08 and _fades(wide, box, copy)):
        return Cutout(box)  # a photo, some of which happens to match the ground
    return Cutout(box, mask=solid if wide.sum() > 0.6 * solid.sum() else wide)


def _fades(mask: Array, box: Box, copy: Copy) -> bool:
    """Whether a picture passes into the ground with no outline, so that a cut there would show."""
    where = window(box, copy.plate.shape)
    reach = round(copy.unit) + 1
    outline = grown(mask, -reach) & ~grown(mask, -reach - 3)
    far = distance(copy.plate[where], copy.pixels[where])[outline]
    return bool(mask.mean() > 0.35 and np.mean(far < 12 + 3 * copy.noise) > 0.5)


def _gathered(cutouts: list[Cutout], texts: list[Box], panels: list[Box]) -> list[Cutout]:
    """The cutouts, with each that lies within another's picture made part of it."""
    kept: list[Cutout] = []
    for cutout in sorted(cutouts, key=lambda cutout: -cutout.box.area):
        for host in kept:
            a, b = host.box, cutout.box
            if not holds(a, b, 2) or not (host.is_dense or not any(holds(a, t) for t in texts)):
                continue
            if any(holds(panel, b, 2) and holds(a, panel, 2) for panel in panels):
                continue  # the panel would hide it
            if host.mask is not None:
                where = window(Box(b.x - a.x, b.y - a.y, b.w, b.h), host.mask.shape)
                host.mask[where] = True
                break
            if host.radii == SQUARE:
                break
        else:
            kept.append(cutout)
    return kept


def _joined(
    cutouts: list[Cutout], texts: list[Box], panels: list[Box], reach: float
) -> list[Cutout]:
    """The cutouts, with the loose pieces of one logo or icon made one picture."""
    result: list[Cutout] = []
    for piece in cutouts:
        for at, other in enumerate(result):
            a, b = other.box, piece.box
            gap = apart(a, b)
            if piece.mask is None or other.mask is None or gap > min(reach, max(a.w, a.h) / 3):
                continue
            box = a.union(b)
            crossed = texts + [panel for panel in panels if not holds(panel, box, 2)]
            if not any(box.intersection(thing).area for thing in crossed):
                result[at] = _union([other, piece])
                break
        else:
            result.append(piece)
    return result


def _patterned(
    cutouts: list[Cutout], texts: list[Box], panels: list[Box], unit: float
) -> list[Cutout]:
    """The cutouts, with confetti made one picture. An icon beside a text belongs to that text."""
    strewn: dict[Box | None, list[Cutout]] = defaultdict(list)
    for cutout in cutouts:
        box = cutout.box
        if cutout.mask is not None and all(apart(box, text) > 40 * unit for text in texts):
            hosts = [panel for panel in panels if holds(panel, box, 3)]
            strewn[min(hosts, key=lambda panel: panel.area, default=None)].append(cutout)
    for pieces in strewn.values():
        for group in _touching(pieces, 80 * unit):
            if len(group) >= _PATTERN_PIECES:
                cutouts = [cutout for cutout in cutouts if cutout not in group] + [_union(group)]
    return cutouts


def _union(pieces: list[Cutout]) -> Cutout:
    box = bounds([piece.box for piece in pieces])
    mask = np.zeros((int(box.h), int(box.w)), bool)
    for piece in pieces:
        part = Box(piece.box.x - box.x, piece.box.y - box.y, piece.box.w, piece.box.h)
        mask[window(part, mask.shape)] |= True if piece.mask is None else piece.mask
    return Cutout(box, mask=mask)
