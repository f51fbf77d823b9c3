"""The text of a PDF page from its own text layer, and from its pixels where that has none."""

from collections import defaultdict
from itertools import groupby

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.layout import RGB, Box
from anypage.core.pages import Page, draw_pdf_page, open_pdf
from anypage.core.requests import DerenderRequest
from anypage.engines.derender.frames import Array, bounds, commonest, distance, window
from anypage.engines.derender.glyphs import drawable
from anypage.engines.derender.lettering import Line, Style, Word, color_gap
from anypage.engines.derender.pdf_fonts import Choice, FontChooser
from anypage.engines.derender.pdf_glyphs import Glyph, Pen, draw_without_text, read_glyphs
from anypage.engines.derender.pdf_lines import Token, gather, text_of
from anypage.engines.derender.pixel_text import picture_source
from anypage.engines.derender.source import Source, legible
from anypage.resources.fonts import DEFAULT, Face

_SHARP_PIXELS = 12_000_000
_FEW_GLYPHS = 25  # a scan may carry a page number or a stamp as text


def pdf_source(request: DerenderRequest, page: Page, smallest_px: float) -> Source:
    """A page's text, and its pixels without that text."""
    full = np.asarray(page.image)
    with open_pdf(request) as pdf:
        drawn = pdf[page.number - 1]
        glyphs = read_glyphs(drawn, page.canvas)
        bare = draw_without_text(drawn, *page.image.size)
    change = distance(full, bare)
    shown = [g for g in glyphs if change[window(g.box, change.shape, 0.5)].max() > 16]
    known = {text: _is_text(text) for text in {glyph.text for glyph in shown}}
    choices = _choose_fonts(gather([g for g in shown if known[g.text]], bare), full, bare)
    trusted = [g for g in shown if known[g.text] and choices.get(g.pen.font, Choice(None)).face]
    lines, live, unread = _lines(gather(trusted, bare), choices, full, bare, smallest_px)
    taken = {id(glyph) for glyph in live}
    kept = [glyph.box for glyph in shown if id(glyph) not in taken]
    lifted = [glyph.box for glyph in live]
    plate = _plate(full, bare, kept, lifted, 1)
    substitutions = [
        f"{choice.face.family} for {'an unnamed font' if font.startswith('#') else font}"
        for font, choice in choices.items()
        if choice.face and not choice.is_original
    ]
    source = Source(
        lines, plate, lambda: _sharp(request, page, kept, lifted), unread, substitutions, 0, "pdf"
    )
    if len(live) < _FEW_GLYPHS or any(c.hides_text for c in choices.values()) or _has_rows(plate):
        return _with_read_text(source, smallest_px)
    return source


def _is_text(text: str) -> bool:
    """Whether a bundled font has these characters. Emoji and unmapped glyphs stay pictures."""
    return text.isprintable() and drawable(Face(DEFAULT, 400, False), text)


def _choose_fonts(lines: list[list[Token]], full: Array, bare: Array) -> dict[str, Choice]:
    runs: dict[str, list[list[list[Glyph]]]] = defaultdict(list)
    for line in lines:
        for pen, tokens in groupby(line, lambda token: token[0][0].pen):
            runs[pen.font].append([glyphs for glyphs, _ in tokens])
    chooser = FontChooser(full, bare)
    by_use = sorted(runs, key=lambda font: -sum(map(len, runs[font])))
    return {font: chooser.choose(font, runs[font]) for font in by_use}


def _lines(
    gathered: list[list[Token]], choices: dict[str, Choice], full: Array, bare: Array, least: float
) -> tuple[list[Line], list[Glyph], list[Box]]:
    """The lines that can be live, their glyphs, and the places of those that cannot."""
    lines: list[Line] = []
    live, unread, styles = [], [], dict[Pen, Style]()
    # Where lines overlap, as a word does its shadow, the one drawn last is the text.
    for tokens in sorted(gathered, key=lambda tokens: -tokens[0][0][0].order):
        words = []
        for glyphs, glued in tokens:
            first, choice = glyphs[0], choices[glyphs[0].pen.font]
            if first.pen not in styles and choice.face:
                size = round(first.pen.size * choice.scale, 1)
                styles[first.pen] = Style(choice.face, size, _color(glyphs, full))
            extent = min(g.left for g in glyphs), max(g.right for g in glyphs)
            word = Word(text_of(glyphs), *extent, styles[first.pen], glued)
            words.append(replace(word, link=first.link, rise=first.rise))
        line = Line.of(words, first.baseline, first.pen.angle)
        core, glyphs = line.core, [glyph for glyphs, _ in tokens for glyph in glyphs]
        clash = next((other for other in lines if _collide(line, core, other)), None)
        if clash and clash.text == line.text:
            live += glyphs
        elif clash or not legible(line, bare[window(core, bare.shape)], least):
            unread.append(core)
        else:
            lines.append(line)
            live += glyphs
    return lines, live, unread


def _collide(line: Line, core: Box, other: Line) -> bool:
    reach = max(line.style.size, other.style.size)
    if line.angle != other.angle or abs(line.baseline - other.baseline) > reach:
        return False
    shared = core.intersection(other.core)
    return not line.angle and min(shared.w, shared.h) > 0.1 * min(line.style.size, other.style.size)


def _color(glyphs: list[Glyph], full: Array) -> RGB:
    """The pen's colour, unless large letters show another through a pattern or transparency."""
    pen = glyphs[0].pen
    pixels = full[window(bounds([glyph.box for glyph in glyphs]), full.shape)]
    if pen.size < 30 or distance(pixels, pen.color).min() < 40:
        return pen.color
    far = distance(pixels, commonest(pixels))
    seen = commonest(pixels[far >= 0.8 * far.max()])
    return seen if color_gap(seen, pen.color) > 40 else pen.color


def _plate(full: Array, bare: Array, kept: list[Box], lifted: list[Box], scale: float) -> Array:
    """The page without its text, but for the glyphs that are `kept` as pictures."""
    mask = np.zeros(full.shape[:2], np.uint8)
    for boxes, margin, value in ((kept, 2, 1), (lifted, 0.8, 0)):
        for b in boxes if kept else []:
            scaled = Box(b.x * scale, b.y * scale, b.w * scale, b.h * scale)
            mask[window(scaled, mask.shape, margin * scale)] = value
    plate: Array = cv2.copyTo(full, mask, bare.copy())
    return plate


def _sharp(request: DerenderRequest, page: Page, kept: list[Box], lifted: list[Box]) -> Array:
    width, height = page.image.size
    scale = 2 if 4 * width * height <= _SHARP_PIXELS else 1
    with open_pdf(request) as pdf:
        drawn, size = pdf[page.number - 1], (scale * width, scale * height)
        full = np.asarray(draw_pdf_page(drawn, *size)) if kept else None
        bare = draw_without_text(drawn, *size)
    return bare if full is None else _plate(full, bare, kept, lifted, scale)


def _has_rows(plate: Array) -> bool:
    """Whether rows of letter-like marks remain: text drawn as outlines, or within a picture."""
    grey = cv2.cvtColor(plate, cv2.COLOR_RGB2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 60
    x, y, w, h, area = cv2.connectedComponentsWithStats(edges.view(np.uint8))[2][1:].T
    letters = (h >= 7) & (h < 200) & (w > 0.25 * h) & (w < 1.6 * h) & (area > 0.25 * w * h)
    order = np.lexsort((x[letters], (y + h)[letters]))
    x, bottom, w, h = (values[letters][order] for values in (x, y + h, w, h))
    beside = (np.diff(bottom) == 0) & (np.diff(x) - w[:-1] < 0.6 * h[:-1]) & (np.diff(w) != 0)
    return bool(np.count_nonzero(beside[1:] & beside[:-1]) >= 12)


def _with_read_text(source: Source, smallest_px: float) -> Source:
    """A source with the text that reading its plate adds."""
    before = source.plate.copy()
    read = picture_source(source.plate, smallest_px)

    def sharp() -> Array:
        image = source.sharp()
        size = image.shape[1::-1]
        erased = cv2.dilate(distance(before, read.plate), np.ones((3, 3), np.uint8))
        merged: Array = cv2.copyTo(cv2.resize(read.plate, size), cv2.resize(erased, size), image)
        return merged

    return Source(
        source.lines + read.lines,
        read.plate,
        sharp,
        source.unread + read.unread,
        source.substitutions + read.substitutions,
        read.noise if not source.lines else 0,
        "pdf and ocr" if source.lines else "ocr",
    )
