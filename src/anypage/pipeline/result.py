"""What every page command returns."""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from anypage.browser import screenshots
from anypage.core.canvas import Canvas
from anypage.core.content import Content
from anypage.core.document import Document, Draft, Page
from anypage.core.fault import Fault, errors
from anypage.core.files import StrPath, write_all
from anypage.core.layout import Layout
from anypage.core.progress import log
from anypage.core.reading import Reading
from anypage.exporters.files import (
    PLAIN,
    Kind,
    Printing,
    Rendered,
    kind_of,
    numbered,
    render_document,
)
from anypage.exporters.html import document_html
from anypage.pipeline.overwriting import refuse_overwriting
from anypage.pipeline.report import Report

_PREVIEW_SIDE = 640
_MOST_IN_NOTEBOOK = 48


@dataclass(frozen=True, repr=False)
class Result:
    """Measured documents: one for each variant that was made, or each file that was checked.

    Whatever speaks of one document or one page speaks of the first. `inputs` are the files that
    were read to make it, which `save` will not destroy.
    """

    reports: tuple[Report, ...]
    inputs: frozenset[Path] = frozenset()

    @classmethod
    def of(cls, page: Page, layout: Layout) -> "Result":
        """The result for a page that has been measured."""
        return cls((Report.of(Document((page,)), [layout]),))

    @classmethod
    def of_drafts(cls, drafts: Sequence[Draft]) -> "Result":
        """The result for an engine's documents, which are measured afresh."""
        return cls(tuple(Report.of_drafts(drafts)))

    @property
    def documents(self) -> tuple["Result", ...]:
        """Every document, each as a result of its own."""
        return tuple(replace(self, reports=(report,)) for report in self.reports)

    @property
    def pages(self) -> tuple["Result", ...]:
        """Every page of every document, each as a result of its own."""
        return tuple(replace(self, reports=(page,)) for r in self.reports for page in r.pages())

    @property
    def sound(self) -> bool:
        """Whether no page of any document has an error."""
        return all(report.sound for report in self.reports)

    @property
    def document(self) -> Document:
        """The pages, with their content and design where those are known."""
        return self.reports[0].document

    @property
    def layouts(self) -> tuple[Layout, ...]:
        """The measurements of each page."""
        return self.reports[0].layouts

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The document's faults, each with its page's number."""
        return self.reports[0].faults

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know: placeholders, changes and guesses."""
        return self.reports[0].notes

    @property
    def provenance(self) -> dict[str, object]:
        """How the document was made."""
        return self.reports[0].provenance

    @property
    def left_out(self) -> tuple[str, ...]:
        """The source's clauses that are not printed. They are never saved."""
        return self.reports[0].left_out

    @cached_property
    def reading(self) -> Reading:
        """The document's content and pictures: exact for a designed one, and else as read."""
        document = self.document
        if document.content is not None:
            return Reading(document.content, document.pictures)
        from anypage.reading.pages import read_pages

        return read_pages(document, self.layouts)

    @property
    def content(self) -> Content:
        """What the document says."""
        return self.reading.content

    @property
    def page(self) -> Page:
        """The first page."""
        return self.document.pages[0]

    @property
    def layout(self) -> Layout:
        """The first page's measurements."""
        return self.layouts[0]

    @property
    def canvas(self) -> Canvas:
        """The first page's size."""
        return self.page.canvas

    @property
    def title(self) -> str:
        """The first page's largest text."""
        largest = max((text.size for text in self.layout.texts), default=0)
        return " ".join(text.text for text in self.layout.texts if text.size == largest)

    @property
    def html(self) -> str:
        """The document as one stand-alone HTML file."""
        return document_html(self.document, self.layouts)

    def to_bytes(
        self, kind: Kind, *, bleed: str | float = 0, sheet: str | Canvas | None = None
    ) -> bytes:
        """The document as the contents of one file; a png or jpg shows its first page."""
        source = self.pages[0] if kind in ("png", "jpg") else self.documents[0]
        return source.render(kind, Printing.of(bleed, sheet, [kind])).files[0]

    def preview(self, side: int = _PREVIEW_SIDE) -> bytes:
        """The first page as a JPEG whose longer side is at most `side` pixels."""
        scale = min(1.0, side / max(self.canvas.width, self.canvas.height))
        return next(screenshots([self.page], scale=scale, kind="jpeg"))

    def render(self, kind: Kind, printing: Printing = PLAIN) -> Rendered:
        """The contents of a file for each document or, as png or jpg, for each page."""
        parts = []
        for one in self.documents:
            document = one.document
            if kind == "docx":
                document = Document(
                    document.pages, one.content, document.design, one.reading.pictures
                )
            parts.append(render_document(document, one.layouts, kind, printing))
        return Rendered(
            [file for part in parts for file in part.files],
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            {name: data for part in parts for name, data in part.fonts.items()},
        )

    def save(
        self, *paths: StrPath, bleed: str | float = 0, sheet: str | Canvas | None = None
    ) -> list[Path]:
        """Write each path in the format of its extension, all or none; return the files written.

        Several documents, or the pictures of several pages, become `name-1.png`, `name-2.png` and
        so on. A deck's fonts are also put in `name-fonts/`. A PDF may have a `bleed`, such as
        "3mm", and may put several pages on each `sheet`, such as "a4".
        """
        kinds = {Path(path): kind_of(path) for path in paths}
        printing = Printing.of(bleed, sheet, kinds.values())
        pages = sum(len(report.layouts) for report in self.reports)
        places = {
            path: numbered(path, pages if kind in ("png", "jpg") else len(self.reports))
            for path, kind in kinds.items()
        }
        for path, kind in kinds.items():
            originals = [report.original for report in self.reports] if kind == "html" else []
            refuse_overwriting(places[path], self.inputs, originals)
        contents: dict[Path, bytes] = {}
        fonts: dict[Path, bytes] = {}
        for path, kind in kinds.items():
            rendered = self.render(kind, printing)
            contents.update(zip(places[path], rendered.files, strict=True))
            fonts |= rendered.fonts_beside(path)
            for note in rendered.notes:
                log.info("%s: %s", path.name, note)
        write_all(contents | fonts)
        return list(contents)

    def summary(self) -> dict[str, Any]:
        """The document's size, faults, notes and provenance as JSON values."""
        faults = [
            {
                **msgspec.structs.asdict(fault),
                "box": fault.box and msgspec.structs.asdict(fault.box),
            }
            for fault in self.faults
        ]
        return {
            **msgspec.structs.asdict(self.canvas),
            "sound": not errors(self.faults),
            "faults": faults,
            "notes": list(self.notes),
            "left_out": list(self.left_out),
            "provenance": msgspec.to_builtins(self.provenance, enc_hook=str),
        }

    def page_summaries(self) -> list[dict[str, Any]]:
        """The `summary` of every page, with its document's number and its own within that."""
        return [
            {"document": outer, "page": inner, **page.summary()}
            for outer, document in enumerate(self.documents, 1)
            for inner, page in enumerate(document.pages, 1)
        ]

    def __repr__(self) -> str:
        pages = sum(len(report.layouts) for report in self.reports)
        state = "sound" if self.sound else "not sound"
        return f"<Result: {len(self.reports)} document(s), {pages} page(s), {self.canvas}, {state}>"

    def _repr_html_(self) -> str:
        """A notebook shows each page as a picture, with its errors beneath."""
        figures = []
        for page in self.pages[:_MOST_IN_NOTEBOOK]:
            picture = base64.b64encode(page.preview(2 * _PREVIEW_SIDE)).decode()
            caption = "<br>".join(html.escape(str(fault)) for fault in errors(page.faults))
            figures.append(
                f'<figure style="display:inline-block;margin:8px"><img alt="Page" style="max-width:'
                f'100%;max-height:{_PREVIEW_SIDE}px" src="data:image/jpeg;base64,{picture}">'
                f"<figcaption>{caption}</figcaption></figure>"
            )
        return "".join(figures)
