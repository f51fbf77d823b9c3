"""Small pages and pictures for tests."""

import io
from pathlib import Path

from PIL import Image

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.dialect import parse
from anypage.quality import inspect

SAMPLES = Path(__file__).parent.parent / "samples"
CANVAS = Canvas(600, 400)


def page_html(body, css=""):
    frame = "*{margin:0;box-sizing:border-box}body{width:600px;height:400px;font:20px/30px Inter}"
    return (
        f"<!DOCTYPE html><html><head><style>{frame}{css}</style></head><body>{body}</body></html>"
    )


def page(body, css="", **options):
    return parse(page_html(body, css), CANVAS, **options)


def faults_of(body, css="", **options):
    return inspect(measure([page(body, css, **options)])[0])


def picture_bytes(color="teal", size=(120, 80), kind="PNG", mode="RGB", **options):
    buffer = io.BytesIO()
    Image.new(mode, size, color).save(buffer, kind, **options)
    return buffer.getvalue()
