"""Solving trial pages in the browser, and checking what comes of them."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from anypage import browser, quality
from anypage.core.addresses import parts_of, texts_of
from anypage.core.content import Figure, Item
from anypage.core.document import Page
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.design.portions import Portion, Sizes
from anypage.design.rendering import Plan, render
from anypage.design.sections import has_long_lists

_AIRY = 1.2  # forms that swell no more than this look best with room left over
_SHOWN = re.compile(r'data-(?:text|picture)="([^"]+)"')
# No arrangement can supply these, so they are left for the caller to report.
_NOT_THE_DESIGNS = ("missing-glyphs", "picture-missing")


class Trial(NamedTuple):
    """A portion to solve, between two scales."""

    plan: Plan
    portion: Portion
    least: float
    most: float

    @classmethod
    def of(cls, plan: Plan, portion: Portion) -> "Trial":
        """The trial over all the scales that a plan allows."""
        own = plan.of(portion)
        return cls(plan, portion, own.least_scale, own.most_scale(portion))


class Setting(NamedTuple):
    """A plan whose every portion has been solved."""

    plan: Plan
    portions: tuple[Portion, ...]
    sizes: tuple[Sizes, ...]

    @property
    def scale(self) -> float:
        """That of the design's own pages: a leaf is the same behind any front."""
        pairs = zip(self.portions, self.sizes, strict=True)
        return min(sizes.scale for portion, sizes in pairs if not portion.leaf)

    @property
    def evenness(self) -> float:
        """The least share of a page's columns that is filled. Lists set across them fill all."""
        is_across = has_long_lists(self.plan.job.blocks)
        return 1.0 if is_across else min(sizes.evenness for sizes in self.sizes)

    @property
    def is_awkward(self) -> bool:
        return any(sizes.awkward for sizes in self.sizes)

    def page(self, index: int) -> Page:
        return render(self.plan, self.portions[index], self.sizes[index]).page

    def pages(self) -> tuple[Page, ...]:
        return tuple(map(self.page, range(len(self.portions))))


@cache
def script(name: str) -> str:
    """The source of a function in js/."""
    return files(__package__).joinpath("js", f"{name}.js").read_text("utf-8")


def solve(trials: Sequence[Trial]) -> list[Sizes | None]:
    """The sizes at which each trial just fits, or None where it cannot."""
    jobs = [
        (
            render(plan, portion).page,
            {"least": least, "most": most, "growth": _growth(plan, portion)},
        )
        for plan, portion, least, most in trials
    ]
    answers = browser.run_script(script("solve"), jobs)
    return [Sizes(*answer) if answer[0] else None for answer in answers]


def _growth(plan: Plan, portion: Portion) -> float:
    """Above a scale of 1, type takes this power of the room, and the rest is air."""
    job = plan.job
    return (
        1.0
        if job.wants("large-type")
        else 0.85
        if portion.leaf or job.form.swells > _AIRY
        else 0.65
    )


def alike(solved: Sequence[Sizes], leeway: float = 1.0) -> tuple[Sizes, ...]:
    """The pages of one document, with scales no more than `leeway` times the smallest."""
    most = leeway * min(sizes.scale for sizes in solved)
    return tuple(sizes._replace(scale=min(most, sizes.scale)) for sizes in solved)


def left_off(plan: Plan, pages: Sequence[Page]) -> list[str]:
    """The addresses of the texts, and ids of the pictures, that the pages do not show."""
    job = plan.job
    shown = {address for page in pages for address in _SHOWN.findall(page.html)}
    parts = (*parts_of(job.content), *job.logos)
    pictures = [part.id for part in parts if isinstance(part, Item | Figure) and part.image]
    return [address for address in (*texts_of(job.content), *pictures) if address not in shown]


def faults_of(layouts: Sequence[Layout]) -> list[Fault]:
    """The faults that another design or scale might not have."""
    faults = (fault for layout in layouts for fault in quality.inspect(layout))
    return [fault for fault in faults if fault.code not in _NOT_THE_DESIGNS]
