"""Expanding phrases such as `[Join|Meet] {person} at {@venue} for {#2-5} days`.

- `[a|b|]` is one of its choices.
- `{word}` is an entry of that vocabulary that the page has not used yet; `{@word}` is the one that
  the page uses throughout. An entry may have parts, split by ` ~ `: `{@dish.2}` is the second.
- `{1}`, `{2}`, ... are the parts of the entry that a repeated item is about.
- `{#10-90}` is a number, and `{#10-90/5}` a multiple of five.
- Any field may end in filters: `{word.a.cap}`.
"""

import random
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from anypage.synthesis.content.facts import Facts

PARTS = " ~ "
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_FIELD = re.compile(r"\{([^{}]+)\}")
_NUMBER = re.compile(r"#(\d+)-(\d+)(?:/(\d+))?")
_TAKES_AN = re.compile(r"(?!one|uni|us[eu]|eu)[aeiou]|8|hour|honest", re.IGNORECASE)


def _slug(text: str) -> str:
    words = re.findall(r"[a-z]+", unicodedata.normalize("NFKD", text.lower().replace("’", "")))
    return "".join([word for word in words if word not in ("the", "and")][:2])


_FILTERS: dict[str, Callable[[str], str]] = {
    "a": lambda text: f"{'an' if _TAKES_AN.match(text) else 'a'} {text}",
    "cap": lambda text: text[:1].upper() + text[1:],
    "title": lambda text: re.sub(r"(?<![\w’])(?!and |of )\w", lambda m: m[0].upper(), text),
    "lower": str.lower,
    "first": lambda text: text.split()[0],
    "slug": _slug,
}


class Grammar:
    """The words of one page. The same seed gives the same words."""

    def __init__(self, words: Mapping[str, Sequence[str]], chance: random.Random) -> None:
        self.chance = chance
        self._words = words
        self._facts = Facts(chance).by_name()
        self._decks: dict[str, list[str]] = {}
        self._bound: dict[str, str] = {}

    def expand(self, phrase: str, parts: Sequence[str] = ()) -> str:
        """A phrase with every choice made and every field filled in."""
        while (chosen := _CHOICE.sub(self._choose, phrase)) != phrase:
            phrase = chosen
        return _FIELD.sub(lambda field: self._field(field[1], parts), phrase)

    def draw(self, name: str) -> str:
        """An expanded entry of a vocabulary. None comes twice until all have come once."""
        if name not in self._words:
            return self._facts[name]()
        if not self._decks.get(name):
            self._decks[name] = self.chance.sample(self._words[name], len(self._words[name]))
        return self.expand(self._decks[name].pop())

    def draw_several(self, name: str, count: int, *, ordered: bool) -> list[list[str]]:
        """The parts of up to `count` different entries, in the vocabulary's order if `ordered`."""
        entries = self._words[name]
        count = min(count, len(entries))
        if not ordered:
            return [self.draw(name).split(PARTS) for _ in range(count)]
        # A sequence needs its beginning and its end.
        middle = sorted(self.chance.sample(range(1, len(entries) - 1), max(0, count - 2)))
        return [self.expand(entries[index]).split(PARTS) for index in (0, *middle, -1)[:count]]

    def _choose(self, match: re.Match[str]) -> str:
        return self.chance.choice(match[1].split("|"))

    def _field(self, field: str, parts: Sequence[str]) -> str:
        name, *filters = field.split(".")
        if number := _NUMBER.fullmatch(name):
            low, high, step = (int(digits or 1) for digits in number.groups())
            parts = [f"{self.chance.randrange(low, high + 1, step):,}"]
        elif name.isdigit():
            parts = parts[int(name) - 1 :]
        elif name.startswith("@"):
            if name not in self._bound:
                self._bound[name] = self.draw(name[1:])
            parts = self._bound[name].split(PARTS)
        else:
            parts = self.draw(name).split(PARTS)
        text = parts[int(filters.pop(0)) - 1 if filters and filters[0].isdigit() else 0]
        for action in filters:
            text = _FILTERS[action](text)
        return text
