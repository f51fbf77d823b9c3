"""Request bodies. Files travel as bytes; no field can name a path, a URL or a model."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

import anypage
from anypage.core.errors import InputError
from anypage.exporters.files import Kind
from anypage.models import ModelSettings
from anypage.pipeline.result import Result

# A string with a "<" is never taken for a path.
Markup = Annotated[str, Field(pattern="<", description="The page's HTML.")]
Size = Annotated[str | None, Field(description="Such as 1275x1650, a4 or story.")]


@dataclass(frozen=True)
class Engines:
    """The model and image source that whoever started the server chose."""

    model: ModelSettings | None = None
    image_source: str | None = None

    def model_if(self, wanted: bool) -> ModelSettings | None:
        """The model, if a request wants it."""
        if wanted and self.model is None:
            raise InputError("This server has no model; start it with --model.")
        return self.model if wanted else None


class Body(BaseModel):
    """A body with no unknown fields."""

    model_config = ConfigDict(extra="forbid")


class Upload(Body):
    """A file."""

    name: str = Field("upload", max_length=255)
    data: Base64Bytes

    def picture(self) -> tuple[str, bytes]:
        return self.name, self.data


class Brand(Body):
    """Colours, `heading` and `body` fonts, and a logo."""

    colors: list[str] = []
    fonts: dict[str, str] = {}
    logo: Upload | None = None


class Command(Body):
    """A request that gives pages."""

    format: Literal["json"] | Kind = Field(
        "json", description="json gives each page's HTML and faults; the rest give the file."
    )

    def run(self, engines: Engines) -> Result:
        raise NotImplementedError


class _Design(Command):
    images: list[Upload] = []
    category: str = ""
    styles: list[str] = []
    size: Size = None
    brand: Brand = Brand()
    variants: int = 1
    seed: int = 0
    use_model: bool = False

    def look(self, engines: Engines) -> dict[str, Any]:
        brand = self.brand.model_dump(exclude={"logo"})
        return {
            **self.model_dump(include={"category", "styles", "size", "variants", "seed"}),
            "brand": {**brand, "logo": self.brand.logo and self.brand.logo.picture()},
            "model": engines.model_if(self.use_model),
        }


class Make(_Design):
    """Design a page from a brief, in free text or Markdown."""

    brief: str

    def run(self, engines: Engines) -> Result:
        images = [image.picture() for image in self.images]
        look = self.look(engines)
        return anypage.make(self.brief, images=images, image_source=engines.image_source, **look)


class Compose(_Design):
    """Design a page that holds each text and image exactly once."""

    texts: list[str] = []
    unordered: bool = False

    def run(self, engines: Engines) -> Result:
        elements = {"texts": self.texts, "images": [image.picture() for image in self.images]}
        return anypage.compose(elements, unordered=self.unordered, **self.look(engines))


class Derender(Command):
    """Turn a PNG, JPEG, WebP or PDF into editable pages."""

    file: Upload
    page: int | None = None
    size: Size = None
    use_model: bool = False

    def run(self, engines: Engines) -> Result:
        return anypage.derender(
            self.file.data,
            page=self.page,
            size=self.size,
            model=engines.model_if(self.use_model),
            image_source=engines.image_source,
        )


class Export(Command):
    """Convert a page, unchanged."""

    html: Markup
    size: Size = None

    def run(self, engines: Engines) -> Result:
        return anypage.export(self.html, size=self.size)


class Fit(Export):
    """Repair a page until it is sound."""

    def run(self, engines: Engines) -> Result:
        return anypage.fit(self.html, size=self.size)


class Resize(Command):
    """Reflow a page to another canvas."""

    html: Markup
    size: str

    def run(self, engines: Engines) -> Result:
        return anypage.resize(self.html, self.size)


class Revise(Export):
    """Change a page by instruction, through the server's model."""

    instruction: str

    def run(self, engines: Engines) -> Result:
        return anypage.revise(
            self.html,
            self.instruction,
            size=self.size,
            model=engines.model_if(True),
            image_source=engines.image_source,
        )


class Check(Body):
    """List the faults of one page or many."""

    html: Markup | list[Markup]
    size: Size = None
    strict: bool = False


class Score(Body):
    """A page's metrics and rewards, and its likeness to a reference page."""

    html: Markup
    against: Markup | None = None
    size: Size = None


class Fill(Body):
    """Make a page for each row of a CSV or XLSX sheet."""

    html: Markup
    sheet: Upload
    images: list[Upload] = Field([], description="Pictures that the sheet's cells name.")
    format: Kind = "pdf"
    name: str = Field(
        "", description="A file name with {column} fields gives a ZIP with a file for each row."
    )
