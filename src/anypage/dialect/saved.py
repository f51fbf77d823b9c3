"""What a saved page holds beyond its Page: a format stamp, a policy and font data."""

import re

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError

FORMAT_VERSION = 1
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
_STAMP = re.compile(r'<meta name="anypage" content="format=(\d+); canvas=([^"]+)">')
_HEADER = re.compile(
    r'<meta charset="utf-8" data-anypage(?:="")?>\s*|<meta name="anypage"[^>]*>\s*'
    r'|<meta http-equiv="Content-Security-Policy"[^>]*>'
)
_STYLES = re.compile(r'<style data-anypage(?:="")?>[^<]*</style>')


def header(canvas: Canvas) -> str:
    """The elements that open a saved page's head."""
    return (
        '<meta charset="utf-8" data-anypage>\n'
        f'<meta name="anypage" content="format={FORMAT_VERSION}; canvas={canvas}@{canvas.dpi:g}">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    )


def added_style(css: str) -> str:
    """A style sheet that belongs to the file and not to the Page."""
    return f"<style data-anypage>{css}</style>"


def strip_additions(html: str) -> str:
    """A saved page without what `header` and `added_style` put in."""
    if "data-anypage" not in html:
        return html
    return _STYLES.sub("", _HEADER.sub("", html))


def stamped_canvas(html: str) -> Canvas | None:
    """The canvas that a page was saved with, if anypage saved it."""
    match = _STAMP.search(html)
    if match and int(match[1]) > FORMAT_VERSION:
        raise InputError(f"This page was saved in format {match[1]}; upgrade anypage to open it.")
    return Canvas.parse(match[2]) if match else None
