"""The tree that a page is arranged into, and which things lie within which."""

from typing import Literal

from msgspec import Struct

from anypage.core.layout import Box
from anypage.derendering.frames import bounds, holds
from anypage.derendering.graphics.cutouts import Cutout
from anypage.derendering.graphics.shapes import Panel
from anypage.derendering.structure.paragraphs import Paragraph

Kind = Literal["text", "panel", "picture", "stack", "row", "layers", "list", "table"]


class Region(Struct, eq=False):
    """A paragraph, panel or picture with what lies on it, or a group of regions.

    A text's box is tight around its letters. The children of `layers` are in painting order.
    """

    kind: Kind
    box: Box
    children: list["Region"] = []
    paragraph: Paragraph | None = None
    panel: Panel | None = None
    cutout: Cutout | None = None
    depth: int = 0  # higher is painted later
    peers: list["Region"] = []  # for a row of a table, all its rows

    @classmethod
    def group(cls, kind: Kind, children: list["Region"]) -> "Region":
        """Regions as one; a stack or row of one region is that region."""
        if len(children) == 1 and kind in ("stack", "row"):
            return children[0]
        return cls(kind, bounds([child.box for child in children]), children)

    @property
    def is_rule(self) -> bool:
        return bool(self.panel and self.panel.is_rule)

    @property
    def paragraphs(self) -> list[Paragraph]:
        """All the text in it."""
        own = [self.paragraph] if self.paragraph else []
        return own + [paragraph for child in self.children for paragraph in child.paragraphs]


def nest(panels: list[Panel], cutouts: list[Cutout], paragraphs: list[Paragraph]) -> list[Region]:
    """The outermost regions, each holding as children the regions that lie wholly on it."""
    hosts = [Region("panel", p.box, panel=p, depth=n) for n, p in enumerate(panels)]
    hosts += [
        Region("picture", c.box, cutout=c, depth=len(panels) + n) for n, c in enumerate(cutouts)
    ]
    hosts.sort(key=lambda region: (-region.box.area, region.depth))
    texts = [Region("text", _text_box(paragraph), paragraph=paragraph) for paragraph in paragraphs]
    roots: list[Region] = []
    for region in hosts + texts:
        siblings = roots
        while host := next((b for b in reversed(siblings) if _carries(b, region)), None):
            siblings = host.children
        siblings.append(region)
    return roots


def _text_box(paragraph: Paragraph) -> Box:
    core, marker = paragraph.core, paragraph.marker
    return core.union(Box(marker.left, core.y, marker.right - marker.left, 0)) if marker else core


def _carries(host: Region, region: Region) -> bool:
    if host.paragraph or host.is_rule or not holds(host.box, region.box, 2):
        return False
    # A picture has a hole where a panel shows through it, unless it is a whole photo.
    return not (host.cutout and region.cutout and region.box.area > 0.9 * host.box.area)
