"""Finding an installed Chrome, Chromium or Edge."""

import os
import shutil
from pathlib import Path

from anypage.core.errors import BrowserError

INSTALL_ADVICE = (
    "install Chrome, Chromium or Edge, or run `pip install playwright` and then "
    "`python -m playwright install chromium --only-shell`"
)
# The headless shell starts and captures faster than a full browser.
_CANDIDATES = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_DOWNLOADS = (
    "chromium_headless_shell-*/*/*headless?shell",
    "chromium_headless_shell-*/*/*headless?shell.exe",
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)


def find_browser() -> str | None:
    """The path in `ANYPAGE_BROWSER` or of an installed browser, if there is one."""
    if named := os.environ.get("ANYPAGE_BROWSER"):
        if path := shutil.which(named):
            return path
        raise BrowserError(
            f"ANYPAGE_BROWSER names no program ({named}); unset it and {INSTALL_ADVICE}."
        )
    return next(filter(None, map(shutil.which, _CANDIDATES)), None) or _downloaded()


def _downloaded() -> str | None:
    """The newest browser that `playwright install` has fetched."""
    from platformdirs import user_cache_path

    usual = user_cache_path("ms-playwright", appauthor=False, opinion=False)
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or usual)
    for pattern in _DOWNLOADS:
        if programs := [path for path in folder.glob(pattern) if os.access(path, os.X_OK)]:
            return str(max(programs, key=lambda path: path.stat().st_mtime))
    return None
