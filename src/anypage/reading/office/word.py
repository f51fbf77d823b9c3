"""Word documents, through mammoth's HTML."""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from anypage.core.content import Content
from anypage.core.reading import Reading
from anypage.reading.office.packages import Findings, opened
from anypage.reading.office.word_looks import with_headings
from anypage.reading.office.word_margins import header_picture, margin_lines, with_margins
from anypage.reading.structure.pieces import Piece, pieces_in, with_gaps

_STYLES = """
p[style-name='Title'] => h1.anypage-title:fresh
p[style-name='Subtitle'] => p.anypage-subtitle:fresh
p[style-name='Space'] => p.anypage-space:fresh
p[style-name='Caption'] => p.anypage-caption:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name='List Bullet 3'] => ul|ol > li > ul|ol > li > ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name^='toc '] => !
r[style-name='Emphasis'] => em
"""
#: What mammoth passes over, by its mark in the document's XML.
_UNREAD = {
    "A chart": rb"<c:chart\b",
    "A SmartArt diagram": rb"<dgm:relIds\b",
    "An equation": rb"<m:oMath\b",
    "An embedded object": rb"<o:OLEObject\b",
}


def read_docx(data: bytes, name: str, category: str = "") -> Reading:
    """A Word document's content, with its tracked changes accepted and without its comments."""
    import mammoth

    findings = Findings(name)

    def image(source: Any) -> dict[str, str]:
        try:
            with source.open() as stream:
                return {"src": findings.picture(stream.read(), name)}
        except mammoth.docx.files.InvalidFileReferenceError:
            return {"src": findings.picture(b"", f"{name} is only linked, and")}

    with opened(data, name, "Word") as archive:
        findings.skipped += (f"{what} in {name}" for what in _unread(archive))
        header, footer = margin_lines(archive, "header"), margin_lines(archive, "footer")
        logo = header_picture(archive)
        has_styles = "word/styles.xml" in archive.namelist()
        styles = fromstring(archive.read("word/styles.xml")) if has_styles else Element("styles")
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_STYLES,
            transform_document=lambda document: _with_spaces(with_headings(document, styles)),
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(image),
        ).value
    page = LexborHTMLParser(f"<body>{with_gaps(html)}")
    for note in page.css('li[id^="footnote-"], li[id^="endnote-"]'):
        for way_back in note.css('a[href*="note-ref-"]'):
            way_back.decompose()
    pieces = pieces_in(page.body) if page.body else []
    if logo:
        pieces.append(Piece("picture", image=findings.picture(logo, name), alt="logo"))
    reading = findings.reading(pieces, Content(category=category, lang=""), bolds_headings=True)
    return replace(reading, content=with_margins(reading.content, header, footer))


def _with_spaces(document: Any) -> Any:
    """The document with its empty paragraphs marked, which mammoth would drop."""
    from mammoth import documents, transforms

    for number, child in enumerate(document.children):
        inner = transforms.get_descendants(child)
        is_empty = all(
            isinstance(part, documents.Run | documents.Tab | documents.Break | documents.Bookmark)
            or not getattr(part, "value", "shown").strip()
            for part in inner
        )
        if isinstance(child, documents.Paragraph) and is_empty and not child.numbering:
            space = documents.run([documents.text(" ")])
            document.children[number] = documents.paragraph([space], style_name="Space")
    return document


def _unread(archive: ZipFile) -> Iterator[str]:
    for part in archive.namelist():
        if re.fullmatch(r"word/document\d*\.xml", part):
            xml = archive.read(part)
            yield from (what for what, mark in _UNREAD.items() if re.search(mark, xml))
            # mammoth reads a text box from its fallback for old versions of Word.
            if xml.count(b"<wps:txbx") > xml.count(b"<v:textbox"):
                yield "A text box"
