"""Tells talk about the job from the page's content: "they've asked me to sort the flyer".

Talk holds no price, contact or numbered date, so leaving it out loses no hard fact.
"""

from itertools import groupby

from anypage.rules.category import mentions
from anypage.rules.text import Text

_JOIN = (
    r",? (?:{and}|{so}|{but}|because) (?!i (?:are|were) )"
    r"(?=(?:{pronoun}|{possessive}|{ask}|maybe|anything)\b)"
    r"|, (?=(?:{pronoun}|{ask}|don'?t want)\b(?! (?:know|see)))|(?<=\w), (?=my \w+ (?:\(|is ))"
)
_LOOK = "{mood}|{colour}|{design_noun}|{size}"


def statements(sentence: Text) -> list[Text]:
    """The parts of a sentence that could stand alone, each with the word that joins it on."""
    starts = [0, *(hit.found.start() for hit in sentence.finditer(_JOIN))]
    return [sentence[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]


def bare(statement: Text) -> Text:
    """Without its greeting, joining word and full stop."""
    words = statement.trim().drop_start(r"(?:{greeting}|{and}|{so}|{but}|because)(?:!+|\b)")
    return words.drop_end(r"(?<!\.)\.").trim()


def has_hard_fact(words: Text) -> bool:
    """Whether it holds something that must reach the page, whatever is said around it."""
    if words.search("{contact}|{MONEY}|{PERCENT}|{ADDRESS}|{TIME}|{QUOTED}|{FIELD}"):
        return True
    return any(any(map(str.isdigit, hit[0].raw)) for hit in words.finditer("{DATE}"))


def is_talk(statement: Text) -> bool:
    """Whether it is about making or showing the page."""
    words = bare(statement)
    if has_hard_fact(words) or words.search(r": |\d\d"):
        return False
    if words.match("{talk}") or (words.match("{wondering}") and words.search(_LOOK)):
        return True
    named = next(mentions(words.raw), None)
    is_subject = named and words[: named.start].fullmatch("(?:the|this) ")
    return bool(named and is_subject and words[named.end :].match(" (?:will|is going|has to)"))


def without_talk(sentence: Text) -> tuple[list[Text], list[Text]]:
    """The stretches of a sentence to read, and the talk between them, with its reasons."""
    parts = statements(sentence)
    flags = [is_talk(part) for part in parts]
    for at in range(len(parts) - 1, 0, -1):
        is_wish = parts[at].match(",? {so} ") and (
            flags[at] or bare(parts[at]).match("{direction}")
        )
        reason = bare(parts[at - 1])
        if is_wish and reason.match("(?:s?he|it|they)\\b") and not has_hard_fact(reason):
            flags[at - 1] = flags[at] = True  # "She's Italian so maybe red and green"
    kept: list[Text] = []
    end = 0
    for is_dropped, group in groupby(zip(parts, flags, strict=True), lambda pair: pair[1]):
        start, end = end, end + sum(len(part) for part, _ in group)
        kept += [] if is_dropped else [sentence[start:end].trim()]
    return kept, [bare(part) for part, flag in zip(parts, flags, strict=True) if flag]
