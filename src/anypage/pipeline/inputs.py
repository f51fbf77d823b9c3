"""Turning a caller's paths, strings and bytes into validated values."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from anypage.browser import open_page
from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_bytes, read_text
from anypage.core.pictures import read_picture
from anypage.pipeline.result import Result

#: A page: an earlier result, a string of HTML, or the path of an HTML file.
PageSource = Result | StrPath
#: A picture: its path, its bytes, or a file name with its bytes.
Picture = StrPath | bytes | tuple[str, bytes]
Size = str | Canvas | None


class Elements(msgspec.Struct, frozen=True):
    """The contents of an elements file."""

    texts: list[str | int | float] = []
    images: list[Any] = []
    width: int | None = None
    height: int | None = None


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


def load_page(page: PageSource, size: Size = None) -> Result:
    """A page as it stands, measured on `size` or else on its body's size."""
    canvas = canvas_of(size)
    if isinstance(page, Result):
        if len(page.pages) > 1:
            raise InputError("This result holds several pages; pick one from its `pages`.")
        if canvas is None:
            return Result.of(page.page, page.layout)
        page = page.html
    html, base = read_markup(page)
    return Result.of(*open_page(html, canvas, base))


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
    """The pictures that a Markdown brief links to, which must lie beside or below it."""
    loaded = {}
    for reference in references:
        if "{{" in unquote(reference):
            continue
        path = (base / unquote(reference).replace("\\", "/")).resolve() if base else None
        if not (base and path and path.is_relative_to(base.resolve())) or "://" in reference:
            raise InputError(
                f"The picture {reference} is not in the brief's folder, and nothing is fetched; "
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
