"""Which of a PDF page's glyphs can be seen. Words are often painted over and typed anew."""

from collections import defaultdict
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace
from pypdfium2 import raw

from anypage.core.canvas import Canvas
from anypage.core.rasters import draw_pdf_page
from anypage.derendering.frames import Array, distance, window
from anypage.derendering.lifting.pdf_glyphs import Glyph, address_of, read_glyphs

_VISIBLE_LEVELS = 16
_OVERLAP = 0.15  # of a glyph's box; less is kerning
_MAX_LAYERS = 6


def seen_glyphs(page: Any, canvas: Canvas, full: Array) -> tuple[list[Glyph], Array]:
    """The glyphs that show on a page that looks like `full`, and that page without its text.

    This changes the open page, and never the file.
    """
    glyphs = read_glyphs(page, canvas)
    objects = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]))

    def show(owners: set[int]) -> None:
        for text in objects:
            raw.FPDFPageObj_SetIsActive(text, address_of(text.raw) in owners)

    def drawn(owners: set[int]) -> Array:
        show(owners)
        return np.array(draw_pdf_page(page, canvas.width, canvas.height))

    bare = drawn(set())
    change = distance(full, bare)
    seen = [glyph for glyph in glyphs if _inked(glyph, change)]
    # Where glyphs share a place, the ink may be either's, so their owners are drawn apart.
    covered: list[Glyph] = []
    for layer in _layers(seen, change.shape):
        alone = distance(drawn(layer), bare)
        covered += [g for g in seen if g.owner in layer and not _inked(g, alone)]
    if not covered:
        return seen, bare
    # PDFium lists only the first of two equal glyphs in one place, and that is the covered one.
    show({address_of(text.raw) for text in objects} - {glyph.owner for glyph in covered})
    listed = {(glyph.owner, glyph.box): glyph.order for glyph in glyphs}
    gone = {id(glyph) for glyph in covered}
    seen = [glyph for glyph in seen if id(glyph) not in gone]
    order = 0
    for glyph in read_glyphs(page, canvas):
        if (glyph.owner, glyph.box) in listed:
            order = listed[glyph.owner, glyph.box]
        elif _inked(glyph, change):
            seen.append(replace(glyph, order=order))
    return sorted(seen, key=lambda glyph: glyph.order), bare


def _inked(glyph: Glyph, change: Array) -> bool:
    return bool(change[window(glyph.box, change.shape, 0.5)].max() > _VISIBLE_LEVELS)


def _layers(glyphs: list[Glyph], shape: tuple[int, ...]) -> list[set[int]]:
    """The owners of overlapping glyphs, in sets within which none overlap."""
    numbers = {owner: n for n, owner in enumerate(dict.fromkeys(g.owner for g in glyphs), 1)}
    owners = [0, *numbers]
    taken = np.zeros(shape, np.int32)
    rivals: dict[int, set[int]] = defaultdict(set)
    for glyph in glyphs:
        place, own = taken[window(glyph.box, shape)], numbers[glyph.owner]
        others = place[(place != 0) & (place != own)]
        if len(others) > _OVERLAP * place.size:
            for other in set(others.tolist()):
                rivals[own].add(other)
                rivals[other].add(own)
        place[:] = own
    depths: dict[int, int] = {}
    layers: dict[int, set[int]] = defaultdict(set)
    for own in sorted(rivals):
        used = {depths.get(other) for other in rivals[own]}
        depths[own] = next(depth for depth in count() if depth not in used)
        layers[min(depths[own], _MAX_LAYERS - 1)].add(owners[own])
    return list(layers.values())
