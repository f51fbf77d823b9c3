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
from functools import cache
from importlib.resources import files
from typing import Any

LANGUAGES = ("en", "de", "fr", "es")
_KINDS = "FIELD URL EMAIL HANDLE QUOTED ACCOUNT DATE PERIOD TIME MONEY PERCENT ADDRESS PHONE"
#: The private-use character that stands for each kind of entity in a mask.
CODES = {kind: chr(0xE000 + number) for number, kind in enumerate(_KINDS.split())}

#: Stand-ins in a mask for punctuation that ends nothing: "Dr.", "4.5", "(vegan, spicy)".
SOFT_STOP, SOFT_COMMA = "․", "‚"

_NOT_INSIDE_WORD = r"(?!(?<=\w)\w)"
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

    def _expand(self, source: str) -> str:
        return re.sub(r"\{([A-Za-z_]+)\}", lambda found: self._macro(found[1]), source)

    def _macro(self, name: str) -> str:
        if name in CODES:
            return f"(?:{CODES[name]}++)"
        patterns = [p for data in self._tables for p in data["patterns"].get(name, ())]
        if patterns:
            return f"(?:{self._expand(fold('|'.join(patterns)))})"
        words = {word for data in self._tables for word in entries(data["words"].get(name, ""))}
        if name == "colour":
            words = {word + "(?:s|es?|e[mnr])?" for word in self.mapping("colours")}
        if not words:
            raise KeyError(name)
        choice = self._expand("|".join(sorted(words, key=lambda word: (-len(word), word))))
        return f"(?:{_NOT_INSIDE_WORD}(?:{choice}){_NOT_INSIDE_WORD})"


@cache
def lexicon_for(lang: str) -> Lexicon:
    """The shared lexicon of a language."""
    return Lexicon(lang)
