"""One browser page with the stage installed, closed to the network."""

import asyncio
import base64
import json
from functools import cache
from importlib.resources import files
from typing import Any

from anypage.browser.devtools import Connection, Message, Session
from anypage.core.document import Asset
from anypage.resources.font_files import FontFile, offered_files

# This name never resolves; every request to it is answered from memory.
_ORIGIN = "https://anypage.invalid"
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src blob: data:; "
    "font-src 'self' blob:; connect-src 'self' data:; form-action 'none'; base-uri 'none'"
)
_HOST_PAGE = '<!DOCTYPE html><meta charset="utf-8"><iframe sandbox="allow-same-origin"></iframe>'
# Whatever the desktop prefers.
_PREFERENCES = {"prefers-color-scheme": "light", "prefers-reduced-motion": "no-preference"}
_SCRIPTS = "stage paint intent text generated probe sheet_search paper finding".split()


@cache
def served_fonts() -> dict[str, FontFile]:
    """Every bundled font file by the address that the stage loads it from."""
    return {f"/font/{number}": file for number, file in enumerate(offered_files())}


@cache
def script(name: str) -> str:
    """The source of one of our scripts in js/."""
    return (files(__package__) / "js" / f"{name}.js").read_text("utf-8")


class Worker:
    """Runs one job at a time. The pool owns it; only the pool's thread may touch it."""

    page: Session  # runs scripts
    session: Session  # takes the commands of jobs, whose emulation then leaves ours alone

    def __init__(self, connection: Connection, context: str) -> None:
        self._connection = connection
        self._context = context
        self.served: dict[str, Asset] = {}
        self.pages_done = 0
        self.showing = False
        self.viewport: dict[str, float] | None = None

    @classmethod
    async def open(cls, connection: Connection) -> "Worker":
        """A worker in a context, and so a renderer process, of its own."""
        created = await connection.send("Target.createBrowserContext")
        worker = cls(connection, created["browserContextId"])
        target, worker.page = await worker._open_tab()
        worker.session = await connection.attach(target)
        worker.session.post("Inspector.enable")
        source = "".join(script(name) for name in _SCRIPTS)
        exports = "window.anypage = {start, measureBatch, onStage, findPages, show, confine, clear}"
        await worker.page.evaluate(f"() => {{{source}\n{exports}}}")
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
        await self.use_frame(served)
        return str(await self.call(function, request))

    async def use_frame(self, served: dict[str, Asset]) -> None:
        """Get ready to mount pages in the frame: a page shown in the top document would hide it."""
        self.served = served
        if self.showing:
            await self.call("clear")
            self.showing = False

    async def run_in_blank_tab(self, function: str, argument: str) -> Any:
        """Call a JavaScript function in a new tab, so that it can leave nothing behind."""
        target, tab = await self._open_tab()
        answer = await tab.evaluate(function, argument)
        await self._connection.send("Target.closeTarget", {"targetId": target})
        return answer

    async def sweep(self) -> None:
        """Free this worker's past pages, and the decoded pictures and spare tiles of all."""
        await self.page.send("HeapProfiler.collectGarbage")
        await self._connection.send("Memory.simulatePressureNotification", {"level": "critical"})

    async def close(self) -> None:
        """Close the page and end its renderer, even if it hangs."""
        context = {"browserContextId": self._context}
        await self._connection.send("Target.disposeBrowserContext", context)

    async def _open_tab(self) -> tuple[str, Session]:
        blank = {"url": "about:blank", "browserContextId": self._context}
        target = (await self._connection.send("Target.createTarget", blank))["targetId"]
        tab = await self._connection.attach(target)
        tab.listeners["Fetch.requestPaused"] = lambda paused: self._answer(tab, paused)
        features = [{"name": name, "value": value} for name, value in _PREFERENCES.items()]
        loaded = asyncio.Event()
        tab.listeners["Page.loadEventFired"] = lambda _: loaded.set()
        tab.on_end = loaded.set
        # A renderer can crash if a command reaches it in the middle of a navigation.
        await asyncio.gather(*(tab.send(f"{d}.enable") for d in ("Inspector", "Fetch", "Page")))
        await tab.send("Page.navigate", {"url": _ORIGIN})
        await loaded.wait()
        tab.post("Emulation.setEmulatedMedia", {"features": features})
        tab.post("Emulation.setFocusEmulationEnabled", {"enabled": True})
        return target, tab

    def _answer(self, tab: Session, paused: Message) -> None:
        request = {"requestId": paused["requestId"]}
        address = paused["request"]["url"].removeprefix(_ORIGIN)
        if address == "/":
            body, mime = _HOST_PAGE.encode(), "text/html"
        elif file := served_fonts().get(address):
            body, mime = file.data(), "font/ttf"
        elif asset := self.served.get(address):
            body, mime = asset.data, asset.mime
        else:
            tab.post("Fetch.failRequest", request | {"errorReason": "BlockedByClient"})
            return
        headers = {"Content-Type": mime, "Content-Security-Policy": _POLICY}
        response = {
            "responseCode": 200,
            "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
            "body": base64.b64encode(body).decode(),
        }
        tab.post("Fetch.fulfillRequest", request | response)
