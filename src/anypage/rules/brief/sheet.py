"""The working notes on which a brief's finds are collected."""

from dataclasses import dataclass, field
from typing import Literal

from anypage.core.outline import Figure, Item, Place, Role
from anypage.resources.catalog.categories import Category
from anypage.rules.entities import mark
from anypage.rules.lexicon import Lexicon
from anypage.rules.text import Text

#: A title is named as such, a subject is what the page is for, and a topic is the kind of
#: occasion ("bake sale flyer"). The first of them that exists becomes the page's title.
Slot = Literal["title", "subject", "topic", "brand", "kicker", "lead_in", "subtitle"]
#: What is known of a row beyond its role. A remark is prose that no reader could take apart.
Kind = Literal["", "date", "time", "place", "address", "remark"]

EVENT_FORMS = ("poster", "invitation", "ticket", "schedule", "sign")
PRICED_FORMS = ("menu", "price-list", "invoice")
DATA_FORMS = ("slide", "infographic", "report")


@dataclass
class Row:
    """One item, or one table, on its way into a block."""

    role: Role
    item: Item
    kind: Kind = ""
    heading: str = ""
    section: int = 0
    place: Place = "body"
    is_copy: bool = False  # from finished text: its order and letter case are the user's
    ends_in_place: bool = False  # so that an address or town may follow
    header: tuple[str, ...] = ()
    cells: tuple[tuple[str, ...], ...] = ()


@dataclass
class Sheet:
    """Everything found so far, and the reader's place in the brief."""

    category: Category
    lexicon: Lexicon
    head: dict[Slot, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # said to the designer
    cues: list[str] = field(default_factory=list)  # request phrasing, and labels such as "Title:"
    told: list[str] = field(default_factory=list)  # statements of a story that gave up a name
    unmet: list[str] = field(default_factory=list)  # asks for text to be written
    heading: str = ""
    section: int = 0
    is_copy: bool = False
    has_currency: bool = False  # its prices have signs, so a bare whole number is none
    is_subject_generic: bool = False  # typed without capitals: "the school play"
    awaits_subject: bool = False  # the next clause may name it

    @property
    def form(self) -> str:
        """The category's family of layouts."""
        return self.category.form

    @property
    def is_titled(self) -> bool:
        """Whether a title or a subject has been found."""
        return "title" in self.head or "subject" in self.head

    @property
    def describes_things(self) -> bool:
        """Whether colours and sizes may be content: those of a lost cat, a sofa or a wine."""
        return self.form in ("label", "listing") or self.category.name == "lost pet poster"

    def add(self, role: Role, item: Item, kind: Kind = "", heading: str = "") -> Row:
        """Note an item under `heading`, or else under the current heading."""
        row = Row(role, item, kind, heading or self.heading, self.section, is_copy=self.is_copy)
        self.rows.append(row)
        return row

    def take(self, row: Row) -> Item:
        """Remove a row, and return its item."""
        self.rows = [other for other in self.rows if other is not row]
        return row.item

    def mark(self, words: str) -> Text:
        """`words` ready for patterns in the brief's language."""
        return mark(words, self.lexicon)

    def remark(self, words: str) -> Row:
        """Note words that are printed as they stand."""
        return self.add("paragraph", Item(text=words), "remark")

    def set_head(self, slot: Slot, words: str) -> None:
        """Fill a slot of the head. If it is taken, the words are kept all the same."""
        self.awaits_subject &= slot != "subject"
        if slot not in self.head:
            self.head[slot] = words
        elif slot == "kicker":
            self.head[slot] += f" · {words}"
        elif words.casefold() != self.head[slot].casefold():
            self.remark(words)

    def open_section(self, heading: str) -> None:
        """Put what follows under a heading, or under none."""
        self.heading = heading
        self.section += 1
