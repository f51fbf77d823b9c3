"""Finds the best way to cut a run of texts into a head and blocks of records.

This is the Viterbi algorithm over records.toml: linear in the number of texts.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from msgspec import Struct, toml

Traits = frozenset[str]
_SAME_SHAPE = 0.17  # for each field that looks as it did in the record before
_NEW_FIELD = 0.3  # against a record that is longer than the one before
_LONE_HEADING = 0.65  # what a heading over a single record is worth less
_HEAD_AT = (2.0, 0.9, 0.7, 0.6)  # for a head that starts at the first text, the second...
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
    gains: tuple[float, ...] = ()
    owed: float = 0.0  # the rest of a heading's worth, paid if a second record follows


_Variant = tuple[tuple[str, str, bool], ...]  # field, fit, whether it repeats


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
        name, fit = part.rstrip("?*").split(":")
        choices.append([(name, fit, part[-1] == "*"), *[None] * (part[-1] == "?")])
    found = (tuple(filter(None, choice)) for choice in product(*choices))
    return [variant for variant in dict.fromkeys(found) if variant]


@cache
def fits_of(traits: Traits) -> dict[str, float]:
    """How well a text with these traits suits each field that it may fill."""
    grammar = _grammar()
    return {
        name: max(by[trait] for trait in traits & by.keys())
        + sum(grammar.adjustments.get(name, {}).get(trait, 0.0) for trait in sorted(traits))
        for name, by in grammar.fits.items()
        if traits & by.keys()
    }


def segment(traits: list[Traits], spans: dict[int, list[Span]]) -> list[Segment]:
    """Segments that cover every text once, in order, with one head if any text can be a title."""
    search = _Search([fits_of(own) for own in traits])
    for at in range(len(traits)):
        search.advance(at, spans.get(at, []))
    closed = search.closed[len(traits)]
    return _segments(closed.get(True) or closed[False])


class _Search:
    """The best steps that end at each text: those that may end a block, and those within one."""

    def __init__(self, fits: list[dict[str, float]]) -> None:
        self.fits = fits
        # Keyed by whether the head has been placed; open steps also by pattern and record count.
        self.closed: list[dict[bool, _Step]] = [{} for _ in range(len(fits) + 1)]
        self.open: list[dict[tuple[bool, int, int], _Step]] = [{} for _ in self.closed]
        self.closed[0][False] = _Step(0.0, None, "", 0, (), False)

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
        for variant in variants:
            fields: list[str] = []
            gains: list[float] = []
            for name, fit, repeats in variant:
                before = len(fields)
                while len(fields) < len(ahead) and fit in ahead[len(fields)]:
                    gains.append(ahead[len(fields)][fit])
                    fields.append(name)
                    if not repeats:
                        break
                if len(fields) == before and not repeats:
                    break
            else:
                yield _Step(
                    sum(gains), None, pattern.role, at, tuple(fields), False, gains=tuple(gains)
                )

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
                alike = zip(record.fields, record.gains, step.fields, step.gains, strict=False)
                bonus = (
                    _SAME_SHAPE * sum(a == c and b == d for a, b, c, d in alike) * (end - at > 1)
                )
                bonus -= _NEW_FIELD * (
                    len(record.fields) > len(step.fields) and "points" not in record.fields
                )
                new = record._replace(
                    score=step.score + step.owed + record.score + bonus, previous=step
                )
                self._hold(end, (headed, number, min(count + 1, pattern.fewest)), pattern, new)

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


def _segments(last: _Step) -> list[Segment]:
    steps = []
    while last.previous:
        steps.append(last)
        last = last.previous
    segments: list[Segment] = []
    for step in reversed(steps):
        heading = step.start - 1 if step.has_heading else None
        if step.span:
            segments.append(step.span.segment._replace(heading=heading))
            continue
        if step.opens:
            segments.append(Segment(step.role, heading, []))
        segments[-1].records.append([(name, step.start + n) for n, name in enumerate(step.fields)])
    return segments
