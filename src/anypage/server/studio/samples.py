"""Thumbnails of categories and styles, made when first asked for."""

import hashlib
from importlib.metadata import version
from typing import Literal

import anypage
from anypage.core.files import cache_dir, write_atomically

SampleKind = Literal["category", "style"]
_SIDE = 360
_STYLE_BRIEF = "# Open Studio\n\nAn evening of new work\n\nDate: Friday 14 May\n\nTime: 7 pm"


def sample(kind: SampleKind, name: str) -> bytes:
    """A JPEG of a page in one category or style."""
    key = hashlib.sha256(f"{version('anypage')} {kind} {name}".encode()).hexdigest()[:20]
    path = cache_dir("samples") / f"{key}.jpg"
    if not path.exists():
        if kind == "style":
            result = anypage.make(_STYLE_BRIEF, category="poster", styles=name, size="post")
        else:
            result = anypage.make(f"a {name}", category=name)
        write_atomically(path, result.preview(_SIDE))
    return path.read_bytes()
