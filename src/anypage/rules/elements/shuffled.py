"""Groups texts that come in no order. Only their shapes are evidence, so groupings are guesses."""

import re
from collections import Counter
from math import log

from anypage.rules.category import mentions
from anypage.rules.elements.segmentation import Segment, Traits, fits_of

#: Role, the fields that must all be filled, and a field that is filled if enough texts suit it.
#: Each field lists the traits that it takes. Earlier groups choose first.
_GROUPS: tuple[tuple[str, dict[str, str], dict[str, str], int], ...] = (
    ("signatures", {"value": "initials", "title": "person"}, {"text": "job"}, 1),
    ("quote", {"text": "quote"}, {}, 1),
    ("priced", {"value": "money", "title": "titled short"}, {"text": "commas phrase"}, 4),
    ("schedule", {"label": "time hours", "title": "titled short phrase"}, {}, 4),
    ("cards", {"label": "numbered", "title": "titled short"}, {"text": "sentence"}, 2),
    ("figures", {"value": "percent number", "label": "lower caps short titled"}, {}, 2),
    ("facts", {"value": "date weekday time hours period money"}, {}, 1),
    ("paragraph", {"text": "paragraph sentence"}, {}, 1),
    ("list", {"text": "bullet measure"}, {}, 2),
    ("offer", {"title": "deal action"}, {}, 1),
    ("contacts", {"value": "contact reach address"}, {}, 1),
    ("note", {"text": "small code"}, {}, 1),
    (
        "tags",
        {"text": "titled caps section short index number percent figure symbol joiner"},
        {},
        4,
    ),
)
_WORD = re.compile(r"[^\W\d]{4,}")
_PERSONAL_FORMS = ("resume", "card", "certificate")
_IMPERSONAL = {"job", "org", "certificate", "establishment", "venue"}
_MOST_TITLES = 200  # that are weighed
#: What speaks for and against a title when its place is unknown.
_TITLE_CLUES = {
    "words_1": -0.7, "words_3": 0.3, "kind": 0.2, "label": -1.0, "job": -0.7, "action": -0.7,
    "timed": -0.5, "costed": -0.7, "venue": -0.3, "cue": 0.2, "address": -0.5, "keyed": -0.5,
    "exclamation": -0.7, "presenting": -1.0, "establishment": 0.6, "caps": -0.2, "short": 0.2,
    "phrase": 0.1, "lower": -0.5,
}  # fmt: skip
_ORDER = ("head", "facts", "paragraph", "figures", "priced", "schedule", "cards", "list", "loose")


def group_shuffled(texts: list[str], traits: list[Traits], form: str) -> list[Segment]:
    """Segments that cover every text once."""
    free = dict(enumerate(traits))
    segments = _head(texts, free, form)
    for role, needed, optional, fewest in _GROUPS:
        columns: dict[str, list[int]] = {}
        for name, wanted in (needed | optional).items():
            taken = {index for column in columns.values() for index in column}
            columns[name] = [i for i in _having(wanted, free) if i not in taken]
        count = min(len(columns[name]) for name in needed)
        if count < fewest:
            continue
        columns = {name: column[:count] for name, column in columns.items() if len(column) >= count}
        records = [[(name, column[n]) for name, column in columns.items()] for n in range(count)]
        for _, index in (field for record in records for field in record):
            del free[index]
        segments.append(Segment(role, None, records))
    segments += [Segment("loose", None, [[("text", index)]]) for index in free]
    return sorted(segments, key=lambda s: _ORDER.index(s.role) if s.role in _ORDER else len(_ORDER))


def _having(wanted: str, free: dict[int, Traits]) -> list[int]:
    """The free texts with one of these traits, those with the first trait first."""
    return list(dict.fromkeys(i for trait in wanted.split() for i in free if trait in free[i]))


def _head(texts: list[str], free: dict[int, Traits], form: str) -> list[Segment]:
    """The likeliest title, and what plainly belongs above it."""
    used = Counter(word for text in texts for word in set(_WORD.findall(text.casefold())))
    suitable = [index for index in free if "title" in fits_of(free[index])][:_MOST_TITLES]
    alike = Counter(free.values())  # a title seldom looks like many other texts
    if not suitable:
        return []

    def merit(index: int) -> float:
        text, own = texts[index], free[index]
        is_echoed = any(used[word] > 1 for word in _WORD.findall(text.casefold()))
        is_holder = form in _PERSONAL_FORMS and "person" in own and not own & _IMPERSONAL
        clues = own | {f"words_{min(len(text.split()), 3)}"}
        return (
            fits_of(own)["title"]
            + sum(_TITLE_CLUES.get(clue, 0.0) for clue in sorted(clues))
            - 0.15 * log(alike[own])
            + 0.3 * is_echoed
            + 0.4 * (form not in _PERSONAL_FORMS and any(mentions(text)))
            + 1.5 * is_holder * (1 + 0.5 * is_echoed)
        )

    fields = [("title", max(suitable, key=merit))]
    del free[fields[0][1]]
    for name, wanted in (
        ("kicker", "certificate strip"),
        ("lead_in", "presenting"),
        ("brand", "org"),
    ):
        if index := _having(wanted, free)[:1]:
            fields.append((name, index[0]))
            del free[index[0]]
    return [Segment("head", None, [fields])]
