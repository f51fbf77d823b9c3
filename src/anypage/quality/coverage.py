"""How much of a page its content commands. All thresholds are our own.

A text commands its lines and a margin that grows with its type, so a few large words can fill a
poster, and small ones cannot, however they are spread.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.colors import contrast
from anypage.core.layout import Box, Layout, Picture, Text

_CELLS = 128  # along each side of the page
_MARGIN_EM = 3.0
_WIDEST_MARGIN = 0.1  # of the page's mean side
_WIDEST_GLYPH_EM = 1.2  # with its spacing; a line that is drawn out further commands no more
_REPEATS = 3  # how often the same words count; a timetable repeats some
_FAINTEST = 1.6  # contrast; fainter text passes inspection, but is no use to a reader
_SMALLEST_PICTURE = 1 / 16  # of its own area, unless it is at least this share of the page:
_SMALLEST_SHARE = 0.003


def as_read(layout: Layout) -> Layout:
    """The layout without what a reader would pass over: faint text, watermarks, specks."""
    texts = tuple(text for text in layout.texts if not (text.decorative or _is_faint(text)))
    pictures = tuple(p for p in layout.pictures if not _is_speck(p, layout.canvas))
    return replace(layout, texts=texts, pictures=pictures)


def coverage(layout: Layout, *, needs_words: bool = True) -> float:
    """The share of the page that texts and pictures command, from 0 to 1.

    Any picture can be stretched over a page, so where the page `needs_words`, pictures add no
    more than the texts command themselves.
    """
    canvas = layout.canvas
    widest = _WIDEST_MARGIN * math.sqrt(canvas.width * canvas.height)
    lines = list(_commanded(layout.texts, widest))
    pictures = [_grown(p.visible, min(widest, p.visible.w, p.visible.h)) for p in layout.pictures]
    by_words, by_all = _share(lines, canvas), _share([*lines, *pictures], canvas)
    return min(by_all, 2 * by_words) if needs_words else by_all


def _is_faint(text: Text) -> bool:
    if text.contrast or text.backdrop is None or text.outlined:
        return 0 < text.contrast < _FAINTEST
    return contrast(text.color, text.backdrop) < _FAINTEST


def _is_speck(picture: Picture, canvas: Canvas) -> bool:
    shown = picture.visible.intersection(Box(0, 0, canvas.width, canvas.height)).area
    own = _SMALLEST_PICTURE * picture.natural_width * picture.natural_height
    return not shown or shown < min(own, _SMALLEST_SHARE * canvas.width * canvas.height)


def _commanded(texts: Iterable[Text], widest: float) -> Iterator[Box]:
    seen: Counter[str] = Counter()
    for text in texts:
        seen[text.text] += 1
        if seen[text.text] > _REPEATS or not (letters := sum(map(str.isalnum, text.text))):
            continue
        # Leader dots, blanks and wide spacing lengthen a line, and say nothing.
        length = sum(max(line.w, line.h) for line in text.lines)
        said = min(1.0, letters * text.size * _WIDEST_GLYPH_EM / max(length, 1.0))
        margin = min(widest, _MARGIN_EM * text.size)
        yield from (_grown(Box(b.x, b.y, b.w * said, b.h), margin) for b in text.lines)


def _grown(box: Box, margin: float) -> Box:
    return Box(box.x - margin, box.y - margin, box.w + 2 * margin, box.h + 2 * margin)


def _share(boxes: Iterable[Box], canvas: Canvas) -> float:
    """The share of the canvas under any of the boxes. Each row of cells is a number's bits."""

    def cell(position: float, side: int) -> int:
        return min(_CELLS, max(0, round(position * _CELLS / side)))

    rows = [0] * _CELLS
    for box in boxes:
        across = (1 << cell(box.right, canvas.width)) - (1 << cell(box.x, canvas.width))
        for row in range(cell(box.y, canvas.height), cell(box.bottom, canvas.height)):
            rows[row] |= across
    return sum(row.bit_count() for row in rows) / _CELLS**2
