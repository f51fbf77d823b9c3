"""The shortest pages that serve all three tasks."""

from anypage.core.canvas import Canvas
from anypage.synthesis import Metadata, Page

CANVAS = Canvas(200, 160)
PICTURE = '<img src="https://picsum.photos/60/40" width="60" height="40" alt="A red apple">'


def small_page(number, seed):
    """Every other page has a picture, and one in five is far longer than the rest."""
    filler = f"<p style='{'color:#000;' * 40}'>Extra</p>" if number % 5 == 0 else ""
    html = (
        f"<style>*{{margin:0}}body{{width:{CANVAS.width}px;height:{CANVAS.height}px}}</style>"
        f"<p>Stall {number}</p>{filler}{PICTURE * (number % 2)}"
    )
    return Page(html, Metadata(CANVAS.width, CANVAS.height, "sign", ("flat",), intention="A sign"))
