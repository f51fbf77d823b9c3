"""A page for each row of a sheet."""

import difflib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from anypage.browser import warm_up
from anypage.browser.pool import worker_count
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.fault import errors
from anypage.core.files import StrPath, write_all
from anypage.core.progress import track
from anypage.core.sheets import Row, Sheet, read_sheet, sheet_of
from anypage.dialect.fields import Template
from anypage.dialect.sources import Sources
from anypage.exporters.files import Kind, Rendered, kind_of, render
from anypage.exporters.pdf import PrintRun, join_pdfs
from anypage.fitting import Fitted, fit_series
from anypage.pipeline.file_names import ROW_FIELD, FileNamer, fields_in
from anypage.pipeline.inputs import PageSource, Size, is_markup, load_page
from anypage.pipeline.result import Result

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
    """What `fill` did: how many pages it made, and how many of those needed fitting."""

    files: list[Path] = field(default_factory=list)
    pages: int = 0
    fitted: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def sound(self) -> bool:
        """Whether every row has a sound page."""
        return not self.problems


class _Output(NamedTuple):
    """A file to write for each row or, if `whole`, one for all rows."""

    pattern: StrPath
    kind: Kind
    whole: bool

    @classmethod
    def of(cls, path: StrPath) -> "_Output":
        kind = kind_of(path)
        if fields_in(path) or kind in ("pdf", "pptx"):
            return cls(path, kind, whole=not fields_in(path))
        return cls(Path(path).with_stem(f"{Path(path).stem}-{{{ROW_FIELD}}}"), kind, whole=False)


@dataclass
class _Batch:
    """Some rows' pages, and their contents in each output."""

    rows: list[Row] = field(default_factory=list)
    pages: list[Fitted] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    contents: dict[_Output, list[Rendered]] = field(default_factory=dict)


def fill(
    template: PageSource,
    rows: StrPath | Iterable[Mapping[str, object]],
    *outputs: StrPath,
    size: Size = None,
) -> Filled:
    """Put each row of a CSV or XLSX file, or each dict, into a template's `{{column}}` fields.

    Each page is fitted. An output such as `out/{name}.pdf` gives a file for each row; a `.pdf` or
    `.pptx` without fields holds all the pages. Cells may name pictures in or below the folder of
    the sheet or of the template. A bad row is listed in `problems`, and the others go on.
    """
    if not outputs:
        raise InputError("There is no output; name one, such as 'out/{name}.pdf' or all.pdf.")
    targets = [_Output.of(output) for output in dict.fromkeys(outputs)]
    warm_up(worker_count())
    form = Template(load_page(template, size).page)
    if not form.fields:
        raise InputError("The template has no fields; write {{column}} where a cell should go.")
    named = {key: name for output in outputs for key, name in fields_in(output).items()}
    sheet = _load_sheet(rows, form.fields, named)
    inputs = [Path(rows)] if isinstance(rows, str | PathLike) else []
    inputs += [] if isinstance(template, Result) or is_markup(template) else [Path(template)]
    return _Job(form, sheet, targets, inputs).run()


def _load_sheet(
    rows: StrPath | Iterable[Mapping[str, object]], fields: dict[str, str], named: dict[str, str]
) -> Sheet:
    """The sheet, once it is known to have a column for each field of the page and its name."""
    needed = {key: name for key, name in named.items() if key != ROW_FIELD} | fields
    sheet = read_sheet(rows, needed) if isinstance(rows, str | PathLike) else sheet_of(rows)
    known = {key for row in sheet.rows for key in row.cells}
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
        self, form: Template, sheet: Sheet, outputs: list[_Output], inputs: list[Path]
    ) -> None:
        self._form, self._rows, self._outputs = form, sheet.rows, outputs
        self._folders = [path.parent for path in inputs] or [Path()]
        pictures = {name for row in sheet.rows for name in form.pictures(self._cells(row))}
        self._batch_size = _BATCH_WITH_PICTURES if len(pictures) > _BATCH_WITH_PICTURES else _BATCH
        # `{name}.png` must not replace a photo of that name.
        inputs = inputs + [f / n for f in self._folders for n in pictures if n.isprintable()]
        self._namer = FileNamer(inputs)
        self._outcome = Filled()
        self._printed: dict[_Output, list[bytes]] = {o: [] for o in outputs if o.whole}
        self._slides: list[Page] = []
        self._blanks: Counter[str] = Counter()

    def run(self) -> Filled:
        """Write every output."""
        for _ in track(self._written_rows(), "Filling", len(self._rows)):
            pass
        outcome = self._outcome
        if not outcome.pages:
            raise InputError(f"No row could be filled; {outcome.problems[0]}")
        for output, parts in self._printed.items():
            whole = Rendered([join_pdfs(parts)]) if parts else render(self._slides, [], "pptx")
            self._save(Path(output.pattern), whole)
        outcome.notes += (f'"{k}" is empty in {n:,} row(s)' for k, n in self._blanks.items())
        outcome.notes = list(dict.fromkeys(outcome.notes))
        outcome.problems.sort()
        return outcome

    def _written_rows(self) -> Iterator[None]:
        """Yields once for each row. Only a few batches are ever held, so memory stays flat."""
        threads = worker_count() + 1
        size = min(self._batch_size, -(-len(self._rows) // worker_count()))
        pending: deque[tuple[int, Future[_Batch]]] = deque()
        with ThreadPoolExecutor(threads) as executor:
            for start in range(0, len(self._rows), size):
                rows = self._rows[start : start + size]
                pending.append((len(rows), executor.submit(self._make, rows)))
                is_last = start + size >= len(self._rows)
                while len(pending) > (0 if is_last else threads - 1):
                    count, future = pending.popleft()
                    self._write(future.result())
                    yield from [None] * count

    def _cells(self, row: Row) -> dict[str, str]:
        return {key: row.cells.get(key, "") for key in self._form.fields}

    def _make(self, rows: Sequence[Row]) -> _Batch:
        batch, pages = _Batch(), []
        for row in rows:
            try:
                pages.append(self._page_for(row))
            except InputError as error:
                batch.problems.append(Problem(row.number, str(error), written=False))
            else:
                batch.rows.append(row)
        if pages:
            batch.pages = fit_series(pages, self._form.page)
            self._render(batch)
        return batch

    def _page_for(self, row: Row) -> Page:
        if row.problem:
            raise InputError(f"{row.problem}.")
        for key, name in self._form.fields.items():
            if key in row.broken:
                raise InputError(f'"{name}" {row.broken[key]}.')
        if not any(self._cells(row).values()):
            raise InputError("every cell that the template uses is empty.")
        return self._form.fill(self._cells(row), self._picture)

    def _picture(self, name: str) -> Asset:
        for folder in self._folders:
            sources = Sources({}, folder)
            if asset := sources.used.get(sources.resolve(name) or ""):
                return asset
        raise InputError(f"{name[:80]} is not a readable picture in or below the sheet's folder.")

    def _render(self, batch: _Batch) -> None:
        pages, layouts = [p.page for p in batch.pages], [p.layout for p in batch.pages]
        printing = any(output.kind == "pdf" for output in self._outputs)
        run = PrintRun(pages, layouts) if printing else None
        for output in self._outputs:
            if run and output.kind == "pdf":
                files = [run.together()] if output.whole else run.separate()
                batch.contents[output] = [Rendered([file]) for file in files]
            elif output.kind != "pptx":
                files = render(pages, layouts, output.kind).files
                batch.contents[output] = [Rendered([file]) for file in files]
            elif not output.whole:
                batch.contents[output] = [render([d], [], "pptx") for d in pages]

    def _save(self, path: Path, rendered: Rendered) -> None:
        contents = {path: rendered.files[0]} | rendered.fonts_beside(path)
        write_all(contents)
        self._outcome.files += contents
        self._outcome.notes += rendered.notes

    def _write(self, batch: _Batch) -> None:
        outcome = self._outcome
        for output, contents in batch.contents.items():
            if output.whole:
                self._printed[output] += contents[0].files
            else:
                for row, rendered in zip(batch.rows, contents, strict=True):
                    self._save(self._namer.path_for(output.pattern, row), rendered)
        if any(output.whole and output.kind == "pptx" for output in self._outputs):
            self._slides += (page.page for page in batch.pages)
        outcome.problems += batch.problems
        for row, page in zip(batch.rows, batch.pages, strict=True):
            outcome.pages += 1
            outcome.fitted += bool(page.changes)
            self._blanks.update(key for key, cell in self._cells(row).items() if not cell)
            if left := errors(page.faults):
                message = f"{left[0].message}. {page.advice}"
                outcome.problems.append(Problem(row.number, message, written=True))
