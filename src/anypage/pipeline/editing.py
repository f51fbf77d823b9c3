"""Commands that change or convert an existing document."""

from dataclasses import replace as replace_in
from typing import TYPE_CHECKING

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.document import Document, Draft
from anypage.core.errors import InputError
from anypage.core.files import StrPath
from anypage.pipeline import hand_edits
from anypage.pipeline.checking import check
from anypage.pipeline.designing import can_redesign, redesigned
from anypage.pipeline.inputs import PageSource, Size, canvas_of, keeping_inputs, load_document
from anypage.pipeline.models import settings_of, with_pictures
from anypage.pipeline.opening import examined
from anypage.pipeline.repairing import rearranged, repaired
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result

if TYPE_CHECKING:
    from anypage.models import ModelSettings

_KEPT_BY_HAND = (
    "The design's own CSS or markup was changed, so the pages were adjusted as they are and not "
    "designed again. CSS in a <style> element of its own survives both."
)


@keeping_inputs
def fit(page: PageSource, *, size: Size = None) -> Result:
    """Make a document sound, keeping every word and picture.

    One that anypage designed is designed again from its edited text, so type also grows back.
    Any other has its CSS repaired, and notes list the changes. A sound one comes back unchanged.
    """
    opened = load_document(page)
    canvas = canvas_of(size)
    if canvas and opened.document.design is None:
        opened = load_document(page, canvas)
    (before,) = opened.reports
    after = (
        resized(before.document, canvas) if canvas and canvas != opened.canvas else fitted(before)
    )
    return Result((replace(after, original=before.original),))


@keeping_inputs
def resize(page: PageSource, size: str | Canvas) -> Result:
    """Set a document on another canvas: in its design if anypage designed it, or else reflowed."""
    canvas = Canvas.parse(size)
    (before,) = load_document(page).reports
    return Result((replace(resized(before.document, canvas), original=before.original),))


@keeping_inputs
def revise(
    page: PageSource,
    instruction: str,
    *,
    model: "str | ModelSettings | None" = None,
    size: Size = None,
    image_source: str | None = None,
) -> Result:
    """Have a model change a document as `instruction` says, then fit it."""
    from anypage import generation

    if not instruction.strip():
        raise InputError("The instruction is empty; say what should change.")
    settings = settings_of(model)
    (before,) = load_document(page, size).reports
    bare, records = zip(*map(hand_edits.without_record, before.document.pages), strict=True)
    draft = generation.revise(Document(bare), instruction, settings)
    draft = with_pictures(draft, image_source, refit=settings.fit)
    pages = tuple(map(hand_edits.with_in_head, draft.document.pages, records))
    after = examined(replace(before.document, pages=pages))
    if settings.fit and can_redesign(after.document):
        after = fitted(after)
    report = replace(
        after,
        faults=(*draft.faults, *after.faults),
        notes=(*draft.notes, *after.notes),
        provenance=after.provenance | draft.provenance,
        original=before.original,
    )
    return Result((report,))


def export(
    pages: PageSource | list[PageSource],
    *outputs: StrPath,
    size: Size = None,
    image_source: str | None = None,
    bleed: str | float = 0,
    sheet: str | Canvas | None = None,
) -> Result:
    """Write a document, unchanged, to each of `outputs`, as `Result.save` does.

    A list of documents becomes one. `image_source` fills their placeholders.
    """
    result = check(*(pages if isinstance(pages, list) else [pages]), size=size)
    result = replace_in(result, reports=(Report.joining(result.reports),))
    if image_source is not None:
        result = _illustrated(result, image_source)
    if outputs:
        result.save(*outputs, bleed=bleed, sheet=sheet)
    return result


def fitted(report: Report) -> Report:
    """What `fit` gives for a document that has been opened."""
    document = report.document
    if document.design and report.sound and not hand_edits.is_edited(document):
        return report
    if can_redesign(document):
        return redesigned(document).reports[0]
    return _explained(repaired(document))


def resized(document: Document, canvas: Canvas) -> Report:
    """What `resize` gives for a document that has been opened."""
    if can_redesign(document):
        return redesigned(document, canvas=canvas).reports[0]
    return _explained(rearranged(document, canvas))


def _explained(report: Report) -> Report:
    is_ours = report.document.design is not None
    return replace(report, notes=(_KEPT_BY_HAND, *report.notes)) if is_ours else report


@keeping_inputs
def _illustrated(result: Result, image_source: str) -> Result:
    draft = with_pictures(Draft(result.document), image_source, refit=False)
    return Result((replace(examined(draft.document), original=result.reports[0].original),))
