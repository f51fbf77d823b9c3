"""Request bodies. Files travel as bytes; no field can name a path, a URL or a model."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, model_validator

import anypage
from anypage.core.errors import InputError
from anypage.exporters.files import Kind
from anypage.models import ModelSettings
from anypage.pipeline.result import Result
from anypage.pipeline.sources import Source, category_for
from anypage.server.schemas import Content

# A string with a "<" is never taken for a path.
Markup = Annotated[str, Field(pattern="<", description="The page's HTML.")]
Size = Annotated[str | None, Field(description="Such as 1275x1650, a4 or story.")]
Sizes = Annotated[
    str | list[str] | None,
    Field(description="Such as 1275x1650, a4 or story. Several give a document for each."),
]
# Nor is a name without a dot or a slash.
Design = Annotated[
    str, Field(pattern=r"^[\w -]*$|<", description="A catalog design's name, or a template.")
]
Bleed = Annotated[str | float, Field(description="A PDF's artwork past the trim, such as 3mm.")]
Wish = Annotated[str, Field(description="A note or feedback: darker, title bigger, navy.")]
Paper = Annotated[
    str | None, Field(description="What a PDF puts several pages on: a4, avery-5163, booklet.")
]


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

    def named(self) -> tuple[str, bytes]:
        """The file as the Python functions take one."""
        return self.name, self.data


class Brand(Body):
    """Colours, `heading` and `body` fonts, a logo, and a letterhead's name and contacts."""

    colors: list[str] = []
    fonts: dict[str, str] = {}
    logo: Upload | None = None
    name: str = ""
    contacts: dict[str, str] = Field(
        default={}, description="Any of address, phone, email and web."
    )

    def fields(self) -> dict[str, Any]:
        """The brand as the Python functions take one."""
        return self.model_dump(exclude={"logo"}) | {"logo": self.logo and self.logo.named()}


class _Sourced(Body):
    brief: str | None = Field(None, description="Free text or Markdown.")
    content: Content | None = None
    file: Upload | None = Field(
        None, description="A Word, PowerPoint, Excel, CSV, Markdown, HTML, PDF or picture file."
    )
    category: str = ""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if [self.brief, self.content, self.file].count(None) != 2:
            raise ValueError("give one of brief, content and file")
        return self

    def source(self) -> Source:
        if self.file is not None:
            return self.file.named()
        return self.brief or "" if self.content is None else self.content.root


class Read(_Sourced):
    """What a source says, as content that `make` takes back exactly."""


class Command(Body):
    """A request that gives pages."""

    format: Literal["json"] | Kind = Field(
        "json", description="json gives each page's HTML and faults; the rest give the file."
    )
    bleed: Bleed = 0.0
    sheet: Paper = None
    fonts: bool = Field(False, description="Give a ZIP that holds a deck's font files too.")

    def run(self, engines: Engines) -> Result:
        raise NotImplementedError


class _Look(Command):
    styles: list[str] = []
    design: Design = ""
    brand: Brand = Brand()
    variants: int = 1
    seed: int = 0

    def look(self) -> dict[str, Any]:
        plain = self.model_dump(include={"styles", "design", "variants", "seed"})
        return {**plain, "brand": self.brand.fields()}


class _New(_Look):
    images: list[Upload] = []
    category: str = ""
    size: Sizes = None
    pages: int | None = None
    like: Markup | None = Field(None, description="A page whose design to use.")
    use_model: bool = False

    def options(self, engines: Engines) -> dict[str, Any]:
        plain = self.model_dump(include={"category", "size", "pages", "like"})
        return {**self.look(), **plain, "model": engines.model_if(self.use_model)}


class Make(_Sourced, _New):
    """Design a document from a brief, content or a file. Content names `images` by their names."""

    wish: Wish = ""

    def run(self, engines: Engines) -> Result:
        options = self.options(engines)
        if not (self.category or self.size or self.design):
            options["category"] = category_for(self.source(), [f"out.{self.format}"])
        return anypage.make(
            self.source(),
            images=[image.named() for image in self.images],
            wish=self.wish,
            image_source=engines.image_source,
            **options,
        )


class Restyle(_Look):
    """Design a document's content again in another style, design or brand."""

    html: Markup
    wish: Wish = ""

    def run(self, engines: Engines) -> Result:
        return anypage.restyle(self.html, wish=self.wish, **self.look())


class Compose(_New):
    """Design a page that holds each text and image exactly once."""

    texts: list[str] = []
    unordered: bool = False

    def run(self, engines: Engines) -> Result:
        elements = {"texts": self.texts, "images": [image.named() for image in self.images]}
        return anypage.compose(elements, unordered=self.unordered, **self.options(engines))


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
    """Convert a document, unchanged. A list of them becomes one."""

    html: Markup | Annotated[list[Markup], Field(min_length=1)]
    size: Size = None

    def run(self, engines: Engines) -> Result:
        pages = [self.html] if isinstance(self.html, str) else self.html
        return anypage.export([*pages], size=self.size)


class Fit(Command):
    """Repair a document until it is sound."""

    html: Markup
    size: Size = None

    def run(self, engines: Engines) -> Result:
        return anypage.fit(self.html, size=self.size)


class Resize(Command):
    """Reflow a page to another canvas."""

    html: Markup
    size: str

    def run(self, engines: Engines) -> Result:
        return anypage.resize(self.html, self.size)


class Revise(Fit):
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
    size: Size = None
    tab: str | None = Field(None, description="Which of a workbook's sheets to read.")
    encoding: str | None = Field(None, description="A CSV file's, such as windows-1250.")
    locale: str | None = Field(None, description="How a workbook's numbers and dates are written.")
    bleed: Bleed = 0.0
    print_sheet: Paper = None
