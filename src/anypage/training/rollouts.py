"""Judging a model's raw replies in the browser, a batch at a time. It needs no training library.

targets = [Target(Canvas(800, 600), texts=("Spring Fair",))] * len(replies)
rewards = [rollout.reward() for rollout in measure_replies(replies, targets)]
"""

from collections.abc import Iterable, Sequence
from itertools import tee
from typing import Literal

from msgspec import Struct

from anypage.browser import measure, measure_each
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.layout import Layout
from anypage.core.requests import ComposeRequest, MakeRequest, Request
from anypage.dialect import parse
from anypage.prompts import name_pictures, read_reply, to_document
from anypage.quality import is_sound
from anypage.quality.goal import Goal
from anypage.quality.height import NO_PAGE_HEIGHT, height
from anypage.quality.placement import placement
from anypage.quality.reward import DEFAULT_CURVE, Curve, paper_reward, reward

RewardKind = Literal["sound", "paper"]


class Target(Struct, frozen=True):
    """A page's canvas, and what its task asks of it.

    `compose` has `texts` and `pictures` to hold exactly once. `make` has an `intention`, and may
    have the HTML of a `reference` that fulfils it. `derender` has only the `reference` to copy.
    """

    canvas: Canvas
    texts: tuple[str, ...] = ()
    pictures: tuple[Asset, ...] = ()
    intention: str = ""
    reference: str = ""

    @classmethod
    def of(cls, request: Request, canvas: Canvas, reference: str = "") -> "Target":
        """What a request asks of a page on `canvas`."""
        if isinstance(request, ComposeRequest):
            return cls(canvas, request.texts, tuple(request.pictures.values()))
        if isinstance(request, MakeRequest):
            return cls(canvas, intention=request.brief, reference=request.brief and reference)
        return cls(canvas, reference=reference)


class Rollout(Struct, frozen=True):
    """One unrepaired reply. It has no layout if it is not a whole page or cannot be rendered."""

    layout: Layout | None = None
    placed: float = 0.0
    goal: Goal = Goal()

    def reward(self, kind: RewardKind = "sound", curve: Curve = DEFAULT_CURVE) -> float:
        """The paper's reward or ours; 0 without a layout."""
        if self.layout is None:
            return 0.0
        if kind == "paper":
            return paper_reward(self.layout, curve=curve)
        return reward(self.layout, self.goal, curve=curve)

    def statistics(self) -> dict[str, float]:
        """Figures to watch during training. As in `eval`, no page is the worst on each."""
        return {
            "rendered": float(self.layout is not None),
            "height": height(self.layout) if self.layout else NO_PAGE_HEIGHT,
            "sound": float(self.layout is not None and is_sound(self.layout)),
            "placed": self.placed,
        }


def measure_replies(replies: Sequence[str], targets: Sequence[Target]) -> list[Rollout]:
    """Lay out each reply against its target.

    A page is blamed only if it hangs or crashes the browser when tried again alone. Any other
    failure of the browser raises BrowserError, so that it never passes for a bad answer.
    """
    goals = _goals(targets)
    pages, ahead = tee(read_page(*pair) for pair in zip(replies, targets, strict=True))
    layouts = measure_each(filter(None, ahead), most=len(replies))
    rollouts = []
    for page, target in zip(pages, targets, strict=True):
        layout, goal = next(layouts) if page else None, goals[target]
        if isinstance(layout, Layout):
            placed = placement(layout, goal.texts, goal.pictures)
            rollouts.append(Rollout(layout, placed.share, goal))
        else:
            rollouts.append(Rollout())
    return rollouts


def _goals(targets: Iterable[Target]) -> dict[Target, Goal]:
    """A prompt's rollouts share a target, whose reference is measured once."""
    distinct = dict.fromkeys(targets)
    pages = [parse(target.reference, target.canvas) for target in distinct if target.reference]
    references = iter(measure(pages) if pages else ())
    return {
        target: Goal(
            target.texts,
            tuple(name_pictures(target.pictures)),
            target.intention,
            next(references) if target.reference else None,
        )
        for target in distinct
    }


def read_page(reply: str, target: Target) -> Page | None:
    """The page in a reply; None if there is none, or it is cut off or past a limit."""
    markup = read_reply(reply)
    if not markup.closed:
        return None
    try:
        return to_document(markup.html, target.canvas, target.pictures)
    except InputError:
        return None
