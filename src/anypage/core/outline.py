"""A page's content by role, before any design: what readers write and the composer sets.

Every non-empty string is printed exactly once and unchanged, except fields marked otherwise.
A string in [square brackets] is a placeholder for the user to fill in.
"""

from typing import Literal

from msgspec import Struct

Role = Literal[
    "paragraph",  # text; title is a run-in heading, label a tag above it, note a caption
    "list",  # text (or title and text); label is the author's own marker, if any
    "checklist",  # as list, with a box to tick
    "priced",  # title, text describes it, value is the price, note a tag such as "vegan"
    "facts",  # label (may be empty), value, text: date, venue, seat
    "figures",  # value is a big number, label says what it counts, text explains
    "chart",  # label, value as printed, number gives the bar's length
    "steps",  # label is the author's own number (else the composer draws one), title, text
    "schedule",  # label is the time, title, text, note (a room); an empty label shares the last
    "entries",  # a job, degree or act: title, value (dates or time), text (where), points
    "cards",  # label, title, text, value, note: tips, features, weeks, short articles
    "table",  # header, rows, then items as totals (label, value); "\n" in a cell starts a sub-line
    "week",  # a table whose header is days and whose first column is times
    "quote",  # text, label is who said it
    "contacts",  # label (may be empty), value
    "signatures",  # value is the signed form, title the name, text the position
    "fields",  # label, followed by a line to write on
    "tags",  # text: skills, a legend
    "offer",  # the call to action or featured deal: label, title, value, text, note
    "qr",  # value is encoded and not printed; label is the caption
    "note",  # text: small print
]
Place = Literal["body", "lead", "aside", "footer"]


class Item(Struct, frozen=True, omit_defaults=True):
    """One row of a block. `Role` says which fields each role reads."""

    label: str = ""
    title: str = ""
    text: str = ""
    value: str = ""
    note: str = ""
    points: tuple[str, ...] = ()
    number: float | None = None  # not printed
    image: str = ""  # a key of the request's pictures


class Block(Struct, frozen=True, omit_defaults=True):
    """A run of items that share a role, under an optional heading.

    `place` is a hint: `lead` stays with the title, `aside` suits a sidebar or ticket stub.
    """

    role: Role
    heading: str = ""
    items: tuple[Item, ...] = ()
    header: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    place: Place = "body"


class Figure(Struct, frozen=True, omit_defaults=True):
    """A picture that belongs to the page and not to one item."""

    image: str  # a key of the request's pictures
    alt: str = ""  # not printed
    caption: str = ""
    kind: Literal["auto", "photo", "logo"] = "auto"


class Outline(Struct, frozen=True, omit_defaults=True):
    """The content of one page, in reading order.

    The head reads: brand, kicker, lead_in, title, subtitle. On a certificate these might be the
    school, "Certificate of Merit", "is presented to", the recipient and the course.
    """

    title: str = ""  # "\n" separates parts that came as separate texts; each is its own element
    brand: str = ""
    kicker: str = ""  # may hold "\n", like the title
    lead_in: str = ""
    subtitle: str = ""
    blocks: tuple[Block, ...] = ()
    figures: tuple[Figure, ...] = ()
    lang: str = "en"  # not printed
