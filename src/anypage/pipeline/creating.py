"""The paper's three tasks, by a built-in engine or a model."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from anypage.browser import measure, warm_up
from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Document, Draft
from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_bytes, read_text
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest, Request
from anypage.pipeline.brands import load_brand
from anypage.pipeline.inputs import (
    Picture,
    Size,
    canvas_of,
    load_elements,
    load_linked,
    load_pictures,
)
from anypage.pipeline.result import Result

if TYPE_CHECKING:
    from anypage.models import ModelSettings
    from anypage.rules import Reading

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]")

BrandSource = StrPath | Mapping[str, Any] | None


def make(
    brief: str | os.PathLike[str],
    *,
    category: str = "",
    styles: str | Sequence[str] = (),
    size: Size = None,
    images: Iterable[Picture] = (),
    brand: BrandSource = None,
    variants: int = 1,
    seed: int = 0,
    model: "str | ModelSettings | None" = None,
    image_source: str | None = None,
) -> Result:
    """Design a page from a brief: free text or Markdown in a string, or a `Path` to either.

    Category, styles and size are inferred unless given. `image_source` fills a model's
    placeholders; built-in art is the default.
    """
    from anypage.rules import markdown_images, read_brief

    warm_up()
    text, base = (brief, None) if isinstance(brief, str) else (read_text(brief), Path(brief).parent)
    text = _checked([text])[0]
    if not text.strip():
        raise InputError("The brief is empty; say what the page is for and what goes on it.")
    pictures = load_pictures(images)
    linked = (name for name in markdown_images(text) if name not in pictures)
    look = _look(category, styles, canvas_of(size), brand, variants, seed)
    request = MakeRequest(text, load_linked(linked, base) | pictures, look)
    if model is not None:
        return _by_model(request, model, image_source)
    return _by_composer(read_brief(request), request)


def compose(
    elements: StrPath | Mapping[str, Any],
    *,
    unordered: bool = False,
    category: str = "",
    styles: str | Sequence[str] = (),
    size: Size = None,
    brand: BrandSource = None,
    variants: int = 1,
    seed: int = 0,
    model: "str | ModelSettings | None" = None,
) -> Result:
    """Design a page that holds each text and image exactly once, and no other words.

    `elements` is a JSON file or a mapping of `texts`, `images` and, optionally, `width` and
    `height`. Texts are in reading order unless `unordered`.
    """
    from anypage.rules import read_elements

    warm_up()
    given, base = load_elements(elements)
    canvas = canvas_of(size)
    if canvas is None and given.width is not None and given.height is not None:
        canvas = Canvas.of(given.width, given.height)
    texts = tuple(text for text in _checked([str(text) for text in given.texts]) if text.strip())
    look = _look(category, styles, canvas, brand, variants, seed)
    request = ComposeRequest(texts, load_pictures(given.images, base), look, not unordered)
    if model is not None:
        return _by_model(request, model, None)
    return _by_composer(read_elements(request), request)


def derender(
    source: StrPath | bytes,
    *,
    page: int | None = None,
    size: Size = None,
    model: "str | ModelSettings | None" = None,
    image_source: str | None = None,
) -> Result:
    """Turn a PNG, JPEG, WebP or PDF into editable pages: all of a PDF's, or the one at `page`.

    A model's placeholders get the source's own pictures, unless `image_source` names others.
    """
    warm_up()
    data, name = (
        (source, "page") if isinstance(source, bytes) else (read_bytes(source), str(source))
    )
    request = DerenderRequest(data, name, page, canvas_of(size))
    if model is not None:
        return _by_model(request, model, image_source)
    from anypage.derendering import derender as rebuild

    return Result.of_drafts(list(rebuild(request)))


def settings_of(model: "str | ModelSettings | None") -> "ModelSettings":
    """Full settings for a model; `ANYPAGE_*` variables supply what a bare name leaves out."""
    from anypage.models import ModelSettings

    settings = model if isinstance(model, ModelSettings) else ModelSettings.resolve(model=model)
    if settings is None:
        raise InputError("This needs a language model; name one with --model or ANYPAGE_MODEL.")
    return settings


def with_pictures(draft: Draft, image_source: str | None, *, refit: bool, seed: int = 0) -> Draft:
    """A draft with its image placeholders filled. `refit` mends text that they make illegible."""
    from anypage import fitting
    from anypage.art import fill_placeholders, open_source

    (layout,) = measure([draft.page])
    filled = fill_placeholders(draft.page, open_source(image_source), seed=seed, layout=layout)
    if not refit or filled == draft.page:
        return replace(draft, document=Document((filled,)))
    fitted = fitting.fit(filled)
    return replace(draft, document=Document((fitted.page,)), notes=(*draft.notes, *fitted.changes))


def _by_model(request: Request, model: "str | ModelSettings", image_source: str | None) -> Result:
    from anypage.art import open_source
    from anypage.generation import generate

    open_source(image_source)  # a mistyped source must fail before the model is paid for
    settings = settings_of(model)
    seed = 0 if isinstance(request, DerenderRequest) else request.look.seed
    if isinstance(request, DerenderRequest) and not image_source:
        from anypage.derendering import require_extra
        from anypage.pipeline.source_pictures import with_source_pictures

        require_extra()
        drafts = [
            with_source_pictures(draft, replace(request, page=number))
            for number, draft in enumerate(generate(request, settings), request.page or 1)
        ]
    else:
        drafts = generate(request, settings)
    filled = [with_pictures(draft, image_source, refit=settings.fit, seed=seed) for draft in drafts]
    return Result.of_drafts(filled)


def _by_composer(reading: "Reading", request: MakeRequest | ComposeRequest) -> Result:
    from anypage.composer import design

    decorate = isinstance(request, MakeRequest)
    drafts = design(reading.outline, request.pictures, reading.look, decorate=decorate)
    return Result.of_drafts([replace(d, notes=(*reading.notes, *d.notes)) for d in drafts])


def _look(
    category: str,
    styles: str | Sequence[str],
    canvas: Canvas | None,
    brand: BrandSource,
    variants: int,
    seed: int,
) -> Look:
    if not 1 <= variants <= limits.MAX_VARIANTS:
        raise InputError(f"Cannot make {variants} variants; ask for 1 to {limits.MAX_VARIANTS}.")
    names = (styles,) if isinstance(styles, str) else styles
    return Look(category, tuple(filter(None, names)), canvas, load_brand(brand), (), seed, variants)


def _checked(texts: list[str]) -> list[str]:
    """Texts within the limit, without terminal colour codes and other unprintable controls."""
    length = sum(map(len, texts))
    limits.enforce(length, limits.MAX_TEXT_CHARS, "characters", "split the text over several pages")
    if any("\ud800" <= character <= "\udfff" for character in set("".join(texts))):
        raise InputError("The text is not valid Unicode; save it in a file and pass that.")
    return [_CONTROLS.sub("", text) for text in texts]
