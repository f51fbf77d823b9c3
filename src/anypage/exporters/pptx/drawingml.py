"""Fills, lines, shadows and text as DrawingML (ECMA-376, part 1, 20 and 21)."""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from anypage.exporters.markup import UNWRITABLE
from anypage.exporters.office.ooxml import EMU_PER_PT, Xml, add
from anypage.exporters.office.theme import Theme, hex_of
from anypage.exporters.painted.scene import Color, Fill, Font, Paragraph, Run, Shadow, Stroke

WHOLE = 100_000  # percentages are in thousandths
_DEGREE = 60_000
_LINK_COLOR = "{A12FA001-AC4F-418D-AE19-62706E023703}"
_MOST_SPACE_BEFORE = 158_400  # hundredths of a point


class Pen:
    """Writes at `scale` EMUs to the pixel. The theme's fonts and colours are named, not copied.

    `link` gives the relationship id of an address.
    """

    def __init__(self, scale: float, theme: Theme, link: Callable[[str], str]) -> None:
        self.scale, self._link = scale, link
        slots = {slot: name for name, slot in theme.color_map.items() if "link" not in name}
        self._colors = {
            color: slots[slot] for slot, color in reversed(theme.scheme.items()) if slot in slots
        }
        self._fonts = {theme.body.typeface: "+mn-lt"}
        self._heading_font = theme.heading.typeface

    def emu(self, pixels: float) -> int:
        return round(pixels * self.scale)

    def color(self, parent: Xml, color: Color) -> None:
        if name := self._colors.get(color[:3]):
            element = add(parent, "a:schemeClr", val=name)
        else:
            element = add(parent, "a:srgbClr", val=hex_of(color[:3]))
        if color.alpha < 1:
            add(element, "a:alpha", val=round(color.alpha * WHOLE))

    def fill(self, parent: Xml, fill: Fill | None) -> None:
        if fill is None:
            add(parent, "a:noFill")
        elif isinstance(fill, Color):
            self.color(add(parent, "a:solidFill"), fill)
        else:
            gradient = add(parent, "a:gradFill", rotWithShape=1)
            stops = add(gradient, "a:gsLst")
            for place, color in fill.stops:
                self.color(add(stops, "a:gs", pos=round(place * WHOLE)), color)
            add(gradient, "a:lin", ang=turn(fill.angle), scaled=0)

    def stroke(self, parent: Xml, stroke: Stroke | None, tag: str = "a:ln") -> None:
        if stroke is None:
            add(add(parent, tag, w=0), "a:noFill")
            return
        dots = stroke.style == "dotted"
        line = add(parent, tag, w=self.emu(stroke.width), cap="flat")
        self.fill(line, stroke.color)
        if dots or stroke.style == "dashed":
            add(line, "a:prstDash", val="sysDot" if dots else "sysDash")
        add(line, "a:miter", lim=8 * WHOLE)

    def shadow(self, parent: Xml, shadow: Shadow | None) -> None:
        if shadow:
            cast = add(
                add(parent, "a:effectLst"),
                "a:outerShdw",
                blurRad=self.emu(shadow.blur),
                dist=self.emu(math.hypot(shadow.x, shadow.y)),
                dir=turn(math.degrees(math.atan2(shadow.y, shadow.x))),
                rotWithShape=1,
            )
            self.color(cast, shadow.color)

    def paragraphs(
        self, body: Xml, paragraphs: Sequence[Paragraph], is_title: bool = False
    ) -> None:
        """The mark that ends a paragraph counts in its line's height, so it has the text's font."""
        start = count = 0
        for paragraph in paragraphs:
            element = add(body, "a:p")
            # Programs count on from the first number of a list, which each item must state.
            marker = paragraph.bullet.text[:-1] if paragraph.bullet else ""
            if marker:
                start, count = (
                    (start, count + 1) if int(marker) == start + count else (int(marker), 1)
                )
            self._paragraph_properties(element, paragraph, start)
            for number, line in enumerate(paragraph.lines):
                if number:
                    mark = replace(paragraph.lines[number - 1][-1], link="", rise=0)
                    self.lettering(add(element, "a:br"), "a:rPr", mark, is_title)
                for run in filter(lambda run: run.text, line):
                    written = add(element, "a:r")
                    self.lettering(written, "a:rPr", run, is_title)
                    add(written, "a:t").text = UNWRITABLE.sub("", run.text)
            mark = replace(paragraph.lines[-1][-1], link="", rise=0)
            self.lettering(element, "a:endParaRPr", mark, is_title)

    def levels(self, style: Xml, model: Paragraph, count: int, is_title: bool = False) -> None:
        """A master's text style: each level like `model`, and one indent further in."""
        run = model.lines[0][0]
        if not (is_title or model.bullet):
            model = replace(
                model, bullet=replace(run, text="•"), indent=-run.size, before=run.size / 2
            )
        for level in range(count):
            own = replace(model, margin=abs(model.indent) * (level + 1), level=0)
            properties = self._paragraph_properties(style, own, 1, f"a:lvl{level + 1}pPr")
            self.lettering(properties, "a:defRPr", run, is_title)

    def lettering(self, parent: Xml, tag: str, run: Run, is_title: bool = False) -> None:
        """A run's properties."""
        properties = add(
            parent,
            tag,
            lang=run.language or None,
            sz=min(400_000, max(100, self._hundredths(run.size))),
            b=int(run.font.bold),
            i=int(run.font.italic),
            u="sng" if run.underline else None,
            strike="sngStrike" if run.strike else None,
            kern=100,
            cap="all" if run.capitals else "none",
            spc=self._hundredths(run.spacing),
            baseline=round(run.rise / run.size * WHOLE) or None,
        )
        if run.stroke:
            self.stroke(properties, run.stroke)
        self.fill(properties, run.fill)
        self.shadow(properties, run.shadow)
        self._font(properties, run.font, is_title)
        if run.link:
            click = add(properties, "a:hlinkClick", r_id=self._link(run.link))
            add(add(add(click, "a:extLst"), "a:ext", uri=_LINK_COLOR), "ahyp:hlinkClr", val="tx")

    def _hundredths(self, pixels: float) -> int:
        return round(pixels * self.scale / EMU_PER_PT * 100)

    def _font(self, properties: Xml, font: Font, is_title: bool) -> None:
        named = self._fonts.get(font.typeface)
        if font.typeface == self._heading_font and (is_title or not named):
            named = "+mj-lt"
        hint = None if named else font.pitch_family
        add(properties, "a:latin", typeface=named or font.typeface, pitchFamily=hint)
        for script in ("a:ea", "a:cs"):
            add(properties, script, typeface=font.typeface)

    def _paragraph_properties(
        self, parent: Xml, paragraph: Paragraph, start: int, tag: str = "a:pPr"
    ) -> Xml:
        properties = add(
            parent,
            tag,
            marL=max(0, self.emu(paragraph.margin)),
            lvl=paragraph.level or None,
            indent=self.emu(paragraph.indent),
            algn=paragraph.align,
            rtl=int(paragraph.right_to_left),
        )
        add(add(properties, "a:lnSpc"), "a:spcPct", val=round(paragraph.pitch * WHOLE))
        before = min(_MOST_SPACE_BEFORE, self._hundredths(paragraph.before))
        add(add(properties, "a:spcBef"), "a:spcPts", val=before)
        if (bullet := paragraph.bullet) is None:
            add(properties, "a:buNone")
            return properties
        if isinstance(bullet.fill, Color):
            self.color(add(properties, "a:buClr"), bullet.fill)
        add(properties, "a:buFont", typeface=bullet.font.typeface)
        if len(bullet.text) == 1:
            add(properties, "a:buChar", char=bullet.text)
        else:
            add(properties, "a:buAutoNum", type="arabicPeriod", startAt=start)
        return properties


def turn(degrees: float) -> int:
    """An angle in DrawingML's units."""
    return round(degrees * _DEGREE) % (360 * _DEGREE)
