"""Typed lines as the slides of a deck or carousel, or the panels of a trifold."""

import re

from msgspec.structs import replace

from anypage.core.content import Content, plain
from anypage.reading.context import Context
from anypage.reading.laid_out.head import SEAM, has_title, with_head
from anypage.reading.laid_out.lines import EDGES, Line
from anypage.reading.records import LONGEST_HEADLINE
from anypage.reading.structure.sections import DECKS

_QUOTATION = re.compile(r'(["“][^"“”]+["”])[ ,–—-]*(.*)')


def as_slides(known: Content, lines: list[Line], context: Context) -> tuple[Content, list[Line]]:
    """The head, and the other lines with a new page at each slide that the writer set apart."""
    running = [line.text for line in lines if line.side == "each" and not has_title(line)]
    lines = _numbered([line for line in lines if line.side != "each" or has_title(line)])
    # Only the first page can hold the title, whatever the tagger found later.
    own = [n for n, line in enumerate(lines) if not line.asked]
    end = next((n for n in own[1:] if lines[n].new_page), len(lines))
    is_paged = bool(own) and lines[own[0]].new_page
    has_cover = not is_paged or any(map(has_title, lines[:end]))
    head, body = (
        with_head(known, lines[:end], is_first_title=False) if has_cover else (known, lines[:end])
    )
    head = replace(head, brand=" · ".join(filter(None, (plain(head.brand), *running))))
    body = _with_pages([*body, *lines[end:]], context)
    slides = [part for line in body for part in (_opening(line) if line.new_page else [line])]
    count = sum(line.new_page for line in slides)
    if not (slides and slides[0].new_page and (not head.title or count == context.pages)):
        return head, slides
    # The slides that were asked for leave no room for a cover.
    quoted = _QUOTATION.fullmatch(slides[0].text)
    title, subtitle = quoted.groups() if quoted else (slides[0].text, head.subtitle)
    head = replace(head, kicker=head.title or head.kicker, title=title, subtitle=subtitle)
    return head, slides[1:]


def _numbered(lines: list[Line]) -> list[Line]:
    """The lines, with a page for each if all are numbered from 1, with no stop after the number."""
    own = [line for line in lines if not line.asked]
    if not own[1:] or not all(line.text.startswith(f"{n} ") for n, line in enumerate(own, 1)):
        return lines
    return [
        line
        if line.asked
        else replace(line, marked=line.marked.part(line.text.index(" ")), new_page=True, opens=True)
        for line in lines
    ]


def _with_pages(lines: list[Line], context: Context) -> list[Line]:
    """Where no page is marked, one for each paragraph, heading or item."""
    if any(line.new_page for line in lines):
        return lines
    paragraphs = [line.opens and not line.asked for line in lines]
    headings = [line.marked.roles[:1] == ["heading"] for line in lines]
    items = [bool(line.mark) and not line.indent for line in lines]
    if context.category not in DECKS and sum(headings) > 1:
        starts = headings  # a leaflet has few panels, so a paragraph alone starts none
    elif any(headings) or sum(paragraphs) > 2:
        starts = max(paragraphs, headings, key=sum)
    else:
        starts = max(paragraphs, items, key=sum)
    return [replace(line, new_page=new) for line, new in zip(lines, starts, strict=True)]


def _opening(line: Line) -> list[Line]:
    """A slide's first line as its heading, and any more that it says."""
    first = line.marked.printed[0] if line.marked.printed else None
    seam = SEAM.search(line.text, first.end - 1) if first and line.marked.printed[1:] else None
    seam = seam or re.search(r"(?<=\?) ", line.text)
    end = seam.start() if seam and seam[0] != ", " else len(line.text)
    end += line.text.startswith(("?", "!"), end)
    line = replace(line, mark="", opens=True)
    # A quotation heads the sentences that answer it; with only a name it is the slide.
    quoted = _QUOTATION.fullmatch(line.text)
    end = quoted.end(1) if quoted else end
    if end > LONGEST_HEADLINE or (quoted and not quoted[2].endswith((".", "!"))):
        return [line]
    rest = line.marked.part(len(line.text) - len(line.text[end:].lstrip(EDGES + ".")))
    heading = replace(line, marked=line.marked.part(0, end)).in_role("heading")
    return [heading, Line(rest, asked=line.asked)] if rest.text else [heading]
