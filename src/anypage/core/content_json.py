"""Content as JSON, and the checks that content from outside must pass."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from anypage.core.addresses import identified, parts_of, texts_of, with_texts
from anypage.core.content import FORMAT_VERSION, Content, Item, plain
from anypage.core.errors import InputError
from anypage.core.limits import MAX_MARKUP_CHARS, enforce
from anypage.core.runs import normal, runs_in

#: Each level takes a few elements on a page, whose depth is limited too.
MAX_NESTING = 20
#: A hundred blocks and items on each page of the longest document.
MAX_PARTS = 50_000
#: Room for the longest text with its keys and indentation.
MAX_JSON_CHARS = 10 * MAX_MARKUP_CHARS

_MONTH = re.compile(r"(?!0000)[0-9]{4}-(0[1-9]|1[0-2])")
_COLOR = re.compile(r"#[0-9a-fA-F]{6}")
_LANGUAGE = re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*")
_LINK_SCHEME = re.compile(r"([a-z][a-z0-9+-]*):(?!\d+(/|$))")
_SAFE_SCHEMES = {"http", "https", "mailto", "tel", "sms", "geo", "ftp"}
_SPLIT = "split the content into several documents"


class _Stamp(Struct):
    """The one key that every version of the format has."""

    version: int = FORMAT_VERSION


def to_json(content: Content, *, indent: int = 2) -> str:
    """The content as JSON, with its version and without fields that have their default."""
    data = msgspec.json.encode({"version": content.version, **msgspec.to_builtins(content)})
    return msgspec.json.format(data, indent=indent).decode()


def from_json(source: str | bytes | Mapping[str, Any]) -> Content:
    """The checked content that JSON text, or its decoded object, describes."""
    try:
        data: object = source
        if isinstance(source, str | bytes):
            enforce(len(source), MAX_JSON_CHARS, "characters of JSON", _SPLIT)
            text = source if isinstance(source, str) else source.decode()
            data = msgspec.json.decode(text.removeprefix("\ufeff"))
        check_version(msgspec.convert(data, _Stamp).version)
        return checked(msgspec.convert(data, Content))
    except msgspec.ValidationError as error:
        raise InputError(f"The content is not valid: {error}; see docs/content.md.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"The content is not JSON: {error}; save it as UTF-8 JSON.") from None
    except RecursionError:
        raise InputError(f"The content nests too deeply; use {MAX_NESTING} levels.") from None


def schema() -> dict[str, Any]:
    """The JSON Schema of the format. Its root is an object, as tool-calling APIs require."""
    definitions: dict[str, Any] = msgspec.json.schema(Content)["$defs"]
    root = definitions.pop("Content")
    root["properties"]["version"] |= {"minimum": 1, "maximum": FORMAT_VERSION}
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **root, "$defs": definitions}


def check_version(version: int) -> None:
    """Refuse content of a version that this release cannot read."""
    if version > FORMAT_VERSION:
        raise InputError(
            f"The content has version {version}, and this release reads up to {FORMAT_VERSION}; "
            "upgrade anypage."
        )
    if version < 1:
        raise InputError(f"There is no content version {version}; use {FORMAT_VERSION}.")


def is_safe_link(address: str) -> bool:
    """Whether following a link only opens something, and runs no script."""
    scheme = _LINK_SCHEME.match(re.sub(r"[\x00-\x20]", "", address).lower())
    return not scheme or (scheme[1] in _SAFE_SCHEMES)


def is_language(tag: str) -> bool:
    """Whether a string has the shape of a language tag, such as `en` or `pt-BR`."""
    return bool(_LANGUAGE.fullmatch(tag))


def checked(content: Content) -> Content:
    """The content with ids, and its texts in normal form; refused if it is past a limit."""
    depth = max((_depth((*block.items, *block.totals)) for block in content.blocks), default=0)
    enforce(depth, MAX_NESTING, "levels of nested items", "flatten the deepest ones")
    enforce(sum(1 for _ in parts_of(content)), MAX_PARTS, "blocks and items", _SPLIT)
    content = identified(content)
    texts = {address: normal(runs_in(text)) for address, text in texts_of(content).items()}
    enforce(sum(len(plain(t)) for t in texts.values()), MAX_MARKUP_CHARS, "characters", _SPLIT)
    for link in (run.link for text in texts.values() for run in runs_in(text) if run.link):
        _require(is_safe_link(link), link, "a web, mail or phone link", "https://example.com")
    for color in content.wishes.colors:
        _require(_COLOR.fullmatch(color), color, "a colour", "#1a7f5a")
    for block in content.blocks:
        _require(
            not block.month or _MONTH.fullmatch(block.month), block.month, "a month", "2027-05"
        )
        _require(1 <= block.level <= 6, str(block.level), "a heading's level", "2")
    _require(not content.lang or is_language(content.lang), content.lang, "a language", "pt-BR")
    _require(content.wishes.pages >= 0, str(content.wishes.pages), "a number of pages", "2")
    return with_texts(content, texts)


def _depth(items: tuple[Item, ...]) -> int:
    depth = 0
    while items:
        depth, items = depth + 1, tuple(inner for item in items for inner in item.items)
    return depth


def _require(holds: object, value: str, what: str, example: str) -> None:
    if not holds:
        raise InputError(f"{value[:60]!r} in the content is not {what}; write one like {example}.")
