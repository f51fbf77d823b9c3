"""What to tell the user of a reading, once its pictures and brand are known."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.core.reading import Reading
from anypage.core.requests import Look

#: How a note begins that repeats a clause of `left_out`.
LOST = "Left out, and nowhere on the page is its "
_BARE_PRICE = re.compile(r"(?<![\d.,])\d+[.,]\d\d(?![\d%]|[.,]\d)")
_FACTS = {"email": "e-mail address", "phone": "phone number"}


def with_notes(reading: Reading, look: Look) -> Reading:
    """The reading with its lost facts first, and a note of the pictures that it still lacks."""
    names = [name.lower() for name in reading.pictures]
    has_logo = bool(names or look.brand.logo or (look.like and look.like.brand.logo))
    has_photo = any("logo" not in name for name in names)
    unmet = [
        w for w in reading.pictures_asked if not (has_logo if "logo" in w.lower() else has_photo)
    ]
    quoted = ", ".join(f'"{words}"' for words in unmet)
    notes = [*reading.notes, *([f"For {quoted}, give a picture with --image."] if unmet else [])]
    page = "\n".join(strings_of(reading.content)) if reading.left_out else ""
    lost = {clause: facts for clause in reading.left_out if (facts := [*_lost(clause, page)])}
    return replace(
        reading,
        left_out=tuple(sorted(reading.left_out, key=lambda clause: clause not in lost)),
        notes=(*(f"{LOST}{' or '.join(facts)}: {c}" for c, facts in lost.items()), *notes),
    )


def unexplained(left_out: Sequence[str], notes: Sequence[str]) -> list[str]:
    """The clauses that no note repeats."""
    lost = [note for note in notes if note.startswith(LOST)]
    return [c for c in left_out if not any(note.endswith(f": {c}") for note in lost)]


def _lost(clause: str, page: str) -> Iterator[str]:
    """Each price, date, time or contact of a clause that is not on the page, with its kind."""
    from anypage.reading.values import values_in

    values = [(str(kind), start, end) for kind, start, end in values_in(clause)]
    bare = (found.span() for found in _BARE_PRICE.finditer(clause))
    values += [("price", a, b) for a, b in bare if not any(s < b and a < e for _, s, e in values)]
    for kind, start, end in values:
        marks = r"\s*".join(map(re.escape, "".join(clause[start:end].split())))
        if not re.search(rf"(?<!\d){marks}(?!\d|[.,]\d*[1-9])", page, re.IGNORECASE):
            yield f"{_FACTS.get(kind, kind)} ({clause[start:end]})"
