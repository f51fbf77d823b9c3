"""Decides which of the finds is the title, and what stands above and below it."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.rules.brief.sheet import Row, Sheet
from anypage.rules.brief.wording import (
    capitalise,
    is_series,
    name_case,
    series,
    unbracket,
)
from anypage.rules.category import mentions

_LONGEST_TITLE = 12  # words
_LONGEST_STATEMENT = 32  # when it is all that the page says
_LONGEST_SUBTITLE = 16
_FIRST_ROWS = 40  # in which a title is looked for
_WEARER = r"(?![^,]*{job})(?=\S+ ){name}(?=,|$)"


def settle_head(sheet: Sheet) -> None:
    """Leave only the slots of an outline in the head, with a title if the brief allows one."""
    head = sheet.head
    if sheet.form == "invoice":
        _invoice_head(sheet)
    elif "title" not in head and not sheet.is_copy:
        if sheet.form in ("banner", "social") or sheet.category.name == "coupon":
            _lead_with_news(sheet)
        elif sheet.form == "sign":
            _lead_with_notice(sheet)
        elif sheet.category.name == "name badge":
            _lead_with_wearer(sheet)
    is_named, is_generic = sheet.is_titled, sheet.is_subject_generic and "title" not in head
    _choose_title(sheet)
    if sheet.is_copy:
        return
    if sheet.form == "card" and is_named and "brand" not in head:
        head["brand"] = _take_name(sheet)
    if "subtitle" not in head:
        _choose_subtitle(sheet, is_generic)
    for slot in head.keys() & {"title", "kicker", "subtitle"}:
        runs_on = sheet.form == "certificate" or sheet.mark(head[slot]).match("{copula}|turns")
        if not (slot == "subtitle" and runs_on):
            head[slot] = capitalise(head[slot])
    if sheet.form == "certificate" and is_named:
        is_deed = sheet.mark(head.get("subtitle", "")).match("{achieved}")
        head.setdefault("kicker", sheet.lexicon.label("certificate"))
        head.setdefault("lead_in", sheet.lexicon.label("certifies" if is_deed else "presented"))


def _invoice_head(sheet: Sheet) -> None:
    """The word "Invoice" is the title, with its number below and the sender above."""
    head = sheet.head
    if "topic" not in head and sheet.is_copy:
        named = (row for row in sheet.rows[:12] if row.kind == "remark")
        row = next((row for row in named if _names_page(row.item.text)), None)
        if row and not _names_page(head.get("title") or head.get("subject", "")):
            head.setdefault("subject", head.pop("title", ""))
            head["title"] = sheet.take(row).text
        return
    if number := head.pop("title", ""):
        sheet.set_head("subtitle", number)
    head["title"] = head.pop("topic", "") or sheet.lexicon.label("invoice")


def _names_page(words: str) -> bool:
    named = next(mentions(words), None)
    return bool(named and named.category.form == "invoice") and len(words.split()) <= 4


def _lead_with_news(sheet: Sheet) -> None:
    """On an advertisement the deal or the news is the headline, and the subject its sender."""
    subject = sheet.mark(sheet.head.get("subject", ""))
    if subject.search("{occasion}!*$|^{occasion} {of} ") or not sheet.rows:
        return
    offers = (row for row in sheet.rows if row.role == "offer")
    first = sheet.rows[0]
    is_business = subject.search("(?:{owned}|{organisation}|{venue})$")
    if deal := next((row for row in offers if sheet.mark(row.item.title).search("{deal}")), None):
        sheet.head["title"] = sheet.take(deal).title
    elif first.kind == "remark" and (
        news := sheet.mark(first.item.text).match("([^,]{1,40} {occasion}), ")
    ):
        sheet.head["title"], first.item = news[1].raw, Item(text=news.after.raw)
    elif is_business and first.kind == "remark" and 2 <= first.item.text.count(" ") < 9:
        sheet.head["title"] = sheet.take(first).text.removesuffix(".")
    elif is_business and first.role == "facts" and first.item.label.count(" ") >= 2:
        sheet.head["title"], first.item = first.item.label, replace(first.item, label="")


def _lead_with_notice(sheet: Sheet) -> None:
    """A sign that says "we're closed" says so first, and whose door it is second."""
    first = sheet.rows[0] if sheet.rows and "subject" in sheet.head else None
    if first and first.role == "facts" and sheet.mark(first.item.label).fullmatch("{notice}"):
        sheet.head["title"], first.item = first.item.label, replace(first.item, label="")


def _lead_with_wearer(sheet: Sheet) -> None:
    """In "badge for DevSummit 2027, Carlos Mendez, Speaker" the event is only the sender."""
    first = sheet.rows[0] if sheet.rows and sheet.rows[0].kind == "remark" else None
    wearer = first and sheet.mark(first.item.text).match(_WEARER)
    is_event = sheet.mark(sheet.head.get("subject", "")).search(r"\d|{masthead}|{event}|{occasion}")
    if first and wearer and is_event:
        sheet.take(first)
        sheet.head["title"] = wearer[0].raw
        if wearer.after:
            sheet.set_head("subtitle", wearer.after.raw)


def _choose_title(sheet: Sheet) -> None:
    """A title displaces a subject, which displaces a topic; each keeps a lesser place."""
    head = sheet.head
    subject, topic = head.pop("subject", ""), head.pop("topic", "")
    if "title" not in head:
        head["title"] = subject or _named_title(sheet) or _topic_title(topic, sheet)
        head["title"] = head["title"] or _take_first_words(sheet) or _take_heading(sheet)
    elif subject and subject.casefold() != head["title"].casefold():
        is_sender = "brand" not in head and not sheet.is_subject_generic
        sheet.set_head("brand" if is_sender else "kicker", subject)
    if topic.casefold() not in head["title"].casefold():
        head["kicker"] = " · ".join(filter(None, (topic, head.get("kicker"))))


def _named_title(sheet: Sheet) -> str:
    """A list of prices is titled with its business, a certificate a person, a house its address."""
    if sheet.form in ("menu", "price-list", "ticket"):
        return sheet.head.pop("brand", "") or _take_name(sheet)
    if sheet.form == "certificate" and not sheet.is_copy:
        told = (sheet.mark(row.item.text) for row in sheet.rows[:3] if row.kind == "remark")
        people = (text.search("(?<= ){capitalised}(?: {capitalised}){1,2}") for text in told)
        return next((person[0].raw for person in people if person), "")
    row = next((row for row in sheet.rows if row.kind == "address"), None)
    if sheet.form != "listing" or row is None:
        return ""
    if about := ", ".join(filter(None, (row.item.label, row.item.text))):
        sheet.set_head("subtitle", about)
    return sheet.take(row).value


def _take_name(sheet: Sheet) -> str:
    """Remove and return the first remark that is nothing but a proper name."""
    name = "{name}" if sheet.form == "card" else "(?=.* ){name}"
    for row in sheet.rows[:_FIRST_ROWS]:
        if row.kind == "remark" and sheet.mark(row.item.text).fullmatch(name):
            return sheet.take(row).text
    return ""


def _topic_title(topic: str, sheet: Sheet) -> str:
    text = sheet.mark(topic)
    return name_case(text) if text.word_count <= 5 else topic


def _take_first_words(sheet: Sheet) -> str:
    """Remove and return the first remark or offer that is short enough, or its first clause."""
    for row in sheet.rows[: 1 if sheet.is_copy else _FIRST_ROWS]:
        item = row.item
        if row.role == "offer" and item.title and item == Item(title=item.title):
            return sheet.take(row).title
        words = sheet.mark(item.text)
        if row.kind != "remark" or row.heading or words.match("{salutation} .*,$"):
            continue
        is_alone = len(sheet.rows) == 1 and not words.search("{sentence_end}")
        if words.word_count <= (_LONGEST_STATEMENT if is_alone else _LONGEST_TITLE):
            return sheet.take(row).text.removesuffix(".")
        for ending in ("{sentence_end}", "{separator}|:", " {and} (?:{verb}|{ask})"):
            end = words.search(ending)
            if end and end.after and 0 < end.before.word_count <= _LONGEST_TITLE:
                row.item = Item(text=end.after.raw)
                return end.before.raw.removesuffix(".")
    return ""


def _take_heading(sheet: Sheet) -> str:
    """The last resort: whatever else stands at the top."""
    if above := sheet.head.pop("brand", "") or sheet.head.pop("kicker", ""):
        return above
    heading = sheet.rows[0].heading if sheet.rows else ""
    for row in sheet.rows:
        row.heading = "" if row.heading == heading else row.heading
    return heading


def _choose_subtitle(sheet: Sheet, is_title_generic: bool) -> None:
    """The opening remark goes under the title, or is the title: "the school play, Peter Pan"."""
    row = _opening_remark(sheet)
    if row is None:
        return
    head = sheet.head
    words = unbracket(
        sheet.mark(sheet.take(row).text.removesuffix(".")).drop_start("{possessive} ")
    )
    is_generic = is_title_generic or sheet.mark(head["title"]).fullmatch("{occasion}")
    is_name = words.fullmatch("{name}!*") and not words.search("(?:{venue}|{organisation})$")
    if is_generic and is_name and sheet.form != "card":
        sheet.set_head("kicker", head["title"])
        head["title"] = words.raw
    else:
        head["subtitle"] = words.raw


def _opening_remark(sheet: Sheet) -> Row | None:
    first = next((row for row in sheet.rows if row.kind == "remark" and not row.heading), None)
    if first is None or sheet.form in ("invoice", "letter"):
        return None
    words = sheet.mark(first.item.text)
    is_fit = first is sheet.rows[0] and not words.match("{when}")
    if is_series(words):  # a menu's courses describe it, but elsewhere a long series is a list
        is_fit = sheet.form in ("menu", "price-list") or (is_fit and len(series(words)) <= 3)
    return first if is_fit and words.word_count <= _LONGEST_SUBTITLE else None
