"""Whether a page holds each requested text and picture exactly once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from anypage.core.layout import Layout

# Scripts written without spaces have no word edges, so each character is a token.
_TOKEN = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff]|[^\W\u0e00-\u0eff\u2e80-\u9fff]+|\S")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060]")


class Placement(Struct, frozen=True):
    """Of `total` requested elements, those that are absent and those that appear too often."""

    total: int
    missing: tuple[str, ...]
    repeated: tuple[str, ...]

    @property
    def share(self) -> float:
        """The share placed exactly once; 1 if nothing was asked for."""
        return 1 - (len(self.missing) + len(self.repeated)) / self.total if self.total else 1.0


def placement(layout: Layout, texts: Iterable[str], pictures: Iterable[str] = ()) -> Placement:
    """Count `texts`, and `pictures` by their `src`. An element listed twice is wanted twice.

    A text may be split over neighbouring elements or share one with others, but its characters
    must be unchanged, white space aside. Each character of the page serves one text only.
    """
    texts = list(texts)
    wanted_texts = {_squeeze(text): text for text in texts}
    text_counts = Counter(filter(None, map(_squeeze, texts)))
    picture_counts = Counter(pictures)
    found = _PageText(layout).count(text_counts)
    shown = Counter(picture.src for picture in layout.pictures)
    tallies = [(wanted_texts[text], count, found[text]) for text, count in text_counts.items()]
    tallies += [(name, count, shown[name]) for name, count in picture_counts.items()]
    missing: list[str] = []
    repeated: list[str] = []
    for name, wanted, seen in tallies:
        missing += [name] * (wanted - seen)
        repeated += [name] * min(wanted, seen - wanted)
    return Placement(sum(tally[1] for tally in tallies), tuple(missing), tuple(repeated))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)))


def _squeeze(text: str) -> str:
    return "".join(_tokens(text))


class _PageText:
    """A page's characters without white space, and the offsets at which its parts meet."""

    def __init__(self, layout: Layout) -> None:
        tokens: list[str] = []
        self._nodes: dict[str, list[int]] = {}
        self._node_edges, self._word_edges = {0}, {0}
        offset = 0
        for text in layout.texts:
            words = _tokens(text.text)
            self._nodes.setdefault("".join(words), []).append(offset)
            for word in words:
                offset += len(word)
                self._word_edges.add(offset)
            self._node_edges.add(offset)
            tokens += words
        self._stream = "".join(tokens)
        self._taken = bytearray(offset)

    def count(self, wanted: Counter[str]) -> Counter[str]:
        """How often each text appears. Surer matches claim their characters first."""
        found: Counter[str] = Counter()
        longest_first = sorted(wanted, key=len, reverse=True)
        for text in longest_first:
            found[text] += self._claim(text, self._nodes.get(text, ()), wanted[text])
        for edges in (self._node_edges, self._word_edges):
            for text in longest_first:
                if lacking := wanted[text] - found[text]:
                    found[text] += self._claim(text, self._starts(text, edges), lacking)
        for text in longest_first:
            found[text] += self._claim(text, self._nodes.get(text, ()), wanted[text])
        return found

    def _starts(self, text: str, edges: set[int]) -> Iterator[int]:
        start = -1
        while (start := self._stream.find(text, start + 1)) >= 0:
            if start in edges and start + len(text) in edges:
                yield start

    def _claim(self, text: str, starts: Iterable[int], most: int) -> int:
        claimed = 0
        for start in starts:
            end = start + len(text)
            if claimed < most and not any(self._taken[start:end]):
                self._taken[start:end] = b"\1" * len(text)
                claimed += 1
        return claimed
