"""The CSS that keeps a saved page to its canvas in a window of any size."""

from anypage.core.layout import Box, Layout


def holding_css(layout: Layout) -> str:
    """Rules for the saved file only: on stage, the window is the canvas and does their work.

    Containment makes the body what positioned elements refer to, and cuts off decoration that
    bleeds, so the window scrolls over the canvas and no further. A page that does not fit its
    canvas is left free, so that none of it is out of reach.
    """
    canvas, body = layout.canvas, layout.nodes[0].box
    whole = Box(0, 0, canvas.width, canvas.height)
    is_canvas = body.union(whole).area - body.intersection(whole).area < canvas.width
    fits = layout.flow_width <= canvas.width + 1 and layout.flow_height <= canvas.height + 1
    if not (is_canvas and fits):
        return ""
    size = f"width:{canvas.width}px;height:{canvas.height}px"
    return f"html{{{size}}}body{{contain:paint}}"
