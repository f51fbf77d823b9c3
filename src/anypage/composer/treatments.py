"""The ways to set each role. css/blocks.css and css/tables.css give each its look."""

from collections.abc import Callable
from typing import NamedTuple

from anypage.composer.grouping import is_separated
from anypage.core.outline import Block


class Treatment(NamedTuple):
    """How a block's items are built and how much room they want. Lengths are in body ems."""

    name: str
    shape: str = "stack"  # names what builds it, in blocks/
    main: str = "text"  # the field that is set at `size`
    size: float = 1.0
    face: str = "body"
    least: float = 14.0  # the narrowest column for an item
    abreast: int = 0  # items stand in rows of up to this many; 0 lists them down columns
    marker: str = ""  # dot, box, number or icon
    pad: float = 0.6  # an item's height beyond its text
    most: int = 10_000  # it suits no more items than this,
    fewest: int = 0  # no fewer than this,
    longest: int = 100_000  # and no longer a main field
    test: Callable[[Block], bool] | None = None  # any further condition

    @property
    def flush(self) -> bool:
        """Whether its items read from a common edge, even on a centred page."""
        marked = self.marker in ("dot", "box", "number") and not self.abreast
        return marked or self.shape in ("line", "pair", "slots", "fields", "table", "bars")

    @property
    def tiled(self) -> bool:
        return self.name in ("tiles", "boxed")


def _are_fragments(block: Block) -> bool:
    """Whether the items are bare words, such as the pieces of one date."""
    bare = not any(item.label or item.text for item in block.items)
    return bare and sum(" " not in item.value for item in block.items) > len(block.items) / 2


def _are_unlabelled(block: Block) -> bool:
    return not any(item.label for item in block.items)


def _are_remarks(block: Block) -> bool:
    """Whether a block is only a sentence or two, with nothing to introduce it."""
    bare = not any(item.title or item.label or item.points or item.image for item in block.items)
    return bare and not block.heading and block.place == "body"


def _are_sentences(block: Block) -> bool:
    return _are_remarks(block) and sum(len(item.text) for item in block.items) > 20


def _are_names(block: Block) -> bool:
    """Whether the items read as the names of acts or things, and not as sentences."""
    texts = [(item.title or item.text).split() for item in block.items]
    return sum(sum(word[0].islower() for word in words) > 1 for words in texts) <= len(texts) / 4


def _are_attributes(block: Block) -> bool:
    """Whether facts are a few loose words each, such as "Serves 4"."""
    return not any(item.label or item.text for item in block.items) and block.place != "footer"


def _is_titled(block: Block) -> bool:
    return all(item.title for item in block.items)


def _is_explained(block: Block) -> bool:
    return all(item.title and item.text for item in block.items)


def _make_a_whole(block: Block) -> bool:
    numbers = [item.number or 0 for item in block.items]
    return abs(sum(numbers) - 100) < 2 and min(numbers) > 0 and "%" in block.items[0].value


_T = Treatment
#: Each role has a treatment without limits, so that one always serves.
TREATMENTS: dict[str, tuple[Treatment, ...]] = {
    "paragraph": (
        _T("plain", least=21),
        _T("lead", size=1.18, least=24, most=3, longest=200),
        _T("callout", size=1.08, least=20, pad=1.2, most=2, longest=150, test=_are_sentences),
        _T(
            "chips",
            "tags",
            size=1.1,
            face="strong",
            fewest=2,
            most=6,
            longest=30,
            test=_are_remarks,
        ),
        _T("feature", "feature", least=16),
        _T("articles", least=14, abreast=3, pad=1, fewest=2, test=_is_titled),
        _T("boxed", least=17, pad=2.4, most=1, longest=320, test=_is_titled),
    ),
    "list": (
        _T("bullets", marker="dot", least=12, pad=0.45),
        _T("ruled", least=11, pad=0.8),
        _T(
            "tiles",
            "stack",
            "title",
            1.4,
            "subhead",
            11,
            4,
            pad=2.6,
            most=8,
            fewest=2,
            test=_is_explained,
        ),
        _T("plain", size=1.08, least=16, pad=0.4, most=6, longest=60),
        _T(
            "run",
            "tags",
            size=1.35,
            face="subhead",
            least=14,
            most=12,
            fewest=4,
            longest=16,
            test=_are_unlabelled,
        ),
        _T(
            "lineup",
            main="title",
            size=1.65,
            face="subhead",
            least=13,
            most=10,
            longest=30,
            test=_are_names,
        ),
        _T(
            "chips",
            "tags",
            size=1.1,
            face="strong",
            fewest=2,
            most=9,
            longest=20,
            test=_are_unlabelled,
        ),
    ),
    "checklist": (_T("boxes", marker="box"), _T("ruled", marker="box", pad=1)),
    "priced": (
        _T("leaders", "line", "title", 1.1, "strong", 17, pad=0.75),
        _T("ruled", "line", "title", 1.18, "strong", 17, pad=1.1),
        _T("centred", "stack", "title", 1.12, "strong", 13, pad=0.9, most=5),
        _T("tiles", "stack", "value", 2.1, "subhead", 9, 4, pad=2.6, most=4, longest=14),
    ),
    "facts": (
        _T("strap", "strap", "value", 1.45, "subhead", 4, 7, most=7, longest=40, test=is_separated),
        _T("chips", "tags", "value", 0.95, "strong", fewest=3, longest=18, test=_are_attributes),
        _T("run", "tags", "value", 0.95, "label", fewest=4, longest=12, test=_are_fragments),
        _T("row", "stack", "value", 1.35, "subhead", 4, 6, most=8, longest=60),
        _T("stack", "stack", "value", 1.3, "subhead", 13, marker="icon", pad=0.75),
        _T("bare", main="value", face="strong", least=12, pad=0.3),
        _T("ruled", "pair", "value", 1.05, "strong", 17, pad=1),
        _T("tiles", "stack", "value", 1.3, "subhead", 6, 4, "icon", 2.4, most=6, longest=40),
    ),
    "figures": (
        _T("row", "figure", "value", 2.9, "subhead", 6, 4),
        _T("tiles", "figure", "value", 2.7, "subhead", 8, 4, pad=2.4),
        _T("alone", "headline", "value", 3.8, "subhead", 22, most=1, longest=12),
        _T("stack", "figure", "value", 2.6, "subhead", 16, 4, pad=1.2, most=4),
    ),
    "chart": (
        _T("bars", "bars", "label", least=24, pad=1),
        _T("shares", "shares", "label", least=26, most=5, fewest=2, test=_make_a_whole),
        _T("columns", "columns", "label", least=20, most=9, longest=14),
    ),
    "steps": (
        _T("numbered", main="title", size=1.1, face="strong", least=17, marker="number", pad=0.9),
        _T("numerals", "stack", "title", 1.2, "strong", 17, marker="number", pad=1.4),
        _T("tiles", "stack", "title", 1.3, "strong", 11, 4, "number", 4.8, most=8),
    ),
    "schedule": (
        _T("ruled", "slots", "title", 1.1, "strong", 19, pad=1.1),
        _T("timeline", "slots", "title", 1.1, "strong", 19, marker="dot", pad=1),
        _T("tiles", "slots", "title", 1.05, "strong", 22, pad=1.7),
        _T("row", "stack", "title", 1.0, "body", 5, 5, most=5, longest=22),
    ),
    "entries": (
        _T("stack", "line", "title", 1.15, "strong", 24, pad=1.1),
        _T("timeline", "line", "title", 1.15, "strong", 24, marker="dot", pad=1.1),
        _T("lineup", "line", "title", 1.65, "subhead", 17, pad=0.9, most=10, longest=32),
    ),
    "cards": (
        _T("tiles", "stack", "title", 1.2, "subhead", 11, 4, "icon", 2.6),
        _T("ruled", "stack", "title", 1.25, "subhead", 11, 4, "icon", 1.8),
        _T("articles", "stack", "title", 1.5, "subhead", 15, 3, pad=1.2),
    ),
    "table": (_T("ruled", "table", least=24, pad=1.1), _T("striped", "table", least=24, pad=1.1)),
    "week": (_T("tiles", "week", least=34, pad=1.8), _T("grid", "week", least=34, pad=1.8)),
    "quote": (
        _T("pull", "figure", size=1.35, least=15),
        _T("barred", "figure", size=1.25, least=13),
    ),
    "contacts": (
        _T("stack", main="value", least=12, marker="icon", pad=0.5),
        _T("bare", main="value", least=12, pad=0.1),
        _T("row", main="value", least=5, abreast=4),
    ),
    "signatures": (
        _T("lines", "signatures", "title", 1.0, "strong", 9, 4, pad=2.6),
        _T("byline", "stack", "title", 3.2, "subhead", 12, 3, most=3, longest=40),
    ),
    "fields": (
        _T("lines", "fields", "label", least=17, abreast=2, pad=1.5),
        _T("boxes", "fields", "label", least=15, abreast=2, pad=2.6),
    ),
    "tags": (
        _T("pills", "tags", size=0.88, face="strong", least=15),
        _T("inline", "tags", face="strong", least=9),
    ),
    "offer": (
        _T("panel", "offer", "value", 2.8, "subhead", 11, 3, pad=2.4),
        _T("outline", "offer", "value", 2.8, "subhead", 11, 3, pad=2.4),
        _T("bare", "offer", "value", 3.0, "subhead", 9, 3, pad=0.4),
        _T("button", "offer", "value", 2.2, "subhead", 8, 2, pad=1.4, most=2),
    ),
    "qr": (_T("code", "qr", "label", least=7, abreast=4, pad=6.5),),
    "note": (_T("small", size=0.8, least=14, pad=0.2),),
}


def treatment_for(block: Block, preferred: tuple[str, ...]) -> Treatment:
    """The most preferred treatment of the block's role that suits its length."""
    rank = {name: index for index, name in reversed(list(enumerate(preferred)))}
    options = sorted(
        TREATMENTS[block.role], key=lambda t: (rank.get(t.name, len(preferred)), bool(t.test))
    )
    return next(treatment for treatment in options if suits(treatment, block))


def suits(treatment: Treatment, block: Block) -> bool:
    """Whether a block is within a treatment's limits."""
    lengths = (len(getattr(item, treatment.main) or item.text) for item in block.items)
    return (
        treatment.fewest <= len(block.items) <= treatment.most
        and max(lengths, default=0) <= treatment.longest
        and (treatment.test is None or treatment.test(block))
    )
