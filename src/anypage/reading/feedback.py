"""The usual feedback on a look: "darker", "less cluttered", "the logo is too small"."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from anypage.core.content import Device, Wishes
from anypage.reading.words import fold, meaning, meanings, other_words, word_set

#: A brand keeps its colours and type under any style, so each also names a device that shows.
_EFFECTS = {
    "dark": Wishes(devices=("dark",)),
    "bright": Wishes(devices=("bright",)),
    "fun": Wishes(styles=("playful",), devices=("bright",)),
    "formal": Wishes(styles=("classic",), devices=("no-art",)),
    "tidy": Wishes(styles=("minimalist",), devices=("no-art",)),
}
#: Where one clause ends without a mark: "they are elderly so keep the writing large".
TURN = r"\s(?:but|[-–—]+|so(?= (?:keep|make|use|put|can|could|please)\b))\s"
_CLAUSES = re.compile(rf"[;!?\n()]|[,.](?!\d)|{TURN}", re.IGNORECASE)
_AND = re.compile(r"\s(?:and|&|\+|with)\s", re.IGNORECASE)
#: What follows says why, or what it is for, and so asks for nothing.
REASON = re.compile(
    r"\b(?:for(?! the (?:title|head))|by|so(?! small| big)|than"
    r"|because|since|as it|from(?! a distance)|about)\b.*",
    re.IGNORECASE,
)
_REFUSED = re.compile(r"\b(?:not|no|don'?t|never|without|nothing(?! fancy))\b(?! frills| so dark)")
_SHADE = re.compile(r"\b(?:dark|bright|light)(?:er)? (\w+)", re.IGNORECASE)
_NO_PHOTO = re.compile(
    r"\b(?:no|without|remove|drop|lose|delete|ditch|rid of|take out|take off|leave out|leave off"
    r"|don'?t (?:want|need|use))(?: (?!in|on|from|of)\w+){0,2} (?:photo|pic|picture|image)s?\b"
    r"(?! (?:caption|credit|of\b))"
    r"|\b(?:take|leave) (?:\w+ ){0,2}(?:photo|pic|picture|image)s? (?:out|off|away)\b"
)
_NO_ART = re.compile(
    r"\b(?:no|without|remove|drop|lose|ditch|rid of)\b[\w /]{0,20}?"
    r"\b(?:decorations?|ornaments?|patterns?|squiggles|drawings?|clip ?art|artwork)\b"
)
_LIGHT_TYPE = re.compile(r"\b(?:light|pale|white) (?:writing|text|type|letter\w+)\b", re.IGNORECASE)
# With no part named, it is the words that are meant.
_JUST_BIGGER = re.compile(
    r"\W*(?:(?:and|can|could|you|we|make|it|go|all|even|a|bit|much|still) )*(?:bigger|larger"
    r"|too small)(?: (?:again|still|please|if .*|can'?t read.*))*\W*"
)
_MOST_OTHERS = 2  # words; "the big day needs a photo of the bride" resizes nothing


def feedback_in(looks: Sequence[str], talk: Sequence[str]) -> Wishes:
    """The styles and devices that feedback asks for, in words about the look or in any talk."""
    keys = [key for clause in _clauses(looks) for key in _asked("tones", clause)]
    devices: list[Device] = []
    for clause in _clauses([*looks, *talk]):
        said = _asked("feedback", clause)
        # "Too dark" has the word "dark".
        keys = [k for k in keys if not (said and k in meanings("tones", clause))] + said
        devices += (
            ["large-type"] if _JUST_BIGGER.fullmatch(clause) and len(clause.split()) > 1 else []
        )
        devices += (
            ["dark"]
            if _LIGHT_TYPE.search(clause) and not _REFUSED.search(clause) and "white" not in clause
            else []
        )
        devices += ["no-art"] if _NO_ART.search(clause) else []
        devices += ["no-photo"] if _NO_PHOTO.search(clause) else _resized(clause)
    effects = [_EFFECTS[key] for key in keys]
    devices += [device for effect in effects for device in effect.devices]
    return Wishes(
        styles=tuple(dict.fromkeys(style for effect in effects for style in effect.styles)),
        devices=tuple(dict.fromkeys(d for d in devices if d != "bright" or "dark" not in devices)),
    )


def without_feedback(look: str) -> str:
    """A look without the words that would be misread as a style or as colours."""
    look = re.sub(r"(?i)\bblack (?:and|&|n) white\b|\b(?:black|white) background\b", " ", look)
    look = re.sub(r"(?i)\b(?:in|should be) bold\b(?! colou?r)", " ", _LIGHT_TYPE.sub(" ", look))
    look = re.sub(r"(?i)\bschwarz.weiß|\bnoir et blanc|\bblanco y negro", " ", look)
    look = re.sub(r"(?i)\b(?:too much|too|less|a bit) (?!of\b|more\b)\w+", " ", look)
    return re.sub(
        r"(?i)\bdark\b(?: (\w+))?",
        lambda found: found[0] if meaning("colours", found[1] or "") else found[1] or "",
        look,
    )


def _clauses(texts: Sequence[str]) -> list[str]:
    return [fold(clause) for text in texts for clause in _CLAUSES.split(text)]


def _asked(table: str, clause: str) -> list[str]:
    """A clause's keys, but for what it refuses and for shades such as "darker green"."""
    clause = _SHADE.sub(lambda found: "" if meaning("colours", found[1]) else found[0], clause)
    return meanings(table, _REFUSED.split(clause)[0])


def _resized(clause: str) -> Iterator[Device]:
    """Each part with its own direction, or a neighbour's: "title and logo bigger"."""
    asking = (REASON.sub("", phrase) for phrase in _AND.split(clause))
    phrases = [phrase for phrase in asking if not _REFUSED.search(phrase)]
    phrases = [phrase for phrase in phrases if len(_others(phrase)) <= _MOST_OTHERS]
    ways = [meanings("resizing", phrase)[-1:] for phrase in phrases]
    for n, phrase in enumerate(phrases):
        shared = [] if _others(phrase) else [way for own in ways[n:] + ways[:n] for way in own]
        parts = [] if meanings("resized_facts", phrase) else meanings("resized", phrase)
        # "The title font" is the title, and "the text on the photo" is the text.
        parts = ["title"] if parts == ["type", "title"] else parts
        for way, part in zip(ways[n] or shared[:1], parts, strict=False):
            if (way, part) != ("small", "type"):
                yield cast(Device, f"{way}-{part}")


def _others(phrase: str) -> list[str]:
    words = other_words("resized", " ".join(other_words("resizing", phrase)))
    return [word for word in words if len(word) > 1 and word not in word_set("wish_fillers")]
