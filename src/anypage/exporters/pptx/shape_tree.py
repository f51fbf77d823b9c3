"""The items of a slide, layout or master as PresentationML (ECMA-376, part 1, 19)."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.exporters.office.charts import Chart, points_of
from anypage.exporters.office.ooxml import EMU_PER_PT, NAMESPACES, Xml, add
from anypage.exporters.office.parts import Part, Parts
from anypage.exporters.office.theme import Theme
from anypage.exporters.painted.scene import (
    Cell,
    Fill,
    Frame,
    Geometry,
    Graph,
    Item,
    Photo,
    Shape,
    Table,
    TextBox,
)
from anypage.exporters.pptx.drawingml import WHOLE, Pen, turn

_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"
_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_DECORATIVE = "{C183D7F6-B498-43B3-948B-1728B52AA6E4}"
_LONGEST_NAME = 40


class ShapeTree:
    """Writes the items of one part. A canvas of another shape than the deck's is centred."""

    def __init__(
        self, parts: Parts, part: Part, theme: Theme, canvas: Canvas, size: tuple[int, int]
    ) -> None:
        self._parts, self._part = parts, part
        scale = min(size[0] / canvas.width, size[1] / canvas.height)
        self._left = round((size[0] - canvas.width * scale) / 2)
        self._top = round((size[1] - canvas.height * scale) / 2)
        self.pen = Pen(scale, theme, partial(part.relate, "hyperlink"))

    def write(
        self, parent: Xml, background: Fill | None, items: Iterable[Item], name: str | None = None
    ) -> None:
        """Add the part's common slide data. Without a background, it has its layout's."""
        common = add(parent, "p:cSld", name=name)
        if background:
            ground = add(add(common, "p:bg"), "p:bgPr")
            self.pen.fill(ground, background)
            add(ground, "a:effectLst")
        tree = add(common, "p:spTree")
        group = add(tree, "p:nvGrpSpPr")
        add(group, "p:cNvPr", id=1, name="")
        add(group, "p:cNvGrpSpPr")
        add(group, "p:nvPr")
        add(tree, "p:grpSpPr")
        for number, item in enumerate(items, 2):
            match item:
                case Shape():
                    self._shape(tree, number, item)
                case Photo():
                    self._photo(tree, number, item)
                case TextBox():
                    self._text_box(tree, number, item)
                case Table():
                    self._table(tree, number, item)
                case Graph():
                    self._graph(tree, number, item)

    def _shape(self, tree: Xml, number: int, shape: Shape) -> None:
        element = add(tree, "p:sp")
        identity = add(element, "p:nvSpPr")
        add(identity, "p:cNvPr", id=number, name=shape.name)
        add(identity, "p:cNvSpPr")
        add(identity, "p:nvPr")
        properties = self._properties(element, shape.geometry)
        self.pen.fill(properties, shape.fill)
        self.pen.stroke(properties, shape.stroke)
        self.pen.shadow(properties, shape.shadow)

    def _text_box(self, tree: Xml, number: int, box: TextBox) -> None:
        element = add(tree, "p:sp")
        identity = add(element, "p:nvSpPr")
        name = "".join(run.text for run in box.paragraphs[0].lines[0])[:_LONGEST_NAME]
        add(identity, "p:cNvPr", id=number, name=name)
        add(identity, "p:cNvSpPr", txBox=None if box.role else 1)
        role = add(identity, "p:nvPr")
        if box.role:
            add(role, "p:ph", type=box.role, idx=1 if box.role == "body" else None)
        properties = self._properties(element, Geometry(box.frame))
        self.pen.fill(properties, None)
        paragraphs = box.paragraphs
        # An unfilled box casts the shadow of its text; LibreOffice draws no shadow of a run.
        if len(shadows := {run.shadow for run in box.runs}) == 1 and (shadow := shadows.pop()):
            self.pen.shadow(properties, shadow)
            paragraphs = tuple(
                replace(
                    p, lines=tuple(tuple(replace(r, shadow=None) for r in own) for own in p.lines)
                )
                for p in paragraphs
            )
        body = add(element, "p:txBody")
        settings = add(
            body,
            "a:bodyPr",
            spcFirstLastPara=1,
            vert="eaVert" if box.upright else None,
            wrap="square",
            anchor="t",
            **dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), 0),
        )
        add(settings, "a:normAutofit" if box.shrinks else "a:noAutofit")
        self.pen.paragraphs(body, paragraphs, box.role == "title")

    def _photo(self, tree: Xml, number: int, photo: Photo) -> None:
        picture = add(tree, "p:pic")
        identity = add(picture, "p:nvPicPr")
        named = add(identity, "p:cNvPr", id=number, name=photo.name, descr=photo.alt)
        if photo.link:
            add(named, "a:hlinkClick", r_id=self._part.relate("hyperlink", photo.link))
        elif not photo.alt:
            add(add(add(named, "a:extLst"), "a:ext", uri=_DECORATIVE), "adec:decorative", val=1)
        add(add(identity, "p:cNvPicPr"), "a:picLocks", noChangeAspect=1)
        add(identity, "p:nvPr")
        fill = add(picture, "p:blipFill")
        image = add(
            fill, "a:blip", r_embed=self._part.relate("image", self._parts.picture(photo.asset))
        )
        if photo.opacity < 1:
            add(image, "a:alphaModFix", amt=round(photo.opacity * WHOLE))
        cuts = (max(0, round(share * WHOLE)) for share in photo.crop)
        add(fill, "a:srcRect", **dict(zip("ltrb", cuts, strict=True)))
        add(add(fill, "a:stretch"), "a:fillRect")
        self._properties(picture, photo.geometry)

    def _graph(self, tree: Xml, number: int, graph: Graph) -> None:
        points, size_pt = points_of(graph.items), graph.size * self.pen.scale / EMU_PER_PT
        chart = Chart(graph.kind, graph.name, points, graph.ink[:3], size_pt, graph.colors)
        data = self._graphic(tree, number, "Chart", chart.summary, graph.frame, NAMESPACES["c"])
        add(data, "c:chart", r_id=self._part.relate("chart", self._parts.chart(chart)))

    def _table(self, tree: Xml, number: int, table: Table) -> None:
        element = add(self._graphic(tree, number, "Table", "", table.frame, _TABLE), "a:tbl")
        properties = add(element, "a:tblPr", firstRow=int(table.has_header))
        add(properties, "a:tableStyleId").text = _NO_TABLE_STYLE
        grid = add(element, "a:tblGrid")
        for width in table.widths:
            add(grid, "a:gridCol", w=self.pen.emu(width))
        merged = {
            (row + down, column + across): {"hMerge": min(across, 1), "vMerge": min(down, 1)}
            for (row, column), cell in table.cells.items()
            for down in range(cell.rows)
            for across in range(cell.columns)
        }
        for row, height in enumerate(table.heights):
            line = add(element, "a:tr", h=self.pen.emu(height))
            for column in range(len(table.widths)):
                cell = table.cells.get((row, column), Cell())
                spans = {"rowSpan": cell.rows, "gridSpan": cell.columns}
                stated = {name: count for name, count in spans.items() if count > 1}
                stated |= {name: on for name, on in merged.get((row, column), {}).items() if on}
                self._cell(add(line, "a:tc", **stated), cell, table)

    def _cell(self, element: Xml, cell: Cell, table: Table) -> None:
        body = add(element, "a:txBody")
        add(body, "a:bodyPr")
        self.pen.paragraphs(body, cell.paragraphs)
        if not cell.paragraphs:  # an empty cell is as tall as a line of its type
            paragraph = add(body, "a:p")
            if runs := table.runs:
                self.pen.lettering(paragraph, "a:endParaRPr", replace(runs[-1], link="", rise=0))
        top, right, left = map(self.pen.emu, cell.margins)
        properties = add(element, "a:tcPr", marL=left, marR=right, marT=top, marB=0)
        above, after, below, before = cell.borders
        for side, stroke in {"L": before, "R": after, "T": above, "B": below}.items():
            self.pen.stroke(properties, stroke, f"a:ln{side}")
        self.pen.fill(properties, cell.fill)

    def _graphic(self, tree: Xml, number: int, name: str, alt: str, frame: Frame, uri: str) -> Xml:
        element = add(tree, "p:graphicFrame")
        identity = add(element, "p:nvGraphicFramePr")
        add(identity, "p:cNvPr", id=number, name=name, descr=alt)
        add(identity, "p:cNvGraphicFramePr")
        add(identity, "p:nvPr")
        self._place(element, "p:xfrm", frame)
        return add(add(element, "a:graphic"), "a:graphicData", uri=uri)

    def _place(self, parent: Xml, tag: str, frame: Frame) -> None:
        place, emu = add(parent, tag, rot=turn(frame.angle) or None), self.pen.emu
        add(place, "a:off", x=self._left + emu(frame.x), y=self._top + emu(frame.y))
        add(place, "a:ext", cx=max(0, emu(frame.w)), cy=max(0, emu(frame.h)))

    def _properties(self, shape: Xml, geometry: Geometry) -> Xml:
        properties, frame = add(shape, "p:spPr"), geometry.frame
        self._place(properties, "a:xfrm", frame)
        if geometry.preset == "path":
            self._path(add(properties, "a:custGeom"), geometry)
            return properties
        handles = add(add(properties, "a:prstGeom", prst=geometry.preset), "a:avLst")
        if geometry.preset == "roundRect":
            share = geometry.radius / (min(frame.w, frame.h) or 1)
            add(handles, "a:gd", name="adj", fmla=f"val {round(share * WHOLE)}")
        return properties

    def _path(self, custom: Xml, geometry: Geometry) -> None:
        emu = self.pen.emu
        add(custom, "a:rect", l="l", t="t", r="r", b="b")
        path = add(
            add(custom, "a:pathLst"), "a:path", w=emu(geometry.frame.w), h=emu(geometry.frame.h)
        )
        for ring in geometry.rings:
            for index, (x, y) in enumerate(ring):
                add(add(path, "a:lnTo" if index else "a:moveTo"), "a:pt", x=emu(x), y=emu(y))
            add(path, "a:close")
