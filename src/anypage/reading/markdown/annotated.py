"""Reading the Markdown form that anypage writes, with whatever a person has added to it."""

import difflib
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, get_args

import msgspec
from markdown_it.tree import SyntaxTreeNode as Node
from msgspec.structs import replace

from anypage.core.addresses import HEAD_FIELDS, ITEM_FIELDS
from anypage.core.content import Block, Content, Figure, Item, Kind, Place, Role, Shape, Text, plain
from anypage.core.errors import InputError
from anypage.core.runs import joined
from anypage.reading.markdown.notation import (
    COLUMNS,
    ITEM_FLAGS,
    SYNTAX,
    TEXT,
    TOTALS,
    Columns,
    read_text,
    unnumbered,
    without_marker,
    write_text,
)
from anypage.reading.markdown.ordinary import pieces_of_markdown
from anypage.reading.markdown.parser import parse
from anypage.reading.structure.charts import as_chart, beside_chart
from anypage.reading.structure.dishes import dishes_in
from anypage.reading.structure.lines import MAX_VALUE_CHARS, item_as
from anypage.reading.structure.sections import blocks_of
from anypage.reading.structure.typed import with_typed_structure, without_gaps

Words = dict[str, str]

_ROLES = {f".{role}": role for role in get_args(Role)}
_HEAD = {f".{field}": field for field in HEAD_FIELDS}
_FIGURES = {".figure": "auto", ".photo": "photo", ".logo": "logo"}
_PLACES = {f".{place}": place for place in get_args(Place)}
_SHAPES = {f".{shape}": shape for shape in get_args(Shape) if shape}
_FLAGS = {f".{flag}": flag for flag in (*ITEM_FLAGS, "done")}
_ITEM_WORDS = {*_FLAGS, ".empty", ".header", ".totals", "kind", "image", "alt", "encodes"}
_BLOCK_WORDS = {*_ROLES, *_PLACES, *_SHAPES, "items", "totals", "columns", "month", "level"}
_KNOWN = {*_HEAD, *_FIGURES, *_ITEM_WORDS, *_BLOCK_WORDS}
#: Pandoc's users give headings classes such as `.note`, so those alone do not count.
_OWN_MARKER = re.compile(
    rf"(?m)^\{{\.({'|'.join(get_args(Role))})( [^{{}}\n]*)?\}}$| \{{\.(?:priced|chart)\b"
    rf"|\s\{{\.(?:{'|'.join(HEAD_FIELDS)}|hook|featured)\}}[ \t]*$"
)
_FIELD = re.compile(r"((?:\\.|[^|])*)\|", re.DOTALL)
_BOX = re.compile(r"\[([ xX])\](?:\s|$)")
_COMMENT = re.compile(r"\s*<!--((?:(?!-->).)*)-->\s*", re.DOTALL)


def has_markers(body: str) -> bool:
    """Whether a body has a block's marker that no other program's Markdown would have."""
    return bool(_OWN_MARKER.search(body))


def read_annotated(body: str, settings: Content) -> Content:
    """The content that the body describes, added to the `settings` of its front matter."""
    reader = _Reader(body, settings)
    for node in Node(parse(body, exact=True)).children:
        reader.take(node)
    return reader.finish()


class _Reader:
    """Gathers the nodes under each heading or marker, and turns them into blocks."""

    def __init__(self, body: str, content: Content) -> None:
        self.lines = body.split("\n")
        self.content = content
        self.blocks: list[Block] = []
        self.nodes: list[Node] = []
        self.open: Block | None = None  # the block that a marker began
        self.words: Words = {}  # that marker's
        self.notes: list[str] = []
        self.new_page = False

    def take(self, node: Node) -> None:
        is_line = node.type in ("heading", "paragraph")
        source, words = _parts(node.children[0].content) if is_line else ("", {})
        roles = _chosen(words, _ROLES)
        if node.type == "hr":
            self._close()
            self.new_page = True
        elif node.type == "html_block" and (comment := _COMMENT.fullmatch(node.content)):
            self.notes.append(unnumbered(comment[1].strip()))
        elif roles and (node.type == "heading" or not source.strip()):
            self._begin(roles[0], read_text(source)[0], node, words)
        elif roles:
            self._begin(roles[0], "", node, words)
            self.nodes.append(node)
        elif fields := _chosen(words, _HEAD):
            self._add_to_head(fields[0], source)
        elif kinds := _chosen(words, _FIGURES):
            text, image, alt = read_text(source)
            figure = Figure(words.get("image", image), "", words.get("alt", alt), text, kinds[0])
            self.content = replace(self.content, figures=(*self.content.figures, figure))
        elif node.type == "heading" and node.tag == "h1" and not self.content.title:
            self._add_to_head("title", source)
        else:
            if node.type == "heading" and self.open:
                self._close()
            self.nodes.append(node)

    def finish(self) -> Content:
        self._close()
        return replace(self.content, blocks=tuple(self.blocks))

    def _add_to_head(self, field: str, source: str) -> None:
        # A plain line between two of the head keeps its place there.
        above = {"title": self.content.kicker, "subtitle": self.content.title}.get(field)
        if above and not self.content.subtitle and (line := self._lone_line()):
            self.nodes = []
            self._add_to_head("lead_in" if field == "title" else field, line)
        text = joined([getattr(self.content, field), read_text(source)[0]], "\n")
        self.content = replace(self.content, **{field: text})

    def _lone_line(self) -> str:
        """The body so far, if it is one short line of plain words."""
        is_begun = self.blocks or self.open or self.new_page
        if is_begun or [node.type for node in self.nodes] != ["paragraph"]:
            return ""
        source, words = _parts(_source(self.nodes[0]))
        is_plain = not words and "\n" not in source and not read_text(source)[1]
        return source if is_plain and len(source) <= MAX_VALUE_CHARS else ""

    def _begin(self, role: Role, heading: Text, node: Node, words: Words) -> None:
        self._close()
        kinds = words["columns"].split(",") if "columns" in words else []
        settings = {
            "role": role,
            "level": words.get("level", node.tag[1] if node.type == "heading" else 2),
            "columns": ["" if kind == "text" else kind for kind in kinds],
            "month": words.get("month", ""),
            "shape": next(iter(_chosen(words, _SHAPES)), ""),
            "place": next(iter(_chosen(words, _PLACES)), "body"),
        }
        self.open = replace(msgspec.convert(settings, Block, strict=False), heading=heading)
        self.words = words

    def _close(self) -> None:
        blocks = self._marked(self.open) if self.open else self._ordinary(self.nodes)
        if blocks:
            notes = joined([blocks[0].notes, *self.notes], "\n")
            blocks[0] = replace(blocks[0], new_page=self.new_page, notes=notes)
            self.blocks += blocks
            self.new_page, self.notes = False, []
        elif not self.blocks and not self.new_page:
            notes = joined([self.content.notes, *self.notes], "\n")
            self.content, self.notes = replace(self.content, notes=notes), []
        self.open, self.nodes = None, []

    def _ordinary(self, nodes: Iterable[Node]) -> list[Block]:
        source = "\n\n".join("\n".join(self.lines[slice(*n.map)]) for n in nodes if n.map)
        pieces = with_typed_structure(pieces_of_markdown(source))
        blocks = tuple(blocks_of(pieces, self.content.category))
        return list(without_gaps(Content(blocks=blocks)).blocks)

    def _marked(self, block: Block) -> list[Block]:
        """The marker's block, parted by any ordinary Markdown of another kind among its items."""
        nodes = [part for node in self.nodes for part in _entries(node)]
        sums = [node for node in nodes if ".totals" in _parts(_source(node))[1]]
        nodes = [node for node in nodes if ".totals" not in _parts(_source(node))[1]]
        kinds = [node.type for node in nodes]
        usual = SYNTAX.get(block.role, "list_item")
        syntax = usual if usual in kinds else "list_item" if "list_item" in kinds else ""
        syntax = syntax or next(iter(kinds), "")
        blocks: list[Block] = []
        for is_own, run in groupby(nodes, lambda node: node.type == syntax):
            alike = list(run)
            if not is_own:
                blocks += self._ordinary(alike)
            elif syntax == "table" and block.role in COLUMNS:
                blocks += _recast(self._filled(block, alike), block)
            else:
                blocks.append(self._filled(block, alike))
        blocks = blocks or [replace(block, heading="")]
        columns = _columns(self.words.get("totals"), TOTALS)
        totals = tuple(self._item(node, columns, "facts") for node in sums)
        last = max((n for n, one in enumerate(blocks) if one.role == block.role), default=0)
        blocks[last] = replace(blocks[last], totals=totals or blocks[last].totals)
        blocks[0] = replace(blocks[0], heading=block.heading, level=block.level)
        return blocks

    def _filled(self, block: Block, nodes: list[Node]) -> Block:
        named = next((word for word in self.words if word not in _KNOWN), None)
        columns = _columns(named, COLUMNS.get(block.role, TEXT))
        header: tuple[Text, ...] = ()
        items: list[Item] = []
        for node in nodes:
            source, words = _parts(_source(node))
            if node.type == "table":
                first, *rows = (_row(row) for part in node.children for row in part.children)
                if header or items:
                    rows.insert(0, first)
                elif any(first.cells):
                    header = first.cells
                items += rows
            elif node.type in ("fence", "code_block"):
                items.append(Item(text=node.content.removesuffix("\n")))
            elif ".header" in words:
                header = tuple(read_text(field)[0] for field in _fields(source))
            else:
                items.append(self._item(node, columns, block.role))
        return replace(block, heading="", header=header, items=tuple(items))

    def _item(self, node: Node, columns: Columns, role: Role) -> Item:
        source, words = _parts(_source(node))
        box = _BOX.match(source) if node.type == "list_item" else None
        fields = _fields(source[box.end() :] if box else source)
        texts, images, alts = zip(*map(read_text, fields), strict=True)
        names = [name for name in columns if name != "cells"]
        if len(texts) == 1 and len(names) > 1:
            item = item_as(role, texts[0])
        elif "cells" in columns:
            item = Item(**dict(zip(names, texts, strict=False)), cells=texts[len(names) :])
        else:
            last = len(names) - 1
            filled = (*texts[:last], joined(texts[last:], " | "))
            item = replace(Item(), **dict(zip(names, filled, strict=False)))
        nested = _columns(self.words.get("items"), TEXT)
        inner = (self._item(child, nested, role) for child in _children(node))
        item = replace(item, items=(*item.items, *inner), image=max(images), alt=max(alts))
        return _flagged(replace(item, done=bool(box and box[1] != " ")), words)


def _recast(block: Block, marked: Block) -> list[Block]:
    """A table under another role's marker, with its cells as that role's fields."""
    name = f"The table under {plain(marked.heading)!r}" if marked.heading else "A table"
    if block.role == "chart":
        if chart := as_chart(block):
            return [chart, *beside_chart(replace(block, heading=marked.heading))]
        raise InputError(
            f"{name} cannot be a chart; give it a column of labels and one column of numbers."
        )
    if block.role == "priced" and (dishes := dishes_in(block.header, block.items, is_menu=True)):
        return [replace(block, header=(), columns=(), items=dishes)]
    fields = COLUMNS[block.role]
    if any(len(row.cells) != len(fields) for row in block.items):
        raise InputError(
            f"{name} cannot be {{.{block.role}}}; give it the columns {' and '.join(fields)}, "
            "or mark it {.table}."
        )
    rows = (replace(r, cells=(), **dict(zip(fields, r.cells, strict=True))) for r in block.items)
    return [replace(block, header=(), columns=(), items=tuple(rows))]


def _parts(source: str) -> tuple[str, Words]:
    """A line's text, and the words of its marker, all of which must mean something."""
    try:
        text, words = without_marker(source)
    except ValueError:
        raise InputError(f"The quotes in {source[-60:]!r} are not closed; mend them.") from None
    for word in words.keys() - _KNOWN:
        if not set(word.split("|")) <= {*ITEM_FIELDS, "cells"}:
            close = difflib.get_close_matches(word, [*_KNOWN, *ITEM_FIELDS], n=1)
            hint = f"try {close[0]}" if close else r"write \{ to print a brace"
            raise InputError(f"{word!r} in {source[-60:]!r} means nothing to anypage; {hint}.")
    return text, words


def _chosen(words: Words, meanings: dict[str, Any]) -> list[Any]:
    return [meanings[word] for word in words if word in meanings]


def _columns(named: str | None, usual: Columns) -> Columns:
    columns = tuple(named.split("|")) if named else usual
    fields = [name for name in columns if name != "cells"]
    if not fields or len(set(fields) & set(ITEM_FIELDS)) < len(fields):
        raise InputError(f"{named!r} does not name fields; use {'|'.join(ITEM_FIELDS)}, each once.")
    return columns


def _fields(source: str) -> list[str]:
    return _FIELD.findall(f"{source} |")


def _entries(node: Node) -> list[Node]:
    """A list's items, or any other node by itself."""
    return node.children if node.type.endswith("_list") else [node]


def _source(node: Node) -> str:
    """The Markdown of a node's first paragraph, or the words of its table or code."""
    if node.type in ("list_item", "blockquote"):
        starts_list = not node.children or node.children[0].type.endswith("_list")
        return "" if starts_list else _source(node.children[0])
    if node.type in ("paragraph", "heading"):
        return node.children[0].content
    if node.type == "html_block":
        return node.content
    leaves = [part for part in node.walk() if part.type in ("inline", "fence", "code_block")]
    return write_text(" ".join(leaf.content.strip() for leaf in leaves))


def _children(node: Node) -> Iterator[Node]:
    if node.type in ("list_item", "blockquote"):
        for number, child in enumerate(node.children):
            if number or child.type.endswith("_list"):
                yield from _entries(child)


def _row(row: Node) -> Item:
    *sources, last = (cell.children[0].content for cell in row.children)
    last, words = _parts(last)
    texts, images, alts = zip(*map(read_text, (*sources, last)), strict=True)
    return _flagged(Item(cells=texts, image=max(images), alt=max(alts)), words)


def _flagged(item: Item, words: Words) -> Item:
    settings = {key: words[key] for key in ("image", "alt", "encodes") if key in words}
    kind = msgspec.convert(words.get("kind", item.kind), Kind)
    return replace(item, kind=kind, **settings, **dict.fromkeys(_chosen(words, _FLAGS), True))
