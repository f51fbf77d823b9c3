"""The .docx file: its styles, numbering, fonts, pictures and footer."""

import hashlib
import uuid
from collections.abc import Mapping
from typing import NamedTuple

from anypage.browser.vectors import rasterise
from anypage.core.colors import mix
from anypage.core.content import Content, Text
from anypage.core.document import Asset
from anypage.core.pictures import encode_image, open_image
from anypage.exporters.office import typefaces
from anypage.exporters.office.charts import Chart
from anypage.exporters.office.ooxml import add, filled, root, to_xml
from anypage.exporters.office.parts import OFFICE, Part, Parts
from anypage.exporters.office.theme import WHITE, Theme, hex_of, legible
from anypage.resources import fonts
from anypage.resources.catalog.categories import categories
from anypage.resources.fonts import Face

TWIPS_PER_PT = 20
_MARGIN_SHARE = 0.105  # of the paper's shorter side: 22 mm on A4
_MARGINS = {"resume": 0.08}  # as its designs have, so that one page stays one
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ps", "ur", "yi")
_COMPLEX_SCRIPTS = ("Noto Sans Arabic", "Noto Sans Devanagari", "Noto Sans Thai", "Arimo")
_BODY_LEADING, _TITLE_LEADING = 1.38, 1.2  # ems
_DRAWING_SIDE = 1200
_TYPE = f"{OFFICE}.wordprocessingml"
_OBFUSCATED_BYTES = 32


class Numbering(NamedTuple):
    """A list's marker: a bullet, or a format with a pattern in which `%` stands for the number."""

    pattern: str
    format: str = "bullet"
    start: int = 1


class Package:
    """One document's parts. Lengths are in twips, which are twentieths of a point."""

    def __init__(
        self,
        theme: Theme,
        paper_pt: tuple[float, float],
        content: Content,
        pictures: Mapping[str, Asset],
    ) -> None:
        # Text on a dark design goes on white paper, so its colours are darkened to be read there.
        ink = legible(min((theme.ink, theme.paper), key=sum), WHITE, 11)
        is_light = sum(theme.paper) > sum(theme.ink)
        heading = theme.heading_ink if is_light and theme.heading_ink != theme.paper else ink
        heading = heading if legible(heading, WHITE) == heading else ink
        self.theme = theme._replace(ink=ink, paper=WHITE, heading_ink=heading)
        self.content, self.pictures = content, pictures
        self.right_to_left = content.lang.split("-")[0].lower() in _RIGHT_TO_LEFT
        known = categories().get(content.category)
        self.form = known.form if known else ""
        self.scale = 1.0  # of the styles' type and spacing
        self.breaks_page = False  # before the next paragraph
        self.capitals: dict[Text, bool] = {}
        self.missing: set[str] = set()
        self.drawings = 0
        self._paper = [round(side * TWIPS_PER_PT) for side in paper_pt]
        self._margin = round(min(self._paper) * _MARGINS.get(self.form, _MARGIN_SHARE))
        self.text_width = self._paper[0] - 2 * self._margin
        self._root = root("w:document", "a", "c", "pic", "r", "wp")
        self.body = add(self._root, "w:body")
        self._parts = Parts("word", "document.xml", f"{_TYPE}.document.main+xml")
        self._lists = [Numbering("•"), Numbering("%.", "decimal")]  # those of the list styles
        self._images: dict[str, str] = {}

    def new_list(self, numbering: Numbering) -> int:
        """The id of a list that counts from its start. Bullets of one kind share theirs."""
        if numbering.format == "bullet" and numbering in self._lists:
            return self._lists.index(numbering) + 1
        self._lists.append(numbering)
        return len(self._lists)

    def link(self, address: str) -> str:
        """The relationship id of an address."""
        return self._parts.main.relate("hyperlink", address)

    def image(self, asset: Asset) -> str:
        """The relationship id of a picture, which is stored as PNG or JPEG."""
        if asset.digest not in self._images:
            own = rasterise(asset, _DRAWING_SIDE)
            if "greyscale" in self.content.wishes.devices:
                own = encode_image(open_image(own.data).convert("LA").convert("RGBA"))
            if own.mime not in ("image/png", "image/jpeg"):
                own = encode_image(open_image(own.data), lossy=True)
            self._images[asset.digest] = self._parts.main.relate("image", self._parts.picture(own))
        return self._images[asset.digest]

    def chart(self, chart: Chart) -> str:
        """The relationship id of a new chart."""
        return self._parts.main.relate("chart", self._parts.chart(chart))

    def to_bytes(self, title: str, text: str) -> bytes:
        """The file's contents. Its fonts cover the scripts of `text`."""
        values = {"package": self, "lists": self._lists, **self._look(text)}
        for name in ("styles", "numbering", "settings"):
            self._add(name, filled(f"docx/{name}.xml", **values))
        self._parts.main.relate("theme", self._parts.theme(self.theme.xml()))
        self._embed(self._faces(text), text)
        self._shrink_last_gap()
        self._end_section(title)
        self._parts.main.data = to_xml(self._root)
        return self._parts.to_bytes(title, self.content.lang)

    def _look(self, text: str) -> dict[str, object]:
        theme, needed = self.theme, fonts.fallbacks_for(text)
        accent = legible(theme.accents[0], WHITE)
        colors = {
            "ink": theme.ink,
            "heading": theme.heading_ink,
            "accent": accent,
            "muted": legible(mix(theme.ink, WHITE, 0.35), WHITE, 5.5),
            "rule": mix(theme.ink, WHITE, 0.8),
            "tint": mix(theme.accents[0], WHITE, 0.91),
        }
        return {
            "theme": theme,
            # Word counts line spacing in the font's own line heights, which differ widely.
            "leading": max(1.0, _BODY_LEADING / typefaces.line_metrics(theme.body)[1]),
            "title_leading": min(1.0, _TITLE_LEADING / typefaces.line_metrics(theme.heading)[1]),
            "color": {name: hex_of(color) for name, color in colors.items()},
            "complex_font": next((name for name in needed if name in _COMPLEX_SCRIPTS), ""),
            "asian_font": f"{fonts.CJK} JP" if fonts.CJK in needed else "",
            "code_font": fonts.GENERIC["monospace"],
        }

    def _faces(self, text: str) -> set[Face]:
        body = [self.theme.body.face.family] if self.theme.body.face else []
        scripts = [name for name in fonts.fallbacks_for(text) if name in _COMPLEX_SCRIPTS]
        faces = {fonts.nearest_face(name, w) for name in (*body, *scripts) for w in (400, 700)}
        faces |= {fonts.nearest_face(name, 400, True) for name in body}
        if self.body.xpath(".//*[@*='Code' or @*='CodeBlock']"):
            faces.add(fonts.nearest_face(fonts.GENERIC["monospace"], 400))
        faces |= {self.theme.heading.face} if self.theme.heading.face else set()
        return {face for face in faces if face.family != fonts.CJK}

    def _embed(self, faces: set[Face], text: str) -> None:
        """Fonts are obfuscated with a key, as ECMA-376, part 1, 17.8.1 asks."""
        part, table = self._add("fontTable"), root("w:fonts", "r")
        for typeface, styles in typefaces.by_typeface(faces).items():
            entry = add(table, "w:font", w_name=typeface)
            is_serif = typefaces.is_serif(styles[0].family)
            add(entry, "w:altName", w_val="Georgia" if is_serif else "Arial")
            add(entry, "w:family", w_val="roman" if is_serif else "swiss")
            add(entry, "w:pitch", w_val="variable")
            for face in styles:
                data = typefaces.subset_of(face, text)
                key = uuid.UUID(bytes=hashlib.sha256(data).digest()[:16])
                mask = key.bytes[::-1] * 2
                head = bytes(a ^ b for a, b in zip(data[:_OBFUSCATED_BYTES], mask, strict=True))
                hidden = head + data[_OBFUSCATED_BYTES:]
                font = self._parts.new("fonts/font#.odttf", f"{OFFICE}.obfuscatedFont", hidden)
                slot = f"w:embed{typefaces.style_of(face).replace(' ', '')}"
                relation = part.relate("font", font)
                add(entry, slot, r_id=relation, w_fontKey=f"{{{key}}}".upper())
        part.data = to_xml(table)

    def _shrink_last_gap(self) -> None:
        """A paragraph must follow the last table, but must not start a page with nothing on it."""
        if len(self.body) > 1 and self.body[-2].tag.endswith("}tbl") and len(self.body[-1]) == 1:
            properties = self.body[-1][0]
            add(properties, "w:spacing", w_before=0, w_after=0, w_line=1, w_lineRule="exact")
            add(add(properties, "w:rPr"), "w:vanish")

    def _end_section(self, title: str) -> None:
        """The first page has no footer, so a letter or a resume of one page has no number."""
        xml = filled("docx/footer.xml", title=" ".join(title.split()), package=self)
        section, (width, height) = add(self.body, "w:sectPr"), self._paper
        relation = self._parts.main.relate("footer", self._add("footer", xml))
        add(section, "w:footerReference", w_type="default", r_id=relation)
        orientation = "landscape" if width > height else None
        add(section, "w:pgSz", w_w=width, w_h=height, w_orient=orientation)
        margins = {f"w_{side}": self._margin for side in ("top", "right", "bottom", "left")}
        inner = self._margin // 2
        add(section, "w:pgMar", **margins, w_header=inner, w_footer=inner, w_gutter=0)
        add(section, "w:titlePg")
        if self.right_to_left:
            add(section, "w:bidi")

    def _add(self, kind: str, data: bytes = b"") -> Part:
        part = self._parts.new(f"{kind}.xml", f"{_TYPE}.{kind}+xml", data)
        self._parts.main.relate(kind, part)
        return part
