"""The text of a PDF page from its own text layer, and from its pixels where that has none."""

import re
from collections import defaultdict
from itertools import groupby

import cv2
import numpy as np
from msgspec.structs import replace

from anypage.core.colors import to_hex
from anypage.core.layout import Box
from anypage.core.rasters import Raster, draw_pdf_page, open_pdf
from anypage.core.requests import DerenderRequest
from anypage.derendering.frames import Array, bounds, commonest, distance, grown, window
from anypage.derendering.glyphs import drawable
from anypage.derendering.lettering import RIGHT_TO_LEFT, Line, Style, Word, color_gap
from anypage.derendering.lifting.pdf_covers import seen_glyphs
from anypage.derendering.lifting.pdf_fonts import Choice, FontChooser
from anypage.derendering.lifting.pdf_glyphs import Font, Glyph, Pen, draw_without_text, load_flat
from anypage.derendering.lifting.pdf_lines import Token, gather, text_of
from anypage.derendering.lifting.pixel_text import picture_source
from anypage.derendering.source import Source, legible
from anypage.resources.fonts import DEFAULT, Face

_SHARP_PIXELS = 12_000_000
_MATH_FONT = re.compile("Math|^CM(MI|SY|EX)")


def pdf_source(request: DerenderRequest, page: Raster, smallest_px: float) -> Source:
    """A page's text, and its pixels without that text. A scan has no lines."""
    full = np.asarray(page.image)
    with open_pdf(request) as pdf:
        shown, bare = seen_glyphs(load_flat(pdf, page.number), page.canvas, full)
    if any(RIGHT_TO_LEFT.search(glyph.text) for glyph in shown):
        _face_brackets(shown, distance(full, bare))
    known = {text: _is_text(text) for text in {glyph.text for glyph in shown}}
    gathered = gather([glyph for glyph in shown if known[glyph.text]], bare)
    choices = _choose_fonts(gathered, full, bare)
    # A line that is partly garbled is left whole, to be read from its pixels.
    trusted = [
        glyph
        for line in gathered
        if not any(choices[glyphs[0].pen.font].hides_text for glyphs, _ in line)
        and not _is_formula(line)
        for glyphs, _ in line
        for glyph in glyphs
        if choices[glyph.pen.font].face
    ]
    lines, live, unread = _lines(gather(trusted, bare), choices, full, bare, smallest_px)
    fontless = gather([g for g in shown if not known[g.text] and g.text.isalpha()], bare)
    unread += [line[0][0][0].box for line in (*filter(_is_formula, gathered), *fontless)]
    taken = {id(glyph) for glyph in live}
    kept = [glyph.box for glyph in shown if id(glyph) not in taken]
    plate = _plate(full, bare, kept, live)
    substitutions = [
        f"{choice.face.family} for {font.name or 'an unnamed font'}"
        for font, choice in choices.items()
        if choice.face and not choice.is_original
    ]
    source = Source(
        full,
        lines,
        plate,
        lambda: _sharp(request, page, plate, bare),
        unread,
        substitutions,
        0,
        "pdf",
    )
    garbled = any(choice.hides_text for choice in choices.values())
    return (
        with_read_text(source, smallest_px) if lines and (garbled or _has_rows(plate)) else source
    )


def _is_text(text: str) -> bool:
    """Whether a bundled font has these characters. Emoji and unmapped glyphs stay pictures."""
    return text.isprintable() and drawable(Face(DEFAULT, 400, False), text)


def _is_formula(line: list[Token]) -> bool:
    """Whether a line is mostly mathematics, which no run of HTML text would set."""
    glyphs = [glyph for glyphs, _ in line for glyph in glyphs]
    symbols = sum(bool(_MATH_FONT.search(g.pen.font.name)) and g.text not in ".,•·" for g in glyphs)
    return symbols > 0.25 * len(glyphs)


def _face_brackets(glyphs: list[Glyph], ink: Array) -> None:
    """Make each bracket the one that is seen; near right-to-left text PDFium mirrors some."""
    for glyph in glyphs:
        if pair := next((pair for pair in ("()", "[]", "{}") if glyph.text in pair), None):
            rows = ink[window(glyph.box, ink.shape, 1)].astype(float) + 1e-3
            middle = rows[len(rows) * 2 // 5 : len(rows) * 3 // 5 + 1].sum(axis=0)
            places = np.arange(rows.shape[1])
            bows_right = np.average(places, 0, middle) > np.average(places, 0, rows.sum(axis=0))
            glyph.text = pair[bool(bows_right)]


def _choose_fonts(lines: list[list[Token]], full: Array, bare: Array) -> dict[Font, Choice]:
    runs: dict[Font, list[list[list[Glyph]]]] = defaultdict(list)
    for line in lines:
        for pen, tokens in groupby(line, lambda token: token[0][0].pen):
            runs[pen.font].append([glyphs for glyphs, _ in tokens])
    chooser = FontChooser(full, bare)
    by_use = sorted(runs, key=lambda font: -sum(map(len, runs[font])))
    return {font: chooser.choose(font.name, runs[font]) for font in by_use}


def _lines(
    gathered: list[list[Token]], choices: dict[Font, Choice], full: Array, bare: Array, least: float
) -> tuple[list[Line], list[Glyph], list[Box]]:
    """The lines that can be live, their glyphs, and the places of those that cannot."""
    lines: list[Line] = []
    live, unread, styles = [], [], dict[Pen, tuple[Style, int, int]]()
    # Where lines overlap, as a word does its shadow, the one drawn last is the text.
    for tokens in sorted(gathered, key=lambda tokens: -tokens[0][0][0].order):
        words = []
        for glyphs, glued in tokens:
            first, choice = glyphs[0], choices[glyphs[0].pen.font]
            if first.pen not in styles and choice.face:
                size = round(first.pen.size * choice.scale, 1)
                style = Style(choice.face, size, first.pen.color)
                styles[first.pen] = _as_seen(style, glyphs, full, bare)
            style, x, y = styles[first.pen]
            extent = x + min(g.left for g in glyphs), x + max(g.right for g in glyphs)
            word = Word(text_of(glyphs), *extent, style, glued)
            words.append(replace(word, link=first.link, rise=first.rise))
        line = Line.of(words, y + first.baseline, first.pen.angle)
        core, glyphs = line.core, [glyph for glyphs, _ in tokens for glyph in glyphs]
        clash = next(filter(line.runs_into, lines), None)
        if clash and clash.text == line.text:
            live += glyphs
        elif clash or not legible(line, bare[window(core, bare.shape)], least):
            unread.append(core)
        else:
            lines.append(line)
            live += glyphs
    return lines, live, unread


def _as_seen(style: Style, glyphs: list[Glyph], full: Array, bare: Array) -> tuple[Style, int, int]:
    """A style with the colour and shadow that large letters show, and how far off they lie.

    A pattern hides the pen's colour. And of a word and its shadow, PDFium may list only the shadow.
    """
    box = bounds([glyph.box for glyph in glyphs])
    rows, columns = where = window(box, full.shape, style.size / 10)
    pixels, changed = full[where], distance(full[where], bare[where]) > 16
    solid = pixels[grown(changed, -1)]
    if style.size < 24 or len(solid) < 20:
        return style, 0, 0
    color = commonest(solid)
    style = style._replace(color=style.color if color_gap(color, style.color) < 40 else color)
    rest = solid[distance(solid[None], color)[0] > 40]
    if glyphs[0].pen.angle or len(rest) < 0.08 * len(solid):
        return style, 0, 0
    tint = commonest(rest)
    if np.mean(distance(rest[None], tint) < 8) < 0.5:
        return style, 0, 0
    letters, shade = (changed & (distance(pixels, c) < 8) for c in (color, tint))
    (x, y, w, h), (left, top, across, down) = (
        cv2.boundingRect(mask.view(np.uint8)) for mask in (letters, shade)
    )
    offset = left + across - x - w if left >= x else left - x, top + down - y - h
    # A shadow is the letters again, moved. The soft edges of thin letters are not.
    moved = np.roll(letters, offset, axis=(1, 0))
    expected = moved & ~grown(letters, 1)
    if (
        not expected.any()
        or min(grown(moved, 1)[shade].mean(), grown(shade, 1)[expected].mean()) < 0.8
    ):
        return style, 0, 0
    shadow = "{}px {}px".format(*offset)
    shift = round(columns.start + x - 0.5 - box.x), round(rows.start + y - 0.5 - box.y)
    return style._replace(shadow=f"{shadow} {to_hex(tint)}"), *shift


def _plate(full: Array, bare: Array, kept: list[Box], lifted: list[Glyph]) -> Array:
    """The page without its `lifted` glyphs. Others stay, even those that PDFium did not list."""
    mask = np.ones(full.shape[:2], np.uint8)
    for glyph in lifted:  # with room for the dots and outlines that are drawn apart from it
        box, size = glyph.box, glyph.pen.size
        if not glyph.pen.angle:
            box = box.union(Box(box.x, glyph.baseline - 0.8 * size, 0, size))
        mask[window(box, mask.shape, 1.5 + 0.15 * size)] = 0
    for box in kept:
        mask[window(box, mask.shape, 1)] = 1
    for glyph in lifted if kept else []:
        mask[window(glyph.box, mask.shape, 0.8)] = 0
    plate: Array = cv2.copyTo(full, mask, bare.copy())
    return plate


def _sharp(request: DerenderRequest, page: Raster, plate: Array, bare: Array) -> Array:
    """The plate at twice the size, so that pictures cut from it print well."""
    width, height = size = 2 * page.canvas.width, 2 * page.canvas.height
    if width * height > _SHARP_PIXELS:
        return plate
    glyphs = grown(distance(plate, bare) > 16, 1).view(np.uint8)
    with open_pdf(request) as pdf:
        drawn = load_flat(pdf, page.number)
        full = np.asarray(draw_pdf_page(drawn, *size)) if glyphs.sum() > 100 else None
        sharp = draw_without_text(drawn, *size)
    if full is not None:
        cv2.copyTo(full, cv2.resize(glyphs, size, interpolation=cv2.INTER_NEAREST), sharp)
    return sharp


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


def with_read_text(source: Source, smallest_px: float) -> Source:
    """A source with the text that reading its plate adds."""
    read = picture_source(source.plate, smallest_px)
    return replace(
        source.repainted(read.plate),
        lines=source.lines + read.lines,
        unread=source.unread + read.unread,
        substitutions=source.substitutions + read.substitutions,
        noise=read.noise if len(read.lines) > len(source.lines) else 0,
        origin="pdf and ocr" if source.lines else "ocr",
    )
