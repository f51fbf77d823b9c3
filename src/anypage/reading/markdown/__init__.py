"""Markdown in, as people write it or as anypage wrote it, and Markdown out."""

import re

import msgspec
from msgspec.structs import replace

from anypage.core.content import Block
from anypage.core.content_json import checked
from anypage.core.errors import InputError
from anypage.core.limits import MAX_MARKUP_CHARS, enforce
from anypage.core.reading import Reading
from anypage.reading.markdown.annotated import has_markers, read_annotated
from anypage.reading.markdown.front_matter import (
    Settings,
    has_front_matter,
    is_pandocs,
    own_settings,
    title_lines,
    usual_settings,
    without_front_matter,
)
from anypage.reading.markdown.ordinary import has_slide_marks, pieces_of_markdown
from anypage.reading.markdown.requests import is_request, without_requests
from anypage.reading.markdown.unsupported import notes_on
from anypage.reading.markdown.writing import write_markdown
from anypage.reading.structure.bodies import points
from anypage.reading.structure.documents import content_of, without_comments
from anypage.reading.structure.pictures import with_local_pictures

__all__ = ["is_markdown", "read_markdown", "states_category", "write_markdown"]

_STRUCTURE = re.compile(
    r"^ {0,3}(?:#{1,6}[ \t]+\S|```|!\[[^\]\n]*\]\(|\|? *:?-{3,}:? *\|[ :|-]*$|\| *:?-+:? *\|)"
    r"|\S[ \t]*\n={3,}[ \t]*$",
    re.MULTILINE,
)


def is_markdown(text: str, *, is_named_so: bool = False) -> bool:
    """Whether a text is a structured document, with front matter, headings or tables.

    One whose file `is_named_so` needs none of those, unless it is plainly a request.
    """
    text = _tidied(text)
    if is_named_so and not is_request(text):
        return True
    return has_front_matter(text) or bool(_STRUCTURE.search(text)) or has_markers(text)


def states_category(text: str) -> bool:
    """Whether a text's front matter names its kind of page."""
    settings, _ = without_front_matter(_tidied(text))
    return bool(settings and settings.get("category"))


def read_markdown(text: str, *, category: str = "") -> Reading:
    """What a Markdown text says. A `category` wins over the text's own.

    Pictures are named as typed and are not opened. One on the web is left out, with a fault.
    """
    enforce(len(text), MAX_MARKUP_CHARS, "characters of Markdown", "split the document")
    settings, body = without_front_matter(_tidied(text))
    settings = settings or {}
    if "anypage" not in settings and not has_markers(body):
        return _ordinary(body, settings, category)
    try:
        known = own_settings(settings)
        content = read_annotated(body, replace(known, category=category or known.category))
    except msgspec.ValidationError as error:
        raise InputError(f"The Markdown is not valid: {error}; see docs/content.md.") from None
    return with_local_pictures(checked(content))


def _tidied(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    # Text pasted from Word or the web has no-break spaces after its markers.
    return re.sub(r"(?m)^( *(?:[-*+]|\d+[.)]|#{1,6}))\xa0", r"\1 ", text)


def _ordinary(body: str, settings: Settings, category: str) -> Reading:
    known, lines = usual_settings(settings), title_lines(settings)
    known = replace(
        known,
        category=category or known.category or ("presentation" if has_slide_marks(body) else ""),
        title=lines.get("title", ""),
        subtitle=lines.get("subtitle", ""),
        brand=lines.get("author", "") if "title" in lines else "",
        kicker=lines.get("date", "") if "title" in lines else "",
    )
    pieces = pieces_of_markdown(body, is_pandocs=is_pandocs(settings))
    pieces, known, requests = without_requests(pieces, known)
    content, comments = without_comments(content_of(pieces, known))
    if is_pandocs(settings) and isinstance(abstract := settings.get("abstract"), str):
        items = tuple(item for piece in pieces_of_markdown(abstract) for item in points(piece))
        opening = (Block("paragraph", items=items),) if items else ()
        content = checked(replace(content, blocks=(*opening, *content.blocks)))
    notes = tuple(notes_on(pieces, settings))
    return replace(with_local_pictures(content), left_out=requests + comments, notes=notes)
