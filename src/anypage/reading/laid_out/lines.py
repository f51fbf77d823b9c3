"""A typed text's lines for the page, apart from the talk above, below and among them.

The tagger says which is which, but a line or sentence is kept or left out whole wherever it can
be: words that a writer has set out for print are not ours to trim.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from anypage.dialect.placeholders import FIELD
from anypage.reading.marked import Marked
from anypage.reading.structure.documents import category_named_in
from anypage.reading.tagger.labels import Span
from anypage.reading.values import values_in
from anypage.reading.words import fold, meaning, meanings, other_words, word_set

#: A bullet, number or box before an item.
_MARK = re.compile(
    r"(?:[-•*–·▪◦‣●・] +)?(?:\[[ xX]?\] *|[☐☑☒□] *)|[-*–·] +|[•▪◦‣●・] *|\d\d?(?:[.)]| -) +"
)
EDGES = " ,;:|·/–—-，、：；،"
_SENTENCE = re.compile(r".+?(?:[.!?]+ +(?!somewhere)|[。！？]+|$)")
_BRACKETS = re.compile(r" ?(?:\([^()]+\)|\[[^\[\]]{3,}\]|(?:<-+|←) .*)")
_PAGE = re.compile(r"[-=*\[( ]*([^\W\d][\w ]{1,20}?) ?(\d\d?)?[-=*\]) ]*(?:[:：–—-] ?|$)")
_NUMBERED_PAGE = re.compile(r"([^\W\d]{4,12}) (\d\d?)[.)]? ")
_REFERENCE = re.compile(r"(?i:re|(?:our |your )?ref|encl?|cc)[.:] ")
_RULE = re.compile(r"[-=*~—–]{3,}")
_QUOTING = re.compile(r">[> ]* (?![\d£$€])")
# Words that talk asks to have printed: `put Bring a hat somewhere`, `say "no dogs"`.
_DICTATED = re.compile(
    r"\b(?i:put|add|say|saying|write) (?:[\"“]([^\"“”]{2,80})[\"”]"
    r"|([A-Z].{2,80}?) (?:somewhere|underneath|at the (?:top|bottom)|on it)\b)"
)
_QUOTES = "\"“”«»„'‘’"
_MOSTLY = 0.5  # of a line's letters
_MOST_SIGNING = 6  # lines: a closing, a name, a post and ways to reach the writer
_FEW_WORDS = 2  # that may stand unmarked beside a span, and still be part of its phrase
#: Roles that are wanted wherever they stand, even in the midst of a request.
_TELLING = ("title", "date", "time", "place", "price", "contact", "offer", "field", "label")
_NEVER_ABOVE = {"place", "item", "value", "heading"}  # roles that stand above no title
_WISHES = ("look", "picture", "feature", "write")
_SURE = 0.9  # that any other words of a request are for the page


class Line(Struct, frozen=True):
    """Words for the page, as they were typed."""

    marked: Marked
    mark: str = ""  # its bullet, number or box
    indent: int = 0
    opens: bool = False  # a blank line stands above it
    new_page: bool = False
    side: str = ""  # "back", or "each" for every slide
    asked: bool = False  # its words were picked out of a request, or of other talk

    @property
    def text(self) -> str:
        """Its words, without the mark."""
        return self.marked.text

    def in_role(self, role: str) -> "Line":
        """The line with all its words in one role."""
        return replace(self, marked=Marked(self.text, (Span(role, 0, len(self.text)),)))

    def as_typed(self, mark: str = "") -> str:
        """Its words after its indent and its own mark, or else this one."""
        mark = "-" if re.fullmatch(r"[^\w☐☑☒□]", self.mark) else self.mark or mark
        return f"{' ' * self.indent}{mark} {self.text}" if mark else self.text


class Sorted(Struct, frozen=True):
    """A text's lines for the page, and the rest of it."""

    lines: list[Line]
    talk: list[str]


def sorted_out(whole: Marked, *, keeps_closing: bool) -> Sorted:
    """A text's lines for the page, and its talk. A letter or card `keeps_closing` as its own."""
    typed = [_with_reference(line) if keeps_closing else line for line in _typed_lines(whole)]
    is_asked = bool(typed) and (not _is_for_page(typed[0], True) or _only_asks(typed[:2]))
    signature = _signature(typed, has_closing=is_asked and not keeps_closing)
    typed = [line for line in typed if not any(line is each for each in signature)]
    kept = [n for n, line in enumerate(typed) if (_is_for_page(line, False) if n else not is_asked)]
    wanted, found = set(kept), Sorted([], [])
    side, new_page, opens = "", False, False
    for n, line in enumerate(typed):
        turn, rest = _turn(line.marked)
        if turn:
            side, new_page = turn if turn == "back" else "", turn in ("page", "inside") or new_page
            line, opens = replace(line, marked=rest), True
        if not line.text:
            continue
        line, opens = replace(line, opens=line.opens or opens), False
        is_inside = bool(kept) and kept[0] < n < kept[-1]
        if n in wanted or (is_inside and _goes_along(line, typed[n + 1])):
            parts = _without_asides(line.marked, found.talk, is_last=n == kept[-1])
        else:
            found.talk.append(line.text)
            is_bare = not n and _only_asks(typed[:2])
            found.lines.extend(
                () if is_bare else _picked_out(line.marked, side, is_above=not kept or n < kept[0])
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
    own = {" ".join(_words(line.text)) for line in found.lines if not line.asked}
    lines = [
        line for line in found.lines if not (line.asked and " ".join(_words(line.text)) in own)
    ]
    return replace(found, lines=lines)


def _typed_lines(whole: Marked) -> Iterator[Line]:
    spans, at, opens, is_counting = whole.spans, 0, True, False
    for found in re.finditer(r"^.*$", whole.text, re.MULTILINE):
        first = at
        while at < len(spans) and spans[at].start < found.end():
            at += 1
        raw = found[0]
        if not raw.strip("> \t") or _RULE.fullmatch(raw.strip()):
            opens = True
            continue
        # Tabs before the first of several cells stand for empty ones.
        quoting = _QUOTING.match(raw)  # of a forwarded message
        indent = 0 if "\t" in raw.strip() else len(raw) - len(raw.lstrip())
        indent = quoting.end() if quoting else indent
        mark = _MARK.match(raw, indent)
        is_marked = first < at and spans[first].start <= found.start() + indent
        if (
            mark
            and mark[0][0].isdigit()
            and ((is_marked and not is_counting) or _is_dated(raw[indent:]))
        ):
            mark = None  # a dish's or a heading's own number
        start = found.start() + (mark.end() if mark else indent)
        own = Marked(whole.text, spans[first:at]).part(start, found.start() + len(raw.rstrip()))
        yield Line(own, mark[0].strip() if mark else "", indent, opens)
        opens, is_counting = False, bool(mark and mark[0][0].isdigit())


def _with_reference(line: Line) -> Line:
    """A letter's "Re:" or "Enc:" line as wholly for the page."""
    is_own = _REFERENCE.match(line.text) and not line.marked.is_obeyed
    return line.in_role("text") if is_own else line


def _is_dated(line: str) -> bool:
    """Whether a number that opens a line is a day or an hour: "3. Mai", "9 - 5pm"."""
    return line[0].isdigit() and any(start == 0 for _, start, _ in values_in(line))


def _turn(line: Marked) -> tuple[str, Marked]:
    """ "front", "back" or "page" if the line opens with the name of one, and the rest of it."""
    openings = (pattern.match(line.text) for pattern in (_PAGE, _NUMBERED_PAGE))
    found = next((each for each in openings if each and not other_words("sides", each[1])), None)
    if not found:
        return "", line
    side = meaning("sides", found[1])
    if (side == "page") != bool(found[2]):
        return "", line
    rest = line.part(found.end())
    if rest.is_obeyed or (side != "page" and rest.text.startswith(tuple(_QUOTES))):
        return side, replace(rest, spans=(*rest.spans, Span("feature", 0, 0)))
    return side, rest


def _is_for_page(line: Line, is_first: bool) -> bool:
    own = _turn(line.marked)[1]
    if not own.text:
        return False
    if line.mark or "\t" in own.text.strip() or "___" in own.text:
        return bool(own.printed) or not own.is_obeyed
    bare = _without(own, _BRACKETS)
    if is_first and bare.is_obeyed:
        return "title" in own.roles and bare.share >= _MOSTLY
    if [span.role for span in own.spans] == ["kind"] and own.words(own.spans[0]) == own.text:
        return True
    if bare.is_obeyed and any(span.end == 0 for span in own.spans):
        return False
    sentences = [bare.part(*found.span()) for found in _SENTENCE.finditer(bare.text)]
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
    is_polite = not {"please", "pls", "plz"}.isdisjoint(_words(first)) or first.endswith(" for me")
    if category_named_in(first) and (is_hasty or is_polite):
        return True
    is_aside = first.startswith("for ") or set(opening[0].marked.roles) <= _NEVER_ABOVE
    return is_hasty and is_aside and opening[1].marked.roles[:1] == ["title"]


def _signature(typed: list[Line], *, has_closing: bool) -> list[Line]:
    """The lines with which the writer of a request signs it, as far as any postscript."""
    for n in range(max(2, len(typed) - _MOST_SIGNING), len(typed)):
        words = " ".join(_words(typed[n].text))
        is_greeted = any(re.match(r"(?i:dear) .*,$", line.text) for line in typed[1:n])
        if (
            has_closing
            and words in word_set("email_closings")
            and typed[n + 1 :]
            and not is_greeted
        ):
            return [*takewhile(lambda line: _words(line.text)[:1] != ["ps"], typed[n:])]
        if n >= len(typed) - 2 and _signs_off(typed[n]):
            return [typed[n]]
    return []


def _signs_off(line: Line) -> bool:
    """Whether a request's last line is only thanks and a name."""
    words = _words(line.text)
    is_name = len(words) <= _FEW_WORDS + 1 and "text" not in line.marked.roles
    is_name = is_name and not any(map(str.isdigit, line.text))
    return is_name and line.opens and word_set("thanking").issuperset(words[:1])


def _goes_along(line: Line, following: Line) -> bool:
    """Whether a line that the tagger passed over is for the page, like those around it."""
    if line.marked.is_obeyed or _BRACKETS.fullmatch(line.text):
        return False
    words = _words(line.text)
    if len(words) <= _FEW_WORDS + 1:
        return not word_set("asking").issuperset(words)
    is_apart = (line.opens and following.opens) or line.text.endswith((":", "?"))
    return bool(line.marked.printed) or (line.text[0].isupper() and not is_apart)


def _without(marked: Marked, pattern: re.Pattern[str]) -> Marked:
    for found in reversed(list(pattern.finditer(marked.text))):
        marked = marked.spliced(*found.span())
    return marked


def _without_asides(line: Marked, talk: list[str], *, is_last: bool) -> list[Marked]:
    """A line without the brackets, sentences and ends that are meant for us. Adds to `talk`."""
    said: list[str] = []
    for found in reversed(list(_BRACKETS.finditer(line.text))):
        if _is_aside(line.part(*found.span())):
            said.append(found[0].strip())
            line = line.spliced(*found.span())
    sentences = [] if "\t" in line.text else list(_SENTENCE.finditer(line.text))
    for found in reversed(sentences):
        sentence = line.part(*found.span(), edges="")
        is_end = is_last and found.end() >= len(line.text)
        if not sentence.printed and sentences[1:] and (sentence.is_obeyed or is_end):
            said.append(sentence.text.strip())
            line = line.spliced(*found.span())
    talk.extend(reversed(said))
    line = line.part(0)
    if not line.printed or "\t" in line.text:
        return [line] if line.text else []
    lead, *gaps, tail = line.unprinted
    kinds = [word for s in line.spans if s.role == "kind" for word in _words(line.words(s))]
    has_kind = kinds and (kinds[-1] in word_set("media") or any(map(_words, _unmarked(line))))
    is_chatty = any(len(_words(gap)) > 2 * _FEW_WORDS and "." not in gap for gap in gaps)
    if set(line.roles) == {"field"}:
        return [line]  # "lines for To and From" is read by its spans
    if has_kind or is_chatty or any(span.role in _WISHES for span in line.spans):
        talk.append(line.text)
        return list(_phrases(line))
    is_quoted = lead.endswith(tuple(_QUOTES)) and tail.startswith(tuple(_QUOTES))
    is_chat = is_last or line.text[0].islower()
    lead = lead if (is_quoted and _words(lead + tail)) or _is_talk(lead, is_chat, ": $") else ""
    tail = (
        tail if (is_quoted and (lead or _words(tail))) or _is_talk(tail, is_chat, "^ [-–] ") else ""
    )
    lead = lead if is_quoted else lead.rstrip(_QUOTES)
    # "Tip:" is part of its sentence, where "Date:" only says what its value is.
    is_prose = line.roles[0] in ("note", "text") and lead[:1].isupper() and not _words(lead)[1:]
    lead = "" if is_prose and not word_set("asking").issuperset(_words(lead)) else lead
    talk.extend(each.strip(EDGES + _QUOTES) for each in (lead, tail) if _words(each)[_FEW_WORDS:])
    return [line.part(len(lead), len(line.text) - len(tail))]


def _is_talk(edge: str, is_chat: bool, seam: str) -> bool:
    """Whether unmarked words at one end of a line only ask for the rest, or remark on it."""
    words = _words(edge)
    if not words or edge.lstrip().startswith("("):
        return False
    is_set_off = bool(re.search(seam, edge.replace("：", ": ")))
    if word_set("asking").issuperset(words) or (is_set_off and edge.rstrip()[-1] in ":："):
        return True
    is_remark = is_set_off or is_chat or not word_set("correcting").isdisjoint(words)
    return is_remark and len(words) > _FEW_WORDS and not any(values_in(edge))


def _unmarked(line: Marked) -> list[str]:
    every = tuple(replace(span, role="text") for span in line.spans)
    return Marked(line.text, every).unprinted


def _words(text: str) -> list[str]:
    """Counting three characters as a word where a script has no spaces."""
    return re.findall(r"[\u3040-\u9fff]{1,3}|[\w']+", fold(text))


def _is_aside(brackets: Marked) -> bool:
    """Whether words in brackets are about the page, and not for its reader."""
    if {"rows", "checklist"}.intersection(meanings("features", brackets.text)):
        return False  # the reading of a form obeys these
    if brackets.is_obeyed and not brackets.printed:
        return True
    if brackets.printed or FIELD.search(brackets.text) or any(values_in(brackets.text)):
        return False
    words = _words(brackets.text)
    is_wish = not {"blanks", "highlight", "photo", "qr"}.isdisjoint(
        meanings("features", brackets.text)
    )
    return is_wish or len(words) > _FEW_WORDS + 1 or word_set("asking").issuperset(words[:1])


def _picked_out(request: Marked, side: str, *, is_above: bool) -> Iterator[Line]:
    """What a request itself gives for the page: words in quotes, a date, a link."""
    for dictated in _DICTATED.finditer(request.text):
        span = Span("text", *dictated.span(dictated.lastindex or 0))
        words = request.part(span.start, span.end)
        if not words.spans and not meanings("features", words.text):
            spans = sorted((*request.spans, span), key=lambda each: each.start)
            request = replace(request, spans=tuple(spans))
    for found in _SENTENCE.finditer(request.text):
        sentence = request.part(*found.span())
        own_side = meaning("places", " ".join(sentence.unprinted)) or side
        for phrase in _phrases(sentence):
            is_quoted = re.search(f"[{_QUOTES}]{re.escape(phrase.text)}", sentence.text)
            is_sure = not is_above or all(span.confidence >= _SURE for span in phrase.spans)
            # "Menu" in "Menu A5" asks for the page, whatever the tagger took it for.
            is_name = len(_words(phrase.text)) <= _FEW_WORDS and category_named_in(phrase.text)
            is_signed = (
                phrase.roles == ["brand"] and found.start() and found.end() == len(request.text)
            )
            if is_signed and phrase.text == sentence.text and " " not in phrase.text:
                continue  # the writer's name
            if is_above and is_name and not is_quoted and "title" not in phrase.roles:
                continue
            if is_quoted or is_sure or set(phrase.roles) & set(_TELLING):
                yield Line(phrase, opens=True, side=own_side, asked=True)


def _with_week(marked: Marked, span: Span) -> int:
    """Where a span starts, with any "week beginning" before a date."""
    lead = marked.text[: span.start].casefold()
    fit = (words for words in word_set("weeks") if lead.endswith(f" {words} "))
    return span.start - len(next((f"{words} " for words in fit if span.role == "date"), ""))


def _with_kind(marked: Marked, span: Span) -> int:
    """Where a title ends, with a word for the page that completes it: "Printing prices"."""
    kind = next((s for s in marked.spans if s.role == "kind" and s.start == span.end + 1), None)
    is_part = (
        kind and span.role == "title" and word_set("sheets").isdisjoint(_words(marked.words(kind)))
    )
    return kind.end if kind and is_part else span.end


def _phrases(marked: Marked) -> Iterator[Marked]:
    """Each run of printed spans that only a small word or two parts."""
    start = None
    for span, after in pairwise([*marked.printed, None]):
        assert span
        start = _with_week(marked, span) if start is None else start
        gap = marked.part(span.end, after.start) if after else None
        words = _words(gap.text) if gap else []
        is_tied = after and (after.joined or not words) and "field" not in (span.role, after.role)
        if not (gap and is_tied and not gap.spans and len(words) <= _FEW_WORDS):
            yield marked.part(start, _with_kind(marked, span))
            start = None
