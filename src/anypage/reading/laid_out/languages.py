"""Notices that say the same in several languages."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from msgspec.structs import replace

from anypage.reading.laid_out.lines import Line
from anypage.reading.laid_out.roles import paragraphs_of
from anypage.reading.marked import Marked
from anypage.reading.structure.language import language_of
from anypage.reading.words import locale_of, meaning, word_set

_UNLATIN = re.compile(r"[\u0370-\u1dff\u3040-\ud7af]")
_FEWEST_WORDS = 7  # among which an English text has one of the commonest
_TWO_SCRIPTS = re.compile(
    rf"([^A-Za-z]*{_UNLATIN.pattern}[^A-Za-z]*?)[ /|–-]+([A-Z][\0-\u024f’]{{5,}})"
)
_MOST_LANGUAGES = 4


def language_by_script(lines: Sequence[Line]) -> str:
    """The language of lines that are not in Latin letters; their request may be in another."""
    text = _text(lines)
    return language_of(text) if len(_UNLATIN.findall(text)) > len(text) / 3 else ""


def plausible_language(guess: str, text: str) -> str:
    """The tagger's guess, unless that language's letters are nowhere in the text."""
    is_unlatin = guess in ("ar", "hi", "ja", "ko", "ru", "th", "uk", "zh")
    return language_of(text) if is_unlatin and not _UNLATIN.search(text) else guess


def translations(lines: Sequence[Line], talk: Sequence[str]) -> list[list[Line]]:
    """The lines in a part for each language, each opening with its title; none if there is one."""
    own = [line for line in lines if not line.asked]
    parts = _side_by_side(own) or next(
        (parts for parts in _divisions(own) if _are_translated(parts, talk)), []
    )
    # The tagger reads languages unequally, and the parts must look alike.
    return [
        [line.in_role("text" if n else "heading") for n, line in enumerate(part)] for part in parts
    ]


def _side_by_side(lines: list[Line]) -> list[list[Line]]:
    """Two parts, if every line says a thing in another script and then in Latin letters."""
    seams = [_TWO_SCRIPTS.fullmatch(line.text) for line in lines]
    if not lines[1:] or not all(seams):
        return []
    return [
        [
            replace(line, marked=Marked(seam[n]))
            for line, seam in zip(lines, seams, strict=True)
            if seam
        ]
        for n in (1, 2)
    ]


def _divisions(lines: list[Line]) -> Iterator[list[list[Line]]]:
    """Ways to divide lines into parts of about one length, the most parts first."""
    paragraphs = paragraphs_of(lines)
    for count in range(_MOST_LANGUAGES, 1, -1):
        each = len(paragraphs) // count
        if each and len(paragraphs) == each * count:
            parts = [[*chain(*paragraphs[n : n + each])] for n in range(0, len(paragraphs), each)]
            sizes = [len(part) for part in parts]
            yield from [parts] if min(sizes) > 1 and max(sizes) - min(sizes) <= 1 else []
        size = len(lines) // count
        if size > 1 and len(lines) == size * count:
            yield [lines[n : n + size] for n in range(0, len(lines), size)]


def _are_translated(parts: list[list[Line]], talk: Sequence[str]) -> bool:
    scripts = [{bool(_UNLATIN.search(line.text)) for line in part} for part in parts]
    has_address = any({*line.marked.roles} <= {"place", "contact"} for line in chain(*parts))
    if scripts in ([{True}, {False}], [{False}, {True}]) and not has_address:
        return True
    texts = [_text(part) for part in parts]
    numbers = [set(re.findall(r"(?<![A-Za-z\d])\d+", text)) for text in texts]
    agree = all(2 * len(one & other) >= len(one | other) for one, other in combinations(numbers, 2))
    are_parted = all(part[0].opens for part in parts[1:])
    is_named = _names_a_language(" ".join(talk))
    if not agree or not (are_parted or numbers[0] or is_named):
        return False
    # Many languages are not known by their words, but it can be told that a part is not English.
    english = [not word_set("english").isdisjoint(text.casefold().split()) for text in texts]
    guesses = [language_of(text) for text in texts]
    known = [
        "" if tag == "en" and not is_so else tag
        for tag, is_so in zip(guesses, english, strict=True)
    ]
    if len(set(known)) < len(parts) or ("" in known and "en" not in known):
        return False
    is_prose = all(len(text.split()) >= _FEWEST_WORDS for text in texts)
    return "" not in known or bool(numbers[0] and is_prose) or is_named


def _names_a_language(talk: str) -> bool:
    names = {name.casefold() for name in locale_of("en").languages.values()}
    return bool(meaning("languages", talk) or names & {*re.findall(r"\w{4,}", talk.casefold())})


def _text(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)
