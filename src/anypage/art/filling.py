"""Replacing a page's image placeholders with pictures."""

import html
import re
import zlib
from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser
from tinycss2.color3 import parse_color

from anypage.art.motifs.inks import chroma, distance
from anypage.art.source import ImageSource, Wanted, crop_to
from anypage.core.colors import to_hex
from anypage.core.document import Asset, Page
from anypage.core.layout import Layout
from anypage.core.pictures import SVG, open_image
from anypage.dialect.placeholders import placeholder_size

# As in dialect/sources.py, these patterns rely on how a Page is serialised.
_REFERENCE = re.compile(
    r'(?P<img><img(?: [^>]*?)? src=")(?P<src>[^"]*)(?P<rest>"[^>]*>)'
    r'|(?P<open>url\((?:"|&quot;))(?P<url>[^"<>]*?)(?P<close>(?:"|&quot;)\))'
)
_ALT = re.compile(r' alt="([^"]*)"')
_COLOR = re.compile(r"#[0-9a-f]{6}\b|#[0-9a-f]{3}\b|(?:rgb|hsl)a?\([^()]*\)", re.I)
_PAGE_RULE = re.compile(r"\bbody\s*\{[^{}]*?background[^;{}]*")
_SUBJECT_CHARS = 300


def fill_placeholders(
    page: Page, source: ImageSource, seed: int = 0, layout: Layout | None = None
) -> Page:
    """The document with a picture of the stated size for each placeholder, so nothing moves.

    A placeholder without alt text, as in a CSS background, is described by the page's own words.
    Given the document's `layout`, art that lies under text is toned to keep that text readable.
    """
    slots = _slots(page)
    if not slots:
        return page
    tree = LexborHTMLParser(page.html)
    palette = _palette(tree)
    words = " ".join(tree.body.text(separator=" ").split())[:_SUBJECT_CHARS] if tree.body else ""
    inks = _inks_on_placeholders(layout) if layout else {}

    def want(alt: str, width: int, height: int) -> Wanted:
        own_seed = zlib.crc32(f"{seed}{alt}".encode())
        return Wanted(alt or words, width, height, own_seed, palette, inks.get(alt, ""))

    # Equal placeholders, such as a repeated bullet icon, share one picture.
    wanted = {slot: want(*slot) for slot in slots.values()}
    pictures = dict(zip(wanted, source.make_for_page(list(wanted.values())), strict=True))
    return _filled(page, {at: (_name(pictures[s]), pictures[s]) for at, s in slots.items()})


def place_pictures(page: Page, pictures: Mapping[str, Asset]) -> Page:
    """The document with `pictures` in its placeholders, the largest in the largest."""
    slots = _slots(page)
    places = sorted(slots, key=lambda at: -slots[at][1] * slots[at][2])
    largest = sorted(pictures.items(), key=lambda item: -item[1].width * item[1].height)
    fitted = [
        (
            name,
            picture
            if picture.mime == SVG
            else crop_to(open_image(picture.data), Wanted(*slots[at])),
        )
        for at, (name, picture) in zip(places, largest, strict=False)
    ]
    return _filled(page, dict(zip(places, fitted, strict=False)))


def _filled(page: Page, pictures: Mapping[int, tuple[str, Asset]]) -> Page:
    def fill(match: re.Match[str]) -> str:
        if match.start() not in pictures:
            return match[0]
        name = pictures[match.start()][0]
        if match["img"]:
            return match["img"] + name + match["rest"]
        return match["open"] + name + match["close"]

    assets = page.assets | dict(pictures.values())
    return replace(page, html=_REFERENCE.sub(fill, page.html), assets=assets)


def _slots(page: Page) -> dict[int, tuple[str, int, int]]:
    """Each placeholder's alt text and size, by its offset in the HTML."""
    matches = _REFERENCE.finditer(page.html)
    return {match.start(): slot for match in matches if (slot := _slot(match))}


def _slot(match: re.Match[str]) -> tuple[str, int, int] | None:
    size = placeholder_size(html.unescape(match["src"] or match["url"] or ""))
    alt = _ALT.search(match[0])
    return (html.unescape(alt[1]).strip() if alt else "", *size) if size else None


def _inks_on_placeholders(layout: Layout) -> dict[str, str]:
    """The colour of the largest text on each placeholder, by alt text; "" is a CSS background."""
    inks: dict[str, str] = {}
    for text in sorted((t for t in layout.texts if t.backdrop is None), key=lambda t: t.size):
        under = [p.alt.strip() for p in layout.pictures if p.visible.intersection(text.box).area]
        inks |= dict.fromkeys(under or [""], to_hex(text.color))
    return inks


def _name(picture: Asset) -> str:
    return f"picture-{picture.digest[:10]}.{picture.mime.split('/')[1].removesuffix('+xml')}"


def _palette(tree: LexborHTMLParser) -> tuple[str, ...]:
    """The page's background, then the colours that its CSS uses most, vivid ones first."""
    inline = (node.attrs["style"] or "" for node in tree.css("[style]"))
    css = " ".join([*(sheet.text() for sheet in tree.css("style")), *inline])
    page = _PAGE_RULE.search(css)
    palette = (_colors(page[0].rpartition("background")[2]) if page else [])[:1] or ["#ffffff"]
    uses = Counter(_colors(css))
    for color in sorted(uses, key=lambda c: -(uses[c] ** 0.5) * min(chroma(c), 0.12)):
        if chroma(color) > 0.03 and all(distance(color, kept) > 0.12 for kept in palette):
            palette.append(color)
    return tuple(palette[:4])


def _colors(css: str) -> list[str]:
    parsed = (parse_color(color) for color in _COLOR.findall(css))
    levels = ([min(255, max(0, round(255 * c))) for c in rgba[:3]] for rgba in parsed if rgba)
    return [to_hex((red, green, blue)) for red, green, blue in levels]
