"""How tall a page came out, as a multiple of the height that was asked for."""

from anypage.core.layout import Layout

#: The Height of a reply that is no page: it is off by a whole canvas.
NO_PAGE_HEIGHT = 1.0


def height(layout: Layout) -> float:
    """The Height metric, max(0, ρ − 1). The paper does not define it; this reading is ours."""
    return max(0.0, layout.scroll_height / layout.canvas.height - 1)


def rendered_ratio(layout: Layout) -> float:
    """The paper's ρ: the rendered document's height over the canvas's.

    A document that overflows is as tall as its full-page screenshot. Otherwise it ends with its
    lowest text, picture or painted box, since the paper's prompt fixes the size of the body.
    """
    if layout.scroll_height > layout.canvas.height:
        return layout.scroll_height / layout.canvas.height
    boxes = [node.box for node in layout.nodes[1:] if node.painted]
    boxes += [text.box for text in layout.texts] + [picture.visible for picture in layout.pictures]
    bottom = max((box.bottom for box in boxes if box.area), default=0.0)
    return min(1.0, max(0.0, bottom / layout.canvas.height))


def overflow(layout: Layout) -> float:
    """By what share of the canvas the content is too tall for it.

    Unlike a screenshot, this counts text that is clipped or lies above the canvas, and ignores
    decoration that bleeds.
    """
    lines = [box for text in layout.texts if not text.decorative for box in text.ink]
    top = min([0.0, *(box.y for box in lines)])
    bottom = max([layout.flow_height, *(box.bottom for box in lines)])
    return max(0.0, (bottom - top) / layout.canvas.height - 1)
