"""Finds the line that asks for the page, at either end of a brief, and reads it first."""

import re
from typing import NamedTuple

from anypage.resources.catalog.categories import Category
from anypage.rules.brief.lines.markdown import Line
from anypage.rules.brief.opening import Request, find_request, read_request
from anypage.rules.brief.prose import LONGEST_SENTENCE, read_sentence
from anypage.rules.brief.sheet import Sheet
from anypage.rules.brief.story import Story, read_story, tell
from anypage.rules.category import mentions
from anypage.rules.entities import mark
from anypage.rules.lexicon import Lexicon
from anypage.rules.text import Text

_INTENTION = r"(?:the|this) (?:\S+ ){0,2}?\S+ (?:{purpose}|\w+s(?= \w))|to {purpose}"
_SIGN_OFF = re.compile(r"(?<=[.!]) [-–—] ?([^\W\d][^.!?:@\d]{1,40})$")


class Preamble(NamedTuple):
    """The sentences of the asking line, and which of them asks. Empty if all is content."""

    sentences: tuple[Text, ...] = ()
    asks_at: int = 0
    request: Request | None = None
    category: Category | None = None
    is_intention: bool = False  # it only says what the page should achieve
    moods: tuple[str, ...] = ()  # that an intention names
    story: Story | None = None
    spent: str = ""  # words that were taken off the brief


def take_sign_off(lines: list[Line]) -> str:
    """Remove and return the sender in "... See you there! - Bean There Coffee"."""
    found = _SIGN_OFF.search(lines[-1].text[-60:]) if lines[-1].kind == "plain" else None
    if found:
        lines[-1].text = lines[-1].text.removesuffix(found[0])
    return found[1] if found else ""


def take_preamble(lines: list[Line], lexicon: Lexicon) -> Preamble:
    """Remove the asking line from `lines`, if there is one."""
    if not lexicon.is_known:
        return _take_foreign_request(lines[0], lexicon)
    for position in dict.fromkeys((0, len(lines) - 1)):
        line = lines[position]
        if line.kind != "plain" or line.images or len(line.text) > 4 * LONGEST_SENTENCE:
            continue
        sentences = tuple(mark(" ".join(line.text.split()), lexicon).sentences())
        found = _intention(sentences) if len(lines) == 1 else None
        if not found and position == 0 and len(lines) <= 3 and (story := tell(sentences)):
            found = Preamble(category=story.category, story=story)
        if found := found or _request(
            sentences, opens_brief=position == 0, heads_lines=len(lines) > 2
        ):
            del lines[position]
            return found
    return Preamble()


def _take_foreign_request(line: Line, lexicon: Lexicon) -> Preamble:
    asking = list(mark(line.text[:200], lexicon).finditer("{foreign_request}"))
    named = next(mentions(line.text), None) if asking else None
    for hit in reversed(asking):
        line.text = (line.text[: hit.found.start()] + line.text[hit.found.end() :]).lstrip(
            " ,:،、，："
        )
    spent = " ".join(hit[0].raw for hit in asking)
    return Preamble(category=named.category if named else None, spent=spent)


def _intention(sentences: tuple[Text, ...]) -> Preamble | None:
    """A brief such as "The flyer promotes a rooftop party", which may or may not hold facts."""
    opener = sentences[0].match(_INTENTION) if sentences else None
    named = next(mentions(opener[0].raw), None) if opener else None
    if not opener or not (named or opener[0].search("{page}|^to ")):
        return None
    category = named.category if named else None
    facts = r"{entity}|{FIELD}|\d\d|(?<= ){capitalised} (?:& )?{capitalised}"
    if any(sentence.search(facts) for sentence in sentences):
        return Preamble((opener.after, *sentences[1:]), category=category, spent=opener[0].raw)
    spent = " ".join(sentence.raw for sentence in sentences)
    moods = tuple(hit[0].raw for sentence in sentences for hit in sentence.finditer("{mood}"))
    return Preamble(category=category, is_intention=True, moods=moods, spent=spent)


def _request(
    sentences: tuple[Text, ...], *, opens_brief: bool, heads_lines: bool
) -> Preamble | None:
    for index, sentence in enumerate(sentences):
        if 3 < index < len(sentences) - 2:
            continue
        is_first = opens_brief and all(
            s.fullmatch("(?:{greeting}[ ,.!]*){1,3}") for s in sentences[:index]
        )
        bare = sentence.drop_end(r"[.?]|{placement}|{thanks}")
        request = find_request(bare, is_first=is_first)
        if request is None:
            continue
        if is_first and heads_lines and _is_heading(sentence, request):
            return None
        return Preamble(
            sentences, index, request, request.category, spent=sentence.raw[len(bare) :]
        )
    return None


def _is_heading(sentence: Text, request: Request) -> bool:
    """ "Team Offsite Agenda" is the title of what follows; "Happy Tails prices" asks for a page."""
    if request.asking or request.rest.drop_start("{year}$") or not request.descriptor:
        return False
    is_owned = request.name.raw.islower() and request.descriptor.fullmatch("(?=.* ){name}")
    return not (is_owned or sentence.raw.islower() or sentence.search("^{indefinite} |:$"))


def read_preamble(preamble: Preamble, sheet: Sheet, *, ends_brief: bool) -> None:
    """Note the request and the sentences around it, beginning with what the page is for."""
    sheet.awaits_subject = True
    sheet.cues.append(preamble.spent)
    sentences = read_story(preamble.story, sheet) if preamble.story else list(preamble.sentences)
    if preamble.request:
        rest = read_request(preamble.request, sheet)
        earlier = [*sentences[: preamble.asks_at], preamble.request.lead]
        introduces = any(sentence.match("(?:{greeting}[ ,!]*)?{hosting}") for sentence in earlier)
        if introduces and "topic" in sheet.head and rest.fullmatch("{for} (?:{word} ?){1,4}"):
            sheet.head["topic"] += f" {rest.raw}"  # "a planner for the twelve weeks"
            rest = rest[:0]
        if rest and preamble.spent.endswith("."):
            rest = sheet.mark(rest.raw + ".")
        sentences[: preamble.asks_at + 1] = [*earlier, rest] if introduces else [rest, *earlier]
    sentences = [sentence for sentence in sentences if sentence]
    for sentence in sentences:
        read_sentence(sentence, sheet, is_last=ends_brief and sentence is sentences[-1])
