"""The content of one of anypage's own documents, after its HTML was edited by hand."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TypeVar

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.addresses import (
    HEAD_FIELDS,
    ITEM_FIELDS,
    fingerprint,
    parts_of,
    texts_in,
    texts_of,
)
from anypage.core.content import Block, Content, Figure, Item, Role, Run, Text
from anypage.core.content_json import checked
from anypage.core.document import Document, Page
from anypage.core.runs import UNSTYLED, joined, normal, runs_in, split
from anypage.reading.structure.lines import item_as
from anypage.reading.structure.pieces import Piece, pieces_of_html, styled, text_in
from anypage.reading.structure.sections import blocks_of

_P = TypeVar("_P", Block, Item, Figure)
_MARKED = "[data-text],[data-id],[data-picture],[data-copy],[data-auto],[aria-hidden],.qr-code"
_NOT_CONTENT = {"data-copy", "data-auto", "aria-hidden"}


@dataclass
class _Shown:
    """What the pages show of one block, item or figure, or of one copy of it."""

    id: str
    order: int = 0
    container: tuple[int, int] | None = None  # the page, and the element that holds its own
    runs: dict[str, list[Run]] = field(default_factory=dict)  # by field
    image: str = ""
    rows: list[Item] = field(default_factory=list)  # items that were added after it
    added: list[Piece] = field(default_factory=list)  # anything else that was


def edited_content(document: Document) -> Content:
    """The content that a document's pages now show; the very same object if none was edited."""
    content = document.content or Content()
    pages = _Pages(document, content)
    for number, page in enumerate(document.pages):
        if body := LexborHTMLParser(page.html).body:
            pages.visit(body, page, number, {})
    if not any(shown.runs for shown in pages.every):
        return content  # strict pages carry no addresses
    edited = pages.rebuilt()
    return content if edited == content else checked(edited)


class _Pages:
    """Finds what the pages show of each part, then builds the content again from that."""

    def __init__(self, document: Document, content: Content) -> None:
        self.document, self.content = document, content
        self.parts = {part.id: part for part in parts_of(content)}
        self.texts = texts_of(content)
        self.parents = {
            child.id: part.id
            for part in self.parts.values()
            for child in (*getattr(part, "items", ()), *getattr(part, "totals", ()))
        }
        self.last = self.head = _Shown("")
        self.every = [self.head]
        self.after: list[Piece] = []  # what was added, and waits for the end of its block
        #: Each part's showings, by its id and by the order of its parent's showing.
        self.found: dict[tuple[str, int], list[_Shown]] = defaultdict(list)

    def visit(self, node: LexborNode, page: Page, number: int, scope: dict[str, _Shown]) -> None:
        marks = node.attributes
        if marks.keys() & _NOT_CONTENT or node.tag in ("style", "svg"):
            return
        if (own := marks.get("data-id") or "") in self.parts and own not in scope:
            shown = self._showing(own, scope, is_copy=self._repeats(node, own, scope))
            shown.container = shown.container or (number, node.parent.mem_id if node.parent else 0)
            scope = {**scope, own: shown}
        if (own := marks.get("data-picture") or "") in self.parts:
            self.last = self._showing(own, scope)
            self.last.image = marks.get("src") or ""
        if address := marks.get("data-text"):
            self._take_text(node, address, scope)
        elif node.css_first(_MARKED) is None:  # it matches the element itself too
            self._take_added(node, page)
        else:
            for child in node.iter(include_text=True):
                if child.is_element_node:
                    self.visit(child, page, number, scope)
                elif child.is_text_node:
                    self._take_added(child, page)

    def _showings(self, own: str, scope: dict[str, _Shown]) -> list[_Shown]:
        parent = self._showing(self.parents[own], scope) if own in self.parents else self.head
        return self.found[own, parent.order]

    def _showing(self, own: str, scope: dict[str, _Shown], *, is_copy: bool = False) -> _Shown:
        if own in scope:
            return scope[own]
        showings = self._showings(own, scope)
        if is_copy or not showings:
            showings.append(_Shown(own, len(self.every)))
            self.every.append(showings[-1])
        return showings[-1]

    def _repeats(self, node: LexborNode, own: str, scope: dict[str, _Shown]) -> bool:
        """Whether an element shows again a text that its part has already shown."""
        if not (earlier := self._showings(own, scope)):
            return False
        first = node.css_first("[data-text]")
        if first is None or "data-continued" in first.attributes:
            return False
        part, _, name = (first.attributes["data-text"] or "").partition(".")
        shown = earlier[-1:] if part == own else self.found[part, earlier[-1].order]
        return any(name in one.runs for one in shown)

    def _take_text(self, node: LexborNode, address: str, scope: dict[str, _Shown]) -> None:
        own, _, name = address.rpartition(".") if address in HEAD_FIELDS else address.partition(".")
        runs = list(_runs(node, UNSTYLED))
        mark, saved = node.attributes.get("data-set"), self.texts.get(address, "")
        if saved and mark == fingerprint(tuple(runs)) != fingerprint(saved):
            runs = [Run(saved)] if isinstance(saved, str) else list(saved)
        if own in self.parts or address in HEAD_FIELDS:
            self.last = self._showing(own, scope) if own else self.head
            if name not in self.last.runs or "data-continued" in node.attributes:
                self.last.runs.setdefault(name, []).extend(runs)
                return
        self.last.added += pieces_of_html(node.inner_html or "")

    def _take_added(self, node: LexborNode, page: Page) -> None:
        is_item = isinstance(self.parts.get(self.last.id), Item)
        if is_item and node.tag == "tr":
            cells = (text_in(pieces_of_html(cell.inner_html or "")) for cell in node.iter())
            self.last.rows += [row for row in [Item(cells=tuple(cells))] if any(row.cells)]
        elif is_item and node.tag == "li":
            line = joined(split(text_in(pieces_of_html(node.html or "")), "\n"), " ")
            own = self.last.id
            while own in self.parents:
                own = self.parents[own]
            role: Role = getattr(self.parts[own], "role", "list")
            is_nested = self.parents[self.last.id] != own
            self.last.rows += [item_as("list" if is_nested else role, line)] if line else []
        elif node.text().strip() or (node.is_element_node and node.css_first("img")):
            pieces = pieces_of_html(node.html or "")
            self.last.added += [p for p in pieces if p.tag != "picture" or p.image in page.assets]

    def rebuilt(self) -> Content:
        content, self.after = self.content, list(self.head.added)
        head = {
            name: _text(getattr(content, name), self.head.runs.get(name)) for name in HEAD_FIELDS
        }
        figures = tuple(figure for figure, _ in self._edited(content.figures, self.head))
        blocks = self._added()
        for block, _ in self._edited(content.blocks, self.head):
            blocks += [block, *self._added()]
        return replace(content, **head, blocks=(*blocks, *self._added()), figures=figures)

    def _added(self) -> list[Block]:
        pieces, self.after = self.after, []
        return blocks_of(pieces, self.content.category) if pieces else []

    def _edited(self, parts: Sequence[_P], parent: _Shown) -> Iterator[tuple[_P, _Shown]]:
        """Each part as often as it is shown; one that had something to show and is gone, never."""
        for part in parts:
            for shown in self.found.get((part.id, parent.order)) or [_Shown(part.id, order=-1)]:
                self.after += shown.added
                new = self._with_texts(part, shown)
                if not isinstance(new, Figure):
                    is_sorted = isinstance(new, Block) and new.role in ("calendar", "chart")
                    new = replace(new, items=self._items(new.items, shown, is_sorted=is_sorted))
                if isinstance(new, Block):
                    new = replace(new, totals=self._items(new.totals, shown))
                if not isinstance(new, Block):
                    new = replace(new, image=self._image(new.image, shown))
                is_kept = new.image if isinstance(new, Figure) else _shows_something(new)
                if new == part or is_kept:
                    yield new, shown

    def _items(
        self, items: Sequence[Item], parent: _Shown, *, is_sorted: bool = False
    ) -> tuple[Item, ...]:
        """Items in the order of their elements. A design may move one to another container."""
        pairs = list(self._edited(items, parent))
        places: dict[tuple[int, int], list[int]] = defaultdict(list)
        for place, (_, shown) in enumerate(pairs):
            if shown.container and not is_sorted:
                places[shown.container].append(place)
        for group in places.values():
            ordered = sorted((pairs[place] for place in group), key=lambda pair: pair[1].order)
            for place, pair in zip(group, ordered, strict=True):
                pairs[place] = pair
        return tuple(one for item, shown in pairs for one in (item, *shown.rows))

    def _with_texts(self, part: _P, shown: _Shown) -> _P:
        old = {address.partition(".")[2]: text for address, text in texts_in(part)}
        parent = self.parts.get(self.parents.get(part.id, ""))
        is_code = isinstance(parent, Block) and parent.role == "code"
        fields: dict[str, object] = {}
        for name in old | shown.runs:
            text = _text(old.get(name, ""), shown.runs.get(name), keeps_spacing=is_code)
            row, _, index = name.partition(".")
            if index.isdecimal() and row in ("cells", "header") and hasattr(part, row):
                cells = enumerate(fields.get(row) or getattr(part, row))  # type: ignore[arg-type]
                fields[row] = tuple(text if n == int(index) else cell for n, cell in cells)
            elif name in old or (isinstance(part, Item) and name in ITEM_FIELDS):
                fields[name] = text
        return replace(part, **fields)

    def _image(self, image: str, shown: _Shown) -> str:
        old = self.document.pictures.get(image)
        assets = [page.assets for page in self.document.pages]
        if not shown.image:
            is_gone = "{{" not in image and not any(image in own for own in assets)
            return "" if is_gone else image
        new = next((own[shown.image] for own in assets if shown.image in own), None)
        return shown.image if new and new != old else image


def _shows_something(part: Block | Item | Figure) -> bool:
    return any(texts_in(part)) or any(getattr(part, n, "") for n in ("items", "totals", "image"))


def _runs(node: LexborNode, style: Run) -> Iterator[Run]:
    """An element's runs, with its spacing as it is in the source and a break as U+2028."""
    for child in node.iter(include_text=True):
        if child.is_text_node:
            yield replace(style, text=child.text_content or "")
        elif child.tag == "br":
            yield replace(style, text="\u2028")
        elif child.is_element_node and not child.attributes.keys() & _NOT_CONTENT:
            yield from _runs(child, styled(child, style))


def _text(old: Text, runs: list[Run] | None, *, keeps_spacing: bool = False) -> Text:
    """What the runs say; the old text if they differ from it only as HTML makes them."""

    def spaced(pattern: str) -> Text:
        changed = (replace(run, text=re.sub(pattern, " ", run.text)) for run in runs or ())
        return normal(replace(run, text=run.text.replace("\u2028", "\n")) for run in changed)

    raw, flowed = spaced("(?!)"), spaced(r"[ \t\r\n]+")
    if raw == old or (not keeps_spacing and _look(old) in (_look(raw), _look(flowed))):
        return old
    return raw if keeps_spacing else joined(split(flowed, "\n"), "\n")


def _look(text: Text) -> list[list[list[Run]]]:
    """A text's lines, words and letters. A link that only repeats its words is the design's."""

    def letters(run: Run) -> Iterator[Run]:
        words, address = (re.sub(r"\W", "", part).casefold() for part in (run.text, run.link))
        link = (
            "" if address.endswith(words) or not run.link.count(":") else "".join(run.link.split())
        )
        return (replace(run, text=c, link=link) for c in run.text if c not in "\u00ad\0")

    every = (letter for run in runs_in(text) for letter in letters(run))
    lines = (
        [list(word) for gap, word in groupby(line, lambda run: run.text.isspace()) if not gap]
        for _, line in groupby(every, lambda run: run.text == "\n")
    )
    return [line for line in lines if line]
