"""Judging a model's raw replies in the browser, a batch at a time. It needs no training library.

targets = [Target(Canvas(800, 600), texts=("Spring Fair",))] * len(replies)
rewards = [rollout.reward() for rollout in measure_replies(replies, targets)]
"""

from collections.abc import Sequence
from itertools import tee
from typing import Literal

from msgspec import Struct

from anypage.browser import measure_each
from anypage.core.canvas import Canvas
from anypage.core.document import Asset, Page
from anypage.core.errors import InputError
from anypage.core.layout import Layout
from anypage.core.requests import ComposeRequest, Request
from anypage.prompts import name_pictures, read_reply, to_document
from anypage.quality import is_sound
from anypage.quality.height import height
from anypage.quality.placement import placement
from anypage.quality.reward import DEFAULT_CURVE, Curve, paper_reward, reward

RewardKind = Literal["sound", "paper"]


class Target(Struct, frozen=True):
    """A page's canvas and, in the element task, what it must hold exactly once."""

    canvas: Canvas
    texts: tuple[str, ...] = ()
    pictures: tuple[Asset, ...] = ()

    @classmethod
    def of(cls, request: Request, canvas: Canvas) -> "Target":
        """What a request asks of a page on `canvas`."""
        if isinstance(request, ComposeRequest):
            return cls(canvas, request.texts, tuple(request.pictures.values()))
        return cls(canvas)


class Rollout(Struct, frozen=True):
    """One unrepaired reply. It has no layout if it is not a whole page or cannot be rendered."""

    layout: Layout | None = None
    placed: float = 0.0

    def reward(self, kind: RewardKind = "sound", curve: Curve = DEFAULT_CURVE) -> float:
        """The paper's reward or ours; 0 without a layout."""
        if self.layout is None:
            return 0.0
        if kind == "paper":
            return paper_reward(self.layout, curve=curve)
        return reward(self.layout, self.placed, curve=curve)

    def statistics(self) -> dict[str, float]:
        """Figures to watch during training. `height` is 0 where `rendered` is."""
        return {
            "rendered": float(self.layout is not None),
            "height": height(self.layout) if self.layout else 0.0,
            "sound": float(self.layout is not None and is_sound(self.layout)),
            "placed": self.placed,
        }


def measure_replies(replies: Sequence[str], targets: Sequence[Target]) -> list[Rollout]:
    """Lay out each reply against its target.

    A page is blamed only if it hangs or crashes the browser when tried again alone. Any other
    failure of the browser raises BrowserError, so that it never passes for a bad answer.
    """
    pages, ahead = tee(read_page(*pair) for pair in zip(replies, targets, strict=True))
    layouts = measure_each(filter(None, ahead), most=len(replies))
    rollouts = []
    for page, target in zip(pages, targets, strict=True):
        layout = next(layouts) if page else None
        if isinstance(layout, Layout):
            placed = placement(layout, target.texts, list(name_pictures(target.pictures)))
            rollouts.append(Rollout(layout, placed.share))
        else:
            rollouts.append(Rollout())
    return rollouts


def read_page(reply: str, target: Target) -> Page | None:
    """The page in a reply; None if there is none, or it is cut off or past a limit."""
    markup = read_reply(reply)
    if not markup.closed:
        return None
    try:
        return to_document(markup.html, target.canvas, target.pictures)
    except InputError:
        return None
