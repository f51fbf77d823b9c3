"""Carrying out a note's remarks on the words, one at a time."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from anypage.core.addresses import identified, strings_of
from anypage.core.content import Content
from anypage.reading.amending.facts import with_fact, with_only_date
from anypage.reading.amending.items import with_item, without_item
from anypage.reading.amending.places import QUOTED, Done, Unclear, terms, values_of
from anypage.reading.values import values_in

_SENTENCE_END = re.compile(r"(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?]+(?=\s|$)|\n")
_PAUSE = re.compile(
    r"(?:[,;]| [-–—]| and| but| so| also|(?<= 20\d\d):)+ (?!\(?not |instead of |rather than )", re.I
)
_ADD = re.compile(
    r"\b(?<!n't )(?<!not )(?<!to )add(?: in(?=:| an? ))?\b:? ?|\b(?:need|want|forgot) to add "
    r"|\bput (?=[\"“][^\n]+[\"”] (?:under|after|near|above|below|in|on)\b(?! (?:bold|red|ital"
    r"|cap))|[^.\n]+ under [^.\n]*\d[._]\d\d|[\w@-]+_[a-z]\S*$)",
    re.I,
)
_NEXT_ORDER = re.compile(
    r"(?:[,;]| and| also)+ (?=(?:please |can you )?(?:add|take|remove|delete|change|make|keep"
    r"|drop|lose)\b"
    r"|(?:[\w']+ ){1,3}(?:is|are) (?:now )?\W?\d|please$|thanks)",
    re.IGNORECASE,
)
# "Forgot the stovies! £4.60 under hot meals" is an addition in two sentences.
_FORGOT = re.compile(r"\b(?:forgot|missed(?: off| out)?) the ([^.!,\n]+)[.!,]+ (?=\W?\d)", re.I)
_SLIDE = re.compile(r"(?:\w+ ){0,3}slide\b[^\n]*:\n", re.IGNORECASE)
_NEW_ITEM = re.compile(r"\bnew (?:item|dish|one|line) (?:for|in|under) ", re.IGNORECASE)
_IDLE = re.compile(r"(?m)^(?:\d[.)]|[-*•]) |(?<= is )me, (?=[A-Z])")
_ME = re.compile(r"\b(?:me|myself) \(([A-Z][\w'’ -]+)\)")
_PULLED_OUT = re.compile(
    r"(?P<the>[Tt]he )?(?P<old>[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)*) (?:ha(?:s|ve) (?:pulled"
    r"|dropped) out"
    r"|has cancell?ed|can['’]?t (?:come|make it)|is ill)[.,!]+(?: so)? (?:[Pp]ut|[Ii]t['’]?s"
    r"|[Uu]se) "
    r"(?P<new>(?:the )?[A-Z][^.,!\n]+?) (?:instead|now)\b"
)
_TAKE_IT_OFF = re.compile(
    r"\b(?:(?:remove|drop|delete) (?:it|them)|take (?:it|them) o(?:ff|ut))\b", re.I
)
_LEAD = re.compile(r"(\D+?) (?:is|are|now|go\w*)\b")
_SUBJECT = re.compile(r"(.+?) (?:is|are|has|have)\b|\b(?:the|of) (.+)", re.IGNORECASE)
_Change = Callable[[Content, str], Done | None]


class Amended(NamedTuple):
    """A content after a note: what was done, why each unclear remark is so, and the note's rest."""

    content: Content
    done: list[str]
    unclear: list[str]
    rest: str


def amended(content: Content, note: str) -> Amended:
    """The content with each fact that the note changes, and each item that it adds or takes off."""
    content, done, unclear = identified(content), list[str](), list[str]()
    note = _NEW_ITEM.sub("add to ", _IDLE.sub("", _ME.sub(r"\1", note)))
    note = _PULLED_OUT.sub(_replacement, _FORGOT.sub(r"add \1 ", note))
    masked, rest = _masked(note), list(note)

    def tried(change: _Change, start: int, end: int, words: str = "") -> bool:
        nonlocal content
        said = note[start:end].strip()
        try:
            if (result := change(content, words or said)) is None:
                return False
            content = result.content
            done.append(result.told)
        except Unclear as why:
            unclear.append(f'"{said}" is not done: {why}.')
        rest[start:end] = "\n" * (end - start)
        return True

    def remarks(start: int, end: int) -> None:
        """One sentence's. "Remove tea and cake" and "tea is now £1, cake £2" share their verb."""
        verb = earlier = lead = ""
        for a, b in _remarks(masked, start, end):
            said = note[a:b].strip()
            is_it = bool(_TAKE_IT_OFF.search(said))
            is_name = verb == "remove" and not re.search(r"\d", said) and len(said.split()) < 5
            if is_it and verb == "remove":
                rest[a:b] = "\n" * (b - a)
            elif is_it and (subject := _SUBJECT.search(earlier)):
                tried(without_item, a, b, f"remove {subject[1] or subject[2]}")
            elif tried(without_item, a, b, f"remove {said}" if is_name else said):
                verb = "remove"
            elif tried(partial(_with_next_fact, lead=lead) if verb == "now" else with_fact, a, b):
                lead = opening[1] if (opening := _LEAD.match(said)) else lead
                verb = "now"
            elif a == start:
                tried(with_only_date, a, b)
            earlier = said

    taken = 0
    for start, end in _between(_SENTENCE_END, masked, 0, len(note)):
        while max(start, taken) < end:
            start = max(start, taken)
            add = _ADD.search(masked, start, end)
            before = add.start() if add else end
            remarks(start, before)
            if not add:
                break
            order = _NEXT_ORDER.search(masked, add.end(), end)
            stop = len(note) if _SLIDE.match(masked, add.end()) else order.start() if order else end
            tried(with_item, add.start(), stop, note[add.end() : stop].strip())
            taken = stop
    return Amended(content, done, unclear, re.sub(r"\n+", "\n", "".join(rest)))


def _with_next_fact(content: Content, said: str, lead: str) -> Done | None:
    """A further change in one sentence. `lead` opened it, and may name this one's row or column."""
    try:
        return with_fact(content, said) or with_fact(content, f"now {said}")
    except Unclear:
        if (
            done := with_fact(content, f"{lead} now {said}")
            if not terms(said) - terms(" ".join(strings_of(content)))
            else None
        ):
            return done
        raise


def _remarks(masked: str, start: int, end: int) -> list[tuple[int, int]]:
    """A sentence's remarks. "The Town Hall, High Street" is not cut."""
    remarks: list[tuple[int, int]] = []
    for a, b in _between(_PAUSE, masked, start, end):
        last = masked[slice(*remarks[-1])].split()[-1:] if remarks else []
        if (
            last
            and re.fullmatch(r"[A-Z][a-z'’]+", last[0])
            and masked[a:b].istitle()
            and not values_of(masked[a:b].replace("_", " "), "en")
        ):
            a = remarks.pop()[0]
        remarks.append((a, b))
    return remarks


def _replacement(found: re.Match[str]) -> str:
    has_article = found["the"] and found["new"].lower().startswith("the ")
    return f'change "{found["the"] if has_article else ""}{found["old"]}" to "{found["new"]}"'


def _masked(note: str) -> str:
    """The note with no mark inside a quotation or a value."""
    spans = [found.span() for found in re.finditer(rf"{QUOTED}|\([^)\n]*\)", note)]
    letters = list(note)
    for start, end in (*spans, *((a, b) for _, a, b in values_in(note))):
        end -= bool(re.search(r"[a-z] \d+\.$", note[start:end]))  # "March 1." ends a sentence
        letters[start:end] = re.sub(r"[\s,;.!?]", "_", note[start:end])
    return "".join(letters)


def _between(marks: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in marks.finditer(text, start, end):
        yield start, found.start()
        start = found.end()
    yield start, end
