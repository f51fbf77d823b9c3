"""The vocabulary of a language, and patterns written with it.

Patterns are regular expressions that ignore case and accents, with these shorthands:

    {name}          a word list or pattern from words/*.toml
    {DATE}          a whole entity, as `entities.mark` masks it
    <name>          a group that stays within one clause; <name*> runs to the end
    (<name>...)     a group with a pattern of its own
"""

import re
import tomllib
import unicodedata
from collections import Counter
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any

from anypage.rules.needs import Needs, Supply, needs_of

LANGUAGES = ("en", "de", "fr", "es")
_KINDS = "FIELD URL EMAIL HANDLE QUOTED ACCOUNT DATE PERIOD TIME MONEY PERCENT ADDRESS PHONE"
#: The private-use character that stands for each kind of entity in a mask.
CODES = {kind: chr(0xE000 + number) for number, kind in enumerate(_KINDS.split())}

#: Stand-ins in a mask for punctuation that ends nothing: "Dr.", "4.5", "(vegan, spicy)".
SOFT_STOP, SOFT_COMMA = "․", "‚"

_NOT_INSIDE_WORD = r"(?!(?<=\w)\w)"
_NEVER = re.compile("(?!)")
_MOST_SPARED = 100  # uses of a pattern, after which compiling it is the cheaper way
_PUNCTUATION = dict(zip("’‘–—−‐‑、،؛\t", "''-----,,; ", strict=True))


class _Folding(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        base, *marks = list(unicodedata.normalize("NFKD", character))
        if character == SOFT_STOP:
            base = character
        elif character in CODES.values():
            base = "¤"
        elif not base.isascii() or not all(map(unicodedata.combining, marks)):
            base = _PUNCTUATION.get(character, character)
        self[point] = _PUNCTUATION.get(base, base)
        return self[point]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """`text` without accents or typographic punctuation, character for character."""
    return text.translate(_FOLDING)


@cache
def table(name: str) -> dict[str, Any]:
    """One file of the words folder."""
    return tomllib.loads(files(__package__).joinpath("words", f"{name}.toml").read_text("utf-8"))


def entries(listing: str) -> list[str]:
    """The entries of a word list, which commas or line ends separate."""
    return [entry for entry in re.split(r",\s+|\n", fold(listing).strip()) if entry]


class Lexicon:
    """English, which turns up in briefs of every language, and one more language on top."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.is_known = lang in LANGUAGES
        names = dict.fromkeys([lang if self.is_known else "en", "en", "common"])
        self._tables = [table(name) for name in names]
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._spared: Counter[str] = Counter()
        self._supply = lru_cache(maxsize=64)(partial(Supply, define=cache(self._needs)))

    def label(self, key: str) -> str:
        """A neutral label such as "Date", or nothing if the language has none for it."""
        return str(self._tables[0]["labels"].get(key, "")) if self.is_known else ""

    def mapping(self, name: str) -> dict[str, str]:
        """A table such as `colours`, with folded keys."""
        return {fold(k): v for data in self._tables for k, v in data.get(name, {}).items()}

    def rules(self, form: str) -> list[str]:
        """The sentence patterns that apply to a form, the more particular first."""
        groups = [group for data in self._tables for group in data.get("rules", {}).items()]
        return [
            rule
            for wanted in (form, "any")
            for forms, rules in groups
            if wanted in forms.split()
            for rule in rules
        ]

    def pattern(self, source: str) -> re.Pattern[str]:
        """The compiled form of a pattern with shorthands."""
        if source not in self._compiled:
            expanded = re.sub(r"\(<(\w+)>", r"(?P<\1>", self._expand(fold(source)))
            expanded = re.sub(r"<(\w+)\*>", r"(?P<\1>.+)", expanded)
            expanded = re.sub(r"(?<!\?P)<(\w+)>", r"(?P<\1>[^,;]{1,160}?)", expanded)
            self._compiled[source] = re.compile(expanded, re.IGNORECASE)
        return self._compiled[source]

    def could_match(self, source: str, text: str) -> bool:
        """False only if `text` lacks a word or entity that the pattern needs."""
        return self._supply(text).meets(needs_of(fold(source)))

    def pattern_for(self, source: str, text: str) -> re.Pattern[str]:
        """As `pattern`, for use on `text` alone. One that cannot match it is not compiled yet."""
        if compiled := self._compiled.get(source):
            return compiled
        self._spared[source] += 1
        if self._spared[source] > _MOST_SPARED or self.could_match(source, text):
            return self.pattern(source)
        return _NEVER

    def _needs(self, name: str) -> tuple[frozenset[str], Needs]:
        if name in CODES:
            return frozenset(), ((CODES[name],),)
        if patterns := self._patterns(name):
            return frozenset(), needs_of(patterns)
        words = self._words(name)
        plain = {word for word in words if word.isascii() and word.isalnum()}
        others = needs_of("|".join(words - plain)) if words - plain else ()
        return frozenset(map(str.upper, plain)), others

    def _expand(self, source: str) -> str:
        return re.sub(r"\{([A-Za-z_]+)\}", lambda found: self._macro(found[1]), source)

    def _macro(self, name: str) -> str:
        if name in CODES:
            return f"(?:{CODES[name]}++)"
        if patterns := self._patterns(name):
            return f"(?:{self._expand(patterns)})"
        words = sorted(self._words(name), key=lambda word: (-len(word), word))
        return f"(?:{_NOT_INSIDE_WORD}(?:{self._expand('|'.join(words))}){_NOT_INSIDE_WORD})"

    def _patterns(self, name: str) -> str:
        return fold("|".join(p for data in self._tables for p in data["patterns"].get(name, ())))

    def _words(self, name: str) -> set[str]:
        words = {word for data in self._tables for word in entries(data["words"].get(name, ""))}
        if name == "colour":
            words = {word + "(?:s|es?|e[mnr])?" for word in self.mapping("colours")}
        if not words:
            raise KeyError(name)
        return words


@cache
def lexicon_for(lang: str) -> Lexicon:
    """The shared lexicon of a language."""
    return Lexicon(lang)
