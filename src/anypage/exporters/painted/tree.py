"""A measured page as elements in painting order."""

import math
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from anypage.browser.generated import Generated
from anypage.core.layout import Box, Layout
from anypage.exporters.markup import office_link
from anypage.exporters.painted import css, outlines
from anypage.exporters.painted.boxes import IDENTITY, Matrix, PaintedBox
from anypage.exporters.painted.scene import NoNativeFormError, Ring

_EFFECTS = {"filter": "filters", "mask-image": "masks", "mix-blend-mode": "blend modes"}
_STACKING = (
    *("opacity", "transform", "rotate", "scale", "clip-path", "z-index", "isolation"),
    *_EFFECTS,
)


def build_tree(
    layout: Layout, generated: Sequence[Generated] = (), sources: Sequence[LexborNode] = ()
) -> tuple[list[PaintedBox], list[tuple[PaintedBox, Generated]]]:
    """An element for each of the layout's nodes, and one for each pseudo-element.

    `sources` are the page's elements, from its body on.
    """
    elements: list[PaintedBox] = []
    for index, node in enumerate(layout.nodes):
        parent = elements[node.parent] if index else None
        style, name = css.USUAL | node.style, layout.describe(index)
        elements.append(PaintedBox(index, node.tag, name, node.box, style, parent))
        if sources:
            elements[index].source = sources[index]
        if node.tag == "a":
            elements[index].link = office_link(elements[index].attribute("href"))
        if parent:
            parent.children.append(elements[index])
    pseudo = []
    for box in generated:
        if box.kind != "root":
            owner, tag = elements[box.owner], f"::{box.kind}"
            style = css.USUAL | box.style
            element = PaintedBox(box.owner, tag, owner.name + tag, box.box, style, owner)
            element.source = owner.source
            owner.children.insert(len(owner.children) if box.kind == "after" else 0, element)
            pseudo.append((element, box))
    _inherit(elements[0], (), ())
    return elements, pseudo


def painting_order(context: PaintedBox) -> Iterator[PaintedBox]:
    """The elements of a stacking context from back to front, after CSS 2, appendix E.

    Each element's text is painted with it, as it is for flex and grid items.
    """
    flow: list[PaintedBox] = []
    lifted: list[PaintedBox] = []
    _gather(context, flow, lifted)
    lifted.sort(key=_level)
    yield context
    yield from _lifted([element for element in lifted if _level(element) < 0])
    yield from flow
    yield from _lifted([element for element in lifted if _level(element) >= 0])


def _lifted(elements: list[PaintedBox]) -> Iterator[PaintedBox]:
    for element in elements:
        if _is_context(element):
            yield from painting_order(element)
        else:
            flow = [element]
            _gather(element, flow, [])
            yield from flow


def _gather(parent: PaintedBox, flow: list[PaintedBox], lifted: list[PaintedBox]) -> None:
    """Sort descendants into those painted in the flow and those painted above or below it."""
    for child in sorted(parent.children, key=lambda child: int(child.style["order"])):
        if _is_context(child):
            lifted.append(child)
        elif child.style["position"] != "static":
            lifted.append(child)
            _gather(child, [], lifted)
        else:
            flow.append(child)
            _gather(child, flow, lifted)


def _is_context(element: PaintedBox) -> bool:
    return any(element.style[name] != css.USUAL[name] for name in _STACKING)


def _level(element: PaintedBox) -> float:
    return css.length(element.style["z-index"])


def _inherit(element: PaintedBox, clips: tuple[Ring, ...], held: tuple[Ring, ...]) -> None:
    """Pass transforms, opacity, clips and effects down. `held` cuts positioned descendants too."""
    style, parent = element.style, element.parent
    if parent:
        element.matrix, element.opacity = parent.matrix, parent.opacity
        element.effect, element.link = parent.effect, element.link or parent.link
    if style["display"] != "inline" or element.tag in ("img", "svg"):
        element.matrix = _transformed(element.matrix, style)
    if element.matrix == IDENTITY:
        element.bounds = _snapped(element.bounds)
    element.opacity *= float(style["opacity"])
    for name, effect in _EFFECTS.items():
        if style[name] != css.USUAL[name]:
            element.effect = effect
    clips = held if style["position"] in ("absolute", "fixed") else clips
    if style["clip-path"] != "none":
        try:
            own = element.to_page(outlines.clip_path(style["clip-path"], element.outline.box))
            clips, held = (*clips, own), (*held, own)
        except NoNativeFormError as error:
            element.effect = str(error)
    element.clips = clips
    # The body's overflow belongs to the viewport, which is the slide.
    if parent and "visible" not in style["overflow"] and style["display"] != "inline":
        clips = (*clips, element.to_page(element.outline.inset(*element.borders).ring()))
    element.content_clips = clips
    if style["position"] != "static" or style["transform"] != "none":
        held = clips
    for child in element.children:
        _inherit(child, clips, held)


def _snapped(box: Box) -> Box:
    """The browser paints an untransformed box on whole pixels."""
    x, y, right, bottom = (math.floor(edge + 0.5) for edge in (box.x, box.y, box.right, box.bottom))
    return Box(x, y, max(right - x, min(box.w, 1)), max(bottom - y, min(box.h, 1)))


def _transformed(matrix: Matrix, style: dict[str, str]) -> Matrix:
    if style["rotate"] != "none":
        turn = math.radians(css.numbers(style["rotate"])[-1])
        matrix = _product(matrix, (math.cos(turn), math.sin(turn), -math.sin(turn), math.cos(turn)))
    if style["scale"] != "none":
        across, down, *_ = css.numbers(style["scale"]) * 2
        matrix = _product(matrix, (across, 0, 0, down))
    if style["transform"] != "none":
        values = css.numbers(style["transform"])
        second = 4 if style["transform"].startswith("matrix3d") else 2
        matrix = _product(matrix, (values[0], values[1], values[second], values[second + 1]))
    return matrix


def _product(outer: Matrix, inner: Matrix) -> Matrix:
    (a, b, c, d), (e, f, g, h) = outer, inner
    return a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h
