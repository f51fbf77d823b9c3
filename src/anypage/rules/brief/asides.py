"""Tells what is said to the designer from what is meant for the page.

Doubt goes to the page: a printed wish is a blemish, but a fact taken for a wish is lost.
"""

from anypage.rules.look import names_style
from anypage.rules.text import Text

_DESIGN = "{mood}|{colour}|{hex_colour}|{size}|{landscape}|{portrait}|{square}"
_FAMILIAR = _DESIGN + "|{design_noun}|{degree}|{negation}|{filler}"
_WISHES = (
    "{mood},? {and} (?:{degree} )?{mood}",
    "(?:{degree} )?(?!{doubtful_mood}){mood}, (?:{degree}|{for})",
    "(?:{word} ?){1,2}, {colour}$",
    "(?:{word} ){1,2}theme$",
    "something .*{mood}",
    "{mood}, {with} {word}$",
    "{mood} {sure_design_noun} {for} ",
    "{mood}, (?:s?he|they) (?:love|like)[sd]? ",
    "(?-i:(?=[a-z])){mood} {genre}$",
    "(?:(?-i:(?=[a-z]))|(?:{mood}|{colour}),? )(?:(?:{degree}|{with}|{and}|{colour}),? ){0,3}"
    "{ornament}(?:,? (?:{and} )?{ornament}){0,3}(?: {please})?$",
)
_TELLING = "{design_noun}|{size}|{thanks}|{hex_colour}|{sure_mood}|^{pronoun} |^{with} {mood}"
_JOINS = "[,;.!]|{and}|{or}|{but}|{please}"
_FACT_KINDS = ("DATE", "TIME", "MONEY", "PHONE", "EMAIL", "URL", "ADDRESS", "QUOTED", "FIELD")


def is_explicit_aside(clause: Text) -> bool:
    """Whether a clause says that it is about the design: "make it pop", "70s vibe"."""
    if clause.has(*_FACT_KINDS) or clause.word_count > 25:
        return False
    if clause.match("(?:{aside_link} |{greeting} |{ask} )?{direction}"):
        return True
    if clause.fullmatch("{design_noun}") or not clause.search(_DESIGN + "|{design_noun}"):
        return False
    if clause.lexicon.lang in ("fr", "es") and clause.fullmatch("(?:style|estilo) (?!de ){word}"):
        return True  # the noun comes first: "style bistrot"
    strangers = _strangers(clause)
    if not strangers:
        return bool(clause.search(_TELLING))
    if clause.search(" {sure_design_noun}(?: {degree})?!*$"):
        return strangers <= 3 and not clause.search("{verb}|{dress}")
    return strangers == 1 and bool(clause.search("{design_noun}") and clause.search(_DESIGN))


def could_be_aside(clause: Text) -> bool:
    """Whether a clause has little but design words, which may yet describe a flat or a cat."""
    if clause.has(*_FACT_KINDS) or clause.word_count > 12:
        return False
    if clause.fullmatch(r"(?-i:[a-z]){3,12}(?:ish|esque|-y|-like)"):
        return True
    found = len(list(clause.finditer(_DESIGN)))
    is_about_design = found or clause.search("\\w {degree}$")
    return is_explicit_aside(clause) or bool(is_about_design and _strangers(clause) <= (found > 2))


def is_parting_wish(words: Text) -> bool:
    """Whether a brief's last sentence describes a look: "nautical but not cheesy"."""
    if words.has(*_FACT_KINDS) or words.word_count > 12:
        return False
    if words.search("{dress}|{verb}|{contact_label}"):
        return False
    if any(map(words.match, _WISHES)):
        return True
    parts = [part.drop_start("{degree}|{negation}|{indefinite}") for part in words.split(_JOINS)]
    is_polite = words.search("{please}[.!]*$")
    are_adjectives = len(parts) > 1 and all(part.word_count == 1 for part in parts)
    is_about_look = any(part.search(_DESIGN) or names_style(part.raw) for part in parts)
    return bool(is_polite or are_adjectives) and is_about_look


def is_aside_sentence(words: Text, *, allow_colours: bool) -> bool:
    """Whether every clause could be an aside. Colours alone count only if they are allowed to."""
    clauses = [part for part in words.split("[,;.!]") if not part.fullmatch("{thanks}")]
    is_telling = allow_colours or words.search("{mood}") or any(map(is_explicit_aside, clauses))
    return bool(clauses and is_telling) and all(map(could_be_aside, clauses))


def trailing_aside(clause: Text) -> tuple[Text, Text] | None:
    """A run-on clause split before an aside at its end: "cash only make it bright"."""
    is_hinted = clause.search("{sure_design_noun}|{thanks}|{paper}") and not clause.search(
        "{dress}"
    )
    if not (is_hinted or clause.search("{direction}")):
        return None
    for hit in clause.finditer("(?<= )(?=.{1,120}$)(?:{direction}|" + _DESIGN + ")"):
        tail = hit.onward
        if is_explicit_aside(tail) and (tail.match("{direction}") or not _strangers(tail)):
            return hit.before.drop_end("{filler}|(?!only){degree}"), tail
    return None


def is_design_only(text: Text) -> bool:
    """Whether it has design words and no others."""
    return bool(text.search(_DESIGN)) and not _strangers(text)


def _strangers(clause: Text) -> int:
    """How many words have nothing to do with design."""
    rest = clause.lexicon.pattern(_FAMILIAR).sub(" ", clause.drop_start("{ask}").mask)
    return len(clause.lexicon.pattern(r"\w+").findall(rest))
