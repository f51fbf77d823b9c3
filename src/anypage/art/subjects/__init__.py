"""One drawing for each subject that a page can have, in the colours of the page's theme."""

from functools import cache
from importlib.resources import files

from markupsafe import Markup


@cache
def subject_svg(subject: str) -> Markup:
    """A subject's drawing as inline SVG on a square, or nothing if there is none."""
    file = files(__package__).joinpath(f"{subject}.svg")
    return Markup(file.read_text("utf-8") if subject.isalpha() and file.is_file() else "")
