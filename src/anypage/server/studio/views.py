"""Pages as the studio's editor holds them: light markup that names its pictures."""

import re
import time
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.files import write_atomically
from anypage.dialect import parse
from anypage.dialect.font_stacks import base_css
from anypage.dialect.sources import replace_sources
from anypage.pipeline.result import Result

_STAND_IN = re.compile(r"stand-in\?src=([\w%.~-]+)")
_KEPT_S = 30 * 24 * 3600


class Views:
    """Converts between results and editor markup, through a folder of pictures named by digest.

    Pictures stay on disk so that an undo, or an edit resent after a restart, still finds them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for path in folder.glob("*"):
            if time.time() - path.stat().st_mtime > _KEPT_S:
                path.unlink()

    def store(self, asset: Asset) -> str:
        """Keep an asset, and return the name that markup refers to it by."""
        path = self.folder / asset.file_name
        if path.exists():
            path.touch()
        else:
            write_atomically(path, asset.data)
        return path.name

    def view(self, result: Result) -> dict[str, Any]:
        """A result's summary, with its markup."""
        page = result.page

        def url_of(name: str, asset: Asset) -> str:
            real = name in page.assets
            return self.store(asset) if real else f"stand-in?src={quote(name, safe='')}"

        markup = replace_sources(page, url_of)
        return {**result.summary(), "html": markup, "base_css": base_css(markup)}

    def result(self, markup: str, canvas: Canvas) -> Result:
        """The page that the editor's markup stands for."""
        html = _STAND_IN.sub(lambda match: escape(unquote(match[1])), markup)
        page = parse(html, canvas, base=self.folder)
        return Result.of(page, measure([page])[0])
