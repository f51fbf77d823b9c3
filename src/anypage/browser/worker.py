"""One browser page with the stage installed, closed to the network."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from anypage.core.document import Asset
from anypage.resources.font_files import FontFile, offered_files

if TYPE_CHECKING:
    from playwright.async_api import Browser, CDPSession, Page, Route

# This name never resolves; every request to it is answered from memory.
_ORIGIN = "https://anypage.invalid"
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src blob: data:; "
    "font-src 'self' blob:; connect-src 'self' data:; form-action 'none'; base-uri 'none'"
)
_HOST_PAGE = '<!DOCTYPE html><meta charset="utf-8"><iframe sandbox="allow-same-origin"></iframe>'
_SCRIPTS = "stage paint intent text generated probe sheet_search paper finding".split()


@cache
def served_fonts() -> dict[str, FontFile]:
    """Every bundled font file by the address that the stage loads it from."""
    return {f"/font/{number}": file for number, file in enumerate(offered_files())}


def script(name: str) -> str:
    """The source of one of our scripts in js/."""
    return (files(__package__) / "js" / f"{name}.js").read_text("utf-8")


class Worker:
    """Runs one job at a time. The pool owns it; only the pool's thread may touch it."""

    def __init__(self, page: "Page", session: "CDPSession") -> None:
        self.page = page
        self.session = session
        self.served: dict[str, Asset] = {}
        self.pages_done = 0
        self.showing = False
        self.viewport: dict[str, float] | None = None

    @classmethod
    async def open(cls, browser: "Browser") -> "Worker":
        """A worker in a context, and so a renderer process, of its own."""
        context = await browser.new_context(no_viewport=True, locale="en-US")
        page = await context.new_page()
        worker = cls(page, await context.new_cdp_session(page))
        await page.route("**/*", worker._answer)
        await page.goto(_ORIGIN)
        source = "".join(script(name) for name in _SCRIPTS)
        exports = "window.anypage = {start, measureBatch, onStage, findPages, show, confine, clear}"
        await page.evaluate(f"() => {{{source}\n{exports}}}")
        faces = [
            (*file.face, file.unicode_range, _ORIGIN + address)
            for address, file in served_fonts().items()
        ]
        await worker.call("start", json.dumps(faces))
        return worker

    async def call(self, function: str, argument: str = "") -> Any:
        """Call a function of js/stage.js with one string."""
        return await self.page.evaluate(f"argument => anypage.{function}(argument)", argument)

    async def call_on_frame(self, function: str, request: str, served: dict[str, Asset]) -> str:
        """As `call`, for a function that mounts pages in the frame and needs `served` for them."""
        self.served = served
        if self.showing:
            await self.call("clear")
            self.showing = False
        return str(await self.call(function, request))

    async def run_in_blank_tab(self, function: str, argument: str) -> Any:
        """Call a JavaScript function in a new tab, so that it can leave nothing behind."""
        tab = await self.page.context.new_page()
        await tab.route("**/*", self._answer)
        await tab.goto(_ORIGIN)
        answer = await tab.evaluate(function, argument)
        await tab.close()
        return answer

    async def close(self) -> None:
        """Close the page and end its renderer, even if it hangs."""
        await self.page.context.close()

    async def _answer(self, route: "Route") -> None:
        address = route.request.url.removeprefix(_ORIGIN)
        if address == "/":
            headers = {"Content-Type": "text/html", "Content-Security-Policy": _POLICY}
            await route.fulfill(body=_HOST_PAGE, headers=headers)
        elif file := served_fonts().get(address):
            await route.fulfill(body=file.data(), content_type="font/ttf")
        elif asset := self.served.get(address):
            await route.fulfill(body=asset.data, content_type=asset.mime)
        else:
            await route.abort()
