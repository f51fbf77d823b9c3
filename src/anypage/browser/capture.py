"""Screenshots."""

import base64
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from typing import Literal

import msgspec

from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker
from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.core.layout import Box


def screenshots(
    pages: Iterable[Page],
    *,
    scale: float = 1.0,
    full_page: bool = False,
    transparent: bool = False,
    css: str = "",
    kind: Literal["png", "jpeg"] = "png",
    regions: Iterable[Box] = (),
) -> Iterator[bytes]:
    """Yield a picture of each page's canvas or, with `full_page`, of all that overflows too.

    `css` is added to each page. With `transparent`, what the page leaves unpainted stays clear.
    `regions` are the parts of the pages to picture, if not their whole canvases; with
    `full_page`, they may reach past the canvas.
    """
    pool = shared_pool()

    async def shoot(worker: Worker, canvas: Canvas, region: Box | None, extent: list[int]) -> str:
        options: dict[str, object] = {"format": kind, "optimizeForSpeed": True}
        if kind == "jpeg":
            options["quality"] = 88
        area = region
        if not region and full_page and extent != [canvas.width, canvas.height]:
            area = Box(0, 0, *(min(side, limits.MAX_CANVAS_SIDE) for side in extent))
            options["captureBeyondViewport"] = True
        elif (
            region and full_page and (region.right > canvas.width or region.bottom > canvas.height)
        ):
            options["captureBeyondViewport"] = True
        elif not region and scale % 1:
            # Unclipped, a size that is rounded up is filled by repeating the first row or column.
            area = Box(0, 0, canvas.width, canvas.height)
        if area:
            options["clip"] = {
                "x": area.x,
                "y": area.y,
                "width": area.w,
                "height": area.h,
                "scale": 1,
            }
        background = "Emulation.setDefaultBackgroundColorOverride"
        if transparent:
            await worker.session.send(background, {"color": {"r": 0, "g": 0, "b": 0, "a": 0}})
        reply = await worker.session.send("Page.captureScreenshot", options)
        if transparent:
            await worker.session.send(background)
        await pool.note_drawn(worker, canvas.width * canvas.height)
        return str(reply["data"])

    def submit(page: Page, region: Box | None) -> Future[str]:
        served: dict[str, Asset] = {}
        request = msgspec.json.encode(stage(page, served, css)).decode()

        async def job(worker: Worker) -> str:
            worker.served, worker.showing = served, True
            await set_viewport(worker, page.canvas, pixel_ratio=scale)
            return await shoot(worker, page.canvas, region, await worker.call("show", request))

        return pool.submit(job, pages=4)

    pending: deque[Future[str]] = deque()
    parts = iter(regions)
    for page in pages:
        pending.append(submit(page, next(parts, None)))
        if len(pending) > 2 * pool.size:
            yield base64.b64decode(pending.popleft().result())
    while pending:
        yield base64.b64decode(pending.popleft().result())


async def set_viewport(
    worker: Worker, canvas: Canvas, *, pixel_ratio: float = 1, view_scale: float = 1
) -> None:
    """Make the top document a screen of the canvas's size, painted at `view_scale`."""
    viewport = {
        "width": canvas.width,
        "height": canvas.height,
        "deviceScaleFactor": pixel_ratio,
        "scale": view_scale,
    }
    if worker.viewport is None:
        await worker.session.send("Emulation.setEmulatedMedia", {"media": "screen"})
    if worker.viewport != viewport:
        await worker.session.send(
            "Emulation.setDeviceMetricsOverride", {**viewport, "mobile": False}
        )
        worker.viewport = viewport
