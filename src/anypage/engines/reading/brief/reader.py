"""A brief becomes an outline in five steps.

1. Markdown is flattened into lines.
2. The request ("make me a flyer for") is set aside, and gives the category.
3. The lines are read onto a sheet: rows by their shape, prose clause by clause.
4. The sheet is finished into an outline.
5. Any content that was lost on the way is put back.
"""

import re
import unicodedata

from msgspec.structs import replace

from anypage.core.errors import InputError
from anypage.core.outline import Figure, Outline
from anypage.core.requests import MakeRequest
from anypage.engines.reading.brief.conservation import conserve
from anypage.engines.reading.brief.document import is_finished_copy, read_lines
from anypage.engines.reading.brief.finishing import finish
from anypage.engines.reading.brief.markdown import Line, lines_of
from anypage.engines.reading.brief.opening import Request, find_request, read_request
from anypage.engines.reading.brief.placeholders import with_placeholders
from anypage.engines.reading.brief.prose import LONGEST_SENTENCE, read_sentence
from anypage.engines.reading.brief.sheet import Sheet
from anypage.engines.reading.category import guess_category, mentions, refine
from anypage.engines.reading.entities import mark
from anypage.engines.reading.language import language_of
from anypage.engines.reading.lexicon import Lexicon, lexicon_for
from anypage.engines.reading.look import complete_look
from anypage.engines.reading.result import Reading, strings_of
from anypage.engines.reading.text import Text
from anypage.resources.catalog.categories import Category, find_category

_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_INTENTION = r"(?:(?:the|this) (?:\S+ ){0,2}?\S+ (?:{purpose}|\w+s (?=\w))|to {purpose} )"
_LONGEST_QUOTE = 60  # characters of the user's words in a note


def read_brief(request: MakeRequest) -> Reading:
    """The outline and look of a brief. Every fact in it is on the page, and nothing else is."""
    brief = unicodedata.normalize("NFC", _INVISIBLE.sub("", request.brief)).strip()
    lines = lines_of(brief)
    if not any(line.text or line.cells or line.images for line in lines):
        raise InputError("The brief is empty; say what the page is for and what goes on it.")
    lexicon = lexicon_for(language_of(brief))
    opening = _opening_sentences(lines, lexicon)
    is_intention = len(lines) == 1 and _is_intention(opening)
    found = None if is_intention or not lexicon.is_known else _find_request(opening, lines)
    if not found and len(lines) > 1:  # the request may follow what was pasted
        closing = _opening_sentences(lines[-1:], lexicon)
        if (last := _find_request(closing, lines)) and last[1].asking:
            found, opening, lines = last, closing, [lines[-1], *lines[:-1]]
    sheet = Sheet(_category(request, found, brief, is_intention), lexicon)
    if is_intention:
        sheet.cues.append(brief)
    else:
        _read(lines, opening, found, sheet)
    is_bare = not sheet.rows and not sheet.is_copy and not sheet.head.keys() & {"title", "subtitle"}
    wants_blanks = is_bare and (is_intention or found is not None)
    if wants_blanks and "subject" not in sheet.head:
        sheet.cues.append(sheet.head.pop("topic", ""))
    outline = finish(sheet)
    if wants_blanks:
        outline = with_placeholders(outline, sheet.category, lexicon)
    outline = conserve(brief, outline, [*sheet.cues, *sheet.asides, *sheet.unmet], lexicon)
    outline = _with_pictures(outline, request)
    look = complete_look(request.look, sheet.category, " . ".join(sheet.asides), lexicon)
    return Reading(outline, look, _notes(outline if wants_blanks else Outline(), sheet))


def _opening_sentences(lines: list[Line], lexicon: Lexicon) -> list[Text]:
    first = lines[0]
    if first.kind != "plain" or len(first.text) > 4 * LONGEST_SENTENCE:
        return []
    return mark(" ".join(first.text.split()), lexicon).sentences()


def _is_intention(sentences: list[Text]) -> bool:
    """Whether the brief only says what a page should achieve: "The flyer promotes a party"."""
    if not sentences or not (opener := sentences[0].match(_INTENTION)):
        return False
    is_about_page = opener[0].search("{page}|^to ") or any(mentions(opener[0].raw))
    has_facts = any(
        s.search(r"{entity}|{FIELD}|\d\d|(?<= ){capitalised} {capitalised}") for s in sentences
    )
    return bool(is_about_page) and not has_facts


def _find_request(sentences: list[Text], lines: list[Line]) -> tuple[int, Request] | None:
    """The first sentence that asks for a page, and its place."""
    for index, sentence in enumerate(sentences[:4]):
        is_first = all(s.fullmatch("(?:{greeting}[ ,.!]*)+") for s in sentences[:index])
        if request := find_request(_without_politeness(sentence), is_first=is_first):
            is_heading = (
                len(lines) > 2
                and not request.asking
                and not request.rest
                and not sentence.match("{indefinite} ")
            )
            is_heading = (
                is_heading
                and bool(request.descriptor)
                and not sentence.raw.islower()
                and not sentence.raw.endswith(":")
            )
            return None if is_heading else (index, request)
    return None


def _without_politeness(sentence: Text) -> Text:
    return sentence.drop_end(r"[.?]|{placement}|{thanks}")


def _category(
    request: MakeRequest, found: tuple[int, Request] | None, brief: str, is_intention: bool
) -> Category:
    if request.look.category:
        return find_category(request.look.category)
    if found and found[1].category:
        return refine(found[1].category, brief)
    if is_intention and (named := next(mentions(" ".join(brief.split()[:4])), None)):
        return refine(named.category, brief)
    return guess_category(brief)


def _read(
    lines: list[Line], opening: list[Text], found: tuple[int, Request] | None, sheet: Sheet
) -> None:
    sheet.awaits_subject = True
    if found:
        index, request = found
        rest = read_request(request, sheet)
        sheet.cues.append(opening[index].raw[len(_without_politeness(opening[index])) :])
        if opening[index].raw.endswith(".") and rest:
            rest = mark(rest.raw + ".", sheet.lexicon)
        # What the page is for comes first, unless the request only says how it should be laid out.
        earlier = [*opening[:index], request.lead]
        introduces = any(sentence.match("(?:{greeting}[ ,!]*)?{hosting}") for sentence in earlier)
        if introduces and "topic" in sheet.head and rest.fullmatch(r"{for} (?:{word} ?){1,4}\.?"):
            sheet.head["topic"] += f" {rest.raw.removesuffix('.')}"
            rest = rest[:0]
        sentences = [*earlier, rest] if introduces else [rest, *earlier]
        sentences = [sentence for sentence in (*sentences, *opening[index + 1 :]) if sentence]
        for sentence in sentences:
            read_sentence(sentence, sheet, is_last=len(lines) == 1 and sentence is sentences[-1])
        lines = [Line("", images=lines[0].images), *lines[1:]] if lines[0].images else lines[1:]
    elif not sheet.lexicon.is_known and lines[0].kind == "plain":
        text = mark(lines[0].text, sheet.lexicon)
        for hit in reversed(list(text[:200].finditer("{foreign_request}"))):
            sheet.cues.append(hit[0].raw)
            lines[0].text = lines[0].text[: hit.found.start()] + lines[0].text[hit.found.end() :]
        lines[0].text = lines[0].text.lstrip(" ,:،、，：")
    sheet.is_copy = is_finished_copy(lines, sheet)
    if sheet.is_copy:
        sheet.awaits_subject = False
    read_lines(lines, sheet)


def _with_pictures(outline: Outline, request: MakeRequest) -> Outline:
    """With each of the user's pictures that the text does not place, and none that is missing."""
    placed = {item.image for block in outline.blocks for item in block.items}
    figures = [f for f in outline.figures if f.image in request.pictures or "{{" in f.image]
    placed |= {figure.image for figure in figures}
    figures += [Figure(name) for name in request.pictures if name not in placed]
    return replace(outline, figures=tuple(figures))


def _notes(blanks: Outline, sheet: Sheet) -> tuple[str, ...]:
    notes = []
    if names := [text for text in dict.fromkeys(strings_of(blanks)) if text.startswith("[")]:
        notes.append(f"The brief gives no text for these, so fill them in: {', '.join(names)}.")
    if sheet.asides:
        notes.append(f"Taken as design wishes and not printed: {_quoted(sheet.asides)}.")
    if sheet.unmet:
        notes.append(
            f"Left out, since nothing is made up: {_quoted(sheet.unmet)}. "
            "Put the words in the brief, or use --model."
        )
    return tuple(notes)


def _quoted(parts: list[str]) -> str:
    cut = (p if len(p) <= _LONGEST_QUOTE else p[:_LONGEST_QUOTE] + "…" for p in parts[:12])
    return ", ".join(f'"{part}"' for part in cut)
