"""Screenshots and print."""

import base64
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Literal

import msgspec

from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker
from anypage.core import limits
from anypage.core.canvas import SCREEN_DPI
from anypage.core.document import Asset, Page

_Shoot = Callable[[Worker, Page, list[int]], Awaitable[str]]
# Print has no use for the picture on screen, whose painting would be a third of its cost.
_PRINT_VIEW_SCALE = 0.05


def screenshots(
    pages: Iterable[Page],
    *,
    scale: float = 1.0,
    full_page: bool = False,
    transparent: bool = False,
    css: str = "",
    kind: Literal["png", "jpeg"] = "png",
) -> Iterator[bytes]:
    """Yield a picture of each document's canvas or, with `full_page`, of all that overflows too.

    `css` is added to each page. With `transparent`, what the page leaves unpainted stays clear.
    """

    async def shoot(worker: Worker, page: Page, extent: list[int]) -> str:
        options: dict[str, object] = {"format": kind, "optimizeForSpeed": True}
        if kind == "jpeg":
            options["quality"] = 88
        if full_page and extent != [page.canvas.width, page.canvas.height]:
            width, height = (min(side, limits.MAX_CANVAS_SIDE) for side in extent)
            options["clip"] = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
            options["captureBeyondViewport"] = True
        background = "Emulation.setDefaultBackgroundColorOverride"
        if transparent:
            await worker.session.send(background, {"color": {"r": 0, "g": 0, "b": 0, "a": 0}})
        reply = await worker.session.send("Page.captureScreenshot", options)
        if transparent:
            await worker.session.send(background)
        return str(reply["data"])

    return _capture(pages, shoot, lambda _: css, {"deviceScaleFactor": scale})


def print_pdfs(pages: Iterable[Page]) -> Iterator[bytes]:
    """Yield a one-page vector PDF of each document, with its canvas at 96 px to the inch.

    The browser rounds the paper up; the canvas is at its top left corner.
    """

    async def shoot(worker: Worker, page: Page, extent: list[int]) -> str:
        if extent != [page.canvas.width, page.canvas.height]:
            await worker.call("confine")
        options = {"printBackground": True, "preferCSSPageSize": True, "pageRanges": "1"}
        reply = await worker.session.send(
            "Page.printToPDF", {**options, "generateTaggedPDF": False}
        )
        return str(reply["data"])

    def css(page: Page) -> str:
        width, height = page.canvas.width, page.canvas.height
        return (
            f"@page{{size:{width / SCREEN_DPI}in {height / SCREEN_DPI}in!important;"
            f"margin:0!important}}html{{width:{width}px!important;height:{height}px!important;"
            "overflow:hidden!important}"
        )

    return _capture(pages, shoot, css, {"deviceScaleFactor": 1, "scale": _PRINT_VIEW_SCALE})


def _capture(
    pages: Iterable[Page],
    shoot: _Shoot,
    css: Callable[[Page], str],
    view: dict[str, float],
) -> Iterator[bytes]:
    pool = shared_pool()

    def submit(page: Page) -> Future[str]:
        served: dict[str, Asset] = {}
        request = msgspec.json.encode(stage(page, served, css(page))).decode()
        viewport = {"width": page.canvas.width, "height": page.canvas.height, **view}

        async def job(worker: Worker) -> str:
            worker.served, worker.showing = served, True
            await _set_viewport(worker, viewport)
            return await shoot(worker, page, await worker.call("show", request))

        return pool.submit(job, pages=4)

    pending: deque[Future[str]] = deque()
    for page in pages:
        pending.append(submit(page))
        if len(pending) > 2 * pool.size:
            yield base64.b64decode(pending.popleft().result())
    while pending:
        yield base64.b64decode(pending.popleft().result())


async def _set_viewport(worker: Worker, viewport: dict[str, float]) -> None:
    if worker.viewport is None:
        await worker.session.send("Emulation.setEmulatedMedia", {"media": "screen"})
    if worker.viewport != viewport:
        await worker.session.send(
            "Emulation.setDeviceMetricsOverride", {**viewport, "mobile": False}
        )
        worker.viewport = viewport
