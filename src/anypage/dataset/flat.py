"""The flat-coordinate and absolutely positioned forms of a page (paper, table 4).

A flat page is a list of boxes, texts and images in painting order, each with its own coordinates
and looks. The absolute form is that list as HTML.
"""

import html
import math
import re
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Literal

import msgspec
from msgspec import Struct

from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.errors import ModelError
from anypage.core.layout import Box, Layout
from anypage.core.paragraphs import paragraph_words
from anypage.exporters.painted.boxes import PaintedBox
from anypage.exporters.painted.tree import build_tree, painting_order

_SIDES = ("top", "right", "bottom", "left")
# Properties that are copied, each with the computed value that need not be written.
_PAINT = {
    "background-color": "rgba(0, 0, 0, 0)",
    "background-image": "none",
    "border-radius": "0px",
    "box-shadow": "none",
    "clip-path": "none",
    "filter": "none",
    "mix-blend-mode": "normal",
}
_TILING = {"background-size": "auto", "background-position": "0% 0%", "background-repeat": "repeat"}
_PICTURE = {"object-fit": "fill", "object-position": "50% 50%", "padding": "0px"}
_TYPE = {
    "font": "",
    "color": "",
    "text-align": "start",
    "text-transform": "none",
    "text-shadow": "none",
    "text-decoration-line": "none",
    "text-wrap": "wrap",
    "letter-spacing": "normal",
    "font-variant-numeric": "normal",
    "white-space-collapse": "collapse",
    "writing-mode": "horizontal-tb",
    "direction": "ltr",
    "padding": "0px",
}
_CENTRING = {"display": "block", "align-items": "normal", "justify-content": "normal"}
_FONT = ("font-style", "font-weight", "font-size", "line-height", "font-family")
_GEOMETRY = (
    *("width", "height", "box-sizing", "border-width", "overflow", "position", "z-index", "order"),
    *("transform", "rotate", "scale", "opacity"),
)
#: `flatten` needs a Layout measured with these computed styles.
FLAT_STYLES = tuple(
    {*_PAINT, *_TILING, *_PICTURE, *_TYPE, *_CENTRING, *_FONT, *_GEOMETRY} - {"font"}
    | {f"border-{side}" for side in _SIDES}
)
_SAME_SCALE = 0.001
_RGB = re.compile(r"rgb\((\d+), (\d+), (\d+)\)")
_GENERATED = re.compile(r":(?:before|after|first-letter|first-line|marker)\b")
_Number = int | float  # a whole number stays one, since each ".0" is two more tokens to learn


class Layer(Struct, frozen=True, omit_defaults=True):
    """One layer. Its box is the one it has before it turns by `angle` degrees clockwise."""

    type: Literal["box", "text", "image"]
    left: _Number
    top: _Number
    width: _Number
    height: _Number
    angle: _Number = 0
    text: str = ""
    src: str = ""
    alt: str = ""
    style: str = ""  # CSS declarations that paint it; none of them places it


class FlatPage(Struct, frozen=True):
    """A page as layers, from back to front."""

    elements: tuple[Layer, ...]

    def renamed(self, names: Mapping[str, str]) -> "FlatPage":
        """The same page with each picture's source looked up in `names`."""
        return FlatPage(
            tuple(msgspec.structs.replace(e, src=names.get(e.src, e.src)) for e in self.elements)
        )

    def to_json(self) -> str:
        """The training target, which `read_flat` reads."""
        return msgspec.json.encode(self).decode()

    def to_html(self, canvas: Canvas) -> str:
        """The absolutely positioned form. It is untrusted until `dialect.parse` has seen it."""
        size = f"width:{canvas.width}px;height:{canvas.height}px"
        return (
            '<!DOCTYPE html>\n<html><head><meta charset="utf-8"><style>\n'
            f"body{{position:relative;margin:0;{size}}}\n"
            "body>*{position:absolute;box-sizing:border-box;margin:0}\n</style></head><body>\n"
            + "".join(map(_markup, self.elements))
            + "</body></html>"
        )


def read_flat(answer: str) -> FlatPage:
    """The flat page in a model's answer, whatever prose or code fence surrounds it."""
    body = answer[answer.find("{") : answer.rfind("}") + 1]
    try:
        return msgspec.json.decode(body, type=FlatPage, strict=False)
    except msgspec.DecodeError as error:
        raise ModelError(
            f"The answer is not a flat page ({error}); use a model trained on that form."
        ) from error


def flatten(page: Page, layout: Layout) -> FlatPage | None:
    """A strict-dialect page as layers; None if it has generated content or distorted boxes."""
    boxes = build_tree(layout)[0]
    is_distorted = any(not box.rigid or abs(box.scale - 1) > _SAME_SCALE for box in boxes)
    if is_distorted or _GENERATED.search(page.html):
        return None
    words = paragraph_words(layout)
    pictures = {picture.node: picture for picture in layout.pictures}
    layers = []
    for painted in painting_order(boxes[0]):
        node, angle = layout.nodes[painted.node], round(painted.angle, 1) or 0
        style, box = node.style, _unturned(node.box, node.style, angle)
        rules = [*_paint(style), *_inherited(painted, layout)]
        frame = (round(box.x), round(box.y), math.ceil(box.w), round(box.h), angle)
        if picture := pictures.get(painted.node):
            css = _css([*rules, *_changed(style, _PICTURE)])
            layers.append(Layer("image", *frame, src=picture.src, alt=picture.alt, style=css))
        elif painted.node in words:
            css = _css([*rules, *_type(style)])
            layers.append(Layer("text", *frame, words[painted.node], style=css))
        elif box.area and (node.painted or style["box-shadow"] != "none"):
            layers.append(Layer("box", *frame, style=_css(rules)))
    return FlatPage(tuple(layers))


def _inherited(painted: PaintedBox, layout: Layout) -> Iterator[str]:
    """What an element takes from its ancestors, and must carry itself once they are gone."""
    if painted.opacity < 1:
        yield f"opacity:{painted.opacity:.2g}"
    _, *ancestors = painted.lineage()
    holders = [layout.nodes[own.node] for own in ancestors if own.style["overflow"] != "visible"]
    if not holders or painted.style["clip-path"] != "none" or round(painted.angle, 1):
        return
    box, radius = layout.nodes[painted.node].box, holders[0].style["border-radius"]
    clip = reduce(Box.intersection, (holder.box for holder in holders))
    cuts = clip.y - box.y, box.right - clip.right, box.bottom - clip.bottom, clip.x - box.x
    if max(cuts) > (1 if radius == "0px" else -1):
        corners = "" if radius == "0px" else f" round {radius}"
        yield f"clip-path:inset({' '.join(f'{round(cut)}px' for cut in cuts)}{corners})"


def _unturned(bounds: Box, style: dict[str, str], angle: float) -> Box:
    if not angle or not (style["width"].endswith("px") and style["height"].endswith("px")):
        return bounds
    width, height = float(style["width"][:-2]), float(style["height"][:-2])
    return Box(bounds.x + (bounds.w - width) / 2, bounds.y + (bounds.h - height) / 2, width, height)


def _changed(style: dict[str, str], usual: dict[str, str]) -> Iterator[str]:
    return (f"{name}:{style[name]}" for name, value in usual.items() if style[name] != value)


def _paint(style: dict[str, str]) -> Iterator[str]:
    yield from _changed(style, _PAINT)
    if style["background-image"] != "none":
        yield from _changed(style, _TILING)
    borders = {f"border-{side}": style[f"border-{side}"] for side in _SIDES}
    if len(set(borders.values())) == 1:
        borders = {"border": borders["border-top"]}
    yield from (f"{name}:{value}" for name, value in borders.items() if value[:3] != "0px")


def _type(style: dict[str, str]) -> Iterator[str]:
    slant, weight, size, leading, family = (style[name] for name in _FONT)
    font = f"{slant} {weight} {size}/{leading} {family}".removeprefix("normal ")
    yield from _changed(style | {"font": font}, _TYPE)
    if style["display"] in ("flex", "grid"):
        yield from _changed(style, _CENTRING)


def _css(rules: list[str]) -> str:
    css = ";".join(rules).replace('"', "'")
    return _RGB.sub(lambda rgb: "#" + bytes(map(int, rgb.groups())).hex(), css).replace(", ", ",")


def _markup(element: Layer) -> str:
    sides = {name: getattr(element, name) for name in ("left", "top", "width", "height")}
    rules = [f"{name}:{value:g}px" for name, value in sides.items()]
    if element.angle:
        rules.append(f"rotate:{element.angle:g}deg")
    style = f'style="{_attribute(";".join([*rules, element.style]))}"'
    if element.type == "image":
        return f'<img src="{_attribute(element.src)}" alt="{_attribute(element.alt)}" {style}>\n'
    if element.type == "text":
        return f"<p {style}>{html.escape(element.text, quote=False)}</p>\n"
    return f"<div {style}></div>\n"


def _attribute(value: str) -> str:
    return html.escape(value, quote=False).replace('"', "&quot;")
