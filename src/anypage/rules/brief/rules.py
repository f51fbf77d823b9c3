"""Applies the sentence patterns of words/*.toml. en.toml explains their groups."""

from typing import cast, get_args

from msgspec.structs import replace

from anypage.core.outline import Item, Role
from anypage.rules.brief.sheet import Sheet, Slot
from anypage.rules.brief.subject import note_subject
from anypage.rules.brief.wording import (
    capitalise,
    name_case,
    person_case,
    series,
    unquote,
)
from anypage.rules.text import Hit, Text

_CLAUSE_END = "(?=[,;|·]| [-/] |$| {and} (?:{new_clause}|signed ))"
_NAME_FIELDS = ("entries_title", "entries_text", "quote_label", "contacts_value")
_JOB_THEN_NAME = (
    "(?:{article} |{possessive} )?(<job>(?:{word} )??{job}) (<who>{name}|{word} {word})"
)
_BLANK_ROWS = 12  # of a table to write in
_JOB = r"(?:(?:(<title>.{1,50}?) )??{employed_by} )?(<text>.+?)(?:,? \(?(<value>{dates})\)?)?"


def apply_rules(text: Text, sheet: Sheet) -> tuple[Text, Hit] | None:
    """Follow the first rule that matches. Gives the part to read again, and the match."""
    calm = text[: len(text.mask.rstrip("!? "))]
    filled = {
        "subject": sheet.is_titled,
        "brand": "brand" in sheet.head,
        "employer": "subtitle" in sheet.head,
    }
    taken = [f"<{slot}>" for slot, is_filled in filled.items() if is_filled]
    for rule in sheet.lexicon.rules(sheet.form):
        if any(slot in rule for slot in taken):
            continue
        # An exclamation mark stays with the words before it, where the rule lets it.
        pattern = f"(?:{rule}){_CLAUSE_END}"
        hit = text.match(pattern) or (calm.match(pattern) if len(calm) < len(text) else None)
        if hit and hit[0]:
            groups = {
                name.rstrip("_"): hit[name]
                for name, found in hit.found.groupdict().items()
                if found is not None
            }
            sheet.cues.append(_uncaptured(hit))
            _follow(groups, sheet)
            return groups.get("again", text[:0]), hit
    return None


def _uncaptured(hit: Hit) -> str:
    letters = list(hit.text.raw[: hit.found.end()])
    for name in hit.found.groupdict():
        start, end = hit.found.span(name)
        letters[max(start, 0) : max(end, 0)] = " " * (end - start)
    return "".join(letters)


def _follow(groups: dict[str, Text], sheet: Sheet) -> None:
    heading = groups["heading"].raw if "heading" in groups else ""
    fields: dict[str, str] = {}
    role = ""
    for name, words in groups.items():
        first, _, second = name.partition("_")
        if name == "subject":
            note_subject(words, sheet)
        elif name in get_args(Slot):
            sheet.set_head(cast(Slot, name), _head_words(name, words))
        elif first == "heading" and second:
            heading = sheet.lexicon.label(second)
        elif first == "label":
            fields["label"] = sheet.lexicon.label(second)
        elif first in get_args(Role) and words:
            role = first
            is_name = name in _NAME_FIELDS or (name == "facts_value" and _names_someone(groups))
            fields[second] = name_case(words) if is_name and words.raw.islower() else unquote(words)
    if each := groups.get(f"{role}_each"):
        _note_each(cast(Role, role), each, fields.get("text", ""), heading, sheet)
    elif role:
        points = (fields.pop("point"),) if "point" in fields else ()
        item = replace(Item(points=points), **fields)
        sheet.add(cast(Role, role), item, heading=heading)
    elif "again" in groups and heading:
        sheet.heading = heading
    _follow_extras(groups, heading, sheet)


def _names_someone(groups: dict[str, Text]) -> bool:
    label = groups.get("facts_label")
    return "label_client" in groups or bool(label and label.search(" {by}$"))


def _head_words(slot: str, words: Text) -> str:
    if words.has("QUOTED") or not words.raw.islower() or words.word_count > 5:
        return unquote(words)
    if slot == "brand":
        return person_case(words)
    is_name = (slot == "title" and not words.search("{verb}")) or words.search("{job}$")
    return name_case(words) if is_name else words.raw


def _follow_extras(groups: dict[str, Text], heading: str, sheet: Sheet) -> None:
    if acts := groups.get("lineup"):
        _note_each("entries", acts, "", heading, sheet)
    if aside := groups.get("aside"):
        sheet.asides.append(aside.raw)
    if remark := groups.get("remark"):
        sheet.remark(remark.raw)
    if employer := groups.get("employer"):
        if sheet.form == "card":
            sheet.set_head("brand", name_case(employer))
        else:
            item = Item(title=sheet.head["subtitle"], text=name_case(employer))
            sheet.add("entries", item, heading=sheet.lexicon.label("experience"))
    jobs = groups["jobs"].split(r"[,;](?! ?\(?{dates})| (?!&){and} ") if "jobs" in groups else []
    for job in jobs:
        if hit := job.drop_start("{working} ").drop_end("{earlier}").fullmatch(_JOB):
            item = Item(title=hit["title"].raw, text=name_case(hit["text"]), value=hit["value"].raw)
            sheet.add("entries", item, heading=sheet.lexicon.label("experience"))


def _note_each(role: Role, members: Text, text: str, heading: str, sheet: Sheet) -> None:
    if role == "signatures":
        for item in _signers(members):
            sheet.add(role, item)
        return
    if role == "table":
        row = sheet.add(role, Item(), heading=heading)
        row.header = tuple(capitalise(member.raw) for member in series(members))
        row.cells = (("",) * len(row.header),) * _BLANK_ROWS
        return
    for member in series(members):
        member = member.drop_start("{indefinite} " if role != "cards" else "{article} ")
        if role == "entries":
            item = Item(title=name_case(member), text=text)
        elif role == "fields":
            item = Item(label=member.raw)
        else:
            item = Item(title=member.raw) if role == "cards" else Item(text=member.raw)
        sheet.add(role, item, heading=heading)


def _signers(members: Text) -> list[Item]:
    """ "Ana Ruiz, Director and coach Tom Lee" or "Ana Ruiz (Director)" as names with positions."""
    signers: list[Item] = []
    for part in members.split(r"[,;]| {and} (?![^(]*\))"):
        hit = part.fullmatch(r"(<who>.+?) \((<job>.+)\)") or part.fullmatch(_JOB_THEN_NAME)
        if hit and (part.search(r"\)$") or not hit["who"].search("{job}|{name_joiner}")):
            signers.append(Item(title=person_case(hit["who"]), text=hit["job"].raw))
        elif signers and not signers[-1].text and part.search("{job}"):
            signers[-1] = replace(signers[-1], text=part.raw)
        else:
            signers.append(Item(title=person_case(part)))
    return signers
