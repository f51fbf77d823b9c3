"""SVG pictures as PNG, for programs and models that read no SVG."""

from collections.abc import Iterator, Sequence

from anypage.browser.capture import screenshots
from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.pictures import SVG
from anypage.dialect import parse

_PAGE = '<body style="margin:0"><img src="p" style="display:block;width:100vw;height:100vh">'


def rasterise(picture: Asset, longest: int | None = None) -> Asset:
    """An SVG as a PNG, at its own size or with a longer side of `longest`. A raster is kept."""
    return next(rasterise_each([(picture, longest)])) if picture.mime == SVG else picture


def rasterise_each(drawings: Sequence[tuple[Asset, int | None]]) -> Iterator[Asset]:
    """As `rasterise` for pairs of an SVG and its longer side, in one batch."""
    pages = [parse(_PAGE, _canvas(svg, longest), assets={"p": svg}) for svg, longest in drawings]
    for page, png in zip(pages, screenshots(pages, transparent=True), strict=True):
        yield Asset.of(png, "image/png", page.canvas.width, page.canvas.height)


def _canvas(picture: Asset, longest: int | None) -> Canvas:
    scale = longest / max(picture.width, picture.height) if longest else 1
    sides = (max(limits.MIN_CANVAS_SIDE, round(s * scale)) for s in (picture.width, picture.height))
    return Canvas(next(sides), next(sides))
