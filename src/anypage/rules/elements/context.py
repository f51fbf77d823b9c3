"""The traits that a text has only through its place among the others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from anypage.rules.elements.segmentation import Traits

_VALUES = {
    "price": {"money"},
    "amount": {"percent", "number", "figure", "index"},
    "clock": {"time", "hours"},
    "day": {"weekday"},
}
_NAMES = {"titled", "short", "caps", "label", "lower", "section"}
_HEADINGS = {"cue", "section"}
_LISTED = {"titled", "short", "phrase", "measure", "figure", "section"}
_SHORTEST_LIST = 3  # two texts above a price are a name and its description
_HEAD_TEXTS = 2  # that open a page before anything else can
_DESCRIBING = re.compile(r"(?:with|served|on|in|mit|avec|con)\b", re.IGNORECASE)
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
    for at in range(1, len(traits)):
        traits[at] = _among_neighbours(at, texts, traits)
    for items in _lists_above_a_price(traits):
        traits[items] = [frozenset(["bullet"])] * (items.stop - items.start)
    for values in _alternations(traits):
        is_led = _names_come_first(values, texts, traits)
        for at in values if is_led or not traits[values[0] - 1] & _NAMES else ():
            traits[at] |= {"follows_name" if is_led else "leads_name"}
    return traits


def _among_neighbours(at: int, texts: list[str], traits: list[Traits]) -> Traits:
    """A text's traits, with those that the texts next to it add or rule out."""
    before, own, after = traits[at - 1], traits[at], traits[at + 1 : at + 5]
    if "counting" in own and (before & _HEADINGS or not after):
        return own - {"cue"}  # "Six nights' lodging" under "What's included"
    if "person" in own and at > _HEAD_TEXTS and after and "contact" in after[0]:
        return own | {"to_contact"}
    # "Sweet, Lemon cake, $6, Bun, $5": the first is no dish that the second describes.
    if "money" in before and ["money" in other for other in after] == [False, True, False, True]:
        is_dish = after[0] & {"titled", "short"} and not _DESCRIBING.match(texts[at + 1])
        if is_dish and own & _NAMES and len(texts[at].split()) <= len(texts[at + 1].split()):
            return own | {"over_pairs"}
    return own


def _lists_above_a_price(traits: list[Traits]) -> Iterator[slice]:
    """Runs of short texts that end at a price with no other near it. It is the price of all."""
    for price, own in enumerate(traits):
        if (
            not price
            or "money" not in own
            or any("money" in other for other in traits[price + 1 : price + 5])
        ):
            continue
        end = price - ("fare" in traits[price - 1])
        start = end
        while start > 1 and traits[start - 1] & _LISTED:
            start -= 1
        above = range(end - _SHORTEST_LIST - 1, start - 1, -1)
        headings = (at for at in above if traits[at] & _HEADINGS and "counting" not in traits[at])
        if heading := next(headings, 0):
            yield slice(heading + 1, end)
        elif start <= _HEAD_TEXTS and end - _HEAD_TEXTS > _SHORTEST_LIST:
            yield slice(_HEAD_TEXTS, end)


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
    last = values[-1] + 1
    has_own_price = any("money" in own for own in traits[last + 1 : last + 2])
    return is_alike(first) and (is_headed or is_label or has_own_price or not is_alike(last))


def _case(text: str) -> tuple[bool, bool]:
    return text.isupper(), text[:1].islower()
