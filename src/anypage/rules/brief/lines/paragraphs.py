"""Reads the lines that have no shape of their own: a request's sentences, or finished copy."""

from dataclasses import replace

from anypage.core.outline import Item
from anypage.rules.brief.amounts import PRICE
from anypage.rules.brief.labelled import LABELLED
from anypage.rules.brief.lines.section import LONGEST_ROW, Section
from anypage.rules.brief.logistics import read_bare_place
from anypage.rules.brief.prose import read_sentence
from anypage.rules.brief.sheet import Sheet
from anypage.rules.text import Text

_AHEAD = 60  # lines in which a price may still follow
_WRAPPED = 55  # a line this long may have been broken by an editor


def read_paragraph(section: Section, at: int) -> int:
    """Take a request's line apart; print finished copy as it stands, unless it is all facts."""
    sheet, text = section.sheet, section.texts[at]
    if not sheet.is_copy:
        sentences = text.sentences()
        is_last_line = section.ends_brief and at == len(section.lines) - 1
        for sentence in sentences:
            read_sentence(sentence, sheet, is_last=is_last_line and sentence is sentences[-1])
        return 1
    if _read_unmarked_item(section, at) or _read_sequel(section, at):
        return 1
    if not _is_one_of_many(section, at) and _read_pure_facts(text, sheet):
        return 1
    span = section.span(at, lambda index: index == at or _is_wrapped(section, index))
    sheet.remark(section.joined(span))
    return len(span)


def _is_one_of_many(section: Section, at: int) -> bool:
    """ "Quiet after 10pm" among other rules is a rule, and no time of day."""
    last = section.last_row
    is_next = section.heading and last and last.kind == "remark"
    is_fact = section.texts[at].search(r"{contact}|^{entity}|\w: ")
    return bool(is_next and not is_fact) and not section.lines[at].follows_gap


def _is_wrapped(section: Section, at: int) -> bool:
    line, above = section.lines[at], section.texts[at - 1]
    if line.kind != "plain" or line.follows_gap or len(above) < _WRAPPED:
        return False
    is_open = above.mask[-1] not in ".!?:" or line.text[:1].islower()
    return is_open and not section.texts[at].match(LABELLED)


def _read_unmarked_item(section: Section, at: int) -> bool:
    """Under "Ingredients" or "Skills", lines are items even without bullets."""
    heading, sheet, text, last = section.heading, section.sheet, section.texts[at], section.last_row
    if last and section.lines[at].follows_gap and text.search(r"\w: |^\*"):
        return False
    if text.fullmatch(PRICE):
        return False
    if heading.fullmatch("{tags_heading}") and ":" not in text.mask:
        tags = text.split("{separator}")
        if last and text.search("proficiency$"):
            last.item = Item(text=f"{last.item.text} · {text.raw}")
            return True
        if any(tag.word_count > 5 or tag.search("(?-i:^[a-z].* and )") for tag in tags):
            return False
        for tag in tags:
            sheet.add("tags", Item(text=tag.raw))
    elif heading.fullmatch("{steps_heading}"):
        sheet.add("steps", Item(text=text.raw))
    elif sheet.form == "menu" and heading and _is_dish(section, at):
        sheet.add("priced", Item(title=text.raw))
    elif (heading.fullmatch("{list_heading}") and text.word_count <= 12) or (
        sheet.form == "recipe" and heading and text.fullmatch(r"[\d½¼¾⅓⅔][^.:]{1,60}")
    ):
        sheet.add("list", Item(text=text.raw))
    else:
        return False
    return True


def _is_dish(section: Section, at: int) -> bool:
    """A dish of a set menu has no price. After dishes that have one, such a line is a footnote."""
    text, last = section.texts[at], section.last_row
    is_name = text.fullmatch(r"[^\d.:!*\ue001-\ue00c]{1,60}(?:\(.*\))?")
    is_footnote = text.search("{only_note}") or (
        last
        and last.item.value
        and not any(other.search(r"{MONEY}|\d$") for other in section.texts[at + 1 : at + _AHEAD])
    )
    return bool(is_name and not is_footnote) and not section.heading.search("{contact_label}")


def _read_sequel(section: Section, at: int) -> bool:
    """A venue under a date, a town under an address, or "Children free" under a price."""
    text, last, sheet = section.texts[at], section.last_row, section.sheet
    if last is None or section.lines[at].follows_gap or text.word_count > 8:
        return False
    if last.role == "priced" and (free := text.search(" ({free})$")):
        sheet.add("priced", Item(title=free.before.raw, value=free[1].raw))
        return True
    return read_bare_place(text, sheet, last)


def _read_pure_facts(text: Text, sheet: Sheet) -> bool:
    """Read a line on a trial sheet, and keep the result if no prose is left over."""
    is_labelled = len(text) < LONGEST_ROW and text.match(LABELLED)
    is_terse = len(text) < LONGEST_ROW and not text.search(r"{verb} |{pronoun} | = |\([^)]*{MONEY}")
    if not (is_labelled or (is_terse and text.search(r"{entity}|\d"))):
        return False
    trial = replace(sheet, head=dict(sheet.head), rows=[], asides=[], cues=[], unmet=[])
    for sentence in [text] if is_labelled else text.sentences():
        read_sentence(sentence, trial)
    remarks = [row for row in trial.rows if row.kind == "remark"]
    is_strip = text.search(" [|·•/] ") and len(remarks) < len(trial.rows)
    is_sentence = text.mask.endswith(".") and any(row.role == "chart" for row in trial.rows)
    if is_sentence or (remarks and not is_strip):
        return False
    if any(row.role == "contacts" for row in trial.rows):
        if remarks and sheet.form == "resume" and "subtitle" not in trial.head:
            job = remarks[0].item.text
            if sheet.mark(job).search("{job}"):
                trial.head["subtitle"] = trial.take(remarks.pop(0)).text
        for row in remarks:  # the town in "ana@example.com | Lisbon"
            if not sheet.mark(row.item.text).fullmatch(r"(?:\S+ ){3,}\S+[.!]"):  # no sentence
                row.role, row.kind, row.item = "contacts", "", Item(value=row.item.text)
    sheet.head = trial.head
    sheet.rows += trial.rows
    sheet.asides += trial.asides
    sheet.cues += trial.cues
    return True
