"""The functions and values that a template is given (docs/templates.md)."""

import random
from collections.abc import Callable
from typing import Any

from anypage.art.subjects import subject_svg
from anypage.core.content import Block, Item, plain
from anypage.core.document import Design
from anypage.design import devices
from anypage.design.claims import Claims
from anypage.design.job import Job
from anypage.design.pictures import Pictures
from anypage.design.portions import Portion
from anypage.design.sections import is_short, length
from anypage.design.tables import columns_of, is_absence, shared_label
from anypage.design.texts import Texts, initials, runs_leftward
from anypage.design.translations import ems, translations
from anypage.resources.catalog.styles import find_style

_GENTLE = ("pastel", "romantic", "floral")


def slots(
    job: Job, design: Design, portion: Portion, claims: Claims, texts: Texts, pictures: Pictures
) -> dict[str, Any]:
    """Each of them by name."""

    def number_of(item: Item, block: Block) -> int:
        """An item's place in its whole block, of which this page may hold only a part."""
        whole = next((b for b in job.content.blocks if b.id == block.id), block)
        return next((n for n, other in enumerate(whole.items, 1) if other.id == item.id), 0)

    functions: tuple[Callable[..., object], ...] = (
        claims.take, claims.pluck, claims.hook, claims.rest, claims.panels, claims.photos,
        claims.logo_list, claims.flowing, claims.has,
        texts.line, texts.text, texts.copy,
        pictures.crop, pictures.plate, pictures.under_logo, pictures.qr_for, pictures.adjustment,
        pictures.motif, pictures.logo_aspect, pictures.aspect_of,
        devices.marks, devices.tone_of,
        number_of, length, is_short, initials, is_absence, ems, runs_leftward,
    )  # fmt: skip
    return {function.__name__: function for function in functions} | {
        "content": job.content,
        "canvas": job.canvas,
        "shape": job.shape,
        "category": job.category.name,
        "subject": job.subject,
        "named": job.named,
        "subject_drawing": subject_svg(job.drawing),
        "mood": job.mood,
        "gentle": bool(job.style) and find_style(job.style).name in _GENTLE,
        "devices": job.content.wishes.devices,
        "arrangement": design.arrangement,
        "decorate": design.decorate and "no-art" not in job.content.wishes.devices,
        "adds_words": design.decorate,
        "rtl": job.right_to_left,
        "number": portion.number,
        "count": portion.total,
        "numbered": portion.total > 1 and job.has_folios,
        "first": portion.number == 1,
        "slide": portion.slide,
        "slide_heading": portion.heading,
        "random": random.Random(design.seed).uniform,
        "month": lambda block: devices.month(block, job.content.lang),
        "columns_of": lambda block: columns_of(block, job.content),
        "shared_label": lambda block: shared_label(block, job.content),
        "languages": translations(job.blocks),
        "plain": plain,
    }
