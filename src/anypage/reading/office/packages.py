"""What both Office formats need: opening the archive safely, and keeping its pictures."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from anypage.core.content import Content
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.fault import Fault
from anypage.core.limits import MAX_FILE_BYTES, MAX_PICTURES, enforce
from anypage.core.pictures import read_picture
from anypage.core.reading import Reading
from anypage.reading.structure.documents import content_of
from anypage.reading.structure.pictures import images_of, without_pictures
from anypage.reading.structure.pieces import Piece

#: Pictures hardly compress, so an honest file unpacks to little more than its size and its XML.
MAX_UNPACKED_BYTES = 3 * MAX_FILE_BYTES
#: XML takes tens of times its size in memory once parsed. A 500-page report has about 10 MB.
MAX_XML_BYTES = 50_000_000
_OLE = b"\xd0\xcf\x11\xe0"


@contextmanager
def opened(data: bytes, name: str, program: str) -> Iterator[zipfile.ZipFile]:
    """The archive, if it is within the limits. A failure to parse it becomes a clear error."""
    if data.startswith(_OLE):
        raise InputError(
            f"{name} has a password or is in an old format; save a copy from {program} without one."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than the size that an entry declares.
            sizes = [(entry.filename, entry.file_size) for entry in archive.infolist()]
            xml = sum(size for part, size in sizes if part.lower().endswith((".xml", ".rels")))
            what, advice = f"bytes unpacked from {name}", "split the document"
            enforce(sum(size for _, size in sizes), MAX_UNPACKED_BYTES, what, advice)
            enforce(xml, MAX_XML_BYTES, what, advice)
            yield archive
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the readers let out whatever a damaged part happens to cause
        raise InputError(
            f"{name} is damaged or is not a {program} file ({type(error).__name__}); "
            f"open it in {program} and save it again."
        ) from error


class Findings:
    """The pictures of one file, and what could not be read in it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pictures: dict[str, Asset] = {}
        self.unreadable: dict[str, str] = {}
        self.skipped: list[str] = []

    def picture(self, data: bytes, where: str) -> str:
        """The key of a picture, under which it is kept or reported."""
        try:
            asset = read_picture(data, f"A picture in {where}")
        except InputError as error:
            key = f"unreadable-{len(self.unreadable)}"
            self.unreadable[key] = str(error)
            return key
        self.pictures[asset.file_name] = asset
        enforce(len(self.pictures), MAX_PICTURES, f"pictures in {self.name}", "split the document")
        return asset.file_name

    def reading(
        self, pieces: Sequence[Piece], known: Content, *, bolds_headings: bool = False
    ) -> Reading:
        """The file's reading, with a fault for everything that is left out."""
        content = content_of(pieces, known, bolds_headings=bolds_headings)
        reading = without_pictures(content, self.unreadable)
        if not reading.content.title and not reading.content.blocks:
            raise InputError(f"{self.name} has no text or picture that can be read; add some.")
        skipped = (
            Fault("not-read", f"{what} is left out; add it as text or as a picture.", "warning")
            for what in dict.fromkeys(self.skipped)
        )
        pictures = {key: self.pictures[key] for key in images_of(reading.content)}
        return replace(reading, pictures=pictures, faults=(*reading.faults, *skipped))
