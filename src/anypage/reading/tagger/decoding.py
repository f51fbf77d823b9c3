"""From what the network says of each token to whole spans.

The title is chosen first, among all stretches. One search then divides the rest into words to
print, words to obey and talk, and cuts only where a span is likely to start or end. Each span's
role is named last, so that doubt between two roles never costs the words their place.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from anypage.reading.tagger.adapter import LONGEST_TITLE, WHOLE, Floats, Heads, title_scores
from anypage.reading.tagger.labels import OBEYED, PRINTED, Span, Tagging
from anypage.reading.tagger.pieces import END, OVERLAP, Piece

_TALK, _PRINT, _OBEY = _FATES = range(3)
#: Added to each token's log chance of being printed: losing a fact is the worse error.
KEEP_BIAS = 1.4
#: What a span's edges count for beside its tokens.
EDGE_WEIGHT = 1.5
#: A span that is less likely than this to be wanted is doubtful...
_SURE_TO_KEEP = 0.55
#: ...and so is a clause left out that is more likely than this to be.
_SURE_TO_DROP = 0.15
#: Below these chances none is safer: on held-out examples, a category was then mostly wrong, and a
#: subject wrong about half of the time. An unrelated picture is worse than no picture.
_GUESS = {"category": 0.4, "subject": 0.75}
_IMPOSSIBLE = -1e9

# What is never cut: a {{field}}, a link, an address, a number, or a word in a spaced script.
_UNCUT = re.compile(
    r"\{\{[^{}\n]{1,80}\}\}|(?:https?://|www\.)[!-~]{1,2000}(?<![.,;:!?)\"'])"
    r"|(?:(?=[\0-\u0dff\u1e00-\u1fff])[\w\u0300-\u036f\u0590-\u05c7\u064b-\u065f\u0900-\u0963]"
    r"|(?<=\w)['’@](?=\w)|(?<=\d)[.,:](?=\d))+"
)
_CLAUSE_END = re.compile(r"[.!?;,:。！？；，、]\W*$")
_SEPARATORS = " ,;:|，、；："
_PAIRS = tuple(zip('(（“«「『《"', ')）”»」』》"', strict=True))


class _Stretch(NamedTuple):
    fate: int
    first: int
    stop: int


def decode(
    text: str, pieces: list[Piece], outputs: Iterable[tuple[slice, dict[str, Floats]]], heads: Heads
) -> Tagging:
    """The tagging that the outputs for each window of `pieces` call for."""
    can_cut = _cuts(text, pieces)
    is_break = np.array([piece.id == END for piece in pieces])
    roles = np.empty((len(pieces), len(heads["role"])), np.float32)
    edges = np.empty((len(pieces), len(heads["edge"])), np.float32)
    whole: dict[str, Any] = {}
    title, confidence = None, 1.0
    for window, output in outputs:
        skip = OVERLAP // 2 if window.start else 0
        roles[window][skip:] = _softmax(output["role"][1 + skip : -1])
        edges[window][skip:] = output["edge"][1 + skip : -1]
        if not window.start:
            whole = {name: _vote(name, output[name], heads) for name in WHOLE}
        if not title:
            found, chance = _title(output["title"][:-1], can_cut[window.start :], is_break[window])
            title = found and _Stretch(_PRINT, window.start + found[0], window.start + found[1])
            confidence = chance if found else min(confidence, chance)

    groups = ("",), PRINTED, OBEYED
    members = np.array([[role in group for role in heads["role"]] for group in groups])
    fates = roles @ members.T.astype(np.float32)
    spans: list[Span] = []
    doubtful: list[tuple[int, int]] = []
    for stretch in _search(fates, edges, can_cut, is_break, title):
        rows = slice(stretch.first, stretch.stop)
        if stretch.fate == _TALK:
            doubtful += _doubtful_clauses(text, pieces[rows], fates[rows, _PRINT])
            continue
        start, end = _trim(text, pieces[stretch.first].start, pieces[stretch.stop - 1].end)
        if start >= end:
            continue
        chances = roles[rows].mean(0) * members[stretch.fate]
        wanted = float(chances.sum())
        chances[heads["role"].index("title")] = 0
        role = "title" if stretch == title else heads["role"][chances.argmax()]
        joined = stretch.fate == _PRINT and role != "title" and bool(edges[rows, 2].mean() > 0)
        spans.append(Span(role, start, end, joined, round(min(wanted, 1), 3)))
        if stretch.fate == _PRINT and role != "title" and wanted < _SURE_TO_KEEP:
            doubtful.append((start, end))
    return Tagging(tuple(spans), **whole, confidence=round(confidence, 3), doubtful=tuple(doubtful))


def _cuts(text: str, pieces: list[Piece]) -> NDArray[np.bool_]:
    """Whether a span may start or end before each piece, and after the last."""
    is_inside = np.zeros(len(text) + 1, bool)
    for found in _UNCUT.finditer(text):
        is_inside[found.start() + 1 : found.end()] = True
    return ~is_inside[[*(piece.start for piece in pieces), len(text)]]


def _title(
    output: Floats, can_cut: NDArray[np.bool_], is_break: NDArray[np.bool_]
) -> tuple[tuple[int, int] | None, float]:
    """A window's likeliest title, unless it probably has none, and the chance of that choice."""
    count, lines = len(is_break), is_break.cumsum()
    allowed = np.outer(can_cut[:count] & ~is_break, can_cut[1 : count + 1])
    allowed = np.tril(np.triu(allowed & (lines[:, None] == lines)), LONGEST_TITLE - 1)
    chances = _softmax(np.append(np.where(allowed, title_scores(output), _IMPOSSIBLE), 0))
    if chances[-1] > 0.5:
        return None, float(chances[-1])
    first, last = divmod(int(chances[:-1].argmax()), count)
    return (first, last + 1), float(chances[:-1].max())


def _search(
    fates: Floats,
    edges: Floats,
    can_cut: NDArray[np.bool_],
    is_break: NDArray[np.bool_],
    title: _Stretch | None,
) -> list[_Stretch]:
    """The likeliest division of the pieces (Viterbi's algorithm, with a state for each fate)."""
    gains = np.log(fates + 1e-6)
    gains[:, _PRINT] += KEEP_BIAS
    gains[is_break, _PRINT:] = _IMPOSSIBLE
    opens, closes = -EDGE_WEIGHT * np.logaddexp(0, -edges[:, :2].T)
    stay_open, stay_unclosed = -EDGE_WEIGHT * np.logaddexp(0, edges[:, :2].T)
    closes = np.append(0, closes)  # of the piece before
    stays, can_cut = stay_open + np.append(0, stay_unclosed[:-1]), can_cut.copy()
    if title:
        gains[title.first : title.stop] = _IMPOSSIBLE, 0, _IMPOSSIBLE
        can_cut[title.first + 1 : title.stop] = False
        stays[[at for at in (title.first, title.stop) if at < len(stays)]] = _IMPOSSIBLE

    best: list[float] = [0, _IMPOSSIBLE, _IMPOSSIBLE]
    came_from: list[list[int | None]] = []  # for each piece and fate; None goes on with a stretch
    steps = (array.tolist() for array in (gains, opens, closes, stays, can_cut))
    for gain, open_, close, stay, is_free in zip(*steps, strict=False):
        ended, before = max((best[f] + (close if f else 0), f) for f in _FATES)
        came_from.append([])
        for fate in _FATES:
            going_on, anew = best[fate] + (stay if fate else 0), ended + (open_ if fate else 0)
            is_new = is_free and anew > going_on
            came_from[-1].append(before if is_new else None)
            best[fate] = (anew if is_new else going_on) + gain[fate]

    fate, stop = max(_FATES, key=lambda f: best[f] + (closes[-1] if f else 0)), len(fates)
    stretches = []
    for at in reversed(range(stop)):
        if (previous := came_from[at][fate]) is not None or at == 0:
            stretches.append(_Stretch(fate, at, stop))
            fate, stop = previous or _TALK, at
    return stretches[::-1]


def _doubtful_clauses(text: str, pieces: list[Piece], wanted: Floats) -> Iterator[tuple[int, int]]:
    ends = [p.id == END or bool(_CLAUSE_END.search(text[p.start : p.end])) for p in pieces]
    clause = np.cumsum(ends)
    for _, group in groupby(np.flatnonzero(np.logical_not(ends)), key=clause.__getitem__):
        rows = list(group)
        # One or two pieces are a joining word.
        if len(rows) > 2 and wanted[rows].mean() > _SURE_TO_DROP:
            yield pieces[rows[0]].start, pieces[rows[-1]].end


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    """Without separators or half a pair of quotes or brackets, which can share a word's token."""
    words = text[start:end].strip().strip(_SEPARATORS)
    for opening, closing in _PAIRS:
        if closing not in words[1:]:
            words = words.removeprefix(opening)
        if opening not in words[:-1] and (found := re.search(rf"\w\W?\{closing}[.,]?$", words)):
            is_smile_or_inches = found[0][0].isdigit() or found[0][1] in ":;"
            words = words if is_smile_or_inches else words[: words.rindex(closing)]
    start = text.index(words.strip(), start)
    return start, start + len(words.strip())


def _vote(name: str, output: Floats, heads: Heads) -> str:
    """The class that a head gives the whole text, or "" if it is only guessing."""
    chances = _softmax(_softmax(output[:, 0]) @ output[:, 1:])
    return heads[name][1 + int(chances.argmax())] if chances.max() >= _GUESS.get(name, 0) else ""


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    chances: Floats = raised / raised.sum(-1, keepdims=True)
    return chances
