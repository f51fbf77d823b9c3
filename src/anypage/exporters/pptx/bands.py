"""A gradient of many colours as bands of two.

LibreOffice before 7.6 keeps only two colours of a gradient, and would show another page.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from anypage.exporters.painted.scene import Frame, Geometry, Gradient, NoNativeFormError, Shape
from anypage.exporters.pptx.shapes import is_opaque

_OVERLAP_PX = 1.0  # without it, the background shows through where two bands meet


def in_bands(shapes: Iterable[Shape]) -> list[Shape]:
    """The shapes, with each plain upright rectangle cut at the stops of its gradient.

    Raises NoNativeFormError for many colours on any other shape, or if bands would show seams.
    """
    return [band for shape in shapes for band in _bands(shape)]


def _bands(shape: Shape) -> Iterator[Shape]:
    fill, frame = shape.fill, shape.geometry.frame
    plain = shape.geometry.preset == "rect" and not (frame.angle or shape.stroke or shape.shadow)
    if not (plain and isinstance(fill, Gradient) and fill.angle % 90 == 0 and is_opaque(fill)):
        if isinstance(fill, Gradient) and len(fill.stops) > 2:
            raise NoNativeFormError("gradients of many colours")
        yield shape
        return
    stops = {0.0: fill.stops[0][1], **dict(fill.stops), 1.0: fill.stops[-1][1]}
    if len(stops) == 2:
        yield shape
        return
    if fill.angle >= 180:
        stops = {1 - place: color for place, color in stops.items()}
    across = fill.angle % 180 == 0
    span = frame.w if across else frame.h
    for start, end in pairwise(sorted(stops)):
        offset, size = start * span, min(span, end * span + _OVERLAP_PX) - start * span
        band = (
            Frame(frame.x + offset, frame.y, size, frame.h)
            if across
            else Frame(frame.x, frame.y + offset, frame.w, size)
        )
        blend = Gradient(fill.angle % 180, ((0, stops[start]), (1, stops[end])))
        yield Shape(shape.name, Geometry(band), blend)
