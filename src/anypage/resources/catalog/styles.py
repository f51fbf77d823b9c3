"""The visual styles in styles.toml: type, colour, shapes, ornament and density."""

import re
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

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
    """One look. The composer's style sheets and motifs give meaning to the names in it."""

    name: str
    description: str
    words: tuple[str, ...]  # what a brief may call it
    display: Typeface  # the title
    body: str
    palettes: tuple[PaletteText, ...]
    motifs: tuple[str, ...]  # illustrations for a page without photos
    pattern: str  # for strips and edges
    skeletons: tuple[str, ...]  # the arrangements that suit it
    subhead: Typeface | None = None  # headings and figures, if `display` is too ornate for them
    flourish: Typeface | None = None  # lead-ins and names
    heading: Literal["plain", "ruled", "topped", "small", "barred", "tab", "flanked"] = "plain"
    card: Literal["filled", "outlined", "raised", "open"] = "filled"
    picture: Literal["square", "round", "arch", "pebble", "slant"] = "square"
    edge: Literal["straight", "slant", "curve", "wave", "point", "pinked", "corner", "inset"] = (
        "straight"
    )
    kicker: Literal["plain", "filled", "outlined", "ruled", "barred"] = "plain"
    frame: Literal["single", "double", "heavy", "corners", "dashed"] = "single"
    divider: Literal["none", "bar", "line", "diamond", "dots"] = "none"
    effect: Literal["none", "shadow", "glow"] = "none"
    garland: Literal["none", "leaves", "flowers", "confetti", "fans"] = "none"
    pictorial: bool = False  # a picture of the page's subject may replace its motif
    centred: bool = False
    radius: float = 0.0  # in ems of body text
    rule: float = 0.06  # likewise
    air: float = 1.0  # spacing, relative to the usual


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
