"""Edits of pages that have no content: from a picture, a model or anyone's HTML.

While such a page is in the studio, each of its elements has a mark that edits name it by. Marks are
never saved in its file.
"""

import re
import secrets
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from anypage.core.document import Asset, Document, Page
from anypage.core.errors import InputError
from anypage.design.traits import traits_of
from anypage.dialect import parse
from anypage.dialect.sources import replace_in_css
from anypage.server.studio.operations import Gone

MARK = "data-node"
#: An emptied text keeps this attribute, so that it can be found and typed in again.
EMPTIED = "data-emptied"
_MARKED = "body, body *:not(svg *, style, br)"
_MARK_IN_TAG = re.compile(rf'(<[^<>]*?) {MARK}="\w*"')
_TARGET = re.compile(r"[\w.]+")


def marked(document: Document, earlier: Document | None = None) -> Document:
    """The document with a mark on every element. Those that match `earlier` keep their marks."""
    olds = [*(earlier.pages if earlier else ()), *[None] * len(document.pages)]
    return replace(document, pages=tuple(map(_marked, document.pages, olds)))


def unmarked(document: Document) -> Document:
    """The document as it is saved."""
    return replace(document, pages=tuple(map(unmarked_page, document.pages)))


def unmarked_page(page: Page) -> Page:
    """The page without marks."""
    return replace(page, html=_MARK_IN_TAG.sub(r"\1", page.html)) if MARK in page.html else page


def text_of(document: Document, target: str) -> str:
    """The words in an element."""
    return _found(document, target)[2].text()


def written(document: Document, target: str, html: str, pictures: Path) -> Document:
    """The document with an element's inner HTML replaced. That may name files in `pictures`."""

    def write(element: LexborNode) -> None:
        element.inner_html = html
        if not element.text().strip() and not element.css("img"):
            element.inner_html = ""
            element.attrs[EMPTIED] = ""
        elif EMPTIED in element.attributes:
            del element.attrs[EMPTIED]

    return _edited(document, target, write, base=pictures)


def moved(document: Document, target: str, by: int) -> Document:
    """The document with an element past its neighbour."""

    def move(element: LexborNode) -> None:
        siblings = [node for node in (element.parent or element).iter() if MARK in node.attributes]
        place = [node.mem_id for node in siblings].index(element.mem_id) + by
        if 0 <= place < len(siblings):
            (siblings[place].insert_before if by < 0 else siblings[place].insert_after)(element)
            element.decompose()

    return _edited(document, target, _inside_page(move))


def removed(document: Document, target: str) -> Document:
    """The document without an element."""
    return _edited(document, target, _inside_page(lambda element: element.decompose()))


def duplicated(document: Document, target: str, new: str) -> Document:
    """The document with a copy of an element after it."""

    def duplicate(element: LexborNode) -> None:
        element.insert_after(element)
        if copy := element.next:
            for n, inner in enumerate(copy.css(f"[{MARK}]")):
                inner.attrs[MARK] = f"{new}n{n}" if n else new

    return _edited(document, target, _inside_page(duplicate))


def with_picture(
    document: Document, target: str, name: str, picture: Asset, size: tuple[float, float] | None
) -> Document:
    """The document with another picture in an image's place. A photo fills it; a logo fits it."""

    def put(image: LexborNode) -> None:
        image.attrs["src"] = picture.file_name
        image.attrs["alt"] = re.sub(r"[-_]+", " ", Path(name).stem)
        for side, length in zip(("width", "height"), size or (), strict=False):
            image.attrs[side] = image.attributes.get(side) or str(round(length))
        fit = "cover" if traits_of(picture).kind == "photo" else "contain"
        own = re.sub(r";?object-(fit|position):[^;]*", "", image.attributes.get("style") or "")
        image.attrs["style"] = f"{own};object-fit:{fit};object-position:50% 50%".lstrip(";")

    return _edited(document, target, put, {picture.file_name: picture})


def with_pages(
    document: Document, target: str, change: Callable[[list[tuple[Page, str]], int], object]
) -> Document:
    """`change` alters the list of pages with their speaker's notes, given the target's page."""
    notes = document.notes or [""] * len(document.pages)
    pages = list(zip(document.pages, notes, strict=True))
    change(pages, _found(document, target)[0])
    if not pages:
        raise InputError("This is the only page; delete the whole document from the list instead.")
    kept, notes = zip(*pages, strict=True)
    return marked(replace(document, pages=kept, notes=notes if any(notes) else ()))


def replaced_in_css(document: Document, pattern: re.Pattern[str], new: str) -> Document:
    """The document with a pattern replaced in its CSS."""
    pages = (
        parse(replace_in_css(page.html, pattern, new), page.canvas, assets=page.assets)
        for page in document.pages
    )
    return replace(document, pages=tuple(pages))


def color_pattern(color: str) -> re.Pattern[str]:
    """Matches #rrggbb in any case, before an alpha, and in its short form."""
    short = f"|{color[1::2]}" if color[1::2] == color[2::2] else ""
    return re.compile(rf"#(?:{color[1:]}(?=(?:[\da-f]{{2}})?\b){short}\b)", re.IGNORECASE)


def font_pattern(family: str) -> re.Pattern[str]:
    """Matches a family's whole name, quoted or bare."""
    name = re.escape(family)
    return re.compile(rf"""(['"]|&quot;){name}\1|(?<=[:,\s]){name}(?=\s*[,;}}"])""", re.IGNORECASE)


def _inside_page(change: Callable[[LexborNode], None]) -> Callable[[LexborNode], None]:
    return lambda element: None if element.tag == "body" else change(element)


def _found(document: Document, target: str) -> tuple[int, LexborHTMLParser, LexborNode]:
    """An edit that was made while the document still had its design names a part of the content."""
    names = (MARK, "data-text", "data-picture", "data-id")
    for index, page in enumerate(document.pages if _TARGET.fullmatch(target) else ()):
        if f'"{target}"' in page.html:
            tree = LexborHTMLParser(page.html)
            if element := tree.css_first(",".join(f'[{name}="{target}"]' for name in names)):
                return index, tree, element
    raise Gone


def _edited(
    document: Document,
    target: str,
    change: Callable[[LexborNode], None],
    assets: dict[str, Asset] | None = None,
    base: Path | None = None,
) -> Document:
    index, tree, element = _found(document, target)
    change(element)
    pages, old = list(document.pages), document.pages[index]
    page = parse(tree.html or "", old.canvas, assets=old.assets | (assets or {}), base=base)
    pages[index] = _marked(page, None)
    return replace(document, pages=tuple(pages))


def _marked(page: Page, earlier: Page | None) -> Page:
    tree = LexborHTMLParser(page.html)
    elements = tree.css(_MARKED)
    if earlier:
        olds = LexborHTMLParser(earlier.html).css(_MARKED)
        matcher = SequenceMatcher(None, [*map(_likeness, olds)], [*map(_likeness, elements)])
        for _, old_start, old_end, start, end in matcher.get_opcodes():
            # A stretch as long as it was holds the same elements, perhaps with other words.
            if old_end - old_start == end - start:
                for old, element in zip(olds[old_start:old_end], elements[start:end], strict=True):
                    element.attrs[MARK] = old.attributes.get(MARK) or ""
    prefix, numbers, seen = secrets.token_hex(3), count(), {""}
    for element in elements:
        if (element.attributes.get(MARK) or "") in seen:
            element.attrs[MARK] = f"{prefix}n{next(numbers)}"
        seen.add(element.attributes[MARK] or "")
    return replace(page, html=f"<!DOCTYPE html>\n{tree.root.html if tree.root else ''}")


def _likeness(element: LexborNode) -> tuple[str | None, str]:
    return element.tag, element.text(deep=False).strip()
