"""People and who reports to whom.

No language's words are needed: where a sentence names someone who is already in the chart, the
other people in that sentence are under them.
"""

import re

from msgspec.structs import replace

from anypage.core.content import Block, Item
from anypage.reading.items import item_of, retold
from anypage.reading.records import STOP, Record
from anypage.reading.words import fold, word_set

#: The roles that a person, a post or a line such as "Under Tom" may be given.
MEMBERS = ("item", "point", "label", "value", "heading")


def tree_block(records: list[Record], text: str) -> Block:
    """An organisation chart. With no other sign, everyone is under the first person."""
    people: list[Item] = []
    parents: list[int] = []
    known: dict[str, int] = {}  # each word of a name or post, and the first to have it
    above = -1

    def named(words: str) -> int | None:
        return next((known[word] for word in _words(words) if word in known), None)

    def add(record: Record, parent: int) -> int:
        name = "item" if record.of("item") else "value" if record.of("value") else record.role
        people.append(item_of(Record(record.pieces), {name: "title"}))
        parents.append(parent)
        for word in _words(record.words(name)) + _words(record.words()):
            known.setdefault(word, len(people) - 1)
        return len(people) - 1

    for n, record in enumerate(records):
        before = named(STOP.split(record.gap)[-1])
        first = record.pieces[0]
        is_mention = first.role in ("heading", "label") or (
            len(record.pieces) == 1 and set(_words(first.text)) <= set(known)
        )
        is_whole_post = first.role == "label" and not record.of("item")
        if is_mention and not is_whole_post and (mention := named(first.text)) is not None:
            before, record = mention, retold(record, list(record.pieces[1:]))
        if before is not None:
            above = before
        own = above
        if record.pieces:
            after = None if before is not None else named(_rest_of_sentence(records, n, text))
            own = add(record, above if after is None else after)
            above = max(above, 0)
        for point in record.points:
            add(point, own)

    children: dict[int, list[Item]] = {}
    for n in reversed(range(len(people))):  # a parent always comes before its children
        under = (*people[n].items, *children.get(n, []))
        children.setdefault(parents[n], []).insert(0, replace(people[n], items=under))
    return Block("tree", items=tuple(children.get(-1, [])))


def _words(text: str) -> list[str]:
    """The words that could name someone: not "of", "de" or "und"."""
    words = re.findall(r"[^\W\d]{2,}", text)
    return [fold(word) for word in words if fold(word) not in word_set("joining")]


def _rest_of_sentence(records: list[Record], at: int, text: str) -> str:
    """The unmarked words that end the sentence of a record: "report to Tom"."""
    while at + 1 < len(records) and not STOP.search(records[at + 1].gap):
        at += 1
    end = records[at].pieces[-1].end
    limit = records[at + 1].pieces[0].start if at + 1 < len(records) else len(text)
    return STOP.split(text[end:limit])[0]
