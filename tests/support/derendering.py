"""Looking at derendered pages."""

import io

import numpy as np
from msgspec.structs import replace
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from anypage.browser import measure, screenshots


def shot(page):
    return next(screenshots([page]))


def texts(page, selector):
    return [node.text().strip() for node in LexborHTMLParser(page.html).css(selector)]


def text_named(page, words):
    return next(text for text in measure([page])[0].texts if words in text.text)


def edited(page, old, new):
    assert old in page.html
    return replace(page, html=page.html.replace(old, new))


def without_text(page):
    return next(screenshots([page], css="*{color:transparent!important}"))


def difference(first, second):
    a, b = (np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int) for png in (first, second))
    return np.abs(a - b).mean()


def photo_bytes():
    """Dark, soft blotches of colour, 600 by 400."""
    blotches = np.random.default_rng(0).integers(0, 150, (8, 12, 3), np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(blotches).resize((600, 400), Image.Resampling.BICUBIC).save(buffer, "PNG")
    return buffer.getvalue()
