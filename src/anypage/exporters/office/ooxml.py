"""Writing Office Open XML (ECMA-376): elements one by one, or whole parts from templates."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lxml import etree

from anypage.exporters.markup import UNWRITABLE

if TYPE_CHECKING:
    from jinja2 import Environment

Xml = Any
EMU_PER_PT = 12_700
_FORMATS = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "a": f"{_FORMATS}/drawingml/2006/main",
    "c": f"{_FORMATS}/drawingml/2006/chart",
    "p": f"{_FORMATS}/presentationml/2006/main",
    "pic": f"{_FORMATS}/drawingml/2006/picture",
    "r": f"{_FORMATS}/officeDocument/2006/relationships",
    "w": f"{_FORMATS}/wordprocessingml/2006/main",
    "wp": f"{_FORMATS}/drawingml/2006/wordprocessingDrawing",
    "ahyp": "http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor",
    "adec": "http://schemas.microsoft.com/office/drawing/2017/decorative",
    "xml": "http://www.w3.org/XML/1998/namespace",
}


def root(tag: str, *prefixes: str) -> Xml:
    """A part's outermost element, which declares its own namespace and those of `prefixes`."""
    declared = {prefix: NAMESPACES[prefix] for prefix in (tag.partition(":")[0], *prefixes)}
    return etree.Element(_qualified(tag), nsmap=declared)


def add(parent: Xml, tag: str, /, **attributes: object) -> Xml:
    """A new last child. `a:off` names a namespaced tag, `r_id` an attribute; None is left out."""
    values = {
        _qualified(name.replace("_", ":")): UNWRITABLE.sub("", v) if isinstance(v, str) else str(v)
        for name, v in attributes.items()
        if v is not None
    }
    return etree.SubElement(parent, _qualified(tag), values)


def to_xml(element: Xml) -> bytes:
    """A part's contents."""
    return bytes(etree.tostring(element, xml_declaration=True, encoding="UTF-8", standalone=True))


def filled(template: str, /, **values: object) -> bytes:
    """A template of this package, such as `docx/styles.xml`, with its values escaped."""
    return UNWRITABLE.sub(
        "", _templates().get_template(template).render(values, ns=NAMESPACES)
    ).encode()


@cache
def _qualified(name: str) -> str:
    prefix, colon, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}" if colon else name


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(Path(__file__).parents[1])
    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True}
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, **options)
