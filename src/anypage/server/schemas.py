"""The shapes of replies, and what the OpenAPI document cannot learn from the routes."""

from typing import TYPE_CHECKING, Any, Literal

import msgspec
from pydantic import BaseModel, Field, RootModel

from anypage.core import content, reading
from anypage.exporters.files import MEDIA_TYPES

if TYPE_CHECKING:
    from fastapi import FastAPI

_CAUSES = {
    400: "Bad input. The message names the cause and a next step.",
    401: "The server has a token, and the request does not carry it.",
    403: "A foreign Host or Origin.",
    413: "The body is past the limit.",
    422: "A malformed body, or a page that hangs the browser.",
    429: "The queue is full; see Retry-After.",
    502: "The model failed.",
    503: "The browser is missing or failed.",
}
Responses = dict[int | str, dict[str, Any]]
#: What a route adds to its description if it can reply with a file.
FILES: Responses = {
    200: {
        "description": "The result. Several files come as a ZIP.",
        "content": {
            kind: {"schema": {"type": "string", "contentMediaType": kind}}
            for kind in (*MEDIA_TYPES.values(), "application/zip")
        },
        "headers": {
            name: {"description": description, "schema": {"type": "string"}}
            for name, description in (
                ("X-Anypage-Sound", "With a file: true if no page has an error."),
                ("X-Anypage-Notes", "With a file: percent-encoded notes, one to a line."),
            )
        },
    }
}


class Content(RootModel[dict[str, Any]]):
    """Stands for the content format, which checks itself and has its own schema."""


class Error(BaseModel):
    """Why a request failed, and what to do next."""

    error: str


class Box(BaseModel):
    """A rectangle on the page, in CSS pixels."""

    x: float
    y: float
    w: float
    h: float


class Fault(BaseModel):
    """One flaw. An error makes its page unsound."""

    code: str
    message: str
    severity: Literal["error", "warning"]
    node: int
    element: str
    amount: float
    unit: str
    box: Box | None
    page: int


class _Canvas(BaseModel):
    width: int
    height: int
    dpi: float


class Page(_Canvas):
    """One page of one document. Both are counted from 1."""

    document: int
    page: int
    sound: bool
    faults: list[Fault]
    notes: list[str]
    left_out: list[str] = Field(description="The source's clauses that are not printed.")
    provenance: dict[str, Any]
    html: str = Field("", description="The page as a file of its own; `check` leaves it out.")


class Document(BaseModel):
    """A document as one file, with its content and design."""

    html: str


class Pages(BaseModel):
    """Every page of every document."""

    sound: bool
    pages: list[Page]
    documents: list[Document] = Field([], description="Given if any has several pages.")


class Picture(BaseModel):
    """A picture that the content names, as `make` takes it in `images`."""

    name: str
    data: str = Field(description="Base64.")


class Reading(BaseModel):
    """What a source says."""

    content: Content
    markdown: str
    images: list[Picture]
    left_out: list[str]
    notes: list[str]
    faults: list[Fault]


class Health(BaseModel):
    """The jobs that are running or waiting, and the most that there may be."""

    status: Literal["ok"]
    jobs: int
    capacity: int


class Size(_Canvas):
    """A named size."""

    name: str


class Category(Size):
    """A kind of page, with its usual size and styles."""

    form: str
    styles: list[str]


class Design(BaseModel):
    """A design, and what it suits."""

    name: str
    summary: str
    categories: list[str]
    moods: list[str]


class Style(BaseModel):
    """Colours and typefaces that any design can wear."""

    name: str
    description: str


class Font(BaseModel):
    """A bundled family."""

    name: str
    kind: str


class Catalog(BaseModel):
    """All that can be asked for by name."""

    categories: list[Category]
    designs: list[Design]
    styles: list[Style]
    sizes: list[Size]
    fonts: list[Font]


def errors(*statuses: int) -> Responses:
    """Descriptions of these failures, or else of all."""
    return {n: {"model": Error, "description": _CAUSES[n]} for n in statuses or _CAUSES}


def content_schemas(reference: str) -> dict[str, Any]:
    """The schemas of the content format by name. They refer to one another by `reference`."""
    return msgspec.json.schema_components([content.Content], ref_template=reference)[1]


def reading_summary(found: reading.Reading) -> dict[str, Any]:
    """A reading's content, and all that there is to say about it, as JSON values."""
    return {
        "content": {"version": found.content.version, **msgspec.to_builtins(found.content)},
        "left_out": list(found.left_out),
        "notes": list(found.notes),
        "faults": msgspec.to_builtins(found.faults),
    }


def complete_openapi(app: "FastAPI", *, needs_token: bool) -> None:
    """Have the application's document hold the content format, and declare the token."""
    from_routes = app.openapi

    def openapi() -> dict[str, Any]:
        document = from_routes()
        components = document["components"]
        components["schemas"] |= content_schemas("#/components/schemas/{name}")
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}] if needs_token else [{}, {"token": []}]
        document["paths"]["/v1/health"]["get"]["security"] = []
        return document

    app.openapi = openapi  # type: ignore[method-assign]
