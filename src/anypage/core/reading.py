"""What reading a source gives."""

from msgspec import Struct

from anypage.core.content import Content
from anypage.core.document import Asset
from anypage.core.fault import Fault


class Reading(Struct, frozen=True):
    """A source's content, with the pictures that were inside it and what to tell the user.

    `left_out` holds the source's clauses that are not printed. They may be private, so they are
    shown to the user and never saved with a page. `pictures_asked` are its words for the
    pictures that it wants.
    """

    content: Content
    pictures: dict[str, Asset] = {}
    left_out: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    pictures_asked: tuple[str, ...] = ()
