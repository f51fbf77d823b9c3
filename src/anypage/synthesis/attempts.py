"""What flows through the stages, and what a stage is."""

import hashlib
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from anypage.core import document as documents
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import AnypageError, BrowserError, ModelError, PageError
from anypage.dataset.folder import WriteError
from anypage.dataset.meaning import Meaning
from anypage.dataset.writing import Entry


class Metadata(Struct, frozen=True):
    """What a page is for. A size of 0 and empty fields are yet to be chosen."""

    width: int = 0
    height: int = 0
    category: str = ""
    styles: tuple[str, ...] = ()
    moods: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    intention: str = ""
    description: str = ""
    score: float | None = None

    @property
    def canvas(self) -> Canvas:
        return Canvas.of(self.width, self.height)


class Page(Struct, frozen=True):
    """A page for the dataset. Each `img` names a placeholder address or one of `assets`."""

    html: str
    metadata: Metadata
    assets: dict[str, Asset] = {}


#: Gives the page with a number, counted from 0. The seed differs for each variation of it.
PageSource = Callable[[int, int], Page]


class Attempt(Struct, frozen=True):
    """One try at a row. It ends with an `entry`, or with the `reasons` for which it has none."""

    number: int
    page: int
    variation: int
    page_seed: int  # shared by the variations of a page
    metadata: Metadata = Metadata()
    origin: tuple[str, int] | None = None  # the file, and the page of it, to annotate
    subjects: tuple[str, ...] = ()  # rows that share one of these share a split
    meaning: Meaning | None = None
    document: documents.Page | None = None
    zooms: dict[str, float] = {}  # how much the page enlarges each of its own pictures
    provenance: dict[str, object] = {}
    repaired: bool = False
    reasons: dict[str, str] = {}  # each rule that it breaks, and how
    entry: Entry | None = None
    traits: "Traits | None" = None

    @property
    def page_id(self) -> str:
        return f"{self.page:06}"

    @property
    def idx(self) -> str:
        return f"{self.page_id}-{self.variation}"

    @property
    def seed(self) -> int:
        return derive_seed(self.page_seed, self.variation)

    @property
    def draft(self) -> documents.Page:
        """The document of an attempt that has passed the code stage."""
        assert self.document is not None
        return self.document

    def rejected(self, reason: str, detail: str) -> "Attempt":
        return replace(self, reasons={reason: detail}, entry=None)

    def noting(self, **facts: object) -> "Attempt":
        """The attempt with more provenance."""
        return replace(self, provenance=self.provenance | facts)


class Traits(Struct, frozen=True):
    """What is kept of a rendered page's layout, to find duplicates and describe the dataset."""

    bands: tuple[int, ...]  # near-duplicates share at least one
    structure: str
    elements: int


class Stage(Struct, frozen=True):
    """A function from a batch of attempts to the same attempts, further on.

    A stage that calls a model has a `limit` on the batches in flight; the others use every core.
    """

    run: Callable[[Sequence[Attempt]], list[Attempt]]
    limit: int | None = None
    gpus: float = 0


def derive_seed(*parts: object) -> int:
    """A seed that depends on every part, small enough for any server."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 2


def advance(stages: Sequence[Stage], attempts: Sequence[Attempt]) -> list[Attempt]:
    """Run stages on the attempts that are still in the running, keeping all in order."""
    latest = {attempt.number: attempt for attempt in attempts}
    for stage in stages:
        if live := [attempt for attempt in latest.values() if not attempt.reasons]:
            latest.update((attempt.number, attempt) for attempt in _isolated(stage, live))
    return list(latest.values())


def _isolated(stage: Stage, attempts: Sequence[Attempt]) -> list[Attempt]:
    """A failure that one page caused rejects that page alone; any other stops the run."""
    try:
        return stage.run(attempts)
    except Exception as error:
        stops = isinstance(error, BrowserError | ModelError | WriteError)
        if stops and not isinstance(error, PageError):
            raise
        if len(attempts) > 1:
            return [done for attempt in attempts for done in _isolated(stage, [attempt])]
        detail = str(error) if isinstance(error, AnypageError) else repr(error)
        return [attempts[0].rejected("error", detail)]
