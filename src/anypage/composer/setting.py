"""From a plan and a scale to a Page."""

import html

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage import dialect
from anypage.composer import motifs
from anypage.composer.markup import escaped, indented
from anypage.composer.page import Job, Plan, Sheet
from anypage.composer.skeletons import SKELETONS
from anypage.composer.stylesheet import stylesheet
from anypage.core.document import Page
from anypage.core.layout import Layout


def trial(job: Job, plan: Plan, scale: float, *, free: bool) -> Page:
    """A candidate to be measured. If `free`, its body is as tall as its content needs."""
    page = Sheet(job, plan, scale, {})
    return _document(page, *_body(page), free=free, tidy=False)


def finished(job: Job, plan: Plan, scale: float, layout: Layout) -> tuple[Page, dict[str, str]]:
    """The page for a measured trial, with photos cropped and drawings drawn, and its treatments."""
    boxes = {html.unescape(p.src): p.box for p in layout.pictures}
    page = Sheet(
        job, plan, scale, {src: max(1, box.w) / max(1, box.h) for src, box in boxes.items()}
    )
    document = _document(page, *_body(page), free=False, tidy=True)
    words = [line for text in layout.texts for line in text.lines]
    words += [box for src, box in boxes.items() if src not in page.drawings]
    drawn = {
        src: motifs.draw(name, plan.theme, surface, boxes[src], job, words)
        for src, (name, surface) in page.drawings.items()
    }
    return replace(document, assets=document.assets | drawn), page.treatments


def _body(page: Sheet) -> tuple[str, str]:
    """The body's classes and its children."""
    classes, *children = SKELETONS[page.plan.skeleton].build(page)
    style = page.style
    classes += f" headings-{style.heading} cards-{style.card}"
    classes += f" effect-{style.effect}" * (style.effect != "none")
    classes += " packed" * page.form.packed + " afar" * (page.form.display and not page.landscape)
    return classes, "\n".join(filter(None, children))


def _document(page: Sheet, classes: str, children: str, *, free: bool, tidy: bool) -> Page:
    content = page.job.content
    direction = ' dir="rtl"' * content.right_to_left
    opening = f'<html lang="{escaped(content.outline.lang)}"{direction}>'
    body = f'<body class="{classes}">\n{indented(children) if tidy else children}\n</body>'
    tree = LexborHTMLParser(opening + body) if tidy else None
    matches = (lambda selector: tree.css_first(selector) is not None) if tree else None
    page.lengths |= {"width": page.width, "height": page.height}
    css = stylesheet(body, page.theme, page.metrics(), page.sizes, matches)
    lines = (
        f"<!DOCTYPE html>\n{opening}<head>",
        '<meta charset="utf-8">',
        f'<meta name="anypage-category" content="{escaped(page.job.category.name)}">',
        f"<title>{escaped(content.name)}</title>",
        f"<style>\n{css}\n{'body{height:auto}' * free}</style>",
        f"</head>\n{body}</html>",
    )
    return dialect.parse("\n".join(lines), page.job.canvas, assets=page.assets)
