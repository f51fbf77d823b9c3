"""Stand-alone HTML: markup and CSS first, then the content and design, and font data last."""

import base64
import math
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.canvas import SCREEN_DPI, Canvas
from anypage.core.document import Document, Page
from anypage.core.layout import Layout
from anypage.dialect import saved
from anypage.dialect.holding import holding_css
from anypage.dialect.links import with_links
from anypage.dialect.saved_data import data_element
from anypage.dialect.saved_pages import PAGE_SELECTOR, join_pages
from anypage.resources import fonts
from anypage.resources.font_files import face_subset

# The pages' own CSS sizes the body as one page; here it holds them all.
_SEQUENCE = (
    "html,body{width:auto!important;height:auto!important;margin:0!important;"
    "overflow:visible!important;display:block!important;contain:none!important}"
    "@media screen{html,body{background:#d9dadd!important}"
    f"{PAGE_SELECTOR}{{margin:24px auto!important;box-shadow:0 1px 6px #0004}}}}"
    f"{PAGE_SELECTOR}{{contain:paint;break-inside:avoid}}{PAGE_SELECTOR}~{PAGE_SELECTOR}{{break-before:page}}"
)


def document_html(document: Document, layouts: Sequence[Layout]) -> str:
    """A document as one file that needs no other and looks the same on every machine."""
    html, css = join_pages(replace(document, pages=tuple(map(with_links, document.pages))))
    html = html.replace("<head>", "<head>" + saved.header(document.pages[0].canvas), 1)
    rules = [_print_rules([page.canvas for page in document.pages]), css]
    rules += [holding_css(layouts[0])] if len(layouts) == 1 else []
    rules += [_font_face(face, text) for face, text in sorted(faces_in_use(*layouts).items())]
    markup, closing, rest = html.rpartition("</body>")
    style = saved.added_style("\n" + "\n".join(rules) + "\n")
    return markup + data_element(document) + style + closing + rest


def to_html(page: Page, layout: Layout) -> str:
    """One page, whose content is not known, as a file."""
    return document_html(Document((page,)), [layout])


def faces_in_use(*layouts: Layout) -> dict[fonts.Face, str]:
    """Each bundled face that draws some of the pages, with the text that it may draw."""
    texts: dict[fonts.Face, list[str]] = defaultdict(list)
    for text in (text for layout in layouts for text in (*layout.texts, *layout.generated)):
        stack = fonts.families_in(text.stack)
        needed = fonts.fallbacks_for(text.text)
        for family in (*stack[:1], *(name for name in stack[1:] if name in needed)):
            texts[fonts.nearest_face(family, text.weight, text.italic)].append(text.text)
    return {face: "".join(parts) for face, parts in texts.items()}


def _print_rules(canvases: Sequence[Canvas]) -> str:
    """Makes a browser's own Print give one sheet of the right size for each page."""
    first = canvases[0]
    rules = f"@page{{{_sheet(first)}}}html{{print-color-adjust:exact}}"
    if len(canvases) == 1:
        return rules + _zoom("html", first)
    rules += _SEQUENCE + _zoom(PAGE_SELECTOR, first)
    for number, canvas in enumerate(dict.fromkeys(c for c in canvases if c != first), 1):
        selector = f'{PAGE_SELECTOR}[data-canvas="{saved.size_of(canvas)}"]'
        rules += f"@page size{number}{{{_sheet(canvas)}}}{selector}{{page:size{number}}}"
        rules += _zoom(selector, canvas)
    return rules


def _sheet(canvas: Canvas) -> str:
    """Rounded up to whole pixels: a page a hair taller than its sheet would take two."""
    width, height = (math.ceil(round(side / 0.75, 6)) * 0.75 for side in canvas.size_pt)
    return f"size:{width:g}pt {height:g}pt;margin:0"


def _zoom(selector: str, canvas: Canvas) -> str:
    zoom = math.floor(round(SCREEN_DPI / canvas.dpi * 1e5, 3)) / 1e5
    return f"@media print{{{selector}{{zoom:{zoom:g}}}}}"


def _font_face(face: fonts.Face, text: str) -> str:
    data = base64.b64encode(face_subset(face, text)).decode()
    return face.rule(f"data:font/ttf;base64,{data}")
