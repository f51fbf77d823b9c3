"""Reducing type so that its hierarchy survives."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from anypage.core.canvas import Canvas
from anypage.core.layout import Layout
from anypage.fitting.css.cascade import Setting
from anypage.fitting.css.source import Edit
from anypage.fitting.css.values import is_scalable, length, scaled, unit_of
from anypage.fitting.editable import Editable
from anypage.quality import min_text_size

_TIGHTEST_LEADING = 1.18


def least_legible(canvas: Canvas) -> float:
    """The size below which fitting takes no text: somewhat above what counts as a fault."""
    return 1.25 * min_text_size(canvas)


@dataclass(eq=False)
class _Size:
    """One statement of a type size, and the elements whose text it sets."""

    nodes: list[int]
    value: str
    base: "_Size | None"  # the size that it is a proportion of
    readers: list[int] = field(default_factory=list)
    px: float = math.inf  # of its smallest text


class TypeSizes:
    """The type sizes, line heights and letter spacings of a page."""

    def __init__(self, page: Editable) -> None:
        self._page = page
        self._size_of = self._find_sizes()
        for text in page.texts:
            size = self._size_of[text.node]
            size.readers.append(text.node)
            size.px = min(size.px, max(text.size, 0.1))
        self._sizes = list(dict.fromkeys(self._size_of))
        self._steps = sorted((s for s in self._sizes if s.readers), key=lambda s: -s.px)
        spacings = (s for s in page.source.settings if is_scalable(s.value))
        self._spacings = [s for s in spacings if s.name in ("line-height", "letter-spacing")]

    def edits(
        self, kept: Sequence[float], *, leading: Sequence[float], tracking: Sequence[float]
    ) -> list[Edit]:
        """Edits that keep about the given share, for each element, of each kind of length."""
        shares = self._shares(kept)
        edits = [
            Edit(size.nodes, "font-size", scaled(size.value, round(own, 3)))
            for size in self._sizes
            if abs((own := shares[size] / (shares[size.base] if size.base else 1)) - 1) > 0.004
        ]
        for setting in self._spacings:
            relative = unit_of(self._page.source.resolved(setting)) in ("", "em", "%")
            share = 1.0 if relative else min(shares[self._size_of[n]] for n in setting.nodes)
            if setting.name == "letter-spacing":
                share *= (
                    1.0 if "-" in setting.value[:1] else min(tracking[n] for n in setting.nodes)
                )
            else:
                share *= self._leading_share(setting, min(leading[n] for n in setting.nodes))
            if share < 0.995:
                edits.append(Edit(setting.nodes, setting.name, scaled(setting.value, share)))
        return edits

    def has_loose_leading(self, pressed: Sequence[bool]) -> bool:
        """Whether any of the `pressed` elements has line spacing to give."""
        return any(
            self._leading_share(setting, 0) < 0.995 and any(pressed[n] for n in setting.nodes)
            for setting in self._spacings
            if setting.name == "line-height"
        )

    def _leading_share(self, setting: Setting, kept: float) -> float:
        ems = min(self._page.leading(node) for node in setting.nodes)
        return 1 - max(0.0, ems - _TIGHTEST_LEADING) * (1 - kept) / ems if ems else 1.0

    def _shares(self, kept: Sequence[float]) -> dict[_Size, float]:
        """Large type gives most, none overtakes a size above it, and none becomes illegible.

        Unless the whole page is pressed, type that has room gives way only to the largest size.
        """
        shares: dict[_Size, float] = {}
        floor = least_legible(self._page.page.canvas)
        ceiling = level = math.inf  # on new / sqrt(old), from all sizes above and from this one
        previous = math.inf
        for size in self._steps:
            if size.px < previous:
                ceiling, previous = level, size.px
            share = min(kept[node] for node in size.readers)
            share *= max(share, 0.75) ** (0.4 * math.log2(size.px / self._page.text_px))
            least = floor * (size.px / max(floor, self._steps[-1].px)) ** 0.4
            if kept[0] < 1 or share < 1:
                share = min(share, ceiling / math.sqrt(size.px))
            elif shares:
                share = shares[self._steps[0]] * self._steps[0].px / size.px
            share = min(1.0, max(share, least / size.px))
            shares[size] = share
            level = min(level, share * math.sqrt(size.px))
        for size in self._sizes:
            shares.setdefault(size, shares[size.base] if size.base else 1.0)
        return shares

    def _find_sizes(self) -> list[_Size]:
        """For each element, the statement that its type size comes from."""
        page = self._page
        known: dict[object, _Size] = {}
        sizes: list[_Size] = []
        for index, node in enumerate(page.nodes):
            setting = page.source.setting(index, "font-size")
            value = page.source.value(index, "font-size")
            base = sizes[node.parent] if index else None
            if setting and is_scalable(value):
                relative = unit_of(value) in ("em", "%", "ex", "ch")
                key: object = setting
                size = _Size([], setting.value, base if relative else None)
            elif base and (value == "inherit" or not (value or self._is_sized_otherwise(index))):
                sizes.append(base)
                continue
            else:
                key = (node.tag, page.font_size(index))
                size = _Size([], length(page.font_size(index)), None)
            sizes.append(known.setdefault(key, size))
            sizes[-1].nodes.append(index)
        return sizes

    def _is_sized_otherwise(self, node: int) -> bool:
        page = self._page
        differs = page.font_size(node) != page.font_size(page.nodes[node].parent)
        return differs and page.nodes[node].tag not in ("small", "sub", "sup", "big")


def type_changes(before: Layout, after: Layout) -> Iterator[str]:
    """How type sizes differ between two layouts of one page, in words."""
    sizes = {text.node: text.size for text in after.texts}
    names: dict[tuple[float, float], dict[str, None]] = defaultdict(dict)
    for text in before.texts:
        if sizes.get(text.node, text.size) < text.size * 0.995:
            names[text.size, sizes[text.node]][before.describe(text.node)] = None
    for (old, new), found in sorted(names.items(), reverse=True):
        yield f"reduced {', '.join(list(found)[:4])} from {old:.4g} to {new:.4g} px"
