"""An element's shadows, background, borders and outline as native shapes."""

from collections.abc import Iterator

from msgspec.structs import replace

from anypage.core.css_values import four, split
from anypage.core.layout import Box
from anypage.exporters.painted import css
from anypage.exporters.painted.boxes import PaintedBox, centre
from anypage.exporters.painted.outlines import Rounded, bounds
from anypage.exporters.painted.scene import (
    Color,
    Fill,
    Geometry,
    Gradient,
    NoNativeFormError,
    Ring,
    Shape,
    Stroke,
)

CLEAR = "rgba(0, 0, 0, 0)"
_UNREAD = "data:,missing="  # stands for a picture that could not be read
_BROKEN = ("dashed", "dotted")
NO_BACKGROUND = {"background-color": CLEAR, "background-image": "none"}
_UNPAINTED = {
    **NO_BACKGROUND,
    "border-width": "0px",
    "box-shadow": "none",
    "outline-style": "none",
}


def is_painted(element: PaintedBox) -> bool:
    """Whether an element draws anything besides its content."""
    return any(element.style[name] != usual for name, usual in _UNPAINTED.items())


def box_shapes(element: PaintedBox) -> list[Shape]:
    """The shapes from back to front. Raises NoNativeFormError if one of them has to be drawn."""
    style = element.style
    if element.effect:
        raise NoNativeFormError(element.effect)
    if style["border-image-source"] != "none":
        raise NoNativeFormError("patterned borders")
    if _spans_lines(element):
        raise NoNativeFormError("highlights over several lines")
    fills, strokes = fills_of(element), strokes_of(element)
    shapes = _filled_and_lined(element, fills, strokes) or [
        *_background(element, fills),
        *_borders(element, element.outline, strokes),
    ]
    shapes = _shadowed(element, shapes, fills)
    if style["outline-style"] != "none":
        width = css.length(style["outline-width"])
        paint = css.color(style["outline-color"]).faded(element.opacity)
        outer = element.outline.grown(css.length(style["outline-offset"]) + width)
        shapes += _borders(element, outer, _even(paint, width, style["outline-style"]))
    return shapes


def fills_of(element: PaintedBox) -> list[Fill]:
    """The background's colour and gradients, from back to front."""
    style, box = element.style, element.outline.box
    if "text" in style["background-clip"] or not box.area:
        return []
    plain = css.color(style["background-color"]).faded(element.opacity)
    fills: list[Fill] = [plain] if plain.alpha else []
    stated = split(style["background-image"], ",")
    if layers := [layer for layer in stated if layer != "none" and _UNREAD not in layer]:
        gradients = [css.gradient(layer, box.w, box.h, element.opacity) for layer in layers]
        if set(split(style["background-size"], ",")) - {"auto", "cover", "100% 100%"}:
            raise NoNativeFormError("patterned fills")
        fills = [*([] if is_opaque(gradients[-1]) else fills), *reversed(gradients)]
    return fills


def is_opaque(fill: Fill) -> bool:
    """Whether nothing shows through a fill."""
    colors = [color for _, color in fill.stops] if isinstance(fill, Gradient) else [fill]
    return all(color.alpha == 1 for color in colors)


def _spans_lines(element: PaintedBox) -> bool:
    if element.style["display"] != "inline" or element.tag in ("img", "svg"):
        return False
    return element.content.box.h > 2 * css.length(element.style["font-size"])


def _filled_and_lined(
    element: PaintedBox, fills: list[Fill], strokes: list[Stroke | None]
) -> list[Shape]:
    """One shape with both fill and line, as a person would draw it, if that looks the same."""
    line = strokes[0]
    if line is None or strokes != [line] * 4 or len(fills) != 1 or _collapsed(element):
        return []
    geometry = element.preset(element.outline.grown(-line.width / 2))
    if geometry is None or line.style != "solid" or line.color.alpha < 1:
        return []
    return [
        Shape(element.name, geometry, fills[0], line._replace(width=line.width * element.scale))
    ]


def _background(element: PaintedBox, fills: list[Fill]) -> list[Shape]:
    outline, area = element.outline, split(element.style["background-clip"], ",")[-1]
    if area != "border-box":
        outline = element.content if area == "content-box" else outline.inset(*element.borders)
    if not fills or (geometry := element.geometry(outline)) is None:
        return []
    # A gradient spans its shape, so it would shift if a clip took much of the shape away.
    kept = geometry.frame.w * geometry.frame.h / (outline.box.area * element.scale**2)
    if isinstance(fills[-1], Gradient) and not 0.9 < kept < 1.1:
        raise NoNativeFormError("cut gradients")
    return [Shape(element.name, geometry, fill) for fill in fills]


def strokes_of(element: PaintedBox) -> list[Stroke | None]:
    """The borders: top, right, bottom and left."""
    colors, styles = (four(element.style[f"border-{part}"]) for part in ("color", "style"))
    return [
        Stroke(css.color(paint).faded(element.opacity), width, style) if width else None
        for paint, width, style in zip(colors, element.borders, styles, strict=True)
    ]


def _collapsed(element: PaintedBox) -> bool:
    style = element.style
    return style["border-collapse"] == "collapse" and style["display"].startswith("table-")


def _borders(element: PaintedBox, outer: Rounded, strokes: list[Stroke | None]) -> Iterator[Shape]:
    widths = [stroke.width if stroke else 0.0 for stroke in strokes]
    if _collapsed(element):  # such borders straddle the edges of their cells
        outer = outer.inset(*(-width / 2 for width in widths))
    drawn = [stroke for stroke in strokes if stroke and stroke.color.alpha]
    if not drawn:
        return
    first, name = drawn[0], f"{element.name} border"
    bands = [(0, 1 / 3), (2 / 3, 1)] if first.style == "double" else [(0, 1)]
    if strokes == [first] * 4:
        middles = [outer.grown(-first.width * (start + end) / 2) for start, end in bands]
        if all(presets := [element.preset(middle) for middle in middles]):
            line = first._replace(width=first.width * bands[0][1] * element.scale)
            yield from (Shape(name, preset, stroke=line) for preset in presets if preset)
            return
    if outer.square:
        yield from _sides(element, outer, strokes)
        return
    if len({(s.color, s.style) for s in strokes if s}) > 1 or first.style in _BROKEN:
        raise NoNativeFormError("uneven rounded borders")
    for band in bands:
        rings = [outer.inset(*(width * share for width in widths)).ring() for share in band]
        if geometry := element.path(rings[0], rings[1][::-1]):
            yield Shape(name, geometry, first.color)


def _sides(element: PaintedBox, outer: Rounded, strokes: list[Stroke | None]) -> Iterator[Shape]:
    """Each side of a square border: a bar, mitred where it meets another colour, or a line."""
    for side, stroke in enumerate(strokes):
        if stroke is None or not stroke.color.alpha:
            continue
        name = f"{element.name} border"
        widths = [
            other.width if other and (index == side or other.color != stroke.color) else 0.0
            for index, other in enumerate(strokes)
        ]

        def edge(share: float, side: int = side, widths: list[float] = widths) -> Ring:
            corners = outer.inset(*(width * share for width in widths)).ring()
            return [corners[side], corners[(side + 1) % 4]]

        if stroke.style in _BROKEN:
            if line := _line(element, edge(0) + edge(1)[::-1], horizontal=side % 2 == 0):
                yield Shape(name, line, stroke=stroke._replace(width=stroke.width * element.scale))
            continue
        for start, end in [(0, 1 / 3), (2 / 3, 1)] if stroke.style == "double" else [(0, 1)]:
            if geometry := element.path(edge(start) + edge(end)[::-1]):
                yield Shape(name, geometry, stroke.color)


def _line(element: PaintedBox, bar: Ring, horizontal: bool) -> Geometry | None:
    if not element.rigid:
        raise NoNativeFormError("skewed borders")
    if not (shown := element.visible(bar)):
        return None
    box = bounds(shown)
    x, y = centre(box)
    middle = Box(box.x, y, box.w, 0) if horizontal else Box(x, box.y, 0, box.h)
    return Geometry(element.frame(middle), "line")


def _shadowed(element: PaintedBox, shapes: list[Shape], fills: list[Fill]) -> list[Shape]:
    """The shapes with a shadow of their own, or with crisp shadows as shapes behind them."""
    shadows = [
        shadow._replace(color=shadow.color.faded(element.opacity))
        for shadow in css.shadows(element.style["box-shadow"])
    ]
    solid = bool(shapes and fills) and is_opaque(fills[0])
    if len(shadows) == 1 and solid and not (shadows[0].inset or shadows[0].spread):
        return [replace(shapes[0], shadow=shadows[0]), *shapes[1:]]
    behind: list[Shape] = []
    for shadow in reversed(shadows):
        outline, paint = element.outline, shadow.color
        if not (shadow.blur or shadow.x or shadow.y):
            inner = outline.inset(*element.borders)
            ring = _borders(
                element,
                inner if shadow.inset else outline.grown(shadow.spread),
                _even(paint, shadow.spread),
            )
            (shapes if shadow.inset else behind).extend(ring)
        elif shadow.blur or shadow.inset or not solid:
            raise NoNativeFormError("shadows")
        elif geometry := element.geometry(outline.grown(shadow.spread, shadow.x, shadow.y)):
            behind.append(Shape(f"{element.name} shadow", geometry, paint))
    return behind + shapes


def _even(color: Color, width: float, style: str = "solid") -> list[Stroke | None]:
    return [Stroke(color, width, style) if width > 0 else None] * 4
