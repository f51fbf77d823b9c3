"""Pages as HTTP responses."""

import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from starlette.responses import JSONResponse, Response

import anypage
from anypage.core.errors import InputError
from anypage.core.files import write_atomically
from anypage.exporters.files import MEDIA_TYPES, Kind, Printing, kind_of, numbered
from anypage.pipeline.result import Result
from anypage.server.bodies import Fill
from anypage.server.wording import for_programs, without_font_folder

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


class Download(NamedTuple):
    """Files by name, whether their pages are sound, and what to tell the user."""

    files: Mapping[str, bytes]
    sound: bool
    notes: Iterable[str]

    def response(
        self, worded: Callable[[str], str] = for_programs, stem: str = "pages"
    ) -> Response:
        """The one file, or a ZIP of several."""
        if len(self.files) == 1:
            ((name, data),) = self.files.items()
            media_type = MEDIA_TYPES[kind_of(name)]
        else:
            buffer = io.BytesIO()
            with zipfile.ZipFile(buffer, "w") as archive:
                for member, contents in self.files.items():
                    archive.writestr(member, contents)
            name, data, media_type = f"{stem}.zip", buffer.getvalue(), "application/zip"
        headers = {
            "Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}",
            "X-Anypage-Sound": str(self.sound).lower(),
            "X-Anypage-Notes": quote("\n".join(map(worded, self.notes))[:_MAX_HEADER_CHARS]),
        }
        return Response(data, media_type=media_type, headers=headers | INERT)


def rendered(
    result: Result, kind: Kind, printing: Printing, stem: str = "page", *, fonts: bool = False
) -> Download:
    """A result's files and, with `fonts`, a folder of those that a deck uses."""
    made, path = result.render(kind, printing), Path(f"{stem}.{kind}")
    files = dict(zip(numbered(path, len(made.files)), made.files, strict=True))
    files |= made.fonts_beside(path) if fonts else {}
    notes = made.notes if fonts else map(without_font_folder, made.notes)
    named = {file.as_posix(): data for file, data in files.items()}
    return Download(named, result.sound, [*result.notes, *notes])


def filled(body: Fill) -> Download:
    """The files for a sheet's rows, made in a temporary folder that holds only the uploads."""
    if Path(body.name.replace("\\", "/")).name != body.name:
        raise InputError("The name may not hold a folder; give a file name such as {name}.")
    with tempfile.TemporaryDirectory() as scratch:
        uploads, out = Path(scratch, "in"), Path(scratch, "out")
        uploads.mkdir()
        for upload in (*body.images, body.sheet):
            name = Path(upload.name.replace("\\", "/").replace("\0", "")).name.lstrip(".")
            rows = write_atomically(uploads / (name or "upload"), upload.data)
        options = body.model_dump(include={"size", "tab", "encoding", "locale", "bleed"})
        output = out / f"{body.name or 'pages'}.{body.format}"
        try:
            outcome = anypage.fill(body.html, rows, output, sheet=body.print_sheet, **options)
        except InputError as error:
            raise InputError(str(error).replace(str(rows), rows.name)) from error
        files = {path.name: path.read_bytes() for path in outcome.files}
    notes = [*map(str, outcome.problems), *map(without_font_folder, outcome.notes)]
    return Download(files, outcome.sound, notes)
