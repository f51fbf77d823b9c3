"""Checking documents for faults."""

from collections.abc import Iterator, Sequence
from itertools import islice

from anypage.core.errors import AnypageError, InputError
from anypage.pipeline.inputs import (
    PageSource,
    Size,
    canvas_of,
    keeping_inputs,
    markup_of,
    reexamined,
)
from anypage.pipeline.opening import Markup, open_each
from anypage.pipeline.result import Result

_FILES_IN_MEMORY = 240


@keeping_inputs
def check(*pages: PageSource, size: Size = None, strict: bool = False) -> Result:
    """Measure documents and list their faults. `strict` adds the rules of the paper's dialect.

    Each page's canvas is the size that it states unless `size` is given. Many files in one call
    are much faster than a call for each.
    """
    if not pages:
        raise InputError("There is nothing to check; give at least one page.")
    results = []
    for outcome in check_each(pages, size=size, strict=strict):
        if isinstance(outcome, AnypageError):
            raise outcome
        results.append(outcome)
    return Result(tuple(report for result in results for report in result.reports))


def check_each(
    pages: Sequence[PageSource], *, size: Size = None, strict: bool = False
) -> Iterator[Result | AnypageError]:
    """As `check`, yielding the result for each of `pages`, or its error, in order."""
    canvas, remaining = canvas_of(size), iter(pages)
    while batch := [_loaded(page) for page in islice(remaining, _FILES_IN_MEMORY)]:
        opened = open_each([one for one in batch if isinstance(one, Markup)], canvas, strict=strict)
        for one in batch:
            if isinstance(one, Result):
                yield Result(tuple(reexamined(r, canvas, strict=strict) for r in one.reports))
            else:
                outcome = one if isinstance(one, InputError) else next(opened)
                yield outcome if isinstance(outcome, AnypageError) else Result((outcome,))


def _loaded(page: PageSource) -> Result | Markup | InputError:
    try:
        return page if isinstance(page, Result) else markup_of(page)
    except InputError as error:
        return error
