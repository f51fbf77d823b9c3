"""The settings above a Markdown body: YAML front matter, or Pandoc's `%` title block."""

import re
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.content import Content, Text, Wishes
from anypage.core.content_json import check_version, is_language
from anypage.core.errors import InputError
from anypage.reading.markdown.notation import read_text
from anypage.reading.structure.sections import DECKS
from anypage.resources.catalog.categories import find_category

Settings = dict[str, Any]

_FRONT = re.compile(
    r"\s*---[ \t]*\n((?:#.*\n|\n)*[\w-]+[ \t]*:(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_TITLE_BLOCK = re.compile(r"(?:%(?: .*)?(?:\n|\Z)(?: +\S.*\n)*){1,3}")
_SLIDE_FORMATS = re.compile("revealjs|beamer|pptx|slidy|ioslides")


def without_front_matter(text: str) -> tuple[Settings | None, str]:
    """A text's settings, if it has any, and its body. Every value is a string, as typed."""
    if block := _TITLE_BLOCK.match(text):
        lines = [" ".join(line.split()) for line in re.split(r"(?m)^%", block[0])[1:]]
        return dict(zip(("title", "author", "date"), lines, strict=False)), text[block.end() :]
    if not (front := _FRONT.match(text)):
        return None, text
    import yaml

    try:
        # The base loader builds only strings, lists and dicts, so `16:9` and `no` stay as typed.
        settings = yaml.load(front[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 2}" if mark else ""
        raise InputError(
            f"The front matter is not valid YAML{where}; put quotes round a value that has a colon."
        ) from None
    return (settings, text[front.end() :]) if isinstance(settings, dict) else (None, text)


def has_front_matter(text: str) -> bool:
    """Whether a text opens with settings, valid or not."""
    return bool(_FRONT.match(text) or _TITLE_BLOCK.match(text))


def own_settings(settings: Settings) -> Content:
    """The content that the front matter of anypage's form describes. A wrong key is refused."""
    wishes = dict(settings)
    version = msgspec.convert(wishes.pop("anypage", "1"), int, strict=False)
    check_version(version)
    known: Settings = {key: wishes.pop(key) for key in ("category", "lang") if key in wishes}
    for key in ("styles", "colors", "devices"):
        if isinstance(wishes.get(key), str):
            wishes[key] = [part.strip() for part in wishes[key].split(",") if part.strip()]
    known |= {"version": version, "wishes": wishes}
    return msgspec.convert(known, Content, strict=False)


def usual_settings(settings: Settings) -> Content:
    """What anypage can use of other front matter. The language is empty if it is not given."""
    words = {key: value for key, value in settings.items() if isinstance(value, str)}
    formats = settings.get("format") or settings.get("output") or ""
    names = [formats] if isinstance(formats, str) else [n for n in formats if isinstance(n, str)]
    is_deck = words.get("marp", "").lower() == "true" or _SLIDE_FORMATS.search(" ".join(names))
    category = "presentation" if is_deck else ""
    with suppress(InputError):  # a blog's category is not one of ours
        named = words.get("category", "")
        category = named if named in (*DECKS, "report") else find_category(named).name
    wishes = Wishes()
    for key in Wishes.__struct_fields__:
        with suppress(msgspec.ValidationError, InputError):
            value = getattr(own_settings({key: settings.get(key)}).wishes, key)
            if key == "size":
                Canvas.parse(value)
            if key != "colors" or all(re.fullmatch("#[0-9a-fA-F]{6}", c) for c in value):
                wishes = replace(wishes, **{key: value})
    lang = words.get("lang", "")
    return Content(category=category, lang=lang if is_language(lang) else "", wishes=wishes)


def is_pandocs(settings: Settings) -> bool:
    """Whether the settings are Pandoc's: a title with its author, or a key of Pandoc's own."""
    has_own = not settings.keys().isdisjoint(("abstract", "documentclass", "geometry", "output"))
    return "marp" not in settings and (has_own or {"title", "author"} <= settings.keys())


def title_lines(settings: Settings) -> dict[str, Text]:
    """The title, subtitle, author and date that Pandoc would print; Marp prints none of them."""
    lines = {}
    for key in () if "marp" in settings else ("title", "subtitle", "author", "date"):
        value = settings.get(key, "")
        values = value if isinstance(value, list) else [value]
        names = (one.get("name") if isinstance(one, dict) else one for one in values)
        if line := ", ".join(name for name in names if isinstance(name, str)):
            lines[key] = read_text(line)[0]
    return lines
