"""A page's markup with everything that it needs to render."""

import hashlib

from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.fault import Fault


class Asset(Struct, frozen=True):
    """The bytes of a picture or font. Fonts have no width or height."""

    data: bytes
    mime: str
    width: int
    height: int
    digest: str

    @classmethod
    def of(cls, data: bytes, mime: str, width: int = 0, height: int = 0) -> "Asset":
        """An asset named by the digest of its bytes."""
        return cls(data, mime, width, height, hashlib.sha256(data).hexdigest()[:20])

    @property
    def file_name(self) -> str:
        """The digest, with the format's extension."""
        return f"{self.digest}.{self.mime.split('/')[1].removesuffix('+xml')}"

    def __repr__(self) -> str:
        return f"Asset({self.mime}, {self.width}x{self.height}, {len(self.data)} bytes)"


class Document(Struct, frozen=True):
    """One canvas of sanitised HTML. Build one with `anypage.dialect.parse`.

    `html` is what the browser is shown. Its `src="name"` and `url("name")` are keys of `assets`,
    or image placeholders. `substituted` pairs each font asked for with its stand-in.
    """

    html: str
    canvas: Canvas
    assets: dict[str, Asset] = {}
    substituted: tuple[tuple[str, str], ...] = ()


class Draft(Struct, frozen=True):
    """An engine's page, what the user should be told about it, and how it was made.

    `faults` are those that only the engine can know, such as an element that is missing.
    """

    document: Document
    notes: tuple[str, ...] = ()
    provenance: dict[str, object] = {}
    faults: tuple[Fault, ...] = ()
