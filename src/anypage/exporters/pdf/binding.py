"""Leaves from any number of jobs as one tagged file, with its title, language and bookmarks."""

import io
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, OutlineItem

from anypage.exporters.files import Paper
from anypage.exporters.markup import UNWRITABLE
from anypage.exporters.pdf import press, tags
from anypage.exporters.pdf.describing import Heading
from anypage.exporters.pdf.imposing import PT_PER_MM, Grid, booklet_order, impose
from anypage.exporters.pdf.leaves import Leaf, tagged_forms

_METADATA = files(__package__).joinpath("metadata.xml").read_text("utf-8")


def bind(
    leaves: Sequence[Leaf],
    bleed_mm: float = 0.0,
    sheet: Paper | None = None,
    sides: int = 1,
    *,
    title: str = "",
    bookmarks: Sequence[Heading] = (),
) -> bytes:
    """The file. On a sheet, a single piece of `sides` pages is repeated to fill it."""
    book = _Book()
    if sheet:
        book.add_sheets(leaves, impose([leaf.size_pt for leaf in leaves], sheet, bleed_mm), sides)
    else:
        for leaf in leaves:
            book.add_leaf(leaf, bleed_mm * PT_PER_MM)
        book.add_bookmarks(bookmarks)
    return book.to_bytes(title or leaves[0].title, str(leaves[0].part.Lang))


class _Book:
    """The document element has one part for each page, which `leaves.reopened` relies on."""

    def __init__(self) -> None:
        self._pdf: Any = pikepdf.new()
        self._root = self._pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        self._document = tags.element(self._pdf, Name.Document, P=self._root)
        self._pages: list[Any] = []
        self._parents: list[Any] = []  # the elements that own each holder's marked content
        self._source_parents: dict[int, Any] = {}

    def add_leaf(self, leaf: Leaf, bleed: float) -> None:
        page = self._pdf.copy_foreign(leaf.page)
        self._add_page(page, self._pdf.copy_foreign(leaf.part))
        for holder in (page, *page.get(Name.Annots, ()), *tagged_forms(page)):
            for key in (Name.StructParents, Name.StructParent):
                if key in holder:
                    holder[key] = self._own(self._pdf.copy_foreign(self._owners(leaf, holder[key])))
        if bleed:
            press.add_bleed(self._pdf, page, bleed)

    def add_sheets(self, leaves: Sequence[Leaf], grid: Grid, sides: int) -> None:
        copies = (self._pdf.copy_foreign(leaf.page) for leaf in leaves)
        cards: list[press.Card | None] = [press.Card(self._pdf, p, grid.bleed) for p in copies]
        sides = grid.sides(sides)
        if grid.finish == "fold":
            cards = [None if page is None else cards[page] for page in booklet_order(len(cards))]
        elif len(cards) == sides:
            cards *= grid.places
        for start in range(0, len(cards), grid.places * sides):
            for side in range(sides):
                own = cards[start + side : start + grid.places * sides : sides]
                blank = Dictionary(Type=Name.Page, MediaBox=[0, 0, *grid.sheet])
                page = self._pdf.make_indirect(blank)
                press.fill_sheet(self._pdf, page, own, grid, back=side == 1)
                part = tags.element(self._pdf, Name.Part, Lang=leaves[0].part.Lang)
                for number in range(len(own) - own.count(None)):
                    part.K.append(tags.element(self._pdf, Name.P, K=number, Pg=page, P=part))
                page.StructParents = self._own(Array(part.K))
                self._add_page(page, part)
        duplex = "Long" if grid.sheet[0] <= grid.sheet[1] else "Short"
        self._pdf.Root.ViewerPreferences = Dictionary(
            PrintScaling=Name("/None"),
            Duplex=Name(f"/DuplexFlip{duplex}Edge") if sides == 2 else Name.Simplex,
        )

    def add_bookmarks(self, headings: Sequence[Heading]) -> None:
        if not headings:
            return
        with self._pdf.open_outline() as outline:
            above = [(0, outline.root)]
            for level, text, top, page in headings:
                item = OutlineItem(text, Array([self._pages[page], Name.XYZ, None, top, None]))
                while above[-1][0] >= level:
                    above.pop()
                above[-1][1].append(item)
                above.append((level, item.children))

    def to_bytes(self, title: str, language: str) -> bytes:
        pdf, catalog = self._pdf, self._pdf.Root
        title = " ".join(UNWRITABLE.sub("", title).split())
        numbered = [entry for pair in enumerate(self._parents) for entry in pair]
        self._root.K = self._document
        self._root.ParentTree = pdf.make_indirect(Dictionary(Nums=numbered))
        self._root.ParentTreeNextKey = len(self._parents)
        self._root.RoleMap = Dictionary(tags.ROLES)
        # Appending through `pdf.pages` would take time in the square of their number.
        catalog.Pages.Kids, catalog.Pages.Count = Array(self._pages), len(self._pages)
        catalog.StructTreeRoot, catalog.MarkInfo = self._root, Dictionary(Marked=True)
        catalog.Lang = language
        preferences = catalog.get(Name.ViewerPreferences, {})
        catalog.ViewerPreferences = Dictionary({**preferences, "/DisplayDocTitle": True})
        metadata = _METADATA.format(title=escape(title)).encode()
        catalog.Metadata = pdf.make_stream(metadata, Type=Name.Metadata, Subtype=Name.XML)
        pdf.docinfo.Title, pdf.docinfo.Creator = title, "anypage"
        buffer = io.BytesIO()
        pdf.save(
            buffer,
            min_version="1.7",
            object_stream_mode=pikepdf.ObjectStreamMode.generate,
            fix_metadata_version=False,
            deterministic_id=True,
        )
        return buffer.getvalue()

    def _add_page(self, page: Any, part: Any) -> None:
        page.Parent, part.P = self._pdf.Root.Pages, self._document
        self._pages.append(page)
        self._document.K.append(part)

    def _own(self, owners: Any) -> int:
        self._parents.append(owners)
        return len(self._parents) - 1

    def _owners(self, leaf: Leaf, key: int) -> Any:
        if id(leaf.pdf) not in self._source_parents:
            tree = leaf.pdf.Root.StructTreeRoot.ParentTree
            self._source_parents[id(leaf.pdf)] = pikepdf.NumberTree(tree)
        return self._source_parents[id(leaf.pdf)][key]
