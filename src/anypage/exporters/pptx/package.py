"""The .pptx file: its slides, pictures and fonts.

Parts are added directly: python-pptx's own methods search the whole deck for each new slide and
picture, which takes quadratic time.
"""

import io
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from pptx import Presentation
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.exporters.office.ooxml import EMU_PER_PT, add
from anypage.exporters.office.typefaces import style_of, typeface_of
from anypage.exporters.painted.scene import Fill, Item
from anypage.exporters.pptx.drawingml import Placing, SlideWriter
from anypage.resources.fonts import Face

_LEAST_SIDE, _GREATEST_SIDE = 914_400, 51_206_400  # 1 and 56 inches
_FIRST_SLIDE_ID = 256
_FONT_SLOTS = {
    "Regular": "regular",
    "Bold": "bold",
    "Italic": "italic",
    "Bold Italic": "boldItalic",
}
_UNWANTED = (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.PRINTER_SETTINGS)


class Package:
    """A deck of the printed size of `canvas`, or the nearest that PowerPoint allows."""

    def __init__(self, canvas: Canvas) -> None:
        self._deck: Any = Presentation()
        self._part = self._deck.part
        self._pictures: dict[str, Part] = {}
        self._slide_ids = self._deck.element.get_or_add_sldIdLst()
        self._slides = 0
        sides = [side * EMU_PER_PT for side in canvas.size_pt]
        scale = min(max(1.0, _LEAST_SIDE / min(sides)), _GREATEST_SIDE / max(sides))
        self._size = [max(_LEAST_SIDE, round(side * scale)) for side in sides]
        self._layout = self._strip_template()

    def add_slide(self, canvas: Canvas, background: Fill, items: Iterable[Item]) -> None:
        """Add a page. One of another shape is centred."""
        width, height = self._size
        scale = min(width / canvas.width, height / canvas.height)
        spare = width - canvas.width * scale, height - canvas.height * scale
        self._slides += 1
        slide = self._new_part(f"slides/slide{self._slides}.xml", CONTENT_TYPE.PML_SLIDE)
        slide.relate_to(self._layout, RELATIONSHIP_TYPE.SLIDE_LAYOUT)
        writer = SlideWriter(
            Placing(scale, spare[0] / 2, spare[1] / 2),
            lambda asset: slide.relate_to(self._picture(asset), RELATIONSHIP_TYPE.IMAGE),
            lambda url: slide.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True),
        )
        slide.blob = writer.xml(background, items)
        relation = self._part.rels._add_relationship(RELATIONSHIP_TYPE.SLIDE, slide)
        add(self._slide_ids, "p:sldId", id=_FIRST_SLIDE_ID + self._slides, r_id=relation)

    def embed_fonts(self, files: Mapping[Face, bytes]) -> None:
        """Add Embedded OpenType files."""
        if not files:
            return
        root = self._deck.element
        root.set("embedTrueTypeFonts", "1")
        root.attrib.pop("saveSubsetFonts", None)
        listing = add(root, "p:embeddedFontLst")
        root.find("{*}notesSz").addnext(listing)
        faces = sorted(files, key=lambda face: (typeface_of(face), face.italic, face.weight))
        for typeface, styles in groupby(faces, typeface_of):
            entry = add(listing, "p:embeddedFont")
            add(entry, "p:font", typeface=typeface)
            for face in styles:
                name = f"fonts/font{faces.index(face) + 1}.fntdata"
                part = self._new_part(name, CONTENT_TYPE.X_FONTDATA, files[face])
                relation = self._part.relate_to(part, RELATIONSHIP_TYPE.FONT)
                add(entry, f"p:{_FONT_SLOTS[style_of(face)]}", r_id=relation)

    def to_bytes(self) -> bytes:
        """The file's contents."""
        buffer = io.BytesIO()
        self._deck.save(buffer)
        return buffer.getvalue()

    def _new_part(self, name: str, content_type: str, blob: bytes = b"") -> Part:
        return Part(PackURI(f"/ppt/{name}"), content_type, self._part.package, blob)

    def _picture(self, asset: Asset) -> Part:
        if asset.digest not in self._pictures:
            name = f"media/image{len(self._pictures) + 1}.{asset.mime.removeprefix('image/')}"
            self._pictures[asset.digest] = self._new_part(name, asset.mime, asset.data)
        return self._pictures[asset.digest]

    def _strip_template(self) -> Any:
        """Keep one blank layout at our size, and none of the template's own history."""
        deck, (width, height) = self._deck, self._size
        for shape in deck.slide_master.shapes:
            across, down = width / deck.slide_width, height / deck.slide_height
            shape.left, shape.width = round(shape.left * across), round(shape.width * across)
            shape.top, shape.height = round(shape.top * down), round(shape.height * down)
        deck.slide_width, deck.slide_height = width, height
        deck.element.sldSz.attrib.pop("type", None)
        for layout in list(deck.slide_layouts):
            if layout.name != "Blank":
                deck.slide_layouts.remove(layout)
        for relations in (self._part.rels, self._part.package._rels):
            for key in [key for key, found in relations.items() if found.reltype in _UNWANTED]:
                relations.pop(key)
        deck.core_properties._element.clear()
        return deck.slide_layouts[0].part
