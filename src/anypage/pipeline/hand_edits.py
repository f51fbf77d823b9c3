"""Telling what was changed by hand in a designed document.

Each page carries short digests of how it was designed. They say whether designing the content
again is needed, and whether that would lose anything. They travel in the page's own head, so a
page that is exported or repaired in between still remembers.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.addresses import strings_of, walk
from anypage.core.content import Content, plain
from anypage.core.document import Document, Page
from anypage.core.pictures import SVG
from anypage.resources import fonts

_RECORD = re.compile(r'<meta name="anypage-designed" content="([^"]*)">')
# Saving renames the pictures that CSS uses, and editors' formatters change space and quotes.
_PICTURE_URL = re.compile(r"url\((?!#)[^)]*\)")
_DRESS = re.compile(r"""[\s"';]|&quot;|(?<![\d.])0(?=\.)""")
# Opening a page adds the fonts that newly typed characters need.
_FALLBACKS = re.compile(rf""",\s*["'](?:{"|".join(fonts.FAMILIES)})["']""")
_CONTENT_ATTRIBUTES = ("data-", "src", "alt", "href", "lang", "dir", "start", "value")
_STYLED = 'html, body, meta:not([name="anypage-designed"]), body *:not(svg *, style)'
_ARTWORK = ":is([aria-hidden], div:empty):not([data-id], [data-id] *, svg *)"
_ADDRESS = re.compile(r"\S+[.@]\w\S+")
_DIGITS = 6  # one edit in 100,000 goes unseen on a page of 150 different elements


class _Record(Struct, frozen=True):
    body: str  # all that the pages show, and the content's words
    drawn: str  # the texts that charts and QR codes were drawn from
    art: str  # the artwork outside of the content's blocks
    pages: str  # how many there were
    sheets: frozenset[str]
    elements: frozenset[str]  # each distinct combination of a tag and its attributes

    def __str__(self) -> str:
        groups = ("".join(sorted(digests)) for digests in (self.sheets, self.elements))
        return ";".join((self.body, self.drawn, self.art, self.pages, *groups))


class LookEdits(Struct, frozen=True):
    """`sheets` are style sheets that were added; `other` is any change to the design's own."""

    sheets: tuple[str, ...] = ()
    other: bool = False


def recorded(document: Document) -> Document:
    """A freshly designed document, with the record that later edits are compared with."""
    if document.content is None or document.design is None:
        return document
    sheets, elements, art = _look_of(document.pages)
    drawn = _drawn_from(document.content)
    count = str(len(document.pages))
    record = _Record(_body(document), drawn, art, count, frozenset(sheets), elements)
    meta = f'<meta name="anypage-designed" content="{record}">'
    pages = (with_in_head(page, meta) for page in document.pages)
    return replace(document, pages=tuple(pages))


def with_in_head(page: Page, markup: str) -> Page:
    """The page with sanitised `markup` at the end of its head."""
    return replace(page, html=page.html.replace("</head>", f"{markup}</head>", 1))


def without_record(page: Page) -> tuple[Page, str]:
    """A page without its record, and the element that held that."""
    found = _RECORD.search(page.html)
    return replace(page, html=_RECORD.sub("", page.html)), found[0] if found else ""


def is_edited(document: Document) -> bool:
    """Whether the pages may say something other than what they were designed to."""
    record = _record_of(document)
    return record is None or record.body != _body(document)


def is_drawn_stale(document: Document) -> bool:
    """Whether a chart or QR code was drawn from a text that the content no longer has."""
    record = _record_of(document)
    return bool(record and document.content and record.drawn != _drawn_from(document.content))


def look_edits(document: Document) -> LookEdits:
    """The changes to a designed document that its content cannot carry."""
    if (record := _record_of(document)) is None:
        return LookEdits()
    sheets, elements, art = _look_of(document.pages)
    if not record.sheets <= sheets.keys():
        return LookEdits(other=True)
    added = tuple(css for digest, css in sheets.items() if digest not in record.sheets)
    # A page that is deleted takes its artwork with it, and that is an edit of the content.
    lost_art = art != record.art and record.pages == str(len(document.pages))
    return LookEdits(added, lost_art or not elements <= record.elements)


def _record_of(document: Document) -> _Record | None:
    found = _RECORD.search(document.pages[0].html)
    if not found or len(fields := found[1].split(";")) != len(_Record.__struct_fields__):
        return None
    sheets, elements = (frozenset(re.findall(f".{{{_DIGITS}}}", field)) for field in fields[4:])
    return _Record(fields[0], fields[1], fields[2], fields[3], sheets, elements)


def _body(document: Document) -> str:
    parts = strings_of(document.content) if document.content else []
    for page in document.pages:
        body = page.html.partition("</head>")[2]
        # A drawing is tidied when it is read back, which changes its digest.
        photos = (a.digest for name, a in page.assets.items() if a.mime != SVG and name in body)
        # Reopening moves a picture's src to the end of its tag.
        body = re.sub(r'(<img[^>]*?)( src="[^"]*")([^>]*)', r"\1\3\2", body)
        parts += [_PICTURE_URL.sub("", body), *sorted(photos)]
    return _digest("".join(parts), 2 * _DIGITS)


def _drawn_from(content: Content) -> str:
    texts = [plain(item.value) for b in content.blocks if b.role == "chart" for item in b.items]
    items = [(block.role, item) for block in content.blocks for item in walk(block.items)]
    if any(role == "qr" and not item.encodes for role, item in items):
        texts += [plain(i.value) for _, i in items if i.kind in ("network", "password")]
        texts += _ADDRESS.findall(" ".join(strings_of(content)))
    texts += [item.encodes for _, item in items if item.encodes]
    return _digest("\n".join(texts))


def _look_of(pages: Iterable[Page]) -> tuple[dict[str, str], frozenset[str], str]:
    """The style sheets by their digests, the digests of the elements, and that of the artwork."""
    sheets: dict[str, None] = {}
    elements: set[str] = set()
    art: set[str] = set()
    for page in pages:
        tree = LexborHTMLParser(page.html)
        sheets |= dict.fromkeys(sheet.text() for sheet in tree.css("style:not(svg *)"))
        elements.update(_signatures(tree.css(_STYLED)))
        # What could not be loaded is not in the content, so designing again would hide its loss.
        elements.update(node.html or "" for node in tree.css("[data-missing], img:not([src])"))
        art.update(_signatures(tree.css(_ARTWORK)))
    return (
        {_digest(_undressed(css)): css for css in sheets},
        frozenset(map(_digest, elements)),
        _digest("".join(sorted(art))),
    )


def _signatures(elements: Iterable[LexborNode]) -> Iterator[str]:
    """How each element is styled. One without attributes, such as strong or br, is content."""
    for element in elements:
        attributes = element.attributes.items()
        own = [f"{name}={v}" for name, v in attributes if not name.startswith(_CONTENT_ATTRIBUTES)]
        if element.tag == "svg":
            yield _undressed(element.html or "")
        elif own:
            yield _undressed(f"{element.tag} {' '.join(own)}")


def _undressed(css: str) -> str:
    return _DRESS.sub("", _PICTURE_URL.sub("", _FALLBACKS.sub("", css))).lower()


def _digest(text: str, digits: int = _DIGITS) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]
