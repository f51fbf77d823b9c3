"""Paragraphs, tables and pictures, one after another in the body or in a cell (ECMA-376, 17)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.content import Run, Text, plain
from anypage.core.document import Asset
from anypage.core.unbroken import PHONE
from anypage.exporters.docx.package import TWIPS_PER_PT, Package
from anypage.exporters.markup import UNWRITABLE, office_link
from anypage.exporters.office.charts import Chart
from anypage.exporters.office.ooxml import EMU_PER_PT, NAMESPACES, Xml, add

#: Each level of a list is indented by this many twips; numbering.xml agrees.
INDENT = 360
_CELL_PADDING = 240  # on both sides together, at most
_SCREEN_PT_PER_PX = 0.75  # a small picture is never enlarged beyond its size on a screen
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
# Right-to-left words, with the spaces and punctuation that follow them.
_RIGHT_TO_LEFT = re.compile(rf"([{_LETTERS}](?:[{_LETTERS}]|\W)*)")
_TIGHT = dict.fromkeys(("distT", "distB", "distL", "distR"), 0)
_INITIAL = re.compile(r"(?<![\w'’])(\w)")
_CONTROLS = re.compile(r"([\n\t\u2011])")
_ELEMENTS = {"\n": "w:br", "\t": "w:tab", "\u2011": "w:noBreakHyphen"}
_GLUE = str.maketrans(" -", "\u00a0\u2011")
_SHORT_LINE = 40  # characters; these do not wrap, so a phone number in them can stay as typed


class Span(NamedTuple):
    """A text in a character style."""

    text: Text
    style: str = ""


class Story:
    """A place that holds paragraphs, `width` twips wide."""

    def __init__(self, package: Package, parent: Xml, width: int) -> None:
        self.package, self.parent, self.width = package, parent, width

    def paragraph(
        self,
        style: str,
        *spans: Text | Span,
        marker: int = 0,
        depth: int = 0,
        keep: bool = False,
        leader: str = "",
        align: str = "",
    ) -> None:
        """Add a paragraph, unless it has no text.

        `marker` is a list's id. With a `leader`, a tab goes to the far margin. `keep` holds the
        paragraph on the page of the next.
        """
        own = [span if isinstance(span, Span) else Span(span) for span in spans]
        if not (words := "".join(plain(span.text) for span in own)):
            return
        paragraph, properties = self._begin(style, keep)
        if marker:
            numbering = add(properties, "w:numPr")
            add(numbering, "w:ilvl", w_val=min(depth, 8))
            add(numbering, "w:numId", w_val=marker)
        if leader:
            add(
                add(properties, "w:tabs"), "w:tab", w_val="right", w_leader=leader, w_pos=self.width
            )
        if self._reads_from_right(words):
            add(properties, "w:bidi")
        if depth and not marker:
            add(properties, "w:ind", w_left=depth * INDENT)
        if align:
            add(properties, "w:jc", w_val=align)
        for text, character_style in own:
            for run, is_capital in _cased(text, self.package.capitals.get(text)):
                self._run(paragraph, run, character_style, is_capital)

    def table(
        self, style: str, shares: Sequence[float], rows: int, *, has_header: bool = False
    ) -> list[list["Story"]]:
        """A table of the story's width, as its empty cells. Call `end_table` when they are full."""
        if self.package.breaks_page:
            self._begin("TableGap")
        widths = [round(self.width * share / sum(shares)) for share in shares]
        table = add(self.parent, "w:tbl")
        properties = add(table, "w:tblPr")
        add(properties, "w:tblStyle", w_val=style)
        if self.package.right_to_left:
            add(properties, "w:bidiVisual")
        add(properties, "w:tblW", w_w=sum(widths), w_type="dxa")
        add(properties, "w:tblLayout", w_type="fixed")
        add(properties, "w:tblLook", w_val="0620" if has_header else "0600")
        grid = add(table, "w:tblGrid")
        for width in widths:
            add(grid, "w:gridCol", w_w=width)
        return [self._row(table, widths, has_header and not number) for number in range(rows)]

    def span(self, following: "Story") -> None:
        """Make this cell take the place of the next one too."""
        width, other = (cell.parent[0][0] for cell in (self, following))
        (name,) = (key for key in width.attrib if str(key).endswith("}w"))
        width.set(name, str(int(width.attrib[name]) + int(other.attrib[name])))
        add(self.parent[0], "w:gridSpan", w_val=2)
        self.width += following.width
        if (row := following.parent.getparent()) is not None:
            row.remove(following.parent)

    def end_table(self, cells: list[list["Story"]]) -> None:
        """Every cell must end in a paragraph, and two tables that touch become one."""
        for cell in (cell for row in cells for cell in row):
            if not cell.parent[-1].tag.endswith("}p"):
                cell._begin("TableText")
        self._begin("TableGap")

    def picture(self, asset: Asset, alt: str, height_pt: float, style: str = "Figure") -> None:
        """Add a picture no taller than `height_pt`."""
        scale = min(self.width / TWIPS_PER_PT / asset.width, height_pt / asset.height)
        scale = scale if "svg" in asset.mime else min(scale, _SCREEN_PT_PER_PX)
        size = _extent(asset.width * scale, asset.height * scale)
        picture = add(self._drawing(style, "pic", alt, size), "pic:pic")
        identity = add(picture, "pic:nvPicPr")
        add(identity, "pic:cNvPr", id=self.package.drawings, name="Picture")
        add(identity, "pic:cNvPicPr")
        fill = add(picture, "pic:blipFill")
        add(fill, "a:blip", r_embed=self.package.image(asset))
        add(add(fill, "a:stretch"), "a:fillRect")
        shape = add(picture, "pic:spPr")
        place = add(shape, "a:xfrm")
        add(place, "a:off", x=0, y=0)
        add(place, "a:ext", **size)
        add(shape, "a:prstGeom", prst="rect")

    def chart(self, chart: Chart, height_pt: float) -> None:
        """Add a chart of the story's width."""
        size = _extent(self.width / TWIPS_PER_PT, height_pt)
        add(
            self._drawing("Figure", "c", chart.summary, size),
            "c:chart",
            r_id=self.package.chart(chart),
        )

    def _begin(self, style: str, keep: bool = False) -> tuple[Xml, Xml]:
        paragraph = add(self.parent, "w:p")
        properties = add(paragraph, "w:pPr")
        add(properties, "w:pStyle", w_val=style)
        if keep:
            add(properties, "w:keepNext")
        if self.package.breaks_page and len(self.parent) > 1:
            add(properties, "w:pageBreakBefore")
        self.package.breaks_page = False
        return paragraph, properties

    def _row(self, table: Xml, widths: list[int], is_header: bool) -> list["Story"]:
        row = add(table, "w:tr")
        properties = add(row, "w:trPr")
        add(properties, "w:cantSplit")
        if is_header:
            add(properties, "w:tblHeader")
        cells = [add(row, "w:tc") for _ in widths]
        for cell, width in zip(cells, widths, strict=True):
            add(add(cell, "w:tcPr"), "w:tcW", w_w=width, w_type="dxa")
        inner = (max(INDENT, width - _CELL_PADDING) for width in widths)
        return [Story(self.package, *pair) for pair in zip(cells, inner, strict=True)]

    def _drawing(self, style: str, kind: str, alt: str, size: dict[str, int]) -> Xml:
        self.package.drawings += 1
        paragraph, properties = self._begin(style)
        if self.package.right_to_left:
            add(properties, "w:bidi")
        inline = add(add(add(paragraph, "w:r"), "w:drawing"), "wp:inline", **_TIGHT)
        add(inline, "wp:extent", **size)
        number = self.package.drawings
        add(inline, "wp:docPr", id=number, name=f"Figure {number}", descr=alt)
        return add(add(inline, "a:graphic"), "a:graphicData", uri=NAMESPACES[kind])

    def _reads_from_right(self, words: str) -> bool:
        """In a left-to-right document, a paragraph's first letter decides."""
        classes = map(unicodedata.bidirectional, words)
        first = next((own for own in classes if own in ("L", "R", "AL")), "L")
        return self.package.right_to_left or first != "L"

    def _run(self, parent: Xml, run: Run, style: str, is_capital: bool) -> None:
        if address := office_link(run.link):
            parent = add(parent, "w:hyperlink", r_id=self.package.link(address))
        style = "Code" if run.code else "Hyperlink" if address else style
        marks = {"b": run.bold, "bCs": run.bold, "i": run.italic, "iCs": run.italic}
        marks |= {"caps": is_capital, "strike": run.strike}
        for number, stretch in enumerate(_RIGHT_TO_LEFT.split(UNWRITABLE.sub("", run.text))):
            if not stretch:
                continue
            element = add(parent, "w:r")
            properties = add(element, "w:rPr")
            if style:
                add(properties, "w:rStyle", w_val=style)
            for mark, is_set in {**marks, "rtl": number % 2}.items():
                if is_set:
                    add(properties, f"w:{mark}")
            may_wrap = max(map(len, stretch.split("\n"))) > _SHORT_LINE
            glued = PHONE.sub(lambda phone: phone[0].translate(_GLUE), stretch)
            for part in filter(None, _CONTROLS.split(glued if may_wrap else stretch)):
                if part in _ELEMENTS:
                    add(element, _ELEMENTS[part])
                else:
                    add(element, "w:t", xml_space="preserve").text = part


def _cased(text: Text, every_word: bool | None) -> Iterator[tuple[Run, bool]]:
    """A text's runs, with the initials that are shown as capitals set apart. None shows none."""
    for index, run in enumerate((Run(text),) if isinstance(text, str) else text):
        if every_word is None or (index and not every_word):
            yield run, False
            continue
        for number, part in enumerate(_INITIAL.split(run.text, maxsplit=0 if every_word else 1)):
            if part:
                yield replace(run, text=part), bool(number % 2)


def _extent(width_pt: float, height_pt: float) -> dict[str, int]:
    return {"cx": round(width_pt * EMU_PER_PT), "cy": round(height_pt * EMU_PER_PT)}
