"""The table of skeletons."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from anypage.composer.page import Sheet

#: A skeleton gives the classes of the body, and then its children.
Build = Callable[[Sheet], tuple[str, ...]]
Room = Literal["none", "small", "large", "photo"]


class Skeleton(NamedTuple):
    """An arrangement, and the jobs that it can take."""

    build: Build
    picture: Room  # the room that it gives a picture; "photo" cannot do with an illustration
    aspects: tuple[float, float]  # the range of width over height that it suits


SKELETONS: dict[str, Skeleton] = {}


def skeleton(
    name: str, picture: Room, low: float = 0, high: float = math.inf
) -> Callable[[Build], Build]:
    """Register a function as a skeleton."""

    def register(build: Build) -> Build:
        SKELETONS[name] = Skeleton(build, picture, (low, high))
        return build

    return register
