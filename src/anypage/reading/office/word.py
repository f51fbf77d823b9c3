"""Word documents, through mammoth's HTML."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from selectolax.lexbor import LexborHTMLParser

from anypage.core.content import Content
from anypage.core.reading import Reading
from anypage.reading.office.packages import Findings, opened
from anypage.reading.structure.pieces import pieces_in

_STYLES = """
p[style-name='Title'] => h1.anypage-title:fresh
p[style-name='Subtitle'] => p.anypage-subtitle:fresh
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


def read_docx(data: bytes, name: str) -> Reading:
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
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(image),
        ).value
    page = LexborHTMLParser(f"<body>{html}")
    for note in page.css('li[id^="footnote-"], li[id^="endnote-"]'):
        for way_back in note.css('a[href*="note-ref-"]'):
            way_back.decompose()
    pieces = pieces_in(page.body) if page.body else []
    return findings.reading(pieces, Content(lang=""), bolds_headings=True)


def _unread(archive: ZipFile) -> Iterator[str]:
    for part in archive.namelist():
        if re.fullmatch(r"word/document\d*\.xml", part):
            xml = archive.read(part)
            yield from (what for what, mark in _UNREAD.items() if re.search(mark, xml))
            # mammoth reads a text box from its fallback for old versions of Word.
            if xml.count(b"<wps:txbx") > xml.count(b"<v:textbox"):
                yield "A text box"
        elif re.fullmatch(r"word/(header|footer)\d*\.xml", part):
            words = b"".join(re.findall(rb"<w:t(?: [^>]*)?>([^<]*)", archive.read(part)))
            if (text := words.decode(errors="replace").strip()) and not text.isdigit():
                yield f"The header or footer {text[:80]!r}"
