"""Correcting a reading by drawing it: of two spellings, the true one covers the ink."""

import re
from collections.abc import Iterator

from anypage.derendering.frames import Array, runs
from anypage.derendering.lifting.specimens import Span, Specimen
from anypage.resources.fonts import Face

_LOOK_ALIKES = ("G&8", "1Il|/", "0Oo", "5S$", "·•", "-–—", "'’”\"", "'‘“")
_MAX_SPELLINGS = 12
_CLOSE_ERROR = 0.17
_SAME_SIZE = 0.1  # one letter gives its size no more exactly than this
_ICONS = "@OXCQ"  # what the reader takes an icon for
_FRAMES = "()[]|."  # and the side of a frame, or a leader


def proofread(span: Span, coverage: Array, face: Face) -> Span:
    """A word, respelt or freed of an icon if only that lets the face cover it."""
    spellings = [span._replace(text=text) for text in dict.fromkeys(_spellings(span.text))]
    options = [*_trimmed(span, coverage, face), *spellings[:_MAX_SPELLINGS]]
    if not options:
        return span
    errors = {word: Specimen(coverage, [word]).match(face).error for word in (span, *options)}
    best = min(errors, key=errors.__getitem__)
    return best if errors[best] < min(_CLOSE_ERROR, errors[span] / 2.7) else span


def _spellings(word: str) -> Iterator[str]:
    """The words that the reader often mistakes for this one."""
    yield re.sub(r"(?<=\d)(?=[^\W\d]{3})|(?<=\w[.,:])(?=[^\W\d])", " ", word)
    yield from (word.capitalize(), word.upper(), word.lower())
    is_number = not any(map(str.isalpha, word))
    for at, character in enumerate(word):
        for group in _LOOK_ALIKES:
            if character in group and not (is_number and character in "01"):
                others = group.replace("I", "") if word[:at][-1:].islower() else group
                yield from (word[:at] + other + word[at + 1 :] for other in others)


def _trimmed(span: Span, coverage: Array, face: Face) -> Iterator[Span]:
    """The word without a first or last character that is no letter, and stays in the picture."""
    text, start = span.text, max(0, int(span.left))
    marks = runs(coverage[:, start : int(span.right) + 1].max(axis=0) > 0.3)
    if len(text) <= 3 or len(marks) <= 2:
        return
    # A pale frame or leader leaves no mark of its own.
    if text[0] in _ICONS + _FRAMES:
        first = Span(text[0], span.left, start + marks[0][1])
        rest = Span(text[1:], start + marks[1][0], span.right)
        if not _is_letter_of(first, rest, coverage, face):
            yield rest
    if text[0] in _FRAMES:
        yield Span(text[1:], start + marks[0][0], span.right)
    if text[-1] in _FRAMES:
        yield from (Span(text[:-1], span.left, start + right) for _, right in marks[-2:])


def _is_letter_of(first: Span, rest: Span, coverage: Array, face: Face) -> bool:
    """Whether a mark has the shape of its letter, and the size of the letters that follow."""
    own, others = (Specimen(coverage, [part]).match(face) for part in (first, rest))
    is_alike = own.error < _CLOSE_ERROR and abs(own.size / others.size - 1) < _SAME_SIZE
    return first.text.isalpha() and is_alike
