"""Reads when, where and how to get in touch. A label is the user's own words, or there is none."""

from typing import cast

from msgspec.structs import replace

from anypage.core.outline import Item, Role
from anypage.rules.brief.sheet import DATA_FORMS, EVENT_FORMS, Kind, Row, Sheet
from anypage.rules.brief.units import Unit, first_run
from anypage.rules.brief.wording import date_case, name_case
from anypage.rules.text import Text

_LONGEST_LABEL = 4  # words
_LONGEST_SESSION = 10
_TOWN = r"(?:\d{4,5} )?{name}(?: [\dA-Z]{3,5}){0,2}|\d{4,5} {word}"
_LESSER_STREET = r"\d{1,3} {capitalised} {lesser_street}"


def read_logistics(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note the clause's first run of units and return what is left to read.

    None means that the units are part of a sentence, which should stay whole.
    """
    run = first_run(clause)
    if not run:
        return [] if read_bare_place(clause, sheet, previous) else None
    if not sheet.lexicon.is_known and run[0].kind != "contact":
        return _read_foreign(clause, sheet)
    before, after = clause[: run[0].start].trim(), clause[run[-1].end :].trim()
    after = after.drop_start("!")
    if tail := after.match(r"{tail}(?=!*$| {known_label}| {with} )|\([^()]{1,40}\)"):
        run[-1] = run[-1]._replace(end=len(clause) - len(after) + tail.found.end())
        after = tail.after.drop_start("!")
    label = before.drop_start(
        "{aside_link}|{article} |{indefinite} |{possessive}|{with}|it (?=\\w)"
    )
    label = label.drop_end("{happening}|(?<=\\w)'s|{copula}|{article}|{contact_link}|{please}")
    if label.fullmatch("{count}|\\d\\d?") and run[0].kind == "date":  # "six Tuesdays"
        run[0], label = run[0]._replace(value_start=len(before) - len(label)), label[:0]
    if sheet.lexicon.lang == "de" and after.match("(?-i:(?=[a-z])){word} {pronoun} "):
        return None  # the date opens a sentence, whose verb comes next
    if after.match("{verb}|{pronoun} (?!{include})|{sentence_link}|{to} |{for} |{or} |{of} "):
        return _read_purpose(clause, label, run, after, sheet)
    if _is_inside_phrase(clause, label, run, after, sheet, previous):
        return None
    if clause.match("{pronoun} on {at} "):
        return None  # "we're on at 9" says more than the time
    parts = _own_label(before, label, sheet.form == "schedule" and run[0].kind == "time")
    if parts is None and _ends_with_event(before, run, after, sheet):
        parts = before, label[:0]
    if parts is None:
        return None
    lead, label = parts
    if not label and len(run) == 1 and run[0].kind == "time" and _is_session(after, sheet):
        sheet.add("facts", Item(label=after.raw, value=_words(clause, run)), "time")
        return [lead]
    if previous and previous.item.label and label.fullmatch("{deadline}"):
        _add_deadline(clause[: run[-1].end], previous)
    else:
        _note(clause, label, run, sheet, previous)
    last = sheet.rows[-1]
    if last.role == "facts" and last.item.label and after.fullmatch("{with} {name}"):
        _append(last, after.raw)
        return [lead]
    return [lead, after]


def _read_foreign(clause: Text, sheet: Sheet) -> list[Text] | None:
    """Without the language's prepositions, a short clause with a date is a fact as it stands."""
    if clause.word_count > 8:
        return None
    sheet.add("facts", Item(value=clause.raw))
    return []


def _is_inside_phrase(
    clause: Text, label: Text, run: list[Unit], after: Text, sheet: Sheet, previous: Row | None
) -> bool:
    """ "Q3 2027 review", "weekends required", or the end of a sentence that began as prose."""
    is_wordy = (
        label.word_count > 3
        or label.search(r"\d")
        or (
            label
            and not label.search("{known_label}")
            and clause[run[0].start :].match("{in} {article} (?-i:[a-z])")
        )
    )
    if all(unit.kind == "place" for unit in run) and (sheet.form in DATA_FORMS or is_wordy):
        return True
    if "(" in label.mask.rpartition(")")[2] or (
        label and sheet.lexicon.lang == "de" and after.word_count == 1
    ):
        return True  # inside brackets, or before a German verb
    if not label and len(run) == 1 and run[0].kind == "date" and 0 < after.word_count <= 2:
        is_vague = not any(map(str.isdigit, clause.raw))
        return sheet.form in DATA_FORMS or (is_vague and not after.search("{entity}"))
    if not (label and previous and previous.kind == "remark") or label.search("{known_label}"):
        return False
    return previous.item.text.count(" ") >= 4 and bool(label.search("{and}|{pronoun}|{verb}"))


def _own_label(before: Text, label: Text, is_session: bool) -> tuple[Text, Text] | None:
    """The words before a run as a remark and a label, either of which may be empty."""
    if label.fullmatch("(?:{filler} ?){1,3}") and not label.search("{deadline}|{since}|{about}"):
        return before[:0], label[:0]
    if label.match("{hosting}|{inviting} \\S+ \\S") or label.search("{deal}"):
        return before, label[:0]
    longest = _LONGEST_SESSION if is_session and not label.search("{verb}") else _LONGEST_LABEL
    if label.word_count <= longest and (
        label.word_count == 2 or not label.search("{pronoun} (?!{fact_label})")
    ):
        return before[:0], label
    own = label.search(" {known_label}(?: {minor}| {word}){0,2}$")
    if not own or label.search("{verb}|{pronoun}") or own.before.search("{filler}$"):
        return None
    return own.before, own.onward


def _ends_with_event(before: Text, run: list[Unit], after: Text, sheet: Sheet) -> bool:
    """A sentence that ends with the page's first date, and a time or place, gives them up."""
    is_first = sheet.form in EVENT_FORMS and not any(row.kind == "date" for row in sheet.rows)
    is_whole = len(run) > 1 and any(unit.kind == "date" for unit in run) and not after
    is_needed = before.search("(?:{filler}|{deadline}|{known_label})$|{entity}")
    return is_first and is_whole and not (sheet.is_copy or is_needed)


def _is_session(after: Text, sheet: Sheet) -> bool:
    is_short = 0 < after.word_count <= 8 and not after.search("{entity}")
    return is_short and bool(
        sheet.form in ("schedule", "planner") or after.fullmatch("{fact_label}")
    )


def _add_deadline(words: Text, previous: Row) -> None:
    """ "By 7 June" says nothing without the "RSVP" before it."""
    if previous.role == "contacts":
        previous.item = replace(
            previous.item, value=f"{previous.item.value} {date_case(words, is_first=False)}"
        )
    else:
        _append(previous, date_case(words, is_first=False))


def _read_purpose(
    clause: Text, label: Text, run: list[Unit], after: Text, sheet: Sheet
) -> list[Text] | None:
    """ "editor@example.com for submissions", or "call 555-0100 to book"."""
    purpose = after.fullmatch("(?:{for}|{to}|{deadline}|{or}) (?:{article} )?(.{1,60})")
    if not purpose or any(unit.kind != "contact" for unit in run) or label.word_count > 3:
        return None
    if label or not after.match("{for}"):
        sheet.add("contacts", Item(value=clause.raw))
    else:
        sheet.add("contacts", Item(label=purpose[1].raw, value=_words(clause, run)))
    return []


def _note(clause: Text, label: Text, run: list[Unit], sheet: Sheet, previous: Row | None) -> None:
    if label.match("{contact_label}") and [unit.kind for unit in run] == ["place", "contact"]:
        label, run = clause[: run[0].end], run[1:]  # "call Beth at Valley Realty on 555-0100"
    whens = [unit for unit in run if unit.is_when]
    wheres = [unit for unit in run if unit.is_where]
    if label and run[0].kind != "contact":
        own, others = (whens, wheres) if run[0].is_when else (wheres, whens)
        item = Item(label=label.raw, value=_words(clause, own), text=_words(clause, others))
        sheet.add("facts", item, cast(Kind, own[0].kind)).ends_in_place = run[-1].is_where
    else:
        for unit in (unit for unit in run if unit.kind != "contact"):
            words = _words(clause, [unit])
            if not (previous and _extend(previous, unit, words)):
                previous = sheet.add("facts", Item(value=words), cast(Kind, unit.kind))
                previous.ends_in_place = unit.is_where
    for unit in run:
        if unit.kind == "contact":
            own_label = label.raw if unit is run[0] else ""
            role: Role = (
                "facts"
                if own_label
                and label.search("{reference_label}$")
                and not label.search("{contact_label}")
                else "contacts"
            )
            sheet.add(role, Item(label=own_label, value=_words(clause, [unit])))


def _words(clause: Text, units: list[Unit]) -> str:
    """Neighbours as they were written, with their prepositions; others with a comma."""
    spans: list[list[int]] = []
    for unit in units:
        if spans and unit.start - spans[-1][1] <= len(" and "):
            spans[-1][1] = unit.end
        else:
            spans.append([unit.value_start, unit.end])
    parts = [clause[start:end] for start, end in spans]
    if units and units[0].kind == "contact":
        return ", ".join(part.raw for part in parts)
    return ", ".join(date_case(part) if units[0].is_when else name_case(part) for part in parts)


def _extend(previous: Row, unit: Unit, words: str) -> bool:
    """An address joins the venue before it, a time the times or the labelled date before it."""
    item = previous.item
    if (
        unit.kind == "address"
        and previous.kind == "remark"
        and item.text.istitle()
        and item.text.count(" ") < 4
    ):
        previous.role, previous.kind, previous.ends_in_place = "facts", "place", True
        previous.item = Item(value=item.text, text=words)
        return True
    if previous.role != "facts":
        return False
    if unit.kind == previous.kind and unit.is_when and not item.text:
        previous.item = replace(item, value=f"{item.value}, {words}")
        return True
    is_hour = unit.kind == "time" and previous.kind == "date" and bool(item.label)
    if is_hour or (unit.is_where and previous.ends_in_place):
        _append(previous, words)
        return True
    return False


def read_bare_place(clause: Text, sheet: Sheet, previous: Row | None) -> bool:
    """A town after an address, or a venue that has no preposition."""
    if clause.word_count > 6 or clause.match("{not_a_place}") or not previous:
        return False
    is_venue = clause.fullmatch(r"{venue_phrase}(?: \(.{1,20}\))?")
    if previous.role == "facts" and previous.ends_in_place:
        is_town = clause.fullmatch(_TOWN) and not clause.search("{known_label}|{free}|{job}")
        is_town = is_town or bool(clause.fullmatch(_LESSER_STREET))
        if is_town or is_venue:
            _append(previous, name_case(clause))
        return bool(is_town or is_venue)
    if previous.kind in ("date", "time") and is_venue:
        sheet.add("facts", Item(value=name_case(clause)), "place").ends_in_place = True
        return True
    return False


def _append(row: Row, words: str) -> None:
    row.item = replace(row.item, text=", ".join(filter(None, (row.item.text, words))))
