"""Reads lines that are one item each: a dish, a bullet, a blank to fill in, a minor heading."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.engines.reading.brief.asides import could_be_aside
from anypage.engines.reading.brief.invoice import read_billed
from anypage.engines.reading.brief.labelled import LABELLED
from anypage.engines.reading.brief.lines import rows
from anypage.engines.reading.brief.lines.section import LONGEST_ROW, Section
from anypage.engines.reading.brief.sheet import DATA_FORMS, PRICED_FORMS
from anypage.engines.reading.text import Text

_PROSE = (
    r"{sentence_end}\w|{contact}|{ADDRESS}|{PERCENT} .* {so} |^{include}|^{ask} "
    r"| {verb} (?!{MONEY})"
)
_NOT_AN_ITEM = "{section}|{reference_label}|{known_label}|{party_label}"


def read_subsection(section: Section, at: int) -> int:
    """A minor heading with the prose under it."""
    if section.lines[at].kind != "heading":
        return 0
    span = section.span(at + 1, lambda index: section.lines[index].kind == "plain")
    heading, text = section.texts[at], section.joined(span)
    if item := rows.priced_row(heading[:LONGEST_ROW]):
        section.sheet.add("priced", replace(item, text=f"{item.text} {text}".strip()))
    elif heading or text:
        section.sheet.add("cards", Item(title=heading.raw, text=text))
    return 1 + len(span)


def read_row(section: Section, at: int) -> int:
    """Blanks to fill in, a billed line, a priced one, or the description of the one above."""
    text, sheet = section.texts[at], section.sheet
    if len(text) > LONGEST_ROW or section.lines[at].kind in ("task", "code"):
        return 0
    labels = rows.field_labels(text)
    for label in labels:
        sheet.add("fields", Item(label=label))
    if labels or not text or ("," not in text.mask and read_billed(text, sheet)):
        return 1
    return _read_stacked(section, at) or _read_priced(section, at) or _read_detail(section, at)


def _read_stacked(section: Section, at: int) -> int:
    """A name, perhaps a description, and the price, each on a line of its own."""
    words: list[str] = []
    for text in section.texts[at : at + 3] if section.sheet.form in PRICED_FORMS else ():
        if words and text.fullmatch("{MONEY}|{number}"):
            item = Item(title=words[0], text=" ".join(words[1:]), value=text.raw)
            section.sheet.add("priced", item)
            return len(words) + 1
        if text.search(r"{MONEY}|\d$"):
            break
        words.append(text.raw)
    return 0


def _read_priced(section: Section, at: int) -> int:
    line, sheet = section.lines[at], section.sheet
    if not _could_be_priced(section, at):
        return 0
    item = rows.priced_row(section.texts[at], line.bold, allow_bare=sheet.form in PRICED_FORMS)
    if item:
        sheet.add("priced", replace(item, label=line.marker))
    return int(item is not None)


def _could_be_priced(section: Section, at: int) -> bool:
    """Leaders or a place in a priced list settle it. Any other line must not read as prose."""
    line, text, sheet = section.lines[at], section.texts[at], section.sheet
    is_among_prices = section.last_row is not None and section.last_row.role == "priced"
    if text.search(r"\.{3}|…") or (line.is_listed and (is_among_prices or sheet.form == "menu")):
        return True
    labelled = text.match(LABELLED)
    if (
        labelled
        and labelled["label"].search(_NOT_AN_ITEM)
        and not labelled["value"].fullmatch("{MONEY}")
    ):
        return False
    if text.search(_PROSE) and not text.match("[^.]{1,40} - "):
        return False
    if not (sheet.is_copy or line.is_listed) and text.match("[^-]*, .*{MONEY}"):
        return False
    if sheet.form in PRICED_FORMS:
        return True
    is_in_list = sheet.heading or (line.is_listed and not labelled)
    return (
        bool(is_in_list)
        and not text.search("{when}")
        and sheet.form not in (*DATA_FORMS, "resume", "letter")
    )


def _read_detail(section: Section, at: int) -> int:
    """A line that belongs to the item above it: nested under it, or describing a dish or talk."""
    line, text, last = section.lines[at], section.texts[at], section.last_row
    if (
        last is None
        or line.follows_gap
        or last.role not in ("priced", "schedule", "cards", "steps", "list")
    ):
        return 0
    above = section.lines[at - 1]
    is_nested = (
        line.level > 1
        and (above.is_listed or above.level > 1)
        and not section.heading.fullmatch("{tags_heading}")
    )
    if is_nested and line.is_listed and last.role != "priced":
        last.item = replace(last.item, points=(*last.item.points, text.raw))
    elif is_nested and last.item.text and not last.item.title and not line.is_listed:
        last.item = replace(last.item, title=last.item.text, text=text.raw)
    elif is_nested or _describes(section, at, last.item):
        last.item = replace(last.item, text=" ".join(filter(None, (last.item.text, text.raw))))
    else:
        return 0
    return 1


def _describes(section: Section, at: int, above: Item) -> bool:
    if above.text or not (above.value or above.label):
        return False
    text, sheet = section.texts[at], section.sheet
    is_own = section.lines[at].is_listed or text.search(r"{entity}|^{known_label}|\w: ")
    if (
        is_own
        or sheet.form not in (*PRICED_FORMS, "schedule")
        or (not sheet.is_copy and could_be_aside(text))
    ):
        return False
    # After the last item it may be a footnote, unless the others have descriptions too.
    is_between = any(text.search(r"{MONEY}|{TIME}|\d$") for text in section.texts[at + 1 : at + 2])
    return is_between or any(row.item.title and row.item.text for row in sheet.rows[-4:-1])


def read_listed(section: Section, at: int) -> int:
    """A bullet, a numbered step or a task."""
    line, text, sheet = section.lines[at], section.texts[at], section.sheet
    if not (line.is_listed or line.kind == "code") or not text:
        return 0
    if line.kind == "task" or sheet.category.name == "checklist":
        sheet.add("checklist", Item(label=line.marker, text=text.raw))
        return 1
    if line.kind == "bullet" and len(text) < LONGEST_ROW and _is_fact(text, section):
        return 0
    title, words = rows.title_and_text(text, line.bold)
    is_titled = words and (line.bold or len(words) > len(title))
    item = Item(title=title, text=words) if is_titled else Item(text=text.raw)
    if line.kind == "number" or section.heading.fullmatch("{steps_heading}"):
        sheet.add("steps", replace(item, label=line.marker.rstrip(".)")))
    elif section.heading.fullmatch("{tags_heading}") and text.word_count <= 4:
        sheet.add("tags", Item(text=text.raw))
    else:
        sheet.add("list", item)
    return 1


def _is_fact(text: Text, section: Section) -> bool:
    """Whether a bullet is a fact in its own right, such as "Date: May 5"."""
    if labelled := text.match(LABELLED):
        is_familiar = labelled["label"].fullmatch("{known_label}|{steering_label}")
        if is_familiar or labelled["value"].fullmatch(r"{entity}|{quantity}(?: \w+)?"):
            return True
    is_request = not section.sheet.is_copy and not section.heading
    is_telling = is_request and text.search("{entity}|{direction}|{design_noun}")
    return bool(is_telling or text.fullmatch(r"(?:{word} ){0,2}\(?{contact}\)?"))
