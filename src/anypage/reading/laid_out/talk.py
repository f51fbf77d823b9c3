"""A typed text's lines for the page, apart from the talk above, below and among them.

The tagger says which is which, but a line or sentence is kept or left out whole wherever it can
be: words that a writer has set out for print are not ours to trim.
"""

import re
from collections import Counter
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from anypage.reading.laid_out.asides import (
    BRACKETS,
    FEW_WORDS,
    SENTENCE,
    picked_out,
    without_asides,
)
from anypage.reading.laid_out.lines import Line, turn_of, typed_lines, words_in
from anypage.reading.marked import Marked
from anypage.reading.structure.documents import category_named_in
from anypage.reading.words import meaning, word_set

_SPEAKER = re.compile(r"[\[\d:/, \]]*([^\W\d]{2,20}): ")
_REFERENCE = re.compile(r"(?i:re|(?:our |your )?ref|encl?|cc)[.:] ")
_MOSTLY = 0.5  # of a line's letters
_MOST_SIGNING = 6  # lines: a closing, a name, a post and ways to reach the writer
_NEVER_ABOVE = {"place", "item", "value", "heading"}  # roles that stand above no title


class Sorted(Struct, frozen=True):
    """A text's lines for the page, and the rest of it."""

    lines: list[Line]
    talk: list[str]


def sorted_out(whole: Marked, *, keeps_closing: bool) -> Sorted:
    """A text's lines for the page, and its talk. A letter or card `keeps_closing` as its own."""
    typed = [_with_reference(line) if keeps_closing else line for line in typed_lines(whole)]
    is_asked = bool(typed) and (not _is_for_page(typed[0], True) or _only_asks(typed[:2]))
    signature = _signature(typed, has_closing=is_asked and not keeps_closing)
    typed = [line for line in typed if not any(line is each for each in signature)]
    kept = [n for n, line in enumerate(typed) if (_is_for_page(line, False) if n else not is_asked)]
    # What is all that a heading has under it is for the page, though it could describe a picture.
    headed = (
        n for n in kept[:-1] if typed[n].marked.roles == ["heading"] and not typed[n + 1].opens
    )
    for n in [n + 1 for n in headed if [s.role for s in typed[n + 1].marked.spans] == ["picture"]]:
        typed[n], kept = typed[n].in_role("text"), sorted({*kept, n})
    wanted, found = set(kept), Sorted([], [])
    side, new_page, opens = "", False, False
    for n, line in enumerate(typed):
        turn, rest = turn_of(line.marked)
        if turn:
            side, new_page = turn if turn == "back" else "", turn in ("page", "inside") or new_page
            line, opens = replace(line, marked=rest), True
        if not line.text:
            continue
        line, opens = replace(line, opens=line.opens or opens), False
        is_inside = bool(kept) and kept[0] < n < kept[-1]
        if n in wanted or (is_inside and _goes_along(line, typed[n + 1])):
            parts = without_asides(line.marked, found.talk, is_last=n == kept[-1])
        else:
            found.talk.append(line.text)
            is_bare = not n and _only_asks(typed[:2])
            found.lines.extend(
                () if is_bare else picked_out(line.marked, side, is_above=not kept or n < kept[0])
            )
            continue
        if meaning("places", " ".join(line.marked.unprinted)) == "each":
            found.lines.extend(Line(part, side="each", asked=True) for part in parts)
            continue
        for part in parts:
            line = replace(line, asked=len(parts) > 1)
            found.lines.append(replace(line, marked=part, side=side, new_page=new_page))
            line, new_page = replace(line, opens=False, mark=""), False
    found.talk.extend(line.text for line in signature)
    # What the request names and the lines below say again is printed once.
    is_chat = _is_chat(typed)
    own = "".join(f" {' '.join(words_in(line.text))} |" for line in found.lines if not line.asked)

    def is_repeated(line: Line) -> bool:
        """Whole, or as a time or date that opens a line: it is only being talked about."""
        ending = " " if set(line.marked.roles) <= {"time", "date"} else " |"
        return line.asked and f"| {' '.join(words_in(line.text))}{ending}" in f"|{own}"

    lines = [
        replace(line, asked=line.asked or is_chat) for line in found.lines if not is_repeated(line)
    ]
    return replace(found, lines=lines)


def _with_reference(line: Line) -> Line:
    """A letter's "Re:" or "Enc:" line as wholly for the page."""
    is_own = _REFERENCE.match(line.text) and not line.marked.is_obeyed
    return line.in_role("text") if is_own else line


def _is_chat(lines: list[Line]) -> bool:
    """Whether lines are a pasted conversation, in which someone speaks more than once."""
    leads = (line.marked.unprinted[0] for line in lines)
    speakers = Counter(found[1] for lead in leads if (found := _SPEAKER.match(lead)))
    return len(speakers) > 1 and max(speakers.values()) > 1


def _is_for_page(line: Line, is_first: bool) -> bool:
    own = turn_of(line.marked)[1]
    if not own.text:
        return False
    if line.mark or "\t" in own.text.strip() or "___" in own.text:
        return bool(own.printed) or not own.is_obeyed
    bare = _without(own, BRACKETS)
    if is_first and bare.is_obeyed:
        return "title" in own.roles and bare.share >= _MOSTLY
    if [span.role for span in own.spans] == ["kind"] and own.words(own.spans[0]) == own.text:
        return True
    if bare.is_obeyed and any(span.end == 0 for span in own.spans):
        return False
    sentences = [bare.part(*found.span()) for found in SENTENCE.finditer(bare.text)]
    longest = max(sentences, key=lambda sentence: len(sentence.text), default=bare)
    return bare.share >= _MOSTLY or (longest.share >= _MOSTLY and not is_first)


def _only_asks(opening: list[Line]) -> bool:
    """Whether a first line that the tagger would print only names the job or its place."""
    if len(opening) < 2 or opening[0].marked.is_obeyed:
        return False
    first, below = opening[0].text, opening[1].text
    is_hasty = first[0].islower() and not below[0].islower() and not re.search(r"\d", first)
    if "title" in opening[0].marked.roles or first.split()[-1] in word_set("media"):
        return is_hasty and first.split()[-1] in word_set("media")
    is_polite = not {"please", "pls", "plz"}.isdisjoint(words_in(first)) or first.endswith(
        " for me"
    )
    if category_named_in(first) and (is_hasty or is_polite):
        return True
    is_aside = first.startswith("for ") or set(opening[0].marked.roles) <= _NEVER_ABOVE
    return is_hasty and is_aside and opening[1].marked.roles[:1] == ["title"]


def _signature(typed: list[Line], *, has_closing: bool) -> list[Line]:
    """The lines with which the writer of a request signs it, as far as any postscript."""
    for n in range(max(2, len(typed) - _MOST_SIGNING), len(typed)):
        words = " ".join(words_in(typed[n].text))
        is_greeted = any(re.match(r"(?i:dear) .*,$", line.text) for line in typed[1:n])
        if (
            has_closing
            and words in word_set("email_closings")
            and typed[n + 1 :]
            and not is_greeted
        ):
            return [*takewhile(lambda line: words_in(line.text)[:1] != ["ps"], typed[n:])]
        is_name = typed[n].marked.roles == ["brand"] and len(words_in(typed[n].text)) == 1
        if has_closing and is_name and n == len(typed) - 1:
            return [typed[n]]
        if n >= len(typed) - 2 and _signs_off(typed[n]):
            return [typed[n]]
    return []


def _signs_off(line: Line) -> bool:
    """Whether a request's last line is only thanks and a name."""
    words = words_in(line.text)
    is_name = len(words) <= FEW_WORDS + 1 and "text" not in line.marked.roles
    is_name = is_name and not any(map(str.isdigit, line.text))
    return is_name and line.opens and word_set("thanking").issuperset(words[:1])


def _goes_along(line: Line, following: Line) -> bool:
    """Whether a line that the tagger passed over is for the page, like those around it."""
    if line.marked.is_obeyed or BRACKETS.fullmatch(line.text):
        return False
    words = words_in(line.text)
    if len(words) <= FEW_WORDS + 1:
        return not word_set("asking").issuperset(words)
    is_apart = (line.opens and following.opens) or line.text.endswith((":", "?"))
    return bool(line.marked.printed) or (line.text[0].isupper() and not is_apart)


def _without(marked: Marked, pattern: re.Pattern[str]) -> Marked:
    for found in reversed(list(pattern.finditer(marked.text))):
        marked = marked.spliced(*found.span())
    return marked
