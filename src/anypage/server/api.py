"""The routes under /v1: one for each page command."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response

import anypage
from anypage.exporters.files import Printing
from anypage.server import bodies, schemas
from anypage.server.bodies import Command, Engines
from anypage.server.downloads import as_json, filled, rendered
from anypage.server.work import WorkQueue

_COMMANDS = (
    bodies.Make,
    bodies.Compose,
    bodies.Derender,
    bodies.Fit,
    bodies.Resize,
    bodies.Restyle,
    bodies.Revise,
    bodies.Export,
)


def api_routes(queue: WorkQueue, engines: Engines) -> APIRouter:
    """The HTTP API."""
    router = APIRouter(prefix="/v1", generate_unique_id_function=lambda route: route.name)

    @router.get("/health", responses=schemas.errors(403))
    async def health() -> schemas.Health:
        """Whether the server is up, and how many jobs are running or waiting."""
        return schemas.Health(status="ok", jobs=queue.load, capacity=queue.capacity)

    @router.get("/catalog", response_model=schemas.Catalog, responses=schemas.errors(401, 403))
    def catalog() -> Any:
        """The categories, designs, styles, named sizes and fonts."""
        return anypage.catalog()

    def job(body: type[bodies.Body], reply: Any, *, files: bool = False) -> Callable[[Any], Any]:
        name = body.__name__.lower()
        return router.post(
            f"/{name}",
            name=name,
            description=body.__doc__,
            response_model=reply,
            responses=schemas.errors() | (schemas.FILES if files else {}),
            **({} if reply else {"response_class": Response}),  # type: ignore[arg-type]
        )

    for command in _COMMANDS:
        job(command, schemas.Pages, files=True)(_endpoint(command, queue, engines))

    @job(bodies.Read, schemas.Reading)
    async def read(request: Request, body: bodies.Read) -> Any:
        return await queue.run(request, lambda: _read(body))

    @job(bodies.Check, schemas.Pages)
    async def check(request: Request, body: bodies.Check) -> Response:
        pages = [body.html] if isinstance(body.html, str) else body.html
        return await queue.run(
            request,
            lambda: as_json(anypage.check(*pages, size=body.size, strict=body.strict), html=False),
        )

    @job(bodies.Score, dict[str, float])
    async def score(request: Request, body: bodies.Score) -> Any:
        return await queue.run(
            request, lambda: anypage.score(body.html, against=body.against, size=body.size)
        )

    @job(bodies.Fill, None, files=True)
    async def fill(request: Request, body: bodies.Fill) -> Response:
        return await queue.run(request, lambda: filled(body).response())

    return router


def _endpoint(
    command: type[Command], queue: WorkQueue, engines: Engines
) -> Callable[..., Awaitable[Response]]:
    async def endpoint(request: Request, body: Command) -> Response:
        return await queue.run(request, lambda: _respond(body, engines))

    endpoint.__annotations__["body"] = command
    return endpoint


def _respond(body: Command, engines: Engines) -> Response:
    printing = Printing.of(body.bleed, body.sheet, [] if body.format == "json" else [body.format])
    result = body.run(engines)
    if body.format == "json":
        return as_json(result, html=True)
    return rendered(result, body.format, printing, fonts=body.fonts).response()


def _read(body: bodies.Read) -> dict[str, Any]:
    from anypage.reading.markdown import write_markdown

    reading = anypage.read(body.source(), category=body.category)
    return {
        **schemas.reading_summary(reading),
        "markdown": write_markdown(reading.content),
        "images": [
            {"name": name, "data": base64.b64encode(picture.data).decode()}
            for name, picture in reading.pictures.items()
        ],
    }
