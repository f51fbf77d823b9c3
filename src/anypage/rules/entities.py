"""Finds dates, prices, addresses and the like, and masks them."""

import re
from functools import lru_cache

from anypage.rules.lexicon import CODES, SOFT_COMMA, SOFT_STOP, Lexicon, fold
from anypage.rules.text import Text

_SOFTEN = str.maketrans(".,;", SOFT_STOP + SOFT_COMMA * 2)
_ORDER = "EMAIL URL HANDLE QUOTED ACCOUNT MONEY PERCENT DATE PERIOD TIME ADDRESS PHONE"
_FIELD = re.compile(r"\{\{[^{}]{1,80}\}\}")
_COUNTING = re.compile(rf"(?<![^ ])(\d\d?)[.{SOFT_STOP})] (?=(\S+))")
_LONGEST_STEP = 200  # characters
_NUMBER = re.compile(r"(-?)[^\d-]{0,4}(\d[\d.,' ]{0,24})\s?(k|m|bn?|mio|million|billion)?\b", re.I)
_SCALES = {"k": 1e3, "m": 1e6, "mio": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}


@lru_cache(maxsize=512)
def mark(raw: str, lexicon: Lexicon) -> Text:
    """`raw` with its entities masked."""
    mask = _FIELD.sub(lambda found: _field_code(found[0], lexicon) * len(found[0]), fold(raw))
    for kind in _ORDER.split():
        mask = _mask_kind(mask, kind, lexicon)
    mask = lexicon.pattern("{unbroken}").sub(lambda found: found[0].translate(_SOFTEN), mask)
    if numbers := counted(mask):
        start, end = numbers[0].start(), numbers[-1].end()
        mask = mask[:start] + mask[start:end].replace(".", SOFT_STOP) + mask[end:]
    return Text(raw, mask, lexicon)


def counted(mask: str) -> list[re.Match[str]]:
    """The numbers of "1. Plan 2. Lift 3. Carry", whose full stops end no sentence."""
    numbers: list[re.Match[str]] = []
    for found in _COUNTING.finditer(mask):
        is_near = not numbers or found.start() - numbers[-1].end() <= _LONGEST_STEP
        if int(found[1]) == len(numbers) + 1 and is_near:
            numbers.append(found)
    if len(numbers) < 2:
        return []
    opens = not mask[: numbers[0].start()].strip()[-1:].isalnum()  # not "Year 1. Year 2."
    are_ordinals = len({number[2].lower() for number in numbers}) == 1  # "1. Platz, 2. Platz"
    return numbers if not are_ordinals and (opens or numbers[0][0].endswith(") ")) else []


def _mask_kind(mask: str, kind: str, lexicon: Lexicon) -> str:
    def cover(found: re.Match[str]) -> str:
        if kind == "PHONE" and not _is_phone(found[0]):
            return found[0]
        return CODES[kind] * len(found[0])

    return lexicon.pattern_for(f"{{{kind.lower()}}}", mask).sub(cover, mask)


def _field_code(field: str, lexicon: Lexicon) -> str:
    """A {{column}} counts as what its name says it holds, and otherwise as a name."""
    name = field.replace("_", " ")
    for kind in ("URL", "EMAIL", "PHONE", "DATE", "TIME", "ADDRESS", "MONEY"):
        if lexicon.pattern(f"{{{kind.lower()}_label}} ?}}}}").search(name):
            return CODES[kind]
    return CODES["FIELD"]


def _is_phone(digits: str) -> bool:
    looks_like_amounts = re.fullmatch(r"(?:\d{1,3}\.\d\d[ /-]*)+|\d{1,3}(?:\.\d00)+", digits)
    return 7 <= sum(map(str.isdigit, digits)) <= 15 and not looks_like_amounts


def number_in(text: str) -> float | None:
    """The quantity that `text` starts with: 1200 for "1.200 €", "$1,200" or "1.2k"."""
    found = _NUMBER.match(fold(text))
    if not found:
        return None
    digits = found[2].rstrip("., '")
    whole, fraction = digits, ""
    if parts := re.fullmatch(r"(.*)[.,](\d{1,2}|\d{4,})|(0)[.,](\d+)", digits):
        whole, fraction = parts[1] or parts[3], parts[2] or parts[4]
    value = float(re.sub(r"\D", "", whole) + "." + fraction)
    return value * _SCALES.get((found[3] or "").lower(), 1) * (-1 if found[1] else 1)
