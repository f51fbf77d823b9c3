"""The paper's three tasks, by a built-in engine or a model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from anypage.browser import warm_up
from anypage.core.canvas import Canvas
from anypage.core.document import Draft
from anypage.core.files import StrPath, read_bytes
from anypage.core.reading import Reading
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest, Request
from anypage.pipeline.brands import load_sender
from anypage.pipeline.comparing import with_true_notes
from anypage.pipeline.designing import designed, reported
from anypage.pipeline.editing import resized
from anypage.pipeline.inputs import (
    PageSource,
    Picture,
    Size,
    canvas_of,
    keeping_inputs,
    load_document,
    load_elements,
    load_pictures,
)
from anypage.pipeline.letterheads import with_letterhead
from anypage.pipeline.looks import BrandSource, DesignSource, Sizes, canvases_of, in_family, look_of
from anypage.pipeline.models import settings_of, with_pictures
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result
from anypage.pipeline.sources import Source, category_for, printable, understand
from anypage.pipeline.telling import page_limit, with_notes

if TYPE_CHECKING:
    from anypage.models import ModelSettings


@keeping_inputs
def make(
    brief: Source,
    *,
    category: str = "",
    styles: str | Sequence[str] = (),
    size: Sizes = None,
    images: Iterable[Picture] = (),
    wish: str = "",
    brand: BrandSource = None,
    pages: int | None = None,
    like: PageSource | None = None,
    design: DesignSource = None,
    variants: int = 1,
    seed: int = 0,
    model: "str | ModelSettings | None" = None,
    image_source: str | None = None,
) -> Result:
    """Design a document from a brief or Markdown in a string, a `Path` to any file that `read`
    takes, or content.

    Whatever is not given is inferred. `like` is a page whose design to use, and `design` a catalog
    design or a template file. Several sizes give a document for each, all in one design.
    `wish` asks for a look in words, such as "large print, low ink", over the source's own wishes.
    `image_source` fills a model's placeholders; built-in art is the default.
    """
    warm_up()
    canvases = canvases_of(size)
    if not category and canvases and pages != 1 and design is None:
        category = category_for(brief, canvas=canvases[0])
    look = look_of(
        category=category,
        styles=styles,
        design=design,
        brand=brand,
        pages=pages,
        variants=variants,
        seed=seed,
    )
    reading, text = understand(brief, load_pictures(images), category=category)
    look = replace(look, canvas=next(iter(canvases), None))
    earlier = None if like is None else load_document(like).document
    if wish:
        from anypage.pipeline.wishing import wished

        reading, look = wished(reading, look, wish, earlier)
        text = text and f"{text}\n\n{wish}"
    elif earlier is not None:
        look = in_family(look, earlier, reading.content)
    content = with_letterhead(reading.content, load_sender(brand), look.category)
    reading = with_notes(replace(reading, content=content), look)
    if model is None:
        return _campaign(_as_wished(reading, look, wish), canvases[1:])
    drafts = _by_model(MakeRequest(text, reading.pictures, look), model, image_source, reading)
    # A model decides for itself what to print, and the reader's notes are about its own choice.
    sums = tuple(fault for fault in reading.faults if fault.code == "wrong-sum")
    told = Reading(reading.content, faults=sums) if text else reading
    return _campaign(reported(drafts, told), canvases[1:])


@keeping_inputs
def compose(
    elements: StrPath | Mapping[str, Any],
    *,
    unordered: bool = False,
    category: str = "",
    styles: str | Sequence[str] = (),
    size: Sizes = None,
    brand: BrandSource = None,
    pages: int | None = None,
    like: PageSource | None = None,
    design: DesignSource = None,
    variants: int = 1,
    seed: int = 0,
    model: "str | ModelSettings | None" = None,
) -> Result:
    """Design a page that holds each text and image exactly once, and no other words.

    `elements` is a JSON file or a mapping of `texts`, `images` and, optionally, `width` and
    `height`. Texts are in reading order unless `unordered`. The other options are `make`'s.
    """
    from anypage.reading import tagger

    warm_up()
    tagger.warm_up()
    from anypage.reading.elements import read_elements
    from anypage.resources.catalog.categories import find_category

    given, base = load_elements(elements)
    canvases = canvases_of(size)
    if not canvases and given.width is not None and given.height is not None:
        canvases = [Canvas.of(given.width, given.height)]
    category = category and find_category(category).name
    look = look_of(
        category=category,
        styles=styles,
        design=design,
        brand=brand,
        pages=pages,
        variants=variants,
        seed=seed,
    )
    texts = tuple(text for text in printable(map(str, given.texts)) if text.strip())
    pictures = load_pictures(given.images, base)
    reading = read_elements(texts, ordered=not unordered, category=category)
    reading = replace(reading, pictures=pictures)
    look = replace(look, canvas=next(iter(canvases), None))
    if like is not None:
        look = in_family(look, load_document(like).document, reading.content)
    if model is None:
        return _campaign(designed(reading, look, decorate=False), canvases[1:])
    drafts = _by_model(ComposeRequest(texts, pictures, look, not unordered), model, None, reading)
    return _campaign(reported(drafts, Reading(reading.content)), canvases[1:])


@keeping_inputs
def derender(
    source: StrPath | bytes,
    *,
    page: int | None = None,
    size: Size = None,
    model: "str | ModelSettings | None" = None,
    image_source: str | None = None,
) -> Result:
    """Turn a PNG, JPEG, WebP or PDF into an editable document: all its pages, or that at `page`.

    A model's placeholders get the source's own pictures, unless `image_source` names others.
    """
    from anypage import derendering

    warm_up()
    data, name = (
        (source, "page") if isinstance(source, bytes) else (read_bytes(source), str(source))
    )
    request = DerenderRequest(data, name, page, canvas_of(size))
    if model is None:
        drafts = list(derendering.derender(request))
    else:
        drafts = _by_model(request, model, image_source)
    return Result.of_drafts(drafts)


def _as_wished(reading: Reading, look: Look, wish: str) -> list[Report]:
    """The designs, within any limit on pages, and with notes that are true of them."""
    reports = designed(reading, look)
    if (most := page_limit(reading, wish)) and len(reports[0].layouts) > most and not look.pages:
        reports = designed(reading, replace(look, pages=most))
    return [with_true_notes(report) for report in reports]


def _by_model(
    request: Request,
    model: "str | ModelSettings",
    image_source: str | None,
    reading: Reading | None = None,
) -> list[Draft]:
    from anypage.art import open_source
    from anypage.generation import generate

    open_source(image_source)  # a mistyped source must fail before the model is paid for
    settings = settings_of(model)
    seed = 0 if isinstance(request, DerenderRequest) else request.look.seed
    drafts = generate(request, settings, reading, own_pictures=not image_source)
    return [with_pictures(draft, image_source, refit=settings.fit, seed=seed) for draft in drafts]


def _campaign(variants: Sequence[Report], canvases: Sequence[Canvas]) -> Result:
    """Each variant, followed by the same on each further canvas."""
    reports = []
    for first in variants:
        others = (resized(first.document, canvas) for canvas in canvases)
        reports += [first, *(replace(other, left_out=first.left_out) for other in others)]
    return Result(tuple(reports))
