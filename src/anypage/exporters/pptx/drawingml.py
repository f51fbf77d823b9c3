"""A slide's items as PresentationML and DrawingML (ECMA-376, part 1)."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core.document import Asset
from anypage.exporters.markup import UNWRITABLE
from anypage.exporters.office.ooxml import EMU_PER_PT, Xml, add, root, to_xml
from anypage.exporters.painted.scene import (
    Color,
    Fill,
    Geometry,
    Item,
    Photo,
    Run,
    Shadow,
    Shape,
    Stroke,
    TextBox,
)

_LINK_COLOR = "{A12FA001-AC4F-418D-AE19-62706E023703}"
_WHOLE = 100_000  # percentages are in thousandths
_DEGREE = 60_000


class Placing(NamedTuple):
    """EMUs for each pixel, and where the canvas's corner lies on the slide."""

    scale: float
    left: float = 0.0
    top: float = 0.0


class SlideWriter:
    """Writes one slide. `embed` and `link` give the relationship id of a picture and an address."""

    def __init__(
        self, placing: Placing, embed: Callable[[Asset], str], link: Callable[[str], str]
    ) -> None:
        self.placing, self.embed, self.link = placing, embed, link

    def xml(self, background: Fill, items: Iterable[Item]) -> bytes:
        """The slide part's contents."""
        slide = root("p:sld", "a", "r", "ahyp")
        common = add(slide, "p:cSld")
        ground = add(add(common, "p:bg"), "p:bgPr")
        self.fill(ground, background)
        add(ground, "a:effectLst")
        shapes = add(common, "p:spTree")
        group = add(shapes, "p:nvGrpSpPr")
        add(group, "p:cNvPr", id=1, name="")
        add(group, "p:cNvGrpSpPr")
        add(group, "p:nvPr")
        add(shapes, "p:grpSpPr")
        for number, item in enumerate(items, 2):
            if isinstance(item, Shape):
                self._shape(shapes, number, item)
            elif isinstance(item, Photo):
                self._photo(shapes, number, item)
            else:
                self._text_box(shapes, number, item)
        add(add(slide, "p:clrMapOvr"), "a:masterClrMapping")
        return to_xml(slide)

    def emu(self, pixels: float) -> int:
        return round(pixels * self.placing.scale)

    def fill(self, parent: Xml, fill: Fill | None) -> None:
        if fill is None:
            add(parent, "a:noFill")
        elif isinstance(fill, Color):
            _color(add(parent, "a:solidFill"), fill)
        else:
            gradient = add(parent, "a:gradFill", rotWithShape=1)
            stops = add(gradient, "a:gsLst")
            for place, color in fill.stops:
                _color(add(stops, "a:gs", pos=round(place * _WHOLE)), color)
            add(gradient, "a:lin", ang=_turn(fill.angle), scaled=0)

    def stroke(self, parent: Xml, stroke: Stroke | None) -> None:
        if stroke is None:
            add(add(parent, "a:ln"), "a:noFill")
            return
        dots = stroke.style == "dotted"
        line = add(parent, "a:ln", w=self.emu(stroke.width), cap="flat")
        self.fill(line, stroke.color)
        if dots or stroke.style == "dashed":
            add(line, "a:prstDash", val="sysDot" if dots else "sysDash")
        add(line, "a:miter", lim=8 * _WHOLE)

    def shadow(self, parent: Xml, shadow: Shadow | None) -> None:
        if shadow:
            cast = add(
                add(parent, "a:effectLst"),
                "a:outerShdw",
                blurRad=self.emu(shadow.blur),
                dist=self.emu(math.hypot(shadow.x, shadow.y)),
                dir=_turn(math.degrees(math.atan2(shadow.y, shadow.x))),
                rotWithShape=1,
            )
            _color(cast, shadow.color)

    def _shape(self, shapes: Xml, number: int, shape: Shape) -> None:
        properties = self._begin_shape(shapes, number, shape.name, shape.geometry)[1]
        self.fill(properties, shape.fill)
        self.stroke(properties, shape.stroke)
        self.shadow(properties, shape.shadow)

    def _begin_shape(
        self, shapes: Xml, number: int, name: str, geometry: Geometry, text: bool = False
    ) -> tuple[Xml, Xml]:
        shape = add(shapes, "p:sp")
        identity = add(shape, "p:nvSpPr")
        add(identity, "p:cNvPr", id=number, name=name)
        add(identity, "p:cNvSpPr", txBox=1 if text else None)
        add(identity, "p:nvPr")
        return shape, self._properties(shape, geometry)

    def _text_box(self, shapes: Xml, number: int, box: TextBox) -> None:
        name = "".join(run.text for run in box.lines[0])[:40]
        shape, properties = self._begin_shape(shapes, number, name, Geometry(box.frame), text=True)
        self.fill(properties, None)
        # An unfilled box casts the shadow of its text; LibreOffice draws no shadow of a run.
        if len(shadows := {run.shadow for run in box.runs}) == 1 and (shadow := shadows.pop()):
            self.shadow(properties, shadow)
            lines = (tuple(replace(run, shadow=None) for run in line) for line in box.lines)
            box = replace(box, lines=tuple(lines))
        self._text(add(shape, "p:txBody"), box)

    def _photo(self, shapes: Xml, number: int, photo: Photo) -> None:
        picture = add(shapes, "p:pic")
        identity = add(picture, "p:nvPicPr")
        named = add(identity, "p:cNvPr", id=number, name=photo.name, descr=photo.alt)
        if photo.link:
            add(named, "a:hlinkClick", r_id=self.link(photo.link))
        add(add(identity, "p:cNvPicPr"), "a:picLocks", noChangeAspect=1)
        add(identity, "p:nvPr")
        fill = add(picture, "p:blipFill")
        image = add(fill, "a:blip", r_embed=self.embed(photo.asset))
        if photo.opacity < 1:
            add(image, "a:alphaModFix", amt=round(photo.opacity * _WHOLE))
        cuts = (max(0, round(share * _WHOLE)) for share in photo.crop)
        add(fill, "a:srcRect", **dict(zip("ltrb", cuts, strict=True)))
        add(add(fill, "a:stretch"), "a:fillRect")
        self._properties(picture, photo.geometry)

    def _properties(self, shape: Xml, geometry: Geometry) -> Xml:
        properties, frame = add(shape, "p:spPr"), geometry.frame
        place = add(properties, "a:xfrm", rot=_turn(frame.angle) or None)
        left, top = round(self.placing.left), round(self.placing.top)
        add(place, "a:off", x=left + self.emu(frame.x), y=top + self.emu(frame.y))
        add(place, "a:ext", cx=max(0, self.emu(frame.w)), cy=max(0, self.emu(frame.h)))
        if geometry.preset == "path":
            self._path(add(properties, "a:custGeom"), geometry)
            return properties
        handles = add(add(properties, "a:prstGeom", prst=geometry.preset), "a:avLst")
        if geometry.preset == "roundRect":
            share = geometry.radius / (min(frame.w, frame.h) or 1)
            add(handles, "a:gd", name="adj", fmla=f"val {round(share * _WHOLE)}")
        return properties

    def _path(self, custom: Xml, geometry: Geometry) -> None:
        add(custom, "a:rect", l="l", t="t", r="r", b="b")
        size = {"w": self.emu(geometry.frame.w), "h": self.emu(geometry.frame.h)}
        path = add(add(custom, "a:pathLst"), "a:path", **size)
        for ring in geometry.rings:
            for index, (x, y) in enumerate(ring):
                step = add(path, "a:lnTo" if index else "a:moveTo")
                add(step, "a:pt", x=self.emu(x), y=self.emu(y))
            add(path, "a:close")

    def _text(self, body: Xml, box: TextBox) -> None:
        # Lines end in breaks and never wrap, but justified ones need a measure to stretch to.
        wraps = box.align == "just"
        insets = dict.fromkeys(("lIns", "tIns", "rIns", "bIns"), 0)
        vertical = "eaVert" if box.upright else None
        settings = add(
            body, "a:bodyPr", vert=vertical, wrap="square" if wraps else "none", **insets
        )
        add(settings, "a:noAutofit")
        paragraph = add(body, "a:p")
        self._paragraph_properties(paragraph, box)
        for number, line in enumerate(box.lines):
            if number:
                self._run_properties(add(paragraph, "a:br"), replace(line[0], link=""))
            for run in filter(lambda run: run.text, line):
                element = add(paragraph, "a:r")
                self._run_properties(element, run)
                add(element, "a:t").text = UNWRITABLE.sub("", run.text)

    def _paragraph_properties(self, paragraph: Xml, box: TextBox) -> None:
        properties = add(
            paragraph,
            "a:pPr",
            marL=max(0, self.emu(box.margin)),
            indent=self.emu(box.indent),
            algn=box.align,
            rtl=int(box.right_to_left),
        )
        add(add(properties, "a:lnSpc"), "a:spcPct", val=round(box.pitch * _WHOLE))
        if (bullet := box.bullet) is None:
            return
        if isinstance(bullet.fill, Color):
            _color(add(properties, "a:buClr"), bullet.fill)
        add(properties, "a:buFont", typeface=bullet.font.typeface)
        if len(bullet.text) == 1:
            add(properties, "a:buChar", char=bullet.text)
        else:
            add(properties, "a:buAutoNum", type="arabicPeriod", startAt=int(bullet.text[:-1]))

    def _run_properties(self, parent: Xml, run: Run) -> None:
        hundredths = self.placing.scale / EMU_PER_PT * 100
        properties = add(
            parent,
            "a:rPr",
            lang=run.language or None,
            sz=min(400_000, max(100, round(run.size * hundredths))),
            b=int(run.font.bold),
            i=int(run.font.italic),
            u="sng" if run.underline else None,
            strike="sngStrike" if run.strike else None,
            kern=100,
            cap="all" if run.capitals else None,
            spc=round(run.spacing * hundredths) or None,
            baseline=round(run.rise / run.size * _WHOLE) or None,
        )
        if run.stroke:
            self.stroke(properties, run.stroke)
        self.fill(properties, run.fill)
        self.shadow(properties, run.shadow)
        for script in ("a:latin", "a:ea", "a:cs"):
            add(properties, script, typeface=run.font.typeface)
        if run.link:
            click = add(properties, "a:hlinkClick", r_id=self.link(run.link))
            add(add(add(click, "a:extLst"), "a:ext", uri=_LINK_COLOR), "ahyp:hlinkClr", val="tx")


def _color(parent: Xml, color: Color) -> None:
    element = add(parent, "a:srgbClr", val=bytes(color[:3]).hex().upper())
    if color.alpha < 1:
        add(element, "a:alpha", val=round(color.alpha * _WHOLE))


def _turn(degrees: float) -> int:
    return round(degrees * _DEGREE) % (360 * _DEGREE)
