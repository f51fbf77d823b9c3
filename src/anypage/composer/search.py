"""The search: plan, solve, rank, and finish the best."""

import math
import random
from collections import Counter
from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from anypage.composer import setting
from anypage.composer.content import Content, prepare
from anypage.composer.page import Job, Plan
from anypage.composer.plans import plans, second_thoughts
from anypage.composer.ranking import SPARSE
from anypage.composer.solving import Candidate, judge, solve
from anypage.composer.subject import Subject, subject_of
from anypage.composer.theme import Theme, themes
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Draft
from anypage.core.errors import InputError
from anypage.core.outline import Outline
from anypage.core.requests import Look
from anypage.resources.catalog.categories import find_category
from anypage.resources.catalog.forms import Form, forms

Effort = Literal["quick", "full"]
_PLANS: dict[Effort, int] = {"quick": 3, "full": 18}
_POOR = 0.1  # a best score under this widens the search
_LONG_SHOT = 0.5  # a plan this far behind the favourite waits for the wider search
_ENLARGEMENTS = (1.3, 1.7, 2.2, 3, 4.5, 8, 16, 40)
_LARGEST_SIDE = 6000
_CHARACTERS_ON_A4 = 5000
# Without any of these, a few lines are an announcement, whatever their category.
_DOCUMENT_ROLES = (
    "list",
    "checklist",
    "entries",
    "priced",
    "figures",
    "chart",
    "steps",
    "schedule",
    "cards",
    "table",
    "week",
    "fields",
)


def design(
    outline: Outline,
    pictures: Mapping[str, Asset],
    look: Look,
    *,
    decorate: bool = True,
    effort: Effort = "full",
) -> list[Draft]:
    """`look.variants` sound pages that hold the outline and every picture, the best first.

    Without `decorate`, no word, digit or picture is added. Content that cannot be set legibly
    raises an InputError that names a size which would hold it.
    """
    category = find_category(look.category or "flyer")
    content = prepare(outline, pictures, look.brand.logo)
    form = _form_for(category.form, content)
    subject = subject_of(content, category, form) if decorate else Subject()
    canvas = look.canvas or Canvas.parse(category.size)
    job = Job(content, canvas, category, form, decorate, look.seed, subject)
    palettes = themes(look.styles or category.styles, look, form, content)
    every = plans(job, palettes[0], random.Random(f"{look.seed} {outline.title}"))
    found = _search(job, every, _PLANS[effort] + 2 * (look.variants - 1), look.variants)
    if not found:
        raise InputError(_refusal(job, palettes[0]))
    return [_draft(job, c) for c in _recoloured(job, _varied(found, look.variants), palettes)]


def _form_for(name: str, content: Content) -> Form:
    """The category's form, unless there is far too little or too much to say for it."""
    form, length = forms()[name], len(content.text)
    if form.display and length > 900:
        return forms()["brochure"]
    if (
        form.announces
        and length < 200
        and not any(b.role in _DOCUMENT_ROLES for b in content.blocks)
    ):
        return forms()["poster"]
    if form.announces and length < (450 if content.photos else 260):  # there is room for a picture
        skeletons = form.skeletons | {"hero": 1.05, "window": 0.9, "split": 1.05}
        return replace(
            form, photo=max(form.photo, 0.32), art=form.art and 0.24, skeletons=skeletons
        )
    return form


def _search(job: Job, every: list[Plan], count: int, wanted: int) -> list[Candidate]:
    """The sound pages among the likeliest `count` plans and, if none is good, some others."""
    least = max(plan.prior for plan in every) - _LONG_SHOT * wanted
    first = [plan for plan in every[:count] if plan.prior > least]
    found = solve(job, first, wanted)
    if found and found[0].score >= _POOR and found[0].scale <= SPARSE:
        return found
    sparse = bool(found) and found[0].scale > 1
    untried = [plan for plan in every if plan not in first]
    others = second_thoughts(untried, sparse=sparse)[: count // 2 + 2 if found else None]
    return sorted(found + solve(job, others, wanted), key=lambda candidate: -candidate.score)


def _varied(found: list[Candidate], count: int) -> list[Candidate]:
    """`count` candidates by rank. A skeleton comes again only ahead of a far worse one."""
    seen: Counter[str] = Counter()
    ranked = []
    for candidate in found:
        family = candidate.plan.skeleton.removesuffix("-end")
        ranked.append((1.5 * seen[family] - candidate.score, candidate))
        seen[family] += 1
    ranked.sort(key=lambda entry: entry[0])
    return [ranked[number % len(ranked)][1] for number in range(count)]


def _recoloured(job: Job, candidates: list[Candidate], palettes: list[Theme]) -> list[Candidate]:
    """Each candidate after the first in another palette and motif, where it is sound in them."""
    first, *others = candidates
    changed = [c.plan._replace(theme=palettes[n % len(palettes)]) for n, c in enumerate(others, 1)]
    judged = judge(job, [(plan, c.scale) for plan, c in zip(changed, others, strict=True)])
    return [first, *(new or old for new, old in zip(judged, others, strict=True))]


def _draft(job: Job, candidate: Candidate) -> Draft:
    _, plan, scale, layout = candidate
    page, treatments = setting.finished(job, plan, scale, layout)
    provenance: dict[str, object] = {
        "engine": "composer",
        "category": job.category.name,
        "style": plan.theme.style.name,
        "skeleton": plan.skeleton,
        "treatments": treatments,
        "scale": round(scale, 2),
        "seed": job.seed,
    }
    return Draft.of(page, (), provenance)


def _refusal(job: Job, theme: Theme) -> str:
    """Why there is no page, with a size that was tried and does hold the content."""
    canvas = job.canvas
    opening = f"This is too much to set legibly on {canvas}"
    for factor in _ENLARGEMENTS:
        side = math.sqrt(canvas.width * canvas.height) * factor
        stretch = (canvas.width / canvas.height) ** (0.5 if factor < 2 else 0.15)
        if side * max(stretch, 1 / stretch) > _LARGEST_SIDE:
            break
        size = Canvas(round(side * stretch), round(side / stretch), canvas.dpi)
        larger = job._replace(canvas=size)
        if solve(
            larger, second_thoughts(plans(larger, theme, random.Random(0)), sparse=False)[:2], 1
        ):
            dpi = f"@{size.dpi:g}" * (Canvas.parse(str(size)) != size)
            return f"{opening}; --size {size}{dpi} would hold it, or shorten the text."
        if factor > 2 and larger.least_unit > 1.05 * job.least_unit * factor**0.5:
            break  # from here on, the smallest legible type grows as fast as the page
    pages = max(2, math.ceil(len(job.content.text) / _CHARACTERS_ON_A4))
    return f"{opening}, or on any one page; split it over about {pages} pages of --size a4."
