"""Giving an existing page another style or colour, with its words and pictures unchanged."""

import re

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.composer import design
from anypage.core.document import Asset, Draft
from anypage.core.pictures import SVG
from anypage.core.requests import ComposeRequest, Look
from anypage.dialect.placeholders import stand_in
from anypage.dialect.sources import replace_in_css
from anypage.pipeline.result import Result
from anypage.rules import read_elements


def restyle(page: Result, style: str, *, seed: int = 0) -> Result:
    """Design a page afresh in `style`. Pictures that the composer drew are drawn anew."""
    tree = LexborHTMLParser(page.page.html)
    pictures: dict[str, Asset] = {}
    for image in tree.css("img[src]:not([data-art])"):
        name = image.attributes["src"] or ""
        if asset := page.page.assets.get(name) or stand_in(name):
            pictures[f"{len(pictures)}-{name}" if name in pictures else name] = asset
    meta = tree.css_first('meta[name="anypage-category"]')
    category = (meta.attributes.get("content") or "") if meta else ""
    look = Look(category, (style,), page.canvas, seed=seed)
    reading = read_elements(ComposeRequest(_paragraphs(page), pictures, look))
    return Result.of_drafts(design(reading.outline, pictures, reading.look))


def recolor(page: Result, old: str, new: str) -> Result:
    """Replace one #rrggbb colour in a page's CSS and in the pictures that the composer drew."""
    short = f"|{old[1::2]}" if old[1::2] == old[2::2] else ""
    pattern = re.compile(rf"#(?:{old[1:]}(?=(?:[\da-f]{{2}})?\b){short}\b)", re.IGNORECASE)
    document = page.page
    assets = dict(document.assets)
    for image in LexborHTMLParser(document.html).css("img[src][data-art]"):
        name = image.attributes["src"] or ""
        if (art := document.assets.get(name)) and art.mime == SVG:
            svg = pattern.sub(new, art.data.decode())
            assets[name] = Asset.of(svg.encode(), SVG, art.width, art.height)
    markup = replace_in_css(document.html, pattern, new)
    return Result.of_drafts([Draft.of(replace(document, html=markup, assets=assets))])


def _paragraphs(page: Result) -> tuple[str, ...]:
    """The page's paragraphs in order. A line break inside one becomes a space."""
    blocks = dict.fromkeys(text.block for text in page.layout.texts)
    tree = LexborHTMLParser(page.page.html.replace("<br>", "<br> "))
    elements = tree.css("body, body *")
    paragraphs = []
    for block in blocks:
        own = [text.text for text in page.layout.texts if text.block == block]
        whole = " ".join(elements[block].text().split())
        # A block's own text lacks the spaces between its runs; one with inner blocks has too much.
        same = whole.replace(" ", "") == "".join(own).replace(" ", "")
        paragraphs.append(whole if same else " ".join(own))
    return tuple(paragraphs)
