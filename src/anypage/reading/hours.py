"""Opening hours in sentences: "Shop Mon to Sat 9 to 6, Sunday 10 to 4"."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.content import Block, Item, plain
from anypage.reading.context import Context
from anypage.reading.records import HEAD, Piece, block_piece
from anypage.reading.recutting import within
from anypage.reading.sentences import sentences_in
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.words import fold, named_in, word_set

HOURS = "opening hours sign"
_LONGEST_DAYS = 5  # words: "Sundays and all bank holidays"
_CLOCK = r"(?:[012]?\d(?:[:.h][0-5]\d)?(?: ?(?:[ap]m|h|uhr))?|noon|midnight|late)"
_RANGE = rf"{_CLOCK} ?(?:[-–—]|to|till?|until|bis|à|a) ?{_CLOCK}"
_TIMES = rf"(?:from )?{_RANGE}(?:(?: and | & | und | / ){_RANGE})*"
_ROW = re.compile(rf"(.+?):? ({_TIMES})((?: \D+)?)", re.IGNORECASE)
_SEAM = re.compile(rf"[,;] (?!{_RANGE}(?:,|$))|(?:(?<=\d)|(?<=\d[ap]m)) and (?![\d])")


def hours_in(text: str, spans: Sequence[Span], context: Context) -> list[Piece]:
    """A schedule for each sentence of days and hours, under the name of what they are for."""
    found: list[Piece] = []
    for start, end in sentences_in(text, spans):
        own = within(spans, start, end)
        heads = [n for n, span in enumerate(own) if span.role in HEAD or span.role not in PRINTED]
        own = own[heads[-1] + 1 :] if heads else own
        block = _schedule(text, own, end, context.lang) if own else None
        last = found[-1].block if found else None
        if block and (block.heading or not last):
            found.append(block_piece(block, own[0].start, end))
        elif block and last and not last.heading and not text[found[-1].end : start].strip(". \n"):
            found[-1] = block_piece(
                replace(last, items=last.items + block.items), found[-1].start, end
            )
    blocks = [piece.block for piece in found if piece.block]
    # With one row each, they are the rows of one list: "Yoga Monday 6-7. Pilates Friday 7-8."
    has_subjects = sum(bool(block.heading) for block in blocks) > 1
    is_sure = any(block.items[1:] for block in blocks) and (
        has_subjects or context.category == HOURS
    )
    return found if is_sure else []


def _schedule(text: str, spans: Sequence[Span], end: int, lang: str) -> Block | None:
    start = spans[0].start
    days = [span.start for span in spans if span.role == "date"]
    for word in re.compile(r"\w+").finditer(text, start, end):
        if named_in("days", word[0], lang) or fold(word[0]) in word_set("day_words") | word_set(
            "shut"
        ):
            days.append(word.start())
    if not days:
        return None
    subject = text[start : min(days)].rstrip(" :,-–")
    items: list[Item] = []
    for clause in _SEAM.split(text[min(days) : end]):
        if row := _row(clause):
            items.append(row)
        elif items and not items[-1].text and not re.search(r"\d", clause):
            items[-1] = replace(items[-1], text=clause)  # "no appointment needed"
        else:
            return None
    # A row with more than its days is a session: "Monday lane swim 7-9".
    if re.search(r"\d", subject) or any(s.role == "item" and s.start > min(days) for s in spans):
        return None
    is_named = not word_set("being_open").issuperset(fold(subject).split())
    if is_named and not any(re.search(r"\d", plain(item.title)) for item in items):
        return None  # "If the gate is closed, ring"
    return Block("schedule", heading=subject if is_named else "", items=tuple(items))


def _row(clause: str) -> Item | None:
    if found := _ROW.fullmatch(clause):
        is_one = not re.search(rf"{_RANGE}(?!\d| [A-Z])", found[1])  # "27-30 December" is no time
        return Item(label=found[1], title=found[2], text=found[3].strip()) if is_one else None
    words = clause.split()
    shut = [word for word in (words[:1] + words[-1:]) if fold(word) in word_set("shut")]
    days = " ".join(word for word in words if word not in shut).removeprefix("on ").rstrip(":")
    return (
        Item(label=days, title=shut[0]) if shut and 0 < len(days.split()) <= _LONGEST_DAYS else None
    )
