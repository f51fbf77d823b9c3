"""Fitting and resizing by changing CSS, for pages that cannot be designed again."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.pipeline.opening import examined
from anypage.pipeline.report import Report

if TYPE_CHECKING:
    from anypage.fitting import Fitted


def repaired(document: Document) -> Report:
    """The document with each unsound page repaired. Notes list the changes."""
    from anypage import fitting

    return _report(document, fitting.fit_many(document.pages))


def rearranged(document: Document, canvas: Canvas) -> Report:
    """The document with each page reflowed to another canvas."""
    from anypage import fitting

    return _report(document, [fitting.resize(page, canvas) for page in document.pages])


def _report(document: Document, pages: Sequence["Fitted"]) -> Report:
    document = replace(document, pages=tuple(fitted.page for fitted in pages))
    changes: list[str] = []
    advice: list[str] = []
    for number, fitted in enumerate(pages, 1):
        where = f"Page {number}: " if len(pages) > 1 else ""
        changes += (where + change for change in fitted.changes)
        advice += [where + fitted.advice] if fitted.advice else []
    return replace(
        examined(document, [fitted.layout for fitted in pages]),
        notes=(*changes, *advice),
        provenance={"changes": changes, "advice": " ".join(advice)},
    )
