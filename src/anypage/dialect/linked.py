"""Bringing linked and imported style sheets into the page, without fetching any."""

import posixpath
import re
from functools import cached_property
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborHTMLParser

from anypage.core import limits
from anypage.dialect.css import replace_text
from anypage.dialect.frameworks import Framework, framework_at, framework_css, used_rules
from anypage.dialect.missing import mark_page
from anypage.dialect.sources import Sources

_IMPORT = re.compile(
    r"""/\*.*?(?:\*/|\Z)|@import\s*(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s"');]+))\s*\)?([^;{}]*);?""",
    re.IGNORECASE | re.DOTALL,
)
_RELATIVE_URL = re.compile(r"""(url\(\s*["']?)(?![a-z]+:|[/#"'\s])""", re.IGNORECASE)
# Web font services. Bundled families stand in, with a warning of their own.
_FONT_SERVICE = re.compile(r"[?&](family|f\[\])=|//(fonts|use\.typekit)\.|@fontsource|/inter\.css")
# Sheets of animations and picture pop-ups, which change nothing in a page at rest.
_IDLE_SHEET = re.compile(r"/(animate|aos)(\.min)?\.css|lightbox|fancybox|magnific", re.IGNORECASE)
_FONT_AWESOME_SCRIPT = re.compile(r"font-?awesome", re.IGNORECASE)
_MOST_SHEETS = 100  # also ends a cycle of imports


def inline_style_sheets(tree: LexborHTMLParser, sources: Sources) -> None:
    """Replace each link and `@import` with its CSS, or else mark the page as lacking it."""
    reader = _Reader(tree, sources)
    for sheet in tree.css("style"):
        if "@import" in (css := sheet.text()).lower():
            replace_text(sheet, reader.with_imports(css, ""))
    for link in tree.css('link[rel~="stylesheet" i][href], script[src]'):
        attributes = link.attributes
        address = (attributes.get("href") or attributes.get("src") or "").strip()
        is_off = "disabled" in attributes or "alternate" in (attributes.get("rel") or "").lower()
        if is_off or not address or (link.parent and link.parent.tag == "noscript"):
            continue
        if link.tag == "script" and not _FONT_AWESOME_SCRIPT.search(address):
            continue
        sheet = tree.create_node("style")
        # With `onload`, the medium is a trick to load the sheet late.
        media = "" if "onload" in attributes else attributes.get("media") or ""
        replace_text(sheet, _within(media, reader.css_at(address, "")))
        link.replace_with(sheet)
    for sheet in tree.css("style[media]"):
        replace_text(sheet, _within(sheet.attributes["media"] or "", sheet.text()))
        del sheet.attrs["media"]


def classes_in(tree: LexborHTMLParser) -> frozenset[str]:
    """Every class name that the markup uses."""
    lists = (element.attributes["class"] or "" for element in tree.css("[class]"))
    return frozenset(" ".join(lists).split())


def _within(media: str, css: str) -> str:
    media = media.strip()
    is_always = media.lower() in ("", "all") or media.lower().startswith(("layer", "supports"))
    return css if is_always or not css else f"@media {media}{{{css}}}"


class _Reader:
    def __init__(self, tree: LexborHTMLParser, sources: Sources) -> None:
        self._tree = tree
        self._sources = sources
        self._own_css = "".join(sheet.text() for sheet in tree.css("style"))
        self._seen: set[object] = set()
        self._characters = 0

    @cached_property
    def _classes(self) -> frozenset[str]:
        return classes_in(self._tree)

    def with_imports(self, css: str, folder: str) -> str:
        def imported(match: re.Match[str]) -> str:
            address = match[1] or match[2] or match[3]
            return _within(match[4], self.css_at(address, folder)) if address else match[0]

        return _IMPORT.sub(imported, css)

    def css_at(self, address: str, folder: str) -> str:
        framework = framework_at(address)
        is_remote = "//" in address
        path = posixpath.normpath(posixpath.join(folder, address.split("?")[0])).lstrip("/")
        key = (framework or address) if is_remote else path
        if key in self._seen:
            return ""
        self._seen.add(key)
        limits.enforce(len(self._seen), _MOST_SHEETS, "style sheets", "merge them")
        if not is_remote and (css := self._sources.text_beside(path, ".css")) is not None:
            return self._beside(css, path, framework)
        if framework:
            if (css := framework_css(framework, self._classes, self._own_css)) is not None:
                return css
            mark_page(self._tree, "library", framework.library)
        elif not (is_remote and (_FONT_SERVICE.search(address) or _IDLE_SHEET.search(address))):
            mark_page(self._tree, "style", unquote(address))
        return ""

    def _beside(self, css: str, path: str, framework: Framework | None) -> str:
        self._characters += len(css)
        limits.enforce(self._characters, limits.MAX_MARKUP_CHARS, "characters of CSS", "trim it")
        if framework:
            css = used_rules(css, self._classes, self._own_css)
        folder = posixpath.dirname(path)
        prefix = quote(unquote(folder)) + "/" if folder else ""
        # Imported sheets come back with their own addresses settled, so they are set aside first.
        pieces, end = [], 0
        for match in _IMPORT.finditer(css):
            pieces.append(_RELATIVE_URL.sub(lambda url: url[1] + prefix, css[end : match.start()]))
            pieces.append(self.with_imports(match[0], folder))
            end = match.end()
        return "".join(pieces) + _RELATIVE_URL.sub(lambda url: url[1] + prefix, css[end:])
