"""Stand-alone HTML: markup and CSS first, font data last."""

import base64
from collections import defaultdict
from collections.abc import Sequence

from anypage.core.document import Document, Page
from anypage.core.layout import Layout
from anypage.core.pictures import data_uri
from anypage.dialect import saved
from anypage.dialect.font_stacks import base_css
from anypage.dialect.sources import replace_sources
from anypage.resources import fonts
from anypage.resources.font_files import face_subset


def to_html(page: Page, layout: Layout) -> str:
    """A page that needs no other file and looks the same on every machine."""
    html = replace_sources(page, lambda _, asset: data_uri(asset), keep_names=True)
    html = html.replace("<head>", "<head>" + saved.header(page.canvas), 1)
    rules = [base_css(page.html), _page_rule(page)]
    rules += [_font_face(face, text) for face, text in sorted(faces_in_use(layout).items())]
    markup, closing, rest = html.rpartition("</body>")
    return markup + saved.added_style("\n" + "\n".join(rules) + "\n") + closing + rest


def document_html(document: Document, layouts: Sequence[Layout]) -> str:
    """A document as one file."""
    (page,), (layout,) = document.pages, layouts
    return to_html(page, layout)


def faces_in_use(layout: Layout) -> dict[fonts.Face, str]:
    """Each bundled face that draws some of the page, with the text that it may draw."""
    texts: dict[fonts.Face, str] = defaultdict(str)
    for text in layout.texts:
        stack = fonts.families_in(text.stack)
        needed = fonts.fallbacks_for(text.text)
        for family in (*stack[:1], *(name for name in stack[1:] if name in needed)):
            texts[fonts.nearest_face(family, text.weight, text.italic)] += text.text
    return texts


def _page_rule(page: Page) -> str:
    """Makes a browser's own Print give one sheet of the right size."""
    canvas = page.canvas
    width, height = canvas.size_pt
    return (
        f"@page{{size:{width:.2f}pt {height:.2f}pt;margin:0}}"
        f"@media print{{html{{zoom:{96 / canvas.dpi:.4f};print-color-adjust:exact}}}}"
    )


def _font_face(face: fonts.Face, text: str) -> str:
    data = base64.b64encode(face_subset(face, text)).decode()
    return face.rule(f"data:font/ttf;base64,{data}")
