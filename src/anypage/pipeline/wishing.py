"""Wishes given in words beside a source or a page: a covering note, or a round of feedback."""

import re
from typing import get_args

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.core.content import Content, Device, Wishes
from anypage.core.document import Document
from anypage.core.errors import InputError
from anypage.core.reading import Reading
from anypage.core.requests import Look
from anypage.pipeline.looks import in_family
from anypage.reading.wishes import wishes_of
from anypage.reading.words import fold, meanings
from anypage.resources.catalog.styles import styles

_LONGEST = 2000  # characters
_CLAUSES = re.compile(r"[;!\n]|[,.](?!\d)")
_JOINS = re.compile(r"\s(?:and|but|with|&|\+)\s", re.IGNORECASE)
_AGAINST = re.compile(r"\b(?:less|too|fewer)\b", re.IGNORECASE)  # "too dark" asks for no dark
_COURTESIES = {"please", "pls", "thanks", "thank", "you", "also", "and", "make", "it", "nice"}
_TURNS = ("landscape", "portrait")
#: A device puts an end to the others of its group.
_RIVALS = (
    {"arrow-left", "arrow-right", "arrow-up", "arrow-down"},
    {"one-column", "two-columns", "three-columns"},
    {"large-photo", "no-art"},
)


def wished(reading: Reading, look: Look, words: str, like: Document | None) -> tuple[Reading, Look]:
    """The reading and look of a new page, perhaps `like` another, with the wishes in `words`.

    Raises InputError for words that mean nothing.
    """
    content = replace(reading.content, category=look.category or reading.content.category)
    new = wishes_in(words, content, look.canvas)
    reading = _with_wishes(reading, new, look)
    return reading, _yielding(in_family(look, like, reading.content) if like else look, new)


def wished_again(reading: Reading, look: Look, words: str, page: Document) -> tuple[Reading, Look]:
    """As `wished` for a page's own content. It keeps its design if that can grant them."""
    new = wishes_in(words, reading.content, look.canvas)
    like = page.design
    reading = _with_wishes(reading, new, replace(look, like=like))
    if like and page.content and (kin := in_family(look, page, reading.content).like):
        like = replace(like, name=kin.name, theme=kin.theme)
    return reading, _yielding(replace(look, like=like), new)


def _with_wishes(reading: Reading, new: Wishes, look: Look) -> Reading:
    """The reading with new wishes over its own, and a note of how they were taken."""
    own = reading.content.wishes
    ended = {device for group in _RIVALS if group & set(new.devices) for device in group}
    wishes = replace(
        own,
        styles=new.styles or own.styles,
        colors=new.colors or own.colors,
        size=new.size or own.size,
        pages=new.pages or own.pages,
        devices=tuple(dict.fromkeys((*(d for d in own.devices if d not in ended), *new.devices))),
    )
    notes = [f"The wish was read as: {_described(new)}."]
    if new.colors and look.brand.colors:
        notes.append("The brand's colours win over those wished for; leave --brand out for those.")
    elif new.styles and not new.colors and look.like and look.like.brand.colors:
        notes.append("The brand's colours are kept; to change them, name colours in the wish.")
    content = replace(reading.content, wishes=wishes)
    return replace(reading, content=content, notes=(*reading.notes, *notes))


def _yielding(look: Look, new: Wishes) -> Look:
    """The look without whatever it keeps of an earlier design that would defeat a wish."""
    look = replace(look, canvas=Canvas.parse(new.size) if new.size else look.canvas)
    if (like := look.like) is None:
        return replace(look, colors=new.colors)
    if new.styles:  # a brand's colours and type stay, so it takes another design to show a style
        like = replace(like, name="", arrangement="", style="", theme="", palette=0, colors=())
    if new.colors:
        like = replace(like, brand=replace(like.brand, colors=()))
    if new.devices:
        like = replace(like, arrangement="")
    if new.pages:
        like = replace(like, pages=0)
    return replace(look, like=like, colors=new.colors)


def wishes_in(words: str, content: Content, canvas: Canvas | None) -> Wishes:
    """What some words ask of a content. Each clause must ask for something."""
    limits.enforce(len(words), _LONGEST, "characters in the wish", "keep to the look")
    parts = [part for clause in _CLAUSES.split(words) for part in _parts(clause.strip())]
    found = {part: _asked(part, content.category) for part in parts if not _is_courtesy(part)}
    unknown = [part for part, wishes in found.items() if wishes == Wishes() and not _turn(part)]
    if len(unknown) < len(found):  # "blue, not pink" is met by blue
        unknown = [part for part in unknown if not part.lower().startswith("not ")]
    if unknown or not found:
        raise InputError(
            f"The wish {(unknown or [words])[0][:60]!r} is not understood. A wish may name "
            "colours, a size, a number of pages, "
            f"{', '.join(get_args(Device)).replace('-', ' ')}, or a "
            f"style: {', '.join(styles())}. To change the words, use `anypage read`."
        )
    asked = list(found.values())
    size = next((wishes.size for wishes in asked if wishes.size), "")
    if turn := next(filter(None, map(_turn, found)), ""):
        size = _turned(size or canvas or content.wishes.size, turn, content.category)
    looks = [style for wishes in asked for style in wishes.styles]
    return Wishes(
        styles=wishes_of(looks, (), (), "", "en").styles,  # the most telling comes first
        colors=tuple(dict.fromkeys(color for wishes in asked for color in wishes.colors)),
        size=size,
        pages=max(wishes.pages for wishes in asked),
        devices=tuple(dict.fromkeys(device for wishes in asked for device in wishes.devices)),
    )


def _parts(clause: str) -> list[str]:
    """A clause cut at its "and", unless that stands inside a wish, as in "black and white"."""
    parts = _JOINS.split(clause)
    apart = [key for part in parts for key in meanings("devices", part)]
    return parts if apart == meanings("devices", clause) else [clause]


def _is_courtesy(part: str) -> bool:
    return set(re.findall(r"\w+", fold(part))) <= _COURTESIES


def _asked(part: str, category: str) -> Wishes:
    def read(words: str) -> Wishes:
        return wishes_of([words], (), [words], category, "en")

    wishes = read(part)
    if _turn(part):
        wishes = replace(wishes, size="")
    if wishes.devices or _AGAINST.search(part):  # "the garden photo bigger" names no style
        return replace(wishes, styles=(), colors=())
    # "Brighter" asks for what "bright" does, and "simpler" for what "simple" does.
    plain = (re.sub(r"(?<=\w{3})i?er\b", ending, part) for ending in ("", "e", "y"))
    return replace(
        wishes, styles=wishes.styles or next(filter(None, (read(p).styles for p in plain)), ())
    )


def _turn(part: str) -> str:
    """The way up that a part asks for, if it names no size besides."""
    named = meanings("sizes", part)
    is_turn = len(named) == 1 and named[0] in _TURNS and not re.search(r"\d", part)
    return named[0] if is_turn else ""


def _turned(size: str | Canvas, turn: str, category: str) -> str:
    if not size:
        return wishes_of([turn], (), (), category, "en").size
    canvas = Canvas.parse(size)
    width, height = sorted((canvas.width, canvas.height), reverse=turn == "landscape")
    return f"{width}x{height}@{canvas.dpi:g}"


def _described(wishes: Wishes) -> str:
    return ", ".join(
        (
            *(f"style {style}" for style in wishes.styles[:1]),
            *(f"colour {color}" for color in wishes.colors),
            *([f"size {wishes.size}"] if wishes.size else []),
            *([f"{wishes.pages} page(s)"] if wishes.pages else []),
            *(device.replace("-", " ") for device in wishes.devices),
        )
    )
