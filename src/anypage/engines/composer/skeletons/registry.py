"""The table of skeletons, and the parts that many of them share."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from anypage.engines.composer import blocks, flow, visuals
from anypage.engines.composer.markup import div, px, shape
from anypage.engines.composer.page import Page, Spot

#: A skeleton gives the classes of the body, and then its children.
Build = Callable[[Page], tuple[str, ...]]
Need = Literal["none", "small", "large", "photo"]


class Skeleton(NamedTuple):
    """An arrangement, and the jobs that it can take."""

    build: Build
    picture: Need  # the room that it gives a picture; "photo" cannot do with an illustration
    aspects: tuple[float, float]  # the range of width over height that it suits


SKELETONS: dict[str, Skeleton] = {}


def skeleton(
    name: str, picture: Need, low: float = 0, high: float = math.inf
) -> Callable[[Build], Build]:
    """Register a function as a skeleton."""

    def register(build: Build) -> Build:
        SKELETONS[name] = Skeleton(build, picture, (low, high))
        return build

    return register


def tall_visual(
    page: Page, spot: Spot, classes: str = "", factor: float = 1, *, blend: bool = False
) -> str:
    """The main picture as a row that takes up whatever height is spare."""
    height = px(page.height * visuals.share(page) * factor)
    return visuals.visual(page, spot, f"grow {classes}", f"min-height:{height}", blend=blend)


def stickered(page: Page, picture: str, width: float, classes: str = "grow") -> str:
    """A picture with the page's offer stuck on its corner, if the offer is short enough."""
    sticker = blocks.sticker(page, "paper", width)
    return div(f"layers {classes}", picture, sticker) if sticker else picture


def footer_band(page: Page, width: float = 0, surface: str = "deep") -> str:
    """The footer as a band from edge to edge."""
    spot = page.inside(width, surface, page.style.centred)
    return flow.footer(page, spot, f"band on-{surface}")


def trim(page: Page, classes: str = "") -> str:
    """A strip of the style's pattern along an edge."""
    return shape(f"trim pattern-{page.style.pattern} {classes}")


def sheet(*children: str, classes: str = "") -> str:
    """A column within margins."""
    return div(f"sheet {classes}", *children)
