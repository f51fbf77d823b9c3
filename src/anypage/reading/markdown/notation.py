"""What the writer and the reader of the Markdown form agree on. Changing it needs a new version."""

import json
import re
from collections.abc import Iterable

from msgspec.structs import replace

from anypage.core.content import Role, Run, Text, plain
from anypage.core.content_json import is_safe_link
from anypage.core.runs import UNSTYLED, normal, trimmed
from anypage.reading.markdown.parser import is_tag, parser

Columns = tuple[str, ...]

#: The fields on an item's line, unless its block's marker names others. Other roles have `text`.
COLUMNS: dict[Role, Columns] = {
    "priced": ("title", "value"),
    "plans": ("title", "value"),
    "entries": ("title", "value"),
    "facts": ("label", "value"),
    "contacts": ("label", "value"),
    "chart": ("label", "value"),
    "figures": ("value", "label"),
    "timeline": ("label", "title"),
    "schedule": ("label", "title"),
    "calendar": ("label", "title"),
    "cards": ("title", "text"),
    "tree": ("title", "text"),
    "signatures": ("title", "text"),
    "offer": ("title",),
    "fields": ("label",),
    "qr": ("label",),
}
TEXT: Columns = ("text",)
TOTALS: Columns = ("label", "value")
#: The kind of Markdown block that a role's items are written as, where it is not a list.
SYNTAX: dict[Role, str] = {
    "paragraph": "paragraph",
    "note": "paragraph",
    "picture": "paragraph",
    "quote": "blockquote",
    "code": "fence",
    "table": "table",
    "week": "table",
}
ITEM_FLAGS = ("featured", "hook", "derived")

_STRING = r'"(?:[^"\\]|\\.)*"'
_MARKER_START = r"\{(?=\.[a-z]|[a-z]+=)"
_MARKER = re.compile(rf'(?:^|(?<=\s)){_MARKER_START}((?:{_STRING}|[^"{{}}])*)\}}\s*$')
_WORD = re.compile(rf"([^\s=]+)(?:=({_STRING}|\S*))?")
_FREE_TEXT = ("image", "alt", "encodes")
_CHARACTER = re.compile(r"&#([0-9]{1,6});")
#: Characters that an editor or a parser would change or drop, and white space at either end.
_FRAGILE = r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]|\A\s|\s\Z"
_INLINE_SYNTAX = re.compile(
    rf"[\\`*|]|<(?=\S)|~(?=~)|(?<=~)~|&(?=#?\w+;)|(?<=\])\(|{_MARKER_START}"
    r"|(?<![^\W_])_|_(?![^\W_])"
)
_BLOCK_SYNTAX = re.compile(
    r"^(?:[0-9]+(?=[.)](?:\s|$))|(?=[#>]|[-+](?:[\s-]|$)|\[[ xX]\](?:\s|$)))"
)
_TAGS = {"strike": "s", "bold": "b", "italic": "i", "code": "code"}
_STYLES = {tag: style for style, tag in _TAGS.items()}
_STYLES |= {"strong": "bold", "em": "italic", "del": "strike"}
_DELIMITERS = {"code": "`", "italic": "*", "bold": "**", "strike": "~~"}


def marker(words: Iterable[str], **settings: str) -> str:
    """`{.word key=value}`, leaving out what is empty; nothing if all is."""
    parts = [word for word in words if word]
    for key, value in settings.items():
        if value:
            quoted = json.dumps(value, ensure_ascii=not value.isprintable()).replace("|", r"\u007c")
            parts.append(f"{key}={quoted if key in _FREE_TEXT else value}")
    return f"{{{' '.join(parts)}}}" if parts else ""


def without_marker(source: str) -> tuple[str, dict[str, str]]:
    """A line without the marker at its end, and that marker's words, each with its value."""
    if not (found := _MARKER.search(source)):
        return source, {}
    words = {
        key: json.loads(value) if value.startswith('"') else value
        for key, value in _WORD.findall(found[1])
    }
    return source[: found.start()], words


def numbered(text: str, pattern: str = "") -> str:
    """The text with fragile characters, and matches of `pattern`, as `&#NUMBER;`."""
    either = f"{_FRAGILE}|{pattern}" if pattern else _FRAGILE
    return re.sub(either, lambda found: f"&#{ord(found[0])};", text)


def unnumbered(text: str) -> str:
    """The reverse of `numbered`."""
    return _CHARACTER.sub(lambda found: chr(int(found[1])), text)


def write_text(text: Text) -> str:
    """One line of Markdown that `read_text` turns back into exactly this text."""
    if isinstance(text, str):
        return _escaped(text)
    usual = "".join(map(_delimited, text))
    has_syntax = re.search(rf"(?<!\\)(\||{_MARKER_START})|\\\\[|{{]|\n|{_FRAGILE}", usual)
    if not has_syntax and read_text(usual)[0] == text:
        return usual
    return "".join(map(_tagged, text))


def as_line(source: str) -> str:
    """Inline Markdown, escaped so that it starts no heading, list or other block."""
    return _BLOCK_SYNTAX.sub(lambda found: found[0] + "\\", source, count=1)


def read_text(source: str) -> tuple[Text, str, str]:
    """The text of some inline Markdown, and the address and alt text of a picture in it."""
    runs, style, image, alt = [], UNSTYLED, "", ""
    for token in parser(exact=True).parseInline(source.strip())[0].children or ():
        tag, opens, link = token.tag, token.nesting > 0, str(token.attrs.get("href", ""))
        if token.type == "html_inline" and is_tag(token.content):
            tag = "".join(re.findall(r"^</?(\w+)", token.content)).lower()
            opens = not token.content.startswith("</")
            link = unnumbered("".join(re.findall(r'href="([^"]*)"', token.content)[:1]))
        elif token.type in ("text", "code_inline", "html_inline"):
            is_code = style.code or token.type == "code_inline"
            runs.append(replace(style, text=token.content, code=is_code))
            continue
        if token.type == "image":
            image, alt = str(token.attrs["src"]), plain(read_text(token.content)[0])
            runs.append(Run(str(token.attrs.get("title", ""))))
        elif tag == "br":
            runs.append(replace(style, text=" " if token.type == "softbreak" else "\n"))
        elif tag == "a":
            style = replace(style, link=link if opens and is_safe_link(link) else "")
        elif tag in _STYLES:
            style = replace(style, **{_STYLES[tag]: opens})
    has_gap = image or "<!--" in source.replace(r"\<", "")
    return trimmed(normal(runs)) if has_gap else normal(runs), image, alt


def _escaped(words: str) -> str:
    return numbered(_INLINE_SYNTAX.sub(r"\\\g<0>", words).replace("\n", "<br>"))


def _delimited(run: Run) -> str:
    # Spaces at a run's ends are inside the line, so they need no escape.
    source = run.text if run.code else _escaped(f"x{run.text}x")[1:-1]
    for style, delimiter in _DELIMITERS.items():
        if getattr(run, style):
            source = f"{delimiter}{source}{delimiter}"
    return f"[{source}]({run.link})" if run.link else source


def _tagged(run: Run) -> str:
    source = _escaped(run.text)
    for style, tag in _TAGS.items():
        if getattr(run, style):
            source = f"<{tag}>{source}</{tag}>"
    if run.link:
        address = numbered(run.link, r'["&|{}\\<>\n]')
        return f'<a href="{address}">{source}</a>'
    return source if run != Run(run.text) else f"<span>{source}</span>"
