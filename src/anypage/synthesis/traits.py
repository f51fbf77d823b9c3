"""Reducing a Layout to what tells pages apart."""

import hashlib
import zlib
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from anypage.core.layout import Box, Layout
from anypage.synthesis.attempts import Traits

# MinHash in 6 bands of 14: two pages share a band with probability 0.98 if 95% of their placed
# words agree, 0.79 at 90%, and 0.005 at 60%.
_BANDS, _HASHES_PER_BAND = 6, 14
_GRID = 6
_MIXERS = np.frombuffer(hashlib.shake_128().digest(8 * _BANDS * _HASHES_PER_BAND), "<u8") | 1


def traits_of(layout: Layout) -> Traits:
    """A page's duplicate keys, structure and element count."""
    elements = len({text.block for text in layout.texts}) + len(layout.pictures)
    return Traits(_bands(layout), _structure(layout), elements)


def _bands(layout: Layout) -> tuple[int, ...]:
    tokens = np.array([zlib.crc32(token.encode()) for token in _placed_words(layout)], np.uint64)
    least = np.outer(tokens + np.uint64(1), _MIXERS).min(axis=0).astype("<u8")
    return tuple(int(_digest(band.tobytes()), 16) for band in least.reshape(_BANDS, -1))


def _placed_words(layout: Layout) -> Iterator[str]:
    def cell(box: Box) -> str:
        across = (box.x + box.w / 2) / layout.canvas.width
        return f"{int(across * _GRID)},{int((box.y + box.h / 2) / layout.canvas.height * _GRID)}"

    yield str(layout.canvas)
    placed = [(text.text, text.box) for text in layout.texts]
    for words, box in placed + [(picture.alt, picture.box) for picture in layout.pictures]:
        place = cell(box)
        yield from (f"{word} {place}" for word in words.casefold().split())


def _structure(layout: Layout) -> str:
    """The tree of tags and flow directions. A run of like siblings counts once, as in a list."""
    children: list[list[str]] = [[] for _ in layout.nodes]
    shape = ""
    for index in reversed(range(len(layout.nodes))):
        node = layout.nodes[index]
        inside = [child for child, _ in groupby(reversed(children[index]))]
        flow = f"{node.style['display']} {node.style['flex-direction']}" if inside else ""
        shape = _digest(f"{node.tag} {flow} {inside}".encode())
        if index:
            children[node.parent].append(shape)
    return shape


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=7).hexdigest()
