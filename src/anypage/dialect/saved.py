"""What a saved file holds beyond its pages: a format stamp, a policy, font data and inert data.

Format 1 is one page. Format 2 adds a document's content and design (`saved_data`), and may hold
several pages (`saved_pages`). All that is added is marked `data-anypage`.
"""

import re

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.dialect.links import without_links

FORMAT_VERSION = 2
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
# The patterns allow the white space and closing slashes that an editor's formatter adds.
DATA = re.compile(r'<template\s+data-anypage="document"\s*>([^<]*)</template\s*>')
_STAMP = re.compile(r'<meta\s+name="anypage"\s+content="format=(\d+); canvas=([^"]+)"')
_HEADER = re.compile(
    r'<meta\s+charset="utf-8"\s+data-anypage(?:="")?\s*/?>\s*|<meta\s+name="anypage"[^>]*>\s*'
    r'|<meta\s+http-equiv="Content-Security-Policy"[^>]*>'
)
_STYLES = re.compile(r'<style\s+data-anypage(?:="")?\s*>[^<]*</style\s*>')


def size_of(canvas: Canvas) -> str:
    """A canvas as `Canvas.parse` reads it back."""
    return f"{canvas}@{canvas.dpi:g}"


def header(canvas: Canvas) -> str:
    """The elements that open a saved file's head."""
    return (
        '<meta charset="utf-8" data-anypage>\n'
        f'<meta name="anypage" content="format={FORMAT_VERSION}; canvas={size_of(canvas)}">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    )


def added_style(css: str) -> str:
    """A style sheet that belongs to the file and not to a Page."""
    return f"<style data-anypage>{css}</style>"


def added_data(json: str) -> str:
    """JSON in an element that is neither shown nor run. Its strings cannot open a tag."""
    inert = json.replace("<", r"\u003c").replace(">", r"\u003e").replace("&", r"\u0026")
    return f'<template data-anypage="document">\n{inert}\n</template>'


def strip_additions(html: str) -> str:
    """A saved file without what `header`, `added_style`, `added_data` and `with_links` put in."""
    if "data-anypage" not in html:
        return html
    return DATA.sub("", _STYLES.sub("", _HEADER.sub("", without_links(html))))


def stamped_canvas(html: str) -> Canvas | None:
    """The canvas that a page was saved with, if anypage saved it."""
    match = _STAMP.search(html)
    if match and int(match[1]) > FORMAT_VERSION:
        raise InputError(f"This page was saved in format {match[1]}; upgrade anypage to open it.")
    return Canvas.parse(match[2]) if match else None
