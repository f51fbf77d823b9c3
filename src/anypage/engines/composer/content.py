"""An Outline made ready for setting: pictures sorted, stray fields housed, a footer found."""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.outline import Block, Figure, Item, Outline
from anypage.engines.composer.pictures import Traits, traits_of

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
FIELD = re.compile(r"\{\{[^{}]+\}\}")
_BRAND_LOGO = "brand-logo"


class Picture(NamedTuple):
    """One of the user's pictures."""

    src: str
    alt: str
    caption: str
    traits: Traits


class Content(NamedTuple):
    """All that goes on the page."""

    outline: Outline
    blocks: tuple[Block, ...]
    photos: tuple[Picture, ...]
    logos: tuple[Picture, ...]
    inset: dict[str, Picture]  # the pictures of items, by their keys
    assets: dict[str, Asset]
    text: str  # every printed string, for questions about length and script
    right_to_left: bool
    name: str  # what to call the page


def prepare(outline: Outline, pictures: Mapping[str, Asset], logo: Asset | None) -> Content:
    """The content of a page that shows each of `pictures`, and a brand's `logo`."""
    assets = dict(pictures)
    tidy = [part for block in outline.blocks for whole in _tidied(block) for part in _parted(whole)]
    blocks = _with_footer(_merged(tidy))
    owned = {item.image: item for block in blocks for item in block.items if item.image}
    figures = list(outline.figures)
    known = {figure.image for figure in figures} | owned.keys()
    figures += [Figure(key) for key in assets if key not in known]
    if logo and logo not in assets.values():
        assets[_BRAND_LOGO] = logo
        figures.insert(0, Figure(_BRAND_LOGO, kind="logo"))
    name = " ".join((outline.brand or outline.title).split())
    seen = [_picture(figure, assets, name, logo) for figure in figures]
    photos = [picture for picture in seen if picture.traits.kind != "logo"]
    inset = {
        key: _picture(Figure(key, item.title or item.label), assets, name, logo)
        for key, item in owned.items()
    }
    _illustrate(blocks, photos, inset)
    head = (outline.brand, outline.kicker, outline.lead_in, outline.title, outline.subtitle)
    text = "\n".join(filter(None, (*head, *(s for block in blocks for s in strings_of(block)))))
    if not text.strip() and not seen and not inset:
        raise InputError("There is nothing to put on the page; give it some text or a picture.")
    return Content(
        outline,
        tuple(blocks),
        tuple(photos),
        tuple(picture for picture in seen if picture.traits.kind == "logo"),
        inset,
        assets,
        text,
        len(RIGHT_TO_LEFT.findall(text)) > 0.4 * sum(map(str.isalpha, text)),
        " ".join((outline.title or text[:60] or "Page").split()),
    )


def strings_of(block: Block) -> Iterator[str]:
    """A block's strings, some of which may be empty."""
    yield block.heading
    for row in (block.header, *block.rows):
        yield from row
    for item in block.items:
        yield from (item.label, item.title, item.value, item.text, item.note, *item.points)


def _picture(figure: Figure, assets: Mapping[str, Asset], name: str, logo: Asset | None) -> Picture:
    asset = assets.get(figure.image)
    if asset is None and not FIELD.search(figure.image):
        raise InputError(f"The picture {figure.image[:60]!r} was not supplied; add it or drop it.")
    traits = traits_of(asset) if asset else Traits()
    if figure.kind == "logo" or (asset and asset == logo):
        traits = traits._replace(kind="logo")
    elif figure.kind == "photo" and traits.kind == "logo":
        traits = traits._replace(kind="cutout")
    noun = "Logo" if traits.kind == "logo" else "Picture"
    alt = figure.alt.strip() or figure.caption.strip() or (f"{noun}: {name}" if name else noun)
    return Picture(figure.image, alt, figure.caption, traits)


def _tidied(block: Block) -> Iterator[Block]:
    """A block as its treatments expect it. Rows under another role become a table of their own."""
    tabular = any(cell.strip() for row in (block.header, *block.rows) for cell in row)
    if block.role in ("table", "week") and not tabular:
        block = replace(block, role="facts")
    if block.role not in ("table", "week"):
        if block.items or block.heading.strip():
            items = tuple(_promoted(item, block.role) for item in block.items)
            yield replace(block, items=items, header=(), rows=())
        block = Block("table", header=block.header, rows=block.rows, place=block.place)
    if tabular:
        yield block


def _parted(block: Block) -> Iterator[Block]:
    """Facts that open with a run of fragments, such as a date's, as that run and the rest."""
    bare = (len(i.value) <= 12 and not (i.label or i.text) for i in block.items)
    cut = sum(1 for _ in itertools.takewhile(bool, bare)) if block.role == "facts" else 0
    if 4 <= cut < len(block.items):
        yield replace(block, items=block.items[:cut])
        block = replace(block, heading="", items=block.items[cut:])
    yield block


def _merged(blocks: list[Block]) -> list[Block]:
    """Blocks after their neighbours are considered: some join, and figures stand by a chart."""
    merged: list[Block] = []
    for block in blocks:
        last = merged[-1] if merged else Block("note")
        roles, follows = (last.role, block.role), last.place == block.place and not block.heading
        if follows and roles == ("offer", "offer"):  # a pair, and not rivals
            merged[-1] = replace(last, items=last.items + block.items)
        elif follows and roles == ("facts", "paragraph") and _is_one_more_fact(last, block):
            merged[-1] = replace(last, items=(*last.items, Item(value=block.items[0].text)))
        elif roles == ("chart", "figures") and block.place == "body" and len(block.items) < 5:
            merged.append(replace(block, place="aside"))
        else:
            merged.append(block)
    return merged


def _is_one_more_fact(facts: Block, paragraph: Block) -> bool:
    """Whether a paragraph is only a word or two after a short row of unlabelled facts."""
    text = paragraph.items[0].text if paragraph.items else ""
    plain = not any(item.label or item.text for item in facts.items) and len(facts.items) < 4
    return plain and paragraph.items == (Item(text=text),) and len(text) < 17


def _promoted(item: Item, role: str) -> Item:
    """An item that lacks its role's main field, with another field in that place."""
    if role in ("priced", "entries", "schedule", "signatures") and not item.title:
        return replace(item, title=item.text, text="")
    if role in ("facts", "contacts") and not item.value:
        return (
            replace(item, value=item.title, title="")
            if item.title
            else replace(item, value=item.text, text="")
        )
    return item


def _with_footer(blocks: list[Block]) -> list[Block]:
    """Closing contacts and small print, unless headed or long, belong at the foot of the page."""
    for index in range(len(blocks) - 1, 0, -1):
        block = blocks[index]
        closing = block.role in ("contacts", "note", "qr") and len(block.items) < 5
        if closing and block.place == "body" and not block.heading:
            blocks[index] = replace(block, place="footer")
        elif block.place != "footer":
            break
    # An author's name anchors the foot of a cover as the title does its head.
    bylines = [b for b in blocks if b.role == "signatures" and b.place == "lead"]
    return [b for b in blocks if b not in bylines] + [replace(b, place="body") for b in bylines]


def _illustrate(blocks: list[Block], photos: list[Picture], inset: dict[str, Picture]) -> None:
    """Give a photo to each of a run of cards, if just that many are left after the main one."""
    for index, block in enumerate(blocks):
        count = len(block.items)
        bare = block.role in ("cards", "steps") and not any(item.image for item in block.items)
        if bare and count > 1 and len(photos) - count == 1 and not any(p.caption for p in photos):
            spare = photos[1:]
            del photos[1:]
            inset.update({photo.src: photo for photo in spare})
            pairs = zip(block.items, spare, strict=True)
            blocks[index] = replace(block, items=tuple(replace(i, image=p.src) for i, p in pairs))
