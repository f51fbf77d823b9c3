"""The words that a covering note gives: a title, a line for the foot, or one fact for another."""

import re
from typing import Literal, NamedTuple

from msgspec.structs import replace

from anypage.core.addresses import identified, texts_of, with_texts
from anypage.core.content import Block, Content, Item, Text, plain
from anypage.reading.words import meaning, other_words, word_set

_Place = Literal["title", "foot", "swap"]
_QUOTED = r"""(?:"[^"\n]+"|“[^”\n]+”|‘[^\n]+?’(?!\w)|(?<!\w)'[^\n]+?'(?!\w))"""
# A stop after a short word with a capital, as in "St. Anne's", ends no sentence.
_ENDS_A_NAME = (
    r", (?-i:[a-z]|A\d)| (?:please|pls|thanks)\b| (?:and|but) (?:make|put|use|keep|leave|add|do)\b"
)
_SENTENCE = rf"(?:(?-i:\b[A-Z][a-z]?\.)(?= )|(?!{_ENDS_A_NAME})[^.!?;\n]|[.](?=\w))+"
_FACT = r"(?:(?! and | please| pls)[^,.!?;\n]|[.,](?=\w))+"
_FOOT = r"(?:at|along|on|in|to) the (?:bottom|foot(?:er)?|end)"
_ASKING = r"(?:(?:please|can you|could you|also|and) )*"
_TITLE = re.compile(
    rf"\b{_ASKING}(?:change )?(?:the )?(?:(?:title|headline)(?: it)?|call it|head it)"
    rf"(?: should (?:be|say|read)| is| to)?:? (?P<new>{_QUOTED}|(?=(?-i:[A-Z\d])){_SENTENCE})",
    re.IGNORECASE,
)
_FOOTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_ASKING}(?:add|put|print|say) (?P<new>{_QUOTED}) {_FOOT}",
        rf"(?:^|(?<=[\n])|(?<=[.,!?;] )){_ASKING}"
        rf"(?:(?:add|put) (?:this |a (?:line|note) )?)?{_FOOT}"
        rf"(?: please| put| add| say\w*| that says)*(?::\s*|,? (?={_QUOTED}))"
        rf"(?P<new>{_QUOTED}|[^\n]+?(?=[.!]? (?:thanks|thank you|cheers|ta)\b[^\n]{{0,20}}$|\n|$))",
    )
)
_SWAPS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_ASKING}(?:change|replace|swap|correct) (?:the (?:\w+ ){{1,2}}from )?"
        rf"(?P<old>{_QUOTED}|[^,;\n]+?) (?:to|with|for) (?P<new>{_QUOTED}|{_FACT})",
        rf"(?:^|(?<=[.,!;] )|(?<= and ))(?P<old>{_QUOTED}|{_FACT}?) should (?:be|say|read) "
        rf"(?P<new>{_QUOTED}|{_FACT})",
    )
)


class Rewording(NamedTuple):
    """Words to print, and the note's own words that ask for it."""

    asked: str
    place: _Place
    new: str
    old: str = ""


def rewordings_in(note: str) -> tuple[list[Rewording], str]:
    """What a note gives to be printed, and the rest of the note."""
    found: list[Rewording] = []

    def taken(match: re.Match[str]) -> str:
        new, old = match["new"].strip(), match.groupdict().get("old", "").strip()
        is_quoted = bool(re.fullmatch(_QUOTED, new))
        if old and not (is_quoted and re.fullmatch(_QUOTED, old)) and not _are_alike(old, new):
            return match[0]
        if match.re is _TITLE and not is_quoted and _is_a_remark(new):
            return match[0]
        place: _Place = "swap" if old else "title" if match.re is _TITLE else "foot"
        found.append(Rewording(match[0].strip(), place, _unquoted(new), _unquoted(old)))
        return "\n"

    for pattern in (*_FOOTS, _TITLE, *_SWAPS):
        note = pattern.sub(taken, note)
    return found, note


def _is_a_remark(words: str) -> bool:
    """Whether they judge a title, as "MUCH BIGGER" and "OK" do and "The Big Lunch" does not."""
    idle = word_set("wish_fillers") | word_set("wish_courtesies")
    rest = other_words("colours", " ".join(other_words("resizing", words)))
    return set(rest) <= idle


def _are_alike(old: str, new: str) -> bool:
    """Without quotation marks, only a figure or a name is swapped, and for no more words."""
    has_digits = [any(map(str.isdigit, words)) for words in (old, new)]
    is_fact = all(has_digits) or (not any(has_digits) and old.istitle() and new.istitle())
    is_look = meaning("colours", new) or meaning("sizes", new) or re.fullmatch(r"(?i)a\d", new)
    return is_fact and not is_look and len(new.split()) == len(old.split())


def _unquoted(words: str) -> str:
    return words[1:-1] if re.fullmatch(_QUOTED, words) else words


def reworded(content: Content, wish: Rewording) -> tuple[Content, str]:
    """The content with the words, and what was done. Only words that it has once are swapped."""
    if wish.place == "title":
        return replace(content, title=wish.new), f"the title “{wish.new}”"
    if wish.place == "foot":
        note = Block("note", items=(Item(text=wish.new),), place="footer")
        return identified(replace(content, blocks=(*content.blocks, note))), "a line at the foot"
    old = re.compile(rf"(?<!\w)(?<!\d[.,:]){re.escape(wish.old)}(?!\w|[.,:]\d)")
    texts = texts_of(content)
    places = [address for address, text in texts.items() for _ in old.finditer(plain(text))]
    if len(places) != 1:
        return content, ""
    before = texts[places[0]]
    after: Text = (
        old.sub(lambda _: wish.new, before)
        if isinstance(before, str)
        else tuple(replace(run, text=old.sub(lambda _: wish.new, run.text)) for run in before)
    )
    done = f"“{wish.new}” for “{wish.old}”" if after != before else ""
    return with_texts(content, {places[0]: after}), done
