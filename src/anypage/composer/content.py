"""An Outline made ready for setting: its blocks regrouped and its pictures sorted."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from anypage.composer.grouping import regrouped
from anypage.composer.pictures import Traits, traits_of
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.outline import Block, Figure, Outline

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
    blocks = regrouped(outline.blocks)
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
