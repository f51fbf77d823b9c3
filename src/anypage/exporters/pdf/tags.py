"""Mending the browser's tags where they fall short of PDF/UA-1 (ISO 14289-1)."""

import re
from typing import Any

from pikepdf import Array, Dictionary, Matrix, Name, Rectangle

# The browser writes each operator on a line of its own.
_MARK = re.compile(rb"^(?:(/\w+) ?(?:<<.*)?B[DM]C|(EMC)|(/\w+) Do)$", re.MULTILINE)
_PAINTS = re.compile(rb"(?:^| )(?:[fFSsBb]\*?|Do|sh|BT)$", re.MULTILINE)
_HEADING = re.compile(r"/H([1-6])")
#: Tags that the browser takes from PDF 2.0, and what they are in PDF 1.7.
ROLES = {
    **dict.fromkeys(("/Strong", "/Em", "/Sub"), Name.Span),
    **dict.fromkeys(("/Aside", "/DocumentFragment", "/FENote"), Name.Div),
    "/Title": Name.P,
}


def holds_tags(drawn: Any) -> bool:
    """Whether an external object is a group with tagged content in it."""
    if drawn.get(Name.Subtype) != Name.Form:
        return False
    inner = drawn.Resources.get(Name.XObject, {}).values()
    return Name.StructParents in drawn or any(map(holds_tags, inner))


def with_artifacts(content: bytes, holder: Any) -> bytes:
    """A page's or group's content, with all that has no tag marked as decoration (7.1)."""
    pieces, start = [], 0
    open_tags: list[bool] = []

    def end_decoration(end: int) -> None:
        piece = content[start:end]
        pieces.append(b"\n/Artifact BMC\n%s\nEMC\n" % piece if _PAINTS.search(piece) else piece)

    for mark in _MARK.finditer(content):
        if mark[1]:
            # A span that only spells out its glyphs is no tag.
            is_tag = not open_tags and b"/ActualText" not in mark[0]
            open_tags.append(is_tag)
            if is_tag:
                end_decoration(mark.start())
                start = mark.start()
        elif mark[2]:
            if open_tags.pop():
                pieces.append(content[start : mark.end()])
                start = mark.end()
        elif not open_tags and holds_tags(holder.Resources.XObject[mark[3].decode()]):
            end_decoration(mark.start())
            pieces.append(mark[0])
            start = mark.end()
    end_decoration(len(content))
    return b"".join(pieces)


def parts_by_page(pdf: Any, matrix: Matrix) -> list[Any]:
    """For each page, an element without a parent that holds its tags. `matrix` moved the pages."""
    parts = {page.objgen: element(pdf, Name.Part) for page in pdf.pages}
    root = pdf.Root.get(Name.StructTreeRoot)
    mender = _Mender(pdf, matrix)
    for child in _children(root.K) if root is not None and Name.K in root else ():
        if page := mender.mend(child):
            child.P = parts[page]
            parts[page].K.append(child)
    return list(parts.values())


def element(pdf: Any, role: Name, **entries: Any) -> Any:
    """A new structure element."""
    return pdf.make_indirect(Dictionary(Type=Name.StructElem, S=role, **{"K": Array(), **entries}))


def _children(parent: Any) -> list[Any]:
    kids = parent.get(Name.K)
    return [] if kids is None else list(kids) if isinstance(kids, Array) else [kids]


def _role(child: Any) -> Any:
    return child.get(Name.S) if isinstance(child, Dictionary) else None


class _Mender:
    """Walks a job's elements in reading order."""

    def __init__(self, pdf: Any, matrix: Matrix) -> None:
        self._pdf, self._matrix = pdf, matrix
        self._open_levels: list[int] = []

    def mend(self, node: Any) -> tuple[int, int] | None:
        """Mend an element and those in it, and give the page that it starts on."""
        role, page = str(node.get(Name.S)), node.get(Name.Pg)
        if heading := _HEADING.fullmatch(role):
            node.S = Name(f"/H{self._depth(int(heading[1]))}")
        children = _children(node)
        pages = [self.mend(child) for child in children if isinstance(child, Dictionary)]
        if role in ("/TH", "/TD"):
            self._cell(node)
        elif role == "/L":
            node.K = Array([self._list_item(c) if _role(c) == Name.LI else c for c in children])
        elif role == "/Figure":
            self._figure(node)
        return page.objgen if page is not None else next(filter(None, pages), None)

    def _depth(self, level: int) -> int:
        """Headings start at 1 and skip no level (7.4.2)."""
        self._open_levels = [*(outer for outer in self._open_levels if outer < level), level]
        return len(self._open_levels)

    def _cell(self, cell: Any) -> None:
        """Ids would clash when files are joined, and a header's scope says the same."""
        if Name.ID in cell:
            del cell.ID
        if Name.A in cell:
            cell.A = Array([own for own in cell.A if Name.Headers not in own])

    def _list_item(self, body: Any) -> Any:
        """An item holds only its label and a body (7.2), so it becomes the body of a new one."""
        children = _children(body)
        labels = [child for child in children[:1] if _role(child) == Name.Lbl]
        item = element(self._pdf, Name.LI, K=Array([*labels, body]), P=body.P)
        body.S, body.K = Name.LBody, Array(children[len(labels) :])
        for child in item.K:
            child.P = item
        return item

    def _figure(self, figure: Any) -> None:
        """A figure must have a description (7.3), so a picture without one is only a group."""
        if not str(figure.get(Name.Alt, "")):
            figure.S = Name.NonStruct
        for own in figure.get(Name.A, ()):
            if Name.BBox in own:
                own.BBox = self._matrix.transform(Rectangle(own.BBox)).as_array()
