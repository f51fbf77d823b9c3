"""Turning a caller's paths, strings and bytes into validated values."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec
from urllib.parse import unquote

import msgspec

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_bytes, read_text, recording_reads
from anypage.core.pictures import read_picture
from anypage.pipeline.opening import Markup, examined, open_markup
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result

#: A page: an earlier result, a string of HTML, or the path of an HTML file.
PageSource = Result | StrPath
#: A picture: its path, its bytes, or a file name with its bytes.
Picture = StrPath | bytes | tuple[str, bytes]
Size = str | Canvas | None
_Arguments = ParamSpec("_Arguments")


class Elements(msgspec.Struct, frozen=True):
    """The contents of an elements file."""

    texts: list[str | int | float] = []
    images: list[Any] = []
    width: int | None = None
    height: int | None = None


def keeping_inputs(command: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
    """Makes a result remember each file that was read for it, or for a result it was given."""

    @wraps(command)
    def run(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> Result:
        with recording_reads() as read:
            result = command(*arguments, **options)
        earlier = (a.inputs for a in (*arguments, *options.values()) if isinstance(a, Result))
        return replace(result, inputs=result.inputs.union(read, *earlier))

    return run


def canvas_of(size: Size) -> Canvas | None:
    """The canvas that `size` names, if it is given."""
    return None if size is None else Canvas.parse(size)


def is_markup(page: PageSource) -> bool:
    """Whether a string is HTML and not a path."""
    return isinstance(page, str) and "<" in page


def read_markup(page: StrPath) -> tuple[str, Path | None]:
    """A page's HTML, and the folder that its pictures may come from."""
    if is_markup(page):
        return str(page), None
    html = read_text(page)
    if not re.search(r"<[a-zA-Z!]", html):
        raise InputError(f"{page} holds no HTML; for text or Markdown, use `anypage make`.")
    return html, Path(page).parent


def markup_of(page: StrPath) -> Markup:
    """A string of HTML, or the HTML in a file."""
    return Markup(*read_markup(page), None if is_markup(page) else Path(page).absolute())


def reexamined(report: Report, canvas: Canvas | None, *, strict: bool = False) -> Report:
    """An earlier report's document as it stands, without what was said of its making."""
    document = report.document
    if canvas is not None:
        pages = tuple(msgspec.structs.replace(page, canvas=canvas) for page in document.pages)
        document = msgspec.structs.replace(document, pages=pages)
    found = examined(document, None if canvas or strict else report.layouts, strict=strict)
    return msgspec.structs.replace(found, original=report.original)


@keeping_inputs
def load_document(page: PageSource, size: Size = None) -> Result:
    """One document as it stands, measured on `size` or else on the size that it states.

    If anypage designed it, it has its design and its content, in which hand edits have won.
    """
    if not isinstance(page, Result):
        return Result((open_markup(markup_of(page), canvas_of(size)),))
    if len(page.reports) > 1:
        raise InputError("This result holds several documents; pick one from its `documents`.")
    return Result((reexamined(page.reports[0], canvas_of(size)),))


@keeping_inputs
def load_markup(html: str, base: Path | None) -> Result:
    """As `load_document` for a string of HTML whose pictures are in or below the folder `base`."""
    return Result((open_markup(Markup(html, base)),))


def load_page(page: PageSource, size: Size = None) -> Result:
    """As `load_document`, for a document that must be one page."""
    result = load_document(page, size)
    if (count := len(result.layouts)) > 1:
        raise InputError(f"This document has {count} pages; give one of a single page.")
    return result


def load_pictures(pictures: Iterable[Picture], base: Path = Path()) -> dict[str, Asset]:
    """Pictures by a unique, plain file name, in order."""
    pictures = list(pictures)
    limits.enforce(len(pictures), limits.MAX_PICTURES, "pictures", "choose fewer")
    loaded: dict[str, Asset] = {}
    for picture in pictures:
        if isinstance(picture, bytes):
            picture = ("picture", picture)
        elif not isinstance(picture, tuple | str | Path):
            raise InputError(f"{picture!r:.40} is not a picture; give the path of an image file.")
        elif not isinstance(picture, tuple):
            path = base / str(picture).replace("\\", "/")
            picture = (path.name, read_bytes(path))
        name = re.sub(r"[^\w.-]+", "-", picture[0])[-80:] or "picture"
        key = name if name not in loaded else f"{len(loaded)}-{name}"
        loaded[key] = read_picture(picture[1], picture[0])
    return loaded


def load_linked(references: Iterable[str], base: Path | None) -> dict[str, Asset]:
    """The pictures that Markdown or JSON content names, which must lie beside or below it."""
    loaded = {}
    for reference in references:
        if "{{" in unquote(reference):
            continue
        path = (base / unquote(reference).replace("\\", "/")).resolve() if base else None
        if not (base and path and path.is_relative_to(base.resolve())) or "://" in reference:
            raise InputError(
                f"The picture {reference} is not in the source's folder, and nothing is fetched; "
                "save it beside a Markdown file, or pass it with --image."
            )
        loaded[reference] = read_picture(read_bytes(path), reference)
    return loaded


def load_elements(source: StrPath | Mapping[str, Any]) -> tuple[Elements, Path]:
    """An elements file or mapping, and the folder that its picture paths start from."""
    name = "The elements" if isinstance(source, Mapping) else str(source)
    advice = 'write {"width": 1080, "height": 1350, "texts": ["..."], "images": ["photo.jpg"]}'
    try:
        fields = source if isinstance(source, Mapping) else _json(read_text(source))
        elements = msgspec.convert(tidy_keys(fields), Elements, strict=False)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{name}: {error}; {advice}.") from error
    if (elements.width is None) != (elements.height is None):
        raise InputError(f"{name}: give both width and height, or neither.")
    if not elements.images and not any(str(text).strip() for text in elements.texts):
        raise InputError(f"{name}: there are no texts and no images; {advice}.")
    return elements, Path() if isinstance(source, Mapping) else Path(source).parent


def tidy_keys(fields: object) -> object:
    """A mapping with its keys trimmed and in lower case, and without its nulls."""
    if not isinstance(fields, Mapping):
        return fields
    return {str(key).strip().lower(): value for key, value in fields.items() if value is not None}


def _json(text: str) -> object:
    # A price typed as 4.50 keeps its last zero.
    return msgspec.json.Decoder(float_hook=str).decode(text)
