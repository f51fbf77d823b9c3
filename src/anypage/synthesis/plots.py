"""The distributions of the paper's figures 8 and 9."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from anypage.synthesis.ledger import Tallies

_INK = "#2f5d8a"
_MOST_BARS = 36
_LONGEST_LABEL = 28
_ASPECTS = {"1:4": 0.25, "1:2": 0.5, "1:1": 1, "2:1": 2, "4:1": 4, "8:1": 8}


def plot_distributions(tallies: Tallies) -> bytes:
    """Rows by category, style, element count and aspect ratio, as one PNG."""
    # A Figure, unlike pyplot, picks no backend and leaves the caller's own plots alone.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 10), dpi=100)
    spacing = {"left": 0.17, "right": 0.98, "top": 0.96, "bottom": 0.06, "wspace": 0.3}
    panels = figure.subplots(2, 2, height_ratios=(5, 2), gridspec_kw=spacing).flatten()
    _bars(panels[0], "Category", tallies["category"])
    _bars(panels[1], "Style", tallies["style"])
    most = max(map(int, tallies["elements"]))
    _histogram(panels[2], tallies["elements"], np.arange(0, most + 4 + most // 40, 2 + most // 40))
    panels[2].set_title("Texts and pictures on a page", loc="left")
    ratios = [max(0.01, float(ratio)) for ratio in tallies["aspect"]]
    edges = np.geomspace(min(0.25, *ratios), max(8, *ratios) * 1.01, 40)
    _histogram(panels[3], tallies["aspect"], edges)
    panels[3].set_title("Width to height", loc="left")
    panels[3].set_xscale("log")
    panels[3].set_xticks(list(_ASPECTS.values()), list(_ASPECTS))
    panels[3].minorticks_off()
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _bars(panel: Any, title: str, counts: Mapping[str, int]) -> None:
    shown = list(counts.items())[:_MOST_BARS]
    places = range(len(shown))
    panel.barh(places, [count for _, count in shown], color=_INK)
    labels = [name[:_LONGEST_LABEL] for name, _ in shown]
    panel.set_yticks(places, labels, fontsize=8.5, parse_math=False)
    panel.set_ylim(max(len(shown), 12) - 0.4, -0.6)
    panel.locator_params(axis="x", integer=True)
    more = f" (the commonest {len(shown)} of {len(counts)})" if len(counts) > len(shown) else ""
    panel.set_title(f"Rows by {title.lower()}{more}", loc="left")


def _histogram(panel: Any, counts: Mapping[str, int], edges: Any) -> None:
    heights, _ = np.histogram(list(map(float, counts)), edges, weights=list(counts.values()))
    panel.stairs(heights, edges, fill=True, color=_INK)
    panel.locator_params(axis="y", integer=True)
    panel.set_ylabel("rows")
