"""The default metadata and code stages: a labelled brief, set in one of the authored designs."""

import random
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from msgspec.structs import replace
from PIL import Image

from anypage.core.addresses import strings_of
from anypage.core.canvas import Canvas
from anypage.core.content import Content, Figure, plain
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.pictures import encode_image
from anypage.core.requests import Look
from anypage.dataset.meaning import meaning_of
from anypage.design import design
from anypage.design.strict import to_strict
from anypage.dialect.placeholders import placeholder_url
from anypage.resources.catalog.categories import find_category
from anypage.resources.catalog.styles import find_style, styles
from anypage.synthesis.attempts import Attempt, Metadata
from anypage.synthesis.briefs import Brief, brief_for, nearest_brief
from anypage.synthesis.metadata import inferred_look

_OWN_LOOK = 0.6  # the share of pages that keep their design's colours and type; the rest are themed
_OWN_SIZE = 0.6  # likewise; the rest are stretched a little, so that no model learns a few sizes
_PHOTO_SIZES = ((1200, 800), (1024, 768), (960, 960), (800, 1000))
_RUNNERS_UP = 4
_QUOTED_CHARS = 60
_DESCRIBED = {
    "paragraph": "running text", "priced": "priced items", "facts": "key details",
    "figures": "headline figures", "chart": "a chart", "entries": "dated entries",
    "cards": "short titled items", "week": "a weekly grid", "contacts": "contact details",
    "fields": "lines to fill in", "offer": "a call to action", "qr": "a QR code",
    "note": "small print", "list": "a list", "checklist": "a checklist", "table": "a table",
    "schedule": "a schedule", "quote": "a quotation",
}  # fmt: skip


def sample_metadata(attempts: Sequence[Attempt], *, seed: int) -> list[Attempt]:
    """Give each page a brief's purpose and category, and a style and size, for a model to code."""
    sampled = []
    for attempt in attempts:
        brief = brief_for(attempt.page, seed)
        metadata = _sampled(brief, brief.content(), attempt.page_seed)
        usual = find_category(metadata.category).styles
        chosen = metadata.styles or (random.Random(attempt.page_seed).choice(usual),)
        metadata = replace(metadata, styles=chosen)
        sampled.append(replace(attempt, metadata=metadata, subjects=brief.subjects()))
    return sampled


def code_by_designs(attempts: Sequence[Attempt], *, seed: int) -> list[Attempt]:
    """Design each page. Its variations have the same words in other designs and colours."""
    return [_designed(attempt, seed) for attempt in attempts]


def _designed(attempt: Attempt, seed: int) -> Attempt:
    if attempt.metadata.category:
        brief, content, metadata, look = _given(attempt.metadata, attempt.page_seed)
    else:
        brief = brief_for(attempt.page, seed)
        content = brief.content()
        metadata = _sampled(brief, content, attempt.page_seed)
        look = Look(metadata.category, metadata.styles)
    subjects = (*attempt.subjects, *brief.subjects())
    attempt = replace(attempt, metadata=metadata, subjects=subjects, meaning=meaning_of(content))
    content, photos = _with_photo(content, brief, attempt.seed)
    rank = 1 + attempt.variation % _RUNNERS_UP  # one design may suit a page best whatever the seed
    look = replace(look, canvas=metadata.canvas, seed=attempt.seed, pages=1, variants=rank)
    try:
        draft = design(content, photos, look, effort="quick")[-1]
    except InputError as error:
        return attempt.rejected("no-page", str(error))
    attempt = attempt.noting(**draft.provenance)
    [page] = to_strict([draft.page], [content.wishes.subject])
    if page is None:
        return attempt.rejected("dialect", "its design needs columns or positioned text")
    # Without its stand-in, the photo is a placeholder like those that a model writes.
    assets = {name: asset for name, asset in page.assets.items() if name not in photos}
    worn = metadata.styles or tuple(filter(None, [str(draft.provenance["style"])]))
    return replace(
        attempt, document=replace(page, assets=assets), metadata=replace(metadata, styles=worn)
    )


def _sampled(brief: Brief, content: Content, seed: int) -> Metadata:
    """The brief's own wishes, and chance for the rest. No style leaves a design its own look."""
    chance, wishes = random.Random(f"metadata {seed}"), content.wishes
    category = find_category(content.category)
    canvas = Canvas.parse(wishes.size or category.size)
    if not wishes.size and chance.random() >= _OWN_SIZE:
        sides = (side * chance.uniform(0.85, 1.05) for side in (canvas.width, canvas.height))
        canvas = Canvas(*(10 * round(side / 10) for side in sides))
    is_themed = not brief.said("look") and chance.random() >= _OWN_LOOK
    return Metadata(
        canvas.width,
        canvas.height,
        category.name,
        (chance.choice(list(styles())),) if is_themed else wishes.styles[:1],
        moods=tuple(filter(None, [wishes.mood])),
        topics=tuple(filter(None, [wishes.subject])),
        intention=brief.text,
        description=_description(content),
    )


def _given(metadata: Metadata, seed: int) -> tuple[Brief, Content, Metadata, Look]:
    """Content for the user's own metadata, whose labels need not be the catalog's."""
    look = inferred_look(metadata)
    about = " ".join((metadata.intention, metadata.description, *metadata.topics))
    brief = nearest_brief(find_category(look.category), about, seed)
    content = brief.content(look.category)
    content = replace(content, wishes=replace(content.wishes, styles=(), colors=look.colors))
    known = []
    for name in metadata.styles:
        with suppress(InputError):
            known.append(find_style(name).name)
    metadata = replace(
        metadata,
        intention=metadata.intention or brief.text,
        description=metadata.description or _description(content),
    )
    return brief, content, metadata, Look(look.category, tuple(known) or look.styles)


def _description(content: Content) -> str:
    head = filter(None, (content.brand, content.kicker, content.lead_in, content.subtitle))
    sentences = [f"This {content.category} is headed “{plain(content.title)}”."]
    if lines := [f"“{plain(line)}”" for line in head]:
        sentences.append(f"The heading also reads {', '.join(lines)}.")
    parts = []
    for block in content.blocks:
        sample = "; ".join(strings_of(Content(blocks=(block,)))[:3])
        shown = f" ({sample})" if 0 < len(sample) <= _QUOTED_CHARS else ""
        parts.append(_DESCRIBED.get(block.role, block.role) + shown)
    return " ".join([*sentences, f"It holds {', '.join(parts)}."] if parts else sentences)


def _with_photo(content: Content, brief: Brief, seed: int) -> tuple[Content, dict[str, Asset]]:
    """The content with the picture that its brief asks for, if it asks for one."""
    if not (wanted := brief.said("picture")):
        return content, {}
    size = random.Random(seed).choice(_PHOTO_SIZES)
    form = "wide" if size[0] > size[1] else "square" if size[0] == size[1] else "tall"
    tone = f", {content.wishes.mood} in mood" if content.wishes.mood else ""
    alt = (
        f"{', '.join(wanted)}: a {form} picture{tone}, with its subject in the middle and no "
        f"lettering, for the {content.category} “{plain(content.title)}”"
    )
    figure = Figure(placeholder_url(*size), alt=alt, kind="photo")
    return replace(content, figures=(figure,)), {figure.image: _stand_in(*size)}


@cache
def _stand_in(width: int, height: int) -> Asset:
    """Every shade of grey: a design takes it for a photo, and no colour from it."""
    return encode_image(Image.linear_gradient("L").resize((width, height)).convert("RGB"))
