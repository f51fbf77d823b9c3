"""Settles each row's role and place, once the whole brief is known."""

from collections import Counter
from dataclasses import replace as changed
from itertools import pairwise

from msgspec.structs import replace

from anypage.core.outline import Item, Role
from anypage.rules.brief.sheet import DATA_FORMS, EVENT_FORMS, PRICED_FORMS, Row, Sheet
from anypage.rules.brief.timetable import arrange_week
from anypage.rules.brief.wording import capitalise, is_series, series
from anypage.rules.quantities import bar_lengths, with_shared_unit

_CONTACT_LEAD = r"(?:\S+ ){0,2}\S+\?|{contact_label} {name}"
_CITY = "{capitalised}|{name}(?:, {name}){1,2}"
_SHORT_REMARK = 7  # words
_QR_FORMS = ("poster", "listing", "sign")
_STUB_LABEL = r"{seat_label}|(?:\w+ )?(?:{reference_label}|no\W?|#)"


def settle_rows(sheet: Sheet) -> None:
    """Run the steps below in order."""
    for step in (
        _settle_series,
        _settle_questions,
        _settle_remarks,
        _settle_descriptions,
        _settle_currency,
        _settle_prices,
        _settle_numbers,
        _settle_hours,
        _settle_times,
        arrange_week,
        _settle_facts,
        _settle_qr,
        _settle_places,
    ):
        step(sheet)


def _settle_series(sheet: Sheet) -> None:
    """A remark that only lists things becomes a list, and a short one with a number a contact."""
    rows: list[Row] = []
    for row in sheet.rows:
        is_loose = row.kind == "remark" and len(row.item.text) < 300 and sheet.form != "letter"
        text = sheet.mark(row.item.text if is_loose else "")
        is_sentence = row.is_copy and text.raw.endswith(".")
        if not (row.heading or is_sentence) and text.word_count <= 8 and text.search("{contact}"):
            item = Item(value=text.raw.removesuffix("."))
            rows.append(changed(row, role="contacts", kind="", item=item))
        elif sheet.form == "resume" and not row.heading and text.fullmatch(_CITY):
            rows.append(changed(row, role="contacts", kind="", item=Item(value=text.raw)))
        elif sheet.form in ("banner", "social") and text.fullmatch(r"{action}(?: \S+){0,4}"):
            rows.append(changed(row, role="offer", kind="", item=Item(title=text.raw.rstrip("."))))
        elif (
            is_series(text)
            and len(series(text)) > 3
            and not row.is_copy
            and sheet.form not in PRICED_FORMS
        ):
            rows += [
                changed(row, role=_list_role(sheet), kind="", item=Item(text=part.raw))
                for part in series(text)
            ]
        else:
            rows.append(row)
    sheet.rows = rows


def _settle_questions(sheet: Sheet) -> None:
    """ "Questions?" or "Contact Linh" belongs to the number that follows it."""
    for row, following in pairwise(sheet.rows):
        is_lead = row.kind == "remark" and following.role == "contacts"
        if is_lead and sheet.mark(row.item.text).fullmatch(_CONTACT_LEAD):
            label = f"{row.item.text} {capitalise(following.item.label)}".strip()
            row.item, following.item = Item(), replace(following.item, label=label)
    sheet.rows = [row for row in sheet.rows if row.item != Item() or row.kind != "remark"]


def _list_role(sheet: Sheet) -> Role:
    return "checklist" if sheet.category.name == "checklist" else "list"


def _settle_remarks(sheet: Sheet) -> None:
    """Several short remarks are a list, and what follows a recipe's ingredients is its method."""
    if sheet.form in ("letter", "invitation", "certificate", "invoice", "cover"):
        return
    if sheet.form == "recipe" and not sheet.is_copy:
        listed = [n for n, row in enumerate(sheet.rows) if row.role == "list"]
        method = [row for row in sheet.rows[listed[-1] :] if row.kind == "remark"] if listed else []
        for row in method:
            row.role, row.kind = "steps" if len(method) > 1 else "paragraph", ""
    remarks = [row for row in sheet.rows if row.kind == "remark" and row.role == "paragraph"]
    short = [row for row in remarks if _is_short(row)]
    counts = Counter(row.section for row in short)
    counts.update(
        row.section for row in sheet.rows if row.role == "list" and row.is_copy == bool(row.heading)
    )
    prose = {row.section for row in remarks if row.is_copy and not _is_short(row)}
    for row in short:
        if counts[row.section] >= 3 and row.section not in prose:
            row.role = _list_role(sheet)
            row.item = row.item if row.is_copy else Item(text=row.item.text.removesuffix("."))


def _settle_descriptions(sheet: Sheet) -> None:
    """Several names that each have a description are cards, not facts."""
    wordy = [
        row
        for row in sheet.rows
        if row.item.label
        and row.role == "facts"
        and not row.kind
        and row.item.value.count(" ") >= 4
    ]
    for row in wordy if len(wordy) >= 3 else ():
        row.role, row.item = "cards", Item(title=row.item.label, text=row.item.value)


def _is_short(row: Row) -> bool:
    return len(row.item.text.split()) <= _SHORT_REMARK and len(row.item.text) < 60


def _settle_prices(sheet: Sheet) -> None:
    """On a page that is no list of prices, one price is an offer and two or three are facts."""
    priced = [
        row for row in sheet.rows if row.role == "priced" and not (row.heading and row.item.title)
    ]
    if (
        sheet.form in PRICED_FORMS
        or len(priced) > 3
        or any(row.item.note or row.item.image for row in priced)
    ):
        return
    has_offer = any(row.role == "offer" for row in sheet.rows)
    for row in priced:
        item = row.item
        if (
            len(priced) == 1
            and "ticket" not in sheet.category.name
            and not (has_offer and item.title)
        ):
            row.role, row.item = "offer", Item(label=item.title, value=item.value, text=item.text)
        else:
            label = item.title or (sheet.lexicon.label("price") if len(priced) == 1 else "")
            text = item.text if label else ""
            row.role, row.item = (
                "facts",
                Item(label=label or item.text, value=item.value, text=text),
            )


def _settle_numbers(sheet: Sheet) -> None:
    """Three numbers of one unit make a chart; others are figures."""
    groups: dict[tuple[str, int, str, bool], list[Row]] = {}
    for row in sheet.rows:
        if row.role in ("chart", "figures"):
            key = (row.role, row.section, row.heading, row.item.value.endswith("%"))
            groups.setdefault(key, []).append(row)
    for (role, *_), rows in groups.items():
        values = [row.item.value for row in rows]
        if not any(row.item.label for row in rows):  # "$6.2M, 7.4, $8.9M"
            values = with_shared_unit(values)
        lengths = bar_lengths(values)
        is_whole = values[0].endswith("%") and 97 <= sum(lengths) <= 103
        is_comparison = role == "chart" and (
            rows[0].heading or not values[0].isdigit() or len(rows) > 3
        )
        if (
            len(lengths) >= 3
            and (is_whole or is_comparison)
            and not any(row.item.text for row in rows)
        ):
            for row, value, length in zip(rows, values, lengths, strict=True):
                row.role, row.item = "chart", replace(row.item, value=value, number=length)
        else:
            for row in rows:
                row.role = "figures" if sheet.form in (*DATA_FORMS, "listing") else "facts"


def _settle_currency(sheet: Sheet) -> None:
    """In a list typed as "cut $32, buzz 20", every price gets the currency."""
    priced = [
        row
        for row in sheet.rows
        if row.role == "priced" and not row.is_copy and sheet.form != "invoice"
    ]
    for row, value in zip(
        priced, with_shared_unit([row.item.value for row in priced]), strict=True
    ):
        row.item = replace(row.item, value=value)


def _settle_hours(sheet: Sheet) -> None:
    """With several days, each followed by its hours, the day is the label of its hours."""
    pairs = [
        (day, hours)
        for day, hours in pairwise(sheet.rows)
        if (day.kind, hours.kind) == ("date", "time") and not (day.item.label or hours.item.label)
    ]
    for day, hours in pairs if len(pairs) > 1 or sheet.form in PRICED_FORMS else ():
        day.kind, day.item = "", replace(sheet.take(hours), label=day.item.value)


def _settle_times(sheet: Sheet) -> None:
    """Several things that each have a time are a schedule."""
    timed = [
        row for row in sheet.rows if row.role == "facts" and row.kind == "time" and row.item.label
    ]
    if len(timed) >= (2 if sheet.form == "schedule" else 4):
        for row in timed:
            item = row.item
            row.role, row.item = (
                "schedule",
                Item(label=item.value, title=item.label, text=item.text),
            )


def _settle_facts(sheet: Sheet) -> None:
    """Give the only date, time and venue their neutral labels; other addresses are contacts."""
    facts = [row for row in sheet.rows if row.role == "facts" and row.kind]
    is_dated = any(row.kind == "date" for row in facts)
    is_event = sheet.form in EVENT_FORMS or (sheet.form == "social" and is_dated)
    bare = Counter(row.kind.replace("address", "place") for row in facts if not row.item.label)
    for row in facts:
        kind, item = row.kind.replace("address", "place"), row.item
        is_issued = kind == "date" and (
            sheet.form in ("certificate", "invoice") or sheet.category.name == "memo"
        )
        if kind == "place" and (sheet.form in ("card", "resume") or not (is_event or item.label)):
            value = ", ".join(filter(None, (item.value, item.text)))
            row.role, row.item = "contacts", Item(label=item.label, value=value)
        elif not item.label and bare[kind] == 1 and (is_event or is_issued):
            is_day = kind == "date" and not any(c.isdigit() or c == "{" for c in item.value)
            row.item = replace(item, label=sheet.lexicon.label("when" if is_day else kind))


def _settle_places(sheet: Sheet) -> None:
    """Say what belongs on a ticket's stub, in a sidebar, with the title or at the foot."""
    for row in sheet.rows:
        if row.role == "facts" and sheet.form == "ticket":
            row.place = "aside" if sheet.mark(row.item.label).fullmatch(_STUB_LABEL) else "body"
        elif row.role == "signatures" and sheet.form == "cover":
            row.place = "lead"  # the author
        elif row.role == "contacts" and sheet.category.name == "lost pet poster":
            row.role = "facts"  # whom to call is the point of the page
        elif row.role == "contacts" and sheet.form == "resume":
            row.place = "aside"
        elif row.role in ("contacts", "note") and not row.heading and row.place == "body":
            row.place = "body" if sheet.form in ("card", "letter") else "footer"


def _settle_qr(sheet: Sheet) -> None:
    """A QR code that was asked for gets the brief's link; a poster with one link gets a code."""
    asked = [row for row in sheet.rows if row.role == "qr"]
    links = [
        hit[0].raw
        for row in sheet.rows
        if row.role != "qr" and (asked or row.role == "contacts")
        for hit in sheet.mark(f"{row.item.value} {row.item.text}").finditer("{URL}")
    ]
    if not asked and len(links) == 1 and sheet.form in _QR_FORMS:
        asked = [sheet.add("qr", Item())]
    for row in asked:
        link = row.item.value or next(iter(links), "")
        if not link:
            sheet.unmet.append("a QR code, which needs a link")
        elif "@" in link and "/" not in link:
            link = f"mailto:{link}"
        elif "://" not in link and not link.startswith("{{"):
            link = f"https://{link}"
        row.item = Item(value=link)
    sheet.rows = [row for row in sheet.rows if row.role != "qr" or row.item.value]
