"""Choosing few typefaces and styles for all the text of a picture.

Long runs of text tell faces apart best, so they choose first; short ones follow unless their ink
plainly disagrees.
"""

import math

import numpy as np
from msgspec import Struct

from anypage.core.layout import RGB
from anypage.derendering.lettering import Style, color_gap
from anypage.derendering.lifting.specimens import (
    EXACT_ERROR,
    Cut,
    Match,
    Specimen,
    cost,
    cuts_for,
    weights_of,
)
from anypage.resources.fonts import Face

_SEARCHES = 24  # of every family; a page with more typefaces than this reuses those found
_SAME_COLOR = 22


class Sample(Struct, frozen=True, eq=False):
    """A run of words of one colour and weight. `head` is its first few, which compare faster."""

    text: str
    whole: Specimen
    head: Specimen
    color: RGB
    shadow: str = ""


class Typefaces:
    """The families found on one page so far."""

    def __init__(self) -> None:
        self._cuts: set[Cut] = set()
        self._searched: list[tuple[RGB, Match]] = []

    def identify(self, sample: Sample) -> Match:
        """The best face for a sample, from a new family only if that is clearly better."""
        specimen, possible = sample.head, cuts_for(sample.text)
        known = [cut for cut in possible if cut in self._cuts]
        familiar = specimen.best(known) if known else None
        if familiar and self._is_settled(sample, familiar):
            return familiar
        best = specimen.best(possible)
        related = any(family == best.face.family for family, _ in known)
        margin = 0.85 if related else 0.75 if specimen.letters > 5 else 0.6
        if best.error > EXACT_ERROR:
            margin -= 0.1
        if familiar and cost(best) > margin * cost(familiar) - 0.005:
            best = familiar
        self._cuts.add(_cut_of(best))
        self._searched.append((sample.color, best))
        return best

    def nearest(self, sample: Sample) -> Match:
        """The best face for a sample among the families already found."""
        known = [cut for cut in cuts_for(sample.text) if cut in self._cuts]
        return sample.head.best(known) if known else self.identify(sample)

    def exact_near(self, size: float) -> list[Face]:
        """The two faces that proved exact at sizes nearest to this."""
        exact = [match for _, match in self._searched if match.error < EXACT_ERROR]
        exact.sort(key=lambda match: abs(math.log(match.size / size)))
        return [match.face for match in exact[:2]]

    def _is_settled(self, sample: Sample, match: Match) -> bool:
        """Whether a match is exact, or as good as searching found for text of this look."""
        alike = [
            found.error
            for color, found in self._searched
            if color_gap(color, sample.color) < 50 and abs(found.size / match.size - 1) < 0.1
        ]
        enough = 1.5 * float(np.median(alike)) if len(alike) > 1 else 0
        return match.error < max(0.6 * EXACT_ERROR, enough) or len(self._searched) >= _SEARCHES


def shared_styles(samples: list[Sample], typefaces: Typefaces) -> dict[Sample, Style]:
    """A style for each sample; samples that look alike get the very same one."""
    groups: list[tuple[Match, list[Sample]]] = []
    for sample in sorted(samples, key=lambda sample: -sample.whole.letters):
        own = typefaces.nearest(sample)
        homes = [group for group in groups if _belongs(sample, own, *group)]
        if homes:
            min(homes, key=lambda g: _misfit(sample, g[0]))[1].append(sample)
        else:
            groups.append((sample.whole.match(own.face), [sample]))
    styles: dict[Sample, Style] = {}
    colors: list[RGB] = []
    for leader, members in groups:
        style = _consensus(leader, members)
        color = next((c for c in colors if color_gap(c, style.color) <= 8), style.color)
        colors.append(color)
        styles |= dict.fromkeys(members, style._replace(color=color))
    return styles


def tidy_size(size: float) -> float:
    """A whole number of pixels if that is very near, as it usually was; otherwise a tenth."""
    return float(round(size)) if abs(round(size) - size) < 0.007 * size else round(size, 1)


def _cut_of(match: Match) -> Cut:
    return match.face.family, match.face.italic


def _misfit(sample: Sample, leader: Match) -> float:
    match = sample.head.match(leader.face)
    return match.error + abs(math.log(match.size / leader.size))


def _belongs(sample: Sample, own: Match, leader: Match, members: list[Sample]) -> bool:
    first = members[0]
    thin = 2 if leader.size < 22 else 1  # thin strokes never show their full colour
    if color_gap(sample.color, first.color) > thin * _SAME_COLOR:
        return False
    if abs(math.log(own.size / leader.size)) > 0.3 or bool(sample.shadow) != bool(first.shadow):
        return False
    if _cut_of(leader) not in cuts_for(sample.text) and _cut_of(leader) != _cut_of(own):
        return sample.whole.letters < 6 and abs(math.log(own.size / leader.size)) < 0.1
    match = sample.head.match(leader.face)
    # A stand-in's proportions differ from the original's, so its size varies with the letters.
    slack = 0.03 + min(leader.error, 0.15) / 2.5 + 0.06 / sample.whole.letters
    same_size = abs(math.log(sample.whole.match(leader.face).size / leader.size)) < slack
    if own.error < EXACT_ERROR:
        return same_size and match.error < 1.4 * own.error + 0.015
    heavier = sample.head.match_cut(_cut_of(leader)).face.weight - leader.face.weight
    return same_size and abs(heavier) < 200 and match.error < 1.7 * own.error + 0.03


def _consensus(leader: Match, members: list[Sample]) -> Style:
    voters = members[:6]
    faces = [f for f in weights_of(_cut_of(leader)) if abs(f.weight - leader.face.weight) <= 100]
    face = min(faces, key=lambda f: sum(cost(s.head.match(f)) * s.head.letters for s in voters))
    matches = [sample.whole.match(face) for sample in voters]
    letters = [sample.whole.letters for sample in voters]
    size, by_width, error = np.average(
        [(match.size, match.size_by_width, match.error) for match in matches], 0, letters
    ).tolist()
    if abs(math.log(by_width / size)) < (0.03 if error < EXACT_ERROR else 0.07):
        size = by_width
    red, green, blue = np.median([sample.color for sample in voters], axis=0)
    return Style(face, tidy_size(size), (int(red), int(green), int(blue)), members[0].shadow)
