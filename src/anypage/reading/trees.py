"""People and who reports to whom.

No language's words are needed: where a sentence names someone who is already in the chart, the
other people in that sentence are under them. In a pasted list, indentation says the same.
"""

import re

from msgspec.structs import replace

from anypage.core.content import Block, Item, plain
from anypage.reading.items import item_of, retold
from anypage.reading.records import STOP, Piece, Record
from anypage.reading.words import fold, word_set

#: The roles that a person, a post or a line such as "Under Tom" may be given.
MEMBERS = ("item", "point", "label", "value", "heading")
_NOBODY = -1
_DEEPEST = 80  # characters of indentation


def with_top_person(records: list[Record], text: str) -> list[Record]:
    """The records, with a title that is really the first person made one: others refer to it."""
    at = next((n for n, record in enumerate(records) if record.role == "title"), None)
    if at is None:
        return records
    title, before = records[at].pieces[0], records[max(at - 1, 0) : at]
    post = [piece for record in before if not record.but("label") for piece in record.pieces]
    if not post or set(_words(title.text)[:1]).isdisjoint(_words(text[title.end :])):
        return records
    person = Record((*post, replace(title, role="item")))
    return [*records[: at - 1], person, *records[at + 1 :]]


def tree_block(records: list[Record], text: str) -> Block:
    """An organisation chart. With no other sign, everyone is under the first person."""
    people: list[Item] = []
    parents: list[int] = []
    known: dict[str, int] = {}  # each word of a name or post, and the first person to have it
    indents: list[tuple[int, int]] = []  # the lines that the next may stand under, and whose
    above = _NOBODY

    def named(words: str) -> int | None:
        return next((known[word] for word in _words(words) if word in known), None)

    def mention(piece: Piece) -> int | None:
        """The person whom a piece only refers to: "Under Tom", or "Tom" for Tom Reed."""
        words = _words(piece.text)
        is_name = all(word in known and known[word] == known[words[0]] for word in words)
        return named(piece.text) if is_name or piece.role == "heading" else None

    def add(record: Record, parent: int) -> int:
        name = "item" if record.of("item") else "value" if record.of("value") else record.role
        people.append(item_of(Record(record.pieces), {name: "title"}))
        parents.append(parent)
        for word in _words(record.words(name)) + _words(record.words()):
            known.setdefault(word, len(people) - 1)
        return len(people) - 1

    for n, record in enumerate(records):
        first, *others = record.pieces
        stated = named(STOP.split(record.gap)[-1])
        if first.role == "label" and record.of("item"):  # "Reporting to Helen: Tom"
            leader = named(first.text) if _names_person(first.text, people) else None
        else:
            leader = None if others and first.role != "heading" else mention(first)
        if leader is not None:
            stated, record = leader, retold(record, others)
        own = above = above if stated is None else stated
        if record.pieces:
            if stated is None:
                stated = named(_rest_of_sentence(records, n, text))
            depth = _indent(record)
            while indents and indents[-1][0] >= depth:
                indents.pop()
            own = add(
                record, stated if stated is not None else indents[-1][1] if indents else above
            )
            indents.append((depth, own))
            above = max(above, 0)
        for point in record.points:
            add(point, own)

    children: dict[int, list[Item]] = {}
    for n in reversed(range(len(people))):  # a parent always comes before its children
        under = (*people[n].items, *children.get(n, []))
        children.setdefault(parents[n], []).insert(0, replace(people[n], items=under))
    return Block("tree", items=tuple(children.get(_NOBODY, [])))


def _names_person(label: str, people: list[Item]) -> bool:
    """Whether a label has someone's name in it, and not only a word of their post."""
    return any(set(_words(label)) & set(_words(plain(person.title))) for person in people)


def _indent(record: Record) -> int:
    """How far in its line starts, counting bullets; 0 if it does not start a line."""
    found = re.search(r"\n([^\w\n]*)$", record.gap[-_DEEPEST:])
    return len(found[1].expandtabs()) if found else 0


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
