"""What the studio's own page loads: its files, fonts, icons, pictures and thumbnails."""

from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Request, Response
from starlette.responses import FileResponse

from anypage.browser.worker import served_fonts
from anypage.core.pictures import read_picture
from anypage.dialect.placeholders import stand_in
from anypage.resources.icons import icon_asset
from anypage.server.bodies import Upload
from anypage.server.downloads import INERT
from anypage.server.studio.samples import SampleKind, sample
from anypage.server.studio.views import Views
from anypage.server.work import WorkQueue

STATIC = str(files(__package__) / "static")
# Users' pages are shown in frames that inherit this policy and, being sandboxed, run no script.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; "
    "object-src 'none'; form-action 'none'; frame-ancestors 'none'"
)
_CACHED = {"Cache-Control": "private, max-age=86400"}


def resource_routes(views: Views, queue: WorkQueue) -> APIRouter:
    """Routes that need no page."""
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    def index() -> Response:
        return FileResponse(f"{STATIC}/index.html", headers={"Content-Security-Policy": _POLICY})

    @router.get("/studio/fonts.css")
    def font_faces() -> Response:
        rules = (file.face.rule(f"/studio{address}") for address, file in served_fonts().items())
        return Response("\n".join(rules), media_type="text/css")

    @router.get("/studio/font/{number}")
    def font(number: int) -> Response:
        if file := served_fonts().get(f"/font/{number}"):
            return Response(file.data(), media_type="font/ttf")
        raise HTTPException(404, "There is no such font.")

    @router.get("/studio/icons/{name}")
    def icon(name: str) -> Response:
        asset = icon_asset(name, "#000000")
        return Response(asset.data, media_type=asset.mime, headers=_CACHED)

    @router.get("/studio/samples/{kind}")
    async def thumbnail(request: Request, kind: SampleKind, name: str) -> Response:
        picture = await queue.run(request, lambda: sample(kind, name))
        return Response(picture, media_type="image/jpeg", headers=_CACHED)

    @router.post("/studio/assets")
    async def upload(request: Request, body: Upload) -> dict[str, str]:
        asset = await queue.run(request, lambda: read_picture(body.data, body.name))
        return {"name": views.store(asset)}

    @router.get("/studio/assets/stand-in")
    def placeholder(src: str) -> Response:
        if asset := stand_in(src):
            return Response(asset.data, media_type=asset.mime, headers=_CACHED)
        raise HTTPException(404, "That is not a placeholder.")

    @router.get("/studio/assets/{name}")
    def picture(name: Annotated[str, Path(pattern=r"^[0-9a-f]{20}\.\w+$")]) -> Response:
        if (views.folder / name).is_file():
            return FileResponse(views.folder / name, headers=INERT | _CACHED)
        raise HTTPException(404, "There is no such picture.")

    return router
