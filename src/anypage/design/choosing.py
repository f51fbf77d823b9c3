"""Which designs suit a job, judged from what they declare. All the weights are our own."""

import random
from collections.abc import Iterator

from anypage.core.colors import from_hex
from anypage.core.content import Mood, plain
from anypage.design import palette
from anypage.design.job import Job
from anypage.design.library import Template, designs
from anypage.design.slides import DECKS
from anypage.design.theme import UNLIKE, discords, is_dark

_MADE_FOR_IT, _FIRST_CHOICE, _SAME_FORM, _GENERAL = 3.0, 0.5, 1.6, 0.6
_SUBJECT, _MOOD, _STYLE, _DEVICE, _ROLE, _PAPER = 2.3, 1.2, 2.0, 2.5, 0.35, 0.8
_DRAWS_IT, _HARMONY, _INEXACT = 0.7, 0.6, 1.6
_MISFIT = 4.0  # the wrong shape, kind or tone: such a design is a last resort
_CHANCE = 0.6  # how far the title and the seed can move a design, so that pages differ
# From the quietest to the loudest. A design may serve the moods next to its own.
_LOUDNESS: dict[Mood, float] = {
    "solemn": 0, "serious": 1, "elegant": 1.4, "calm": 1.5, "friendly": 2.3,
    "playful": 3.3, "bold": 3.4,
}  # fmt: skip
_GRAVE = ("solemn", "serious", "elegant")  # the drawings of subjects are cheerful
_TWO_SIDED = ("trifold brochure", "postcard", "business card")


def shortlist(job: Job) -> list[tuple[float, Template]]:
    """The designs that can take the job, with their merits, the likeliest first.

    Nothing here looks at a date, so changing one never changes the order.
    """
    words = "".join(filter(str.isalpha, plain(job.content.brand or job.content.title)[:12]))
    characters = job.characters
    rated = []
    for template in designs().values():
        if can_take(job, template):
            chance = random.Random(f"{job.wanted.seed} {words} {template.name}").random()
            merit = sum(_merits(job, template, characters))
            rated.append((merit + _CHANCE * chance * (3 if job.wanted.seed else 1), template))
    return sorted(rated, key=lambda entry: -entry[0])


def wants_deck(job: Job) -> bool:
    """Whether the job is a slide, a deck or a carousel."""
    carousel = job.category.form == "social" and (job.breaks or job.pages > 1)
    carousel = carousel and job.category.name not in _TWO_SIDED
    return bool(job.category.form == "slide" or job.category.name in DECKS or carousel)


def can_take(job: Job, template: Template) -> bool:
    """Whether a design has the pages that the job needs, and the job what the design needs."""
    if template.needs and not any(block.role in template.needs for block in job.content.blocks):
        return False
    if len(job.photos) < template.photos[0]:
        return False
    several = job.breaks or job.pages > 1 or (job.category.name in DECKS and job.pages != 1)
    if template.pages == "deck":
        return wants_deck(job)
    if template.pages == "sides":
        return job.pages in (0, 2) and job.category.name in template.categories
    return not several or (template.pages == "flow" and not wants_deck(job))


def _merits(job: Job, template: Template, characters: int) -> Iterator[float]:
    wishes, name = job.content.wishes, job.category.name
    made_for_it = name in template.categories
    if made_for_it:
        yield _MADE_FOR_IT + _FIRST_CHOICE * (name == template.categories[0])
        yield _MISFIT * (template.pages == "sides" and name in _TWO_SIDED)
    elif job.category.form in template.forms:
        yield _SAME_FORM
    else:
        yield _GENERAL if template.general else -_MISFIT
    if job.shape not in template.shapes:
        yield -_MISFIT
    yield _subject_merit(job, template)
    if made_for_it and (hues := discords(job, template)):
        yield _HARMONY * (1 - min(hues) / UNLIKE)
    yield _mood_merit(job.mood, template)
    yield _STYLE * (job.style in template.styles)
    yield _DEVICE * len(set(wishes.devices) & set(template.devices))
    yield _ROLE * min(3, len({block.role for block in job.content.blocks} & set(template.shows)))
    fewest, most = template.holds
    if characters < fewest:
        yield -3 * (1 - characters / fewest)
    elif characters > most and template.pages in ("one", "sides"):
        yield -min(2 * _MISFIT, 3 * (characters / most - 1))
    if job.photos:
        yield 0.6 if len(job.photos) <= template.photos[1] else -0.8 if template.photos[1] else -2
    if colors := job.wanted.colors or wishes.colors:
        yield _PAPER * (palette.is_dark(from_hex(colors[0])) == is_dark(template))


def _subject_merit(job: Job, template: Template) -> float:
    """An unrelated picture is worse than none, and one of the very thing is best."""
    if not template.subjects:
        if job.photos or not job.drawing or "drawing(" not in template.source:
            return 0
        return _DRAWS_IT * ((job.mood not in _GRAVE) + bool(job.named))
    if job.drawing in template.subjects:
        return _SUBJECT
    if job.subject in template.subjects:
        return -_INEXACT  # the page names something more exact, or its subject is too broad
    is_implied = not job.subject and template.categories[:1] == (job.category.name,)
    return 0 if is_implied else -2 * _MISFIT


def _mood_merit(mood: Mood, template: Template) -> float:
    if not mood or not template.moods:
        return -0.6 * (min((_LOUDNESS[own] for own in template.moods), default=0) > 3)
    if mood in template.moods:
        return _MOOD
    excess = min((_LOUDNESS[own] - _LOUDNESS[mood] for own in template.moods), key=abs)
    # Too quiet is dull, but too loud for a funeral or a warning is wrong.
    return -2 * _MISFIT if excess > 1.45 else -0.7 * abs(excess)
