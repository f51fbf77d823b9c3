"""Solving plans in the browser: for each, the scale at which it just fills the canvas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from anypage import browser, quality
from anypage.composer import ranking, setting
from anypage.composer.page import Job, Plan
from anypage.composer.skeletons import SKELETONS
from anypage.core.document import Page
from anypage.core.layout import Layout

_MOST_SCALE = 2.4
_ROUNDS = 4  # after these, only plans that have yet to fit are tried again
_MOST_ROUNDS = 10
_SNUG = 0.965  # a page filled this far is solved
_CHARACTER_AREA = 0.85  # in square ems, at the very least, with its share of leading and margins


class Candidate(NamedTuple):
    """A sound page."""

    score: float
    plan: Plan
    scale: float
    layout: Layout


@dataclass
class _Solution:
    """A plan, and what is known of the largest scale at which it fits."""

    plan: Plan
    guess: float | None = 1.0  # the scale to try next, or None when there is no more to learn
    fits: float = 0.0
    filled: float = 0.0  # the share of the height that it takes at that scale
    fails: float = math.inf

    def learn(self, fill: float, spilt: bool, least: float, most: float) -> None:
        """Take in that the guess filled `fill` of the height, and choose the next."""
        tried = self.guess or least
        if fill <= 1 and not spilt:
            self.fits, self.filled = tried, fill
        else:
            self.fails = tried
        # Height grows with about the 1.4th power of the scale, as lines both grow and wrap.
        guess = tried * (0.985 / max(fill, 0.05)) ** (1 / 1.4)
        if spilt:
            guess = min(guess, tried * 0.84)
        if not self.fits < guess < self.fails * 0.985:
            guess = math.sqrt(self.fits * self.fails) if self.fits else self.fails * 0.9
        guess = min(most, max(least, guess))
        solved = self.fits == tried and fill > _SNUG
        self.guess = None if solved or guess < self.fits * 1.015 or guess >= self.fails else guess


def solve(job: Job, plans: Sequence[Plan], wanted: int) -> list[Candidate]:
    """The sound pages among `plans`, the best first. The less promising half is dropped early."""
    area = job.canvas.width * job.canvas.height
    if len(job.content.text) * _CHARACTER_AREA * job.least_unit**2 > area:
        return []
    # Below the scale at which body text stops shrinking, spacing and large type still can.
    least = 0.6 * job.least_unit / job.usual_unit
    solutions, trials = _distinct(job, plans)
    keep = max(2 * wanted + 1, len(plans) // 2)
    unsolved = solutions
    for finished in range(1, _MOST_ROUNDS + 1):
        for solution, layout in zip(unsolved, browser.measure(trials), strict=True):
            fill, most = layout.nodes[0].box.h / job.canvas.height, _most_scale(job, solution.plan)
            solution.learn(fill, ranking.spills(layout), least, most)
        solutions.sort(key=lambda s: -s.plan.prior - ranking.scale_merit(s.guess or s.fits or 1e-3))
        unsolved = [solution for solution in solutions[: keep + 2] if solution.guess]
        if finished >= _ROUNDS:
            enough = sum(bool(solution.fits) for solution in solutions) > wanted + 1
            unsolved = [solution for solution in unsolved if not solution.fits and not enough]
        if not unsolved:
            break
        trials = [setting.trial(job, s.plan, s.guess or least, free=True) for s in unsolved]
    return _ranked(job, [solution for solution in solutions if solution.fits][:keep])


def judge(job: Job, trials: Sequence[tuple[Plan, float]]) -> list[Candidate | None]:
    """Measure and score plans at their scales as real pages. An unsound one gives None."""
    layouts = browser.measure([setting.trial(job, *trial, free=False) for trial in trials])
    judged: list[Candidate | None] = []
    for (plan, scale), layout in zip(trials, layouts, strict=True):
        # No arrangement can supply a missing font, so that fault is left for the caller to report.
        faults = [fault for fault in quality.inspect(layout) if fault.code != "missing-glyphs"]
        score = plan.prior + ranking.merit(job, layout, scale)
        score += 0.03 * (plan.stretch > 1) - 0.3 * bool(faults)
        sound = all(fault.severity != "error" for fault in faults)
        judged.append(Candidate(score, plan, scale, layout) if sound else None)
    return judged


def _most_scale(job: Job, plan: Plan) -> float:
    """A letter is rightly short, and a photo behind the words fills the page by itself."""
    at_ease = job.form.packed or SKELETONS[plan.skeleton].picture == "photo"
    return ranking.SPARSE if at_ease else _MOST_SCALE


def _distinct(job: Job, plans: Sequence[Plan]) -> tuple[list[_Solution], list[Page]]:
    """The plans that give different pages, with their first trials. Many versions coincide."""
    pages: dict[str, tuple[_Solution, Page]] = {}
    for plan in plans:
        trial = setting.trial(job, plan, 1.0, free=True)
        pages.setdefault(trial.html, (_Solution(plan), trial))
    return [solution for solution, _ in pages.values()], [trial for _, trial in pages.values()]


def _ranked(job: Job, solutions: list[_Solution]) -> list[Candidate]:
    """The sound solutions by score. One with room to spare is also tried with wider spacing."""
    trials = [(s.plan, s.fits) for s in solutions]
    trials += [
        (s.plan._replace(stretch=min(2.0, 1 + 1.9 * (0.98 / max(0.1, s.filled) - 1))), s.fits)
        for s in solutions
        if s.filled < 0.93
        and s.fits < ranking.SPARSE
        and SKELETONS[s.plan.skeleton].picture == "small"
    ]
    return sorted(filter(None, judge(job, trials)), key=lambda candidate: -candidate.score)
