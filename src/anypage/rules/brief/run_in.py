"""Reads lists that are run into one sentence: "1) mash 2) bake", "Mar 6 Leeds, Mar 8 York"."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.outline import Item, Role
from anypage.rules.brief.sheet import Sheet
from anypage.rules.brief.wording import capitalise, date_case
from anypage.rules.entities import counted
from anypage.rules.text import Text

_PLAIN = r"[^-\d\ue001-\ue00c]"
#: What all the members between commas look like, their role, and the fewest that make a list.
_Shape = tuple[str, Role, int]
#: "Bins - Jo, kitchen - Amir, hall - Dee": here the dash binds tighter than the comma.
_ASSIGNED: _Shape = (rf"(<label>{_PLAIN}{{1,30}}) [-=] (<value>{_PLAIN}{{1,30}})", "facts", 3)
_SHAPES: tuple[_Shape, ...] = (
    _ASSIGNED,
    (rf"(<label>{_PLAIN}{{1,30}}) (<value>\d\d? ?[x×] ?\d{{1,3}} ?\w{{0,4}})", "facts", 3),
    (
        rf"(<label>{_PLAIN}{{1,30}}?):? (<title>(?:\d|{{entity}}).{{0,30}}) vs․? (<text>.{{1,30}})",
        "table",
        2,
    ),
)
#: What each member of a list may open with. A member may hold commas of its own.
_KEYS: tuple[tuple[str, Role], ...] = (
    ("{DATE}(?: (?:{at} )?{TIME})?", "schedule"),
    ("{year}", "schedule"),
    (r"\b[qh][1-4]\b", "schedule"),
    (r"{ordinal_unit} \d\d?\b", "schedule"),
    (r"(?:\b\d(?:st|nd|rd|th)|{ordinal}) (?:prize|place)", "facts"),
)
_NO_EVENT = r"^{entity}|^\d|^{copula} |^{minor} {entity}|{TIME}|{contact}|^closed$"
_NAME = r"(?!{minor} )[^,;\ue001-\ue00c]{2,40}"
_SESSION = f"(?:{{TIME}} {_NAME}|{_NAME} {{TIME}})"
_MOST_STARTS = 3  # that are tried for each key
_LONGEST_MEMBER = 14  # words
_LONGEST_RULE = 7
_LONGEST_HEADING = 4


class RunIn(NamedTuple):
    """A list, and the words before and after it. A table's items are label, title and text."""

    lead: Text
    role: Role
    items: list[Item]
    rest: Text


def find_run_in(sentence: Text, sheet: Sheet) -> RunIn | None:
    """The list in a sentence, if it holds one."""
    words = sentence.drop_end(r"\.")
    if sheet.is_copy:
        return _shaped(words, _ASSIGNED)
    found = _numbered(words, sheet) or _shaped(words, *_SHAPES) or _keyed(words)
    if not found and sheet.form in ("schedule", "planner"):
        found = _days(words)
    return found or _announced(words, sheet)


def note_run_in(found: RunIn, heading: str, sheet: Sheet) -> None:
    """Put the list on the sheet. A comparison's columns are named by a title such as "A vs B"."""
    if found.role != "table":
        for item in found.items:
            sheet.add(found.role, item, heading=heading)
        return
    row = sheet.add("table", Item(), heading=heading)
    row.cells = tuple((capitalise(item.label), item.title, item.text) for item in found.items)
    sides = sheet.mark(sheet.head.get("title") or sheet.head.get("subject", "")).split(" vs․? ")
    row.header = ("", *(side.raw for side in sides)) if len(sides) == 2 else ()


def is_heading(lead: Text, sheet: Sheet) -> bool:
    """Whether the words before a list only name it: "Steps", "Tour dates"."""
    if lead.fullmatch("{section}"):
        return True
    if sheet.awaits_subject or lead.search("{entity}|^{include}|,"):
        return False
    is_label = lead.word_count <= _LONGEST_HEADING and not lead.search("{verb}")
    return is_label or bool(lead.fullmatch(r"(?:{count}|\d\d?)(?: {word}){1,6}"))


def _numbered(words: Text, sheet: Sheet) -> RunIn | None:
    numbers = counted(words.mask)
    ends = [*(number.start() for number in numbers[1:]), None]
    parts = [
        words[number.end() : end].trim().drop_end("[.․]|{and}|{then}").trim()
        for number, end in zip(numbers, ends, strict=False)
    ]
    if not parts or not all(parts):
        return None
    sheet.cues += [number[0] for number in numbers]
    lead = words[: numbers[0].start()].trim()
    are_titles = sheet.form != "recipe" and all(p.word_count <= _LONGEST_RULE for p in parts)
    items = [Item(title=part.raw) if are_titles else Item(text=part.raw) for part in parts]
    return RunIn(lead, "steps", items, words[:0])


def _shaped(words: Text, *shapes: _Shape) -> RunIn | None:
    parts = words.split("[,;]")
    for shape, role, fewest in shapes:
        hits = [hit for part in parts if (hit := part.fullmatch(shape))]
        if len(hits) == len(parts) >= fewest:
            fields = ({name: hit[name].raw for name in hit.found.groupdict()} for hit in hits)
            return RunIn(words[:0], role, [replace(Item(), **own) for own in fields], words[:0])
    return None


def _keyed(words: Text) -> RunIn | None:
    for key, role in _KEYS:
        for start in islice(words.finditer(f"(?:^|(?<=[,;:] )){key}"), _MOST_STARTS):
            *parts, last = start.onward.split(f"(?:[,;](?: {{and}}| {{then}})?| {{and}}) (?={key})")
            rest = words[:0]
            if not any(part.search("[,;]") for part in parts) and (end := last.search("[,;]")):
                last, rest = end.before, end.after
            items = [_member(part, key, role) for part in (*parts, last)]
            if len(items) >= 3 and all(items):
                return RunIn(start.before, role, list(filter(None, items)), rest)
    return None


def _member(part: Text, key: str, role: Role) -> Item | None:
    """Weekdays with times are no members: they make opening hours, or a week's grid."""
    hit = part.fullmatch(f"(<key>{key})(?: -|:)? (<words>.+)")
    if not hit or hit["words"].word_count > _LONGEST_MEMBER:
        return None
    label, words = hit["key"], hit["words"]
    if role == "facts":
        return Item(label=label.raw, value=words.raw)
    is_weekly = label.has("TIME") and not any(map(str.isdigit, label.drop_end("{TIME}").raw))
    if is_weekly or words.search(_NO_EVENT):
        return None
    return Item(label=date_case(label), title=words.raw)


def _days(words: Text) -> RunIn | None:
    """ "Mon 4pm juniors, 5pm seniors" stays one item, so that each time keeps its day."""
    items = []
    for part in words.split("[,;] (?={DATE})"):
        hit = part.fullmatch(f"(<day>{{DATE}}):? (<all>{_SESSION}(?:[,;] {_SESSION}){{0,9}})")
        if not (hit and words.lexicon.pattern("{weekday}").fullmatch(hit["day"].raw)):
            return None
        items.append(Item(label=date_case(hit["day"]), title=hit["all"].raw))
    return RunIn(words[:0], "schedule", items, words[:0]) if items else None


def _announced(words: Text, sheet: Sheet) -> RunIn | None:
    """Short clauses after a colon, if they are a sign's rules or "three things you can do"."""
    colon = words.search(": ")
    if not colon:
        return None
    is_counted = colon.before.match(r"(?:{count}|\d\d?) \w")
    if not (is_counted or sheet.form == "sign"):
        return None
    parts = [part.drop_start("{and} ") for part in colon.after.split("[,;]")]
    are_short = all(
        part.word_count <= _LONGEST_RULE and not part.search(r"{entity}|\d|: ") for part in parts
    )
    if not are_short or len(parts) < (3 if is_counted else 4):
        return None
    return RunIn(colon.before, "list", [Item(text=part.raw) for part in parts], words[:0])
