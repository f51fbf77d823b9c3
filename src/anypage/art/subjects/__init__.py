"""Drawings of what a page can be about, in the colours of the page's theme."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import get_args

from markupsafe import Markup

from anypage.core.content import Subject
from anypage.resources.icons import by_word, mentions

#: Subjects that no one picture can stand for: wool is wrong for pottery, and a plane for a railway.
BROAD = (
    "crafts", "beauty", "fashion", "travel", "sport", "fitness", "animals", "food", "science",
    "games",
)  # fmt: skip


@cache
def subject_svg(name: str) -> Markup:
    """A drawing as inline SVG on a square, or nothing if there is none of that name."""
    file = files(__package__).joinpath(f"{name}.svg")
    return Markup(file.read_text("utf-8") if name.isalpha() and file.is_file() else "")


def drawing_for(text: str) -> str:
    """The name of the drawing for the most exact thing that a text mentions, or nothing."""
    return min(mentions(text, _vocabulary()), key=get_args(Subject).__contains__, default="")


@cache
def _vocabulary() -> dict[str, str]:
    return by_word(tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8")))
