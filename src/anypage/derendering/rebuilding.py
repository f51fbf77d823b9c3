"""One page, from its source to a sound draft with notes on what could not be kept."""

import math

import numpy as np
from msgspec.structs import replace

from anypage.core.document import Draft
from anypage.core.fault import Fault
from anypage.core.rasters import Raster, is_pdf
from anypage.core.requests import DerenderRequest
from anypage.derendering.assembling import assemble
from anypage.derendering.checking import differences, doubtful_numbers
from anypage.derendering.graphics.rules import without_underlines
from anypage.derendering.lettering import Line
from anypage.derendering.lifting.halos import without_halos
from anypage.derendering.lifting.pdf_source import pdf_source, with_read_text
from anypage.derendering.lifting.pixel_text import picture_source
from anypage.derendering.lifting.scans import evenly_lit, straightened
from anypage.derendering.source import Source
from anypage.quality import min_text_size

_RETREATS = 2
_CLEANINGS = (
    (evenly_lit, "The paper was unevenly lit, and its shading was removed."),
    (straightened, "The page was askew, and was turned level."),
)


def rebuild(request: DerenderRequest, page: Raster) -> Draft:
    """The draft of one page. Text that cannot be sound where it stood goes back to the picture."""
    smallest = math.ceil(10 * min_text_size(page.canvas)) / 10
    source, cleanings = _source(request, page, smallest)
    doubtful = doubtful_numbers(source)
    if doubtful:
        source = source.with_drawn([line.core for line in doubtful])
    enlarged = sum(line.style.size < smallest for line in source.lines)
    source = replace(source, lines=[_at_least(line, smallest) for line in source.lines])
    built, unsound = assemble(source, page.canvas)
    for _ in range(_RETREATS):
        if not unsound:
            break
        source = source.with_drawn(unsound)
        built, unsound = assemble(source, page.canvas)
    notes = (*cleanings, *_notes(source, enlarged))
    faults = (*map(_unsure, doubtful), *differences(built, source))
    return Draft.of(built, notes, {"page": page.number, "text": source.origin}, faults)


def _unsure(line: Line) -> Fault:
    message = f"the digits of {line.text[:40]!r} are not those shown, so that line stays a picture"
    return Fault("digits-unsure", message, "warning", box=line.core)


def _source(request: DerenderRequest, page: Raster, smallest: float) -> tuple[Source, list[str]]:
    """The page taken apart, and what was done to a scan first."""
    notes = []
    source = pdf_source(request, page, smallest) if is_pdf(request.data) else None
    if source is None or not source.lines:
        pixels = np.asarray(page.image)
        for clean, note in _CLEANINGS:
            if (cleaned := clean(pixels)) is not pixels:
                pixels, source = cleaned, None
                notes.append(note)
        source = with_read_text(source, smallest) if source else picture_source(pixels, smallest)
    return without_halos(without_underlines(source)), notes


def _at_least(line: Line, size: float) -> Line:
    if all(word.style.size >= size for word in line.words):
        return line
    words = [
        replace(word, style=word.style._replace(size=max(size, word.style.size)))
        for word in line.words
    ]
    return Line.of(words, line.baseline, line.angle)


def _notes(source: Source, enlarged: int) -> list[str]:
    notes = []
    if source.substitutions:
        notes.append(
            f"Typefaces were substituted: {'; '.join(dict.fromkeys(source.substitutions))}."
        )
    if source.unread:
        places = ", ".join(f"({box.x:.0f}, {box.y:.0f})" for box in source.unread[:8])
        more = f" and {len(source.unread) - 8} more places" if len(source.unread) > 8 else ""
        notes.append(f"Lettering that could not be made live stays as a picture at {places}{more}.")
    if enlarged:
        notes.append(f"The smallest type was enlarged to be legible, on {enlarged} line(s).")
    return notes
