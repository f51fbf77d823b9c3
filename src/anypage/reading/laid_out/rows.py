"""What the tagger's spans say that one typed line is: a row of a list, a fact, a series.

A line is only ever parted at the writer's own separators, and its parts stay together.
"""

import re
from itertools import pairwise

from anypage.core.content import Block, Item, Kind, Role, Shape
from anypage.reading.context import DATA_FORMS, MENU_FORMS, PROSE_FORMS, Context
from anypage.reading.laid_out.lines import EDGES
from anypage.reading.marked import Marked
from anypage.reading.records import VALUES
from anypage.reading.structure.lines import CONTACT_KINDS, MAX_LABEL_CHARS, described
from anypage.reading.tagger.labels import Span
from anypage.reading.values import PERCENT, contact_kind, values_in
from anypage.reading.words import meaning, meanings, named_in

_FEWEST_LISTED = 3  # things between commas that are a list, and no phrase
_WHOLLY = 0.8  # of a thing's letters are marked
_LONGEST_FACT = 90  # characters
_SHAPES: tuple[Shape, ...] = ("bar", "line", "donut")
_BETWEEN_THINGS = re.compile(r"[,;，、] ?| [|·•/] ")
_BETWEEN_FACTS = re.compile(r"\. | [|·•] | {2,}")
_BETWEEN_CONTACTS = re.compile(r"[,;] | [|·•/–-] | {2,}")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) |(?<=[^.!?])[.!?] ")
_GAP = re.compile(r"[,;，；] ?| (?=[\u3040-\u9fff\d(+]|\S+@)")
_LED = re.compile(r"(\S.{1,24}?)(?: [–—-] |: )(\S.*)")
_SEPARATOR = re.compile(r" ?[,:.|–—-] ")
_SIGNER = re.compile(r"((?:[^\W\da-z][\w.'’-]* ){1,3}[^\W\da-z][\w'’-]+)(?:,| [–-]) (\D{3,40})")
_QUOTATION = re.compile(r'(["“„«][^"“”«»]{20,}["”“»])(?:[ ,–—-]+([^\W\da-z][^.!?]{2,70}))?')


def row_of(line: Marked, context: Context) -> Block | None:
    """A line that opens with a name and its price, or with a time or day and what happens then."""
    roles, spans = line.roles, line.printed
    if context.form in MENU_FORMS and roles[:1] == ["item"] and "price" not in roles:
        return None if re.search(r"\d", line.text) else _one("priced", described(line.text))
    if (
        (day := _LED.fullmatch(line.text))
        and _is_day(day[1], day[2], context)
        and roles[1:2] != ["time"]
    ):
        return _one("schedule", Item(label=day[1], title=day[2]))
    if len(roles) < 2 or line.text[spans[0].end : spans[1].start].strip(EDGES + "."):
        return None
    lead = line.text[: spans[0].end]
    # The second part ends at the first separator after it that is not inside a span.
    seams = (_SEPARATOR.match(line.text, span.end) for span in spans[1:])
    seam = next((seam for seam in seams if seam and _is_outside_brackets(line, seam.start())), None)
    name = line.text[spans[1].start : seam.start() if seam else None]
    more = line.text[seam.end() :] if seam else ""
    if "item" in roles[2:] and roles[1] == "item" and spans[2].start > len(lead + name):
        name, more = line.text[spans[1].start :], ""  # several names, and no name with its details
    match roles[:2]:
        case ["item", "price"] if name == line.words(spans[1]) and "price" not in roles[2:]:
            dish = described(lead)
            about = ", ".join(filter(None, (str(dish.text), more)))
            return _one("priced", Item(title=dish.title, value=name, text=about, kind="price"))
        case ["value" | "price", "label" | "item" | "desc"] if context.form in DATA_FORMS:
            return _one("figures", Item(value=lead, label=name, text=more))
        case ["date", "time"] if "item" not in roles:
            return _one("facts", Item(label=lead, value=line.text[spans[1].start :], kind="time"))
        case ["time" | "date", "item" | "value"] | ["label", "item"]:
            role: Role = "timeline" if "timeline" in context.asks else "schedule"
            return _one(role, Item(label=lead, title=name, text=more))
    return None


def blocks_of_line(line: Marked, context: Context) -> list[Block]:
    """The blocks of a line that has a role of its own; none if it is plain words."""
    if block := _block(line, context):
        return [block]
    # On a poster, a line's date or address stands out from the sentences beside it.
    sentences = [] if context.form in PROSE_FORMS else _parted(line, _BETWEEN_SENTENCES, keep=1)
    own = [_facts(sentence, context) for sentence in sentences]
    if not sentences[1:] or not any(each and each.items[0].kind != "price" for each in own):
        return []
    pairs = zip(own, sentences, strict=True)
    return [block or _one("paragraph", Item(text=sentence.text)) for block, sentence in pairs]


def things_in(line: Marked) -> list[str]:
    """The things that a line lists between commas, if it is nothing but such a list."""
    parts = _parted(line, _BETWEEN_THINGS)
    are_named = all({"item", "point"} & {*part.roles} and part.share > _WHOLLY for part in parts)
    is_alike = len({"price" in part.roles for part in parts}) == 1
    if len(parts) < _FEWEST_LISTED or not (are_named and is_alike) or ". " in line.text:
        return []
    return [part.text.removesuffix(".") for part in parts]


def _is_day(lead: str, rest: str, context: Context) -> bool:
    """Whether a line's lead names a weekday, and is not the start of a range: "Mon - Fri"."""
    first_words = (lead.split()[0], rest.split()[0])
    leads, follows = (named_in("days", word, context.lang) for word in first_words)
    return bool(leads) and not follows and (" " not in lead or lead.split()[1][0].isdigit())


def _one(role: Role, item: Item) -> Block:
    return Block(role, items=(item,))


def _block(line: Marked, context: Context) -> Block | None:
    roles = set(line.roles)
    if roles == {"field"} and "__" not in line.text:
        spans = line.printed
        is_asked = spans[1:] or "rows" in meanings("features", line.unprinted[0])
        typed = map(line.words, spans) if is_asked else [line.text]
        labels = (label for words in typed for label in re.split(r":? {2,}", words))
        return Block("fields", items=tuple(Item(label=label) for label in labels))
    if roles == {"note"} and context.form != "form":
        return _one("note", Item(text=line.text))
    if roles == {"offer"} and len(line.text) <= _LONGEST_FACT and context.form not in PROSE_FORMS:
        return _one("offer", Item(title=line.text))
    label = line.part(0, line.printed[0].end).text if line.roles[:1] == ["label"] else ""
    signer = _SIGNER.fullmatch(line.part(len(label), edges=EDGES).text)
    if context.form == "certificate" and signer:
        return _one("signatures", Item(label=label, title=signer[1], text=signer[2]))
    if quoted := _QUOTATION.fullmatch(line.text):
        return _one("quote", Item(text=quoted[1], label=quoted[2] or ""))
    return _series(line, context) or _facts(line, context)


def _series(line: Marked, context: Context) -> Block | None:
    """Names with a number each, between commas: a chart where one is wanted, or else facts."""
    parts = _parted(line, _BETWEEN_THINGS)
    pairs = (["date", "value"], ["label", "value"], ["item", "value"], ["label", "price"])
    if not parts[1:] or not all(part.roles in (*pairs, ["date", "price"]) for part in parts):
        return None
    items = tuple(
        Item(
            label=part.part(0, part.printed[1].start, EDGES).text,
            value=part.part(part.printed[1].start).text.removesuffix("."),
        )
        for part in parts
    )
    values = [str(item.value) for item in items]
    units = {
        re.sub(r"[\d.,\s]", "", value) if re.search(r"\d", value) else None for value in values
    }
    is_charted = context.form in DATA_FORMS and len(items) >= _FEWEST_LISTED
    if not (is_charted and len(units) == 1 and None not in units):
        return Block("facts", items=items)
    usual: Shape = "donut" if all(map(PERCENT.fullmatch, values)) and _is_whole(values) else "bar"
    return Block("chart", items=items, shape=next((s for s in _SHAPES if s in context.asks), usual))


def _is_whole(percentages: list[str]) -> bool:
    total = sum(float(re.sub(r"[^\d.]", "", value.replace(",", "."))) for value in percentages)
    return abs(total - 100) <= 1


def _facts(line: Marked, context: Context) -> Block | None:
    found = sorted(values_in(line.text), key=lambda value: value[1])
    if line.roles == ["contact"] and found[1:]:  # "al@example.com 555 0100" is two
        line = Marked(line.text, tuple(Span("contact", start, end) for _, start, end in found))
    seam = _BETWEEN_CONTACTS if "contact" in line.roles else _BETWEEN_FACTS
    facts = [_fact(part) for part in _parted(line, seam)]
    items = tuple(filter(None, facts))
    if not items or len(items) < len(facts):
        return None
    is_senders = context.form in (*MENU_FORMS, "card", "resume") and set(line.roles) == {"place"}
    is_contact = items[0].kind != "date" and any(item.kind in CONTACT_KINDS for item in items)
    return Block("contacts" if is_contact or is_senders else "facts", items=items)


def _parted(line: Marked, seam: re.Pattern[str], keep: int = 0) -> list[Marked]:
    """The line cut at each of these separators that stands between two of its records.

    The first part keeps `keep` characters of the separator. A contact is a record of its own,
    unless it is whom to answer by a date.
    """
    is_dated = "date" in line.roles
    cuts = [
        (found.start() + keep, found.end())
        for before, span in pairwise(line.printed)
        if (
            found := seam.fullmatch(line.text, before.end, span.start)
            or (
                _opens_fact(before, span)
                and not keep
                and _GAP.fullmatch(line.text, before.end, span.start)
            )
        )
        and (not span.joined or span.role in ("contact", "point"))
        and _is_outside_brackets(line, found.start())
        and not (is_dated and span.role == "contact" and not keep)
    ]
    edges = [0, *(edge for cut in cuts for edge in cut), len(line.text)]
    return [line.part(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _opens_fact(before: Span, span: Span) -> bool:
    is_label = before.role in VALUES and span.role == "label" and not span.joined
    return is_label or before.role == span.role == "contact"


def _is_outside_brackets(line: Marked, offset: int) -> bool:
    return line.text.count("(", 0, offset) <= line.text.count(")", 0, offset)


def _fact(line: Marked) -> Item | None:
    """A date, place or the like with all that is said of it, and any label before it."""
    roles = line.roles
    values = [span for span in line.printed if span.role in VALUES]
    if not values or not {*roles} <= {*VALUES, "label"} or len(line.text) > _LONGEST_FACT:
        return None
    if [span.role for span in values] == ["was", "price"] and not line.unprinted[-1].strip(" ."):
        return Item(was=line.words(values[0]), value=line.words(values[1]), kind="price")
    main = values[0]
    label = line.part(0, main.start, EDGES).text if roles[0] == "label" else ""
    kind = _kind(main.role, line.words(main), label)
    # A later label has a value of its own, which this one's label does not govern.
    is_several = label and any(s.role == "label" and s.start > main.start for s in line.printed)
    others = (span for span in values[1:] if span.role in ("value", "price") and not span.joined)
    is_several = is_several or bool(label and main.role == "value" and any(others))
    is_several = is_several or any(". " in gap for gap in line.unprinted)
    is_several = is_several or not _is_outside_brackets(line, main.start)
    if not (label or kind) or len(label) > MAX_LABEL_CHARS or is_several:
        return None
    start = main.start if label else 0
    # What follows a date may be set smaller: a time after a comma, or whom to answer.
    seam = line.text[main.end : values[1].start] if values[1:] else "."
    is_set_off = seam.strip() and not seam.strip(EDGES) and values[1].role != "date"
    if main.role == "date" and (is_set_off or "contact" in roles):
        rest = line.part(main.end, edges=EDGES).text
        return Item(label=label, value=line.part(start, main.end).text, text=rest, kind=kind)
    words, after = line.part(start).text, line.part(main.end, edges=EDGES + ".")
    if main.role == "contact" and after.text and "contact" not in after.roles:
        return Item(label=label, value=line.part(start, main.end).text, text=after.text, kind=kind)
    # What is exactly a link or a number can be followed; with other words it is a plain fact.
    is_exact = main.role != "contact" or not words.replace(line.words(main), "").strip(" .")
    is_abbreviated = re.search(r"\b[^\W\d]{1,2}\.$", words)
    value = words if is_abbreviated else words.removesuffix(".")
    return Item(label=label, value=value, kind=kind if is_exact else "")


def _kind(role: str, words: str, label: str) -> Kind:
    kinds: dict[str, Kind] = {"date": "date", "time": "time", "place": "place", "price": "price"}
    named: dict[str, Kind] = {"password": "password", "network": "network", "code": "code"}
    if role == "contact":
        return contact_kind(words)
    return kinds.get(role) or named.get(meaning("labels", label), "")
