"""What a document says, before any design: what readers write and designs set.

This is a public format (docs/content.md). Every non-empty `Text` is printed unchanged, and other
fields are not printed. A text in [square brackets] is a placeholder for the user to fill in.
"""

from typing import Literal

from msgspec import Struct

FORMAT_VERSION = 1


class _Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Run(_Value, frozen=True):
    """A stretch of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False
    link: str = ""


#: Plain words, or runs where some have emphasis or a link. "\n" is a line break.
Text = str | tuple[Run, ...]

Role = Literal[
    "paragraph",  # text; title is a run-in heading, label a tag above it, note a caption
    "list",  # text (or title and text), items nest; label is the author's own marker, if any
    "checklist",  # as list, with a box to tick
    "priced",  # title, text describes it, value is the price, note a tag; items are its sizes
    "plans",  # title, value is the price, text, note, label a ribbon; items are the benefits
    "facts",  # label (may be empty), value, text: date, venue, seat
    "figures",  # value is a big number, label says what it counts, text explains
    "chart",  # label and value; the number in the value gives the mark its size
    "steps",  # label is the author's own number (else the design draws one), title, text
    "questions",  # as steps, with room to write an answer under each
    "timeline",  # label is the date, title, text
    "schedule",  # label is the time, title, text, note (a room); an empty label shares the last
    "calendar",  # a grid of the block's month; label holds the day's number, title, text
    "entries",  # a job, degree or act: title, value (dates or time), text (where); items are points
    "cards",  # label, title, text, value, note, items: tips, addresses, a seating plan's tables
    "tree",  # an org chart: title, text; items are those who report to it
    "table",  # the block's header, then each item's cells; totals follow
    "week",  # a table whose header is days and whose first column is times
    "quote",  # text, label is who said it
    "contacts",  # label (may be empty), value
    "signatures",  # value is the signed form, title the name, text the position
    "fields",  # label, followed by a line to write on
    "tags",  # text: skills, a legend
    "offer",  # the call to action or featured deal: label, title, value, text, note
    "qr",  # label is the caption; encodes `encodes`, or else follows the page's link or network
    "picture",  # image, in its place among the text; text is the caption
    "code",  # text, with its spacing kept
    "note",  # text: small print
]
#: What a value is.
Kind = Literal[
    "", "date", "time", "place", "phone", "email", "link", "handle", "person", "code", "age",
    "network", "password", "price", "quantity", "amount", "subtotal", "discount", "tax",
    "deposit", "total", "balance",
]  # fmt: skip
#: `lead` stays with the title, `aside` suits a sidebar or stub, and `back` is the other side.
#: `translation` says the page again in another language; its first heading is the title there.
Place = Literal["body", "lead", "aside", "footer", "back", "translation"]
#: How a block is asked to be drawn: the first three are for charts.
Shape = Literal["", "bar", "line", "donut", "numbered", "round-tables"]
#: The tone that the occasion calls for.
Mood = Literal["", "solemn", "serious", "elegant", "calm", "friendly", "playful", "bold"]
#: What a page is about, and so what its artwork may show.
Subject = Literal[
    "", "music", "nightlife", "theatre", "film", "art", "books", "science", "technology",
    "business", "jobs", "school", "children", "baby", "birthday", "wedding", "graduation",
    "memorial", "faith", "christmas", "halloween", "celebration", "food", "coffee", "baking",
    "drinks", "market", "garden", "nature", "sea", "travel", "cars", "cycling", "running",
    "football", "sport", "fitness", "yoga", "health", "beauty", "fashion", "home", "repairs",
    "cleaning", "dog", "cat", "animals", "charity", "community", "games", "crafts",
    "photography", "safety",
]  # fmt: skip
#: A part of a design that is asked for, and has no words of its own.
Device = Literal[
    "tabs", "stamps", "one-column", "two-columns", "three-columns", "no-art", "low-ink",
    "large-type", "large-photo", "clear-foot", "arrow-left", "arrow-right", "arrow-up",
    "arrow-down", "small-photo", "no-photo", "large-title", "large-logo", "small-logo", "dark",
    "bright", "greyscale", "small-title",
]  # fmt: skip


class Item(_Value, frozen=True):
    """One record of a block. `Role` says which fields each role reads."""

    id: str = ""
    label: Text = ""
    title: Text = ""
    text: Text = ""
    value: Text = ""
    was: Text = ""  # an old price, struck through
    note: Text = ""
    cells: tuple[Text, ...] = ()  # a table's row
    items: "tuple[Item, ...]" = ()
    kind: Kind = ""  # what `value` is
    image: str = ""  # a key of the document's pictures
    alt: str = ""
    encodes: str = ""
    featured: bool = False  # stands out among its block's items
    hook: bool = False  # what a passer-by must see first, beside the title; one at most
    done: bool = False  # a ticked box
    derived: bool = False  # its amount is a sum, and is worked out again after an edit


class Block(_Value, frozen=True):
    """A run of items that share a role. One without a heading stays under the heading before it."""

    role: Role
    id: str = ""
    heading: Text = ""
    level: int = 2  # the heading's depth; the document's title is 1
    items: tuple[Item, ...] = ()
    header: tuple[Text, ...] = ()
    columns: tuple[Kind, ...] = ()  # what each column of a table holds, where that is known
    totals: tuple[Item, ...] = ()  # label and value
    shape: Shape = ""
    month: str = ""  # a calendar's, as 2027-05
    place: Place = "body"
    new_page: bool = False  # starts a page, slide or panel
    notes: str = ""  # for the speaker, on the page where the block starts


class Figure(_Value, frozen=True):
    """A picture that belongs to the document and not to a place in its text."""

    image: str  # a key of the document's pictures
    id: str = ""
    alt: str = ""
    caption: Text = ""
    kind: Literal["auto", "photo", "logo"] = "auto"


class Wishes(_Value, frozen=True):
    """The look that a source asks for. Options given to a command win over these."""

    styles: tuple[str, ...] = ()  # from the catalog
    mood: Mood = ""
    colors: tuple[str, ...] = ()  # #rrggbb, the main one first
    size: str = ""  # as `Canvas.parse` reads it
    pages: int = 0
    subject: Subject = ""
    devices: tuple[Device, ...] = ()


class Content(_Value, frozen=True):
    """A document's words and pictures, in reading order.

    The head reads: brand, kicker, lead_in, title, subtitle. On a certificate these might be the
    school, "Certificate of Merit", "is presented to", the recipient and the course.
    """

    version: int = FORMAT_VERSION
    category: str = ""  # the kind of page, from the catalog; empty if it is not known
    lang: str = "en"
    wishes: Wishes = Wishes()
    brand: Text = ""
    kicker: Text = ""
    lead_in: Text = ""
    title: Text = ""
    subtitle: Text = ""
    notes: str = ""  # for the speaker, on the first page
    blocks: tuple[Block, ...] = ()
    figures: tuple[Figure, ...] = ()


def plain(text: Text) -> str:
    """A text's words, without emphasis or links."""
    return text if isinstance(text, str) else "".join(run.text for run in text)
