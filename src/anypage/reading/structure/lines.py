"""What one line is, from its punctuation and its values: a dish and its price, a time, a fact.

Only separators are dropped, and a line that is not surely understood stays whole.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from anypage.core.content import Item, Kind, Role, Text, plain
from anypage.core.runs import cut, joined, runs_in, split, trimmed, unbolded
from anypage.dialect.placeholders import FIELD
from anypage.reading.structure.periods import YEAR, periods_in
from anypage.reading.structure.pieces import GAP
from anypage.reading.values import has_money, kind_of, line_values, values_in
from anypage.reading.words import calendar_names, fold, meaning, word_set

CONTACT_KINDS = ("phone", "email", "link", "handle")
#: A longer line is prose, whatever it holds.
MAX_RECORD_CHARS = 240
#: The longest label, name or value that reads as one, and not as a sentence.
MAX_LABEL_CHARS, MAX_LABEL_WORDS, MAX_VALUE_CHARS = 32, 4, 60
#: "Saturday 12 June 2027" and "9:30 am - 10:15 am" fit.
MAX_VALUE_WORDS = 6
#: "£1.25 million" fits.
MAX_FIGURE_CHARS = 14

#: Languages whose names of weekdays are known.
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs tr ru uk el ar he hi th id ja ko zh".split()
#: "or 3 for", between two prices of one thing.
_MAX_JOINING_WORDS = 4

EDGES = f" \t{GAP},:：|·•–—-"
BLANK = re.compile(
    r"\s*:?\s*(?:_{2,}(?:\s?/\s?_{2,})+|_{3,}|(?:[.…]{5,}|…{3,})(?![.…\s]*[^\s.…]{0,3}\d))\s*"
)
_DASH = rf"\s+(?:[–—|·•]|-{{1,3}})\s+|(?<=\w)—(?=\w)|\s*{GAP}"
_BETWEEN_CONTACTS = rf"\s+[|·•/–—]\s+|\s*{GAP}|  +"
_BETWEEN_SIZES = r"[,;]\s|\s[/|·]\s"
_MEASURE = re.compile(r" \d+(?:[.,]\d+)? ?(?:[^\W\d]{1,2}|[\"”])$")
_LEADER = re.compile(rf"(?:\s*[.·_]){{2,}}\s*$|\s*…[….\s]*$|{GAP}\s*$")
_LED = re.compile(rf"\s*(?:\.{{4,}}|……+|{GAP})[\s.…]*(?=[^{GAP}.…][^{GAP}…]*$)")
_DOTTED_TIME = re.compile(
    r"(?:[01]?\d|2[0-3])\.[0-5][05](?:\s?[-–]\s?\d\d?(?:[.:]\d\d)?)?(?=\s+\D)"
)
_HOUR = r"(?:\d\d?(?:[.:]\d\d)?\s?(?:[ap]\.?m\.?)?|noon|midnight|late)"
HOURS = re.compile(
    rf"(?<!\S){_HOUR}\s?(?:[-–—]|to|till?|until)\s?{_HOUR}(?:[\s,&/]+(?:and )?\d[^a-z]*)?$"
)
_AFTER_NAME = re.compile(r"(?:, ?(?:[A-Z][a-z]{0,2}\.){2,4}| (?:Jr|Sr|Esq|Inc|Ltd|Co)\.)$")
_COLON = re.compile(r":\s+|：\s*")
_AMOUNT = re.compile(r"\+?\d{1,4}([.,](?:\d\d?|-{1,2}))?")
#: The rand's sign is a letter, so only its place at the end of a line makes it a price.
_RAND = re.compile(r"R ?\d{2,5}(?:[.,]\d\d)?")
#: Between a price and the next size: "Half 180 Full 320", "0,3l 3,80 0,5l 4,90".
_BEFORE_SIZE = re.compile(r"(?<=\d) (?=([^\W\d]+|\d[\d.,]*(?:ml|cl|l|oz)) \S*\d)")
_FIGURE = re.compile(r"([<>~+−-]?[^\w\s]?\d[\d.,]*(\s?%|[kKmMB]n?|[x×])?\+?)\s+(?=\D)")


class Record(Struct, frozen=True):
    """A line's reading. One that is not `sure` needs others of its role beside it."""

    role: Role
    items: tuple[Item, ...]
    sure: bool = True


def record_of(line: Text, *, expects_prices: bool = False) -> Record | None:
    """What a line is, if it is more than words. In a menu, a bare number at its end is a price."""
    return _record(line, expects_prices) if len(plain(line)) <= MAX_RECORD_CHARS else None


@lru_cache(maxsize=4096)  # a line is asked about once for each decision that it bears on
def _record(line: Text, expects_prices: bool) -> Record | None:
    found = _fields(line) or _contacts(line) or _dated(line) or _hours(line)
    return found or _priced(line, expects_prices) or _fact(line) or _figure(line) or _tabbed(line)


def priced_row(line: Text) -> Item | None:
    """A line as a name and its price, even if it opens as a dated one does: "2019 Rioja 32"."""
    record = _priced(line, True)
    return record.items[0] if record and len(record.items) == 1 else None


def item_as(role: Role, line: Text) -> Item:
    """A line as an item of a given role, whether or not it looks like one."""
    readers: dict[Role, Callable[[Text], Record | None]] = {
        "priced": lambda text: _priced(text, True),
        "plans": lambda text: _priced(text, True),
        "schedule": _dated,
        "timeline": _dated,
        "figures": _figure,
        "facts": _fact,
        "contacts": _fact,
    }
    is_short = len(plain(line)) <= MAX_RECORD_CHARS
    if is_short and role in readers and (record := readers[role](line)) and not record.items[1:]:
        return record.items[0]
    record = _priced(line, True) or _fact(line) if is_short and role == "chart" else None
    if record and not record.items[1:]:
        return replace(
            record.items[0], label=record.items[0].label or record.items[0].title, title=""
        )
    if role in ("facts", "contacts"):
        return Item(value=line, kind=kind_of(plain(line)))
    if role == "entries":
        title, period = without_period(line)
        return Item(title=title, value=period)
    if role in ("priced", "plans", "schedule", "timeline", "cards", "tree", "signatures"):
        return described(line)
    return Item(text=line)


def is_price(text: Text) -> bool:
    """Whether a text is an amount of money and nothing else."""
    words = plain(text)
    if field := FIELD.search(words):  # of a template: "${{Amount}}", "{{Price}}"
        is_named = field[0] == words and meaning("columns", words.replace("_", " ")) == "price"
        return is_named or kind_of(FIELD.sub("1", words)) == "price"
    return any(map(str.isdigit, words)) and kind_of(words) == "price"


def is_bare_price(line: Text) -> bool:
    """Whether a line says a price and names nothing: "£18 per hour", "from $5"."""
    record = record_of(line) if has_money(plain(line)[:MAX_LABEL_CHARS]) else None
    first = record.items[0] if record and record.role == "priced" else Item(title=line)
    return bool(line) and (is_price(line) or not first.title)


def ends_in_stop(words: str) -> bool:
    """Whether words end in a comma or a full stop, other than that of "Ph.D." or "Ltd."."""
    return words.endswith((".", ",")) and not _AFTER_NAME.search(words)


def is_weekday(word: str) -> bool:
    """Whether a word names a day of the week."""
    return any(fold(word).strip(".,:") in calendar_names("days", lang) for lang in _LANGUAGES)


def names_day(words: str) -> bool:
    """Whether a short line opens with a weekday or a date, or is a word and a number: "Day 2"."""
    is_dated = any(kind == "date" and not start for kind, start, _ in values_in(words))
    is_named = is_weekday(words.partition(" ")[0]) or re.fullmatch(r"[^\W\d]+ \d:?", words)
    return len(words) <= MAX_VALUE_CHARS and bool(is_dated or is_named)


def kind_under(label: Text, kind: Kind) -> Kind:
    """A value's kind, given its label: the digits of an account are no phone number."""
    if kind != "phone":
        return kind
    is_code = meaning("labels", plain(label)) == "code" and not meaning("contacts", plain(label))
    is_vague = fold(plain(label)).endswith("number") and "account" not in fold(plain(label))
    return "code" if is_code and not is_vague else kind


def bold_lead(line: Text) -> int:
    """The length of the bold words that open a line, if others follow them."""
    runs = runs_in(line)
    return next((sum(len(r.text) for r in runs[:n]) for n, r in enumerate(runs) if not r.bold), 0)


def described(line: Text) -> Item:
    """A name and what describes it, parted by bold type, a dash or a colon."""
    if lead := bold_lead(line):
        name, rest = cut(line, 0, lead), cut(line, lead)
        return Item(title=unbolded(trimmed(name, EDGES)), text=trimmed(rest, EDGES))
    name, *others = split(line, f"{_DASH}|{_COLON.pattern}", 1) or [""]
    return Item(title=unbolded(name), text=joined(others))


def titled(line: Text) -> Item:
    """A list's item: with a title if bold words and a colon or dash open it."""
    lead = bold_lead(line)
    seam = plain(line)[max(0, lead - 1) : lead + 3]
    has_title = lead and re.search(r"[:：\n]|\s[–—-]\s", seam)
    if not has_title:
        return Item(text=line)
    item = described(line)
    return replace(item, text=trimmed(item.text))


def without_period(line: Text) -> tuple[Text, Text]:
    """A line without the years at its start or end, and those: "May 2022 -- Jun 2026"."""
    words = plain(line)
    for start, end, is_range in periods_in(words):
        before, after = words[:start], words[end:]
        if before.endswith("(") and after.startswith(")"):
            before, after = before[:-1], after[1:]
        is_set_off = re.match(_DASH, after) or re.search(rf"({_DASH})$", before)
        if is_range or is_set_off or not after.strip(EDGES):
            sides = cut(line, 0, len(before)), cut(line, len(words) - len(after))
            rest = joined((trimmed(side, EDGES) for side in sides), " · ")
            return rest, words[start:end]
    return line, ""


def _fields(line: Text) -> Record | None:
    if not any(blank.end() == len(plain(line)) for blank in BLANK.finditer(plain(line))):
        return None
    labels: list[Text] = []
    for label in split(line, BLANK.pattern):
        # A hint after a blank belongs to it: "Signed ____ (parent)  Date ____".
        if labels and (hint := re.match(r"\([^()]*\)(?=\s+\S)", plain(label))):
            labels[-1] = joined([labels[-1], cut(label, 0, hint.end())], " ")
            label = trimmed(cut(label, hint.end()))
        labels.append(label)
    return Record("fields", tuple(Item(label=unbolded(label)) for label in labels or [""]))


def _valued(text: Text) -> Item:
    """A value with its label, if it has one, and its kind."""
    runs = runs_in(text)
    if len(runs) == 1 and runs[0].link and not kind_of(runs[0].text):
        return Item(value=text, kind="link")
    name, _, rest = plain(text).partition(" ")
    if (kind := kind_of(rest)) and kind == meaning("contacts", name):  # "Tel 555 0100"
        label = unbolded(trimmed(cut(text, 0, len(name)), ":"))
        return Item(label=label, value=cut(text, len(name) + 1), kind=kind)
    fact = _fact(text)
    return fact.items[0] if fact else Item(value=text, kind=kind_of(plain(text)))


def _is_name(item: Item) -> bool:
    words = plain(item.value)
    return not (item.label or item.kind or re.search(r"[\d,]", words) or words.count(" ") > 1)


def _abreast(text: Text) -> list[Text]:
    """Contacts that only a space parts, each by itself: "jo@example.com 555 0100 Leeds"."""
    words = plain(text)
    spans = sorted((a, b) for kind, a, b in line_values(words) if kind in CONTACT_KINDS)
    if len(spans) < 2 or spans[0][0] or any(words[a[1] : b[0]] != " " for a, b in pairwise(spans)):
        return [text]
    rest = trimmed(cut(text, spans[-1][1]), EDGES)
    is_place = all(word[0].isupper() for word in plain(rest).split())
    return [*(cut(text, *span) for span in spans), *filter(None, [rest])] if is_place else [text]


def _contacts(line: Text) -> Record | None:
    items = tuple(_valued(own) for part in split(line, _BETWEEN_CONTACTS) for own in _abreast(part))
    if len(items) == 2 and GAP in plain(line) and not items[1].label and _is_name(items[0]):
        label = unbolded(trimmed(items[0].value, ": "))
        items = (replace(items[1], label=label, kind=kind_under(label, items[1].kind)),)
    is_short = all(len(plain(item.value)) <= MAX_VALUE_CHARS or item.kind for item in items)
    if is_short and any(item.kind in CONTACT_KINDS for item in items):
        return Record("contacts", items)
    if len(items) > 1 and all(item.label for item in items):
        return Record("facts", items)
    return None


def _lead(line: Text, kinds: tuple[Kind, ...]) -> int:
    """Where the longest value of one of these kinds that opens a line ends."""
    words = plain(line)
    ends = [found.end() for found in re.finditer(r"\S*[^\s:,：–—-]", words)][:MAX_VALUE_WORDS]
    # Each pattern is slow, so prefixes are tried only where a value opens the line.
    if not any(kind in kinds and not start for kind, start, _ in line_values(words)):
        return 0
    return next((end for end in reversed(ends) if kind_of(words[:end]) in kinds), 0)


def _dated(line: Text) -> Record | None:
    words = plain(line)
    role: Role = "schedule"
    dotted = _DOTTED_TIME.match(words)
    if not (end := _lead(line, ("time",)) or (dotted.end() if dotted else 0)):
        year = re.match(rf"(Q[1-4] )?{YEAR}(\s?[–-]\s?\d{{2,4}}\b)?", words)
        spans = (end for start, end, is_span in periods_in(words) if is_span and not start and year)
        role, end = "timeline", max(_lead(line, ("date",)), year.end() if year else 0, *spans)
    rest = trimmed(cut(line, end), EDGES)
    if not end or not rest or words[end] == "," or kind_of(plain(rest)) in ("time", "date"):
        return None
    room = re.search(r"\s\(([^()]{1,30})\)$", plain(rest)) if role == "schedule" else None
    item = described(cut(rest, 0, room.start()) if room else rest)
    label = unbolded(cut(line, 0, end))
    return Record(role, (replace(item, label=label, note=room[1] if room else ""),), sure=False)


def _hours(line: Text) -> Record | None:
    """Days and their opening hours: "Tue - Fri 9.30 - 5.00", "Sunday closed"."""
    words = plain(line)
    if not (found := HOURS.search(words)):
        found = re.search(r"(?<=\s)\w+$", words)
        found = found if found and fold(found[0]) in word_set("shut") else None
    label = trimmed(cut(line, 0, found.start() if found else 0), f"{EDGES}.")
    days = re.findall(r"\w+", plain(label))
    are_days = all(is_weekday(day) or is_weekday(day[:-1]) for day in days[:1] + days[-1:])
    if not (found and days and are_days):
        return None
    value = cut(line, found.start())
    fact = Item(label=unbolded(label), value=value, kind=kind_of(plain(value)))
    return Record("facts", (fact,), sure=":" in words[: found.start()])


def _tabbed(line: Text) -> Record | None:
    """A short label, a tab and its value."""
    label, *values = split(line, GAP) or [""]
    if len(values) != 1 or len(plain(label)) > MAX_LABEL_CHARS or plain(label).endswith((".", ",")):
        return None
    fact = Item(label=unbolded(label), value=values[0], kind=kind_of(plain(values[0])))
    is_short = len(plain(fact.value)) <= MAX_VALUE_CHARS
    return Record("facts", (fact,), sure=False) if is_short else None


def _price_start(words: str, expects_prices: bool) -> int | None:
    """Where the price, or the prices for several sizes, at a line's end begin."""
    starts = [
        found.start() for found in re.finditer(r"(?:(?<=\s)|(?<=\.\.)|(?<=…)|^)[^\s.…]", words)
    ]
    for start in starts[-MAX_VALUE_WORDS:] if any(map(str.isdigit, words)) else ():
        amounts = re.split(r"\s*[/|]\s*", words[start:])
        is_led = _LEADER.search(words[:start].replace(GAP, " "))  # a tab leads to any value
        bare = [_AMOUNT.fullmatch(amount) for amount in amounts]
        has_cents = all(found and len(found[1] or "") == len(".00") for found in bare)
        if is_price(words[start:]) or all(map(is_price, amounts)) or _RAND.fullmatch(words, start):
            return start
        if all(bare) and word_set("ending_at").intersection(fold(words[:start]).split()[-1:]):
            return None
        if start and all(bare) and (expects_prices or is_led or has_cents):
            ends = {kind for kind, _, end in line_values(words) if end == len(words)}
            is_sized = expects_prices and _are_sizes(amounts)
            return None if ends & {"date", "phone"} and not is_sized else start
    return None


def _are_sizes(amounts: list[str]) -> bool:
    """Whether "9/12/36" rises as the prices of two glasses and a bottle do, and is no date."""
    numbers = [int(amount) for amount in amounts if amount.isdigit() and amount[0] != "0"]
    return len(numbers) == 3 and numbers[0] < numbers[1] < numbers[2] <= 4 * numbers[0]


def _priced(line: Text, expects_prices: bool) -> Record | None:
    words = plain(line)
    if words[:1].islower() and re.search(r"[a-z]{3}\. [A-Z]", words):
        return None  # a description that mentions a price
    prices = sorted((start, end) for kind, start, end in line_values(words) if kind == "price")
    may_have_sizes = len(prices) > 1 or (expects_prices and not prices)
    if may_have_sizes and (sized := _sizes(line, has_signs=bool(prices))):
        return sized
    start = _value_start(line, prices, expects_prices)
    if start is None:
        return _priced_inside(line)
    price, leader = unbolded(cut(line, start)), _LEADER.search(words[:start])
    name = trimmed(cut(line, 0, leader.start() if leader else start), EDGES)
    # A tiny word before an amount leads a sentence up to it: "rose to $4m".
    if not expects_prices and not leader and re.search(r"\s[a-zà]{1,2}\s$", words[:start]):
        return None
    last = runs_in(name)[-1]
    was = last.text.strip() if last.strike and is_price(last.text.strip()) else ""
    name = trimmed(cut(name, 0, len(plain(name)) - len(was)), EDGES)
    item = replace(described(name), value=price, was=was, kind="price")
    if re.fullmatch(r"\([^()]{1,12}\)", plain(item.text)):
        item = replace(item, title=joined([item.title, item.text], " "), text="")
    is_led = bool(leader) and any(map(str.isdigit, plain(price)))
    return Record("priced", (item,), sure=bool(name) and (is_led or expects_prices))


def _value_start(line: Text, prices: list[tuple[int, int]], expects_prices: bool) -> int | None:
    """Where all that a line says of its price begins: "from £7.99 or 3 for £21", "Market price"."""
    words = plain(line)
    prices = [(a, b) for a, b in prices if not runs_in(cut(line, a, b))[0].strike]
    led = _LED.search(words)
    if led and led.start() and len(words) - led.end() <= MAX_LABEL_CHARS:
        is_worded = not prices and (expects_prices or GAP not in led[0])
        is_worded = is_worded and kind_of(words[led.end() :]) not in ("date", "time")
        # Four dots may be a sentence's pause. More are a leader, even to "trad.".
        is_sentence = words.endswith((".", "!")) and led[0].count(".") <= len("....")
        if (prices and prices[0][0] >= led.end()) or (is_worded and not is_sentence):
            return led.end()
    start = _price_start(words, expects_prices)
    if not prices:
        return start and _with_upwards(words, start)
    rate = fold(words[prices[-1][1] :]).split()
    has_rate = 0 < len(rate) <= 2 and rate[0] in word_set("each") | word_set("per")
    if start is None and not (has_rate and not words.endswith(".")):
        return None
    start = prices[-1][0] if start is None else start
    for earlier, end in reversed([price for price in prices if price[1] <= start]):
        between = words[end:start]
        if _LEADER.search(between) or words[:earlier].count("(") > words[:earlier].count(")"):
            break
        if len(between.strip(f"{EDGES}/").split()) > _MAX_JOINING_WORDS or not earlier:
            return None
        if len(words) - earlier > MAX_LABEL_CHARS:
            return None
        start = earlier
    return _with_upwards(words, start)


def _with_upwards(words: str, start: int) -> int:
    """Where a price begins, with any "from" or "+" before it."""
    *_, word = words[:start].split() or [""]
    is_sign = word == "+" and words[:start].endswith("+")
    return words.rindex(word, 0, start) if is_sign or fold(word) in word_set("upwards") else start


def _priced_inside(line: Text) -> Record | None:
    """A price between a name and its description: "Soup - $5 - with bread"."""
    item = described(line)
    if not item.text:
        return None
    price, *rest = split(item.text, _DASH, 1)
    if rest and is_price(price):
        found = replace(item, value=unbolded(price), text=rest[0], kind="price")
        return Record("priced", (found,), sure=False)
    named = _priced(item.title, False)
    if named and not named.items[1:] and named.items[0].title and not named.items[0].text:
        return Record("priced", (replace(named.items[0], text=item.text),), sure=False)
    return None


def _sizes(line: Text, *, has_signs: bool) -> Record | None:
    """ "Soup cup $5, bowl $8" as one thing in sizes, and "Tea $2, Coffee $3" as two things."""
    parts = split(line, _BETWEEN_SIZES)
    seams = [
        found.start()
        for found in _BEFORE_SIZE.finditer(plain(line))
        if not parts[1:] and (fold(found[1]) in word_set("servings") or found[1][0].isdigit())
    ]
    if seams:
        parts = [trimmed(cut(line, a, b)) for a, b in pairwise([0, *seams, len(plain(line))])]
    records = (
        [_priced(part, bool(seams) or not has_signs) for part in parts] if len(parts) > 1 else []
    )
    first, *others = [record.items[0] for record in records if record] or [Item()]
    if not all(records) or not all(item.title for item in (first, *others)):
        return None
    name = joined([first.title, first.text], " ")
    *_, word = plain(name).split()
    is_counted = plain(first.text)[:1].isdigit() and plain(others[0].title)[0].isdigit()
    if is_counted:  # "Ice - 1 scoop 3 / 2 scoops 5"
        end = len(plain(first.title))
    elif measure := _MEASURE.search(plain(name)):
        end = measure.start()
    elif fold(word).strip("()") in word_set("servings") and word != plain(name):
        end = plain(name).rindex(word)
    else:
        is_size = any(fold(plain(item.title)).split()[0] in word_set("servings") for item in others)
        are_named = has_signs or all(plain(item.title)[0].isupper() for item in others)
        are_things = are_named and not (is_size or seams) and "/" not in plain(line)
        return Record("priced", (first, *others)) if are_things else None
    own = Item(title=trimmed(cut(name, end)), value=first.value, kind="price")
    dish = Item(title=unbolded(trimmed(cut(name, 0, end), EDGES)), items=(own, *others))
    return Record("priced", (dish,))


def _fact(line: Text) -> Record | None:
    words = plain(line)
    colon = _COLON.search(words)
    if not colon or not 0 < colon.start() <= MAX_LABEL_CHARS:
        return None
    label, value = unbolded(trimmed(cut(line, 0, colon.start()))), cut(line, colon.end())
    kind = kind_under(label, _valued(value).kind) if not _COLON.search(plain(value)) else ""
    is_short = len(plain(value)) <= MAX_VALUE_CHARS and not words.endswith(("?", "!"))
    if not value or len(plain(label).split()) > MAX_LABEL_WORDS or not (kind or is_short):
        return None
    item = Item(label=label, value=value, kind=kind)
    is_sure = bool(kind) or not words.endswith(".")
    return Record("contacts" if kind in CONTACT_KINDS else "facts", (item,), sure=is_sure)


def _figure(line: Text) -> Record | None:
    found = _FIGURE.match(plain(line))
    if not found or not (found[2] or bold_lead(line) or not found[1][0].isdigit()):
        return None
    # Bold type shows where the figure ends, as in "**18 t** of veg".
    end = bold_lead(line) or found.end()
    value = plain(line)[:end].strip(EDGES[:-1])
    if not len(found[1]) <= len(value) <= max(len(found[1]), MAX_FIGURE_CHARS):
        return None
    rest = described(trimmed(cut(line, end), EDGES))
    if not rest.title or len(plain(rest.title)) > MAX_VALUE_CHARS:
        return None
    return Record("figures", (Item(value=value, label=rest.title, text=rest.text),), sure=False)
