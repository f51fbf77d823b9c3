"""The edits that the studio sends. Each names what it changes by id, never by position.

On a designed document a `target` is the id of a block, item or figure, or the address of a text.
On any other it is an element's mark (see `markup_edits`). The browser chooses the id of whatever
is `new`, so that it can go to that part when it appears.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anypage.core.content import Role, Text

Id = Annotated[str, Meta(pattern=r"^[a-z0-9]{1,32}$")]
Color = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$")]
Share = Annotated[float, Meta(ge=0, le=1)]


class _Operation(Struct, frozen=True, tag_field="op", tag=str.lower, forbid_unknown_fields=True):
    pass


class Write(_Operation, frozen=True):
    """Replace a text, which said `was`. A page without content takes `html` in place of `text`."""

    target: str
    text: Text
    was: str = ""
    html: str = ""


class AddItem(_Operation, frozen=True):
    """Add an item after the item `target`, or at the end of the block `target`."""

    target: str
    new: Id


class AddBlock(_Operation, frozen=True):
    """Add a block after the block `target`, or first. `text` is a clause that was left out."""

    target: str
    new: Id
    role: Role = "paragraph"
    text: str = ""


class AddPage(_Operation, frozen=True):
    """Add a page after the one that the block `target` starts, or after the first."""

    target: str
    new: Id


class Duplicate(_Operation, frozen=True):
    """Repeat a part, or the `page` that it starts."""

    target: str
    new: Id
    page: bool = False


class Move(_Operation, frozen=True):
    """Move a part, or the `page` that it starts, past its neighbour."""

    target: str
    by: Literal[-1, 1]
    page: bool = False


class Remove(_Operation, frozen=True):
    """Delete a part, or the `page` that it starts."""

    target: str
    page: bool = False


class Headline(_Operation, frozen=True):
    """Make a text the title. The old title takes its place."""

    target: str


class Feature(_Operation, frozen=True):
    """Make an item stand out among its neighbours, or a figure the logo; or undo that."""

    target: str
    on: bool


class Adjust(_Operation, frozen=True):
    """Make a text or picture larger by a `factor`, or choose the point that its crop keeps."""

    target: str
    factor: Annotated[float, Meta(gt=0)] = 1.0
    focus: tuple[Share, Share] | None = None


class Picture(_Operation, frozen=True):
    """Give `target` a picture or, with no data, none.

    Without a target, add a picture `after` a block, or else as a figure.
    """

    target: str
    new: Id
    after: str = ""
    name: str = "picture"
    data: bytes = b""
    size: tuple[float, float] | None = (
        None  # of the image that it replaces on a page without content
    )


class Resize(_Operation, frozen=True):
    """Set the document on another canvas."""

    size: str


class Restyle(_Operation, frozen=True):
    """Change whichever of these are given. `brand` is the workspace's saved one."""

    design: str = ""
    style: str | None = None
    next_palette: bool = False
    colors: tuple[Color, ...] = ()
    heading_font: str = ""
    body_font: str = ""
    brand: bool = False


class Recolor(_Operation, frozen=True):
    """Replace a colour throughout the CSS of a document without content."""

    old: Color
    new: Color


class Refont(_Operation, frozen=True):
    """Replace a typeface throughout the CSS of a document without content."""

    old: str
    new: str


class Source(_Operation, frozen=True):
    """Replace the HTML of the page at an index. It is checked, and not refitted."""

    index: Annotated[int, Meta(ge=0)]
    html: str


class Revise(_Operation, frozen=True):
    """Have the server's model change the document."""

    instruction: str


class Step(_Operation, frozen=True):
    """Undo, or redo."""

    by: Literal[-1, 1]


Operation = (
    Write | AddItem | AddBlock | AddPage | Duplicate | Move | Remove | Headline | Feature | Adjust
    | Picture | Resize | Restyle | Recolor | Refont | Source | Revise | Step
)  # fmt: skip


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """An operation, its place among those of its `author` (one visit of one tab), and what that
    tab showed when it was made."""

    author: Id
    number: int
    revision: int
    version: int
    operation: Operation


class Gone(Exception):
    """The operation's target is not in the document."""
