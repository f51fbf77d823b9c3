"""Pages as HTTP responses."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from starlette.responses import JSONResponse, Response

import anypage
from anypage.core.errors import InputError
from anypage.core.files import write_atomically
from anypage.exporters.files import MEDIA_TYPES, Kind, kind_of, numbered
from anypage.pipeline.result import Result
from anypage.server.bodies import Fill

#: Users' files may show, but never run or load anything, even when opened directly.
INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:",
    "X-Content-Type-Options": "nosniff",
}
_MAX_HEADER_CHARS = 2000


def as_json(result: Result, *, html: bool) -> Response:
    """Each page's size, faults, notes and provenance and, with `html`, the page itself."""
    pages = result.page_summaries()
    if not html:
        return JSONResponse({"sound": result.sound, "pages": pages})
    pages = [summary | {"html": one.html} for summary, one in zip(pages, result.pages, strict=True)]
    # A document of one page is that page, and is not sent twice.
    is_paged = len(pages) > len(result.documents)
    whole = {"documents": [{"html": one.html} for one in result.documents]} if is_paged else {}
    return JSONResponse({"sound": result.sound, "pages": pages, **whole})


def as_file(result: Result, kind: Kind, stem: str = "page") -> Response:
    """The result's file, or a ZIP if it makes several."""
    files, notes, _ = result.render(kind)
    names = [path.name for path in numbered(Path(f"{stem}.{kind}"), len(files))]
    return _download(dict(zip(names, files, strict=True)), result.sound, [*result.notes, *notes])


def filled(body: Fill) -> Response:
    """The files for a sheet's rows, made in a temporary folder that holds only the uploads."""
    if Path(body.name.replace("\\", "/")).name != body.name:
        raise InputError("The name may not hold a folder; give a file name such as {name}.")
    with tempfile.TemporaryDirectory() as scratch:
        uploads, out = Path(scratch, "in"), Path(scratch, "out")
        uploads.mkdir()
        for upload in (*body.images, body.sheet):
            name = Path(upload.name.replace("\\", "/").replace("\0", "")).name.lstrip(".")
            sheet = write_atomically(uploads / (name or "upload"), upload.data)
        outcome = anypage.fill(body.html, sheet, out / f"{body.name or 'pages'}.{body.format}")
        files = {path.name: path.read_bytes() for path in outcome.files}
    return _download(files, outcome.sound, list(map(str, outcome.problems)))


def _download(files: Mapping[str, bytes], sound: bool, notes: list[str]) -> Response:
    if len(files) == 1:
        ((name, data),) = files.items()
        media_type = MEDIA_TYPES[kind_of(name)]
    else:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for member, contents in files.items():
                archive.writestr(member, contents)
        name, data, media_type = "pages.zip", buffer.getvalue(), "application/zip"
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}",
        "X-Anypage-Sound": str(sound).lower(),
        "X-Anypage-Notes": quote("\n".join(notes)[:_MAX_HEADER_CHARS]),
    }
    return Response(data, media_type=media_type, headers=headers | INERT)
