"""How wide words are before a browser sets them, and how large a headline can be."""

import itertools
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from anypage.resources import fonts
from anypage.resources.catalog.styles import Typeface

# Longer than this, a word is an address or a code, and may break anywhere.
LONGEST_WORD = 30
_MAX_LINES = 6  # browsers balance no more
_SAFETY = 0.985
# Chinese and Japanese break between characters, though never before closing punctuation.
_IDEOGRAPH = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]"
_WORD = re.compile(
    rf"{_IDEOGRAPH}[、。，！？」』）ー]*|(?:(?!{_IDEOGRAPH})[^ \t\n]){{1,{LONGEST_WORD}}}"
)


def words_of(text: str) -> list[str]:
    """The pieces of `text` that no line break splits."""
    return _WORD.findall(text)


@lru_cache(maxsize=20_000)
def width_of(text: str, face: Typeface) -> float:
    """The width of `text` on one line, in ems."""
    text = text.upper() if face.caps else text
    for family in (face.family, *fonts.fallbacks_for(text)):
        width, complete = _shaped(text, family, face.weight, face.italic)
        if complete:
            break
    else:
        width = max(width, 0.7 * len(text) + 0.3 * len(fonts.CJK_CHARACTERS.findall(text)))
    return width + face.tracking * len(text)


@lru_cache(maxsize=4096)
def line_widths(text: str, face: Typeface) -> tuple[float, ...]:
    """The width in ems that `text` needs on one balanced line, on two, and so on."""
    space, text = width_of(" ", face), text[:400]
    words = [
        width_of(found[0], face) + space * text[found.end() : found.end() + 1].isspace()
        for found in _WORD.finditer(text)
    ]
    counts = range(1, min(len(words), _MAX_LINES) + 1)
    return tuple(max(0.1, narrowest(words, count)) for count in counts) or (0.1,)


def balanced(widths: Sequence[float], room: float) -> list[range]:
    """Which of some widths share each line, in the fewest and most even lines of `room`."""
    return (
        _broken(widths, min(room, narrowest(widths, len(_broken(widths, room))))) if widths else []
    )


def narrowest(widths: Sequence[float], count: int) -> float:
    """The least room in which some widths, in order, take at most `count` lines."""
    low, high = max(widths), sum(widths) + 1e-6
    for _ in range(10 * (count > 1)):
        middle = (low + high) / 2
        low, high = (low, middle) if len(_broken(widths, middle)) <= count else (middle, high)
    return high


def _broken(widths: Sequence[float], room: float) -> list[range]:
    starts, used = [0], 0.0
    for index, width in enumerate(widths):
        if used and used + width > room:
            starts.append(index)
            used = 0
        used += width
    return [range(*span) for span in itertools.pairwise((*starts, len(widths)))]


def size_to_fit(text: str, face: Typeface, width: float, lines: int) -> float:
    """The largest font size at which `text` takes at most `lines` lines of `width`."""
    return _SAFETY * width / line_widths(text, face)[:lines][-1]


def headline_size(text: str, face: Typeface, width: float, height: float, most: float) -> float:
    """The font size, up to `most`, that fills a box best. An extra line must earn its place."""
    sizes = [
        min(most, _SAFETY * width / ems, height / (count * face.leading))
        for count, ems in enumerate(line_widths(text, face), 1)
    ]
    # Nothing shows where a Chinese word ends, so any break there may split one.
    worth = 0.55 if fonts.CJK_CHARACTERS.search(text) and " " not in text else 0.87
    return max(enumerate(sizes), key=lambda entry: entry[1] * worth ** entry[0])[1]


@cache
def apparent_scale(family: str) -> float:
    """What to multiply a size by so that `family` looks as large as a typical text face."""
    font = _font(family, 400, False)
    x_height = font.get_glyph_extents(font.get_nominal_glyph(ord("x")) or 0).y_bearing
    return float(min(1.3, max(0.93, (0.52 * font.face.upem / max(1, x_height)) ** 0.7)))


def _shaped(text: str, family: str, weight: int, italic: bool) -> tuple[float, bool]:
    """The width of `text` in ems, and whether the family has all its glyphs."""
    import uharfbuzz as hb

    font, buffer = _font(family, weight, italic), hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    advance = sum(position.x_advance for position in buffer.glyph_positions or ())
    return advance / font.face.upem, all(info.codepoint for info in buffer.glyph_infos)


@cache
def _font(family: str, weight: int, italic: bool) -> Any:
    import uharfbuzz as hb

    face = fonts.nearest_face(family, weight, italic)
    font = hb.Font(hb.Face(hb.Blob.from_file_path(str(fonts.faces(family)[face]))))
    font.set_variations({"wght": face.weight})
    return font
