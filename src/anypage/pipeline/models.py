"""What the commands that use a language model have in common."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from anypage.browser import measure
from anypage.core.document import Draft
from anypage.core.errors import InputError

if TYPE_CHECKING:
    from anypage.models import ModelSettings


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

    source, notes, pages = open_source(image_source), list(draft.notes), []
    for page, layout in zip(draft.document.pages, measure(draft.document.pages), strict=True):
        filled = fill_placeholders(page, source, seed=seed, layout=layout)
        if refit and filled != page:
            mended = fitting.fit(filled)
            filled = mended.page
            notes += mended.changes
        pages.append(filled)
    return replace(draft, document=replace(draft.document, pages=tuple(pages)), notes=tuple(notes))
