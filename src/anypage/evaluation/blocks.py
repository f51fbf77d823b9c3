"""Text blocks found by their ink, as Design2Code finds them.

Each element's text is drawn in a marker colour of its own, then again in a shifted one. A pixel
that follows the shift is ink, and its colour says whose.
"""

import io
from collections.abc import Iterable, Iterator
from itertools import tee

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL import Image
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.browser import screenshots
from anypage.core import limits
from anypage.core.document import Page
from anypage.core.layout import Box

_MARKED = "p,h1,h2,h3,h4,h5,h6,div,span,a,b,li,table,td,th,button,footer,header,figcaption"
_LOWEST, _STEP, _LEVELS = 10, 16, 16
_MARKERS = _LEVELS**3
_SHIFT = 50
_SHIFT_TOLERANCE, _MARKER_TOLERANCE = 8, 4
Pixels = NDArray[np.uint8]


class InkedText(Struct, frozen=True):
    """A piece of text, with its box in fractions of the page's own screenshot."""

    text: str
    box: Box
    color: tuple[float, float, float]


class Inked(Struct, frozen=True):
    """A page's full screenshot as PNG, and its blocks in document order."""

    screenshot: bytes
    blocks: tuple[InkedText, ...]


def find_blocks(documents: Iterable[Page]) -> Iterator[Inked]:
    """Yield each document's screenshot and blocks. The viewport is its canvas."""
    for_browser, for_reading = tee(map(mark, documents))
    pages = (page for versions, _ in for_browser for page in versions)
    shots = screenshots(pages, full_page=True)
    for _, texts in for_reading:
        plain, marked, shifted = next(shots), next(shots), next(shots)
        found = _read_ink(_decode(plain), _decode(marked), _decode(shifted))
        blocks = (InkedText(text, *found[marker]) for text, marker in texts if marker in found)
        yield Inked(plain, tuple(blocks))


def mark(page: Page) -> tuple[list[Page], list[tuple[str, int]]]:
    """The three versions of a page to capture, and each text node with its marker's number."""
    tree = LexborHTMLParser(page.html)
    elements = [(element, element.attributes.get("style") or "") for element in tree.css("*")]
    markers = {element.mem_id: _MARKERS - 1 - n for n, element in enumerate(tree.css(_MARKED))}
    limits.enforce(len(markers), _MARKERS, "elements to compare", "score a smaller page")
    versions = [page]
    for shift in (0, _SHIFT):
        for element, own in elements:
            style = f"{own};background-color:transparent!important"
            if (marker := markers.get(element.mem_id)) is not None:
                style += f";color:{_marker_color(marker, shift)}!important;opacity:1!important"
            element.attrs["style"] = style
        versions.append(replace(page, html=tree.html or ""))
    nodes = tree.body.traverse(include_text=True) if tree.body else ()
    texts = [(text, _marker_of(node, markers)) for node in nodes if (text := _text_of(node))]
    return versions, texts


def _marker_color(marker: int, shift: int) -> str:
    levels = marker // _LEVELS**2, marker // _LEVELS % _LEVELS, marker % _LEVELS
    return "#" + bytes((_LOWEST + _STEP * level + shift) % 256 for level in levels).hex()


def _text_of(node: LexborNode) -> str:
    shown = node.is_text_node and node.parent is not None and node.parent.tag != "style"
    return node.text().strip().lower() if shown else ""


def _marker_of(node: LexborNode, markers: dict[int, int]) -> int:
    ancestor = node.parent
    while ancestor is not None and ancestor.mem_id not in markers:
        ancestor = ancestor.parent
    return -1 if ancestor is None else markers[ancestor.mem_id]


def _decode(png: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(png)))[:, :, :3]


def _read_ink(
    plain: Pixels, marked: Pixels, shifted: Pixels
) -> dict[int, tuple[Box, tuple[float, float, float]]]:
    """The box and the true colour of each marker's pixels."""
    if not plain.shape == marked.shape == shifted.shape:
        return {}
    height, width, _ = plain.shape
    # Ink is sparse, so only the pixels that changed are looked at closely.
    places = np.flatnonzero(marked[:, :, 0] != shifted[:, :, 0])
    first, second = (image.reshape(-1, 3)[places].astype(np.int16) for image in (marked, shifted))
    levels = (first - _LOWEST + _STEP // 2) // _STEP
    live = np.abs(second - (first + _SHIFT) % 256) <= _SHIFT_TOLERANCE
    pure = (np.abs(first - _LOWEST - _STEP * levels) <= _MARKER_TOLERANCE) & (levels >= 0)
    ink = (live & pure).all(axis=1)
    owners = levels[ink] @ np.array([_LEVELS**2, _LEVELS, 1], dtype=np.int16)
    order = np.argsort(owners, kind="stable")
    markers, starts = np.unique(owners[order], return_index=True)
    found = {}
    for marker, own in zip(markers.tolist(), np.split(places[ink][order], starts)[1:], strict=True):
        rows, columns = np.divmod(own, width)
        x, y, right, bottom = int(columns.min()), int(rows[0]), int(columns.max()), int(rows[-1])
        box = Box(x / width, y / height, (right - x + 1) / width, (bottom - y + 1) / height)
        red, green, blue = (plain.reshape(-1, 3)[own].sum(axis=0) // len(own)).tolist()
        found[marker] = box, (red, green, blue)
    return found
