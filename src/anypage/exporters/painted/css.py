"""Reading computed CSS values, which the browser writes in a few fixed forms."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from anypage.core.css_values import split
from anypage.exporters.painted.scene import Color, Gradient, NoNativeFormError, Shadow

_ALWAYS = (
    *("display", "color", "background-color", "border-width", "border-style", "border-color"),
    *("font-family", "font-size", "font-weight", "font-style", "text-align", "padding"),
    "line-height",
)
# Reading a property costs time for every element, so these are read only if a page names them.
# Each has its usual value and, unless that is its own name, a pattern that gives it away.
_IF_NAMED = {
    "-webkit-text-fill-color": ("", ""),
    "-webkit-text-stroke-color": ("", "text-stroke"),
    "-webkit-text-stroke-width": ("0px", "text-stroke"),
    "backdrop-filter": ("none", ""),
    "background-clip": ("border-box", "background-clip|(?:padding|content)-box"),
    "background-image": ("none", r"gradient\(|url\("),
    "background-position": ("0% 0%", r"gradient\(|url\("),
    "background-size": ("auto", r"gradient\("),
    "border-collapse": ("separate", ""),
    "border-image-source": ("none", "border-image"),
    "border-radius": ("0px", "radius"),
    "box-shadow": ("none", ""),
    "box-sizing": ("content-box", "transform|rotate|scale"),
    "clip-path": ("none", ""),
    "direction": ("ltr", "rtl|dir="),
    "filter": ("none", ""),
    "font-variant-caps": ("normal", "small-caps"),
    "fill": ("", "<svg"),
    "height": ("auto", r"(?<!text-)transform|rotate|scale"),
    "isolation": ("auto", ""),
    "letter-spacing": ("normal", ""),
    "mask-image": ("none", "mask"),
    "mix-blend-mode": ("normal", ""),
    "object-position": ("50% 50%", ""),
    "opacity": ("1", ""),
    "order": ("0", r"\border\s*:"),
    "outline-color": ("", "outline"),
    "outline-offset": ("0px", ""),
    "outline-style": ("none", "outline"),
    "outline-width": ("0px", "outline"),
    "overflow": ("visible", "overflow|<svg"),
    "position": ("static", r"position\s*:"),
    "rotate": ("none", ""),
    "scale": ("none", ""),
    "stop-color": ("", "<stop"),
    "stroke": ("", "<svg"),
    "stroke-width": ("", "<svg"),
    "text-decoration-line": ("none", r"text-decoration|<(?:a|u|s|ins|del|strike)\b"),
    "text-shadow": ("none", ""),
    "text-transform": ("none", ""),
    "transform": ("none", "(?<!text-)transform"),
    "visibility": ("visible", ""),
    "white-space-collapse": ("collapse", "white-space|<pre"),
    "width": ("auto", r"(?<!text-)transform|rotate|scale"),
    "word-spacing": ("0px", ""),
    "writing-mode": ("horizontal-tb", ""),
    "z-index": ("auto", ""),
}
USUAL = {name: usual for name, (usual, _) in _IF_NAMED.items()}
_NUMBER = r"-?[\d.]+(?:e[-+]?\d+)?"
_TERM = re.compile(rf"(- )?({_NUMBER})(%?)")
_COLOR = re.compile(r"\b(?:rgba?|color|oklab|oklch|lab|lch)\([^)]*\)")
_SIDE_ANGLES = {"top": 0, "right": 90, "bottom": 180, "left": 270}


def properties_for(pages: Iterable[str]) -> list[str]:
    """The properties to measure for some pages' HTML. Any other has its `USUAL` value."""
    markup = "".join(set(pages)).lower()
    named = (name for name, (_, sign) in _IF_NAMED.items() if re.search(sign or name, markup))
    return [*_ALWAYS, *named]


@lru_cache(maxsize=4096)
def length(value: str, whole: float = 0.0) -> float:
    """Pixels for a length, a percentage of `whole`, or a sum of both; 0 for a keyword."""
    return sum(
        float(number) * (whole / 100 if percent else 1) * (-1 if minus else 1)
        for minus, number, percent in _TERM.findall(value)
    )


def numbers(value: str) -> list[float]:
    """Every number in a value, its colours aside."""
    return [float(number) for number in re.findall(rf"(?<!\w){_NUMBER}", _COLOR.sub("", value))]


@lru_cache(maxsize=4096)
def color(value: str) -> Color:
    """An sRGB colour."""
    if not value.startswith(("rgb", "color(srgb ")):
        raise NoNativeFormError("colours outside sRGB")
    channels = [float(number) for number in re.findall(_NUMBER, value)]
    top = 1 if value.startswith("rgb") else 255
    red, green, blue = (min(255, max(0, round(channel * top))) for channel in channels[:3])
    return Color(red, green, blue, *channels[3:])


def shadows(value: str) -> list[Shadow]:
    """Box or text shadows, from the topmost down."""
    return [
        Shadow(color(split(part)[0]), x, y, blur, sum(spread), part.endswith("inset"))
        for part in split(value, ",")
        if part != "none"
        for x, y, blur, *spread in [numbers(part)]
    ]


def gradient(value: str, width: float, height: float, opacity: float) -> Gradient:
    """A smooth linear gradient over a box."""
    kind, _, inside = value.partition("(")
    if kind != "linear-gradient":
        raise NoNativeFormError("background pictures" if kind == "url" else "patterned fills")
    parts = list(split(inside[:-1], ","))
    angle = _angle("to bottom" if _COLOR.match(parts[0]) else parts.pop(0), width, height)
    span = abs(width * math.sin(math.radians(angle))) + abs(height * math.cos(math.radians(angle)))
    stated = [(split(p)[0], place) for p in parts for place in split(p)[1:] or [""]]
    if not all(_COLOR.match(paint) for paint, _ in stated):
        raise NoNativeFormError("patterned fills")
    places = _spread([length(place, span) / span if place else None for _, place in stated])
    colors = [color(paint).faded(opacity) for paint, _ in stated]
    steps = [b - a for a, b in pairwise(places)]
    if not steps or min(steps) * span <= 1 or places[0] < 0 or places[-1] > 1:
        raise NoNativeFormError("patterned fills")
    # CSS fades to transparent without passing through its black; slides would pass through it.
    seen = [(index, paint) for index, paint in enumerate(colors) if paint.alpha] or [(0, colors[0])]
    colors = [
        min(seen, key=lambda near: abs(near[0] - index))[1]._replace(alpha=paint.alpha)
        for index, paint in enumerate(colors)
    ]
    return Gradient((angle - 90) % 360, tuple(zip(places, colors, strict=True)))


def _angle(direction: str, width: float, height: float) -> float:
    """Degrees clockwise from the top."""
    words = direction.split()
    if "in" in words:
        raise NoNativeFormError("colours outside sRGB")
    if words[0] != "to":
        return numbers(direction)[0]
    if len(words) == 2:
        return _SIDE_ANGLES[words[1]]
    across, up = (1 if "right" in words else -1), (1 if "top" in words else -1)
    return math.degrees(math.atan2(across * height, up * width))


def _spread(places: list[float | None]) -> list[float]:
    """Stop positions, with those left unstated set evenly between their neighbours."""
    known = {0: 0.0, len(places) - 1: 1.0} | {i: p for i, p in enumerate(places) if p is not None}
    spread = [known[0]]
    for index in range(1, len(places)):
        ahead = min(i for i in known if i >= index)
        spread.append(spread[-1] + max(0.0, known[ahead] - spread[-1]) / (ahead - index + 1))
    return spread
