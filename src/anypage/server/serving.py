"""Starting the HTTP server."""

import contextlib
import os
import socket
from pathlib import Path
from typing import TYPE_CHECKING

from anypage.core.errors import InputError
from anypage.core.extras import require
from anypage.core.files import StrPath
from anypage.core.progress import log

if TYPE_CHECKING:
    from anypage.models import ModelSettings

WORKSPACE = "~/anypage"
PORT = 8765


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = PORT,
    workspace: StrPath = WORKSPACE,
    model: "str | ModelSettings | None" = None,
    image_source: str | None = None,
    token: str | None = None,
    open_browser: bool = False,
) -> None:
    """Serve the studio and the API until interrupted.

    Any host but loopback needs a `token`, which defaults to `ANYPAGE_TOKEN`.
    """
    require("serve", "fastapi", "uvicorn")
    import uvicorn

    from anypage.browser import warm_up
    from anypage.browser.pool import worker_count
    from anypage.pipeline.models import settings_of
    from anypage.server.app import create_app
    from anypage.server.bodies import Engines
    from anypage.server.guard import is_loopback

    token = token or os.environ.get("ANYPAGE_TOKEN") or None
    if token is None and not is_loopback(host):
        raise InputError(f"Serving on {host} lets others in; set ANYPAGE_TOKEN to a secret first.")
    engines = Engines(settings_of(model) if model else None, image_source)
    folder = Path(workspace).expanduser()
    app = create_app(folder, engines, token)
    with _listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        warm_up(worker_count())
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        log.info("Studio at %s%s (pages are saved in %s)", url, "?token=…" * bool(token), folder)
        if open_browser:
            import webbrowser

            webbrowser.open(url)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error}); try another --port."
        ) from error
    # Accepted sockets inherit this; without it a small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
