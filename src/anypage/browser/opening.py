"""Opening HTML whose canvas is not known until the browser has read its body's size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path

from msgspec.structs import replace

from anypage.browser.measuring import run_probe, to_layout
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.core.errors import AnypageError, InputError
from anypage.core.layout import Layout
from anypage.dialect import parse
from anypage.dialect.saved import stamped_canvas

# The viewport for a page that states no size.
_UNSIZED = Canvas(1280, 720)


def open_page(
    html: str, canvas: Canvas | None = None, base: Path | None = None
) -> tuple[Document, Layout]:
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
) -> Iterator[tuple[Document, Layout] | AnypageError]:
    """As `open_page` for pairs of HTML and folder, in one batch; a bad page yields its error."""
    parsed, ahead = tee(_parse(html, base, canvas) for html, base in pages)
    jobs = (
        (document, {"adopt": not canvas, "stamped": document.canvas is not _UNSIZED})
        for document in ahead
        if isinstance(document, Document)
    )
    outcomes = run_probe(jobs, len(pages), {"styles": list(styles), "line_texts": False})
    for document in parsed:
        if isinstance(document, InputError):
            yield document
        elif isinstance(outcome := next(outcomes), AnypageError):
            yield outcome
        else:
            try:
                found = _canvas(document.canvas, outcome[0], outcome[1])
            except InputError as error:
                yield error
            else:
                yield replace(document, canvas=found), to_layout(outcome, found, document)


def _parse(html: str, base: Path | None, canvas: Canvas | None) -> Document | InputError:
    try:
        stamped = stamped_canvas(html)
        return parse(html, canvas or stamped or _UNSIZED, base=base)
    except InputError as error:
        return error


def _canvas(assumed: Canvas, width: int, height: int) -> Canvas:
    same = (assumed.width, assumed.height) == (width, height)
    return assumed if same else Canvas.of(width, height)
