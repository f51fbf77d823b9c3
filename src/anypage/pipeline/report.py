"""One document as it was measured, with all that there is to say about it."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from anypage.browser import measure
from anypage.browser.pixels import with_pixels
from anypage.core import limits
from anypage.core.document import Document, Draft
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.quality import inspect


class Report(Struct, frozen=True):
    """A variant, or a file that was checked. It has a layout for each page.

    `left_out` holds the source's clauses that are not printed. `original` is the file of which the
    document is a new version, and which it may therefore replace.
    """

    document: Document
    layouts: tuple[Layout, ...]
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    provenance: dict[str, object] = {}
    left_out: tuple[str, ...] = ()
    original: Path | None = None

    @classmethod
    def of(cls, document: Document, layouts: Sequence[Layout]) -> "Report":
        """The report on a document that has been measured."""
        return cls(document, tuple(layouts), on_pages(map(inspect, layouts)))

    @classmethod
    def of_drafts(cls, drafts: Sequence[Draft]) -> list["Report"]:
        """A report on each of an engine's documents. Those it has not measured go together."""
        known = [_known_layouts(draft) for draft in drafts]
        others = (draft for draft, own in zip(drafts, known, strict=True) if not own)
        layouts = iter(measure([page for draft in others for page in draft.document.pages]))
        reports = []
        for draft, own in zip(drafts, known, strict=True):
            found = cls.of(draft.document, own or list(islice(layouts, len(draft.document.pages))))
            faults = tuple(dict.fromkeys((*draft.faults, *found.faults)))
            reports.append(
                replace(found, faults=faults, notes=draft.notes, provenance=draft.provenance)
            )
        return reports

    @classmethod
    def joining(cls, reports: Sequence["Report"]) -> "Report":
        """One document with the pages of all. A note that not all share says where it belongs."""
        if len(reports) == 1:
            return reports[0]
        pages = [page for report in reports for page in report.pages()]
        limits.enforce(len(pages), limits.MAX_PAGES, "pages in one document", "give fewer files")
        document = Document(
            tuple(page.document.pages[0] for page in pages),
            notes=tuple("".join(page.document.notes) for page in pages),
        )
        shared = [note for note in reports[0].notes if all(note in r.notes for r in reports)]
        notes, first = list(shared), 1
        for report in reports:
            notes += (f"Page {first}: {note}" for note in report.notes if note not in shared)
            first += len(report.layouts)
        layouts = tuple(page.layouts[0] for page in pages)
        faults = on_pages(page.faults for page in pages)
        return cls(document, layouts, faults, tuple(notes), reports[-1].provenance)

    @property
    def sound(self) -> bool:
        """Whether no page has an error."""
        return not errors(self.faults)

    def pages(self) -> list["Report"]:
        """A report on each page. One page of several has no content: that is the whole's."""
        whole = self.document
        if len(whole.pages) == 1:
            return [self]
        faults: dict[int, list[Fault]] = {}
        for fault in self.faults:
            faults.setdefault(fault.page, []).append(fault)
        return [
            replace(
                self,
                document=Document((page,), notes=whole.notes[index : index + 1]),
                layouts=(layout,),
                faults=tuple(faults.get(index + 1, ())),
                original=None,
            )
            for index, (page, layout) in enumerate(zip(whole.pages, self.layouts, strict=True))
        ]


def _known_layouts(draft: Draft) -> list[Layout]:
    """None at all if a page has changed since the engine measured it."""
    if tuple(page for page, _ in draft.measured) != draft.document.pages:
        return []
    return [with_pixels(page, layout) for page, layout in draft.measured]


def on_pages(faults: Iterable[Iterable[Fault]]) -> tuple[Fault, ...]:
    """The faults of each page in turn, each with its page's number."""
    return tuple(
        replace(fault, page=number) for number, own in enumerate(faults, 1) for fault in own
    )
