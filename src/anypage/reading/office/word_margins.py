"""What a Word document's headers and footers say, without their page numbers."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from msgspec.structs import replace

from anypage.core.addresses import strings_of
from anypage.core.content import Block, Content, Item
from anypage.core.content_json import checked
from anypage.reading.office.word_looks import W
from anypage.reading.structure.lines import EDGES, MAX_VALUE_CHARS, record_of
from anypage.reading.structure.pieces import GAP
from anypage.reading.structure.sections import form_of
from anypage.reading.words import fold

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_COUNTER = re.compile(r"\b(?:PAGE|NUMPAGES|SECTIONPAGES)\b")
#: A page number is read as NUL. "Page 2 of 5", "- 2 -" and the same typed by hand go with it.
_PAGE_NUMBER = re.compile(
    r"(?:\b(?:page|pg|p|seite|página|pagina|strona)\.? ?[\0\d]+|\0+|^\W*\d{1,3}\W*$)"
    r"(?: ?(?:/|[^\W\d]{1,3}) ?[\0\d]+)?",
    re.IGNORECASE,
)
_SPACES = {f"{W}tab": GAP, f"{W}ptab": GAP, f"{W}br": GAP, f"{W}noBreakHyphen": "-"}


def margin_lines(archive: ZipFile, kind: str) -> list[str]:
    """The lines of every "header" or "footer", each once."""
    lines = []
    for part in _parts(archive, kind):
        for line in "".join(_words(fromstring(archive.read(part)))).split("\n"):
            cells = (_PAGE_NUMBER.sub("", cell).strip(EDGES) for cell in line.split(GAP))
            lines.append(GAP.join(filter(None, cells)))
    return list(dict.fromkeys(filter(None, lines)))


def header_picture(archive: ZipFile) -> bytes:
    """The first picture in a header, which is the letterhead's logo; nothing if there is none."""
    names = archive.namelist()
    for part in _parts(archive, "header"):
        relations = f"word/_rels/{posixpath.basename(part)}.rels"
        for relation in fromstring(archive.read(relations)) if relations in names else ():
            target = posixpath.normpath(posixpath.join("/word", relation.get("Target", "")))[1:]
            if target in names and target.lower().endswith((".png", ".jpg", ".jpeg", ".gif")):
                return archive.read(target)
    return b""


def with_margins(content: Content, header: list[str], footer: list[str]) -> Content:
    """The content with the lines that it does not say already, at its foot.

    A header's opening name is a letter's sender, or the title of a document that has none.
    """
    said = {fold(text) for text in strings_of(content)}
    name, _, rest = "".join(header[:1]).partition(GAP)
    is_name = 0 < len(name) <= MAX_VALUE_CHARS and not re.search(r"[\d@]", name)
    field = "brand" if form_of(content.category) in ("letter", "invoice") else "title"
    if is_name and fold(name) not in said and not getattr(content, field):
        content, header = replace(content, **{field: name}), [rest, *header[1:]]
    contacts, notes = list[Item](), list[Item]()
    for line in dict.fromkeys((*header, *footer)):
        cells = [cell for cell in line.split(GAP) if cell and fold(cell) not in said]
        record = record_of(GAP.join(cells)) if cells else None
        if record and record.role == "contacts":
            contacts += record.items
        elif cells:
            notes.append(Item(text=" · ".join(cells)))
    blocks = (Block("contacts", items=tuple(contacts)), Block("note", items=tuple(notes)))
    added = (replace(block, place="footer") for block in blocks if block.items)
    return checked(replace(content, blocks=(*content.blocks, *added)))


def _parts(archive: ZipFile, kind: str) -> list[str]:
    return sorted(p for p in archive.namelist() if re.fullmatch(rf"word/{kind}\d*\.xml", p))


def _words(root: Element) -> Iterator[str]:
    """The text of a part, with a line for each paragraph. A text box is in it twice."""
    for fallback in list(root.iter(_FALLBACK)):
        fallback.clear()
    for simple in list(root.iter(f"{W}fldSimple")):
        if _COUNTER.search(simple.get(f"{W}instr", "")):
            simple.clear()
            simple.tag, simple.text = f"{W}t", "\0"
    is_counting = False
    for element in root.iter():
        if element.tag == f"{W}instrText" and _COUNTER.search(element.text or ""):
            is_counting = True
            yield "\0"
        elif element.tag == f"{W}p" or element.get(f"{W}fldCharType") == "end":
            is_counting = False
            yield "\n" if element.tag == f"{W}p" else ""
        elif element.tag == f"{W}t":
            yield "" if is_counting else element.text or ""
        elif element.get(f"{W}pos") is None:  # a tab stop's definition has the same tag as a tab
            yield _SPACES.get(element.tag, "")
