"""Routes that create, open, save and download the workspace's pages."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from starlette.responses import JSONResponse
from starlette.staticfiles import StaticFiles

import anypage
from anypage.core.canvas import Canvas
from anypage.exporters.files import PLAIN, Kind
from anypage.pipeline.inputs import load_page
from anypage.server import bodies
from anypage.server.bodies import Command, Engines
from anypage.server.downloads import rendered
from anypage.server.studio.edits import Edit
from anypage.server.studio.resources import STATIC, resource_routes
from anypage.server.studio.views import Views
from anypage.server.studio.workspace import Saved, Workspace
from anypage.server.work import WorkQueue


def add_studio(app: FastAPI, folder: Path, queue: WorkQueue, engines: Engines) -> None:
    """Serve the studio from `app`, saving pages in `folder`."""
    views = Views(folder / ".pictures")
    app.include_router(resource_routes(views, queue))
    app.include_router(_design_routes(views, queue, engines))
    app.include_router(_page_routes(Workspace(folder), views, queue, engines))
    app.mount("/static", StaticFiles(directory=STATIC))


def _design_routes(views: Views, queue: WorkQueue, engines: Engines) -> APIRouter:
    router = APIRouter(prefix="/studio", include_in_schema=False)

    @router.get("/setup")
    def setup() -> dict[str, Any]:
        return {**anypage.catalog(), "model": engines.model and engines.model.model}

    def respond(body: Command) -> Response:
        return JSONResponse([views.view(page) for page in body.run(engines).pages])

    for command in (bodies.Make, bodies.Compose, bodies.Derender):

        async def endpoint(request: Request, body: Command) -> Response:
            return await queue.run(request, lambda: respond(body))

        endpoint.__annotations__["body"] = command
        router.add_api_route(f"/{command.__name__.lower()}", endpoint, methods=["POST"])
    return router


def _page_routes(space: Workspace, views: Views, queue: WorkQueue, engines: Engines) -> APIRouter:
    router = APIRouter(prefix="/studio/pages", include_in_schema=False)

    def save(edit: Edit, seen: Saved | None) -> dict[str, Any]:
        page = edit.apply(views.result(edit.html, Canvas.parse(edit.size)), engines)
        saved = space.save(page.html, page.title, seen, edit.turn)
        return {**views.view(page), **saved._asdict()}

    def load(name: str) -> dict[str, Any]:
        # The revision is read first: if the file changes in between, the next save makes a copy.
        saved = space.current(name)
        return {**views.view(load_page(space.path(name))), **saved._asdict()}

    @lru_cache(maxsize=256)
    def thumbnail(saved: Saved) -> bytes:
        return anypage.check(space.path(saved.name)).preview(480)

    @router.get("")
    def listing() -> list[dict[str, Any]]:
        return [{"name": name, "changed": changed} for name, changed in space.names()]

    @router.post("")
    async def create(request: Request, edit: Edit) -> dict[str, Any]:
        return await queue.run(request, lambda: save(edit, None), must_finish=True)

    @router.get("/{name}")
    async def open_page(request: Request, name: str) -> dict[str, Any]:
        return await queue.run(request, lambda: load(name))

    @router.put("/{name}")
    async def update(request: Request, name: str, edit: Edit) -> dict[str, Any]:
        seen = Saved(name, edit.revision)
        return await queue.run(request, lambda: save(edit, seen), must_finish=True)

    @router.delete("/{name}")
    def discard(name: str) -> None:
        space.discard(name)

    @router.get("/{name}/preview")
    async def preview(request: Request, name: str) -> Response:
        picture = await queue.run(request, lambda: thumbnail(space.current(name)))
        return Response(picture, media_type="image/jpeg")

    @router.get("/{name}/download/{kind}")
    async def download(request: Request, name: str, kind: Kind) -> Response:
        return await queue.run(
            request, lambda: rendered(anypage.check(space.path(name)), kind, PLAIN, name).response()
        )

    return router
