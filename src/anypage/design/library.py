"""The designs in designs/: each a template whose opening comment says what it suits."""

import difflib
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from anypage.core import limits
from anypage.core.content import Device, Mood, Place, Role, Subject
from anypage.core.errors import InputError
from anypage.core.remembering import remembered
from anypage.design.forms import Shape
from anypage.resources.catalog.categories import Form
from anypage.resources.catalog.styles import PaletteText, Typeface

OWN = "own"  # the name of a user's template
LEAF = "leaf"
_HEADER = re.compile(r"\s*\{#(.*?)#\}", re.DOTALL)
_PLAIN_PALETTE = "#ffffff #17191c #1f5f8b #e9b44c #7fb7be #14283a"


class Template(Struct, frozen=True, forbid_unknown_fields=True):
    """A design. docs/templates.md explains each key of its header."""

    name: str
    source: str
    summary: str = ""
    sample: str = "flyer"
    categories: tuple[str, ...] = ()
    forms: tuple[Form, ...] = ()
    general: bool = False
    moods: tuple[Mood, ...] = ()
    styles: tuple[str, ...] = ()
    subjects: tuple[Subject, ...] = ()
    shapes: tuple[Shape, ...] = ("tall", "square", "wide")
    needs: tuple[Role, ...] = ()
    shows: tuple[Role, ...] = ()
    devices: tuple[Device, ...] = ()
    places: tuple[Place, ...] = ()
    branded: bool = False
    holds: tuple[int, int] = (0, 1000)
    photos: tuple[int, int] = (0, 1)
    pages: Literal["one", "flow", "deck", "sides"] = "one"
    arrangements: Annotated[tuple[str, ...], Meta(min_length=1, max_length=6)] = ("plain",)
    text: Annotated[float, Meta(ge=0.5, le=12)] = 2.0
    grow: Annotated[float, Meta(ge=1, le=4)] = 1.5
    palettes: Annotated[tuple[PaletteText, ...], Meta(min_length=1)] = (_PLAIN_PALETTE,)
    display: Typeface = Typeface("Inter", 800, tracking=-0.02)
    heading: Typeface | None = None
    body: str = "Inter"


@cache
def designs() -> dict[str, Template]:
    """Every catalog design, by name."""
    paths = sorted(files(__package__).joinpath("designs").iterdir(), key=lambda path: path.name)
    sources = {path.name.removesuffix(".html"): path.read_text("utf-8") for path in paths}
    return remembered(
        f"{Template.__struct_defaults__}{sources}",
        dict[str, Template],
        lambda: {name: _parse(name, source) for name, source in sources.items()},
    )


@cache
def leaf() -> Template:
    """The template of the back and inner pages of a design that has only a front."""
    return _parse(LEAF, files(__package__).joinpath("parts", f"{LEAF}.html").read_text("utf-8"))


def find_design(name: str) -> Template:
    """The catalog design of this name, however it is cased or spaced."""
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    if key in designs():
        return designs()[key]
    close = difflib.get_close_matches(key[:80], designs(), n=1)
    hint = f"try {close[0]}, or " if close else ""
    raise InputError(f"There is no design {name[:40]!r}; {hint}run `anypage catalog` for the list.")


@lru_cache(maxsize=16)
def own_design(source: str) -> Template:
    """A user's template."""
    limits.enforce(len(source), limits.MAX_MARKUP_CHARS, "characters in the design", "shorten it")
    return _parse(OWN, source)


def _parse(name: str, source: str) -> Template:
    header = _HEADER.match(source)
    try:
        fields = msgspec.toml.decode(header[1]) if header else {}
        return msgspec.convert(fields | {"name": name, "source": source}, Template)
    except msgspec.MsgspecError as error:
        raise InputError(
            f"The header of the design {name!r} is wrong: {error}; see docs/templates.md."
        ) from error
