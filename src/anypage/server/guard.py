"""Who may talk to the server."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from anypage.core.limits import MAX_REQUEST_BYTES

_COOKIE = "anypage-token"


def is_loopback(host: str) -> bool:
    """Whether a host name or address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Refuses other sites' requests and, if there is a token, requests without it.

    Without a token the Host must be loopback, which defeats DNS rebinding.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._answer(HTTPConnection(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> Response | None:
        host = request.headers.get("host", "")
        origin = request.headers.get("origin")
        path = request.scope["path"]
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (origin and origin.partition("://")[2] != host) or (foreign and path != "/"):
            return _refusal(403, "Requests from other sites are refused; call from a program.")
        # Starlette's limit would answer this case in plain text.
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            most = MAX_REQUEST_BYTES // 10**6
            return _refusal(413, f"That is more than {most} MB; send smaller files.")
        if self._token is None:
            if is_loopback(_host_name(host)):
                return None
            return _refusal(403, "This Host is refused; use localhost, or serve with a token.")
        if path == "/" and self._accepts(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)
            response.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._accepts(bearer or request.cookies.get(_COOKIE, "")) or path == "/v1/health":
            return None
        return _refusal(401, "Send `Authorization: Bearer TOKEN`, or open /?token=TOKEN.")

    def _accepts(self, token: str) -> bool:
        return bool(self._token) and secrets.compare_digest(
            token.encode(), str(self._token).encode()
        )


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
