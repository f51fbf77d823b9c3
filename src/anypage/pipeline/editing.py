"""Commands that change or convert an existing page."""

from typing import TYPE_CHECKING

from anypage.core.canvas import Canvas
from anypage.core.document import Document, Draft
from anypage.core.errors import InputError
from anypage.core.files import StrPath
from anypage.pipeline.checking import check
from anypage.pipeline.creating import settings_of, with_pictures
from anypage.pipeline.inputs import PageSource, Size, load_page
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result

if TYPE_CHECKING:
    from anypage.fitting import Fitted
    from anypage.models import ModelSettings


def fit(page: PageSource, *, size: Size = None) -> Result:
    """Repair a page until it is sound, keeping every word and picture. Notes list the changes."""
    from anypage import fitting

    return _of_fitted(fitting.fit(load_page(page, size).page))


def resize(page: PageSource, size: str | Canvas) -> Result:
    """Reflow a page to another canvas."""
    from anypage import fitting

    canvas = Canvas.parse(size)
    return _of_fitted(fitting.resize(load_page(page).page, canvas))


def revise(
    page: PageSource,
    instruction: str,
    *,
    model: "str | ModelSettings | None" = None,
    size: Size = None,
    image_source: str | None = None,
) -> Result:
    """Have a model change a page as `instruction` says, then fit it."""
    from anypage import generation as engine

    if not instruction.strip():
        raise InputError("The instruction is empty; say what should change.")
    settings = settings_of(model)
    draft = engine.revise(load_page(page, size).page, instruction, settings)
    return Result.of_drafts([with_pictures(draft, image_source, refit=settings.fit)])


def export(
    pages: PageSource | list[PageSource],
    *outputs: StrPath,
    size: Size = None,
    image_source: str | None = None,
) -> Result:
    """Write a page or a list of them, unchanged, to each of `outputs`, as `Result.save` does.

    `image_source` fills their placeholders.
    """
    result = check(*(pages if isinstance(pages, list) else [pages]), size=size)
    if image_source is not None:
        drafts = (Draft.of(page.page) for page in result.pages)
        result = Result.of_drafts([with_pictures(d, image_source, refit=False) for d in drafts])
    result = Result((Report.joining(result.reports),))
    result.save(*outputs)
    return result


def _of_fitted(fitted: "Fitted") -> Result:
    notes = (*fitted.changes, *filter(None, [fitted.advice]))
    provenance: dict[str, object] = {"changes": list(fitted.changes), "advice": fitted.advice}
    document = Document((fitted.page,))
    return Result((Report(document, (fitted.layout,), fitted.faults, notes, provenance),))
