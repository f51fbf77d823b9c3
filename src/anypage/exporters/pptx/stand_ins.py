"""Whether text would stay in its box on a machine that lacks its font."""

import re
from collections.abc import Iterator, Sequence

from anypage.exporters.painted.scene import Paragraph, Run
from anypage.resources.fonts import Face
from anypage.resources.shaping import advance

# The usual substitute on Linux, and a little wider than those of Windows and macOS.
_STAND_IN = "Noto Sans"
_SURE_SHARE = 0.97  # of the width; programs kern and round differently
_PARTS = re.compile(" |[^ ]+")


def lines_in_stand_in(paragraph: Paragraph, width: float) -> int:
    """How many lines the paragraph takes in a box of this width, set in a plain sans."""
    room, count = (width - paragraph.margin) * _SURE_SHARE, 0
    for line in paragraph.lines:
        used, count = 0.0, count + 1
        for space, word in _words(line):
            if used and used + space + word > room:
                used, count = word, count + 1
            else:
                used += space + word
            count += word > room
    return count


def _words(line: Sequence[Run]) -> Iterator[tuple[float, float]]:
    """The width of each word, after that of the space before it."""
    space = word = 0.0
    for run in line:
        face = Face(_STAND_IN, 700 if run.font.bold else 400, False)
        for part in _PARTS.findall(run.text.upper() if run.capitals else run.text):
            width = advance(face, part) * run.size + run.spacing * len(part)
            if part == " ":
                yield space, word
                space, word = width, 0.0
            else:
                word += width
    yield space, word
