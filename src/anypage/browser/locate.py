"""Finding an installed Chrome, Chromium or Edge."""

import os
import shutil

from anypage.core.errors import BrowserError

INSTALL_ADVICE = (
    "install Chrome, Chromium or Edge, or run `python -m playwright install chromium --only-shell`"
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


def find_browser() -> str | None:
    """The path in `ANYPAGE_BROWSER` or of an installed browser; None leaves it to Playwright."""
    if named := os.environ.get("ANYPAGE_BROWSER"):
        if path := shutil.which(named):
            return path
        raise BrowserError(
            f"ANYPAGE_BROWSER names no program ({named}); unset it and {INSTALL_ADVICE}."
        )
    return next(filter(None, map(shutil.which, _CANDIDATES)), None)
