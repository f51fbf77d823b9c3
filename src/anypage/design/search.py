"""The search: shortlist designs, solve them in the browser, and keep the best sound ones."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from anypage.browser import measure
from anypage.core.addresses import map_parts, parts_of
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Figure, Item
from anypage.core.document import Asset, Design, Document, Draft, Page
from anypage.core.errors import InputError
from anypage.core.fault import errors
from anypage.core.layout import Layout
from anypage.core.requests import Look
from anypage.design import choosing, judging, theme
from anypage.design.flowing import Flowed, flow
from anypage.design.job import Job, prepare
from anypage.design.library import OWN, Template, designs, find_design, own_design
from anypage.design.ordering import in_reading_order
from anypage.design.paging import pages_of
from anypage.design.portions import Portion
from anypage.design.rendering import Plan
from anypage.design.slides import deck, own_count
from anypage.design.solving import Setting, Trial, alike, faults_of, left_off, solve
from anypage.design.spreading import spread
from anypage.resources.catalog.styles import find_style

Effort = Literal["quick", "full"]
_P = TypeVar("_P", Block, Item, Figure)
_MOST_TRIED: dict[Effort, int] = {"quick": 6, "full": 14}
_AT_EASE = 0.97  # below this scale a design is crowded, and loses `_CROWDED` for each tenth
_STILL_FITTING = 0.8  # an earlier arrangement is kept, unasked, down to this scale
_CROWDED, _AWKWARD = 0.45, 1.0
_OTHER_ARRANGEMENT = 1.06  # a later arrangement must allow type this much larger
_SAVING = 1.3  # or, in a flow, divide the number of pages by this
_LITTLE_WASTE = 0.25  # of each page; a flow that wastes no more needs no other arrangement
_READ_ON = 0.1  # what a second page costs where the reader expects to turn one
_LATER = 0.1  # and a later one must waste this much less
_EVEN, _PER_UNEVEN = 0.76, 6.0  # the share of its columns that a sheet should fill
_PROSE = 120  # characters an item, past which more columns save no room
_LEAVES_DIFFER = 1.2  # how much larger one leaf's type may be than another's
_PACKED, _SET = 0.5, 1.0  # square ems to a character: at the very least, and with margins
_ENLARGEMENTS = (1.42, 2, 2.83, 4)
_ANY_DATE = "Saturday 20 March"


class _Found(NamedTuple):
    merit: float
    setting: Setting
    pages: tuple[Page, ...]
    layouts: list[Layout]


def design(
    content: Content,
    pictures: Mapping[str, Asset],
    look: Look,
    *,
    decorate: bool = True,
    effort: Effort = "full",
) -> list[Draft]:
    """`look.variants` sound documents that hold the content and every picture, the best first.

    Without `decorate`, no word, digit or picture is added. Content that cannot be set legibly
    raises an InputError that says what would hold it.
    """
    if not (decorate or look.pages or look.like):
        with suppress(InputError):  # loose elements are one page, unless no page can hold them
            return design(content, pictures, replace(look, pages=1), decorate=False, effort=effort)
    job = prepare(content, pictures, look, decorate=decorate)
    named = _named(job)
    insisted = bool(look.design or look.template)
    if named and (insisted or named.name == OWN or _still_suits(job, named)):
        if found := _attempt(_plans(job, named), insist=insisted or named.name == OWN):
            return _drafts(job, [found], look.variants)
        if insisted:
            raise InputError(
                f"This is too much for the design {named.name!r} on {job.canvas}; "
                "shorten the text, choose a larger --size, or leave --design out."
            )
    if best := _search(job, look.variants, _MOST_TRIED[effort] + 2 * look.variants, named):
        drafts = _drafts(job, best, look.variants)
        return [replace(draft, notes=(*draft.notes, *_changes(job, draft))) for draft in drafts]
    raise InputError(_refusal(job))


def _changes(job: Job, draft: Draft) -> Iterator[str]:
    """A note where the design of an earlier page gave way to another."""
    wanted, chosen = job.wanted, draft.provenance["design"]
    if wanted.name in designs():
        yield f"The design {wanted.name!r} cannot hold this on {job.canvas}."
    elif wanted.theme and wanted.theme != chosen:
        yield (
            f"The design {wanted.theme!r} has no layout for this {job.category.name}, "
            f"so {chosen!r} takes its colours and type."
        )


def _still_suits(job: Job, template: Template) -> bool:
    """Whether an earlier design has this shape, and these sides."""
    is_sided = template.pages == "sides" and job.is_leaflet
    has_pages = choosing.has_its_sides if is_sided else choosing.has_its_pages
    return job.shape in template.shapes and has_pages(job, template)


def _named(job: Job) -> Template | None:
    wanted = job.wanted
    if wanted.template:
        return own_design(wanted.template)
    # A saved page may name a design that this release no longer has.
    known = wanted.name in designs() or not wanted.arrangement
    return find_design(wanted.name) if wanted.name and known else None


def _plans(job: Job, template: Template, kin: Template | None = None) -> list[Plan]:
    """A plan for each of a design's arrangements. `kin` lends its colours and type."""
    wanted = job.wanted
    chosen = replace(
        wanted,
        name=template.name,
        template=template.source if template.name == OWN else "",
        style=job.style and find_style(job.style).name,
        colors=theme.wished_colors(job) if not wanted.style or wanted.colors else (),
        theme=wanted.theme or (kin.name if kin else ""),
        palette=wanted.palette
        if wanted.arrangement
        else theme.palette_for(job, template) + wanted.seed,
    )
    kept = wanted.name == template.name and wanted.arrangement
    asked = [name for name in template.arrangements if name in job.content.wishes.devices]
    if job.wants("large-type") and job.is_read_on and "one-column" in template.arrangements:
        asked = asked or ["one-column"]
    order = sorted(asked or template.arrangements, key=lambda arrangement: arrangement != kept)
    worn = theme.theme_of(job, template, chosen)
    plans = (Plan(job, template, replace(chosen, arrangement=name), worn) for name in order)
    return list(map(in_reading_order, plans))


def _search(job: Job, count: int, most: int, kin: Template | None) -> list[_Found]:
    """The best `count` designs. Each is tried only while it could still beat those found."""
    listed = choosing.shortlist(job, designs().get(job.wanted.theme, kin))
    found: list[_Found] = []
    last_resorts = [entry for entry in listed[most:] if entry[1].general]
    for merit, template in (*listed[:most], *last_resorts):
        if len(found) >= count and found[count - 1].merit >= merit:
            break
        if sum(_is_flowed(entry.setting) for entry in found) > count:
            break  # what two flows both waste comes of the content
        if attempt := _attempt(_plans(job, template, kin)):
            found.append(attempt._replace(merit=merit + attempt.merit))
            found.sort(key=lambda entry: -entry.merit)
    return found[:count]


def _is_flowed(setting: Setting) -> bool:
    return setting.plan.template.pages == "flow" and len(setting.portions) > 1


def _attempt(plans: Sequence[Plan], *, insist: bool = False) -> _Found | None:
    """A design's best sound and whole setting. With `insist`, a faulty one will do."""
    faulty = None
    for merit, setting in _settings(plans):
        pages = setting.pages()
        if missing := left_off(setting.plan, pages):
            if insist:
                raise InputError(
                    f"The design {setting.plan.design.name!r} has no place for "
                    f"{', '.join(missing[:5])}; a template must print head(), logos(), "
                    "gallery(photos()) and blocks(rest())."
                )
            continue
        layouts = measure(pages, pixels=False)
        setting, pages, layouts = _aired(setting, pages, layouts)
        faults = faults_of(layouts)
        found = _Found(
            merit - judging.loss(setting, pages, layouts, faults), setting, pages, layouts
        )
        if not errors(faults):
            return found
        faulty = faulty or found
    return faulty if insist else None


def _aired(
    setting: Setting, pages: tuple[Page, ...], layouts: list[Layout]
) -> tuple[Setting, tuple[Page, ...], list[Layout]]:
    """The same with its spare room shared out. Only the pages that change are measured again."""
    aired = spread(setting, layouts)
    changed = {n: aired.page(n) for n, portion in enumerate(aired.portions) if portion.air}
    if not changed:
        return setting, pages, layouts
    measured = dict(zip(changed, measure(list(changed.values()), pixels=False), strict=True))
    pages = tuple(changed.get(n, page) for n, page in enumerate(pages))
    return aired, pages, [measured.get(n, layout) for n, layout in enumerate(layouts)]


def _settings(plans: Sequence[Plan]) -> Iterator[tuple[float, Setting]]:
    """The ways in which a design holds the job, the best first, each with its loss of merit."""
    job, kind = plans[0].job, plans[0].template.pages
    if kind == "deck":
        for setting in filter(None, map(deck, plans)):
            if len(setting.portions) == 1 or job.pages != 1:
                yield 0.0, setting
        return
    is_paged = bool(job.breaks or job.pages > 1)
    wholes = iter(()) if kind == "flow" and is_paged else _whole(plans)
    if kind != "flow" or job.pages == 1 or not (job.form.flows or is_paged):
        yield from wholes
        return
    # One page is best, unless it is so crowded that several full ones would be better.
    turning = _READ_ON if job.is_read_on else _CROWDED
    held = []
    for merit, setting in wholes:
        if merit > -turning:
            yield merit, setting
        else:
            held.append((merit, setting))
    awkward = []
    for setting, waste in _flows(plans):
        merit = 0.0 if is_paged else -turning - waste
        if setting.is_awkward:
            awkward.append((merit - _AWKWARD, setting))
            continue
        while held and held[0][0] >= merit:
            yield held.pop(0)
        # Another design would waste as much, and is not worth trying for that.
        yield merit + (0.0 if is_paged else min(waste, _usual_waste(setting))), setting
    yield from (*held, *awkward)


def _usual_waste(setting: Setting) -> float:
    return _LITTLE_WASTE * len(setting.portions)


def _flows(plans: Sequence[Plan]) -> Iterator[Flowed]:
    """Each arrangement over pages. A later one must fill them better, or save many."""
    job = plans[0].job
    is_prose = len(job.text) > _PROSE * sum(len(block.items) for block in job.content.blocks)
    ranked: list[tuple[float, Flowed]] = []
    # Three columns can save a second page, but are too narrow to read on through several.
    plans = [plans[0], *(p for p in plans[1:] if p.design.arrangement != "three-columns")]
    for n, found in enumerate(filter(None, map(flow, plans))):
        is_fine = found.waste <= _usual_waste(found.setting) and (
            job.pages or is_prose or job.is_read_on
        )
        if not ranked and (job.wanted.arrangement or is_fine):
            yield found
        else:
            pages = job.pages or len(found.setting.portions) * (_SAVING if n else 1)
            ranked.append((job.page_cost * pages + found.waste + n * _LATER, found))
    yield from (found for _, found in sorted(ranked, key=lambda entry: entry[0]))


def _whole(plans: Sequence[Plan]) -> Iterator[tuple[float, Setting]]:
    """Settings of the whole content on one page, on two sides, or on a front and its leaves.

    They are ranked with a stand-in for each date, so that changing one never changes the design.
    """
    job, sides = plans[0].job, len(_portions(plans[0]))
    may_flow = plans[0].template.pages == "flow" and job.form.flows and job.pages != 1
    needed = len(job.text) * job.form.least_px(job.canvas) ** 2 * (_SET if may_flow else _PACKED)
    if needed > sides * job.canvas.width * job.canvas.height:
        return
    blocks = map_parts(Content(blocks=job.blocks), _undated).blocks
    undated = job._replace(content=map_parts(job.content, _undated), blocks=blocks)
    kept = job.wanted.arrangement == plans[0].design.arrangement and _solved(plans[:1])[0]
    if kept and (kept.scale >= _STILL_FITTING or len(plans) == 1):
        yield 0.0, kept
    solved = enumerate(_solved([plan._replace(job=undated) for plan in plans]))
    ranked = sorted(
        ((_ease(setting) / _OTHER_ARRANGEMENT**n, n, setting) for n, setting in solved if setting),
        key=lambda entry: -entry[0],
    )
    for _, n, setting in ranked:
        if may_flow and setting.is_awkward:
            continue
        merit = -10 * _CROWDED * max(0.0, _AT_EASE - setting.scale)
        merit -= _PER_UNEVEN * may_flow * max(0.0, _EVEN - setting.evenness)
        real = setting if undated.content == job.content else _solved(plans[n : n + 1])[0]
        if real:
            yield merit, real._replace(plan=plans[n])


def _ease(setting: Setting) -> float:
    """What a setting is worth. Past the size that a design was drawn for, more gains little."""
    return min(setting.scale, math.sqrt(setting.scale)) * math.pow(setting.evenness, 0.6)


def _portions(plan: Plan) -> tuple[Portion, ...]:
    job = plan.job
    if plan.template.pages == "sides":
        return Portion(job.blocks, 1, 2), Portion(job.blocks, 2, 2)
    if not job.breaks:
        return (Portion(job.blocks),)
    pages = pages_of(job.blocks)
    return tuple(
        Portion(blocks, n + 1, len(pages), leaf=n > 0, photos=job.photos[n :: len(pages)])
        for n, blocks in enumerate(pages)
    )


def _solved(plans: Sequence[Plan]) -> list[Setting | None]:
    portions = _portions(plans[0])
    sizes = iter(solve([Trial.of(plan, portion) for plan in plans for portion in portions]))
    found: list[Setting | None] = []
    for plan in plans:
        solved = tuple(filter(None, islice(sizes, len(portions))))
        if len(solved) < len(portions):
            found.append(None)
        elif portions[-1].leaf:  # the front has a scale of its own
            found.append(Setting(plan, portions, (solved[0], *alike(solved[1:], _LEAVES_DIFFER))))
        else:
            found.append(Setting(plan, portions, alike(solved)))
    return found


def _undated(part: _P) -> _P:
    if isinstance(part, Item) and part.kind == "date" and part.value:
        return replace(part, value=_ANY_DATE)
    return part


def _drafts(job: Job, found: list[_Found], count: int) -> list[Draft]:
    """`count` drafts. When the designs run out, they come again in their other palettes."""
    drafts = []
    for n in range(count):
        _, setting, pages, layouts = found[n % len(found)]
        measured = tuple(zip(pages, layouts, strict=True))
        if turn := n // len(found):
            plan = setting.plan
            choice: Design = replace(plan.design, palette=plan.design.palette + turn)
            plan = plan._replace(design=choice, theme=theme.theme_of(job, plan.template, choice))
            setting = setting._replace(plan=plan)
            pages = setting.pages()
        drafts.append(replace(_draft(job, setting, pages), measured=measured))
    return drafts


def _draft(job: Job, setting: Setting, pages: tuple[Page, ...]) -> Draft:
    choice = setting.plan.design
    named = {part.image for part in parts_of(job.content) if not isinstance(part, Block)}
    pictures = {key: asset for key, asset in job.assets.items() if key in named}
    provenance: dict[str, object] = {
        "engine": "composer",
        "category": job.category.name,
        "design": choice.name,
        "skeleton": choice.arrangement,
        "style": choice.style or next(iter(setting.plan.template.styles), ""),
        "scale": round(setting.scale, 2),
        "seed": choice.seed,
    }
    content = job.content
    if job.is_deck and job.pages == len(pages) == own_count(job):
        # The content's own parts meet the wish, which must not hold back one that is added later.
        content = replace(content, wishes=replace(content.wishes, pages=0))
        choice = replace(choice, pages=0)
    document = Document(pages, content, choice, pictures, _speaker_notes(job, setting.portions))
    return Draft(document, (), provenance, tuple(judging.unmet_wishes(setting)))


def _speaker_notes(job: Job, portions: Sequence[Portion]) -> tuple[str, ...]:
    """Each page's notes: those of the blocks that start on it, and on the first, all the others."""
    waiting = {block.id: block.notes for block in job.content.blocks if block.notes}
    pages = []
    for portion in portions:
        blocks = (
            *filter(None, [portion.heading]),
            *(portion.blocks if portion.flow is None else portion.flow),
        )
        pages.append([waiting.pop(block.id) for block in blocks if block.id in waiting])
    pages[0] = [job.content.notes, *pages[0], *waiting.values()]
    notes = tuple("\n\n".join(filter(None, page)) for page in pages)
    return notes if any(notes) else ()


def _refusal(job: Job) -> str:
    """Why there is no document, with a size that was tried and does hold the content."""
    canvas = job.canvas
    where = (
        f"{job.pages} page(s) of {canvas}" if job.pages else f"one {job.category.name} of {canvas}"
    )
    opening = f"This is too much to set legibly on {where}"
    more = (
        "ask for more with --pages" if job.pages or not job.form.flows else "split its longest part"
    )
    for factor in _ENLARGEMENTS:
        width, height = (round(side * math.sqrt(factor)) for side in (canvas.width, canvas.height))
        if max(width, height) > 6000:
            break
        size = Canvas(width, height, canvas.dpi)
        if job.form.least_px(size) > 0.98 * math.sqrt(factor) * job.form.least_px(canvas):
            break  # the smallest legible type grows as fast as the page
        if _search(job._replace(canvas=size), 1, 0, None):
            dpi = f"@{size.dpi:g}" if Canvas.parse(str(size)) != size else ""
            return f"{opening}; --size {size}{dpi} would hold it, or shorten the text, or {more}."
    return f"{opening}; shorten the text, {more}, or make it a document with --category report."
