"""What a user asks of an engine, with files already read and validated."""

from typing import Literal

from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Brand, Design


class Look(Struct, frozen=True):
    """Design choices. Whatever is left empty is inferred."""

    category: str = ""
    styles: tuple[str, ...] = ()
    canvas: Canvas | None = None
    brand: Brand = Brand()
    colors: tuple[str, ...] = ()  # #rrggbb wishes from a brief; a brand's colours win
    seed: int = 0
    variants: int = 1
    design: str = ""  # a catalog design's name
    template: str = ""  # the source of the user's own design
    pages: int = 0
    like: Design | None = None  # an earlier choice to keep, except where a field above is given


class MakeRequest(Struct, frozen=True):
    """Intention to document. `pictures` holds the user's images, and those Markdown refers to."""

    brief: str
    pictures: dict[str, Asset] = {}
    look: Look = Look()


class ComposeRequest(Struct, frozen=True):
    """Elements to document: each text and picture is placed exactly once."""

    texts: tuple[str, ...]
    pictures: dict[str, Asset] = {}
    look: Look = Look()
    ordered: bool = True


class DerenderRequest(Struct, frozen=True):
    """A picture or PDF to document. `page` counts from 1; None means every page."""

    data: bytes
    name: str = "page"
    page: int | None = None
    canvas: Canvas | None = None


Request = MakeRequest | ComposeRequest | DerenderRequest
Task = Literal["make", "derender", "compose"]
