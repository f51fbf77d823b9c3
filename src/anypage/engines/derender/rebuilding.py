"""One page, from its source to a sound draft with notes on what could not be kept."""

import math

import numpy as np
from msgspec.structs import replace

from anypage.core.document import Draft
from anypage.core.pages import Page, is_pdf
from anypage.core.requests import DerenderRequest
from anypage.engines.derender.assembling import assemble
from anypage.engines.derender.lettering import Line
from anypage.engines.derender.pdf_source import pdf_source
from anypage.engines.derender.pixel_text import picture_source
from anypage.engines.derender.source import Source
from anypage.quality import min_text_size

_RETREATS = 2


def rebuild(request: DerenderRequest, page: Page) -> Draft:
    """The draft of one page. Text that cannot be sound where it stood goes back to the picture."""
    smallest = math.ceil(10 * min_text_size(page.canvas)) / 10
    pixels = np.asarray(page.image)
    if is_pdf(request.data):
        source = pdf_source(request, page, smallest)
    else:
        source = picture_source(pixels, smallest)
    enlarged = sum(line.style.size < smallest for line in source.lines)
    source = replace(source, lines=[_at_least(line, smallest) for line in source.lines])
    document, unsound = assemble(source, page.canvas)
    for _ in range(_RETREATS):
        if not unsound:
            break
        source = source.with_drawn(unsound, pixels)
        document, unsound = assemble(source, page.canvas)
    provenance = {"engine": "derender", "page": page.number, "text": source.origin}
    return Draft(document, tuple(_notes(source, enlarged)), {**provenance})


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
        notes.append(f"Typefaces were substituted: {'; '.join(source.substitutions)}.")
    if source.unread:
        places = ", ".join(f"({box.x:.0f}, {box.y:.0f})" for box in source.unread[:8])
        more = f" and {len(source.unread) - 8} more places" if len(source.unread) > 8 else ""
        notes.append(f"Lettering that could not be made live stays as a picture at {places}{more}.")
    if enlarged:
        notes.append(f"The smallest type was enlarged to be legible, on {enlarged} line(s).")
    return notes
