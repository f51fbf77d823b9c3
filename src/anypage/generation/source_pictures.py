"""Giving a model's copy of a page the pictures of the original.

A model writes only placeholders. The built-in derenderer cuts the real pictures out, free of any
text that lay on them, and each goes to the placeholder that stands most nearly in its place.
"""

from itertools import product

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.art.source import Wanted, crop_to
from anypage.browser import measure
from anypage.core.document import Document, Draft, Page
from anypage.core.layout import Box
from anypage.core.pictures import open_image
from anypage.dialect import parse
from anypage.dialect.placeholders import placeholder_size

_LEAST_OVERLAP = 0.2  # models place a picture only roughly


def with_source_pictures(draft: Draft, original: Page) -> Draft:
    """`draft` with the pictures of `original`, the derenderer's own page, where they match."""
    page = draft.page
    pictures = measure([page])[0].pictures
    slots = {p.node: (p.box, size) for p in pictures if (size := placeholder_size(p.src))}
    if not slots:
        return draft
    cutouts = {p.node: p for p in measure([original])[0].pictures if p.src in original.assets}
    overlaps = [
        (_overlap(slots[slot][0], cutouts[cutout].box), slot, cutout)
        for slot, cutout in product(slots, cutouts)
    ]
    tree, assets = LexborHTMLParser(page.html), dict(page.assets)
    elements = tree.css("body, body *")
    for overlap, slot, cutout in sorted(overlaps, reverse=True):
        if overlap >= _LEAST_OVERLAP and slot in slots and cutout in cutouts:
            image = open_image(original.assets[cutouts.pop(cutout).src].data)
            picture = crop_to(image, Wanted("", *slots.pop(slot)[1]))
            assets[picture.file_name] = picture
            elements[slot].attrs["src"] = picture.file_name
    filled = parse(tree.html or "", page.canvas, assets=assets)
    note = f"{len(slots)} picture(s) had no match in the source, and show built-in art."
    return replace(
        draft,
        document=Document((replace(filled, substituted=page.substituted),)),
        notes=(*draft.notes, note) if slots else draft.notes,
    )


def _overlap(first: Box, second: Box) -> float:
    shared = first.intersection(second).area
    return shared / (first.area + second.area - shared) if shared else 0.0
