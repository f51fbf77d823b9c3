"""Whether a page does what its task asked, as far as that can be measured without a model."""

import math
import re
from collections.abc import Iterable, Iterator
from statistics import median_low
from typing import NamedTuple

from msgspec import Struct

from anypage.core.layout import RGB, Box, Layout
from anypage.quality.placement import placement

# Scripts written without spaces have no word edges, so each character is a word.
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_TELLING = re.compile(rf"[{_UNSPACED}\uac00-\ud7af]|\d|\w{{4}}")  # not "the" or "for"
# Overflowing by a share f of the page costs up to 3f, through the curve and the text that falls
# off. Leaving out that share of what was asked must cost more, or a model would learn to.
_OMISSION_POWER = 3
_INCOMPLETE = 0.85  # as any error does, any missing element costs something, however many there are
_FEWEST_WORDS = 8  # different ones, where no reference shows that fewer will do
_REFERENCE_WORDS = 0.6  # the share of a reference's number of different words that is enough
_ON_TOPIC = 4  # words of an intention, where no reference shows which belong on the page
_PASTED = 0.3  # what is left for a page that prints the request's instructions too
_NO_HEADLINE = 0.6  # what is left for a page of three or more texts in one size
_HEADLINE_RATIO = 1.3
_NEAR, _FAR = 0.02, 0.35  # of the page: a word this near its place is in it, and this far is not
_FAR_COLOR = 200  # in RGB


class Goal(Struct, frozen=True):
    """What a page was asked for. With nothing given, it should only say something.

    `compose` gives `texts`, and `pictures` by their `src`. `make` gives an `intention`, and if it
    can, a `reference` that shows which of its words belong on a page. `derender` gives a
    `reference` alone.
    """

    texts: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()
    intention: str = ""
    reference: Layout | None = None

    @property
    def has_elements(self) -> bool:
        return bool(self.texts or self.pictures)

    @property
    def original(self) -> Layout | None:
        """The page to be copied, if that is the task."""
        return None if self.has_elements or self.intention else self.reference


def fulfilment(layout: Layout, goal: Goal) -> float:
    """From 0 to 1. Both the layout and the goal's reference come from `coverage.as_read`."""
    if goal.original:
        return _likeness(layout, goal.original)
    done = _elements(layout, goal) if goal.has_elements else _intention(layout, goal)
    wanted = _hierarchy(goal.reference) if goal.reference else 1.0
    return done * min(1.0, _hierarchy(layout) / wanted)


def words_in(text: str) -> list[str]:
    """A text's words, without case or punctuation."""
    return _WORD.findall(text.casefold())


def _shown(layout: Layout) -> list[str]:
    return words_in(" ".join(text.text for text in layout.texts))


def _elements(layout: Layout, goal: Goal) -> float:
    """Each element once, and no words besides: filler would cover a page for nothing."""
    placed = placement(layout, goal.texts, goal.pictures).share
    asked, shown = sum(map(len, words_in(" ".join(goal.texts)))), sum(map(len, _shown(layout)))
    whole = 1.0 if placed == 1 else _INCOMPLETE * placed**_OMISSION_POWER
    return float(whole * min(1.0, (asked + 1) / (shown + 1)))


def _intention(layout: Layout, goal: Goal) -> float:
    shown, request = _shown(layout), words_in(goal.intention)
    own, telling = set(shown), set(filter(_TELLING.search, request))
    if not goal.reference:
        wanted = min(_ON_TOPIC, len(telling) / 2)
        on_topic = min(1.0, len(telling & own) / wanted) if wanted else 1.0
        return on_topic * min(1.0, len(own) / _FEWEST_WORDS) * _variety(shown)
    model = _shown(goal.reference)
    known = set(model)
    asked = telling & known
    kept = len(asked & own) / len(asked) if asked else 1.0
    enough = min(1.0, len(own) / (_REFERENCE_WORDS * len(known))) if known else 1.0
    varied = min(1.0, _variety(shown) / _variety(model))
    # Runs of the request that the reference has no use for are instructions: "make me a poster".
    orders = {run for run in _runs(request) if sum(word not in known for word in run) > 1}
    pasted = len(orders & set(_runs(shown))) / len(orders) if orders else 0.0
    return float(kept**_OMISSION_POWER * enough * varied * (1 - (1 - _PASTED) * pasted))


def _runs(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(words, words[1:], words[2:], strict=False)


def _variety(words: list[str]) -> float:
    """1 unless more than a third of the text is the same words over again."""
    runs = list(_runs(words))
    return min(1.0, 1.5 * len(set(runs)) / len(runs)) if runs else 1.0


def _hierarchy(layout: Layout) -> float:
    """Whether something is set larger than the rest, for the eye to start from."""
    sizes = [text.size for text in layout.texts if sum(map(str.isalnum, text.text)) > 1]
    if len(sizes) < 3 and len(_shown(layout)) <= _FEWEST_WORDS:
        return 1.0
    excess = max(sizes, default=1.0) / max(median_low(sizes or [1.0]), 1.0) - 1
    return _NO_HEADLINE + (1 - _NO_HEADLINE) * min(1.0, excess / (_HEADLINE_RATIO - 1))


class _Mark(NamedTuple):
    """A word or a picture where it stands, in shares of the page."""

    x: float
    y: float
    size: float
    colors: tuple[RGB | None, RGB | None] = (None, None)  # its own, and what is behind it


def _likeness(layout: Layout, original: Layout) -> float:
    """The original's words and pictures and no others, each in its place, size and colours."""
    own, wanted = _marks(layout), _marks(original)
    credits = []
    for word, marks in wanted.items():
        # Instances of a word pair off in order down the page, or else as they were written.
        found = own.get(word, [])
        orders = ((found, marks), (sorted(found, key=_down), sorted(marks, key=_down)))
        credits += max((list(map(_credit, *order)) for order in orders), key=sum)
    if not credits:
        return 0.0
    kept, asked = (len(credits) / sum(map(len, marks.values())) for marks in (wanted, own))
    return float(kept**_OMISSION_POWER * asked * sum(credits) / len(credits))


def _down(mark: _Mark) -> tuple[float, float]:
    return round(mark.y / _NEAR), mark.x


def _marks(layout: Layout) -> dict[str, list[_Mark]]:
    width, height = layout.canvas.width, layout.canvas.height

    def centre(box: Box) -> tuple[float, float]:
        return (box.x + box.w / 2) / width, (box.y + box.h / 2) / height

    marks: dict[str, list[_Mark]] = {}
    for text in layout.texts:
        mark = _Mark(*centre(text.box), text.size / width, (text.color, text.backdrop))
        for word in words_in(text.text):
            marks.setdefault(word, []).append(mark)
    for picture in layout.pictures:
        side = math.sqrt(picture.visible.area) / width
        marks.setdefault("", []).append(_Mark(*centre(picture.visible), side))
    return marks


def _credit(own: _Mark, wanted: _Mark) -> float:
    distance = max(abs(own.x - wanted.x), abs(own.y - wanted.y))
    placed = min(1.0, max(0.0, (_FAR - distance) / (_FAR - _NEAR)))
    sized = min(own.size, wanted.size) / max(own.size, wanted.size, 1e-9)
    return placed * sized**2 * _tinted(zip(own.colors, wanted.colors, strict=True))


def _tinted(pairs: Iterable[tuple[RGB | None, RGB | None]]) -> float:
    """Each colour that is quite wrong costs a quarter."""
    return 1 - sum(min(1.0, math.dist(a, b) / _FAR_COLOR) for a, b in pairs if a and b) / 4
