"""The files of filled documents: one for each row, or one for them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from anypage.core.document import Document
from anypage.core.files import Staging, StrPath
from anypage.core.layout import Layout
from anypage.core.sheets import Row
from anypage.exporters.files import Kind, Printing, Rendered, kind_of, render_document
from anypage.exporters.pdf import PrintRun, join_pdfs
from anypage.pipeline.file_names import ROW_FIELD, FileNamer, fields_in
from anypage.pipeline.report import Report
from anypage.pipeline.result import Result


class Output(NamedTuple):
    """A file to write for each row or, if `whole`, one for all rows."""

    pattern: str
    kind: Kind
    whole: bool

    @classmethod
    def of(cls, path: StrPath) -> "Output":
        """The output that a path asks for. Only a PDF or a deck can hold all the rows."""
        kind, path = kind_of(path), Path(path)
        if fields_in(path) or kind in ("pdf", "pptx"):
            return cls(str(path), kind, whole=not fields_in(path))
        return cls(str(path.with_stem(f"{path.stem}-{{{ROW_FIELD}}}")), kind, whole=False)


@dataclass
class Rendering:
    """Some rows' files in each output, and what they add to a PDF or deck of all rows."""

    separate: dict[Output, list[Rendered]] = field(default_factory=dict)
    printed: list[bytes] = field(default_factory=list)
    slides: list[Report] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def render_rows(
    reports: Sequence[Report], outputs: Sequence[Output], printing: Printing
) -> Rendering:
    """The rows' contents in each output. Their pages share their trips to the browser."""
    rendering, (whole, layouts) = Rendering(), _joined(reports)
    lengths = [len(report.layouts) for report in reports]
    # Only rows of one length can be cut out of a shared run; a sheet knows only fronts and backs.
    divides = len(set(lengths)) == 1 and (lengths[0] <= 2 or not printing.sheet)
    run = None
    if any(output.kind == "pdf" and (output.whole or divides) for output in outputs):
        run = PrintRun(whole.pages, layouts, on_paper=any(printing))
        rendering.notes += run.notes
        if any(output.kind == "pdf" and output.whole for output in outputs):
            rendering.printed.append(run.together())
    for output in outputs:
        if output.whole:
            rendering.slides = list(reports) if output.kind == "pptx" else rendering.slides
        elif output.kind == "pdf" and run and divides:
            pdfs = run.separate(bleed_mm=printing.bleed_mm, sheet=printing.sheet, sides=lengths[0])
            rendering.separate[output] = [Rendered([pdf]) for pdf in pdfs]
        elif output.kind in ("png", "jpg"):
            pictures = iter(render_document(whole, layouts, output.kind).files)
            rendering.separate[output] = [Rendered(list(islice(pictures, n))) for n in lengths]
        else:
            rendering.separate[output] = [
                Result((r,)).render(output.kind, printing) for r in reports
            ]
    return rendering


class RowFiles:
    """Names the rows' files and stages them, in order. `paths` lists them."""

    def __init__(
        self, outputs: Sequence[Output], printing: Printing, namer: FileNamer, staging: Staging
    ) -> None:
        self.paths: list[Path] = []
        self.notes: dict[str, None] = {}
        self._outputs, self._printing = outputs, printing
        self._namer, self._staging = namer, staging
        self._printed: list[bytes] = []
        self._slides: list[Report] = []

    def add(self, rows: Sequence[Row], rendering: Rendering) -> None:
        """Stage some rows' own files, and keep their part of the files of all rows."""
        self._printed += rendering.printed
        self._slides += rendering.slides
        self.notes |= dict.fromkeys(rendering.notes)
        for output, contents in rendering.separate.items():
            for row, rendered in zip(rows, contents, strict=True):
                self._stage(
                    self._namer.paths_for(output.pattern, row, len(rendered.files)), rendered
                )

    def finish(self, sides: int) -> None:
        """Stage the files of all rows. With two `sides`, each row is a front and a back."""
        bleed_mm, sheet = self._printing
        for output in (output for output in self._outputs if output.whole):
            if output.kind == "pdf":
                pdf = join_pdfs(self._printed, bleed_mm=bleed_mm, sheet=sheet, sides=sides)
                self._stage([Path(output.pattern)], Rendered([pdf]))
            else:
                self._stage([Path(output.pattern)], render_document(*_joined(self._slides), "pptx"))

    def _stage(self, paths: list[Path], rendered: Rendered) -> None:
        contents = dict(zip(paths, rendered.files, strict=True)) | rendered.fonts_beside(paths[0])
        for path, data in contents.items():
            self._staging.add(path, data)
        self.paths += contents
        self.notes |= dict.fromkeys(rendered.notes)


def _joined(reports: Sequence[Report]) -> tuple[Document, list[Layout]]:
    documents = [report.document for report in reports]
    pages = tuple(page for document in documents for page in document.pages)
    notes = tuple(note for d in documents for note in d.notes or [""] * len(d.pages))
    return Document(pages, notes=notes), [layout for r in reports for layout in r.layouts]
