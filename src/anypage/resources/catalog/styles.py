"""The visual styles in styles.toml."""

import re
from functools import cache
from importlib.resources import files
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from anypage.core.content import Mood
from anypage.core.errors import InputError

#: Six colours: paper, ink, three accents, and a deep tone for panels.
PaletteText = Annotated[str, Meta(pattern=r"^#[0-9a-f]{6}( #[0-9a-f]{6}){5}$")]


class Typeface(Struct, frozen=True, forbid_unknown_fields=True):
    """A family and the way it is set. `tracking` and `leading` are in ems."""

    family: str
    weight: int = 400
    italic: bool = False
    caps: bool = False
    tracking: float = 0.0
    leading: float = 1.08


class Style(Struct, frozen=True, forbid_unknown_fields=True):
    """Type and colours that any design can wear."""

    name: str
    description: str
    words: tuple[str, ...]  # what a brief may call it
    display: Typeface  # the title
    body: str
    palettes: tuple[PaletteText, ...]
    mood: Mood = ""  # the tone that asking for it implies
    subhead: Typeface | None = None  # headings and figures, if `display` is too ornate for them


@cache
def styles() -> dict[str, Style]:
    """Every style, by name."""
    table = msgspec.toml.decode(files(__package__).joinpath("styles.toml").read_bytes())
    return {name: msgspec.convert(entry | {"name": name}, Style) for name, entry in table.items()}


def find_style(name: str) -> Style:
    """The style with this name, or else with this among its words, however it is cased."""
    if style := _by_word().get(_key(name)):
        return style
    raise InputError(f"There is no style {name[:40]!r}; choose one of {', '.join(styles())}.")


@cache
def _by_word() -> dict[str, Style]:
    named = {_key(name): style for name, style in styles().items()}
    return {_key(word): style for style in styles().values() for word in style.words} | named


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())
