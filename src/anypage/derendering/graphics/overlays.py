"""Panels and frames that lie on a photo. They leave it, so that they can move with their text."""

from collections.abc import Iterator

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.layout import Box
from anypage.derendering.frames import Array, commonest, distance, grown, holds, steps_in, window
from anypage.derendering.graphics.cutouts import Cutout
from anypage.derendering.graphics.panels import Copy
from anypage.derendering.graphics.shapes import Edge, Panel, filled, fit_radii, shrunk, silhouette
from anypage.derendering.lifting.inpainting import inpainted

_LEAST_SIDE_PX = 40
_SURROUND_PX = 32  # of the photo, from which a hole is filled
_SAME_LEVELS = 40  # within which a pixel has a frame's colour
_AGREEMENT = 0.85  # between a frame as found and as CSS draws it


def with_overlays(
    panels: list[Panel], cutouts: list[Cutout], texts: list[Box], copy: Copy
) -> tuple[list[Panel], list[Panel]]:
    """The panels with the frames on photos added, and those of them that carry text on a photo."""
    photos = [cutout.box for cutout in cutouts if cutout.mask is None]

    def is_overlay(box: Box) -> bool:
        on_photo = any(holds(photo, box) and box.area < 0.9 * photo.area for photo in photos)
        return on_photo and any(holds(box, text, 2) for text in texts)

    # What passed for its shadow is the photo.
    panels = [replace(p, shadow=None) if is_overlay(p.box) else p for p in panels]
    for photo in photos:
        if any(holds(photo, text) for text in texts):
            for frame in _frames(copy, photo):
                known = any(
                    holds(p.box, frame.box, 3) and holds(frame.box, p.box, 3) for p in panels
                )
                if is_overlay(frame.box) and not known:
                    panels.append(frame)
    return panels, [panel for panel in panels if is_overlay(panel.box)]


def without_overlays(sharp: Array, scale: float, overlays: list[Panel]) -> Array:
    """The page at `scale`, with the photo continued beneath each overlay."""
    sharp = sharp.copy() if overlays else sharp
    for panel in overlays:
        cover = np.zeros([round(side / scale) for side in sharp.shape[:2]], bool)
        cover[panel.window] = _cover(panel)
        rows, columns = window(panel.box, cover.shape, _SURROUND_PX)
        holes = grown(cover[rows, columns], 1).view(np.uint8)
        left, top, right, bottom = (
            round(edge * scale) for edge in (columns.start, rows.start, columns.stop, rows.stop)
        )
        pixels = sharp[top:bottom, left:right]
        pixels[:] = inpainted(pixels, cv2.resize(holes, pixels.shape[1::-1]) > 0)
    return sharp


def _cover(panel: Panel) -> Array:
    """The pixels of its box that a panel paints."""
    shape = silhouette(int(panel.box.w), int(panel.box.h), panel.radii)
    if panel.fill:
        return shape
    top, right, bottom, left = panel.widths
    radii = panel.radii if min(panel.radii) < 0 else shrunk(panel.radii, max(panel.widths))
    inner = silhouette(int(panel.inner.w), int(panel.inner.h), radii)
    ring: Array = shape & ~np.pad(inner, ((top, bottom), (left, right)))
    return ring


def _frames(copy: Copy, photo: Box) -> Iterator[Panel]:
    """Closed outlines of one colour and width."""
    rows, columns = window(photo, copy.plate.shape)
    pixels = copy.plate[rows, columns]
    even = steps_in(pixels) <= 2 + copy.noise
    _, labels, stats, _ = cv2.connectedComponentsWithStats(even.view(np.uint8), connectivity=4)
    for label, (x, y, w, h, area) in enumerate(stats.tolist()):
        if not label or min(w, h) < _LEAST_SIDE_PX or not 1.5 * (w + h) < area < 0.5 * w * h:
            continue
        where = window(Box(x, y, w, h), even.shape, 3)
        core = labels[where] == label
        color = commonest(pixels[where][core])
        ring = grown(core, 2) & (distance(pixels[where], color) < _SAME_LEVELS)
        left, top, w, h = cv2.boundingRect(ring.view(np.uint8))
        ring = ring[top : top + h, left : left + w]
        solid = filled(ring)
        width = int(ring[:, w // 2].argmin())
        if solid.mean() < 0.7 or not 0 < width < min(w, h) / 4 or not (radii := fit_radii(solid)):
            continue
        box = Box(columns.start + where[1].start + left, rows.start + where[0].start + top, w, h)
        frame = Panel(box, None, radii, (Edge(width, color),) * 4)
        drawn = _cover(frame)
        if (drawn & ring).sum() > _AGREEMENT * (drawn | ring).sum():
            yield frame
