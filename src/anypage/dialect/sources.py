"""Resolving what a page refers to, without fetching anything or leaving its folder."""

import html
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.files import read_bytes, read_text
from anypage.core.pictures import read_picture
from anypage.dialect.placeholders import stand_in

_FONT_MAGIC = {
    b"\x00\x01\x00\x00": "font/ttf",
    b"OTTO": "font/otf",
    b"wOFF": "font/woff",
    b"wOF2": "font/woff2",
}
_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".avif", ".bmp", ".tif", ".tiff"),
    *(".ttf", ".otf", ".woff", ".woff2"),
}
# These patterns hold for a Page's HTML only: its serialiser always double-quotes attributes,
# and escapes angle brackets in them and in text.
_IMG = re.compile(r'(<img(?: [^>]*?)?) src="([^"]*)"([^>]*)>')
_STYLE = re.compile(r"""<style[^>]*>[^<]*|<[^>]*(?:url\(| style=")[^>]*>""")
_CSS_URL = re.compile(r'url\((?:"|&quot;)([^"#][^"]*?)(?:"|&quot;)\)')


class Sources:
    """Collects the assets of one page as its references are met."""

    def __init__(self, given: Mapping[str, Asset], base: Path | None) -> None:
        self._given = given
        self._base = base.resolve() if base else None
        self.used: dict[str, Asset] = {}

    def resolve(self, reference: str, name: str = "") -> str | None:
        """What to write in place of `reference`, or None if it leads nowhere that we may read.

        `name` is what a saved page called the picture that it embeds.
        """
        if asset := self._given.get(reference) or self.used.get(reference):
            name = reference
        elif reference[:5].lower() == "data:":
            asset = _embedded(reference)
            drawn = stand_in(name)
            if asset and drawn and asset.data == _readable(drawn.data).data:
                return name
            if asset and (not name or drawn or self.used.get(name, asset) != asset):
                name = asset.file_name
        elif stand_in(reference):
            return reference
        else:
            asset, name = self._beside(reference), reference
        if asset is None:
            return None
        self.used[name] = asset
        return name

    def text_beside(self, reference: str, suffix: str) -> str | None:
        """The text of a style sheet or script in the page's folder; None if there is none."""
        path = self._path(reference, {suffix})
        try:
            return None if path is None else read_text(path) if path.stat().st_size else ""
        except InputError:
            return None

    def _beside(self, reference: str) -> Asset | None:
        path = self._path(reference, _SUFFIXES)
        try:
            return _readable(read_bytes(path)) if path else None
        except (InputError, OSError, ValueError):
            return None

    def _path(self, reference: str, suffixes: set[str]) -> Path | None:
        if self._base is None:
            return None
        try:
            name = unquote(reference.split("?")[0].replace("\\", "/"))
            path = (self._base / name).resolve()
            is_allowed = path.is_relative_to(self._base) and path.suffix.lower() in suffixes
            return path if is_allowed and path.is_file() else None
        except (OSError, ValueError):
            return None


def replace_sources(
    page: Page, url_of: Callable[[str, Asset], str], *, keep_names: bool = False
) -> str:
    """The document's HTML with each reference replaced by `url_of(name, asset)`.

    With `keep_names`, an image keeps its name in `data-src`, from which `parse` restores it.
    """

    def url(escaped: str) -> str:
        name = html.unescape(escaped)
        asset = page.assets.get(name) or stand_in(name)
        return url_of(name, asset) if asset else "data:,"

    def image(match: re.Match[str]) -> str:
        name = f' data-src="{match[2]}"' if keep_names else ""
        return f'{match[1]}{match[3]}{name} src="{url(match[2])}">'

    markup = page.html
    if "url(" in markup:
        markup = replace_in_css(markup, _CSS_URL, lambda found: f"url({url(found[1])})")
    return _IMG.sub(image, markup)


def replace_in_css(
    markup: str, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
) -> str:
    """A Page's HTML with `pattern` replaced in style sheets and styled tags, never in text."""
    return _STYLE.sub(lambda match: pattern.sub(replacement, match[0]), markup)


def _embedded(uri: str) -> Asset | None:
    from urllib.request import DataHandler, Request

    try:
        return _readable(DataHandler().data_open(Request(uri.replace("#", "%23"))).read())
    except (InputError, ValueError):
        return None


@lru_cache(maxsize=16)
def _readable(data: bytes) -> Asset:
    mime = _FONT_MAGIC.get(data[:4])
    return Asset.of(data, mime) if mime else read_picture(data)
