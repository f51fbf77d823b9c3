"""The shaped edge that a style gives a picture where it meets the words."""

import math
from collections.abc import Callable

from anypage.composer.drawings import is_a_scene
from anypage.composer.markup import px
from anypage.composer.page import Sheet
from anypage.composer.palette import is_dark

# How deep each edge bites, from 0 to 1, along its length; and how many points draw it.
_PROFILES: dict[str, tuple[Callable[[float], float], int]] = {
    "slant": (lambda along: along, 1),
    "curve": (lambda along: (2 * along - 1) ** 2, 32),
    "wave": (lambda along: 0.4 + 0.4 * math.sin(7.5 * along + 0.6), 40),
    "point": (lambda along: abs(2 * along - 1), 2),
    "pinked": (lambda along: 0.3 * (round(36 * along) % 2), 36),
}


def cut(page: Sheet, *, above: bool = False) -> str:
    """Declarations that shape the foot of a full-width picture, or its top if words are `above`."""
    edge, depth = page.style.edge, 2.3 * page.edge
    if any(photo.caption or photo.traits.kind != "photo" for photo in page.photos):
        return ""
    if not (page.photos or is_a_scene(page)) and (above or is_dark(page.theme.palette.paper)):
        return ""  # the motif lies on the page's own colour, and has no edge to shape
    if edge == "inset":
        margin, radius = px(page.margin), px(1.5 * page.style.radius * page.unit)
        if above:
            return f"margin:0 {margin};border-radius:{radius} {radius} 0 0"
        return f"margin:{margin} {margin} 0;border-radius:{radius}"
    if edge == "corner":
        return f"border-{'start' if above else 'end'}-end-radius:{px(2.6 * depth)}"
    if edge not in _PROFILES:
        return ""
    profile, steps = _PROFILES[edge]
    bites = ((100 * n / steps, depth * profile(n / steps)) for n in range(steps + 1))
    points = (
        f"{x:.4g}% " + (f"{bite:.1f}px" if above else f"calc(100% - {bite:.1f}px)")
        for x, bite in bites
    )
    far = "100%" if above else "0"
    return f"clip-path:polygon({','.join(points)},100% {far},0 {far})"
