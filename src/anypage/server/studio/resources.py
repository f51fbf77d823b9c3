"""What the studio's own page loads: its files, fonts, icons, pictures and choices."""

from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Request, Response
from msgspec.structs import replace
from starlette.responses import FileResponse

import anypage
from anypage.browser.worker import served_fonts
from anypage.dialect.placeholders import stand_in
from anypage.pipeline.brands import load_brand
from anypage.resources.catalog.categories import categories
from anypage.resources.icons import icon_asset
from anypage.server.bodies import Brand, Engines
from anypage.server.downloads import INERT
from anypage.server.studio.choices import sizes_for
from anypage.server.studio.content_edits import FIELD_NAMES
from anypage.server.studio.samples import SampleKind, sample
from anypage.server.studio.views import ASSETS
from anypage.server.studio.workspace import Workspace
from anypage.server.work import WorkQueue

STATIC = str(files(__package__) / "static")
# Users' pages are shown in frames that inherit this policy and, being sandboxed, run no script.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; "
    "object-src 'none'; form-action 'none'; frame-ancestors 'none'"
)
CACHED = {"Cache-Control": "private, max-age=86400"}


def resource_routes(space: Workspace, queue: WorkQueue, engines: Engines) -> APIRouter:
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
        return Response(asset.data, media_type=asset.mime, headers=CACHED)

    @router.get("/studio/samples/{kind}")
    async def thumbnail(request: Request, kind: SampleKind, name: str) -> Response:
        picture = await queue.run(request, lambda: sample(kind, name))
        return Response(picture, media_type="image/jpeg", headers=CACHED)

    def brand() -> dict[str, Any] | None:
        saved = space.brand.load()
        fonts = {"heading": saved.heading_font, "body": saved.body_font}
        logo = saved.logo and ASSETS + space.pictures.store(saved.logo)
        return {"colors": saved.colors, "fonts": fonts, "logo": logo} if space.brand.file else None

    @router.get("/studio/setup")
    def setup() -> dict[str, Any]:
        return {
            **anypage.catalog(),
            "other_names": {name: category.names for name, category in categories().items()},
            "field_names": FIELD_NAMES,
            "model": engines.model and engines.model.model,
            "brand": brand(),
        }

    @router.get("/studio/sizes")
    def sizes(typed: str = "") -> list[dict[str, Any]]:
        return sizes_for(typed[:200])

    @router.put("/studio/brand")
    def save_brand(body: Brand, keep_logo: bool = False) -> dict[str, Any] | None:
        given = load_brand(body.fields())
        space.brand.save(replace(given, logo=space.brand.load().logo) if keep_logo else given)
        return brand()

    @router.get("/studio/assets/stand-in")
    def placeholder(src: str) -> Response:
        if asset := stand_in(src):
            return Response(asset.data, media_type=asset.mime, headers=CACHED)
        raise HTTPException(404, "That is not a placeholder.")

    @router.get("/studio/assets/{name}")
    def picture(name: Annotated[str, Path(pattern=r"^[0-9a-f]{20}\.\w+$")]) -> Response:
        if (space.pictures.folder / name).is_file():
            return FileResponse(space.pictures.folder / name, headers=INERT | CACHED)
        raise HTTPException(404, "There is no such picture.")

    return router
