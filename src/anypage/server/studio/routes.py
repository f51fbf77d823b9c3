"""Routes that list, start, edit and download the workspace's documents."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi import Path as InPath
from starlette.staticfiles import StaticFiles

import anypage
from anypage.exporters.files import Kind, Printing
from anypage.server import bodies
from anypage.server.bodies import Body, Engines
from anypage.server.downloads import filled, rendered
from anypage.server.studio import views
from anypage.server.studio.choices import designs_for
from anypage.server.studio.operations import Edit, Resize, Restyle
from anypage.server.studio.resources import CACHED, STATIC, resource_routes
from anypage.server.studio.samples import SIDE
from anypage.server.studio.starting import Start
from anypage.server.studio.versions import Version
from anypage.server.studio.workspace import TRASH, State, Workspace
from anypage.server.wording import for_people
from anypage.server.work import WorkQueue

Key = Annotated[str, InPath(pattern=r"^[0-9a-f]{20}$")]
_CARD_SIDE = 640


class Name(Body):
    """A document's new name."""

    name: str


class Size(Body):
    """A size for a copy of a document, and what to call it."""

    size: str
    name: str


def add_studio(app: FastAPI, folder: Path, queue: WorkQueue, engines: Engines) -> None:
    """Serve the studio from `app`, saving documents in `folder`."""
    space = Workspace(folder, engines)
    app.include_router(resource_routes(space, queue, engines))
    app.include_router(_file_routes(space, queue, engines))
    app.include_router(_document_routes(space, queue))
    app.mount("/static", StaticFiles(directory=STATIC))


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def _jpeg(data: bytes) -> Response:
    return Response(data, media_type="image/jpeg", headers=CACHED)


def _view(space: Workspace, state: State) -> Response:
    return _json(views.view(*state, space.pictures))


def _file_routes(space: Workspace, queue: WorkQueue, engines: Engines) -> APIRouter:
    """The first screen's routes, which know a document by the name of its file."""
    router = APIRouter(prefix="/studio", include_in_schema=False)

    def start(body: Start) -> Response:
        versions = [Version.of(report) for report in body.run(engines, space.brand.file).reports]
        designs = [
            {
                "key": space.draft(version),
                "design": (design := version.shown.design) and design.name,
                "palette": design and design.palette,
                "pages": len(version.shown.pages),
            }
            for version in versions
        ]
        told = views.understood(versions[0])
        return _json({"designs": designs, "is_copied": body.is_copied, **told})

    @lru_cache(maxsize=256)
    def thumbnail(path: Path, _changed_ns: int) -> bytes:
        return anypage.check(path).preview(SIDE)

    @router.post("/designs")
    async def design(request: Request, body: Start) -> Response:
        return await queue.run(request, lambda: start(body))

    @router.get("/pages")
    def listing() -> dict[str, list[dict[str, Any]]]:
        return {
            shelf: [{"name": n, "changed": p.stat().st_mtime} for n, p in space.files(at).items()]
            for shelf, at in (("pages", ""), ("deleted", TRASH))
        }

    @router.get("/pages/{name}")
    async def open_page(request: Request, name: str) -> Response:
        return await queue.run(request, lambda: _view(space, space.open(name)))

    @router.get("/pages/{name}/preview")
    async def preview(request: Request, name: str, deleted: bool = False) -> Response:
        path = space.path(name, TRASH if deleted else "")
        return _jpeg(await queue.run(request, lambda: thumbnail(path, path.stat().st_mtime_ns)))

    @router.post("/pages/{name}/rename")
    def rename(name: str, body: Name) -> Name:
        return Name(name=space.rename(name, body.name))

    @router.post("/pages/{name}/delete")
    def discard(name: str) -> Name:
        return Name(name=space.discard(name))

    @router.post("/pages/{name}/restore")
    def restore(name: str) -> Name:
        return Name(name=space.restore(name))

    @router.post("/fill")
    async def fill(request: Request, body: bodies.Fill) -> Response:
        return await queue.run(request, lambda: filled(body).response(for_people))

    return router


def _document_routes(space: Workspace, queue: WorkQueue) -> APIRouter:
    """The editor's routes. A key stays the same when a document is renamed or deleted."""
    router = APIRouter(prefix="/studio/documents/{key}", include_in_schema=False)

    @router.get("")
    async def latest(request: Request, key: Key) -> Response:
        return await queue.run(request, lambda: _view(space, space.state(key)))

    @router.post("/keep")
    async def keep(request: Request, key: Key, name: str = "") -> Name:
        state = await queue.run(request, lambda: space.keep(key, name), must_finish=True)
        return Name(name=Path(state.journal.file).stem)

    @router.post("/edits")
    async def edit(request: Request, key: Key) -> Response:
        try:
            asked = msgspec.json.decode(await request.body(), type=Edit)
        except msgspec.MsgspecError as error:
            raise HTTPException(422, f"That edit is not valid ({error}); try another.") from None
        return await queue.run(
            request, lambda: _view(space, space.edit(key, asked)), must_finish=True
        )

    @router.post("/sizes")
    async def other_size(request: Request, key: Key, version: int, body: Size) -> Name:
        def copy() -> State:
            journal, shown = space.version(key, version)
            draft = space.draft(space.editor.apply(shown, Resize(body.size)))
            return space.keep(draft, f"{Path(journal.file).stem} {body.name}")

        return Name(name=Path((await queue.run(request, copy)).journal.file).stem)

    @router.get("/designs")
    async def designs(request: Request, key: Key, version: int) -> list[str]:
        return await queue.run(request, lambda: designs_for(space.version(key, version).version))

    @router.get("/preview")
    async def preview(
        request: Request, key: Key, version: int, design: str = "", style: str | None = None
    ) -> Response:
        def draw() -> bytes:
            shown = space.version(key, version).version
            if not design and style is None:
                return shown.result().preview(_CARD_SIDE)
            return space.editor.apply(shown, Restyle(design, style)).result().preview(SIDE)

        return _jpeg(await queue.run(request, draw))

    @router.get("/download/{kind}")
    async def download(
        request: Request, key: Key, kind: Kind, version: int, bleed: str = "0", sheet: str = "",
        fonts: bool = False,
    ) -> Response:  # fmt: skip
        def render() -> Response:
            journal, shown = space.version(key, version)
            name, printing = Path(journal.file).stem, Printing.of(bleed, sheet, [kind])
            made = rendered(shown.result(), kind, printing, name, fonts=fonts)
            return made.response(for_people, name)

        return await queue.run(request, render)

    return router
