"""Thumbnails of categories, designs and styles, made when first asked for."""

import hashlib
from importlib.metadata import version
from typing import Literal

import anypage
from anypage.core.document import Draft
from anypage.core.files import cache_dir, write_atomically
from anypage.design.library import designs, find_design
from anypage.design.samples import sample as sample_content
from anypage.design.samples import sample_page
from anypage.pipeline.result import Result
from anypage.resources.catalog.categories import find_category

SampleKind = Literal["category", "design", "style"]
SIDE = 420


def sample(kind: SampleKind, name: str) -> bytes:
    """A JPEG of a page in one category, design or style."""
    if kind == "category":
        kind, name = "design", _showing(name)
    source = find_design(name).source if kind == "design" else ""
    key = hashlib.sha256(f"{version('anypage')} {kind} {name} {source}".encode()).hexdigest()[:20]
    path = cache_dir("samples") / f"{key}.jpg"
    if not path.exists():
        if kind == "style":
            result = anypage.make(sample_content("flyer"), styles=name, size="post")
        else:
            result = Result.of_drafts([Draft.of(sample_page(name))])
        write_atomically(path, result.preview(SIDE))
    return path.read_bytes()


def _showing(name: str) -> str:
    """The design whose own sample is most like a page of a category."""
    category = find_category(name)
    return max(
        designs().values(),
        key=lambda design: (
            design.categories[:1] == (category.name,),
            category.name in design.categories,
            category.form in design.forms,
            design.general,
        ),
    ).name
