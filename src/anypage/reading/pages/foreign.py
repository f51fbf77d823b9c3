"""Pages that carry no content, read by their tags if those mean something, or by their look."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.content import Block, Content, Figure, Item, plain
from anypage.core.content_json import checked, is_language
from anypage.core.document import Document, Page
from anypage.core.layout import Layout
from anypage.core.reading import Reading
from anypage.core.runs import joined
from anypage.reading.structure.documents import content_of
from anypage.reading.structure.implied import is_label
from anypage.reading.structure.lines import is_price
from anypage.reading.structure.pictures import images_of, without_pictures
from anypage.reading.structure.pieces import Piece, descend, pieces_in
from anypage.reading.values import kind_of

#: Icons and drawings that a version 1 page's design supplied, or the derenderer cut out.
_ARTWORK = 'img[data-art], img[alt*=" icon near “"]'
#: Words on a picture that is this many times as wide as it is high make it a banner.
_BANNER_RATIO = 3
#: Shares of the page's width. No logo or diagram is such a long strip, or so near the edge.
_BANNER_SHARE, _EDGE_SHARE = 0.7, 0.02
#: A heading in the text's own size is at least this much heavier.
_BOLDER = 200
#: Type that is recovered from a picture varies by a few percent.
_SAME_SIZE = 0.93


def read_foreign(document: Document, layouts: Sequence[Layout]) -> Reading:
    """Every text that the pages show, and their pictures."""
    pages = [list(_pieces(*pair)) for pair in zip(document.pages, layouts, strict=True)]
    pages = (
        _levelled(_with_last_footer(_without_furniture(pages), pages), layouts)
        if len(pages) > 1
        else pages
    )
    tags = {piece.tag for page in pages for piece in page}
    headings = sum(piece.tag == "heading" for page in pages for piece in page)
    if len(pages) > 1 or headings > 1 or tags & {"list", "table"}:
        reading = Reading(_by_tags(document, pages, layouts))
    else:
        reading = _by_look(pages[0], layouts[0])
    # Fonts are assets too, and have no width.
    assets = {name: a for page in document.pages for name, a in page.assets.items() if a.width}
    for page, layout in zip(document.pages, layouts, strict=True):
        for name in _artwork(page, layout):
            assets.pop(name, None)
    gone = dict.fromkeys(set(images_of(reading.content)) - assets.keys(), "")
    content = without_pictures(reading.content, gone).content
    alts = {picture.src: picture.alt for layout in layouts for picture in layout.pictures}
    named = set(images_of(content))
    others = (Figure(name, alt=alts.get(name, "")) for name in assets if name not in named)
    content = checked(replace(content, figures=(*content.figures, *others)))
    return replace(reading, content=content, pictures=assets)


def _artwork(page: Page, layout: Layout) -> Iterator[str]:
    """The pictures that belong to a page's old design: icons, banners and corner drawings."""
    tree = LexborHTMLParser(page.html)
    yield from (drawing.attributes.get("src") or "" for drawing in tree.css(_ARTWORK))
    for backdrop in tree.css(".layers > img.backdrop"):
        name, alt = (backdrop.attributes.get(key) or "" for key in ("src", "alt"))
        asset = page.assets.get(name)
        is_strip = asset and asset.width > _BANNER_RATIO * asset.height
        if is_strip or _is_drawn(alt):
            yield name
    width, height = page.canvas.width, page.canvas.height
    for picture in layout.pictures:
        box = picture.box
        margin = min(box.x, box.y, width - box.x - box.w, height - box.y - box.h)
        is_banner = box.w > max(_BANNER_RATIO * box.h, _BANNER_SHARE * width)
        if _is_drawn(picture.alt) and (is_banner or margin < _EDGE_SHARE * width):
            yield picture.src


def _is_drawn(alt: str) -> bool:
    """Whether the derenderer took a picture for a drawing, and not for a photo."""
    return bool(re.match(r"\w+ graphic(?: near “|$)", alt))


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
    _pair_rows(body)
    yield from _with_headings([_with_header(piece, layout) for piece in pieces_in(body)], layout)
    drawn = (" ".join(text.text().split()) for text in body.css("svg text"))
    yield from (Piece("paragraph", words) for words in drawn if words)


def _pair_rows(body: LexborNode) -> None:
    """Where a derendered row of labels stands above a row of values, put each by its own."""

    def cells(row: LexborNode) -> list[LexborNode]:
        is_row = "row" in (row.attributes.get("class") or "").split()
        found = list(row.iter())
        return found if is_row and all(cell.tag == "p" for cell in found) else []

    for parent in [body, *body.css("div")]:
        rows = [child for child in parent.iter() if child.text().strip()]
        for labels, values in pairwise(map(cells, rows)):
            are_labels = not any(re.search(r"\d|\.$", label.text().strip()) for label in labels)
            are_values = all(re.search(r"\d", value.text()) for value in values)
            if 1 < len(labels) == len(values) and are_labels and are_values:
                for label, value in zip(labels, values, strict=True):
                    words = f"{label.text().strip().rstrip(':')}: {value.text().strip()}"
                    value.inner_html = html.escape(words)
                    label.inner_html = ""


def _key(text: str) -> str:
    return "".join(text.split())


def _types(layout: Layout) -> dict[str, tuple[float, int]]:
    """The size and weight of each paragraph's type, by the `_key` of its words."""
    types: dict[str, tuple[float, int]] = {}
    for _, run in groupby(layout.texts, lambda text: text.block):
        texts = list(run)
        key = _key("".join(text.text for text in texts))
        own = max(text.size for text in texts), min(text.weight for text in texts)
        types[key] = max(types.get(key, own), own)
    return types


def _with_header(piece: Piece, layout: Layout) -> Piece:
    """A table with its first row as its header, if only that is set in heavier type."""
    if piece.tag != "table" or len(piece.children) < 2:
        return piece
    types = _types(layout)
    first, second = (
        min(
            (types.get(_key(plain(p.text)), (0, 0))[1] for p in descend([row]) if p.text), default=0
        )
        for row in piece.children[:2]
    )
    head = replace(piece.children[0], is_header=piece.children[0].is_header or first > second > 0)
    return replace(piece, children=(head, *piece.children[1:]))


def _with_headings(pieces: list[Piece], layout: Layout) -> Iterator[Piece]:
    """The pieces, with short lines of one size that each lead lesser text as headings."""
    types = _types(layout)

    def type_of(piece: Piece) -> tuple[float, int]:
        texts = (own.text for own in descend([piece]) if own.text)
        return types.get(_key(plain(next(texts, ""))), (0, 0))

    def size(piece: Piece) -> float:
        return type_of(piece)[0]

    def outranks(piece: Piece, after: Piece) -> bool:
        is_bolder = type_of(piece)[1] >= type_of(after)[1] + _BOLDER
        return 0 < size(after) < size(piece) * (1 / _SAME_SIZE if is_bolder else _SAME_SIZE)

    leads = [
        piece
        for piece, after in pairwise(pieces[1:])
        if is_label(piece) and outranks(piece, after)
        if after.tag in ("list", "table") or plain(after.text).endswith(".")
    ]
    peers = [*leads, *(piece for piece in pieces if piece.tag == "heading" and piece.level > 1)]
    for piece in pieces:
        alike = [p for p in peers if _SAME_SIZE * size(p) < size(piece) < size(p) / _SAME_SIZE]
        is_heading = alike[1:] and any(piece is lead for lead in leads)
        level = max((p.level for p in alike), default=0) or 2
        yield replace(piece, tag="heading", level=level) if is_heading else piece


def _without_furniture(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Pages without their numbers, and with each running header or footer only once."""
    kept, seen = [], set[str]()
    for number, page in enumerate(pages, 1):
        edges = [p for p in page[:2] + page[-2:] if p.tag == "paragraph"]
        counter = rf"\W*(?:[^\W\d]+\W+)?{number}(?:\s*(?:/|\w\w\w?)\s*{len(pages)})?\W*"
        ends = [p for p in edges if p is page[0] or p is page[-1]]
        gone = [p for p in edges if plain(p.text) in seen]
        gone += [p for p in ends if re.fullmatch(counter, plain(p.text))]
        seen |= {plain(piece.text) for piece in edges}
        kept.append([piece for piece in page if not any(piece is other for other in gone)])
    return kept


def _with_last_footer(pages: list[list[Piece]], whole: list[list[Piece]]) -> list[list[Piece]]:
    """Pages with their running footer as small print at the end, and not amid the text."""
    later = {plain(piece.text) for page in whole[1:] for piece in page[-2:]}
    first, *rest, last = pages
    feet = [p for p in first[1:][-2:] if p.tag == "paragraph" and plain(p.text) in later]
    first = [piece for piece in first if not any(piece is foot for foot in feet)]
    return [first, *rest, [*last, *(replace(foot, tag="small") for foot in feet)]]


def _levelled(pages: list[list[Piece]], layouts: Sequence[Layout]) -> list[list[Piece]]:
    """Pages whose headings rank by size through the document, as each page has its own `h1`."""
    sizes = {
        id(piece): size
        for page, types in zip(pages, map(_types, layouts), strict=True)
        for piece in page
        if piece.tag == "heading" and (size := types.get(_key(plain(piece.text)), (0, 0))[0])
    }
    ranked = sorted(set(sizes.values()), reverse=True)
    steps = [smaller for larger, smaller in pairwise(ranked) if smaller < _SAME_SIZE * larger]
    levels = {key: 1 + sum(size <= step for step in steps) for key, size in sizes.items()}
    return [[replace(p, level=levels.get(id(p), p.level)) for p in page] for page in pages]


def _by_tags(document: Document, pages: list[list[Piece]], layouts: Sequence[Layout]) -> Content:
    canvas = document.pages[0].canvas
    is_deck = len(pages) > 1 and canvas.width > canvas.height
    has_title = any(piece.tag == "heading" and piece.level == 1 for piece in descend(pages[0]))
    title = None if has_title else _largest(pages[0], layouts[0])
    pieces: list[Piece] = []
    for number, page in enumerate(pages):
        pieces += [Piece("break")] if number and is_deck else []
        for piece in page:
            if piece is title:
                pieces.append(Piece("heading", piece.text, level=0))
            elif piece.tag == "paragraph" and is_price(piece.text) and _is_line(pieces[-1:]):
                pieces[-1] = replace(pieces[-1], text=joined([pieces[-1].text, piece.text], "\n"))
            elif piece is page[0] and not is_deck and _runs_on(pieces[-1:], piece):
                pieces[-1] = replace(pieces[-1], text=joined([pieces[-1].text, piece.text], " "))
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


def _runs_on(before: list[Piece], piece: Piece) -> bool:
    """Whether a page opens in the middle of the last page's sentence."""
    is_open = _is_line(before) and bool(re.search(r"[\w,]$", plain(before[0].text)))
    return is_open and piece.tag == "paragraph" and plain(piece.text)[:1].islower()


def _largest(pieces: Sequence[Piece], layout: Layout) -> Piece | None:
    """The paragraph or heading with words that is set in the largest type."""
    types = _types(layout)
    lines = [piece for piece in pieces if piece.tag in ("heading", "paragraph")]
    worded = [p for p in lines if sum(map(str.isalpha, plain(p.text))) > 1] or lines
    worded = [piece for piece in worded if not kind_of(plain(piece.text))] or worded
    return max(worded, key=lambda p: types.get(_key(plain(p.text)), (0, 0))[0], default=None)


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
