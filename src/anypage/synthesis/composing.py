"""The default metadata and code stages: fictional content from the catalog, set by the composer."""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from msgspec.structs import replace
from PIL import Image

from anypage.composer import design
from anypage.composer.content import strings_of
from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.outline import Figure, Outline
from anypage.core.pictures import encode_image
from anypage.core.requests import Look
from anypage.dialect.placeholders import placeholder_url
from anypage.resources.catalog.categories import Category, categories, find_category
from anypage.resources.catalog.styles import find_style, styles
from anypage.synthesis.attempts import Attempt, Metadata
from anypage.synthesis.content import Copy, write_copy
from anypage.synthesis.metadata import inferred_look

_OWN_STYLE = 0.4  # the share of pages in one of their category's usual styles; the rest take any
_OWN_SIZE = 0.6  # likewise; the rest are stretched a little, so that no model learns a few sizes
_WITH_PHOTO = 0.3  # of the pages that could show one; the composer draws for the others
_PHOTO_SIZES = ((1200, 800), (1024, 768), (960, 960), (800, 1000))
_QUOTED_CHARS = 60
_DESCRIBED = {
    "paragraph": "running text", "priced": "priced items", "facts": "key details",
    "figures": "headline figures", "chart": "a bar chart", "entries": "dated entries",
    "cards": "short titled items", "week": "a weekly grid", "contacts": "contact details",
    "fields": "lines to fill in", "offer": "a call to action", "qr": "a QR code",
    "note": "small print", "list": "a list", "checklist": "a checklist", "table": "a table",
    "schedule": "a schedule", "quote": "a quotation",
}  # fmt: skip


def sample_metadata(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Give each page a category, style and size from the catalog, and a fictional purpose."""
    return [replace(attempt, metadata=_sampled(attempt.page_seed)[0]) for attempt in attempts]


def code_by_composer(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Design each page. Its variations have the same words in other arrangements and colours."""
    return list(map(_composed, attempts))


def _sampled(seed: int) -> tuple[Metadata, Copy]:
    chance = random.Random(f"metadata {seed}")
    category = chance.choice(list(categories().values()))
    usual = chance.random() < _OWN_STYLE
    style = styles()[chance.choice(category.styles if usual else list(styles()))]
    canvas, copy = _canvas(category, chance), write_copy(category, seed)
    metadata = Metadata(
        canvas.width,
        canvas.height,
        category.name,
        (style.name,),
        moods=tuple(chance.sample(style.words, min(2, len(style.words)))),
        topics=copy.topics,
        intention=copy.intention,
        description=_description(category, copy.outline),
    )
    return metadata, copy


def _canvas(category: Category, chance: random.Random) -> Canvas:
    canvas = Canvas.parse(category.size)
    if chance.random() < _OWN_SIZE:
        return canvas
    width, height = (
        10 * round(side * chance.uniform(0.85, 1.05) / 10) for side in (canvas.width, canvas.height)
    )
    return Canvas(width, height)


def _description(category: Category, outline: Outline) -> str:
    head = filter(None, (outline.brand, outline.kicker, outline.lead_in, outline.subtitle))
    sentences = [f"This {category.name} is headed “{outline.title}”."]
    if lines := [f"“{line}”" for line in head]:
        sentences.append(f"The heading also reads {', '.join(lines)}.")
    parts = []
    for block in outline.blocks:
        sample = "; ".join(list(filter(None, strings_of(block)))[:3])
        shown = f" ({sample})" if len(sample) <= _QUOTED_CHARS else ""
        parts.append(_DESCRIBED.get(block.role, block.role) + shown)
    return " ".join([*sentences, f"It holds {', '.join(parts)}."] if parts else sentences)


def _given(metadata: Metadata, seed: int) -> tuple[Metadata, Copy, Look]:
    """Content for the user's own metadata, whose labels need not be the catalog's."""
    look = inferred_look(metadata)
    category = find_category(look.category)
    about = " ".join((metadata.intention, metadata.description, *metadata.topics))
    copy = write_copy(category, seed, about)
    known = []
    for name in metadata.styles:
        with suppress(InputError):
            known.append(find_style(name).name)
    metadata = replace(
        metadata,
        intention=metadata.intention or copy.intention,
        description=metadata.description or _description(category, copy.outline),
    )
    return metadata, copy, Look(category.name, tuple(known) or look.styles)


def _composed(attempt: Attempt) -> Attempt:
    if attempt.metadata.category:
        metadata, copy, look = _given(attempt.metadata, attempt.page_seed)
    else:
        metadata, copy = _sampled(attempt.page_seed)
        look = Look(metadata.category, metadata.styles)
    attempt = replace(attempt, metadata=metadata)
    outline, photos = _with_photo(copy, random.Random(attempt.seed))
    look = replace(look, canvas=metadata.canvas, seed=attempt.seed)
    try:
        draft = design(outline, photos, look, effort="quick")[0]
    except InputError as error:
        return attempt.rejected("no-page", str(error))
    # Without its stand-in, the photo is a placeholder like those that a model writes.
    assets = {name: asset for name, asset in draft.page.assets.items() if name not in photos}
    document = replace(draft.page, assets=assets)
    return replace(attempt, document=document).noting(**draft.provenance)


def _with_photo(copy: Copy, chance: random.Random) -> tuple[Outline, dict[str, Asset]]:
    if not copy.picture or chance.random() >= _WITH_PHOTO:
        return copy.outline, {}
    size = chance.choice(_PHOTO_SIZES)
    figure = Figure(placeholder_url(*size), copy.picture, kind="photo")
    return replace(copy.outline, figures=(figure,)), {figure.image: _stand_in(*size)}


@cache
def _stand_in(width: int, height: int) -> Asset:
    """Every shade of grey: the composer takes it for a photo, and no colour from it."""
    return encode_image(Image.linear_gradient("L").resize((width, height)).convert("RGB"))
