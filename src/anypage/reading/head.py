"""The head of a page: its title, and the lines that go with it."""

import re
from collections.abc import Sequence
from itertools import chain, takewhile

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item
from anypage.dialect.placeholders import FIELD
from anypage.reading.context import MENU_FORMS, Context
from anypage.reading.facts import is_quoted
from anypage.reading.records import HEAD, LONGEST_HEADLINE, STOP, Record
from anypage.reading.structure.documents import category_named_in
from anypage.reading.timetables import wants_calendar
from anypage.reading.values import kind_of
from anypage.reading.words import fold, supplied, word_set

# Pages that must say what they are, even when something else is their headline.
_NAMED_FORMS = ("invoice", "certificate")
_NAMED_CATEGORIES = ("gift voucher", "meeting minutes", "save the date", "memo")
# Forms whose own name, as the user typed it, is a fit headline.
_SELF_TITLED = (
    *_NAMED_FORMS, "menu", "price-list", "form", "schedule", "planner", "newsletter", "ticket",
)  # fmt: skip
# Cards on which the sender's name closes the message, and is no letterhead.
_SIGNED = ("greeting card", "birthday card", "thank-you card", "holiday card", "gift tag")
# Forms whose headline may be only their subject, which then needs the user's word for the page.
SUBJECT_FORMS = ("form", "schedule", "planner")


def with_head(
    records: list[Record], kinds: Sequence[str], context: Context
) -> tuple[Content, list[Record]]:
    """A content with its head and any signature, and the records that are left for its body.

    `kinds` are the user's own words for the page, such as "price list".
    """
    rest = list(records)

    def take(record: Record | None) -> str:
        if record is None:
            return ""
        rest.remove(record)
        return record.words()

    def first(role: str) -> Record | None:
        """The first in this role that is not all that a heading has under it."""
        pairs = zip([None, *rest], rest, strict=False)
        free = (r for before, r in pairs if not (before and before.role == "heading"))
        return next((record for record in free if record.role == role), None)

    signatures = _signatures(rest, context)
    titles = [record for record in rest if record.role == "title"]
    chosen = max(titles, key=lambda record: record.pieces[0].confidence, default=None)
    name = "" if context.loose else name_of_page(kinds, context)
    if chosen is None and context.form != "letter":
        chosen = _better_than(name, rest, context) if name else _stand_in(rest)
    rest_of_title = _rest_of(chosen, rest)
    lead_in, follow_on = _sentence_around(chosen, rest, context)
    may_name = rest and context.form != "letter"
    title = take(chosen) or name or (_own_name(kinds) if may_name else "")
    lead = take(lead_in)
    if lead and chosen and re.fullmatch(r"(?: [^\W\d]+){1,2} ", chosen.gap):
        lead += chosen.gap.rstrip()  # "for the christening" "of"
    kicker = take(first("kicker") or _award(rest, follow_on, kinds, context))
    is_named = context.form in _NAMED_FORMS or context.category in _NAMED_CATEGORIES
    said = fold(" ".join((title, *(record.words() for record in rest if record.role in HEAD))))
    is_named = is_named and (
        bool(kinds) or context.form == "invoice" or bool(first("text") or first("sub"))
    )
    is_named = is_named or (context.form in SUBJECT_FORMS and fold(name) == fold(_own_name(kinds)))
    is_named = is_named and not (
        context.form == "invoice" and category_named_in(title) == context.category
    )
    is_named = is_named and fold(name) != "form"  # which its lines make plain
    kicker = "" if fold(kicker) == fold(title).rstrip("!") and not context.loose else kicker
    if is_named and not kicker and not set(fold(name).split()) & set(said.split()):
        kicker = name
    brand = first("brand")
    subtitle = " ".join(take(record) for record in follow_on)
    texts = (r for r in rest if r.role == "text" and not (context.loose and r.pieces[1:]))
    reason = next(texts, None) if context.form == "certificate" else None
    number = _number(rest, context) if context.form == "invoice" else None
    under = (
        None if subtitle else first("sub") or first("title") or rest_of_title or reason or number
    )
    subtitle = subtitle or "\n".join(map(take, _with_next_line(under, rest, brand, context)))
    signs_off = context.category in _SIGNED and any(r.role == "text" for r in _before(brand, rest))
    content = Content(
        brand="" if signs_off else take(brand),
        kicker=kicker,
        lead_in=lead,
        title=title,
        subtitle=subtitle,
        blocks=signatures,
    )
    return content, rest


def _number(records: list[Record], context: Context) -> Record | None:
    """An invoice's own number, where it has no label: first of all, or else like "T-208"."""
    for n, record in enumerate(records[:1] if context.loose else records):
        shape = r"#\d+|[A-Z]{1,4}-?\d[\d/-]+" if n else r".*\d.*"
        is_bare = [piece.role for piece in record.pieces] == ["value"]
        if is_bare and re.fullmatch(shape, record.words()):
            return record
        if record.of("item"):
            break
    return None


def _rest_of(title: Record | None, records: list[Record]) -> Record | None:
    """The words that finish the title's clause: "20% off" and then "your next order"."""
    at = records.index(title) + 1 if title else len(records)
    if at >= len(records):
        return None
    rest = records[at]
    if any(r.gap == " " for r in records[at + 1 : at + 2]) and not STOP.match(rest.words()[-1]):
        return None
    is_lone = rest.role == "item" and all(each.role != "item" for each in records[at + 1 : at + 2])
    is_wordy = len(rest.pieces) == 1 and (rest.role in ("text", "offer") or is_lone)
    return rest if is_wordy and rest.gap in (" ", " - ") and rest.words()[0].islower() else None


def _with_next_line(
    subtitle: Record | None, records: list[Record], brand: Record | None, context: Context
) -> list[Record]:
    """A subtitle, with a name that follows it and has no other place in the head."""
    if subtitle is None:
        return []
    at = records.index(subtitle) + 1
    names = [r for r in records[at : at + 1] if r.role in ("sub", "brand") and r is not brand]
    return [subtitle] if context.loose else [subtitle, *names]


def _before(record: Record | None, records: list[Record]) -> list[Record]:
    return records[: records.index(record)] if record else []


def _award(
    records: list[Record], follow_on: list[Record], kinds: Sequence[str], context: Context
) -> Record | None:
    """The name of an award: a certificate's `sub`, where a text gives the reason for it."""
    has_own_name = any(len(kind.split()) > 1 for kind in kinds)
    if context.form != "certificate" or follow_on or has_own_name:
        return None
    has_reason = any(record.role == "text" for record in records)
    return next((record for record in records if record.role == "sub" and has_reason), None)


def name_of_page(kinds: Sequence[str], context: Context) -> str:
    """What this kind of page is headed, in the user's own words where those are fit."""
    usual = supplied(context.category, context.lang) or supplied(context.form, context.lang)
    own = _own_name([kind for kind in kinds if kind != "bill"])  # which is then a verb
    if not context.category and not word_set("sheets").intersection(fold(own).split()):
        return own
    is_self_titled = context.form in _SELF_TITLED or context.category in _NAMED_CATEGORIES
    if not (is_self_titled or "tree" in context.asks) or fold(own) == fold(usual):
        return usual
    return own or usual


def _own_name(kinds: Sequence[str]) -> str:
    return next((kind for kind in kinds if fold(kind) not in word_set("sheets")), "")


def _better_than(name: str, records: list[Record], context: Context) -> Record | None:
    """What tells more than the page's name: a month, a cafe, a voucher's worth, a statement."""
    lone = [record for record in records if len(record.pieces) == 1 and not record.points]
    if wants_calendar(context):
        return next((r for r in lone if r.role == "date" and r is records[0]), None)
    if context.form in MENU_FORMS and " " not in name:
        return next((record for record in lone if record.role == "brand"), None)
    if context.category == "gift voucher":
        return next((record for record in lone if record.role == "price"), None)
    if context.category != "notice sign":
        return None
    opening = [
        r for r in records[:1] if r.role in ("date", "label") and not kind_of(r.pieces[0].text)
    ]
    statements = (r for r in (*opening, *(r for r in lone if r.role == "text")) if not r.points)
    fit = (r for r in statements if " " in r.words() and not r.of("contact"))
    return next((record for record in fit if len(record.words()) <= LONGEST_HEADLINE), None)


def _stand_in(records: list[Record]) -> Record | None:
    """The best headline among texts that the tagger gave other roles."""
    lone = [record for record in records if len(record.pieces) == 1 and not record.points]
    fields = (record for record in lone if FIELD.fullmatch(record.words()))
    quoted = (record for record in lone if record.role == "text" and is_quoted(record))
    if sure := next(chain(fields, quoted), None):
        return sure
    headings = sum(record.role == "heading" for record in records)
    items = sum(bool(record.of("item")) for record in records)
    roles = ["sub", "kicker", *["heading"] * (headings == 1), "offer", "brand", "text"]
    roles += [*["item"] * (items == 1), *["place", "label", "value"] * (len(records) > 1)]
    fit = (r for role in roles for r in lone if r.role == role)
    return next((record for record in fit if len(record.words()) <= LONGEST_HEADLINE), None)


def _sentence_around(
    title: Record | None, records: list[Record], context: Context
) -> tuple[Record | None, list[Record]]:
    """A title's own label; or on a certificate or invitation, the sentence that it stands in."""
    if title is None:
        return None, []
    at = records.index(title)
    before = records[at - 1] if at else None
    if before and before.role == "label" and len(before.pieces) == 1:
        return before, []
    link = (before.words() + title.gap).split()[-1] if before else ""
    if before and before.role == "sub" and link in word_set("dangling"):
        return before, []  # "In loving memory" of
    if context.form not in ("certificate", "invitation"):
        return None, []
    is_lead_in = before and len(before.pieces) == 1 and before.role == "text"
    is_lead_in = is_lead_in and before and not STOP.search(before.words()[-1])
    is_lead_in = is_lead_in and "." not in title.gap and len(title.gap.split()) <= 2
    after = records[at + 1 : at + 3]
    goes_on = [record.role for record in after] == ["text", "sub"] and not context.loose
    goes_on = goes_on and not re.search(r"[^\s\"“]", after[0].gap + after[1].gap)
    return before if is_lead_in else None, after if goes_on else []


def _is_name(record: Record) -> bool:
    return (
        record.role in ("brand", "sub", "value") and len(record.pieces) == 1 and not record.points
    )


def _signatures(records: list[Record], context: Context) -> tuple[Block, ...]:
    """Takes from a letter's records the name, and any position, that follow its last words."""
    if context.form != "letter":
        return ()
    last = max((n for n, record in enumerate(records) if record.role == "text"), default=None)
    if last is None:
        return ()
    closing = list(takewhile(_is_name, records[last + 1 : last + 3]))
    signs = last and (records[last - 1].words() + records[last].gap).rstrip(" \n").endswith(",")
    signs = signs and len(records[last].pieces) == 1
    if signs and records[last].words().istitle() and not STOP.match(records[last].words()[-1]):
        closing = [records[last], *closing[:1]]  # the name under "Yours,"
    if not closing:
        return ()
    item = Item(title=closing[0].words())
    records.remove(closing[0])
    if closing[1:]:
        item = replace(item, text=closing[1].words())
        records.remove(closing[1])
    return (Block("signatures", items=(item,)),)
