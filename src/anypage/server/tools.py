"""The tools that assistants get. Each reads and writes only inside the workspace."""

import functools
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

import anypage
from anypage.core.errors import AnypageError, InputError
from anypage.core.files import unused_path
from anypage.models import ModelSettings
from anypage.pipeline.inputs import is_markup, load_markup
from anypage.pipeline.result import Result

INSTRUCTIONS = (
    "Designs single pages that never overflow. File names are relative to {folder}. Each tool "
    "returns the faults and a preview. If you write HTML yourself, give its body a fixed width and "
    "height in px, then call `fit` with outputs such as ['page.pdf', 'page.pptx']."
)
_MAX_PREVIEWS = 4

Reply = list[str | Image]
PageArgument = Annotated[
    str, Field(description="HTML, or the name of an HTML file in the workspace.")
]
Size = Annotated[str | None, Field(description="Such as 1275x1650, a4, letter, slide or story.")]
Files = Annotated[Sequence[str], Field(description="Names of picture files in the workspace.")]
Outputs = Annotated[
    Sequence[str],
    Field(description="Files to write: .html, .png, .jpg, .pdf, .pptx, .docx. Default: new HTML."),
]


class Tools:
    """The page commands, with file names confined to one folder."""

    def __init__(self, folder: Path, model: str | ModelSettings | None) -> None:
        self.folder = folder.resolve()
        self._model = model

    def all(self) -> list[Callable[..., Any]]:
        """Every tool, with errors that reach the assistant as their message."""
        creating = (self.make, self.derender, self.compose)
        return [
            _explaining(tool)
            for tool in (*creating, self.check, self.fit, self.resize, self.export, self.catalog)
        ]

    def make(
        self,
        brief: str,
        outputs: Outputs = (),
        images: Files = (),
        category: str = "",
        style: str = "",
        size: Size = None,
        seed: int = 0,
    ) -> Reply:
        """Design a page from a brief or Markdown. Give all its content: nothing is invented."""
        result = anypage.make(
            brief,
            images=map(self._path, images),
            category=category,
            styles=style,
            size=size,
            seed=seed,
            model=self._model,
        )
        return self._deliver(result, outputs)

    def compose(
        self,
        texts: list[str],
        outputs: Outputs = (),
        images: Files = (),
        style: str = "",
        size: Size = None,
        seed: int = 0,
    ) -> Reply:
        """Design a page that holds each text (in reading order) and picture exactly once."""
        elements = {"texts": texts, "images": [*map(self._path, images)]}
        result = anypage.compose(elements, styles=style, size=size, seed=seed, model=self._model)
        return self._deliver(result, outputs)

    def derender(self, file: str, outputs: Outputs = (), page: int | None = None) -> Reply:
        """Turn a PNG, JPEG, WebP or PDF in the workspace into editable pages."""
        result = anypage.derender(self._path(file), page=page, model=self._model)
        return self._deliver(result, outputs)

    def check(self, page: PageArgument, size: Size = None, strict: bool = False) -> Reply:
        """List a page's faults, such as overflow, clipping and collisions. Writes nothing."""
        return self._report(anypage.check(self._page(page), size=size, strict=strict), [])

    def fit(self, page: PageArgument, outputs: Outputs = (), size: Size = None) -> Reply:
        """Repair a page until it is sound, keeping every word and picture."""
        return self._deliver(anypage.fit(self._page(page), size=size), outputs)

    def resize(self, page: PageArgument, size: str, outputs: Outputs = ()) -> Reply:
        """Reflow a page to another size."""
        return self._deliver(anypage.resize(self._page(page), size), outputs)

    def export(self, page: PageArgument, outputs: Outputs, size: Size = None) -> Reply:
        """Write a page, unchanged, in other formats."""
        return self._deliver(anypage.export(self._page(page), size=size), outputs)

    def catalog(self) -> dict[str, list[dict[str, Any]]]:
        """The categories, designs, styles, named sizes and fonts."""
        return anypage.catalog()

    def _path(self, name: str) -> Path:
        path = (self.folder / name.replace("\0", "")).resolve()
        if not path.is_relative_to(self.folder):
            raise InputError(f"{name} is outside the workspace; use a name inside {self.folder}.")
        return path

    def _page(self, page: str) -> Result | Path:
        """HTML that an assistant writes may use the workspace's pictures."""
        return load_markup(page, self.folder) if is_markup(page) else self._path(page)

    def _deliver(self, result: Result, outputs: Sequence[str]) -> Reply:
        paths = [*map(self._path, outputs)] or [unused_path(self.folder, result.title)]
        return self._report(result, result.save(*paths))

    def _report(self, result: Result, files: list[Path]) -> Reply:
        report = {
            "sound": result.sound,
            "files": [str(path.relative_to(self.folder)) for path in files],
            "pages": result.page_summaries(),
        }
        previews = (
            Image(data=p.preview(1000), format="jpeg") for p in result.pages[:_MAX_PREVIEWS]
        )
        return [json.dumps(report, ensure_ascii=False), *previews]


def _explaining(tool: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(tool)
    def explained(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except AnypageError as error:
            raise ToolError(str(error)) from error

    return explained
