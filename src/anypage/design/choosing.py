"""Which designs suit a job, judged from what they declare. All the weights are our own."""

import random
from collections.abc import Iterator

from anypage.core.colors import from_hex
from anypage.core.content import Content, Mood, plain
from anypage.design import palette
from anypage.design.forms import forms
from anypage.design.job import DECKS, TWO_SIDED, Job
from anypage.design.library import Template, designs
from anypage.design.paging import in_order, pages_of
from anypage.design.sections import length
from anypage.design.theme import UNLIKE, discords, is_dark
from anypage.resources.catalog.categories import Category, find_category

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
_BRANDED, _RELATIVE, _RESTRAINT, _VERSATILE = 2.0, 3.5, 0.9, 1.6
_COVER = 300  # characters; a front that says no more is a cover
_COVER_FORMS = frozenset(("poster", "invitation", "cover"))
# One design can serve all of these in a campaign.
_DISPLAY_FORMS = frozenset(("poster", "social", "banner", "cover", "invitation", "listing"))
_GUESSED_FORMS = ("menu", "price-list", "recipe", "infographic", "newsletter", "report", "sign")
_SMALL_FORMS = ("card", "label")
_ANNOUNCING = ("paragraph", "facts", "offer", "contacts", "qr", "note")
_VOUCHERS = ("gift voucher", "coupon")


def shortlist(job: Job, kin: Template | None = None) -> list[tuple[float, Template]]:
    """The designs that can take the job, with their merits, the likeliest first.

    `kin` is a design that they are to stand in for. Nothing here looks at a date, so changing one
    never changes the order.
    """
    words = "".join(filter(str.isalpha, plain(job.content.brand or job.content.title)[:12]))
    characters, on_front = job.characters, job.front_characters
    rated = []
    for template in designs().values():
        if can_take(job, template):
            chance = random.Random(f"{job.wanted.seed} {words} {template.name}").random()
            merit = sum(_merits(job, template, on_front if template.pages == "one" else characters))
            merit += sum(_family_merits(job, template, kin))
            rated.append((merit + _CHANCE * chance * (3 if job.wanted.seed else 1), template))
    return sorted(rated, key=lambda entry: -entry[0])


def can_serve(
    template: Template, earlier: Content, content: Content, category: Category, pages: int
) -> bool:
    """Whether the design of an `earlier` content will do for this one, of this kind and length."""
    fresh = set(content.wishes.devices) - set(earlier.wishes.devices) - set(template.devices)
    if _unmet(content, template) or fresh & {"low-ink", "large-photo", "small-photo"}:
        return False
    if category.name == earlier.category:
        return True
    front, *later = pages_of(in_order(content.blocks))
    is_booklet = category.form == "schedule" and (pages or content.wishes.pages) > 1
    is_running_order = category.form == "schedule" and not any(b.header for b in front)
    # A poster has no place that would show a code well.
    has_code = any(item.kind == "code" for block in front for item in block.items)
    is_voucher = category.name in _VOUCHERS and not has_code
    # Whatever kind it was taken for, a few lines about an occasion are a poster's content.
    is_announced = (
        category.form in _GUESSED_FORMS
        and length(front) <= _COVER
        and all(block.role in (*_ANNOUNCING, "list") for block in front)
    )
    is_shown = category.form in _DISPLAY_FORMS or is_voucher or is_running_order or is_announced
    is_sheet = forms()[category.form].flows and not (is_shown or later)
    if template.pages == "one" and (
        is_sheet or (length(front) > template.holds[1] and not is_booklet)
    ):
        return False
    if template.branded and category.name in DECKS:  # it has a relative with slides
        return template.pages == "deck"
    if category.name in template.categories or category.form in template.forms:
        return True
    served = {*template.forms, *(find_category(name).form for name in template.categories)}
    return is_shown and bool(served & _DISPLAY_FORMS)


def unmet_arrows(content: Content, template: Template) -> list[str]:
    """The arrows that are asked for, and that the design does not draw."""
    return [
        d for d in content.wishes.devices if d.startswith("arrow") and d not in template.devices
    ]


def _unmet(content: Content, template: Template) -> int:
    """How many things the content cannot do without, that the design does not draw."""
    is_translated = any(block.place == "translation" for block in content.blocks)
    is_lopsided = is_translated and "translation" not in template.places
    return is_lopsided + len(unmet_arrows(content, template))


def can_take(job: Job, template: Template) -> bool:
    """Whether a design has the pages that the job needs, and the job what the design needs."""
    if template.needs and not any(block.role in template.needs for block in job.content.blocks):
        return False
    if len(job.photos) < template.photos[0]:
        return False
    if template.places == ("translation",) and not job.has_place("translation"):
        return False
    if template.pages == "deck" or job.is_deck:
        several = job.breaks or job.pages > 1 or (job.category.name in DECKS and job.pages != 1)
        return job.is_deck and (template.pages == "deck" or not several)
    if template.pages == "sides":
        return has_its_sides(job, template)
    return has_its_pages(job, template)


def has_its_pages(job: Job, template: Template) -> bool:
    """Whether a design can have as many pages as the job."""
    return template.pages != "one" or job.is_leaflet or not (job.breaks or job.pages > 1)


def has_its_sides(job: Job, template: Template) -> bool:
    """Whether a design of two sides would put everything on the side where it belongs."""
    name = job.category.name
    if job.pages not in (0, 2):
        return False
    if job.is_leaflet:
        return "back" in template.places and job.has_place("back") and job.breaks == 1
    return name in template.categories and name in TWO_SIDED


def _merits(job: Job, template: Template, characters: int) -> Iterator[float]:
    kind = find_category("event poster") if _is_announcement(job) else job.category
    wishes, name = job.content.wishes, kind.name
    made_for_it = name in template.categories
    has_cover = job.is_leaflet and (not job.form.flows or job.front_characters <= _COVER)
    if made_for_it:
        yield _MADE_FOR_IT + _FIRST_CHOICE * (name == template.categories[0])
        yield _MISFIT * (template.pages == "sides" and name in TWO_SIDED)
    elif kind.form in template.forms or (
        has_cover and job.form.flows and _COVER_FORMS.intersection(template.forms)
    ):
        yield _SAME_FORM
    else:
        yield _GENERAL if template.general else -_MISFIT
    yield -_MISFIT * (has_cover and template.pages == "flow")
    yield -3 * _MISFIT * _unmet(job.content, template)
    if job.shape not in template.shapes:
        yield -_MISFIT
    yield _subject_merit(job, template)
    if made_for_it and (hues := discords(job, template)):
        yield _HARMONY * (1 - min(hues) / UNLIKE)
    yield _mood_merit(job.mood, template)
    is_usual = made_for_it and template.name == job.form.prefers
    yield _STYLE * (job.style in template.styles if job.style else is_usual)
    yield _DEVICE * len(set(wishes.devices) & {*template.devices, *template.arrangements})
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


def _is_announcement(job: Job) -> bool:
    """Whether it is one slide that gives an event's date, and so a poster for a screen."""
    blocks = job.content.blocks
    if job.category.name != "presentation slide" or job.breaks or job.pages > 1:
        return False
    is_dated = any(item.kind == "date" for block in blocks for item in block.items)
    return is_dated and all(block.role in _ANNOUNCING and not block.heading for block in blocks)


def _family_merits(job: Job, template: Template, kin: Template | None) -> Iterator[float]:
    """A brand, a campaign and a working paper each call for restraint."""
    is_usually_plain = job.form.work or (job.category.form in _SMALL_FORMS and not job.style)
    is_lively = job.mood == "playful" and not is_usually_plain
    is_sparing = job.wants("low-ink")
    yield -_MISFIT * (is_sparing and is_dark(template))
    yield -_MISFIT * (is_dark(template) and (job.wants("bright") or job.wants("greyscale")))
    is_cheery = job.content.wishes.mood in ("friendly", "playful") or job.style == "pastel"
    yield -_STYLE * (is_dark(template) and is_cheery and job.category.form == "invitation")
    loudness = _LOUDNESS[template.moods[0]] if template.moods else 0
    if job.style and job.mood == "playful":  # fun that is asked for must show
        yield -_STYLE * (loudness < _LOUDNESS["playful"])
    yield _STYLE * (job.is_bare and template.branded)
    is_restrained = kin or job.is_branded or job.form.work or is_sparing
    if job.is_sober or (is_restrained and not (job.style or is_lively)):
        yield -_RESTRAINT * max(0, loudness - _LOUDNESS["calm"])
    if kin:  # a relative shares its paper, and brings no artwork of its own
        yield 1.5 * (is_dark(template) == is_dark(kin)) + _RELATIVE * template.branded
        yield -_MISFIT * bool(
            set(template.subjects) and not set(template.subjects) & {*kin.subjects}
        )
    elif job.is_branded:
        yield _BRANDED * (template.branded and not is_lively)
        is_versatile = {"tall", "square", "wide", "strip"} <= set(template.shapes)
        yield _VERSATILE * (is_versatile and job.category.form in _DISPLAY_FORMS)
    else:
        yield -_BRANDED / 2 * template.branded  # without a brand it is only plain


def _subject_merit(job: Job, template: Template) -> float:
    """An unrelated picture is worse than none, and one of the very thing is best."""
    if not template.subjects:
        if job.photos or not job.drawing or "drawing(" not in template.source:
            return 0
        return _DRAWS_IT * ((job.mood not in _GRAVE) + bool(job.named))
    if job.drawing in template.subjects:
        return _SUBJECT
    if job.is_plain:
        return -2 * _MISFIT
    if job.subject in template.subjects and job.drawing:
        return -_INEXACT  # the page names something more exact
    is_implied = not job.subject and template.categories[:1] == (job.category.name,)
    return 0 if is_implied else -2 * _MISFIT


def _mood_merit(mood: Mood, template: Template) -> float:
    if template.moods == ("solemn",) and mood != "solemn":
        return -2 * _MISFIT  # it was drawn for a funeral
    if not mood or not template.moods:
        return -0.6 * (min((_LOUDNESS[own] for own in template.moods), default=0) > 3)
    if mood in template.moods:
        return _MOOD
    if mood in _GRAVE and template.moods[0] == "playful":
        return -2 * _MISFIT
    excess = min((_LOUDNESS[own] - _LOUDNESS[mood] for own in template.moods), key=abs)
    # Too quiet is dull, but too loud for a funeral or a warning is wrong.
    return -2 * _MISFIT if excess > 1.45 else -0.7 * abs(excess)
