"""Text blocks found by their ink, as Design2Code finds them.

Each element's text is drawn in a marker colour of its own, then again in a shifted one. A pixel
that follows the shift is ink, and its colour says whose.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.browser import screenshots
from anypage.core import limits
from anypage.core.document import Page
from anypage.core.layout import Box

# Design2Code's elements, palette and tolerances. A marker has one of 16 levels in each channel.
_MARKED = "p,h1,h2,h3,h4,h5,h6,div,span,a,b,li,table,td,th,button,footer,header,figcaption"
_LOWEST, _STEP, _LEVELS = 10, 16, 16
_MARKERS = _LEVELS**3
_SHIFT = 50
_SHIFT_TOLERANCE, _MARKER_TOLERANCE = 8, 4
_BAND_ROWS = 32  # few enough to stay in the processor's cache
Pixels = NDArray[np.uint8]
_Found = dict[int, tuple[Box, tuple[float, float, float]]]


class InkedText(Struct, frozen=True):
    """A piece of text, with its box in fractions of the page's own screenshot."""

    text: str
    box: Box
    color: tuple[float, float, float]


class Inked(Struct, frozen=True):
    """A page's full screenshot as PNG, and its blocks in document order."""

    screenshot: bytes
    blocks: tuple[InkedText, ...]


def find_blocks(page: Page) -> Inked:
    """A page's screenshot and blocks. The viewport is its canvas."""
    versions, texts = mark(page)
    shots = screenshots(versions, full_page=True)
    plain = next(shots)
    # Each picture is decoded while the browser takes the next.
    found = _read_ink(_decode(plain), *map(_decode, shots))
    blocks = (InkedText(text, *found[marker]) for text, marker in texts if marker in found)
    return Inked(plain, tuple(blocks))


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
    import cv2  # it decodes straight into an array, which Pillow would copy twice

    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB))


def _read_ink(plain: Pixels, marked: Pixels, shifted: Pixels) -> _Found:
    """The box and the true colour of each marker's pixels."""
    if not plain.shape == marked.shape == shifted.shape:
        return {}
    height, width, _ = plain.shape
    places, owners = _ink(marked, shifted)
    order = np.argsort(owners, kind="stable")
    markers, starts = np.unique(owners[order], return_index=True)
    found: _Found = {}
    for marker, own in zip(markers.tolist(), np.split(places[order], starts)[1:], strict=True):
        rows, columns = np.divmod(own, width)
        x, y, right, bottom = int(columns.min()), int(rows[0]), int(columns.max()), int(rows[-1])
        box = Box(x / width, y / height, (right - x + 1) / width, (bottom - y + 1) / height)
        red, green, blue = (int(channel.sum()) // len(own) for channel in _at(plain, own))
        found[marker] = box, (red, green, blue)
    return found


def _ink(marked: Pixels, shifted: Pixels) -> tuple[NDArray[np.intp], NDArray[np.int16]]:
    """The index of each pixel of ink, in ascending order, and its marker."""
    import cv2

    # Ink is sparse, so only pixels that moved by about the shift are looked at closely.
    least, most = (np.full(3, _SHIFT + sign * _SHIFT_TOLERANCE) for sign in (-1, 1))
    moved = np.empty(marked.shape[:2], np.uint8)
    for top in range(0, len(marked), _BAND_ROWS):
        band = slice(top, top + _BAND_ROWS)
        cv2.inRange(shifted[band] - marked[band], least, most, moved[band])
    places = np.flatnonzero(moved != 0)
    first, second = _at(marked, places), _at(shifted, places)
    levels = (first - _LOWEST + _STEP // 2) // _STEP
    live = np.abs(second - (first + _SHIFT) % 256) <= _SHIFT_TOLERANCE
    pure = (np.abs(first - _LOWEST - _STEP * levels) <= _MARKER_TOLERANCE) & (levels >= 0)
    ink = (live & pure).all(axis=0)
    red, green, blue = levels
    return places[ink], ((red * _LEVELS + green) * _LEVELS + blue)[ink]


def _at(image: Pixels, places: NDArray[np.intp]) -> NDArray[np.int16]:
    """Some pixels of a picture, with a row for each channel."""
    return image.reshape(-1, 3).take(places, axis=0).T.astype(np.int16, order="C")
