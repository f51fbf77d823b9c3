"""How tall a page came out, as a multiple of the height that was asked for."""

from anypage.core.layout import Layout


def screenshot_ratio(layout: Layout) -> float:
    """The paper's ρ: a full-page screenshot's height over the canvas's. It is never below 1."""
    return layout.scroll_height / layout.canvas.height


def height(layout: Layout) -> float:
    """The Height metric, max(0, ρ − 1). The paper does not define it; this reading is ours."""
    return max(0.0, screenshot_ratio(layout) - 1)


def content_ratio(layout: Layout) -> float:
    """The height that the texts and pictures really take, over the canvas's; 0 if there are none.

    Unlike a screenshot, this counts text that is clipped or lies above the canvas, ignores
    decoration that bleeds, and falls below 1 when the content stops short. Content that fits is
    allowed a bottom margin as deep as its top one.
    """
    canvas_px = layout.canvas.height
    spans = [(box.y, box.bottom) for text in layout.texts for box in text.ink]
    spans += [
        (max(0.0, picture.visible.y), min(canvas_px, picture.visible.bottom))
        for picture in layout.pictures
        if picture.visible.area
    ]
    if not spans:
        return 0.0
    top, bottom = min(span[0] for span in spans), max(span[1] for span in spans)
    needed_px = max(bottom, layout.flow_height) - min(top, 0.0)
    return (needed_px if needed_px > canvas_px else min(canvas_px, bottom + abs(top))) / canvas_px
