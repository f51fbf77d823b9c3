"""What to tell the user when a page cannot be made sound."""

import math

from anypage.core import limits
from anypage.core.canvas import Canvas
from anypage.fitting.editable import BEYOND_CSS, Editable
from anypage.fitting.geometry import X, Y
from anypage.quality import min_text_size


def advise(roomy: Editable, best: Editable) -> str:
    """Next steps for the errors of `best`; `roomy` is the same page before it was shrunk."""
    codes = {fault.code for fault in best.faults}
    steps = [step for code, step in BEYOND_CSS.items() if code in codes]
    if best.errors and best.layout.texts and best.content_need(0, Y) > best.size[Y] + 1:
        steps.append(_what_to_cut(best) + _size_that_holds(roomy))
    elif best.errors:
        last = best.errors[-1]
        steps.append(f"Shorten, move or remove {last.element}: {last.message}.")
    return " ".join(steps)


def _what_to_cut(page: Editable) -> str:
    words = sum(len(text.text.split()) for text in page.layout.texts)
    share = min(0.95, 1.1 * (1 - page.size[Y] / page.content_need(0, Y)))
    longest = max(page.layout.texts, key=lambda text: len(text.text))
    return (
        f"The text does not fit {page.page.canvas} at a legible size. Cut about "
        f'{math.ceil(share * words):,} of its {words:,} words (the longest part starts "'
        f'{longest.text[:40].strip()}")'
    )


def _size_that_holds(page: Editable) -> str:
    width, height = (
        max(page.size[axis], 10 * math.ceil(page.content_need(0, axis) / 10)) for axis in (X, Y)
    )
    if max(width, height) <= limits.MAX_CANVAS_SIDE and width * height <= limits.MAX_CANVAS_PIXELS:
        canvas = Canvas(width, height, page.page.canvas.dpi)
        if min(text.size for text in page.layout.texts) >= min_text_size(canvas):
            return f", or fit it with --size {canvas}."
    return ", or split it into several pages."
