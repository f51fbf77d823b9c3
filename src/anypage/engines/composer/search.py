"""The search: solve each plan's scale in the browser, rank the sound pages, finish the best."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from anypage import browser, quality
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Draft
from anypage.core.errors import InputError
from anypage.core.layout import Layout
from anypage.core.outline import Outline
from anypage.core.requests import Look
from anypage.engines.composer import ranking, setting
from anypage.engines.composer.content import Content, prepare
from anypage.engines.composer.page import Job, Plan
from anypage.engines.composer.plans import plans
from anypage.engines.composer.subject import Subject, subject_of
from anypage.engines.composer.theme import Theme, themes
from anypage.resources.catalog.categories import find_category
from anypage.resources.catalog.forms import Form, forms

Effort = Literal["quick", "full"]
_PLANS: dict[Effort, int] = {"quick": 3, "full": 16}
_MOST_SCALE = 2.3
_ROUNDS = 4
_SNUG = 0.965  # a page filled this far is solved
_POOR = 0.1  # a best score under this widens the search
_CAPACIOUS = ("letterhead", "strip", "type", "band", "split-end", "sidebar", "panel", "hero")
_AIRY = ("hero", "split-end", "framed", "poster", "medallion", "type", "card", "showcase")
_ANNOUNCEMENT = (
    "paragraph",
    "facts",
    "offer",
    "contacts",
    "note",
    "qr",
    "quote",
    "entries",
    "tags",
)
_LARGER = (1.3, 1.7, 2.2, 3, 4.5, 8, 16, 40)


@dataclass
class _Solution:
    """A plan, and what is known of the largest scale at which it fits."""

    plan: Plan
    guess: float | None = 1.0  # the scale to try next, or None when there is no more to learn
    fits: float = 0.0
    fails: float = math.inf

    def learn(self, fill: float, spilt: bool, least: float) -> None:
        """Take in that the guess filled `fill` of the height, and choose the next."""
        tried = self.guess or least
        if fill <= 1 and not spilt:
            self.fits = tried
        else:
            self.fails = tried
        # Height grows with about the 1.4th power of the scale, as lines both grow and wrap.
        guess = tried * (0.985 / max(fill, 0.05)) ** (1 / 1.4)
        if spilt:
            guess = min(guess, tried * 0.84)
        if not self.fits < guess < self.fails * 0.985:
            guess = math.sqrt(self.fits * self.fails) if self.fits else self.fails * 0.9
        guess = min(_MOST_SCALE, max(least, guess))
        solved = self.fits == tried and fill > _SNUG
        self.guess = None if solved or guess < self.fits * 1.015 or guess >= self.fails else guess

    @property
    def promise(self) -> float:
        return self.plan.prior + 1.5 * min(0.0, math.log(self.guess or self.fits or 1e-3))


class _Candidate(NamedTuple):
    score: float
    plan: Plan
    scale: float
    layout: Layout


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
    look = Look(
        category.name,
        look.styles or category.styles,
        look.canvas,
        look.brand,
        look.colors,
        look.seed,
        look.variants,
    )
    canvas = look.canvas or Canvas.parse(category.size)
    content = prepare(outline, pictures, look.brand.logo)
    form = _form_for(category.form, content)
    subject = subject_of(content, category, form) if decorate else Subject()
    job = Job(content, canvas, category.name, form, decorate, look.seed, subject)
    rng = random.Random(f"{look.seed} {outline.title}")
    palettes = themes(look, job.form, content, rng)
    preferred: dict[str, tuple[str, ...]] = dict(category.treatments.items())
    count = _PLANS[effort] + 3 * (look.variants - 1)
    every = plans(job, palettes, preferred, 1000, rng)
    found = _search(job, every[:count], look.variants)
    if not found or found[0].score < _POOR or found[0].scale > 1.1 * form.growth:
        found += _search(
            job, _second_thoughts(every[count:], found)[: count // 2 + 2], look.variants
        )
        found.sort(key=lambda candidate: -candidate.score)
    if not found:
        raise InputError(_refusal(job, palettes, preferred))
    return [
        _draft(job, candidate, palettes[number % len(palettes)])
        for number, candidate in enumerate(_varied(found, look.variants))
    ]


def _form_for(name: str, content: Content) -> Form:
    """The category's form, unless there is far too little or too much to say for it."""
    form, length = forms()[name], len(content.text)
    if form.announces and length < 200 and all(b.role in _ANNOUNCEMENT for b in content.blocks):
        return forms()["poster"]
    return forms()["brochure"] if form.display and length > 900 else form


def _search(job: Job, tried: list[Plan], wanted: int) -> list[_Candidate]:
    """The sound pages among `tried`, each at the scale that fills the canvas, the best first."""
    # Below the scale at which body text stops shrinking, spacing and large type still can.
    least = 0.6 * job.least_unit / job.usual_unit
    if len(job.content.text) * 0.45 * job.least_unit**2 > job.canvas.width * job.canvas.height:
        return []
    solutions = [_Solution(plan) for plan in tried]
    keep = max(wanted + 2, len(solutions) // 2 + 1)
    for number in range(3 * _ROUNDS):
        if number:
            solutions.sort(key=lambda solution: -solution.promise)
        unsolved = [s for s in solutions[: keep + 3 if number else None] if s.guess]
        if number >= _ROUNDS:
            settled = sum(bool(s.fits) for s in solutions) >= min(keep, wanted + 2)
            unsolved = [s for s in unsolved if not s.fits and not settled]
        if not unsolved:
            break
        trials = [setting.trial(job, s.plan, s.guess or least, free=True) for s in unsolved]
        for solution, layout in zip(unsolved, browser.measure(trials), strict=True):
            fill = layout.nodes[0].box.h / job.canvas.height
            solution.learn(fill, ranking.spills(layout), least)
    return _ranked(job, [s for s in solutions if s.fits][:keep])


def _ranked(job: Job, solutions: list[_Solution]) -> list[_Candidate]:
    layouts = browser.measure([setting.trial(job, s.plan, s.fits, free=False) for s in solutions])
    found = []
    for solution, layout in zip(solutions, layouts, strict=True):
        # No arrangement can supply a missing font, so that fault is left for the caller to report.
        faults = [fault for fault in quality.inspect(layout) if fault.code != "missing-glyphs"]
        if not any(fault.severity == "error" for fault in faults):
            score = solution.plan.prior + ranking.merit(job, layout, solution.fits)
            found.append(
                _Candidate(score - 0.3 * bool(faults), solution.plan, solution.fits, layout)
            )
    return sorted(found, key=lambda candidate: -candidate.score)


def _second_thoughts(untried: list[Plan], found: list[_Candidate]) -> list[Plan]:
    """More plans: those that hold the most or, if the best so far is half empty, the least."""
    sparse = bool(found) and found[0].scale > 1
    names = _AIRY if sparse else _CAPACIOUS
    plans = [plan for plan in untried if plan.skeleton in names and (sparse or plan.columns > 1)]
    firsts = {plan.skeleton: plan for plan in reversed(plans)}
    return [firsts[name] for name in names if name in firsts]


def _varied(found: list[_Candidate], count: int) -> list[_Candidate]:
    """`count` candidates by rank, with no skeleton twice while another is left."""
    seen: dict[str, int] = {}
    turns = []
    for candidate in found:
        family = candidate.plan.skeleton.removesuffix("-end")
        seen[family] = seen.get(family, -1) + 1
        turns.append(seen[family])
    ordered = [found[i] for i in sorted(range(len(found)), key=turns.__getitem__)]
    return [ordered[number % len(ordered)] for number in range(count)]


def _draft(job: Job, candidate: _Candidate, theme: Theme) -> Draft:
    plan = candidate.plan._replace(theme=theme)
    document, treatments = setting.finished(job, plan, candidate.scale, candidate.layout)
    provenance: dict[str, object] = {
        "engine": "composer",
        "category": job.category,
        "style": theme.style.name,
        "skeleton": plan.skeleton,
        "treatments": treatments,
        "scale": round(candidate.scale, 2),
        "seed": job.seed,
    }
    return Draft(document, (), provenance)


def _refusal(job: Job, palettes: list[Theme], preferred: Mapping[str, tuple[str, ...]]) -> str:
    """Why there is no page, with a size that was tried and does hold the content."""
    canvas = job.canvas
    opening = f"This is too much to set legibly on {canvas}"
    for factor in _LARGER:
        side = math.sqrt(canvas.width * canvas.height) * factor
        aspect = (canvas.width / canvas.height) ** (1 if factor < 2 else 0.3)
        if max(side * aspect**0.5, side / aspect**0.5) > 6000:
            break
        larger = job._replace(
            canvas=Canvas(round(side * aspect**0.5), round(side / aspect**0.5), canvas.dpi)
        )
        every = plans(larger, palettes, preferred, 1000, random.Random(0))
        if _search(larger, _second_thoughts(every, [])[:2], 1):
            dpi = f"@{canvas.dpi:g}" * (Canvas.parse(str(larger.canvas)) != larger.canvas)
            return f"{opening}; --size {larger.canvas}{dpi} would hold it, or shorten the text."
        if larger.least_unit > 1.05 * job.least_unit * factor**0.5 and factor > 2:
            break  # from here on the smallest legible type grows as fast as the page
    pages = max(2, math.ceil(len(job.content.text) / 5000))
    return f"{opening}, or on any one page; split it over about {pages} pages of --size a4."
