"""The words that a covering note gives: a title, or a line for the foot."""

import re
from typing import Literal, NamedTuple

from msgspec.structs import replace

from anypage.core.addresses import identified
from anypage.core.content import Block, Content, Item
from anypage.reading.amending.items import is_of_the_look
from anypage.reading.amending.places import QUOTED, unquoted
from anypage.reading.words import other_words, word_set

_Place = Literal["title", "foot"]
# A stop after a short word with a capital, as in "St. Anne's", ends no sentence.
_ENDS_A_NAME = (
    r", (?-i:[a-z]|A\d)| (?:please|pls|thanks)\b| (?:and|but) (?:make|put|use|keep|leave|add|do)\b"
)
_SENTENCE = (
    rf"(?:(?-i:\b[A-Z][a-z]?\.)(?= )|\b(?:rev|no|vol|ver)\.(?= \d)"
    rf"|(?!{_ENDS_A_NAME})[^.!?;\n]|[.](?=\w))+"
)
_FOOT = r"(?:at|along|on|in|to) the (?:bottom|foot(?:er)?|end)"
_REST = r"[^\n]+?(?=[.!]? (?:thanks|thank you|cheers|ta)\b[^\n]{0,20}$|\n|$)"
_ASKING = r"(?:(?:please|can you|could you|also|and) )*"
_TITLE = re.compile(
    rf"\b{_ASKING}(?:change )?(?:the )?(?:(?:title|headline)(?: it)?|call it|head it)"
    rf"(?: should (?:be|say|read)| is| to)?:? (?P<new>{QUOTED}|(?=(?-i:[A-Z\d])){_SENTENCE})",
    re.IGNORECASE,
)
_FOOTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_ASKING}(?:add|put|print|say) (?P<new>{QUOTED}) {_FOOT}",
        rf"(?:^|(?<=[\n])|(?<=[.,!?;] )){_ASKING}"
        rf"(?:(?:add|put) (?:this |a (?:line|note) )?)?{_FOOT}"
        rf"(?: please| put| add| say\w*| that says)*(?::\s*|,? (?={QUOTED}))"
        rf"(?P<new>{QUOTED}|{_REST})",
    )
)
# With no colon or quotation marks, it takes a capital or a figure to show words to print.
_BARE_FOOTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_ASKING}(?:(?:add|put|print|say|write) (?:a (?:line|note) )?{_FOOT}|{_FOOT},? "
        r"(?:please )?(?:add|put|print|say|write))"
        rf"(?: saying| that says| that)?(?:,| -)? (?P<new>(?=(?-i:[A-Z\d])){_REST})",
        rf"\b{_ASKING}(?:add|put|print|say|write) (?P<new>(?=(?-i:[A-Z\d]))(?:[^.!?\n]"
        rf"|\.\w)+?) {_FOOT}\b(?! of)",
        r"\b(?:with|add|put) (?:the|our) (?P<new>(?:\w+ ){1,2}(?:number"
        rf"|no\.?) \(?[\w -]*\d{{4}}[\w-]*\)?) {_FOOT}",
    )
)


class Rewording(NamedTuple):
    """Words to print, and the note's own words that ask for it."""

    asked: str
    place: _Place
    new: str


def rewordings_in(note: str) -> tuple[list[Rewording], str]:
    """What a note gives to be printed, and the rest of the note."""
    found: list[Rewording] = []

    def taken(match: re.Match[str]) -> str:
        new = match["new"].strip()
        is_quoted = bool(re.fullmatch(QUOTED, new))
        if match.re is _BARE_FOOTS[1] and is_of_the_look(new):
            return match[0]
        if match.re is _TITLE and not is_quoted and _is_a_remark(new):
            return match[0]
        place: _Place = "title" if match.re is _TITLE else "foot"
        found.append(Rewording(match[0].strip(), place, unquoted(new)))
        return "\n"

    for pattern in (*_FOOTS, *_BARE_FOOTS, _TITLE):
        note = pattern.sub(taken, note)
    return found, note


def _is_a_remark(words: str) -> bool:
    """Whether they judge a title, as "MUCH BIGGER" and "OK" do and "The Big Lunch" does not."""
    idle = word_set("wish_fillers") | word_set("wish_courtesies")
    rest = other_words("colours", " ".join(other_words("resizing", words)))
    return set(rest) <= idle


def reworded(content: Content, wish: Rewording) -> tuple[Content, str]:
    """The content with the words, and what was done."""
    if wish.place == "title":
        return replace(content, title=wish.new), f"the title “{wish.new}”"
    note = Block("note", items=(Item(text=wish.new),), place="footer")
    content = identified(replace(content, blocks=(*content.blocks, note)))
    return content, f"“{wish.new}” at the foot"
