"""The changes that the editor asks the server to make."""

from typing import Annotated

from pydantic import Field

import anypage
from anypage.pipeline.restyling import recolor, restyle
from anypage.pipeline.result import Result
from anypage.server.bodies import Body, Engines
from anypage.server.studio.workspace import Turn

Color = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class Edit(Body):
    """The editor's markup, the revision that it started from, and at most one further change."""

    html: str
    size: str
    revision: str = ""
    turn: Turn | None = None
    refit: bool = True
    resize: str = ""
    style: str = ""
    seed: int = 0
    instruction: str = ""
    recolor: tuple[Color, Color] | None = None

    def apply(self, page: Result, engines: Engines) -> Result:
        """`page` after the change."""
        if self.resize:
            return anypage.resize(page, self.resize)
        if self.style:
            return restyle(page, self.style, seed=self.seed)
        if self.instruction:
            model = engines.model_if(True)
            source = engines.image_source
            return anypage.revise(page, self.instruction, model=model, image_source=source)
        if self.recolor:
            return recolor(page, *self.recolor)
        return anypage.fit(page) if self.refit and not page.sound else page
