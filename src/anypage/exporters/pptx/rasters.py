"""Drawing what has no native form: each effect alone, on a clear ground, without any text."""

import hashlib
import io
import math
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Literal, NamedTuple

from msgspec.structs import replace
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from anypage.browser import screenshots
from anypage.core.document import Page
from anypage.core.layout import Box
from anypage.core.pictures import encode_image
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.outlines import Rounded, is_inside
from anypage.exporters.painted.scene import Frame, Geometry, Photo

_ISOLATE = files(__package__).joinpath("isolate.css").read_text("utf-8")
_SMALL_SIDE = 1200  # up to this side, effects are drawn at twice the size
_STYLE_SHEET = re.compile("<style[^>]*>([^<]*)")
_OF_TYPE = ("font-family", "font-size", "font-weight", "line-height")  # a raster has no text
_PHOTO_COLORS = 8192  # an opaque picture with more is stored as JPEG
_SPILLING = ("box-shadow", "filter", "outline-offset")


class Raster(NamedTuple):
    """A part of an element to draw: its box, its picture, or the ground of the whole page."""

    element: PaintedBox
    part: Literal["box", "content", "ground"]
    effect: str
    alt: str = ""
    content: str = ""  # what it shows, where its styles do not say


class Rasteriser:
    """Draws each distinct effect once, however many slides have it and wherever it lies."""

    def __init__(self) -> None:
        self._drawn: dict[bytes, tuple[Photo, Box] | None] = {}  # with the bounds that it had

    def draw(self, pages: Sequence[tuple[Page, list[Raster]]]) -> dict[Raster, Photo | None]:
        """A picture for each raster; None for one that paints nothing."""
        keys: dict[Raster, bytes] = {}
        layers: dict[int, list[tuple[Page, dict[Raster, Box]]]] = {1: [], 2: []}
        for page, rasters in pages:
            new = []
            for raster in rasters:
                keys[raster] = key = _appearance(raster, page)
                if key not in self._drawn:
                    self._drawn[key] = None
                    new.append(raster)
            for layer in _layers(new, page):
                region = _region(layer)
                layers[1 + (max(region.w, region.h) <= _SMALL_SIDE)].append((page, layer))
        for scale, own in layers.items():
            isolated = (_isolated(page, list(layer)) for page, layer in own)
            regions = [_region(layer) for _, layer in own]
            shots = screenshots(
                isolated, scale=scale, transparent=True, css=_ISOLATE, regions=regions
            )
            for (_, layer), region, shot in zip(own, regions, shots, strict=True):
                image = Image.open(io.BytesIO(shot)).convert("RGBA")
                for raster, reach in layer.items():
                    if photo := _cut_out(image, region, reach, scale, raster):
                        self._drawn[keys[raster]] = photo, raster.element.bounds
        return {raster: self._placed(raster, key) for raster, key in keys.items()}

    def _placed(self, raster: Raster, key: bytes) -> Photo | None:
        if (drawn := self._drawn[key]) is None:
            return None
        (photo, before), now = drawn, raster.element.bounds
        frame = photo.geometry.frame
        moved = frame._replace(x=frame.x + now.x - before.x, y=frame.y + now.y - before.y)
        return replace(photo, geometry=Geometry(moved), link=raster.element.link)


def _appearance(raster: Raster, page: Page) -> bytes:
    """Everything that decides how a raster looks. Its place counts only if something cuts it."""
    element, canvas = raster.element, page.canvas
    reach = _reach(element)
    ring = Rounded(reach).ring()
    edges = [Rounded(Box(0, 0, canvas.width, canvas.height)).ring(), *element.clips]
    is_whole = raster.part != "ground" and all(is_inside(ring, clip) for clip in edges)
    place = None if is_whole else (element.bounds, element.clips)
    drawing = list(element.descendants()) if element.tag == "svg" else []
    looks = [
        (box.bounds.w, box.bounds.h, [v for name, v in box.style.items() if name not in _OF_TYPE])
        for box in (element, *drawing)
    ]
    # An ancestor's filter or mask depends on all of its own looks.
    above = [(e.name, (e.bounds, e.style) if e.effect else None) for e in element.lineage()]
    # Style sheets hold the properties that were not measured.
    sheets = _STYLE_SHEET.findall(page.html)
    facts = raster[1:], sheets, place, looks, above, element.matrix, element.opacity
    return hashlib.sha256(repr(facts).encode()).digest()


def _layers(rasters: list[Raster], page: Page) -> list[dict[Raster, Box]]:
    """Rasters that lie apart share a screenshot."""
    whole = Box(0, 0, page.canvas.width, page.canvas.height)
    layers: list[dict[Raster, Box]] = []
    for raster in rasters:
        reach = whole if raster.part == "ground" else _reach(raster.element).intersection(whole)
        if not reach.area:
            continue
        free = (own for own in layers if not any(reach.intersection(b).area for b in own.values()))
        if (layer := next(free, None)) is None:
            layers.append(layer := {})
        layer[raster] = reach
    return layers


def _region(layer: dict[Raster, Box]) -> Box:
    return Box.union(*layer.values())


def _reach(element: PaintedBox) -> Box:
    """Bounds that hold an element with its shadows, blur and outline, in whole pixels."""
    style, box = element.style, element.bounds
    spill = [css.length(style["outline-width"]) * (style["outline-style"] != "none")]
    spill += [abs(number) for name in _SPILLING for number in css.numbers(style[name])]
    margin = 2 * sum(spill) * element.scale
    if element.tag == "svg" and style["overflow"] == "visible":
        box = box.union(*(inner.bounds for inner in element.descendants() if inner.bounds.area))
        margin += max(
            (css.length(e.style["stroke-width"]) for e in element.descendants()), default=0
        )
    x, y = math.floor(box.x - margin), math.floor(box.y - margin)
    return Box(x, y, math.ceil(box.right + margin) - x, math.ceil(box.bottom + margin) - y)


def _isolated(page: Page, rasters: list[Raster]) -> Page:
    tree = LexborHTMLParser(page.html)
    nodes = tree.css("html, body, body *")
    for raster in rasters:
        element = raster.element
        part = element.tag if element.tag.startswith("::") else raster.part.replace("ground", "box")
        nodes[0 if element.tag == "html" else element.node + 1].attrs["data-drawn"] = part
    return replace(page, html=tree.html or "")


def _cut_out(
    image: Image.Image, region: Box, reach: Box, scale: int, raster: Raster
) -> Photo | None:
    left, top = int(reach.x * scale), int(reach.y * scale)
    x, y = left - int(region.x * scale), top - int(region.y * scale)
    piece = image.crop((x, y, x + int(reach.w * scale), y + int(reach.h * scale)))
    if (inked := piece.getbbox()) is None:
        return None
    piece = piece.crop(inked)
    if piece.getchannel("A").getextrema()[0] == 255:
        piece = piece.convert("RGB")
    asset = encode_image(piece, lossy=piece.mode == "RGB" and not piece.getcolors(_PHOTO_COLORS))
    frame = Frame(*(pixels / scale for pixels in (left + inked[0], top + inked[1], *piece.size)))
    return Photo(raster.element.name, Geometry(frame), asset, raster.alt)
