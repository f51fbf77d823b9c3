"""Parsing HTML into a Page."""

import re
from collections.abc import Mapping
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.dialect.css import clean_css, replace_text
from anypage.dialect.font_stacks import FontPinner, own_families
from anypage.dialect.sanitise import sanitise
from anypage.dialect.saved import strip_additions
from anypage.dialect.sources import Sources
from anypage.resources import fonts

_EMBEDDED = re.compile(r";base64,[\w+/=]+")


def parse(
    html: str,
    canvas: Canvas,
    *,
    assets: Mapping[str, Asset] | None = None,
    base: Path | None = None,
) -> Page:
    """Sanitise any HTML into a Page. Parsing a Page's own HTML changes nothing.

    References resolve to `assets`, to embedded data, to placeholders, or to pictures and fonts in
    or below the folder `base`. Any other image loses its source and is reported as missing.
    """
    html = strip_additions(html)
    _check_size(html)
    tree = LexborHTMLParser(html)
    elements = tree.css("*")
    _check_shape(elements)
    if base is not None:
        _refuse_linked_sheets(tree)
    sources = Sources(assets or {}, base)
    while sanitise(elements, sources):
        tree = LexborHTMLParser(_serialise(tree))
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
    return Page(_serialise(tree), canvas, sources.used, tuple(pinner.substituted.items()))


def _serialise(tree: LexborHTMLParser) -> str:
    return f"<!DOCTYPE html>\n{tree.root.html if tree.root else ''}"


def _refuse_linked_sheets(tree: LexborHTMLParser) -> None:
    """Without its own style sheet, a file would be judged and saved as a different page."""
    if link := tree.css_first('link[rel~="stylesheet" i][href]:not([href*="//"])'):
        name = (link.attributes["href"] or "")[:80]
        raise InputError(f"The style sheet {name} is not read; paste it into a <style> element.")


def _check_size(html: str) -> None:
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
