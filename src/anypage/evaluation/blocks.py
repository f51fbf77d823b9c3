"""Text blocks found by their ink, as Design2Code finds them.

Design2Code takes three screenshots of a page. Where the ink of a text is plain from its font and
its box, ink.js says what they would show; only the rest of the page is pictured.
"""

import math
from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.browser import run_script, screenshots
from anypage.core import limits
from anypage.core.document import Page
from anypage.core.layout import Box
from anypage.evaluation.ink import MARKERS, SHIFT, Inks, marker_color, pictured_inks

_MARKED = "p,h1,h2,h3,h4,h5,h6,div,span,a,b,li,table,td,th,button,footer,header,figcaption"


class InkedText(Struct, frozen=True):
    """A piece of text, with its box in fractions of the page's own screenshot."""

    text: str
    box: Box
    color: tuple[float, float, float]


class Inked(Struct, frozen=True):
    """A page, and its blocks in document order."""

    page: Page
    blocks: tuple[InkedText, ...]

    @property
    def screenshot(self) -> bytes:
        """A PNG of the page and all that overflows it."""
        return next(screenshots([self.page], full_page=True))


def find_blocks(page: Page) -> Inked:
    """A page's blocks. The viewport is its canvas."""
    versions, texts = mark(page)
    markers = {marker: marker_color(marker) for _, marker in texts if marker >= 0}
    argument = {"selector": _MARKED, "first": MARKERS - 1, "colors": markers}
    ((*extent, measured),) = run_script(_script(), [(page, argument)])
    whole = Box(0, 0, *(min(side, limits.MAX_CANVAS_SIDE) for side in extent))
    inks: Inks = {}
    unsure: dict[int, Box] = {}
    for marker, left, top, right, bottom, color in measured:
        x, y = math.floor(left), math.floor(top)
        around = Box(x, y, math.ceil(right) - x, math.ceil(bottom) - y)
        if color and whole.intersection(around) == around:
            red, green, blue = map(round, color)
            inks[marker] = Box(left, top, right - left, bottom - top), (red, green, blue)
        elif (shown := whole.intersection(around)).area:
            unsure[marker] = shown
    if unsure:
        pictured = pictured_inks(versions, Box.union(*unsure.values()))
        inks |= {marker: pictured[marker] for marker in unsure if marker in pictured}
    found = ((text, *inks[marker]) for text, marker in texts if marker in inks)
    blocks = (InkedText(text, _share(box, whole), color) for text, box, color in found)
    return Inked(page, tuple(blocks))


@cache
def _script() -> str:
    return files(__package__).joinpath("ink.js").read_text("utf-8")


def _share(box: Box, whole: Box) -> Box:
    return Box(box.x / whole.w, box.y / whole.h, box.w / whole.w, box.h / whole.h)


def mark(page: Page) -> tuple[list[Page], list[tuple[str, int]]]:
    """The three versions of a page to capture, and each text node with its marker's number."""
    tree = LexborHTMLParser(page.html)
    elements = [(element, element.attributes.get("style") or "") for element in tree.css("*")]
    markers = {element.mem_id: MARKERS - 1 - n for n, element in enumerate(tree.css(_MARKED))}
    limits.enforce(len(markers), MARKERS, "elements to compare", "score a smaller page")
    versions = [page]
    for shift in (0, SHIFT):
        for element, own in elements:
            style = f"{own};background-color:transparent!important"
            if (marker := markers.get(element.mem_id)) is not None:
                style += f";color:{marker_color(marker, shift)}!important;opacity:1!important"
            element.attrs["style"] = style
        versions.append(replace(page, html=tree.html or ""))
    nodes = tree.body.traverse(include_text=True) if tree.body else ()
    texts = [(text, _marker_of(node, markers)) for node in nodes if (text := _text_of(node))]
    return versions, texts


def _text_of(node: LexborNode) -> str:
    shown = node.is_text_node and node.parent is not None and node.parent.tag != "style"
    return node.text().strip().lower() if shown else ""


def _marker_of(node: LexborNode, markers: dict[int, int]) -> int:
    ancestor = node.parent
    while ancestor is not None and ancestor.mem_id not in markers:
        ancestor = ancestor.parent
    return -1 if ancestor is None else markers[ancestor.mem_id]
