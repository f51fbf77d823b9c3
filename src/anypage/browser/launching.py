"""Starting the browser: headless, offline, and in its sandbox wherever that can start."""

import asyncio
import contextlib
import logging
import os
import shutil
import tempfile
from pathlib import Path

from anypage.browser.devtools import Connection, DevToolsError
from anypage.browser.locate import INSTALL_ADVICE, find_browser
from anypage.core.errors import BrowserError
from anypage.core.files import cache_dir

_START_S = 60
_FLAGS = (
    "--headless",
    "--no-startup-window",
    "--no-first-run",
    # The same picture on every machine.
    "--disable-gpu",
    "--disable-checker-imaging",
    "--disable-lcd-text",
    "--disable-field-trial-config",
    "--font-render-hinting=none",
    "--force-color-profile=srgb",
    "--hide-scrollbars",
    "--lang=en-US",
    # The largest canvas needs more than the usual budget for tiles, or part of it stays unpainted.
    "--force-gpu-mem-available-mb=4096",
    # No network, neither for pages nor for the browser's own services.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    # Every tab works at full speed, although none is in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-features=PaintHolding,MediaRouter,OptimizationHints,SpareRendererForSitePerProcess",
    "--enable-features=CDPScreenshotNewSurface",
    "--disable-dev-shm-usage",  # containers give it too little room
    # No prompt for the desktop's keyring.
    "--password-store=basic",
    "--use-mock-keychain",
    # Edge would start itself again, without the pipes.
    "--edge-skip-compat-layer-relaunch",
)


class Browser:
    """A running browser, and the folder of its profile if it needs one."""

    def __init__(self, path: str, *flags: str) -> None:
        is_shell = "headless" in Path(path).name  # it keeps its profile in memory
        self._profile = None if is_shell else tempfile.mkdtemp(prefix="anypage-")
        profile = [f"--user-data-dir={self._profile}"] if self._profile else []
        self.connection = Connection([path, *_FLAGS, *flags, *profile])

    def close(self) -> None:
        """End it and remove its profile."""
        if self._profile:
            self.connection.close()
            shutil.rmtree(self._profile, ignore_errors=True)
        else:
            self.connection.kill()


async def launch() -> Browser:
    """Start the installed browser. Raises BrowserError if there is none, or it does not start."""
    path = find_browser()
    if path is None:
        raise BrowserError(f"No browser found; {INSTALL_ADVICE}.")
    is_root = _is_root()
    if not is_root and (browser := await _started(path)):
        return browser
    if browser := await _started(path, "--no-sandbox"):
        _warn_once("as root" if is_root else "on this system")
        return browser
    raise BrowserError(f"The browser at {path} did not start; {INSTALL_ADVICE}.")


def _is_root() -> bool:
    """Chromium refuses to start its sandbox as root."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


async def _started(path: str, *flags: str) -> Browser | None:
    try:
        browser = Browser(path, *flags)
    except OSError:
        return None
    try:
        await asyncio.wait_for(browser.connection.send("Browser.getVersion"), _START_S)
    except (DevToolsError, TimeoutError):
        browser.close()
        return None
    return browser


def _warn_once(where: str) -> None:
    """Once for each user and machine: a file in the cache remembers it."""
    said = cache_dir("notices") / "no-sandbox"
    if said.exists():
        return
    logging.getLogger("anypage").warning(
        "anypage: Chromium's sandbox cannot start %s, so pages are rendered without it; for files "
        "that you do not trust, run as an ordinary user with user namespaces enabled.",
        where,
    )
    with contextlib.suppress(OSError):
        said.parent.mkdir(parents=True, exist_ok=True)
        said.touch()
