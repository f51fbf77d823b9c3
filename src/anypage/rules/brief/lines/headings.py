"""Finds the headings of plain text, and divides lines into sections."""

from itertools import takewhile

from anypage.rules.brief.lines import rows
from anypage.rules.brief.lines.markdown import Line
from anypage.rules.brief.sheet import PRICED_FORMS, Sheet
from anypage.rules.text import Text

SAMPLE_CHARS = 200  # of a line, enough to tell its kind
_LONGEST_HEADING = 6  # words
_LONGEST_QUESTION = 12
_AHEAD = 8  # lines that may show what a line above them is
_DAY = r"(?:{ordinal_unit} \d\d?\W*)?{DATE}:?|{ordinal_unit} \d\d?(?::|[ :-]+[^\ue008]{1,40})?"


def sample(line: Line, sheet: Sheet) -> Text:
    """The start of a line, ready for patterns."""
    return sheet.mark(" ".join(line.text[:SAMPLE_CHARS].split()))


def stanza(lines: list[Line]) -> list[Line]:
    """The lines up to the next empty one or heading."""
    return list(takewhile(lambda line: not line.follows_gap and line.kind != "heading", lines))


def heads(lines: list[Line], at: int, sheet: Sheet) -> bool:
    """Whether a plain line is a heading: by capitals, a colon, a familiar word or what follows."""
    line, below = lines[at], lines[at + 1 : at + _AHEAD]
    text = sample(line, sheet)
    if not below or below[0].kind == "heading":
        return False
    following = sample(below[0], sheet)
    if text.fullmatch(_DAY):
        timed = [sample(other, sheet).match("{TIME} ?.") for other in below[:3]]
        is_timed = timed[0] and (line.follows_gap or any(timed[1:]))
        return bool(is_timed) and sheet.form in ("schedule", "planner")
    if _is_price_for_all(text, below, sheet):
        return True
    if not _could_head(line, below, sheet):
        return False
    if text.fullmatch(r"{section}(?: \(.+\))?:?"):
        return True
    if text.mask.endswith(":") or line.bold == line.text:
        return not sheet.awaits_subject or below[0].kind != "plain"
    if sheet.awaits_subject or _is_stacked_dish(below, sheet):
        return False
    has_rows = below[0].kind != "plain" or (
        sheet.form in PRICED_FORMS and rows.priced_row(following, allow_bare=True) is not None
    )
    is_set_off = line.follows_gap and not below[0].follows_gap
    if line.text.split("(")[0].isupper() and not below[0].text.isupper():
        return has_rows or is_set_off or (line.follows_gap and following.word_count > 12)
    if has_rows:
        return is_set_off or (line.follows_gap and sheet.form in PRICED_FORMS)
    is_prose = following.word_count > 12 or (sheet.is_copy and following.search(r" .* .*\.$"))
    return is_set_off and bool(is_prose or following.fullmatch(rows.DATED))


def _is_price_for_all(text: Text, below: list[Line], sheet: Sheet) -> bool:
    """ "TACOS $4 each", above names that have no price."""
    names = [sample(line, sheet) for line in stanza(below)[:2]]
    is_shared = text.fullmatch(r"[^\d]+ \(?{MONEY} each\)?") and len(names) == 2
    return bool(is_shared) and all(name.fullmatch(r"(?-i:[A-Z])[^,\d\ue009]+") for name in names)


def _could_head(line: Line, below: list[Line], sheet: Sheet) -> bool:
    """A few words that are neither a sentence, nor a fact, nor a name above its price."""
    text = sample(line, sheet).drop_end(r"(?<=\w) \([^()]+\)" if sheet.is_copy else "$^")
    longest = _LONGEST_QUESTION if text.mask.endswith("?") else _LONGEST_HEADING
    if not 0 < text.word_count <= longest or "\t" in line.text:
        return False
    if text.search(r"^[*†]|[.!,]$|: ?\S|__|{entity}|\d$|(?<= )(?-i:MP)$"):
        return False
    is_asked = text.mask.endswith("?") and not sheet.is_copy
    return not (is_asked or sample(below[0], sheet).fullmatch(rows.LONE_PRICE))


def _is_stacked_dish(below: list[Line], sheet: Sheet) -> bool:
    """A name, a description and a price. Under a heading, the next dish would take two lines."""
    priced = [bool(sample(line, sheet).fullmatch(rows.LONE_PRICE)) for line in stanza(below)]
    return priced[:2] == [False, True] and priced[2:4] != [False, True]


def _opens_like_others(lines: list[Line], at: int, sheet: Sheet) -> bool:
    """Where some stanzas open with a heading, the others' short first lines are headings too."""
    line, below = lines[at], stanza(lines[at + 1 : at + _AHEAD])
    return (
        bool(line.follows_gap and below)
        and _could_head(line, below, sheet)
        and not _is_stacked_dish(below, sheet)
        and not sample(below[0], sheet).search("{ADDRESS}|{contact}")
        and not sample(line, sheet).search(r",|{closing}$|{thanks}|^(?-i:[a-z\d])")
    )


def _opens_tier(lines: list[Line], at: int, sheet: Sheet) -> bool:
    """A plan's name, above its price and then several things that it includes."""
    below = lines[at + 1 : at + 4]
    texts = [sample(line, sheet) for line in below]
    return (
        len(below) == 3
        and bool(texts[0].fullmatch(rows.LONE_PRICE) and texts[0].has("MONEY"))
        and not any(text.has("MONEY") for text in (sample(lines[at], sheet), *texts[1:]))
        and (below[1].is_listed or len(stanza(lines[at + 1 : at + 4])) == 3)
        and sheet.form != "menu"
    )


def _promote(lines: list[Line], sheet: Sheet) -> None:
    plain = [at for at, line in enumerate(lines) if line.kind == "plain"]
    found = [at for at in plain if heads(lines, at, sheet)]
    tiers = [at for at in plain if lines[at].follows_gap and _opens_tier(lines, at, sheet)]
    if sheet.form == "resume":
        found = [at for at in found if _is_resume_heading(lines[at], sheet)]
    elif sheet.form == "letter" and any(sample(x, sheet).match("{salutation}") for x in lines):
        found = [at for at in found if lines[at].bold or lines[at].text.isupper()]
    elif sheet.is_copy and (found or tiers) and sheet.form != "invoice":
        found += [at for at in plain if _opens_like_others(lines, at, sheet)]
    for line in (lines[at] for at in found + tiers):
        line.kind, line.level, line.text = "heading", 0, line.text.rstrip(": ")


def _is_resume_heading(line: Line, sheet: Sheet) -> bool:
    """Jobs and employers are set off like headings, and are none."""
    is_shouted = line.text.isupper() and line.follows_gap
    familiar = "{section}" if is_shouted else "^{section}$|:$"
    return (is_shouted and len(line.text.split()) < 3) or bool(sample(line, sheet).search(familiar))


def sections_of(lines: list[Line], sheet: Sheet) -> list[tuple[str, list[Line]]]:
    """Lines by heading. A minor heading stays in its section when only prose follows it."""
    _promote(lines, sheet)
    sections: list[tuple[str, list[Line]]] = [("", [])]
    major = min((line.level for line in lines if line.kind == "heading" and line.level), default=0)
    tier: Line | None = None
    for at, line in enumerate(lines):
        heading, body = sections[-1]
        if line.kind == "heading":
            is_peer = tier is not None and tier.level == line.level
            is_last_tier = is_peer and not sample(line, sheet).search(r"{section}|\?")
            tier = line if _opens_tier(lines, at, sheet) else None
            if tier or is_last_tier or _is_minor(line, major, lines[at + 1 : at + 2], sheet):
                body.append(line)
                continue
            is_parent = heading and not body and (line.level > major or not line.level)
            name = f"{sections.pop()[0]} · {line.text}" if is_parent else line.text
            sections.append((name, [Line("", images=line.images)] if line.images else []))
        elif heading and body and _leaves_section(line, body, sheet):
            sections.append(("", [line]))
        else:
            body.append(line)
    return sections


def _is_minor(line: Line, major: int, below: list[Line], sheet: Sheet) -> bool:
    if line.level <= major:
        is_dish = sheet.form in PRICED_FORMS and rows.priced_row(sample(line, sheet))
        return bool(line.level and is_dish)
    if sheet.form == "resume" or not below:
        return True
    following = sample(below[0], sheet)
    return (
        below[0].kind == "plain"
        and not rows.priced_row(following)
        and not rows.schedule_row(following)
    )


def _leaves_section(line: Line, body: list[Line], sheet: Sheet) -> bool:
    """Whether a line after a list is back at the top level: an address under the last dish."""
    if line.kind != "plain" or sheet.form == "resume":
        return False
    above = body[-1]
    is_group = (
        line.follows_gap and sheet.form == "price-list" and len(body) == len(stanza(body)) > 1
    )
    if is_group and all(sample(other, sheet).has("MONEY") for other in body):
        return True  # another group of prices
    is_after_list = (above.is_listed or above.kind == "table") and line.level == 0
    is_after_list &= line.follows_gap or sheet.form != "menu" or not sheet.is_copy
    is_footer = sample(line, sheet).search("{contact}|{ADDRESS}") and not (
        sample(above, sheet).search("{contact}")
    )
    ends_menu = sheet.form in ("menu", "price-list")
    return is_after_list or bool(is_footer and (line.follows_gap or ends_menu))
