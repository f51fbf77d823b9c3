"""Reads when, where and how to get in touch. A label is the user's own words, or there is none."""

from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.engines.reading.brief.sheet import DATA_FORMS, Kind, Row, Sheet
from anypage.engines.reading.brief.wording import date_case, name_case
from anypage.engines.reading.text import Text

_PLACE_WORD = "(?!{minor} |{verb} ){word}"
_PLACE = (
    "(?:{at}|{in}) ?(?<!\\w)(?:"
    "(<named>(?:{article} ?)?{name}(?: {venue})?(?: \\d{1,4}\\b(?! \\w))?)"
    f"|(<plain>(?:{{article}} ?)?(?:{_PLACE_WORD} ){{0,3}}{{venue_phrase}}))"
    f"|{{at}} (?!{{not_a_place}})(<loose>(?:{{article}} )?{_PLACE_WORD}(?: {_PLACE_WORD}){{0,2}}?)"
    "(?=(?: {on})? (?:{when}|{ADDRESS})|$)"
)
_UNIT = (
    "(<link>(?:{on} ){0,2})(?:(<date>{DATE})|(<time>{TIME})|(<address>{ADDRESS})|(<contact>{contact}))"
    f"|{_PLACE}"
)
_LONGEST_LABEL = 4  # words


class Unit(NamedTuple):
    """One date, time, place, address or contact, with its preposition in `start`."""

    kind: str
    value: Text
    start: int
    value_start: int
    end: int
    follows_at: bool


def first_run(clause: Text) -> list[Unit]:
    """The first stretch of units with nothing between them."""
    run: list[Unit] = []
    for hit in clause.finditer(_UNIT):
        group = hit.found.lastgroup or ""
        kind = "place" if group in ("named", "plain", "loose") else group
        start, value_start = hit.found.start(), hit.found.start(group)
        if kind == "date" and hit.before.search("{indefinite}$") and hit.after.match(r"\w"):
            continue  # "a Friday field lab"
        if hit["link"].fullmatch("{since}") and not _is_range(hit[group]):
            value_start = start  # "from May 5" is not "May 5"
        unit = Unit(
            kind,
            clause[value_start : hit.found.end()],
            start,
            value_start,
            hit.found.end(),
            bool(hit[0].match("{at}")),
        )
        if run and not clause[run[-1].end : start].fullmatch(" ?(?:-|{and}|{or}|{at}|{in})? ?"):
            if _is_convincing(run):
                break
            run = []
        run.append(unit)
    return run if _is_convincing(run) else []


def _is_range(value: Text) -> bool:
    return bool(value.lexicon.pattern("{until}").search(value.raw))


def _is_convincing(run: list[Unit]) -> bool:
    """ "In Blue" and "at Tiffany's" are no places; "at The Foundry" and "in Linden Hall" are."""
    return any(
        unit.kind != "place"
        or unit.start == 0
        or unit.value.search("{venue}")
        or (unit.follows_at and unit.value.match("{name}") and unit.value.word_count > 1)
        for unit in run
    )


def read_logistics(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note the clause's first run of units and return what is left to read.

    None means that the units are part of a sentence, which should stay whole.
    """
    run = first_run(clause)
    if not run:
        return [] if _continues_place(clause, sheet, previous) else None
    before, after = clause[: run[0].start].trim(), clause[run[-1].end :].trim()
    if tail := after.match(r"{tail}!*$|\([^()]{1,40}\)|!+"):
        end = len(clause) - len(after) + tail.found.end()
        run[-1] = run[-1]._replace(value=clause[run[-1].value_start : end], end=end)
        after = tail.after
    label = before.drop_start("{aside_link}|{article} |{possessive}|{with}")
    label = label.drop_end("{happening}|{copula}|{article}|{contact_link}(?! *\\w)")
    if not before and after and after.word_count <= 2 and sheet.form in DATA_FORMS:
        return None  # "Q3 2027 review"
    if _runs_on(after):
        return _read_purpose(clause, label, run, after, sheet)
    if previous and previous.kind == "remark" and label and not label.search("{known_label}"):
        if previous.item.text.count(" ") >= 4 and label.search("{and}"):
            return None  # the end of a series: "wine, cheese and music on Friday"
    left: list[Text] = []
    if label.match("{hosting}|{inviting}") or label.search("{deal}"):
        left, label = [before], label[:0]
    elif label.word_count > _LONGEST_LABEL or label.search("{pronoun} (?!{fact_label})"):
        own = label.search(" {known_label}(?: {minor}| {word}){0,2}$")
        if not own or label.search("{verb}|{pronoun}") or own.before.search("{filler}$"):
            return None
        left, label = [own.before], own.onward
    if not label and run[0].kind == "time" and len(run) == 1 and _is_session(after, sheet):
        sheet.add("facts", Item(label=after.raw, value=run[0].value.raw), "time")
        return left
    _note(clause, label, run, sheet, previous)
    return [part for part in (*left, after) if part]


def _runs_on(after: Text) -> bool:
    """Whether the words after a run belong to the same thought."""
    return bool(after.match("{verb}|{pronoun}|{sentence_link}|{to} |{for} |{or} "))


def _is_session(after: Text, sheet: Sheet) -> bool:
    is_short = 0 < after.word_count <= 8 and not after.search("{entity}")
    return is_short and (
        sheet.form in ("schedule", "planner") or bool(after.match("{fact_label}$"))
    )


def _read_purpose(
    clause: Text, label: Text, run: list[Unit], after: Text, sheet: Sheet
) -> list[Text] | None:
    """ "editor@example.com for submissions", or "call 555-0100 to book"."""
    purpose = after.fullmatch("(?:{for}|{to}) (?:{article} )?(.{1,60})")
    if not purpose or any(unit.kind != "contact" for unit in run) or label.word_count > 3:
        return None
    if label or not after.match("{for}"):
        sheet.add("contacts", Item(value=clause.raw))
    else:
        sheet.add(
            "contacts",
            Item(label=purpose[1].raw, value=clause[run[0].value_start : run[-1].end].raw),
        )
    return []


def _note(clause: Text, label: Text, run: list[Unit], sheet: Sheet, previous: Row | None) -> None:
    whens = [unit for unit in run if unit.kind in ("date", "time")]
    wheres = [unit for unit in run if unit.kind in ("place", "address")]
    if label and run[0].kind != "contact":
        own = whens if run[0] in whens else wheres
        others = [unit for unit in whens + wheres if unit not in own]
        item = Item(label=label.raw, value=_joined(clause, own), text=_joined(clause, others))
        sheet.add("facts", item, _kind(own[0])).ends_in_place = run[-1] in wheres
    else:
        for unit in whens + wheres:
            if not _extends(previous, unit):
                previous = sheet.add("facts", Item(value=_cased(unit.value, unit)), _kind(unit))
                previous.ends_in_place = unit in wheres
    for unit in run:
        if unit.kind == "contact":
            own_label = label.raw if unit is run[0] else ""
            sheet.add("contacts", Item(label=own_label, value=unit.value.raw))


def _kind(unit: Unit) -> Kind:
    kinds: dict[str, Kind] = {"date": "date", "time": "time", "place": "place"}
    return kinds.get(unit.kind, "address")


def _joined(clause: Text, units: list[Unit]) -> str:
    """Neighbours as they were written, with their prepositions; others with a comma."""
    spans: list[list[int]] = []
    for unit in units:
        if spans and unit.start - spans[-1][1] <= len(" and "):
            spans[-1][1] = unit.end
        else:
            spans.append([unit.value_start, unit.end])
    return ", ".join(_cased(clause[start:end], units[0]) for start, end in spans)


def _cased(words: Text, unit: Unit) -> str:
    return date_case(words) if unit.kind in ("date", "time") else name_case(words)


def _extends(previous: Row | None, unit: Unit) -> bool:
    """An address joins the venue before it, a time the times or the labelled date before it."""
    if previous is None or previous.role != "facts":
        return False
    item = previous.item
    if unit.kind == previous.kind == "time" and not item.text:
        previous.item = replace(item, value=f"{item.value}, {unit.value.raw}")
        return True
    is_address = unit.kind in ("address", "place") and previous.ends_in_place
    is_hour = unit.kind == "time" and previous.kind == "date" and bool(item.label)
    if is_address or is_hour:
        _append(previous, _cased(unit.value, unit))
    return is_address or is_hour


def _continues_place(clause: Text, sheet: Sheet, previous: Row | None) -> bool:
    """A town after an address, or a venue without a preposition after a date."""
    if previous is None or previous.role != "facts" or clause.word_count > 5:
        return False
    is_venue = clause.fullmatch(f"(?:{{article}} ?)?(?:{_PLACE_WORD} ){{0,3}}{{venue_phrase}}")
    if clause.match("{not_a_place}"):
        return False
    if previous.ends_in_place:
        is_town = clause.fullmatch(r"(?:\d{4,5} )?{name}(?: [\dA-Z]{3,5}){0,2}|\d{4,5} {word}")
        if (is_town and not clause.search("{known_label}|{free}|{job}")) or is_venue:
            _append(previous, name_case(clause))
            return True
    elif is_venue and previous.kind in ("date", "time"):
        sheet.add("facts", Item(value=name_case(clause)), "place").ends_in_place = True
        return True
    return False


def _append(row: Row, words: str) -> None:
    row.item = replace(row.item, text=", ".join(filter(None, (row.item.text, words))))
