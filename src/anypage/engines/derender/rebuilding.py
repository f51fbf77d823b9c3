"""One page, from its source to a sound draft with notes on what could not be kept."""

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
from anypage.fitting import fit
from anypage.quality import is_sound, min_text_size


def rebuild(request: DerenderRequest, page: Page) -> Draft:
    """The draft of one page."""
    smallest = float(np.ceil(10 * min_text_size(page.canvas)) / 10)
    if is_pdf(request.data):
        source = pdf_source(request, page, smallest)
    else:
        source = picture_source(np.array(page.image), smallest)
    lines = [_at_least(line, smallest) for line in source.lines]
    notes = _notes(
        source, enlarged=sum(a is not b for a, b in zip(lines, source.lines, strict=True))
    )
    document, layout = assemble(replace(source, lines=lines), page.canvas)
    provenance: dict[str, object] = {
        "engine": "derender",
        "page": page.number,
        "text": source.origin,
    }
    if not is_sound(layout):
        fitted = fit(document)
        document, provenance["fitted"] = fitted.document, list(fitted.changes)
    return Draft(document, tuple(notes), provenance)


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
