"""Rewards for height-aware reinforcement learning (HARL, section 3.3 of the paper).

`paper_reward` sees only a screenshot's height, so a blank, clipped or microscopic page earns all
of it. `reward` closes those gaps. Both lie between 0 and 1 and are meant for unrepaired pages.
"""

from msgspec import Struct

from anypage.core.errors import InputError
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.quality.faults import inspect, min_text_size
from anypage.quality.height import content_ratio, screenshot_ratio

# What is left of the reward once a page has any error or lacks any element, however slightly.
_FLAWED = 0.85
# Overflowing by a share f of the page costs about 2f, through the curve and the text that falls
# off. Leaving out that share of the elements must cost more, or a model would learn to.
_OMISSION_POWER = 3
_COLLISION_DAMAGE = 0.5


class Curve(Struct, frozen=True):
    """The paper's reward as a function of ρ. It gives no values for γ and α; these are ours."""

    gamma: float = 0.3  # how far short of the canvas a page may stop for free
    alpha: float = 1.0  # the slope of the penalty for overflow

    def __post_init__(self) -> None:
        if not (0 <= self.gamma < 1 and 0 < self.alpha < float("inf")):
            raise InputError("Give a gamma from 0 to below 1, and an alpha above 0.")

    def __call__(self, ratio: float) -> float:
        if ratio > 1:
            return max(0.0, 1 - self.alpha * (ratio - 1))
        return min(1.0, ratio + self.gamma)


DEFAULT_CURVE = Curve()


def paper_reward(layout: Layout, *, curve: Curve = DEFAULT_CURVE) -> float:
    """The paper's reward: the curve on the height of a full-page screenshot."""
    return curve(screenshot_ratio(layout))


def reward(layout: Layout, placed: float = 1.0, *, curve: Curve = DEFAULT_CURVE) -> float:
    """The curve on the content's true extent, reduced by errors and by missing elements.

    `placed` is the share of the requested elements that the page holds exactly once.
    """
    faults = errors(inspect(layout))
    if any(fault.code == "blank" for fault in faults):
        return 0.0
    earned = curve(content_ratio(layout))
    if not faults and placed >= 1:
        return earned
    return earned * _FLAWED * _intact_share(layout, faults) * placed**_OMISSION_POWER


def _intact_share(layout: Layout, faults: list[Fault]) -> float:
    """How much of the page's texts and pictures the faults leave readable, each counting alike."""
    worst: dict[object, float] = {}
    for fault in faults:
        subject = fault.node, fault.box
        worst[subject] = max(worst.get(subject, 0.0), min(1.0, _damage(layout, fault)))
    return max(0.0, 1 - sum(worst.values()) / (len(layout.texts) + len(layout.pictures)))


def _damage(layout: Layout, fault: Fault) -> float:
    """The share of one text or picture that a fault costs the reader."""
    match fault.code:
        case "page-too-tall":
            return 0.0  # the curve has charged for it
        case "page-too-wide":
            return fault.amount / layout.canvas.width
        case "text-clipped" | "text-off-canvas" | "text-spills" if fault.box:
            # The amount may be across or down; the mean of both readings grows with either.
            sides = fault.box.w, fault.box.h
            return sum(min(1.0, fault.amount / max(side, 1.0)) for side in sides) / 2
        case "text-covered":
            return fault.amount
        case "text-collision":
            return _COLLISION_DAMAGE
        case "text-too-small":
            return fault.amount / min_text_size(layout.canvas)
        case _:
            return 1.0
