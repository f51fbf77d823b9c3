"""Small changes that make a fragment of a request read as copy. Spelling is never touched."""

import re

from anypage.rules.text import Text

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*[.,:!?'’]*(?: |$)")
_ACRONYM = re.compile(r"(?:rsvp|dj|bbq|vat|diy|pta|ceo|cto|cfo|byob|dm|ux|ui|ngo|llc|agm)\b(?!')")
_QUOTES = "\"'“”„«»「」"


def capitalise(words: str) -> str:
    """With a capital first letter, unless the first word is a link, a code or like "iPhone"."""
    first = _PLAIN_WORD.match(words)
    if first and (acronym := _ACRONYM.match(words)):
        return acronym[0].upper() + words[acronym.end() :]
    if first and first[0].islower() and first[0].strip(". ") != "vs" and len(words[0].upper()) == 1:
        return words[0].upper() + words[1:]
    return words


def name_case(text: Text) -> str:
    """A name or place with the capitals that it was typed without."""
    if text.lexicon.lang != "en":
        return capitalise(text.raw)
    return person_case(text)


def date_case(text: Text, *, is_first: bool = True) -> str:
    """A date or time with capitals on its months and days in English, and on a first word."""
    words = text.raw
    if text.lexicon.lang == "en":
        words = text.lexicon.pattern("{month}|{weekday}").sub(lambda m: capitalise(m[0]), words)
    return capitalise(words) if is_first else words


def person_case(text: Text) -> str:
    """Each word with a capital, apart from the likes of "and" and "de"."""
    minor = text.lexicon.pattern("{minor}|{name_joiner}")
    words = text.raw.split(" ")
    rest = (word if minor.fullmatch(word) else capitalise(word) for word in words[1:])
    return " ".join([capitalise(words[0]), *rest])


def unquote(text: Text) -> str:
    """Without quotation marks, if they enclose the whole text."""
    return text.raw.strip(_QUOTES).strip() if text.fullmatch("{QUOTED}") else text.raw


def unbracket(text: Text) -> Text:
    """Without round brackets, if they enclose the whole text."""
    hit = text.fullmatch(r"\(([^()]+)\)")
    return hit[1] if hit else text


def series(text: Text) -> list[Text]:
    """The members of "a, b and c". An "and" divides only the last two: "fish and chips, tea"."""
    parts = text.drop_end("etc․?|[.!]").split("{separator}")
    if not parts:
        return []
    last = parts.pop()
    if final := last.match("{and} "):
        return [*parts, final.after]
    links = [hit for hit in last.finditer(" (?!&){and} ") if not hit.before.search(r"\([^)]*$")]
    if links and not last.search("{fixed_pair}$"):
        return [*parts, links[0].before, links[0].after]
    return [*parts, last]


def is_series(text: Text) -> bool:
    """Whether it lists at least three short things and is no sentence."""
    parts = series(text)
    return (
        len(parts) >= 3
        and all(part.word_count <= 4 for part in parts)
        and not text.search("{verb}|{pronoun}|{sentence_link}|, {and} .*,")
    )
