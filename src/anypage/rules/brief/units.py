"""Finds the dates, times, places and contacts in a clause, with their prepositions."""

from typing import Literal, NamedTuple, cast

from anypage.rules.text import Hit, Text

UnitKind = Literal["date", "time", "place", "address", "contact"]

_PLACE = (
    r"(?!(?<= )(?-i:[A-Z][a-z]))"  # the "Au" of "Au Bon Pain" is no preposition
    r"(?:{at}|{in}|\bon(?= the (?-i:[a-z])| the (?:{capitalised} ){1,2}{venue}"
    r"|(?: {capitalised}){1,2} {street})) ?(?<!\w)(?:"
    r"(?!{month})(<named>(?:{article} ?)?{name}(?: {venue})?(?: \d{1,4}\b(?! \w))?)"
    r"|(<plain>{venue_phrase}))"
    r"|(<near>{near} (?:{venue_phrase}|(?:{article} )?{name}))"
    r"|{at} (?!{not_a_place})(<loose>(?:{article} )?{place_word}(?: {place_word}){0,2}?)"
    r"(?=(?: {on})? (?:{when}|{ADDRESS})|$)"
)
_UNIT = (
    "(<link>(?:{on} ){0,2})"
    "(?:(<date>{DATE})|(<time>{TIME})|(<address>{ADDRESS})|(<contact>{contact}))|" + _PLACE
)
_GLUE = " ?(?:-|{and}|{or}|{at}|{in}|{contact_link}|{tail})? ?"


class Unit(NamedTuple):
    """One date, time, place, address or contact. `start` includes its preposition."""

    kind: UnitKind
    start: int
    value_start: int
    end: int
    is_sure: bool  # "in Blue" and "at Tiffany's" are places only beside a date or an address

    @property
    def is_when(self) -> bool:
        """Whether it is a date or a time."""
        return self.kind in ("date", "time")

    @property
    def is_where(self) -> bool:
        """Whether it is a place or an address."""
        return self.kind in ("place", "address")


def first_run(clause: Text) -> list[Unit]:
    """The first stretch of units with nothing between them."""
    run: list[Unit] = []
    for hit in clause.finditer(_UNIT):
        unit = _unit(hit)
        if unit.kind == "date" and hit.before.search("{indefinite}$") and hit.after.match(r"\w"):
            continue  # "a Friday field lab"
        if run and not clause[run[-1].end : unit.start].fullmatch(_GLUE):
            if any(unit.is_sure for unit in run):
                return run
            run = []
        run.append(unit)
    return run if any(unit.is_sure for unit in run) else []


def _unit(hit: Hit) -> Unit:
    group = hit.found.lastgroup or ""
    (start, end), value = hit.found.span(), hit[group]
    if group in ("named", "plain", "near", "loose"):
        is_proper = group == "named" and value.word_count > 1 and hit[0].match("{at}")
        is_sure = bool(
            is_proper or value.search("{venue}|. {street}$") or (start == 0 and group == "named")
        )
        return Unit("place", start, hit.found.start(group), end, is_sure)
    is_range = value.lexicon.pattern("{until}").search(value.raw)
    is_opening = group in ("date", "time") and hit["link"].fullmatch("{since}") and not is_range
    # "From May 5" keeps its preposition, since it is not "May 5".
    return Unit(
        cast(UnitKind, group), start, start if is_opening else hit.found.start(group), end, True
    )
