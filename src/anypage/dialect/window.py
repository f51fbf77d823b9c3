"""Settling what depends on the browser's window, so that a page is the same in any window.

The browser says which media queries hold; this module only rewrites the CSS to match.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from anypage.dialect.css import quoted, replace_text

_UNIT = r"[sdl]?v(w|h|i|b|min|max)"
_VIEWPORT_UNIT = re.compile(_UNIT)
_DEPENDENT = re.compile(rf"@media|@page|\d{_UNIT}\b", re.IGNORECASE)


class Window(NamedTuple):
    """The size that viewport units refer to, and the media queries that hold."""

    width: float
    height: float
    holding: frozenset[str]


def may_depend_on_window(html: str) -> bool:
    """False if `html` surely has no media query, `@page` rule or viewport unit."""
    return bool(_DEPENDENT.search(html))


def media_queries(html: str) -> list[str]:
    """The condition of each `@media` rule in a Page's HTML, once."""
    import tinycss2

    sheets = (sheet.text() for sheet in LexborHTMLParser(html).css("style"))
    found = (_queries(tinycss2.parse_component_value_list(css)) for css in sheets if "@" in css)
    return list(dict.fromkeys(query for queries in found for query in queries))


def settle(html: str, window: Window) -> str:
    """`html` with viewport units in pixels, `@media` rules applied or dropped, and no `@page`."""
    if not may_depend_on_window(html):
        return html
    tree = LexborHTMLParser(html)
    for sheet in tree.css("style"):
        replace_text(sheet, _settled_css(sheet.text(), window))
    for element in tree.css("[style]"):
        element.attrs["style"] = _settled_css(element.attrs["style"] or "", window)
    return tree.html or ""


def _queries(tokens: list[Any]) -> Iterator[str]:
    for name, condition, token in _parts(tokens):
        if name == "media":
            yield condition
        if token.type == "{} block":
            yield from _queries(token.content)


def _parts(tokens: list[Any]) -> Iterator[tuple[str, str, Any]]:
    """Each `@media` or `@page` rule as its name, condition and block; other tokens have no name."""
    import tinycss2

    name = ""
    prelude: list[Any] = []
    for token in tokens:
        if not name and token.type == "at-keyword" and token.lower_value in ("media", "page"):
            name, prelude = token.lower_value, []
        elif not name:
            yield "", "", token
        elif token.type == "{} block":
            yield name, tinycss2.serialize(prelude).strip(), token
            name = ""
        elif token == ";":
            name = ""
        else:
            prelude.append(token)


@lru_cache(maxsize=32)  # the pages of one file share their style sheets
def _settled_css(css: str, window: Window) -> str:
    import tinycss2

    if not _DEPENDENT.search(css):
        return css
    return _settled(tinycss2.parse_component_value_list(css), window)


def _settled(tokens: list[Any], window: Window) -> str:
    from tinycss2.serializer import serialize_identifier

    parts = []
    for name, condition, token in _parts(tokens):
        if name == "media" and condition in window.holding:
            inside = _settled(token.content, window).strip()
            # Nested in a style rule, it may end with a declaration.
            is_open = inside and not inside.endswith(("}", ";", "*/"))
            parts.append(f"{inside};" if is_open else inside)
        elif name or token.type == "error":
            continue
        elif token.type == "dimension" and (unit := _VIEWPORT_UNIT.fullmatch(token.lower_unit)):
            parts.append(f"{token.value * _side(unit[1], window) / 100:.6g}px")
        elif token.type == "function" and token.lower_name != "url":
            parts.append(f"{serialize_identifier(token.name)}({_settled(token.arguments, window)})")
        elif token.type.endswith(" block"):
            parts.append(f"{token.type[0]}{_settled(token.content, window)}{token.type[1]}")
        else:
            parts.append(quoted(token.value) if token.type == "string" else token.serialize())
    return "".join(parts)


def _side(axis: str, window: Window) -> float:
    sides = window.width, window.height
    if axis in ("min", "max"):
        return min(sides) if axis == "min" else max(sides)
    return window.width if axis in ("w", "i") else window.height
