"""Drawing what has no native form: each effect alone, on a clear ground, without any text."""

import hashlib
import io
import math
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
from anypage.exporters.painted.scene import Frame, Geometry, Photo

_ISOLATE = files(__package__).joinpath("isolate.css").read_text("utf-8")
_SMALL_CANVAS = 1200  # up to this side, effects are drawn at twice the size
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
    """Draws each distinct effect once, however many slides have it."""

    def __init__(self) -> None:
        self._drawn: dict[bytes, Photo | None] = {}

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
            small = max(page.canvas.width, page.canvas.height) <= _SMALL_CANVAS
            layers[1 + small] += [(page, layer) for layer in _layers(new, page)]
        for scale, own in layers.items():
            isolated = (_isolated(page, list(layer)) for page, layer in own)
            shots = screenshots(isolated, scale=scale, transparent=True, css=_ISOLATE)
            for (_, layer), shot in zip(own, shots, strict=True):
                image = Image.open(io.BytesIO(shot)).convert("RGBA")
                for raster, reach in layer.items():
                    self._drawn[keys[raster]] = _cut_out(image, reach, scale, raster)
        return {raster: self._drawn[key] for raster, key in keys.items()}


def _appearance(raster: Raster, page: Page) -> bytes:
    """Everything that decides how a raster looks."""
    chain = [(e.name, e.bounds, *e.style.values()) for e in raster.element.lineage()]
    # Style sheets hold the properties that were not measured.
    head = page.html.partition("<body")[0]
    return hashlib.sha256(repr((page.canvas, head, raster[1:], chain)).encode()).digest()


def _layers(rasters: list[Raster], document: Page) -> list[dict[Raster, Box]]:
    """Rasters that lie apart share a screenshot."""
    page = Box(0, 0, document.canvas.width, document.canvas.height)
    layers: list[dict[Raster, Box]] = []
    for raster in rasters:
        reach = page if raster.part == "ground" else _reach(raster.element).intersection(page)
        if not reach.area:
            continue
        free = (own for own in layers if not any(reach.intersection(b).area for b in own.values()))
        if (layer := next(free, None)) is None:
            layers.append(layer := {})
        layer[raster] = reach
    return layers


def _reach(element: PaintedBox) -> Box:
    """Bounds that hold an element with its shadows, blur and outline, in whole pixels."""
    style, box = element.style, element.bounds
    spill = [css.length(style["outline-width"]) * (style["outline-style"] != "none")]
    spill += [abs(number) for name in _SPILLING for number in css.numbers(style[name])]
    margin = 2 * sum(spill) * element.scale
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


def _cut_out(image: Image.Image, reach: Box, scale: int, raster: Raster) -> Photo | None:
    left, top = int(reach.x * scale), int(reach.y * scale)
    piece = image.crop((left, top, int(reach.right * scale), int(reach.bottom * scale)))
    if (inked := piece.getbbox()) is None:
        return None
    piece = piece.crop(inked)
    if piece.getchannel("A").getextrema()[0] == 255:
        piece = piece.convert("RGB")
    asset = encode_image(piece, lossy=piece.mode == "RGB" and not piece.getcolors(_PHOTO_COLORS))
    frame = Frame(*(pixels / scale for pixels in (left + inked[0], top + inked[1], *piece.size)))
    return Photo(raster.element.name, Geometry(frame), asset, raster.alt, link=raster.element.link)
