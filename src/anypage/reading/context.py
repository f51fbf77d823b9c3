"""What is known of a whole text while its records are being grouped."""

from msgspec import Struct

from anypage.core.content import Item
from anypage.resources.catalog.categories import categories

MENU_FORMS = ("menu", "price-list")
DATA_FORMS = ("infographic", "slide", "report")
PROSE_FORMS = ("letter", "newsletter", "report", "resume", "brochure")


class Context(Struct, frozen=True):
    """`asks` holds the keys of the features that were asked for (words.toml)."""

    category: str
    lang: str
    asks: frozenset[str] = frozenset()
    rows: int = 0  # how many blank rows were asked for
    pages: int = 0  # how many pages were asked for
    totals: tuple[Item, ...] = ()  # taxes, discounts and deposits that were asked for
    headline: str = ""  # the head's words and the lone dates, which may name a month
    loose: bool = False  # the texts are elements: none may be added, merged or dropped
    in_order: bool = False  # the elements are in reading order, which the body keeps
    notes: list[str] = []  # for the user; grouping adds to them

    @property
    def form(self) -> str:
        """The family that the category belongs to, such as "menu" or "poster"."""
        known = categories().get(self.category)
        return known.form if known else ""
