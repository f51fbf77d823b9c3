"""The user's words beside a mask of the same length, which is what patterns look at.

In the mask, accents are gone and each date, price or address is a run of one private character.
A pattern can thus split at commas without breaking "Nov 12, 2027", and whatever it captures is
cut from the original, in the user's own spelling.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from anypage.rules.lexicon import CODES, Lexicon

_EDGE = " ,;:|·•،"
_WIDE = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True, slots=True)
class Text:
    """A stretch of the user's words. Make one with `entities.mark`."""

    raw: str
    mask: str
    lexicon: Lexicon

    def __len__(self) -> int:
        return len(self.raw)

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.raw[part], self.mask[part], self.lexicon)

    @property
    def word_count(self) -> int:
        """Words, with an entity as one; scripts without spaces count three characters a word."""
        return len(self.mask.split()) + len(_WIDE.findall(self.mask)) // 3

    def has(self, *kinds: str) -> bool:
        """Whether it holds an entity of one of these kinds."""
        return any(CODES[kind] in self.mask for kind in kinds)

    def match(self, pattern: str) -> "Hit | None":
        """The pattern at the start."""
        return self._hit(self._compiled(pattern).match(self.mask))

    def fullmatch(self, pattern: str) -> "Hit | None":
        """The pattern over the whole text."""
        return self._hit(self._compiled(pattern).fullmatch(self.mask))

    def search(self, pattern: str) -> "Hit | None":
        """The pattern's first occurrence."""
        return self._hit(self._compiled(pattern).search(self.mask))

    def finditer(self, pattern: str) -> Iterator["Hit"]:
        """Every occurrence of the pattern."""
        return (Hit(self, found) for found in self._compiled(pattern).finditer(self.mask))

    def split(self, pattern: str) -> list["Text"]:
        """The trimmed, non-empty parts between occurrences of the pattern."""
        edges = [0, *(edge for hit in self.finditer(pattern) for edge in hit.found.span()), None]
        parts = (self[a:b].trim() for a, b in zip(edges[::2], edges[1::2], strict=True))
        return [part for part in parts if part]

    def sentences(self) -> list["Text"]:
        """The sentences, including those that end inside quotation marks."""
        parts = []
        for part in self.split("{sentence_end}"):
            start = 0
            for hit in part.finditer("{QUOTED}(?= (?-i:[A-Z]))"):
                end = hit.found.end()
                if part.raw[end - 2] in ".!?":
                    parts.append(part[start:end].trim())
                    start = end
            parts.append(part[start:].trim())
        return parts

    def trim(self) -> "Text":
        """Without the spaces, separators and dashes at its ends. A minus sign stays."""
        start, end = 0, len(self.mask.rstrip(_EDGE + "-"))
        while start < end and (self.mask[start] in _EDGE or self.mask.startswith("- ", start)):
            start += 1
        return self[start:end]

    def drop_start(self, pattern: str) -> "Text":
        """Without any run of the pattern at the start."""
        hit = self.match(f"(?:(?:{pattern})[ ,:]*){{1,8}}")
        return hit.after if hit else self

    def drop_end(self, pattern: str) -> "Text":
        """Without any run of the pattern at the end."""
        hit = self.search(f"(?:(?:{pattern}) ?){{1,4}}$")
        return hit.before if hit else self

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        return self.lexicon.pattern_for(pattern, self.mask)

    def _hit(self, found: re.Match[str] | None) -> "Hit | None":
        return Hit(self, found) if found else None


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a pattern matched. A group that took no part is an empty text."""

    text: Text
    found: re.Match[str]

    def __getitem__(self, group: str | int) -> Text:
        start, end = self.found.span(group)
        return self.text[max(start, 0) : max(end, 0)].trim()

    @property
    def before(self) -> Text:
        """What precedes the match, trimmed."""
        return self.text[: self.found.start()].trim()

    @property
    def after(self) -> Text:
        """What follows the match, trimmed."""
        return self.text[self.found.end() :].trim()

    @property
    def onward(self) -> Text:
        """The match and what follows it, trimmed."""
        return self.text[self.found.start() :].trim()
