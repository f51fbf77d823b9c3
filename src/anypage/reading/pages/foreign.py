"""Pages that carry no content, read by their tags if those mean something, or by their look."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core.content import Block, Content, Figure, Item, plain
from anypage.core.content_json import checked, is_language
from anypage.core.document import Document, Page
from anypage.core.layout import Layout
from anypage.core.reading import Reading
from anypage.core.runs import joined
from anypage.reading.structure.documents import content_of
from anypage.reading.structure.lines import is_price
from anypage.reading.structure.pictures import images_of, without_pictures
from anypage.reading.structure.pieces import Piece, descend, pieces_in

#: Icons and drawings that the design of a version 1 page supplied.
_ARTWORK = "img[data-art]"


def read_foreign(document: Document, layouts: Sequence[Layout]) -> Reading:
    """Every text that the pages show, and their pictures."""
    pages = [list(_pieces(*pair)) for pair in zip(document.pages, layouts, strict=True)]
    tags = {piece.tag for page in pages for piece in page}
    headings = sum(piece.tag == "heading" for page in pages for piece in page)
    if len(pages) > 1 or headings > 1 or tags & {"list", "table"}:
        reading = Reading(_by_tags(document, pages, layouts))
    else:
        reading = _by_look(pages[0], layouts[0])
    # Fonts are assets too, and have no width.
    assets = {name: a for page in document.pages for name, a in page.assets.items() if a.width}
    for page in document.pages:
        for drawing in LexborHTMLParser(page.html).css(_ARTWORK):
            assets.pop(drawing.attributes.get("src") or "", None)
    gone = dict.fromkeys(set(images_of(reading.content)) - assets.keys(), "")
    content = without_pictures(reading.content, gone).content
    alts = {picture.src: picture.alt for layout in layouts for picture in layout.pictures}
    named = set(images_of(content))
    others = (Figure(name, alt=alts.get(name, "")) for name in assets if name not in named)
    content = checked(replace(content, figures=(*content.figures, *others)))
    return replace(reading, content=content, pictures=assets)


def _pieces(page: Page, layout: Layout) -> Iterator[Piece]:
    """A page's pieces, without the text that is not displayed."""
    body = LexborHTMLParser(page.html).body
    if body is None:
        return
    elements = [body, *body.css("body *")]
    if len(elements) == len(layout.nodes):
        shown, blocks = {t.node for t in layout.texts}, {t.block for t in layout.texts}
        for number, element in enumerate(elements):
            for child in list(element.iter(include_text=True)):
                if child.is_text_node and number not in shown and child.text().strip():
                    child.decompose()
            if number in blocks and number:  # a span that CSS sets apart, as a price often is
                element.insert_before(" ")
                element.insert_after(" ")
    for element in elements:  # an author's comments are no speaker's notes
        for child in list(element.iter(include_text=True)):
            if child.is_comment_node:
                child.decompose()
    for drawing in body.css(_ARTWORK):
        drawing.decompose()
    yield from pieces_in(body)
    drawn = (" ".join(text.text().split()) for text in body.css("svg text"))
    yield from (Piece("paragraph", words) for words in drawn if words)


def _by_tags(document: Document, pages: list[list[Piece]], layouts: Sequence[Layout]) -> Content:
    canvas = document.pages[0].canvas
    is_deck = len(pages) > 1 and canvas.width > canvas.height
    has_title = any(piece.tag == "heading" and piece.level == 1 for piece in pages[0])
    title = None if has_title else _largest(pages[0], layouts[0])
    pieces: list[Piece] = []
    for number, page in enumerate(pages):
        pieces += [Piece("break")] if number and is_deck else []
        for piece in page:
            if piece is title:
                pieces.append(Piece("heading", piece.text, level=0))
            elif piece.tag == "paragraph" and is_price(piece.text) and _is_line(pieces[-1:]):
                pieces[-1] = replace(pieces[-1], text=joined([pieces[-1].text, piece.text], "\n"))
            elif piece.tag != "rule":
                pieces.append(piece)
        pieces += [Piece("notes", notes) for notes in document.notes[number : number + 1]]
    root = LexborHTMLParser(document.pages[0].html).root
    lang = (root.attributes.get("lang") if root else "") or ""
    known = Content(
        category="presentation" if is_deck else "", lang=lang if is_language(lang) else ""
    )
    return content_of(pieces, known, spells_links=False)


def _is_line(pieces: list[Piece]) -> bool:
    return [piece.tag for piece in pieces] == ["paragraph"]


def _largest(pieces: Sequence[Piece], layout: Layout) -> Piece | None:
    """The paragraph or heading with words that is set in the largest type."""
    sizes: dict[str, float] = {}
    for _, run in groupby(layout.texts, lambda text: text.block):
        texts = list(run)
        key = "".join("".join(text.text for text in texts).split())
        sizes[key] = max(sizes.get(key, 0), *(text.size for text in texts))
    lines = [piece for piece in pieces if piece.tag in ("heading", "paragraph")]
    worded = [p for p in lines if sum(map(str.isalpha, plain(p.text))) > 1] or lines
    return max(worded, key=lambda p: sizes.get("".join(plain(p.text).split()), 0), default=None)


def _by_look(pieces: list[Piece], layout: Layout) -> Reading:
    from anypage.reading.elements import read_elements

    named = [piece for piece in pieces if piece.tag == "heading" and piece.level == 1]
    title = named[0] if named else _largest(pieces, layout)
    texts = [plain(piece.text) for piece in descend(pieces) if piece.text]
    reading = read_elements(texts)
    if title is None or plain(reading.content.title) == plain(title.text):
        return reading
    texts.remove(plain(title.text))
    reading = read_elements(texts, category=reading.content.category)
    content = reading.content
    if content.title and content.subtitle:
        demoted = Block("paragraph", items=(Item(text=content.subtitle),), place="lead")
        content = replace(content, blocks=(demoted, *content.blocks))
    content = replace(content, title=title.text, subtitle=content.title or content.subtitle)
    return replace(reading, content=content)
