"""Opening HTML as it stands: our own saved documents, with any hand edits, and anyone else's."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from anypage.browser import measure, open_documents
from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.document import Document
from anypage.core.errors import AnypageError, InputError, PageError
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.dialect.saved_data import with_data
from anypage.dialect.saved_pages import split_pages
from anypage.pipeline import hand_edits
from anypage.pipeline.report import Report, on_pages
from anypage.quality.strict import STRICT_STYLES, dialect_faults


class Markup(NamedTuple):
    """HTML, the folder that its pictures may come from, and its file if it has one."""

    html: str
    base: Path | None = None
    path: Path | None = None


def open_markup(markup: Markup, canvas: Canvas | None = None) -> Report:
    """The document in some HTML, on `canvas` or else on the size that it states."""
    outcome = next(open_each([markup], canvas))
    if isinstance(outcome, AnypageError):
        raise outcome
    return outcome


def open_each(
    files: Sequence[Markup], canvas: Canvas | None = None, *, strict: bool = False
) -> Iterator[Report | AnypageError]:
    """As `open_markup` in a batch; a bad file yields its error. `strict` adds the paper's rules."""
    splits = [_split(file, canvas) for file in files]
    whole = [(f.html, f.base) for f, split in zip(files, splits, strict=True) if split is None]
    opened = open_documents(whole, canvas, styles=STRICT_STYLES if strict else ())
    for file, split in zip(files, splits, strict=True):
        found = next(opened) if split is None else split
        try:
            if isinstance(found, AnypageError):
                raise found
            if isinstance(found, Document):
                report = examined(found, strict=strict)
            else:
                report = examined(with_data(found[0], file.html), found[1], strict=strict)
        except (InputError, PageError) as error:
            yield error
        else:
            yield replace(report, original=file.path)


def examined(
    document: Document, layouts: Sequence[Layout] | None = None, *, strict: bool = False
) -> Report:
    """The report on a document as it stands. Its content is brought up to date with its pages."""
    if layouts is None:
        layouts = measure(document.pages, styles=STRICT_STYLES if strict else ())
    rules = on_pages(map(dialect_faults, layouts)) if strict else ()
    if document.content is not None and hand_edits.is_edited(document):
        from anypage.reading.pages import read_pages

        reading = read_pages(document, layouts)
        document = replace(document, content=reading.content, pictures=reading.pictures)
    report = Report.of(document, layouts)
    return replace(report, faults=(*rules, *report.faults, *_content_faults(document)))


def _split(file: Markup, canvas: Canvas | None) -> Document | AnypageError | None:
    try:
        return split_pages(file.html, canvas, file.base)
    except (InputError, PageError) as error:
        return error


def _content_faults(document: Document) -> Iterator[Fault]:
    """Totals that disagree, and whatever was worked out from a text that has since been edited."""
    if (content := document.content) is None:
        return
    stale = ["a chart or QR code"] if hand_edits.is_drawn_stale(document) else []
    if any(block.role == "table" for block in content.blocks):
        from anypage.reading.sums import with_sums

        summed, faults = with_sums(content)
        yield from faults
        if (
            document.design
            and document.design.decorate
            and strings_of(summed) != strings_of(content)
        ):
            stale.append("a sum")
    for what in stale:
        message = f"{what} does not follow the edited text; `anypage fit` or `restyle` redoes it"
        yield Fault("out-of-date", message, amount=1, unit="elements")
