"""What a PDF says about its pages: title, language and bookmarks; and what will print badly."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.canvas import NAMED_SIZES, SCREEN_DPI, print_dpi
from anypage.core.document import Page
from anypage.core.layout import Layout, Picture
from anypage.core.pictures import SVG
from anypage.exporters.markup import language_of, words_of

_HEADINGS = ("h1", "h2", "h3")
_LONGEST_TITLE = 200
_SCREEN_DPIS = (SCREEN_DPI, NAMED_SIZES["slide"].dpi)
# Pictures out of office files and PDFs have names of our own making, which tell the user nothing.
_OWN_FILE = re.compile(r"(?![0-9a-f]{20}\.)(?!data:).*\.[a-z]{3,4}", re.IGNORECASE)
_SMALLEST_PHOTO_IN = 0.5  # anything smaller is an icon
_NAMED_PHOTOS = 5


class Heading(NamedTuple):
    level: int
    text: str
    top_pt: float  # above the page's bottom edge
    page: int = 0


class Description(NamedTuple):
    size_pt: tuple[float, float]
    title: str
    language: str
    headings: list[Heading]


def describe(page: Page, layout: Layout | None) -> Description:
    """A page's title is its `<title>`, or else its first heading, or else its first words."""
    tree, canvas = LexborHTMLParser(page.html), page.canvas
    headings = []
    for node, measured in zip(
        tree.css("body, body *"), layout.nodes if layout else (), strict=False
    ):
        if (level := _level(node)) and measured.box.area and (text := words_of(node)):
            top = (canvas.height - measured.box.y) * 72 / canvas.dpi
            headings.append(Heading(level, text[:_LONGEST_TITLE], top))
    stated = tree.css_first("head title")
    title = (words_of(stated) if stated else "") or next((h.text for h in headings), "")
    title = title or (layout.texts[0].text if layout and layout.texts else "Untitled")
    return Description(canvas.size_pt, title[:_LONGEST_TITLE], language_of(tree), headings)


def _level(node: LexborNode) -> int:
    """0 for anything but a heading at its first appearance."""
    if node.tag in _HEADINGS:
        level = int(node.tag[1])
    else:
        level = int(node.tag == "p" and "title" in (node.attributes.get("class") or "").split())
    return 0 if level and node.css_first("[data-copy],[data-continued]") else level


def bookmarks_of(descriptions: Sequence[Description]) -> list[Heading]:
    """Every page's headings, in order."""
    return [h._replace(page=n) for n, own in enumerate(descriptions) for h in own.headings]


def soft_photos(
    pages: Sequence[Page], layouts: Sequence[Layout], on_paper: bool
) -> tuple[str, ...]:
    """A warning for each photo that has too few pixels for the size at which it prints."""
    worst: dict[str, tuple[float, str]] = {}
    for page, layout in zip(pages, layouts, strict=False):
        dpi, least_ppi = page.canvas.dpi, print_dpi(max(page.canvas.size_pt) / 72)
        for picture in layout.pictures if on_paper or dpi not in _SCREEN_DPIS else ():
            asset, shown = page.assets.get(picture.src), picture.visible
            if not asset or asset.mime == SVG or min(shown.w, shown.h) < _SMALLEST_PHOTO_IN * dpi:
                continue
            if picture.natural_width and round(ppi := dpi / _enlargement(picture)) < least_ppi:
                is_named = _OWN_FILE.fullmatch(picture.src) or not picture.alt
                name = picture.src[-80:] if is_named else f'"{picture.alt[:60]}"'
                note = (
                    f"The picture {name} prints at {ppi:.0f} ppi and will look soft; use one at "
                    f"least {asset.width * least_ppi / ppi:,.0f} px wide."
                )
                worst[asset.digest] = min(worst.get(asset.digest, (ppi, note)), (ppi, note))
    notes = [note for _, note in sorted(worst.values())]
    if more := len(notes[_NAMED_PHOTOS:]):
        notes[_NAMED_PHOTOS:] = [f"{more:,} more will look soft."]
    return tuple(notes)


def _enlargement(picture: Picture) -> float:
    ratios = picture.box.w / picture.natural_width, picture.box.h / picture.natural_height
    fits = {"contain": min(ratios), "scale-down": min(1, *ratios), "none": 1}
    return fits.get(picture.fit, max(ratios))
