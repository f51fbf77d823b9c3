"""Finds the shape of a whole brief: whether it is finished copy, its title and its last words."""

from itertools import pairwise

from anypage.core.outline import Item
from anypage.rules.brief.asides import is_aside_sentence
from anypage.rules.brief.lines import rows
from anypage.rules.brief.lines.headings import SAMPLE_CHARS, heads, sample, stanza
from anypage.rules.brief.lines.markdown import Line
from anypage.rules.brief.sheet import PRICED_FORMS, Sheet
from anypage.rules.category import mentions

_LONGEST_TITLE = 12  # words
_LONGEST_REQUEST = 9  # lines; in a longer text "add" and "include" are the page's own words


def is_finished_copy(lines: list[Line], sheet: Sheet) -> bool:
    """Whether the lines are the page's own text, and not a description of it."""
    if any(line.kind in ("heading", "table") for line in lines):
        return True
    texts = [sample(line, sheet) for line in lines[:60] if line.text]
    if sum(bool(text.fullmatch("{section}:?")) for text in texts) >= 2:
        return True
    gives_orders = any(text.search("(?:^|[.,] ){include} ") for text in texts[:-1])
    if len(texts) < 3 or (gives_orders and len(texts) <= _LONGEST_REQUEST):
        return False
    if sheet.form == "letter" and any(text.match("{salutation}") for text in texts):
        return True
    typed = sum(text.raw[0].islower() and not text.match("{contact}") for text in texts)
    most_typed = 0.5 if len(texts) > _LONGEST_REQUEST else 0.4  # a menu's descriptions
    return typed <= len(texts) * most_typed and (len(texts) >= 5 or texts[0].word_count <= 6)


def without_closing_aside(lines: list[Line], sheet: Sheet) -> list[Line]:
    """Pasted copy may end with a word to the designer."""
    if not lines or lines[-1].kind != "plain" or len(lines[-1].text) > SAMPLE_CHARS:
        return lines
    words = sheet.mark(lines[-1].text.strip("()"))
    is_explicit = words.search("{direction}|{design_noun}|{thanks}|{size}")
    if (
        is_explicit
        and words.search("{mood}|{colour}|{size}")
        and is_aside_sentence(words, allow_colours=True)
    ):
        sheet.asides.append(lines[-1].text)
        return lines[:-1]
    return lines


def without_title(lines: list[Line], sheet: Sheet) -> list[Line]:
    """Note the top heading, or else the first line, and the short lines around it."""
    worded = [line for line in lines if line.text or line.cells]
    top = _take_top_heading(worded, sheet) or _take_first_line(worded, sheet)
    top = top or _take_holder(worded, sheet)
    if top is None:
        return lines
    index = next(index for index, line in enumerate(worded) if line is top)
    if index == 1 and _is_headline(worded[0], sheet):
        sheet.set_head("kicker", _take_text(worded[0]))
    below = worded[index + 1 : index + 9]
    if below and sheet.form != "letter" and _is_subtitle(below, sheet):
        sheet.set_head("subtitle", _take_text(below[0]))
    return [line for line in lines if line.text or line.cells or line.images]


def _take_text(line: Line) -> str:
    """Empty a line of its words. Its pictures stay."""
    words, line.text, line.kind = line.text, "", "plain"
    return words


def _take_top_heading(lines: list[Line], sheet: Sheet) -> Line | None:
    levels = [line.level for line in lines if line.kind == "heading"]
    for line in lines[:4]:
        if line.kind == "heading" and line.level == min(levels):
            is_single = line.level == 1 or levels.count(line.level) == 1
            is_sole_top = line.level == 1 and levels.count(1) == 1
            if not is_single or (sample(line, sheet).fullmatch("{section}") and not is_sole_top):
                return None
            sheet.set_head("title", _take_text(line))
            return line
    return None


def _take_first_line(lines: list[Line], sheet: Sheet) -> Line | None:
    if not lines or sheet.is_titled or not _is_headline(lines[0], sheet):
        return None
    top = lines[0]
    is_named = len(lines) > 1 and _is_headline(lines[1], sheet)
    if sheet.form in PRICED_FORMS and "topic" in sheet.head and _heads_prices(lines, sheet):
        return None
    if _is_kind(top) and is_named and not _heads_prices(lines[1:], sheet):
        sheet.set_head("topic", _take_text(top))
        top = lines[1]
    if kind := sample(top, sheet).match("({occasion}): (?=\\S)"):  # "Workshop: Sourdough"
        sheet.set_head("kicker", kind[1].raw)
        top.text = top.text[kind.found.end() :]
    is_sender = sheet.form == "letter" and sheet.category.name != "press release"
    sheet.set_head("brand" if is_sender else "subject", _take_text(top))
    return top


def _take_holder(lines: list[Line], sheet: Sheet) -> Line | None:
    """A resume copied from two columns has its name further down, above a job title."""
    is_open = sheet.form == "resume" and not sheet.is_titled
    for at, (line, below) in enumerate(pairwise(lines[:40] if is_open else ())):
        name = sample(line, sheet)
        is_name = name.fullmatch("(?!{section}$)(?=.* ){name}") and not name.search("{job}")
        if line.follows_gap and is_name and sample(below, sheet).search("{job}"):
            sheet.set_head("subject", _take_text(line))
            for town in stanza(lines[at + 2 :]):
                sheet.add("contacts", Item(value=_take_text(town)))
            return line
    return None


def _heads_prices(lines: list[Line], sheet: Sheet) -> bool:
    """Whether the first line is a section's name: others like it stand above prices too."""
    openers = [line for line in lines[1:] if line.follows_gap and line.text.isupper()]
    is_alike = lines[0].text.isupper() and bool(openers) and bool(stanza(lines[1:2]))
    return is_alike and rows.priced_row(sample(lines[1], sheet), allow_bare=True) is not None


def _is_kind(line: Line) -> bool:
    return any(m.start == 0 and m.end == len(line.text) for m in mentions(line.text))


def _is_headline(line: Line, sheet: Sheet) -> bool:
    text = sample(line, sheet)
    if (
        text.search(r"\w,\w.*\w,\w")
        or "\t" in line.text
        or line.kind not in ("plain", "heading")
        or not 0 < text.word_count <= _LONGEST_TITLE
    ):
        return False
    if (
        sheet.form in PRICED_FORMS
        and sheet.form != "invoice"
        and rows.priced_row(text, allow_bare=True)
    ):
        return False
    is_other = text.search(
        r"^(?:{known_label}|{steering_label}) ?:|:$|^{section}$|^{salutation}|{contact}|^{entity}"
    )
    return not is_other and not text.search(r"{sentence_end}\w")


def _is_subtitle(lines: list[Line], sheet: Sheet) -> bool:
    """Whether the first of the lines below the title belongs to it."""
    line, text, below = lines[0], sample(lines[0], sheet), lines[1:2]
    if line.kind == "heading":
        return bool(below) and below[0].kind == "heading" and below[0].level <= line.level
    if line.kind != "plain" or text.word_count > 16 or "\t" in line.text:
        return False
    if sheet.form == "newsletter" and not line.follows_gap and not text.search("{contact}"):
        return True  # the issue and its date
    if text.search(r"{contact}|^{entity}|:|^{section}$|\.{3}|__|\|| (?!{year}){number}$"):
        return False
    if text.search("{entity}") and any(map(str.isdigit, line.text)):
        return False
    if not below:
        return True
    following = sample(below[0], sheet)
    if following.fullmatch(rows.LONE_PRICE) or (sheet.form == "invoice" and stanza(below)):
        return False  # a dish above its price, or a name above its address
    is_wrapped = stanza(below) and below[0].text[:1].islower() and not following.match("{contact}")
    is_opener = line.follows_gap and len(stanza(lines[1:3])) == 2 and text.word_count <= 3
    is_opener = is_opener and (sheet.form == "menu" or ": " in following.mask)
    return not (is_wrapped and sheet.form not in PRICED_FORMS) and not (
        is_opener or heads(lines, 0, sheet)
    )


def join_step_numbers(lines: list[Line], sheet: Sheet) -> list[Line]:
    """ "Step 1" on a line of its own numbers the next line, and "14. Juni" numbers nothing."""
    kept: list[Line] = []
    for line in lines:
        if line.kind == "number" and sample(line, sheet).match("{month}"):
            line.kind, line.text, line.marker = "plain", f"{line.marker} {line.text}", ""
        if kept and line.kind == "plain" and sample(kept[-1], sheet).fullmatch(r"step \d\d?:?"):
            sheet.cues.append(words := kept.pop().text)
            line.kind, line.marker = "number", words.split()[-1].rstrip(":")
        kept.append(line)
    return kept


def split_closing(lines: list[Line], sheet: Sheet) -> tuple[list[Line], list[Line]]:
    """A letter's "Sincerely," with the name, position and postscript below it."""
    for index in range(max(0, len(lines) - 8), len(lines) - 1) if sheet.form == "letter" else ():
        if sample(lines[index], sheet).fullmatch("{closing}[,.]?"):
            return lines[:index], lines[index:]
    return lines, []
