"""Several pages in one HTML file, and the same pages out of it again.

Designed pages share their CSS, so their `.page` elements follow one another. Any others each have
a declarative shadow root, which keeps their CSS apart without a script.
"""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Document, Page
from anypage.core.errors import InputError
from anypage.core.pictures import data_uri
from anypage.dialect import saved, scoping
from anypage.dialect.font_stacks import base_css
from anypage.dialect.parsing import parse
from anypage.dialect.saved_data import with_data
from anypage.dialect.sources import Sources, replace_sources

#: Selects the element of each page in a file of several.
PAGE_SELECTOR = "[data-anypage-page]"
_PAGE_START = re.compile(r'<div\s+data-anypage-page="(\d{1,6})"')
_BODY_START = re.compile(r"</head>\s*<body[^>]*>\s*")
_SHADOW = re.compile(
    r'\s+data-canvas="([^"]+)"[^>]*>\s*<template\s+shadowrootmode="open"\s*>\s*(.*)</template\s*>',
    re.DOTALL,
)
_CLOSING = "</body></html>"
# A picture on several pages is embedded once, in a rule; its img elements hold this empty one.
_EMPTY = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E#"
_SHARED_RULE = re.compile(r"""img\[src\$=["']#(\w+)["']\]\s*\{\s*content:\s*url\(["']?([^)"']+)""")
_SHARED_IMAGE = re.compile(rf'(?:data-src="([^"]*)"\s+)?src="{re.escape(_EMPTY)}(\w+)"')
_EMBEDDED_URL = re.compile(r"url\((data:[^)]+)\)")
_SHARED_FROM_BYTES = 4096  # a smaller picture costs less to repeat than its rule costs a reader


class Joined(NamedTuple):
    """Pages as one piece of HTML with their pictures embedded, and the CSS that it needs."""

    html: str
    css: str


def embedded(page: Page) -> str:
    """A page's HTML with its pictures and fonts inside it."""
    return replace_sources(page, lambda _, asset: data_uri(asset), keep_names=True)


def join_pages(document: Document) -> Joined:
    """The pages one after another, each in an element that `PAGE_SELECTOR` finds."""
    pages = document.pages
    if len(pages) == 1:
        return Joined(embedded(pages[0]), base_css(pages[0].html))
    return _following(pages) if document.design and _share_css(pages) else _kept_apart(pages)


def split_pages(html: str, canvas: Canvas | None, base: Path | None) -> Document | None:
    """The document in a file that `join_pages` wrote for several; None for any other HTML.

    Each page has the canvas that it was saved with, unless one is given.
    """
    stamped = saved.stamped_canvas(html) if "data-anypage-page" in html else None
    opening, *rest = _PAGE_START.split(saved.strip_additions(html)) if stamped else [html]
    if not (stamped and rest):
        return None
    numbers, pieces = [int(number) for number in rest[::2]], rest[1::2]
    limits.enforce(len(pieces), limits.MAX_PAGES, "pages", "split the file")
    pieces = [piece.removesuffix("\n") for piece in pieces[:-1]] + [pieces[-1].split("</body>")[0]]
    if _SHADOW.match(pieces[0]):
        pages = _out_of_shadows(html, pieces, canvas, base)
    else:
        pages = _one_by_one(html, opening, pieces, canvas or stamped, base)
    return with_data(Document(tuple(pages)), html, numbers)


def _parts(page: Page) -> tuple[str, str]:
    """What comes before a page's first element, and the rest of its body."""
    start = _BODY_START.search(page.html)
    cut = start.end() if start else 0
    return page.html[:cut], page.html[cut:].removesuffix(_CLOSING)


def _share_css(pages: Sequence[Page]) -> bool:
    """Whether pages differ only inside their one element, and no name means two things."""
    if len({(page.canvas, _parts(page)[0]) for page in pages}) > 1:
        return False
    meanings: dict[tuple[str, str], str | None] = {}
    for page in pages:
        tree = LexborHTMLParser(page.html)
        if len(tree.css("body > *")) != 1 or not _parts(page)[1].startswith("<div "):
            return False
        own = {("id", node.id or ""): node.html for node in tree.css("svg [id]")}
        own |= {("src", name): asset.digest for name, asset in page.assets.items()}
        if any(meanings.setdefault(name, meaning) != meaning for name, meaning in own.items()):
            return False
    return True


def _following(pages: Sequence[Page]) -> Joined:
    bodies = [
        _parts(page)[1].replace("<div", f'<div data-anypage-page="{number}"', 1)
        for number, page in enumerate(pages, 1)
    ]
    assets = {name: asset for page in pages for name, asset in page.assets.items()}
    whole = Page(_parts(pages[0])[0] + "\n".join(bodies) + _CLOSING, pages[0].canvas, assets)
    uses = Counter(unescape(src) for src in re.findall(r'<img[^>]* src="([^"]*)"', whole.html))
    in_css = "".join(re.findall(r"url\([^)]*\)", whole.html))
    shared = {
        name: asset
        for name, asset in assets.items()
        if uses[name] > 1 and len(asset.data) >= _SHARED_FROM_BYTES and name not in in_css
    }

    def url_of(name: str, asset: Asset) -> str:
        return _EMPTY + asset.digest if name in shared else data_uri(asset)

    rules = {f'\nimg[src$="#{a.digest}"]{{content:url({data_uri(a)})}}': 0 for a in shared.values()}
    markup = replace_sources(whole, url_of, keep_names=True)
    return Joined(markup, base_css(whole.html) + "".join(rules))


def _one_by_one(
    html: str, opening: str, pieces: Sequence[str], canvas: Canvas, base: Path | None
) -> list[Page]:
    """What the pages share is decoded once, so that time is linear in the size of the file."""
    sources = Sources({}, None)
    shared = dict(_SHARED_RULE.findall(html))
    names: dict[tuple[str, str], str] = {}

    def image(match: re.Match[str]) -> str:
        if (key := (match[1] or "", match[2])) not in names:
            found = sources.resolve(shared.get(match[2], ""), unescape(key[0]))
            names[key] = key[0] if found == unescape(key[0]) else found or ""
        return f'src="{names[key]}"'

    opening = _EMBEDDED_URL.sub(lambda url: f'url("{sources.resolve(url[1])}")', opening)
    cut = start.end() if (start := _BODY_START.search(opening)) else len(opening)
    # The style sheet gains the fonts for the characters of all pages, so it stays the same on each.
    characters = "".join(c for c in set(unescape("".join(pieces))) if not c.isascii())
    pinned = parse(f"{opening[:cut]}<p>{characters}", canvas, assets=sources.used, base=base)
    sources.used |= pinned.assets
    head = _parts(pinned)[0]
    # Whatever was typed above the first page belongs to that page alone.
    openings = [head + opening[cut:], *[head] * (len(pieces) - 1)]
    bodies = [_SHARED_IMAGE.sub(image, piece) for piece in pieces]
    return [
        parse(f"{before}<div{body}{_CLOSING}", canvas, assets=sources.used, base=base)
        for before, body in zip(openings, bodies, strict=True)
    ]


def _kept_apart(pages: Sequence[Page]) -> Joined:
    moved: dict[str, int] = {}
    hosts = []
    for number, page in enumerate(pages, 1):
        markup = scoping.scoped(page)
        style = scoping.host_style(page.canvas, markup)
        defaults = scoping.stand_in_rules(markup) + scoping.scoped_css(base_css(page.html))
        markup = scoping.without_global_rules(embedded(replace(page, html=markup)), moved)
        hosts.append(
            f'<div data-anypage-page="{number}" data-canvas="{saved.size_of(page.canvas)}" '
            f'style="{style}"><template shadowrootmode="open">\n'
            f"{saved.added_style(defaults)}{markup}</template></div>\n"
        )
    lang = re.search(r'<html[^>]*?( lang="[^"]*")', pages[0].html)
    title = re.search(r"<title>[^<]*</title>", _parts(pages[0])[0])
    head = f"<html{lang[1] if lang else ''}><head>{title[0] if title else ''}</head>"
    css = f"{PAGE_SELECTOR}{{contain:strict;background:#fff}}{scoping.REM_RULE}"
    markup = f"<!DOCTYPE html>\n{head}<body>\n{''.join(hosts)}{_CLOSING}"
    return Joined(markup, css + scoping.global_rules(moved))


def _out_of_shadows(
    html: str, pieces: Sequence[str], canvas: Canvas | None, base: Path | None
) -> list[Page]:
    restore = scoping.rule_restorer(html)
    pages = []
    for number, piece in enumerate(pieces, 1):
        if not (shadow := _SHADOW.match(piece)):
            raise InputError(f"Page {number} has lost its <template> element; undo that edit.")
        markup = scoping.unscoped(restore(shadow[2]))
        pages.append(parse(markup, canvas or Canvas.parse(shadow[1]), base=base))
    return pages
