"""Assembling the API and the studio into one application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse

from anypage.browser.pool import worker_count
from anypage.core import limits
from anypage.core.errors import AnypageError, InputError, ModelError, PageError
from anypage.server.api import api_routes
from anypage.server.bodies import Engines
from anypage.server.guard import Guard
from anypage.server.schemas import complete_openapi
from anypage.server.studio.routes import add_studio
from anypage.server.wording import for_people, for_programs
from anypage.server.work import WorkQueue

_STATUS = {InputError: 400, PageError: 422, ModelError: 502, AnypageError: 503}


def create_app(
    workspace: Path, engines: Engines, token: str | None = None, capacity: int = limits.MAX_QUEUE
) -> FastAPI:
    """The application. With a `token`, every request but the health check must carry it."""
    # FastAPI's own documentation pages load scripts from a CDN, so they are off.
    app = FastAPI(title="anypage", version=version("anypage"), docs_url=None, redoc_url=None)
    # One thread more than there are browser workers keeps those busy while Python works.
    queue = WorkQueue(worker_count() + 1, capacity)
    app.include_router(api_routes(queue, engines))
    add_studio(app, workspace, queue, engines)
    for kind in (AnypageError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _error)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.MAX_REQUEST_BYTES)
    app.add_middleware(Guard, token=token)
    complete_openapi(app, needs_token=token is not None)
    return app


def _error(request: Request, error: Exception) -> JSONResponse:
    is_studio = request.url.path.startswith("/studio/")
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])).encode(errors="replace").decode()
        step = "reload the studio and try again" if is_studio else "see /openapi.json"
        return JSONResponse({"error": f"{where}: {first['msg']}; {step}."}, 422)
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    return JSONResponse({"error": (for_people if is_studio else for_programs)(str(error))}, status)
