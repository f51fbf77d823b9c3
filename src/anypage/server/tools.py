"""The tools that assistants get. Each reads and writes only inside the workspace."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Image
from pydantic import BaseModel, ConfigDict, Field

import anypage
from anypage.core.content_json import from_json
from anypage.core.errors import InputError
from anypage.core.files import unused_path
from anypage.core.reading import Reading
from anypage.models import ModelSettings
from anypage.pipeline.inputs import is_markup, load_linked, load_markup
from anypage.pipeline.result import Result
from anypage.pipeline.sources import Source, category_for
from anypage.reading.structure.pictures import images_of
from anypage.server.schemas import Content, reading_summary

INSTRUCTIONS = (
    "Designs pages, decks and reports that never overflow. File names are relative to {folder}. "
    "Each page tool returns the faults and a preview. For the best result, write the words "
    "yourself and pass them to `make` as `content`. To change a page, `read` it, edit the content, "
    "and `make` that with `like`. If you write HTML yourself, give its body a fixed width and "
    "height in px, then call `fit` with outputs such as ['page.pdf', 'page.pptx']."
)
_MAX_PREVIEWS = 4

Reply = list[str | Image]
Page = Annotated[str, Field(description="HTML, or the name of an HTML file in the workspace.")]
Brief = Annotated[str, Field(description="Free text or Markdown.")]
File = Annotated[
    str, Field(description="A .docx, .pptx, .xlsx, .csv, .md, .json, .html, .pdf or picture.")
]
Size = Annotated[str | None, Field(description="Such as 1275x1650, a4, letter, slide or story.")]
Sizes = Annotated[
    str | list[str] | None,
    Field(description="Such as 1275x1650, a4, slide or story. Several give a document for each."),
]
Like = Annotated[str, Field(description="A page whose design to use.")]
Design = Annotated[str, Field(description="A catalog design, or a template in the workspace.")]
Files = Annotated[Sequence[str], Field(description="Names of picture files in the workspace.")]
Outputs = Annotated[
    Sequence[str],
    Field(description="Files to write: .html, .png, .jpg, .pdf, .pptx, .docx. Default: new HTML."),
]
Bleed = Annotated[str, Field(description="A PDF's artwork past the trim, such as 3mm.")]
Paper = Annotated[
    str | None, Field(description="What a PDF puts several pages on: a4, avery-5163, booklet.")
]
Wish = Annotated[str, Field(description="A note or feedback: darker, title bigger, navy.")]


class Brand(BaseModel):
    """Colours as #rrggbb, `heading` and `body` fonts, a logo in the workspace, and a letterhead."""

    model_config = ConfigDict(extra="forbid")

    colors: list[str] = []
    fonts: dict[str, str] = {}
    logo: str = ""
    name: str = ""
    contacts: dict[str, str] = Field({}, description="Any of address, phone, email and web.")


class Tools:
    """The page commands, with file names confined to one folder."""

    def __init__(self, folder: Path, model: str | ModelSettings | None) -> None:
        self.folder = folder.resolve()
        self._model = model

    def writing(self) -> list[Callable[..., Any]]:
        """The tools that write files. Revising needs a model."""
        tools: list[Callable[..., Any]] = [self.make, self.compose, self.derender, self.fit]
        tools += [self.resize, self.restyle, self.export, self.fill]
        return [*tools, self.revise] if self._model else tools

    def reading(self) -> list[Callable[..., Any]]:
        """The tools that write nothing."""
        return [self.read, self.check, self.score, self.catalog]

    def make(
        self, brief: Brief = "", content: Content | None = None, file: File = "",
        outputs: Outputs = (), images: Files = (), category: str = "", style: str = "",
        design: Design = "", brand: Brand | None = None, like: Like = "", size: Sizes = None,
        pages: int | None = None, variants: int = 1, seed: int = 0, wish: Wish = "",
    ) -> Reply:  # fmt: skip
        """Design a document from one of `content`, `brief` and `file`. Nothing is invented.

        Content is printed exactly, and its `image` fields name pictures in the workspace. In a
        deck (category "presentation"), each block with `new_page` starts a slide.
        """
        source = self._source(brief, content, file, like)
        if not (category or size or design):
            category = category_for(source, outputs)
        result = anypage.make(
            source,
            images=map(self._path, images),
            wish=wish,
            category=category,
            size=size,
            pages=pages,
            like=self._page(like) if like else None,
            model=None if content else self._model,
            **self._look(style, design, brand, variants, seed),
        )
        return self._deliver(result, outputs)

    def compose(
        self, texts: list[str], outputs: Outputs = (), images: Files = (), unordered: bool = False,
        category: str = "", style: str = "", design: Design = "", brand: Brand | None = None,
        like: Like = "", size: Sizes = None, pages: int | None = None, variants: int = 1,
        seed: int = 0,
    ) -> Reply:  # fmt: skip
        """Design a page that holds each text (in reading order) and picture exactly once."""
        result = anypage.compose(
            {"texts": texts, "images": [*map(self._path, images)]},
            unordered=unordered,
            category=category,
            size=size,
            pages=pages,
            like=self._page(like) if like else None,
            model=self._model,
            **self._look(style, design, brand, variants, seed),
        )
        return self._deliver(result, outputs)

    def derender(
        self, file: str, outputs: Outputs = (), page: int | None = None, size: Size = None
    ) -> Reply:
        """Turn a PNG, JPEG, WebP or PDF in the workspace into editable pages."""
        result = anypage.derender(self._path(file), page=page, size=size, model=self._model)
        return self._deliver(result, outputs)

    def read(self, brief: Brief = "", file: File = "", category: str = "") -> str:
        """What a brief or a file says, as content that `make` takes back. Writes nothing."""
        reading = anypage.read(self._source(brief, None, file), category=category)
        return json.dumps(reading_summary(reading), ensure_ascii=False)

    def check(self, page: Page, size: Size = None, strict: bool = False) -> Reply:
        """List a page's faults, such as overflow, clipping and collisions. Writes nothing."""
        return self._report(anypage.check(self._page(page), size=size, strict=strict), [])

    def score(self, page: Page, against: str = "", size: Size = None) -> dict[str, float]:
        """A page's layout metrics and rewards, and its likeness to the page `against`."""
        reference = self._page(against) if against else None
        return anypage.score(self._page(page), against=reference, size=size)

    def fit(self, page: Page, outputs: Outputs = (), size: Size = None) -> Reply:
        """Repair a page until it is sound, keeping every word and picture."""
        return self._deliver(anypage.fit(self._page(page), size=size), outputs)

    def resize(self, page: Page, size: str, outputs: Outputs = ()) -> Reply:
        """Set a document at another size."""
        return self._deliver(anypage.resize(self._page(page), size), outputs)

    def restyle(
        self, page: Page, outputs: Outputs = (), style: str = "", design: Design = "",
        brand: Brand | None = None, variants: int = 1, seed: int = 0, wish: Wish = "",
    ) -> Reply:  # fmt: skip
        """Give the same content another style, design or brand; with none, another design."""
        look = self._look(style, design, brand, variants, seed)
        return self._deliver(anypage.restyle(self._page(page), wish=wish, **look), outputs)

    def revise(self, page: Page, instruction: str, outputs: Outputs = ()) -> Reply:
        """Have the server's model change a page as the instruction says."""
        result = anypage.revise(self._page(page), instruction, model=self._model)
        return self._deliver(result, outputs)

    def export(
        self, page: Page | list[Page], outputs: Outputs, size: Size = None, bleed: Bleed = "0",
        sheet: Paper = None,
    ) -> Reply:  # fmt: skip
        """Write a document, unchanged, in other formats or for a printer. A list becomes one."""
        pages = [page] if isinstance(page, str) else page
        result = anypage.export([*map(self._page, pages)], size=size)
        return self._deliver(result, outputs, bleed, sheet)

    def fill(
        self, page: Page, rows: str, outputs: Sequence[str], size: Size = None,
        tab: str | None = None, encoding: str | None = None, locale: str | None = None,
        bleed: Bleed = "0", sheet: Paper = None,
    ) -> str:  # fmt: skip
        """Put each row of the CSV or XLSX file `rows` into a page's {{column}} fields.

        The output all.pdf holds every row; out/{name}.pdf gives a file for each.
        """
        outcome = anypage.fill(
            self._page(page), self._path(rows), *map(self._path, outputs), size=size, tab=tab,
            encoding=encoding, locale=locale, bleed=bleed, sheet=sheet,
        )  # fmt: skip
        report = {"sound": outcome.sound, "pages": outcome.pages, "notes": outcome.notes}
        report |= {"files": self._names(outcome.files), "problems": [*map(str, outcome.problems)]}
        return json.dumps(report, ensure_ascii=False)

    def catalog(self) -> dict[str, list[dict[str, Any]]]:
        """The categories, designs, styles, named sizes and fonts."""
        return anypage.catalog()

    def _path(self, name: str) -> Path:
        path = (self.folder / name.replace("\0", "").replace("\\", "/")).resolve()
        if not path.is_relative_to(self.folder):
            raise InputError(f"{name} is outside the workspace; use a name inside {self.folder}.")
        return path

    def _page(self, page: str) -> Result | Path:
        """HTML that an assistant writes may use the workspace's pictures."""
        return load_markup(page, self.folder) if is_markup(page) else self._path(page)

    def _source(self, brief: str, content: Content | None, file: str, like: str = "") -> Source:
        if sum(map(bool, (brief, content, file))) != 1:
            raise InputError("Give exactly one source: a brief, content or a file.")
        if content is None:
            return brief or self._path(file)
        given = from_json(content.root)
        # Content that was read from a page names the pictures inside that page.
        known = anypage.read(self._page(like)).pictures if like else {}
        names = dict.fromkeys(images_of(given))
        loose = [name for name in names if name not in known or self._path(name).is_file()]
        kept = {name: known[name] for name in names if name in known}
        return Reading(given, kept | load_linked(loose, self.folder))

    def _look(
        self, style: str, design: str, brand: Brand | None, variants: int, seed: int
    ) -> dict[str, Any]:
        is_file = not is_markup(design) and (Path(design).suffix or "/" in design)
        return {
            "styles": style,
            "design": self._path(design) if is_file else design,
            "brand": brand and brand.model_dump() | {"logo": brand.logo and self._path(brand.logo)},
            "variants": variants,
            "seed": seed,
        }

    def _deliver(
        self, result: Result, outputs: Sequence[str], bleed: str = "0", sheet: str | None = None
    ) -> Reply:
        paths = [*map(self._path, outputs)] or [unused_path(self.folder, result.title)]
        return self._report(result, result.save(*paths, bleed=bleed, sheet=sheet))

    def _names(self, files: Sequence[Path]) -> list[str]:
        return [str(path.relative_to(self.folder)) for path in files]

    def _report(self, result: Result, files: list[Path]) -> Reply:
        report = {
            "sound": result.sound,
            "files": self._names(files),
            "pages": result.page_summaries(),
        }
        previews = (
            Image(data=p.preview(1000), format="jpeg") for p in result.pages[:_MAX_PREVIEWS]
        )
        return [json.dumps(report, ensure_ascii=False), *previews]
