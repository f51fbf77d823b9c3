"""What a system made of one case, and reading that from a folder."""

import hashlib
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from anypage.core.document import Asset, Page
from anypage.core.errors import InputError, ModelError
from anypage.core.files import read_bytes, read_text
from anypage.core.pictures import read_picture
from anypage.dataset.flat import FlatPage, read_flat
from anypage.dialect import parse
from anypage.evaluation.cases import Case
from anypage.evaluation.geometry import Footprint

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
SUFFIXES = (".html", ".htm", ".json", *PICTURE_SUFFIXES)


class Output(Struct, frozen=True):
    """A page, a picture, or flat boxes drawn as a page; or the `error` that left none."""

    page: Page | None = None
    picture: Asset | None = None
    boxes: tuple[Footprint, ...] | None = None
    error: str = ""


def file_stem(name: str) -> str:
    """A case's or a system's name as a file name that stays inside its folder."""
    return quote(name, safe=" +").replace(".", "%2E", name.startswith("."))


class OutputFolder:
    """Files named after cases: ID.html, ID.png, or ID.json with an optional ID.png."""

    def __init__(self, path: Path) -> None:
        self._files: dict[str, dict[str, Path]] = {}
        for file in sorted(path.glob("*")):
            if file.suffix.lower() in SUFFIXES:
                self._files.setdefault(file.stem, {})[file.suffix.lower()] = file

    def files(self, case: Case) -> dict[str, Path]:
        """A case's files by suffix."""
        return self._files.get(case.entry.id) or self._files.get(file_stem(case.entry.id), {})

    def digest(self, case: Case) -> str:
        """Changes whenever one of a case's files does."""
        stats = [(suffix, file.stat()) for suffix, file in self.files(case).items()]
        stamps = [(suffix, stat.st_size, stat.st_mtime_ns) for suffix, stat in stats]
        return hashlib.sha256(repr(stamps).encode()).hexdigest()[:20]

    def read(self, case: Case) -> Output:
        """A case's output. A missing or unreadable file is a failed generation."""
        return read_output(self.files(case), case)


def read_output(files: dict[str, Path], case: Case) -> Output:
    """The output held by some files, which are given by suffix."""
    canvas, given = case.reference.canvas, case.pictures
    try:
        if page := files.get(".html") or files.get(".htm"):
            return Output(parse(read_text(page), canvas, assets=given, base=page.parent))
        shot = next((files[suffix] for suffix in PICTURE_SUFFIXES if suffix in files), None)
        picture = read_picture(read_bytes(shot), shot.name) if shot else None
        if listing := files.get(".json"):
            flat = read_flat(read_text(listing))
            document = parse(flat.to_html(canvas), canvas, assets=given, base=listing.parent)
            return Output(document, picture, _boxes(flat))
    except (InputError, ModelError) as error:
        return Output(error=str(error))
    return Output(picture=picture, error="" if picture else "There is no file for this case.")


def _boxes(flat: FlatPage) -> tuple[Footprint, ...]:
    return tuple(
        Footprint(
            "underlay" if e.type == "box" else e.type,
            (e.left, e.top, e.left + e.width, e.top + e.height),
        )
        for e in flat.elements
    )
