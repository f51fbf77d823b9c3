"""Lines that are prices or events only among others: "Scanning free", "All day Café"."""

import re
from functools import lru_cache

from msgspec.structs import replace

from anypage.core.content import Item, Role, Text, plain
from anypage.core.runs import cut, joined, trimmed, unbolded
from anypage.reading.structure.lines import (
    EDGES,
    HOURS,
    MAX_LABEL_CHARS,
    MAX_LABEL_WORDS,
    MAX_RECORD_CHARS,
    Record,
    bold_lead,
    described,
    is_weekday,
    item_as,
    record_of,
)
from anypage.reading.structure.pieces import GAP
from anypage.reading.values import has_money, kind_of, line_values
from anypage.reading.words import fold, word_set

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


@lru_cache(maxsize=4096)
def loosely_priced(line: Text) -> Item | None:
    """A name with words in place of its price, or with more words after its price."""
    words = plain(line)
    if words.endswith(("!", "?")) or re.search(r"[^\W\d]{3}\.(?: |$)", words.replace("..", "  ")):
        return None
    amounts = [(a, b) for kind, a, b in line_values(words) if kind == "price"]
    amounts = sorted(amounts) or [found.span() for found in _UNSIGNED.finditer(words)]
    amounts = amounts or [found.span() for found in _SHARE.finditer(words)]
    if any(kind in ("time", "phone") for kind, *_ in line_values(words)) and not has_money(words):
        amounts = []
    start, end = amounts[0] if amounts else (worded_start(words), len(words))
    *_, before = fold(words[:start]).split() or [""]
    if before in word_set("upwards"):
        start = len(words[:start].rstrip()) - len(before)
    elif words[:start].endswith(" +"):
        start -= 1
    elif (
        before in word_set("qualifiers") | word_set("dangling") | word_set("claiming")
        or (before in word_set("ending_at") and not has_money(words))
        or not words[0].isalnum()
    ):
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


def worded_start(words: str) -> int:
    """Where words such as "market price" begin at a line's end, or 0."""
    for found in list(re.finditer(r"(?<=[\s.…])[^\s.…]", words))[-MAX_LABEL_WORDS:]:
        name = words[: found.start()]
        if fold(words[found.start() :]).strip("()") in word_set("unpriced"):
            *_, last = re.findall(r"\w+", fold(name)) or [""]
            is_free_of = last in word_set("avoided") and not _SET_OFF.search(name)
            return 0 if is_free_of else found.start()
    return 0


def named_in_bold(line: Text) -> Item | None:
    """A name in bold, and then only a price in several parts: "3.50 each or 6 for 18"."""
    lead = bold_lead(line)
    price = trimmed(cut(line, lead), EDGES)
    words = fold(plain(price)).split()
    joining = word_set("rating") | word_set("each") | word_set("per")
    is_amount = all(word in joining or re.fullmatch(r"\W?[\d.,]+", word) for word in words)
    if not (lead and words[1:] and is_amount and words[0] not in joining):
        return None
    return Item(title=unbolded(trimmed(cut(line, 0, lead), EDGES)), value=price, kind="price")


def is_led(line: Text, item: Item) -> bool:
    """Whether a tab, dots or a dash lead to an item's price."""
    return bool(_SET_OFF.search(plain(line).removesuffix(plain(item.value))))


def loosely_timed(line: Text, role: Role) -> Item | None:
    """An event under a bare hour, or under words such as "All day"."""
    words = plain(line)
    ends = [found.end() for found in re.finditer(r"[^\s:]+", words)][:2]
    if ends[1:] and len(words[: ends[0]]) > len("Sun") and is_weekday(words[: ends[0]]):
        event = described(trimmed(cut(line, ends[0]), EDGES))
        return (
            None if words.endswith(".") else replace(event, label=unbolded(cut(line, 0, ends[0])))
        )
    worded = [end for end in ends if fold(words[:end]) in word_set("untimed")]
    if led := re.match(r"(\w+) (?=\d)", words):  # "From 7pm"
        is_qualified = fold(led[1]) in word_set("qualifiers")
        event = item_as(role, cut(line, led.end()))
        if is_qualified and event.label:
            return replace(event, label=cut(line, 0, led.end() + len(plain(event.label))))
    # "Afternoon Tea" is no event called Tea.
    worded = [
        end
        for end in worded
        if " " in words[:end] or words[:end].isupper() or re.match(rf" ?[:–—{GAP}-]", words[end:])
    ]
    hour = _BARE_HOUR.match(words) if role == "schedule" else None
    end = hour.end() if hour else max(worded, default=0)
    rest = trimmed(cut(line, end), EDGES)
    if not end or not plain(rest)[:1].isupper():
        return None
    return replace(described(rest), label=unbolded(cut(line, 0, end)))


@lru_cache(maxsize=4096)
def timed_row(line: Text) -> Record | None:
    """A line with a time in it as a row. By itself it may as well be a heading: "Lunch 12-3"."""
    return _weekly(line) or _timed_fact(line) if len(plain(line)) <= MAX_RECORD_CHARS else None


def _timed_fact(line: Text) -> Record | None:
    """A short name and its time or hours: "Last orders 9:30pm", "Public holidays 12-4"."""
    words = plain(line)
    times = [a for kind, a, b in line_values(words) if kind == "time" and b == len(words)]
    hours = HOURS.search(words) or re.search(r"(?<= )\d\d?\.[0-5][05]$", words)
    start = min([*times, *([hours.start()] if hours else [])], default=0)
    label = trimmed(cut(line, 0, start), EDGES)
    names = fold(plain(label)).split()
    if not 0 < len(names) <= MAX_LABEL_WORDS or re.search(r"[\d,]", plain(label)):
        return None
    if names[-1] in word_set("qualifiers") | word_set("dangling"):
        return None
    fact = Item(label=unbolded(label), value=cut(line, start), kind=kind_of(words[start:]))
    return Record("facts", (fact,), sure=False)


def _weekly(line: Text) -> Record | None:
    """A weekday, perhaps a time, and what is on then: "Monday 6pm Yoga"."""
    day = re.match(r"([^\W\d]{3,}),? (?=\S)", plain(line))
    is_day = day and is_weekday(day[1].removesuffix("s"))
    event = record_of(cut(line, day.end())) if day and is_day else None
    if not day or not event or event.role != "schedule" or plain(line).endswith("."):
        return None
    label = unbolded(cut(line, 0, day.end() + len(plain(event.items[0].label))))
    return Record("schedule", (replace(event.items[0], label=label),), sure=False)
