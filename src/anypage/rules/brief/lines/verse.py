"""Finds verse, whose lines are neither headings nor the items of a list."""

from anypage.core.outline import Item
from anypage.rules.brief.lines.headings import sample
from anypage.rules.brief.lines.markdown import Line
from anypage.rules.brief.lines.section import Section
from anypage.rules.brief.sheet import PRICED_FORMS, Sheet

_VERSE = r"(?!{salutation}|{closing},|{section}$|.*: )(?=\S+ )[^·|\ue001-\ue003]{5,70}"
_WRAPPED = 50  # characters; if every line but the last is longer, an editor broke them
_PROSAIC_FORMS = (*PRICED_FORMS, "resume", "recipe")


def join_verse(lines: list[Line], sheet: Sheet) -> list[Line]:
    """Each stanza as one line, if in any of them a sentence runs on over a line's end."""
    stanzas: list[list[Line]] = []
    for line in lines if sheet.form not in _PROSAIC_FORMS else ():
        if not stanzas or line.follows_gap or {line.kind, stanzas[-1][0].kind} != {"plain"}:
            stanzas.append([])
        stanzas[-1].append(line)
    shaped = [_has_verse_shape(stanza, sheet) for stanza in stanzas]
    if not any(_runs_on(stanza) for stanza, fits in zip(stanzas, shaped, strict=True) if fits):
        return lines
    joined = []
    for stanza, fits in zip(stanzas, shaped, strict=True):
        text = "\n".join(line.text for line in stanza)
        joined += [Line(text, "verse", follows_gap=True)] if fits else stanza
    return joined


def _has_verse_shape(stanza: list[Line], sheet: Sheet) -> bool:
    if all(len(line.text) > _WRAPPED for line in stanza[:-1]):
        return False
    if any(line.images or any(map(str.isdigit, line.text)) for line in stanza):
        return False
    return all(sample(line, sheet).fullmatch(_VERSE) for line in stanza)


def _runs_on(stanza: list[Line]) -> bool:
    is_continued = any(line.text[0].islower() for line in stanza[1:])
    is_open = any(line.text.endswith((",", ";")) for line in stanza[:-1])
    return stanza[-1].text.endswith((".", "!", "?")) and (is_continued or is_open)


def read_verse(section: Section, at: int) -> int:
    """A stanza, and after the last one the poet's name."""
    line, below = section.lines[at], section.lines[at + 1 : at + 3]
    if line.kind != "verse":
        return 0
    is_signed = len(below) == 1 and section.texts[-1].fullmatch("{name}")
    poet = below[0].text if is_signed else ""
    section.sheet.add("paragraph", Item(text=line.text, note=poet))
    return 1 + bool(poet)
