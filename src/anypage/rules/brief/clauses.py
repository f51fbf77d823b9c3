"""Finds where a clause ends, and offers it to each reader of facts in turn."""

from anypage.core.outline import Item
from anypage.rules.brief import amounts
from anypage.rules.brief.invoice import read_billed
from anypage.rules.brief.logistics import read_logistics
from anypage.rules.brief.sheet import PRICED_FORMS, Row, Sheet
from anypage.rules.brief.subject import SUBJECT_WITH_COMMA, read_subject
from anypage.rules.brief.units import first_run
from anypage.rules.text import Text

_BREAK = (  # not within "$4 / $5", nor in "Soup - $4"
    r"(?!(?<=\ue009) [/|] {MONEY}(?:[,;]|$))(?! - (?:{MONEY}|{number}(?:,|$))){separator}"
    r"|:(?= )|(?<=[^\x00-\u2fff]):"
)
_AMOUNT = r"{MONEY}|{PERCENT}|(?<![\w․‚])\d"
_SEAT = (
    r"(<label>{seat_label}) ?:? ?#?(<value>\w?\d{1,4}\w?|[a-z]{1,2}|{FIELD})"
    r"(?= {seat_label}| {entity}|$)"
)


def first_clause(text: Text, sheet: Sheet) -> tuple[Text, Text]:
    """Split at a comma, or at an "and" that joins two facts or brings a new request."""
    if sheet.awaits_subject and (whole := text.match(SUBJECT_WITH_COMMA)):
        return whole[0], whole.after
    cut = text.search(_BREAK)
    clause, rest = (cut.before, cut.after) if cut else (text.trim(), text[:0])
    for link in clause.finditer(" (?:{and}|{so}|{then}) "):
        if _divides(link.before, link[0], link.after, sheet):
            return link.before, text[link.found.start() :].trim()
    return clause, rest


def _divides(left: Text, link: Text, right: Text, sheet: Sheet) -> bool:
    if right.match("(?!{extension}){include}|{direction}|{ask} |(?:{article} )?{qr}"):
        return not sheet.is_copy
    if right.match("(?:{article} )?{known_label} {copula} |that |{new_clause}"):
        return True
    if link.fullmatch("{so}") and right.match("{known_label}") and right.search("{entity}"):
        return True
    if left.search("(?:{when}|{contact}|{ADDRESS})$") and right.search(r"\w.*{entity}"):
        return True
    if not right.search(_AMOUNT):
        return False
    if (sheet.form in PRICED_FORMS or left.has("MONEY")) and not link.fullmatch("{so}"):
        both_priced = left.match("{MONEY}") and right.has("MONEY")
        return bool(both_priced or left.search(rf"(?:{amounts.PRICE}|\d)\)?$"))
    return bool(left.search(_AMOUNT))


def read_facts(clause: Text, sheet: Sheet, previous: Row | None) -> list[Text] | None:
    """Note the facts in a clause, and return the parts that are left; None if it is prose."""
    if sheet.awaits_subject:
        sheet.awaits_subject = False
        if (left := read_subject(clause, sheet)) is not None:
            return left
    if read_billed(clause, sheet):
        return []
    if seat := clause.match(_SEAT):
        place = seat["value"].raw
        sheet.add(
            "facts", Item(label=seat["label"].raw, value=place if "{" in place else place.upper())
        )
        return [seat.after]
    if link := clause.match(r"([^()\ue001-\ue00c]{1,40}) \(({contact})\)(?=$| {deadline} )"):
        sheet.add("contacts", Item(label=link[1].raw, value=link[2].raw))
        return [link.after]
    run, amount = first_run(clause), clause.search("{MONEY}|{deal}")
    is_dish = sheet.form in PRICED_FORMS and (amount or clause.search(" {number}$"))
    starts_with_run = run and not is_dish and (not amount or run[0].start < amount.found.start())
    readers = [read_logistics] * bool(starts_with_run)
    readers += [amounts.read_deal, amounts.read_figure, amounts.read_prices, amounts.describe_price]
    readers += [read_logistics] * (not run)
    return next(
        (left for read in readers if (left := read(clause, sheet, previous)) is not None), None
    )
