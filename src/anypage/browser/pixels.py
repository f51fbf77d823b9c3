"""Judging by pixels the texts that boxes leave in doubt.

The page is shot with and without them. Where a text shows, the two pictures differ, whatever
overlay, shadow, mask, filter or blend is at work. A page with no doubt costs nothing.
"""

import io
import math
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from anypage.browser.capture import screenshots
from anypage.core.colors import LEAST_CONTRAST, RGB, contrast, vanishes
from anypage.core.document import Page
from anypage.core.layout import Box, Layout, Text

_UNPAINTED = (
    "-webkit-text-fill-color:transparent!important;-webkit-text-stroke-width:0!important;"
    "text-shadow:none!important;fill:none!important;stroke:none!important"
)
_STRETCH_EM = 2.5  # lines are judged in stretches this long, so each holds a glyph
_WEAKEST_SHARE = 0.2  # of the stretches, which may be faint without the text being lost


def with_pixels(page: Page, layout: Layout) -> Layout:
    """`layout` with the cover and contrast of each doubtful text as a screenshot shows them."""
    doubtful = [text for text in layout.texts if _is_doubtful(text)]
    if not (region := _region(page, doubtful)):
        return layout
    import numpy as np
    from PIL import Image

    style = f"<style>{''.join(_hiding_rules(layout, doubtful))}</style></head>"
    without = replace(page, html=page.html.replace("</head>", style, 1))
    shown, hidden = (
        np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
        for png in screenshots([page, without], regions=[region, region])
    )
    texts = (_judged(t, region, shown, hidden) if _is_doubtful(t) else t for t in layout.texts)
    return replace(layout, texts=tuple(texts))


def _is_doubtful(text: Text) -> bool:
    is_faint = text.backdrop is not None and vanishes(text.color, text.backdrop)
    return (is_faint or text.coverer >= 0) and not text.decorative


def _region(page: Page, texts: list[Text]) -> Box | None:
    """The whole pixels of the canvas around `texts`, if they touch any."""
    if not (boxes := [box for text in texts for box in _stretches(text)]):
        return None
    bounds = Box.union(*boxes)
    x, y = math.floor(bounds.x), math.floor(bounds.y)
    region = Box(x, y, math.ceil(bounds.right) - x, math.ceil(bounds.bottom) - y)
    region = region.intersection(Box(0, 0, page.canvas.width, page.canvas.height))
    return region if region.area else None


def _hiding_rules(layout: Layout, texts: list[Text]) -> Iterator[str]:
    selectors, children = ["body"], [0] * len(layout.nodes)
    for node in layout.nodes[1:]:
        children[node.parent] += 1
        selectors.append(f"{selectors[node.parent]}>:nth-child({children[node.parent]})")
    for index in {text.node for text in texts}:
        yield f"{selectors[index]}{{{_UNPAINTED}}}"
    for index in {text.filler for text in texts} - {-1}:
        yield f"{selectors[index]}{{background:none!important}}"


def _judged(text: Text, region: Box, shown: Any, hidden: Any) -> Text:
    boxes = (replace(box, x=box.x - region.x, y=box.y - region.y) for box in _stretches(text))
    pairs = [pair for box in boxes if (pair := _plainest_pixel(box, shown, hidden))]
    if not pairs:
        return text  # it is off the canvas
    lost = sum(vanishes(*pair) for pair in pairs) / len(pairs)
    is_under = text.coverer >= 0 and lost > 0
    # A clear change of hue counts as legible, however close the two luminances are.
    ratios = sorted(max(contrast(*p), 1 if vanishes(*p) else LEAST_CONTRAST) for p in pairs)
    if is_under:
        ratios = [ratio for ratio in ratios if ratio >= LEAST_CONTRAST] or [21.0]
    return replace(
        text,
        covered=lost if is_under else 0.0,
        coverer=text.coverer if is_under else -1,
        contrast=ratios[int(len(ratios) * _WEAKEST_SHARE)],
    )


def _stretches(text: Text) -> Iterator[Box]:
    turn = math.radians(text.angle)
    for line in text.ink:
        is_column = line.h > line.w
        length = max(line.w, line.h)
        count = max(1, int(length / (_STRETCH_EM * text.size)))
        w, h = (line.w, line.h / count) if is_column else (line.w / count, line.h)
        if text.angle:
            w = h = max(w, h)
        direction = turn + math.pi / 2 if is_column else turn
        for index in range(count):
            along = ((index + 0.5) / count - 0.5) * length
            x = line.x + line.w / 2 + along * math.cos(direction)
            y = line.y + line.h / 2 + along * math.sin(direction)
            yield Box(x - w / 2, y - h / 2, w, h)


def _plainest_pixel(box: Box, shown: Any, hidden: Any) -> tuple[RGB, RGB] | None:
    """The pixel in `box` that the text changes most: its colour with the text, and without."""
    rows = slice(max(0, int(box.y)), max(0, math.ceil(box.bottom)))
    columns = slice(max(0, int(box.x)), max(0, math.ceil(box.right)))
    first, second = (image[rows, columns].reshape(-1, 3).astype(int) for image in (shown, hidden))
    if not len(first):
        return None
    at = abs(first - second).sum(axis=1).argmax()
    return tuple(first[at].tolist()), tuple(second[at].tolist())
