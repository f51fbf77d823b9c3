"""Image placeholders (paper, section 3.1), drawn locally and never fetched."""

import re
from functools import lru_cache

from anypage.core.document import Asset
from anypage.core.pictures import SVG

_SIZE = r"([1-9]\d{0,3})(?:[/x]([1-9]\d{0,3}))?"
_HOSTS = r"picsum\.photos(?:/(?:seed|id)/[^/]+)?|placehold\.(?:co|it)|via\.placeholder\.com"
_URL = re.compile(rf"(?:https?:)?//(?:{_HOSTS})/{_SIZE}(?:[/?.#].*)?", re.IGNORECASE)
#: A {{column}} that `fill` replaces. In markup, it cannot reach across a tag.
FIELD = re.compile(r"\{\{[^{}<>]+\}\}")
_FIELD_SIZE = (400, 400)


def placeholder_url(width: int, height: int) -> str:
    """The paper's address for a picture that is yet to be made."""
    return f"https://picsum.photos/{width}/{height}"


def placeholder_size(src: str) -> tuple[int, int] | None:
    """The size that a placeholder address asks for, or None if `src` is not one."""
    match = _URL.fullmatch(src)
    return (int(match[1]), int(match[2] or match[1])) if match else None


@lru_cache(maxsize=512)
def stand_in(src: str) -> Asset | None:
    """The gradient shown for a placeholder or for a source that holds a `{{field}}`."""
    size = placeholder_size(src) or (_FIELD_SIZE if FIELD.search(src) else None)
    if size is None:
        return None
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {size[0]} {size[1]}" preserveAspectRatio="none">'
        '<linearGradient id="g" x2="1" y2="1"><stop stop-color="#8fa8c8"/>'
        '<stop offset="1" stop-color="#c9a9a0"/></linearGradient>'
        '<rect width="100%" height="100%" fill="url(#g)"/></svg>'
    )
    return Asset.of(svg.encode(), SVG, *size)
