"""Opening a file of anyone's making: finding its pages and their canvases.

Most pages state their size and are measured at once. The rest are searched by js/finding.js,
which rewrites each page that it finds to fill a canvas of its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from anypage.browser.measuring import measure, run_probe, to_layout
from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.tailwind import with_tailwind
from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Document, Page
from anypage.core.errors import AnypageError, InputError, PageError
from anypage.core.layout import Layout
from anypage.dialect import parse
from anypage.dialect.saved import stamped_canvas
from anypage.dialect.window import Window, may_depend_on_window, media_queries, settle

# The viewport for a page that states no size.
_UNSIZED = Canvas(1280, 720)

Opened = tuple[Document, list[Layout]]


class _File(NamedTuple):
    whole: Page
    adopt: bool  # whether its canvas is ours to find
    stamped: bool  # whether anypage saved it, so that it is one page and stays as it is


class _FoundPage(Struct):
    html: str
    width: int
    height: int
    dpi: float | None  # known where the page is on paper


class _Found(Struct):
    pages: list[_FoundPage]
    window: tuple[float, float]
    holding: frozenset[str]


def open_document(html: str, canvas: Canvas | None = None, base: Path | None = None) -> Opened:
    """The pages of any HTML file and their layouts. `canvas` overrides the size that is found.

    Each page stands alone, and holds no media query or viewport unit. `base` is the file's folder.
    """
    outcome = next(open_documents([(html, base)], canvas))
    if isinstance(outcome, AnypageError):
        raise outcome
    return outcome


def open_documents(
    files: Sequence[tuple[str, Path | None]],
    canvas: Canvas | None = None,
    *,
    styles: Iterable[str] = (),
) -> Iterator[Opened | AnypageError]:
    """As `open_document` for pairs of HTML and folder, in a batch; a bad file yields its error."""
    styles = list(styles)
    parsed, ahead = tee(_parse(html, base, canvas) for html, base in files)
    jobs = (
        (
            file.whole,
            {
                "opening": True,
                "adopt": file.adopt,
                "stamped": file.stamped,
                "search": not file.stamped and may_depend_on_window(file.whole.html),
            },
        )
        for file in ahead
        if isinstance(file, _File)
    )
    outcomes = run_probe(jobs, len(files), {"styles": styles, "line_texts": False})
    for file in parsed:
        if isinstance(file, AnypageError):
            yield file
            continue
        outcome = next(outcomes)
        try:
            if isinstance(outcome, PageError):
                raise outcome
            if outcome is None:
                pages = _search(file)
                layouts = measure(pages, styles=styles)
            else:
                pages = [replace(file.whole, canvas=_canvas(file.whole.canvas, *outcome[:2]))]
                layout = to_layout(outcome, pages[0])
                if isinstance(layout, PageError):
                    raise layout
                layouts = [layout]
        except (InputError, PageError) as error:
            yield error
        else:
            yield Document(tuple(pages)), layouts


def open_page(
    html: str, canvas: Canvas | None = None, base: Path | None = None
) -> tuple[Page, Layout]:
    """As `open_document`, for a file that must be one page."""
    outcome = next(open_pages([(html, base)], canvas))
    if isinstance(outcome, AnypageError):
        raise outcome
    return outcome


def open_pages(
    files: Sequence[tuple[str, Path | None]],
    canvas: Canvas | None = None,
    *,
    styles: Iterable[str] = (),
) -> Iterator[tuple[Page, Layout] | AnypageError]:
    """As `open_documents`, for files that must be one page each."""
    for outcome in open_documents(files, canvas, styles=styles):
        if isinstance(outcome, AnypageError):
            yield outcome
        elif (count := len(outcome[1])) > 1:
            yield InputError(f"This file holds {count} pages; give a file of one page.")
        else:
            yield outcome[0].pages[0], outcome[1][0]


def _parse(html: str, base: Path | None, canvas: Canvas | None) -> _File | AnypageError:
    try:
        stamped = stamped_canvas(html)
        whole = parse(with_tailwind(html), canvas or stamped or _UNSIZED, base=base)
    except (InputError, PageError) as error:
        return error
    return _File(whole, canvas is None, stamped is not None)


def _search(file: _File) -> list[Page]:
    whole = file.whole
    served: dict[str, Asset] = {}
    job = stage(whole, served) | {
        "source": whole.html,
        "queries": media_queries(whole.html),
        "adopt": file.adopt,
        "most": limits.MAX_PAGES,
        "tallest": limits.MAX_CANVAS_SIDE,
    }
    request = msgspec.json.encode(job).decode()
    answer = shared_pool().submit(lambda w: w.call_on_frame("findPages", request, served))
    found = msgspec.json.decode(answer.result(), type=_Found)
    limits.enforce(len(found.pages), limits.MAX_PAGES, "pages", "split the file")
    window = Window(*found.window, found.holding)
    pages = []
    for page in found.pages:
        if page.dpi:
            canvas = Canvas(page.width, page.height, round(page.dpi, 2))
        else:
            canvas = _canvas(whole.canvas, page.width, page.height)
        parsed = parse(settle(page.html, window), canvas, assets=whole.assets)
        pages.append(replace(parsed, substituted=whole.substituted))
    return pages


def _canvas(assumed: Canvas, width: int, height: int) -> Canvas:
    same = (assumed.width, assumed.height) == (width, height)
    return assumed if same else Canvas.of(width, height)
