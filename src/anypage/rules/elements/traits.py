"""What a loose text looks like: a price, a time, a name, a sentence."""

from anypage.rules.brief.amounts import PRICE
from anypage.rules.category import mentions
from anypage.rules.elements.segmentation import Traits
from anypage.rules.entities import mark
from anypage.rules.lexicon import Lexicon, fold
from anypage.rules.text import Text

_LONG = 170  # characters, past which a text is a paragraph whatever it holds
_CREDITED = r"{QUOTED},? ?-+ ?\w.{1,60}"

#: A text has the first of these shapes that matches it whole, or else a shape of plain words.
_SHAPES = {
    "joiner": "{and}|\\+|{or}",
    "symbol": r"[^\w\ue000-\ue00c]{1,5}",
    "money": rf"{PRICE}|{{free}}",
    "diet": r"\(?(?:{diet}[,‚/ ·]*){1,3}\)?",
    "rate": r"(?:per|a|/) ?(?:\w+ ?/ ?)?(?:{ordinal_unit}|month|mo|year|night|person|hour|user)",
    "percent": "[+~<>]?{PERCENT}",
    "period": "{PERIOD}|1[0-8][0-9]{2}|(?:{since} )?{year}|{since} {DATE}|{DATE}{until}{DATE}",
    "index": r"\d\d?[.)]?|(?-i:[IVX]{1,4})\.",
    "number": r"{quantity}(?: ?/ ?\d{1,3}| (?:in|of|out of) \d{1,3}| ?°[cf]?| ?★)?",
    "time": r"(?:{at} )?{TIME}|\d\d?․\d\d{until}\d\d?․\d\d|{at} {count}|noon|midnight",
    "hours": "closed|by appointment",
    "weekday": "{weekday}\\.?",
    "date": r"{month}|{DATE} \d\d?|(?:{DATE}[ ,·|-]*(?:{at} |from )?){1,2}(?:{TIME})?",
    "contact": "{contact}(?:[ ·|/,•]+{contact})*",
    "quote": "{QUOTED}|" + _CREDITED,
    "bullet": r"[-•·*▪✓✔→] ?\S.*",
    "numbered": r"{ordinal_unit} \d\d?|q[1-4]",
    "section": "{section}:?",
    "label": "{known_label}:?",
    "deal": r"(?=.{0,50}$)(?=.*{deal}).*",
    "reach": r"(?:\S+ ){0,5}\(?{contact}\)?(?: \S+){0,5}(?<!\.)",
    "address": r"(?:[^,]{1,30}, )?{ADDRESS}(?:[, ][^·|]{0,40})?",
    "initials": r"(?-i:[A-Z])[․.] ?{capitalised}",
    "code": r"(?:(?:no|nr|ref)[․.]? ?|#)\S*\d\S*|(?-i:[A-Z]{1,5})-[\d-]{3,14}|no[․.]? {PHONE}",
    "strip": r".{2,80} [·|/•] .{2,120}",
    "notice": r"(?:\S+ ){0,2}{known_label}(?: {minor})? (?:{DATE}|{TIME})",
    "keyed": r"{word}(?: {word})?: \S.{0,40}(?<!\.)|attn․ .{1,40}",
    "figure": r"(?:\d{1,3}-)?{quantity} ?[^\W\d]{1,10}",
    "measure": r"[\d½¼¾][\d/․‚½-]{0,5} ?[^\W\d].{1,50}(?<![.!?])",
}
#: Marks that a text may have besides its shape.
_MARKS = {
    "label": "(?:{known_label}|{total_label}|{spec_label}|{measure})(?: \\w{2,3})?:?|[^:]{1,24}:",
    "seat": "{seat_label}:?",
    "admission": r"admits? \w+",
    "column": "{column_label}",
    "total": r"(?:{PERCENT} )?{total_label}.{0,12}",
    "job": r"(?:\S+ ){0,3}{job}(?: .{1,30})?",
    "org": r"from {name}|(?:\S+ ){1,4}{organisation}[․.]?|{organisation} (?:{minor} )?{name}",
    "venue": r"(?:\S+ ){0,3}{venue_phrase}",
    "word": r"{capitalised}",
    "letter": r"[a-z]\d{0,3}|\d{1,3}[a-z]",
    "presenting": r"{presenting}:?|(?:\S+ ){1,3}(?-i:to)",
    "action": r"(?=.{0,45}$){action}(?: \S+){0,6}(?<!\.)",
    "small": r"(?:{note_label}:|©|\*).*",
    "cited": r".{3,60}, (?:{dates})",
    "timed": r"(?=.{0,50}$).*(?:{when}).*(?<!\.)",
    "costed": r"(?=.{0,45}$).*{MONEY}.*(?<!\.)",
    "person": r"(?:-+ ?)?{capitalised}(?: (?:{name_joiner} )?{capitalised}){1,3}(?:, .{2,50})?",
    "stat": r"(?:{fact_label}|issue):? \d.{0,12}",
    "ordinal": "{ordinal}(?: \\w+)?",
    "badge": "{badge}",
    "credited": _CREDITED,
    "establishment": r"(?:\S+ ){0,3}(?:{owned}|{event}|{masthead})(?: \S+)?",
    "blank": r".{1,40}_{3,}",
    "cue": r"(?:(?:{heading_start}(?:'s)?|{count})(?: \S+){1,5}|(?:\S+ ){2,4}{heading_end}:?)"
    r"(?<![.?!,])",
    "counting": r"{count} .+",
    "composition": r"(?=.{0,70}$).*{composition}.*",
    "event": "{event}",
    "pause": "{pause}",
    "trend": r"(?=.{0,45}$).*{trend}.*|[+-](?:{PERCENT}|{number}) .{2,30}",
    "fare": r"(?:\S+ ){0,2}{fare}:?",
    "floor": "{price_floor}",
    "appeal": r"(?:\S+ ){0,4}\S+\?|{appeal}(?: \S+){0,3}",
    "caption": r"(?=.{0,160}$)(?:.+[.(] ?)?{photo_credit}.+",
    "wordy": r"\S+(?: (?-i:[a-z\d$€£\ue009\ue00a])\S*){2}(?: \S+){1,9}",
}


def traits_of(text: str, lexicon: Lexicon) -> Traits:
    """One shape, and any marks."""
    if len(text) > _LONG:
        return frozenset(["quote" if text[0] in '“"„«' and text[-1] in '”"“»' else "paragraph"])
    words = mark(" ".join(text.split()), lexicon)
    plain = Text(words.raw, fold(words.raw), lexicon)
    if plain.fullmatch(_SHAPES["weekday"]):
        return frozenset(["weekday"])
    shape = next((name for name, pattern in _SHAPES.items() if words.fullmatch(pattern)), "")
    marks = {name for name, pattern in _MARKS.items() if words.fullmatch(pattern)}
    if shape == "time" and plain.search("{until}"):
        shape = "hours"
    if shape in ("hours", "money", "time", "date", "period"):
        marks -= {"timed", "costed"}
    if shape in ("label", "section"):
        marks -= {"word", "person", "venue", "org", "job"}
    for mention in mentions(words.raw) if words.word_count <= 4 else ():
        if mention.start == 0 and mention.category.form in ("invoice", "certificate"):
            marks.add(mention.category.form)
        elif mention.start == 0 and mention.end == len(words):
            marks.add("kind")
    return frozenset({shape or _plain_shape(words), *marks})


def _plain_shape(words: Text) -> str:
    count = words.word_count
    if (words.mask.endswith((".", "。")) and count > 2) or count > 14:
        return "sentence"
    if words.raw.isupper():
        return "caps" if count <= 6 else "phrase"
    if words.mask.endswith(("?", "!")) and count <= 9:
        return "exclamation"
    if words.raw[:1].islower():
        return "lower"
    if "," in words.mask:
        return "commas"
    if count <= 7 and words.fullmatch(
        r"{name}(?: (?:{minor} ){1,2}{name}| (?-i:[a-z]){1,4} {name})*:?"
    ):
        return "titled"
    return "short" if count <= 5 else "phrase"
