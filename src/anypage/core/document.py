"""Pages, and the documents that they make up."""

import hashlib

from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.content import Content
from anypage.core.fault import Fault
from anypage.core.layout import Layout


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


class Page(Struct, frozen=True):
    """One canvas of sanitised HTML. Build one with `anypage.dialect.parse`.

    `html` is what the browser is shown. Its `src="name"` and `url("name")` are keys of `assets`,
    or image placeholders. `substituted` pairs each font asked for with its stand-in.
    """

    html: str
    canvas: Canvas
    assets: dict[str, Asset] = {}
    substituted: tuple[tuple[str, str], ...] = ()


class Brand(Struct, frozen=True, omit_defaults=True):
    """Colours (as #rrggbb, the main one first), fonts and a logo that a page must use."""

    colors: tuple[str, ...] = ()
    heading_font: str = ""
    body_font: str = ""
    logo: Asset | None = None
    substituted: tuple[tuple[str, str], ...] = ()  # each font asked for, with its stand-in


class Override(Struct, frozen=True, omit_defaults=True):
    """A user's adjustment to one text or picture."""

    scale: float = 1.0  # of the size that the design gives it
    focus: tuple[float, float] | None = None  # the point that a crop keeps, each from 0 to 1


class Design(Struct, frozen=True, omit_defaults=True):
    """The choice that set a Content. The same content and design give the same pages."""

    name: str  # of a catalog design, or of the user's own template
    arrangement: str = ""  # one of that design's
    style: str = ""  # the catalog style that themes it; empty for the design's own look
    theme: str = ""  # another design whose colours and type it wears, so that sizes match
    palette: int = 0  # which of the theme's or style's palettes
    seed: int = 0
    colors: tuple[str, ...] = ()  # asked-for colours; a brand's win
    brand: Brand = Brand()
    template: str = ""  # the source of the user's own template
    decorate: bool = True  # whether it may add pictures and repeat words; `compose` may not
    pages: int = 0  # the number that was asked for
    overrides: dict[str, Override] = {}  # by the address of a text, or a picture's id, or "logo"


class Document(Struct, frozen=True):
    """Pages in order, with their content and design where those are known.

    `pictures` holds what the content's images name. `notes` are the speaker's, one for each page.
    """

    pages: tuple[Page, ...]
    content: Content | None = None
    design: Design | None = None
    pictures: dict[str, Asset] = {}
    notes: tuple[str, ...] = ()


class Draft(Struct, frozen=True):
    """An engine's document, what the user should be told about it, and how it was made.

    `faults` are those that only the engine can know, such as an element that is missing.
    `measured` has the pages that it has laid out already, each with its layout before any
    screenshot was looked at.
    """

    document: Document
    notes: tuple[str, ...] = ()
    provenance: dict[str, object] = {}
    faults: tuple[Fault, ...] = ()
    measured: tuple[tuple[Page, Layout], ...] = ()

    @classmethod
    def of(
        cls,
        page: Page,
        notes: tuple[str, ...] = (),
        provenance: dict[str, object] | None = None,
        faults: tuple[Fault, ...] = (),
    ) -> "Draft":
        """The draft of one page whose content is not known."""
        return cls(Document((page,)), notes, provenance or {}, faults)

    @property
    def page(self) -> Page:
        """The first page."""
        return self.document.pages[0]
