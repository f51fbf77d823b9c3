"""Rewards for height-aware reinforcement learning (HARL, section 3.3 of the paper).

`paper_reward` sees only a page's height, so one word at its foot, or clipped or microscopic text,
earns all of it. `reward` closes those gaps. Both lie between 0 and 1 and are meant for unrepaired
pages.
"""

from msgspec import Struct
from msgspec.structs import replace

from anypage.core.errors import InputError
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.quality.coverage import as_read, coverage
from anypage.quality.faults import inspect, min_text_size
from anypage.quality.goal import Goal, fulfilment
from anypage.quality.height import overflow, rendered_ratio

_FLAWED = 0.85  # what is left of the reward once a page has any error, however slight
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
_ANY_PAGE = Goal()


def paper_reward(layout: Layout, *, curve: Curve = DEFAULT_CURVE) -> float:
    """The paper's reward: the curve on the height of the rendered document."""
    return curve(rendered_ratio(layout))


def reward(layout: Layout, goal: Goal = _ANY_PAGE, *, curve: Curve = DEFAULT_CURVE) -> float:
    """The product of four shares: the page fits, is filled, can be read and meets its goal."""
    faults, read = errors(inspect(layout)), as_read(layout)
    if not (read.texts or read.pictures):
        return 0.0
    if goal.reference:
        goal = replace(goal, reference=as_read(goal.reference))
    fits = curve(1 + overflow(layout))
    intact = _FLAWED * _intact_share(layout, faults) if faults else 1.0
    return fits * _filled(read, goal, curve) * intact * fulfilment(read, goal)


def _filled(layout: Layout, goal: Goal, curve: Curve) -> float:
    """1 if no more than γ of the page is left bare, falling to 0 for an empty one."""
    if goal.original:
        return 1.0  # a copy is as bare as its original
    if goal.has_elements:  # other pictures are filler
        layout = replace(
            layout, pictures=tuple(p for p in layout.pictures if p.src in goal.pictures)
        )
    # Some pages, such as a letterhead, are meant to be bare.
    wanted = min(1 - curve.gamma, coverage(goal.reference) if goal.reference else 1.0)
    needs_words = bool(goal.texts) or not goal.pictures
    return min(1.0, coverage(layout, needs_words=needs_words) / wanted) if wanted else 1.0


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
