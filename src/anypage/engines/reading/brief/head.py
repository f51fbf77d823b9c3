"""Decides which of the finds is the title, and what stands above and below it."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.engines.reading.brief.sheet import Row, Sheet, Slot
from anypage.engines.reading.brief.wording import capitalise, is_series, name_case, series
from anypage.engines.reading.entities import mark

_LONGEST_TITLE = 12  # words
_LONGEST_SUBTITLE = 16


def settle_head(sheet: Sheet) -> None:
    """Leave only the slots of an outline in the head, with a title if the brief allows one."""
    head = sheet.head
    if sheet.form == "invoice":
        _invoice_head(sheet)
    elif sheet.form in ("banner", "social") and "title" not in head and not sheet.is_copy:
        _lead_with_offer(sheet)
    candidates = [head.pop(slot) for slot in ("title", "subject") if slot in head]
    topic = head.pop("topic", "")
    if sheet.form == "card" and candidates and "brand" not in head:
        head["brand"] = _take_name(sheet)
    title = candidates[0] if candidates else _named_title(sheet) or _title_from_rows(sheet, topic)
    head["title"] = title
    for other in candidates[1:]:
        _demote(other, "brand", sheet)
    if topic and topic.casefold() not in title.casefold():
        head["kicker"] = " · ".join(filter(None, (topic, head.get("kicker"))))
    if sheet.form == "certificate" and candidates and not sheet.is_copy:
        head.setdefault("kicker", sheet.lexicon.label("certificate"))
        is_deed = mark(head.get("subtitle", ""), sheet.lexicon).match("{achieved}")
        head.setdefault("lead_in", sheet.lexicon.label("certifies" if is_deed else "presented"))
    if sheet.form == "cover" and not sheet.is_copy:
        _cover_head(sheet)
    row = None if "subtitle" in head or sheet.is_copy else _opening_remark(sheet)
    is_remarked = row is not None
    if row:
        text = mark(row.item.text, sheet.lexicon).drop_start("{possessive} ")
        head["subtitle"] = (
            text.raw.removesuffix(".").strip("()")
            if text.raw.count("(") < 2 and text.match(r"\(.*\)\.?$|[^()]*$")
            else text.raw
        )
        _remove(row, sheet)
    is_generic = sheet.is_subject_generic or mark(head["title"], sheet.lexicon).fullmatch(
        "{occasion}"
    )
    is_named = mark(head.get("subtitle", "") if is_remarked else "", sheet.lexicon).fullmatch(
        "{name}!*"
    )
    if is_generic and is_named and "kicker" not in head and sheet.form != "card":
        head["kicker"], head["title"] = head["title"], head.pop("subtitle")
    if not sheet.is_copy:
        for slot in ("title", "kicker", "subtitle"):
            if slot in head and not (slot == "subtitle" and sheet.form == "certificate"):
                head[slot] = capitalise(head[slot])


def _demote(words: str, slot: Slot, sheet: Sheet) -> None:
    if words.casefold() != sheet.head["title"].casefold():
        sheet.set_head(slot if slot not in sheet.head else "kicker", words)


def _remove(row: Row, sheet: Sheet) -> None:
    sheet.rows = [other for other in sheet.rows if other is not row]


def _invoice_head(sheet: Sheet) -> None:
    """The word "Invoice" is the title, with its number below and the sender above."""
    head = sheet.head
    if "topic" not in head and sheet.is_copy:
        return
    if number := head.pop("title", ""):
        sheet.set_head("subtitle", number)
    head["title"] = head.pop("topic", "") or sheet.lexicon.label("invoice")


def _lead_with_offer(sheet: Sheet) -> None:
    """On an advertisement the deal or the news is the headline, and the subject its sender."""
    if mark(sheet.head.get("subject", ""), sheet.lexicon).search("{occasion}!*$|^{occasion} {of} "):
        return
    for row in sheet.rows:
        if row.role == "offer" and mark(row.item.title, sheet.lexicon).search("{deal}"):
            sheet.head["title"] = row.item.title
            _remove(row, sheet)
            return
    first = sheet.rows[0] if sheet.rows else None
    if not first or not mark(sheet.head.get("subject", ""), sheet.lexicon).search(
        "{owned}|{organisation}"
    ):
        return
    if first.kind == "remark" and 2 <= first.item.text.count(" ") < 9:
        sheet.head["title"] = first.item.text.removesuffix(".")
        _remove(first, sheet)
    elif first.role == "facts" and first.item.label.count(" ") >= 2:
        sheet.head["title"], first.item = first.item.label, replace(first.item, label="")


def _cover_head(sheet: Sheet) -> None:
    """A cover's author is set as a name of its own, which leaves the subtitle to the tagline."""
    for row in sheet.rows:
        if row.role == "signatures":
            row.place = "lead"


def _opening_remark(sheet: Sheet) -> Row | None:
    """The remark that reads as a line under the title, if there is one."""
    remarks = [row for row in sheet.rows if row.kind == "remark" and not row.heading]
    if not remarks or sheet.form in ("invoice", "letter"):
        return None
    first = remarks[0]
    words = mark(first.item.text[:200], sheet.lexicon)
    is_first = first is sheet.rows[0]
    if is_series(words):  # a menu's courses describe it, but elsewhere a long series is a list
        is_first = sheet.form in ("menu", "price-list") or (is_first and len(series(words)) <= 3)
    return first if is_first and 1 <= words.word_count <= _LONGEST_SUBTITLE else None


def _take_name(sheet: Sheet) -> str:
    """Remove and return the first remark that is nothing but a proper name."""
    for row in sheet.rows[:40]:
        text = mark(row.item.text[:80], sheet.lexicon)
        if (
            row.kind == "remark"
            and text.fullmatch("{name}")
            and (text.word_count > 1 or text.has("FIELD"))
        ):
            _remove(row, sheet)
            return text.raw
    return ""


def _named_title(sheet: Sheet) -> str:
    """A list of prices is titled with its business, and a property with its address."""
    if sheet.form in ("menu", "price-list"):
        return sheet.head.pop("brand", "") or _take_name(sheet)
    row = next((row for row in sheet.rows if row.kind == "address"), None)
    if sheet.form != "listing" or row is None:
        return ""
    _remove(row, sheet)
    if about := ", ".join(filter(None, (row.item.label, row.item.text))):
        sheet.set_head("subtitle", about)
    return row.item.value


def _title_from_rows(sheet: Sheet, topic: str) -> str:
    """With no subject named: the kind of occasion, else the first words that can stand alone."""
    if topic:
        text = mark(topic, sheet.lexicon)
        return name_case(text) if text.word_count <= 5 else topic
    for row in sheet.rows[:6]:
        if row.kind == "remark" or row.role == "offer":
            words = mark((row.item.text or row.item.title)[:400], sheet.lexicon)
            end = words.search(r"{sentence_end}") if words.word_count > _LONGEST_TITLE else None
            if end is None or end.before.word_count > _LONGEST_TITLE:
                end = words.search(r"{separator}|:") if words.word_count > _LONGEST_TITLE else None
            title = end.before if end else words
            if 0 < title.word_count <= _LONGEST_TITLE and not (
                row.item.value or (row.item.text and row.item.title)
            ):
                rest = (
                    (row.item.text or row.item.title)[len(words) - len(end.after) :].strip()
                    if end
                    else ""
                )
                row.role, row.item = "paragraph", Item(text=rest)
                if not rest:
                    _remove(row, sheet)
                return title.raw.removesuffix(".")
    if brand := sheet.head.pop("brand", "") or sheet.head.pop("kicker", ""):
        return brand
    if sheet.rows and (heading := sheet.rows[0].heading):
        for row in sheet.rows:
            row.heading = "" if row.heading == heading else row.heading
        return heading
    return ""
