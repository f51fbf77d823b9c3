"""The one reader of replies: a page or a JSON object, out of whatever a model put round it."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.dialect import parse
from anypage.prompts.messages import name_pictures

_THOUGHT_OPENS = re.compile(r"\s*<think(?:ing)?>", re.I)
_THOUGHT_CLOSES = re.compile(r"</think(?:ing)?>", re.I)
_PAGE_ENDS = re.compile(r"(?<=</html>)", re.I)
_PAGE_STARTS = re.compile(r"<!doctype html", re.I), re.compile(r"<html[\s>]", re.I)
_FRAGMENT_STARTS = re.compile(r"<(?:head|style|body|div|main|section)[\s>]", re.I)
_FENCE = re.compile(r"^[ \t]*```", re.M)
# A tuned model is told only `image_N`, and guesses the size in the file's name.
_PICTURE = re.compile(
    r"""((?:src\s*=|url\()\s*["']?)(?:\./)?image_(\d{1,4})(?:_\d+x\d+)?(?:\.\w{3,4})?(?=["'\s)>])"""
)
_MAX_JSON_CHARS = 200_000


class Markup(Struct, frozen=True):
    """The HTML in a reply, unsanitised; empty if there is none. It is `closed` unless cut off."""

    html: str
    closed: bool


def without_reasoning(text: str) -> str:
    """A reply without inline reasoning, of which sometimes only the closing tag arrives."""
    answer = _THOUGHT_CLOSES.split(text)[-1]
    return "" if _THOUGHT_OPENS.match(answer) else answer


def read_reply(text: str) -> Markup:
    """The page in a reply, without reasoning, code fences or chatter. Of several, the longest."""
    pages = [_markup(piece) for piece in _PAGE_ENDS.split(without_reasoning(text))]
    return max(pages, key=lambda page: len(page.html))


def to_document(html: str, canvas: Canvas, pictures: Iterable[Asset] = ()) -> Page:
    """A model's HTML, sanitised, with `image_N…` bound to the Nth of the request's pictures."""
    assets = name_pictures(pictures)
    names = list(assets)

    def bind(match: re.Match[str]) -> str:
        index = int(match[2])
        return match[1] + names[index] if index < len(names) else match[0]

    return parse(_PICTURE.sub(bind, html), canvas, assets=assets)


def read_json(text: str) -> dict[str, Any] | None:
    """The JSON object in a reply, with slips of syntax mended; None if it is absent or cut off."""
    import json_repair

    answer = without_reasoning(text)
    span = answer[answer.find("{") : answer.rfind("}") + 1]
    if not span or len(span) > _MAX_JSON_CHARS or answer.count("{") > answer.count("}") + 1:
        return None
    try:
        found = json_repair.loads(span)
    except (ValueError, RecursionError):
        return None
    objects = [x for x in (found if isinstance(found, list) else [found]) if isinstance(x, dict)]
    return max(objects, key=len, default=None)


def read_annotation(text: str) -> tuple[str, str] | None:
    """The intention and description in a reply to `annotation_messages`, if it has both."""
    found = read_json(text) or {}
    intention, description = found.get("intention"), found.get("description")
    if isinstance(intention, str) and isinstance(description, str) and intention and description:
        return intention.strip(), description.strip()
    return None


def _markup(piece: str) -> Markup:
    # The last opening counts: chatter before a page may mention `<html>` too.
    openings = (list(pattern.finditer(piece)) for pattern in _PAGE_STARTS)
    opening = next((found[-1] for found in openings if found), None)
    start = opening or _FRAGMENT_STARTS.search(piece)
    if start is None:
        return Markup("", closed=False)
    html = piece[start.start() :]
    if html[-7:].lower() == "</html>":
        return Markup(html, closed=True)
    html = _FENCE.split(html)[0].rstrip()
    lower = html.lower()
    if "</body>" in lower:
        return Markup(html[: lower.rindex("</body>") + 7], closed=True)
    whole = not opening and "<body" not in lower and 0 < lower.count("<div") == lower.count("</div")
    return Markup(html[: html.rindex(">") + 1] if whole and ">" in html else html, closed=whole)
