"""Whether a page reads as it should: its headline, its order, and values beside their names.

All three are ours, and need no model. They judge where texts stand, not the order of the markup.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from anypage.core.layout import Box, Layout
from anypage.core.paragraphs import paragraphs_of
from anypage.dataset.meaning import Meaning, Pair
from anypage.evaluation.metrics import Scores
from anypage.quality.coverage import as_read
from anypage.quality.goal import words_in

_AS_LARGE = 0.9  # of the largest type: such texts compete to be the headline
_MOST_BETWEEN = 2  # texts between a name and its value, such as a description and a tag


class _Paragraph(NamedTuple):
    words: str
    box: Box
    size: float


def reading_scores(layout: Layout, meaning: Meaning) -> Scores:
    """`headline`, `order` and `pairing`, each where the meaning has something to check.

    A text that the page lacks counts as misplaced.
    """
    paragraphs = _paragraphs(layout)
    scores = {}
    if meaning.headlines:
        scores["headline"] = max(_headline(paragraphs, _key(text)) for text in meaning.headlines)
    if steps := list(_steps(meaning)):
        # A page may read from the right, but it may not do both.
        kept = (sum(_follows(paragraphs, *step, way) for step in steps) for way in (_right, _left))
        scores["order"] = max(kept) / len(steps)
    if groups := [[(_key(a), _key(b)) for a, b in group] for group in meaning.pairs]:
        known = {text for group in groups for pair in group for text in pair}
        paired = sum(_paired(paragraphs, group, known) for group in groups)
        scores["pairing"] = paired / sum(map(len, groups))
    return scores


def shown_meaning(reference: Layout) -> Meaning:
    """What a page alone tells: its largest text, and the steps on which markup and eye agree."""
    paragraphs = _paragraphs(reference)
    steps = (
        (a.words, b.words)
        for a, b in pairwise(paragraphs)
        if _is_unique(paragraphs, a) and _is_unique(paragraphs, b) and _is_after(a, b, _right)
    )
    headline = " ".join(each.words for each in _largest(paragraphs))
    return Meaning((headline,) if headline else (), tuple(steps))


def asked_in(meaning: Meaning, request: str) -> Meaning:
    """The order and pairs of those texts that a request gives; no page could know the others."""
    said = _key(request)

    def is_said(text: str) -> bool:
        return _holds(said, _key(text))

    sequences = (tuple(filter(is_said, sequence)) for sequence in meaning.sequences)
    pairs = (tuple(pair for pair in group if all(map(is_said, pair))) for group in meaning.pairs)
    return Meaning(meaning.headlines, tuple(sequences), tuple(filter(None, pairs)))


def _key(text: str) -> str:
    return " ".join(words_in(text))


def _holds(words: str, part: str) -> bool:
    return f" {part} " in f" {words} "


def _paragraphs(layout: Layout) -> list[_Paragraph]:
    return [
        _Paragraph(words, own[0].box.union(*(t.box for t in own)), max(t.size for t in own))
        for own in paragraphs_of(as_read(layout)).values()
        if (words := _key(" ".join(text.text for text in own)))
    ]


def _found(paragraphs: Sequence[_Paragraph], words: str) -> list[_Paragraph]:
    """The paragraphs that are these words, or failing that, those that hold them."""
    whole = [each for each in paragraphs if each.words == words]
    return whole or [each for each in paragraphs if _holds(each.words, words)]


def _is_unique(paragraphs: Sequence[_Paragraph], paragraph: _Paragraph) -> bool:
    return len(_found(paragraphs, paragraph.words)) == 1


def _largest(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    worded = [each for each in paragraphs if len(each.words) > 1]  # not a drop cap or step number
    least = _AS_LARGE * max((each.size for each in worded), default=0)
    return [each for each in worded if each.size >= least]


def _headline(paragraphs: Sequence[_Paragraph], wanted: str) -> float:
    """The F1 of the words in the largest type against the headline's."""
    shown = Counter(word for each in _largest(paragraphs) for word in each.words.split())
    asked = Counter(wanted.split())
    return 2 * (shown & asked).total() / max(1, shown.total() + asked.total())


#: How far the second box lies from the first in one direction; None if it does not lie that way.
_Way = Callable[[Box, Box], float | None]


def _right(a: Box, b: Box) -> float | None:
    return b.x - a.right if b.x + b.w / 2 > a.right and b.x > a.x + a.w / 2 else None


def _left(a: Box, b: Box) -> float | None:
    return _right(b, a)


def _below(a: Box, b: Box) -> float | None:
    return b.y - a.bottom if b.y + b.h / 2 > a.bottom and b.y > a.y + a.h / 2 else None


def _above(a: Box, b: Box) -> float | None:
    return _below(b, a)


def _steps(meaning: Meaning) -> Iterator[Pair]:
    for sequence in meaning.sequences:
        keys = [key for key in map(_key, sequence) if key]
        yield from pairwise(key for key in keys if keys.count(key) == 1)


def _is_after(a: _Paragraph, b: _Paragraph, onward: _Way) -> bool:
    """Further down, or further along the row or in a later column."""
    return _below(a.box, b.box) is not None or onward(a.box, b.box) is not None


def _follows(paragraphs: Sequence[_Paragraph], first: str, second: str, onward: _Way) -> bool:
    return any(
        a.words.find(first) < a.words.rfind(second) if a is b else _is_after(a, b, onward)
        for a in _found(paragraphs, first)
        for b in _found(paragraphs, second)
    )


def _paired(paragraphs: Sequence[_Paragraph], pairs: Sequence[Pair], known: set[str]) -> int:
    """How many of a list's names have their value beside them, all on the same side."""

    def is_beside(name: str, value: str, way: _Way) -> bool:
        return any(
            _holds(each.words, value) or _holds(_partner(paragraphs, each, way, known), value)
            for each in _found(paragraphs, name)
        )

    ways = (_right, _left, _below, _above)
    return max(sum(is_beside(*pair, way) for pair in pairs) for way in ways)


def _partner(paragraphs: Sequence[_Paragraph], name: _Paragraph, way: _Way, known: set[str]) -> str:
    """The words that the eye meets on going one way from a name, up to any name or value."""
    box = name.box

    def is_in_line(other: Box) -> bool:
        if way in (_right, _left):
            return other.y < box.bottom and box.y < other.bottom
        return other.x < box.right and box.x < other.right

    ahead = sorted(
        (gap, each.words)
        for each in paragraphs
        if is_in_line(each.box) and (gap := way(box, each.box)) is not None
    )
    met = []
    for _, words in ahead[: _MOST_BETWEEN + 1]:
        met.append(words)
        if words in known:
            break
    return " ".join(met)
