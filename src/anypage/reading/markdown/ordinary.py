"""Markdown as people write it, for GitHub, Marp or Pandoc, as pieces."""

import html
import re
from collections.abc import Iterator

from markdown_it.token import Token

from anypage.core.content import plain
from anypage.reading.markdown.parser import is_tag, parse, parser
from anypage.reading.structure.implied import NUMBERED_CAPTION, is_logo
from anypage.reading.structure.pieces import Piece, pieces_of_html, text_in, with_gaps

#: Editors wrap at 60 columns or more, so a shorter line was ended on purpose.
MIN_WRAP_COLUMN = 60

_DIRECTIVES = (
    "author backgroundColor backgroundImage backgroundPosition backgroundRepeat backgroundSize "
    "class color description footer header headingDivider image keywords lang marp math paginate "
    "size style theme title transition url"
).replace(" ", "|")
#: Comments that are meant for a program: Marp's directives, and those of formatters and linters.
_FOR_PROGRAMS = re.compile(
    rf"<!--\s*(?:(?:_?(?:{_DIRECTIVES})\s*:|prettier-|markdownlint-|\.slide:|\.element:)"
    r"(?:(?!-->).)*|(?:fit|more|toc)\s*)-->",
    re.DOTALL,
)
_ATTRIBUTES = r"\{(?:\s*(?:[#.][\w-]+|[\w-]+=(?:\"[^\"]*\"|[^\s{}]+)|-)(?=[\s}]))+\s*\}"
_MARP_KEYWORD = re.compile(
    r"(?:^|\s)(?:bg|left|right|cover|contain|fit|auto|vertical|\d+%|[a-z-]+:\S+)(?=\s|$)(?::\d+%)?"
)
_MARP_PICTURE = re.compile(r"bg\b|\w+:\d")
_PAUSE = re.compile(r"\. \. \.|:{3,}|\[\[?(?:_?TOC_?|toc)\]\]?")
_SLIDE_MARK = re.compile(r"^(?::{3,}[ {.]*(?:notes|incremental)\b|\. \. \. *$)", re.MULTILINE)
_STARTS_RECORD = re.compile(r"[*_]*(?:\d{1,2}[:.]\d\d|[^\s:]+(?: [^\s:]+){0,2}:[*_]*\s|\*\*)")
_ENDS_RECORD = re.compile(r"[\d€£$][*_]*$")


def has_slide_marks(text: str) -> bool:
    """Whether a Markdown body has what Pandoc offers only for slides: notes or pauses."""
    return bool(_SLIDE_MARK.search(text)) and any(
        _SLIDE_MARK.match(
            f"::: {token.info}" if token.type == "container_div_open" else token.content
        )
        for token in parse(text)
        if token.type in ("container_div_open", "inline")
    )


def pieces_of_markdown(text: str, *, is_pandocs: bool = False) -> list[Piece]:
    """The pieces of a Markdown body. Nothing is fetched or opened."""
    tokens = parse(text)
    if (wider := _with_whole_rows(text, tokens)) != text:
        tokens = parse(wider)
    _caption_pictures(tokens, is_pandocs or has_slide_marks(text))
    numbers: dict[str, int] = {}
    closers: list[str] = []
    for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        if token.type == "inline":
            token.children = list(_inline(token, numbers, before.type == "heading_open"))
            if before.type == "paragraph_open" and token.content in (r"\newpage", r"\pagebreak"):
                token.children = [_html('<div style="break-after:page"></div>')]
            elif _PAUSE.fullmatch(token.content):
                token.children = []
        elif token.type == "html_block":
            source = _FOR_PROGRAMS.sub("", token.content)
            token.content = source if is_tag(source) else f"<p>{html.escape(source)}</p>"
        elif token.type == "container_div_open":
            is_notes = re.fullmatch(r"\{?\s*\.?notes\s*\}?[\s:]*", token.info.strip())
            closers.append("</aside>" if is_notes else "</div>")
            token.type, token.content = (
                "html_block",
                '<aside class="notes">' if is_notes else "<div>",
            )
        elif token.type == "container_div_close":
            token.type, token.content = "html_block", closers.pop()
        elif token.type == "footnote_reference_open":
            token.type, token.content = "html_block", '<div class="anypage-small">'
            closers.append(_mark(token, numbers))
        elif token.type == "footnote_reference_close":
            token.type, token.content = "html_block", "</div>"
            closers.pop()
        if token.type == "inline" and closers and closers[-1].startswith("<sup>"):
            token.children = [_html(f"{closers[-1]} "), *(token.children or ())]
            closers[-1] = ""
    markdown = parser()
    return pieces_of_html(markdown.renderer.render(tokens, markdown.options, {}))


def _with_whole_rows(text: str, tokens: list[Token]) -> str:
    """The text with each table's header as wide as its rows, whose extra cells GFM would drop."""

    def width(line: str) -> int:
        return len(re.split(r"(?<!\\)\|", line.strip().removeprefix("|").rstrip("| ")))

    lines = text.split("\n")
    for top, end in (token.map for token in tokens if token.type == "table_open" and token.map):
        if (missing := max(map(width, lines[top:end])) - width(lines[top + 1])) > 0:
            for number, cell in ((top, " |"), (top + 1, "---|")):
                lines[number] = f"{lines[number].rstrip().removesuffix('|')}|{cell * missing}"
    return "\n".join(lines)


def _caption_pictures(tokens: list[Token], is_pandocs: bool) -> None:
    """Give a picture alone in its paragraph its alt text as a caption, where that is meant."""
    markdown = parser()
    for number, token in enumerate(tokens):
        image, *rest = token.children or [token]
        if image.type != "image" or image.attrGet("title") or tokens[number - 1].hidden:
            continue
        is_sized = len(rest) == 1 and re.fullmatch(_ATTRIBUTES, rest[0].content)
        if tokens[number - 1].type != "paragraph_open" or (rest and not is_sized):
            continue
        words = markdown.renderer.render(image.children or [], markdown.options, {})
        alt = plain(text_in(pieces_of_html(words)))
        is_meant = is_pandocs or is_sized or NUMBERED_CAPTION.match(alt)
        below = (after.content.lstrip("*_") for after in tokens[number + 3 : number + 4])
        has_caption = any(map(NUMBERED_CAPTION.match, below))
        picture = Piece("picture", image=str(image.attrGet("src")), alt=alt)
        if is_meant and not (has_caption or is_logo(picture) or _MARP_PICTURE.match(alt)):
            image.attrSet("title", alt)


def _html(source: str) -> Token:
    return Token("html_inline", "", 0, content=source)


def _mark(token: Token, numbers: dict[str, int]) -> str:
    """A footnote's number, in the order of first mention."""
    return f"<sup>{numbers.setdefault(token.meta['label'], len(numbers) + 1)}</sup>"


def _inline(token: Token, numbers: dict[str, int], is_heading: bool) -> Iterator[Token]:
    lines, row, previous = token.content.split("\n"), 0, ""
    # Running text ends a sentence somewhere, and seldom opens every line with a capital.
    are_apart = all(line[:1].isupper() for line in lines) and "." not in token.content
    for child in token.children or ():
        if child.type == "softbreak" and (are_apart or not _is_wrapped(*lines[row : row + 2])):
            child.type = "hardbreak"
        elif child.type == "footnote_ref":
            child = _html(_mark(child, numbers))
        elif child.type == "html_inline":
            row += child.content.count("\n")
            child.type = child.type if is_tag(child.content) else "text"
            child.content = _FOR_PROGRAMS.sub("", child.content)
        elif child.type == "image" and _MARP_PICTURE.match(child.content):
            alt = _MARP_KEYWORD.sub("", child.content).strip()
            child.children = [Token("text", "", 0, content=alt)]
        elif child.type == "text" and previous in ("image", "link_close"):
            child.content = re.sub(f"^{_ATTRIBUTES}", "", child.content)
        elif child.type == "text" and is_heading:
            child.content = re.sub(rf"\s{_ATTRIBUTES}$", "", child.content)
        if child.type == "text":
            child.content = with_gaps(child.content)
        row += child.type in ("softbreak", "hardbreak")
        previous = child.type
        yield child


def _is_wrapped(line: str, following: str = "") -> bool:
    """Whether a line ends only because the next word did not fit."""
    following = following.strip()
    shown = re.sub(r"\]\(\S+\)", "", line)
    is_full = len(line) + len(following.partition(" ")[0]) >= MIN_WRAP_COLUMN
    if not is_full or (_ENDS_RECORD.search(following) and _ENDS_RECORD.search(line)):
        return False
    if following[:1].islower() and not _ENDS_RECORD.search(line):
        return True
    if line.endswith(".") and re.search(r"\s[|·]\s", following):
        return False
    return not (
        _STARTS_RECORD.match(following)
        or re.search(r"\s[|·]\s|\t|_{3}|\.{4}|[$€£]\s?[\d.,]+$", shown)
    )
