"""Groups texts that come in no order. Only their shapes are evidence, so groupings are guesses."""

from anypage.engines.reading.elements.segmentation import Segment, Traits, fits_of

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
_ORDER = ("head", "facts", "paragraph", "figures", "priced", "schedule", "cards", "list", "loose")


def group_shuffled(texts: list[str], traits: list[Traits]) -> list[Segment]:
    """Segments that cover every text once."""
    free = dict(enumerate(traits))
    segments = _head(texts, free)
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


def _head(texts: list[str], free: dict[int, Traits]) -> list[Segment]:
    """The likeliest title: a name of a few words that is no label and that others repeat."""
    others = " ".join(texts[:200]).casefold()

    def merit(index: int) -> float:
        words = texts[index].casefold().split()
        is_echoed = len(words[0]) > 3 and others.count(words[0]) > 1
        is_minor = bool(free[index] & {"label", "job", "action", "timed", "costed", "venue"})
        return (
            fits_of(free[index])["title"]
            + 0.4 * (2 <= len(words) <= 5)
            + 0.3 * is_echoed
            - is_minor
        )

    suitable = [index for index in free if "title" in fits_of(free[index])]
    if not suitable:
        return []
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
