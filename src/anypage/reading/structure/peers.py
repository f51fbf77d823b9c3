"""A line read among its peers: most of a section's lines decide the role of the odd ones."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.content import Item, Role, Text, plain
from anypage.core.runs import cut, joined, runs_in, split, trimmed, unbolded
from anypage.reading.structure.charts import labelled
from anypage.reading.structure.lines import (
    EDGES,
    MAX_LABEL_CHARS,
    MAX_LABEL_WORDS,
    MAX_RECORD_CHARS,
    Record,
    bold_lead,
    described,
    is_price,
    is_weekday,
    item_as,
    priced_row,
    record_of,
    timed_row,
)
from anypage.reading.structure.pieces import GAP, Piece, text_in
from anypage.reading.sums import total_kind
from anypage.reading.values import has_money, values_in
from anypage.reading.words import fold, word_set

PRICED_FORMS = ("menu", "price-list")
#: Forms that are mostly sentences, where one that ends in an amount is no price.
PROSE_FORMS = ("report", "slide", "newsletter", "resume")
#: Roles whose lines come in runs.
_ROWS: tuple[Role, ...] = ("priced", "schedule", "timeline")

#: An amount without a sign: one with cents, or with the letter of the rand, ringgit or kwacha.
_UNSIGNED = re.compile(
    r"(?<![\w.,:/-])(?:\d{1,4}[.,]\d\d|[RKP] ?\d{2,5}(?:[.,]\d\d)?)(?![\w.,:%-])"
)
#: A surcharge or a discount: "+50%", "20% off".
_SHARE = re.compile(r"(?<= )(?:\+\d+ ?%|\d+ ?% (?i:off|extra|discount))$")
#: Diet marks: "(V, GF)", "VG".
_MARKS = re.compile(r"[(\[][\w ,/*]{1,14}[)\]]|(?:[A-Z]{1,3}\b[ ,/*]*){1,4}")
_SET_OFF = re.compile(rf"(?:{GAP}|\.\.|…|\s[–—-])\s*$")
_BARE_HOUR = re.compile(
    r"(?:[01]?\d|2[0-3])(?:[.:]?[0-5]\d)?(?:\s?[-–]\s?\d\d?(?:[.:]?\d\d)?)?(?:ish)?"
    r"(?=[\s:–-]+[^\W\da-z])"
)


class Peers(NamedTuple):
    """What the lines of a section have in common. `form` is the catalog's family of the page."""

    form: str = ""
    votes: Counter[Role] = Counter()
    role: Role | None = None  # of most of them
    has_signs: bool = False  # on their prices, so that "Seats 16" is none
    is_stressed: bool = False  # the writer's bold type picks out one of their values
    are_upright: bool = False  # their names, so that a line in italics describes one
    has_times: bool = False  # at their ends, so that "2.30" is one

    def record(self, line: Text) -> Record | None:
        """What a line is in this company."""
        words = plain(line)
        is_priced = self.role == "priced" or self.form in PRICED_FORMS
        record = record_of(line, expects_prices=is_priced and not self._is_count(words))
        record = record or timed_row(line)
        if record and record.role == "priced" and self._is_remark(line, record.items[0]):
            return None
        if is_priced and (item := _named_in_bold(line)):
            return Record("priced", (item,))
        if record and record.role == "priced" and self.has_times and not has_money(words):
            record = Record("facts", (_as_time(record.items[0]),), sure=False)
        if record is None or record.role in ("facts", "figures") or _is_time_first(record):
            is_short = len(words) <= MAX_RECORD_CHARS
            vintage = priced_row(line) if record and record.role == "timeline" else None
            if is_short and is_priced and (item := vintage or _loosely_priced(line)):
                return Record("priced", (item,))
            is_dated = self.role in ("schedule", "timeline")
            if is_short and self.role and is_dated and (item := _loosely_timed(line, self.role)):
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
        is_sentence = is_open and fold(last) in word_set("dangling") and not _is_led(line, item)
        is_long = plain(line).endswith(".") and len(others) > 2 * MAX_LABEL_WORDS
        is_sentence = is_sentence or (is_long and not item.text and not _is_led(line, item))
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
    alone = Peers(form, has_signs=sum(has_money(plain(line)) for line in lines) > 1)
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
    is_run = votes[role] > 1 or is_all or (votes[role] and read[role] > 2)
    is_prose = role == "priced" and form in PROSE_FORMS
    facts = [record.items[0] for _, record in records if record.role == "facts"]
    names = [runs_in(record.items[0].title)[0] for record in loosely]
    return alone._replace(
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
    """Small print or a bare fact as a line again, if it goes on a run of prices: "Water free"."""
    items = piece.block.items if piece.block and piece.block.role == "facts" else ()
    text = items[0].value if len(items) == 1 and not items[0].label else piece.text
    if not (piece.tag == "small" or items) or not _worded_start(plain(text)):
        return piece
    above = [record_of(line, expects_prices=True) for line in _lines(before)[-1:]]
    roles = [own.role for own in (*above, before.block) if own]
    return Piece("paragraph", text) if roles == ["priced"] else piece


def is_extra(line: Text, dish: Item) -> bool:
    """Whether a priced line only adds to the dish above it: "add bacon 3"."""
    first = plain(line).partition(" ")[0]
    is_lesser = first in word_set("extras") and plain(dish.title)[:1].isupper()
    return bool(dish.title) and (is_lesser or first.startswith("+"))


def _lines(piece: Piece) -> list[Text]:
    if piece.tag == "list":
        return [line for child in piece.children for line in split(child.text, "\n")[:1]]
    return split(piece.text, "\n") if piece.tag == "paragraph" else []


def _is_time_first(record: Record) -> bool:
    """Whether a line may only seem to open with a time or year: "2019 Rioja 32"."""
    return record.role == "timeline" and plain(record.items[0].label).isdigit()


def _is_stressed(facts: list[Item]) -> bool:
    plain_facts = [f for f in facts if not f.kind and not total_kind(plain(f.label))]
    bold = [f for f in plain_facts if any(run.bold for run in runs_in(f.value))]
    is_partial = any(unbolded(fact.value) == fact.value for fact in bold)
    return is_partial or 0 < len(bold) <= len(facts) / 2


def _is_led(line: Text, item: Item) -> bool:
    """Whether a tab, dots or a dash lead to an item's price."""
    return bool(_SET_OFF.search(plain(line).removesuffix(plain(item.value))))


def _is_cost(line: Text) -> bool:
    """Whether a line is a few words and a sum of money, and no sentence."""
    return is_price(labelled(line).value) and not plain(line).endswith(".")


def _as_time(item: Item) -> Item:
    return Item(label=item.title, text=item.text, value=item.value)


def _named_in_bold(line: Text) -> Item | None:
    """A name in bold, and then only a price in several parts: "3.50 each or 6 for 18"."""
    lead = bold_lead(line)
    price = trimmed(cut(line, lead), EDGES)
    words = fold(plain(price)).split()
    joining = word_set("rating") | word_set("each") | word_set("per")
    is_amount = all(word in joining or re.fullmatch(r"\W?[\d.,]+", word) for word in words)
    if not (lead and words[1:] and is_amount and words[0] not in joining):
        return None
    return Item(title=unbolded(trimmed(cut(line, 0, lead), EDGES)), value=price, kind="price")


def _loosely_priced(line: Text) -> Item | None:
    """A name with words in place of its price, or with more words after its price."""
    words = plain(line)
    if words.endswith(("!", "?")) or re.search(r"[^\W\d]{3}\.(?: |$)", words.replace("..", "  ")):
        return None
    amounts = [(a, b) for kind, a, b in values_in(words) if kind == "price"]
    amounts = sorted(amounts) or [found.span() for found in _UNSIGNED.finditer(words)]
    amounts = amounts or [found.span() for found in _SHARE.finditer(words)]
    if any(kind in ("time", "phone") for kind, *_ in values_in(words)) and not has_money(words):
        amounts = []
    start, end = amounts[0] if amounts else (_worded_start(words), len(words))
    *_, before = fold(words[:start]).split() or [""]
    if before in word_set("upwards"):
        start = len(words[:start].rstrip()) - len(before)
    elif before in word_set("qualifiers") | word_set("dangling") or not words[0].isalnum():
        return None  # "Card payments over €2 only"
    name = trimmed(cut(line, 0, start), f"{EDGES}.…")
    if not name or words[:start].count("(") > words[:start].count(")") or words[0].islower():
        return None
    if not has_money(words) and re.search(r"\d\s?(?:[-–]|to)\s?$", words[:start]):
        return None  # a span of hours
    item, rest = described(name), trimmed(cut(line, end), EDGES)
    opener = fold(plain(rest)).partition(" ")[0].rstrip(".")
    is_rate = opener in word_set("rating") | word_set("each") | word_set("per")
    is_rate = is_rate or words[end:].lstrip().startswith(("/", "+")) or len(amounts) > 1
    if not rest or (is_rate and len(words) - start <= MAX_LABEL_CHARS):
        return replace(item, value=unbolded(cut(line, start)), kind="price")
    item = replace(item, value=unbolded(cut(line, start, end)), kind="price")
    if _MARKS.fullmatch(plain(rest)):
        return replace(item, note=rest)
    return None if amounts[1:] and item.text else replace(item, text=joined([item.text, rest], " "))


def _worded_start(words: str) -> int:
    """Where words such as "market price" begin at a line's end, or 0."""
    for found in list(re.finditer(r"(?<=[\s.…])[^\s.…]", words))[-MAX_LABEL_WORDS:]:
        name = words[: found.start()]
        if fold(words[found.start() :]).strip("()") in word_set("unpriced"):
            *_, last = re.findall(r"\w+", fold(name)) or [""]
            is_free_of = last in word_set("avoided") and not _SET_OFF.search(name)
            return 0 if is_free_of else found.start()
    return 0


def _loosely_timed(line: Text, role: Role) -> Item | None:
    """An event under a bare hour, or under words such as "All day"."""
    words = plain(line)
    ends = [found.end() for found in re.finditer(r"[^\s:]+", words)][:2]
    if ends[1:] and len(words[: ends[0]]) > len("Sun") and is_weekday(words[: ends[0]]):
        rest = described(trimmed(cut(line, ends[0]), EDGES))
        return None if words.endswith(".") else replace(rest, label=unbolded(cut(line, 0, ends[0])))
    worded = [end for end in ends if fold(words[:end]) in word_set("untimed")]
    if led := re.match(r"(\w+) (?=\d)", words):  # "From 7pm"
        is_qualified = fold(led[1]) in word_set("qualifiers")
        event = item_as(role, cut(line, led.end()))
        if is_qualified and event.label:
            return replace(event, label=cut(line, 0, led.end() + len(plain(event.label))))
    hour = _BARE_HOUR.match(words) if role == "schedule" else None
    end = hour.end() if hour else max(worded, default=0)
    rest = trimmed(cut(line, end), EDGES)
    if not end or not plain(rest)[:1].isupper():
        return None
    return replace(described(rest), label=unbolded(cut(line, 0, end)))
