"""Made-up content that shows each design at its best, for the catalog and the studio."""

from functools import cache
from importlib.resources import files

import msgspec

from anypage.core.content import Content
from anypage.core.document import Page
from anypage.core.requests import Look
from anypage.design.library import find_design
from anypage.design.search import design


@cache
def sample(name: str) -> Content:
    """The content in sample_contents/ of this name."""
    data = files(__package__).joinpath("sample_contents", f"{name}.toml").read_bytes()
    return msgspec.toml.decode(data, type=Content)


def sample_page(name: str) -> Page:
    """The first page of a design, with its own sample content."""
    return design(sample(find_design(name).sample), {}, Look(design=name))[0].page
