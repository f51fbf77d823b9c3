"""The reader's small multilingual tables (words.toml), and the calendar's names from Babel."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import babel
from babel import Locale, UnknownLocaleError

from anypage.core.remembering import remembered

# Scripts that are written without spaces, or that join particles to a word.
_UNSPACED = re.compile(r"[\u0600-\u06ff\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_SHORTEST_NAME = 3  # letters of a month or day that are enough to name it: "Tues", "Sept"


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


def fold(text: str) -> str:
    """`text` without case or accents, for comparing."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", letters).replace("-", " ").replace("’", "'")


@cache
def _pattern(table: str) -> tuple[re.Pattern[str], list[str]]:
    entries = [
        (fold(word.strip()), key)
        for key, words in _tables()[table].items()
        for word in words.split(",")
    ]
    entries.sort(key=lambda entry: -len(entry[0]))
    groups = []
    for word, _ in entries:
        stem = re.escape(word.strip("*"))
        if not _UNSPACED.match(word):
            opening = "" if word.startswith("*") else r"(?<![^\W\d])"
            stem = opening + stem + (r"\w*" if word.endswith("*") else r"(?![^\W\d])")
        groups.append(f"({stem})")
    return re.compile("|".join(groups)), [key for _, key in entries]


def meanings(table: str, text: str) -> list[str]:
    """The keys of `table` whose words occur in `text`, in the text's order. Longer words win."""
    pattern, keys = _pattern(table)
    return [keys[(found.lastindex or 1) - 1] for found in pattern.finditer(fold(text))]


def meaning(table: str, text: str) -> str:
    """The first of `meanings`, or nothing."""
    return next(iter(meanings(table, text)), "")


def other_words(table: str, text: str) -> list[str]:
    """The folded words of `text` that are not in `table`."""
    return re.findall(r"[^\W\d]+", _pattern(table)[0].sub(" ", fold(text)))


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
    return [calendar_names(unit, lang)[name] for name in _names(unit, lang).findall(fold(text))]


@cache
def _names(unit: str, lang: str) -> re.Pattern[str]:
    names = sorted(calendar_names(unit, lang), key=len, reverse=True)
    return re.compile(
        "|".join(
            re.escape(name)
            if len(name) > 1 and _UNSPACED.search(name)
            else rf"(?<![^\W\d]){re.escape(name)}(?=s?(?![^\W\d]))"
            for name in names
        )
    )
