"""The .pptx file: its theme, master, layouts, slides, notes and fonts."""

from collections.abc import Mapping, Sequence

from anypage.exporters.office.ooxml import EMU_PER_PT, Xml, add, filled, root, to_xml
from anypage.exporters.office.parts import OFFICE, Part, Parts
from anypage.exporters.office.theme import Theme
from anypage.exporters.office.typefaces import by_typeface, style_of
from anypage.exporters.painted.scene import Item, TextBox
from anypage.exporters.pptx.master import Drawn, master_of
from anypage.exporters.pptx.shape_tree import ShapeTree
from anypage.resources.fonts import Face

_TYPE = f"{OFFICE}.presentationml"
_LEAST_SIDE, _GREATEST_SIDE = 914_400, 51_206_400  # 1 and 56 inches
_FIRST_SLIDE_ID, _MASTER_ID = 256, 2**31
_PREFIXES = ("a", "r", "c", "ahyp", "adec")
_LEVELS = 5
_FONT_SLOTS = {
    "Regular": "regular",
    "Bold": "bold",
    "Italic": "italic",
    "Bold Italic": "boldItalic",
}


class Package:
    """A deck of the printed size of its first slide, or the nearest that PowerPoint allows."""

    def __init__(self, slides: Sequence[Drawn], notes: Sequence[str], theme: Theme) -> None:
        self._parts = Parts("ppt", "presentation.xml", f"{_TYPE}.presentation.main+xml")
        self._theme, self._canvas = theme, slides[0].canvas
        sides = [side * EMU_PER_PT for side in self._canvas.size_pt]
        scale = min(max(1.0, _LEAST_SIDE / min(sides)), _GREATEST_SIDE / max(sides))
        width, height = (max(_LEAST_SIDE, round(side * scale)) for side in sides)
        self._size = width, height
        self._common = master_of(slides, theme)
        self._master = self._new("slideMasters/slideMaster#.xml", "slideMaster")
        self._notes_master = self._new_notes_master() if any(notes) else None
        self._layouts: dict[tuple[bool, bool], Part] = {}
        for has_body in (True, False):
            self._layout(has_body, has_ornament=True)
        self._slides = [self._slide(slide) for slide in slides]
        for slide, text in zip(self._slides, notes, strict=False):
            self._add_notes(slide, text)
        self._write_master()

    def to_bytes(self, fonts: Mapping[Face, bytes], title: str, language: str) -> bytes:
        """The file's contents, with these Embedded OpenType fonts."""
        main = self._parts.main
        deck = root("p:presentation", "a", "r")
        master = main.relate("slideMaster", self._master)
        add(add(deck, "p:sldMasterIdLst"), "p:sldMasterId", id=_MASTER_ID, r_id=master)
        if self._notes_master:
            notes = main.relate("notesMaster", self._notes_master)
            add(add(deck, "p:notesMasterIdLst"), "p:notesMasterId", r_id=notes)
        listing = add(deck, "p:sldIdLst")
        for number, slide in enumerate(self._slides, _FIRST_SLIDE_ID):
            add(listing, "p:sldId", id=number, r_id=main.relate("slide", slide))
        add(deck, "p:sldSz", cx=self._size[0], cy=self._size[1])
        add(deck, "p:notesSz", cx=6_858_000, cy=9_144_000)
        if fonts:
            self._embed(deck, fonts)
        properties = self._new("presProps.xml", "presProps", to_xml(root("p:presentationPr")))
        main.relate("presProps", properties)
        main.data = to_xml(deck)
        return self._parts.to_bytes(title, language)

    def _new(self, name: str, kind: str, data: bytes = b"") -> Part:
        return self._parts.new(name, f"{_TYPE}.{kind}+xml", data)

    def _tree(self, part: Part, slide: Drawn | None = None) -> ShapeTree:
        canvas = slide.canvas if slide else self._canvas
        return ShapeTree(self._parts, part, self._theme, canvas, self._size)

    def _slide(self, slide: Drawn) -> Part:
        part = self._new("slides/slide#.xml", "slide")
        is_usual = slide.background == self._common.background
        own = self._common.without_ornament(slide) if slide.canvas == self._canvas else None
        has_body = any(isinstance(item, TextBox) and item.role == "body" for item in slide.items)
        has_ornament = own is not None or not self._common.ornament
        part.relate("slideLayout", self._layout(has_body, has_ornament))
        element = root("p:sld", *_PREFIXES)
        background = None if is_usual else slide.background
        self._tree(part, slide).write(element, background, slide.items if own is None else own)
        add(add(element, "p:clrMapOvr"), "a:masterClrMapping")
        part.data = to_xml(element)
        return part

    def _layout(self, has_body: bool, has_ornament: bool) -> Part:
        if (has_body, has_ornament) not in self._layouts:
            part = self._new("slideLayouts/slideLayout#.xml", "slideLayout")
            part.relate("slideMaster", self._master)
            element = root("p:sldLayout", *_PREFIXES)
            element.set("preserve", "1")
            element.set("showMasterSp", str(int(has_ornament)))
            name = "Title and Content" if has_body else "Title Only"
            items = [self._common.title, self._common.body] if has_body else [self._common.title]
            self._tree(part).write(element, None, items, name if has_ornament else f"{name}, Plain")
            add(add(element, "p:clrMapOvr"), "a:masterClrMapping")
            part.data = to_xml(element)
            self._layouts[has_body, has_ornament] = part
        return self._layouts[has_body, has_ornament]

    def _write_master(self) -> None:
        common, tree = self._common, self._tree(self._master)
        theme = self._parts.theme(self._theme.xml())
        for part in (self._master, self._parts.main):
            part.relate("theme", theme)
        element = root("p:sldMaster", *_PREFIXES)
        items: list[Item] = [*common.ornament, common.title, common.body]
        tree.write(element, common.background, items)
        add(element, "p:clrMap", **self._theme.color_map)
        listing = add(element, "p:sldLayoutIdLst")
        for number, layout in enumerate(self._layouts.values(), _MASTER_ID + 1):
            add(
                listing, "p:sldLayoutId", id=number, r_id=self._master.relate("slideLayout", layout)
            )
        styles = add(element, "p:txStyles")
        tree.pen.levels(add(styles, "p:titleStyle"), common.title.paragraphs[0], 1, is_title=True)
        tree.pen.levels(add(styles, "p:bodyStyle"), common.body.paragraphs[0], _LEVELS)
        self._master.data = to_xml(element)

    def _new_notes_master(self) -> Part:
        width, height = self._size
        xml = filled("pptx/notes.xml", kind="notesMaster", lines=[""], shape=height / width)
        part = self._new("notesMasters/notesMaster#.xml", "notesMaster", xml)
        part.relate("theme", self._parts.theme(self._theme.xml()))
        return part

    def _add_notes(self, slide: Part, text: str) -> None:
        if text and self._notes_master:
            xml = filled("pptx/notes.xml", kind="notes", lines=text.splitlines())
            part = self._new("notesSlides/notesSlide#.xml", "notesSlide", xml)
            part.relate("notesMaster", self._notes_master)
            part.relate("slide", slide)
            slide.relate("notesSlide", part)

    def _embed(self, deck: Xml, files: Mapping[Face, bytes]) -> None:
        deck.set("embedTrueTypeFonts", "1")
        listing = add(deck, "p:embeddedFontLst")
        for typeface, styles in by_typeface(files).items():
            entry = add(listing, "p:embeddedFont")
            add(entry, "p:font", typeface=typeface)
            for face in styles:
                part = self._parts.new("fonts/font#.fntdata", "application/x-fontdata", files[face])
                relation = self._parts.main.relate("font", part)
                add(entry, f"p:{_FONT_SLOTS[style_of(face)]}", r_id=relation)
