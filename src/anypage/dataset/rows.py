"""Deriving every column of a row from one measured page."""

import random
import re
from collections.abc import Mapping

from msgspec.structs import replace
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from anypage.core.document import Asset, Page
from anypage.core.layout import Layout
from anypage.core.paragraphs import paragraph_words
from anypage.core.pictures import encode_image
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest, Request
from anypage.dataset.flat import flatten
from anypage.dataset.schema import Row
from anypage.dialect.parsing import serialise
from anypage.dialect.placeholders import placeholder_url
from anypage.prompts import build_messages, picture_name

# A stored prompt holds a marker in place of the screenshot, so the real one need not be decoded.
_ANY_SCREENSHOT = encode_image(Image.new("RGB", (1, 1))).data


def number_pictures(page: Page) -> Page:
    """The page with one officially named asset for each `img`, in natural order."""
    tree = LexborHTMLParser(page.html)
    assets: dict[str, Asset] = {}
    for image in tree.css("img"):
        if asset := page.assets.get(image.attributes.get("src") or ""):
            name = picture_name(len(assets), asset.width, asset.height)
            image.attrs["src"], assets[name] = name, asset
    return replace(page, html=serialise(tree), assets=assets) if assets else page


def complete_row(row: Row, page: Page, layout: Layout) -> Row:
    """`row`, which holds the metadata, with every form of the page and the three prompts.

    The document comes from `number_pictures`, and the layout was measured with `FLAT_STYLES`.
    Texts and pictures are shuffled, so that neither their order nor their numbers leak the layout.
    """
    shuffle = random.Random(f"{row.idx} {page.html}").sample
    names, texts = tuple(page.assets), list(paragraph_words(layout).values())
    order = tuple(shuffle(range(len(names)), len(names)))
    row = replace(row, num_images=len(names), image_filenames=names, element_image_order=order)
    placeholders, permuted = placeholder_names(row), permuted_names(row)
    pictures = {new: page.assets[name] for name, new in permuted.items()}
    elements = ComposeRequest(tuple(shuffle(texts, len(texts))), pictures, Look(canvas=row.canvas))
    look = Look(row.category, row.styles, row.canvas)
    row = replace(
        row,
        html=_renamed(page.html, placeholders),
        html_with_assets=page.html,
        html_with_assets_permuted=_renamed(page.html, permuted),
        intention_input=_prompt(MakeRequest(row.intention, look=look)),
        screenshot_input=_prompt(DerenderRequest(_ANY_SCREENSHOT, canvas=row.canvas)),
        element_input=_prompt(elements),
    )
    if flat := flatten(page, layout):
        row = replace(
            row,
            flat=flat.to_json(),
            html_abs=flat.renamed(placeholders).to_html(row.canvas),
            html_abs_with_assets=flat.to_html(row.canvas),
            html_abs_with_assets_permuted=flat.renamed(permuted).to_html(row.canvas),
        )
    return row


def placeholder_names(row: Row) -> dict[str, str]:
    """Each picture file's placeholder address."""
    return {name: placeholder_url(*_size(name)) for name in row.image_filenames}


def permuted_names(row: Row) -> dict[str, str]:
    """Each picture file's name in the element task, in input order."""
    names = (row.image_filenames[natural] for natural in row.element_image_order)
    return {name: re.sub(r"\d+", str(place), name, count=1) for place, name in enumerate(names)}


def _prompt(request: Request) -> str:
    return build_messages(request, "bare")[0].text


def _size(name: str) -> tuple[int, int]:
    *_, height, width = re.findall(r"\d+", name)
    return int(width), int(height)


def _renamed(html: str, names: Mapping[str, str]) -> str:
    if not names:
        return html
    tree = LexborHTMLParser(html)
    for image in tree.css("img"):
        image.attrs["src"] = names[image.attributes["src"] or ""]
    return serialise(tree)
