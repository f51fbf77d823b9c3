"""SVG pictures as PNG, for programs and models that read no SVG."""

import base64
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from anypage.browser.pool import shared_pool
from anypage.browser.worker import Worker, script
from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.pictures import SVG, data_uri


def rasterise(picture: Asset, longest: int | None = None) -> Asset:
    """An SVG as a PNG, at its own size or with a longer side of `longest`. A raster is kept."""
    return next(rasterise_each([(picture, longest)])) if picture.mime == SVG else picture


def rasterise_each(drawings: Sequence[tuple[Asset, int | None]]) -> Iterator[Asset]:
    """As `rasterise` for pairs of an SVG and its longer side, in one batch."""
    for future in [_submit(svg, *_size(svg, longest)) for svg, longest in drawings]:
        yield future.result()


def _submit(svg: Asset, width: int, height: int) -> Future[Asset]:
    async def job(worker: Worker) -> Asset:
        png = await worker.page.evaluate(script("rasterise"), [data_uri(svg), width, height])
        return Asset.of(base64.b64decode(png), "image/png", width, height)

    return shared_pool().submit(job)


def _size(picture: Asset, longest: int | None) -> tuple[int, int]:
    scale = longest / max(picture.width, picture.height) if longest else 1
    width, height = (max(1, round(side * scale)) for side in (picture.width, picture.height))
    Canvas(*(max(limits.MIN_CANVAS_SIDE, side) for side in (width, height)))  # refuses a vast one
    return width, height
