"""What the pickers offer: sizes for whatever is typed, and designs for a document."""

import re
from contextlib import suppress
from typing import Any

from anypage.core.canvas import NAMED_SIZES, Canvas
from anypage.core.errors import InputError
from anypage.core.requests import Look
from anypage.design.choosing import shortlist
from anypage.design.job import prepare
from anypage.resources.catalog.categories import categories, name_key
from anypage.server.studio.versions import Version

_OTHER_NAMES = {
    "letter": "us american",
    "legal": "us american",
    "tabloid": "us american ledger",
    "slide": "16 9 widescreen powerpoint presentation",
    "square": "instagram facebook",
    "post": "instagram facebook",
    "story": "instagram reel tiktok",
}
_TURNED = ("a3", "a4", "a5", "letter")
_SIDES = re.compile(r"(\d+(?:\.\d+)?)\s*([a-z\"]*?)\s*(?:[x×*]|by)\s*(\d+(?:\.\d+)?)\s*([a-z\"]*)")
_INCHES = ('"', "inch", "inches")
#: The longer side that a page measured in each unit is likely to have.
_LIKELY = {"in": (1, 48), "cm": (4, 120), "mm": (40, 1200), "px": (100, 10_000)}


def sizes_for(typed: str) -> list[dict[str, Any]]:
    """The sizes that some words or numbers may mean. Every one of them is accepted."""
    names: list[str] = []
    if sides := _SIDES.fullmatch(typed.strip().lower().replace(",", ".")):
        unit = "in" if (sides[4] or sides[2]) in _INCHES else sides[4] or sides[2]
        longer = max(float(sides[1]), float(sides[3]))
        units = [unit] if unit else [u for u, (low, top) in _LIKELY.items() if low <= longer <= top]
        names = [f"{sides[1]} × {sides[3]} {unit}" for unit in units]
    elif "@" in typed:  # with its resolution, as a message may suggest
        names = [typed]
    else:
        for name in NAMED_SIZES:
            names += [name, f"{name} landscape"] if name in _TURNED else [name]
        names = [n for n in names if _matches(typed, n, _OTHER_NAMES.get(n.split()[0], ""))]
    found = {name: name for name in names}
    if typed.strip() and not found:
        kinds = (c for c in categories().values() if _matches(typed, c.name, *c.names))
        found = {category.name: category.size for category in kinds}
    sizes = []
    for name, size in found.items():
        with suppress(InputError):
            canvas = Canvas.parse(size)
            sizes.append(
                {"name": name, "size": size, "width": canvas.width, "height": canvas.height}
            )
    return sizes


def designs_for(version: Version) -> list[str]:
    """The designs that are drawn for a document's shape and can take it, the likeliest first."""
    reading = version.result().reading
    look = Look(canvas=version.shown.pages[0].canvas)
    job = prepare(reading.content, reading.pictures, look, decorate=True)
    return [template.name for _, template in shortlist(job) if job.shape in template.shapes]


def _matches(typed: str, *names: str) -> bool:
    words = name_key(" ".join(names)).split()
    return all(any(word.startswith(part) for word in words) for part in name_key(typed).split())
