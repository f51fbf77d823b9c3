"""The plain structure that every structured source shares, and how HTML becomes it."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.content import Block, Run, Text, plain
from anypage.core.content_json import is_safe_link
from anypage.core.limits import MAX_DEPTH, enforce
from anypage.core.runs import UNSTYLED, cut, joined, normal, split, trimmed
from anypage.reading.values import kind_of

Tag = Literal[
    "heading", "subtitle", "paragraph", "small", "list", "item", "table", "row", "quote", "code",
    "picture", "rule", "break", "notes", "block", "caption", "space",
]  # fmt: skip


class Piece(Struct, frozen=True):
    """A heading, paragraph, list or the like, before its role is known."""

    tag: Tag
    text: Text = ""
    children: "tuple[Piece, ...]" = ()  # a list's items, a table's rows, a row's cells...
    level: int = 0  # a heading's depth; 0 for a title that the source names as such
    start: int | None = None  # an ordered list's first number
    image: str = ""
    alt: str = ""
    done: bool | None = None  # whether an item's box is ticked, if it has one
    is_header: bool = False  # of a row
    block: Block | None = None  # one that the source gives ready, such as a chart


class Line(Struct, frozen=True):
    """One line of a paragraph, or any other piece whole."""

    piece: Piece
    runs_on: bool = False  # from the line before it, in one paragraph

    @property
    def text(self) -> Text:
        """The piece's text."""
        return self.piece.text

    @property
    def words(self) -> str:
        """A paragraph's words; any other piece has none."""
        return plain(self.piece.text) if self.piece.tag == "paragraph" else ""


#: Stands for the tabs or the run of spaces that part a line. HTML does not collapse an em space.
GAP = "\u2003"
BOX = re.compile(r"\[([ xX]?)\](?!\()|([☐☑☒□❏❑▢])|\( \)")
_STYLES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
}
_INLINE = frozenset(
    "a abbr bdi bdo big cite data dfn font ins label mark picture q rp rt ruby small span sub sup "
    "time u var wbr".split()
) | frozenset(_STYLES)
_UNSEEN = frozenset("head link meta noscript script source style svg template title".split())
_SHIFTED = {
    "sup": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "sub": str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋"),
}
_PAGE_BREAK = re.compile(r"break-(before|after)\s*:\s*(always|page)")
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:|www\.|\{\{", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")
#: Classes by which the readers of Markdown and Word name what HTML has no tag for.
_CLASSES: dict[str, Tag] = {
    "anypage-small": "small",
    "anypage-subtitle": "subtitle",
    "anypage-caption": "caption",
    "anypage-space": "space",  # an empty paragraph
}


def pieces_of_html(html: str) -> list[Piece]:
    """The pieces of an HTML document or fragment. Comments are notes."""
    body = LexborHTMLParser(f"<body>{html}").body
    return pieces_in(body) if body else []


def pieces_in(node: LexborNode, depth: int = 0, style: Run = UNSTYLED) -> list[Piece]:
    """The pieces inside an element, in the order of the source."""
    flow = _Flow()
    flow.enter(node, style, depth)
    flow.end_paragraph()
    return flow.pieces


def descend(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Pieces and all that is in them."""
    for piece in pieces:
        yield piece
        yield from descend(piece.children)


def text_in(pieces: Iterable[Piece]) -> Text:
    """All the printed words of some pieces, a line for each."""
    return joined((piece.text for piece in descend(pieces) if piece.tag != "notes"), "\n")


def lines_of(pieces: Iterable[Piece]) -> list[Line]:
    """Pieces with each line of their paragraphs by itself."""
    lines: list[Line] = []
    for piece in pieces:
        texts = split(piece.text, "\n") if piece.tag == "paragraph" else [piece.text]
        lines += (Line(replace(piece, text=text), n > 0) for n, text in enumerate(texts))
    return lines


def rejoined(lines: Iterable[Line]) -> list[Piece]:
    """The reverse of `lines_of`. A line that became something else parts its paragraph."""
    runs: list[list[Piece]] = []
    for line in lines:
        if not (line.runs_on and runs and runs[-1][0].tag == line.piece.tag == "paragraph"):
            runs.append([])
        runs[-1].append(line.piece)
    return [replace(run[0], text=joined((p.text for p in run), "\n")) for run in runs]


def with_gaps(text: str) -> str:
    """A text with a `GAP` for each tab or long run of spaces."""
    return re.sub(r"\t|[ \xa0]{3,}", GAP, text)


def styled(node: LexborNode, style: Run) -> Run:
    """The style of text inside an element, given the style around it."""
    if node.tag in _STYLES:
        return replace(style, **{_STYLES[node.tag]: True})
    address = (node.attributes.get("href") or "").strip() if node.tag == "a" else ""
    leads_out = _ADDRESS.match(address) and is_safe_link(address)
    return replace(style, link=address) if leads_out else style


class _Flow:
    """Collects runs into paragraphs, and the pieces that stand between them."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.runs: list[Run] = []
        self.after: list[Piece] = []  # pictures and notes from inside the open paragraph

    def enter(self, node: LexborNode, style: Run, depth: int) -> None:
        enforce(depth, MAX_DEPTH, "levels of nested elements", "flatten the document")
        for child in node.iter(include_text=True):
            self._visit(child, style, depth + 1)

    def end_paragraph(self) -> None:
        if text := trimmed(normal(self.runs)):
            self.pieces.append(Piece("paragraph", text))
        self.pieces += self.after
        self.runs, self.after = [], []

    def _add(self, words: str, style: Run) -> None:
        if not self.runs or self.runs[-1].text[-1] in " \n":
            words = words.lstrip(" ")
        if words:
            self.runs.append(replace(style, text=words))

    def _visit(self, node: LexborNode, style: Run, depth: int) -> None:
        tag = node.tag or ""
        if node.is_text_node:
            self._add(_SPACE.sub(" ", node.text_content or ""), style)
        elif node.is_comment_node:
            self.after.append(Piece("notes", (node.comment_content or "").strip()))
        elif tag in _UNSEEN or "hidden" in node.attributes:
            return
        elif tag == "br":
            if self.runs and self.runs[-1].text.endswith(" "):
                self.runs[-1] = replace(self.runs[-1], text=self.runs[-1].text[:-1])
            self.runs.append(Run("\n"))
        elif tag == "img":
            source, alt, title = (node.attributes.get(key) or "" for key in ("src", "alt", "title"))
            picture = Piece("picture", title, image=source, alt=alt)
            (self.after if self.runs else self.pieces).append(picture)
        elif tag == "input":
            is_box = node.attributes.get("type") == "checkbox"
            box = "☑ " if "checked" in node.attributes else "☐ "
            self._add(box if is_box else node.attributes.get("value") or "", style)
        elif tag in _SHIFTED and re.fullmatch(r"\[?[0-9+-]+\]?", node.text()):
            self._add(node.text().strip("[]").translate(_SHIFTED[tag]), style)
        elif tag in _INLINE:
            self.enter(node, styled(node, style), depth)
        else:
            self.end_paragraph()
            pieces = _block(node, pieces_in(node, depth, style))
            if page := _PAGE_BREAK.search(node.attributes.get("style") or ""):
                pieces.insert(0 if page[1] == "before" else len(pieces), Piece("break"))
            self.pieces += pieces


def _block(node: LexborNode, inner: list[Piece]) -> list[Piece]:
    """What an element makes of the pieces inside it."""
    tag, classes = node.tag or "", (node.attributes.get("class") or "").split()
    unprinted = [piece for piece in descend(inner) if piece.tag in ("picture", "notes")]
    words = [piece for piece in inner if piece.tag not in ("picture", "notes")]
    if "notes" in classes and tag == "aside":
        return [Piece("notes", plain(text_in(inner)))]
    if named := [_CLASSES[name] for name in classes if name in _CLASSES]:
        return [Piece(named[0], text_in(words)), *unprinted]
    if re.fullmatch("h[1-6]", tag):
        level = 0 if "anypage-title" in classes else int(tag[1])
        return [Piece("heading", text_in(words), level=level), *unprinted] if words else inner
    if tag in ("ul", "ol"):
        start = node.attributes.get("start") or ""
        first = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
        items = tuple(piece if piece.tag == "item" else _item([piece]) for piece in inner)
        if tag == "ol" and len(items) == 1 and not items[0].children:
            # Markdown takes the date "3. Mai 2027" for a list.
            line = joined([f"{first}.", items[0].text], " ")
            if kind_of(plain(line)) == "date":
                return [Piece("paragraph", line)]
        return (
            [Piece("list", children=items, start=first if tag == "ol" else None)] if items else []
        )
    if tag == "li":
        return [_item(inner)] if inner else []
    if tag in ("td", "th"):
        return [Piece("item", children=tuple(inner)), *[Piece("item")] * (_span(node) - 1)]
    if tag == "tr":
        is_header = all(cell.tag == "th" for cell in node.iter())
        return [Piece("row", children=tuple(inner), is_header=is_header)]
    if tag == "table":
        rows = tuple(piece for piece in inner if piece.tag == "row")
        return [*(piece for piece in inner if piece.tag != "row"), Piece("table", children=rows)]
    if tag == "dl":
        return [Piece("list", children=tuple(_defined(inner)))]
    if tag == "dt":
        return [Piece("item", text_in(words), tuple(unprinted), is_header=True)]
    if tag == "blockquote":
        return [Piece("quote", text_in(words)), *unprinted]
    if tag == "pre":
        return [Piece("code", node.text().removesuffix("\n"))]
    if tag == "figure" and len(unprinted) == 1 and all(p.tag == "paragraph" for p in words):
        return [replace(unprinted[0], text=text_in(words) or unprinted[0].text)]
    return [Piece("rule")] if tag == "hr" else inner


def _span(cell: LexborNode) -> int:
    span = cell.attributes.get("colspan") or ""
    return int(span) if re.fullmatch("[1-9][0-9]?", span) else 1


def _item(inner: list[Piece]) -> Piece:
    first = next((piece for piece in inner if piece.tag not in ("picture", "notes")), None)
    if first is None or first.tag not in ("paragraph", "heading"):
        return Piece("item", children=tuple(inner))
    rest = tuple(piece for piece in inner if piece is not first)
    return list_item(first.text, rest)


def list_item(text: Text, children: tuple[Piece, ...] = ()) -> Piece:
    """A list's item. A box at the start of its text makes it a task."""
    if not (box := BOX.match(plain(text))):
        return Piece("item", text, children)
    is_ticked = (box[1] or box[2] or " ") in "xX☑☒"
    return Piece("item", trimmed(cut(text, box.end())), children, done=is_ticked)


def _defined(inner: list[Piece]) -> Iterator[Piece]:
    """A definition list's pairs, as items that read "term: definition"."""
    pairs: list[list[Piece]] = []
    for piece in inner:
        if piece.is_header or not pairs:
            pairs.append([])
        pairs[-1].append(piece)
    for term, *rest in pairs:
        first = rest.pop(0).text if rest and rest[0].tag == "paragraph" else ""
        yield Piece(
            "item", joined([trimmed(term.text, ": "), first], ": "), (*term.children, *rest)
        )
