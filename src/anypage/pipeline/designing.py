"""Setting content in a design: for the first time, or again after an edit."""

from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.addresses import identified, parts_of
from anypage.core.canvas import Canvas
from anypage.core.content import Content
from anypage.core.document import Asset, Design, Document, Draft
from anypage.core.errors import InputError
from anypage.core.reading import Reading
from anypage.core.requests import Look
from anypage.pipeline import hand_edits
from anypage.pipeline.repairing import repaired
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result


def designed(reading: Reading, look: Look, *, decorate: bool = True) -> list[Report]:
    """A report on each variant of the reading's content."""
    from anypage.design import design

    return reported(design(reading.content, reading.pictures, look, decorate=decorate), reading)


def reported(drafts: Sequence[Draft], reading: Reading) -> list[Report]:
    """Reports on the documents made from a reading, with what its reader had to say."""
    told = [
        replace(
            draft,
            notes=tuple(dict.fromkeys((*reading.notes, *draft.notes))),
            faults=(*reading.faults, *draft.faults),
        )
        for draft in drafts
    ]
    return [
        replace(report, document=hand_edits.recorded(report.document), left_out=reading.left_out)
        for report in Report.of_drafts(told)
    ]


def summed(reading: Reading) -> Reading:
    """The reading with its sums worked out, and a fault for each typed total that disagrees."""
    if not any(block.role == "table" for block in reading.content.blocks):
        return reading
    from anypage.reading.sums import with_sums

    content, faults = with_sums(reading.content)
    return replace(reading, content=content, faults=tuple(dict.fromkeys(reading.faults + faults)))


def can_redesign(document: Document) -> bool:
    """Whether the document has a content and design that would give back all that is in it."""
    is_designed = document.content is not None and document.design is not None
    return is_designed and not hand_edits.look_edits(document).other


def redesigned(
    document: Document,
    *,
    content: Content | None = None,
    design: Design | None = None,
    pictures: dict[str, Asset] | None = None,
    canvas: Canvas | None = None,
) -> Result:
    """A designed document set again with whatever is given in place of its own.

    Type is sized afresh, and sums, charts and QR codes follow the content. `pictures` join the
    document's. Style sheets that were added by hand stay; `can_redesign` says if all else does.
    """
    content, design = content or document.content, design or document.design
    if content is None or design is None:
        raise InputError("This page does not carry its content and design; restyle it first.")
    reading = Reading(content, document.pictures | (pictures or {}))
    look = Look(like=design, canvas=canvas or document.pages[0].canvas)
    return Result(tuple(set_again(document, reading, look, decorate=design.decorate)))


def set_again(before: Document, reading: Reading, look: Look, *, decorate: bool) -> list[Report]:
    """As `designed` for the content of an earlier document, whose added style sheets it keeps."""
    content = identified(reading.content)
    # A picture that the content has ceased to name was removed, and must not become a figure.
    named = {getattr(part, "image", "") for part in parts_of(content)}
    pictures = {key: picture for key, picture in reading.pictures.items() if key in named}
    reading = replace(reading, content=content, pictures=pictures)
    reports = designed(summed(reading) if decorate else reading, look, decorate=decorate)
    sheets = hand_edits.look_edits(before).sheets if before.design else ()
    return [_with_sheets(report, sheets, before) if sheets else report for report in reports]


def _with_sheets(report: Report, sheets: Sequence[str], before: Document) -> Report:
    """The design did not size its type for these sheets, so the pages may need repair."""
    markup = "".join(f"<style>{css}</style>" for css in sheets)
    used = {n: a for page in before.pages for n, a in page.assets.items() if f'"{n}"' in markup}
    pages = tuple(
        replace(hand_edits.with_in_head(page, markup), assets=page.assets | used)
        for page in report.document.pages
    )
    fitted = repaired(replace(report.document, pages=pages))
    return replace(fitted, notes=(*report.notes, *fitted.notes), provenance=report.provenance)
