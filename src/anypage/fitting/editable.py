"""A measured page beside its source: who holds whom, and how much room each element needs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from anypage.core.document import Page
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout, Picture, Text
from anypage.core.paragraphs import paragraphs_of
from anypage.dialect.placeholders import placeholder_size
from anypage.fitting.css.source import Source
from anypage.fitting.css.values import (
    NUMBER,
    PX_PER_UNIT,
    is_scalable,
    number_of,
    unit_of,
)
from anypage.fitting.geometry import AXES, ENDS, GAP, SIZE, Axis, X, Y, ends, extent, ink_of, span
from anypage.fitting.steps import Measure, Steps
from anypage.quality import inspect, is_unstyled

# A picture smaller than this share of the canvas's shorter side is a logo or an icon.
_EMBLEM = 0.22
#: Errors that fitting cannot mend, and what the user can do about each.
BEYOND_CSS = {
    "blank": "The page is blank; add text or a picture.",
    "picture-missing": "Put the missing picture beside the page, or remove its img.",
    "missing-glyphs": "Install the font that the missing-glyphs fault names.",
    "style-missing": "Supply the missing style sheet; without it, nothing is repaired.",
    "script-not-run": "Write what the page's script would have shown as HTML.",
    "embed-missing": "Replace what cannot be shown with a picture.",
}
#: The computed styles that a trial is measured with, and those that an Editable needs.
TRIAL_STYLES = ("padding", "margin")
PAGE_STYLES = (
    *TRIAL_STYLES,
    *("display", "position", "flex-direction", "border-width", "row-gap", "column-gap"),
    *("font-size", "line-height", "white-space", "transform", "inset", "box-sizing"),
)


def mendable(faults: Iterable[Fault]) -> list[Fault]:
    """The errors that are not `BEYOND_CSS`."""
    return [fault for fault in errors(faults) if fault.code not in BEYOND_CSS]


class Editable:
    """A Page and its Layout, measured with `PAGE_STYLES`. Watermarks are not among its texts."""

    def __init__(self, page: Page, layout: Layout) -> None:
        self.page = page
        self.layout = layout
        self.texts = [text for text in layout.texts if not text.decorative]
        self.nodes = layout.nodes
        self.size = (page.canvas.width, page.canvas.height)
        self.faults = inspect(layout)
        #: The errors that a change of CSS might mend. Unstyled remains are not the author's page.
        self.errors = [] if is_unstyled(layout) else mendable(self.faults)

    @cached_property
    def source(self) -> Source:
        return Source(self.page)

    @cached_property
    def margin(self) -> float:
        """The least room that a designer leaves between text and the canvas's edge."""
        width, height = self.size
        return float(min(0.033 * (width * height) ** 0.5, 0.08 * min(width, height)))

    @cached_property
    def pictures(self) -> dict[int, Picture]:
        return {picture.node: picture for picture in self.layout.pictures}

    @cached_property
    def paragraphs(self) -> dict[int, list[Text]]:
        """The texts of each element that lays out lines."""
        return {n: ts for n, ts in paragraphs_of(self.layout).items() if not ts[0].decorative}

    @cached_property
    def worded(self) -> set[int]:
        """The elements with text somewhere inside."""
        return {above for text in self.texts for above in self.lineage(text.node)}

    @cached_property
    def filled(self) -> set[int]:
        """The elements with text or a picture somewhere inside."""
        return self.worded | self.illustrated

    @cached_property
    def illustrated(self) -> set[int]:
        """The elements that are or hold a picture."""
        return {above for node in self.pictures for above in self.lineage(node)}

    @cached_property
    def flow(self) -> list[list[int]]:
        """For each element, the boxes that it lays out: not inline text, not positioned boxes."""
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes[1:], 1):
            display = node.style["display"]
            boxless = display in ("none", "contents", "inline") and index not in self.pictures
            holder = next((n for n in self.lineage(node.parent) if not self._is_see_through(n)), 0)
            if not (boxless or self.is_positioned(index) or holder in self.drawn):
                children[holder].append(index)
        return children

    @cached_property
    def drawn(self) -> set[int]:
        """Inline SVG and its parts, which follow no rule of CSS layout."""
        found: set[int] = set()
        for index, node in enumerate(self.nodes):
            if node.tag == "svg" or node.parent in found:
                found.add(index)
        return found

    @cached_property
    def turned(self) -> tuple[set[int], set[int]]:
        """For each axis, the elements whose boxes are only bounds of something transformed."""
        found: tuple[set[int], set[int]] = (set(), set())
        for index, node in enumerate(self.nodes):
            a, b, c, d, *_ = (*re.findall(NUMBER, node.style["transform"]), "1", "0", "0", "1")
            for axis, column in zip(AXES, ((a, c), (d, b)), strict=True):
                if column != ("1", "0") or node.parent in found[axis]:
                    found[axis].add(index)
        return found

    @cached_property
    def text_px(self) -> float:
        """The size of the running text: the median over all characters."""
        remaining = sum(len(text.text) for text in self.layout.texts) / 2
        for text in sorted(self.layout.texts, key=lambda text: text.size):
            if (remaining := remaining - len(text.text)) <= 0:
                return max(text.size, 1.0)
        return 16.0

    def _is_see_through(self, node: int) -> bool:
        display = self.style(node, "display")
        return display == "contents" or (display == "inline" and node not in self.drawn)

    def style(self, node: int, name: str) -> str:
        """A computed style."""
        return self.nodes[node].style[name]

    def lineage(self, node: int) -> Iterator[int]:
        """An element, then its ancestors up to the body."""
        while node >= 0:
            yield node
            node = self.nodes[node].parent

    def subtree(self, node: int) -> range:
        """An element and its descendants."""
        return range(node, self._last[node] + 1)

    @cached_property
    def _last(self) -> list[int]:
        last = list(range(len(self.nodes)))
        for node in reversed(last[1:]):
            parent = self.nodes[node].parent
            last[parent] = max(last[parent], last[node])
        return last

    @cached_property
    def _texts_of(self) -> dict[int, list[Text]]:
        found = defaultdict(list)
        for text in self.texts:
            found[text.node].append(text)
        return dict(found)

    def texts_in(self, node: int) -> list[Text]:
        """The texts inside an element."""
        return [text for inner in self.subtree(node) for text in self._texts_of.get(inner, ())]

    def anchor(self, node: int) -> int:
        """The nearest positioned element from `node` up, or the body."""
        return next(filter(self.is_positioned, self.lineage(node)), 0)

    @cached_property
    def is_pinned(self) -> bool:
        """Whether most of the text stands at coordinates, and so cannot reflow."""
        pinned = sum(len(t.text) * (1 if self.anchor(t.node) else -1) for t in self.texts)
        return pinned > 0 and len({self.anchor(node) for node in self.paragraphs}) > 2

    def has_natural_height(self, node: int) -> bool:
        """Whether a picture's height follows from its width alone."""
        picture = self.pictures[node]
        if self.size_property(node, Y) or not (picture.natural_width and picture.box.h):
            return False
        natural = picture.box.w * picture.natural_height / picture.natural_width
        return abs(picture.box.h - natural) < 1 and not self.source.value(node, "min-height")

    def has_ground(self, node: int) -> bool:
        """Whether an element has a background, and not just a border."""
        stated = (self.source.value(node, f"background{part}") for part in ("", "-color", "-image"))
        return self.nodes[node].painted and any(stated)

    def is_photo(self, node: int) -> bool:
        """Whether a picture can lose its edges: a chart, logo or code cannot."""
        picture = self.pictures[node]
        asset = self.page.assets.get(picture.src)
        photo = asset.mime == "image/jpeg" if asset else bool(placeholder_size(picture.src))
        return picture.fit == "cover" or (picture.fit == "fill" and photo)

    @cached_property
    def crowded(self) -> list[tuple[int, int]]:
        """Paragraphs that are positioned apart from one another but touch, the upper one first."""
        anchors = {node: self.anchor(node) for node in self.paragraphs}
        inks = {n: ink_of(texts) for n, texts in self.paragraphs.items() if any(anchors.values())}
        pairs = []
        above: list[int] = []
        for lower in sorted(inks, key=lambda node: inks[node].y):
            ink = inks[lower]
            above = [upper for upper in above if inks[upper].bottom + 2 > ink.y]
            beside = (n for n in above if inks[n].x < ink.right and ink.x < inks[n].right)
            pairs += [(upper, lower) for upper in beside if anchors[upper] != anchors[lower]][:1]
            above.append(lower)
        return pairs

    def faulty(self, *codes: str) -> list[Text]:
        """The texts with an error of one of these kinds."""
        places = {(fault.node, fault.box) for fault in self.errors if fault.code in codes}
        return [text for text in self.texts if (text.node, text.box) in places]

    def is_positioned(self, node: int) -> bool:
        """Whether an element is placed by coordinates, outside the flow."""
        return node > 0 and self.style(node, "position") in ("absolute", "fixed")

    def direction(self, node: int) -> Axis | None:
        """The axis along which a flex container lines up its children; None for any other."""
        if node < 0 or "flex" not in self.style(node, "display"):
            return None
        return Y if self.style(node, "flex-direction").startswith("column") else X

    def font_size(self, node: int) -> float:
        """An element's type size in pixels, before any transform."""
        return number_of(self.style(node, "font-size"))

    def leading(self, node: int) -> float:
        """An element's line height in ems."""
        height = number_of(self.style(node, "line-height"))
        return height / self.font_size(node) if height and self.font_size(node) else 1.2

    def is_emblem(self, node: int) -> bool:
        """Whether a box must keep its shape: a square, a circle, an arch, a logo or a diagram."""
        box, picture = self.nodes[node].box, self.pictures.get(node)
        if abs(box.w - box.h) < 1 and box.w < 0.8 * min(self.size):
            return True
        if picture is None:
            return False
        radius = self.source.value(node, "border-radius")
        round_ = number_of(radius) >= (40 if "%" in radius else 0.45 * min(box.w, box.h))
        small = max(box.w, box.h) < _EMBLEM * min(self.size)
        return not self.is_photo(node) or small or (round_ and box.w < 0.7 * self.size[X])

    def is_compared(self, node: int, name: str) -> bool:
        """Whether a box has kin of other lengths, as a bar of a chart does."""
        kinds = [(other.tag, other.classes.split()[:1], other.painted) for other in self.nodes]
        kin = (n for n, kind in enumerate(kinds) if kind == kinds[node] and n not in self.pictures)
        return len({self.stated_px(other, name) for other in kin} - {0}) > 1

    def size_property(self, node: int, axis: Axis) -> str | None:
        """The property with which an element states its own size along an axis, if it does."""
        along = self.direction(self.nodes[node].parent) == axis and not self.is_positioned(node)
        names = ("flex-basis", SIZE[axis]) if along else (SIZE[axis],)
        return next((name for name in names if is_scalable(self.source.value(node, name))), None)

    def stated_px(self, node: int, name: str) -> float:
        """The pixels that an element's own declaration comes to; 0 if relative to other boxes."""
        return self._px(node, self.source.value(node, name))

    def _px(self, node: int, value: str) -> float:
        units = {**PX_PER_UNIT, "em": self.font_size(node), "rem": self.source.root_px}
        return number_of(value) * units.get(unit_of(value) or "", 0.0)

    def on_fixed_tracks(self, node: int, name: str, axis: Axis) -> list[int]:
        """The children of a grid whose size is that of a fixed track of the property `name`."""
        lengths = re.findall(rf"{NUMBER}[a-z]+", self.source.value(node, name))
        tracks = [px for value in lengths if (px := self._px(node, value))]
        return [
            child
            for child in self.flow[node]
            for size in [extent(self.nodes[child].box, axis) + sum(self.margins(child, axis))]
            if any(abs(size - px) < 1 for px in tracks)
        ]

    def margins(self, node: int, axis: Axis) -> tuple[float, float]:
        """An element's margins, without those that only take up spare room."""
        start, end = (
            0.0 if self.source.value(node, f"margin-{side}") == "auto" else amount
            for side, amount in zip(ENDS[axis], ends(self.style(node, "margin"), axis), strict=True)
        )
        return start, end

    def insets(self, node: int, axis: Axis, trial: Layout | None = None) -> tuple[float, float]:
        """Border plus padding at each end, here or in a `trial` of the same page."""
        padding = ends((trial or self.layout).nodes[node].style["padding"], axis)
        border = ends(self.style(node, "border-width"), axis)
        return padding[0] + border[0], padding[1] + border[1]

    def room(self, node: int, axis: Axis) -> float:
        """An element's size inside its padding."""
        return extent(self.nodes[node].box, axis) - sum(self.insets(node, axis))

    def bands(self, node: int, axis: Axis) -> list[list[int]]:
        """An element's children in groups that follow one another along an axis."""
        return self._bands[axis][node]

    def need(self, node: int, axis: Axis) -> float:
        """The least that an element can measure: its stated size, or else its content's."""
        return self._needs[axis][node][0]

    def content_need(self, node: int, axis: Axis) -> float:
        """The least that an element could measure if it stated no size."""
        return self._needs[axis][node][1]

    def outer_need(self, node: int, axis: Axis) -> float:
        """`need` with margins."""
        return self.need(node, axis) + sum(self.margins(node, axis))

    @cached_property
    def _bands(self) -> list[list[list[list[int]]]]:
        return [[self._group(node, axis) for node in range(len(self.nodes))] for axis in AXES]

    def _group(self, node: int, axis: Axis) -> list[list[int]]:
        children = self.flow[node]
        if self.direction(node) == axis and self.source.value(node, "flex-wrap") != "wrap":
            return [[child] for child in children]
        bands: list[list[int]] = []
        reached = -float("inf")
        for child in sorted(children, key=lambda child: span(self.nodes[child].box, axis)):
            start, end = span(self.nodes[child].box, axis)
            if start >= reached - 1:
                bands.append([])
            bands[-1].append(child)
            reached = max(reached, end)
        return bands

    @cached_property
    def _needs(self) -> list[dict[int, tuple[float, float]]]:
        needs: list[dict[int, tuple[float, float]]] = [{}, {}]
        for axis in AXES:
            for node in reversed(range(len(self.nodes))):
                bands = self.bands(node, axis)
                boxes = sum(
                    max(needs[axis][child][0] + sum(self.margins(child, axis)) for child in band)
                    for band in bands
                )
                boxes += number_of(self.style(node, GAP[axis])) * max(0, len(bands) - 1)
                content = max(boxes, self._text_need(node, axis)) + sum(self.insets(node, axis))
                needs[axis][node] = (max(content, self._stated_need(node, axis)), content)
        return needs

    def _stated_need(self, node: int, axis: Axis) -> float:
        name = self.size_property(node, axis)
        stated = self.stated_px(node, name) if name else 0.0
        fixed = node in self.pictures and (axis == Y or stated)
        measured = extent(self.nodes[node].box, axis) if fixed else 0.0
        return max(measured, stated, self.stated_px(node, f"min-{SIZE[axis]}"))

    def _text_need(self, node: int, axis: Axis) -> float:
        texts = self.paragraphs.get(node)
        if not texts:
            return 0.0
        if axis == Y:
            middles = [line.y + line.h / 2 for text in texts for line in text.lines]
            return max(middles) - min(middles) + self.leading(node) * self.font_size(node)
        if self.style(node, "white-space") in ("nowrap", "pre"):
            return ink_of(texts).w
        return max(map(_longest_word_px, texts))


def _longest_word_px(text: Text) -> float:
    words = text.text.replace("-", "- ").split()
    if len(text.lines) >= len(words):
        return max(line.w for line in text.lines)
    return sum(line.w for line in text.lines) * max(map(len, words)) / len(text.text)


def survey(pages: list[Page]) -> Steps[list[Editable]]:
    """Measure pages for editing."""
    layouts = (yield Measure(pages, PAGE_STYLES)) if pages else []
    return [Editable(*pair) for pair in zip(pages, layouts, strict=True)]
