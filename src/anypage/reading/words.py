"""The reader's small multilingual tables (words.toml), and the calendar's names from Babel."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import babel
from babel import Locale, UnknownLocaleError

from anypage.core.remembering import remembered

# Scripts that are written without spaces, or that join particles to a word.
_UNSPACED = re.compile(r"[\u0600-\u06ff\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_NOTHING = "(?!)"
_SHORTEST_NAME = 3  # letters of a month or day that are enough to name it: "Tues", "Sept"


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


def fold(text: str) -> str:
    """`text` without case or accents, for comparing."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", letters).replace("-", " ").replace("’", "'")


@cache
def _keys(table: str) -> dict[str, str]:
    """The key of each folded word of a table, the longest word first."""
    keys: dict[str, str] = {}
    for key, words in _tables()[table].items():
        for word in words.split(","):
            keys.setdefault(fold(word.strip()), key)
    return dict(sorted(keys.items(), key=lambda entry: -len(entry[0])))


def _candidates(table: str, folded: str) -> tuple[str, ...]:
    """The words that may be in a text. A pattern of the whole table is slow to compile and run."""
    return tuple(word for word in _keys(table) if word.strip("*") in folded)


@lru_cache(maxsize=4096)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """A group for each word."""
    groups = []
    for word in words:
        stem = re.escape(word.strip("*"))
        if not _UNSPACED.match(word):
            opening = "" if word.startswith("*") else r"(?<![^\W\d])"
            stem = opening + stem + (r"\w*" if word.endswith("*") else r"(?![^\W\d])")
        groups.append(f"({stem})")
    return re.compile("|".join(groups) or _NOTHING)


def meanings(table: str, text: str) -> list[str]:
    """The keys of `table` whose words occur in `text`, in the text's order. Longer words win."""
    folded = fold(text)
    words = _candidates(table, folded)
    places = ((found.lastindex or 1) - 1 for found in _pattern(words).finditer(folded))
    return [_keys(table)[words[place]] for place in places]


def meaning(table: str, text: str) -> str:
    """The first of `meanings`, or nothing."""
    return next(iter(meanings(table, text)), "")


def other_words(table: str, text: str) -> list[str]:
    """The folded words of `text` that are not in `table`."""
    folded = fold(text)
    return re.findall(r"[^\W\d]+", _pattern(_candidates(table, folded)).sub(" ", folded))


@cache
def word_set(name: str) -> frozenset[str]:
    """The folded words of one of the `sets`."""
    return frozenset(fold(word.strip()) for word in _tables()["sets"][name].split(","))


def supplied(name: str, lang: str) -> str:
    """A word that the reader may print, such as "Invoice" or "Qty"; empty if it is not known."""
    table = _tables()["supplied"]
    languages, language = table["languages"].split(), lang.partition("-")[0]
    if name not in table or language not in languages:
        return ""
    return str(table[name].split("|")[languages.index(language)].strip())


@cache
def locale_of(lang: str) -> Locale:
    """Babel's data for a language tag, or for English if it has none."""
    try:
        return Locale.parse(lang.partition("-")[0])
    except (UnknownLocaleError, ValueError):
        return Locale("en")


@cache
def calendar_names(unit: str, lang: str) -> dict[str, int]:
    """The folded names of the "days" (Monday is 0) or "months", in `lang` and in English."""
    key = f"{unit} in {lang} from {_SHORTEST_NAME} letters by Babel {babel.__version__}"
    return remembered(key, dict[str, int], lambda: _calendar_names(unit, lang))


def _calendar_names(unit: str, lang: str) -> dict[str, int]:
    names: dict[str, int] = {}
    for locale in (Locale("en"), locale_of(lang)):
        for widths in getattr(locale, unit).values():
            for width in ("wide", "abbreviated"):
                for number, name in widths[width].items():
                    word = fold(name).removesuffix(" feira").rstrip(".")
                    names[word] = number
                    if not _UNSPACED.search(word):
                        names |= {word[:n]: number for n in range(_SHORTEST_NAME, len(word))}
    return names


def named_in(unit: str, text: str, lang: str) -> list[int]:
    """The numbers of the "days" or "months" that `text` names, in its order."""
    numbers, folded = calendar_names(unit, lang), fold(text)
    names = tuple(sorted((name for name in numbers if name in folded), key=len, reverse=True))
    return [numbers[name] for name in _names(names).findall(folded)] if names else []


@lru_cache(maxsize=1024)
def _names(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(
        "|".join(
            re.escape(name)
            if len(name) > 1 and _UNSPACED.search(name)
            else rf"(?<![^\W\d]){re.escape(name)}(?=s?(?![^\W\d]))"
            for name in names
        )
    )
