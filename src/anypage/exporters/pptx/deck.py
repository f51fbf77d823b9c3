"""Turning a document into one deck. Its pages are measured and drawn a batch at a time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.browser import measure
from anypage.browser.generated import generated_boxes
from anypage.core.content import plain
from anypage.core.document import Document, Page
from anypage.core.errors import InputError
from anypage.core.layout import RGB, Layout
from anypage.exporters.exported import Exported
from anypage.exporters.office.theme import theme_of
from anypage.exporters.office.typefaces import ARIAL, embeddable, installable, typeface_of
from anypage.exporters.painted import css
from anypage.exporters.painted.scene import Color, Font, Graph, Item, Photo, Shape, Table, TextBox
from anypage.exporters.pptx.master import Drawn
from anypage.exporters.pptx.media import Media
from anypage.exporters.pptx.package import Package
from anypage.exporters.pptx.rasters import Raster, Rasteriser
from anypage.exporters.pptx.slide import Slide, plan_slide
from anypage.resources.fonts import Face

_BATCH = 48
_EMBEDDED = (
    "Fonts are embedded for PowerPoint: {}. For a program that ignores embedded fonts, install "
    "them from the -fonts folder that is saved beside the deck."
)
# Only a page with one of these can have boxes that its Layout does not list.
_GENERATES = re.compile(
    r":before|:after|:first-letter|<li\b|list-item|<q\b|<html[^>]*style"
    r"|(?:\bhtml|:root)[^{}<>]*\{[^}]*\bbackground",
    re.IGNORECASE,
)


def to_pptx(document: Document) -> Exported:
    """A deck with a slide for each page, at the printed size of the first, with speaker notes."""
    pages, content = document.pages, document.content
    if not pages:
        raise InputError("There is no page to put in a deck; give at least one.")
    rasteriser, media = Rasteriser(), Media()
    finished: list[Drawn] = []
    sampled: list[Layout] = []
    effects: Counter[str] = Counter()
    losses: set[str] = set()
    for start in range(0, len(pages), _BATCH):
        layouts, slides = _plan(pages[start : start + _BATCH], document)
        sampled = sampled or layouts
        drawn = rasteriser.draw(
            [(s.page, [item for item in s.items if isinstance(item, Raster)]) for s in slides]
        )
        effects.update(raster.effect for raster, photo in drawn.items() if photo)
        media.prepare(item for slide in slides for item in slide.items if isinstance(item, Photo))
        for slide in slides:
            finished.append(
                Drawn(slide.page.canvas, slide.background, [*_items(slide, drawn, media)])
            )
            losses |= slide.losses
    theme = theme_of(sampled, _fills(finished))
    characters = _characters(finished)
    texts: dict[Face, str] = defaultdict(str)
    for font, used in characters.items():
        if font.face:
            texts[font.face] += "".join(sorted(used))
    embedded = {face: data for face, text in texts.items() if (data := embeddable(face, text))}
    absent = {font.typeface for font in characters if font.face not in embedded and font != ARIAL}
    notes = _notes({typeface_of(face) for face in embedded}, absent, effects, losses)
    if len({round(page.canvas.width / page.canvas.height, 2) for page in pages}) > 1:
        notes.append("A deck has one size, so pages of another shape are centred on the first's.")
    title, language = (plain(content.title), content.lang) if content else ("", "")
    data = Package(finished, document.notes, theme).to_bytes(embedded, title, language)
    return Exported(data, tuple(notes), dict(map(installable, texts)))


def _plan(pages: Sequence[Page], document: Document) -> tuple[list[Layout], list[Slide]]:
    styles = css.properties_for(page.html for page in pages)
    layouts = measure(pages, styles=styles, line_texts=True)
    generating = {n: page for n, page in enumerate(pages) if _GENERATES.search(page.html)}
    found = dict(zip(generating, generated_boxes([*generating.values()], styles), strict=True))
    blocks = {block.id: block for block in document.content.blocks} if document.content else {}
    slides = [
        plan_slide(page, layouts[n], found.get(n, ()), blocks) for n, page in enumerate(pages)
    ]
    return layouts, slides


def _items(slide: Slide, drawn: dict[Raster, Photo | None], media: Media) -> Iterator[Item]:
    for item in slide.items:
        if isinstance(item, Photo):
            yield replace(item, asset=media.readable(item))
        elif not isinstance(item, Raster):
            yield item
        elif photo := drawn[item]:
            yield photo


def _fills(slides: Sequence[Drawn]) -> Iterator[RGB]:
    for item in (item for slide in slides for item in slide.items):
        if isinstance(item, Shape) and isinstance(item.fill, Color) and item.fill.alpha == 1:
            yield item.fill[:3]
        elif isinstance(item, Graph):
            yield from item.colors


def _characters(slides: Sequence[Drawn]) -> dict[Font, set[str]]:
    characters: dict[Font, set[str]] = defaultdict(set)
    for item in (item for slide in slides for item in slide.items):
        for run in item.runs if isinstance(item, TextBox | Table) else ():
            characters[run.font].update(run.text)
    return characters


def _notes(
    embedded: set[str], absent: set[str], effects: Counter[str], losses: set[str]
) -> list[str]:
    drawn = [f"{effect} ({count})" for effect, count in effects.items()]
    templates = {
        _EMBEDDED: embedded,
        "These fonts are not embedded; install them to see the slides as designed: {}.": absent,
        "Placed as pictures, since slides have no such effect: {}.": drawn,
        "Left out, since slides have no such effect: {}.": losses,
    }
    return [note.format(", ".join(sorted(names))) for note, names in templates.items() if names]
