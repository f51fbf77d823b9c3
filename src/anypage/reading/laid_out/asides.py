"""Within a line: the words that are meant for us, and those of a request that are for print."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from anypage.dialect.placeholders import FIELD
from anypage.reading.laid_out.lines import EDGES, QUOTES, Line, words_in
from anypage.reading.marked import Marked
from anypage.reading.structure.documents import category_named_in
from anypage.reading.tagger.labels import Span
from anypage.reading.values import values_in
from anypage.reading.words import meaning, meanings, word_set

SENTENCE = re.compile(r".+?(?:[.!?]+ +(?!somewhere)|[。！？]+|$)")
BRACKETS = re.compile(r" ?(?:\([^()]+\)|\[[^\[\]]{3,}\]|(?:<-+|←) .*)")
# Words that talk asks to have printed: `put Bring a hat somewhere`, `say "no dogs"`.
_DICTATED = re.compile(
    r"\b(?i:put|add|say|saying|write) (?:[\"“]([^\"“”]{2,80})[\"”]"
    r"|([A-Z].{2,80}?) (?:somewhere|underneath|at the (?:top|bottom)|on it)\b)"
)
FEW_WORDS = 2  # that may stand unmarked beside a span, and still be part of its phrase
#: Roles that are wanted wherever they stand, even in the midst of a request.
_TELLING = ("title", "date", "time", "place", "price", "contact", "offer", "field", "label")
_WISHES = ("look", "picture", "feature", "write")
_SURE = 0.9  # that any other words of a request are for the page


def without_asides(line: Marked, talk: list[str], *, is_last: bool) -> list[Marked]:
    """A line without the brackets, sentences and ends that are meant for us. Adds to `talk`."""
    said: list[str] = []
    for found in reversed(list(BRACKETS.finditer(line.text))):
        if _is_aside(line.part(*found.span())):
            said.append(found[0].strip())
            line = line.spliced(*found.span())
    sentences = [] if "\t" in line.text else list(SENTENCE.finditer(line.text))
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
    kinds = [word for s in line.spans if s.role == "kind" for word in words_in(line.words(s))]
    has_kind = kinds and (kinds[-1] in word_set("media") or any(map(words_in, _unmarked(line))))
    is_chatty = any(len(words_in(gap)) > 2 * FEW_WORDS and "." not in gap for gap in gaps)
    if set(line.roles) == {"field"}:
        return [line]  # "lines for To and From" is read by its spans
    if has_kind or is_chatty or any(span.role in _WISHES for span in line.spans):
        talk.append(line.text)
        return list(_phrases(line))
    is_quoted = lead.endswith(tuple(QUOTES)) and tail.startswith(tuple(QUOTES))
    is_chat = is_last or line.text[0].islower()
    lead = lead if (is_quoted and words_in(lead + tail)) or _is_talk(lead, is_chat, ": $") else ""
    tail = (
        tail
        if (is_quoted and (lead or words_in(tail))) or _is_talk(tail, is_chat, "^ [-–] ")
        else ""
    )
    lead = lead if is_quoted else lead.rstrip(QUOTES)
    # "Tip:" is part of its sentence, where "Date:" only says what its value is.
    is_prose = line.roles[0] in ("note", "text") and lead[:1].isupper() and not words_in(lead)[1:]
    lead = "" if is_prose and not word_set("asking").issuperset(words_in(lead)) else lead
    talk.extend(each.strip(EDGES + QUOTES) for each in (lead, tail) if words_in(each)[FEW_WORDS:])
    return [line.part(len(lead), len(line.text) - len(tail))]


def _is_talk(edge: str, is_chat: bool, seam: str) -> bool:
    """Whether unmarked words at one end of a line only ask for the rest, or remark on it."""
    words = words_in(edge)
    if not words or edge.lstrip().startswith("("):
        return False
    is_set_off = bool(re.search(seam, edge.replace("：", ": ")))
    if word_set("asking").issuperset(words) or (is_set_off and edge.rstrip()[-1] in ":："):
        return True
    is_remark = is_set_off or is_chat or not word_set("correcting").isdisjoint(words)
    return is_remark and len(words) > FEW_WORDS and not any(values_in(edge))


def _unmarked(line: Marked) -> list[str]:
    every = tuple(replace(span, role="text") for span in line.spans)
    return Marked(line.text, every).unprinted


def _is_aside(brackets: Marked) -> bool:
    """Whether words in brackets are about the page, and not for its reader."""
    if {"rows", "checklist"}.intersection(meanings("features", brackets.text)):
        return False  # the reading of a form obeys these
    if brackets.is_obeyed and not brackets.printed:
        return True
    if brackets.printed or FIELD.search(brackets.text) or any(values_in(brackets.text)):
        return False
    words = words_in(brackets.text)
    is_wish = not {"blanks", "highlight", "photo", "qr"}.isdisjoint(
        meanings("features", brackets.text)
    )
    return is_wish or len(words) > FEW_WORDS + 1 or word_set("asking").issuperset(words[:1])


def picked_out(request: Marked, side: str, *, is_above: bool) -> Iterator[Line]:
    """What a request itself gives for the page: words in quotes, a date, a link."""
    for dictated in _DICTATED.finditer(request.text):
        span = Span("text", *dictated.span(dictated.lastindex or 0))
        words = request.part(span.start, span.end)
        if not words.spans and not meanings("features", words.text):
            spans = sorted((*request.spans, span), key=lambda each: each.start)
            request = replace(request, spans=tuple(spans))
    for found in SENTENCE.finditer(request.text):
        sentence = request.part(*found.span())
        own_side = meaning("places", " ".join(sentence.unprinted)) or side
        for phrase in _phrases(sentence):
            is_quoted = re.search(f"[{QUOTES}]{re.escape(phrase.text)}", sentence.text)
            is_sure = not is_above or all(span.confidence >= _SURE for span in phrase.spans)
            # "Menu" in "Menu A5" asks for the page, whatever the tagger took it for.
            is_name = len(words_in(phrase.text)) <= FEW_WORDS and category_named_in(phrase.text)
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
        kind
        and span.role == "title"
        and word_set("sheets").isdisjoint(words_in(marked.words(kind)))
    )
    return kind.end if kind and is_part else span.end


def _phrases(marked: Marked) -> Iterator[Marked]:
    """Each run of printed spans that only a small word or two parts."""
    start = None
    for span, after in pairwise([*marked.printed, None]):
        assert span
        start = _with_week(marked, span) if start is None else start
        gap = marked.part(span.end, after.start) if after else None
        words = words_in(gap.text) if gap else []
        is_tied = after and (after.joined or not words) and "field" not in (span.role, after.role)
        if not (gap and is_tied and not gap.spans and len(words) <= FEW_WORDS):
            yield marked.part(start, _with_kind(marked, span))
            start = None
