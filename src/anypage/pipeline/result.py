"""What every page command returns."""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from anypage.browser import measure, screenshots
from anypage.core.canvas import Canvas
from anypage.core.document import Draft, Page
from anypage.core.fault import Fault, errors
from anypage.core.files import StrPath, write_all
from anypage.core.layout import Layout
from anypage.core.progress import log
from anypage.exporters.files import Kind, kind_of, render
from anypage.exporters.html import to_html
from anypage.quality import inspect

_PREVIEW_SIDE = 640


@dataclass(frozen=True, repr=False)
class Result:
    """A measured page with its faults, notes for the user and a record of how it was made.

    Where a call gives several pages (variants, a PDF's pages, many files), this is the first and
    `pages` holds them all.
    """

    page: Page
    layout: Layout
    faults: tuple[Fault, ...]
    notes: tuple[str, ...] = ()
    provenance: dict[str, object] = field(default_factory=dict)
    others: tuple["Result", ...] = ()

    @classmethod
    def of(cls, page: Page, layout: Layout) -> "Result":
        """The result for a page that has been measured."""
        return cls(page, layout, tuple(inspect(layout)))

    @classmethod
    def of_drafts(cls, drafts: Sequence[Draft]) -> "Result":
        """The result for an engine's pages, which are measured afresh."""
        layouts = measure([draft.page for draft in drafts])
        return cls.joining(
            [
                cls(d.page, layout, (*d.faults, *inspect(layout)), d.notes, d.provenance)
                for d, layout in zip(drafts, layouts, strict=True)
            ]
        )

    @classmethod
    def joining(cls, pages: Sequence["Result"]) -> "Result":
        """One result that holds all of `pages`."""
        return replace(pages[0], others=tuple(pages[1:]))

    @property
    def pages(self) -> tuple["Result", ...]:
        """Every page, each as a result of its own."""
        return (replace(self, others=()), *self.others)

    @property
    def sound(self) -> bool:
        """Whether no page has an error."""
        return not errors(self.faults) and all(other.sound for other in self.others)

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
        """The first page as stand-alone HTML."""
        return to_html(self.page, self.layout)

    def to_bytes(self, kind: Kind) -> bytes:
        """The first page as the contents of an html, png, jpg, pdf or pptx file."""
        return render([self.page], [self.layout], kind).files[0]

    def preview(self, side: int = _PREVIEW_SIDE) -> bytes:
        """The first page as a JPEG whose longer side is at most `side` pixels."""
        scale = min(1.0, side / max(self.canvas.width, self.canvas.height))
        return next(screenshots([self.page], scale=scale, kind="jpeg"))

    def save(self, *paths: StrPath) -> list[Path]:
        """Write each path in the format of its extension, all or none; return the files written.

        Several pages become `name-1.html`, `name-2.html` and so on, or one PPTX deck,
        whose fonts are also put in `name-fonts/`.
        """
        pages = [page.page for page in self.pages]
        layouts = [page.layout for page in self.pages]
        contents: dict[Path, bytes] = {}
        fonts: dict[Path, bytes] = {}
        for path, kind in [(Path(path), kind_of(path)) for path in paths]:
            rendered = render(pages, layouts, kind)
            contents.update(zip(numbered(path, len(rendered.files)), rendered.files, strict=True))
            fonts |= rendered.fonts_beside(path)
            for note in rendered.notes:
                log.info("%s: %s", path.name, note)
        write_all(contents | fonts)
        return list(contents)

    def summary(self) -> dict[str, Any]:
        """The first page's size, faults, notes and provenance as JSON values."""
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
            "provenance": msgspec.to_builtins(self.provenance, enc_hook=str),
        }

    def __repr__(self) -> str:
        state = "sound" if self.sound else "not sound"
        return f"<Result: {len(self.pages)} page(s), {self.canvas}, {state}>"

    def _repr_html_(self) -> str:
        """A notebook shows each page as a picture, with its errors beneath."""
        figures = []
        for page in self.pages:
            picture = base64.b64encode(page.preview(2 * _PREVIEW_SIDE)).decode()
            caption = "<br>".join(html.escape(str(fault)) for fault in errors(page.faults))
            figures.append(
                f'<figure style="display:inline-block;margin:8px"><img alt="Page" style="max-width:'
                f'100%;max-height:{_PREVIEW_SIDE}px" src="data:image/jpeg;base64,{picture}">'
                f"<figcaption>{caption}</figcaption></figure>"
            )
        return "".join(figures)


def numbered(path: Path, count: int) -> list[Path]:
    """`path` itself for one file; otherwise `count` paths numbered from 1."""
    if count == 1:
        return [path]
    return [path.with_stem(f"{path.stem}-{number}") for number in range(1, count + 1)]
