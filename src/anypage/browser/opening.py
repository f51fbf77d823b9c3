"""Opening HTML whose canvas is not known until the browser has read its body's size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path

from msgspec.structs import replace

from anypage.browser.measuring import run_probe, to_layout
from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.errors import AnypageError, InputError
from anypage.core.layout import Layout
from anypage.dialect import parse
from anypage.dialect.saved import stamped_canvas

# The viewport for a page that states no size.
_UNSIZED = Canvas(1280, 720)


def open_page(
    html: str, canvas: Canvas | None = None, base: Path | None = None
) -> tuple[Page, Layout]:
    """Parse and measure a page. Its canvas is its body's size unless one is given."""
    outcome = next(open_pages([(html, base)], canvas))
    if isinstance(outcome, AnypageError):
        raise outcome
    return outcome


def open_pages(
    pages: Sequence[tuple[str, Path | None]],
    canvas: Canvas | None = None,
    *,
    styles: Iterable[str] = (),
) -> Iterator[tuple[Page, Layout] | AnypageError]:
    """As `open_page` for pairs of HTML and folder, in one batch; a bad page yields its error."""
    parsed, ahead = tee(_parse(html, base, canvas) for html, base in pages)
    jobs = (
        (page, {"adopt": not canvas, "stamped": page.canvas is not _UNSIZED})
        for page in ahead
        if isinstance(page, Page)
    )
    outcomes = run_probe(jobs, len(pages), {"styles": list(styles), "line_texts": False})
    for page in parsed:
        if isinstance(page, InputError):
            yield page
        elif isinstance(outcome := next(outcomes), AnypageError):
            yield outcome
        else:
            try:
                found = _canvas(page.canvas, outcome[0], outcome[1])
            except InputError as error:
                yield error
            else:
                yield replace(page, canvas=found), to_layout(outcome, found, page)


def _parse(html: str, base: Path | None, canvas: Canvas | None) -> Page | InputError:
    try:
        stamped = stamped_canvas(html)
        return parse(html, canvas or stamped or _UNSIZED, base=base)
    except InputError as error:
        return error


def _canvas(assumed: Canvas, width: int, height: int) -> Canvas:
    same = (assumed.width, assumed.height) == (width, height)
    return assumed if same else Canvas.of(width, height)
