"""Listing what the catalog offers."""

from typing import Any

from anypage.core.canvas import NAMED_SIZES, Canvas
from anypage.resources import fonts
from anypage.resources.catalog.categories import categories
from anypage.resources.catalog.styles import styles


def catalog() -> dict[str, list[dict[str, Any]]]:
    """The categories, styles, named sizes and fonts, as JSON values."""
    return {
        "categories": [
            {"name": c.name, "form": c.form, **_size(Canvas.parse(c.size)), "styles": [*c.styles]}
            for c in categories().values()
        ],
        "styles": [{"name": s.name, "description": s.description} for s in styles().values()],
        "sizes": [{"name": name, **_size(canvas)} for name, canvas in NAMED_SIZES.items()],
        "fonts": [{"name": name, "kind": kind} for name, kind in fonts.FAMILIES.items()],
    }


def _size(canvas: Canvas) -> dict[str, float]:
    return {"width": canvas.width, "height": canvas.height, "dpi": canvas.dpi}
