"""Turning documents into one deck, a batch at a time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.browser import measure
from anypage.browser.generated import generated_boxes
from anypage.core.document import Document, Page
from anypage.core.errors import InputError
from anypage.exporters.exported import Exported
from anypage.exporters.office.typefaces import embeddable, installable, typeface_of
from anypage.exporters.painted import css
from anypage.exporters.painted.scene import Font, Item, Photo, TextBox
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
    """A deck with a slide for each document, at the printed size of the first."""
    pages = document.pages
    if not pages:
        raise InputError("There is no page to put in a deck; give at least one.")
    package, rasteriser, media = Package(pages[0].canvas), Rasteriser(), Media()
    characters: dict[Font, set[str]] = defaultdict(set)
    effects: Counter[str] = Counter()
    losses: set[str] = set()
    for start in range(0, len(pages), _BATCH):
        slides = _plan(pages[start : start + _BATCH])
        drawn = rasteriser.draw(
            [(s.page, [item for item in s.items if isinstance(item, Raster)]) for s in slides]
        )
        effects.update(raster.effect for raster, photo in drawn.items() if photo)
        media.prepare(item for slide in slides for item in slide.items if isinstance(item, Photo))
        for slide in slides:
            items = list(_items(slide, drawn, media))
            package.add_slide(slide.page.canvas, slide.background, items)
            losses |= slide.losses
            for run in (run for item in items if isinstance(item, TextBox) for run in item.runs):
                characters[run.font].update(run.text)
    texts: dict[Face, str] = defaultdict(str)
    for font, used in characters.items():
        if font.face:
            texts[font.face] += "".join(sorted(used))
    embedded = {face: data for face, text in texts.items() if (data := embeddable(face, text))}
    package.embed_fonts(embedded)
    absent = {font.typeface for font in characters if font.face not in embedded}
    notes = _notes({typeface_of(face) for face in embedded}, absent, effects, losses)
    if len({round(d.canvas.width / d.canvas.height, 2) for d in pages}) > 1:
        notes.append("A deck has one size, so pages of another shape are centred on the first's.")
    return Exported(package.to_bytes(), tuple(notes), dict(map(installable, texts)))


def _plan(pages: Sequence[Page]) -> list[Slide]:
    styles = css.properties_for(page.html for page in pages)
    layouts = measure(pages, styles=styles, line_texts=True)
    generating = {i: d for i, d in enumerate(pages) if _GENERATES.search(d.html)}
    found = dict(zip(generating, generated_boxes([*generating.values()], styles), strict=True))
    return [plan_slide(d, layouts[i], found.get(i, ())) for i, d in enumerate(pages)]


def _items(slide: Slide, drawn: dict[Raster, Photo | None], media: Media) -> Iterator[Item]:
    for item in slide.items:
        if isinstance(item, Photo):
            yield replace(item, asset=media.readable(item))
        elif not isinstance(item, Raster):
            yield item
        elif photo := drawn[item]:
            yield photo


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
