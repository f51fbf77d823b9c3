"""The kinds of page that anypage knows: their usual size, styles, slots and names."""

import difflib
import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import msgspec
from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.content import Mood, Role, Subject
from anypage.core.errors import InputError
from anypage.core.remembering import remembered

Form = Literal[
    "poster", "social", "banner", "cover", "menu", "price-list", "resume", "letter", "invoice",
    "form", "certificate", "ticket", "card", "invitation", "label", "slide", "newsletter",
    "report", "brochure", "infographic", "schedule", "planner", "recipe", "listing", "sign",
]  # fmt: skip


class Slot(Struct, frozen=True, forbid_unknown_fields=True):
    """Something a page of a category usually says: `count` items, each with these parts."""

    role: Role | Literal["title", "brand", "kicker", "subtitle"]
    names: tuple[str, ...]
    count: int = 1


class Category(Struct, frozen=True, forbid_unknown_fields=True):
    """One kind of page. `names` are what people call it."""

    name: str
    form: Form
    size: str
    styles: tuple[str, ...]
    slots: tuple[Slot, ...]
    names: tuple[str, ...] = ()
    mood: Mood = ""  # its tone, where the content does not give one
    subject: Subject = ""  # and likewise what it is about

    def __post_init__(self) -> None:
        Canvas.parse(self.size)


@cache
def categories() -> dict[str, Category]:
    """Every category by name, in catalog order."""
    source = files(__package__).joinpath("categories.toml").read_text("utf-8")
    table = remembered(source, dict[str, Any], lambda: tomllib.loads(source))
    found = {}
    for name, own in table["categories"].items():
        entry = {"name": name, **table["forms"][own["form"]], **own}
        entry["slots"] = [_slot(text) for text in entry["slots"]]
        found[name] = msgspec.convert(entry, Category)
    return found


def _slot(text: str) -> dict[str, Any]:
    head, names = text.split(": ")
    role, _, count = head.partition(" x")
    return {"role": role, "names": names.split(", "), "count": int(count or 1)}


def name_key(name: str) -> str:
    """A name without case, accents or punctuation, for comparing."""
    if not name.isascii():
        name = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
    return " ".join(re.findall(r"[^\W_]+|%", name.casefold()))


@cache
def categories_by_name() -> dict[str, Category]:
    """Every category under the `name_key` of each of its names."""
    every = categories().values()
    return {name_key(name): c for c in every for name in (*c.names, c.name)}


def find_category(name: str) -> Category:
    """The category that a user means by `name`: "CV", "real_estate flyer", "bbq flyers"."""
    known = categories_by_name()
    words = name_key(name[:200]).split()
    for start in range(len(words)):
        key = " ".join(words[start:])
        if found := known.get(key) or known.get(key.removesuffix("s")):
            return found
    close = difflib.get_close_matches(" ".join(words), known, n=1)
    hint = f'try "{known[close[0]].name}", or ' if close else ""
    raise InputError(f"{name[:40]!r} is not a category; {hint}run `anypage catalog` for the list.")
