"""Flattens Markdown, or plain text, into lines that know what kind they are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from anypage.core import limits
from anypage.core.errors import InputError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LineKind = Literal[
    "plain", "heading", "bullet", "number", "task", "quote", "code", "table", "verse"
]

_FIELD = re.compile(r"\{\{[^{}\n]{1,80}\}\}")
_TYPED_BULLET = re.compile(
    r"(?:[•·▪◦‣●○■▢►➤➢❖→✓✔・\uf0a7\uf0b7\uf0d8\uf0fc]|[–—]\s|o\s(?=\s*[A-Z])|-(?=[^\W\d]))\s*"
)
_TYPED_NUMBER = re.compile(r"(\d{1,3}[a-z]?[.)])\s+(?=\S)")
_LETTERED = re.compile(r"\(?(?:[a-h]|[ivx]{1,4})[.)]\s")
_SPACED_DOTS = re.compile(r"\s?\.(?:\s\.){3,}+\s?")
_BOX = re.compile(r"(?:\[([ xX]?)\]|[☐□]|([☑☒]))\s+")
_FRONT_MATTER = re.compile(r"\A---\r?\n((?:\w{1,30}: .*\n){1,20})---")
_MOST_TABBED_LINES = 150  # more than a menu or a list of facts has
_GLUE = "\ue100"  # stands for a space in a {{field}}, which a link's destination may not hold


@dataclass
class Line:
    """One line of the brief. `marker` is a list's number, or a tick."""

    text: str
    kind: LineKind = "plain"
    level: int = 0  # of a heading, or of nesting in a list
    marker: str = ""
    bold: str = ""  # the bold words that it starts with
    follows_gap: bool = False
    images: list[tuple[str, str, str]] = field(default_factory=list)  # source, alt, caption
    cells: list[tuple[str, ...]] = field(default_factory=list)

    @property
    def is_listed(self) -> bool:
        """Whether it is an item of a list."""
        return self.kind in ("bullet", "number", "task")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Pasted text is indented for many reasons, and angle brackets in it are text. A struck-out
    # price keeps its tildes, or it would read as the price.
    parser = MarkdownIt("js-default").disable(["code", "strikethrough"])
    parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    return parser


def markdown_images(text: str) -> list[str]:
    """The pictures that a brief refers to, other than {{fields}}, in order and once each."""
    if "![" not in text:
        return []
    sources = (source for line in lines_of(text) for source, _, _ in line.images)
    return [source for source in dict.fromkeys(sources) if source and "{{" not in source]


def lines_of(brief: str) -> list[Line]:
    """The brief's lines, without Markdown's own marks."""
    limits.enforce(len(brief), limits.MAX_TEXT_CHARS, "characters in the brief", "shorten it")
    source = _FIELD.sub(lambda found: found[0].replace(" ", _GLUE), brief)
    source = _FRONT_MATTER.sub(r"\1\n", source)
    tokens = _parser().parse(source)
    # Past its deepest level, markdown-it drops the rest of the text without a word.
    if any(token.level + token.nesting >= _parser().options.maxNesting for token in tokens):
        raise InputError(
            "The brief nests quotations or lists too deeply to be read; "
            'remove the repeated ">" or "-" marks and indents at the start of its lines.'
        )
    return list(_with_spreadsheets(_Walk(re.split(r"\r\n?|\n", source)).lines(tokens)))


def _with_spreadsheets(lines: Iterable[Line]) -> Iterator[Line]:
    """Tabbed lines are read one by one for what they are, unless only a table has so many."""
    for is_tabbed, group in groupby(lines, _is_tabbed):
        run = list(group)
        yield from _as_table(run) if is_tabbed and len(run) > _MOST_TABBED_LINES else run


def _as_table(run: list[Line]) -> list[Line]:
    rows = [tuple(map(str.strip, line.text.split("\t"))) for line in run]
    width = max(map(len, rows))
    if width * len(rows) > 2 * sum(map(len, rows)):  # most cells would be empty
        return run
    header = () if any(map(str.isdigit, run[0].text)) else rows.pop(0)
    body = (row + ("",) * (width - len(row)) for row in rows)
    return [Line("", "table", cells=[("",) * (width - len(header)) + header, *body])]


def _is_tabbed(line: Line) -> bool:
    return line.kind == "plain" and "\t" in line.text and not line.images


class _Walk:
    """A pass over markdown-it's flat stream of tokens."""

    def __init__(self, source: list[str]) -> None:
        self.source = source
        self.lists = 0
        self.quotes = 0
        self.opener: Token | None = None  # the heading or list item that the next text begins
        self.table: Line | None = None

    def lines(self, tokens: Sequence["Token"]) -> Iterator[Line]:
        for token in tokens:
            if token.type.endswith(("_list_open", "_list_close")):
                self.lists += token.nesting
            elif token.type.startswith("blockquote"):
                self.quotes += token.nesting
            elif token.type in ("heading_open", "list_item_open"):
                self.opener = token
            elif token.type == "table_open":
                self.table = Line("", "table")
            elif token.type == "table_close" and self.table:
                yield self.table
                self.table = None
            elif token.type == "tr_open" and self.table:
                self.table.cells.append(())
            elif token.type == "inline" and self.table:
                parts = _inline(token)
                self.table.cells[-1] += (re.sub(r"<br ?/?>", "\n", parts[0].text),)
                self.table.images += parts[0].images
            elif token.type == "inline":
                yield from self._text_lines(token)
            elif token.type == "fence":
                yield from (
                    Line(text, "code") for text in token.content.splitlines() if text.strip()
                )

    def _text_lines(self, token: "Token") -> Iterator[Line]:
        first = token.map[0] if token.map else 0
        opener, self.opener = self.opener, None
        lines = _inline(token)
        held: Line | None = None
        for number, line in enumerate(lines, first):
            line.follows_gap = number == first and not self.source[first - 1].strip(" \t-*_")
            is_indented = self.source[min(number, len(self.source) - 1)][:1].isspace()
            if opener and opener.type == "heading_open" and (line is lines[-1]):
                line.kind, line.level = "heading", int(opener.tag[1])
            elif opener and opener.type == "list_item_open" and number == first:
                line.kind, line.level = "number" if opener.info else "bullet", self.lists
                line.marker = opener.info and opener.info + opener.markup
            elif self.quotes:
                line.kind = "quote"
            elif self.lists and _LETTERED.match(line.text):
                line.kind, line.level = "bullet", self.lists + 1
            elif self.lists and is_indented and held and line.text[:1].islower():
                held.text += f" {line.text}"  # a wrapped list item
                held.images += line.images
                continue
            elif self.lists and is_indented:
                line.level = self.lists + 1
            if held:
                yield _typed(held)
            held = line
        if held:
            yield _typed(held)


def _typed(line: Line) -> Line:
    """With the bullets and boxes that people type recognised as such."""
    if line.kind == "plain" and (bullet := _TYPED_BULLET.match(line.text)):
        line.kind, line.level, line.text = "bullet", 1, line.text[bullet.end() :]
    if line.kind == "plain" and (number := _TYPED_NUMBER.match(line.text)):
        line.kind, line.level, line.marker = "number", 1, number[1]
        line.text = line.text[number.end() :]
    if line.kind in ("plain", "bullet") and (box := _BOX.match(line.text)):
        line.kind, line.text = "task", line.text[box.end() :]
        line.marker = "✓" if (box[1] or "").strip() or box[2] else ""
    return line


def _inline(token: "Token") -> list[Line]:
    lines = [Line("")]
    link, link_start = "", 0
    for child in token.children or ():
        line = lines[-1]
        if child.type in ("softbreak", "hardbreak"):
            lines.append(Line(""))
        elif child.type == "image":
            source = unquote(str(child.attrs["src"])).replace(_GLUE, " ")
            line.images.append((source, child.content, str(child.attrs.get("title", ""))))
        elif child.type == "link_open":
            link, link_start = unquote(str(child.attrs["href"])), len(line.text)
        elif child.type == "link_close":
            line.text += _address(link, line.text[link_start:])
        elif child.type == "strong_close" and line.bold == "*":
            line.bold = line.text.strip()
        elif child.type == "strong_open" and not line.text:
            line.bold = "*"
        else:
            line.text += child.content
    for line in lines:
        line.text = _SPACED_DOTS.sub(" ... ", line.text.replace(_GLUE, " ")).strip()
        line.bold = line.bold.replace(_GLUE, " ") if line.text.startswith(line.bold) else ""
    return lines


def _address(link: str, words: str) -> str:
    """What to print after a link's words, since nobody can click on paper."""
    target = link.removeprefix("mailto:").removeprefix("tel:")
    bare = re.sub(r"^https?://(?:www\.)?", "", target).rstrip("/")
    return "" if bare in words or target.startswith("#") else f" ({target})"
