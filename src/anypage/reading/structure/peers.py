"""A line read among its peers: most of a section's lines decide the role of the odd ones."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from anypage.core.content import Block, Item, Role, Text, plain
from anypage.core.runs import joined, runs_in, split, unbolded
from anypage.reading.structure.charts import labelled
from anypage.reading.structure.lines import (
    MAX_LABEL_WORDS,
    MAX_RECORD_CHARS,
    Record,
    is_price,
    item_as,
    priced_row,
    record_of,
)
from anypage.reading.structure.odd_lines import (
    is_led,
    loosely_priced,
    loosely_timed,
    named_in_bold,
    timed_row,
    worded_start,
)
from anypage.reading.structure.pieces import Piece, text_in
from anypage.reading.sums import total_kind
from anypage.reading.values import has_money, minutes_in
from anypage.reading.words import fold, word_set

PRICED_FORMS = ("menu", "price-list")
#: Forms that are mostly sentences, where one that ends in an amount is no price.
PROSE_FORMS = ("report", "slide", "newsletter", "resume")
#: Roles whose lines come in runs.
_ROWS: tuple[Role, ...] = ("priced", "schedule", "timeline")


class Peers(NamedTuple):
    """What the lines of a section have in common. `form` is the catalog's family of the page."""

    form: str = ""
    votes: Counter[Role] = Counter()
    role: Role | None = None  # of most of them
    has_signs: bool = False  # on their prices, so that "Seats 16" is none
    is_stressed: bool = False  # the writer's bold type picks out one of their values
    are_upright: bool = False  # their names, so that a line in italics describes one
    are_rows: bool = False  # most of them, so that "Lunch 12-3" is one too
    untimely: frozenset[str] = frozenset()  # lines whose first number is out of the times' order
    has_times: bool = False  # at their ends, so that "2.30" is one

    def record(self, line: Text) -> Record | None:
        """What a line is in this company."""
        words = plain(line)
        is_priced = self.role == "priced" or self.form in PRICED_FORMS
        record = record_of(line, expects_prices=is_priced and not self._is_count(words))
        record = record or (timed_row(line) if self.are_rows else None)
        if record and record.role == "priced" and self._is_remark(line, record.items[0]):
            return None
        if record and record.role == "priced" and record.items[1:] and not is_priced:
            record = None if words.endswith(".") else record  # "Cats £85, dogs from £190."
        if is_priced and (item := named_in_bold(line)):
            return Record("priced", (item,))
        if record and record.role == "priced" and self.has_times and not has_money(words):
            record = Record("facts", (_as_time(record.items[0]),), sure=False)
        if record is None or record.role in ("facts", "figures") or _is_year_first(record):
            is_short = len(words) <= MAX_RECORD_CHARS
            vintage = priced_row(line) if record and record.role == "timeline" else None
            if is_short and is_priced and (item := vintage or loosely_priced(line)):
                return Record("priced", (item,))
            is_dated = self.role in ("schedule", "timeline") and words not in self.untimely
            if is_short and self.role and is_dated and (item := loosely_timed(line, self.role)):
                return Record(self.role, (item,))
        if record and record.role == "priced" and not record.sure and self.form in PROSE_FORMS:
            fact = item_as("facts", line)
            is_row = self.form in ("report", "newsletter") and _is_cost(line)
            record = Record("facts", (fact,)) if fact.label else record if is_row else None
        if record and record.role == "facts" and self.is_stressed:
            return None  # a design stresses every fact's value alike
        return None if record and record.role == "figures" and self.form == "recipe" else record

    def _is_remark(self, line: Text, item: Item) -> bool:
        """Whether a line only ends in an amount: a sentence, or a dish's description in italics."""
        *others, last = plain(item.text or item.title).split() or [""]
        is_open = plain(line).endswith(".") or (len(others) > 1 and self.form not in PRICED_FORMS)
        is_sentence = is_open and fold(last) in word_set("dangling") and not is_led(line, item)
        is_long = plain(line).endswith(".") and len(others) > 2 * MAX_LABEL_WORDS
        is_sentence = is_sentence or (is_long and not item.text and not is_led(line, item))
        is_told = len(others) > 2 and fold(others[0]) in word_set("sentence_openers")
        is_sentence = is_sentence or (is_told and plain(line).endswith(".") and not item.text)
        is_sentence = is_sentence or fold(last) in word_set("claiming")
        return is_sentence or (self.are_upright and all(run.italic for run in runs_in(line)))

    def _is_count(self, words: str) -> bool:
        found = re.search(r"([^\W\d][\w.]*):? (?:\d+, ?)*\d+$", words[-MAX_RECORD_CHARS:])
        if not found or has_money(words):
            return False
        is_led = fold(found[1]) in word_set("counting") | word_set("qualifiers")
        return self.has_signs or (is_led and fold(found[1]) not in word_set("upwards"))


def peers_in(pieces: Sequence[Piece], form: str, usual: Role | None = None) -> Peers:
    """The company that a section's lines keep. A lone row joins the document's `usual` ones."""
    lines = [line for piece in pieces for line in _lines(piece)]
    short = [line for line in lines if not plain(line).endswith((".", "!", ":"))]
    rows = sum(bool(record_of(line) or timed_row(line)) for line in short)
    has_signs = sum(has_money(plain(line)) for line in lines) > 1
    alone = Peers(form, has_signs=has_signs, are_rows=3 * rows >= 2 * len(short))
    records = [(line, record) for line in lines if (record := alone.record(line))]
    votes = Counter(record.role for _, record in records)
    for block in (piece.block for piece in pieces if piece.block):
        votes[block.role] += len(block.items)
    if usual and len(lines) == 1 and not plain(lines[0]).endswith("."):
        votes[usual] += 1
    role = max(_ROWS, key=votes.__getitem__)
    among = alone._replace(role=role)
    loosely = [record for line in lines if (record := among.record(line))]
    read = Counter(record.role for record in loosely)
    # Each row may have a line that describes it.
    is_most = 3 * max(read[role], votes[role]) >= len(lines) and read[role] >= read["facts"]
    is_all = read[role] == len(lines) and alone.has_signs
    # One total does not make prices of "Table: 4" and "Guests: 6".
    pairs = sum(record.role == "facts" and record.sure for _, record in records)
    is_run = votes[role] > max(1, pairs / 2) or is_all
    is_run = is_run or (votes[role] > pairs and read[role] > 2)
    is_prose = role == "priced" and form in PROSE_FORMS
    facts = [record.items[0] for _, record in records if record.role == "facts"]
    names = [runs_in(record.items[0].title)[0] for record in loosely]
    return alone._replace(
        untimely=_untimely(lines, among) if role == "schedule" else frozenset(),
        are_upright=sum(not name.italic for name in names) > len(names) / 2,
        has_times=sum(fact.kind == "time" for fact in facts) > votes["priced"]
        and form not in PRICED_FORMS,
        votes=votes | read if is_run and is_most else votes,
        role=role if is_run and is_most and not is_prose else None,
        is_stressed=_is_stressed(facts),
    )


def is_menu(pieces: Sequence[Piece]) -> bool:
    """Whether a text names some of a menu's usual sections, and many lines end in an amount."""
    headings = [piece.text for piece in pieces if piece.tag == "heading"]
    lines = [line for piece in pieces for line in _lines(piece)]
    marked = (n for n in lines if runs_in(n)[0].bold or plain(n).isupper() or plain(n).isalpha())
    courses = sum(map(names_course, [*headings, *marked]))
    rows = (row for piece in pieces if piece.tag == "table" for row in piece.children)
    lines += (joined(split(text_in([row]), "\n"), " ") for row in rows if len(row.children) == 2)
    records = [record_of(line, expects_prices=True) for line in lines] if courses else []
    roles = Counter(record.role for record in records if record)
    fewest = len(lines) / 5 if courses > 1 else len(lines) * 2 / 3
    return roles["priced"] > max(2, fewest, roles["schedule"], roles["facts"])


def names_course(line: Text) -> bool:
    """Whether a few words name one of a menu's usual sections."""
    words = re.findall(r"[^\W\d]+", fold(plain(line)[:MAX_RECORD_CHARS]))
    return len(words) <= MAX_LABEL_WORDS and bool(word_set("courses").intersection(words))


def as_row(piece: Piece, before: Piece) -> Piece:
    """Small print or a bare fact as a line again, if it goes on a run of prices: "Water free".

    One that is several contacts becomes those.
    """
    items = piece.block.items if piece.block and piece.block.role in ("facts", "note") else ()
    text = items[0].value or items[0].text if len(items) == 1 and not items[0].label else piece.text
    record = record_of(text) if items and text else None
    if record and record.role == "contacts" and record.items[1:]:
        return Piece("block", block=Block("contacts", items=record.items))
    if not (piece.tag == "small" or items) or not worded_start(plain(text)):
        return piece
    above = [record_of(line, expects_prices=True) for line in _lines(before)[-1:]]
    roles = [own.role for own in (*above, before.block) if own]
    return Piece("paragraph", text) if roles == ["priced"] else piece


def is_extra(line: Text, dish: Item) -> bool:
    """Whether a priced line only adds to the dish above it: "add bacon 3"."""
    first = plain(line).partition(" ")[0]
    is_lesser = first in word_set("extras") and plain(dish.title)[:1].isupper()
    return bool(dish.title) and (is_lesser or first.startswith("+"))


def _untimely(lines: list[Text], among: Peers) -> frozenset[str]:
    """The lines that open with a bare number which is no hour between the times around it."""
    events = [
        (plain(line), minutes, bool(record_of(line)))
        for line in lines
        if (record := among.record(line)) and record.role == "schedule"
        if (minutes := minutes_in(plain(record.items[0].label))) is not None
    ]

    def nearest(order: Iterable[tuple[str, int, bool]], last: int) -> Iterator[int]:
        for _, minutes, is_sure in order:
            yield (last := minutes if is_sure else last)

    earliest, latest = nearest(events, 0), reversed([*nearest(reversed(events), 24 * 60)])
    bounded = zip(events, earliest, latest, strict=True)
    return frozenset(
        words
        for (words, at, _), low, high in bounded
        if words[0].isdigit() and not low <= at <= high
    )


def _lines(piece: Piece) -> list[Text]:
    if piece.tag == "list":
        return [line for child in piece.children for line in split(child.text, "\n")[:1]]
    return split(piece.text, "\n") if piece.tag == "paragraph" else []


def _is_year_first(record: Record) -> bool:
    """Whether a line may only seem to open with a year: "2019 Rioja 32"."""
    return record.role == "timeline" and plain(record.items[0].label).isdigit()


def _is_stressed(facts: list[Item]) -> bool:
    plain_facts = [f for f in facts if not f.kind and not total_kind(plain(f.label))]
    bold = [f for f in plain_facts if any(run.bold for run in runs_in(f.value))]
    is_partial = any(unbolded(fact.value) == fact.value for fact in bold)
    return is_partial or 0 < len(bold) <= len(facts) / 2


def _is_cost(line: Text) -> bool:
    """Whether a line is a few words and a sum of money, and no sentence."""
    return is_price(labelled(line).value) and not plain(line).endswith(".")


def _as_time(item: Item) -> Item:
    return Item(label=item.title, text=item.text, value=item.value)
