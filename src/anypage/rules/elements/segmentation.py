"""Finds the best way to cut a run of texts into a head and blocks of records.

This is the Viterbi algorithm over records.toml: linear in the number of texts.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from operator import contains, getitem
from typing import NamedTuple

from msgspec import Struct, toml

Traits = frozenset[str]
_SAME_SHAPE = 0.17  # for each field that looks as it did in the record before
_NEW_FIELD = 0.3  # against a record that is longer than the one before
_NEW_PROSE = 0.9  # if it is longer by a closing sentence, which can as well stand alone
_LONE_HEADING = 0.65  # what a heading over a single record is worth less
_HEAD_AT = (2.0, 0.9, 0.7, 0.6)  # for a head that starts at the first text, the second...
_MOST_REPEATS = 10
_LONGEST_RECORD = 16
_LOOSE = "loose"


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    """One kind of record. `also` is a shorter form that may follow the first record."""

    role: str
    fields: str
    also: str = ""
    fewest: int = 1
    cost: float = 1.0
    heading: str = "heading"
    most_texts: int | None = None  # on the whole page


class Segment(NamedTuple):
    """A block: for each record, the field that each of its texts fills, by index."""

    role: str
    heading: int | None
    records: list[list[tuple[str, int]]]


class Span(NamedTuple):
    """A block that was found by other means, such as a table, and what it is worth."""

    end: int
    score: float
    segment: Segment


class _Step(NamedTuple):
    score: float
    previous: "_Step | None"
    role: str
    start: int
    fields: tuple[str, ...]
    opens: bool
    has_heading: bool = False
    span: Span | None = None
    fits: tuple[str, ...] = ()
    owed: float = 0.0  # the rest of a heading's worth, paid if a second record follows


_Variant = tuple[tuple[str, ...], tuple[str, ...]]  # fields, and the fit of each


class _Grammar(Struct, frozen=True, forbid_unknown_fields=True):
    fits: dict[str, dict[str, float]]
    adjustments: dict[str, dict[str, float]]
    records: list[Pattern]


@cache
def _grammar() -> _Grammar:
    return toml.decode(files(__package__).joinpath("records.toml").read_bytes(), type=_Grammar)


@cache
def _variants(fields: str) -> list[_Variant]:
    choices = []
    for part in fields.split():
        counts = {"?": (1, 0), "*": range(_MOST_REPEATS + 1)}.get(part[-1], (1,))
        choices.append([[part.rstrip("?*").split(":")] * count for count in counts])
    found = ([pair for pairs in choice for pair in pairs] for choice in product(*choices))
    variants = (
        (tuple(f for f, _ in pairs), tuple(f for _, f in pairs)) for pairs in found if pairs
    )
    return list(dict.fromkeys(variants))


def _plain_fits(traits: Traits) -> dict[str, float]:
    found = ((name, [by[t] for t in traits & by.keys()]) for name, by in _grammar().fits.items())
    return {name: max(scores) for name, scores in found if scores}


def fits_of(traits: Traits) -> dict[str, float]:
    """How well a text with these traits suits each field that it may fill."""
    adjustments, ordered = _grammar().adjustments, sorted(traits)
    return {
        name: fit + sum(adjustments.get(name, {}).get(trait, 0.0) for trait in ordered)
        for name, fit in _plain_fits(traits).items()
    }


def segment(traits: list[Traits], spans: dict[int, list[Span]]) -> list[Segment]:
    """Segments that cover every text once, in order, with one head if any text can be a title."""
    return _segments(_Search(traits).best(spans))


class _Search:
    """The best steps that end at each text: those that may end a block, and those within one."""

    def __init__(self, traits: list[Traits]) -> None:
        self.plain = [_plain_fits(own) for own in traits]
        self.fits = [fits_of(own) for own in traits]
        # Keyed by whether the head has been placed; open steps also by pattern and record count.
        self.closed: list[dict[bool, _Step]] = [{} for _ in range(len(traits) + 1)]
        self.open: list[dict[tuple[bool, int, int], _Step]] = [{} for _ in self.closed]
        self.closed[0][False] = _Step(0.0, None, "", 0, (), False)

    def best(self, spans: dict[int, list[Span]]) -> list[_Step]:
        """The steps of the best reading, in order."""
        for at in range(len(self.fits)):
            self.advance(at, spans.get(at, []))
        last, steps = self.closed[-1].get(True) or self.closed[-1][False], []
        while last.previous:
            steps.append(last)
            last = last.previous
        return steps[::-1]

    def advance(self, at: int, spans: list[Span]) -> None:
        """Extend every step that ends at `at` by every record that starts there."""
        for headed, step in self.closed[at].items():
            self._close(at + 1, headed, _Step(step.score, step, _LOOSE, at, ("text",), True))
        for span, (headed, step, score, titled) in product(spans, self._starts(at, "heading")):
            new = _Step(score + span.score, step, "", at, (), True, titled, span)
            self._close(span.end, headed, new)
        for number, pattern in enumerate(_grammar().records):
            if pattern.most_texts and len(self.fits) > pattern.most_texts:
                continue
            for record in self._matches(at, pattern, _variants(pattern.fields)):
                self._start(number, pattern, record)
                self._continue(number, pattern, record)
            for record in self._matches(at, pattern, _variants(pattern.also)):
                self._continue(number, pattern, record)

    def _starts(self, at: int, heading: str) -> Iterator[tuple[bool, _Step, float, bool]]:
        """The ways to begin a block at `at`: directly, or headed by the text before it."""
        for headed, step in self.closed[at].items():
            yield headed, step, step.score, False
        if at and heading in self.fits[at - 1]:
            for headed, step in self.closed[at - 1].items():
                yield headed, step, step.score + self.fits[at - 1][heading], True

    def _matches(self, at: int, pattern: Pattern, variants: list[_Variant]) -> Iterator[_Step]:
        """The records that start at `at`, each as a step that follows nothing yet."""
        ahead = self.fits[at : at + _LONGEST_RECORD]
        for fields, fits in variants:
            if len(fits) <= len(ahead) and all(map(contains, ahead, fits)):
                score = sum(map(getitem, ahead, fits))
                yield _Step(score, None, pattern.role, at, fields, False, fits=fits)

    def _start(self, number: int, pattern: Pattern, record: _Step) -> None:
        at, end = record.start, record.start + len(record.fields)
        for headed, step, score, titled in self._starts(at, pattern.heading):
            owed = _LONE_HEADING * titled
            score += record.score - pattern.cost - owed
            new = record._replace(
                score=score, previous=step, opens=True, has_heading=titled, owed=owed
            )
            if pattern.role != "head":
                self._hold(end, (headed, number, 1), pattern, new)
            elif not headed:
                place = _HEAD_AT[at] if at < len(_HEAD_AT) else -at / len(self.fits)
                self._close(end, True, new._replace(score=score + place))

    def _continue(self, number: int, pattern: Pattern, record: _Step) -> None:
        at, end = record.start, record.start + len(record.fields)
        for headed, count in product((False, True), range(1, pattern.fewest + 1)):
            if step := self.open[at].get((headed, number, count)):
                bonus = _SAME_SHAPE * self._alike(record, step) * (end - at > 1)
                if len(record.fields) > len(step.fields) and "points" not in record.fields:
                    is_prose = len(step.fields) > 1 and "body" in self.fits[end - 1]
                    bonus -= _NEW_PROSE if is_prose else _NEW_FIELD
                new = record._replace(
                    score=step.score + step.owed + record.score + bonus, previous=step
                )
                self._hold(end, (headed, number, min(count + 1, pattern.fewest)), pattern, new)

    def _alike(self, record: _Step, last: _Step) -> int:
        """How many fields look as they did in the record before."""
        return sum(
            fit == other and self.plain[record.start + n][fit] == self.plain[last.start + n][fit]
            for n, (fit, other) in enumerate(zip(record.fits, last.fits, strict=False))
        )

    def _hold(self, end: int, key: tuple[bool, int, int], pattern: Pattern, step: _Step) -> None:
        if (
            key not in self.open[end]
            or step.score + step.owed > self.open[end][key].score + self.open[end][key].owed
        ):
            self.open[end][key] = step
        if key[2] == pattern.fewest:
            self._close(end, key[0], step)

    def _close(self, end: int, headed: bool, step: _Step) -> None:
        if headed not in self.closed[end] or step.score > self.closed[end][headed].score:
            self.closed[end][headed] = step


def _segments(steps: list[_Step]) -> list[Segment]:
    segments: list[Segment] = []
    for step in steps:
        heading = step.start - 1 if step.has_heading else None
        if step.span:
            segments.append(step.span.segment._replace(heading=heading))
            continue
        if step.opens:
            segments.append(Segment(step.role, heading, []))
        segments[-1].records.append([(name, step.start + n) for n, name in enumerate(step.fields)])
    return segments
