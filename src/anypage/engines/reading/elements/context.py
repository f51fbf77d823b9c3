"""The traits that a text has only through its place among the others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from anypage.engines.reading.elements.segmentation import Traits

_VALUES = {
    "price": {"money"},
    "amount": {"percent", "number", "figure", "index"},
    "clock": {"time", "hours"},
}
_NAMES = {"titled", "short", "caps", "label", "lower", "section"}
_INDEX = re.compile(r"([0-9]{1,2})[.)]?")


def in_context(texts: list[str], traits: list[Traits], form: str) -> list[Traits]:
    """With words that recur, numbers that count, prices without a sign, and who follows whom."""
    traits = list(traits)
    numbers = {at: int(found[1]) for at, t in enumerate(texts) if (found := _INDEX.fullmatch(t))}
    series = set(takewhile(set(numbers.values()).__contains__, range(1, 100)))
    counted = {
        at for at, n in numbers.items() if (n in series and len(series) > 1) or texts[at][0] == "0"
    }
    has_signs = sum("money" in own for own in traits) > 1
    counts = Counter(texts)
    for at, (text, own) in enumerate(zip(texts, traits, strict=True)):
        is_bare = own & {"index", "number"} and text[-1].isdigit() and text[0] != "0"
        if form in ("menu", "price-list") and is_bare and not has_signs:
            own = frozenset(["money"])
        elif at in counted:
            own |= {"counted"}
        elif counts[text] > 1 and own & _NAMES - {"lower"}:
            own |= {"recurring"}
        elif at and "section" in own and "section" in traits[at - 1]:
            own |= {"titled"}  # "Coffee" under "Drinks"
        traits[at] = own | {f"in_{form}"}
    for values in _alternations(traits):
        for at in values if _names_come_first(values, texts, traits) else ():
            traits[at] |= {"follows_name"}
    return traits


def _alternations(traits: list[Traits]) -> Iterator[range]:
    """The places of like values that have one name between each two of them."""
    for shapes in _VALUES.values():
        is_value = [bool(own & shapes) and "counted" not in own for own in traits]
        at = 0
        while at < len(traits):
            end = at
            while end + 2 < len(traits) and is_value[end] and is_value[end + 2]:
                if not traits[end + 1] & _NAMES:
                    break
                end += 2
            if end > at:
                yield range(at, end + 1, 2)
            at = end + 1


def _names_come_first(values: range, texts: list[str], traits: list[Traits]) -> bool:
    """In "Fat, 7 g, Sugar, 9 g" only the ends tell: which of them looks like the names between?"""
    inner = [texts[at + 1] for at in values[:-1]]

    def is_alike(at: int) -> bool:
        if not 0 < at < len(texts) or not traits[at] & _NAMES or "cue" in traits[at]:
            return False
        if "section" in traits[at] and "section" not in traits[at - 1]:
            return False
        is_as_short = len(texts[at].split()) <= max(len(name.split()) for name in inner) + 1
        return is_as_short and _case(texts[at]) in map(_case, inner)

    first = values[0] - 1
    is_headed = first > 1 and bool(traits[first - 1] & (_NAMES | {"cue"}))
    is_label = first > 0 and "label" in traits[first]
    return is_alike(first) and (is_headed or is_label or not is_alike(values[-1] + 1))


def _case(text: str) -> tuple[bool, bool]:
    return text.isupper(), text[:1].islower()
