"""Arranging a page for a wider canvas, by cutting its columns and setting them side by side."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import length, number_of
from anypage.fitting.editable import Editable
from anypage.fitting.geometry import X, Y, ink_of
from anypage.fitting.mends import croppable, edits_of
from anypage.fitting.reflow.relative_sizes import is_backdrop
from anypage.fitting.reflow.stacking import Arrangement, picture_filling, without_sizes


class ColumnCutter:
    """Arranges a page to be no taller than a given height, by setting its parts side by side."""

    def __init__(self, page: Editable) -> None:
        self._page = page
        self._width = cache(self._comfortable_width)

    def to_height(self, height: float, *, spanning: bool) -> Arrangement:
        """The page folded to about `height`, at its present scale.

        With `spanning`, a header and a footer stay across the page, and only its bulk is folded.
        """
        arrangement = Arrangement("set the page's parts side by side")
        self._fold(0, height, arrangement, spanning)
        return arrangement

    def _fold(self, node: int, height: float, arrangement: Arrangement, spanning: bool) -> None:
        page = self._page
        if node in page.pictures or (node and is_backdrop(page, node)):
            arrangement.edits += self._lowered(node, height)
            return
        if height <= 0 or (node and page.need(node, Y) <= height * 1.05):
            return
        name = page.size_property(node, Y)
        if node and name and page.stated_px(node, name) > height:
            arrangement.edits.append(Edit([node], name, "auto"))
        height -= sum(page.insets(node, Y))
        children = page.flow[node]
        runs = [[child] for child in children]
        if self._is_column(node) and height > 0:
            bulk = max(page.outer_need(child, Y) for child in children) / page.content_need(node, Y)
            runs = [children] if spanning and bulk > 0.55 else self._runs(node, height)
            if len(runs) > 1:
                self._side_by_side(node, runs, height, arrangement)
        for run in runs:
            tallest = max(run, key=lambda child: page.need(child, Y))
            room = height - sum(page.outer_need(n, Y) for n in run) + page.need(tallest, Y)
            too_tall = tallest in page.worded and page.need(tallest, Y) > height
            if too_tall and page.direction(node) == X:
                arrangement.edits += without_sizes(page, tallest)
                arrangement.edits += edits_of(tallest, flex=self._flex(run, height))
            if len(run) == 1 or too_tall:
                self._fold(tallest, room, arrangement, spanning and len(runs) == 1)

    def _is_column(self, node: int) -> bool:
        page = self._page
        stacked = len(page.bands(node, Y)) == len(page.flow[node]) > 1
        plain = page.style(node, "display") in ("flex", "block", "flow-root", "grid")
        return stacked and plain and node not in page.paragraphs

    def _runs(self, node: int, height: float) -> list[list[int]]:
        """The children cut into runs of about equal height, none of them only decoration."""
        page, children = self._page, self._page.flow[node]
        gap = number_of(page.style(node, "row-gap"))
        # A picture can be cropped to share a column, or stretched to fill its own.
        sizes = [min(height, page.outer_need(child, Y)) + gap for child in children]
        reach = [0.0, *accumulate(sizes)]

        def cost(start: int, end: int) -> float:
            run, size = children[start:end], reach[end] - reach[start] - gap
            parted = children[end - 1 : end + 1]
            if not page.filled.intersection(run) or self._is_one_headline(parted):
                return math.inf
            if len(run) == 1 and is_backdrop(page, run[0]):
                return 0.05
            if end < len(children) and self._is_heading(children[end - 1], children[end]):
                size += height * 0.3 * (1 if size > height else -1)
            return (size / height - 1) ** 2 * (4 if size > height else 1)

        best: list[tuple[float, list[int]]] = [(0.0, [0])]
        for end in range(1, len(children) + 1):
            starts = range(max(0, end - 40), end)
            best.append(min((best[s][0] + cost(s, end), [*best[s][1], end]) for s in starts))
        cuts = best[-1][1] if best[-1][0] < math.inf else [0, len(children)]
        return [children[start:end] for start, end in pairwise(cuts)]

    def _is_one_headline(self, pair: list[int]) -> bool:
        page = self._page
        large = (n in page.paragraphs and page.font_size(n) > 1.35 * page.text_px for n in pair)
        return len(pair) == 2 and all(large)

    def _is_heading(self, node: int, following: int) -> bool:
        page = self._page
        if node not in page.paragraphs or following not in page.worded:
            return False
        return page.font_size(node) >= max(text.size for text in page.texts_in(following))

    def _side_by_side(
        self, node: int, runs: list[list[int]], height: float, arrangement: Arrangement
    ) -> None:
        page = self._page
        aligned = page.source.value(node, "align-items") if page.direction(node) == Y else ""
        inset = min(min(self._side_space(child) for child in run) for run in runs)
        banded = any(self._is_band(child) for child in page.flow[node])
        gap = length(0 if banded else max(0, min(3 * page.text_px, 0.2 * height) - 2 * inset))
        arrangement.edits += edits_of(node, display="flex", flex_direction="row", column_gap=gap)
        arrangement.edits += edits_of(node, align_items="stretch")
        for run in runs:
            alone = len(run) == 1 and is_backdrop(page, run[0])
            style = {
                "display": "flex",
                "flex-direction": "column",
                "flex": self._flex(run, height),
                "justify-content": self._justification(node, run),
                "align-items": aligned,
                "row-gap": page.source.value(node, "row-gap"),
                "padding-top": self._end_space(node, run[0], 0, height),
                "padding-bottom": self._end_space(node, run[-1], 1, height),
            }
            declarations = ";".join(f"{name}:{value}" for name, value in style.items() if value)
            arrangement.columns.append((run, declarations))
            for child in run:
                arrangement.edits += self._in_column(child, alone)

    def _side_space(self, node: int) -> float:
        page = self._page
        return page.margins(node, X)[1] + (page.insets(node, X)[1] if node in page.worded else 0)

    def _is_band(self, node: int) -> bool:
        """Whether an element is paint or picture from one side of its container to the other."""
        page, element = self._page, self._page.nodes[node]
        wide = element.box.w >= page.nodes[element.parent].box.w - 1
        inner = (n for n in page.subtree(node) if page.nodes[n].box == element.box)
        return wide and (any(map(page.has_ground, inner)) or is_backdrop(page, node))

    def _end_space(self, node: int, child: int, end: int, height: float) -> str:
        """The padding that a child needs now that it opens or closes a column."""
        page, children = self._page, self._page.flow[node]
        at_edge = page.nodes[node].box.h >= page.size[Y] - 1
        if not at_edge or child == children[-end] or self._is_band(child):
            return ""
        neighbour = children[children.index(child) + 2 * end - 1]
        if child not in page.worded and self._is_band(neighbour):
            return ""  # a picture that stood on a band now stands on the edge
        there = page.insets(node, Y)[end] + page.margins(child, Y)[end]
        wanted = min(1.3 * page.margin, 0.09 * height) - there
        return length(wanted) if wanted > 2 else ""

    def _justification(self, node: int, run: list[int]) -> str:
        if len(run) > 1 and (self._is_band(run[0]) or self._is_band(run[-1])):
            return "space-between"
        spread = "space-" in self._page.source.value(node, "justify-content")
        return "space-evenly" if spread else "center"

    def _in_column(self, node: int, alone: bool) -> Iterator[Edit]:
        page = self._page
        box = page.nodes[node].box
        if is_backdrop(page, node):
            yield from picture_filling(page, node)
            yield from edits_of(node, width="auto", align_self="stretch", flex="1 1 0")
            yield from edits_of(
                node, height="auto", min_height="0" if alone else length(box.h * 0.6)
            )
        elif page.nodes[node].painted and box.w >= page.size[X] - 1 and node in page.worded:
            yield from edits_of(node, flex_grow="1" if box.h > 0.12 * page.size[Y] else "0")
        elif node in page.worded and page.stated_px(node, "width"):
            yield from edits_of(node, max_width="100%")

    def _lowered(self, node: int, height: float) -> Iterator[Edit]:
        """A picture that is too tall is cropped or, if it must keep its shape, scaled."""
        page = self._page
        box = page.nodes[node].box
        placed = page.source.value(node, "contain") or "%" in page.source.value(node, "height")
        if not 0 < height < box.h:
            return
        if placed:
            yield from edits_of(node, min_height="0")
        elif is_backdrop(page, node):
            yield from croppable(page, node)
            if page.source.value(node, "min-height"):
                yield from edits_of(node, min_height=length(height * 0.4))
            natural = node in page.pictures and page.has_natural_height(node)
            if natural or page.stated_px(node, "height"):
                yield from edits_of(node, max_height=length(height * 1.15))
        else:
            share = 0.9 * height / box.h
            yield from edits_of(node, width=length(box.w * share), height=length(box.h * share))

    def _flex(self, run: Sequence[int], height: float) -> str:
        width = max(self._width(node, height) for node in run)
        return f"{length(width / 100, '')} 1 0"

    def _comfortable_width(self, node: int, height: float) -> float:
        """About how wide an element should be once it is no taller than `height`."""
        page = self._page
        box, outside = page.nodes[node].box, sum(page.margins(node, X))
        if node in page.pictures or is_backdrop(page, node):
            shape = min(box.w / max(box.h, 1), 1.0 if is_backdrop(page, node) else math.inf)
            return min(box.h, height) * shape + outside
        outside += sum(page.insets(node, X))
        if texts := page.paragraphs.get(node):
            return min(ink_of(texts).w, 28 * page.font_size(node)) + outside
        bands = page.bands(node, X)
        width = sum(max(self._width(child, height) for child in band) for band in bands)
        width += max(page.text_px, number_of(page.style(node, "column-gap"))) * max(
            0, len(bands) - 1
        )
        if self._is_column(node):
            width *= max(1.0, 0.8 * page.content_need(node, Y) / height)
        return (width or min(box.w, page.stated_px(node, "width"))) + outside
