"""Parsing HTML into a Page."""

import re
from collections.abc import Mapping
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.dialect.css import clean_css, replace_text
from anypage.dialect.font_stacks import FontPinner, own_families
from anypage.dialect.linked import inline_style_sheets
from anypage.dialect.missing import mark_embeds
from anypage.dialect.sanitise import sanitise
from anypage.dialect.saved import strip_additions
from anypage.dialect.scripts import mark_script_work
from anypage.dialect.sources import Sources
from anypage.resources import fonts

_EMBEDDED = re.compile(r";base64,[\w+/=]+")
# What refers to other files or runs. Most pages have none, and skip the search for it.
_MAY_NEED_MORE = re.compile(
    r"<(?:link|script|canvas|iframe|video|object|embed|foreignobject|image|use|style[^<>]*media)"
    r"|@import",
    re.IGNORECASE,
)


def parse(
    html: str,
    canvas: Canvas,
    *,
    assets: Mapping[str, Asset] | None = None,
    base: Path | None = None,
) -> Page:
    """Sanitise any HTML into a Page. Parsing a Page's own HTML changes nothing.

    References resolve to `assets`, to embedded data, to placeholders, or to pictures, fonts and
    style sheets in or below the folder `base`. Whatever else would have shown is marked as missing.
    """
    html = strip_additions(html)
    check_size(html)
    tree = LexborHTMLParser(html)
    elements = tree.css("*")
    _check_shape(elements)
    sources = Sources(assets or {}, base)
    if _MAY_NEED_MORE.search(html):
        inline_style_sheets(tree, sources)
        mark_embeds(tree)
        mark_script_work(tree, sources)
        tree = LexborHTMLParser(serialise(tree))
        elements = tree.css("*")
    while sanitise(elements, sources):
        tree = LexborHTMLParser(serialise(tree))
        elements = tree.css("*")
    sheets = [(sheet, sheet.text()) for sheet in tree.css("style")]
    cleaned = [clean_css(css, sources) for _, css in sheets]
    text = "" if html.isascii() and "&" not in html else tree.text()
    pinner = FontPinner(own_families("".join(cleaned)), fonts.fallbacks_for(text))
    for (sheet, css), clean in zip(sheets, cleaned, strict=True):
        if (pinned := pinner.pin(clean)) != css:
            replace_text(sheet, pinned)
    for element in tree.css('[style*="font" i]'):
        element.attrs["style"] = pinner.pin(element.attrs["style"] or "")
    return Page(serialise(tree), canvas, sources.used, tuple(pinner.substituted.items()))


def serialise(tree: LexborHTMLParser) -> str:
    """A tree as a Page's HTML."""
    return f"<!DOCTYPE html>\n{tree.root.html if tree.root else ''}"


def check_size(html: str) -> None:
    """Refuse before parsing: an HTML parser takes quadratic time on deep nesting."""
    advice = "split it into several pages"
    limits.enforce(html.count("<"), 3 * limits.MAX_ELEMENTS, "tags in the page", advice)
    if len(html) > limits.MAX_MARKUP_CHARS:
        markup = len(_EMBEDDED.sub("", html))
        limits.enforce(markup, limits.MAX_MARKUP_CHARS, "characters of markup", advice)


def _check_shape(elements: list[LexborNode]) -> None:
    limits.enforce(len(elements), limits.MAX_ELEMENTS, "elements", "split it into several pages")
    if len(elements) > limits.MAX_DEPTH:
        depths: dict[int, int] = {}
        for element in elements:
            parent = element.parent
            depths[element.mem_id] = depths.get(parent.mem_id if parent else 0, 0) + 1
        deepest = max(depths.values())
        limits.enforce(deepest, limits.MAX_DEPTH, "levels of nesting", "close or flatten its tags")
