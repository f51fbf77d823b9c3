"""Turning a caller's design options into a Look."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.content import Content
from anypage.core.document import Design, Document
from anypage.core.errors import InputError
from anypage.core.files import StrPath, read_text
from anypage.core.requests import Look
from anypage.pipeline.brands import load_brand

BrandSource = StrPath | Mapping[str, Any] | None
#: A catalog design's name, the path of the user's own template, or a template in a string.
DesignSource = StrPath | None
#: One size, or several for a campaign.
Sizes = str | Canvas | Sequence[str | Canvas] | None


def look_of(
    *,
    category: str = "",
    styles: str | Sequence[str] = (),
    design: DesignSource = None,
    brand: BrandSource = None,
    pages: int | None = None,
    variants: int = 1,
    seed: int = 0,
) -> Look:
    """The look that the options ask for, with its files read."""
    if not 1 <= variants <= limits.MAX_VARIANTS:
        raise InputError(f"Cannot make {variants} variants; ask for 1 to {limits.MAX_VARIANTS}.")
    if pages is not None and not 1 <= pages <= limits.MAX_PAGES:
        raise InputError(f"Cannot make {pages} pages; ask for 1 to {limits.MAX_PAGES}.")
    names = (styles,) if isinstance(styles, str) else styles
    look = Look(category, tuple(filter(None, names)), brand=load_brand(brand), seed=seed)
    look = replace(look, variants=variants, pages=pages or 0)
    if not design:
        return look
    if isinstance(design, str) and "<" in design:
        return replace(look, template=design)
    if isinstance(design, os.PathLike) or Path(design).suffix or "/" in design:
        return replace(look, template=read_text(design))
    return replace(look, design=design)


def canvases_of(sizes: Sizes) -> list[Canvas]:
    """The different canvases that `sizes` names, in order."""
    named = [sizes] if isinstance(sizes, str | Canvas) else sizes or []
    limits.enforce(len(named), limits.MAX_VARIANTS, "sizes", "ask for fewer")
    return list(dict.fromkeys(map(Canvas.parse, named)))


def in_family(look: Look, model: Document, content: Content) -> Look:
    """The look that sets new `content` in the design of an earlier document.

    It has that document's size too, unless it asks for a size or is another kind of page.
    """
    if model.design is None or model.content is None:
        raise InputError(
            "--like needs a page that carries its design; give one that `anypage make` or "
            "`anypage restyle` wrote."
        )
    # Other overrides belong to texts of the old content.
    overrides = {key: value for key, value in model.design.overrides.items() if key == "logo"}
    like = replace(model.design, overrides=overrides, pages=0, decorate=True)
    is_same_kind = content.category in ("", model.content.category)
    canvas = model.pages[0].canvas if is_same_kind and not content.wishes.size else None
    category = look.category or content.category or model.content.category
    if category and not _can_serve(like, category, look, content, model.content):
        like = replace(like, name="", theme=like.theme or like.name)  # a relative stands in
    return replace(look, like=like, canvas=look.canvas or canvas, category=category)


def _can_serve(like: Design, category: str, look: Look, content: Content, earlier: Content) -> bool:
    from anypage.design.choosing import can_serve
    from anypage.design.job import as_used
    from anypage.design.library import designs
    from anypage.resources.catalog.categories import find_category

    template = designs().get(like.name)
    kind = as_used(find_category(category), look.canvas)
    return template is None or can_serve(template, earlier, content, kind, look.pages)
