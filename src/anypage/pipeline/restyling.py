"""Giving a document another look, with its words and pictures unchanged."""

from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.document import Brand, Design
from anypage.pipeline import hand_edits
from anypage.pipeline.brands import Sender, load_sender
from anypage.pipeline.comparing import with_true_notes
from anypage.pipeline.designing import set_again
from anypage.pipeline.inputs import PageSource, keeping_inputs, load_document
from anypage.pipeline.letterheads import with_letterhead
from anypage.pipeline.looks import BrandSource, DesignSource, look_of
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result
from anypage.pipeline.telling import font_notes, page_limit

_LOST_BY_HAND = (
    "Changes made by hand to the old design's CSS or markup are not carried over; CSS in a "
    "<style> element of its own would be."
)


@keeping_inputs
def restyle(
    page: PageSource,
    styles: str | Sequence[str] = (),
    *,
    wish: str = "",
    design: DesignSource = None,
    brand: BrandSource = None,
    variants: int = 1,
    seed: int = 0,
) -> Result:
    """Design a document's content again, at the same size, in another style, design or brand.

    `wish` asks in words, such as "photo bigger" or "navy and gold". What is not named stays. With
    nothing named, it gets another design. A page that anypage did not design is first read.
    """
    look = look_of(styles=styles, design=design, brand=brand, variants=variants, seed=seed)
    opened = load_document(page)
    before, old = opened.document, opened.document.design
    look = replace(look, canvas=opened.canvas)
    sender, reading = load_sender(brand), opened.reading
    reading = replace(reading, content=with_letterhead(reading.content, sender))
    reading = replace(reading, notes=(*reading.notes, *font_notes(look.brand)))
    if wish:
        from anypage.pipeline.wishing import wished_again

        reading, look = wished_again(reading, look, wish, before)
    if old is None:
        return Result(tuple(set_again(before, reading, look, decorate=True)))
    is_named = look.styles or look.design or look.template or look.brand != Brand()
    if is_named or wish or sender != Sender():
        look = replace(look, like=look.like or old)
        # Under a brand, a wish for another style shows only in another design, or as no artwork.
        is_leaving = bool(look.like and not (look.like.name or look.like.theme or is_named))
        look = replace(look, variants=variants + (is_leaving and old.brand != Brand()))
        reports = set_again(before, reading, look, decorate=old.decorate)
        if (most := page_limit(reading, wish)) and len(reports[0].layouts) > most:
            reports = set_again(before, reading, replace(look, pages=most), decorate=old.decorate)
        reports = sorted(reports, key=lambda r: is_leaving and _looks_alike(r, opened.reports[0]))[
            :variants
        ]
    else:
        # One more than was asked for, since the best is likely to be the design that it has.
        look = replace(look, brand=old.brand, colors=old.colors, pages=old.pages)
        look = replace(look, variants=variants + 1)
        reports = set_again(before, reading, look, decorate=old.decorate)
        reports = sorted(reports, key=lambda report: _is_in(report, old))[:variants]
    reports = [with_true_notes(report, opened.reports[0]) for report in reports]
    if hand_edits.look_edits(before).other:
        return Result(tuple(replace(r, notes=(_LOST_BY_HAND, *r.notes)) for r in reports))
    return Result(tuple(replace(r, original=opened.reports[0].original) for r in reports))


def _looks_alike(report: Report, before: Report) -> bool:
    """Whether it is in the same design, with no less artwork."""
    old = before.document.design
    pictures = [sum(len(layout.pictures) for layout in r.layouts) for r in (report, before)]
    return old is not None and _is_in(report, old) and pictures[0] >= pictures[1]


def _is_in(report: Report, old: Design) -> bool:
    return report.document.design is not None and report.document.design.name == old.name
