"""Alt text from which an image model could draw a design's artwork again (appendix A.2)."""

import colorsys
import tomllib
from functools import cache
from importlib.resources import files

from msgspec import Struct

from anypage.core.colors import RGB

# Each name holds up to this hue, in degrees.
_HUES = (
    (14, "red"), (40, "orange"), (66, "yellow"), (160, "green"), (195, "teal"), (255, "blue"),
    (295, "purple"), (345, "pink"), (360, "red"),
)  # fmt: skip
_SHADES = {
    "dark orange": "brown", "dark yellow": "olive", "dark blue": "navy", "dark red": "maroon",
    "dark pink": "plum", "pale yellow": "cream", "pale orange": "peach", "pale red": "pink",
}  # fmt: skip
_MOST_COLORS = 4
_OBLONG = 1.4
_WHOLE_SIDE = 0.85  # of the page
_SHAPES = {"path": "curved shapes", "rect": "rectangles", "polygon": "angular shapes"}


class Artwork(Struct, frozen=True):
    """What js/strict.js saw of one inline SVG."""

    icon: str  # its name, if it is a line icon
    is_subject: bool  # the drawing of the page's subject
    name: str  # the class that its design gave it
    colors: list[RGB]  # the most used first
    shapes: dict[str, int]  # by tag
    box: tuple[float, float, float, float]  # left, top, right and bottom, in shares of the page
    aspect: float


def describe(art: Artwork, subject: str) -> str:
    """What the artwork shows, in which manner and colours, and where it goes."""
    colors = list(dict.fromkeys(map(color_name, art.colors)))[:_MOST_COLORS]
    inked = f" in {_listed(colors)}" if colors else ""
    if art.icon:
        what = "" if art.icon == "icon" else f" of a {art.icon.replace('-', ' ')} symbol"
        return f"A small outline icon{what}, drawn with even rounded strokes{inked}, no background"
    if art.is_subject and subject in _drawings():
        what = f"A flat vector illustration of {_drawings()[subject]}, with bold outlines"
    else:
        named = f" of {art.name.replace('-', ' ')}" if art.name not in ("", "art") else ""
        what = f"Flat decorative vector artwork{named}, made of {_parts(art.shapes)}"
    form = "wide" if art.aspect > _OBLONG else "tall" if art.aspect < 1 / _OBLONG else "squarish"
    return f"{what},{inked}; a {form} picture without lettering, {_place(art.box)}"


def color_name(color: RGB) -> str:
    """An everyday name, such as "pale blue"."""
    hue, lightness, _ = colorsys.rgb_to_hls(*(channel / 255 for channel in color))
    if max(color) - min(color) < 20:
        return "black" if lightness < 0.16 else "white" if lightness > 0.9 else "grey"
    name = next(name for end, name in _HUES if 360 * hue <= end)
    shade = "dark " if lightness < 0.3 else "pale " if lightness > 0.78 else ""
    return _SHADES.get(shade + name, shade + name)


def _parts(shapes: dict[str, int]) -> str:
    commonest = sorted(shapes, key=lambda tag: -shapes[tag])[:2]
    many = sum(shapes.values()) > 12
    names = [_SHAPES.get(tag, f"{tag}s") for tag in commonest] or ["plain shapes"]
    return f"{'many' if many else 'a few'} {_listed(names)}"


def _place(box: tuple[float, float, float, float]) -> str:
    left, top, right, bottom = box
    across = ("left", "centre", "right")[min(2, max(0, int(1.5 * (left + right))))]
    down = ("top", "middle", "bottom")[min(2, max(0, int(1.5 * (top + bottom))))]
    is_wide, is_tall = right - left > _WHOLE_SIDE, bottom - top > _WHOLE_SIDE
    if is_wide:
        return "behind the whole page" if is_tall else f"across the {down} of the page"
    return f"down the {across} of the page" if is_tall else f"at the {down} {across} of the page"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


@cache
def _drawings() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("drawings.toml").read_text("utf-8"))
