"""Finds the shape of a whole brief: its title, its headings, its closing words."""

from anypage.engines.reading.brief.asides import is_aside_sentence
from anypage.engines.reading.brief.lines import rows
from anypage.engines.reading.brief.lines.markdown import Line
from anypage.engines.reading.brief.sheet import PRICED_FORMS, Sheet
from anypage.engines.reading.category import mentions
from anypage.engines.reading.text import Text

_LONGEST_HEADING = 6  # words
_LONGEST_TITLE = 12
_SAMPLE_CHARS = 200  # of a line, enough to tell its kind


def is_finished_copy(lines: list[Line], sheet: Sheet) -> bool:
    """Whether the lines are the page's own text, and not a description of it."""
    if any(line.kind in ("heading", "table") for line in lines):
        return True
    texts = [_text(line, sheet) for line in lines[:60] if line.text]
    if sum(bool(text.fullmatch("{section}:?")) for text in texts) >= 2:
        return True
    if len(texts) < 3 or any(text.search("(?:^|[.,] ){include} ") for text in texts[:-1]):
        return False
    if sheet.form == "letter" and any(text.match("{salutation}") for text in texts):
        return True
    typed = sum(text.raw[0].islower() and not text.match("{contact}") for text in texts)
    return typed <= len(texts) * 0.4 and (len(texts) >= 5 or texts[0].word_count <= 6)


def _text(line: Line, sheet: Sheet) -> Text:
    return sheet.mark(line.text[:_SAMPLE_CHARS])


def without_closing_aside(lines: list[Line], sheet: Sheet) -> list[Line]:
    """Pasted copy may end with a word to the designer."""
    if not lines or lines[-1].kind != "plain" or len(lines[-1].text) > _SAMPLE_CHARS:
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
    if top is None:
        return lines
    index = next(index for index, line in enumerate(worded) if line is top)
    if index == 1 and _is_headline(worded[0], sheet):
        sheet.set_head("kicker", _take_text(worded[0]))
    below = worded[index + 1 : index + 3]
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
            if not is_single or (_text(line, sheet).fullmatch("{section}") and not is_sole_top):
                return None
            sheet.set_head("title", _take_text(line))
            return line
    return None


def _take_first_line(lines: list[Line], sheet: Sheet) -> Line | None:
    if not lines or sheet.is_titled or not _is_headline(lines[0], sheet):
        return None
    top = lines[0]
    if _is_kind(top) and len(lines) > 1 and _is_headline(lines[1], sheet):
        sheet.set_head("topic", _take_text(top))
        top = lines[1]
    if kind := _text(top, sheet).match("({occasion}): (?=\\S)"):  # "Workshop: Sourdough"
        sheet.set_head("kicker", kind[1].raw)
        top.text = top.text[kind.found.end() :]
    sheet.set_head("brand" if sheet.form == "letter" else "subject", _take_text(top))
    return top


def _is_kind(line: Line) -> bool:
    return any(m.start == 0 and m.end == len(line.text) for m in mentions(line.text))


def _is_headline(line: Line, sheet: Sheet) -> bool:
    text = _text(line, sheet)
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


def _is_subtitle(below: list[Line], sheet: Sheet) -> bool:
    line, text = below[0], _text(below[0], sheet)
    if line.kind == "heading":
        return len(below) > 1 and below[1].kind == "heading" and below[1].level <= line.level
    if (
        line.kind != "plain"
        or text.word_count > 16
        or text.search(r"{contact}|^{entity}|:|^{section}$|\.{3}|__|\t|\|")
    ):
        return False
    if text.search("{entity}") and any(map(str.isdigit, line.text)):
        return False
    if len(below) > 1 and _text(below[1], sheet).fullmatch("{MONEY}|{number}"):
        return False  # a dish above its price
    is_wrapped = (
        len(below) > 1
        and not below[1].follows_gap
        and below[1].text[:1].islower()
        and sheet.form not in PRICED_FORMS
        and not _text(below[1], sheet).match("{contact}")
    )
    return not is_wrapped and not _heads(line, below[1:], sheet) and not text.search(r" {number}$")


def _promote_headings(lines: list[Line], sheet: Sheet) -> None:
    """Plain text has headings too: capitals, a colon, a familiar word, or rows beneath."""
    for index, line in enumerate(lines):
        if line.kind == "number" and _text(line, sheet).match("{month}"):
            line.kind, line.text, line.marker = "plain", f"{line.marker} {line.text}", ""
        if line.kind == "plain" and _heads(line, lines[index + 1 : index + 3], sheet):
            is_job = sheet.form == "resume" and not _text(line, sheet).search("^{section}:?$|:$")
            if not is_job or (
                line.text.isupper() and line.follows_gap and len(line.text.split()) < 3
            ):
                line.kind, line.level, line.text = "heading", 0, line.text.rstrip(": ")


def _heads(line: Line, below: list[Line], sheet: Sheet) -> bool:
    text = _text(line, sheet)
    if not below or not 0 < text.word_count <= _LONGEST_HEADING or text.search(r"[.!?,]$|: ?\S|__"):
        return False
    following = _text(below[0], sheet)
    if text.fullmatch("(?:{ordinal_unit} \\d\\d?\\W*)?{DATE}:?|{ordinal_unit} \\d\\d?:?"):
        return bool(
            following.match("{TIME} ?.")
            and len(below) > 1
            and sheet.form in ("schedule", "planner")
        )
    if text.search(r"{entity}|\d$") or below[0].kind == "heading":
        return False
    if any(_text(other, sheet).fullmatch("{MONEY}") for other in below[:1]):
        return False
    if text.fullmatch("{section}|.+:") or line.bold == line.text:
        return (
            not sheet.awaits_subject
            or bool(text.fullmatch("{section}:?"))
            or below[0].kind != "plain"
        )
    if sheet.awaits_subject:
        return False
    has_rows = (below[0].is_listed or below[0].kind == "table") or (
        sheet.form in PRICED_FORMS and rows.priced_row(following, allow_bare=True) is not None
    )
    is_shouted = line.text.isupper() and not below[0].text.isupper()
    is_set_off = line.follows_gap and not below[0].follows_gap and text.word_count <= 4
    is_over_prose = is_set_off and following.word_count > 12
    return (is_shouted and (has_rows or is_set_off)) or (has_rows and is_set_off) or is_over_prose


def sections_of(lines: list[Line], sheet: Sheet) -> list[tuple[str, list[Line]]]:
    """Lines by heading. A minor heading stays in its section when only prose follows it."""
    _promote_headings(lines, sheet)
    sections: list[tuple[str, list[Line]]] = [("", [])]
    major = min((line.level for line in lines if line.kind == "heading" and line.level), default=0)
    for index, line in enumerate(lines):
        heading, body = sections[-1]
        if line.kind == "heading" and not _is_minor(
            line, major, lines[index + 1 : index + 2], sheet
        ):
            is_parent = heading and not body and line.level > major
            name = f"{sections.pop()[0]} · {line.text}" if is_parent else line.text
            sections.append((name, [Line("", images=line.images)] if line.images else []))
        elif heading and body and _leaves_section(line, body[-1], sheet):
            sections.append(("", [line]))
        else:
            body.append(line)
    return sections


def _is_minor(line: Line, major: int, below: list[Line], sheet: Sheet) -> bool:
    if line.level <= major:
        return bool(rows.priced_row(_text(line, sheet))) and sheet.form in PRICED_FORMS
    if sheet.form == "resume" or not below:
        return True
    following = _text(below[0], sheet)
    return (
        below[0].kind == "plain"
        and not rows.priced_row(following)
        and not rows.schedule_row(following)
    )


def _leaves_section(line: Line, above: Line, sheet: Sheet) -> bool:
    """Whether a line after a list is back at the top level: an address under the last dish."""
    if line.kind != "plain" or sheet.form == "resume":
        return False
    is_after_list = (above.is_listed or above.kind == "table") and line.level == 0
    is_footer = _text(line, sheet).search("{contact}|{ADDRESS}") and not _text(above, sheet).search(
        "{contact}"
    )
    return is_after_list or bool(is_footer and (line.follows_gap or sheet.form in PRICED_FORMS))


def split_closing(lines: list[Line], sheet: Sheet) -> tuple[list[Line], list[Line]]:
    """A letter's "Sincerely," with the name and position below it."""
    for index in range(max(0, len(lines) - 5), len(lines) - 1) if sheet.form == "letter" else ():
        if _text(lines[index], sheet).fullmatch("{closing}[,.]?"):
            return lines[:index], lines[index:]
    return lines, []
