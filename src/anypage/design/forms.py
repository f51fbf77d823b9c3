"""What the use of a page asks of its type, and the shapes that a canvas can have."""

import math
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

from anypage.core.canvas import SCREEN_DPI, Canvas
from anypage.core.content import Mood
from anypage.quality.faults import min_text_size

Shape = Literal["tower", "tall", "square", "wide", "strip"]
# The widest that each shape gets: A4 and a story are tall, a slide is wide, a ticket is a strip.
_SHAPES: tuple[tuple[float, Shape], ...] = (
    (0.52, "tower"), (0.88, "tall"), (1.15, "square"), (2.1, "wide"), (math.inf, "strip"),
)  # fmt: skip
_IN_HAND_IN2, _IN_HAND_PT = 25, 6.0  # whatever it is called, up to A6 it is read as a card is
_LEAST_SCREEN_PX = 12.0
#: Small print may be this share of the least body size.
SMALL = 0.8


class Form(Struct, frozen=True, forbid_unknown_fields=True):
    """The family of uses that a category belongs to."""

    least_pt: float  # the smallest body text in print
    least_share: float = 0.0  # and in hundredths of the canvas's mean side, for distant readers
    swells: float = 1.2  # how much larger than usual its type may be when it has little to say
    flows: bool = False  # whether long content may go on to more pages
    ordered: bool = False  # whether it is read from top to bottom, so that no block may move
    work: bool = False  # whether it is a working paper, which wants no illustration
    prefers: str = ""  # the design that it has when no style is asked for
    mood: Mood = ""  # its tone, where neither the content nor the category gives one

    def least_px(self, canvas: Canvas) -> float:
        """The smallest body text on a canvas."""
        in_hand = not self.flows and canvas.width * canvas.height <= _IN_HAND_IN2 * canvas.dpi**2
        least_pt = min(self.least_pt, _IN_HAND_PT) if in_hand else self.least_pt
        printed = least_pt * canvas.dpi / 72 if canvas.dpi > SCREEN_DPI else _LEAST_SCREEN_PX
        return max(printed, self.least_share * unit_of(canvas), min_text_size(canvas) / SMALL + 0.1)


@cache
def forms() -> dict[str, Form]:
    """Every form, by name."""
    data = files(__package__).joinpath("forms.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, Form])


def unit_of(canvas: Canvas) -> float:
    """A hundredth of the canvas's mean side, in pixels."""
    return math.sqrt(canvas.width * canvas.height) / 100


def shape_of(canvas: Canvas) -> Shape:
    """The name of a canvas's proportions."""
    return next(shape for widest, shape in _SHAPES if canvas.width / canvas.height < widest)
