"""Outline mode: asking a model for a document's Content only, and reading whatever it sends."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from anypage.core.addresses import HEAD_FIELDS, ITEM_FIELDS
from anypage.core.content import Block, Content, Item, Role
from anypage.core.requests import ComposeRequest, MakeRequest
from anypage.models.chat import Message
from anypage.prompts.messages import task_of
from anypage.prompts.replies import read_json
from anypage.prompts.wording import json_parts, wording

# What models write in place of our names.
_FIELDS = {
    "name": "title",
    "heading": "title",
    "description": "text",
    "content": "text",
    "price": "value",
    "time": "label",
    "author": "label",
    "points": "items",
}
_TEXT_ROLES = ("paragraph", "list", "checklist", "tags", "note", "quote")
# What these show cannot be checked by reading the page, so a model may not write them.
_UNCHECKABLE = ("qr", "picture", "calendar")
_DEEPEST = 4  # levels of nested items


def outline_messages(request: MakeRequest | ComposeRequest) -> list[Message]:
    """Asks for Content as JSON. In `compose` it holds keys, so that no word can be changed."""
    prompt = _prompts()[task_of(request)]
    if isinstance(request, MakeRequest):
        fields: dict[str, object] = {"category": request.look.category, "brief": request.brief}
        fields |= {"pages": request.look.pages} if request.look.pages > 1 else {}
    else:
        fields = {"texts": keyed_texts(request)}
    return [
        Message("system", (wording("outline", task=prompt["task"]),)),
        Message("user", (prompt["example"],)),
        Message("assistant", (prompt["answer"],)),
        Message("user", json_parts(fields)),
    ]


def keyed_texts(request: ComposeRequest) -> dict[str, str]:
    """The texts under the keys by which a model refers to them."""
    return {f"#{number}": text for number, text in enumerate(request.texts, 1)}


def example_outline() -> Content:
    """The worked example, whose words a weak model copies into its own answer."""
    return read_outline(_prompts()["make"]["answer"]) or Content()


def read_outline(text: str) -> Content | None:
    """The Content in a reply, forgiving missing, renamed and mistyped fields; None without JSON."""
    found = read_json(text)
    if found is None:
        return None
    if len(found) == 1 and isinstance(inner := next(iter(found.values())), dict):
        found = inner  # {"outline": {...}}
    blocks = map(_block, _listed(found.get("blocks") or found.get("sections")))
    head: dict[str, Any] = {name: _string(found.get(name)) for name in HEAD_FIELDS}
    return Content(**head, blocks=tuple(blocks))


def _block(value: object) -> Block:
    if not isinstance(value, dict):
        return Block("paragraph", items=(Item(text=_string(value)),))
    role: Any = _string(value.get("role") or value.get("type")).lower()
    heading = _string(value.get("heading") or value.get("title"))
    entries, new_page = _listed(value.get("items")), value.get("new_page") is True
    cells = [entry["cells"] for entry in entries if isinstance(entry, dict) and "cells" in entry]
    if rows := [row for row in map(_strings, cells or _listed(value.get("rows"))) if row]:
        header = _strings(value.get("header"))
        width = max(map(len, (header, *rows)))
        header, *padded = (row and row + ("",) * (width - len(row)) for row in (header, *rows))
        items = tuple(Item(cells=row) for row in padded)
        return Block("table", heading=heading, items=items, header=header, new_page=new_page)
    own = {key: field for key, field in value.items() if key not in ("heading", "title")}
    items = tuple(_item(entry, role) for entry in entries or [own])
    if role not in get_args(Role) or role in ("table", "week", *_UNCHECKABLE):
        role = "facts" if any(item.value for item in items) else "paragraph"
    return Block(role, heading=heading, items=items, new_page=new_page)


def _item(value: object, role: str, depth: int = 1) -> Item:
    if not isinstance(value, dict):
        text = _string(value)
        if role in ("facts", "contacts", "figures"):
            return Item(value=text)
        return Item(text=text) if role in _TEXT_ROLES or len(text) > 40 else Item(title=text)
    renamed = {_FIELDS[key]: field for key, field in value.items() if key in _FIELDS} | value
    fields: dict[str, Any] = {name: _string(renamed.get(name)) for name in ITEM_FIELDS}
    nested = _listed(renamed.get("items")) if depth < _DEEPEST else []
    items = tuple(_item(entry, "list", depth + 1) for entry in nested)
    return Item(**fields, items=items, featured=value.get("featured") is True)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(_string, _listed(list(value.values()) if isinstance(value, dict) else value)))


def _string(value: object) -> str:
    if isinstance(value, list):
        return " ".join(filter(None, map(_string, value)))
    text = str(value).strip() if type(value) in (str, int, float) else ""
    text = text.encode(errors="ignore").decode()  # JSON can spell half of a surrogate pair
    return text if text.strip(".…") else ""


@cache
def _prompts() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("templates/outlines.toml").read_text("utf-8"))
