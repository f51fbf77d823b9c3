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
from anypage.resources.catalog.categories import Category, find_category
from anypage.rules.brief.conservation import conserve, passed_over
from anypage.rules.brief.finishing import finish
from anypage.rules.brief.lines.markdown import lines_of
from anypage.rules.brief.lines.reader import read_lines
from anypage.rules.brief.placeholders import with_placeholders
from anypage.rules.brief.preamble import (
    Preamble,
    read_preamble,
    take_preamble,
    take_sign_off,
)
from anypage.rules.brief.sheet import PRICED_FORMS, Sheet
from anypage.rules.brief.wording import person_case
from anypage.rules.category import guess_category, refine
from anypage.rules.entities import mark
from anypage.rules.language import language_of
from anypage.rules.lexicon import lexicon_for
from anypage.rules.look import complete_look
from anypage.rules.result import Reading, strings_of

_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_TOPICAL = ("poster", "sign")  # forms whose topic makes a title: "Bake sale"
_ONE_LINERS = ("event banner", "sticker")  # on which a phrase is the whole page
_LONGEST_DESCRIPTION = 60  # characters of a subtitle that only describes the page


def read_brief(request: MakeRequest) -> Reading:
    """The outline and look of a brief. Every fact in it is on the page, and nothing else is."""
    brief = unicodedata.normalize("NFC", _INVISIBLE.sub("", request.brief)).strip()
    lines = lines_of(brief)
    if not any(line.text or line.cells or line.images for line in lines):
        raise InputError("The brief is empty; say what the page is for and what goes on it.")
    lexicon = lexicon_for(language_of(brief))
    sender = take_sign_off(lines)
    preamble = take_preamble(lines, lexicon)
    sheet = Sheet(_category(request, preamble, brief), lexicon)
    if sender:
        sheet.set_head("brand", person_case(mark(sender, lexicon)))
    read_preamble(preamble, sheet, ends_brief=not lines)
    read_lines(lines, sheet)
    is_described = bool(preamble.is_intention or preamble.request or preamble.category)
    is_worded = (
        sheet.is_copy or ("title" in sheet.head and sheet.form != "invoice") or "{{" in brief
    )
    if is_described and not sheet.rows and not sheet.is_titled and sheet.form not in _TOPICAL:
        sheet.cues.append(sheet.head.pop("topic", ""))  # "Wedding" is no title
    outline = finish(sheet)
    wants_blanks = is_described and not is_worded and _lacks_content(outline, sheet)
    if wants_blanks:
        outline = with_placeholders(outline, sheet.category, lexicon)
    spent = [*sheet.cues, *sheet.asides, *sheet.unmet]
    outline = conserve(brief, outline, [*spent, *sheet.told], lexicon)
    outline = _with_pictures(outline, request)
    look = complete_look(
        request.look, sheet.category, " . ".join([*sheet.asides, *preamble.moods]), outline
    )
    if look.category == "display ad" and look.canvas and look.canvas.width > 3 * look.canvas.height:
        look = replace(look, category="web banner")
    sheet.asides += passed_over(sheet.told, outline, spent, lexicon)
    return Reading(outline, look, _notes(outline if wants_blanks else Outline(), sheet))


def _lacks_content(outline: Outline, sheet: Sheet) -> bool:
    """A name with a line under it is content; a title alone, or a mere description, is not."""
    is_phrase = outline.title.count(" ") > 1 and not sheet.is_subject_generic
    if is_phrase and sheet.category.name in _ONE_LINERS:
        return False
    is_statement = sheet.mark(outline.title).search("{verb} ")
    is_general = (sheet.is_subject_generic and not is_statement) or sheet.form in PRICED_FORMS
    is_description = (
        is_general and sheet.form != "card" and len(outline.subtitle) < _LONGEST_DESCRIPTION
    )
    has_figure = sheet.mark(f"{outline.title} {outline.subtitle}").has("PERCENT", "MONEY")
    return not (outline.blocks or has_figure) and (not outline.subtitle or is_description)


def _category(request: MakeRequest, preamble: Preamble, brief: str) -> Category:
    if request.look.category:
        return find_category(request.look.category)
    if preamble.category:
        return refine(preamble.category, brief)
    return guess_category(brief, request.look.canvas)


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
        notes.append(f"Taken as said to the designer, and not printed: {_quoted(sheet.asides)}.")
    if sheet.unmet:
        notes.append(
            f"Left out, since nothing is made up: {_quoted(sheet.unmet)}. "
            "Put the words in the brief, or use --model."
        )
    return tuple(notes)


def _quoted(parts: list[str]) -> str:
    return ", ".join(f'"{part}"' for part in dict.fromkeys(parts))
