"""Cutting and joining texts without losing their emphasis or links.

Every function returns a text's one normal form: a string if no part of it is styled, and otherwise
runs of which none is empty and no two neighbours have the same style.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, groupby

from msgspec.structs import replace

from anypage.core.content import Run, Text, plain

UNSTYLED = Run("")


def runs_in(text: Text) -> tuple[Run, ...]:
    """Any text as runs."""
    return (Run(text),) if isinstance(text, str) else text


def normal(runs: Iterable[Run]) -> Text:
    """The normal form of the text that these runs spell."""
    styles = groupby((run for run in runs if run.text), lambda run: replace(run, text=""))
    merged = tuple(replace(style, text="".join(r.text for r in same)) for style, same in styles)
    is_plain = all(replace(run, text="") == UNSTYLED for run in merged)
    return plain(merged) if is_plain else merged


def joined(texts: Iterable[Text], between: str = "") -> Text:
    """The non-empty texts, one after another."""
    runs = [run for text in texts if text for run in (Run(between), *runs_in(text))]
    return normal(runs[1:])


def cut(text: Text, start: int, end: int | None = None) -> Text:
    """The characters from `start` up to `end`."""
    if isinstance(text, str):
        return text[start:end]
    kept, offset = [], 0
    for run in text:
        stop = None if end is None else max(0, end - offset)
        kept.append(replace(run, text=run.text[max(0, start - offset) : stop]))
        offset += len(run.text)
    return normal(kept)


def trimmed(text: Text, characters: str | None = None) -> Text:
    """The text without white space, or these characters, at its ends."""
    words = plain(text)
    return cut(text, len(words) - len(words.lstrip(characters)), len(words.rstrip(characters)))


def split(text: Text, pattern: str, most: int | None = None) -> list[Text]:
    """The trimmed, non-empty parts between the first `most` matches of a regular expression."""
    matches = list(re.finditer(pattern, plain(text)))[:most]
    starts = [0, *(found.end() for found in matches)]
    ends = [*(found.start() for found in matches), len(plain(text))]
    runs = runs_in(text)
    offsets = [0, *accumulate(len(run.text) for run in runs)]
    parts = []
    for start, end in zip(starts, ends, strict=True):
        # Cutting only the runs that a part touches keeps a long text linear.
        first, last = bisect_right(offsets, start) - 1, bisect_left(offsets, end)
        parts.append(trimmed(cut(runs[first:last], start - offsets[first], end - offsets[first])))
    return [part for part in parts if part]


def unbolded(text: Text) -> Text:
    """The text without bold that covers all of it, for a place where the design sets the weight."""
    runs = runs_in(text)
    if all(run.bold or not run.text.strip() for run in runs):
        return normal(replace(run, bold=False) for run in runs)
    return text
