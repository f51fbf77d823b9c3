"""The zip file of related parts that holds an office document (ECMA-376, part 2).

The office libraries search all of a part's relationships for each new one, which takes quadratic
time, and loading either takes as long as writing a whole deck.
"""

import io
import posixpath
import zipfile
from collections import Counter
from typing import Self

from lxml import etree

from anypage.core.document import Asset
from anypage.exporters.office.charts import Chart
from anypage.exporters.office.ooxml import NAMESPACES, add, filled, to_xml

OFFICE = "application/vnd.openxmlformats-officedocument"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_PACKAGE_TYPE = "application/vnd.openxmlformats-package"
_LONGEST_PROPERTY = 255
_QUICKLY = 3  # higher levels take twice as long on fonts, to save a few hundredths


class Part:
    """One file of a package. `data` may be set at any time before the package is saved."""

    def __init__(self, name: str, content_type: str, data: bytes = b"") -> None:
        self.name, self.content_type, self.data = name, content_type, data
        self.relations: dict[tuple[str, Self | str], str] = {}

    def relate(self, kind: str, target: Self | str) -> str:
        """The id of a relationship, such as `image`, to another part or to an address."""
        return self.relations.setdefault((kind, target), f"rId{len(self.relations) + 1}")


class Parts:
    """A package whose parts lie in one folder, such as `ppt`, around the `main` one."""

    def __init__(self, folder: str, main_name: str, main_type: str) -> None:
        self._folder = folder
        self._parts: list[Part] = []
        self._counts: Counter[str] = Counter()
        self._pictures: dict[str, Part] = {}
        self.main = self.new(main_name, main_type)

    def new(self, name: str, content_type: str, data: bytes = b"") -> Part:
        """A new part. A `#` in its name stands for the next number."""
        self._counts[name] += 1
        own = name.replace("#", str(self._counts[name]))
        self._parts.append(Part(f"{self._folder}/{own}", content_type, data))
        return self._parts[-1]

    def picture(self, asset: Asset) -> Part:
        """The one part that holds a PNG or JPEG picture."""
        if asset.digest not in self._pictures:
            name = f"media/image#.{asset.mime.removeprefix('image/')}"
            self._pictures[asset.digest] = self.new(name, asset.mime, asset.data)
        return self._pictures[asset.digest]

    def chart(self, chart: Chart) -> Part:
        """A new chart with its workbook."""
        book = self.new("embeddings/data#.xlsx", f"{OFFICE}.spreadsheetml.sheet", chart.workbook())
        part = self.new("charts/chart#.xml", f"{OFFICE}.drawingml.chart+xml")
        part.data = chart.xml(part.relate("package", book))
        return part

    def theme(self, xml: bytes) -> Part:
        """A new theme."""
        return self.new("theme/theme#.xml", f"{OFFICE}.theme+xml", xml)

    def to_bytes(self, title: str, language: str) -> bytes:
        """The file. It names no author and no date, so the same document gives the same bytes."""
        title = " ".join(title.split())[:_LONGEST_PROPERTY]
        xml = filled("office/properties.xml", title=title, language=language)
        properties = Part("docProps/core.xml", f"{_PACKAGE_TYPE}.core-properties+xml", xml)
        package, parts = Part("", ""), [properties, *self._parts]
        package.relate("officeDocument", self.main)
        package.relate("core-properties", properties)
        files = {"[Content_Types].xml": _content_types(parts)}
        for part in (package, *parts):
            if part.relations:
                folder, name = posixpath.split(part.name)
                files[posixpath.join(folder, "_rels", f"{name}.rels")] = _relations(part)
        files |= {part.name: part.data for part in parts}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in files.items():
                method = zipfile.ZIP_STORED if "/media/" in name else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), data, method, _QUICKLY)
        return buffer.getvalue()


def _content_types(parts: list[Part]) -> bytes:
    types = etree.Element("Types", xmlns=f"{_PACKAGE}/content-types")
    add(types, "Default", Extension="rels", ContentType=f"{_PACKAGE_TYPE}.relationships+xml")
    add(types, "Default", Extension="xml", ContentType="application/xml")
    for part in parts:
        add(types, "Override", PartName=f"/{part.name}", ContentType=part.content_type)
    return to_xml(types)


def _relations(part: Part) -> bytes:
    listing = etree.Element("Relationships", xmlns=f"{_PACKAGE}/relationships")
    folder = posixpath.dirname(f"/{part.name}")
    for (kind, target), relation in part.relations.items():
        base = (
            f"{_PACKAGE}/relationships/metadata" if kind == "core-properties" else NAMESPACES["r"]
        )
        if isinstance(target, str):
            where = {"Target": target, "TargetMode": "External"}
        else:
            where = {"Target": posixpath.relpath(f"/{target.name}", folder)}
        add(listing, "Relationship", Id=relation, Type=f"{base}/{kind}", **where)
    return to_xml(listing)
