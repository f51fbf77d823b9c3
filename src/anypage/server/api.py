"""The routes under /v1: one for each page command."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response

import anypage
from anypage.server import bodies
from anypage.server.bodies import Command, Engines
from anypage.server.downloads import as_file, as_json, filled
from anypage.server.work import WorkQueue

_COMMANDS = (
    bodies.Make,
    bodies.Compose,
    bodies.Derender,
    bodies.Fit,
    bodies.Resize,
    bodies.Revise,
    bodies.Export,
)


def api_routes(queue: WorkQueue, engines: Engines) -> APIRouter:
    """The HTTP API."""
    router = APIRouter(prefix="/v1")

    @router.get("/health")
    async def health() -> dict[str, Any]:
        """Whether the server is up, and how many jobs are running or waiting."""
        return {"status": "ok", "jobs": queue.load, "capacity": queue.capacity}

    @router.get("/catalog")
    def catalog() -> dict[str, list[dict[str, Any]]]:
        """The categories, designs, styles, named sizes and fonts."""
        return anypage.catalog()

    for command in _COMMANDS:
        name = command.__name__.lower()
        endpoint = command_endpoint(command, queue, lambda body: _respond(body, engines))
        router.add_api_route(
            f"/{name}", endpoint, methods=["POST"], name=name, description=command.__doc__
        )

    @router.post("/check", description=bodies.Check.__doc__)
    async def check(request: Request, body: bodies.Check) -> Response:
        pages = [body.html] if isinstance(body.html, str) else body.html
        return await queue.run(
            request,
            lambda: as_json(anypage.check(*pages, size=body.size, strict=body.strict), html=False),
        )

    @router.post("/score", description=bodies.Score.__doc__)
    async def score(request: Request, body: bodies.Score) -> Any:
        scores = await queue.run(
            request, lambda: anypage.score(body.html, against=body.against, size=body.size)
        )
        return msgspec.to_builtins(scores)

    @router.post("/fill", description=bodies.Fill.__doc__)
    async def fill(request: Request, body: bodies.Fill) -> Response:
        return await queue.run(request, lambda: filled(body))

    return router


def command_endpoint(
    command: type[Command], queue: WorkQueue, respond: Callable[[Command], Response]
) -> Callable[..., Awaitable[Response]]:
    """An endpoint that reads a body of type `command` and queues `respond` on it."""

    async def endpoint(request: Request, body: Command) -> Response:
        return await queue.run(request, lambda: respond(body))

    endpoint.__annotations__["body"] = command
    return endpoint


def _respond(body: Command, engines: Engines) -> Response:
    result = body.run(engines)
    return as_json(result, html=True) if body.format == "json" else as_file(result, body.format)
