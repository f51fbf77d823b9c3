"""A document for each row of a sheet."""

import difflib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from anypage.browser import warm_up
from anypage.browser.pool import worker_count
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Document
from anypage.core.errors import InputError
from anypage.core.fault import errors
from anypage.core.files import Staging, StrPath
from anypage.core.label_stock import LabelStock
from anypage.core.progress import track
from anypage.core.sheet_dates import IN_WORDS, with_dates_in_words
from anypage.core.sheets import Row, Sheet, SheetOptions, read_sheet, rows_named, sheet_of
from anypage.dialect.fields import optional_in, ticked
from anypage.dialect.sources import Sources
from anypage.exporters.files import Printing
from anypage.pipeline.designing import can_redesign, redesigned
from anypage.pipeline.file_names import ROW_FIELD, FileNamer, fields_in
from anypage.pipeline.inputs import PageSource, Size, is_markup, load_document
from anypage.pipeline.overwriting import refuse_overwriting
from anypage.pipeline.result import Result
from anypage.pipeline.row_documents import Form, Made
from anypage.pipeline.row_files import Output, Rendering, RowFiles, render_rows

# Rows are fitted and printed this many at a time; pictures of their own make them far heavier.
_BATCH, _BATCH_WITH_PICTURES = 50, 8


class Problem(NamedTuple):
    """Why a row has no page, or why its page is not sound."""

    row: int
    message: str
    written: bool

    def __str__(self) -> str:
        return f"row {self.row}: {'not sound' if self.written else 'skipped'}: {self.message}"


@dataclass
class Filled:
    """What `fill` did: how many pages it made, and for how many rows type had to be resized.

    `blanks` gives, for each field, the numbers of the rows that were written with it empty.
    """

    files: list[Path] = field(default_factory=list)
    pages: int = 0
    fitted: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    blanks: dict[str, list[int]] = field(default_factory=dict)

    @property
    def sound(self) -> bool:
        """Whether every row has a sound page."""
        return not self.problems


@dataclass
class _Batch:
    """Some rows' documents, and their contents in each output."""

    rows: list[Row] = field(default_factory=list)
    made: list[Made] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    rendering: Rendering = field(default_factory=Rendering)


def fill(
    template: PageSource,
    rows: StrPath | Iterable[Mapping[str, object]],
    *outputs: StrPath,
    size: Size = None,
    tab: str | None = None,
    encoding: str | None = None,
    locale: str | None = None,
    bleed: str | float = 0,
    sheet: str | Canvas | None = None,
) -> Filled:
    """Put each row of a CSV or XLSX file, or each dict, into a template's `{{column}}` fields.

    Each row's document is made to fit. An output such as `out/{name}.pdf` gives a file for each
    row; a `.pdf` or `.pptx` without fields holds them all. Cells may name pictures in or below the
    folder of the sheet or of the template. A bad row is listed in `problems`, and the others go on.
    If an error is raised, no file has been written.

    `tab` and `locale` are a workbook's, `encoding` a CSV file's, and `bleed` and `sheet` a PDF's.
    """
    if not outputs:
        raise InputError("There is no output; name one, such as 'out/{name}.pdf' or all.pdf.")
    targets = list(dict.fromkeys(map(Output.of, outputs)))
    printing = Printing.of(bleed, sheet, [target.kind for target in targets])
    if printing.sheet == "booklet":
        raise InputError("Rows cannot share a booklet; fill to HTML, and export each file as one.")
    warm_up(worker_count())
    opened = load_document(template, size)
    form = Form(
        _on_stock(opened, printing).reports[0],
        same_length=bool(printing.sheet) and len(opened.layouts) == 2,
    )
    if not form.fields:
        raise InputError("The template has no fields; write {{column}} where a cell should go.")
    named = {key: name for output in outputs for key, name in fields_in(output).items()}
    needed = {key: name for key, name in named.items() if key != ROW_FIELD} | form.fields
    records = _load_sheet(rows, needed, SheetOptions(tab, encoding, locale))
    sources = [Path(rows)] if isinstance(rows, str | PathLike) else []
    sources += [] if isinstance(template, Result) or is_markup(template) else [Path(template)]
    folders = [path.parent for path in sources] or [Path()]
    return _Job(form, records, targets, printing, folders).run([*sources, *opened.inputs])


def _on_stock(template: Result, printing: Printing) -> Result:
    """A designed template at the size of the labels that it is to be printed on."""
    if not isinstance(printing.sheet, LabelStock) or not can_redesign(template.document):
        return template
    label, own = Canvas.parse(f"avery-{printing.sheet.code}"), template.canvas
    is_same = {label.width, label.height} == {own.width, own.height}
    return template if is_same else redesigned(template.document, canvas=label)


def _load_sheet(
    rows: StrPath | Iterable[Mapping[str, object]], needed: dict[str, str], options: SheetOptions
) -> Sheet:
    """The sheet, once it is known to have a column for each field of the page and its name."""
    expected = {key.removesuffix(IN_WORDS) for key in needed} | set(needed)
    sheet = (
        read_sheet(rows, expected, options) if isinstance(rows, str | PathLike) else sheet_of(rows)
    )
    known = {key for row in sheet.rows for key in row.cells}
    for key in needed:
        if key not in known and key.removesuffix(IN_WORDS) in known:
            sheet, known = with_dates_in_words(sheet, key, options.locale), known | {key}
    if unknown := [key for key in needed if key not in known]:
        close = difflib.get_close_matches(unknown[0], known, n=1)
        names = ", ".join(f'"{needed[key]}"' for key in unknown)
        columns = ", ".join(column[:40] for column in sheet.columns[:30])
        step = f'did you mean "{close[0]}"?' if close else "rename the field or the column."
        raise InputError(f"The sheet has no column {names}. It has {columns}; {step}")
    return sheet


class _Job:
    """Fills, fits and renders batches on threads, and writes them in the order of the rows."""

    def __init__(
        self,
        form: Form,
        sheet: Sheet,
        outputs: list[Output],
        printing: Printing,
        folders: list[Path],
    ) -> None:
        self._form, self._rows, self._outputs = form, sheet.rows, outputs
        self._may_be_empty = form.ticks.union(*(optional_in(p.html) for p in form.document.pages))
        self._printing, self._folders = printing, folders
        self._pictures = {name for row in sheet.rows for name in form.pictures(self._cells(row))}
        # A row asks for its picture once for its pages and once for its content.
        self._picture = lru_cache(maxsize=_BATCH_WITH_PICTURES)(self._read_picture)
        self._outcome = Filled(notes=list(sheet.notes))

    def run(self, inputs: list[Path]) -> Filled:
        """Write every output, or none. No output takes the place of a picture or other input."""
        inputs = inputs + [f / n for f in self._folders for n in self._pictures if n.isprintable()]
        wholes = [Path(output.pattern) for output in self._outputs if output.whole]
        refuse_overwriting(wholes, inputs)
        outcome = self._outcome
        with Staging() as staging:
            files = RowFiles(self._outputs, self._printing, FileNamer(inputs + wholes), staging)
            for _ in track(self._written_rows(files), "Filling", len(self._rows)):
                pass
            if not outcome.pages:
                raise InputError(f"No row could be filled; {min(outcome.problems)}")
            files.finish(sides=2 if len(self._form.document.pages) == 2 else 1)
        blanks = (f'"{name}" is empty in {rows_named(n)}.' for name, n in outcome.blanks.items())
        outcome.notes += self._unclear_ticks()
        outcome.files = files.paths
        outcome.notes = list(dict.fromkeys((*outcome.notes, *blanks, *files.notes)))
        outcome.problems.sort()
        return outcome

    def _unclear_ticks(self) -> Iterator[str]:
        for key in sorted(self._form.ticks):
            if rows := [row.number for row in self._rows if ticked(row.cells.get(key, "")) is None]:
                name = self._form.fields[key]
                yield f'"{name}" is neither yes nor no in {rows_named(rows)}, and counts as no.'

    def _written_rows(self, files: RowFiles) -> Iterator[None]:
        """Yields once for each row. Only a few batches are ever held, so memory stays flat."""
        threads = worker_count() + 1
        pages = _BATCH_WITH_PICTURES if len(self._pictures) > _BATCH_WITH_PICTURES else _BATCH
        most = max(1, pages // len(self._form.document.pages))
        size = min(most, -(-len(self._rows) // worker_count()))
        pending: deque[tuple[int, Future[_Batch]]] = deque()
        with ThreadPoolExecutor(threads) as executor:
            for start in range(0, len(self._rows), size):
                rows = self._rows[start : start + size]
                pending.append((len(rows), executor.submit(self._make, rows)))
                is_last = start + size >= len(self._rows)
                while len(pending) > (0 if is_last else threads - 1):
                    count, future = pending.popleft()
                    batch = future.result()
                    files.add(batch.rows, batch.rendering)
                    self._count(batch)
                    yield from [None] * count

    def _cells(self, row: Row) -> dict[str, str]:
        return {key: row.cells.get(key, "") for key in self._form.fields}

    def _make(self, rows: Sequence[Row]) -> _Batch:
        batch, filled = _Batch(), list[tuple[Row, Document]]()
        for row in rows:
            try:
                filled.append((row, self._document_for(row)))
            except InputError as error:
                batch.problems.append(Problem(row.number, str(error), written=False))
        finished = self._form.finished([document for _, document in filled]) if filled else []
        for (row, _), made in zip(filled, finished, strict=True):
            if isinstance(made, InputError):
                batch.problems.append(Problem(row.number, str(made), written=False))
            else:
                batch.rows.append(row)
                batch.made.append(made)
        if reports := [made.report for made in batch.made]:
            batch.rendering = render_rows(reports, self._outputs, self._printing)
        return batch

    def _document_for(self, row: Row) -> Document:
        if row.problem:
            raise InputError(f"{row.problem}.")
        for key, name in self._form.fields.items():
            if key in row.broken:
                raise InputError(f'"{name}" {row.broken[key]}.')
        if not any(self._cells(row).values()):
            raise InputError("every cell that the template uses is empty.")
        return self._form.filled(self._cells(row), self._picture)

    def _read_picture(self, name: str) -> Asset:
        for folder in self._folders:
            sources = Sources({}, folder)
            if asset := sources.used.get(sources.resolve(name) or ""):
                return asset
        raise InputError(f"{name[:80]} is not a readable picture in or below the sheet's folder.")

    def _count(self, batch: _Batch) -> None:
        outcome = self._outcome
        outcome.problems += batch.problems
        for row, made in zip(batch.rows, batch.made, strict=True):
            outcome.pages += len(made.report.layouts)
            outcome.fitted += made.fitted
            for key, name in self._form.fields.items():
                if not row.cells.get(key) and key not in self._may_be_empty:
                    outcome.blanks.setdefault(name, []).append(row.number)
            if left := errors(made.report.faults):
                message = f"{left[0].message}. {made.advice}"
                outcome.problems.append(Problem(row.number, message, written=True))
