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
        return cls(plan, portion, plan.least_scale, plan.most_scale)


class Setting(NamedTuple):
    """A plan whose every portion has been solved."""

    plan: Plan
    portions: tuple[Portion, ...]
    sizes: tuple[Sizes, ...]

    @property
    def scale(self) -> float:
        return min(sizes.scale for sizes in self.sizes)

    def pages(self) -> tuple[Page, ...]:
        pairs = zip(self.portions, self.sizes, strict=True)
        return tuple(render(self.plan, portion, sizes).page for portion, sizes in pairs)


@cache
def script(name: str) -> str:
    """The source of a function in js/."""
    return files(__package__).joinpath("js", f"{name}.js").read_text("utf-8")


def solve(trials: Sequence[Trial]) -> list[Sizes | None]:
    """The sizes at which each trial just fits, or None where it cannot."""
    jobs = [
        (render(trial.plan, trial.portion).page, {"least": trial.least, "most": trial.most})
        for trial in trials
    ]
    answers = browser.run_script(script("solve"), jobs)
    return [Sizes(*answer) if answer[0] else None for answer in answers]


def alike(solved: Sequence[Sizes]) -> tuple[Sizes, ...]:
    """The pages of one document, all with the smallest of their scales."""
    scale = min(sizes.scale for sizes in solved)
    return tuple(sizes._replace(scale=scale) for sizes in solved)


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
