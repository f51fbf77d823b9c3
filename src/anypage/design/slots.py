"""What a template is given: one page's content, to claim part by part (docs/templates.md)."""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from anypage.art.subjects import subject_svg
from anypage.core.addresses import HEAD_FIELDS, texts_in, walk
from anypage.core.colors import contrast, to_hex
from anypage.core.content import Block, Figure, Item, Text, plain
from anypage.core.document import Asset, Design, Override
from anypage.design import devices
from anypage.design.inline import Capitals, case_class, inline, turned
from anypage.design.job import FIELD, RIGHT_TO_LEFT, Job
from anypage.design.palette import surfaces
from anypage.design.theme import Theme
from anypage.dialect.fields import QR_PREFIX, qr_asset

_qr_asset = lru_cache(maxsize=32)(qr_asset)  # every trial of a page has the same codes
_NAMES = ("place", "date")  # kinds whose every word takes a capital in English
_VERBATIM = ("email", "link", "handle", "code", "network", "password")
_LONGEST_NAME = 6  # words; a longer title is a sentence
_SHORT_ITEMS, _SHORT_LENGTH = 5, 420
_LOST = 0.25  # a logo needs a plate when this share of it cannot be told from its ground
_HOOK_ROLES = ("offer", "facts", "figures", "contacts", "priced", "paragraph", "tags", "list")


class Sheet(NamedTuple):
    """What one page of a document holds."""

    blocks: tuple[Block, ...]
    number: int = 1
    total: int = 1
    flow: tuple[Block, ...] | None = None  # its share of a flow that runs over several pages
    printed: frozenset[str] = frozenset()  # the addresses that earlier pages have begun
    slide: str = ""  # in a deck, the kind of slide
    heading: Block | None = None  # and the block whose heading is its title


class Sizes(NamedTuple):
    """What the browser solved: the scale, each fitted text's size and each picture's shape."""

    scale: float = 1.0
    fitted: dict[str, float] = {}
    aspects: dict[str, float] = {}
    evenness: float = 1.0  # the share of its columns that is filled


class Slots:
    """One rendering's state. Whatever a template does not claim comes out of `rest`."""

    def __init__(
        self, job: Job, design: Design, theme: Theme, sheet: Sheet, sizes: Sizes, *, two_tone: bool
    ) -> None:
        self._two_tone = two_tone
        self._job, self._design, self._theme = job, design, theme
        self._sheet, self._sizes = sheet, sizes
        self._blocks = list(sheet.blocks)
        opening = sheet.number == 1 or (sheet.flow is None and not sheet.slide)  # or a second side
        self._lines = set(HEAD_FIELDS if opening else ())
        self._photos = list(job.photos if opening else ())
        self._logos_shown = False
        self._copies = 0
        blocks = (*sheet.blocks, *(sheet.flow or ()))
        # Code must keep its case, and a figure's words read on from it.
        self._as_typed = {i.id for b in blocks if b.role in ("code", "figures") for i in b.items}
        self._right_to_left = job.right_to_left
        self.drawn: dict[str, Asset] = {}
        self.flowed: tuple[Block, ...] = ()

    def names(self) -> dict[str, Any]:
        """The functions and values that a template can use."""
        job, sheet, design = self._job, self._sheet, self._design
        functions: tuple[Callable[..., object], ...] = (
            *(
                self.take,
                self.pluck,
                self.hook,
                self.rest,
                self.panels,
                self.photos,
                self.logo_list,
            ),
            *(self.has, self.line, self.text, self.copy, self.crop, self.plate, self.flowing),
            *(self.number_of, self.qr_for, self.adjustment, length, is_short, initials),
            *(devices.marks, devices.numeric_columns, devices.tone_of),
        )
        return {function.__name__: function for function in functions} | {
            "content": job.content,
            "canvas": job.canvas,
            "shape": job.shape,
            "category": job.category.name,
            "subject": job.subject,
            "named": job.named,
            "subject_drawing": subject_svg(job.drawing),
            "mood": job.mood,
            "devices": job.content.wishes.devices,
            "arrangement": design.arrangement,
            "decorate": design.decorate and "no-art" not in job.content.wishes.devices,
            "adds_words": design.decorate,
            "rtl": self._right_to_left,
            "number": sheet.number,
            "count": sheet.total,
            "first": sheet.number == 1,
            "slide": sheet.slide,
            "slide_heading": sheet.heading,
            "random": random.Random(design.seed).uniform,
            "month": lambda block: devices.month(block, job.content.lang),
            "plain": plain,
        }

    def take(
        self,
        roles: str = "",
        place: str = "",
        most: int = 99,
        longest: int = 0,
        headed: bool = True,
    ) -> list[Block]:
        """Claim up to `most` blocks of these roles and places, of at most `longest` characters.

        A block that stands under another's heading stays with it.
        """
        groups = [
            group
            for group in _sections(self._blocks)
            if _among(group[0].role, roles) and _among(group[0].place, place)
            if (not longest or length(group) <= longest) and (headed or not group[0].heading)
        ]
        taken = [block for group in groups[:most] for block in group]
        ids = {block.id for block in taken}
        self._blocks = [block for block in self._blocks if block.id not in ids]
        return taken

    def pluck(self, kinds: str = "", roles: str = "", longest: int = 60) -> Item | None:
        """Claim the first short item of these kinds and roles that can stand without its block."""
        return self._pluck(
            lambda item: _among(item.kind, kinds), roles or "facts contacts", longest
        )

    def hook(self, longest: int = 70) -> Item | None:
        """Claim the item that must be seen first, or else a short offer."""
        marked = self._pluck(_stands_alone, " ".join(_HOOK_ROLES), longest)
        return marked or self._pluck(lambda _: True, "offer", longest)

    def rest(self) -> list[Block]:
        """Claim every block that is left."""
        taken, self._blocks = self._blocks, []
        return taken

    def panels(self, count: int) -> list[list[Block]]:
        """Claim the rest as `count` runs: at the content's own breaks, or else of like length."""
        blocks = self.rest()
        starts = [n for n, block in enumerate(blocks) if block.new_page and n]
        if len(starts) != count - 1:
            groups, starts, done = _sections(blocks), [], 0
            weights = [
                length(group) + 60 * sum(len(b.items) for b in group) ** 0.8 for group in groups
            ]
            for n, group in enumerate(groups):
                due = sum(weights[:n]) + weights[n] / 2 > sum(weights) * (len(starts) + 1) / count
                if n and len(starts) < count - 1 and (due or len(groups) - n < count - len(starts)):
                    starts.append(done)
                done += len(group)
        edges = [0, *starts, *[len(blocks)] * (count - len(starts))]
        return [blocks[edges[n] : edges[n + 1]] for n in range(count)]

    def photos(self, most: int = 999) -> list[Figure]:
        """Claim up to `most` of the user's photos."""
        taken, self._photos = self._photos[:most], self._photos[most:]
        return taken

    def logo_list(self) -> Sequence[Figure]:
        """Claim the logos, which every page may show."""
        shown, self._logos_shown = self._logos_shown, True
        return () if shown else self._job.logos

    def flowing(self, blocks: Sequence[Block]) -> Sequence[Block]:
        """The share of `blocks` that falls on this page."""
        self.flowed = tuple(blocks)
        return blocks if self._sheet.flow is None else self._sheet.flow

    def has(self, what: str) -> bool:
        """Whether any of these head lines, roles, `photo` or `logo` is still unclaimed."""
        left = {field for field in self._lines if getattr(self._job.content, field)}
        left |= {block.role for block in self._blocks}
        left |= {"photo"} if self._photos else set()
        left |= {"logo"} if self._job.logos and not self._logos_shown else set()
        return not left.isdisjoint(what.split())

    def line(self, field: str, fit: float = 0, most: float = 0, css: str = "") -> Markup:
        """Claim and print one line of the head. It prints nothing a second time."""
        if field not in self._lines:
            return Markup()
        self._lines.remove(field)
        text = getattr(self._job.content, field)
        is_name = field in ("title", "brand") and len(plain(text).split()) <= _LONGEST_NAME
        is_name = is_name and self._job.content.lang.startswith("en")
        capitals: Capitals = "none" if field == "lead_in" else "all" if is_name else "first"
        tag, css = "h1" if field == "title" else "p", f"{field.replace('_', '-')} {css}"
        return self._element(tag, css, field, text, capitals, fit, most)

    def text(
        self, part: Block | Item | Figure | None, field: str, css: str = "", tag: str = "p",
        fit: float = 0, most: float = 0,
    ) -> Markup:  # fmt: skip
        """Print one text of a block, item or picture; `field` may be `cells.2` or `header.0`."""
        if not part:
            return Markup()
        kind = part.kind if isinstance(part, Item) and field == "value" else ""
        is_name = kind == "person" or (kind in _NAMES and self._job.content.lang.startswith("en"))
        capitals: Capitals = "all" if is_name else "none" if kind in _VERBATIM else "first"
        if kind in _VERBATIM:
            css += " verbatim"
        text = _field(part, field)
        if field.startswith("cells") or part.id in self._as_typed:
            capitals = "none"
        if field == "text" and isinstance(part, Item) and _reads_on(part):
            capitals = "none"  # it reads on from the value: "40%", "off everything"
        return self._element(tag, css, f"{part.id}.{field}", text, capitals, fit, most)

    def copy(
        self,
        part: Block | Item | str | None,
        field: str = "",
        css: str = "",
        fit: float = 0,
        most: float = 0,
    ) -> Markup:
        """Repeat a text on purpose, as on a tab or in a running head. `compose` repeats nothing."""
        if not part or not self._design.decorate:
            return Markup()
        if isinstance(part, str):
            address, text = part, getattr(self._job.content, part) if part in HEAD_FIELDS else ""
        else:
            address, text = f"{part.id}.{field}", _field(part, field)
        return self._element("p", css, address, text, "first", fit, most, copy=True)

    def crop(self, picture: Figure | Item) -> str:
        """The style that keeps a picture's subject in its frame, or all of it if it is no photo."""
        traits = self._job.traits(picture.image)
        focus = self.adjustment(picture.id).focus
        if traits.kind != "photo" and not focus:
            return f"object-fit:contain;--aspect:{traits.aspect:.3f}" + (
                f";background:{to_hex(traits.ground)}" if traits.ground else ""
            )
        across, down = (
            (round(100 * focus[0]), round(100 * focus[1]))
            if focus
            else traits.position(self._sizes.aspects.get(picture.id, traits.aspect))
        )
        style = f"object-position:{across}% {down}%;--aspect:{traits.aspect:.3f}"
        zoom = self.adjustment(picture.id).scale
        if (
            isinstance(picture, Figure) and zoom > 1
        ):  # its frame is the design's, so it is cropped closer
            style += f";scale:{zoom:g};transform-origin:{across}% {down}%"
        return style

    def plate(self, logo: Figure, surface: str) -> str:
        """A logo's style: its shape, and the colour that it needs behind it, if it needs one."""
        traits, tones = self._job.traits(logo.image), surfaces(self._theme.palette)
        ground = tones.get(surface, tones["paper"]).ground
        size = self.adjustment(logo.id).scale / traits.aspect**0.4  # a wide logo is less tall
        style = f"--aspect:{traits.aspect:.3f};--size:{size:.2f}"
        backing = traits.ground
        if not backing and traits.lost_on(ground) > _LOST:
            grounds = (ground, tones["white"].ground, tones["deep"].ground)
            backing = min(grounds, key=lambda color: round(traits.lost_on(color), 1))
        if backing and contrast(backing, ground) > 1.02:
            style += f";background:{to_hex(backing)};--plate:1"
        return style

    def number_of(self, item: Item, block: Block) -> int:
        """An item's place in its whole block, of which this page may hold only a part."""
        whole = next((b for b in self._job.content.blocks if b.id == block.id), block)
        return next((n for n, other in enumerate(whole.items, 1) if other.id == item.id), 0)

    def qr_for(self, item: Item) -> str:
        """The source of a QR item's picture, or nothing if the page has nothing to encode."""
        if not (text := devices.encoded(item, self._job.content)):
            return ""
        if FIELD.search(text):
            return QR_PREFIX + text  # `fill` draws it for each row
        self.drawn[name := f"qr-{item.id}.svg"] = _qr_asset(text)
        return name

    def adjustment(self, address: str) -> Override:
        """The user's override for a text or picture."""
        return self._design.overrides.get(address, Override())

    def _pluck(self, wanted: Callable[[Item], bool], roles: str, longest: int) -> Item | None:
        for index, block in enumerate(self._blocks):
            if not _among(block.role, roles) or block.place == "back":
                continue
            for item in block.items:
                alone = not (block.heading or item.items or item.image)
                if alone and wanted(item) and length(item) <= longest:
                    left = replace(block, items=tuple(i for i in block.items if i is not item))
                    self._blocks[index : index + 1] = [left] if left.items or left.totals else []
                    return item
        return None

    def _element(
        self, tag: str, css: str, address: str, text: Text, capitals: Capitals, fit: float,
        most: float, *, copy: bool = False,
    ) -> Markup:  # fmt: skip
        if not text:
            return Markup()
        begun, key = address in self._sheet.printed, address
        if copy or (begun and ".head" in address):
            self._copies += 1
            marks, key = Markup('data-copy="{}"').format(address), f"{address}#{self._copies}"
        else:
            marks = Markup('data-text="{}" data-continued' if begun else 'data-text="{}"').format(
                address
            )
        words = turned(text) if self._two_tone and address == "title" and not copy else inline(text)
        if self._design.decorate and not begun:
            css = f"{css} {case_class(text, capitals)}"
        if self._right_to_left and not RIGHT_TO_LEFT.search(plain(text)):
            words = Markup('<span dir="ltr">{}</span>').format(words)
        scale = self.adjustment(address).scale
        if fit and key in self._sizes.fitted:
            marks += Markup(' style="font-size:{:.1f}px"').format(self._sizes.fitted[key])
        elif fit:
            marks += Markup(' data-fit="{} {:g} {:g}"').format(key, fit * scale, most * scale)
        if scale != 1 and not (fit and scale > 1):
            words = Markup('<span style="font-size:{:g}em">{}</span>').format(
                scale if not fit else scale**0.5, words
            )
        css = f"{css} fitted" if fit else css
        return Markup('<{0} class="{1}" {2}>{3}</{0}>').format(
            tag, " ".join(css.split()), marks, words
        )


def length(what: Block | Item | Sequence[Block | Item] | None) -> int:
    """The number of characters that a block or item, or a list of them, prints."""
    if isinstance(what, Block | Item):
        inner = (*what.items, *what.totals) if isinstance(what, Block) else what.items
        return sum(len(plain(text)) for part in (what, *walk(inner)) for _, text in texts_in(part))
    return sum(map(length, what or ()))


def is_short(block: Block) -> bool:
    """Whether a block is better moved whole than parted by the end of a column or page."""
    return len(block.items) <= _SHORT_ITEMS and length(block) <= _SHORT_LENGTH


def initials(text: Text, most: int = 2) -> str:
    """The first letters of a name, for a monogram. A field or placeholder has none."""
    words = [word for word in plain(text).split() if word[0].isalpha()]
    named = [word for word in words if word[0].isupper()] or words
    return "" if plain(text)[:1] in "[{" else "".join(word[0] for word in named[:most]).upper()


def _field(part: Block | Item | Figure, field: str) -> Text:
    name, _, index = field.partition(".")
    if name not in (
        "heading",
        "header",
        "caption",
        "cells",
        "label",
        "title",
        "text",
        "was",
        "value",
        "note",
    ):
        raise ValueError(f"there is no text called {field!r}")
    value = getattr(part, name)
    text: Text = (value[int(index)] if int(index) < len(value) else "") if index else value
    return text


def _stands_alone(item: Item) -> bool:
    """Whether it is the hook, and no part of the when and where, which stay together."""
    return item.hook and item.kind not in ("date", "time", "place")


def _reads_on(item: Item) -> bool:
    """Whether an item's text goes on from its value, and does not describe its title."""
    return bool(item.value) and (not item.title or (bool(item.items) and len(item.text) < 14))


def _among(word: str, words: str) -> bool:
    return not words or word in words.split()


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """Blocks in runs that belong together: a heading, and what stands under it."""
    groups: list[list[Block]] = []
    for block in blocks:
        head = groups[-1][0] if groups else None
        deeper = head and (not block.heading or (block.level > head.level and not head.items))
        loose = not block.heading and block.role in _UNATTACHED
        if (
            head
            and head.heading
            and deeper
            and block.place == head.place
            and not (loose or block.new_page)
        ):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


# Without a heading of their own, these speak for the whole page and not for the heading above.
_UNATTACHED = ("facts", "contacts", "offer", "qr", "note", "signatures")
