"""Finding the least pressure that relieves each overflow."""

import math
from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.document import Page
from anypage.fitting.editable import TRIAL_STYLES, Editable, mendable, survey
from anypage.fitting.geometry import Axis, X, Y
from anypage.fitting.overflows import Overflow, Overflows, blame, overflows_of
from anypage.fitting.repairs.lengths import Lengths, Pressure
from anypage.fitting.steps import Measure, Steps
from anypage.quality import inspect

_ROUNDS = 5
# The pressure at which type starts to give, and the most that a merely untidy box is worth.
_TYPE_GIVES = 0.5
_UNTIDY_LIMIT = 0.875
# Halving stops at these widths of pressure: about 4% of a space, or 1% of type.
_COARSE, _FINE = 1 / 32, 1 / 64
# Browsers differ by a fraction of a percent in the length of a line; this adds about 0.7%.
_WIDER_LINES = "<style>:where(body *){word-spacing:0.02em}</style></head>"
_SLACK_STEPS = 2


class Trial(NamedTuple):
    """A page under some pressure."""

    pressure: Pressure
    page: Page
    overflows: Overflows


class Shrinker:
    """Presses one page. Scopes are independent, so each trial halves the range of all at once."""

    def __init__(self, page: Editable, accepted: Overflows) -> None:
        self._page = page
        self._accepted = dict(accepted)
        self.given_up: set[Overflow] = set()  # what no pressure relieves
        self._lengths: Lengths | None = None
        calm = ([0.0] * len(page.nodes), [0.0] * len(page.nodes))
        self.best = Trial(calm, page.page, overflows_of(page, page.layout, page.errors))

    def shrink(self) -> Steps[Editable]:
        """The page with every overflow relieved that pressure can relieve."""
        for _ in range(_ROUNDS):
            # Width goes first, since it decides where lines break.
            axis = X if self._open(self.best, X) else Y
            if not self._open(self.best, axis):
                break
            yield from self._relieve(axis)
        if self.best.page.html == self._page.page.html:
            return self._page
        return (yield from self._with_slack())

    def _with_slack(self) -> Steps[Editable]:
        """Press a little more if the page would break in a browser that sets lines wider."""
        pressure, first = self.best.pressure, None
        for step in range(_SLACK_STEPS + 1):
            more = step * _COARSE
            across, down = ([p and min(1.0, p + more) for p in side] for side in pressure)
            page = self._pressed((across, down)) if step else self.best.page
            wider = replace(page, html=page.html.replace("</head>", _WIDER_LINES, 1))
            (shrunk,) = yield from survey([page])
            first = first or shrunk
            if shrunk.errors:
                break
            (tested,) = yield Measure([wider], ())
            if not mendable(inspect(tested)):
                self.best = self.best._replace(pressure=(across, down))
                return shrunk
        return first or self._page

    def changes(self) -> list[str]:
        """What gave way besides type, in words."""
        return list(self._lengths.changes(self.best.pressure)) if self._lengths else []

    def _open(self, trial: Trial, axis: Axis) -> dict[int, Overflows]:
        """The overflows along an axis that are not accepted, by scope."""
        scopes: dict[int, Overflows] = defaultdict(dict)
        for overflow, amount in trial.overflows.items():
            if overflow.axis == axis and amount > self._accepted.get(overflow, 0.0):
                scopes[overflow.scope][overflow] = amount
        return dict(scopes)

    def _relieve(self, axis: Axis) -> Steps[None]:
        scopes = self._open(self.best, axis)
        weights = {scope: blame(self._page, overflows) for scope, overflows in scopes.items()}
        low, high = dict.fromkeys(scopes, 0.0), dict.fromkeys(scopes, _TYPE_GIVES)
        trial = yield from self._try(axis, weights, high)
        if stubborn := scopes.keys() & self._open(trial, axis).keys():
            high |= dict.fromkeys(stubborn, _UNTIDY_LIMIT)
            trial = yield from self._try(axis, weights, high)
            low |= dict.fromkeys(stubborn, _TYPE_GIVES)
        # The utmost goes first to the elements to blame, and then to all in the scope.
        for widely in (False, True):
            if grave := self._grave(trial, axis) & scopes.keys():
                high |= dict.fromkeys(grave, 1.0)
                if widely:
                    weights |= {s: dict.fromkeys(self._page.subtree(s), 1.0) for s in grave}
                trial = yield from self._try(axis, weights, high)
        settled = dict(high)
        for scope, left in self._open(trial, axis).items():
            if scope in scopes:
                low[scope], high[scope] = self._give_up(scopes[scope], left, high[scope])
        while middle := {s: (low[s] + high[s]) / 2 for s in scopes if _is_wide(low[s], high[s])}:
            attempt = yield from self._try(axis, weights, high | middle)
            overfull = self._open(attempt, axis)
            for scope, level in middle.items():
                (low if scope in overfull else high)[scope] = level
            if not overfull.keys() & middle.keys():
                trial, settled = attempt, dict(high)
        self.best = trial if settled == high else (yield from self._try(axis, weights, high))

    def _grave(self, trial: Trial, axis: Axis) -> set[int]:
        """The scopes with a fault, or with content in the margin of the page itself."""
        page = self._page
        half = page.size[X] * page.size[Y] / 2
        return {
            scope
            for scope, overflows in self._open(trial, axis).items()
            if any(
                s.hard or (s.axis == Y and page.nodes[s.node].box.area > half) for s in overflows
            )
        }

    def _give_up(self, before: Overflows, left: Overflows, utmost: float) -> tuple[float, float]:
        """Accept what the utmost pressure leaves, and return the range that is still to search."""
        self._accepted |= dict.fromkeys(left, math.inf)
        self.given_up |= left.keys()
        spills = (overflow for overflow in left if not overflow.hard and overflow in before)
        eased = any(left[overflow] < before[overflow] / 2 for overflow in spills)
        if eased and any(overflow.hard and overflow.axis == Y for overflow in left):
            return utmost, utmost  # too much content: show all of it that can be shown
        if left.keys() >= before.keys():
            return 0.0, 0.0  # by design, or not a matter of room
        return 0.0, utmost

    def _try(
        self, axis: Axis, weights: dict[int, dict[int, float]], levels: dict[int, float]
    ) -> Steps[Trial]:
        """The page with `levels` of pressure in each scope, on top of what it bears already."""
        page, borne = self._page, self.best.pressure
        pressed = list(borne[axis])
        for scope, level in levels.items():
            for node, weight in weights[scope].items():
                before = borne[axis][node]
                pressed[node] = max(pressed[node], round(before + (1 - before) * weight * level, 4))
        pressure = (pressed, borne[Y]) if axis == X else (borne[X], pressed)
        trial = self._pressed(pressure)
        (layout,) = yield Measure([trial], TRIAL_STYLES)
        return Trial(pressure, trial, overflows_of(page, layout, mendable(inspect(layout))))

    def _pressed(self, pressure: Pressure) -> Page:
        self._lengths = self._lengths or Lengths(self._page)
        return self._page.source.edited(self._lengths.edits(pressure))


def _is_wide(low: float, high: float) -> bool:
    return high - low > (_COARSE if high <= _TYPE_GIVES else _FINE)
