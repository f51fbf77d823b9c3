"""Tells what is said to the designer from what is meant for the page."""

from anypage.engines.reading.text import Text

_DESIGN = "{mood}|{colour}|{hex_colour}|{size}|{landscape}|{portrait}|{square}"
_FACT_KINDS = ("DATE", "TIME", "MONEY", "PHONE", "EMAIL", "URL", "ADDRESS", "QUOTED", "FIELD")


def is_aside(clause: Text, *, is_likely: bool = False) -> bool:
    """Whether a clause only steers the design.

    Colours alone may describe a lost cat or a wine, so they count only where an aside `is_likely`:
    after another, or in the brief's last words.
    """
    if clause.has(*_FACT_KINDS) or clause.word_count > 25:
        return False
    if clause.match("(?:{aside_link} |{greeting} |{ask} )?{direction}"):
        return True
    if not clause.search(f"{_DESIGN}|{{design_noun}}"):
        return (
            is_likely
            and clause.word_count > 1
            and bool(clause.search("{degree}$"))
            and not _strangers(clause)
        )
    strangers = _strangers(clause)
    if not strangers:
        return is_likely or bool(clause.search("{mood}|{size}|{design_noun}|{thanks}|{hex_colour}"))
    is_rich = len(list(clause.finditer(_DESIGN))) > 2
    ends_in_noun = clause.search(" {sure_design_noun}(?: {degree})?!*$")
    described = clause.search("{design_noun}") and clause.search(_DESIGN)
    return bool(ends_in_noun and strangers <= 3) or bool(
        (described or (is_likely and is_rich)) and strangers == 1
    )


def trailing_aside(clause: Text) -> tuple[Text, Text] | None:
    """A run-on clause split before an aside at its end: "cash only make it bright"."""
    for hit in clause.finditer(f"(?<= )(?:{{direction}}|{_DESIGN})"):
        tail = hit.onward
        is_explicit = tail.match("{direction}") or tail.search("{sure_design_noun}|{thanks}|{size}")
        if is_explicit and (tail.match("{direction}") or not _strangers(tail)) and is_aside(tail):
            return hit.before.drop_end("{filler}|(?!only){degree}"), tail
    return None


def is_design_only(text: Text) -> bool:
    """Whether it has design words and no others."""
    return bool(text.search(_DESIGN)) and not _strangers(text)


def _strangers(clause: Text) -> int:
    """How many words have nothing to do with design."""
    known = f"{_DESIGN}|{{design_noun}}|{{degree}}|{{negation}}|{{filler}}|{{ask}}"
    return len(
        clause.lexicon.pattern(r"\w+").findall(clause.lexicon.pattern(known).sub(" ", clause.mask))
    )
