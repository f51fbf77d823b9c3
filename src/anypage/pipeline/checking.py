"""Checking pages for faults."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from anypage.browser import open_pages
from anypage.core.document import Document
from anypage.core.errors import AnypageError, InputError
from anypage.pipeline.inputs import PageSource, Size, canvas_of, read_markup
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result
from anypage.quality import inspect
from anypage.quality.strict import STRICT_STYLES, dialect_faults

_PAGES_IN_MEMORY = 240


def check(*pages: PageSource, size: Size = None, strict: bool = False) -> Result:
    """Measure pages and list their faults. `strict` adds the rules of the paper's dialect.

    Each page's canvas is its body's size unless `size` is given. Many pages in one call are much
    faster than a call for each.
    """
    if not pages:
        raise InputError("There is nothing to check; give at least one page.")
    results: list[Report] = []
    for outcome in check_each(pages, size=size, strict=strict):
        if isinstance(outcome, AnypageError):
            raise outcome
        results += outcome.reports
    return Result(tuple(results))


def check_each(
    pages: Sequence[PageSource], *, size: Size = None, strict: bool = False
) -> Iterator[Result | AnypageError]:
    """As `check`, yielding each page's result, or its error, in order."""
    canvas = canvas_of(size)
    remaining = chain.from_iterable(p.pages if isinstance(p, Result) else [p] for p in pages)
    while batch := [_markup(page) for page in islice(remaining, _PAGES_IN_MEMORY)]:
        readable = [markup for markup in batch if isinstance(markup, tuple)]
        opened = open_pages(readable, canvas, styles=STRICT_STYLES if strict else ())
        for markup in batch:
            outcome = markup if isinstance(markup, InputError) else next(opened)
            if isinstance(outcome, AnypageError):
                yield outcome
            else:
                page, layout = outcome
                rules = dialect_faults(layout) if strict else []
                yield Result((Report(Document((page,)), (layout,), (*rules, *inspect(layout))),))


def _markup(page: PageSource) -> tuple[str, Path | None] | InputError:
    try:
        return (page.html, None) if isinstance(page, Result) else read_markup(page)
    except InputError as error:
        return error
