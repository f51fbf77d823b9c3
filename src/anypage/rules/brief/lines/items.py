"""Reads lines that are one item each: a dish, a bullet, a blank to fill in, a minor heading."""

from msgspec.structs import replace

from anypage.core.outline import Item
from anypage.rules.brief.asides import could_be_aside
from anypage.rules.brief.invoice import read_billed
from anypage.rules.brief.labelled import LABELLED
from anypage.rules.brief.lines import rows
from anypage.rules.brief.lines.section import LONGEST_ROW, Section
from anypage.rules.brief.sheet import DATA_FORMS, PRICED_FORMS
from anypage.rules.text import Text

_PROSE = (
    r"{sentence_end}\w|{contact}|{ADDRESS}|{PERCENT} .* {so} |^{include}|^{ask} "
    r"| {verb} (?!{MONEY})"
)
_NOT_AN_ITEM = "{section}|{reference_label}|{known_label}|{party_label}"


def read_subsection(section: Section, at: int) -> int:
    """A minor heading with the prose under it, or a plan with its price and what it includes."""
    lines, sheet, last = section.lines, section.sheet, section.last_row
    if lines[at].kind != "heading":
        return 0
    heading, below = section.texts[at], section.texts[at + 1 : at + 2]
    price = next((text.raw for text in below if text.fullmatch(rows.LONE_PRICE)), "")
    first = at + 1 + bool(price)
    if (price or (last and last.item.points)) and sheet.form != "menu":
        span = section.span(first, lambda n: _is_included(section, n, first))
        points = tuple(section.texts[index].raw for index in span)
        sheet.add("cards", Item(title=heading.raw, value=price, points=points))
        return span.stop - at
    span = section.span(first, lambda index: lines[index].kind == "plain")
    text = section.joined(span)
    item = Item(title=heading.raw, value=price) if price else rows.priced_row(heading[:LONGEST_ROW])
    if item:
        sheet.add("priced", replace(item, text=f"{item.text} {text}".strip()))
    elif heading or text:
        sheet.add("cards", Item(title=heading.raw, text=text))
    return span.stop - at


def _is_included(section: Section, at: int, first: int) -> bool:
    line = section.lines[at]
    return line.is_listed or (line.kind == "plain" and (at == first or not line.follows_gap))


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
    readers = (_read_stacked, _read_amount, _read_priced, _read_detail)
    return next(filter(None, (read(section, at) for read in readers)), 0)


def _read_amount(section: Section, at: int) -> int:
    """On an invoice the last of several sums is the amount, and the others explain it."""
    hit = section.texts[at].fullmatch("(.*{MONEY}.*?)[ =]+({MONEY})")
    if not (hit and section.sheet.form == "invoice" and section.sheet.is_copy):
        return 0
    section.sheet.add("priced", Item(title=hit[1].raw, value=hit[2].raw))
    return 1


def _read_stacked(section: Section, at: int) -> int:
    """A name, perhaps a description, and the price, each on a line of its own."""
    words: list[str] = []
    for text in section.texts[at : at + 3] if section.sheet.form in PRICED_FORMS else ():
        if words and text.fullmatch(rows.LONE_PRICE):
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
    text = section.texts[at]
    has_signs = sheet.is_copy and sheet.has_currency and not text.search(r"\d[․‚]\d\d|{free}")
    item = rows.priced_row(text, line.bold, allow_bare=sheet.form in PRICED_FORMS and not has_signs)
    if item:
        sheet.add("priced", replace(item, title=f"{line.marker} {item.title}".strip()))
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
    if text.mask.endswith(".") and text.word_count > 4:
        return False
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
        glue = " " if is_nested and not above.is_listed else "\n"
        last.item = replace(last.item, text=glue.join(filter(None, (last.item.text, text.raw))))
    else:
        return 0
    return 1


def _describes(section: Section, at: int, above: Item) -> bool:
    """Whether a line tells of the priced or timed line just above it."""
    text, sheet, before = section.texts[at], section.sheet, section.texts[at - 1]
    own = above.value or above.label
    is_below_row = own and own in before.raw and own != before.raw
    if not is_below_row or sheet.form not in (*PRICED_FORMS, "schedule"):
        return False
    is_sentence = sheet.is_copy and sheet.form != "invoice" and text.search("{sentence_end}\\w")
    is_own = text.search(r"{contact}|{when}|^{known_label}|^{word}: |^[*†]") or (
        text.search("{entity}") and not is_sentence
    )
    if section.lines[at].is_listed or is_own or (not sheet.is_copy and could_be_aside(text)):
        return False
    # After the last item it may be a footnote, unless the others have descriptions too.
    is_between = any(text.search(r"{MONEY}|{TIME}|\d$") for text in section.texts[at + 1 : at + 2])
    others = (row.item for row in sheet.rows[-4:-1])
    is_usual = any(item.title and item.text for item in others) and not text.search("{only_note}")
    is_stanza = sheet.is_copy and section.lines[at - 1].follows_gap and not section.ends_brief
    return is_between or is_usual or is_stanza or bool(text.match("(?-i:(?=[a-z])){with} "))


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
    is_titled = words and (line.bold or len(words) > 2 * len(title))
    item = Item(title=title, text=words) if is_titled else Item(text=text.raw)
    if line.kind == "number" or section.heading.fullmatch("{steps_heading}"):
        sheet.add("steps", replace(item, label=line.marker.rstrip(".)")))
    elif section.heading.fullmatch("{tags_heading}") and words and ":" in text.mask:
        sheet.add("facts", Item(label=title, value=words))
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
