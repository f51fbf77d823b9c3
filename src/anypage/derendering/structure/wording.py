"""A paragraph's words in reading order, with the breaks between its lines healed."""

import re
from functools import cache
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from anypage.derendering.lettering import RIGHT_TO_LEFT, UNSPACED, Line, Word

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_HEAD = re.compile(r"([^\W\d]{2,})[-\u2010\u00ad]$")
_TAIL = re.compile(r"[^\W\d]+")


def in_reading_order(lines: list[Line], rtl: bool) -> list[Word]:
    """The words as they would be typed; `glued` now refers to the word before."""
    words: list[Word] = []
    for line in lines:
        first, *rest = _logical(line.words, rtl)
        glued = False
        if words:
            last = words[-1].text
            glued = bool(UNSPACED.match(last[-1]) or UNSPACED.match(first.text))
            glued |= len(last) > 1 and last[-1] in "-\u2010–—/"
            if _is_broken(last, first.text):
                words[-1], glued = replace(words[-1], text=last[:-1]), True
        words += [replace(first, glued=glued or not words), *rest]
    return words


def _is_broken(last: str, first: str) -> bool:
    """Whether a hyphen at the end of a line was only put there to break a word."""
    head, tail = _HEAD.search(last), _TAIL.match(first)
    if not head or not tail or (tail[0][0].isupper() and not head[1].isupper()):
        return False
    known = _dictionary()
    return head[1] + tail[0] in known or not (head[1] in known and tail[0] in known)


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker()


def _logical(words: tuple[Word, ...], rtl: bool) -> list[Word]:
    """Undo the bidirectional algorithm: runs against the paragraph's direction turn around."""
    if not rtl and not any(RIGHT_TO_LEFT.search(word.text) for word in words):
        return list(words)
    strong = [
        True if RIGHT_TO_LEFT.search(w.text) else False if re.search(r"[^\W_]", w.text) else None
        for w in words
    ]

    def direction(at: int) -> bool:
        before = next((s for s in strong[at::-1] if s is not None), rtl)
        after = next((s for s in strong[at:] if s is not None), rtl)
        return before if before == after else rtl

    runs = [(leftward, list(run)) for leftward, run in groupby(range(len(words)), direction)]
    result: list[Word] = []
    for leftward, run in reversed(runs) if rtl else runs:
        for at in reversed(run) if leftward else run:
            word = words[at]
            seam = run[-1] + 1 if rtl else run[0]
            opens = at == (run[-1] if leftward else run[0])
            joint = seam if opens else at + 1 if leftward else at
            text = word.text
            if leftward and strong[at] is None:
                text = text[::-1].translate(_MIRRORED)
            result.append(replace(word, text=text, glued=joint < len(words) and words[joint].glued))
    return result
