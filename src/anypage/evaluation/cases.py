"""The test cases of an evaluation: a folder of pages, or a split of a dataset."""

import hashlib
import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from anypage.art import fill_placeholders, open_source
from anypage.browser import measure, open_page, screenshots
from anypage.browser.vectors import rasterise
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError, PageError
from anypage.core.files import read_text
from anypage.core.layout import Layout
from anypage.core.paragraphs import paragraph_words
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest, Request, Task
from anypage.dataset import Dataset, Row, request_for
from anypage.dataset.meaning import Meaning
from anypage.evaluation.blocks import Inked, find_blocks
from anypage.evaluation.reading import asked_in, shown_meaning
from anypage.pipeline.inputs import read_markup, tidy_keys
from anypage.prompts import name_pictures
from anypage.quality.goal import Goal

T = TypeVar("T")


class Selection(Struct, frozen=True, kw_only=True):
    """Which cases to run, and how each becomes a request."""

    task: Task
    source: str
    split: str = "test"
    seed: int = 0
    photos: str | None = None  # a folder that fills the placeholders of a folder's pages
    ordered: bool = False  # whether `compose` gets a folder's texts in reading order


class Entry(Struct, frozen=True):
    """What is known of a page besides its markup: one line of a folder's index.jsonl."""

    id: str
    width: int | None = None
    height: int | None = None
    category: str = ""
    styles: tuple[str, ...] = ()
    intention: str = ""
    brief: str = ""
    facts: tuple[str, ...] = ()

    @property
    def request_text(self) -> str:
        """What `make` is asked for: a user's brief where there is one, else the intention."""
        return self.brief or self.intention


class Case(ABC):
    """One reference page and the request made from it. Both are read on first use."""

    def __init__(self, entry: Entry, markup: str, selection: Selection) -> None:
        self.entry = entry
        self.selection = selection
        self.digest = hashlib.sha256(msgspec.json.encode((entry, markup))).hexdigest()[:20]
        self._inked: Inked | None = None

    @cached_property
    def reference(self) -> Page:
        try:
            return self._read_reference()
        except (InputError, PageError) as error:
            raise type(error)(f"Case {self.entry.id}: {error}") from error

    @cached_property
    def request(self) -> Request:
        return self._read_request()

    @property
    def pictures(self) -> dict[str, Asset]:
        """The pictures that a system is given."""
        request = self.request if self.selection.task == "compose" else None
        return request.pictures if isinstance(request, ComposeRequest) else {}

    @property
    def inked(self) -> Inked:
        """The reference's text blocks, found once for all systems."""
        # Before Python 3.12, a cached_property lets only one case at a time be worked on.
        self._inked = self._inked or find_blocks(self.reference)
        return self._inked

    @cached_property
    def layout(self) -> Layout:
        """The reference's."""
        return measure([self.reference])[0]

    @cached_property
    def goal(self) -> Goal:
        """What the reward holds a page to. Pictures are named by their digests."""
        if self.selection.task == "derender":
            return Goal(reference=self.layout)
        if isinstance(request := self.request, ComposeRequest):
            return Goal(request.texts, tuple(p.digest for p in request.pictures.values()))
        intention = self.entry.request_text
        return Goal(intention=intention, reference=self.layout if intention else None)

    @cached_property
    def meaning(self) -> Meaning:
        """How a page should read, as far as the task lets a system know."""
        meaning = self._read_meaning()
        is_made = self.selection.task == "make"
        return asked_in(meaning, self.entry.request_text) if is_made else meaning

    def _read_meaning(self) -> Meaning:
        return shown_meaning(self.layout)

    @abstractmethod
    def _read_reference(self) -> Page: ...

    @abstractmethod
    def _read_request(self) -> Request: ...


class _PageCase(Case):
    def __init__(self, entry: Entry, selection: Selection) -> None:
        self._html, self._base = read_markup(Path(selection.source, f"{entry.id}.html"))
        super().__init__(entry, self._html, selection)

    def _read_reference(self) -> Page:
        width, height = self.entry.width, self.entry.height
        canvas = Canvas.of(width, height) if width and height else None
        page, _ = open_page(self._html, canvas, self._base)
        composing = self.selection.task == "compose"
        if composing or self.selection.photos:
            page = fill_placeholders(page, open_source(self.selection.photos))
        if composing:  # models are shown these pictures, and read no SVG
            return replace(page, assets={n: rasterise(a) for n, a in page.assets.items()})
        return page

    def _read_request(self) -> Request:
        entry, page, seed = self.entry, self.reference, self.selection.seed
        if self.selection.task == "make":
            look = Look(entry.category, entry.styles, page.canvas, seed=seed)
            return MakeRequest(entry.request_text, look=look)
        if self.selection.task == "derender":
            return DerenderRequest(next(screenshots([page])), f"{entry.id}.png", canvas=page.canvas)
        layout = self.layout
        texts = list(paragraph_words(layout).values())
        shown = [page.assets[p.src] for p in layout.pictures if p.src in page.assets]
        if not self.selection.ordered:
            texts, shown = _shuffled(texts, (seed, entry.id)), _shuffled(shown, (seed, entry.id))
        pictures = name_pictures(shown)
        look = Look(canvas=page.canvas, seed=seed)
        return ComposeRequest(tuple(texts), pictures, look, self.selection.ordered)


class _RowCase(Case):
    def __init__(self, dataset: Dataset, row: Row, selection: Selection) -> None:
        self._dataset, self._row = dataset, row
        entry = Entry(row.idx, row.width, row.height, row.category, row.styles, row.intention)
        super().__init__(entry, row.html, selection)

    def _read_reference(self) -> Page:
        return self._dataset.page(self._row)

    def _read_meaning(self) -> Meaning:
        known = self._row.meaning
        return msgspec.json.decode(known, type=Meaning) if known else super()._read_meaning()

    def _read_request(self) -> Request:
        return request_for(self._dataset, self._row, self.selection.task)


def sample_cases(selection: Selection, count: int) -> list[Case]:
    """A seeded sample, in the source's order. A larger sample holds every smaller one."""
    if count < 1:
        raise InputError(f"Cannot evaluate a sample of {count}; ask for at least 1.")
    folder = Path(selection.source)
    if "://" in selection.source or (folder / "data").is_dir():
        if selection.photos or selection.ordered:
            raise InputError("A dataset has its own pictures and order; drop --photos, --ordered.")
        dataset = Dataset(selection.source)
        rows = dataset.rows(selection.split)
        return [_RowCase(dataset, row, selection) for row in _sample(rows, count, selection.seed)]
    entries = _sample(_entries(folder), count, selection.seed)
    if selection.task == "make" and (mute := [e for e in entries if not e.request_text]):
        raise InputError(
            f"The page {mute[0].id} has nothing to make it from; give it a line in "
            f'{folder / "index.jsonl"} with "id" and a "brief" or an "intention".'
        )
    return [_PageCase(entry, selection) for entry in entries]


def _sample(items: Sequence[T], count: int, seed: int) -> list[T]:
    return [items[index] for index in sorted(_shuffled(range(len(items)), seed)[:count])]


def _shuffled(items: Sequence[T], seed: object) -> list[T]:
    return random.Random(str(seed)).sample(items, len(items))


def _entries(folder: Path) -> list[Entry]:
    """An entry for each HTML file; the index, if there is one, adds what it knows."""
    entries = {path.stem: Entry(path.stem) for path in sorted(folder.glob("*.html"))}
    if not entries:
        raise InputError(
            f"{folder} holds no pages; give a folder of .html files, or a dataset from `synth`."
        )
    index = folder / "index.jsonl"
    for number, line in enumerate(read_text(index).split("\n") if index.exists() else (), 1):
        if not line.strip():
            continue
        try:
            entry = msgspec.convert(tidy_keys(msgspec.json.decode(line)), Entry, strict=False)
        except msgspec.MsgspecError as error:
            raise InputError(f"{index}, line {number}: {error}; correct that line.") from error
        if entry.id not in entries:
            raise InputError(f"{index}, line {number}: {entry.id}.html is missing; add or drop it.")
        entries[entry.id] = entry
    return list(entries.values())
