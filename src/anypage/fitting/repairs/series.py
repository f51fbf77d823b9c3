"""Fitting pages filled from one template, so that they still look like a set."""

from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.document import Page
from anypage.core.layout import Text
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import length
from anypage.fitting.editable import Editable, survey
from anypage.fitting.geometry import X, Y
from anypage.fitting.overflows import Overflows, allowance, renumbered, unaccepted
from anypage.fitting.repairs.advice import advise
from anypage.fitting.repairs.repairing import Fitted, repair
from anypage.fitting.repairs.type_sizes import type_changes
from anypage.fitting.steps import Steps, run

# Few steps, so that many pages end up with the same CSS and can be printed together.
_SHARES = (0.85, 0.72, 0.6, 0.5)
_ABOVE_RUNNING_TEXT = 1.25


def fit_series(pages: Sequence[Page], template: Page) -> list[Fitted]:
    """Fit pages that differ from `template` only in their words and pictures.

    A page is repaired if it is unsound, or runs further into some padding than the template does.
    Display type that has grown gives way first, so that the rest stays as on the other pages.
    """
    ((model,),) = run([survey([template])])
    allowed = allowance(model)
    return run([_fit(page, model, allowed) for page in pages])


def _fit(given: Page, model: Editable, allowed: Overflows) -> Steps[Fitted]:
    (page,) = yield from survey([given])
    numbers = dict(zip(_without_breaks(model), _without_breaks(page), strict=False))
    accepted = renumbered(allowed, numbers)
    overfull = bool(page.errors or unaccepted(page, accepted))
    grown = _grown(model, page, numbers, overfull)
    best = page
    for share in _SHARES if grown else ():
        if not overfull and _has_air(model, best):
            break
        (best,) = yield from survey([_reduced(page, grown, share, model.text_px)])
        overfull = bool(best.errors or unaccepted(best, accepted))
    changes = tuple(type_changes(page.layout, best.layout))
    if overfull:
        fitted = yield from repair(best, accepted)
        return replace(fitted, changes=changes + fitted.changes)
    return Fitted(best.page, best.layout, tuple(best.faults), changes, advise(page, best))


def _has_air(model: Editable, page: Editable) -> bool:
    """Whether a page keeps half of the spare height that sets the template's parts apart."""
    spare = max(0.0, model.size[Y] - model.content_need(0, Y))
    return page.content_need(0, Y) <= model.content_need(0, Y) + spare / 2 + 1


def _reduced(page: Editable, texts: list[Text], share: float, running_px: float) -> Page:
    floor = _ABOVE_RUNNING_TEXT * running_px
    sizes = {t.node: page.font_size(t.node) * max(share, floor / t.size) for t in texts}
    return page.source.edited(Edit([n], "font-size", length(size)) for n, size in sizes.items())


def _without_breaks(page: Editable) -> list[int]:
    """A cell with several lines adds `br` elements; nothing else differs."""
    return [index for index, node in enumerate(page.nodes) if node.tag != "br"]


def _grown(model: Editable, page: Editable, numbers: dict[int, int], overfull: bool) -> list[Text]:
    """The display type that has more lines than the template's, or is too wide for its box."""
    fixed = {(numbers.get(text.node), text.text) for text in model.layout.texts}
    lines = {numbers.get(n): sum(len(t.lines) for t in ts) for n, ts in model.paragraphs.items()}
    tight = {
        overflow.node for overflow in (allowance(page) if overfull else ()) if overflow.axis == X
    }
    tight |= {fault.node for fault in page.errors if fault.node}
    return [
        text
        for block, texts in page.paragraphs.items()
        if sum(len(text.lines) for text in texts) > lines.get(block, 0)
        or tight.intersection(page.lineage(block))
        if any((text.node, text.text) not in fixed for text in texts)
        for text in texts
        if text.size > _ABOVE_RUNNING_TEXT * model.text_px
    ]
