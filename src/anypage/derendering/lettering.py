"""Text as found on the source. Lengths are page pixels, in the frame turned by a line's angle."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from anypage.core.layout import RGB, Box
from anypage.derendering.frames import turned
from anypage.derendering.glyphs import Shaped, shape
from anypage.resources.fonts import Face

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
#: Scripts that leave no space where a line breaks.
UNSPACED = re.compile("[\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


class Style(NamedTuple):
    """How letters look. `shadow` is a CSS value."""

    face: Face
    size: float
    color: RGB
    shadow: str = ""

    def resembles(self, other: "Style") -> bool:
        """Whether two styles differ by no more than measuring can err."""
        return (
            self.face.family == other.face.family
            and self.face.italic == other.face.italic
            and abs(self.face.weight - other.face.weight) <= 100
            and abs(self.size / other.size - 1) < 0.06
            and color_gap(self.color, other.color) < 36
        )


class Word(Struct, frozen=True):
    """Letters of one style, and where their ink starts and stops."""

    text: str
    left: float
    right: float
    style: Style
    glued: bool = False  # no space parts it from the word on its left
    underlined: bool = False
    link: str = ""
    rise: int = 0  # 1 for a superscript, -1 for a subscript

    @property
    def shaped(self) -> Shaped:
        return shape(self.style.face, self.text)

    @property
    def start(self) -> float:
        """Where the pen stood before it."""
        return self.left - self.shaped.left * self.style.size

    @property
    def stop(self) -> float:
        """Where the pen stood after it, letter-spacing aside."""
        return self.right + (self.shaped.advance - self.shaped.right) * self.style.size


class Line(Struct, frozen=True, eq=False):
    """Words on one baseline, from left to right whatever their script."""

    words: tuple[Word, ...]
    baseline: float
    style: Style  # of most of its letters
    angle: float = 0.0

    @classmethod
    def of(cls, words: Iterable[Word], baseline: float, angle: float = 0.0) -> "Line":
        """A line that takes its style from its words."""
        words = tuple(words)
        return cls(words, baseline, main_style(words), angle)

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def stop(self) -> float:
        return self.words[-1].stop

    @property
    def text(self) -> str:
        """Its words in the order seen."""
        return "".join(("" if word.glued else " ") + word.text for word in self.words).strip()

    @property
    def is_leftward(self) -> bool:
        """Whether it is read from the right."""
        return is_right_to_left(self.text)

    @property
    def core(self) -> Box:
        """The page's pixels that the bodies of its letters cover; no other text belongs there."""
        left, size = self.words[0].left, self.style.size
        box = Box(left, self.baseline - 0.66 * size, self.words[-1].right - left, 0.68 * size)
        return turned(box, self.angle)

    def runs_into(self, other: "Line") -> bool:
        """Whether the bodies of two lines' letters overlap."""
        if abs(self.baseline - other.baseline) > self.style.size + other.style.size:
            return False
        upper, lower = sorted((self, other), key=lambda line: line.baseline)
        down = upper.baseline - (lower.baseline - 0.66 * lower.style.size)
        along = min(self.words[-1].right, other.words[-1].right) - max(
            self.words[0].left, other.words[0].left
        )
        slack = 0.1 * min(self.style.size, other.style.size)
        return self.angle == other.angle and min(down, along) > slack


def main_style(words: Iterable[Word]) -> Style:
    """The style of most letters."""
    counts: Counter[Style] = Counter()
    for word in words:
        counts[word.style] += len(word.text)
    return counts.most_common(1)[0][0]


def is_right_to_left(text: str) -> bool:
    """Whether a right-to-left script has a good share of the letters."""
    return len(RIGHT_TO_LEFT.findall(text)) > 0.3 * sum(map(str.isalpha, text))


def color_gap(first: RGB, second: RGB) -> int:
    """The largest difference between two colours in any channel."""
    return max(abs(a - b) for a, b in zip(first, second, strict=True))
